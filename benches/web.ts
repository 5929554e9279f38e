// Measures a web page against its budgets, in Chromium at a phone's size. Run `cargo build`, and then `npm run bench`.
// Any arguments name the games to measure.

import { statSync } from "node:fs";
import { BUNDLED_GAMES, Chromium, PHONE, Scratch } from "../tests/web/harness.ts";
import type { Tab } from "../tests/web/tab.ts";

const SEED = "20481";
const TURNS = 20;
const TICKS = 60;
const LOADS = 5;
/** The page is left alone for this long before each input, as it would be by a player. */
const REST_MS = 200;
const BUDGETS = { bytes: 2_000_000, firstFrame: 500, input: 16, inputAt64x64: 50, tick: 1000 / 60 };

/** In milliseconds. `work` leaves out the wait for the display's next refresh, and `untilShown` does not. */
interface Turn {
  work: number;
  untilShown: number;
}

declare global {
  /** The times are those of the page's clock. `inputTime` is that of the latest input, until its turn is shown. */
  var timings: { firstFrame: number; inputTime: number; turns: Turn[]; ticks: Turn[] };
}

/** Runs in the page. A turn lasts from its input, or from when its tick is due, to the end of the frame that shows it. */
function installTimers(): void {
  globalThis.timings = { firstFrame: 0, inputTime: 0, turns: [], ticks: [] };
  let [frameTime, frameStart] = [0, 0];
  // A key of the keypad acts when the finger goes down, and the board when it comes up.
  for (const [type, selector] of [
    ["pointerdown", ".key"],
    ["pointerup", "canvas"],
  ] as const) {
    const note = ({ target, timeStamp }: Event): void => {
      if (target instanceof Element && target.closest(selector)) timings.inputTime = timeStamp;
    };
    addEventListener(type, note, { capture: true });
  }
  let [askedAt, dueAt] = [0, 0];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (this: Worker, data: object): void {
    askedAt = performance.now();
    post.call(this, data);
  };
  // A frame starts with its first callback.
  const requestFrame = requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback): number =>
    requestFrame((time) => {
      if (time !== frameTime) [frameTime, frameStart] = [time, performance.now()];
      callback(time);
    });
  const frameEnd = async (): Promise<number> => {
    await new Promise(requestAnimationFrame);
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    await new Promise((received) => Object.assign(port1, { onmessage: received }));
    return performance.now();
  };
  document.addEventListener("tilemod-start", () => {
    tilemod.client.listen({
      onUpdate: async ({ is_scene_new, next_tick }) => {
        const due = dueAt;
        dueAt = next_tick === null ? 0 : askedAt + next_tick;
        if (!is_scene_new) return;
        const [input, handled] = [timings.inputTime, performance.now()];
        timings.inputTime = 0;
        const end = await frameEnd();
        timings.firstFrame ||= end;
        const since = (start: number): Turn => ({
          work: handled - start + end - frameStart,
          untilShown: end - start,
        });
        if (input > 0) timings.turns.push(since(input));
        else if (due > 0) timings.ticks.push(since(due));
      },
    });
  });
}

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

function printRow(name: string, ...cells: (string | number)[]): void {
  const texts = cells.map((cell) => (typeof cell === "number" ? cell.toFixed(1) : cell).padStart(13));
  console.log(name.padEnd(20) + texts.join(""));
}

const cleanUps: (() => unknown)[] = [];
const owner = { after: (cleanUp: () => unknown): unknown => cleanUps.unshift(cleanUp) };
const [chromium, scratch] = [new Chromium(owner), new Scratch(owner)];

type Player = (tab: Tab, input: string) => Promise<void>;

/** Hands the input straight to the page's script, so that only the page's own time counts. */
const byScript: Player = async (tab, input) => {
  await tab.page.evaluate(async (input) => {
    timings.inputTime = performance.now();
    await tilemod.client.ask({ type: "command", command: { input } });
  }, input);
  await tab.answered();
};

