//! The expected numbers were worked out from the cost and damage tables, not by the evaluator.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::evaluate;
use crate::dice::Roller;
use crate::formats::makechar::eval::catalog::Catalog;
use crate::formats::makechar::eval::file::{CharacterFile, Written};
use crate::formats::makechar::eval::generate::Generator;
use crate::formats::makechar::load::MakeCharModel;
use crate::formats::makechar::{MakeChar, starter};
use crate::testing::*;
use crate::{MemoryFiles, Project};

fn genres() -> MemoryFiles {
    example("makechar/saltmere").into_iter().chain(starter::files("Ports").unwrap()).collect()
}

/// Compares the named members, and for each entry its level and points, or its dollars and weight.
fn assert_sheet(text: &str, expected: Value, entries: Value) {
    let (sheet, problems) = evaluate(genres(), text);
    assert_eq!(problems, [""; 0]);
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&sheet[key], value, "{key}");
    }
    let row = |line: &Value| match line["kind"].as_str() {
        Some("equipment") => json!([line["name"], line["dollars"], line["weight"]]),
        _ => json!([line["name"], line["level"], line["points"]]),
    };
    assert_eq!(Value::from_iter(sheet["entries"].as_array().unwrap().iter().map(row)), entries);
}

#[test]
fn a_fighter_with_a_package() {
    // Attributes 30+20+0+10. The package: 5, Town Speech@0 (M/E) 1, the duty -4, Boat Hook@1 (P/A) 4 and
    // Ankle Hook@2 (MA/A) 1. Hunted: -14 * 1/2 * 0.75 = -5.25. Load 4.5 + 4 + 2.5 + 4 + 15 = 30, over 2 * 13.
    assert_sheet(
        r#"genre = "saltmere.gen"
        attributes = { ST = 13, DX = 12, HT = 11 }
        packages = ["Dike Warden"]
        traits = [{ name = "Barnacle Hide", level = 2 }, { name = "Hunted: Toll Collectors", modifiers = ["<= 5", "(1-3)"] }]
        skills = [{ name = "Boat Hook", points = 4 }, { name = "Mud Wrestling", level = 15 }, "Hook Parry", "Hauling"]
        equipment = [
            { name = "Boat Hook", modifiers = ["Well forged"] },
            { name = "Oilskin Coat", modifiers = ["Tarred (+1 DR)", "Cork lined"] },
            "Turtle Cap", "Wicker Shield", { name = "Typesetter's Tray", quantity = 5 },
        ]"#,
        json!({
            "points": 102, "dollars": 293, "weight": 30, "attributes": {"ST": 13, "DX": 12, "IQ": 10, "HT": 12},
            "hit_points": 12, "fatigue": 13, "thrust": "1d", "swing": "2d-1", "speed": 6, "encumbrance": 1, "move": 5,
            "dodge": 5, "pd": 3, "dr": 4, "points_given_by_packages": 2,
            "bonuses": {"DR Bonus": 2, "HT Bonus": 1, "Kicking Damage Bonus": 1, "Punching Damage Bonus": 3},
            "attacks": [
                {"weapon": "Boat Hook", "type": "impaling", "damage": "1d+2", "skill": 14},
                {"weapon": "Boat Hook", "type": "crushing", "damage": "2d+2", "skill": 14},
            ],
            "parry": 7, "block": 4,
        }),
        json!([
            ["Dike Warden", null, 5],
            ["Barnacle Hide", 2, 20],
            ["Hunted: Toll Collectors", 1, -5],
            ["Boat Hook", 14, 8],
            ["Mud Wrestling", 15, 16],
            ["Hook Parry", 9, 0],
            ["Hauling", 10, 0],
            ["Boat Hook", 84, 4.5],
            ["Oilskin Coat", 69, 4],
            ["Turtle Cap", 48, 2.5],
            ["Wicker Shield", 12, 4],
            ["Typesetter's Tray", 80, 15],
            ["Townsfolk", null, 0],
            ["Owes Service: Dike Watch <=8", 1, -4],
            ["Ankle Hook", 13, 1],
            ["Town Speech", 10, 1],
        ]),
    );
}

