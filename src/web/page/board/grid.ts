// The geometry of square and hex cells: where each one is, which are neighbours, and the outline of a group of them.
//
// A lattice has the same centres as a plain grid. Its thin rows and columns just give their room to the others.

import type { BoardStyle, Cell, Direction, Lattice, Shape, Side, Sides, Spot } from "../protocol.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

/** What decides where cells are, and how large. */
export type Geometry = Pick<BoardStyle, "shape" | "lattice">;

/** One side of one cell. `nth` is an index into the shape's `DIRECTIONS`. */
interface Edge {
  cell: Cell;
  nth: number;
}

/** The closed loops of edges round a group of cells. It holds at any zoom. */
export type Outline = Edge[][];

/** The sides, in the order in which a scene lists its clues. */
export const SIDES = ["left", "right", "up", "down"] as const;

/** The directions of a cell's neighbours, clockwise from the right. */
export const DIRECTIONS: Record<Shape, readonly Direction[]> = {
  square: ["right", "down", "left", "up"],
  hex: ["right", "down", "down-left", "left", "up", "up-right"],
};

const STEPS: Record<Direction, Cell> = {
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  "up-right": { x: 1, y: -1 },
  "down-left": { x: -1, y: 1 },
  "up-left": { x: -1, y: -1 },
  "down-right": { x: 1, y: 1 },
};

/** The way from one row to the next, where a cell is 1 wide. */
const ROW_STEP: Record<Shape, Point> = { square: { x: 0, y: 1 }, hex: { x: 0.5, y: Math.sqrt(3) / 2 } };

/** The height of a cell that is 1 wide. A hexagon stands on a corner. */
export const CELL_HEIGHT: Record<Shape, number> = { square: 1, hex: 2 / Math.sqrt(3) };

/** The width of a lattice's thin columns, where the centres of two columns are 1 apart. */
const THIN = 0.4;

/** The width of a lattice's column or the height of its row, counted from 0. The first is thin. */
export function latticeWidth(index: number, pitch: number): number {
  // It is odd or even as the pitch is, so that all edges fall between pixels.
  const thin = Math.max(1, pitch - 2 * Math.round((pitch * (1 - THIN)) / 2));
  return index % 2 === 0 ? thin : 2 * pitch - thin;
}

/** Whether a pointer snaps to `cell`. */
export function isTarget(lattice: Lattice | null, { x, y }: Cell): boolean {
  if (lattice === "edges") return (x + y) % 2 === 1;
  return lattice !== "faces" || (x % 2 === 1 && y % 2 === 1);
}

/** The width of the area in which a pointer hits one target, measured in cells. */
export function cellsPerTarget({ lattice }: Geometry): number {
  return lattice === "faces" ? 2 : lattice === "edges" ? Math.SQRT2 : 1;
}

/** The cell next to `cell`, whether or not the board has it. */
export function neighbour(cell: Cell, direction: Direction): Cell {
  return { x: cell.x + STEPS[direction].x, y: cell.y + STEPS[direction].y };
}

/** The centre of `cell`, measured in cell widths from the centre of the first cell. */
export function position(shape: Shape, cell: Cell): Point {
  return { x: cell.x + cell.y * ROW_STEP[shape].x, y: cell.y * ROW_STEP[shape].y };
}

/** Where `direction` points on the screen, as a vector of length 1. */
export function heading(shape: Shape, direction: Direction): Point {
  return position(shape, STEPS[direction]);
}

/** The sides that are named in `sides`. */
export function listSides(sides: Sides): Side[] {
  return sides === "" ? [] : (sides.split(" ") as Side[]);
}

/** The directions that a sprite's lines go in. On a hex board, two of the slanted ones are other names for sides. */
export function listLines(shape: Shape, lines: Sides): Direction[] {
  const sides: Partial<Record<Direction, Side>> = { "up-left": "up", "down-right": "down" };
  return listSides(lines).map((line) => (shape === "hex" && sides[line]) || line);
}

export function spotOf(cell: Cell): Spot {
  return { x: cell.x + 1, y: cell.y + 1 };
}

export function cellOf(spot: Spot): Cell {
  return { x: spot.x - 1, y: spot.y - 1 };
}

