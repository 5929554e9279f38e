// The pane under the code: how the mod is doing, its problems, and what it has printed.

import type { Diagnostic } from "../protocol.ts";
import { explanation } from "../ui/alert.ts";
import { button, element, fill, setText } from "../ui/dom.ts";

const KEPT_LINES = 500;
const KEPT_PROBLEMS = 50;

/** An error or a warning. The `file` of its place is a path in the mod. */
export interface Problem {
  error: Diagnostic;
  isWarning: boolean;
}

/** Whether the headline is good news, bad news, or none yet. */
export type Mood = "good" | "bad" | "busy";

/** The pane. */
export class Output {
  private readonly headline = element("p", { class: "headline", role: "status" });
  private readonly list = element("ul", { class: "problems", "aria-label": "Problems" });
  private readonly log = element("pre", { class: "log", role: "log", "aria-label": "Printed", tabindex: 0 });
  private readonly clear = button({ class: "small" }, () => this.showLines([]), "Clear log");
  readonly element = element(
    "section",
    { class: "output", "aria-label": "Output" },
    element("header", {}, this.headline, this.clear),
    this.list,
    this.log,
  );
  private lines: string[] = [];
  problems: Problem[] = [];

  /** `onChange` is called when there are other problems, and `onPick` when one with a place is clicked. */
  constructor(
    private readonly onChange: () => void,
    private readonly onPick: (place: NonNullable<Diagnostic["place"]>) => void,
  ) {
    this.showLines([]);
  }

  /** Changes only the headline. */
  say(mood: Mood, headline: string): void {
    this.element.dataset.mood = mood;
    setText(this.headline, headline);
  }

  /** Replaces all problems. */
  report(mood: Mood, headline: string, errors: Diagnostic[] = [], warnings: Diagnostic[] = []): void {
    this.say(mood, headline);
    this.list.scrollTop = 0;
    this.showProblems([
      ...errors.map((it) => problemOf(it, false)),
      ...warnings.map((it) => problemOf(it, true)),
    ]);
  }

  /** Puts one more error at the top. A fault that comes again does not pile up. */
  add(headline: string, error: Diagnostic): void {
    const added = problemOf(error, false);
    const key = (it: Problem): string => JSON.stringify([it.error.cause, it.error.place]);
    this.say("bad", headline);
    this.list.scrollTop = 0;
    this.showProblems([added, ...this.problems.filter((it) => key(it) !== key(added))]);
  }

  /** Adds to what the mod has printed. */
  print(lines: string[]): void {
    if (lines.length > 0) this.showLines([...this.lines, ...lines].slice(-KEPT_LINES));
  }

  private showLines(lines: string[]): void {
    this.lines = lines;
    this.log.hidden = this.clear.hidden = lines.length === 0;
    setText(this.log, lines.join("\n"));
    this.log.scrollTop = this.log.scrollHeight;
  }

  private showProblems(problems: Problem[]): void {
    this.problems = problems.slice(0, KEPT_PROBLEMS);
    fill(
      this.list,
      this.problems.map(({ error, isWarning }) => {
        const { place } = error;
        const content = place ? button({}, () => this.onPick(place), explanation(error)) : explanation(error);
        return element("li", { class: isWarning && "warning" }, content);
      }),
    );
    this.onChange();
  }
}

/** Leaves out the mod's folder and the command that repeats a check, since a page has neither. */
function problemOf(error: Diagnostic, isWarning: boolean): Problem {
  const place = error.place && { ...error.place, file: error.place.file.replace(/^[^/]*\//, "") };
  const notes = error.notes.filter((note) => !note.startsWith("repeat it with: tilemod check"));
  return { error: { ...error, place, notes }, isWarning };
}
