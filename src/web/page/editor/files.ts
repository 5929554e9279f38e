// A mod's files, as the editor holds them.

import type { FileContent } from "../protocol.ts";
import { pageData } from "../runtime.ts";

/** Each file by its path in the mod. An edit makes a new map, so that work under way keeps the one that it began with. */
export type Files = ReadonlyMap<string, FileContent>;

/** Every mod has these, so they come first and cannot be renamed or deleted. */
export const ESSENTIAL_FILES = ["rules.lua", "mod.toml"];

/** The mod that the page was written with. */
export interface OwnMod {
  name: string;
  fingerprint: string;
  files: Files;
}

/** Reads the page's own mod from its data block. */
export function ownMod(): OwnMod {
  const { games, editor } = pageData();
  const variant = games[0]?.variant;
  if (!variant || !editor) throw new Error("the page has nothing to edit");
  const files = new Map(Object.entries({ ...variant.files, ...editor.other_files }));
  return { name: variant.mod, fingerprint: editor.fingerprint, files };
}

/** The names of `files`: the essential ones, then those with code or cases, then the rest. */
export function sortedNames(files: Files): string[] {
  const others = [...files.keys()].filter((name) => !ESSENTIAL_FILES.includes(name)).sort();
  const isCode = (name: string): boolean => /\.(lua|toml)$/.test(name);
  return [...ESSENTIAL_FILES, ...others.filter(isCode), ...others.filter((name) => !isCode(name))];
}

/** Whether the two have the same names, with the same contents. */
export function isSame(one: Files, other: Files): boolean {
  const isInOther = ([name, content]: [string, FileContent]): boolean =>
    JSON.stringify(content) === JSON.stringify(other.get(name));
  return one.size === other.size && [...one].every(isInOther);
}

/** What the file holds on a disk. */
export function bytesOf(content: FileContent): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return Uint8Array.from(atob(content.base64), (character) => character.charCodeAt(0));
}

/** The text of a file, or `null` if it is neither UTF-8 nor UTF-16 with a byte order mark. */
export function textOf(content: FileContent): string | null {
  if (typeof content === "string") return content.replace(/^\ufeff/, "");
  const bytes = bytesOf(content);
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return encoding ? new TextDecoder(encoding).decode(bytes) : null;
}
