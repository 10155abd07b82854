// What each control does.

import { proxy } from "comlink";
import { core } from "./core";
import { button, byId, element, setOptions } from "./dom";
import { Editor } from "./editor";
import { type Actions, drawFindings } from "./findings";
import { EXAMPLES, example, fromEntries, fromInput } from "./picking";
import { progress, run, sentence } from "./tasks";
import type { Overview, Picked, Range } from "./types";
import { drawMaps, drawOdds, drawSheet } from "./views";
import type { Saved } from "./worker";

const editor = new Editor(() => run("Checking…", catchUp));
const fileChoice = byId<HTMLSelectElement>("file");
let overview: Overview | null = null;
let isDownloaded = true;

const actions: Actions = {
  goTo: ({ file, range }) => run("", () => openFile(file, range)),
  fix(findings) {
    const seen = overview;
    const ids = findings.map(({ id }) => id);
    fix(() =>
      overview === seen ? core.fix(ids) : Promise.reject(new Error("the findings have changed; try again")),
    );
  },
};

function hasUnsavedEdits(): boolean {
  return editor.hasUnsentEdits || (!isDownloaded && overview !== null && overview.changed.length > 0);
}

function show(view: string) {
  for (const tab of document.querySelectorAll<HTMLElement>("nav button")) {
    tab.ariaCurrent = String(tab.dataset.view === view);
    byId(tab.dataset.view!).hidden = tab.dataset.view !== view;
  }
}

function draw() {
  const shown = overview ?? {
    summary: "No files are open.",
    campaigns: [],
    causes: [],
    files: [],
    changed: [],
    characters: [],
    exports: [],
  };
  drawFindings(shown, actions);
  drawEditor();
  const mended = byId<HTMLButtonElement>("mended");
  mended.disabled = shown.changed.length === 0;
  mended.textContent = `Download changed files${mended.disabled ? "" : ` (${shown.changed.length})`}`;
  const offers = shown.exports.map(({ name, help }) =>
    element(
      "p",
      "tools",
      button(name, () => download(() => core.export(name))),
      help,
    ),
  );
  byId("exports").replaceChildren(...(overview ? offers : [element("p", "", "Open files to convert them.")]));
}

function drawEditor() {
  const names = new Set(overview?.files);
  if (editor.name !== null) names.add(editor.name);
  setOptions(fileChoice, [...names], editor.name ?? "");
  editor.mark(overview?.causes.flat() ?? []);
}

async function check() {
  progress("Checking…");
  overview = await core.check();
  draw();
}

/** Everything that reads the files waits for this. */
async function catchUp() {
  if (await editor.sendEdits()) {
    isDownloaded = false;
    await check();
  }
}

async function openFile(name: string, range?: Range) {
  try {
    await catchUp();
    await editor.open(name);
  } finally {
    drawEditor();
  }
  if (range) editor.select(range);
}

async function checkAndOpenFirst() {
  await check();
  const first = overview?.causes[0]?.[0].place.file ?? overview?.files[0];
  if (first !== undefined) await openFile(first);
}

// A `lorec.toml` may name a PCGen folder that is yet to be added, so files can be open with no overview.
let hasFiles = false;

function open(pick: () => Promise<Picked[]>) {
  if (hasUnsavedEdits() && !confirm("Your changes have not been downloaded. Discard them?")) return;
  run("Reading…", async () => {
    const files = await pick();
    await core.admit(files.map(({ file }) => file.size));
    [overview, isDownloaded, hasFiles] = [null, true, false];
    editor.close();
    draw();
    show("findings");
    const onRead = (count: number) =>
      progress(`Read ${count} of ${files.length} files…`, count / files.length);
    await core.load(files, proxy(onRead));
    hasFiles = true;
    await checkAndOpenFirst();
  });
}

function addRoot(files: Picked[]) {
  run("Reading…", async () => {
    await catchUp();
    await core.setRoot(files.map(({ path, file }) => ({ path: path.slice(path.indexOf("/") + 1), file })));
    byId("pick-root").textContent = "Change PCGen's folder";
    if (hasFiles) await (editor.name === null ? checkAndOpenFirst() : check());
    return "PCGen's folder is added.";
  });
}

function fix(make: () => Promise<number>) {
  run("Fixing…", async () => {
    await catchUp();
    const count = await make();
    if (count === 0) return "Nothing was fixed, because that would bring out a new error.";
    isDownloaded = false;
    await check();
    await editor.reload();
    drawEditor();
    byId("report").focus();
    return `Made ${count} ${count === 1 ? "fix" : "fixes"}. Download the changed files to keep ${count === 1 ? "it" : "them"}.`;
  });
}

function download(make: () => Promise<Saved>) {
  run("Writing…", async () => {
    await catchUp();
    const { name, file, warnings } = await make();
    const link = element("a");
    link.href = URL.createObjectURL(file);
    link.download = name;
    link.click();
    // The browser may still be asking where to save it.
    setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
    return [`Saved ${name}.`, ...warnings.map(sentence)].join(" ");
  });
}

function drawView(view: string) {
  run("", async () => {
    if (view === "odds") return drawOdds();
    await catchUp();
    if (view === "sheets") await drawSheet(overview);
    if (view === "maps") await drawMaps(overview);
  });
}

function onPick(id: string, take: (files: Picked[]) => void) {
  const input = byId<HTMLInputElement>(id);
  byId(`pick-${id}`).addEventListener("click", () => input.click());
  input.addEventListener("change", () => take(fromInput(input)));
}

onPick("folder", (files) => open(() => Promise.resolve(files)));
onPick("files", (files) => open(() => Promise.resolve(files)));
onPick("root", addRoot);
for (const [title, folder] of Object.entries(EXAMPLES)) {
  byId("examples").append(button(title, () => open(() => example(folder))));
}
for (const tab of document.querySelectorAll<HTMLElement>("nav button")) {
  tab.addEventListener("click", () => {
    show(tab.dataset.view!);
    drawView(tab.dataset.view!);
  });
}
byId("mended").addEventListener("click", () =>
  download(async () => {
    const saved = await core.mended();
    isDownloaded = true;
    return saved;
  }),
);
byId("fix-all").addEventListener("click", () => fix(() => core.fixSafe()));
byId("show-notes").addEventListener("change", draw);
byId("character").addEventListener("change", () => drawView("sheets"));
fileChoice.addEventListener("change", () => {
  const name = fileChoice.value;
  run("", () => openFile(name));
});
byId("roll").addEventListener("submit", (event) => {
  event.preventDefault();
  drawView("odds");
});

window.addEventListener("dragover", (event) => event.preventDefault());
// Before the editor sees it, which would paste a dropped file into the open one.
window.addEventListener(
  "drop",
  (event) => {
    const items = Array.from(event.dataTransfer?.items ?? []);
    const entries = items.map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
    if (entries.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    open(() => fromEntries(entries));
  },
  { capture: true },
);
window.addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits()) event.preventDefault();
});

show("start");
draw();
run("Starting…", () => Promise.resolve());
