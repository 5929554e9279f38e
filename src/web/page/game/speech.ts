// The game for a screen reader: what `--plain` would print, and buttons for all that is otherwise a swipe or a tap.

import type { Client } from "../client.ts";
import { type Command, type Gesture, hasCursor, isTicking, type Update, type View } from "../protocol.ts";
import { button, element, fill } from "../ui/dom.ts";
import { type Actions, asDrawn, directions, hasRightClick } from "./actions.ts";

/** Words are asked for only when the player has rested this long, so that they never hold up a turn. */
const REST_MS = 150;

/** The part of the game screen that is not drawn. */
export class Speech {
  readonly element: HTMLElement;
  /** The last outcome with the whole board, a paragraph to a line, so that it can be read row by row. */
  private readonly board = element("div", { role: "status", "aria-label": "The game in words" });
  private readonly cursor = element("div", { role: "status", "aria-label": "At the cursor" });
  private wanted: "board" | "cursor" | null = null;
  private timer: number | undefined;
  private last: View | null = null;

  constructor(
    private readonly client: Client,
    view: View,
    actions: Actions,
  ) {
    const controls = element(
      "div",
      { role: "group", "aria-label": "Play without a pointer" },
      ...buttons(view, actions),
    );
    this.element = element("div", { class: "unseen" }, this.board, this.cursor, controls);
  }

  /** Says what has changed since the last update. The bot's moves and ticks would come too fast to follow. */
  show({ view, is_scene_new }: Update): void {
    const last = this.last;
    this.last = view;
    if (isBotPlaying(view) || view.question) {
      this.stop();
    } else if (isTicking(view)) {
      this.stop();
      if (view.said !== last?.said) fill(this.cursor, [view.said]);
    } else if (
      !last ||
      is_scene_new ||
      isTicking(last) ||
      view.said !== last.said ||
      isBotPlaying(last) ||
      last.is_hidden !== view.is_hidden
    ) {
      this.say("board");
    } else if (hasHint(view) && JSON.stringify(view.bot) !== JSON.stringify(last.bot)) {
      this.say("board");
    } else if (view.cursor.spot.x !== last.cursor.spot.x || view.cursor.spot.y !== last.cursor.spot.y) {
      this.say("cursor");
    }
  }

  /** Says the outcome of the last command, or what is at the cursor. */
  say(what: "board" | "cursor"): void {
    if (this.last && isTicking(this.last)) return;
    if (this.wanted !== "board") this.wanted = what;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.speak(), REST_MS);
  }

  /** Drops what was about to be said. */
  stop(): void {
    clearTimeout(this.timer);
    this.wanted = null;
  }

  private async speak(): Promise<void> {
    const wanted = this.wanted;
    this.wanted = null;
    // The game may have been closed meanwhile, and then there is nothing to say.
    const words = await this.client.ask({ type: "describe" }).catch(() => null);
    if (!words) return;
    if (wanted === "cursor") fill(this.cursor, [words.at_cursor]);
    else
      fill(
        this.board,
        words.text.split("\n").map((line) => element("p", {}, line)),
      );
  }
}

function isBotPlaying({ bot }: View): boolean {
  return typeof bot === "object" && "playing" in bot;
}

function hasHint(view: View): boolean {
  return typeof view.bot === "object" && !isBotPlaying(view);
}

/** These are not stops for Tab, since they cannot be seen, and a keyboard has keys for them. */
function buttons(view: View, actions: Actions): HTMLElement[] {
  const { inputs } = view;
  const command = (label: string, it: Command): HTMLElement =>
    button({ tabindex: -1 }, () => actions.command(it), label);
  const gesture = (label: string, it: Gesture): HTMLElement =>
    button({ tabindex: -1 }, () => actions.gesture(it), label);
  const ways = directions(inputs);
  return [
    command("Read the board", "look"),
    ...(inputs.arrows ? ways.map((way) => command(`Move ${asDrawn(way, inputs)}`, { input: way })) : []),
    ...(hasCursor(inputs)
      ? ways.map((way) => gesture(`Cursor ${asDrawn(way, inputs)}`, { move_cursor: way }))
      : []),
    ...(inputs.clicks ? [gesture("Click at the cursor", { click: "left" })] : []),
    ...(hasRightClick(view) ? [gesture("Right-click at the cursor", { click: "right" })] : []),
    ...(inputs.drags ? [gesture("Start or end a drag at the cursor", "toggle_drag")] : []),
  ];
}
