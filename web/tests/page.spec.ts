// Drives the built page. `LOREC_BINARY` names the command that it is compared with.

import { expect, type Page, test } from "@playwright/test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const repository = resolve(import.meta.dirname, "../..");
const corpus = join(repository, "corpus");
const HEADER = "GURPS data file (this MUST be the first line!)\r\n";

function lorec(folder: string, ...words: string[]): string {
  const binary = process.env.LOREC_BINARY ?? join(repository, "target", "debug", "lorec");
  const { error, stdout } = spawnSync(binary, words, { cwd: folder, encoding: "utf8" });
  if (error) throw error;
  return stdout;
}

function write(path: string, content: string | Uint8Array): string {
  const whole = test.info().outputPath(path);
  mkdirSync(dirname(whole), { recursive: true });
  writeFileSync(whole, content);
  return whole;
}

function press(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

async function download(page: Page, name: string | RegExp): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await saved.path());
}

let troubles: string[];

test.beforeEach(async ({ page, baseURL }) => {
  troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("request", (request) => {
    if (request.method() !== "GET" || new URL(request.url()).origin !== baseURL) troubles.push(request.url());
  });
  await page.goto("/");
});

test.afterEach(() => expect(troubles).toEqual([]));

test("a broken folder gives the findings of `check`", async ({ page }) => {
  await page.setInputFiles("#folder", join(corpus, "makechar", "broken"));
  await expect(page.locator("#summary")).toContainText("Checked 3 files");
  await page.getByLabel("Show notes").check();
  for (const more of await page.getByText(/more places?$/).all()) await more.click();

  const json = lorec(join(corpus, "makechar"), "check", "broken", "--output-format", "json");
  type Found = Record<"file" | "line" | "column" | "message", string>;
  const { diagnostics } = JSON.parse(json) as { diagnostics: Found[] };
  expect(diagnostics.length).toBeGreaterThan(10);
  const messages = page.locator("#causes .message");
  await expect(messages).toHaveCount(diagnostics.length);
  const places = await page.locator("#causes .tools .link, #causes details .link").allTextContents();
  const shown = (await messages.allTextContents()).map((message, index) => `${places[index]} ${message}`);
  expect(shown.sort()).toEqual(
    diagnostics.map((own) => `${own.file}:${own.line}:${own.column} ${own.message}`).sort(),
  );
});

test("a fix and an edit keep the code page, the line ends and the end mark", async ({ page }) => {
  const file = (rope: string) =>
    Buffer.from(`${HEADER}type equipment\n  \x90p\x82e; ; 40, 2\r\n  Rope; ; ${rope}, 2\r\n\x1a`, "latin1");
  await page.setInputFiles("#folder", dirname(write("gear/GEAR.DTA", file("$5"))));
  await expect(page.locator(".cm-content")).toContainText("Épée");
  await page.locator("#causes .fix").click();
  await expect(page.locator("#summary")).toContainText("no problems");
  expect(await download(page, /^Download changed/)).toEqual(file("5"));

  await page.locator(".cm-line", { hasText: "Rope" }).click();
  await page.keyboard.press("End");
  for (let step = 0; step < ", 2".length; step += 1) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("0");
  expect(await download(page, /^Download changed/)).toEqual(file("50"));

  await page.locator(".cm-line", { hasText: "Rope" }).click();
  await page.keyboard.insertText("€");
  await expect(page.getByRole("alert")).toContainText("cannot be saved as");
});

test("all safe fixes give the files that `--fix` does", async ({ page }) => {
  const copy = test.info().outputPath("broken");
  cpSync(join(corpus, "makechar", "broken"), copy, { recursive: true });
  await press(page, "MakeChar files with mistakes");
  await press(page, "Make all safe fixes");
  await expect(page.getByRole("status")).toContainText("Made");
  lorec(copy, "check", "--fix");
  const mended = Object.entries(unzipSync(await download(page, /^Download changed/)));
  expect(mended.length).toBeGreaterThan(1);
  for (const [path, bytes] of mended)
    expect(Buffer.from(bytes)).toEqual(readFileSync(join(copy, "..", path)));
});

