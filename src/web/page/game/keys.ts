// What the keys mean in a game. They are the terminal's, but for those that a browser keeps: Tab, Ctrl-R and F5.

import { type Command, type Direction, type Gesture, hasCursor, type View } from "../protocol.ts";
import { capitalised } from "../ui/dom.ts";
import { type Actions, asDrawn, directions, hasRightClick, offers } from "./actions.ts";

/** A line of the help. */
export interface KeyHelp {
  keys: string[];
  help: string;
}

/** Keys that belong together, and what each does. They are named as `keyNames` names them. */
interface Binding {
  /** Without this, the help leaves it out. */
  help?: string;
  /** How the help writes the keys, if not one by one. */
  labels?: string[];
  keys: [key: string, run: () => void][];
}

const DIRECTION_KEYS: Partial<Record<Direction, string[]>> = {
  left: ["arrowleft", "a", "h"],
  right: ["arrowright", "d", "l"],
  up: ["arrowup", "w", "k"],
  down: ["arrowdown", "s", "j"],
  "up-right": ["e"],
  "down-left": ["z"],
};

/** The keys of one game screen. */
export class Keyboard {
  /** Whether the arrows move the cursor, in a game where they usually move tiles. */
  private areArrowsSwitched = false;

  constructor(private readonly actions: Actions) {}

  /** What the key does now. A mod's own keys go before the page's, or the mod could not be played. */
  meaningOf(event: KeyboardEvent, view: View): (() => void) | undefined {
    const names = keyNames(event);
    const among = (bindings: Binding[]): (() => void) | undefined => {
      const keys = bindings.flatMap((binding) => binding.keys);
      return names.flatMap((name) => keys.filter(([key]) => key === name))[0]?.[1];
    };
    return among(this.forTheMoment(view)) ?? among(this.modsKeys(view)) ?? among(this.pagesKeys(view));
  }

  /** The keys as the help lists them. The page's own are left out where the mod has taken them. */
  help(view: View): KeyHelp[] {
    const mods = this.modsKeys(view);
    const taken = mods.flatMap(({ keys }) => keys.map(([key]) => key));
    const lines = (bindings: Binding[], isFree: (label: string) => boolean): KeyHelp[] =>
      bindings.flatMap(({ help, labels, keys }) => {
        const free = (labels ?? keys.map(([key]) => labelOf(key))).filter(isFree);
        return help && free.length > 0 ? [{ keys: free, help }] : [];
      });
    const lettersOf = (label: string): string[] =>
      /^[a-z]+$/.test(label) ? [...label] : label.split("Shift+");
    return [
      ...lines(mods, () => true),
      ...lines(this.pagesKeys(view), (label) => !lettersOf(label).some((letter) => taken.includes(letter))),
    ];
  }

  private pagesKeys(view: View): Binding[] {
    return [...this.arrows(view), ...this.clicks(view), ...this.commands(view)];
  }

  private command(keys: string[], command: Command, help?: string): Binding {
    return bind(keys, () => this.actions.command(command), help);
  }

  private gesture(keys: string[], gesture: Gesture, help?: string): Binding {
    return bind(keys, () => this.actions.gesture(gesture), help);
  }

  private forTheMoment(view: View): Binding[] {
    const bindings: Binding[] = [];
    if (offers(view, "stop_bot")) {
      bindings.push(
        this.command(["arrowup"], "faster_bot"),
        this.command(["arrowdown"], "slower_bot"),
        this.command(["p", "escape"], "stop_bot"),
      );
    }
    // If there is both a next level and more of this game, space is for the latter.
    if (offers(view, "next_level")) bindings.push(this.command(["enter"], "next_level"));
    if (offers(view, "keep_playing")) bindings.push(this.command(["enter", "space"], "keep_playing"));
    if (offers(view, "next_level")) bindings.push(this.command(["space"], "next_level"));
    if (view.is_hidden) bindings.push(this.command(["enter", "space"], "resume"));
    if (view.cursor.drag_from) bindings.push(this.gesture(["escape"], "cancel_drag"));
    return bindings;
  }

  private modsKeys({ inputs: { symbols }, variant }: View): Binding[] {
    const bindings = variant.actions.map(({ name, key, help }) =>
      this.command([key], { input: `action ${name}` }, help || name),
    );
    if (variant.pencil) {
      bindings.unshift(this.gesture([variant.pencil], "toggle_pencil", "Switch between pen and pencil"));
    }
    if (symbols.length === 0) return bindings;
    const write: Binding = {
      help: variant.words.write?.help ?? (variant.words.write?.short || "Write at the cursor"),
      labels: symbols.length > 4 ? [`${symbols[0]} … ${symbols.at(-1)}`] : symbols,
      keys: symbols.flatMap((symbol) => this.gesture([symbol.toLowerCase()], { symbol }).keys),
    };
    return [write, this.gesture(["backspace", "delete"], { symbol: null }, "Erase"), ...bindings];
  }

