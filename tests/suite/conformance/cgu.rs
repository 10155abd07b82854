use serde_json::{Value, json};

use super::shared;
use crate::support::{diagnostics, lorec_in, meaning, round_trip, tree};

#[test]
#[ignore = "needs the shared data"]
fn the_listing_gives_its_known_mistakes_and_no_other_problem() {
    let found = diagnostics(&shared("samples/cgu"), &["DATA.CGU", "CHRCTRS.CGU", "RACE.PRN", "CLASS.PRN"]);
    let lines = |severity: &str| -> Vec<u64> {
        found
            .iter()
            .filter(|found| found["severity"] == severity)
            .map(|found| found["line"].as_u64().unwrap())
            .collect()
    };
    assert_eq!(lines("error"), [75, 357, 379]);
    assert_eq!(
        lines("warning"),
        [96, 97, 150, 158, 178, 233, 300, 335, 341, 347, 370, 385, 398, 403, 410, 412]
    );
    assert_eq!(lines("note"), [8]);
}

#[test]
#[ignore = "needs the shared data"]
fn both_listings_and_both_layouts_hold_the_expected_values() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(shared("samples/cgu/CHRCTRS.expected.json")).unwrap()).unwrap();
    let all = meaning(&shared("samples/cgu"));
    let of = |file: &'static str| all.iter().filter(move |entity| entity["source"] == file);
    for (file, count) in [("CHRCTRS.CGU", 5), ("as-listed/CHRCTRS.CGU", 2)] {
        assert_eq!(of(file).count(), count);
        for character in of(file) {
            let record = &expected["records"][character["slot"].as_u64().unwrap() as usize - 1];
            record
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(key, value)| assert_eq!(&character[key], value, "{file}: {key}"));
        }
    }
    // The second copy of an entity has an id of its own, and its references lead to those ids.
    let without_place = |entity: &Value| {
        let mut entity = entity.as_object().unwrap().clone();
        entity.retain(|key, _| !["source", "id", "references"].contains(&key.as_str()));
        entity
    };
    let tables = |file| of(file).map(without_place).collect::<Vec<_>>();
    assert_eq!(tables("DATA.CGU").len(), 139);
    assert_eq!(tables("DATA.CGU"), tables("as-listed/DATA.CGU"));
}

#[test]
#[ignore = "needs the shared data"]
fn the_samples_rebuild_to_the_same_bytes() {
    let (original, rebuilt) =
        (tree(&shared("samples/cgu")), tree(round_trip(&shared("samples/cgu"), &["--lossless"]).path()));
    assert_eq!(rebuilt.len(), 6);
    rebuilt.iter().for_each(|(path, bytes)| assert!(original[path] == *bytes, "{}", path.display()));
}

#[test]
#[ignore = "needs the shared data"]
fn three_eighteens_take_about_twelve_thousand_tries() {
    let args =
        ["generate", "DATA.CGU", "--minimums", "18,18,18,3,3,3", "--count", "150", "--seed", "1", "--json"];
    let json = lorec_in(&shared("samples/cgu"), &args).json();
    let mean =
        json["characters"].as_array().unwrap().iter().map(|one| one["tries"].as_f64().unwrap()).sum::<f64>()
            / 150.0;
    // Tries are geometric, so the standard error of this mean is 995.
    assert!((mean - 12_191.15).abs() < 2500.0, "{mean}");
}

#[test]
#[ignore = "needs the shared data"]
fn cgus_own_layout_holds_what_frp_displays() {
    let folder = shared("samples/cgu-real-layout");
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let characters = meaning(&folder);
    assert_eq!(characters.len(), 3);
    for (character, record) in characters.iter().zip(expected["records"].as_array().unwrap()) {
        for (key, value) in record.as_object().unwrap() {
            assert_eq!(&as_frp_names_it(character, key), value, "{key}");
        }
    }
    assert_eq!(diagnostics(&folder, &["CHRCTRS.CGU"]), [Value::Null; 0]);
    for flags in [&["--lossless"][..], &[]] {
        let name = std::path::Path::new("CHRCTRS.CGU");
        assert!(tree(round_trip(&folder, flags).path())[name] == tree(&folder)[name]);
    }
}

fn as_frp_names_it(character: &Value, key: &str) -> Value {
    let unpadded = |own: &str| {
        character[own].as_array().unwrap().iter().filter(|&number| number != 0).cloned().collect()
    };
    match key {
        "abilities" | "coins" => character[format!("named_{key}")].clone(),
        "total_hit_points" => character["derived"][key].clone(),
        "unmodified_cha" => character["base_charisma"].clone(),
        "unmodified_com" => character["base_comeliness"].clone(),
        "hit_points_by_level" => character["hit_points"].clone(),
        "attack_modes" | "major_disciplines" | "minor_disciplines" => unpadded(key),
        "defense_modes" => unpadded("defence_modes"),
        "percentages" => json!({
            "str": character["strength_percent"].as_i64().filter(|&percent| percent != 0),
            "dex": character["dexterity_percent"],
            "con": character["constitution_percent"],
        }),
        _ => character[key].clone(),
    }
}