#[test]
fn a_mage_with_a_good_memory() {
    // Attributes -10+0+45-15. Spells have +2 from Tide-Touched. Memory doubles the points in mental skills, so
    // 2 points in Tide Reckoning (M/H) buy what 4 do, and Sluice Design (M/VH) at IQ-1 costs 4 / 2.
    assert_sheet(
        r#"genre = "SALTMERE.GEN"
        attributes = { ST = 9, IQ = 14, HT = 8 }
        traits = [{ name = "Tide-Touched", level = 2 }, "Tide-Table Memory", { name = "Ague", level = 2 }, "Never eats eel"]
        skills = [
            { name = "Tide Reckoning", points = 2 }, { name = "Eel Lore", points = 0.5, specialty = "Elvers" },
            { name = "Sluice Design", level = 13 },
        ]
        spells = [
            { name = "Hold the Ebb", points = 2 }, { name = "Taste Brine", points = 1 }, { name = "Call Ripple", level = 16 },
            { name = "Marsh Light", points = 0.5 }, { name = "Call Mist", points = 1 },
        ]"#,
        json!({
            "points": 70, "attributes": {"ST": 9, "DX": 10, "IQ": 14, "HT": 6}, "hit_points": 6, "thrust": "1d-2",
            "swing": "1d-1", "speed": 4, "move": 4, "dodge": 4, "pd": 0, "dr": 0,
            "counters": {
                "Calling Spells Count": 2, "Fog/Lantern Spells Count": 2, "Lore Skills Count": 2, "Spell Colleges Count": 2,
                "Spell Count": 5, "Tide Spells Count": 4,
            },
        }),
        json!([
            ["Tide-Touched", 2, 23],
            ["Tide-Table Memory", 1, 25],
            ["Ague", 2, -10],
            ["Never eats eel", 1, -1],
            ["Tide Reckoning", 14, 2],
            ["Eel Lore (Elvers)", 14, 0.5],
            ["Sluice Design", 13, 2],
            ["Hold the Ebb", 14, 2],
            ["Taste Brine", 14, 1],
            ["Call Ripple", 16, 4],
            ["Marsh Light", 13, 0.5],
            ["Call Mist", 14, 1],
        ]),
    );
}

#[test]
fn a_fenling_past_the_ceilings() {
    // DX 22 costs 125 + 4 * 25, and the race adds 1. Mud Skating defaults to Punting 22, capped at 20, less 4,
    // with 3 from Bog Sense. Wading 16 feeds 2 into Move: (23 + 10) / 4 - 1 + 2, rounded down.
    assert_sheet(
        r#"genre = "SALTMERE.GEN"
        attributes = { DX = 22 }
        traits = ["Fenling", { name = "Far Gaze", level = 3 }, "Porter's Back"]
        skills = ["Mud Skating", "Boat Hook", "Ankle Hook", { name = "Wading", level = 16 }, "Town Speech", "Heron Shift"]
        packages = ["Eeler's kit"]"#,
        json!({
            "points": 305, "dollars": 68.5, "weight": 11.5, "attributes": {"ST": 9, "DX": 23, "IQ": 10, "HT": 10},
            "load_limits": [27, 54, 81, 162, 270], "speed": 8.25, "encumbrance": 0, "move": 9, "dodge": 8, "pd": 1, "dr": 1,
        }),
        json!([
            ["Eeler's kit", null, 0],
            ["Fenling", 1, 22],
            ["Far Gaze", 3, 3],
            ["Porter's Back", 1, 7],
            ["Mud Skating", 19, 0],
            ["Boat Hook", 15, 0],
            ["Ankle Hook", 16, 0],
            ["Wading", 16, 48],
            ["Town Speech", 10, 0],
            ["Heron Shift", null, 0],
            ["Creel: small", 0.5, 1],
            ["Eel Snare", 6, 1],
            ["Oilskin Coat", 34, 5],
            ["Boat Hook", 28, 4.5],
            ["Webbed Toes", 1, 0],
            ["Dreads Dry Land", 1, 0],
            ["Hums While Rowing", 1, 0],
            ["Fen Speech", 10, 0],
            ["Punting", 22, 0],
            ["Mud Wrestling", 24, 0],
        ]),
    );
}

