use serde_json::json;

use super::{BOOK, check_book, entity, installation};
use crate::MemoryFiles;
use crate::testing::{check, example, outline};

const ROAD: &str = "data/lantern_road/lantern_road.pcc";

#[test]
fn the_example_is_clean() {
    let files: MemoryFiles = example("pcgen").into_iter().collect();
    assert_eq!(outline(&check(&files, ".")), [""; 0]);
}

#[test]
fn only_an_incomplete_selection_pulls_anything_in() {
    let files = installation(&[]);
    for book in [ROAD, BOOK] {
        let found = check(&files, book);
        assert_eq!(found.iter().map(|found| found.rule()).collect::<Vec<_>>(), ["pulled-in"]);
        assert!(found[0].message.contains("`Fenland`"));
    }
    assert_eq!(outline(&check(&files, "data/fenland/fenland.pcc")), [""; 0]);
}

#[test]
fn missing_stock_data_is_mentioned_once() {
    let road = example("pcgen").into_iter().filter(|(path, _)| path.starts_with("data/lantern_road"));
    let found = check(&road.collect(), ROAD);
    assert_eq!(found.len(), 1, "{:?}", outline(&found));
    assert_ne!(found[0].severity, crate::Severity::Error);
}

#[test]
fn a_name_from_a_book_that_is_not_loaded_names_the_book() {
    let files = [("kit.lst", "STARTPACK:Raft\nGEAR:Punt Pole")];
    let found = check_book(&files);
    assert_eq!(outline(&found), ["data/book/kit.lst:2 error unresolved-reference"]);
    assert!(found[0].message.ends_with("defined in `Lantern Road`, which is not loaded"));
    assert_eq!(outline(&check(&installation(&files), ".")), [""; 0]);
}

#[test]
fn copies_come_before_mods_whatever_their_order_in_the_file() {
    let files = [("equipment.lst", "Oar.MOD→COST:9\nOar.COPY=Paddle\nPaddle.MOD→WT:1\nOar→COST:2")];
    assert_eq!(entity(&files, "Oar").unwrap()["fields"], json!([{"tag": "COST", "value": 9}]));
    assert_eq!(
        entity(&files, "Paddle").unwrap()["fields"],
        json!([{"tag": "COST", "value": 2}, {"tag": "WT", "value": 1}])
    );
}

#[test]
fn a_clear_removes_what_came_before_it() {
    let files = [("equipment.lst", "Oar→TYPE:Goods\nOar.MOD→TYPE:.CLEAR→TYPE:Weapon")];
    assert_eq!(entity(&files, "Oar").unwrap()["types"], json!(["Weapon"]));
}

#[test]
fn forgotten_and_excluded_objects_are_gone() {
    let files =
        [("book.pcc", "SKILL:a.lst|(EXCLUDE:Rowing)"), ("a.lst", "Poling\nRowing\nSculling\nPoling.FORGET")];
    let kept = ["Poling", "Rowing", "Sculling"].map(|key| entity(&files, key).is_some());
    assert_eq!(kept, [false, false, true]);
}

#[test]
fn a_forward_reference_excuses_a_missing_name() {
    let race = ("race.lst", "Mudlark→TEMPLATE:Barnacled");
    assert_eq!(check_book(&[race]).len(), 1);
    assert_eq!(
        outline(&check_book(&[("book.pcc", "FORWARDREF:TEMPLATE|Barnacled\nRACE:race.lst"), race])),
        [""; 0]
    );
}

#[test]
fn files_that_exclude_each_other_are_both_checked_and_share_keys() {
    let files = installation(&[
        ("book.pcc", "SKILL:a.lst|PRECAMPAIGN:1,Lantern Road\nSKILL:b.lst|!PRECAMPAIGN:1,Lantern Road"),
        ("a.lst", "Poling→BONUS:VAR|Poize|1"),
        ("b.lst", "Poling→BONUS:VAR|Poize|1"),
    ]);
    assert_eq!(
        outline(&check(&files, ".")),
        ["data/book/a.lst:1 warning undefined-variable", "data/book/b.lst:1 warning undefined-variable"]
    );
}