/** Whether two cells or spots are the same one, or both are missing. */
export function isSame(a: Point | null, b: Point | null): boolean {
  return a?.x === b?.x && a?.y === b?.y;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** The point that is `part` of the way between two. */
export function between(from: Point, to: Point, part: number): Point {
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function contains({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}

export function middle({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** `rect` with each of its sides moved outwards. */
export function grown({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** What two rectangles share. Its width or height is zero or less if that is nothing. */
export function intersection(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const right = Math.min(a.x + a.width, b.x + b.width);
  const bottom = Math.min(a.y + a.height, b.y + b.height);
  return { x, y, width: right - x, height: bottom - y };
}

/** Finds the outline of `cells` by walking clockwise along the edges that lead out of the group. */
export function outline(shape: Shape, cells: Cell[]): Outline {
  const directions = DIRECTIONS[shape];
  // Boards are far narrower than this, so each cell and each of its neighbours has a key of its own.
  const key = ({ x, y }: Cell): number => y * 1024 + x;
  const members = new Set(cells.map(key));
  const turned = (nth: number, by: number): number => (nth + by + directions.length) % directions.length;
  const across = ({ cell, nth }: Edge): Cell => neighbour(cell, directions[nth] ?? "right");
  const leadsOut = (edge: Edge): boolean => !members.has(key(across(edge)));
  const following = ({ cell, nth }: Edge): Edge => {
    // Of the edges that meet at the end of this one, the first that leads out goes on.
    let edge = { cell, nth: turned(nth, 1) };
    while (!leadsOut(edge)) edge = { cell: across(edge), nth: turned(edge.nth, directions.length / 2 + 1) };
    return edge;
  };

  const loops: Outline = [];
  const walked = new Set<number>();
  const edgeKey = ({ cell, nth }: Edge): number => key(cell) * directions.length + nth;
  for (const cell of cells) {
    for (let nth = 0; nth < directions.length; nth++) {
      if (!leadsOut({ cell, nth })) continue;
      const loop: Edge[] = [];
      for (let edge = { cell, nth }; !walked.has(edgeKey(edge)); edge = following(edge)) {
        walked.add(edgeKey(edge));
        loop.push(edge);
      }
      // Of the edges along one straight line, one is enough.
      if (loop.length > 0) loops.push(loop.filter((edge, index) => edge.nth !== loop.at(index - 1)?.nth));
    }
  }
  return loops;
}

/** Cells in their places on a canvas. All lengths are in the canvas's pixels. */
export class Grid {
  readonly shape: Shape;

  /**
   * `pitch` is the distance between neighbours, and `origin` is the top left of the first cell's box. Both are whole
   * numbers, so that the edges of square cells are sharp.
   */
  constructor(
    private readonly geometry: Geometry,
    readonly pitch: number,
    readonly origin: Point,
  ) {
    this.shape = geometry.shape;
  }

  /** What a square cell covers. A hexagon has the centre and the width of its box. */
  box(cell: Cell): Rect {
    const { x, y } = this.centre(cell);
    const [width, height] = [this.widthOf(cell.x), this.widthOf(cell.y)];
    return { x: x - width / 2, y: y - height / 2, width, height };
  }

  centre(cell: Cell): Point {
    const { origin, pitch } = this;
    const { x, y } = position(this.shape, cell);
    return {
      x: origin.x + Math.round(x * pitch) + pitch / 2,
      y: origin.y + Math.round(y * pitch) + pitch / 2,
    };
  }

  /** The cell whose centre is nearest to `point`, whether or not the board has it. */
  cellAt(point: Point): Cell {
    const first = this.centre({ x: 0, y: 0 });
    const inRow = (y: number): Cell => ({
      x: Math.floor((point.x - first.x) / this.pitch - y * ROW_STEP[this.shape].x + 0.5),
      y,
    });
    const row = Math.floor((point.y - first.y) / this.pitch / ROW_STEP[this.shape].y);
    const [above, below] = [inRow(row), inRow(row + 1)];
    return distance(point, this.centre(above)) < distance(point, this.centre(below)) ? above : below;
  }

  /** The ends of one side of `cell`. */
  edge(cell: Cell, direction: Direction): [Point, Point] {
    const centre = this.centre(cell);
    const out = heading(this.shape, direction);
    const { width, height } = this.box(cell);
    const half = Math.tan(Math.PI / DIRECTIONS[this.shape].length);
    const end = (along: number): Point => ({
      x: centre.x + ((out.x - out.y * along) * width) / 2,
      y: centre.y + ((out.y + out.x * along) * height) / 2,
    });
    return [end(-half), end(half)];
  }

  /** The path along `loops`, moved outwards by `growth`, with its corners rounded to `radius`. */
  path(loops: Outline, growth: number, radius: number): Path2D {
    const path = new Path2D();
    for (const loop of loops) {
      const corners = loop.map((edge, index) => this.corner(loop.at(index - 1) ?? edge, edge, growth));
      corners.forEach((corner, index) => {
        const next = corners[(index + 1) % corners.length] ?? corner;
        if (index === 0) {
          const start = between(corners.at(-1) ?? corner, corner, 0.5);
          path.moveTo(start.x, start.y);
        }
        path.arcTo(corner.x, corner.y, next.x, next.y, Math.max(radius, 0));
      });
      path.closePath();
    }
    return path;
  }

  private widthOf(index: number): number {
    return this.geometry.lattice === null ? this.pitch : latticeWidth(index, this.pitch);
  }

  /** Where the lines along two edges cross, once both are moved outwards by `growth`. */
  private corner(first: Edge, second: Edge, growth: number): Point {
    // A line is the points whose distance along its normal is `offset`.
    const line = ({ cell, nth }: Edge): Point & { offset: number } => {
      const { x, y } = heading(this.shape, DIRECTIONS[this.shape][nth] ?? "right");
      const centre = this.centre(cell);
      const reach = this.widthOf(x === 0 ? cell.y : cell.x) / 2;
      return { x, y, offset: x * centre.x + y * centre.y + reach + growth };
    };
    const [a, b] = [line(first), line(second)];
    const determinant = a.x * b.y - a.y * b.x;
    return {
      x: (a.offset * b.y - b.offset * a.y) / determinant,
      y: (a.x * b.offset - b.x * a.offset) / determinant,
    };
  }
}
