// Where the editor's script starts. It ties the files in the pane to the stored draft and to the running game.
//
// Only a page that was written with `--editor` has this script. It runs before the page's own, which then calls it.

import type { Editor, Started } from "../main.ts";
import type { Alert, Build, Diagnostic, FileContent } from "../protocol.ts";
import { button, capitalised, element } from "../ui/dom.ts";
import { Compiler } from "./compiler.ts";
import { askForName, confirmLoss, type Item, showMenu } from "./dialogs.ts";
import { downloadPage, downloadZip } from "./downloads.ts";
import { Drafts, filesOf, type StoredDraft } from "./drafts.ts";
import { ESSENTIAL_FILES, type Files, isSame, ownMod } from "./files.ts";
import { Pane } from "./pane.ts";

/** How long typing has to stop before the game is reloaded. */
const PAUSE_MS = 600;
const NOT_RELOADED = "Not reloaded: the old rules still run";

class ModEditor implements Editor {
  private readonly own = ownMod();
  private readonly pane = new Pane({
    edit: (name, text) => this.change(new Map(this.files).set(name, text)),
    addFile: () => this.addFile(),
    check: () => this.check(),
    showDownloads: () => this.showDownloads(),
    showMore: () => this.showMore(),
  });
  private readonly output = this.pane.output;
  private readonly drafts = new Drafts(this.own, {
    onOutcome: (failure) => this.showSaving(failure),
    onFork: () => this.pointToDrafts("This mod was also edited in another tab. Both versions are kept."),
  });
  private files = this.own.files;
  /** The mod's name when it last worked. */
  private name = this.own.name;
  /** An edit aborts the work on the files before it. */
  private work = new AbortController();
  private reloadTimer: number | undefined;
  private readonly page = new Promise<Started>((resolve) => {
    document.addEventListener("tilemod-start", (event) => resolve((event as CustomEvent<Started>).detail));
  });
  readonly firstGames: Promise<string | undefined>;

  constructor(private readonly compiler: Compiler) {
    this.pane.setTitle(document.title);
    this.firstGames = this.openNewestDraft();
    void this.page.then(({ client }) => {
      client.listen({
        onUpdate: ({ log }) => this.output.print(log),
        onSessionLost: ({ title, error }) => this.output.add(title, error),
      });
    });
    // Saving is a habit, and the browser would save the page without the edits.
    window.addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      void this.reload();
    });
  }

  takeAlert({ title, error }: Alert): boolean {
    const isTaken = error.place !== null || this.pane.hasFocus;
    if (isTaken) this.output.add(title, error);
    return isTaken && this.pane.isShown;
  }

  private async openNewestDraft(): Promise<string | undefined> {
    const all = await this.drafts.others();
    const draft = all.find((it) => this.drafts.isOfThisPage(it) && filesOf(it));
    if (draft) this.drafts.goOnWith(draft);
    this.files = (draft && filesOf(draft)) ?? this.files;
    this.pane.open(this.files);
    if (all[0] && all[0] !== draft && this.differs(all[0])) {
      this.pointToDrafts("This browser has edits that were made in another page of this mod.");
    }
    this.output.report(
      "good",
      draft ? "Running your draft" : "Edit a file, and the game follows as you type",
    );
    return draft && (await this.build("Your draft does not load, so older rules run"))?.data;
  }

  // Running the files.

  private change(files: Files): void {
    this.files = files;
    this.drafts.keep(files);
    this.reloadSoon();
  }

  private reloadSoon(): void {
    this.work.abort();
    this.work = new AbortController();
    clearTimeout(this.reloadTimer);
    this.reloadTimer = window.setTimeout(() => this.reload(), PAUSE_MS);
    this.output.say("busy", "Editing…");
  }

  private async reload(): Promise<void> {
    clearTimeout(this.reloadTimer);
    const { signal } = this.work;
    const build = await this.build(NOT_RELOADED);
    const { client, screens } = await this.page;
    if (!build || signal.aborted) return;
    this.output.report("busy", "Reloading…");
    const update = await client.replaceGame(build.data);
    if (!update) screens.go({ play: { choice: { game: build.name } } });
    if (signal.aborted || this.output.problems.length > 0) return;
    const isKept = update !== null && update.view.moves > 0;
    this.output.say("good", isKept ? "Reloaded. A new size or setup shows in the next game" : "Reloaded");
  }

  /** Gives `null` if the files have changed in the meantime, or have a problem, which is then shown. */
  private async build(ifBroken: string): Promise<Build | null> {
    const { signal } = this.work;
    const outcome = await this.compiler.build(this.files, false, signal);
    if (signal.aborted) return null;
    if ("error" in outcome) {
      this.output.report("bad", ifBroken, [outcome.error]);
      return null;
    }
    this.name = outcome.reply.name;
    this.pane.setTitle(outcome.reply.title);
    return outcome.reply;
  }

  /** Returns whether the files pass, and are still the ones in the pane. */
  private async check(ifFailed = "Check"): Promise<boolean> {
    const { signal } = this.work;
    this.pane.turnTo("code");
    // A reload that came later would wipe out the findings.
    await this.reload();
    if (signal.aborted) return false;
    this.output.report("busy", "Running tests.toml and some test games…");
    const outcome = await this.compiler.check(this.files, signal);
    if (signal.aborted) return false;
    if ("error" in outcome) {
      this.output.report("bad", `${ifFailed}: the mod does not load`, [outcome.error]);
      return false;
    }
    const { summary, failures, warnings, log } = outcome.reply;
    const isPassed = failures.length === 0;
    this.output.report(
      isPassed ? "good" : "bad",
      `${isPassed ? "Check" : ifFailed}: ${summary}`,
      failures,
      warnings,
    );
    this.output.print(log);
    return isPassed;
  }

  // Downloads.

  private showDownloads(): void {
    showMenu("Download", [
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
        onPick: () => downloadZip(this.name, this.files),
      },
    ]);
  }

  private async makePage(hasEditor: boolean): Promise<void> {
    const refusal = "No page was made";
    if (!(await this.check(refusal))) return;
    const outcome = await this.compiler.build(this.files, hasEditor);
    if ("error" in outcome) this.output.report("bad", refusal, [outcome.error]);
    else downloadPage(outcome.reply, hasEditor);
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
    this.files = this.own.files;
    this.pane.open(this.files);
    this.reloadSoon();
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
    const download = button({ class: "small" }, () => downloadZip(this.name, this.files), "Download the zip");
    this.pane.notify("storage", element("p", {}, text), download);
  }
}

globalThis.startEditor = (newRuntime): Editor => new ModEditor(new Compiler(newRuntime));
