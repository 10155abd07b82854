//! The compendium as tables and as pages.

use std::path::Path;

use crate::support::*;

const BOOK: &str = "corpus/pcgen/data/lantern_road/lantern_road.pcc";

fn rows(folder: &Path, input: &str, target: &str, sql: &str) -> Vec<String> {
    let out = tempfile::tempdir().unwrap();
    let path = out.path().join("all.db");
    assert_eq!(lorec_in(folder, &["convert", input, "--to", target, "-o", path.to_str().unwrap()]).status, 0);
    let connection = rusqlite::Connection::open(path).unwrap();
    let mut statement = connection.prepare(sql).unwrap();
    let width = statement.column_count();
    let cell = |row: &rusqlite::Row, column| match row.get(column).unwrap() {
        rusqlite::types::Value::Text(text) => text,
        rusqlite::types::Value::Integer(number) => number.to_string(),
        _ => String::new(),
    };
    let line = |row: &rusqlite::Row| Ok(Vec::from_iter((0..width).map(|column| cell(row, column))).join("|"));
    statement.query_map([], line).unwrap().map(Result::unwrap).collect()
}

#[test]
fn the_queries_in_the_docs_run() {
    let page =
        std::fs::read_to_string(repository().join("docs/compendium.md")).unwrap().replace("\r\n", "\n");
    let queries =
        Vec::from_iter(page.split("```sql\n").skip(1).map(|block| block.split("```").next().unwrap()));
    let folder = folder_with(&[
        ("m.pcc", "STAT:stats.lst\nSAVE:saves.lst\nCLASS:class.lst\nSPELL:spells.lst\nABILITY:feats.lst\n"),
        ("stats.lst", "Brawn\tKEY:STR\n"),
        ("saves.lst", "Will\n"),
        (
            "class.lst",
            "CLASS:Wizard\tMAXLEVEL:1\tBONUS:COMBAT|BASEAB|CL/2\tBONUS:SAVE|BASE.Will|CL/2+2\n1\tCAST:3,1\n",
        ),
        (
            "spells.lst",
            "Reek\tSCHOOL:Fog\tCLASSES:Wizard=3\tDURATION:(CASTERLEVEL) rounds\nFug\tCLASSES:Wizard=2\n",
        ),
        (
            "feats.lst",
            "Power Attack\tCATEGORY:FEAT\nHew\tCATEGORY:FEAT\tPREABILITY:1,CATEGORY=FEAT,Power Attack\n\
             Fell\tCATEGORY:FEAT\tPREABILITY:1,CATEGORY=FEAT,Hew\n",
        ),
    ]);
    let results =
        Vec::from_iter(queries.iter().map(|sql| rows(folder.path(), "m.pcc", "compendium-sqlite", sql)));
    assert_eq!(
        results,
        [vec!["Reek|Fog|1 round/level"], vec!["Fell|Hew", "Hew|Power Attack"], vec!["1|0|Will +2|3/1|"]]
    );
}

#[test]
fn notices_are_in_every_kind_of_database() {
    let folder = folder_with(&[
        ("m.pcc", "CAMPAIGN:Oars\nCOPYRIGHT:By the Eel Press.\nEQUIPMENT:g.lst\n"),
        ("g.lst", "Oar\n"),
    ]);
    for target in ["sqlite", "compendium-sqlite"] {
        assert_eq!(
            rows(folder.path(), "m.pcc", target, "SELECT book, copyright FROM licences"),
            ["Oars|By the Eel Press."]
        );
    }
}

#[test]
fn csv_has_a_file_for_each_table_of_the_database() {
    let out = tempfile::tempdir().unwrap();
    assert_eq!(
        lorec(&["convert", BOOK, "--to", "compendium-csv", "-o", out.path().to_str().unwrap()]).status,
        0
    );
    let sql = "SELECT name || '.csv' FROM sqlite_master WHERE type = 'table' ORDER BY 1";
    let files = Vec::from_iter(tree(out.path()).into_keys().map(|path| path.to_str().unwrap().to_owned()));
    assert_eq!(files, rows(repository(), BOOK, "compendium-sqlite", sql));
    let levels = std::fs::read_to_string(out.path().join("spell_levels.csv")).unwrap();
    assert!(levels.contains("pcgen:spell:Tallow Ward,Tallow Ward,class,Lamplighter,2\r\n"), "{levels}");
}

#[test]
fn every_link_leads_to_a_page_and_every_page_is_linked() {
    for input in [BOOK, "corpus/pcgen", "corpus/makechar/saltmere"] {
        let out = tempfile::tempdir().unwrap();
        assert_eq!(
            lorec(&["convert", input, "--to", "markdown", "-o", out.path().to_str().unwrap()]).status,
            0
        );
        let (pages, mut linked) = (tree(out.path()), std::collections::BTreeSet::new());
        for (path, bytes) in &pages {
            let text = String::from_utf8_lossy(bytes).replace("\\]", "");
            for target in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
                linked.insert(out.path().join(path).with_file_name(target).canonicalize().unwrap());
            }
        }
        assert_eq!(linked.len(), pages.len(), "{input}");
    }
}

#[test]
fn a_users_name_is_neither_a_path_nor_markup() {
    let folder = folder_with(&[
        ("m.pcc", "EQUIPMENT:g.lst\n"),
        ("g.lst", "../<b>Oar\tDESC:[x](y) *z*\nOar!\tKEY:A\nOar?\tKEY:B\n"),
    ]);
    assert_eq!(lorec_in(folder.path(), &["convert", "m.pcc", "--to", "markdown", "-o", "out"]).status, 0);
    let page = std::fs::read_to_string(folder.path().join("out/equipment/b-oar.md")).unwrap();
    assert!(page.starts_with("# ../\\<b\\>Oar\n\n\\[x\\](y) \\*z\\*\n"), "{page}");
    assert_eq!(tree(&folder.path().join("out/equipment")).len(), 4);
}

#[test]
fn a_genre_has_a_compendium_too() {
    let genre = lorec(&["convert", "corpus/makechar/saltmere", "--to", "compendium"]).json();
    let entry = |kind: &str, name: &str| {
        genre[kind].as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap().clone()
    };
    let pump = entry("spells", "Drive Pump");
    assert_eq!(pump["prerequisites"], "Call Ripple, Tide Reckoning 12+");
    assert_eq!(
        pump["requires"],
        serde_json::json!(["makechar:spell:Call Ripple", "makechar:skill:Tide Reckoning"])
    );
    assert_eq!(entry("spells", "Call Mist")["requires"], serde_json::json!([]));
    assert_eq!(entry("equipment", "Boat Hook")["damage"], "thrust+1 impaling or swing+2 crushing");
    assert_eq!(entry("templates", "Bog Giant")["ability_modifiers"]["IQ"], -2);
}

#[test]
fn a_format_without_one_is_refused() {
    let output = lorec(&["convert", "corpus/dice", "--to", "compendium"]);
    assert_eq!((output.status, &*output.stdout), (2, ""));
    assert!(output.stderr.contains("no campaign or genre"), "{}", output.stderr);
}
