// Bundles src/web/page into one HTML file. It leaves slots like {{title}}, which src/native/web_page.rs fills.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type BuildOptions, buildSync } from "esbuild";

const PAGE = "src/web/page";
const LUA_API = "src/mods/template/api.lua";
/** The files that shape the page without being bundled into it. */
const SETTINGS = ["package-lock.json", "tsconfig.json", "src/web/build/page.ts"];
/** The oldest browsers that have all that the runtime needs, of which `DecompressionStream` came last. */
const BROWSERS = ["chrome103", "firefox113", "safari16.4"];

interface Bundle {
  script: string;
  style: string;
  sources: string[];
  /** The folders of the npm packages that are in it. */
  packages: string[];
}

/** Returns the page, what goes into its slot {{editor}}, and the files that they depend on. */
export function buildPage(): { html: string; editor: string; sources: string[] } {
  const worker = bundle([`${PAGE}/worker.ts`]);
  const app = bundle([`${PAGE}/main.ts`, `${PAGE}/style.css`], {
    WORKER_SOURCE: JSON.stringify(worker.script),
  });
  const editor = bundle([`${PAGE}/editor/main.ts`, `${PAGE}/editor/editor.css`], {
    LUA_API: JSON.stringify(readText(LUA_API)),
    PAGE_SHELL: JSON.stringify(layOut("{{policy}}", "{{style}}", "{{script}}")),
  });
  const editorScript = `/*\n${packageNotices(editor.packages)}\n*/\n${editor.script}`;
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(app.script)} ${hashSource(editorScript)} 'wasm-unsafe-eval'`,
    `style-src ${hashSource(app.style)} ${hashSource(editor.style)}`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return {
    html: layOut(policy.join("; "), app.style, app.script),
    editor: `<style id="tilemod-editor-style">${editor.style}</style>\n<script id="tilemod-editor">${editorScript}</script>\n`,
    sources: [
      ...SETTINGS,
      `${PAGE}/index.html`,
      LUA_API,
      ...[worker, app, editor].flatMap((it) => it.sources),
    ],
  };
}

/** Puts the page's parts in place of the comments in index.html. */
function layOut(policy: string, style: string, script: string): string {
  const parts = {
    head: [
      `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
      "<title>{{title}}</title>",
      `<style id="tilemod-style">${style}</style>`,
    ],
    data: [
      '<script type="application/json" id="tilemod-data">{{data}}</script>',
      '<script type="text/plain" id="tilemod-runtime">{{runtime}}</script>',
      '<script type="text/plain" id="tilemod-notices">\n{{notices}}</script>',
    ],
    script: [`{{editor}}<script id="tilemod-script">${script}</script>`],
  };
  let html = readText(`${PAGE}/index.html`);
  for (const [name, lines] of Object.entries(parts)) {
    const comment = `<!-- ${name} -->`;
    if (!html.includes(comment)) throw new Error(`index.html lacks the comment ${comment}`);
    html = html.replace(comment, () => lines.join("\n"));
  }
  return html;
}

/** The licence's own text is among the runtime's notices, which every page has. */
function packageNotices(packages: string[]): string {
  const lines = packages.map((name) => {
    const { license } = JSON.parse(readText(`${name}/package.json`));
    if (license !== "MIT") throw new Error(`${name} is under ${license}, whose text the page lacks`);
    return `${name.split("node_modules/").at(-1)}: ${/^Copyright .*/m.exec(readText(`${name}/LICENSE`))?.[0]}`;
  });
  return ["These parts of the editor are under the MIT licence above:", ...lines].join("\n");
}

function readText(path: string): string {
  return readFileSync(path, "utf8").replaceAll("\r", "");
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
  const inputs = Object.keys(metafile.inputs);
  const packages = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const sources = inputs.filter((path) => path.startsWith("src/"));
  return { script: textOf(".js"), style: textOf(".css"), sources, packages: [...packages].sort() };
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
