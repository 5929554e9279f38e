// The bot thinks in a worker of its own, so that the player never waits for it.

import type { Calls } from "./protocol.ts";
import { Runtime, RuntimeError } from "./runtime.ts";

export type Advice = Calls["advice"]["takes"]["advice"];

/** A worker that has run out of memory may well succeed when it starts afresh. */
const MOST_CRASHES = 1;

/** Answers one job at a time. Its worker starts with the first job. */
export class Bot {
  private runtime: Runtime | null = null;
  private job: { isAnswered: boolean } | null = null;

  /** Thinks about `job` in place of any other. `isWanted` says whether that is still the latest. */
  async think(text: string): Promise<{ advice: Advice; isWanted(): boolean }> {
    this.dropJob();
    const job = { isAnswered: false };
    this.job = job;
    const advice = await this.adviceOn(text, MOST_CRASHES);
    job.isAnswered = true;
    return { advice, isWanted: (): boolean => this.job === job };
  }

  /** Ends the worker if it is still thinking. An idle one is kept, because it remembers its plan. */
  dropJob(): void {
    if (this.job && !this.job.isAnswered) this.runtime?.terminate();
    this.job = null;
  }

  private async adviceOn(job: string, crashesLeft: number): Promise<Advice> {
    if (!this.runtime || this.runtime.isDead) this.runtime = new Runtime();
    try {
      const response = await this.runtime.call<"think">({ type: "think", job });
      return "error" in response ? { Err: response.error.error } : { Ok: response.reply };
    } catch (error) {
      if (!(error instanceof RuntimeError)) throw error;
      const isWorthRetrying = error.reason === "crashed" && crashesLeft > 0;
      return isWorthRetrying ? this.adviceOn(job, crashesLeft - 1) : { Err: error.diagnostic };
    }
  }
}
