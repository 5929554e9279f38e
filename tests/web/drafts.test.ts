// The editor keeps its draft in the browser, and loses no edit in silence.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { StoredDraft } from "../../src/web/page/editor/drafts.ts";
import { download, edit, editorPage, headline, pick, rulesWith, showing, status, textOf } from "./editing.ts";
import { Chromium, Scratch } from "./harness.ts";
import { blockStorage } from "./saving.ts";
import type { Tab } from "./tab.ts";

const chromium = new Chromium({ after });

/** Stores `drafts`, and returns all that the database then has. */
function store(tab: Tab, drafts: object[] = []): Promise<StoredDraft[]> {
  return tab.page.evaluate(async (drafts) => {
    const result = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await result(indexedDB.open("tilemod-drafts"));
    const table = (): IDBObjectStore => database.transaction("drafts", "readwrite").objectStore("drafts");
    for (const draft of drafts) table().put(draft);
    return result(table().getAll());
  }, drafts);
}

async function openOtherDraft(tab: Tab): Promise<void> {
  await tab.press("Show drafts");
  await pick(tab, "From");
  await pick(tab, "Open");
  await headline(tab);
}

test("a draft outlives its tab, until the modder agrees to go back to the page's files", async (t) => {
  const address = editorPage(new Scratch(t));
  const first = await chromium.open(t, address);
  await edit(first, rulesWith(showing("edited")));
  await first.page.close();

  const tab = await first.another(address);
  for (const [answer, expected] of [
    ["Cancel", "edited"],
    ["Delete my edits", "own"],
  ] as const) {
    await tab.press("Files and drafts");
    await pick(tab, "Go back");
    await tab.press(answer);
    await store(tab);
    await tab.reload();
    await tab.page.locator(".status", { hasText: expected }).waitFor();
    assert.deepEqual([await status(tab), await textOf(tab)], [expected, rulesWith(showing(expected))]);
  }
});

test("two tabs that edit the same draft keep both versions", async (t) => {
  const address = editorPage(new Scratch(t));
  const one = await chromium.open(t, address);
  await edit(one, rulesWith(showing("shared")));
  const other = await one.another(address);
  await edit(one, rulesWith(showing("one")));
  await edit(other, rulesWith(showing("other")));
  await openOtherDraft(other);
  assert.equal(await status(other), "one");
  assert.equal((await store(other)).length, 2);
});

test("a newer page shows its own files, and offers the draft of the older one", async (t) => {
  const scratch = new Scratch(t);
  const tab = await chromium.open(t, editorPage(scratch));
  await edit(tab, rulesWith(showing("edited")));
  editorPage(scratch, "newer");
  await tab.reload();
  await tab.page.locator(".status", { hasText: "newer" }).waitFor();
  await openOtherDraft(tab);
  await tab.reload();
  assert.equal(await status(tab), "edited");
});

test("while the storage is full, the editor says so, offers the zip and holds the tab open", async (t) => {
  const scratch = new Scratch(t);
  const tab = await chromium.open(t, editorPage(scratch));
  const put = await tab.page.evaluateHandle(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = (): never => {
      throw new DOMException("", "QuotaExceededError");
    };
    return put;
  });
  await edit(tab, rulesWith(showing("edited")));
  const notice = tab.page.getByText("Edits are not being kept. The browser's storage is full.");
  await notice.waitFor();
  assert.equal(await download(tab, "zip", scratch, "made.zip"), "mine.zip");
  const asksFirst = (): boolean => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  assert.equal(await tab.page.evaluate(asksFirst), true);

  await tab.page.evaluate((put) => Object.assign(IDBObjectStore.prototype, { put }) && null, put);
  await edit(tab, rulesWith(showing("again")));
  await notice.waitFor({ state: "hidden" });
  assert.equal(await tab.page.evaluate(asksFirst), false);
});

test("with blocked storage, the editor warns before the first edit, and works", async (t) => {
  const tab = await chromium.blankTab(t);
  await blockStorage(tab);
  await tab.goTo(editorPage(new Scratch(t)));
  await tab.page.getByText("Edits are not being kept").waitFor();
  await edit(tab, rulesWith(showing("edited")));
  assert.equal(await status(tab), "edited");
});

test("a draft in format 1 opens whole, and one in a later format is left alone", async (t) => {
  const scratch = new Scratch(t);
  const tab = await chromium.open(t, editorPage(scratch));
  const draft: StoredDraft = JSON.parse(readFileSync("tests/web/fixtures/draft-1.json", "utf8"));
  const later = { ...draft, id: "later", format: 2, saved_at: draft.saved_at + 1 };
  await store(tab, [draft, later]);
  await tab.reload();
  await tab.page.locator(".status", { hasText: "from a draft" }).waitFor();
  await download(tab, "zip", scratch, "made.zip");
  scratch.run(["install", "made.zip"]);
  for (const [name, content] of Object.entries(draft.files)) {
    const bytes = typeof content === "string" ? Buffer.from(content) : Buffer.from(content.base64, "base64");
    assert.deepEqual(readFileSync(scratch.path(`home/mods/mine/${name}`)), bytes);
  }

  await edit(tab, rulesWith(showing("edited")));
  assert.deepEqual((await store(tab)).at(-1), later);
  await tab.press("Show drafts");
  await tab.page.getByText("only a newer page can open it").waitFor();
});
