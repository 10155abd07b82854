// Runs lorec off the page's thread.

import { expose } from "comlink";
import init, { type Download, Session } from "../core/lorec.js";
import type { Chart, Completion, Maps, OpenFile, Overview, Picked, Position, Range, Sheet } from "./types";

const FILES_AT_ONCE = 64;

let rootFiles: Picked[] = [];

// lorec calls this, and waits for the bytes.
function readRootFile(position: number, limit: number): Uint8Array {
  const { file } = rootFiles[position]!;
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(0, limit)));
}
Object.assign(globalThis, { readRootFile });

function saved(download: Download) {
  const { name, bytes, warnings } = download;
  download.free();
  return { name, warnings, file: new Blob([bytes as Uint8Array<ArrayBuffer>]) };
}

function calls(session: Session) {
  return {
    admit: (sizes: number[]) => Session.admit(Float64Array.from(sizes)),
    async load(files: Picked[], progress: (count: number) => void) {
      session.clear();
      for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
        const batch = files.slice(start, start + FILES_AT_ONCE);
        const read = await Promise.all(
          batch.map(async ({ path, file }) => ({ path, bytes: await file.arrayBuffer() })),
        );
        for (const { path, bytes } of read) session.add_file(path, new Uint8Array(bytes));
        progress(start + batch.length);
      }
    },
    setRoot(files: Picked[]) {
      session.set_root(files.map(({ path }) => path));
      rootFiles = files;
    },
    check: () => JSON.parse(session.check()) as Overview,
    explain: (rule: string) => Session.explain(rule),
    fix: (ids: number[]) => session.fix(Uint32Array.from(ids)),
    fixSafe: () => session.fix_safe(),
    open: (name: string) => JSON.parse(session.open(name)) as OpenFile,
    edit: (name: string, text: string) => session.edit(name, text),
    hover: (name: string, at: Position) => JSON.parse(session.hover(name, ...at)) as [Range, string] | null,
    complete: (name: string, at: Position) => JSON.parse(session.complete(name, ...at)) as Completion | null,
    tokens: (name: string, first: number, last: number) =>
      JSON.parse(session.tokens(name, first, last)) as [Range, string][],
    mended: () => saved(session.mended()),
    export: (name: string) => saved(session.export(name)),
    sheet: (name: string) => JSON.parse(session.sheet(name)) as Sheet,
    maps: () => JSON.parse(session.maps()) as Maps,
    odds: (specifier: string) => JSON.parse(Session.odds(specifier)) as Chart,
  };
}

export type Calls = ReturnType<typeof calls>;
export type Saved = ReturnType<typeof saved>;

await init();
expose(calls(new Session()));
postMessage("ready");
