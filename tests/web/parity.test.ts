// A page plays exactly the game that the binary plays.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BUNDLED_GAMES, Chromium, DESKTOP, PHONE, Scratch } from "./harness.ts";

const SEED = "20481";
const TURNS = 5;

const chromium = new Chromium({ after });

/** The inputs that the binary's hints suggest, one after another. */
function hintedInputs(scratch: Scratch, game: string): string[] {
  const inputs: string[] = [];
  while (inputs.length < TURNS) {
    const replies = scratch.run(["--mod", game, "--seed", SEED, "--json"], [...inputs, "hint"].join("\n"));
    const { hint, won } = JSON.parse(replies.trim().split("\n").at(-1) ?? "");
    if (won) break;
    inputs.push(hint);
  }
  return inputs;
}

function withoutTimes(exported: string): unknown {
  return JSON.parse(exported, (key, value) => (key === "date" || key === "seconds" ? undefined : value));
}

for (const game of BUNDLED_GAMES) {
  test(`${game} gives the binary's export`, async (t) => {
    const scratch = new Scratch(t);
    const inputs = hintedInputs(scratch, game);
    scratch.run(["--mod", game, "--seed", SEED, "--json", "--save"], inputs.join("\n"));
    const expected = withoutTimes(scratch.run(["export", "1"]));
    const file = scratch.page(game);

    for (const [device, options, address] of [
      ["a phone, from a static host", PHONE, await scratch.serve()],
      ["a desktop, from a file", DESKTOP, file],
    ] as const) {
      await t.test(`on ${device}`, async (t) => {
        const tab = await chromium.open(t, `${address}#seed=${SEED}`, options);
        for (const input of inputs) await tab.play(input);
        const exported = await tab.download();
        assert.deepEqual(withoutTimes(exported), expected);
        scratch.write("game.json", exported);
        scratch.run(["replay", "game.json", "--verify"]);
      });
    }
  });
}
