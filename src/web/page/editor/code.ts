// The text of the file that is being edited, in CodeMirror.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Diagnostic } from "../protocol.ts";
import { element } from "../ui/dom.ts";
import { luaHelp, manifestHelp } from "./help.ts";
import { theme } from "./theme.ts";

type Place = NonNullable<Diagnostic["place"]>;

const LUA = [StreamLanguage.define(lua), closeBrackets(), indentOnInput(), luaHelp];
const TOML = [StreamLanguage.define(toml), closeBrackets()];
const NOT_TEXT = [
  EditorState.readOnly.of(true),
  placeholder("This file is not UTF-8 text, so it cannot be edited here. It stays in the mod as it is."),
];

const FOR_EVERY_FILE = [
  theme,
  lineNumbers(),
  lintGutter(),
  EditorView.lineWrapping,
  highlightActiveLine(),
  highlightSpecialChars(),
  bracketMatching(),
  history(),
  search({ top: true }),
  autocompletion({ icons: false }),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
];

/** Shows one file at a time. Each keeps its cursor and its undo while another is shown. */
export class Code {
  readonly element = element("div", { class: "code" });
  private readonly view: EditorView;
  private readonly states = new Map<string, EditorState>();
  private shown: string | null = null;

  /** `onEdit` gets the new text of the file that is shown. */
  constructor(private readonly onEdit: (text: string) => void) {
    // In a shadow root, CodeMirror's styles need no <style> element, which the page's policy would forbid.
    const root = this.element.attachShadow({ mode: "open" });
    this.view = new EditorView({ root, parent: root });
    // Neither a new error nor a phone's keyboard may cover the line that is being typed.
    new ResizeObserver(() => this.view.hasFocus && this.scrollToCursor("nearest")).observe(this.element);
  }

  /** Shows a file. `text` counts only if the file has not been shown before, and is `null` if it is not text. */
  show(name: string, text: string | null): void {
    if (this.shown !== null) this.states.set(this.shown, this.view.state);
    this.shown = name;
    this.view.setState(this.states.get(name) ?? this.newState(name, text));
    this.scrollToCursor();
  }

  /** Forgets the cursor and the undo of one file, or of all. */
  forget(name?: string): void {
    if (name === undefined) this.states.clear();
    else this.states.delete(name);
    if (name === undefined || name === this.shown) this.shown = null;
  }

  /** Underlines these errors and warnings, which are in the file that is shown. */
  mark(problems: { error: Diagnostic; isWarning: boolean }[]): void {
    const { state } = this.view;
    const marks = problems.flatMap(({ error: { place, cause }, isWarning }): Mark[] => {
      const severity = isWarning ? "warning" : "error";
      return place ? [{ ...rangeOf(place, state.doc), severity, message: cause }] : [];
    });
    this.view.dispatch(setDiagnostics(state, marks));
  }

  /** Puts the cursor at a place in the file that is shown. */
  goTo(place: Place): void {
    this.view.dispatch({ selection: { anchor: rangeOf(place, this.view.state.doc).from } });
    this.scrollToCursor();
    this.focus();
  }

  focus(): void {
    this.view.focus();
  }

  private scrollToCursor(y: "center" | "nearest" = "center"): void {
    const { head } = this.view.state.selection.main;
    this.view.dispatch({ effects: EditorView.scrollIntoView(head, { y, yMargin: 24 }) });
  }

  private newState(name: string, text: string | null): EditorState {
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      // Half of a surrogate pair has no UTF-8.
      if (docChanged) this.onEdit(state.doc.toString().replace(/\p{Surrogate}/gu, "\ufffd"));
    });
    const label = EditorView.contentAttributes.of({ "aria-label": name });
    const kind = text === null ? NOT_TEXT : languageOf(name);
    return EditorState.create({ doc: text ?? "", extensions: [FOR_EVERY_FILE, kind, label, listener] });
  }
}

function languageOf(name: string): Extension {
  if (name === "mod.toml") return [TOML, manifestHelp];
  if (name.endsWith(".toml")) return TOML;
  return name.endsWith(".lua") ? LUA : [];
}

/** The rules that raised an error may be older than `text`, so its line is looked for wherever it has moved to. */
function rangeOf(place: Place, text: Text): { from: number; to: number } {
  const numbers = [...text.iterLines()].flatMap((line, index) => {
    return line.replaceAll("\t", " ") === place.text ? [index + 1] : [];
  });
  const nearest = numbers.sort((one, other) => Math.abs(one - place.line) - Math.abs(other - place.line))[0];
  const line = text.line(nearest ?? Math.min(place.line, text.lines));
  if (nearest === undefined) return line;
  const bytes = new TextEncoder().encode(place.text);
  const offset = (end: number): number => line.from + new TextDecoder().decode(bytes.slice(0, end)).length;
  return { from: offset(place.blamed.start), to: offset(place.blamed.end) };
}
