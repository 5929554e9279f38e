// The licence notices that a page has to carry for the code in it. All that is under MIT shares one copy of its text.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A package in the output of `cargo metadata`. */
export interface Crate {
  name: string;
  version: string;
  license: string;
  manifest_path: string;
}

/** What is linked in without being a crate. These notices are those of the parts of wasi-libc that Lua uses. */
const STANDARD_LIBRARIES = [
  "Rust's standard library: Copyright (c) The Rust Project Contributors",
  "wasi-libc and musl: Copyright (c) 2005-2020 Rich Felker, et al.; Copyright (c) 2017-2018 Arm Limited",
];
const MATH_LIBRARY = `Parts of musl's mathematics: Copyright (C) 1993, 2004 by Sun Microsystems, Inc. All rights reserved.
Permission to use, copy, modify, and distribute this software is freely granted, provided that this notice is preserved.`;

/** Returns the notices for these crates, for Lua, and for the standard libraries. */
export function licenceNotices(crates: Crate[], luaSources: string): string {
  const lua = /Copyright \(C\) \d.*Lua\.org.*/.exec(
    read(join(luaSources, "lua.h")).split("/****").at(-1) ?? "",
  );
  const underMit = [`Lua: ${lua?.[0]}`, ...STANDARD_LIBRARIES];
  const others = [MATH_LIBRARY];
  for (const crate of crates) {
    const texts = licenceTexts(crate);
    if (crate.license.includes("MIT")) {
      const copyrights = texts.filter(isMit).flatMap((text) => text.match(/^Copyright .*/gm) ?? []);
      underMit.push(copyrights.length > 0 ? `${crate.name}: ${copyrights.join("; ")}` : crate.name);
    }
    if (!crate.license.includes("MIT") || crate.license.includes(" AND ")) {
      others.push(...texts.filter((text) => !isMit(text)).map((text) => `${crate.name}:\n${text}`));
    }
  }
  const mit = read("LICENSE").replace(/^.*?(?=Permission)/s, "");
  const introduction =
    "The games in this page have their own licences. These parts are under the MIT licence:";
  return `${[introduction, underMit.join("\n"), mit, ...others].join("\n\n")}\n`;
}

/** Apache's long licence is left out, since each crate that offers it offers another one too. */
function licenceTexts(crate: Crate): string[] {
  const folder = dirname(crate.manifest_path);
  const names = readdirSync(folder).filter((name) => name.startsWith("LICENSE") && !name.includes("APACHE"));
  return names.map((name) => read(join(folder, name)));
}

function isMit(text: string): boolean {
  return /Permission is hereby granted, free of charge, to any\s+person\s+obtaining/.test(text);
}

function read(path: string): string {
  return readFileSync(path, "utf8").replaceAll("\r", "").trim();
}
