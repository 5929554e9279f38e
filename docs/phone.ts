// Takes a picture of an exported game as a phone shows it, for record.py: tsx docs/phone.ts GAME.json PICTURE.png

import { readFileSync } from "node:fs";
import { Chromium, PHONE, Scratch } from "../tests/web/harness.ts";

interface Export {
  mod: string;
  seed: number;
  turns: { action: string }[];
}

const [exportPath = "", path] = process.argv.slice(2);
const game: Export = JSON.parse(readFileSync(exportPath, "utf8"));
const cleanUps: (() => unknown)[] = [];
const owner = { after: (cleanUp: () => unknown): unknown => cleanUps.unshift(cleanUp) };
try {
  const address = `${new Scratch(owner).page(game.mod)}#seed=${game.seed}`;
  const phone = { ...PHONE, viewport: { width: 390, height: 760 }, reducedMotion: "reduce" } as const;
  const tab = await new Chromium(owner).open(owner, address, phone);
  await tab.page.evaluate(async (turns) => {
    for (const { action } of turns) await tilemod.client.ask({ type: "command", command: { input: action } });
  }, game.turns);
  await tab.idle();
  await tab.page.screenshot({ path });
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
