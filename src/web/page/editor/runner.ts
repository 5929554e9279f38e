// Gets the edited files into the running game, checks them, and says in the output how that went.

import type { Started } from "../main.ts";
import type { Build } from "../protocol.ts";
import { pageDataText } from "../runtime.ts";
import type { Compiler } from "./compiler.ts";
import type { Files, OwnMod } from "./files.ts";
import type { Output } from "./output.ts";

/** How long typing has to stop before the game is reloaded. */
const PAUSE_MS = 600;
const NOT_RELOADED = "Not reloaded: the old rules still run";

/** Runs the latest files. The game gets only those that have started a game in a spare worker. */
export class Runner {
  /** The latest files, whether or not they work. */
  files: Files;
  /** The mod's name when it last worked. */
  name: string;
  /** An edit aborts the work on the files before it. */
  private work = new AbortController();
  private timer: number | undefined;
  private readonly page = new Promise<Started>((resolve) => {
    document.addEventListener("tilemod-start", (event) => resolve((event as CustomEvent<Started>).detail));
  });

  constructor(
    own: OwnMod,
    private readonly compiler: Compiler,
    private readonly output: Output,
  ) {
    ({ files: this.files, name: this.name } = own);
    output.say("good", "Edit a file, and the game follows as you type");
    void this.page.then(({ client }) => {
      client.listen({
        onUpdate: ({ log }) => output.print(log),
        onSessionLost: ({ title, error }) => output.add(title, error),
      });
    });
  }

  /** Gives the data block that the page should start with: that of the stored `draft`, if there is one that works. */
  async start(draft: Files | null): Promise<string | undefined> {
    const { signal } = this.work;
    let data: string | undefined = pageDataText();
    if (draft) {
      this.files = draft;
      this.output.say("busy", "Loading your draft…");
      data = (await this.build("Your draft does not load, so older rules run"))?.data;
      if (data) this.output.say("good", "Running your draft");
    }
    // The game that is resumed may have been saved under other rules than those on the screen.
    void this.page.then(async ({ client }) => {
      if (data && !signal.aborted) await client.replaceGame(data);
    });
    return data;
  }

  /** Takes edited files, and reloads unless more come soon. */
  take(files: Files): void {
    this.files = files;
    this.work.abort();
    this.work = new AbortController();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.reload(), PAUSE_MS);
    this.output.say("busy", "Editing…");
  }

  /** Reloads now. Returns whether the files load, and are still the latest. */
  async reload(ifBroken = NOT_RELOADED): Promise<boolean> {
    const { signal } = this.work;
    clearTimeout(this.timer);
    this.output.say("busy", "Reloading…");
    const build = await this.build(ifBroken);
    const { client, screens } = await this.page;
    if (!build || signal.aborted) return false;
    this.output.report("busy", "Reloading…");
    const update = await client.replaceGame(build.data);
    if (!update) screens.go({ play: { choice: { game: build.name } } });
    if (signal.aborted) return false;
    const isKept = update !== null && update.view.moves > 0;
    const news = isKept ? "Reloaded. A new size or setup shows in the next game" : "Reloaded";
    if (this.output.problems.length === 0) this.output.say("good", news);
    return true;
  }

  /** Does what `tilemod check` does. Returns whether the files pass, and are still the latest. */
  async check(ifFailed = "Check"): Promise<boolean> {
    const { signal } = this.work;
    // A reload that came later would wipe out the findings.
    if (!(await this.reload(`${ifFailed}: the mod does not load`))) return false;
    this.output.report("busy", "Running tests.toml and some test games…");
    const outcome = await this.compiler.check(this.files, signal);
    if (signal.aborted) return false;
    if ("error" in outcome) {
      this.output.report("bad", `${ifFailed}: the tests did not finish`, [outcome.error]);
      return false;
    }
    const { summary, failures, warnings, log } = outcome.reply;
    const hasFailedCase = failures.some(({ place }) => place?.file.endsWith("/tests.toml"));
    const advice = hasFailedCase ? ". If a case no longer fits your game, change or delete it" : "";
    if (failures.length === 0) this.output.report("good", `Check: ${summary}`, [], warnings);
    else this.output.report("bad", `${ifFailed}: ${summary}${advice}`, failures, warnings);
    this.output.print(log);
    return failures.length === 0;
  }

  /** Gives what a page of the mod needs. A page to play has to pass the check, but work in progress need not. */
  async publish(hasEditor: boolean): Promise<Build | null> {
    const refusal = "No page was made";
    return hasEditor || (await this.check(refusal)) ? this.build(refusal, hasEditor) : null;
  }

  /** Gives `null` if the files have changed in the meantime, or have a problem, which is then shown. */
  private async build(ifBroken: string, hasEditor = false): Promise<Build | null> {
    const { signal } = this.work;
    const outcome = await this.compiler.build(this.files, hasEditor, signal);
    if (signal.aborted) return null;
    if ("error" in outcome) {
      this.output.report("bad", ifBroken, [outcome.error]);
      return null;
    }
    this.name = outcome.reply.name;
    return outcome.reply;
  }
}
