// How CodeMirror looks. The colours are those of the page, and of editor.css.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const MONOSPACE = "ui-monospace, Menlo, Consolas, monospace";

const syntax = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.atom], color: "var(--number)" },
  { tag: [tags.propertyName, tags.standard(tags.variableName)], color: "var(--name)" },
  { tag: tags.comment, color: "var(--comment)" },
]);

const parts = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: MONOSPACE, lineHeight: "1.6", overscrollBehavior: "contain" },
  ".cm-content": { padding: "0.625rem 0 3rem", caretColor: "var(--accent)" },
  // The rest of a line that is too long hangs, so that it is not taken for a line of its own.
  ".cm-line": { padding: "0 0.5rem 0 calc(0.25rem + 3ch)", textIndent: "-3ch" },
  ".cm-content ::selection": { background: "color-mix(in srgb, var(--accent) 28%, transparent)" },
  ".cm-gutters": { border: "none", background: "none", color: "var(--comment)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.5em", padding: "0" },
  ".cm-gutter-lint": { width: "1.1em" },
  ".cm-gutter-lint .cm-gutterElement": { padding: "0.2em" },
  ".cm-lint-marker": { width: "0.7em", height: "0.7em" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "color-mix(in srgb, var(--text) 5%, transparent)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--pressed)" },
  ".cm-lintRange-error": { backgroundColor: "color-mix(in srgb, var(--danger) 14%, transparent)" },
  ".cm-placeholder": { color: "var(--comment)" },

  ".cm-tooltip, .cm-tooltip.cm-completionInfo": {
    maxWidth: "min(26rem, 90vw)",
    padding: "0",
    border: "none",
    borderRadius: "0.625rem",
    background: "var(--raised)",
    boxShadow: "var(--shadow)",
    whiteSpace: "normal",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    maxHeight: "15em",
    padding: "0.25rem",
    fontFamily: MONOSPACE,
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.25rem 0.5rem", borderRadius: "0.375rem" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--tint)", color: "inherit" },
  ".cm-completionMatchedText": { color: "var(--accent)", textDecoration: "none" },
  ".cm-completionDetail": { margin: "0", color: "var(--comment)", fontStyle: "normal" },
  ".cm-diagnostic, .entry": { margin: "0", padding: "0.5rem 0.75rem", border: "none" },
  ".entry pre": { margin: "0", color: "var(--name)", fontFamily: MONOSPACE, whiteSpace: "pre-wrap" },
  ".entry p": { margin: "0.25rem 0 0" },
  ".entry code": { fontFamily: MONOSPACE },

  ".cm-panels": { background: "var(--surface)", color: "inherit" },
  ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-textfield, .cm-button": {
    border: "1px solid var(--line)",
    borderRadius: "0.375rem",
    background: "var(--raised)",
    color: "inherit",
    fontSize: "inherit",
  },
  ".cm-panel.cm-search [name=close]": { color: "inherit", fontSize: "1.25rem" },
  ".cm-searchMatch": { background: "color-mix(in srgb, var(--number) 25%, transparent)" },
});

/** The whole look. */
export const theme = [parts, syntaxHighlighting(syntax)];
