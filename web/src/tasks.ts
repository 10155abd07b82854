// Runs the page's work one piece at a time, and shows its progress and its failures.

import { ready } from "./core";
import { byId } from "./dom";

const bar = document.querySelector("progress")!;
const status = byId("status");
const problem = byId("problem");

let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;

export function progress(text: string, fraction?: number) {
  status.textContent = text;
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.name === "RuntimeError") return "lorec stopped, perhaps for lack of memory. Load the page again.";
  return sentence(error.message);
}

/** What `work` returns is shown when it is done. */
export function run(label: string, work: () => Promise<string | void>): void {
  waiting += 1;
  document.body.ariaBusy = "true";
  bar.hidden = false;
  queue = queue.then(async () => {
    problem.textContent = "";
    progress(label);
    try {
      await ready;
      status.textContent = (await work()) ?? "";
    } catch (error) {
      status.textContent = "";
      problem.textContent = describe(error);
    }
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
    bar.hidden = waiting === 0;
  });
}

/** For a question whose answer is only a convenience, such as a hover. */
export function ask<Answer>(question: () => Promise<Answer>): Promise<Answer | null> {
  return queue.then(question).catch(() => null);
}
