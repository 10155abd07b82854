//! One slip gives one diagnostic, in the right place.

use super::*;
use crate::testing::{check, example, marked, outline};

const KNOWN: &str =
    "type bonus\nST Bonus\nHT Bonus\ntype skill\nJudo; P/H\nRowing; P/E\ntype spell\nHaze; M/H\n";

#[track_caller]
fn assert_one(kind: &str, line: &str, rule: &str, text: &str, words: &str) {
    let found = check_alone(&format!("{KNOWN}type {kind}\n{line}"));
    let seen: Vec<_> = found.iter().map(|found| (found.rule(), marked(found))).collect();
    assert_eq!(seen, [(rule, text)], "{line}");
    assert!(found[0].message().contains(words), "{}", found[0].message());
}

#[test]
fn the_broken_example_has_one_diagnostic_below_each_comment() {
    let example = example("makechar/broken");
    let found = check(&example.iter().cloned().collect(), "BROKEN.GEN");
    let faults = String::from_utf8(example[1].1.clone()).unwrap();
    let marked: Vec<u32> =
        (2..).zip(faults.lines()).filter(|(_, line)| line.starts_with('*')).map(|(next, _)| next).collect();
    let reported: Vec<u32> =
        found.iter().filter(|found| found.file() == "FAULTS.DTA").map(|found| found.start().line).collect();
    assert_eq!(reported, marked);
    assert_eq!(found.len(), marked.len() + 3);
}

#[test]
fn separators() {
    assert_one("skill", "Poling: P/E; DX-4", "wrong-separator", ":", "name field");
    assert_one("skill", "Poling, P/E, TL; DX-4", "wrong-separator", ",", "comma");
    assert_one("skill", "Poling; P/E, DX-4, Rowing-2", "wrong-separator", ",", "difficulty field");
    assert_one("skill", "Poling; P/E; DX-4: Rowing@12, Judo@12", "wrong-separator", ":", "defaults field");
    assert_one("advantage", "Big; 5/5, 3 levels", "wrong-separator", ",", "cost field");
    assert_one("advantage", "Big; 5/0; ; +1 ST Bonus: Judo@1", "wrong-separator", ":", "effects field");
    assert_one("equipment", "Oar; Cr/Sw+1: 5, 3; Rowing", "wrong-separator", ":", "description field");
    assert_one("skill", "Poling; P/E TL", "missing-comma", "TL", "flag");
    assert_one("skill", "Poling; P/E; ; Judo@12 Rowing@12", "missing-comma", " ", "`Judo@12` and `Rowing`");
    assert_one("skill", "Poling; P/E; ; Judo@12 | Rowing@12", "missing-comma", "|", "before `|`");
    assert_one(
        "skill",
        "Poling; P/E; ; Judo Rowing",
        "unknown-name",
        "Judo Rowing",
        "comma missing after `Judo`",
    );
    assert_one("skill", "Poling; P/E; ; | Judo", "dangling-alternative", "|", "before");
}

#[test]
fn a_shifted_line_is_reported_once() {
    assert_one(
        "advantage",
        "Big; 5/0; +1 ST Bonus, +1 HT Bonus; Judo@1, Rowing@0",
        "misplaced-value",
        "+1 ST Bonus, +1 HT Bonus",
        "levels field",
    );
    assert_one("advantage", "Big; 5/0; ; ; ; Judo@1, Rowing", "misplaced-value", "Judo@1", "a give");
    assert_one("advantage", "Big; 3 levels; +1 ST Bonus", "misplaced-value", "3 levels", "cost field");
    assert_one("skill", "Poling; DX-4; Judo@12", "misplaced-value", "DX-4", "difficulty field");
    assert_one("skill", "Poling; P/E; Judo@12, Rowing@12", "misplaced-value", "Judo@12", "a prerequisite");
}

