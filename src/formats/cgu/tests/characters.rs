use proptest::prelude::*;
use serde_json::json;

use crate::dice::Roller;
use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::ids::SingleClass;
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::tests::{data_of, data_text, file};
use crate::testing::*;

pub(super) const NAME: &str = "CHRCTRS.CGU";

/// In the manual's layout of 267 bytes.
pub(super) fn released() -> Vec<u8> {
    include_bytes!("../../../../tests/releases/0.1.0/roster.cgu").to_vec()
}

fn stored(slot: usize) -> Character {
    Roster::read(&released(), None).character(slot).unwrap().clone()
}

pub(super) fn refereed<R>(work: impl FnOnce(&mut Referee) -> R) -> R {
    work(&mut Referee {
        tables: &data_of(&data_text()).tables,
        book: &Book::default(),
        roller: &mut Roller::new(1),
    })
}

pub(super) fn edited(mut character: Character, changes: &[(&str, &str)]) -> Character {
    refereed(|referee| {
        changes
            .iter()
            .for_each(|(field, value)| referee.edit(&mut character, field, value, &mut Vec::new()).unwrap())
    });
    character
}

pub(super) fn found_in(bytes: &[u8]) -> Vec<String> {
    outline(&check(&files(&[(NAME, bytes)]), NAME))
}

#[test]
fn each_of_the_manuals_eight_layouts_is_detected() {
    for length in [267, 268, 264, 265, 257, 258, 254, 255] {
        let mut roster = Roster::empty(Some(length));
        for slot in [1, 2] {
            roster.add(&mut stored(slot), None, &mut Vec::new()).unwrap();
        }
        for ending in [&b""[..], b"\x1A"] {
            let bytes = [&roster.to_bytes().unwrap(), ending].concat();
            assert_eq!(bytes.len(), 2 * length + ending.len());
            assert_eq!(Roster::read(&bytes, None).character(2), Some(&stored(2)), "{length}");
            assert_eq!(
                found_in(&bytes),
                Vec::from_iter((length != 267).then_some("CHRCTRS.CGU:1 note record-layout"))
            );
        }
    }
}

#[test]
fn longer_records_are_read_up_to_the_hit_points() {
    let bytes: Vec<u8> = released().chunks(267).flat_map(|record| [record, b"extra"].concat()).collect();
    assert_eq!(found_in(&bytes), ["CHRCTRS.CGU:1 warning record-layout"]);
    assert_eq!(Roster::read(&bytes, None).person(6), Some(&stored(6).person));
    assert_promises(NAME, &bytes);
    assert_meaning_survives(&files(&[(NAME, bytes)]), NAME);
}

#[test]
fn a_file_that_was_cut_short_keeps_its_whole_records() {
    assert_eq!(found_in(&released()[..1200]), ["CHRCTRS.CGU:5 error partial-record"]);
}

#[test]
fn a_diagnostic_gives_record_field_and_byte() {
    let mut bytes = released();
    bytes[267 + 73] = 9;
    let found = check(&files(&[(NAME, bytes)]), NAME);
    assert_eq!(
        found[0].message(),
        "record 2 (`Ilyrienne of the Fen`), `race` at byte 340: 9 is outside 1 to 7"
    );
    assert_eq!((found[0].start().line, found[0].start().column), (2, 74));
}

#[test]
fn the_129th_record_is_one_too_many() {
    assert_eq!(found_in(&released()[..267].repeat(128)), [""; 0]);
    assert_eq!(found_in(&released()[..267].repeat(129)), ["CHRCTRS.CGU:129 warning too-many-records"]);
    assert!(
        Roster::read(&released()[..267].repeat(128), None)
            .add(&mut stored(1), None, &mut Vec::new())
            .is_err()
    );
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    for (field, value, reason) in [
        ("name", json!("x".repeat(21)), "limit is 20"),
        ("race", json!(256), "cannot hold 256"),
        ("god", json!("雷"), "437"),
    ] {
        let mut json = lossless(&files(&[(NAME, released())]), NAME);
        json["files"][0]["records"][0][field] = value;
        assert!(rebuilt(&json).unwrap_err().contains(reason), "{field}");
    }
}

