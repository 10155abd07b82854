//! The layers in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{repository, tree};

/// From the bottom up. A module may use only those before it.
const LAYERS: &[&str] = &[
    "source",
    "disk",
    "diagnostic",
    "syntax",
    "ir",
    "dice",
    "format",
    "formats",
    "report",
    "export",
    "driver",
    "library",
    "web",
    "lsp",
    "cli",
];
const OUTSIDE_WORLD: &[&str] =
    &["std::fs", "std::env", "std::process", "std::time", "io::stdout", "io::stderr", "println!"];
const NAMES_OF_FORMATS: &[&str] =
    &["pcgen", "makechar", "cgu", "pokegame", "pokégame", "gcs", "tiled", "dicefiles", "formats::dice"];
const ROOMS: &[&str] = &[
    "syntax", "lower", "ir", "load", "link", "rules", "print", "json", "export", "eval", "editing",
    "starter", "commands",
];
/// Where JSON comes in or goes out: these rooms of a format, and these shared modules.
const JSON_ROOMS: &[&str] = &["json", "export", "commands"];
const JSON_EDGES: &[&str] =
    &["lsp/", "report/json.rs", "report/sarif.rs", "driver/schema.rs", "format/table.rs"];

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
fn only_the_disk_the_command_line_and_the_server_touch_the_outside_world() {
    for (path, code) in
        product_code().into_iter().filter(|(path, _)| !["disk", "cli", "lsp"].contains(&&*path[0]))
    {
        for name in OUTSIDE_WORLD {
            assert!(!code.contains(name), "{path:?} uses {name}");
        }
    }
}

/// Without the examples in `--help`.
fn without_examples(code: &str) -> String {
    let mut parts = code.split("after_help = \"");
    let first = parts.next().unwrap().to_owned();
    first + &parts.map(|part| part.split_once('"').unwrap().1).collect::<String>()
}

#[test]
fn shared_code_names_no_format() {
    // The public API and the page offer each format's own things by name.
    let is_shared = |path: &[String]| !["formats", "library", "web"].contains(&&*path[0]);
    for (path, code) in product_code().into_iter().filter(|(path, _)| is_shared(path)) {
        let code = without_examples(&code).to_lowercase();
        for name in NAMES_OF_FORMATS {
            assert!(!code.contains(name), "{path:?} names {name}");
        }
    }
}

/// The first part of each path that follows `prefix`, also inside braces.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let first_word =
        |text: &'a str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => names.extend(list.split_once('}').unwrap().0.split(',').map(first_word)),
            None => names.push(first_word(rest)),
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn the_modules_of_the_command_line_form_no_circle() {
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, code) in product_code().into_iter().filter(|(path, _)| path[0] == "cli" && path[1] != "mod.rs")
    {
        let mut names = names_after(&code, "crate::cli::");
        if path.len() == 2 || path[2] == "mod.rs" {
            names.extend(names_after(&code, "super::"));
        }
        let module = path[1].trim_end_matches(".rs").to_owned();
        uses.entry(module).or_default().extend(names.into_iter().map(str::to_owned));
    }
    assert!(uses["show"].contains("terminal"), "the imports were not found");
    // A module that uses nothing which is left cannot be in a circle. What is left in the end either is in one,
    // or uses something of `cli/mod.rs`, which uses them all.
    while let Some(free) = uses.iter().find(|(_, used)| used.is_empty()).map(|(module, _)| module.clone()) {
        uses.remove(&free);
        for used in uses.values_mut() {
            used.remove(&free);
        }
    }
    assert!(uses.is_empty(), "these use each other: {uses:?}");
}

/// The room of a file in a format's folder.
fn room(path: &[String]) -> Option<&str> {
    match path {
        [formats, _, room, ..] if formats == "formats" => Some(room.trim_end_matches(".rs")),
        _ => None,
    }
}

#[test]
fn every_format_has_only_the_standard_rooms() {
    for (path, _) in product_code() {
        if let Some(room) = room(&path) {
            assert!(room == "mod" || ROOMS.contains(&room), "{path:?} is in none of the rooms {ROOMS:?}");
        }
    }
}

#[test]
fn a_path_to_a_distant_module_starts_from_the_crate() {
    for (path, code) in product_code() {
        assert!(!code.contains("super::super"), "{path:?} uses `super::super`");
    }
}

#[test]
fn untyped_json_stays_at_the_edge() {
    for (path, code) in product_code() {
        let is_edge = room(&path).is_some_and(|room| JSON_ROOMS.contains(&room))
            || JSON_EDGES.iter().any(|edge| path.join("/").starts_with(edge));
        let is_untyped =
            names_after(&code, "serde_json::").iter().any(|name| ["Value", "Map"].contains(name));
        assert!(is_edge || !is_untyped, "{path:?} uses `serde_json::Value`");
    }
}
