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
    let files = [("equipment.lst", "Oar→DESC:Old→DESC:Kept\nOar.MOD→DESC:.CLEAR.Old")];
    let fields = entity(&files, "Oar").unwrap()["fields"].take();
    assert_eq!(
        fields,
        json!([{"tag": "DESC", "value": {"text": "Kept"}}, {"tag": "DESC", "value": {"clear": "Old"}}])
    );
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

#[test]
fn a_chain_of_copies_past_the_limit_gives_one_error() {
    let chain = |length| {
        (0..length).fold("I0\n".to_owned(), |lines, index| format!("{lines}I{index}.COPY=I{}\n", index + 1))
    };
    assert_eq!(outline(&check_book(&[("equipment.lst", &chain(32))])), [""; 0]);
    assert_eq!(
        outline(&check_book(&[("equipment.lst", &chain(99))])),
        ["data/book/equipment.lst:34 error bad-line"]
    );
}

#[test]
fn an_item_with_too_many_modifiers_has_no_totals() {
    let total = |count| {
        entity(&[("equipment.lst", &format!("Oar→EQMOD:{}", vec!["HONED"; count].join(".")))], "Oar").unwrap()
            ["total_cost"]
            .take()
    };
    assert_eq!([total(64), total(65)], [json!(40), json!(null)]);
}

#[test]
fn a_choice_may_supply_the_amount_of_a_bonus() {
    let eqmod = "Brawny→CHOOSE:STATBONUS|MIN=1|MAX=6→BONUS:STAT|%CHOICE|TYPE=Enhancement";
    assert_eq!(outline(&check_book(&[("equipmod.lst", eqmod)])), [""; 0]);
}
