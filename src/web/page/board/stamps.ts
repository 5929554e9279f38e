// Images of tiles that are drawn many times. On a full 64x64 board, copying them is several times faster than
// drawing each tile's text anew.

import type { Sprite } from "../protocol.ts";
import type { Size } from "./grid.ts";
import { identity, isMarked } from "./scene.ts";
import { newContext, type Setting, SpriteRenderer } from "./sprites.ts";

/** A sprite gets a stamp once it has been drawn this often in one frame. */
const LEAST_USES = 8;
/** When there are this many stamps, all are dropped. */
const MOST_STAMPS = 200;

/** Draws tiles as a `SpriteRenderer` does, from stamps where that pays. */
export class Stamps {
  private readonly images = new Map<string, HTMLCanvasElement>();
  private readonly uses = new Map<Sprite, number>();
  /** The renderers for the cells of a lattice, by their size. */
  private readonly sized = new Map<string, SpriteRenderer>();
  /** How far a tile may reach beyond its cell's box, with a hexagon's tips, a slanted line or a lattice's edge. */
  private readonly overhang: number;

  constructor(readonly renderer: SpriteRenderer) {
    const { style, pitch, gap } = renderer;
    this.overhang = gap + Math.ceil(pitch / (style.lattice ? 2 : style.shape === "hex" ? 4 : 10));
  }

  /** The renderer for a cell of this size. */
  rendererFor({ width, height }: Size): SpriteRenderer {
    const { style, palette, pitch, ratio } = this.renderer;
    if (style.lattice === null) return this.renderer;
    const key = `${width} ${height}`;
    const renderer =
      this.sized.get(key) ?? new SpriteRenderer(style, palette, pitch, ratio, { width, height });
    this.sized.set(key, renderer);
    return renderer;
  }

  /** Starts to count the uses of each sprite anew. */
  beginFrame(): void {
    this.uses.clear();
  }

  /** Draws `sprite` as a tile, with the top left of its cell's box at the context's origin. */
  drawTile(context: CanvasRenderingContext2D, sprite: Sprite, size: Size, setting: Setting): void {
    const uses = (this.uses.get(sprite) ?? 0) + 1;
    this.uses.set(sprite, uses);
    if (uses < LEAST_USES || !isMarked(sprite)) this.rendererFor(size).drawTile(context, sprite, setting);
    else this.stamp(context, sprite, size, setting);
  }

  /** Draws a tile in one piece, so that none of its parts shows through another where it is translucent. */
  stamp(context: CanvasRenderingContext2D, sprite: Sprite, size: Size, setting: Setting): void {
    context.drawImage(this.image(sprite, size, setting), -this.overhang, -this.overhang);
  }

  private image(sprite: Sprite, size: Size, setting: Setting): HTMLCanvasElement {
    const key = identity(sprite) + [size.width, size.height, ...Object.values(setting)].join();
    const known = this.images.get(key);
    if (known !== undefined) return known;
    const context = newContext(size.width + 2 * this.overhang, size.height + 2 * this.overhang);
    context.translate(this.overhang, this.overhang);
    this.rendererFor(size).drawTile(context, sprite, setting);
    if (this.images.size >= MOST_STAMPS) this.images.clear();
    this.images.set(key, context.canvas);
    return context.canvas;
  }
}
