// Lua in a page behaves as it does in the binary, although it has another C library and 32-bit pointers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Chromium, Scratch } from "./harness.ts";

/** More snippets, for what WebAssembly does in a way of its own. */
const OWN_SNIPPETS = [
  "return ('a'):rep(300):find('.-.-a', 1 << 32), ('a'):rep(300):find('.-.-a', -(1 << 32) - 1)",
  "return ('abc'):sub(1 << 32), ('abc'):byte((1 << 32) + 1), ('abc'):find('b', (1 << 32) + 1)",
  "return tostring({}), tostring(show), ('%p|%-20p|%%p|%s'):format(big, show, big)",
  // Each error is a JavaScript exception, which must give back all of C's stack.
  "return coroutine.wrap(function() for _ = 1, 50000 do pcall(error) end return 'done' end)()",
];

const chromium = new Chromium({ after });

for (const size of ["3", "3000"]) {
  test(`the corpus gives the binary's results, with ${size} items of data`, async (t) => {
    const corpus = readFileSync("tests/modding/corpus.txt", "utf8").split(/\r?\n---\r?\n/);
    const snippets = [...corpus, ...OWN_SNIPPETS];
    const scratch = new Scratch(t);
    // The snippets change the file's data, which only a failing hook may do.
    scratch.writeMod(
      "[options]\nrun = { default = 'no' }",
      `${readFileSync("tests/modding/prelude.lua", "utf8").replace("SIZE", size)}
      local snippets = { ${snippets.map((body) => `function()\n${body}\nend,`).join("\n")} }
      function rules.setup(game)
        if options.run ~= 'yes' then return game:spawn() end
        game.state.results = {}
        for i = 1, #snippets do game.state.results[i] = show(pcall(snippets[i])) end
        game:spawn()
      end`,
    );
    scratch.run(["--mod", "mine", "--set", "run=yes", "--seed", "1", "--json", "--save"], "left\nright");
    const tab = await chromium.open(t, `${scratch.page("mine")}#seed=1&set.run=yes`);
    const results = (exported: string): string[] => JSON.parse(exported).opening.state.results;
    const expected = results(scratch.run(["export", "1"]));
    assert.equal(expected.length, snippets.length);
    assert.deepEqual(results(await tab.export()), expected);
  });
}

test("numbers, formats and packing are the same as on every other system", async (t) => {
  const scratch = new Scratch(t);
  scratch.writeMod("", "");
  scratch.write("mods/mine/rules.lua", readFileSync("tests/modding/portable.lua", "utf8"));
  const tab = await chromium.open(t, scratch.page("mine"));
  assert.deepEqual(await tab.page.getByRole("alert").allInnerTexts(), []);
  assert.equal((await tab.update()).view.variant.name, "mine");
});
