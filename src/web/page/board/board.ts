// The board of a game on the page. It draws each update of the session on a canvas, and reports the player's gestures.
//
// The first scene of a game gives its layout, and a `Camera` places that on the canvas. `drawFrame` draws it, with a
// `Painter` for the cells and a `SpriteRenderer` for each sprite. A `Pointer` recognises gestures. Nothing here knows
// any game, and nothing runs while nothing moves.

import type { Direction, Gesture, Hint, Spot, Theme, Update, View } from "../protocol.ts";
import { Camera } from "./camera.ts";
import { drawFrame, PADDING, SWIPE_RIM } from "./frame.ts";
import {
  cellOf,
  clamp,
  contains,
  distance,
  grown,
  heading,
  isSame,
  type Point,
  position,
  spotOf,
} from "./grid.ts";
import type { Highlights } from "./highlights.ts";
import { holds, type Layout, measure } from "./layout.ts";
import { margins } from "./margins.ts";
import { Motion } from "./painter.ts";
import { Palette } from "./palette.ts";
import { Pointer, type Surface } from "./pointer.ts";
import { SceneReader } from "./scene.ts";
import { newContext, SpriteRenderer } from "./sprites.ts";

/** The widths of a cell in CSS pixels: the least at which a board starts whole, and what it is zoomed to otherwise. */
const START_PITCHES = {
  finger: { least: 17, zoomed: 34 },
  mouse: { least: 14, zoomed: 24 },
  // Where the player moves, seeing all of the board matters more than hitting a cell.
  arrows: { least: 11, zoomed: 26 },
};
const ZOOM_STEP = 1.5;
/** How many cells one key scrolls. */
const SCROLL_STEP = 3;
/** These are in milliseconds. A lag is the time in which the camera covers two thirds of its way. */
const FRAME_TIME = 1000 / 60;
const RIPPLE_TIME = 350;
const SCROLL_LAG = 70;
const FLING_LAG = 250;

/** What a board tells the page. */
export interface BoardListener {
  onGesture(gesture: Gesture): void;
  /** `Board.zoom` has changed. */
  onZoomChange(): void;
}

/** What buttons for the zoom should offer. */
export interface Zoom {
  /** Whether cells are so small, or the board is so zoomed, that the buttons are worth their room. */
  isUseful: boolean;
  canZoomIn: boolean;
  canZoomOut: boolean;
}

/** The game that is shown. */
interface Shown {
  view: View;
  scene: SceneReader;
  hint: Hint | null;
  layout: Layout;
}

/** A board that fills a container, which must be positioned, and follows its size. */
export class Board {
  private readonly canvas = document.createElement("canvas");
  private context = newContext(0, 0, this.canvas);
  /** The number of the canvas's pixels in a CSS pixel. */
  private ratio = 1;
  private palette: Palette;
  private renderer: SpriteRenderer | null = null;
  private shown: Shown | null = null;
  /** It is `null` until there is both a game and room to draw it. */
  private camera: Camera | null = null;
  private step: { motion: Motion; start: number } | null = null;
  private ripple: { point: Point; start: number } | null = null;
  private pointedAt: Highlights["pointer"] = null;
  private readonly isTouchScreen = matchMedia("(pointer: coarse)").matches;
  private readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** A player who points has no use for the cursor, except to see where a symbol will go. */
  private usesKeys = !this.isTouchScreen;
  private frameRequest: number | null = null;
  private lastFrame = 0;
  private reportedZoom = JSON.stringify(this.zoom);
  private readonly pointer: Pointer;
  private readonly observer = new ResizeObserver(() => this.resize());
  private readonly listening = new AbortController();

