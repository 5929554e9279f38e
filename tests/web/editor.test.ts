// A mod is edited beside its game, and leaves the page as a zip or as another page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  codeOf,
  download,
  edit,
  editorPage,
  headline,
  paste,
  pick,
  rulesWith,
  showing,
  status,
  textOf,
} from "./editing.ts";
import { Chromium, PHONE, Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

const NOT_RELOADED = "Not reloaded: the old rules still run";

const chromium = new Chromium({ after });

async function playOneMove(tab: Tab): Promise<void> {
  await tab.page.locator(".stage").focus();
  const { moves } = (await tab.update()).view;
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"]) {
    if ((await tab.update()).view.moves === moves) await tab.key(key);
  }
}

async function tiles(tab: Tab): Promise<unknown[]> {
  const { scene } = (await tab.update()).view;
  return scene.tiles.map((index) => scene.sprites[index]?.label);
}

async function nameFile(tab: Tab, name: string): Promise<void> {
  await tab.page.getByRole("textbox", { name: "Name" }).fill(name);
  await tab.press("OK");
}

async function addFile(tab: Tab, name: string): Promise<void> {
  await tab.press("New file");
  await nameFile(tab, name);
  await tab.page.getByRole("button", { name, exact: true }).waitFor();
}

test("an edit keeps the position, and a new size shows in the next game", async (t) => {
  const tab = await chromium.open(t, editorPage(new Scratch(t)));
  await playOneMove(tab);
  const before = await tiles(tab);
  await edit(tab, rulesWith(`print("loaded <b>") ${showing("edited")}`));
  assert.deepEqual([await status(tab), await tiles(tab)], ["edited", before]);
  assert.equal(await tab.page.getByRole("log").textContent(), "loaded <b>");

  await tab.press("mod.toml");
  await edit(tab, 'api = 1\nname = "renamed"\n[board]\nwidth = 5');
  assert.deepEqual(await tiles(tab), before);
  await tab.reload();
  assert.deepEqual([await status(tab), await tiles(tab)], ["edited", before]);
  await tab.page.evaluate(async () => {
    await tilemod.client.ask({ type: "command", command: "new" });
    if (tilemod.update.view.question)
      await tilemod.client.ask({ type: "command", command: { answer: true } });
  });
  assert.equal((await tiles(tab)).length, 20);
});

test("errors are marked at their line without a dialog, and keys stay in the editor", async (t) => {
  const tab = await chromium.open(t, editorPage(new Scratch(t)));
  const marked = tab.page.locator(".cm-line:has(.cm-lintRange-error)");
  assert.equal(await edit(tab, rulesWith("local ä = = 1")), NOT_RELOADED);
  assert.deepEqual([await marked.textContent(), await status(tab)], ["local ä = = 1", "own"]);

  await tab.press("mod.toml");
  await tab.page.getByRole("button", { name: "rules.lua:4" }).click();
  assert.equal(await tab.page.locator(".cm-activeLine").textContent(), "local ä = = 1");
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowRight", "n", "?"]) await tab.key(key);
  assert.equal((await tab.update()).view.moves, 0);

  const faulty = "function rules.after(game) game.score = game.state.none + 1 end";
  await edit(tab, rulesWith(faulty));
  await playOneMove(tab);
  assert.equal(await marked.textContent(), faulty);
  assert.equal(await tab.page.locator(".problems li").count(), 1);
  assert.equal(await tab.page.locator("dialog").count(), 0);
});

test("a runaway edit leaves the game and the editor working, also after a reload", async (t) => {
  const tab = await chromium.open(t, editorPage(new Scratch(t)));
  assert.equal(await edit(tab, rulesWith("while true do end")), NOT_RELOADED);
  await playOneMove(tab);
  await tab.reload();
  assert.match(await headline(tab), /does not load/);
  assert.match(await textOf(tab), /while true/);
  await edit(tab, rulesWith(showing("mended")));
  assert.deepEqual([await status(tab), (await tab.update()).view.moves], ["mended", 1]);
});

test("files are added, renamed and deleted, under names that every system can hold", async (t) => {
  const tab = await chromium.open(t, editorPage(new Scratch(t)));
  await tab.press("New file");
  const refused = {
    "aux.lua": "device",
    "Rules.lua": "letter case",
    "../x": "a dot",
    "rules.lua/x": "taken",
    ".x": "hidden",
  };
  for (const [name, why] of Object.entries(refused)) {
    await nameFile(tab, name);
    await tab.page.locator("dialog", { hasText: why }).waitFor();
  }
  await tab.press("Cancel");

  await addFile(tab, "lib/words.lua");
  await edit(tab, 'return "from a file"');
  await tab.press("rules.lua");
  await edit(tab, rulesWith('local words = require("lib.words") function rules.status() return words end'));
  assert.equal(await status(tab), "from a file");

  await tab.press("lib/words.lua");
  await tab.press("Files and drafts");
  await pick(tab, "Rename");
  await nameFile(tab, "words.lua");
  await tab.page.locator(".problems", { hasText: "lib.words" }).waitFor();
  assert.equal(await textOf(tab), 'return "from a file"');
  await tab.press("Files and drafts");
  await pick(tab, "Delete");
  await tab.press("Delete");
  assert.deepEqual(await tab.page.locator(".tabs button").allTextContents(), ["rules.lua", "mod.toml"]);
});

