//! What is said of a missing name, and when a fix is offered.

use super::check_book;
use crate::diagnostic::{Diagnostic, Severity};
use crate::testing::outline;

fn guess(found: &Diagnostic) -> Option<&str> {
    Some(&found.fix.as_ref()?.edits[0].text)
}

/// The one finding about a feat that has `field`, in a book that also has these abilities.
#[track_caller]
fn finding(abilities: &str, field: &str) -> Diagnostic {
    let abilities = format!("{abilities}\nAsker→CATEGORY:FEAT→{field}");
    let mut found = check_book(&[("ability.lst", &abilities), ("skill.lst", "Eel Lore")]);
    assert_eq!(found.len(), 1, "{:?}", outline(&found));
    found.remove(0)
}

#[track_caller]
fn required(key: &str, written: &str) -> Diagnostic {
    finding(&format!("Thing→KEY:{key}→CATEGORY:FEAT"), &format!("PREABILITY:1,CATEGORY=FEAT,{written}"))
}

#[test]
fn a_mark_or_a_plural_is_named_and_fixed_even_in_a_prerequisite() {
    for (key, written, difference) in [
        ("Quick Oar", "QuickOar", "a space"),
        ("Two-Oar Rowing", "Two Oar Rowing", "a hyphen"),
        ("Heron's Eye", "Heron’s Eye", "a curly quote"),
        ("Axes", "Axe", "a plural"),
        ("Fen Ability", "Fen Abilities", "a plural"),
        ("Wolves of Peat", "Wolf of Peat", "a plural"),
    ] {
        let found = required(key, written);
        assert_eq!((found.severity, guess(&found)), (Severity::Warning, Some(key)));
        assert!(found.message.ends_with(&format!("(only {difference} differs)")), "{}", found.message);
    }
}

#[test]
fn another_word_gets_no_guess() {
    for (key, written) in [
        ("Damnation", "Domination"),
        ("Good Ward", "Cold Ward"),
        ("Dire Rat", "Dire Bat"),
        ("Ride", "Hide"),
        ("Oarsman III", "Oarsman II"),
        ("Steady Oar +1", "Steady Oar -1"),
        ("Warden Level Bard", "Warden Level x Bard"),
        ("Ferrier ~ Poling", "Reever ~ Poling"),
    ] {
        let found = required(key, written);
        assert_eq!((found.severity, guess(&found)), (Severity::Note, None), "{written}");
        assert!(!found.message.contains(key), "{}", found.message);
    }
}

#[test]
fn two_words_that_are_both_in_use_are_no_slip() {
    let abilities = "Lighting→CATEGORY:FEAT\nLamp Lighting→CATEGORY:FEAT\nBall Lightning→CATEGORY:FEAT";
    let found = finding(abilities, "PREABILITY:1,CATEGORY=FEAT,Lightning");
    assert_eq!((found.severity, guess(&found)), (Severity::Note, None));
    assert_eq!(guess(&finding(abilities, "PREABILITY:1,CATEGORY=FEAT,Lihgting")), Some("Lighting"));
}

#[test]
fn a_keys_prefix_is_a_warning_without_a_fix() {
    for (key, written) in [("Ferrier ~ Poling", "Poling"), ("Poling", "Ferrier ~ Poling")] {
        let found = required(key, written);
        assert_eq!((found.severity, guess(&found)), (Severity::Warning, None));
        assert!(found.message.contains("prefix") && found.message.ends_with(&format!("`{key}`")));
    }
}

#[test]
fn another_kind_of_thing_is_named() {
    for (field, kind) in [
        ("PREABILITY:1,CATEGORY=FEAT,Eel Lore", "a skill"),
        ("PRESKILL:1,Reed Step=2", "an ability"),
        ("PRESKILL:1,TYPE.Eel Lore=2", "a skill"),
        ("PREABILITY:1,CATEGORY=FEAT,Marsh Trick", "a TYPE"),
    ] {
        let found = finding("Reed Step→CATEGORY:FEAT→TYPE:Marsh Trick", field);
        assert_eq!(found.severity, Severity::Warning);
        assert!(found.message.ends_with(&format!("it exists only as {kind}")), "{}", found.message);
    }
}

#[test]
fn another_category_beats_a_name_and_a_near_miss() {
    let abilities =
        "Reed Step→CATEGORY:FEAT\nReed Steps→CATEGORY:Knack\nReed Step→KEY:Old Step→CATEGORY:Knack";
    let found = finding(abilities, "ABILITY:Knack|AUTOMATIC|Reed Step");
    assert!(found.message.ends_with("it exists, but in `FEAT`"), "{}", found.message);
    assert_eq!(guess(&found), None);
}

#[test]
fn a_name_that_two_objects_have_gets_no_guess() {
    let one = "Poling→KEY:Ferrier ~ Poling→CATEGORY:FEAT";
    let field = "PREABILITY:1,CATEGORY=FEAT,Poling";
    assert_eq!(guess(&finding(one, field)), Some("Ferrier ~ Poling"));
    assert_eq!(guess(&finding(&format!("{one}\nPoling→KEY:Reever ~ Poling→CATEGORY:FEAT"), field)), None);
}

#[test]
fn uses_that_outnumber_a_definition_point_at_it() {
    let definition = "Seer→CATEGORY:FEAT→DEFINE:MindpsyLVL|0";
    let uses = "Spy→CATEGORY:FEAT→BONUS:VAR|MindspyLVL|1→BONUS:COMBAT|AC|MindspyLVL";
    let found = check_book(&[("ability.lst", &format!("{definition}\n{uses}"))]);
    assert_eq!(found.len(), 2);
    for found in &found {
        let (place, _) = &found.related[0];
        assert_eq!(place.span.of(&place.source.text), "MindpsyLVL");
        assert_eq!((found.severity, guess(found)), (Severity::Warning, None));
    }
    assert_eq!(guess(&finding(definition, "BONUS:VAR|MindspyLVL|1")), Some("MindpsyLVL"));
}

#[test]
fn a_bonus_that_nothing_reads_is_a_note() {
    let ward = "Ward→CATEGORY:FEAT→DEFINE:GoodWardLVL|0";
    let unread = finding(ward, "BONUS:VAR|ColdWardLVL|1");
    assert_eq!((unread.severity, guess(&unread)), (Severity::Note, None));
    let read = format!("{ward}→BONUS:VAR|ColdWardLVL|1→BONUS:VAR|GoodWardLVL|ColdWardLVL");
    assert_eq!(
        outline(&check_book(&[("ability.lst", &read)])),
        ["data/book/ability.lst:1 warning undefined-variable"; 2]
    );
}

#[test]
fn a_blank_before_a_key_matters_only_if_the_key_has_no_parentheses() {
    assert_eq!(guess(&required("Quick Oar", " Quick Oar")), Some("Quick Oar"));
    let abilities = "Oar (Quick)→CATEGORY:FEAT\nAsker→CATEGORY:FEAT→PREABILITY:1,CATEGORY=FEAT, Oar (Quick)";
    assert_eq!(outline(&check_book(&[("ability.lst", abilities)])), [""; 0]);
}

#[test]
fn a_stray_bracket_gets_no_guess() {
    let found = required("Quick Oar", "Quick Oar]");
    assert_eq!((found.severity, guess(&found)), (Severity::Warning, None));
}
