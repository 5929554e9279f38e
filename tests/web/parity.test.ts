// A page plays exactly the game that the binary plays.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BUNDLED_GAMES, Chromium, DESKTOP, PHONE, Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

const SEED = "20481";
const TURNS = 5;

const chromium = new Chromium({ after });

/** Undoes a turn and asks for a hint, agreeing that either counts as help. A hint may take two presses. */
async function hintAfterUndo(tab: Tab): Promise<string | null> {
  for (const key of ["Control+z", "Control+e"]) {
    await tab.key(key);
    if ((await tab.update()).view.question) await tab.key("Enter");
  }
  await tab.page.waitForFunction(() => typeof tilemod.update.view.bot === "object");
  if ("nudge" in Object((await tab.update()).view.bot)) await tab.key("Control+e");
  const { bot } = (await tab.update()).view;
  return typeof bot === "object" && "hint" in bot ? bot.hint.input : null;
}

/** In the line mode the player decides when ticks come, so there such a game counts as assisted. */
function comparable(exported: string, hasTicks: boolean): unknown {
  const ignored = hasTicks ? ["date", "assisted"] : ["date", "seconds"];
  return JSON.parse(exported, (key, value) => (ignored.includes(key) ? undefined : value));
}

for (const game of BUNDLED_GAMES) {
  test(`${game} gives the binary's export and hint`, async (t) => {
    const scratch = new Scratch(t);
    const inputs = scratch.hintedInputs(game, SEED, TURNS);
    assert.ok(inputs.length > 0);
    const { hint, pace } = scratch.replyAfter(game, SEED, [...inputs, "undo", "hint"]);
    const hasTicks = typeof pace === "number";
    scratch.run(["--mod", game, "--seed", SEED, "--json", "--save"], inputs.join("\n"));
    const expected = comparable(scratch.run(["export", "1"]), hasTicks);
    const file = scratch.page(game);

    for (const [device, options, address] of [
      ["a phone, from a static host", PHONE, await scratch.serve()],
      ["a desktop, from a file", DESKTOP, file],
    ] as const) {
      await t.test(`on ${device}`, async (t) => {
        const tab = await chromium[hasTicks ? "openWithTimeHeld" : "open"](
          t,
          `${address}#seed=${SEED}`,
          options,
        );
        for (const input of inputs) await tab.play(input);
        const exported = await tab.download();
        assert.deepEqual(comparable(exported, hasTicks), expected);
        scratch.write("game.json", exported);
        scratch.run(["replay", "game.json", "--verify"]);
        if (options === DESKTOP) assert.equal(await hintAfterUndo(tab), hint);
      });
    }
  });
}
