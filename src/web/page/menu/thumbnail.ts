// A picture of a game, which follows the theme and its own size.

import { drawScene } from "../board/still.ts";
import type { Scene } from "../protocol.ts";
import { element } from "../ui/dom.ts";
import type { Themes } from "../ui/theme.ts";

/** A canvas that shows a scene. */
export class Thumbnail {
  readonly element = element("canvas", { class: "thumbnail", "aria-hidden": "true" });
  private readonly sizes = new ResizeObserver(() => this.draw());
  private readonly stopWatchingThemes: () => void;
  private scene: Scene | null = null;

  constructor(private readonly themes: Themes) {
    this.sizes.observe(this.element);
    this.stopWatchingThemes = themes.watch(() => this.draw());
  }

  /** Shows `scene`, or nothing. */
  show(scene: Scene | null): void {
    this.scene = scene;
    this.element.classList.toggle("drawn", scene !== null);
    this.draw();
  }

  /** Stops following the theme and the size. */
  destroy(): void {
    this.sizes.disconnect();
    this.stopWatchingThemes();
  }

  private draw(): void {
    if (this.scene && this.element.clientWidth > 0) drawScene(this.element, this.scene, this.themes.current);
  }
}
