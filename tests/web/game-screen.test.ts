// What is around the board: figures, buttons, keys, messages, the result, and the words for a screen reader.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Locator } from "playwright-core";
import { Chromium, DESKTOP, PHONE, Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

const chromium = new Chromium({ after });

/** One merge wins. */
const SHORT_GAME = `
function rules.setup(game) game:set(1, 1, 2) game:set(2, 1, 2) end
function rules.win(game) return game.score > 0 end`;

/** Its status line says what the last input was. */
const ECHO = `
function rules.click(game, x, y, button) game.state.last = "click " .. button end
function rules.write(game, x, y, symbol, pencil) game.state.last = "write " .. symbol .. (pencil and " pencil" or "") end
function rules.action(game, name) game.state.last = "action " .. name end
function rules.status(game) return game.state.last or "" end`;

function figure({ page }: Tab, name: string): Promise<string | null> {
  return page.locator(`[data-figure="${name}"] .value`).textContent();
}

function board({ page }: Tab): Locator {
  return page.getByRole("application", { name: "Board" });
}

test("a game is played to its result, shared and kept on, and the board never moves", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod('title = "Short"', SHORT_GAME);
  const tab = await chromium.open(t, `${scratch.page("mine")}#seed=7`, PHONE);
  const { page } = tab;
  const place = await board(tab).boundingBox();
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());

  await tab.play("left");
  const result = page.getByRole("region", { name: "Result" });
  assert.match(await result.innerText(), /You win!.*Your best score!.*4\s+points/s);
  assert.deepEqual(await board(tab).boundingBox(), place);
  await tab.press("Share");
  assert.equal(await page.getByRole("textbox", { name: "Message" }).inputValue(), "Short: 4 points");
  await tab.press("OK");
  await tab.press("Look at the board");
  assert.ok(await result.isHidden());
  await tab.press("Show the result");
  await tab.press("Keep playing");
  assert.deepEqual([await figure(tab, "Score"), await figure(tab, "Moves")], ["4", "1"]);

  await tab.press("Hint");
  await tab.press("Play on without");
  assert.deepEqual((await tab.update()).badges, ["won"]);
  await tab.press("Hint");
  await page.getByRole("dialog", { name: "Take a hint?" }).getByRole("button", { name: "Hint" }).tap();
  await page.getByText(/^Move \w+\.$/).waitFor();
  assert.deepEqual(await board(tab).boundingBox(), place);
  await tab.press("Undo");
  assert.equal(await figure(tab, "Moves"), "0");

  await tab.press("More");
  await page.getByRole("button", { name: "Let the bot play" }).tap();
  await page.getByText("The bot wins").waitFor();
});

test("the first hint only nudges, and a screen reader learns which cell is lit", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeBareMod(
    "",
    `function rules.click(game, x, y) game:set(x, y, 2) end
    function rules.hint() return "click 3 2", "It is alone.", { { x = 4, y = 1 } } end`,
  );
  const tab = await chromium.open(t, scratch.page("mine"), { ...PHONE, reducedMotion: "reduce" });
  const [message, words] = [tab.page.locator(".message"), tab.page.getByLabel("The game in words")];
  // The first words are always those of the opening, and the test is quick enough to get ahead of them.
  await words.getByText("Score 0").waitFor();
  await tab.press("Hint");
  await tab.dialog("Take a hint?").getByRole("button", { name: "Hint" }).tap();
  await message.getByText("Look at the lit cell.").waitFor();
  await words.getByText(/column 4,? row 1|4 1/).waitFor();
  assert.doesNotMatch(await words.innerText(), /click 3 2|alone/);
  await tab.press("Tell me more");
  assert.equal(await message.innerText(), "Tap the lit cell. It is alone.");
  await words.getByText("click 3 2").waitFor();
});

