// Measures a web page against its budgets, in Chromium at a phone's size. Run `cargo build`, and then `npm run bench`.
// Any arguments name the games to measure.

import { statSync } from "node:fs";
import { BUNDLED_GAMES, Chromium, PHONE, Scratch } from "../tests/web/harness.ts";
import type { Tab } from "../tests/web/tab.ts";

const SEED = "20481";
const TURNS = 20;
const LOADS = 5;
const BUDGETS = { bytes: 2_000_000, firstFrame: 500, input: 16, inputAt64x64: 50 };

declare global {
  /** In milliseconds. `inputs` leaves out the wait for the display's next refresh, and `untilShown` does not. */
  var timings: { firstFrame: number; inputs: number[]; untilShown: number[] };
}

/** Runs in the page. A turn lasts from the event that completes its input to the end of the frame that shows it. */
function installTimers(): void {
  globalThis.timings = { firstFrame: 0, inputs: [], untilShown: [] };
  let [inputTime, frameStart] = [0, 0];
  for (const type of ["pointermove", "pointerup", "click"]) {
    addEventListener(type, (event) => (inputTime ||= event.timeStamp), { capture: true });
  }
  addEventListener("pointerdown", () => (inputTime = 0), { capture: true });
  // This is the first callback of every frame, since it always asks first.
  const noteFrame = (): void => {
    frameStart = performance.now();
    requestAnimationFrame(noteFrame);
  };
  noteFrame();
  const frameEnd = async (): Promise<number> => {
    await new Promise(requestAnimationFrame);
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    await new Promise((received) => Object.assign(port1, { onmessage: received }));
    return performance.now();
  };
  document.addEventListener("tilemod-start", () => {
    tilemod.client.listen({
      onUpdate: async ({ is_scene_new }) => {
        if (!is_scene_new) return;
        const [input, handled] = [inputTime, performance.now()];
        inputTime = 0;
        const end = await frameEnd();
        timings.firstFrame ||= end;
        if (input === 0) return;
        timings.inputs.push(handled - input + end - frameStart);
        timings.untilShown.push(end - input);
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

/** Opens a page with a fresh profile, plays it, and returns its timings. */
async function measure(address: string, play: (tab: Tab) => Promise<void>): Promise<typeof timings> {
  const tab = await chromium.blankTab(owner, PHONE);
  await tab.page.addInitScript(installTimers);
  await tab.goTo(`${address}#seed=${SEED}`);
  await play(tab);
  const measured = await tab.page.evaluate(() => timings);
  await tab.page.close();
  return measured;
}

async function measureTurns(args: string[], inputs: string[], budget: number): Promise<void> {
  const timed = await measure(scratch.page(...args), async (tab) => {
    for (const input of inputs) await tab.play(input);
  });
  const [median, slow] = [percentile(timed.inputs, 0.5), percentile(timed.inputs, 0.9)];
  const name = args.filter((arg) => arg !== "--size").join(" ");
  printRow(name, timed.firstFrame, median, slow, percentile(timed.untilShown, 0.5), String(budget));
}

try {
  const classic = scratch.page("classic");
  const firstFrames = [];
  for (let load = 0; load < LOADS; load++)
    firstFrames.push((await measure(classic, async () => {})).firstFrame);
  printRow("classic", "measured", "budget");
  printRow("bytes", String(statSync(scratch.path("page.html")).size), String(BUDGETS.bytes));
  printRow("first frame, ms", percentile(firstFrames, 0.5), String(BUDGETS.firstFrame));

  console.log();
  printRow("ms", "first frame", "input median", "input 90%", "until shown", "budget");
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
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
