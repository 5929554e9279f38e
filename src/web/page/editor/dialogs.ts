// The editor's dialogs.

import type { Diagnostic } from "../protocol.ts";
import { explanation } from "../ui/alert.ts";
import { askQuestion, Dialog } from "../ui/dialog.ts";
import { button, element, fill, textButton } from "../ui/dom.ts";
import { type IconName, icon } from "../ui/icons.ts";
import { describe, REFERENCE } from "./help.ts";

/** One line of a menu. */
export interface Item {
  icon: IconName;
  label: string;
  note?: string;
  onPick(): unknown;
}

/** Shows a menu. An item that is `false` is left out. */
export function showMenu(title: string, items: (Item | false)[], note?: string): void {
  const row = ({ icon: name, label, note, onPick }: Item): HTMLElement => {
    const pick = (): void => {
      dialog.close();
      onPick();
    };
    const text = element("span", { class: "text" }, label, note && element("span", { class: "note" }, note));
    return button({}, pick, icon(name), text);
  };
  const list = element("div", { class: "list" }, ...items.map((item) => item && row(item)));
  const dialog = new Dialog({ title, body: [note && element("p", { class: "note" }, note), list] });
}

/** Asks before something is thrown away. Enter keeps it, since that key may have been meant for the text. */
export function confirmLoss(title: string, text: string, yes: string): Promise<boolean> {
  return new Promise((resolve) => {
    askQuestion({ title, text, yes, no: "Cancel" }, resolve);
    document.querySelector<HTMLElement>("dialog[open] .button.plain")?.focus();
  });
}

/** Asks for a file's name until `refusalOf` accepts one. Gives `null` if the person gives up. */
export function askForName(
  title: string,
  old: string,
  refusalOf: (name: string) => Promise<Diagnostic | null>,
): Promise<string | null> {
  return new Promise((resolve) => {
    const input = element("input", {
      type: "text",
      value: old,
      placeholder: "levels.lua",
      "aria-label": "Name",
      autocapitalize: "off",
      spellcheck: "false",
      autofocus: true,
    });
    const trouble = element("div", { role: "alert" });
    const submit = async (): Promise<void> => {
      const name = input.value.trim().normalize();
      const refusal = name ? await refusalOf(name) : null;
      if (refusal) return fill(trouble, [explanation(refusal)]);
      resolve(name || null);
      dialog.close();
    };
    input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit());
    const dialog = new Dialog({
      title,
      body: [input, trouble],
      footer: [textButton("Cancel", () => dialog.close()), textButton("OK", submit, "primary")],
      kind: "card",
      onClose: () => resolve(null),
    });
    input.select();
  });
}

/** Shows every hook, every method and every key of mod.toml. */
export function showReference(): void {
  const introduction =
    "rules.lua returns a table of functions, called hooks, and each is optional. A tile is a whole number, and 0 " +
    "is an empty cell. x is the column and y is the row, both counted from 1.";
  const parts = REFERENCE.map(([title, entries]) => {
    return element(
      "details",
      { class: "reference" },
      element("summary", {}, title),
      ...entries.map(describe),
    );
  });
  parts[0]?.toggleAttribute("open");
  new Dialog({ title: "Reference", body: [element("p", {}, introduction), element("div", {}, ...parts)] });
}
