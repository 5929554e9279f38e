// Games in real time: when ticks come and when they do not, how they are saved, and how a finger keeps up with them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isTicking } from "../../src/web/page/protocol.ts";
import { Chromium, PHONE, Scratch } from "./harness.ts";
import { dump, history, score } from "./saving.ts";
import type { Point, Tab } from "./tab.ts";

const chromium = new Chromium({ after });

/** Its score counts the ticks, and its status lists the player's inputs. */
function tickingPage(scratch: Scratch, more = ""): string {
  scratch.writeBareMod(
    'board = { width = 12, height = 12 }\nactions = { fire = { key = "x", help = "Fire" } }\noptions = { at = -1 }',
    `local function note(game, what) game.state.inputs = (game.state.inputs or "") .. what end
     function rules.pace() return 20 end
     function rules.tick(game) game.score = game.score + 1 end
     function rules.move(game, dx, dy) note(game, dx < 0 and "L" or dx > 0 and "R" or dy < 0 and "U" or "D") end
     function rules.action(game) note(game, "!") game:say("Bang") end
     function rules.status(game) return game.state.inputs or "" end
     ${more}`,
  );
  return scratch.page("mods/mine");
}

async function ticksPass(tab: Tab, count: number): Promise<void> {
  const goal = (await tab.update()).view.score + count;
  await tab.page.waitForFunction((goal) => tilemod.update.view.score >= goal, goal);
}

/** Waits until the game stands still, and asks for no timer. */
async function standsStill(tab: Tab): Promise<void> {
  await tab.page.waitForFunction(() => tilemod.update.next_tick === null);
  assert.ok(!isTicking((await tab.update()).view));
}

/** The board of a running game never comes to rest, so this waits for nothing. */
function hit(tab: Tab, key: string): Promise<void> {
  return tab.page.keyboard.press(key);
}

test("ticks wait for a key, and stop for a dialog, a blur, a hidden tab and a reload", async (t) => {
  const tab = await chromium.open(t, tickingPage(new Scratch(t)));
  const { page } = tab;
  await page.getByText("Press a key to start").waitFor();
  await standsStill(tab);
  assert.equal(await score(tab), 0);

  const setHidden = (value: boolean): Promise<void> =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const interruptions = [
    () => hit(tab, "Space"),
    () => page.evaluate(() => window.dispatchEvent(new Event("blur"))),
    () =>
      setHidden(true)
        .then(() => standsStill(tab))
        .then(() => setHidden(false)),
    () =>
      hit(tab, "F1")
        .then(() => standsStill(tab))
        .then(() => tab.press("Close")),
    () => page.getByRole("button", { name: "Pause" }).click(),
  ];
  for (const interrupt of interruptions) {
    await hit(tab, "ArrowLeft");
    await ticksPass(tab, 3);
    await interrupt();
    await standsStill(tab);
    await page.locator(".prompt").waitFor();
  }
  const ticks = await score(tab);
  await tab.reload();
  await standsStill(tab);
  assert.deepEqual([await score(tab), await tab.status()], [ticks, "LLLLL"]);
  assert.deepEqual((await tab.update()).badges, []);
});

test("a tick that fails stops the game, and says why", async (t) => {
  const failing = 'function rules.lose(game) if game.score == options.at then error("no more") end end';
  const tab = await chromium.open(t, `${tickingPage(new Scratch(t), failing)}#set.at=3`);
  await hit(tab, "Space");
  await tab.page.getByRole("dialog", { name: "The mod failed" }).getByText("No more").first().waitFor();
  await tab.press("OK");
  await standsStill(tab);
  assert.equal(await score(tab), 2);
});

test("neither a tick nor a key waits for the storage, and all of them reach it", async (t) => {
  const tab = await chromium.open(t, tickingPage(new Scratch(t)));
  await hit(tab, "Space");
  await ticksPass(tab, 2);
  // A transaction that is kept busy holds up every other.
  const lock = await tab.page.evaluateHandle(async () => {
    const request = indexedDB.open("tilemod");
    await new Promise((opened) => request.addEventListener("success", opened));
    const turns = request.result.transaction("turns", "readwrite").objectStore("turns");
    const lock = { isHeld: true };
    const spin = (): void => turns.count().addEventListener("success", () => lock.isHeld && spin());
    await new Promise((begun) => turns.count().addEventListener("success", begun));
    spin();
    return lock;
  });
  await ticksPass(tab, 3);
  await hit(tab, "ArrowUp");
  await tab.page.locator(".status", { hasText: "U" }).waitFor();
  await lock.evaluate((lock) => Object.assign(lock, { isHeld: false }));
  await tab.page.evaluate(() => tilemod.client.ask({ type: "command", command: "pause" }));
  assert.equal((await dump(tab)).turns.length, 1 + (await score(tab)) + 1);
});