  private arrows({ inputs, cursor }: View): Binding[] {
    const step = (direction: Direction): void =>
      hasCursor(inputs) ? this.actions.gesture({ move_cursor: direction }) : this.actions.scroll(direction);
    const slide = (direction: Direction): void => this.actions.command({ input: direction });
    // A drag has to be steered, so it borrows the arrows.
    const slides = inputs.arrows && !cursor.drag_from && !this.areArrowsSwitched;
    const keysOf = (ways: Direction[], prefix: string, run: typeof step): Binding["keys"] =>
      ways.flatMap(
        (way) =>
          bind(
            (DIRECTION_KEYS[way] ?? []).map((key) => prefix + key),
            () => run(way),
          ).keys,
      );
    const [all, plain] = [directions(inputs), slides ? slide : step];
    const [straight, slanted] = [all.slice(0, 4), all.slice(4)];
    const shifted = hasCursor(inputs) ? "Move the cursor" : "Scroll a large board";
    const switchArrows = (): void => {
      this.areArrowsSwitched = !this.areArrowsSwitched;
      if (this.areArrowsSwitched) this.actions.gesture("show_cursor");
    };
    return [
      {
        help: slides ? "Move" : shifted,
        labels: ["←↑↓→", "wasd", "hjkl"],
        keys: keysOf(straight, "", plain),
      },
      ...slanted.map((way) => ({ help: `Move ${asDrawn(way, inputs)}`, keys: keysOf([way], "", plain) })),
      {
        help: slides ? shifted : undefined,
        labels: ["Shift+←↑↓→"],
        keys: keysOf(straight, "shift+", step).filter(([key]) => key.includes("arrow")),
      },
      bind(inputs.arrows ? ["f2", "ctrl+x"] : [], switchArrows),
    ];
  }

  private clicks(view: View): Binding[] {
    const { inputs, variant, cursor } = view;
    const { click, right_click: rightClick, drag } = variant.words;
    if (cursor.drag_from) {
      return [this.gesture(["enter", "space"], { click: "left" }), this.gesture(["f"], { click: "right" })];
    }
    const bindings: Binding[] = [];
    if (inputs.clicks) {
      const right = hasRightClick(view) ? (rightClick?.short ?? "Right-click at the cursor") : undefined;
      bindings.push(
        this.gesture(
          inputs.drags ? ["space"] : ["space", "enter"],
          { click: "left" },
          click?.short ?? "Click at the cursor",
        ),
        this.gesture(["f"], { click: "right" }, right),
      );
    }
    if (inputs.drags) {
      const help = `${drag?.short || "Drag"}: press at the start and at the end`;
      bindings.push(this.gesture(inputs.clicks ? ["enter"] : ["enter", "space"], "toggle_drag", help));
    }
    return bindings;
  }

  private commands(view: View): Binding[] {
    const { actions } = this;
    const hasDeals = offers(view, "restart");
    return [
      this.command(["u", "ctrl+z"], "undo", "Undo"),
      { ...this.command(["r", "ctrl+y", "ctrl+shift+z"], "redo", "Redo"), labels: ["r", "Ctrl+y"] },
      this.command(view.has_hints ? ["i"] : [], "hint", "Hint"),
      this.command(view.has_hints ? ["p"] : [], "start_bot", "Let the bot play"),
      this.command(["n"], "new", hasDeals ? "New game" : "Restart the level"),
      this.command(["shift+r"], hasDeals ? "restart" : "new", hasDeals ? "The same deal again" : undefined),
      bind(view.has_levels ? ["g", "f4"] : [], () => actions.showLevels(), "Choose a level"),
      bind(["+", "="], () => actions.zoom("in")),
      bind(["-"], () => actions.zoom("out")),
      bind(["t"], () => actions.nextTheme(), "Next theme"),
      bind(["?"], () => actions.showHelp(), "How to play"),
      bind(["escape", "q"], () => actions.leave(), "Menu"),
    ];
  }
}

function bind(keys: string[], run: () => void, help?: string): Binding {
  return { help: keys.length > 0 ? help : undefined, keys: keys.map((key) => [key, run]) };
}

function labelOf(key: string): string {
  return key.length > 1 ? capitalised(key.replace("escape", "esc")) : key;
}

/** The names under which a key may be bound, the most exact first. A shortcut with Alt is the browser's. */
function keyNames(event: KeyboardEvent): string[] {
  const typed = event.key === " " ? "space" : event.key.toLowerCase();
  // A letter of another alphabet acts like the Latin letter on the same key.
  const latin =
    /^\P{sc=Latin}$/u.test(typed) && /\p{L}/u.test(typed) ? /^Key(.)$/.exec(event.code)?.[1] : undefined;
  const keys = latin ? [typed, latin.toLowerCase()] : [typed];
  const shift = event.shiftKey ? "shift+" : "";
  if (event.getModifierState("AltGraph")) return keys;
  // On a Mac, only undo and redo are the same with Command.
  if (event.altKey || (event.metaKey && !keys.includes("z"))) return [];
  if (event.ctrlKey || event.metaKey) return keys.map((key) => `ctrl+${shift}${key}`);
  return keys.flatMap((key) => [shift + key, key]);
}
