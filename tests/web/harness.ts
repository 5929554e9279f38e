// Writes pages with the real binary, and opens them in Chromium.
//
// The binary is target/debug/tilemod, or else what TILEMOD names. The browser is the `chromium` on PATH, or else what
// CHROMIUM names.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { Tab } from "./tab.ts";

export const BUNDLED_GAMES = readdirSync("mods").filter((name) => existsSync(`mods/${name}/mod.toml`));

export const PHONE: BrowserContextOptions = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};
export const DESKTOP: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };

const BINARY = resolve(process.env.TILEMOD ?? "target/debug/tilemod");
/** Nothing should take nearly this long. It leaves room for a busy machine. */
const TIMEOUT_MS = 60_000;

/** What a test's context offers for cleaning up. */
export interface Owner {
  after(cleanUp: () => unknown): void;
}

/** What the tests read of a reply of `--json`. */
interface LineReply {
  hint?: string | null;
  won: boolean;
  pace?: number | null;
}

/** A folder in which the binary runs, with a home of its own. It is removed when its owner ends. */
export class Scratch {
  private readonly folder = mkdtempSync(join(tmpdir(), "tilemod-"));

  constructor(private readonly owner: Owner) {
    owner.after(() => rmSync(this.folder, { recursive: true }));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** Writes the mod `mine`: a small 2048 that spawns only 2s, with `hooks` from line 4 of its script. */
  writeMod(manifest: string, hooks: string): void {
    const base = [
      "local rules = {}",
      "function rules.spawn() return 2 end",
      "function rules.merge(a, b) if a == b then return a + b end end",
    ];
    this.write("mods/mine/mod.toml", `api = 1\n${manifest}\n`);
    this.write("mods/mine/rules.lua", [...base, hooks, "return rules\n"].join("\n"));
  }

  /** Writes the mod `mine` with nothing but this manifest and these hooks. Its board starts empty. */
  writeBareMod(manifest: string, hooks: string): void {
    this.write("mods/mine/mod.toml", `api = 3\n${manifest}\n`);
    this.write(
      "mods/mine/rules.lua",
      `local rules = {}\nfunction rules.setup() end\n${hooks}\nreturn rules\n`,
    );
  }

  /** Runs the binary, which has to succeed, and returns its output. */
  run(args: string[], input = ""): string {
    const env = { ...process.env, TILEMOD_HOME: this.path("home") };
    const ran = spawnSync(BINARY, args, {
      cwd: this.folder,
      env,
      input,
      encoding: "utf8",
      maxBuffer: 1 << 30,
    });
    assert.equal(ran.status, 0, `tilemod ${args.join(" ")}: ${ran.error ?? ran.stderr + ran.stdout}`);
    return ran.stdout;
  }

  /** The binary's reply to the last of these commands. */
  replyAfter(game: string, seed: string, commands: string[]): LineReply {
    const replies = this.run(["--mod", game, "--seed", seed, "--json"], commands.join("\n"));
    return JSON.parse(replies.trim().split("\n").at(-1) ?? "");
  }

  /** The inputs that the binary's hints suggest, one after another, until there are `turns` or the game is decided. */
  hintedInputs(game: string, seed: string, turns: number): string[] {
    const inputs: string[] = [];
    while (inputs.length < turns) {
      const { hint, won } = this.replyAfter(game, seed, [...inputs, "hint"]);
      if (won || !hint) break;
      inputs.push(hint);
    }
    return inputs;
  }

  /** Runs `tilemod web` with these arguments, and returns the page's file:// address. Each call replaces the page. */
  page(...args: string[]): string {
    this.run(["web", ...args, "-o", "page.html"]);
    return pathToFileURL(this.path("page.html")).href;
  }

  /** Serves the page as a static host would, and returns its address. */
  async serve(): Promise<string> {
    const server = createServer((_, response) => {
      response.writeHead(200, { "content-type": "text/html" }).end(this.read("page.html"));
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    this.owner.after(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/page.html`;
  }
}

/** A Chromium that starts when it is first needed. Make one for a whole file: `new Chromium({ after })`. */
export class Chromium {
  private browser: Promise<Browser> | undefined;

  constructor(owner: Owner) {
    owner.after(async () => (await this.browser)?.close());
  }

  /** Opens `address` with a fresh profile, and waits for its game or menu. */
  async open(owner: Owner, address: string, device = DESKTOP): Promise<Tab> {
    const tab = await this.blankTab(owner, device);
    await tab.goTo(address);
    return tab;
  }

  /** The same for a game with ticks, which then come only when the test plays them. It has no animations. */
  async openWithTimeHeld(owner: Owner, address: string, device = DESKTOP): Promise<Tab> {
    const tab = await this.blankTab(owner, { ...device, reducedMotion: "reduce" });
    await tab.holdTime();
    await tab.goTo(address);
    return tab;
  }

  /**
   * An empty tab with a fresh profile. When `owner` ends, it fails if a page of that profile has thrown an error,
   * has logged one (as for a breach of its content security policy) or has asked for anything but itself.
   */
  async blankTab(owner: Owner, device = DESKTOP): Promise<Tab> {
    this.browser ??= chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
    const context = await (await this.browser).newContext(device);
    context.setDefaultTimeout(TIMEOUT_MS);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const isItself = request.isNavigationRequest() || /^(blob|data):/.test(request.url());
      if (!isItself) faults.push(`a request for ${request.url()}`);
    });
    owner.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return Tab.create(context, device.hasTouch ?? false);
  }
}

function findChromium(): string {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(found, "put chromium on PATH, or set CHROMIUM to the path of a Chromium or Chrome");
  return found;
}
