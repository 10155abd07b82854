//! Tables, and differences in meaning.

use serde_json::json;

use crate::support::*;

pub fn query(folder: &std::path::Path, input: &str, sql: &str) -> Vec<String> {
    let out = tempfile::tempdir().unwrap();
    let path = out.path().join("all.db");
    assert!(lorec_in(folder, &["convert", input, "--to", "sqlite", "-o", path.to_str().unwrap()]).status < 2);
    let connection = rusqlite::Connection::open(path).unwrap();
    let mut statement = connection.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn references_join_the_tables_of_every_format() {
    let sql = "SELECT from_name || '>' || format || ' ' || name FROM refs JOIN entities ON id = to_id
               WHERE from_name IN ('Stilt Fishing', 'Knot Master', 'Old Gruk', 'Reed Marsh') GROUP BY from_name HAVING min(to_id)";
    assert_eq!(
        query(repository(), "corpus", sql),
        [
            "Knot Master>pcgen Ropework",
            "Old Gruk>cgu HALF-ORC",
            "Reed Marsh>pokegame project.txt",
            "Stilt Fishing>makechar Punting"
        ]
    );
}

#[test]
fn users_text_stays_text_in_tables() {
    let folder = folder_with(&[
        ("m.pcc", "EQUIPMENT:g.lst\n"),
        ("g.lst", "=1+1\"');--\tCOST:-2.5\tSPROP:@a\tSPROP:b, c\n"),
    ]);
    assert_eq!(query(folder.path(), "m.pcc", "SELECT name FROM equipment WHERE cost < 0"), ["=1+1\"');--"]);
    assert_eq!(lorec_in(folder.path(), &["convert", "m.pcc", "--to", "csv", "-o", "out"]).status, 0);
    let csv = std::fs::read_to_string(folder.path().join("out/equipment.csv")).unwrap();
    assert!(
        csv.contains("\r\n1,\"'=1+1\"\"');--\",g.lst,1,") && csv.ends_with(",-2.5,\"'@a\nb, c\"\r\n"),
        "{csv}"
    );
}

#[test]
fn a_diff_shows_fields_and_ignores_layout() {
    let long = "word ".repeat(2000);
    let folder = folder_with(&[
        ("old/a.pcc", "EQUIPMENT:g.lst\n".to_owned()),
        ("old/g.lst", format!("Oar\tCOST:2\tWT:1\tDESC:{long}old {long}.\nPole\tWT:2\tCOST:1\nRaft\n")),
        ("new/b.pcc", "# moved\nEQUIPMENT:g.lst\n".to_owned()),
        (
            "new/g.lst",
            format!("Pole\t\tCOST:1.0\nPole.MOD\tWT:2\nOar\tCOST:3\tWT:1\tDESC:{long}new {long}.\nSail\n"),
        ),
    ]);
    let diff =
        |flags: &[&str]| lorec_in(folder.path(), &[&["diff", "old/a.pcc", "new/b.pcc"], flags].concat());
    let changes = diff(&["--json"]).json()["changes"].take();
    let summary =
        Vec::from_iter(changes.as_array().unwrap().iter().map(|one| json!([one["change"], one["name"]])));
    assert_eq!(summary, [json!(["changed", "Oar"]), json!(["removed", "Raft"]), json!(["added", "Sail"])]);
    assert_eq!(changes[0]["fields"][0], json!({"old": "COST:2", "new": "COST:3"}));
    assert!(diff(&[]).stdout.len() < 500 && diff(&[]).stdout.contains("word new word"));
    assert_eq!((diff(&[]).status, diff(&["--exit-code"]).status), (0, 1));
}

#[test]
fn every_format_has_differences() {
    for (path, old, new) in [
        ("makechar/saltmere/SALTMERE.GEN", "4    max", "5    max"),
        ("makechar/saltmere/SMGEAR.DTA", "Iron Quality\r\n  Rusty; *2", "Iron Quality\r\n  Rusty; *3"),
        ("pokegame/reed/hut.evt", "berry", "plum"),
        ("cgu/DATA.CGU", "3,8,3,7,6,8,-6", "3,8,3,7,6,9,-6"),
    ] {
        let (folder, file) = path.split_once('/').unwrap();
        let original = repository().join("corpus").join(folder);
        let copy = copy_of(&original);
        let text = std::fs::read_to_string(copy.path().join(file)).unwrap();
        std::fs::write(copy.path().join(file), text.replacen(old, new, 1)).unwrap();
        let changes = lorec(&["diff", original.to_str().unwrap(), copy.path().to_str().unwrap(), "--json"])
            .json()["changes"]
            .take();
        assert_eq!(
            (changes.as_array().unwrap().len(), changes[0]["fields"].as_array().unwrap().len()),
            (1, 1),
            "{path}"
        );
    }
}
