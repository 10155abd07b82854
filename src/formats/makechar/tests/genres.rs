//! Which files load together, and what then counts.

use super::*;
use crate::testing::{check, example, outline, ways_of_saving};

fn guild(listed: &str) -> MemoryFiles {
    files(&[
        ("GUILD.GEN", genre("Guild", listed)),
        ("BASIC.DTA", data("type skill\nRowing; P/A; Swiming-2\nSwimming; P/E")),
        ("HOUSE.DTA", data("type skill\nRowing; P/E; Swimming-1\nPoling; P/E; Juggling-2")),
    ])
}

#[test]
fn a_member_is_checked_in_its_genre_and_reported_alone() {
    let expected = ["HOUSE.DTA:3 note replaced-entry", "HOUSE.DTA:4 error unknown-name"];
    assert_eq!(outline(&check(&guild("basic.dta house.dta"), "HOUSE.DTA")), expected);
}

#[test]
fn unknown_names_are_warnings_in_a_file_that_no_genre_lists() {
    let expected = ["HOUSE.DTA:3 warning unknown-name", "HOUSE.DTA:4 warning unknown-name"];
    assert_eq!(outline(&check(&guild("basic.dta"), "HOUSE.DTA")), expected);
}

#[test]
fn a_missing_file_excuses_absent_names_but_not_misspellings() {
    let found = outline(&check(&guild("basic.dta house.dta gone.dta"), "GUILD.GEN"));
    assert_eq!(found[..2], ["BASIC.DTA:3 error unknown-name", "GUILD.GEN:10 error missing-data-file"]);
    assert_eq!(found[3], "HOUSE.DTA:4 note unknown-name");
}

#[test]
fn a_file_in_two_genres_is_reported_once() {
    let mut files = guild("basic.dta");
    files.insert("OTHER.GEN", genre("Other", "BASIC.DTA"));
    assert_eq!(outline(&check(&files, "BASIC.DTA")), ["BASIC.DTA:3 error unknown-name"]);
    assert_eq!(meaning(&files, ".")[0]["genres"], serde_json::json!(["Guild", "Other"]));
}

#[test]
fn the_last_loading_wins() {
    let rowing = |listed| {
        meaning(&guild(listed), "GUILD.GEN")
            .into_iter()
            .filter(|entity| entity["name"] == "Rowing")
            .map(|entity| entity["difficulty"]["code"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(rowing("basic.dta house.dta"), ["P/E"]);
    assert_eq!(rowing("basic.dta house.dta basic.dta"), ["P/A"]);
}

#[test]
fn an_order_that_loses_changes_is_a_warning() {
    assert!(
        outline(&check(&guild("house.dta basic.dta"), "GUILD.GEN"))
            .contains(&"GUILD.GEN:10 warning load-order".to_owned())
    );
}

#[test]
fn college_counters_need_no_declaration_and_are_not_entities() {
    let body = "type spell\ncategory Fog Spells\nHaze; M/H\nMurk; M/H; ; Fog Spells Count@1, Spell Count@1";
    assert_eq!((check_alone(body).len(), meaning(&alone(body), FILE).len()), (0, 2));
}

#[test]
fn files_are_found_through_backslashes_in_any_case() {
    let files =
        files(&[("Genres/G.GEN", genre("G", "..\\DATA\\a.dta")), ("data/A.Dta", data("type bonus\nLuck"))]);
    assert_eq!(meaning(&files, "Genres/G.GEN")[0]["source"], "data/A.Dta");
}

#[test]
fn an_index_is_recognised_by_its_content() {
    let index = "1 The number before each list of files is the default TL of the genre\n2300 AD: Stars: far\n0 a.dta\nEmpty: none\n";
    let files = files(&[("GENRES", index.to_owned()), (FILE, data("type skill\nA; M/A; B-1"))]);
    assert_eq!(outline(&check(&files, ".")), ["A.DTA:3 error unknown-name", "GENRES:4 error genre-layout"]);
    assert_eq!(meaning(&files, ".")[0]["genres"][0], "2300 AD");
}

#[test]
fn any_one_missing_line_gives_one_error() {
    let whole = genre("G", "a.dta");
    for missing in 0..10 {
        let lines: String = whole
            .split_inclusive('\n')
            .enumerate()
            .filter(|&(index, _)| index != missing)
            .map(|(_, line)| line)
            .collect();
        let found = check(&files(&[("G.GEN", lines), (FILE, data(""))]), "G.GEN");
        assert_eq!(
            found.iter().map(Diagnostic::rule).collect::<Vec<_>>(),
            ["genre-layout"],
            "without line {}",
            missing + 1
        );
    }
}

#[test]
fn every_way_of_saving_gives_the_same_entities() {
    let example = example("makechar/saltmere");
    let expected = meaning(&example.iter().cloned().collect(), ".");
    assert_eq!(expected.len(), 136);
    for way in 0..ways_of_saving("").len() {
        let save = |(name, bytes): &(String, Vec<u8>)| {
            (name.clone(), ways_of_saving(str::from_utf8(bytes).unwrap()).swap_remove(way).1)
        };
        let files: MemoryFiles = example.iter().map(save).collect();
        assert!(meaning(&files, ".") == expected, "{}", ways_of_saving("")[way].0);
        assert!(check(&files, ".").iter().all(|found| found.severity() < crate::Severity::Error));
    }
}

#[test]
fn a_table_that_is_not_kept_is_linked_again_with_the_same_result() {
    let index: String = (0..12).map(|number| format!("G{number}: x\n3 pad.dta a.dta\n")).collect();
    let files = files(&[
        ("GENRES", format!("1 The number before each list of files is the default TL\n{index}")),
        ("PAD.DTA", data(&"\n".repeat(100_000))),
        (FILE, data("type skill\nSwimming; P/E\nRowing; P/A; Swimming-2")),
    ]);
    let checked = Project::new(&files, ["GENRES"]).load(&MakeChar).unwrap();
    let model = checked.model::<MakeCharModel>().unwrap();
    let is_kept = |name| {
        let unit = model.genre(Some(name)).unwrap();
        std::sync::Arc::ptr_eq(&unit.table(), &unit.table())
    };
    assert_eq!((is_kept("G0"), is_kept("G11")), (true, false));
    let uses = checked.model.links().references.iter().filter(|reference| reference.from.is_some());
    assert_eq!((uses.count(), checked.model.entities().len()), (1, 2));
}
