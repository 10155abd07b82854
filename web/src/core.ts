// The page's side of the worker.

import { wrap } from "comlink";
import type { Calls } from "./worker";

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

export const core = wrap<Calls>(worker);

/** A call that is made earlier is lost. */
export const ready = new Promise((resolve, reject) => {
  worker.addEventListener("message", resolve, { once: true });
  worker.addEventListener("error", () => reject(new Error("lorec could not start in this browser")));
});
