// Compiles Lua and the library into one WebAssembly module.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import { type Crate, licenceNotices } from "./notices.ts";

const TARGET = "wasm32-unknown-unknown";
const C_TARGET = "--target=wasm32-wasi";
const CORE = ["--locked", "--no-default-features", `--target=${TARGET}`];
const LUA_FOLDER = "lua-5.4.9";
/** The same as a native thread that runs Lua has. */
const STACK_BYTES = 8 << 20;
/** The files that shape the runtime without being compiled into it. */
const SETTINGS = ["Cargo.toml", "Cargo.lock", "src/web/build/runtime.ts", "src/web/build/notices.ts"];

/** A failure whose message says all that is needed, without a stack trace. */
export class BuildError extends Error {}

interface Metadata {
  target_directory: string;
  packages: Crate[];
}

/** Returns the compressed module, the licence notices for all that is in it, and the files that it depends on. */
export async function buildRuntime(): Promise<{ gzip: Uint8Array; notices: string; sources: string[] }> {
  const libc = findToolchain();
  const metadata: Metadata = JSON.parse(run("cargo", ["metadata", "--locked", "--format-version=1"]));
  const luaCrate = metadata.packages.find((crate) => crate.name === "lua-src");
  const luaSources = join(dirname(luaCrate?.manifest_path ?? ""), LUA_FOLDER);
  if (!existsSync(luaSources)) throw new BuildError(`lua-src no longer has ${LUA_FOLDER}; update LUA_FOLDER`);

  const output = join(metadata.target_directory, TARGET, "web");
  mkdirSync(output, { recursive: true });
  const lua = compileLua(luaSources, output);
  compileLibrary(lua, libc, dirname(dirname(luaSources)));

  const wasm = readFileSync(join(output, "tilemod.wasm"));
  return {
    // Zopfli writes an ordinary gzip file that is 4% smaller than zlib's best.
    gzip: await gzipAsync(wasm, { numiterations: 5 }),
    notices: licenceNotices(linkedCrates(metadata), luaSources),
    sources: [...SETTINGS, ...ownFiles(join(output, "lua.d")), ...ownFiles(join(output, "tilemod.d"))],
  };
}

/** Checks that all the tools are there, and returns the path of the C library. */
function findToolchain(): string {
  const ask = (program: string, ...options: string[]): string =>
    spawnSync(program, options, { encoding: "utf8" }).stdout?.trim() ?? "";
  const libc = ask("clang", C_TARGET, "-print-file-name=libc.a");
  const missing = [];
  if (!existsSync(libc)) missing.push("clang with wasi-libc (apt-get install clang wasi-libc)");
  if (!existsSync(ask("rustc", `--target=${TARGET}`, "--print=target-libdir"))) {
    missing.push(`Rust's library for WebAssembly (rustup target add ${TARGET})`);
  }
  if (missing.length > 0) throw new BuildError(`rebuilding the runtime needs ${missing.join(", and ")}`);
  return libc;
}

/** Returns the object file. It is named after its contents, so that Cargo links again whenever they change. */
function compileLua(luaSources: string, output: string): string {
  const object = join(output, "lua.o");
  const includes = ["-Isrc/web/lua", "-Isrc/script/lua", `-I${luaSources}`];
  run("clang", [C_TARGET, "-O2", ...includes, "-MMD", "-c", "src/web/lua/lua.c", "-o", object]);
  const named = join(output, `lua-${createHash("sha256").update(readFileSync(object)).digest("hex")}.o`);
  renameSync(object, named);
  return named;
}

function compileLibrary(lua: string, libc: string, crates: string): void {
  // Panic messages name their source files, which must not give away where this was built.
  const forAllCrates = ['--cfg=getrandom_backend="custom"', `--remap-path-prefix=${crates}=crates`];
  const forLinking = [
    `-Clink-arg=${lua}`,
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
    "-Clink-arg=--compress-relocations",
    "-Clink-arg=--strip-all",
    `-Lnative=${dirname(libc)}`,
    "-lstatic=c",
  ];
  run("cargo", ["rustc", ...CORE, "--profile=web", "--lib", "--crate-type=cdylib", "--", ...forLinking], {
    CARGO_ENCODED_RUSTFLAGS: forAllCrates.join("\x1f"),
  });
}

function linkedCrates(metadata: Metadata): Crate[] {
  const tree = run("cargo", ["tree", ...CORE, "--edges=normal,no-proc-macro", "--prefix=none"]);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return metadata.packages.filter((crate) => linked.has(`${crate.name} v${crate.version}`));
}

/** The repository's files in a compiler's Makefile rule. Cargo lists the built-in mods, but the wasm has none. */
function ownFiles(ruleFile: string): string[] {
  const rule = readFileSync(ruleFile, "utf8").replaceAll("\\\n", " ").trim();
  const [, ...inputs] = rule.split(/(?<!\\)\s+/);
  const paths = inputs.map((input) => relative(".", input.replaceAll("\\ ", " ")).replaceAll(sep, "/"));
  return paths.filter((path) => path.startsWith("src/"));
}

/** Runs a program, and returns its output. Its errors and its progress go to the terminal. */
function run(program: string, options: string[], environment: Record<string, string> = {}): string {
  const { status, stdout } = spawnSync(program, options, {
    encoding: "utf8",
    env: { ...process.env, ...environment },
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw new BuildError(`\`${program} ${options[0]}\` failed`);
  return stdout;
}
