// Shows errors, each with its cause, its file and line, and its fix.

import type { Alert, Diagnostic } from "../protocol.ts";
import { Dialog } from "./dialog.ts";
import { type Child, capitalised, element, textButton } from "./dom.ts";

/** The alerts that are on the screen, so that a fault that comes again does not pile up. */
const shown = new Set<string>();
let isTakenElsewhere = (_: Alert): boolean => false;

/** Offers every alert to `take` first. If that returns true, it has shown the alert in its own way. */
export function divertAlerts(take: (alert: Alert) => boolean): void {
  isTakenElsewhere = take;
}

/** Shows `alert` over the page, with any more `buttons` beside the one that closes it. */
export function showAlert(alert: Alert, ...buttons: Child[]): void {
  const key = JSON.stringify(alert);
  if (shown.has(key) || isTakenElsewhere(alert)) return;
  shown.add(key);
  const close = textButton("OK", () => dialog.close(), "primary");
  close.autofocus = true;
  const dialog = new Dialog({
    title: alert.title,
    body: [explanation(alert.error)],
    footer: [...buttons, close],
    kind: "card",
    onClose: () => shown.delete(key),
  });
}

/** The screen of a page that has nothing else to show. */
export function failureScreen(alert: Alert, ...buttons: Child[]): HTMLElement {
  const heading = element("h1", {}, alert.title);
  return element(
    "main",
    { class: "failure" },
    element("div", { role: "alert" }, heading, explanation(alert.error)),
    ...buttons,
  );
}

/** All that a diagnostic says. */
export function explanation({ cause, place, notes, help, printed }: Diagnostic): HTMLElement {
  return element(
    "div",
    { class: "explanation" },
    element("p", {}, ...sentence(cause)),
    place && excerpt(`${place.file}:${place.line}`, ...blamedLine(place)),
    ...notes.map((note) => element("p", { class: "note" }, note)),
    printed.length > 0 && excerpt("The mod printed", printed.join("\n")),
    help && element("p", { class: "fix" }, ...sentence(help)),
  );
}

/** Diagnostics begin in lower case, and quote code in backticks. A file's name at the start keeps its case. */
export function sentence(text: string): Child[] {
  const parts = (
    /^(a|[a-z]{2,})[ ,]/.test(text) && !text.startsWith("tilemod") ? capitalised(text) : text
  ).split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part));
}

function excerpt(caption: string, ...content: Child[]): HTMLElement {
  return element("figure", {}, element("figcaption", {}, caption), element("pre", {}, ...content));
}

function blamedLine({ text, blamed }: NonNullable<Diagnostic["place"]>): Child[] {
  const bytes = new TextEncoder().encode(text);
  const part = (start: number, end?: number): string => new TextDecoder().decode(bytes.slice(start, end));
  return [
    part(0, blamed.start).trimStart(),
    element("mark", {}, part(blamed.start, blamed.end)),
    part(blamed.end),
  ];
}
