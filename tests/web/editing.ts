// What a modder does in a page's editor.

import type { Locator } from "playwright-core";
import type { Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

/** The rules of the mod from `Scratch.writeMod`, with `hooks` from line 4. */
export function rulesWith(hooks: string): string {
  return `local rules = {}
function rules.spawn() return 2 end
function rules.merge(a, b) if a == b then return a + b end end
${hooks}
return rules
`;
}

/** A hook that shows `text` beside the board. */
export function showing(text: string): string {
  return `function rules.status() return "${text}" end`;
}

/** Writes a page with an editor, whose game shows `text`. */
export function editorPage(scratch: Scratch, text = "own"): string {
  scratch.writeMod('name = "mine"', showing(text));
  return scratch.page("mine", "--editor");
}

export function codeOf(tab: Tab): Locator {
  return tab.page.locator(".cm-content");
}

/** The text of a file that is short enough to be drawn whole. */
export async function textOf(tab: Tab): Promise<string> {
  return (await tab.page.locator(".cm-line").allTextContents()).join("\n");
}

/** Replaces the text of the file that is shown. */
export async function paste(tab: Tab, text: string): Promise<void> {
  await codeOf(tab).focus();
  await tab.page.keyboard.press("ControlOrMeta+a");
  await codeOf(tab).evaluate((code, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    code.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
  await tab.idle();
}

/** Replaces the text of the file that is shown, and returns what the editor then says. */
export async function edit(tab: Tab, text: string): Promise<string> {
  await paste(tab, text);
  return headline(tab);
}

/** What the editor says, once it has finished its work. */
export async function headline(tab: Tab): Promise<string> {
  const text = await tab.page.locator(".output:not([data-mood=busy]) .headline").textContent();
  await tab.idle();
  return text ?? "";
}

/** Presses a line of a menu, by the words that it begins with. */
export async function pick(tab: Tab, words: string): Promise<void> {
  await tab.page.locator("dialog .list button", { hasText: words }).click();
}

/** Downloads the mod in one of its forms, into the file `name` of `scratch`. Returns the name that was suggested. */
export async function download(tab: Tab, form: string, scratch: Scratch, name: string): Promise<string> {
  await tab.press("Download");
  const [file] = await Promise.all([tab.page.waitForEvent("download"), pick(tab, form)]);
  await file.saveAs(scratch.path(name));
  return file.suggestedFilename();
}

/** The line beside the board. */
export async function status(tab: Tab): Promise<string | null> {
  return (await tab.update()).view.scene.status;
}
