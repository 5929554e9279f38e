// What the client does by itself: it replaces a worker that dies, ends a bot that is not needed, and keeps the time.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Chromium, type Owner, Scratch } from "./harness.ts";
import { acknowledge, blockStorage, comeBackTo, counterPage, dump, history, play, score } from "./saving.ts";
import type { Tab } from "./tab.ts";

/** A library call that nothing can interrupt. */
const GET_STUCK = "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)";

const chromium = new Chromium({ after });

/** A tab whose worker crashes at any request that `crashAt` has named. */
async function fragileTab(owner: Owner): Promise<Tab> {
  const tab = await chromium.blankTab(owner);
  await tab.page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (this: Worker, data: { message?: string }): void {
      const type = data.message && JSON.parse(data.message).request.type;
      const isFatal = Reflect.get(window, "fatal")?.includes(type);
      if (isFatal) this.dispatchEvent(new ErrorEvent("error", { message: `no ${type}` }));
      else post.call(this, data);
    };
  });
  return tab;
}

async function crashAt(tab: Tab, ...fatal: string[]): Promise<void> {
  await tab.page.evaluate((fatal) => void Object.assign(window, { fatal }), fatal);
}

test("a stuck mod costs only its turn and the keys pressed meanwhile, even without storage", async (t) => {
  const tab = await chromium.blankTab(t);
  await blockStorage(tab);
  const scratch = new Scratch(t);
  scratch.writeMod(
    "[options]\nstuck_at = -1\n[goal]\nfree_undo = true",
    `function rules.move(game, dx, dy)
       if dy > 0 and game.score == options.stuck_at then ${GET_STUCK} end
       game.score = game.score + (dx < 0 and 1 or 100)
     end`,
  );
  await tab.goTo(`${scratch.page("mods/mine")}#set.stuck_at=101`);
  await tab.press("OK");
  await play(tab, "left right");
  await tab.page.keyboard.press("ArrowDown");
  await play(tab, "left");
  await tab.page.getByRole("dialog", { name: "The mod failed" }).waitFor();
  assert.equal(await score(tab), 101);
  await tab.page.evaluate(() => tilemod.client.ask({ type: "command", command: "undo" }));
  assert.equal(await score(tab), 1);
});

test("a game without a turn is dealt again by its seed", async (t) => {
  const tab = await fragileTab(t);
  await tab.goTo(`${new Scratch(t).page("classic")}#size=6x5&seed=18446744073709551615`);
  const before = (await tab.update()).view.scene;
  await crashAt(tab, "command");
  await play(tab, "left");
  await acknowledge(tab, "tilemod has stopped", /has crashed/);
  assert.deepEqual((await tab.update()).view.scene, before);
  assert.match(await tab.export(), /"seed":18446744073709551615/);
});

test("a crash in a request that is no move keeps the game open", async (t) => {
  const tab = await fragileTab(t);
  await tab.goTo(counterPage(new Scratch(t)));
  await play(tab, "left");
  await crashAt(tab, "share");
  await assert.rejects(
    tab.page.evaluate(() => tilemod.client.ask({ type: "share" })),
    /no share/,
  );
  await play(tab, "left");
  assert.equal(await score(tab), 2);
});

for (const [what, fatal] of [
  ["opening it", ["command", "open"]],
  ["something that follows every update", ["describe"]],
] as const) {
  test(`a game is not opened for ever if ${what} crashes`, async (t) => {
    const tab = await fragileTab(t);
    const address = counterPage(new Scratch(t));
    await tab.goTo(address);
    await play(tab, "right");
    await tab.page.evaluate(() => {
      tilemod.client.listen({
        onUpdate: () => void tilemod.client.ask({ type: "describe" }).catch(() => {}),
      });
    });
    await crashAt(tab, ...fatal);
    await play(tab, "left");
    assert.match(await tab.page.locator("main.failure").innerText(), /has crashed/);
    assert.ok((await score(await tab.another(address))) >= 100);
  });
}

test("the bot's worker starts with the first hint, and is ended when a slow hint is no longer wanted", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod(
    "[options]\nslow_at = -1",
    `function rules.move(game) game.score = game.score + 1 end
     function rules.hint(game)
       if game.score == options.slow_at then ${GET_STUCK} end
       return "left"
     end`,
  );
  const tab = await chromium.open(t, `${scratch.page("mods/mine")}#set.slow_at=0`);
  assert.equal(tab.page.workers().length, 1);
  await tab.press("Hint");
  await Promise.all([tab.page.waitForEvent("worker"), tab.key("Enter")]);
  await tab.page.evaluate(() => {
    const { terminate } = Worker.prototype;
    Worker.prototype.terminate = function (this: Worker): void {
      Object.assign(window, { isEnded: true });
      terminate.call(this);
    };
  });
  await play(tab, "left");
  assert.equal(await tab.page.evaluate("window.isEnded"), true);
  await tab.press("Hint");
  await tab.page.waitForFunction(() => tilemod.update.hint !== null);
  assert.deepEqual([await score(tab), await tab.page.getByRole("dialog").count()], [1, 0]);
});

test("a clock runs and is saved by itself, and two tabs that only show it are not in conflict", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod('[goal]\nbest = "time"', "function rules.win(game) return game:max() >= 8 end");
  const address = `${scratch.page("mods/mine")}#seed=1`;
  const first = await chromium.open(t, address);
  await first.page.waitForFunction(() => tilemod.update.view.id !== null);
  const second = await first.another(address);
  const savedTime = async (): Promise<number> =>
    Number(/played_ms\W+(\d+)/.exec(JSON.stringify(await dump(first)))?.[1]);
  const start = await savedTime();
  while ((await savedTime()) < start + 2000) await first.idle();
  await comeBackTo(first);
  const views = [(await first.update()).view, (await second.update()).view];
  assert.deepEqual([views[0]?.id, (await history(first)).length], [views[1]?.id, 1]);
});
