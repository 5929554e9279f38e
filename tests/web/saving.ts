// What the tests of saving and recovery share: a mod whose score shows every turn, and a way into the database.

import assert from "node:assert/strict";
import type { Row, SavedGame } from "../../src/web/page/protocol.ts";
import type { Scratch } from "./harness.ts";
import type { Tab } from "./tab.ts";

/** Every table's keys and values. */
export type Dump = Record<"games" | "turns" | "rules" | "caches", [key: IDBValidKey, value: unknown][]>;

/** Writes a page of a mod in which left scores `points`, and right a hundred times that. */
export function counterPage(scratch: Scratch, points = 1, manifest = ""): string {
  scratch.writeMod(
    `${manifest}\n[goal]\nfree_undo = true`,
    `function rules.move(game, dx)
       game.score = game.score + (dx < 0 and 1 or 100) * ${points}
     end`,
  );
  return scratch.page("mods/mine");
}

/** Plays moves with the arrow keys. */
export async function play(tab: Tab, moves: string): Promise<void> {
  for (const move of moves.split(" ")) await tab.play(move);
}

/** The score on the screen. */
export async function score(tab: Tab): Promise<number> {
  return Number((await tab.page.locator("[data-figure=Score] .value").textContent())?.replaceAll(",", ""));
}

/** The history of `mine`, newest first. */
export function history(tab: Tab): Promise<SavedGame[]> {
  return tab.page.evaluate(() => tilemod.client.ask({ type: "history", game: "mine" }));
}

/** Waits for the dialog with this title, checks that it says `words`, and closes it. */
export async function acknowledge(tab: Tab, title: string, words: RegExp): Promise<void> {
  assert.match(await tab.page.getByRole("dialog", { name: title }).innerText(), words);
  await tab.press("OK");
}

/** The player comes back to the tab. A browser that is driven by a test would not say so by itself. */
export async function comeBackTo(tab: Tab): Promise<void> {
  await tab.page.evaluate(async () => {
    window.dispatchEvent(new Event("focus"));
    await tilemod.client.ask({ type: "daily" });
  });
  await tab.idle();
}

/** Reads the whole database. */
export function dump(tab: Tab): Promise<Dump> {
  return tab.page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await result(indexedDB.open("tilemod"));
    const tables = [...database.objectStoreNames].map(async (name) => {
      const table = database.transaction(name).objectStore(name);
      const [keys, values] = await Promise.all([result(table.getAllKeys()), result(table.getAll())]);
      return [name, keys.map((key, index) => [key, values[index]])];
    });
    database.close();
    return Object.fromEntries(await Promise.all(tables));
  });
}

/** Puts values into the database. If there is none, it makes one as format 1 has it. */
export function put(tab: Tab, values: Partial<Dump>): Promise<void> {
  return tab.page.evaluate(async (json) => {
    const request = indexedDB.open("tilemod");
    request.onupgradeneeded = (): void => {
      const games = request.result.createObjectStore("games", { keyPath: "id" });
      for (const field of ["mod", "rules"]) games.createIndex(field, field);
      for (const name of ["turns", "rules", "caches"]) request.result.createObjectStore(name);
    };
    await new Promise((opened) => request.addEventListener("success", opened));
    const transaction = request.result.transaction(request.result.objectStoreNames, "readwrite");
    for (const [name, entries] of Object.entries(JSON.parse(json) as Dump)) {
      const table = transaction.objectStore(name);
      for (const [key, value] of entries) table.put(value, table.keyPath ? undefined : key);
    }
    await new Promise((committed) => transaction.addEventListener("complete", committed));
    request.result.close();
  }, JSON.stringify(values));
}

/** Changes the row of the only saved game. */
export async function changeRow(tab: Tab, fields: Partial<Record<keyof Row, unknown>>): Promise<void> {
  const [key, row] = (await dump(tab)).games[0] ?? assert.fail("no game is saved");
  await put(tab, { games: [[key, { ...(row as Row), ...fields }]] });
}

/** From the next page on, the browser refuses storage until `isBlocked` is set to false. */
export async function blockStorage(tab: Tab): Promise<void> {
  await tab.page.addInitScript(() => {
    const open = indexedDB.open.bind(indexedDB);
    Object.assign(window, { isBlocked: true });
    indexedDB.open = (name, version): IDBOpenDBRequest => {
      if (Reflect.get(window, "isBlocked")) throw new DOMException("denied", "SecurityError");
      return open(name, version);
    };
  });
}
