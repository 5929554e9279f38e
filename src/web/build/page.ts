// Bundles src/web/page into one HTML file. It leaves slots like {{title}}, which src/native/web_page.rs fills.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type BuildOptions, buildSync } from "esbuild";

const PAGE = "src/web/page";
/** The files that shape the page without being bundled into it. */
const SETTINGS = ["package-lock.json", "tsconfig.json", "src/web/build/page.ts"];
/** The oldest browsers that have all that the runtime needs, of which `DecompressionStream` came last. */
const BROWSERS = ["chrome103", "firefox113", "safari16.4"];

interface Bundle {
  script: string;
  style: string;
  sources: string[];
}

/** Returns the page, and the files that it depends on. */
export function buildPage(): { html: string; sources: string[] } {
  const worker = bundle([`${PAGE}/worker.ts`]);
  const app = bundle([`${PAGE}/main.ts`, `${PAGE}/style.css`], {
    WORKER_SOURCE: JSON.stringify(worker.script),
  });
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(app.script)} 'wasm-unsafe-eval'`,
    `style-src ${hashSource(app.style)}`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const parts = {
    head: [
      `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
      "<title>{{title}}</title>",
      `<style>${app.style}</style>`,
    ],
    data: [
      '<script type="application/json" id="tilemod-data">{{data}}</script>',
      '<script type="text/plain" id="tilemod-runtime">{{runtime}}</script>',
      '<script type="text/plain" id="tilemod-notices">\n{{notices}}</script>',
    ],
    script: [`<script>${app.script}</script>`],
  };

  let html = readFileSync(`${PAGE}/index.html`, "utf8").replaceAll("\r", "");
  for (const [name, lines] of Object.entries(parts)) {
    const comment = `<!-- ${name} -->`;
    if (!html.includes(comment)) throw new Error(`index.html lacks the comment ${comment}`);
    html = html.replace(comment, () => lines.join("\n"));
  }
  return { html, sources: [...SETTINGS, `${PAGE}/index.html`, ...worker.sources, ...app.sources] };
}

/** esbuild escapes any `</script>` or `</style>`, so its output can stand inside those elements. */
function bundle(entryPoints: string[], define: BuildOptions["define"] = {}): Bundle {
  const { outputFiles, metafile } = buildSync({
    entryPoints,
    define,
    bundle: true,
    format: "iife",
    metafile: true,
    minify: true,
    outdir: "unused",
    target: BROWSERS,
    write: false,
  });
  const textOf = (extension: string): string =>
    outputFiles.flatMap((file) => (file.path.endsWith(extension) ? [file.text] : [])).join("");
  const sources = Object.keys(metafile.inputs).filter((path) => path.startsWith("src/"));
  return { script: textOf(".js"), style: textOf(".css"), sources };
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
