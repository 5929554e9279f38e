// The buttons under the board: the mod's panel, its keypad and actions, and the toolbar that every game has.

import { drawBox } from "../board/still.ts";
import type { Command, Theme, TileBox, Update, View } from "../protocol.ts";
import { button, capitalised, element, fill, setAttribute, setEnabled } from "../ui/dom.ts";
import { type IconName, icon } from "../ui/icons.ts";
import { type Actions, offers } from "./actions.ts";

/** A keypad gets another row after this many keys. Once it has all its rows, the keys get narrower. */
const KEYS_IN_A_ROW = 5;
const MOST_ROWS = 3;

/** The boxes that the mod shows beside the board, and those of its actions that have no box. */
export class Panel {
  readonly element = element("div", { class: "panel", role: "group", "aria-label": "Panel" });
  private canvases: HTMLCanvasElement[] = [];
  private layout = "";

  constructor(private readonly actions: Actions) {}

  /** Draws the boxes. Their elements are kept for as long as they fit, so that one can keep the focus. */
  draw(view: View, theme: Theme): void {
    const boxes = view.scene.panel;
    const layout = JSON.stringify(boxes.map(({ title, action }) => [title, action]));
    if (layout !== this.layout) {
      this.layout = layout;
      this.canvases = boxes.map(() => element("canvas", { "aria-hidden": "true" }));
      const others = view.variant.actions.filter(({ name }) => !boxes.some((box) => box.action === name));
      fill(this.element, [
        ...boxes.map((box, index) => this.frame(box, this.canvases[index], view)),
        ...others.map((action) => actionButton(action, this.actions)),
      ]);
    }
    for (const [index, box] of boxes.entries()) {
      const columns = Math.max(1, ...box.rows.map((row) => row.length));
      this.canvases[index]?.style.setProperty("--aspect", String(columns / Math.max(1, box.rows.length)));
    }
    for (const [index, canvas] of this.canvases.entries()) {
      const box = boxes[index];
      if (box) drawBox(canvas, box, view.scene.style, theme);
    }
  }

  private frame({ title, action }: TileBox, canvas: HTMLCanvasElement | undefined, view: View): HTMLElement {
    const content = [title && element("span", {}, title), canvas];
    if (action === null) return element("div", { class: "box" }, ...content);
    const help = view.variant.actions.find(({ name }) => name === action)?.help;
    const attributes = {
      class: "box",
      "data-hint": `action ${action}`,
      "aria-label": title || help || action,
    };
    return button(attributes, () => this.actions.command({ input: `action ${action}` }), ...content);
  }
}

function actionButton({ name, help }: View["variant"]["actions"][number], actions: Actions): HTMLElement {
  const label = element("span", {}, capitalised(help || name));
  const attributes = { class: "key action", "data-hint": `action ${name}`, title: help || name };
  return button(attributes, () => actions.command({ input: `action ${name}` }), label);
}

/** The buttons that only some games have: symbols, the pencil, what a tap does, and the mod's actions. */
export class Keypad {
  readonly element = element("div", { class: "keypad", role: "group", "aria-label": "Keypad" });
  private readonly pencil: HTMLElement | null = null;

  constructor(view: View, actions: Actions, onTapButton: (button: "left" | "right") => void) {
    const { inputs, variant } = view;
    const write = (symbol: string | null, label: string | Node, attributes = {}): HTMLElement =>
      button(
        { class: "key", "data-hint": `write ${symbol ?? ""}`, ...attributes },
        () => actions.gesture({ symbol }),
        label,
      );
    const word = inputs.symbols.length === 1 && variant.words.write?.short;
    const others: HTMLElement[] = [];
    if (word) {
      // A single symbol with a word of its own is a command, such as a lock, and not something to spell with.
      others.push(
        write(inputs.symbols[0] ?? null, element("span", {}, capitalised(word)), { class: "key action" }),
      );
    } else if (inputs.symbols.length > 0) {
      const keys = inputs.symbols.map((symbol) => write(symbol, symbol));
      keys.push(write(null, icon("erase"), { "aria-label": "Erase", title: "Erase" }));
      const symbols = element("div", { class: "symbols" }, ...keys);
      const rows = Math.min(MOST_ROWS, Math.ceil(keys.length / KEYS_IN_A_ROW));
      symbols.style.setProperty("--columns", String(Math.ceil(keys.length / rows)));
      this.element.append(symbols);
    }
    if (inputs.pencil) {
      const label = element("span", {}, "Pencil");
      const attributes = { class: "key action pencil", "aria-label": "Pencil", "data-hint": "pencil" };
      this.pencil = button(attributes, () => actions.gesture("toggle_pencil"), icon("pencil"), label);
      others.push(this.pencil);
    }
    if ((inputs.clicks || inputs.drags) && variant.words.right_click?.short) {
      const left = (inputs.clicks ? variant.words.click : variant.words.drag)?.short || "play";
      others.unshift(tapSwitch(left, variant.words.right_click.short, onTapButton));
    }
    if (!view.scene.style.has_panel)
      others.push(...variant.actions.map((action) => actionButton(action, actions)));
    if (others.length > 0) this.element.append(element("div", { class: "others" }, ...others));
    this.element.hidden = this.element.childElementCount === 0;
  }

