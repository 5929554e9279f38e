// Where the editor's script starts. It carries out what is asked for in the pane.
//
// Only a page that was written with `--editor` has this script. It runs before the page's own, which then calls it.

import type { Editor } from "../main.ts";
import type { Alert, Diagnostic, FileContent } from "../protocol.ts";
import { button, capitalised, element } from "../ui/dom.ts";
import { Compiler } from "./compiler.ts";
import { askForName, confirmLoss, type Item, showMenu } from "./dialogs.ts";
import { downloadPage, downloadZip } from "./downloads.ts";
import { Drafts, filesOf, type StoredDraft } from "./drafts.ts";
import { ESSENTIAL_FILES, type Files, isSame, ownMod } from "./files.ts";
import { Pane } from "./pane.ts";
import { Runner } from "./runner.ts";

class ModEditor implements Editor {
  private readonly own = ownMod();
  private readonly pane = new Pane({
    edit: (name, text) => this.change(new Map(this.files).set(name, text)),
    addFile: () => this.addFile(),
    check: () => this.check(),
    showDownloads: () => this.showDownloads(),
    showMore: () => this.showMore(),
  });
  private readonly drafts = new Drafts(this.own, {
    onOutcome: (failure) => this.showSaving(failure),
    onFork: () => this.pointToDrafts("This mod was also edited in another tab. Both versions are kept."),
  });
  private readonly runner: Runner;
  readonly firstGames: Promise<string | undefined>;