const byTouch: Player = (tab, input) => tab.play(input);

/** Opens a page with a fresh profile, plays it, and returns its timings. */
async function measure(
  address: string,
  inputs: string[],
  play: Player,
  hasTicks = false,
): Promise<typeof timings> {
  const tab = await chromium.blankTab(owner, PHONE);
  if (hasTicks) await tab.holdTime();
  await tab.page.addInitScript(installTimers);
  await tab.goTo(`${address}#seed=${SEED}`);
  for (const input of inputs) {
    await tab.page.waitForTimeout(REST_MS);
    await (input === "tick" ? tab.play(input) : play(tab, input));
  }
  const measured = await tab.page.evaluate(() => timings);
  await tab.page.close();
  return measured;
}

async function measureTurns(args: string[], inputs: string[], budget: number): Promise<void> {
  const address = scratch.page(...args);
  const hasTicks = typeof scratch.replyAfter(args[0] ?? "", SEED, []).pace === "number";
  const { firstFrame, turns } = await measure(address, inputs, byScript, hasTicks);
  const work = turns.map((turn) => turn.work);
  const touches = (await measure(address, inputs, byTouch, hasTicks)).turns.map((turn) => turn.untilShown);
  const name = args.filter((arg) => arg !== "--size").join(" ");
  printRow(
    name,
    firstFrame,
    percentile(work, 0.5),
    percentile(work, 0.9),
    String(budget),
    percentile(touches, 0.5),
  );
}

/** Lets a game run by itself, and prints how late its ticks are. */
async function measureTicks(game: string, settings: string): Promise<void> {
  const tab = await chromium.blankTab(owner, PHONE);
  await tab.page.addInitScript(installTimers);
  await tab.goTo(`${scratch.page(game)}#seed=${SEED}&${settings}`);
  await tab.page.keyboard.press("Control+p");
  await tab.page.waitForFunction((count) => timings.ticks.length >= count, TICKS, { polling: 1000 });
  const { ticks } = await tab.page.evaluate(() => timings);
  await tab.page.close();
  const [work, shown] = [ticks.map((tick) => tick.work), ticks.map((tick) => tick.untilShown)];
  printRow(
    game,
    percentile(work, 0.5),
    percentile(work, 0.9),
    BUDGETS.tick,
    percentile(shown, 0.5),
    percentile(shown, 0.9),
  );
}

try {
  const classic = scratch.page("classic");
  const firstFrames = [];
  for (let load = 0; load < LOADS; load++)
    firstFrames.push((await measure(classic, [], byScript)).firstFrame);
  printRow("classic", "measured", "budget");
  printRow("bytes", String(statSync(scratch.path("page.html")).size), String(BUDGETS.bytes));
  printRow("first frame, ms", percentile(firstFrames, 0.5), String(BUDGETS.firstFrame));

  console.log();
  printRow("ms", "first frame", "input median", "input 90%", "budget", "from a touch");
  const named = process.argv.slice(2);
  for (const game of named.length > 0 ? named : BUNDLED_GAMES) {
    await measureTurns([game], scratch.hintedInputs(game, SEED, TURNS), BUDGETS.input);
  }
  const each = (input: (turn: number) => string): string[] =>
    Array.from({ length: TURNS }, (_, turn) => input(turn));
  const slides = each((turn) => (turn % 2 === 0 ? "left" : "right"));
  const clicks = each((turn) => `click ${31 + (turn % 4)} 32`);
  await measureTurns(["classic", "--size", "64x64"], slides, BUDGETS.inputAt64x64);
  await measureTurns(["lights-out", "--size", "64x64"], clicks, BUDGETS.inputAt64x64);

  console.log();
  printRow("a tick's delay, ms", "work median", "work 90%", "budget", "shown median", "shown 90%");
  await measureTicks("snake", "set.walls=false");
  await measureTicks("blocks", "set.level=8");
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
