//! The linked model on real rules, and its schema in another language.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::shared;
use crate::support::*;

const RSRD: &str = "data/35e/wizards_of_the_coast/rsrd/_revised_system_reference_document.pcc";
const PATHFINDER: &str = "data/pathfinder/paizo/roleplaying_game/core_rulebook/core_rulebook.pcc";

#[test]
#[ignore = "needs the shared data"]
fn every_reference_is_resolved_or_built_in_or_reported() {
    let (corpus, scratch) = (shared("corpus/pcgen"), tempfile::tempdir().unwrap());
    for (campaign, name) in [(RSRD, "rsrd.db"), (PATHFINDER, "pathfinder.db")] {
        let path = scratch.path().join(name);
        lorec_in(&corpus, &["convert", campaign, "--to", "sqlite", "-o", path.to_str().unwrap()]);
        let messages: String =
            diagnostics(&corpus, &[campaign]).iter().map(|found| found["message"].to_string()).collect();
        let database = rusqlite::Connection::open(path).unwrap();
        let resolved: u32 =
            database.query_row("SELECT count(to_id) FROM refs", [], |row| row.get(0)).unwrap();
        assert!(resolved > 8_000, "{resolved}");
        let mut query = database
            .prepare("SELECT DISTINCT to_name FROM refs WHERE to_id IS NULL AND NOT builtin")
            .unwrap();
        let mut silent: Vec<String> =
            query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
        silent.retain(|name| !messages.contains(name.as_str()));
        assert_eq!(silent, [""; 0], "{campaign}");
    }
}

#[test]
#[ignore = "needs the shared data, and the TypeScript tools at LOREC_NODE_BIN"]
fn types_made_from_the_schema_accept_real_output() {
    let tools = PathBuf::from(std::env::var_os("LOREC_NODE_BIN").expect("set LOREC_NODE_BIN"));
    let folder = tempfile::tempdir().unwrap();
    let tool = |name, args: &[&str]| {
        let mut command = Command::new(tools.join(name));
        command.args(args).current_dir(folder.path());
        run(command)
    };
    fs::write(folder.path().join("schema.json"), lorec(&["schema", "normalized"]).stdout).unwrap();
    let made = tool("json2ts", &["schema.json", "schema.d.ts"]);
    assert_eq!(made.status, 0, "{}", made.stderr);

    // The compiler takes minutes for all of them, so this keeps the first to use each tag.
    let mut document = lorec_in(&shared("corpus/pcgen"), &["convert", RSRD]).json();
    let mut seen = std::collections::BTreeSet::new();
    document["entities"].as_array_mut().unwrap().retain(|entity| {
        let known = seen.len();
        for field in entity["fields"].as_array().into_iter().flatten() {
            seen.insert(format!("{} {} {}", entity["kind"], field["tag"], field["value"]["kind"]));
        }
        seen.len() > known
    });
    let compile = |document: &serde_json::Value| {
        let program = format!(
            "import type {{ LorecConvert }} from './schema';\nexport const all: LorecConvert = {document:#};\n"
        );
        fs::write(folder.path().join("use.ts"), program).unwrap();
        tool("tsc", &["--noEmit", "--strict", "--lib", "es2020", "use.ts"])
    };
    let accepted = compile(&document);
    assert_eq!(accepted.status, 0, "{}", accepted.stdout);
    document["entities"][0]["fields"][0] = serde_json::json!({"tag": "CLASSES", "value": "banana"});
    assert_ne!(compile(&document).status, 0);
}
