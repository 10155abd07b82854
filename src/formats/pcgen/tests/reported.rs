//! Mistakes that PCGen's authors have reported. Each gives one diagnostic, at its cause.

use super::check_book;
use crate::testing::{marked, outline};

/// Each expectation is the outline, the marked text, and a part of the message.
#[track_caller]
fn assert_diagnosis(files: &[(&str, &str)], expected: &[(&str, &str, &str)]) {
    let found = check_book(files);
    let places: Vec<_> = expected.iter().map(|(place, ..)| format!("data/book/{place}")).collect();
    assert_eq!(outline(&found), places);
    for (diagnostic, (_, text, advice)) in found.iter().zip(expected) {
        assert_eq!(marked(diagnostic), *text);
        assert!(diagnostic.message.contains(advice), "{}", diagnostic.message);
    }
}

#[test]
fn a_bonus_with_no_amount() {
    assert_diagnosis(
        &[("ability.lst", "Ferry Talk→CATEGORY:FEAT→BONUS:SKILL|Haggle|TYPE=Knack"), ("skill.lst", "Haggle")],
        &[("ability.lst:1 warning shifted-bonus", "TYPE=Knack", "no amount")],
    );
}

#[test]
fn a_prerequisite_that_nothing_can_meet() {
    let abilities = "Reed Step→CATEGORY:FEAT→TYPE:Marsh Trick\n\
                     Bog Runner→CATEGORY:FEAT→PREABILITY:1,CATEGORY=FEAT,TYPE.Marsh Tricks";
    assert_diagnosis(
        &[("ability.lst", abilities)],
        &[("ability.lst:2 warning unmatched-name", "Marsh Tricks", "did you mean `Marsh Trick`")],
    );
}

#[test]
fn a_mod_by_name_after_a_key_was_added() {
    let files = [(
        "spell.lst",
        "Tallow Ward→KEY:Tallow Ward (FEN)→TYPE:Arcane\nTallow Ward.MOD→DESC:Wax seals the door.",
    )];
    assert_diagnosis(
        &files,
        &[("spell.lst:2 error missing-edit-target", "Tallow Ward", "its key is `Tallow Ward (FEN)`")],
    );
    assert_eq!(check_book(&files)[0].related[0].0.span.start, 0);
}

#[test]
fn spaces_where_a_tab_belongs() {
    let equipment = "Eel Charm→TYPE:Magic→SPELLS:Charm|TIMES=1|Tallow Ward   OUTPUTNAME:Charm of Eels\n\
                     Peat Lamp→TYPE:Goods→SOURCEPAGE:p.4  COST:12";
    assert_eq!(
        outline(&check_book(&[("equipment.lst", equipment), ("spell.lst", "Tallow Ward→TYPE:Arcane")])),
        [
            "data/book/equipment.lst:1 error spaces-for-tab",
            "data/book/equipment.lst:2 warning spaces-for-tab"
        ]
    );
}

#[test]
fn an_ability_category_that_nobody_declared() {
    assert_diagnosis(
        &[
            ("class.lst", "CLASS:Wickman→HD:6\n1→ABILITY:Lamplighter Gift|AUTOMATIC|Steady Flame"),
            ("ability.lst", "Steady Flame→CATEGORY:Knack→TYPE:Lamplighter Gift"),
        ],
        &[("class.lst:2 error undeclared-name", "Lamplighter Gift", "only as a TYPE")],
    );
}

#[test]
fn a_misspelt_reference() {
    assert_diagnosis(
        &[("skill.lst", "Poling"), ("race.lst", "Mudlark→MONCSKILL:Polling")],
        &[("race.lst:1 error unresolved-reference", "Polling", "did you mean `Poling`")],
    );
}

#[test]
fn a_full_stop_for_a_colon() {
    assert_diagnosis(
        &[("ability.lst", "Oar Sweep→CATEGORY:FEAT→TYPE.Boating")],
        &[("ability.lst:1 error unknown-tag", ".", "expected a colon after `TYPE`")],
    );
}

#[test]
fn a_failed_copy_hides_the_mod_that_follows_from_it() {
    assert_diagnosis(
        &[(
            "equipment.lst",
            "Punt→KEY:Punt (Base)→TYPE:Goods→COST:30\nPunt.COPY=Racing Punt\nRacing Punt.MOD→COST:90",
        )],
        &[("equipment.lst:2 error missing-edit-target", "Punt", "its key is `Punt (Base)`")],
    );
}

#[test]
fn a_path_that_works_only_on_windows_is_still_read() {
    assert_diagnosis(
        &[
            ("book.pcc", "SKILL:fen_skills.lst\nRACE:race.lst"),
            ("Fen_Skills.lst", "Poling"),
            ("race.lst", "Mudlark→MONCSKILL:Poling"),
        ],
        &[("book.pcc:3 error file-name-case", "fen_skills.lst", "Fen_Skills.lst")],
    );
}

#[test]
fn a_line_that_starts_with_a_tab() {
    let found = check_book(&[("race.lst", "Mudlark→LEGS:2\n→HANDS:2")]);
    assert_eq!(outline(&found), ["data/book/race.lst:2 warning tab-led-line"]);
}

#[test]
fn merge_markers_are_one_conflict() {
    let found = check_book(&[("skill.lst", "<<<<<<< ours\nPoling\n=======\nPunting\n>>>>>>> theirs")]);
    assert_eq!(outline(&found), ["data/book/skill.lst:1 error merge-marker"]);
}

#[test]
fn a_byte_order_mark() {
    let found = check_book(&[("skill.lst", "\u{FEFF}Poling"), ("race.lst", "Mudlark→MONCSKILL:Poling")]);
    assert_eq!(outline(&found), ["data/book/skill.lst:1 warning byte-order-mark"]);
}