  constructor(
    container: HTMLElement,
    theme: Theme,
    private readonly listener: BoardListener,
  ) {
    const { canvas } = this;
    const { signal } = this.listening;
    this.palette = new Palette(theme);
    canvas.ariaHidden = "true";
    canvas.style.cssText =
      "position: absolute; inset: 0; width: 100%; height: 100%; touch-action: none; user-select: none;" +
      "-webkit-user-select: none; -webkit-touch-callout: none; -webkit-tap-highlight-color: transparent";
    container.append(canvas);
    this.pointer = new Pointer(canvas, this.surface(), signal);
    window.addEventListener("keydown", () => this.setUsesKeys(true), { signal, capture: true });
    canvas.addEventListener("pointerdown", () => this.setUsesKeys(false), { signal });
    // A phone may take a canvas's memory while the page is in the background.
    canvas.addEventListener("contextrestored", () => this.refresh(), { signal });
    this.observer.observe(canvas);
    this.watchPixelRatio();
  }

  /** Shows an update of the session. A new step starts at once, from where the one before it would have ended. */
  show({ view, hint, is_scene_new, is_step_new }: Update): void {
    const old = this.shown;
    const isSameGame = old?.view.game_number === view.game_number;
    const isSameScene = old !== null && isSameGame && !is_scene_new;
    const scene = isSameScene ? old.scene : new SceneReader(view.scene, view.scene.style);
    const needs = isSameScene ? old.layout : measure(scene);
    const isKept = old !== null && (isSameGame ? holds(old.layout, needs) : isEqual(old.layout, needs));
    this.shown = { view, scene, hint, layout: isKept ? old.layout : needs };
    if (!isSameScene && !isEqual(old?.scene.style, scene.style)) this.renderer = null;
    if (!isSameGame) this.pointer.cancel();
    if (!isKept || !isEqual(old.view.inputs, view.inputs)) this.placeCamera(null);

    if (view.step === null || view.is_hidden) {
      this.step = null;
    } else if (is_step_new) {
      // A step runs one frame ahead, so that its first frame already shows movement.
      this.step = { motion: new Motion(view.step, scene.style), start: performance.now() - FRAME_TIME };
    }
    const target = view.scroll_to ?? (is_step_new ? view.step?.follow : null);
    if (target) this.camera?.glideTo(target, SCROLL_LAG);
    this.requestFrame();
  }

  setTheme(theme: Theme): void {
    this.palette = new Palette(theme);
    this.refresh();
  }

  /** With "right", a tap is a right click, and a long press is a left one. The mouse's buttons swap too. */
  setTapButton(button: "left" | "right"): void {
    this.pointer.tapButton = button;
  }

  /** The width of the board with its margins, divided by its height. */
  get aspectRatio(): number {
    if (this.shown === null) return 1;
    const { bounds, margins } = this.shown.layout;
    return (bounds.width + margins.left + margins.right) / (bounds.height + margins.up + margins.down);
  }

  get zoom(): Zoom {
    const { camera } = this;
    if (camera === null) return { isUseful: false, canZoomIn: false, canZoomOut: false };
    return {
      isUseful: camera.isZoomed || camera.leastPitch < 0.8 * this.startPitches().zoomed * this.ratio,
      canZoomIn: camera.pitch < camera.mostPitch,
      canZoomOut: camera.isZoomed,
    };
  }

  zoomIn(): void {
    this.glide({ x: 0, y: 0 }, ZOOM_STEP, SCROLL_LAG);
  }

  zoomOut(): void {
    this.glide({ x: 0, y: 0 }, 1 / ZOOM_STEP, SCROLL_LAG);
  }

  /** Moves the view over a board that is larger than its container. */
  scroll(direction: Direction): void {
    const [{ x, y }, length] = [heading("square", direction), SCROLL_STEP * (this.camera?.pitch ?? 0)];
    this.glide({ x: x * length, y: y * length }, 1, SCROLL_LAG);
  }

  /** Takes the board off the page, and stops listening. */
  destroy(): void {
    this.listening.abort();
    this.observer.disconnect();
    this.canvas.remove();
    this.camera = null;
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    const { width, height } = this.canvas.getBoundingClientRect();
    // The bounding rectangle has fractions of a pixel, but it is too small while a screen grows into view.
    const exact = (whole: number, bounding: number): number =>
      Math.abs(whole - bounding) < 1 ? bounding : whole;
    this.ratio = devicePixelRatio;
    const pixels = (length: number): number => Math.round(length * this.ratio);
    this.context = newContext(
      pixels(exact(clientWidth, width)),
      pixels(exact(clientHeight, height)),
      this.canvas,
    );
    this.renderer = null;
    this.placeCamera(this.camera);
    // Resizing has cleared the canvas, which would flicker if it stayed so until the next frame.
    this.draw();
  }

