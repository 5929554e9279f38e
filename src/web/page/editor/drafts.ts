// Keeps the edited files in the browser.
//
// A draft is only ever written over by the tab that wrote or read it last. Any other tab, and any other version of the
// mod, gets a draft of its own. So nothing has to be merged, and nothing is lost.

import type { FileContent } from "../protocol.ts";
import { askForPersistence, completion, failureOf, result } from "../storage.ts";
import type { Files, OwnMod } from "./files.ts";

const DATABASE = "tilemod-drafts";
const TABLE = "drafts";
/** Every later release has to read drafts of this format, of which tests/web/fixtures has one. */
const FORMAT = 1;
/** A database that has not opened after this long is done without. */
const PATIENCE_MS = 5000;

/** One record of the database. A later format has to keep `id`, `mod` and `format`, for the sake of older pages. */
export interface StoredDraft {
  id: string;
  format: number;
  /** The name and the fingerprint of the mod in the page that wrote it. */
  mod: string;
  fingerprint: string;
  /** It is new with each write. */
  revision: string;
  /** In milliseconds since 1970. */
  saved_at: number;
  files: Record<string, FileContent>;
}

/** What the editor is told. */
export interface DraftListener {
  /** Why edits are not being kept, or `null` once they are. */
  onOutcome(failure: string | null): void;
  /** Another tab has changed this tab's draft, so this one goes on in a new draft. */
  onFork(): void;
}

/** The drafts of one mod, and the one that this tab writes. */
export class Drafts {
  private connection: Promise<IDBDatabase> | null = null;
  private place = newPlace();
  /** The files that should be in the database, and those that are. */
  private wanted: Files | null = null;
  private written: Files | null = null;
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly mod: OwnMod,
    private readonly listener: DraftListener,
  ) {
    window.addEventListener("beforeunload", (event) => this.isBehind && event.preventDefault());
  }

  /** Whether closing the page would lose an edit. */
  get isBehind(): boolean {
    return this.wanted !== this.written;
  }

  /** The drafts of this mod that this tab is not writing, newest first. A failure goes to the listener. */
  async others(): Promise<StoredDraft[]> {
    let all: StoredDraft[] = [];
    await this.attempt("readonly", async (table) => {
      all = await result(table.index("mod").getAll(this.mod.name));
    });
    return all.filter(({ id }) => id !== this.place.id).sort((one, other) => other.saved_at - one.saved_at);
  }

  /** Whether `draft` was begun from the very files that this page has. */
  isOfThisPage(draft: StoredDraft): boolean {
    return draft.fingerprint === this.mod.fingerprint;
  }

  /** Makes later edits go into `draft`. That of another page is left as it is, and they go into a new one. */
  goOnWith(draft: StoredDraft): void {
    this.wanted = this.written = filesOf(draft);
    this.place = this.isOfThisPage(draft) ? { id: draft.id, revision: draft.revision } : newPlace();
  }

  /** Stores `files`. Of the edits that come while a write is under way, only the last is written. */
  keep(files: Files): void {
    if (!this.written) askForPersistence();
    this.wanted = files;
    this.queue = this.queue.then(() => this.write());
  }

  /** Deletes `draft`, or without it this tab's, unless another tab has changed it since. */
  async discard(draft?: StoredDraft): Promise<void> {
    await this.queue;
    const { id, revision } = draft ?? this.place;
    if (!draft) [this.place, this.wanted, this.written] = [newPlace(), null, null];
    await this.attempt("readwrite", async (table) => {
      if ((await result(table.get(id)))?.revision === revision) table.delete(id);
    });
  }

  private async write(): Promise<void> {
    const files = this.wanted;
    if (!files || !this.isBehind) return;
    const place = newPlace();
    const isWritten = await this.attempt("readwrite", async (table) => {
      const stored: StoredDraft | undefined = await result(table.get(this.place.id));
      if (!stored || stored.revision === this.place.revision) place.id = this.place.id;
      const { name: mod, fingerprint } = this.mod;
      const details = { format: FORMAT, mod, fingerprint, saved_at: Date.now() };
      table.put({ ...place, ...details, files: Object.fromEntries(files) } satisfies StoredDraft);
    });
    if (!isWritten) return;
    if (place.id !== this.place.id) this.listener.onFork();
    [this.place, this.written] = [place, files];
    this.listener.onOutcome(null);
  }

  /** Returns whether `work` has been committed. */
  private async attempt(
    mode: IDBTransactionMode,
    work: (table: IDBObjectStore) => Promise<void>,
  ): Promise<boolean> {
    try {
      this.connection ??= this.connect();
      const transaction = (await this.connection).transaction(TABLE, mode);
      await Promise.all([completion(transaction), work(transaction.objectStore(TABLE))]);
      return true;
    } catch (error) {
      this.connection?.then((database) => database.close()).catch(() => {});
      this.connection = null;
      this.listener.onOutcome(failureOf(error).cause);
      return false;
    }
  }

  private async connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = (): void => {
      request.result.createObjectStore(TABLE, { keyPath: "id" }).createIndex("mod", "mod");
    };
    const timeout = new Promise<never>((_, reject) => {
      setTimeout(reject, PATIENCE_MS, new Error("it does not answer"));
    });
    const database = await Promise.race([result(request), timeout]);
    // The storage is being cleared, so the files on the screen are the only copy.
    const writeAgain = (): void => {
      database.close();
      [this.connection, this.written] = [null, null];
      if (this.wanted) this.keep(this.wanted);
    };
    database.onclose = writeAgain;
    database.onversionchange = writeAgain;
    return database;
  }
}

/** The files of `draft`, or `null` if it is damaged or from a newer page. */
export function filesOf({ format, files }: StoredDraft): Files | null {
  const entries = Object.entries(files ?? {});
  const isWhole = entries.every(([, it]) => typeof it === "string" || typeof it?.base64 === "string");
  return format === FORMAT && entries.length > 0 && isWhole ? new Map(entries) : null;
}

function newPlace(): Pick<StoredDraft, "id" | "revision"> {
  const token = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");
  return { id: token(), revision: token() };
}
