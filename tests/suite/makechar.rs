use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn starters_are_clean_and_never_overwrite() {
    for (kind, name) in
        [("genre", "Café 7 Seas"), ("genre", "con"), ("campaign", "Salt & Smoke"), ("pokegame", "Pokéquest")]
    {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(lorec_in(folder.path(), &["new", kind, name]).status, 0);
        let found = diagnostics(folder.path(), &[]);
        assert!(found.iter().all(|found| found["severity"] == "note"), "{kind}: {found:?}");
        let (before, again) = (tree(folder.path()), lorec_in(folder.path(), &["new", kind, name]));
        assert!(
            again.status == 2 && again.stderr.contains("exists already") && tree(folder.path()) == before
        );
        for stem in
            before.keys().filter(|_| kind == "genre").map(|path| path.file_stem().unwrap().to_str().unwrap())
        {
            assert!(stem.is_ascii() && stem.len() <= 8 && !stem.contains(' ') && stem != "CON", "{stem}");
        }
    }
}

#[test]
fn a_generated_file_gives_the_generated_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hero.toml");
    let generate =
        |flags: &[&str]| lorec(&[&["generate", "corpus/makechar/saltmere", "--seed", "5"], flags].concat());
    assert_eq!(generate(&["--toml", file.to_str().unwrap()]).status, 0);
    let evaluated = lorec_in(folder.path(), &["eval", "character", "hero.toml"]);
    assert_eq!((evaluated.stdout, evaluated.stderr), (generate(&[]).stdout, String::new()));
}

/// Each file of the export, parsed. Ids are checked on the way.
pub fn gcs_export(folder: &Path, input: &str) -> std::collections::BTreeMap<String, Value> {
    fn check_ids<'a>(value: &'a Value, seen: &mut BTreeSet<&'a str>) {
        if let Some(id) = value["id"].as_str() {
            assert!(id.len() == 17 && seen.insert(id), "{id}");
        }
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        members.chain(value.as_array().into_iter().flatten()).for_each(|inner| check_ids(inner, seen));
    }
    let out = tempfile::tempdir().unwrap();
    assert!(
        lorec_in(folder, &["convert", input, "--to", "gcs", "-o", out.path().to_str().unwrap()]).status < 2
    );
    let parse = |(path, bytes): (std::path::PathBuf, Vec<u8>)| {
        (path.to_str().unwrap().to_owned(), serde_json::from_slice(&bytes).unwrap())
    };
    let files: std::collections::BTreeMap<String, Value> = tree(out.path()).into_iter().map(parse).collect();
    files.values().for_each(|file| check_ids(file, &mut BTreeSet::new()));
    files
}

#[test]
fn gcs_rows_hold_what_they_can_and_name_the_rest() {
    let files = gcs_export(repository(), "corpus/makechar/saltmere");
    let row = |extension: &str, name: &str| {
        let rows = files[&format!("Saltmere.{extension}")]["rows"].as_array().unwrap();
        rows.iter().find(|row| row["name"] == name || row["description"] == name).unwrap()
    };
    let gift = row("adq", "Tide-Touched");
    assert_eq!(
        [&gift["base_points"], &gift["points_per_level"], &gift["max_levels"]],
        [&json!(5), &json!(9), &json!("3")]
    );
    assert_eq!(
        gift["features"][0],
        json!({"type": "spell_bonus", "match": "all_colleges", "amount": 1, "per_level": true})
    );
    assert_eq!(row("skl", "Wading")["difficulty"], "ht/h");
    assert_eq!(row("skl", "Wading")["local_notes"], "Not carried over: level/8 to MoveOnly Bonus.");
    assert!(row("skl", "Ankle Hook")["id"].as_str().unwrap().starts_with('q'));
    assert_eq!(row("spl", "Call Mist")["prereqs"]["all"], false);
    assert_eq!(
        row("eqp", "Boat Hook")["weapons"][1]["damage"],
        json!({"type": "cr", "st": "sw", "base": "2"})
    );
    assert_eq!(row("eqm", "Rusty")["cost"], "x0.4");
    assert_eq!(files["Saltmere templates/Dike Warden.gct"]["skills"][0]["points"], 4);
    assert_eq!(files, gcs_export(repository(), "corpus/makechar/saltmere/SALTMERE.GEN"));
}
