// A stranger's mod can do no harm to the page that it runs in. The harness fails any test that asks for the network.

import assert from "node:assert/strict";
import { after, type TestContext, test } from "node:test";
import { Chromium, Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

/** Spends all but a million instructions of the budget at once, so that a runaway is stopped quickly. */
const SPEND_BUDGET = "pcall(table.move, {}, 0, 49750000, false)";
const STUCK = "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)";
/** `tilemod web` refuses a mod that fails its test games, so these mods misbehave only if a link says so. */
const MANIFEST = "[board]\nwidth = 16\nheight = 1\n[options]\nrunaway = { default = 'none' }";

const RUNAWAYS: [body: string, says: RegExp][] = [
  [`${SPEND_BUDGET} while true do end`, /mine was stopped after 200 million instructions.*rules\.lua:/s],
  [`${SPEND_BUDGET} while true do pcall(function() while true do end end) end`, /200 million instructions/],
  [`${SPEND_BUDGET} coroutine.wrap(function() while true do end end)()`, /200 million instructions/],
  [`${SPEND_BUDGET} pcall(string.find, ('a'):rep(10000), '.-.-.-.-b')`, /200 million instructions/],
  ["local s = ('x'):rep(1000):rep(1000) while s <= s do end", /mine was stopped after 5 seconds/],
  ["local s = ('x'):rep(1 << 29)", /256 MiB/],
  ["local t, s = {}, ('x'):rep(1000):rep(1000) while true do t[#t + 1] = s .. #t end", /256 MiB/],
  ["local function f() return 1 + f() end f()", /stack overflow/i],
  ["local function f() ('x'):gsub('.', f) end f()", /stack overflow/i],
  ["local function f() assert(pcall(f)) end f()", /stack overflow/i],
  ["local function f() coroutine.wrap(f)() end f()", /stack overflow/i],
  ["local function f() table.sort({ 1, 2 }, f) end f()", /stack overflow/i],
  ["print(setmetatable({}, { __tostring = print }))", /stack overflow/i],
  [STUCK, /mine ran for over 5 seconds in click and could not be interrupted/],
];

const chromium = new Chromium({ after });

/** The page's watchdog runs at twice its speed. So it would end a mod that is slow but alive, if it could not tell. */
async function openImpatiently(t: TestContext, address: string): Promise<Tab> {
  const tab = await chromium.blankTab(t);
  await tab.page.addInitScript(() => {
    const original = window.setInterval;
    Object.assign(window, { setInterval: (run: () => void, time: number) => original(run, time / 2) });
  });
  await tab.goTo(address);
  return tab;
}

test("each runaway gets its usual error, and the game goes on", async (t) => {
  const scratch = new Scratch(t);
  const functions = RUNAWAYS.map(([body]) => `function() ${body} end,`).join("\n");
  scratch.writeMod(
    MANIFEST,
    `local runaways = { ${functions} }
    function rules.spawn() end
    function rules.click(game, x)
      if options.runaway == 'click' and runaways[x] then runaways[x]() end
      game.score = game.score + 1
    end`,
  );
  const tab = await openImpatiently(t, `${scratch.page("mine")}#set.runaway=click`);
  for (const [index, [body, says]] of RUNAWAYS.entries()) {
    await tab.play(`click ${index + 1} 1`);
    assert.match(await tab.page.getByRole("dialog").innerText(), says, body);
    await tab.press("OK");
    await tab.play("click 16 1");
    assert.equal((await tab.update()).view.score, index + 1, body);
  }
});

test("a mod that is stuck as it loads is ended", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod(MANIFEST, `if options.runaway == 'load' then ${STUCK} end`);
  const tab = await openImpatiently(t, `${scratch.page("mine")}#set.runaway=load`);
  const said = await tab.page.getByRole("dialog").innerText();
  assert.match(said, /mine ran for over 5 seconds while loading and could not be interrupted/);
});

test("a mod's text stays text", async (t) => {
  const trap = "</title></script><!--<script><img id=trap src=x>{{data}}&amp;$&";
  const scratch = new Scratch(t);
  scratch.writeMod(
    `title = '${trap}'\ndescription = '${trap}'\nauthors = ['${trap}']
    [tiles]\n2 = { label = '<b id=trap>' }
    [actions]\nfail = { key = 'x', help = '${trap}' }
    [options]\nfails = { default = 'no', help = '${trap}' }`,
    `function rules.status() return '${trap}' end
    function rules.action() if options.fails == 'yes' then print('${trap}') error('${trap}') end end`,
  );
  const tab = await chromium.open(t, `${scratch.page("mine")}#set.fails=yes`);
  assert.equal(await tab.page.title(), trap);
  assert.equal(await tab.page.locator(".status").innerText(), trap);
  for (const key of ["x", "?"]) {
    await tab.key(key);
    assert.ok((await tab.page.getByRole("dialog").innerText()).includes(trap));
    assert.equal(await tab.page.locator("#trap").count(), 0);
    await tab.key("Escape");
  }
});

test("the page's policy would stop any other script or request", async (t) => {
  const tab = await chromium.open(t, new Scratch(t).page("classic"));
  const policy = await tab.page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  assert.match(policy ?? "", /^default-src 'none';/);
  const sources = (policy ?? "").split("; ").flatMap((directive) => directive.split(" ").slice(1));
  const others = sources.filter((source) => !source.startsWith("'sha256-"));
  assert.deepEqual(new Set(others), new Set(["'none'", "'wasm-unsafe-eval'", "blob:", "data:"]));
});

test("a page that was cut short says so", async (t) => {
  const scratch = new Scratch(t);
  const address = scratch.page("classic");
  scratch.write("page.html", scratch.read("page.html").replace(/(id="tilemod-runtime">.{4000})[^<]*/, "$1"));
  const tab = await chromium.open(t, address);
  assert.match(await tab.page.getByRole("alert").innerText(), /game cannot start/);
  scratch.write("page.html", scratch.read("page.html").replace(/(id="tilemod-runtime">.{4000}).*/s, "$1"));
  await tab.page.reload();
  await tab.page.getByText("the file is incomplete").waitFor();
});

test("a page that the browser has saved still plays and installs", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod("", "function rules.status() return '</script> & más' end");
  const first = await chromium.open(t, scratch.page("mine", "--editor"));
  await first.press("More");
  // The saved screen is replaced at once, but its inline styles would be logged as breaches of the policy.
  const saved = (await first.page.content()).replace(/ style="[^"]*"/g, "");
  scratch.write("page.html", saved.replaceAll("\n", "\r\n"));
  await first.goTo(`${first.page.url()}?saved`);
  const counts = [".editor", "dialog"].map((selector) => first.page.locator(selector).count());
  assert.deepEqual(await Promise.all(counts), [1, 0]);
  await first.play("left");
  assert.equal(await first.page.locator(".status").innerText(), "</script> & más");
  scratch.run(["install", "page.html"]);
  assert.equal(scratch.read("home/mods/mine/rules.lua"), scratch.read("mods/mine/rules.lua"));
});
