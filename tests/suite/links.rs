//! What `show` and the table `refs` make of CGU's numbers and of Pokégame's names.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{copy_of, lorec_in, repository};

/// The titles that `show` lists as users.
fn users(folder: &Path, name: &str) -> Vec<String> {
    let shown = lorec_in(folder, &["show", name, ".", "--all"]);
    assert_eq!(shown.status, 0, "{}", shown.stderr);
    let mut users = Vec::new();
    let mut is_in_list = false;
    for line in shown.stdout.lines() {
        match line.strip_prefix("  ") {
            Some(user) if is_in_list => users.push(user.rsplit_once("  ").unwrap().0.to_owned()),
            Some(_) => {}
            None => is_in_list = line == "Named by",
        }
    }
    users
}

type Record = BTreeMap<String, String>;

/// The rows of `refs`, each with the file of its target as `to_file`.
fn refs(folder: &Path) -> Vec<Record> {
    let out = tempfile::tempdir().unwrap();
    lorec_in(folder, &["convert", ".", "--to", "csv", "-o", out.path().to_str().unwrap()]);
    let table = |name: &str| -> Vec<Record> {
        let mut reader = csv::Reader::from_path(out.path().join(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    };
    let (symbols, mut refs) = (table("symbols.csv"), table("refs.csv"));
    for row in &mut refs {
        let target = symbols.iter().find(|symbol| symbol["id"] == row["to_id"]);
        row.insert("to_file".to_owned(), target.map(|symbol| symbol["file"].clone()).unwrap_or_default());
    }
    refs
}

/// Each reference from one entity, as its field, its name and where it leads.
fn from(refs: &[Record], name: &str) -> Vec<String> {
    let line = |row: &Record| {
        let target = match (row["to_id"].is_empty(), row["builtin"].as_str()) {
            (false, _) => &row["to_file"],
            (true, "true" | "1") => "built in",
            (true, _) => "missing",
        };
        format!("{} {}: {target}", row["field"], row["to_name"])
    };
    refs.iter().filter(|row| row["from_name"] == name).map(line).collect()
}

fn replace(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old));
    fs::write(file, text.replacen(old, new, 1)).unwrap();
}

#[test]
fn every_reference_of_the_examples_has_a_target_or_is_built_in() {
    for example in ["cgu", "pokegame", "pokegame-variants"] {
        let refs = refs(&repository().join("corpus").join(example));
        assert!(refs.len() > 20, "{example}");
        for row in &refs {
            let is_built_in = ["sex", "species", "item"].contains(&row["to_kind"].as_str());
            assert_eq!(row["to_file"].is_empty(), is_built_in, "{row:?}");
            assert_eq!(matches!(row["builtin"].as_str(), "true" | "1"), is_built_in, "{row:?}");
        }
    }
}

#[test]
fn a_race_is_used_by_its_characters_and_not_by_one_whose_home_has_its_name() {
    let folder = copy_of(&repository().join("corpus/cgu"));
    assert_eq!(lorec_in(folder.path(), &["roster", "edit", ".", "Brannoc", "home=ELF"]).status, 0);
    assert_eq!(users(folder.path(), "ELF"), ["character Ilyrienne of the Fen", "race_description ELF"]);
    assert_eq!(users(folder.path(), "FIGHTER/MAGIC-USER/THIEF"), ["character Ilyrienne of the Fen"]);
    assert!(users(folder.path(), "ASSASSIN").contains(&"class FIGHTER/ASSASSIN".to_owned()));
}

#[test]
fn a_number_past_the_end_of_its_list_is_missing() {
    let folder = copy_of(&repository().join("corpus/cgu"));
    let file = folder.path().join("CHRCTRS.CGU");
    let mut bytes = fs::read(&file).unwrap();
    bytes[73] = 8;
    fs::write(file, bytes).unwrap();
    let own = from(&refs(folder.path()), "Brannoc Ashgrove");
    assert_eq!(own[..2], ["classes FIGHTER: DATA.CGU", "race race 8: missing"]);
    assert!(own.contains(&"sex male: built in".to_owned()));
}

#[test]
fn a_map_is_used_by_what_leads_there_and_not_by_a_text_that_names_it() {
    let folder = copy_of(&repository().join("corpus/pokegame"));
    replace(&folder.path().join("reed/hut.evt"), "You take a berry.", "hut.map");
    replace(&folder.path().join("reed/marsh.evt"), "TELEPMAP=hut.map", "TELEPMAP=.\\HUT.MAP");
    assert_eq!(users(folder.path(), "hut.map"), ["event marsh.evt:2"]);
    assert_eq!(
        users(folder.path(), "marsh.map"),
        ["event hut.evt:1", "event hut.evt:3", "project project.txt"]
    );
}

#[test]
fn a_name_leads_to_the_file_in_its_own_folder() {
    let folder = copy_of(&repository().join("corpus/pokegame"));
    let reed = folder.path().join("reed");
    fs::create_dir(reed.join("inner")).unwrap();
    fs::rename(reed.join("hut.arr"), reed.join("inner/marsh.arr")).unwrap();
    replace(&reed.join("hut.map"), "hut.arr", "inner\\marsh.arr");
    replace(&reed.join("hut.evt"), "TELEPMAP=marsh.map", "TELEPMAP=swamp.map");
    let refs = refs(folder.path());
    assert_eq!(
        from(&refs, "hut.map"),
        ["array marsh.arr: reed/inner/marsh.arr", "events hut.evt: reed/hut.evt"]
    );
    assert_eq!(from(&refs, "marsh.map")[0], "array marsh.arr: reed/marsh.arr");
    assert_eq!(from(&refs, "hut.evt:1")[1], "teleport swamp.map: missing");
    assert_eq!(
        from(&refs, "hut.evt:2"),
        [
            "present bit 0 of group 1: reed/marsh.evt",
            "image 1: reed/hut.evt",
            "item 2,1: built in",
            "flag bit 0 of group 3: reed/hut.evt",
        ]
    );
}
