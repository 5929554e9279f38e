// Rebuilds src/web/dist, from which `tilemod web` makes its pages. Run it with `npm run build`.

import { mkdirSync, writeFileSync } from "node:fs";
import { buildPage } from "./page.ts";
import { BuildError, buildRuntime } from "./runtime.ts";
import { DIST, isUpToDate, recordSources } from "./sources.ts";

try {
  mkdirSync(DIST, { recursive: true });
  if (isUpToDate("runtime")) {
    console.log("The runtime is up to date.");
  } else {
    const { gzip, notices, sources } = await buildRuntime();
    writeFileSync(`${DIST}/runtime.wasm.gz`, gzip);
    writeFileSync(`${DIST}/notices.txt`, notices);
    recordSources("runtime", [...sources, `${DIST}/runtime.wasm.gz`, `${DIST}/notices.txt`]);
    console.log(`The runtime has ${gzip.length} bytes, compressed.`);
  }
  const { html, editor, sources } = buildPage();
  writeFileSync(`${DIST}/page.html`, html);
  writeFileSync(`${DIST}/editor.html`, editor);
  recordSources("page", [...sources, `${DIST}/page.html`, `${DIST}/editor.html`]);
  console.log(`The page has ${Buffer.byteLength(html)} bytes, without the runtime and the games.`);
  console.log(`The editor adds ${Buffer.byteLength(editor)} bytes.`);
} catch (error) {
  if (!(error instanceof BuildError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