test("two tabs that tick on in one game each keep their own", async (t) => {
  const address = tickingPage(new Scratch(t));
  const first = await chromium.openWithTimeHeld(t, address);
  await first.play("left");
  await first.press("Pause");
  const second = await first.another(address);
  await hit(second, "ArrowRight");
  await ticksPass(second, 2);
  await hit(second, "Space");
  await standsStill(second);

  while ((await first.page.getByRole("dialog").count()) === 0) await first.key("ArrowUp");
  assert.match(await first.page.getByRole("dialog").innerText(), /also played in another tab/);
  assert.match((await first.status()) ?? "", /^LU+$/);
  assert.equal((await history(first)).length, 2);
  await second.reload();
  assert.equal(await second.status(), "LR");
});

test("a screen reader hears what the mod says, and the board only when it stands still", async (t) => {
  const tab = await chromium.open(t, tickingPage(new Scratch(t), "function rules.pace() return 200 end"));
  const words = tab.page.getByRole("status", { name: "The game in words" });
  await words.getByText("seed").waitFor();
  const before = await words.textContent();
  await hit(tab, "x");
  await tab.page.getByRole("status", { name: "At the cursor" }).getByText("Bang").waitFor();
  await ticksPass(tab, 3);
  assert.equal(await words.textContent(), before);
  await hit(tab, "Space");
  await words.getByText("!", { exact: false }).first().waitFor();
});

test("one stroke steers round corners and repeats, but a flick is one move", async (t) => {
  const tab = await chromium.openWithTimeHeld(t, tickingPage(new Scratch(t)), PHONE);
  const at = (...spots: [number, number][]): Promise<Point[]> =>
    Promise.all(spots.map(([x, y]) => tab.centreOf({ x, y })));
  await tab.trace(await at([2, 2], [3, 2], [6, 2.2], [9, 3]), 20);
  assert.equal(await tab.status(), "R");
  await tab.trace(await at([9, 9], [9, 8], [8, 8], [8, 9]), 20);
  assert.equal(await tab.status(), "RULD");
  await tab.trace(await at([2, 2], [3, 2], [4.1, 2.3], [6.2, 2.9]), 200);
  assert.equal(await tab.status(), "RULDRRRR");
});

test("a button acts while the other thumb is down, and a held arrow repeats until it is let go", async (t) => {
  const tab = await chromium.openWithTimeHeld(t, tickingPage(new Scratch(t)), PHONE);
  const middleOf = async (name: string): Promise<Point> => {
    const box =
      (await tab.page.getByRole("button", { name, exact: true }).boundingBox()) ?? assert.fail(name);
    assert.ok(box.y > 0.66 * (PHONE.viewport?.height ?? 0) && Math.min(box.width, box.height) >= 44);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  };
  const [left, fire] = [await middleOf("Left"), await middleOf("Fire")];
  await tab.touch("touchStart", left);
  await tab.page.locator(".status", { hasText: "LLL" }).waitFor();
  await tab.touch("touchStart", left, fire);
  await tab.page.locator(".status", { hasText: "!L" }).waitFor();
  await tab.touch("touchEnd");
  await tab.idle();
  const played = (await tab.status()) ?? "";
  assert.match(played, /^L+!L+$/);
  await tab.play("tick");
  await tab.waitInPage(300);
  assert.equal(await tab.status(), played);
});

test("snake takes two quick turns from one stroke, and ends at the wall", async (t) => {
  const tab = await chromium.openWithTimeHeld(t, `${new Scratch(t).page("snake")}#seed=1`, PHONE);
  await tab.page.getByText("Tap to start").waitFor();
  const { x, y } = await tab.centreOf({ x: 6, y: 6 });
  await tab.trace(
    [
      { x, y },
      { x, y: y - 30 },
      { x: x - 30, y: y - 30 },
    ],
    20,
  );
  while (!(await tab.update()).view.over) await tab.play("tick");
  await tab.page.getByRole("region", { name: "Result" }).waitFor();
  const commands = (await tab.export()).match(/"(up|left|tick)"/g)?.join(" ") ?? "";
  assert.match(commands, /^"up" "left"( "tick"){3,6}$/);
});

test("blocks fits a small phone, and is played with its buttons", async (t) => {
  const small = { ...PHONE, viewport: { width: 360, height: 640 } };
  const tab = await chromium.openWithTimeHeld(t, `${new Scratch(t).page("blocks")}#seed=1`, small);
  assert.deepEqual(await tab.misfits(), []);
  const [first, last] = [await tab.centreOf({ x: 1, y: 1 }), await tab.centreOf({ x: 1, y: 20 })];
  assert.ok(last.y - first.y > 19 * 14);
  await tab.press("Left");
  await tab.play("action hold");
  await tab.play("action drop");
  assert.ok((await score(tab)) > 0);
});
