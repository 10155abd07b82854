//! The layers in `docs/architecture.md`.

use crate::support::{repository, tree};

/// From the bottom up. A module may use only those before it.
const LAYERS: &[&str] = &[
    "source",
    "diagnostic",
    "syntax",
    "ir",
    "dice",
    "format",
    "formats",
    "report",
    "export",
    "driver",
    "lsp",
    "cli",
];
const OUTSIDE_WORLD: &[&str] =
    &["std::fs", "std::env", "std::process", "std::time", "io::stdout", "io::stderr", "println!"];

/// Each product file's path and its code, without tests or comments.
fn product_code() -> Vec<(Vec<String>, String)> {
    let code = |bytes: Vec<u8>| {
        let text = String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        product.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    };
    let parts = |path: std::path::PathBuf| {
        path.iter().map(|part| part.to_string_lossy().into_owned()).collect::<Vec<_>>()
    };
    let files = tree(&repository().join("src")).into_iter().map(|(path, bytes)| (parts(path), code(bytes)));
    files.filter(|(path, _)| path.len() > 1 && !path.iter().any(|part| part.starts_with("test"))).collect()
}

#[test]
fn modules_use_only_the_layers_below_them() {
    for (path, code) in product_code() {
        let layer =
            LAYERS.iter().position(|layer| *layer == path[0]).expect("every folder of src is a layer");
        for higher in &LAYERS[layer + 1..] {
            assert!(!code.contains(&format!("crate::{higher}::")), "{path:?} uses {higher}");
        }
        for used in code.split("crate::formats::").skip(1).filter(|_| path[0] == "formats") {
            assert!(used.starts_with(&path[1]), "{path:?} uses another format");
        }
    }
}

#[test]
fn only_the_command_line_and_the_server_touch_the_outside_world() {
    for (path, code) in product_code().into_iter().filter(|(path, _)| path[0] != "cli" && path[0] != "lsp") {
        for name in OUTSIDE_WORLD {
            assert!(!code.contains(name), "{path:?} uses {name}");
        }
    }
}