test("six figures fit a small phone, and a full result card leaves the board in view", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeBareMod(
    'goal = { best = "moves" }',
    `function rules.click(game) game.score = 1 end
    function rules.win(game) return game.score > 0 end
    function rules.par() return 1 end
    function rules.figures() return { "moves", { name = "Pushes", value = 12 }, "par", "best", "time", "score" } end
    function rules.summary()
      local figures = {}
      for i = 1, 4 do figures[i] = { name = "figure " .. i, value = "1,234" } end
      return figures
    end`,
  );
  const phone = { ...PHONE, reducedMotion: "reduce", viewport: { width: 360, height: 640 } } as const;
  const tab = await chromium.open(t, scratch.page("mine"), phone);
  const { page } = tab;
  const names = await page
    .locator(".figures dt")
    .evaluateAll((all) => all.filter((it) => it.scrollWidth <= it.clientWidth).map((it) => it.textContent));
  assert.deepEqual(names, ["Moves", "Pushes", "Par", "Fewest moves", "Time", "Score"]);

  await tab.play("click 1 1");
  const card = page.getByRole("region", { name: "Result" });
  assert.match(await card.innerText(), /figure 4.*par/is);
  await card.evaluate((it) => Promise.all(it.getAnimations().map(({ finished }) => finished)));
  const [stage, below] = [await board(tab).boundingBox(), await card.boundingBox()];
  assert.ok(stage && below);
  // The board is a square in the middle of the stage.
  assert.ok(stage.y + (stage.height + Math.min(stage.width, stage.height)) / 2 <= below.y);
  assert.deepEqual(await tab.misfits(), []);
  await tab.press("Look at the board");
  assert.ok(await page.locator(".figures").isVisible());
});

test("the clock is hidden during a timed game, whose board stays in view meanwhile", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod(
    'goal = { best = "time" }\noptions = { clock = { default = true, cosmetic = true } }',
    'function rules.figures() return { options.clock and "time", "best" } end',
  );
  const tab = await chromium.open(t, scratch.page("mine"), { ...PHONE, reducedMotion: "reduce" });
  assert.match((await figure(tab, "Time")) ?? "", /^\d:\d\d$/);
  await tab.press("Appearance");
  await tab.page.getByRole("switch", { name: "Clock" }).uncheck();
  await tab.page.locator("[data-figure=Time]").waitFor({ state: "detached" });
  assert.equal((await tab.update()).view.is_hidden, false);
});

test("the keypad, the panel and the switch for taps send their inputs, and fit the smallest phone", async (t) => {
  const scratch = new Scratch(t);
  const trap = `<img src=x>${"Long".repeat(12)}`;
  scratch.writeMod(
    `title = "${trap}"\ndescription = "${trap.repeat(5)}"\nhomepage = "https://example.org/"\nauthors = ["Ann"]
    board = { symbols = "12345", pencil = "m" }
    words = { click = "dig", right_click = "flag" }
    actions = { boxed = { key = "b" }, loose = { key = "o", help = "${trap}" } }`,
    `${ECHO}\nfunction rules.hint() return "click 1 1 right" end
 function rules.panel() return { { title = "Next", action = "boxed", tiles = { { 2, 4 } } } } end`,
  );
  const tab = await chromium.open(t, scratch.page("mine"), {
    ...PHONE,
    reducedMotion: "reduce",
    viewport: { width: 320, height: 568 },
  });
  const { page } = tab;
  const pressed = async (...names: string[]): Promise<string | null> => {
    for (const name of names) await tab.press(name);
    return tab.status();
  };
  assert.equal(await pressed("3"), "write 3");
  assert.equal(await pressed("Pencil", "4"), "write 4 pencil");
  assert.equal(await pressed("Pencil", "Erase"), "write ");
  assert.equal(await pressed("Next"), "action boxed");
  await tab.press("Hint");
  await page.getByRole("dialog").getByRole("button", { name: "Hint" }).tap();
  await page.getByText("Flag the lit cell (hold).").waitFor();
  await tab.press("Flag");
  await page.getByText("Flag the lit cell.").waitFor();
  await tab.click({ x: 2, y: 2 });
  assert.equal(await tab.status(), "click right");
  await page.getByRole("group", { name: "Panel" }).getByRole("button", { name: trap }).tap();
  await tab.idle();
  assert.equal(await tab.status(), "action loose");

  assert.deepEqual(await tab.misfits(), []);

  await tab.press("More");
  await tab.press("How to play");
  const help = page.getByRole("dialog", { name: "How to play" });
  assert.match(await help.innerText(), /Tap\s+Dig\s+Long press\s+Flag.*by Ann/s);
  assert.equal(await help.getByRole("link").getAttribute("href"), "https://example.org/");
  assert.equal(await page.title(), trap);
  assert.equal(await page.locator("img").count(), 0);
});

