// The page's copy of the saved games, between the wasm and the database.
//
// It holds every row, and the turns of the games that this tab has opened. So a change that cannot be stored waits here
// until it can, and outlives a wasm that dies. It also settles what happens when two tabs change the same game.

import { type Alert, type Changes, diagnostic, type Failure, type News, type Row } from "./protocol.ts";
import { askForPersistence, Database, failureOf, type GameToWrite } from "./storage.ts";

/** After a failure to write, the next try waits this many times as long as that one took, so that play stays quick. */
const RETRY_FACTOR = 10;
const LONGEST_RETRY_WAIT_MS = 60_000;

/** While time runs, turns are collected this long for one write, since each write stores the game's row again. */
const COLLECTING_MS = 400;

const FORKED = notice(
  "This game was also played in another tab",
  "from here on, this tab's moves are saved as a game of their own",
  "both games are in the history",
);
const CLEARED = notice(
  "The saved games are gone",
  "the browser's storage for this page has been cleared",
  "a game that was open has been saved again; download a game to keep it whatever the browser does",
);

interface Game {
  row: Row;
  /** `null` until they have been read. */
  turns: string[] | null;
  /** The version that the database had when this tab last looked, and how many of `turns` that has too. */
  storedVersion: string | null;
  storedTurns: number;
}

/** The saved games of one page. Its methods must not overlap, and none of them fails. */
export class Saves {
  private readonly database: Database;
  private readonly games = new Map<number, Game>();
  private readonly rules = new Map<string, string>();
  private placements = "";
  /** What the database has yet to be told. */
  private readonly unsaved = new Set<number>();
  private readonly forgotten = new Set<number>();
  private failure: Failure | null = null;
  private retryAt = 0;
  /** The write that nobody waits for. It stays here if it has failed, until a `save` has dealt with that. */
  private background: { done: Promise<void>; hasFailed: boolean; hurry(): void } | null = null;
  private wasLost = false;
  private hasAskedForPersistence = false;
  /** What the wasm has yet to be told. */
  private news: News | null = null;

  /** What the player has yet to be told. */
  readonly alerts: Alert[] = [];
  /** The games that another tab has played on in, each with the number under which this tab should go on. */
  readonly displaced = new Map<number, number>();

  /** `onLost` is called when it is time for a `refresh`, because the database has been taken away. */
  constructor(
    private mods: string[],
    onLost: () => void,
  ) {
    this.database = new Database(() => {
      this.wasLost = true;
      onLost();
    });
  }

  /** Whether closing the page would lose something, and not just for the moment that a write takes. */
  get isBehind(): boolean {
    return this.failure !== null && this.unsaved.size > 0;
  }

  /** From the next `refresh` on, it has the games of these mods too. */
  addMods(names: string[]): void {
    this.mods = [...new Set([...this.mods, ...names])];
  }

  /** Hands out what the wasm should be told, if anything. */
  takeNews(): News | null {
    const news = this.news && { ...this.news, failure: this.failure };
    this.news = null;
    return news;
  }

  /** Makes everything news again, for a new wasm. */
  repeatNews(): void {
    const rows = [...this.games.values()].map((game) => game.row);
    this.news = { ...noNews(), rows, placements: this.placements };
  }

  /** Takes in the changes of a response, and reads the games that it wants. */
  async accept({ writes, forgotten, wanted, placements }: Changes): Promise<void> {
    for (const { row, first_step, turns, rules } of writes) {
      const game = this.games.get(row.id) ?? { row, turns: null, storedVersion: null, storedTurns: 0 };
      game.row = row;
      game.turns ??= [];
      game.turns.length = first_step;
      for (const turn of turns) game.turns.push(turn);
      game.storedTurns = Math.min(game.storedTurns, first_step);
      if (rules !== null) this.rules.set(row.rules, rules);
      this.games.set(row.id, game);
      this.unsaved.add(row.id);
    }
    for (const id of forgotten) {
      this.games.delete(id);
      this.unsaved.delete(id);
      this.forgotten.add(id);
      this.retryAt = 0;
    }
    if (placements !== null) {
      this.placements = placements;
      // They are only a cache.
      this.database.keepPlacements(placements).catch(() => {});
    }
    if (wanted.length > 0) await this.handOver(wanted);
  }

