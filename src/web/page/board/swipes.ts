// Which way a stroke goes, and the many swipes of one stroke in a game with ticks.

import type { Direction, Shape } from "../protocol.ts";
import { between, DIRECTIONS, distance, heading, type Point } from "./grid.ts";

/** The CSS pixels that a pointer covers to swipe. */
export const SWIPE_LENGTH = 20;
/** A stroke that is about halfway between two directions has to be this long, or to end, before it counts. */
const UNCLEAR_SWIPE_LENGTH = 60;
/** A direction is clear if the stroke is within this part of the angle between two directions. */
const CLEAR_ANGLE = 0.36;
/** Like a key, a swipe repeats only after this many milliseconds. So a flick is one move, however long it is. */
const REPEAT_DELAY = 140;
/** A thumb moves in an arc. For each pixel that it goes on, it may drift this far aside without turning. */
const DRIFT = 0.7;

/** The direction that is nearest to the way between two points. */
export function nearestDirection(shape: Shape, from: Point, to: Point): Direction {
  const ahead = (direction: Direction): number => progress(shape, direction, from, to);
  return DIRECTIONS[shape].reduce((best, other) => (ahead(other) > ahead(best) ? other : best));
}

/** The direction of a stroke that is still under way, once it is long enough to tell. */
export function swipeBetween(shape: Shape, from: Point, to: Point): Direction | null {
  const [direction, length] = [nearestDirection(shape, from, to), distance(from, to)];
  const leastCosine = Math.cos((CLEAR_ANGLE * 2 * Math.PI) / DIRECTIONS[shape].length);
  const isClear = progress(shape, direction, from, to) > leastCosine * length;
  return length >= (isClear ? SWIPE_LENGTH : UNCLEAR_SWIPE_LENGTH) ? direction : null;
}

/** A stroke that has swiped, and goes on. It swipes again when it turns, and for each `step` that it goes straight. */
export class Steering {
  /** How far it has gone straight on since its last swipe. */
  private travelled = 0;

  /** `anchor` is where a turn is measured from, and `turnedAt` is the time of the last one. */
  constructor(
    private readonly shape: Shape,
    private readonly step: number,
    private direction: Direction,
    private anchor: Point,
    private turnedAt: number,
  ) {}

  /** Follows the pointer to `point`, and returns the swipes that it has made on the way. */
  follow(point: Point, time: number): Direction[] {
    const ahead = Math.max(0, progress(this.shape, this.direction, this.anchor, point));
    const way = heading(this.shape, this.direction);
    const abreast = { x: this.anchor.x + way.x * ahead, y: this.anchor.y + way.y * ahead };
    this.anchor = between(abreast, point, Math.min(1, (DRIFT * ahead) / (distance(abreast, point) || 1)));
    const turn = swipeBetween(this.shape, this.anchor, point);
    if (turn !== null) {
      [this.direction, this.anchor, this.turnedAt, this.travelled] = [turn, point, time, 0];
      return [turn];
    }
    if (time - this.turnedAt >= REPEAT_DELAY) this.travelled += ahead;
    const repeats = Math.floor(this.travelled / this.step);
    this.travelled -= repeats * this.step;
    return Array.from({ length: repeats }, () => this.direction);
  }
}

/** How far it is from one point to another, counting only what is in `direction`. */
function progress(shape: Shape, direction: Direction, from: Point, to: Point): number {
  const { x, y } = heading(shape, direction);
  return x * (to.x - from.x) + y * (to.y - from.y);
}
