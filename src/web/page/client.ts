// What the page's screens talk to. It keeps requests in order, and does all that a session needs between them: ticks,
// the bot's thinking, saving, and starting again if the wasm dies.

import { Bot } from "./bot.ts";
import {
  type Alert,
  type Calls,
  isTicking,
  type Launch,
  type Listing,
  type PageData,
  type Reply,
  type Request,
  type Update,
} from "./protocol.ts";
import { pageDataText, Runtime, RuntimeError } from "./runtime.ts";
import { Saves } from "./saves.ts";

/** The kinds of request that a screen may make. The client makes the others. */
export type Asked = Exclude<keyof Calls, "start" | "news" | "tick" | "reload" | "advice" | "think">;

/** What a screen can be told without asking. */
export interface Listener {
  /** Every update of the session, in order, also those that `ask` returns. */
  onUpdate?(update: Update): void;
  /** The session has ended by itself, and cannot be opened again. */
  onSessionLost?(alert: Alert): void;
  /** Another tab has changed the saved games, so a menu should ask again. */
  onSavesChanged?(): void;
}

/** Why a request failed, in words for the player. */
export class AlertError extends Error {
  constructor(readonly alert: Alert) {
    super(alert.error.cause);
  }
}

/** The requests that play in the open session. */
type Move = "command" | "gesture" | "change_cosmetic" | "tick" | "reload" | "advice";

interface OpenSession {
  isAnimated: boolean;
  update: Update;
  reopen: Launch;
  /** Whether it was opened again after a death, and the player has done nothing since. */
  isJustRecovered: boolean;
}

/** The page's games, and the one session in which they are played. */
export class Client {
  /** The page's games. */
  games: Listing[] = [];
  private runtime = new Runtime();
  private readonly saves: Saves;
  private readonly bot = new Bot();
  private readonly listeners = new Set<Listener>();
  private session: OpenSession | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private deaths = 0;
  private tickTimer: number | undefined;
  /** When the latest request was made, by `performance.now()`. */
  private askedAt = 0;

  /** `data` is the data block that the games come from. */
  private constructor(private data: string) {
    const refresh = (): void => this.inBackground(() => this.refresh());
    const names = (JSON.parse(data) as PageData).games.map((game) => game.variant.mod);
    this.saves = new Saves(names, refresh);
    // The saved games are read while the wasm is still being compiled.
    refresh();
    window.addEventListener("focus", refresh);
    document.addEventListener("visibilitychange", () => document.hidden || refresh());
    window.addEventListener("beforeunload", (event) => this.saves.isBehind && event.preventDefault());
  }

  /** Starts the wasm with the page's games. It rejects with an `AlertError`. */
  static async start(data = pageDataText()): Promise<Client> {
    try {
      const client = new Client(data);
      client.games = await startGames(client.runtime, data);
      return client;
    } catch (error) {
      throw new AlertError(alertOf(error));
    }
  }

  /** Adds a listener, and returns the function that removes it. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Makes a request after all earlier ones. It rejects with an `AlertError`. */
  ask<Kind extends Asked>(request: { type: Kind } & Calls[Kind]["takes"]): Promise<Reply<Kind>> {
    const deaths = this.deaths;
    return this.enqueue(async () => {
      if (this.session && isMove(request.type)) {
        // Keys that were pressed while the mod was stuck would most likely get it stuck again.
        if (this.deaths !== deaths) return this.session.update as Reply<Kind>;
        this.session.isJustRecovered = false;
      }
      return (await this.carryOut(request as Request)) as Reply<Kind>;
    });
  }

