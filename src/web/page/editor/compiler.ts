// Asks the wasm about a draft. Each question gets a worker of its own, so a runaway edit holds up nothing else.

import type { Build, Calls, Diagnostic, Draft, Reply, Request, Verdict } from "../protocol.ts";
import { pageDataText, type Runtime, type RuntimeError } from "../runtime.ts";
import type { Files } from "./files.ts";

/** An answer, or why there is none. */
export type Outcome<T> = { reply: T } | { error: Diagnostic };

/** Builds and checks drafts. None of its methods rejects. */
export class Compiler {
  constructor(private readonly newRuntime: () => Runtime) {}

  /** Loads the mod and starts a game of it. Gives the data block of its page. */
  build(files: Files, hasEditor: boolean, signal?: AbortSignal): Promise<Outcome<Build>> {
    return this.ask<"build">({ type: "build", draft: draftOf(files), has_editor: hasEditor }, signal);
  }

  /** Does what `tilemod check` does. */
  check(files: Files, signal?: AbortSignal): Promise<Outcome<Verdict>> {
    return this.ask<"check">({ type: "check", draft: draftOf(files) }, signal);
  }

  /** Fails if a file cannot have this name beside the `others`. */
  checkName(name: string, others: string[]): Promise<Outcome<null>> {
    return this.ask<"check_name">({ type: "check_name", name, others });
  }

  private async ask<Kind extends keyof Calls>(
    request: Request<Kind>,
    signal?: AbortSignal,
  ): Promise<Outcome<Reply<Kind>>> {
    const runtime = this.newRuntime();
    signal?.addEventListener("abort", () => runtime.terminate());
    try {
      const response = await runtime.call(request);
      return "error" in response ? { error: response.error.error } : { reply: response.reply };
    } catch (error) {
      return { error: (error as RuntimeError).diagnostic };
    } finally {
      runtime.terminate();
    }
  }
}

function draftOf(files: Files): Draft {
  return { page: pageDataText(), files: Object.fromEntries(files) };
}
