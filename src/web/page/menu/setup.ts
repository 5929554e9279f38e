// Sets up a game: its preset, size and options. The wasm checks each change, and says what the fields hold then.

import { AlertError } from "../client.ts";
import type { App } from "../navigation.ts";
import type { Change, Choice, Field, Offer } from "../protocol.ts";
import { explanation } from "../ui/alert.ts";
import { Dialog } from "../ui/dialog.ts";
import { element, fill, joined, setEnabled, setText, textButton } from "../ui/dom.ts";
import { type Control, controlFor } from "./fields.ts";
import { showLevels } from "./levels.ts";
import { Thumbnail } from "./thumbnail.ts";

/** Opens the options, set as in `choice`. */
export async function showSetup(app: App, choice: Choice): Promise<void> {
  new Setup(app, await app.waitFor(app.client.ask({ type: "offer", choice })));
}

class Setup {
  private readonly thumbnail: Thumbnail;
  private readonly description = element("p");
  private readonly record = element("p", { class: "note" });
  private readonly problem = element("div", { class: "problem", role: "alert" });
  private readonly resume = textButton("Continue", () => this.play(false));
  private readonly start = textButton("New game", () => this.play(true), "primary");
  private readonly controls: Control[];
  /** The changes so far, one after another. It says whether the last was accepted. */
  private changes = Promise.resolve(true);

  constructor(
    private readonly app: App,
    private offer: Offer,
  ) {
    this.thumbnail = new Thumbnail(app.themes);
    this.controls = offer.fields.map((field) =>
      controlFor(field, {
        change: (change) => this.change(field, change),
        reset: () => this.reset(field),
        pickLevel: () => showLevels(app, this.offer.choice),
      }),
    );
    const shown = this.controls.slice(arePresetsRepeated(offer.fields) ? 1 : 0);
    const about = element("div", {}, this.description, this.record);
    new Dialog({
      title: "Options",
      body: [
        element("div", { class: "preview" }, this.thumbnail.element, about),
        element("div", { class: "fields" }, ...shown.map((control) => control.element)),
      ],
      footer: [this.problem, this.resume, this.start],
      onClose: () => this.thumbnail.destroy(),
    });
    this.show();
  }

  private show(): void {
    const { scene, description, record, saved, fields, choice } = this.offer;
    this.thumbnail.show("Ok" in scene ? scene.Ok : null);
    setText(this.description, description);
    setText(this.record, joined(record && `Best: ${record}`, saved && `Unfinished: ${saved.progress}`));
    fill(this.problem, ["Err" in scene && explanation(scene.Err)]);
    this.resume.hidden = saved === null;
    setText(this.start, saved ? "New game" : "Play");
    setEnabled(this.start, !("Err" in scene && scene.Err.kind === "refusal"));
    for (const [index, field] of fields.entries()) {
      const isSet = typeof field.id === "object" && Object.hasOwn(choice.options ?? {}, field.id.option);
      this.controls[index]?.show(field, isSet);
    }
  }

  private change({ id }: Field, change: Change): void {
    this.choose(() => this.app.client.ask({ type: "change", choice: this.offer.choice, field: id, change }));
  }

  /** Goes back to the file that the page came with. Its levels are others, so the level goes too. */
  private reset({ id }: Field): void {
    this.choose(async () => {
      const { options = {}, ...choice } = this.offer.choice;
      const kept = Object.entries(options).filter(([name]) => typeof id !== "object" || name !== id.option);
      return { ...choice, level: undefined, options: Object.fromEntries(kept) };
    });
  }

  private choose(next: () => Promise<Choice>): void {
    const attempt = async (): Promise<boolean> => {
      try {
        this.offer = await this.app.client.ask({ type: "offer", choice: await next() });
        this.show();
        return true;
      } catch (error) {
        if (!(error instanceof AlertError)) throw error;
        this.show();
        fill(this.problem, [explanation(error.alert.error)]);
        return false;
      }
    };
    this.changes = this.app.waitFor(this.changes.then(attempt));
  }

  /** Pressing the button is what ends the typing in a field, so that change may still be under way, or be refused. */
  private async play(isNew: boolean): Promise<void> {
    const isAccepted = await this.changes;
    this.changes = Promise.resolve(true);
    if (isAccepted) this.app.go({ play: { choice: this.offer.choice, is_new: isNew } });
  }
}

/** Whether the first field is the preset, and an option such as the difficulty offers the very same words. */
function arePresetsRepeated([first, ...others]: Field[]): boolean {
  const words = ({ choices }: Field): string => choices.map(({ label }) => label.toLowerCase()).join();
  return first?.id === "preset" && others.some((field) => words(field) === words(first));
}
