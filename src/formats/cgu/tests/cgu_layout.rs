//! CGU's own records of 300 bytes. The offsets and values here are written out, so that they check the field list.

use proptest::prelude::*;
use serde_json::json;

use crate::formats::cgu::eval::edit::Reroll;
use crate::formats::cgu::ir::character::{Character, PlayState};
use crate::formats::cgu::ir::ids::SingleClass;
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::print::sheet::Sheet;
use crate::formats::cgu::tests::characters::{NAME, edited, found_in, refereed, released};
use crate::formats::cgu::tests::file;
use crate::testing::*;

/// A slot of the example, with bytes replaced at some offsets.
fn record(slot: usize, patches: &[(usize, &[u8])]) -> Vec<u8> {
    let mut bytes = file(NAME)[(slot - 1) * 300..slot * 300].to_vec();
    for (offset, patch) in patches {
        bytes[*offset..offset + patch.len()].copy_from_slice(patch);
    }
    bytes
}

fn read(bytes: &[u8]) -> Character {
    Roster::read(bytes, None).character(1).unwrap().clone()
}

fn stored(slot: usize) -> Character {
    read(&record(slot, &[]))
}

fn written(mut character: Character) -> Vec<u8> {
    let mut roster = Roster::empty(None);
    roster.add(&mut character, None, &mut Vec::new()).unwrap();
    roster.to_bytes().unwrap()
}

fn maximum(character: &Character) -> Option<i32> {
    Sheet::of(character, None).hit_points
}

fn play(character: &Character) -> &PlayState {
    character.career.play.as_ref().unwrap()
}

#[test]
fn each_value_is_stored_as_frp_reads_it() {
    let changes = [
        ("attack_modes", "4,2"),
        ("defence_modes", "5"),
        ("armor_class", "-3"),
        ("movement", "6"),
        ("current_hit_points", "-7"),
        ("experience_percentages", "55,45,10"),
        ("new_experience", "70000"),
        ("encumbrance", "258"),
    ];
    let elf = edited(stored(2), &changes);
    let bytes = written(elf.clone());
    assert_eq!(bytes[67..74], [127, 128, 128, 19, 0, 0, 3]);
    assert_eq!(bytes[90..100], [0, 1, 0, 1, 0, 0, 0, 0, 0, 1]);
    assert_eq!(bytes[204..207], [1, 0, b'M']);
    assert_eq!(bytes[219..235], [0, 0, 0, 0, 55, 0, 0, 0, 45, 0, 0, 0, 10, 0, 0, 0]);
    assert_eq!(bytes[235..245], [13, 0x70, 0x11, 1, 0, 2, 1, 125, 6, b'N']);
    assert_eq!((&bytes[265..273], &bytes[285..]), (&b"Reedmere"[..], &[b' '; 15][..]));
    assert_eq!(read(&bytes), elf);
    assert_eq!(written(edited(stored(1), &[("strength_percent", "100")]))[67], 228);
    assert_eq!(written(edited(stored(4), &[("strength_percent", "0")]))[67], 128);
}

#[test]
fn other_spellings_of_a_value_are_read_and_kept_until_it_changes() {
    let bytes = record(
        2,
        &[(67, &[128]), (78, &[0]), (90, &[255, 0, 3]), (205, b" "), (219, &[9; 4]), (285, &[0, 7])],
    );
    assert_eq!(found_in(&bytes), [""; 0]);
    let person = read(&bytes).person;
    assert_eq!((person.strength_percent, person.sex, person.attack_modes), (0, 2, [1, 3, 0, 0, 0]));
    assert_promises(NAME, &bytes);
    assert_meaning_survives(&files(&[(NAME, &bytes)]), NAME);
    let mut json = lossless(&files(&[(NAME, &bytes)]), NAME);
    json["files"][0]["records"][0]["attack_modes"] = json!([2, 0, 0, 0, 0]);
    let rebuilt = rebuilt(&json).unwrap().into_iter().next().unwrap().1;
    assert_eq!(rebuilt, [&bytes[..90], &[0, 1, 0], &bytes[93..]].concat());
}

