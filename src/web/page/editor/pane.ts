// The editor's half of the page: its buttons, a tab for each file, the code and the output. On a narrow screen, it
// takes turns with the game.

import type { Diagnostic } from "../protocol.ts";
import { button, type Child, element, fill, iconButton, usesTouch } from "../ui/dom.ts";
import { type IconName, icon } from "../ui/icons.ts";
import { Code } from "./code.ts";
import { showReference } from "./dialogs.ts";
import { type Files, sortedNames, textOf } from "./files.ts";
import { Output } from "./output.ts";

/** What the person can ask for. */
export interface Actions {
  edit(name: string, text: string): void;
  addFile(): void;
  check(): void;
  showDownloads(): void;
  showMore(): void;
}

/** The pane. It is in the page from the moment that it is made. */
export class Pane {
  readonly output = new Output(
    () => this.showProblems(),
    (place) => this.goTo(place),
  );
  private readonly code = new Code((text) => this.actions.edit(this.fileName, text));
  private readonly tabs = element("div", { class: "tabs", role: "group", "aria-label": "Files" });
  private readonly notices = { storage: notice(), drafts: notice() };
  private readonly sides = {
    code: button({}, () => this.turnTo("code"), "Code"),
    game: button({}, () => this.turnTo("game"), "Play"),
  };
  /** A click anywhere in it leaves the focus in it, so that the next key does not go to the game. */
  private readonly element = element("aside", { class: "editor", "aria-label": "Editor", tabindex: -1 });
  private files: Files = new Map();
  /** The file that is shown. */
  fileName = "";

  constructor(private readonly actions: Actions) {
    const tools = element(
      "div",
      { class: "tools" },
      tool("check", "Check", actions.check),
      tool("download", "Download", actions.showDownloads),
      iconButton("book", "Reference", showReference),
      iconButton("folder", "Files and drafts", actions.showMore),
    );
    const files = element(
      "div",
      { class: "files" },
      this.tabs,
      iconButton("plus", "New file", actions.addFile),
    );
    fill(this.element, [files, ...Object.values(this.notices), this.code.element, this.output.element]);
    const sides = element("div", { class: "sides" }, ...Object.values(this.sides));
    const bar = element(
      "header",
      { class: "editor-bar", tabindex: -1 },
      element("strong", {}, "Editor"),
      sides,
      tools,
    );
    document.body.prepend(bar, this.element);
    this.turnTo("game");
    // A phone's keyboard then pushes the output up, and does not cover it.
    const viewport = document.querySelector<HTMLMetaElement>("meta[name=viewport]");
    if (viewport) viewport.content += ", interactive-widget=resizes-content";
  }

  /** Whether it can be seen. */
  get isShown(): boolean {
    return getComputedStyle(this.element).visibility === "visible";
  }

  /** Whether keys go to it. */
  get hasFocus(): boolean {
    return this.element.contains(document.activeElement);
  }

  /** Shows other files in place of all that it has. */
  open(files: Files): void {
    this.code.forget();
    this.setFiles(files, this.fileName);
  }

  /** Follows the adding, renaming or deleting of a file, and shows the one called `name` if there is one. */
  setFiles(files: Files, name: string): void {
    for (const old of this.files.keys()) if (!files.has(old)) this.code.forget(old);
    this.files = files;
    const tab = (it: string): HTMLElement => button({ value: it }, () => this.showFile(it), it);
    fill(this.tabs, sortedNames(files).map(tab));
    this.showFile(files.has(name) ? name : "rules.lua");
  }

  /** Shows a line above the code, in place of the last one on that topic. Without `content`, it removes that. */
  notify(topic: "storage" | "drafts", ...content: Child[]): void {
    fill(this.notices[topic], content);
  }

  /** Chooses what a narrow screen shows. */
  turnTo(side: "code" | "game"): void {
    document.body.dataset.side = side;
    for (const [name, it] of Object.entries(this.sides))
      it.setAttribute("aria-pressed", String(name === side));
    document.querySelector<HTMLElement>(side === "game" ? ".game .stage" : ".editor")?.focus();
  }

  private showFile(name: string): void {
    this.fileName = name;
    this.code.show(name, textOf(this.files.get(name) ?? ""));
    for (const tab of this.tabs.querySelectorAll("button")) {
      tab.setAttribute("aria-pressed", String(tab.value === name));
      if (tab.value === name) tab.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    this.showProblems();
    // On a phone, the focus would bring up a keyboard that covers half of the file.
    if (usesTouch()) this.element.focus();
    else this.code.focus();
  }

  private showProblems(): void {
    const { problems } = this.output;
    const errors = problems.filter(({ isWarning }) => !isWarning).map(({ error }) => error);
    this.code.mark(problems.filter(({ error }) => error.place?.file === this.fileName));
    this.sides.code.classList.toggle("faulty", errors.length > 0);
    for (const tab of this.tabs.querySelectorAll("button")) {
      const isFaulty = errors.some(({ place }) => place?.file === tab.value);
      tab.classList.toggle("faulty", isFaulty);
    }
  }

  private goTo(place: NonNullable<Diagnostic["place"]>): void {
    if (!this.files.has(place.file)) return;
    this.showFile(place.file);
    this.code.goTo(place);
  }
}

function tool(name: IconName, label: string, onPress: () => void): HTMLElement {
  return button({ class: "labelled", "aria-label": label }, onPress, icon(name), element("span", {}, label));
}

function notice(): HTMLElement {
  return element("div", { class: "notice", role: "alert" });
}
