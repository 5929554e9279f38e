// Makes elements. Text only ever becomes a text node here, so nothing that a mod says can become markup.

import { type IconName, icon } from "./icons.ts";

/** What is `false`, `null` or empty is left out, so that a condition can stand in a list of children. */
export type Child = Node | string | false | null | undefined;

/** An attribute that is `true` is present without a value, and one that is `false` is absent. */
export type Attributes = Record<string, string | number | boolean>;

/** A new element. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) made.setAttribute(name, value === true ? "" : String(value));
  }
  fill(made, children);
  return made;
}

/** Replaces all that `parent` holds. */
export function fill(parent: Element, children: Child[]): void {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

/** A button with any content. */
export function button(
  attributes: Attributes,
  onPress: () => unknown,
  ...children: Child[]
): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", () => {
    if (made.getAttribute("aria-disabled") !== "true") onPress();
  });
  return made;
}

/** A button that acts as soon as a finger is down, and so also while another finger is. */
export function quickButton(
  attributes: Attributes,
  onPress: () => unknown,
  ...children: Child[]
): HTMLButtonElement {
  const made = button(attributes, onPress, ...children);
  made.addEventListener("pointerdown", ({ pointerType }) => {
    if (pointerType !== "touch") return;
    made.classList.add("is-down");
    onPress();
  });
  made.addEventListener("lostpointercapture", () => made.classList.remove("is-down"));
  // Then no click follows.
  made.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  return made;
}

/** A button that shows only an icon. */
export function iconButton(name: IconName, label: string, onPress: () => unknown): HTMLButtonElement {
  return button({ class: "icon-button", "aria-label": label, title: label }, onPress, icon(name));
}

/** A button with words on it. The `primary` one is what the player most likely wants. */
export function textButton(
  label: string,
  onPress: () => unknown,
  kind: "primary" | "plain" = "plain",
): HTMLButtonElement {
  return button({ class: `button ${kind}` }, onPress, label);
}

/** Unlike `disabled`, this lets a button keep the focus when its own press has used it up. */
export function setEnabled(control: HTMLElement, isEnabled: boolean): void {
  setAttribute(control, "aria-disabled", String(!isEnabled));
}

/** Leaves the element alone if it has that value already, so that a screen reader has nothing to repeat. */
export function setAttribute(target: Element, name: string, value: string): void {
  if (target.getAttribute(name) !== value) target.setAttribute(name, value);
}

/** Leaves the element alone if it has that text already, so that the browser has nothing to lay out. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** `text` with a capital first letter. */
export function capitalised(text: string): string {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

/** The parts that are not empty, as one line. */
export function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Whether the player has asked the system for less motion. */
export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Whether the player mostly points with a finger. */
export function usesTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}
