//! Steered characters have what was asked for, and the evaluator finds them legal.

use proptest::prelude::*;

use super::*;
use crate::dice::Roller;
use crate::formats::makechar::eval::catalog::Catalog;
use crate::formats::makechar::eval::file::CharacterFile;
use crate::formats::makechar::eval::generate::Generator;
use crate::formats::makechar::eval::steering::Requirements;
use crate::formats::makechar::starter;
use crate::testing::{example, seeded};

/// The sheet that the generated file gives, or why there is none.
fn steered(partial: &str, skills: &[&str], categories: &[&str], seed: u64) -> Result<Value, String> {
    let files: MemoryFiles =
        example("makechar/saltmere").into_iter().chain(starter::files("Ports").unwrap()).collect();
    let blank: CharacterFile = toml::from_str(partial).unwrap();
    let checked = Project::new(&files, [&*blank.genre]).load(&MakeChar).unwrap();
    let catalog = Catalog::new(checked.model::<MakeCharModel>().unwrap().genre(None).unwrap());
    drop(checked);
    let mut required = Requirements::default();
    for skill in skills {
        required.add_skill(&catalog, skill, &blank).unwrap();
    }
    for category in categories {
        required.add_category(&catalog, category).unwrap();
    }
    let generated = Generator::new(&catalog, blank).generate_steered(&required, &mut Roller::new(seed));
    let (sheet, problems) = evaluate(files, &generated.map_err(|refusal| refusal.0)?.0.to_string());
    assert_eq!(problems, [""; 0]);
    Ok(sheet)
}

fn entry<'a>(sheet: &'a Value, kind: &str, name: &str) -> Option<&'a Value> {
    sheet["entries"].as_array().unwrap().iter().find(|line| line["kind"] == kind && line["name"] == name)
}

fn spell_count(sheet: &Value) -> u64 {
    sheet["counters"]["Spell Count"].as_u64().unwrap_or(0)
}

const PORTS: &str = "genre = 'PORTS.GEN'\npoints = 100\ndollars = 1000\n";

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_required_spell_brings_its_gift_and_the_spells_before_it(seed: u64) {
        let sheet = steered(PORTS, &["Raise Gale"], &[], seed).unwrap();
        prop_assert!(entry(&sheet, "advantage", "Wind Gift").unwrap()["level"].as_i64() >= Some(2));
        prop_assert_eq!(spell_count(&sheet), 3);
    }

    #[test]
    fn a_mage_has_spells(seed: u64) {
        prop_assert!(spell_count(&steered(&[PORTS, "traits = ['Wind Gift']"].concat(), &[], &[], seed).unwrap()) > 0);
    }

    #[test]
    fn a_required_maneuver_brings_its_skill(seed: u64) {
        let sheet = steered(PORTS, &["Feint"], &["Sea"], seed).unwrap();
        prop_assert!(entry(&sheet, "skill", "Cutlass").unwrap()["level"].as_i64() >= Some(12));
        let at_sea = ["Sailing", "Swimming", "Weather Lore", "Piloting"];
        prop_assert!(at_sea.iter().filter(|name| entry(&sheet, "skill", name).is_some()).count() >= 2);
    }

    #[test]
    fn what_is_written_stays_and_every_weapon_can_be_used(seed: u64) {
        let partial = "genre = 'SALTMERE.GEN'\npoints = 80\ndollars = 900\nattributes.HT = 9\npackages = [\"Eeler's kit\"]
            skills = [{ name = 'Net Mending', points = 2 }, { name = 'Eel Lore', points = 1, specialty = 'Elvers' }]";
        let sheet = steered(partial, &[], &[], seed).unwrap();
        prop_assert_eq!(&entry(&sheet, "skill", "Net Mending").unwrap()["points"], 2);
        prop_assert!(entry(&sheet, "skill", "Eel Lore").is_none());
        let bought = sheet["explanations"].as_array().unwrap().iter().find(|number| number["name"] == "HT").unwrap();
        prop_assert_eq!(&bought["steps"][0], "9 bought");
        for skill in ["Boat Hook", "Dart Thrower"] {
            prop_assert!(entry(&sheet, "skill", skill).unwrap()["at_default"].is_null());
        }
        for attack in sheet["attacks"].as_array().unwrap() {
            prop_assert!(attack["skill"].is_i64() && attack["minimum_strength"].as_i64() <= sheet["attributes"]["ST"].as_i64());
        }
    }
}

#[test]
fn a_choice_that_rules_out_a_prerequisite_is_named() {
    let partial = format!("{PORTS}traits = [{{ name = 'Wind Gift', level = 1 }}]");
    let reason = steered(&partial, &["Raise Gale"], &[], 1).unwrap_err();
    assert!(reason.ends_with("`Raise Gale` needs `Magery` at 2, which cannot be added"), "{reason}");
}