#[test]
fn edits_carry_their_consequences() {
    assert_eq!(edited(stored(1), &[("con", "14")]).career.hit_points[0], [8, 5, 10]);
    let promoted = edited(stored(1), &[("level", "5")]);
    assert_eq!(
        (promoted.career.experience[0], &promoted.career.hit_points[0][..3]),
        (18_001, &[10, 7, 12][..])
    );
    assert_eq!(promoted.career.hit_points[0].len(), 5);
    let drained = edited(stored(1), &[("experience", "2500")]);
    assert_eq!((drained.person.levels[0], drained.maximum_hit_points(1)), (2, Some(17)));
    assert_eq!(edited(stored(1), &[("race", "elf")]).person.abilities, [18, 9, 11, 14, 15, 10, 14]);
    assert_eq!(edited(stored(1), &[("age", "95")]).career.status, 2);
    assert_eq!(edited(stored(1), &[("weight", "5000")]).person.weight, 999);
    let multi = edited(stored(1), &[("class", "fighter/thief")]);
    assert_eq!(
        (multi.person.classes, multi.person.levels, &*multi.career.class_type),
        ([1, 10, 0], [3, 3, 0], "M")
    );
}

#[test]
fn experience_is_shared_and_stops_at_the_racial_limit() {
    let mut elf = stored(2);
    refereed(|referee| referee.award(&mut elf, 2_999_800, &[])).unwrap();
    assert_eq!(
        (elf.career.experience, elf.person.levels, elf.career.new_experience),
        ([1_002_600; 3], [10, 8, 14], 0)
    );
    let mut fighter = stored(1);
    refereed(|referee| referee.award(&mut fighter, 1000, &[110])).unwrap();
    assert_eq!(fighter.career.experience[0], 6300);
}

#[test]
fn a_second_career_gives_no_hit_points_until_it_passes_the_first() {
    let mut fighter = stored(1);
    let refusal = refereed(|referee| referee.dual_class(&mut fighter, SingleClass::THIEF)).unwrap_err();
    assert_eq!(refusal.0, "`Brannoc Ashgrove` has DEX 13, and needs 17 to become `THIEF`");
    let mut fighter = edited(fighter, &[("dex", "17"), ("alignment", "NG")]);
    refereed(|referee| {
        referee
            .dual_class(&mut fighter, SingleClass::THIEF)
            .and_then(|()| referee.award(&mut fighter, 5000, &[]))
    })
    .unwrap();
    assert_eq!((fighter.person.classes, fighter.person.levels), ([10, 1, 0], [4, 3, 0]));
    assert_eq!(
        fighter.career.hit_points[0].iter().map(|&points| points > 0).collect::<Vec<_>>(),
        [false, false, false, true]
    );
}

#[test]
fn a_thief_who_was_a_fighter_becomes_a_bard_at_levels_five_to_eight() {
    assert!(
        refereed(|referee| referee.towards_bard(&mut stored(5))).unwrap_err().0.contains("levels 5 to 8")
    );
    let mut thief = edited(stored(5), &[("level", "5")]);
    refereed(|referee| referee.towards_bard(&mut thief)).unwrap();
    assert_eq!((thief.person.classes, thief.person.levels), ([13, 10, 1], [1, 5, 6]));
}

#[test]
fn a_birthday_changes_abilities_only_on_entering_a_bracket() {
    let mut fighter = stored(1);
    let wisdom = [(); 3].map(|()| {
        refereed(|referee| referee.birthday(&mut fighter));
        (fighter.person.age, fighter.person.abilities[2])
    });
    assert_eq!(wisdom, [(20, 11), (21, 12), (22, 12)]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn damaged_records_keep_every_promise(bytes in damaged(released(), &["\0", " ", "\x1A"])) {
        assert_promises(NAME, &bytes);
    }

    #[test]
    fn any_record_can_be_checked_and_changed(changes in proptest::collection::vec((0..267usize, any::<u8>()), 1..40)) {
        let mut bytes = released();
        changes.iter().for_each(|&(at, byte)| bytes[at] = byte);
        assert_promises(NAME, &bytes);
        check(&files(&[(NAME, &bytes), ("DATA.CGU", &file("DATA.CGU"))]), NAME);
        let mut roster = Roster::read(&bytes, None);
        refereed(|referee| roster.characters_mut().take(1).for_each(|(_, character)| {
            referee.birthday(character);
            let _ = (referee.award(character, 50_000, &[]), referee.edit(character, "class", "paladin", &mut Vec::new()));
        }));
        prop_assert_eq!(&roster.to_bytes().unwrap()[534..], &bytes[534..]);
    }
}
