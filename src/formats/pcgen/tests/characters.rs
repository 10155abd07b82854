use proptest::prelude::*;

use crate::MemoryFiles;
use crate::testing::*;

const WREN: &str = "wren.pcg";

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\r", "|", ":", "[", "]", "=", "$", ",", ".", "#", " ", "&colon;", "&nl;", "é", "-1", "0", "99999999999", "2.5",
    "PCGVERSION:2.0\n", "VERSION:", "STAT:STR|SCORE:", "RACE:", "CLASS:Ferrier|LEVEL:", "CLASSABILITIESLEVEL:Ferrier=",
    "ABILITY:FEAT|TYPE:NORMAL|CATEGORY:FEAT|KEY:", "|APPLIEDTO:", "EQUIPNAME:", "|CUSTOMIZATION:[BASEITEM:Punt|DATA:",
    "EQUIPSET:Carried|ID:0.1.1.1|VALUE:Dabchick", "TEMPBONUS:FEAT=Sidestep|TBBONUS:STAT&pipe;DEX&pipe;",
];

fn saved() -> Vec<u8> {
    example("party").into_iter().find(|(path, _)| path == WREN).unwrap().1
}

fn party_with(bytes: &[u8]) -> MemoryFiles {
    let mut files: MemoryFiles = example("party").into_iter().collect();
    files.insert(WREN, bytes);
    files
}

fn messages(old: &str, new: &str) -> Vec<String> {
    let text = String::from_utf8(saved()).unwrap();
    assert!(text.contains(old), "{old}");
    let found = check(&party_with(text.replace(old, new).as_bytes()), WREN);
    found.iter().map(|found| format!("{}: {}", found.start().line, found.message())).collect()
}

#[test]
fn each_kind_of_pick_is_reported_once_on_its_line_with_a_suggestion() {
    for (old, new, line, meant) in [
        ("RACE:Reedling", "RACE:Reedlng", 16, "Reedling"),
        ("Ferrier", "Ferier", 19, "Ferrier"),
        ("SKILL:Poling", "SKILL:Polling", 25, "Poling"),
        ("KEY:Tinkerer", "KEY:Tinkrer", 30, "Tinkerer"),
        ("Eelskin Coat", "Eelskin Cot", 33, "Eelskin Coat"),
    ] {
        let found = messages(old, new);
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(found[0].starts_with(&format!("{line}: there is no ")), "{found:?}");
        assert!(found[0].ends_with(&format!("did you mean `{meant}`?")), "{found:?}");
    }
}

#[test]
fn an_old_key_is_renewed_only_in_a_file_that_is_old_enough() {
    assert_eq!(messages("VERSION:6.04.00", "VERSION:5.16.2"), [""; 0]);
    assert_eq!(
        messages("VERSION:6.04.00", "VERSION:6.06.00"),
        ["28: there is no ability `Duck` in `FEAT`, so PCGen drops it"]
    );
}

#[test]
fn a_migration_with_a_space_after_its_version_still_applies() {
    let mut files = party_with(&saved());
    let line = "ABILITY:FEAT|Duck\tNEWKEY:Sidestep\tMAXVER:6.04.00 MAXDEVVER:6.05.01\n";
    files.insert("system/gameModes/Marsh/migration.lst", line);
    assert_eq!(outline(&check(&files, WREN)), [""; 0]);
}

#[test]
fn without_the_rules_that_is_said_once_for_all_characters() {
    let found = check(&files(&[("a.pcg", saved()), ("b.pcg", saved())]), ".");
    assert_eq!(outline(&found), ["a.pcg:4 note missing-core-rules"]);
}

#[test]
fn every_way_of_saving_gives_the_same_picks() {
    let picks = |bytes: &[u8]| normalized(&party_with(bytes), WREN)["sources"][0]["character"].clone();
    let clean = picks(&saved());
    assert_eq!(clean["race"]["key"], "Reedling");
    for (way, bytes) in ways_of_saving(&String::from_utf8(saved()).unwrap()) {
        assert_eq!(picks(&bytes), clean, "{way}");
        assert_promises(WREN, &bytes);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_text_keeps_the_promises(text in jumble(FRAGMENTS)) {
        assert_promises(WREN, text.as_bytes());
    }

    #[test]
    fn a_damaged_character_is_checked_in_its_game_and_rebuilds(bytes in damaged(saved(), FRAGMENTS)) {
        for found in check(&party_with(&bytes), WREN) {
            prop_assert!(found.place.source.text.get(found.place.span.range()).is_some());
        }
        assert_promises(WREN, &bytes);
    }
}