  /** Stores what has changed. `open` is the game that is being played. */
  async save(open: number | null): Promise<void> {
    await this.finishBackground();
    if (this.unsaved.size + this.forgotten.size === 0 || performance.now() < this.retryAt) return;
    // While the database could not be used, it may have changed in any way.
    await (this.failure ? this.refresh(open) : this.attempt(() => this.write()));
  }

  /** Starts to store what has changed. It waits as `save` does only after a failure, or a conflict with another tab. */
  async saveSoon(open: number | null): Promise<void> {
    if (this.failure || this.background?.hasFailed) return this.save(open);
    if (this.background || this.unsaved.size === 0) return;
    const background = { done: Promise.resolve(), hasFailed: false, hurry: (): void => {} };
    const hurried = new Promise<void>((resolve) => {
      background.hurry = resolve;
    });
    const work = async (): Promise<void> => {
      while (this.unsaved.size > 0 && !background.hasFailed) {
        background.hasFailed = await this.writeGames().then(
          (conflicts) => conflicts.length > 0,
          () => true,
        );
        await Promise.race([hurried, new Promise((resolve) => setTimeout(resolve, COLLECTING_MS))]);
      }
      if (!background.hasFailed) this.background = null;
    };
    this.background = background;
    background.done = work();
  }

  /** Reads what other tabs have saved, and stores what has changed here. Returns whether any row is new or gone. */
  async refresh(open: number | null): Promise<boolean> {
    await this.finishBackground();
    await this.attempt(async () => {
      const { rows, placements } = await this.database.list(this.mods);
      this.takeRows(rows, open);
      if (placements !== this.placements) this.addNews().placements = placements;
      this.placements = placements;
      await this.write();
    });
    return this.news !== null && this.news.rows.length + this.news.removed.length > 0;
  }

  private async finishBackground(): Promise<void> {
    this.background?.hurry();
    await this.background?.done;
    this.background = null;
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    const start = performance.now();
    const failure = await work().then(() => null, failureOf);
    const wait = Math.min(RETRY_FACTOR * (performance.now() - start), LONGEST_RETRY_WAIT_MS);
    this.retryAt = failure ? performance.now() + wait : 0;
    if (failure?.cause !== this.failure?.cause) this.addNews();
    this.failure = failure;
  }

  private takeRows(rows: Row[], open: number | null): void {
    const missing = new Map(this.games);
    for (const row of rows) {
      const known = this.games.get(row.id);
      missing.delete(row.id);
      // If an unsaved game is in conflict, writing it finds that out.
      if (this.unsaved.has(row.id) || this.forgotten.has(row.id)) continue;
      const isSame = row.id === open ? known?.row.version === row.version : isSameRow(known?.row, row);
      if (!isSame) this.adopt(row);
      if (!isSame && row.id === open) this.displaced.set(open, open);
    }
    const gone = [...missing].filter(([, game]) => game.storedVersion !== null);
    for (const [id] of gone) {
      if (id === open) this.unsaved.add(id);
      else if (!this.unsaved.has(id)) this.remove(id);
    }
    if (this.wasLost && gone.length > 0) this.alerts.push(CLEARED);
    this.wasLost = false;
  }

  private async write(): Promise<void> {
    // Deleting has a transaction of its own, since it must work while the storage is too full for the rest.
    if (this.forgotten.size > 0) await this.database.forget([...this.forgotten]);
    this.forgotten.clear();
    while (this.unsaved.size > 0) {
      for (const theirs of await this.writeGames()) {
        const ours = this.games.get(theirs.id);
        this.unsaved.delete(theirs.id);
        if (ours) this.settle(ours, theirs);
      }
    }
  }

