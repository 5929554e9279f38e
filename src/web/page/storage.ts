// The browser's database of saved games. Its tables are part of the save format, and `src/web/store/format.rs` defines
// what is in them.
//
// Pages of any age and of any game may share the database, and a page cannot be upgraded. So a later format should
// keep these tables and each row's `id`, `mod`, `format` and `rules`. Raising `VERSION` locks all older pages out.

import type { Failure, Row } from "./protocol.ts";

const NAME = "tilemod";
const VERSION = 1;
const TABLES = ["games", "turns", "rules", "caches"] as const;
const PLACEMENTS = "placements";

/** A transaction that has not begun after this long is given up, so that the game can go on without being saved. */
const PATIENCE_MS = 5000;

/** The errors that a new connection may cure. A browser that clears the storage also ends connections being made. */
const LOST_CONNECTION = ["AbortError", "InvalidStateError", "UnknownError"];

type Tables = Record<(typeof TABLES)[number], IDBObjectStore>;

/** A game to be stored. */
export interface GameToWrite {
  row: Row;
  turns: string[];
  rules: string;
  /** The version that is expected in the database, or `null` for a new game. */
  storedVersion: string | null;
  /** How many of the turns that version has too. */
  storedTurns: number;
}

/** What is stored of some games. A game that is gone is left out. */
export interface Contents {
  games: { row: Row; turns: string[] }[];
  rules: Map<string, string>;
}

/** The database. It connects when it is first used, and again after it has lost its connection. */
export class Database {
  private connection: Promise<IDBDatabase> | null = null;

  /** `onLost` is called if the database may have been cleared, evicted or upgraded: it has gone, or is new. */
  constructor(private readonly onLost: () => void) {}

  /** The rows of all games of these mods, and the cached placements. */
  list(mods: string[]): Promise<{ rows: Row[]; placements: string }> {
    return this.transact("readonly", async ({ games, caches }) => {
      const lists = await Promise.all(mods.map((mod) => result(games.index("mod").getAll(mod))));
      const rows = lists.flat().filter((value) => Number.isSafeInteger(value.id));
      return { rows: rows.map(asRow), placements: String(await result(caches.get(PLACEMENTS))) };
    });
  }

  /** Reads whole games. */
  read(ids: number[]): Promise<Contents> {
    return this.transact("readonly", async (tables) => {
      const readGame = async (id: number): Promise<Contents["games"]> => {
        const requests = [result(tables.games.get(id)), result(tables.turns.getAll(turnsOf(id, 0)))] as const;
        const [row, turns] = await Promise.all(requests);
        return row ? [{ row: asRow(row), turns: turns.map(String) }] : [];
      };
      const games = (await Promise.all(ids.map(readGame))).flat();
      const rules = new Map<string, string>();
      for (const key of new Set(games.map((game) => game.row.rules))) {
        rules.set(key, String(await result(tables.rules.get(key))));
      }
      return { games, rules };
    });
  }

  /** Stores games, except for those that another tab has changed. Returns the other tab's rows of those. */
  write(games: GameToWrite[]): Promise<Row[]> {
    return this.transact("readwrite", async (tables) => {
      const conflicts = await Promise.all(games.map((game) => putGame(tables, game)));
      return conflicts.filter((row) => row !== null);
    });
  }

  /** Deletes games. */
  forget(ids: number[]): Promise<void> {
    return this.transact("readwrite", async (tables) => {
      for (const id of ids) await deleteGame(tables, id);
    });
  }

  /** Replaces the cached placements. */
  async keepPlacements(placements: string): Promise<void> {
    await this.transact("readwrite", ({ caches }) => result(caches.put(placements, PLACEMENTS)));
  }

  /** Runs `work`, which may wait for nothing but its own requests, and waits until that is committed. */
  private transact<T>(mode: IDBTransactionMode, work: (tables: Tables) => Promise<T>): Promise<T> {
    return this.tryTransaction(mode, work).catch((error: unknown) => {
      if (!(error instanceof DOMException && LOST_CONNECTION.includes(error.name))) throw error;
      return this.tryTransaction(mode, work);
    });
  }

