// A page plays exactly the game that the binary plays.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BUNDLED_GAMES, Chromium, DESKTOP, PHONE, Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

const SEED = "20481";
const TURNS = 5;

const chromium = new Chromium({ after });

/** Undoes a turn and asks for a hint, agreeing that either counts as help. */
async function hintAfterUndo(tab: Tab): Promise<string | null> {
  for (const key of ["u", "i"]) {
    await tab.key(key);
    if ((await tab.update()).view.question) await tab.key("Enter");
  }
  const hint = await tab.page.waitForFunction(() => {
    const { bot } = tilemod.update.view;
    return typeof bot === "object" && "hint" in bot && bot.hint.input;
  });
  return (await hint.jsonValue()) || null;
}

function withoutTimes(exported: string): unknown {
  return JSON.parse(exported, (key, value) => (key === "date" || key === "seconds" ? undefined : value));
}

for (const game of BUNDLED_GAMES) {
  test(`${game} gives the binary's export and hint`, async (t) => {
    const scratch = new Scratch(t);
    const inputs = scratch.hintedInputs(game, SEED, TURNS);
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
        if (options === DESKTOP) assert.equal(await hintAfterUndo(tab), inputs.at(-1));
      });
    }
  });
}
