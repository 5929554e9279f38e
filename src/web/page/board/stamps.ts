// Images of tiles that are drawn many times. On a full 64x64 board, copying them is several times faster than
// drawing each tile's text anew.

import type { Sprite } from "../protocol.ts";
import { identity, isMarked } from "./scene.ts";
import { newContext, type Setting, type SpriteRenderer } from "./sprites.ts";

/** A sprite gets a stamp once it has been drawn this often in one frame. */
const LEAST_USES = 8;
/** When there are this many stamps, all are dropped. */
const MOST_STAMPS = 200;

/** Draws tiles as a `SpriteRenderer` does, from stamps where that pays. */
export class Stamps {
  private readonly images = new Map<string, HTMLCanvasElement>();
  private readonly uses = new Map<Sprite, number>();
  /** How far a tile may reach beyond its cell's box. */
  private readonly overhang: number;

  constructor(readonly renderer: SpriteRenderer) {
    const { style, pitch, gap } = renderer;
    this.overhang = gap + (style.shape === "hex" ? Math.ceil(pitch / 4) : 0);
  }

  /** Starts to count the uses of each sprite anew. */
  beginFrame(): void {
    this.uses.clear();
  }

  /** Draws `sprite` as a tile, with the top left of its cell's box at the context's origin. */
  drawTile(context: CanvasRenderingContext2D, sprite: Sprite, setting: Setting): void {
    const uses = (this.uses.get(sprite) ?? 0) + 1;
    this.uses.set(sprite, uses);
    if (uses < LEAST_USES || !isMarked(sprite)) this.renderer.drawTile(context, sprite, setting);
    else context.drawImage(this.image(sprite, setting), -this.overhang, -this.overhang);
  }

  private image(sprite: Sprite, setting: Setting): HTMLCanvasElement {
    const key = identity(sprite) + Object.values(setting).join();
    const known = this.images.get(key);
    if (known !== undefined) return known;
    const side = this.renderer.pitch + 2 * this.overhang;
    const context = newContext(side, side);
    context.translate(this.overhang, this.overhang);
    this.renderer.drawTile(context, sprite, setting);
    if (this.images.size >= MOST_STAMPS) this.images.clear();
    this.images.set(key, context.canvas);
    return context.canvas;
  }
}
