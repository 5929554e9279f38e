// Turns the edited mod into a file: its zip, or a page of its own.

import { zipSync } from "fflate";
import type { Build } from "../protocol.ts";
import { blockText } from "../runtime.ts";
import { saveFile } from "../ui/share.ts";
import { bytesOf, type Files } from "./files.ts";

/** The page's HTML, with a slot like {{title}} for each of its contents. The build defines it. */
declare const PAGE_SHELL: string;

/** Downloads all the files in a folder called `name`, as `tilemod pack` lays them out. This needs no working mod. */
export function downloadZip(name: string, files: Files): void {
  const entries = [...files].map(([path, content]) => [`${name}/${path}`, bytesOf(content)]);
  saveFile(
    `${name}.zip`,
    new Blob([zipSync(Object.fromEntries(entries)).slice()], { type: "application/zip" }),
  );
}

/**
 * Downloads the page that `tilemod web` would write. Its parts are copied from this one, but the document is not, since
 * the screens and the browser's extensions have changed that.
 */
export function downloadPage({ name, title, data }: Build, hasEditor: boolean): void {
  const editor = ["tilemod-editor-style", "tilemod-editor"].map(
    (id) => document.getElementById(id)?.outerHTML,
  );
  // Without a `<`, no text can end the element that it stands in.
  const slots: Record<string, string | undefined> = {
    policy: document.querySelector<HTMLMetaElement>("meta[http-equiv=Content-Security-Policy]")?.content,
    title: title.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
    style: blockText("tilemod-style"),
    data: data.replaceAll("<", "\\u003c"),
    runtime: blockText("tilemod-runtime"),
    notices: blockText("tilemod-notices").trimStart(),
    editor: hasEditor ? `${editor.join("\n")}\n` : "",
    script: blockText("tilemod-script"),
  };
  const html = PAGE_SHELL.replace(/\{\{(\w+)\}\}/g, (_, slot: string) => slots[slot] ?? "");
  saveFile(`${name}${hasEditor ? "-editor" : ""}.html`, new Blob([html], { type: "text/html" }));
}