test("the terminal's keys work, but not over a mod's, a button's or the browser's", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod(
    'board = { symbols = "1" }\ngoal = { free_undo = true }\nactions = { roll = { key = "r" } }',
    ECHO,
  );
  const tab = await chromium.open(t, `${scratch.page("mine")}#seed=1`);
  const { page } = tab;
  const typed = async (...keys: string[]): Promise<string | null> => {
    for (const key of keys) await tab.key(key);
    return tab.status();
  };
  assert.equal(await typed("Space"), "click left");
  assert.equal(await typed("F"), "click right");
  assert.equal(await typed("r"), "action roll");
  assert.equal(await typed("u", "u"), "click left");
  assert.equal(await typed("Control+y"), "click right");
  assert.equal(await typed("Shift+R"), "action roll");

  const isTaken = (key: { key: string; code?: string }): Promise<boolean> =>
    board(tab).evaluate(
      (it, key) =>
        !it.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true })),
      key,
    );
  const browsers = [
    { key: "r", ctrlKey: true },
    { key: "f", metaKey: true },
    { key: "ArrowLeft", altKey: true },
    { key: "F5" },
    { key: "Tab" },
  ];
  for (const key of browsers) assert.equal(await isTaken(key), false, JSON.stringify(key));
  assert.ok(await isTaken({ key: "а", code: "KeyF" }));
  assert.equal(await typed("Shift"), "click right");

  await page.getByRole("button", { name: "Undo" }).focus();
  assert.equal(await typed("Space"), "action roll");
  // After a click, the keys belong to the board again.
  await tab.press("Redo");
  assert.equal(await typed("Space"), "click left");
  assert.equal(await typed("n", "Escape"), "click left");
  assert.equal(await typed("n", "y"), "");

  await tab.key("?");
  const redo = page.locator(".pairs > div", { hasText: "Redo" });
  assert.deepEqual(await redo.locator("kbd").allTextContents(), ["Ctrl+y"]);
});

test("a timed game is hidden while it is paused, behind a sheet, or in a hidden tab", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod('goal = { best = "time" }', SHORT_GAME);
  const tab = await chromium.open(t, scratch.page("mine"));
  const isHidden = async (): Promise<boolean> => (await tab.update()).view.is_hidden;
  await tab.play("down");
  await tab.press("Pause");
  assert.ok(await isHidden());
  await tab.press("Resume");
  assert.ok(!(await isHidden()));
  await tab.press("More");
  assert.ok(await isHidden());
  await tab.key("Escape");
  await tab.page.waitForFunction(() => !tilemod.update.view.is_hidden);

  for (const value of [true, false]) {
    await tab.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
    await tab.idle();
    assert.ok(await isHidden());
  }
  await tab.key("ArrowUp");
  assert.deepEqual([await isHidden(), (await tab.update()).view.moves], [false, 1]);
});

test("a mod's mistake is shown with its line, and what it prints can be read", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod(
    'actions = { try = { key = "x" } }\noptions = { code = { default = "" } }',
    'function rules.action(game) if options.code == "fail" then print("trying") return game.state["é"].x end end',
  );
  const tab = await chromium.open(t, `${scratch.page("mine")}#set.code=fail`);
  await tab.press("Try");
  const alert = tab.page.getByRole("dialog", { name: "The mod failed" });
  assert.match(
    await alert.innerText(),
    /index a nil value.*rules\.lua:4\s+function rules\.action.*\["é"\]\.x end end/s,
  );
  await tab.press("OK");
  await tab.press("More");
  await tab.press("What the mod has printed");
  assert.equal(await tab.page.locator("dialog pre").textContent(), "trying");
});

test("a screen reader hears what --plain prints, and can play with buttons", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod("", "function rules.click(game, x, y) game:set(x, y, 64) end");
  const tab = await chromium.open(t, `${scratch.page("mine")}#seed=3`, DESKTOP);
  const words = tab.page.getByRole("status", { name: "The game in words" });
  const press = (name: string): Promise<void> =>
    tab.page.getByRole("button", { name, exact: true }).dispatchEvent("click");
  await words.getByText("seed 3").waitFor();
  await press("Cursor left");
  await tab.page.getByRole("status", { name: "At the cursor" }).getByText("column 1 row 2").waitFor();
  await press("Click at the cursor");
  await words.getByText("click 1 2:").waitFor();
  const heard = (await words.locator("p").allTextContents()).join("\n");
  const printed = scratch.run(["--mod", "mine", "--seed", "3", "--plain"], "click 1 2");
  assert.ok(printed.trimEnd().endsWith(heard), `${heard}\nis not the end of\n${printed}`);
});