#[test]
fn malformed_values_say_what_was_expected() {
    assert_one("advantage", "Big; 5/", "malformed-value", "5/", "such as `15/10`");
    assert_one(
        "advantage",
        "Big; 5/0; ; 1 ST Bonus, +1 HT Bonus",
        "malformed-value",
        "1 ST Bonus",
        "an amount",
    );
    assert_one("advantage", "Big; 5/0; ; +1 HT Bonus, +2", "malformed-value", "+2", "a bonus");
    assert_one("advantage", "Big; 5/0; ; /0 ST Bonus", "malformed-value", "/0 ST Bonus", "other than 0");
    assert_one("equipment", "Oar; ; 1,000, 3", "malformed-value", "1,000, 3", "cannot mark thousands");
    assert_one("equipment", "Oar; ; cheap, 3", "malformed-value", "cheap, 3", "a cost and a weight");
    assert_one(
        "skill",
        "Poling; P/E; DX-4 | Judo-2, IQ-5",
        "malformed-value",
        "DX-4 | Judo-2",
        "only prerequisites",
    );
    assert_one("skill", "Poling; P/E; ; Judo@99999999999", "malformed-value", "Judo@99999999999", "a level");
    assert_one("skill", "Poling; P/E(XT)", "bad-difficulty", "XT", "unknown attribute");
    assert_one("skill", "Poling", "missing-field", "Poling", "no difficulty");
    assert_one("skill", "; P/E", "missing-field", "; P/E", "no name");
}

#[test]
fn unknown_names_say_what_does_exist() {
    assert_one("equipment", "Oar; ; 1, 1; ; +1 Haze", "unknown-name", "Haze", "it exists, but as a spell");
    assert_one("skill", "Poling; P/E; Rowign-2", "unknown-name", "Rowign", "did you mean `Rowing`?");
    assert_one("advantage", "Elvish; 0/0; ; ; Elvish@0", "unknown-name", "Elvish", "cannot give itself");
}

#[test]
fn a_fault_on_a_continued_line_points_at_the_physical_line() {
    let found = check_alone("type skill\nPoling; P/E; DX-4,\\\r\n  \\\r  Rowing-2, IQ-5");
    assert_eq!((found[0].start().line, found[0].start().column, marked(&found[0])), (5, 3, "Rowing"));
}

#[test]
fn a_misspelt_section_keeps_its_entries() {
    for line in ["type Skill", "Type skill", "tpye skill"] {
        assert_eq!(check_alone(&format!("{line}\nJudo; P/H\nThrow; MA/A; Judo-2")).len(), 1, "{line}");
    }
}

#[test]
fn cycles_show_the_chain() {
    let found = check_alone("type spell\nA; M/H; ; B\nB; M/H; ; C, IQ@9\nC; M/H; ; A,| B\nD; M/H; ; A");
    assert_eq!(outline(&found), ["A.DTA:3 warning prerequisite-cycle"]);
    assert_eq!(found[0].message(), "prerequisite cycle: `A` needs `B`, which needs `C`, which needs `A`");
    assert_eq!(
        check_alone("type package\nKit; 0/0; ; Kit")[0].message(),
        "package cycle: `Kit` gives itself"
    );
}

#[test]
fn the_whole_text_of_a_default_is_tried_as_a_name_first() {
    let body = "type skill\nGlider; P/A\nGlider-3; P/H\nKite; P/E; Glider-3";
    assert_eq!(last_entity(body)["defaults"], serde_json::json!([{"name": "Glider-3", "kind": "skill"}]));
    let lines: Vec<u32> = check_alone(body)[0]
        .related
        .iter()
        .map(|(place, _)| place.source.line_number(place.span.start))
        .collect();
    assert_eq!(lines, [4, 3]);
}

#[test]
fn a_give_below_level_one_is_a_skill() {
    let gives =
        &last_entity("type skill\nElvish; M/A\ntype advantage\nElvish; 5/0\nElf; 9/0; ; ; Elvish@0, Elvish")
            ["gives"];
    assert_eq!([&gives[0]["kind"], &gives[1]["kind"]], ["skill", "advantage"]);
}
