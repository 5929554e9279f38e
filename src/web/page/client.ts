// What the page's screens talk to. It keeps requests in order, and does all that a session needs between them: ticks,
// the bot's thinking, and starting again if the wasm dies.

import type { Alert, Calls, Launch, Listing, Reply, Request, Update } from "./protocol.ts";
import { pageDataText, Runtime, RuntimeError } from "./runtime.ts";

/** The kinds of request that a screen may make. The client makes the others. */
export type Asked = Exclude<keyof Calls, "start" | "tick" | "advice" | "think">;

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
type Move = "command" | "gesture" | "tick" | "advice";

interface OpenSession {
  isAnimated: boolean;
  update: Update;
  /** Whether it was opened again after a death, and the player has done nothing since. */
  isJustRecovered: boolean;
}

/** The page's games, and the one session in which they are played. */
export class Client {
  private runtime = new Runtime();
  private listings: Listing[] = [];
  private session: OpenSession | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private deaths = 0;
  private readonly listeners = new Set<Listener>();
  private tickTimer: number | undefined;
  private botRuntime: Runtime | null = null;
  /** The job whose answer the session waits for. */
  private botJob: { isAnswered: boolean } | null = null;

  private constructor() {}

  /** Starts the wasm with the page's games. It rejects with an `AlertError`. */
  static async start(): Promise<Client> {
    const client = new Client();
    await client.startRuntime().catch((error: unknown) => {
      throw new AlertError(alertOf(error));
    });
    return client;
  }

  /** The page's games. */
  get games(): Listing[] {
    return this.listings;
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
      // Keys that were pressed while the mod was stuck would most likely get it stuck again.
      const isOutdated = isMove(request.type) && this.deaths !== deaths;
      const reply =
        isOutdated && this.session ? this.session.update : await this.carryOut(request as Request);
      return reply as Reply<Kind>;
    });
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async carryOut(request: Request): Promise<unknown> {
    try {
      if (this.runtime.isDead) await this.startRuntime();
      if (request.type === "open") return await this.open(request.launch, request.is_animated, []);
      if (request.type === "close") this.endSession();
      if (this.session && (request.type === "command" || request.type === "gesture")) {
        this.session.isJustRecovered = false;
      }
      const reply = await this.call(request);
      if (isMove(request.type)) this.publish(reply as Update);
      return reply;
    } catch (error) {
      if (!(error instanceof RuntimeError)) throw error;
      this.deaths += 1;
      // The answer to a move is an update, which has the alert. Any other request reports it by failing.
      await this.recover(alertOf(error), isMove(request.type));
      if (isMove(request.type) && this.session) return this.session.update;
      throw new AlertError(alertOf(error));
    }
  }

  private async call<Kind extends keyof Calls>(request: Request<Kind>): Promise<Reply<Kind>> {
    const response = await this.runtime.call(request);
    if ("error" in response) throw new AlertError(response.error);
    return response.reply;
  }

  private async startRuntime(): Promise<void> {
    if (this.runtime.isDead) this.runtime = new Runtime();
    this.listings = await this.call<"start">({ type: "start", games: pageDataText() });
  }

  private async open(launch: Launch, isAnimated: boolean, alerts: Alert[]): Promise<Update> {
    this.endSession();
    const update = await this.call<"open">({ type: "open", launch, is_animated: isAnimated });
    update.alerts.unshift(...alerts);
    this.session = { isAnimated, update, isJustRecovered: false };
    this.publish(update);
    return update;
  }

  private endSession(): void {
    this.session = null;
    clearTimeout(this.tickTimer);
    this.dropBotJob();
  }

  /** Opens the game again in a new runtime, where it stood before the request that killed the old one. */
  private async recover(alert: Alert, isShown: boolean): Promise<void> {
    const session = this.session;
    if (!session) return;
    try {
      // What killed it twice without the player's doing would kill it for ever.
      if (session.isJustRecovered) throw new AlertError(alert);
      await this.startRuntime();
      await this.open(launchOf(session.update), session.isAnimated, isShown ? [alert] : []);
      if (this.session) this.session.isJustRecovered = true;
    } catch (error) {
      this.endSession();
      for (const listener of this.listeners) listener.onSessionLost?.(alertOf(error));
    }
  }

  private publish(update: Update): void {
    if (!this.session) return;
    this.session.update = update;
    clearTimeout(this.tickTimer);
    if (update.next_tick !== null) {
      const isDue = (): boolean => this.session?.update === update;
      const tick = (): void => this.moveIf(isDue, { type: "tick" });
      this.tickTimer = window.setTimeout(tick, Math.ceil(update.next_tick));
    }
    if (update.bot_job !== null || !update.is_waiting_for_bot) this.dropBotJob();
    if (update.bot_job !== null) void this.think(update.bot_job);
    for (const listener of this.listeners) listener.onUpdate?.(update);
  }

  /** Makes one of the client's own moves, unless the requests that are ahead of it make it pointless. */
  private moveIf(isWanted: () => boolean, request: Request<Move>): void {
    const move = this.enqueue(async () => isWanted() && this.carryOut(request));
    // It can only fail by losing the session, which the listeners have been told.
    move.catch(() => {});
  }

  private async think(text: string): Promise<void> {
    const job = { isAnswered: false };
    this.botJob = job;
    if (!this.botRuntime || this.botRuntime.isDead) this.botRuntime = new Runtime();
    const response = await this.botRuntime
      .call<"think">({ type: "think", job: text })
      .catch((error: unknown) => ({ error: alertOf(error) }));
    job.isAnswered = true;
    const advice = "error" in response ? { Err: response.error.error } : { Ok: response.reply };
    this.moveIf(() => this.botJob === job, { type: "advice", advice });
  }

  /** A bot that is idle is kept, because it remembers its plan. */
  private dropBotJob(): void {
    if (this.botJob && !this.botJob.isAnswered) this.botRuntime?.terminate();
    this.botJob = null;
  }
}

function isMove(kind: keyof Calls): kind is Move {
  return kind === "command" || kind === "gesture" || kind === "tick" || kind === "advice";
}

/** A game without a turn is not saved, but its seed deals it again. */
function launchOf({ view, choice }: Update): Launch {
  if (view.id !== null) return { saved: view.id };
  return view.is_daily ? { daily: choice.game } : { play: { choice, is_new: true, seed: String(view.seed) } };
}

function alertOf(error: unknown): Alert {
  if (error instanceof AlertError) return error.alert;
  if (!(error instanceof RuntimeError)) throw error;
  return {
    title: error.reason === "stuck" ? "The mod failed" : "tilemod has stopped",
    error: error.diagnostic,
  };
}
