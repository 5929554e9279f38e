// Where the page's script starts.

import { Screens } from "./app.ts";
import { AlertError, Client } from "./client.ts";
import type { Alert } from "./protocol.ts";
import { pageData, Runtime } from "./runtime.ts";
import { divertAlerts, failureScreen, showAlert } from "./ui/alert.ts";
import { element } from "./ui/dom.ts";
import { Themes } from "./ui/theme.ts";

/** The `detail` of the document's event "tilemod-start", with which a second script can join the page. */
export interface Started {
  client: Client;
  /** The screens fill this element, whatever its size. */
  root: HTMLElement;
  screens: Screens;
}

/** What the page needs of its editor. */
export interface Editor {
  /** The data block to start with, if that is not the page's own. */
  firstGames: Promise<string | undefined>;
  /** Returns whether the editor shows `alert`, so that it needs no dialog. */
  takeAlert(alert: Alert): boolean;
}

declare global {
  /** The editor's script defines this, if the page has one. */
  var startEditor: ((newRuntime: () => Runtime) => Editor) | undefined;
}

async function main(root: HTMLElement): Promise<void> {
  // A browser's Save As keeps whatever was on the screen.
  for (const left of document.querySelectorAll("#app > *, body > :not(#app, script, style)")) left.remove();
  // Whatever the player asks for can be refused, and all refusals are shown alike.
  window.addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof AlertError)) return;
    event.preventDefault();
    showAlert(event.reason.alert);
  });
  try {
    const editor = globalThis.startEditor?.(() => new Runtime());
    if (editor) divertAlerts((alert) => editor.takeAlert(alert));
    const starting = editor ? editor.firstGames.then(Client.start) : Client.start();
    const themes = new Themes(pageData().themes);
    const client = await starting;
    const screens = new Screens(root, client, themes);
    document.dispatchEvent(new CustomEvent<Started>("tilemod-start", { detail: { client, root, screens } }));
  } catch (error) {
    if (!(error instanceof AlertError)) throw error;
    root.replaceChildren(failureScreen(error.alert));
  }
}

/** An iPhone's home screen takes only a bitmap, so the tab's icon is drawn again as one. */
async function addHomeScreenIcon(): Promise<void> {
  const icon = new Image();
  icon.src = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href ?? "";
  await icon.decode();
  const canvas = element("canvas", { width: icon.width, height: icon.height });
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(icon, 0, 0);
  document.head.append(element("link", { rel: "apple-touch-icon", href: canvas.toDataURL() }));
}

/** These are the newest features that the page relies on. */
function isBrowserCurrent(): boolean {
  return "WebAssembly" in window && "DecompressionStream" in window && CSS.supports("selector(&:has(a))");
}

document.addEventListener("DOMContentLoaded", () => {
  const root = document.getElementById("app");
  if (root && isBrowserCurrent()) void main(root).then(addHomeScreenIcon);
});
