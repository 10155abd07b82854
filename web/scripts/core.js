// Builds lorec as WebAssembly, with its bindings, into `core/`.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";

const TARGET = "wasm32-unknown-unknown";
// The limits on nesting are chosen for a native stack.
const STACK_BYTES = 8 << 20;

// Every current browser has these instructions, and searching text is several times faster with them.
process.env.CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS = "-C target-feature=+simd128";

const repository = resolve(import.meta.dirname, "../..");
const built = join(repository, "target", "web");

/** @param {string} words @param {string[]} more */
function cargo(words, ...more) {
  const stdio = /** @type {const} */ (["inherit", "pipe", "inherit"]);
  return execFileSync("cargo", [...words.split(" "), ...more], {
    cwd: repository,
    stdio: [...stdio],
    encoding: "utf8",
  });
}

cargo(
  `rustc --locked --release --lib --crate-type cdylib --target ${TARGET} --no-default-features --features web`,
  ...["--target-dir", built, "--", "-C", `link-arg=-zstack-size=${STACK_BYTES}`],
);

// The tool must be of the same version as the crate.
const version = cargo("pkgid wasm-bindgen").trim().replace(/.*@/, "");
const tools = join(built, `wasm-bindgen-${version}`);
const bindgen = join(tools, "bin", process.platform === "win32" ? "wasm-bindgen.exe" : "wasm-bindgen");
if (!existsSync(bindgen)) {
  cargo(`install wasm-bindgen-cli --debug --bin wasm-bindgen --version ${version}`, "--root", tools);
}
const module = join(built, TARGET, "release", "lorec.wasm");
const core = join(repository, "web", "core");
execFileSync(bindgen, [module, "--target", "web", "--remove-name-section", "--out-dir", core], {
  stdio: "inherit",
});