  show({ view }: Update): void {
    if (this.pencil) setAttribute(this.pencil, "aria-pressed", String(view.cursor.has_pencil));
    this.element.classList.toggle("has-pencil", view.cursor.has_pencil);
  }
}

/** Chooses which of the two buttons of a mouse a tap stands for. */
function tapSwitch(left: string, right: string, onChange: (button: "left" | "right") => void): HTMLElement {
  const sides = (["left", "right"] as const).map((side) => {
    const choose = (): void => {
      for (const other of sides) other.setAttribute("aria-pressed", String(other === made));
      onChange(side);
    };
    const label = element("span", {}, capitalised(side === "left" ? left : right));
    const made = button({ "aria-pressed": String(side === "left") }, choose, label);
    return made;
  });
  return element("div", { class: "tap-switch", role: "group", "aria-label": "What a tap does" }, ...sides);
}

/** Marks the buttons inside `root` that the hint says to press. */
export function markHinted(root: HTMLElement, { hint, view }: Update): void {
  const wanted: string[] = [];
  if (hint && "action" in hint) wanted.push(`action ${hint.action}`);
  if (hint && "write" in hint) {
    const { symbol, pencil } = hint.write;
    wanted.push(pencil === view.cursor.has_pencil ? `write ${symbol ?? ""}` : "pencil");
  }
  for (const control of root.querySelectorAll<HTMLElement>("[data-hint]")) {
    control.classList.toggle("hinted", wanted.includes(control.dataset.hint ?? ""));
  }
}

/** Which zoom buttons the board has a use for. */
export interface Zoom {
  isUseful: boolean;
  canZoomIn: boolean;
  canZoomOut: boolean;
}

/** The row with undo, the hint and a new game. */
export class Toolbar {
  readonly element = element("nav", { class: "toolbar", "aria-label": "Game" });
  private readonly commands = new Map<Command & string, HTMLElement>();
  private readonly zoomIn: HTMLElement;
  private readonly zoomOut: HTMLElement;
  private readonly levels: HTMLElement | null;

  constructor(view: View, actions: Actions) {
    const command = (
      name: IconName,
      label: string,
      command: Command & string,
      fullLabel = label,
    ): HTMLElement => {
      const made = tool(name, label, () => actions.command(command), fullLabel);
      this.commands.set(command, made);
      return made;
    };
    this.zoomOut = tool("zoomOut", "Out", () => actions.zoom("out"), "Zoom out");
    this.zoomIn = tool("zoomIn", "In", () => actions.zoom("in"), "Zoom in");
    this.levels = view.has_levels ? tool("levels", "Levels", actions.showLevels) : null;
    fill(this.element, [
      command("undo", "Undo", "undo"),
      command("redo", "Redo", "redo"),
      view.has_hints && command("hint", "Hint", "hint"),
      this.zoomOut,
      this.zoomIn,
      this.levels,
      offers(view, "restart")
        ? command("new", "New", "new", "New game")
        : command("restart", "Restart", "new"),
    ]);
  }

  show({ view }: Update): void {
    for (const [command, control] of this.commands) setEnabled(control, offers(view, command));
  }

  /** There is no room for all, and the title opens the levels too. */
  showZoom({ isUseful, canZoomIn, canZoomOut }: Zoom): void {
    this.zoomIn.hidden = this.zoomOut.hidden = !isUseful;
    if (this.levels) this.levels.hidden = isUseful;
    setEnabled(this.zoomIn, canZoomIn);
    setEnabled(this.zoomOut, canZoomOut);
  }
}

function tool(name: IconName, label: string, onPress: () => void, fullLabel = label): HTMLElement {
  return button({ "aria-label": fullLabel }, onPress, icon(name), element("span", {}, label));
}
