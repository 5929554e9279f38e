// The record of what dist was built from: a hash of each file that the compilers read. A test in
// tests/modding/web.rs computes the same hashes, and fails if one differs.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

/** Like every path in the build, it is relative to the top of the repository, where npm runs its scripts. */
export const DIST = "src/web/dist";

const RECORD = `${DIST}/sources.json`;

type Part = "runtime" | "page";
type Sources = Partial<Record<Part, Record<string, string>>>;

/** Whether `part` has been built, and none of its sources has changed since. */
export function isUpToDate(part: Part): boolean {
  const hashes = readRecord()[part];
  const isSame = ([path, hash]: [string, string]): boolean => existsSync(path) && hashOf(path) === hash;
  return hashes !== undefined && Object.entries(hashes).every(isSame);
}

/** Notes that `part` has just been built from these files. */
export function recordSources(part: Part, paths: string[]): void {
  const hashes = Object.fromEntries(paths.toSorted().map((path) => [path, hashOf(path)]));
  writeFileSync(RECORD, `${JSON.stringify({ ...readRecord(), [part]: hashes }, null, 2)}\n`);
}

function readRecord(): Sources {
  return existsSync(RECORD) ? JSON.parse(readFileSync(RECORD, "utf8")) : {};
}

/** Carriage returns are left out, since git may add them to a checkout. */
function hashOf(path: string): string {
  const bytes = readFileSync(path).filter((byte) => byte !== "\r".charCodeAt(0));
  return createHash("sha256").update(bytes).digest("base64url");
}