  /** Switches to the edited game in the data block `data`. Returns the update of the open session, if there is one. */
  replaceGame(data: string): Promise<Update | null> {
    return this.enqueue(async () => {
      this.data = data;
      await this.tellNews();
      this.games = await startGames(this.runtime, data);
      this.saves.addMods(this.games.map((game) => game.name));
      await this.refresh();
      if (this.session) {
        this.session.isJustRecovered = false;
        // If this loses the session, the listeners have been told.
        await this.carryOut({ type: "reload" }).catch(alertOf);
      }
      return this.session?.update ?? null;
    });
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /** For the client's own work. If that loses the session, the listeners have been told. */
  private inBackground(work: () => Promise<unknown>): void {
    this.enqueue(work).catch((error: unknown) => error instanceof AlertError || reportError(error));
  }

  private async carryOut(request: Request): Promise<unknown> {
    try {
      await this.tellNews();
      if (request.type === "open") return await this.open(request.launch, request.is_animated);
      if (request.type === "close") this.endSession();
      const reply = await this.call(request);
      if (isMove(request.type)) this.publish(reply as Update);
      await this.followSaves();
      return reply;
    } catch (error) {
      if (!(error instanceof RuntimeError)) throw error;
      // The answer to a move is an update, which has the alert. Any other request reports it by failing.
      await this.recover(alertOf(error), isMove(request.type));
      if (isMove(request.type) && this.session) return this.session.update;
      throw new AlertError(alertOf(error));
    }
  }

  /**
   * Has the wasm answer a request, and saves what that has changed. So a turn is saved before it is shown, except while
   * ticks are being played: neither those nor the keys between them can wait for a disk.
   */
  private async call<Kind extends keyof Calls>(request: Request<Kind>): Promise<Reply<Kind>> {
    this.askedAt = performance.now();
    let response = await this.runtime.call(request);
    await this.saves.accept(response.changes);
    // A move cannot be made twice. All that it can lack is old records, and the next update has those.
    while (response.changes.wanted.length > 0 && !isMove(request.type)) {
      await this.tellNews();
      response = await this.runtime.call(request);
      await this.saves.accept(response.changes);
    }
    const update = isMove(request.type) && "reply" in response ? (response.reply as Update) : null;
    const isUrgent = update !== null && isTicking(update.view);
    await (isUrgent ? this.saves.saveSoon(this.openId) : this.saves.save(this.openId));
    if ("error" in response) throw new AlertError(response.error);
    return response.reply;
  }

  /** Brings the wasm up to date, or starts a new one. Returns whether there was anything to tell. */
  private async tellNews(): Promise<boolean> {
    // If a session has died with the runtime, its next call fails, and that recovers it.
    if (this.runtime.isDead && !this.session) {
      this.runtime = new Runtime();
      this.saves.repeatNews();
      await startGames(this.runtime, this.data);
    }
    const news = this.saves.takeNews();
    if (news) await this.runtime.call<"news">({ type: "news", news });
    return news !== null;
  }

  /** Lets the session show what has become of the saved games. */
  private async followSaves(): Promise<void> {
    const session = this.session;
    const id = this.openId === null ? undefined : this.saves.displaced.get(this.openId);
    this.saves.displaced.clear();
    if (session && id !== undefined) {
      // The session stands in a game that is no longer its own, so what it writes as it closes is dropped.
      await this.runtime.call<"close">({ type: "close" });
      await this.reopen(session, { saved: id });
    } else if ((await this.tellNews()) && session) {
      this.publish(await this.call<"tick">({ type: "tick" }));
      await this.followSaves();
    }
  }

  private async refresh(): Promise<void> {
    const hasChanged = await this.saves.refresh(this.openId);
    try {
      await this.followSaves();
    } catch (error) {
      await this.recover(alertOf(error), true);
    }
    if (hasChanged) for (const listener of this.listeners) listener.onSavesChanged?.();
  }

  private get openId(): number | null {
    return this.session?.update.view.id ?? null;
  }

  private async open(launch: Launch, isAnimated: boolean): Promise<Update> {
    this.endSession();
    const update = await this.call<"open">({ type: "open", launch, is_animated: isAnimated });
    this.session = { isAnimated, update, reopen: launch, isJustRecovered: false };
    this.publish(update);
    await this.followSaves();
    return update;
  }

  private endSession(): void {
    this.session = null;
    clearTimeout(this.tickTimer);
    this.bot.dropJob();
  }

  /** Opens the game again in a new runtime, where it stood before the request that killed the old one. */
  private async recover(alert: Alert, isShown: boolean): Promise<void> {
    const session = this.session;
    this.deaths += 1;
    // What has killed it twice without the player's doing would kill it for ever.
    if (session?.isJustRecovered) return this.loseSession(alert);
    if (!session) return;
    if (isShown) this.saves.alerts.push(alert);
    await this.reopen(session, session.reopen);
    if (this.session) this.session.isJustRecovered = true;
  }

  private async reopen(session: OpenSession, launch: Launch): Promise<void> {
    this.endSession();
    try {
      await this.tellNews();
      await this.open(launch, session.isAnimated);
      if (session.update.view.is_paused) {
        this.publish(await this.call<"command">({ type: "command", command: "pause" }));
      }
    } catch (error) {
      this.loseSession(alertOf(error));
    }
  }

  private loseSession(alert: Alert): void {
    this.endSession();
    for (const listener of this.listeners) listener.onSessionLost?.(alert);
  }

  private publish(update: Update): void {
    if (!this.session) return;
    this.session.update = update;
    this.session.reopen = update.reopen ?? this.session.reopen;
    update.alerts.unshift(...this.saves.alerts.splice(0));
    clearTimeout(this.tickTimer);
    if (update.next_tick !== null) {
      const tick = (): void => this.moveIf(() => this.session?.update === update, { type: "tick" });
      // The session counts from the request, and some of that time has gone already.
      this.tickTimer = window.setTimeout(
        tick,
        Math.ceil(this.askedAt + update.next_tick - performance.now()),
      );
    }
    if (!update.is_waiting_for_bot) this.bot.dropJob();
    if (update.bot_job !== null) void this.consultBot(update.bot_job);
    for (const listener of this.listeners) listener.onUpdate?.(update);
  }

  private async consultBot(job: string): Promise<void> {
    const { advice, isWanted } = await this.bot.think(job);
    this.moveIf(isWanted, { type: "advice", advice });
  }

  /** Makes one of the client's own moves, unless the requests that are ahead of it make it pointless. */
  private moveIf(isWanted: () => boolean, request: Request<Move>): void {
    this.inBackground(async () => isWanted() && this.carryOut(request));
  }
}

async function startGames(runtime: Runtime, games: string): Promise<Listing[]> {
  const response = await runtime.call<"start">({ type: "start", games });
  if ("error" in response) throw new AlertError(response.error);
  return response.reply;
}

function isMove(kind: keyof Calls): kind is Move {
  return ["command", "gesture", "change_cosmetic", "tick", "reload", "advice"].includes(kind);
}

function alertOf(error: unknown): Alert {
  if (error instanceof AlertError) return error.alert;
  if (!(error instanceof RuntimeError)) throw error;
  const title = error.reason === "stuck" ? "The mod failed" : "tilemod has stopped";
  return { title, error: error.diagnostic };
}
