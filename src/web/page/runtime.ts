// The page's side of the wasm. Each instance lives in a worker of its own, so that a mod can never freeze the page.

import {
  type Calls,
  type Diagnostic,
  diagnostic,
  type Message,
  type PageData,
  type Request,
  type Response,
  type Time,
} from "./protocol.ts";
import type { FromWorker, ToWorker } from "./worker.ts";

/** `worker.ts` as one script. The build defines it. */
declare const WORKER_SOURCE: string;

/**
 * A running mod gives several signs of life a second. Its silence is counted in timer calls, not read off a clock,
 * because a clock would go on while the browser has frozen the page and its workers.
 */
const CHECK_INTERVAL_MS = 250;
const MAX_SILENT_CHECKS = 22;

/** Why a runtime is dead, and so cannot answer. */
export class RuntimeError extends Error {
  constructor(
    /** `stuck` is a mod that could not be interrupted. `crashed` is a panic, a trap, or a failure to start. */
    readonly reason: "stuck" | "crashed" | "terminated",
    readonly diagnostic: Diagnostic,
  ) {
    super(diagnostic.cause);
  }
}

interface PendingCall {
  resolve(response: string): void;
  reject(error: RuntimeError): void;
}

/** One instance of the wasm. It answers its calls in order. */
export class Runtime {
  private readonly worker = new Worker(workerAddress());
  private readonly isReady: Promise<void>;
  private readonly pending: PendingCall[] = [];
  private death: RuntimeError | null = null;
  private watchdog: number | undefined;
  private silentChecks = 0;

  constructor() {
    this.worker.onmessage = (event: MessageEvent<FromWorker>): void => this.receive(event.data);
    this.worker.onerror = (event: ErrorEvent): void => this.die(crash(event.message ?? "no worker starts"));
    this.isReady = compiledModule()
      .then((module) => this.post({ module }))
      .catch((error: unknown) => this.die(cannotStart(error)));
  }

  /** Whether every call would be rejected. */
  get isDead(): boolean {
    return this.death !== null;
  }

  /** Sends a request, with the time. If the runtime dies first, or is dead, it rejects with a `RuntimeError`. */
  async call<Kind extends keyof Calls>(request: Request<Kind>): Promise<Response<Kind>> {
    const message: Message<Kind> = { request, time: currentTime() };
    await this.isReady;
    if (this.death) throw this.death;
    const response = new Promise<string>((resolve, reject) => this.pending.push({ resolve, reject }));
    this.post({ message: JSON.stringify(message) });
    return JSON.parse(await response);
  }

  /** Stops the worker, whatever it is doing, and rejects the calls that are under way. */
  terminate(): void {
    this.die(
      new RuntimeError("terminated", diagnostic("interruption", "the answer is no longer needed", null)),
    );
  }

  private post(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private receive(message: FromWorker): void {
    if (this.death) return;
    this.silentChecks = 0;
    if (message.type === "response") {
      clearInterval(this.watchdog);
      this.pending.shift()?.resolve(message.response);
    } else if (message.type === "running") {
      this.watch(message.ifStuck);
    } else if (message.type === "crashed") {
      this.die(crash(message.why));
    }
  }

  private watch(ifStuck: string): void {
    clearInterval(this.watchdog);
    this.watchdog = window.setInterval(() => {
      this.silentChecks += 1;
      if (this.silentChecks > MAX_SILENT_CHECKS) this.die(new RuntimeError("stuck", JSON.parse(ifStuck)));
    }, CHECK_INTERVAL_MS);
  }

  private die(error: RuntimeError): void {
    this.death ??= error;
    this.worker.terminate();
    clearInterval(this.watchdog);
    for (const call of this.pending.splice(0)) call.reject(this.death);
  }
}

/** The text of the page's data block, which the request `start` takes. */
export function pageDataText(): string {
  return blockText("tilemod-data");
}

/** The page's data block. */
export function pageData(): PageData {
  return JSON.parse(pageDataText());
}

/** The text in one of the page's elements. */
export function blockText(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

let address: string | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

function workerAddress(): string {
  address ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  return address;
}

/** All runtimes share one module, so that only the first has to wait for it. */
function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= compile(blockText("tilemod-runtime"));
  return compiled;
}

async function compile(base64: string): Promise<WebAssembly.Module> {
  const characters = atob(base64);
  const gzip = new Uint8Array(characters.length);
  for (let index = 0; index < gzip.length; index++) gzip[index] = characters.charCodeAt(index);
  const wasm = new globalThis.Response(gzip).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new globalThis.Response(wasm).arrayBuffer());
}

function currentTime(): Time {
  const date = new Date();
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return { now: date.getTime(), uptime: performance.now(), today: local.toISOString().slice(0, 10) };
}

function crash(why: string): RuntimeError {
  const help = "the browser may be short of memory; if not, this is a bug in tilemod";
  return new RuntimeError("crashed", diagnostic("interruption", `tilemod has crashed: ${why}`, help));
}

function cannotStart(error: unknown): RuntimeError {
  const help = "open the page in a current browser with WebAssembly switched on, or fetch the page again";
  return new RuntimeError("crashed", diagnostic("interruption", `the game cannot start: ${error}`, help));
}
