// The ways in which files reach the page.

import type { Picked } from "./types";

const corpus = import.meta.glob<string>("../../corpus/**/*", {
  query: "?url",
  import: "default",
  eager: true,
});

/** Each is a folder of `corpus/`. */
export const EXAMPLES = {
  "MakeChar files with mistakes": "makechar/broken",
  "A MakeChar genre": "makechar/saltmere",
  "PCGen campaigns": "pcgen",
  "A PCGen character": "party",
  "Equipment variables": "eqvar",
  "CGU tables and a roster": "cgu",
  "A Pokégame project": "pokegame",
  "A file of dice": "dice",
};

export function example(folder: string): Promise<Picked[]> {
  const prefix = `../../corpus/${folder}/`;
  const name = folder.replace(/.*\//, "");
  const load = async ([path, url]: [string, string]) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error("the example could not be loaded");
    return { path: `${name}/${path.slice(prefix.length)}`, file: await response.blob() };
  };
  return Promise.all(
    Object.entries(corpus)
      .filter(([path]) => path.startsWith(prefix))
      .map(load),
  );
}

/** A folder such as `.git` can be larger than all the data, and no check enters one. */
function isInHiddenFolder(path: string): boolean {
  return /\/\.[^/]*\//.test(path);
}

export function fromInput(input: HTMLInputElement): Picked[] {
  const files = Array.from(input.files ?? [], (file) => ({
    path: file.webkitRelativePath || file.name,
    file,
  }));
  // Or picking the same again would raise no event.
  input.value = "";
  return files.filter(({ path }) => !isInHiddenFolder(path));
}

export async function fromEntries(entries: FileSystemEntry[], found: Picked[] = []): Promise<Picked[]> {
  for (const entry of entries) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) =>
        (entry as FileSystemFileEntry).file(resolve, reject),
      );
      found.push({ path, file });
    } else if (!isInHiddenFolder(`${path}/`)) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      for (;;) {
        const part = await new Promise<FileSystemEntry[]>((resolve, reject) =>
          reader.readEntries(resolve, reject),
        );
        if (part.length === 0) break;
        await fromEntries(part, found);
      }
    }
  }
  return found;
}