  /** Stores the unsaved games as they are now, though they may change meanwhile. Returns the rows in conflict. */
  private async writeGames(): Promise<Row[]> {
    for (const id of this.unsaved) if (!this.games.has(id)) this.unsaved.delete(id);
    const games = [...this.unsaved].flatMap((id) => this.games.get(id) ?? []);
    const copies = games.map((game) => this.whole(game));
    const conflicts = await this.database.write(copies);
    for (const { row, turns } of copies) {
      const game = this.games.get(row.id);
      if (!game || conflicts.some(({ id }) => id === row.id)) continue;
      game.storedVersion = row.version;
      while (game.storedTurns < turns.length && game.turns?.[game.storedTurns] === turns[game.storedTurns]) {
        game.storedTurns += 1;
      }
      if (game.row === row) this.unsaved.delete(row.id);
    }
    if (!this.hasAskedForPersistence) askForPersistence();
    this.hasAskedForPersistence = true;
    return conflicts;
  }

  private whole(game: Game): GameToWrite {
    return { ...game, turns: [...(game.turns ?? [])], rules: this.rules.get(game.row.rules) ?? "" };
  }

  /** The other tab was first, so it keeps the number. Turns that only this tab has are saved under a new one. */
  private settle(ours: Game, theirs: Row): void {
    let id = theirs.id;
    this.adopt(theirs);
    if (ours.storedTurns < (ours.turns?.length ?? 0)) {
      for (id = Date.now(); this.games.has(id); ) id += 1;
      const row = { ...ours.row, id };
      this.games.set(id, { row, turns: ours.turns, storedVersion: null, storedTurns: 0 });
      this.unsaved.add(id);
      this.addNews().rows.push(row);
      // Two new games can have the same number too, which the player need not know.
      if (ours.storedVersion !== null) this.alerts.push(FORKED);
    }
    for (const [from, to] of this.displaced) if (to === theirs.id) this.displaced.set(from, id);
    if (!this.displaced.has(theirs.id)) this.displaced.set(theirs.id, id);
  }

  private async handOver(ids: number[]): Promise<void> {
    const unread = ids.filter((id) => !this.games.get(id)?.turns);
    try {
      if (unread.length > 0) await this.read(unread);
    } catch (error) {
      // The games are left out below, and come back with the first refresh that works.
      this.failure = failureOf(error);
    }
    const news = this.addNews();
    for (const id of ids) {
      const game = this.games.get(id);
      if (game?.turns) {
        news.turns.push([id, game.turns]);
        news.rules[game.row.rules] = this.rules.get(game.row.rules) ?? "";
      } else {
        this.remove(id);
      }
    }
  }

  private async read(ids: number[]): Promise<void> {
    const { games, rules } = await this.database.read(ids);
    for (const { row, turns } of games) this.adopt(row, turns);
    // A damaged text must not replace the good one that an open game would be saved with.
    for (const [key, text] of rules) if (!this.rules.has(key)) this.rules.set(key, text);
  }

  /** Takes the database's row of a game in place of whatever this tab had. */
  private adopt(row: Row, turns: string[] | null = null): void {
    this.games.set(row.id, { row, turns, storedVersion: row.version, storedTurns: turns?.length ?? 0 });
    this.addNews().rows.push(row);
  }

  private remove(id: number): void {
    this.games.delete(id);
    this.addNews().removed.push(id);
  }

  private addNews(): News {
    this.news ??= noNews();
    return this.news;
  }
}

function noNews(): News {
  return { rows: [], removed: [], turns: [], rules: {}, placements: null, failure: null };
}

function isSameRow(one: Row | undefined, other: Row): boolean {
  return one?.checksum === other.checksum && one.format === other.format;
}

function notice(title: string, cause: string, help: string): Alert {
  return { title, error: diagnostic("mistake", cause, help) };
}