  private async tryTransaction<T>(
    mode: IDBTransactionMode,
    work: (tables: Tables) => Promise<T>,
  ): Promise<T> {
    let timer: number | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = window.setTimeout(reject, PATIENCE_MS, new DOMException("it does not answer", "TimeoutError"));
    });
    let transaction: IDBTransaction | undefined;
    try {
      this.connection ??= this.connect();
      const database = await Promise.race([this.connection, timeout]);
      // A relaxed commit survives a crash of the browser. Waiting for the disk would delay every turn.
      transaction = database.transaction(TABLES, mode, { durability: "relaxed" });
      transaction.addEventListener("success", () => clearTimeout(timer), { capture: true, once: true });
      const done = Promise.all([completion(transaction), work(tablesOf(transaction))]);
      return (await Promise.race([done, timeout]))[1];
    } catch (error) {
      abort(transaction);
      this.disconnect();
      throw transaction?.error ?? error;
    } finally {
      clearTimeout(timer);
    }
  }

  private async connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = (): void => {
      createTables(request.result);
      this.onLost();
    };
    const database = await result(request);
    const lose = (): void => {
      database.close();
      this.disconnect();
      this.onLost();
    };
    database.onclose = lose;
    database.onversionchange = lose;
    return database;
  }

  private disconnect(): void {
    this.connection?.then((database) => database.close()).catch(() => {});
    this.connection = null;
  }
}

/** Asks the browser never to evict the saves. Firefox would put that question to the player, so it is not asked. */
export function askForPersistence(): void {
  if (!navigator.userAgent.includes("Firefox/")) navigator.storage?.persist().catch(() => {});
}

/** Explains an error of the database to the player. */
export function failureOf(error: unknown): Failure {
  const download = "until then, download the game to keep it";
  switch (error instanceof DOMException ? error.name : null) {
    case "QuotaExceededError":
      return {
        cause: "the browser's storage is full",
        help: `free some space on this device, or delete old games in the history; ${download}`,
      };
    case "SecurityError":
      return {
        cause: "the browser does not let this page store anything",
        help: `allow cookies and site data for it; ${download}`,
      };
    case "VersionError":
      return {
        cause: "a newer page has converted the saved games, so this one cannot use them",
        help: `get a newer page of this game; ${download}`,
      };
    default:
      return {
        cause: `the browser's storage fails: ${error instanceof Error ? error.message : error}`,
        help: `allow cookies and site data for this page, or close other tabs; ${download}`,
      };
  }
}

function createTables(database: IDBDatabase): void {
  const games = database.createObjectStore("games", { keyPath: "id" });
  games.createIndex("mod", "mod");
  games.createIndex("rules", "rules");
  // A turn's key is [id, step].
  database.createObjectStore("turns");
  database.createObjectStore("rules");
  database.createObjectStore("caches");
}

/** Returns the stored row instead, if another tab has changed that. */
async function putGame(tables: Tables, game: GameToWrite): Promise<Row | null> {
  const { row, turns } = game;
  const value = await result(tables.games.get(row.id));
  const stored = value ? asRow(value) : null;
  if (stored && stored.version !== game.storedVersion && stored.version !== row.version) return stored;
  // A game that has vanished is stored again from its start.
  const firstStep = stored ? game.storedTurns : 0;
  tables.games.put(row);
  tables.turns.delete(turnsOf(row.id, turns.length));
  for (let step = firstStep; step < turns.length; step++) tables.turns.put(turns[step], [row.id, step]);
  if (stored?.rules !== row.rules) {
    tables.rules.put(game.rules, row.rules);
    if (stored) await deleteUnusedRules(tables, stored.rules);
  }
  return null;
}

async function deleteGame(tables: Tables, id: number): Promise<void> {
  const value = await result(tables.games.get(id));
  tables.games.delete(id);
  tables.turns.delete(turnsOf(id, 0));
  if (value) await deleteUnusedRules(tables, asRow(value).rules);
}

async function deleteUnusedRules(tables: Tables, key: string): Promise<void> {
  if ((await result(tables.games.index("rules").count(key))) === 0) tables.rules.delete(key);
}

function turnsOf(id: number, firstStep: number): IDBKeyRange {
  return IDBKeyRange.bound([id, firstStep], [id, Number.POSITIVE_INFINITY]);
}

/** A damaged or newer row may hold anything. This gives its fields their types, and the wasm judges the rest. */
function asRow(value: Record<string, unknown>): Row {
  return {
    id: Number(value.id),
    mod: String(value.mod),
    format: Number.isSafeInteger(value.format) ? Number(value.format) : 0,
    version: String(value.version),
    rules: String(value.rules),
    details: String(value.details),
    checksum: String(value.checksum),
  };
}

function tablesOf(transaction: IDBTransaction): Tables {
  return Object.fromEntries(TABLES.map((name) => [name, transaction.objectStore(name)])) as Tables;
}

/** What `request` gives. */
export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

/** Waits until `transaction` is committed. */
export function completion(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = (): void => resolve();
    transaction.onabort = (): void => reject(transaction.error);
  });
}

function abort(transaction: IDBTransaction | undefined): void {
  try {
    transaction?.abort();
  } catch {
    // It has ended already.
  }
}
