// The boxes that a mod shows beside the board. One with an action can be pressed, or dragged to a cell.

import { newContext } from "../board/sprites.ts";
import { drawBox } from "../board/still.ts";
import type { Spot, Theme, TileBox, View } from "../protocol.ts";
import { button, element, fill, setText } from "../ui/dom.ts";
import type { Actions } from "./actions.ts";
import { actionButton, hasActionsInPanel } from "./keypad.ts";

/** A pointer has to move this many CSS pixels to lift a box. */
const SLOP = 10;
/** A finger carries a box this many CSS pixels above itself, so that it does not cover the cell. */
const FINGER_LIFT = 56;

/** The cell at a point of the window. */
type CellAt = (point: Pick<MouseEvent, "clientX" | "clientY">) => Spot | null;

/** The boxes, and those of the mod's actions that have no box. */
export class Panel {
  readonly element = element("div", { class: "panel", role: "group", "aria-label": "Panel" });
  /** What is inside each box: a canvas for tiles, or a paragraph. */
  private contents: HTMLElement[] = [];
  private layout = "";
  private drawn = "";

  constructor(
    private readonly actions: Actions,
    private readonly cellAt: CellAt,
  ) {}

  /** Draws the boxes. Their elements are kept for as long as they fit, so that one can keep the focus. */
  draw(view: View, theme: Theme, isResized = false): void {
    const boxes = view.scene.panel;
    const isOnResultCard = ({ text }: TileBox): boolean =>
      text !== "" && !!view.ending?.shared?.includes(text);
    this.element.hidden &&= boxes.every(isOnResultCard);
    const drawn = JSON.stringify([boxes, theme, view.game_number]);
    if (drawn === this.drawn && !isResized) return;
    this.drawn = drawn;
    const layout = JSON.stringify(boxes.map(({ title, action, text }) => [title, action, text === ""]));
    if (layout !== this.layout) this.layOut(view);
    this.layout = layout;
    for (const [index, box] of boxes.entries()) {
      const [content, columns] = [this.contents[index], Math.max(1, ...box.rows.map((row) => row.length))];
      content?.style.setProperty("--aspect", String(columns / Math.max(1, box.rows.length)));
      if (content && box.text !== "") setText(content, box.text);
    }
    for (const [index, canvas] of this.contents.entries()) {
      const box = boxes[index];
      if (box && canvas instanceof HTMLCanvasElement) drawBox(canvas, box, view.scene.style, theme);
    }
    this.element.classList.toggle("scrolls", this.element.scrollWidth > this.element.clientWidth);
  }

  private layOut(view: View): void {
    const boxes = view.scene.panel;
    this.contents = boxes.map(({ text }) =>
      text === "" ? element("canvas", { "aria-hidden": "true" }) : element("p"),
    );
    const loose = view.variant.actions.filter(({ name }) => !boxes.some((box) => box.action === name));
    fill(this.element, [
      ...boxes.map((box, index) => this.frame(box, index, view)),
      ...(hasActionsInPanel(view) ? loose : []).map((action) => actionButton(action, this.actions)),
    ]);
  }

  private frame({ title, action }: TileBox, index: number, view: View): HTMLElement {
    const content = [title && element("span", {}, title), this.contents[index]];
    if (action === null) return element("div", { class: "box" }, ...content);
    const help = view.variant.actions.find(({ name }) => name === action)?.help;
    const attributes = {
      class: view.inputs.clicks ? "box draggable" : "box",
      "data-hint": `action ${action}`,
      "aria-label": title || help || action,
    };
    let carry: Carry | null = null;
    const play = (): void => {
      if (!carry?.isLifted) this.actions.command({ input: `action ${action}` });
    };
    const box = button(attributes, play, ...content);
    if (!view.inputs.clicks) return box;
    box.addEventListener("pointerdown", (event) => {
      if (event.button === 0 && !carry) carry = new Carry(box, index, event, this.actions, this.cellAt);
    });
    // The click that ends a drag comes after this, and must still find it.
    box.addEventListener("lostpointercapture", () => setTimeout(() => (carry = null)));
    return box;
  }
}

/** A pointer that has gone down on a box, until it comes up. */
class Carry {
  isLifted = false;
  private readonly listening = new AbortController();
  private readonly copy = element("canvas", { class: "carried", "aria-hidden": "true" });
  private spot: Spot | null = null;

  constructor(
    private readonly box: HTMLElement,
    private readonly index: number,
    private readonly start: PointerEvent,
    private readonly actions: Actions,
    private readonly cellAt: CellAt,
  ) {
    // The document goes on hearing the pointer if a tick takes the box away meanwhile.
    const listen = (type: `pointer${"move" | "up" | "cancel"}`, run: (event: PointerEvent) => void): void =>
      document.addEventListener(type, (event) => event.pointerId === start.pointerId && run(event), {
        signal: this.listening.signal,
      });
    box.setPointerCapture(start.pointerId);
    listen("pointermove", (event) => this.move(event));
    listen("pointerup", () => this.drop(box.isConnected ? this.spot : null));
    listen("pointercancel", () => this.drop(null));
  }

  private move({ clientX, clientY, pointerType }: PointerEvent): void {
    if (!this.isLifted && Math.hypot(clientX - this.start.clientX, clientY - this.start.clientY) < SLOP)
      return;
    if (!this.isLifted) this.lift();
    const point = { clientX, clientY: clientY - (pointerType === "touch" ? FINGER_LIFT : 0) };
    const spot = this.cellAt(point);
    this.copy.style.translate = `calc(${point.clientX}px - 50%) calc(${point.clientY}px - 50%)`;
    if (spot?.x !== this.spot?.x || spot?.y !== this.spot?.y) {
      this.actions.gesture(spot ? { move: spot } : { hover: null });
    }
    this.spot = spot;
  }

  private lift(): void {
    this.isLifted = true;
    this.actions.gesture({ press_box: this.index });
    this.box.classList.add("is-lifted");
    const picture = this.box.querySelector("canvas");
    if (!picture || picture.width * picture.height === 0) return;
    newContext(picture.width, picture.height, this.copy).drawImage(picture, 0, 0);
    this.copy.style.width = `${picture.clientWidth}px`;
    document.body.append(this.copy);
  }

  private drop(spot: Spot | null): void {
    this.listening.abort();
    this.copy.remove();
    this.box.classList.remove("is-lifted");
    if (this.isLifted) this.actions.gesture(spot ? { release: [spot, "left"] } : "cancel_drag");
  }
}