test("a file that the rules read can be edited, and is in the page that is downloaded", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod('name = "mine"', 'local text = read("word.txt") function rules.status() return text end');
  scratch.write("mods/mine/word.txt", "first");
  const tab = await chromium.open(t, scratch.page("mine", "--editor"));
  await tab.press("word.txt");
  await edit(tab, "second");
  assert.equal(await status(tab), "second");
  await download(tab, "A page to play", scratch, "edited.html");
  assert.match(scratch.run(["edited.html", "--plain"]), /second/);
});

test("hooks, methods and keys are completed and explained", async (t) => {
  const tab = await chromium.open(t, editorPage(new Scratch(t)));
  const complete = async (typed: string, explanation: string): Promise<void> => {
    await tab.page.keyboard.type(typed);
    await tab.page.locator(".cm-completionInfo", { hasText: explanation }).waitFor();
    await tab.page.getByRole("option").first().click();
  };
  await paste(tab, "\n");
  await complete("function rules.cli", "when the player clicks a cell");
  await complete("game:swa", "Swaps the tiles");
  assert.equal(await textOf(tab), "\nfunction rules.click(game, x, y, button)\n  game:swap()\nend");
  await codeOf(tab)
    .getByText("game:swap")
    .hover({ position: { x: 70, y: 10 } });
  await tab.page.locator(".cm-tooltip-hover", { hasText: "game:swap(x1, y1, x2, y2)" }).waitFor();

  await tab.press("mod.toml");
  await paste(tab, "[board]\n");
  await complete("wid", "The number of columns");

  await tab.press("Reference");
  const documented = readFileSync("src/mods/template/api.lua", "utf8").match(/^(---@field|function) /gm);
  const listed = tab.page.locator(".reference:not(:last-child) .entry");
  assert.equal(await listed.count(), documented?.length);
});

test("downloads are what the commands write, and a mod's text stays text", async (t) => {
  const scratch = new Scratch(t);
  const picture = Buffer.from([0x89, 0x50, 0x00, 0xff, 0x0d, 0x0a]);
  const hostile = rulesWith(showing("</script><!-- <script> {{data}} $& ü"));
  scratch.writeMod('title = "</title> & {{editor}}"', "");
  scratch.write("mods/mine/README.md", "Read me.\r\n");
  scratch.write("mods/mine/.gitignore", "notes.txt");
  scratch.write("mods/mine/notes.txt", "a private remark");
  writeFileSync(scratch.path("mods/mine/picture.png"), picture);
  const tab = await chromium.open(t, scratch.page("mine", "--editor", "--size", "3x5"));
  assert.doesNotMatch(readFileSync(scratch.path("page.html"), "utf8"), /a private remark/);
  await edit(tab, hostile);
  scratch.write("mods/mine/rules.lua", hostile);

  for (const [form, flags] of [
    ["A page to play", []],
    ["A page with this editor", ["--editor"]],
  ] as const) {
    await download(tab, form, scratch, "made.html");
    scratch.page("mine", "--size", "3x5", ...flags);
    const [made, written] = ["made.html", "page.html"].map((name) =>
      readFileSync(scratch.path(name), "utf8"),
    );
    assert.ok(made?.replace(',"is_from_editor":true', "") === written, form);
    assert.throws(() => scratch.run(["web", "mine", "-o", "made.html"]), /may be the only copy/);
  }
  const made = await chromium.open(t, pathToFileURL(scratch.path("made.html")).href);
  assert.equal(await textOf(made), hostile);
  scratch.run(["install", "made.html"]);

  assert.equal(await download(tab, "zip", scratch, "made.zip"), "mine.zip");
  scratch.run(["install", "--force", "made.zip"]);
  const names = readdirSync(scratch.path("home/mods/mine")).filter((name) => !name.startsWith("."));
  assert.deepEqual(names, ["README.md", "mod.toml", "picture.png", "rules.lua"]);
  for (const name of names) {
    assert.deepEqual(
      readFileSync(scratch.path(`home/mods/mine/${name}`)),
      readFileSync(scratch.path(`mods/mine/${name}`)),
    );
  }
});

test("a mod that fails its check makes a zip, but no page", async (t) => {
  const scratch = new Scratch(t);
  const tab = await chromium.open(t, scratch.page("--editor"));
  await tab.press("Check");
  assert.match(await headline(tab), /^Check: ok, 2 cases and/);

  await tab.press("tests.toml");
  await edit(tab, '[[case]]\nname = "wrong"\nboard = "2 2"\nplay = "left"\nexpect = "8 ."');
  await tab.press("Download");
  await pick(tab, "A page to play");
  assert.match(await headline(tab), /^No page was made: 1 problem. If a case no longer fits/);
  await tab.page.locator(".cm-lintRange-error").first().waitFor();
  assert.doesNotMatch(await tab.page.locator(".problems").innerText(), /tilemod check/);
  await edit(tab, "[[");
  assert.equal(await download(tab, "zip", scratch, "made.zip"), "my-game.zip");
});

test("on a phone the code and the game take turns", async (t) => {
  const tab = await chromium.open(t, editorPage(new Scratch(t)), PHONE);
  await tab.press("Code");
  await edit(tab, rulesWith('function rules.after(game) if game.moves == 2 then error("no") end end'));
  await tab.press("Play");
  assert.equal(await codeOf(tab).isVisible(), false);
  for (const direction of ["left", "up", "right", "down"] as const) {
    if ((await tab.page.locator("dialog").count()) === 0) await tab.move(direction);
  }
  await tab.press("OK");
  await tab.press("Code");
  await tab.page.locator(".cm-lintRange-error").first().waitFor();
});