test("homebrew in an archive is checked against PCGen's folder, with hover and completion", async ({
  page,
}) => {
  const archive = zipSync({
    "mine.pcc": strToU8(
      "CAMPAIGN:<i>Mine</i>\nGAMEMODE:Fenland\nRANK:9\nPCC:@/fenland/fenland.pcc\nABILITY:feats.lst\n",
    ),
    "feats.lst": strToU8("Oarsman\tCATEGORY:FEAT\tTYPE:General\tPREABILITY:1,CATEGORY=FEAT,Stedy Hand\n"),
  });
  await page.setInputFiles("#root", join(corpus, "pcgen"));
  await page.setInputFiles("#files", write("mine.pcz", archive));
  await expect(page.locator("#campaigns")).toContainText("<i>Mine</i> loads");
  await expect(page.locator("#causes")).toContainText("Steady Hand");
  await page
    .getByRole("button", { name: /^mine.pcz\/feats.lst:1:/ })
    .first()
    .click();
  await expect(page.locator(".cm-content")).toBeFocused();
  await page.keyboard.type("Stead");
  await page.getByRole("option", { name: /Steady Hand/ }).click();
  await expect(page.locator("#causes")).not.toContainText("Stedy");
  await expect(page.locator("#summary")).toContainText("no problems");
  await page.locator(".cm-content").getByText("Steady Hand").hover();
  await expect(page.locator(".hover")).toContainText("CATEGORY");
});

test("edits are not discarded without a question", async ({ page }) => {
  await press(page, "A file of dice");
  await expect(page.locator("#summary")).toContainText("Checked 1 file");
  await page.locator(".cm-content").click();
  await page.keyboard.type("\n3d6+");
  await expect(page.locator(".cm-lintRange-error, .cm-lintPoint-error")).not.toHaveCount(0);
  const questions: string[] = [];
  page.on("dialog", (dialog) => {
    questions.push(dialog.type());
    void dialog.dismiss();
  });
  await press(page, "Start");
  await press(page, "A MakeChar genre");
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => questions).toEqual(["confirm", "beforeunload"]);
});

test("each example opens, and converts as the command does", async ({ page }) => {
  for (const example of await page.locator("#examples button").all()) {
    await press(page, "Start");
    await example.click();
    await expect(page.locator("body")).toHaveAttribute("aria-busy", "false");
    await expect(page.locator("#summary")).toContainText("Checked");
  }
  await page.setInputFiles("#folder", join(corpus, "party"));
  await expect(page.locator("#campaigns")).toContainText("loads");
  await press(page, "Convert");
  for (const name of ["json", "compendium"]) {
    expect((await download(page, name)).toString()).toEqual(lorec(corpus, "convert", "party", "--to", name));
  }
  expect(Object.keys(unzipSync(await download(page, "markdown")))).toContain("index.md");
});

test("it shows a sheet, maps and odds on a narrow screen", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  await press(page, "A PCGen character");
  await expect(page.locator("#summary")).toContainText("Checked");
  expect(await fits()).toBe(true);
  await press(page, "Characters");
  await expect(page.locator("#sheet pre")).toHaveText(lorec(corpus, "eval", "character", "party/wren.pcg"));
  await press(page, "Start");
  await press(page, "A Pokégame project");
  await expect(page.locator("#summary")).toBeVisible();
  await press(page, "Maps");
  await expect(page.getByRole("img", { name: /marsh/ })).not.toHaveJSProperty("naturalWidth", 0);
  await press(page, "Dice");
  await page.getByLabel("Roll").fill("2d6");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: "7 16.7%" })).toBeVisible();
  expect(await fits()).toBe(true);
});

test("oversized input and an archive that leads out are refused", async ({ page }) => {
  const large = write("large/a.lst", "");
  truncateSync(large, 513 << 20);
  await page.setInputFiles("#folder", dirname(large));
  await expect(page.getByRole("alert")).toContainText("up to 512 MiB");
  await page.setInputFiles("#files", write("out.zip", zipSync({ "../a.dice": strToU8("3d6") })));
  await expect(page.getByRole("alert")).toContainText("leads out of it");
});
