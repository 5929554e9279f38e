// The toolbar that every game has, and the mark on the button that a hint names.

import type { Command, Update, View } from "../protocol.ts";
import { button, element, fill, setEnabled } from "../ui/dom.ts";
import { type IconName, icon } from "../ui/icons.ts";
import { type Actions, offers } from "./actions.ts";

/** Marks the buttons inside `root` that the hint says to press. */
export function markHinted(root: HTMLElement, { hint, view }: Update): void {
  const wanted: string[] = [];
  const input = hint === "tick" ? null : hint;
  if (input && "action" in input) wanted.push(`action ${input.action}`);
  if (input && "type" in input) wanted.push(`write ${input.type ?? ""}`);
  if (input && "write" in input) {
    const { symbol, pencil } = input.write;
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
