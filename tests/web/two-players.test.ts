// Games for two: the opponent in its worker, the choice of one, and previews and lattices in the bundled games.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Chromium, PHONE, Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

const chromium = new Chromium({ after });

function turn({ page }: Tab): Promise<string | null> {
  return page.locator(".turn").textContent();
}

async function moves(tab: Tab): Promise<number> {
  return (await tab.update()).view.moves;
}

/** From the next page on, the bot's worker is given no job while `thinking` is "held", and crashes once at "fatal". */
async function controlThinking(tab: Tab): Promise<(state: "held" | "fatal" | "free") => Promise<void>> {
  await tab.page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (this: Worker, data: { message?: string }): void {
      const state = data.message?.includes('"type":"think"') ? sessionStorage.thinking : "free";
      if (state === "fatal") sessionStorage.thinking = "free";
      if (state === "fatal") this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
      else if (state === "held") setTimeout(() => this.postMessage(data), 20);
      else post.call(this, data);
    };
  });
  return (state) => tab.page.evaluate((state) => sessionStorage.setItem("thinking", state), state);
}

test("the computer begins, lets the page go on while it thinks, and outlives a reload and a crash", async (t) => {
  const tab = await chromium.blankTab(t);
  const setThinking = await controlThinking(tab);
  await tab.goTo(`${new Scratch(t).page("four")}#opponent=easy&side=2&seed=1`);
  await tab.answered();
  assert.deepEqual([await moves(tab), await turn(tab)], [1, "Your turn (Yellow)"]);

  await setThinking("held");
  await tab.click({ x: 1, y: 1 });
  await tab.click({ x: 2, y: 1 });
  assert.deepEqual([await moves(tab), await turn(tab)], [2, "Red is thinking…"]);
  await tab.key("?");
  await tab.press("Close");
  await tab.reload();
  assert.deepEqual([await moves(tab), await turn(tab)], [2, "Red is thinking…"]);
  await setThinking("fatal");
  await tab.answered();
  assert.deepEqual([await moves(tab), await tab.page.getByRole("dialog").count()], [3, 0]);

  await tab.press("Undo");
  if ((await tab.update()).view.question) await tab.key("Enter");
  assert.equal(await moves(tab), 1);
});

test("friends are chosen in the options, a finger previews and slides, and a win is recorded", async (t) => {
  const scratch = new Scratch(t);
  scratch.page("four");
  const tab = await chromium.open(t, await scratch.serve(), PHONE);
  const { page } = tab;
  await page.getByRole("heading").getByRole("button").tap();
  await page.getByRole("radiogroup", { name: "You play" }).waitFor();
  await page.getByText("Friend", { exact: true }).tap();
  await page.getByRole("radiogroup", { name: "You play" }).waitFor({ state: "detached" });
  await tab.press("Play");
  await page.locator(".turn", { hasText: "Red to play" }).waitFor();

  const bottoms = async (): Promise<string[]> =>
    Promise.all([1, 2].map(async (x) => tab.colourAt(await tab.centreOf({ x: x + 0.33, y: 6 }))));
  const [empty] = await bottoms();
  const isShown = async (): Promise<boolean[]> => {
    await tab.idle();
    return (await bottoms()).map((colour) => colour !== empty);
  };
  await tab.touch("touchStart", await tab.centreOf({ x: 2, y: 2 }));
  await tab.waitInPage(500);
  assert.deepEqual([await isShown(), await moves(tab)], [[false, true], 0]);
  await tab.touch("touchMove", await tab.centreOf({ x: 1, y: 2 }));
  assert.deepEqual(await isShown(), [true, false]);
  await tab.touch("touchEnd");
  await page.waitForFunction(() => tilemod.update.view.moves === 1 && !tilemod.update.view.has_more_steps);
  assert.deepEqual([await isShown(), await turn(tab)], [[true, false], "Yellow to play"]);

  for (const x of [2, 1, 2, 1, 2, 1]) await tab.play(`click ${x} 1`);
  await page.getByRole("region", { name: "Result" }).getByText("Red wins").waitFor();
  await tab.press("Share");
  assert.match(
    await page.getByRole("textbox", { name: "Message" }).inputValue(),
    /#game=four.*&opponent=friend/,
  );
  await tab.press("OK");
  await tab.press("More");
  await tab.press("Records");
  assert.match(await page.getByRole("dialog", { name: "Records" }).innerText(), /draw/i);
});

test("in boxes a touch snaps to the nearest edge, and a box gives another turn", async (t) => {
  const tab = await chromium.open(t, `${new Scratch(t).page("boxes")}#opponent=friend`, PHONE);
  const colourOf = async (x: number, y: number): Promise<string> =>
    tab.colourAt(await tab.centreOf({ x, y }));
  const paper = await colourOf(2, 2);
  for (const spot of [
    { x: 2, y: 1.8 },
    { x: 1.8, y: 2 },
    { x: 2.2, y: 2 },
  ])
    await tab.click(spot);
  const last = await turn(tab);
  // This is on a dot, and a little nearer to one of its edges.
  await tab.click({ x: 1.15, y: 3 });
  assert.deepEqual((await tab.export()).match(/click \d \d/g), [
    "click 2 1",
    "click 1 2",
    "click 3 2",
    "click 2 3",
  ]);
  assert.equal(await turn(tab), last);
  // The box reaches well into the next column, whose line is thin.
  const [box, line] = [await colourOf(2.65, 2), await colourOf(3, 2)];
  assert.equal(new Set([paper, box, line]).size, 3);
  assert.equal(await colourOf(3.35, 2), paper);
});