#[test]
fn the_maximum_is_counted_as_frp_counts_it() {
    let rows: [(usize, &[u8]); 3] = [(109, &[1, 2, 4, 8]), (134, &[10, 20, 40]), (159, &[50, 60])];
    let counted = |classes: [u8; 3], levels: [u8; 3], letter: &[u8]| {
        let blank: (usize, &[u8]) = (109, &[0; 75]);
        maximum(&read(&record(
            1,
            &[blank, rows[0], rows[1], rows[2], (70, &classes), (74, &levels), (206, letter)],
        )))
    };
    assert_eq!(counted([1, 0, 0], [3, 3, 3], b"S"), Some(7));
    assert_eq!(counted([8, 1, 0], [4, 2, 0], b"D"), Some(30 + 12));
    assert_eq!(counted([8, 1, 0], [1, 2, 0], b"D"), Some(30));
    assert_eq!(counted([13, 10, 1], [2, 3, 1], b"S"), Some(3 + 60 + 50));
    assert_eq!(counted([19, 0, 0], [1, 1, 1], b"M"), Some(65));
    assert_eq!(counted([1, 0, 0], [3, 0, 0], b"?"), None);
    for (points, halved) in [(37, 18), (39, 20)] {
        assert_eq!(
            maximum(&read(&record(2, &[(70, &[14]), (109, &[0; 75]), (109, &[points])]))),
            Some(halved)
        );
    }
}

#[test]
fn levels_beside_no_class_are_ignored() {
    let bytes = record(1, &[(74, &[3, 7, 7])]);
    assert_eq!(found_in(&bytes), [""; 0]);
    assert_eq!(serde_json::to_value(Sheet::of(&read(&bytes), None)).unwrap()["level"], 3);
    let mut fighter = edited(read(&bytes), &[("dex", "17"), ("alignment", "NG")]);
    refereed(|referee| referee.dual_class(&mut fighter, SingleClass::THIEF)).unwrap();
    assert_eq!((fighter.person.levels, maximum(&fighter)), ([1, 3, 0], Some(29)));
}

#[test]
fn a_character_without_a_name_is_no_empty_slot() {
    let bytes = [record(1, &[(0, &[b' '; 20])]), vec![0; 300]].concat();
    assert_eq!(Roster::read(&bytes, None).people().count(), 1);
    assert_promises(NAME, &bytes);
    assert_meaning_survives(&files(&[(NAME, bytes)]), NAME);
}

#[test]
fn a_file_is_never_taken_for_another_layout_that_its_size_allows() {
    for (size, slot) in [(267, 1), (534, 2), (3 * 254, 3), (5 * 268, 5)] {
        assert_eq!(found_in(&file(NAME)[..size]), [format!("CHRCTRS.CGU:{slot} error partial-record")]);
    }
    assert_eq!(found_in(&released()[..600]), ["CHRCTRS.CGU:3 error partial-record"]);
    let padded: Vec<u8> = released().chunks(267).flat_map(|record| [record, &[0; 33]].concat()).collect();
    assert_eq!(found_in(&padded), ["CHRCTRS.CGU:1 warning record-layout"]);
    assert_promises(NAME, &padded);
    assert_meaning_survives(&files(&[(NAME, padded)]), NAME);
    assert_eq!(Roster::read(&file(NAME), Some(267)).people().count(), 0);
    assert!(!Roster::read(&record(1, &[]), Some(267)).is_whole());
}

#[test]
fn classes_must_be_stored_as_frp_expects() {
    for (patch, letter) in [([1, 8, 10], b"M"), ([19, 0, 0], b"D"), ([19, 0, 0], b"S")] {
        let found = found_in(&record(2, &[(70, &patch), (206, letter)]));
        assert_eq!(found, ["CHRCTRS.CGU:1 warning inconsistent-classes"]);
    }
    assert_eq!(found_in(&record(2, &[(76, &[0])])), ["CHRCTRS.CGU:1 warning inconsistent-classes"]);
    assert_eq!(found_in(&record(2, &[(70, &[13, 10, 1]), (206, b"S")])), [""; 0]);
}

#[test]
fn a_record_is_refused_in_a_file_of_the_other_layout() {
    for (bytes, length, reason) in
        [(file(NAME), 267, "has no place"), (released(), 300, "needs whole numbers")]
    {
        let mut json = lossless(&files(&[(NAME, bytes)]), NAME);
        json["files"][0]["record_length"] = json!(length);
        assert!(rebuilt(&json).unwrap_err().contains(reason));
    }
}

#[test]
fn a_multi_class_is_edited_as_its_combined_number() {
    let both = edited(stored(1), &[("class", "thief,fighter")]);
    assert_eq!((both.person.classes, &both.career.hit_points[0][..]), ([16, 0, 0], &[10, 7, 12][..]));
    assert_eq!(play(&both).experience_percentages, [50, 50, 0]);
    let refusal = refereed(|referee| referee.edit(&mut stored(1), "class", "monk,druid", &mut Vec::new()));
    assert!(refusal.unwrap_err().0.contains("no multi-class"));
    // Each of the seven levels gains the whole bonus, and their sum is divided by three.
    assert_eq!(maximum(&edited(stored(2), &[("con", "16")])), Some((33 + 14 + 1) / 3));
}

#[test]
fn a_dual_class_that_becomes_single_keeps_what_its_first_career_earned() {
    assert_eq!(edited(stored(5), &[("class", "thief")]).career.hit_points[0], [8, 5]);
}

