// The worker that runs one instance of the wasm, and provides what `src/browser.rs` and `src/web/lua/lua.c` import.

/** The module comes first. Each message after it is JSON, and gets one response. */
export type ToWorker = { module: WebAssembly.Module } | { message: string };

export type FromWorker =
  | { type: "response"; response: string }
  /** A mod's code is about to run. `ifStuck` is the diagnostic, as JSON, for if nothing more is heard. */
  | { type: "running"; ifStuck: string }
  | { type: "alive" }
  | { type: "crashed"; why: string };

interface Exports {
  memory: WebAssembly.Memory;
  /** Makes room for a message of `length` bytes, and returns its address. */
  reserve(length: number): number;
  answer(address: number, length: number): void;
  run_protected(call: number): void;
}

const SIGN_OF_LIFE_INTERVAL_MS = 200;

/** Lua's errors travel as this exception, which is how C's `longjmp` is done without WebAssembly's own exceptions. */
const LUA_ERROR = Symbol("Lua error");

/** The C library refers to these for a message on `stderr` that Lua never causes. Each answers "bad file". */
const NO_FILES = { fd_close: (): number => 8, fd_seek: (): number => 8, fd_write: (): number => 8 };

function post(message: FromWorker): void {
  postMessage(message);
}

/** Returns a function that hands a message to a new instance. */
async function instantiate(module: WebAssembly.Module): Promise<(message: string) => void> {
  const decoder = new TextDecoder();
  // An address above 2 GiB arrives as a negative number.
  const bytes = (address: number, length: number): Uint8Array =>
    new Uint8Array(wasm.memory.buffer, address >>> 0, length);
  const text = (address: number, length: number): string => decoder.decode(bytes(address, length));
  let lastSignOfLife = 0;

  const browser = {
    now(): number {
      const now = Date.now();
      if (Math.abs(now - lastSignOfLife) > SIGN_OF_LIFE_INTERVAL_MS) {
        lastSignOfLife = now;
        post({ type: "alive" });
      }
      return now;
    },
    utc_offset(time: number): number {
      return -60 * new Date(time).getTimezoneOffset();
    },
    fill_random(address: number, length: number): void {
      bytes(address, length).set(crypto.getRandomValues(new Uint8Array(length)));
    },
    running(address: number, length: number): void {
      post({ type: "running", ifStuck: text(address, length) });
    },
    respond(address: number, length: number): void {
      post({ type: "response", response: text(address, length) });
    },
    crash(address: number, length: number): never {
      throw new Error(text(address, length));
    },
    lua_try(call: number): void {
      try {
        wasm.run_protected(call);
      } catch (error) {
        if (error !== LUA_ERROR) throw error;
      }
    },
    lua_throw(): never {
      throw LUA_ERROR;
    },
  };
  const imports = { browser, wasi_snapshot_preview1: NO_FILES };
  const wasm = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;

  return (message: string): void => {
    const encoded = new TextEncoder().encode(message);
    const address = wasm.reserve(encoded.length);
    bytes(address, encoded.length).set(encoded);
    wasm.answer(address, encoded.length);
  };
}

let instance: ReturnType<typeof instantiate> | undefined;

addEventListener("message", async ({ data }: MessageEvent<ToWorker>): Promise<void> => {
  try {
    if ("module" in data) {
      instance = instantiate(data.module);
      await instance;
    } else {
      (await instance)?.(data.message);
    }
  } catch (error) {
    post({ type: "crashed", why: error instanceof Error ? error.message : String(error) });
  }
});