  /** The ratio changes without the size when a window moves to another screen. */
  private watchPixelRatio(): void {
    const onChange = (): void => {
      this.resize();
      this.watchPixelRatio();
    };
    const options = { once: true, signal: this.listening.signal };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, options);
  }

  /** Fits the board to the canvas. It keeps the zoom and the place of an `old` camera, if the player could choose them. */
  private placeCamera(old: Camera | null): void {
    const { shown, ratio } = this;
    const rim = shown !== null && hasSwipeRim(shown.view) ? SWIPE_RIM : PADDING;
    const area = grown({ x: 0, y: 0, width: this.canvas.width, height: this.canvas.height }, -rim * ratio);
    this.camera = null;
    if (shown === null || area.width <= 0 || area.height <= 0) return;
    const { view, scene, layout } = shown;
    const camera = new Camera(scene.style.shape, layout, area, ratio);
    const { least, zoomed } = this.startPitches();
    if (old?.isZoomed && old.layout === layout && this.hasChosenZoom) {
      camera.jumpTo((old.pitch / old.ratio) * ratio, old.centre);
    } else if (camera.leastPitch < least * ratio && !(old !== null && this.hasChosenZoom)) {
      camera.jumpTo(
        zoomed * ratio,
        old?.isZoomed ? old.centre : position(scene.style.shape, cellOf(view.cursor.spot)),
      );
    }
    this.hasChosenZoom &&= old !== null;
    this.camera = camera;
  }

  /** Whether the player has zoomed this game's board. */
  private hasChosenZoom = false;

  private startPitches(): { least: number; zoomed: number } {
    if (this.shown?.view.inputs.arrows) return START_PITCHES.arrows;
    return this.isTouchScreen ? START_PITCHES.finger : START_PITCHES.mouse;
  }

  private glide(by: Point, factor: number, lag: number): void {
    this.hasChosenZoom ||= factor !== 1;
    this.camera?.glideBy(by, factor, lag);
    this.requestFrame();
  }

  private setUsesKeys(usesKeys: boolean): void {
    if (usesKeys !== this.usesKeys) this.requestFrame();
    this.usesKeys = usesKeys;
  }

  private refresh(): void {
    this.renderer = null;
    this.requestFrame();
  }

  private requestFrame(): void {
    if (this.frameRequest !== null) return;
    this.canvas.toggleAttribute("data-moving", true);
    this.lastFrame = Math.max(this.lastFrame, performance.now() - FRAME_TIME);
    this.frameRequest = requestAnimationFrame(() => {
      this.frameRequest = null;
      this.draw();
    });
  }

  private draw(): void {
    const { shown, camera } = this;
    if (shown === null || camera === null) return;
    const now = performance.now();
    // With reduced motion, everything has long arrived.
    const since = (start: number): number =>
      this.reducedMotion.matches ? Number.POSITIVE_INFINITY : now - start;
    camera.advance(since(this.lastFrame));
    this.lastFrame = now;
    if (this.ripple !== null && since(this.ripple.start) >= RIPPLE_TIME) this.ripple = null;
    const step = this.step && { motion: this.step.motion, time: since(this.step.start) };
    const { pitch } = camera.grid;
    if (this.renderer?.pitch !== pitch) {
      this.renderer = new SpriteRenderer(shown.scene.style, this.palette, pitch, this.ratio);
    }
    drawFrame(this.context, this.renderer, {
      scene: shown.scene,
      step,
      camera,
      highlights: this.highlights(shown),
      ripple: this.ripple && { point: this.ripple.point, part: since(this.ripple.start) / RIPPLE_TIME },
      hasSwipeRim: hasSwipeRim(shown.view),
    });
    this.report(camera);
    if (camera.isGliding || this.ripple !== null || (step !== null && step.time < step.motion.duration)) {
      this.requestFrame();
    }
    this.canvas.toggleAttribute("data-moving", this.frameRequest !== null);
  }

  private highlights({ view, hint }: Shown): Highlights {
    const { cursor, inputs } = view;
    if (view.ending !== null || view.is_hidden)
      return { cursor: null, pointer: null, drag: null, hint: null };
    const hasCursor = cursor.is_shown && (this.usesKeys || inputs.symbols.length > 0);
    return {
      cursor: hasCursor ? cursor.spot : null,
      pointer: this.pointedAt,
      drag: cursor.drag_from && [cursor.drag_from, cellOf(cursor.spot)],
      hint,
    };
  }

  /** Tells the page of a change of the zoom. `data-grid` maps a spot to its centre, for whatever drives the page. */
  private report({ grid }: Camera): void {
    const [origin, down] = [
      grid.centre(cellOf({ x: 0, y: 0 })),
      position(grid.shape, { x: 0, y: grid.pitch }),
    ];
    const matrix = [grid.pitch, 0, down.x, down.y, origin.x, origin.y].map((length) => length / this.ratio);
    this.canvas.dataset.grid = `matrix(${matrix.join(", ")})`;
    const zoom = JSON.stringify(this.zoom);
    if (zoom === this.reportedZoom) return;
    this.reportedZoom = zoom;
    this.listener.onZoomChange();
  }

  private surface(): Surface {
    const onCanvas = ({ x, y }: Point): Point => ({ x: x * this.ratio, y: y * this.ratio });
    return {
      inputs: () => this.shown?.view.inputs ?? null,
      canPan: () => this.camera?.isZoomed ?? false,
      spotAt: (point) => this.spotAt(onCanvas(point)),
      isCell: (spot) => this.shown?.scene.has(cellOf(spot)) ?? false,
      nearestCell: (point) => this.nearestCell(onCanvas(point)),
      send: (gesture) => this.listener.onGesture(gesture),
      point: (spot, isDown) => {
        const pointedAt = spot && { spot, isDown };
        if (!isEqual(pointedAt, this.pointedAt)) this.requestFrame();
        this.pointedAt = pointedAt;
      },
      showLongPress: (point) => {
        this.ripple = { point: onCanvas(point), start: performance.now() };
        this.requestFrame();
      },
      drag: (from, to, factor) => {
        this.hasChosenZoom ||= factor !== 1;
        this.camera?.drag(onCanvas(from), onCanvas(to), factor);
        if (factor !== 1 || !isSame(from, to)) this.requestFrame();
      },
      fling: ({ x, y }) => {
        if (!this.reducedMotion.matches)
          this.glide(onCanvas({ x: -x * FLING_LAG, y: -y * FLING_LAG }), 1, FLING_LAG);
      },
    };
  }

  private spotAt(point: Point): Spot | null {
    const { shown, camera } = this;
    if (shown === null || camera === null) return null;
    if (contains(camera.view, point)) {
      const cell = camera.grid.cellAt(point);
      return shown.scene.has(cell) ? spotOf(cell) : null;
    }
    if (!shown.view.inputs.margin) return null;
    return margins(shown.scene, camera).find(({ rect }) => contains(rect, point))?.spot ?? null;
  }

  private nearestCell(point: Point): Spot | null {
    const { shown, camera } = this;
    if (shown === null || camera === null) return null;
    const { grid, view } = camera;
    const inView = {
      x: clamp(point.x, view.x, view.x + view.width),
      y: clamp(point.y, view.y, view.y + view.height),
    };
    if (shown.scene.has(grid.cellAt(inView))) return spotOf(grid.cellAt(inView));
    const away = (cell: Point): number => distance(grid.centre(cell), inView);
    const [first, ...others] = shown.scene.cells;
    return first
      ? spotOf(others.reduce((best, cell) => (away(cell) < away(best) ? cell : best), first))
      : null;
  }
}

function hasSwipeRim({ inputs }: View): boolean {
  return inputs.arrows && inputs.drags;
}

function isEqual<Data>(a: Data, b: Data): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