#[test]
fn an_award_follows_the_stored_percentages() {
    let awarded = |mut character: Character, shares: &[i32]| {
        refereed(|referee| referee.award(&mut character, 1000, shares)).map(|()| character.career.experience)
    };
    assert_eq!(awarded(stored(1), &[]).unwrap(), [5200 + 1100, 0, 0]);
    assert_eq!(awarded(stored(1), &[90]).unwrap(), [5200 + 900, 0, 0]);
    assert_eq!(awarded(stored(5), &[]).unwrap(), [1300 + 1000, 36_000, 0]);
    // 200 points were waiting.
    assert_eq!(awarded(edited(stored(2), &[("shares", "50,0,25")]), &[]).unwrap(), [3200, 2600, 2900]);
    assert!(awarded(edited(stored(1), &[("shares", "0")]), &[]).unwrap_err().0.contains("percentages"));
}

#[test]
fn wounds_stay_when_the_maximum_changes() {
    let wounds = |character: &Character| maximum(character).unwrap() - play(character).current_hit_points;
    let mut fighter = stored(1);
    assert_eq!(wounds(&fighter), 7);
    refereed(|referee| referee.award(&mut fighter, 50_000, &[])).unwrap();
    assert!(maximum(&fighter) > Some(29) && wounds(&fighter) == 7);
    refereed(|referee| referee.reroll(&mut fighter, Reroll::HitPoints));
    assert_eq!(wounds(&edited(fighter, &[("con", "9")])), 7);
    assert_eq!(play(&edited(stored(1), &[("hp", "2"), ("level", "1")])).current_hit_points, 1);
}

#[test]
fn a_bard_is_single_classed_and_gains_hit_points_from_the_start() {
    let mut thief = edited(stored(5), &[("level", "5")]);
    refereed(|referee| referee.towards_bard(&mut thief)).unwrap();
    assert_eq!((thief.person.classes, &*thief.career.class_type), ([13, 10, 1], "S"));
    assert!(maximum(&thief) > Some(39) && thief.is_dual_class());
}

#[test]
fn what_the_release_wrote_moves_to_cgus_layout_and_back() {
    let old = Roster::read(&released(), None);
    for (slot, _) in old.people() {
        let mut expected = old.character(slot).unwrap().clone();
        let bytes = written(expected.clone());
        assert_eq!(found_in(&bytes), [""; 0]);
        let mut character = read(&bytes);
        assert_eq!(maximum(&character), maximum(&expected));
        character.convert(false, None, &mut Vec::new()).unwrap();
        (expected.career.spellbook, expected.career.frp) = ("N".into(), 0);
        expected.person.attack_modes.sort_by_key(|&mode| (mode == 0, mode));
        assert_eq!(character, expected);
    }
}

#[test]
fn a_move_says_when_cgu_counts_fewer_hit_points() {
    let thief = Roster::read(&released(), None).character(5).unwrap().clone();
    let (mut thief, mut remarks) = (edited(thief, &[("hit_points", "3,4")]), Vec::new());
    thief.convert(true, None, &mut remarks).unwrap();
    assert_eq!(remarks, ["`Wick \"Twice\" Tallow` had 46 hit points, and CGU counts 39 of them"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn damaged_records_keep_every_promise(bytes in damaged(file(NAME), &["\0", " ", "\x1A", "\x7F"])) {
        assert_promises(NAME, &bytes);
    }

    #[test]
    fn any_record_can_be_checked_and_changed(changes in proptest::collection::vec((0..300usize, any::<u8>()), 1..40)) {
        let mut bytes = file(NAME);
        for (at, byte) in changes {
            bytes[300 + at] = byte;
        }
        assert_promises(NAME, &bytes);
        check(&files(&[(NAME, &bytes), ("DATA.CGU", &file("DATA.CGU"))]), NAME);
        let mut roster = Roster::read(&bytes, None);
        if let Some((2, character)) = roster.characters_mut().nth(1) {
            refereed(|referee| {
                referee.birthday(character);
                _ = referee.award(character, 50_000, &[]);
                _ = referee.edit(character, "class", "paladin", &mut Vec::new());
            });
        }
        let now = roster.to_bytes().unwrap();
        prop_assert_eq!((&now[..300], &now[600..]), (&bytes[..300], &bytes[600..]));
    }

    #[test]
    fn the_maximum_survives_a_move_to_the_manuals_layout(
        slot in prop::sample::select(vec![1, 2, 5]),
        points in proptest::collection::vec(0..20_u8, 75),
    ) {
        let before = read(&record(slot, &[(109, &points)]));
        let mut after = before.clone();
        after.convert(false, None, &mut Vec::new()).unwrap();
        prop_assert_eq!(maximum(&after), maximum(&before));
    }
}