#[test]
fn defaults_have_a_ceiling_and_do_not_chain() {
    let levels = |skills: &str| {
        let (sheet, _) =
            evaluate(genres(), &format!("genre = 'SALTMERE.GEN'\nattributes.DX = 23\nskills = {skills}"));
        Value::from_iter(sheet["entries"].as_array().unwrap().iter().map(|line| line["level"].clone()))
    };
    assert_eq!(levels("['Mud Skating', 'Punting', 'Stilt Fishing']"), json!([14, 16, null]));
    // At IQ 10, TL4 defaults to 15 - 3, which is worth 6 points, so 2 more buy 13.
    assert_eq!(
        levels("[{ name = 'Pump Handling/TL3', level = 15 }, { name = 'Pump Handling/TL4', points = 2 }]"),
        json!([15, 13])
    );
}

#[test]
fn one_missing_prerequisite_is_one_error_that_names_the_alternatives() {
    let text = "genre = 'SALTMERE.GEN'\nspells = [{ name = 'Call Mist', points = 1 }, { name = 'Marsh Light', points = 1 }]";
    assert_eq!(
        evaluate(genres(), text).1,
        ["'Call Mist': `Call Mist` needs `Marsh Light` at 12, not 8; or else `Call Ripple` at 12"]
    );
}

#[test]
fn unconfirmed_prices_are_marked() {
    let text = "genre = 'SALTMERE.GEN'\nattributes.ST = 21\ntraits = ['Raised in the Fens']\nskills = [{ name = 'Weather Naming', points = 4 }]";
    assert_eq!(
        evaluate(genres(), text).0["unconfirmed"],
        json!([
            "Weather Naming: a super skill is priced as M/VH",
            "damage above ST 20 continues the pattern of the table"
        ])
    );
}

const SPENDTHRIFT: &str = "genre = 'PORTS.GEN'\npoints = 1\nattributes = { ST = 12 }\n";

#[test]
fn a_faulty_character_fails_a_check_of_its_folder_but_not_a_conversion() {
    let mut files: MemoryFiles = starter::files("Ports").unwrap().into_iter().collect();
    files.insert("hero.toml", SPENDTHRIFT);
    assert_eq!(outline(&check(&files, ".")), ["hero.toml:2 error over-budget"]);
    let project = Project::new(&files, ["."]);
    for conversion in [project.convert().unwrap(), project.convert_lossless().unwrap()] {
        assert_eq!((conversion.report().diagnostics().len(), conversion.report().files_checked()), (0, 3));
    }
}

#[test]
fn a_suppressed_finding_leaves_the_sheet_as_it_is() {
    let (sheet, problems) = evaluate(genres(), SPENDTHRIFT);
    assert_eq!(problems, ["1: the character costs 20 points, and may cost 1"]);
    let suppressed = format!("# lorec: ignore-file[over-budget]\n{SPENDTHRIFT}");
    assert_eq!(evaluate(genres(), &suppressed), (sheet, Vec::new()));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn generated_characters_are_legal_and_within_budget(seed: u64, points in 0..300_u32, genre in "SALTMERE|PORTS") {
        let (files, genre) = (genres(), format!("{genre}.GEN"));
        let checked = Project::new(&files, [&genre]).load(&MakeChar).unwrap();
        let catalog = Catalog::new(checked.model::<MakeCharModel>().unwrap().genre(None).unwrap());
        drop(checked);
        let budget = |amount: u32| Some(Written::new(amount.into()));
        let blank = CharacterFile { genre: Written::new(genre), points: budget(points), dollars: budget(500), ..CharacterFile::default() };
        let (file, sheet) = Generator::new(&catalog, blank).generate(&mut Roller::new(seed));
        let (again, problems) = evaluate(files, &file.to_string());
        prop_assert_eq!(problems, [""; 0]);
        let spent = again["points"].as_f64().unwrap();
        prop_assert!(spent <= points.into() && spent >= f64::from(points) - 10.0, "{spent}");
        prop_assert_eq!(again, json!(sheet));
    }
}
