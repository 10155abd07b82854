//! Which findings a person is shown as one.

use super::{check_book, installation};
use crate::report::one_for_each_cause;
use crate::testing::{check, outline};

/// The count that each shown finding ends with, or nothing for one that stands alone.
fn counts(files: &[(&str, &str)]) -> Vec<String> {
    let found = check_book(files);
    let count = |message: &str| Some(message.strip_suffix(']')?.rsplit_once(" [")?.1.to_owned());
    one_for_each_cause(&Vec::from_iter(&found))
        .iter()
        .map(|shown| count(&shown.message).unwrap_or_default())
        .collect()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(line)).join("\n")
}

#[test]
fn a_missing_name_is_one_cause_in_any_letter_case_and_any_file() {
    let races = "Eel→MONCSKILL:Sculling\nNewt→MONCSKILL:SCULLING\nToad→MONCSKILL:Croaking";
    assert_eq!(
        counts(&[("race.lst", races), ("template.lst", "Wet→CSKILL:Sculling")]),
        ["3 places in 2 files", ""]
    );
}

#[test]
fn an_unknown_tag_or_a_deprecated_form_is_one_cause_whatever_its_value() {
    assert_eq!(counts(&[("race.lst", "Eel→FINS:1\nNewt→FINS:2\nToad→WARTS:2")]), ["2 places", ""]);
    assert_eq!(counts(&[("race.lst", "Eel→DEFINE:Fins|1\nNewt→DEFINE:Toes|8")]), ["2 places"]);
}

#[test]
fn different_mistakes_under_one_tag_stay_apart() {
    assert_eq!(counts(&[("race.lst", "Eel→LEGS:none\nNewt→LEGS:four")]), ["", ""]);
}

#[test]
fn pasted_prose_is_one_cause_and_hides_no_mistake_in_the_data_beside_it() {
    let prose =
        lines(8, |page| format!("The fen is wide and the boats are few, says page {page}.→See: below"));
    let found = counts(&[("ability.lst", &format!("{prose}\nReed Step→CATEGORY:FEAT→FINS:2"))]);
    assert_eq!(found, ["and 23 more on lines of this file that look like pasted text", ""]);
}

#[test]
fn only_many_duplicates_are_one_cause() {
    let pairs = |count| lines(count, |number| format!("Eel {number}→LEGS:0\nEel {number}→LEGS:2"));
    assert_eq!(counts(&[("race.lst", &pairs(2))]), ["", ""]);
    assert_eq!(counts(&[("race.lst", &pairs(6))]), ["and 5 more like it in this file"]);
}

#[test]
fn an_unlisted_file_is_only_a_note_if_it_holds_no_data() {
    let files = [("book.pcc", ""), ("empty.lst", "# To do\nSOURCELONG:Fen Tales\n"), ("full.lst", "Eel")];
    assert_eq!(
        outline(&check(&installation(&files), "data/book")),
        ["data/book/empty.lst:1 note unlisted-file", "data/book/full.lst:1 warning unlisted-file"]
    );
}

#[test]
fn a_missing_name_is_one_cause_whether_it_is_granted_or_tested() {
    let files = [("skill.lst", "Sculling"), ("template.lst", "Wet→CSKILL:Sculing→PRESKILL:1,Sculing=1")];
    assert_eq!(counts(&files), ["2 places"]);
}

#[test]
fn many_names_sought_in_one_wrong_category_are_one_cause() {
    let knacks = |count| {
        lines(count, |number| {
            format!(
                "Oar {number}→CATEGORY:Knack\nPole {number}→CATEGORY:FEAT→PREABILITY:1,CATEGORY=FEAT,Oar {number}"
            )
        })
    };
    assert_eq!(counts(&[("ability.lst", &knacks(2))]), ["", ""]);
    assert_eq!(counts(&[("ability.lst", &knacks(5))]), ["and 4 more like it in this file"]);
}

#[test]
fn a_files_damaged_characters_are_one_cause() {
    let races = "Eel→DESC:It\u{FFFD}s wet.\nNewt→DESC:A newt\u{12}s eye.";
    assert_eq!(counts(&[("race.lst", races)]), ["and 1 more like it in this file"]);
}