  constructor(private readonly compiler: Compiler) {
    this.runner = new Runner(this.own, compiler, this.pane.output);
    this.firstGames = this.openNewestDraft();
    // Saving is a habit, and the browser would save the page without the edits.
    window.addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      void this.runner.reload();
    });
  }

  takeAlert({ title, error }: Alert): boolean {
    const isTaken = error.place !== null || error.kind === "interruption" || this.pane.hasFocus;
    if (isTaken) this.pane.output.add(title, error);
    return isTaken && this.pane.isShown;
  }

  private async openNewestDraft(): Promise<string | undefined> {
    const all = await this.drafts.others();
    const draft = all.find((it) => this.drafts.isOfThisPage(it) && filesOf(it));
    if (draft) this.drafts.goOnWith(draft);
    const games = this.runner.start(draft ? filesOf(draft) : null);
    this.pane.open(this.files);
    if (all[0] && all[0] !== draft && this.differs(all[0])) {
      this.pointToDrafts("This browser has edits that were made in another page of this mod.");
    }
    return games;
  }

  private get files(): Files {
    return this.runner.files;
  }

  private change(files: Files): void {
    this.drafts.keep(files);
    this.runner.take(files);
  }

  private check(): void {
    this.pane.turnTo("code");
    void this.runner.check();
  }

  // Downloads.

  private showDownloads(): void {
    const items: Item[] = [
      {
        icon: "play",
        label: "A page to play",
        note: "One file for a friend or a website. It holds only what the game uses.",
        onPick: () => this.makePage(false),
      },
      {
        icon: "pencil",
        label: "A page with this editor",
        note: "It holds every file, so you or a friend can go on with it anywhere.",
        onPick: () => this.makePage(true),
      },
      {
        icon: "download",
        label: "The mod as a zip",
        note: "Every file, also while the mod is broken. For tilemod in a terminal.",
        onPick: () => downloadZip(this.runner.name, this.files),
      },
    ];
    showMenu(
      "Download",
      items,
      `The mod is called ${this.runner.name}. You can set another name in mod.toml.`,
    );
  }

  private async makePage(hasEditor: boolean): Promise<void> {
    this.pane.turnTo("code");
    const build = await this.runner.publish(hasEditor);
    if (build) downloadPage(build, hasEditor);
  }

  // Files.

  private showMore(): void {
    const name = this.pane.fileName;
    const isOptional = !ESSENTIAL_FILES.includes(name);
    showMenu("Files and drafts", [
      { icon: "plus", label: "New file", onPick: () => this.addFile() },
      isOptional && { icon: "pencil", label: `Rename ${name}`, onPick: () => this.renameFile(name) },
      isOptional && { icon: "delete", label: `Delete ${name}`, onPick: () => this.deleteFile(name) },
      { icon: "history", label: "Other drafts", onPick: () => this.showDrafts() },
      { icon: "restart", label: "Go back to the page's own files", onPick: () => this.revert() },
    ]);
  }

  private async addFile(): Promise<void> {
    const name = await askForName("New file", "", (it) => this.refusalOf(it, this.files));
    if (name) this.changeNames(new Map(this.files).set(name, ""), name);
  }

  private async renameFile(old: string): Promise<void> {
    const [content, others] = [this.files.get(old) ?? "", this.without(old)];
    const name = await askForName(`Rename ${old}`, old, (it) => this.refusalOf(it, others));
    if (name) this.changeNames(others.set(name, content), name);
  }

  private async deleteFile(name: string): Promise<void> {
    const isAgreed = await confirmLoss(`Delete ${name}?`, "This cannot be undone.", "Delete");
    if (isAgreed) this.changeNames(this.without(name), "");
  }

  private without(name: string): Map<string, FileContent> {
    return new Map([...this.files].filter(([other]) => other !== name));
  }

  private async refusalOf(name: string, others: Files): Promise<Diagnostic | null> {
    const outcome = await this.compiler.checkName(name, [...others.keys()]);
    return "error" in outcome ? outcome.error : null;
  }

  private changeNames(files: Files, shown: string): void {
    this.change(files);
    this.pane.setFiles(files, shown);
  }

  // Drafts.

  private async revert(): Promise<void> {
    const text = "All your edits are deleted. To keep a copy, download the zip first.";
    if (!(await confirmLoss("Go back to the page's own files?", text, "Delete my edits"))) return;
    await this.drafts.discard();
    this.runner.take(this.own.files);
    this.pane.open(this.files);
  }

  private async showDrafts(): Promise<void> {
    this.pane.notify("drafts");
    const drafts = (await this.drafts.others()).filter((draft) => this.differs(draft));
    const items = drafts.map((draft) => this.itemOf(draft));
    showMenu("Other drafts", items, "Edits from another tab, or from another page of this mod, appear here.");
  }

  private itemOf(draft: StoredDraft): Item {
    const files = filesOf(draft);
    const label = new Date(draft.saved_at).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
    const origin = this.drafts.isOfThisPage(draft) ? "From this page" : "From another page of this mod";
    const onPick = (): void =>
      showMenu(label, [
        files !== null && { icon: "pencil", label: "Open", onPick: () => this.openDraft(draft, files) },
        files !== null && {
          icon: "download",
          label: "Download as a zip",
          onPick: () => downloadZip(draft.mod, files),
        },
        { icon: "delete", label: "Delete", onPick: () => this.deleteDraft(draft) },
      ]);
    return {
      icon: "history",
      label,
      note: files ? origin : "Damaged, or only a newer page can open it",
      onPick,
    };
  }

  private async openDraft(draft: StoredDraft, files: Files): Promise<void> {
    const text = "The browser has not stored them, so they would be lost.";
    if (this.drafts.isBehind && !(await confirmLoss("Drop your edits?", text, "Drop them"))) return;
    this.drafts.goOnWith(draft);
    this.change(files);
    this.pane.open(files);
  }

  private async deleteDraft(draft: StoredDraft): Promise<void> {
    if (await confirmLoss("Delete this draft?", "This cannot be undone.", "Delete"))
      await this.drafts.discard(draft);
  }

  private differs(draft: StoredDraft): boolean {
    return !isSame(filesOf(draft) ?? new Map(), this.files);
  }

  private pointToDrafts(text: string): void {
    const show = button({ class: "small" }, () => this.showDrafts(), "Show drafts");
    this.pane.notify("drafts", element("p", {}, text), show);
  }

  private showSaving(failure: string | null): void {
    if (failure === null) {
      this.pane.notify("storage");
      return;
    }
    const text = `Edits are not being kept. ${capitalised(failure)}.`;
    const download = button(
      { class: "small" },
      () => downloadZip(this.runner.name, this.files),
      "Download the zip",
    );
    this.pane.notify("storage", element("p", {}, text), download);
  }
}

globalThis.startEditor = (newRuntime): Editor => new ModEditor(new Compiler(newRuntime));
