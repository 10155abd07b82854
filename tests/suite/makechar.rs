use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn starters_are_clean_and_never_overwrite() {
    for (kind, name) in [
        ("genre", "Café 7 Seas"),
        ("genre", "c-o-n"),
        ("campaign", "Salt & Smoke"),
        ("pokegame", "Pokéquest"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(lorec_in(folder.path(), &["new", kind, name]).status, 0);
        let found = diagnostics(folder.path(), &[]);
        assert!(found.iter().all(|found| found["severity"] == "note"), "{kind}: {found:?}");
        let (before, again) = (tree(folder.path()), lorec_in(folder.path(), &["new", kind, name]));
        assert!(
            again.status == 2 && again.stderr.contains("exists already") && tree(folder.path()) == before
        );
        for stem in
            before.keys().filter(|_| kind == "genre").map(|path| path.file_stem().unwrap().to_str().unwrap())
        {
            assert!(stem.is_ascii() && stem.len() <= 8 && !stem.contains(' ') && stem != "CON", "{stem}");
        }
    }
}

#[test]
fn a_generated_file_gives_the_generated_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hero.toml");
    let generate =
        |flags: &[&str]| lorec(&[&["generate", "corpus/makechar/saltmere", "--seed", "5"], flags].concat());
    assert_eq!(generate(&["--toml", file.to_str().unwrap()]).status, 0);
    let evaluated = lorec_in(folder.path(), &["eval", "character", "hero.toml"]);
    assert_eq!((evaluated.stdout, evaluated.stderr), (generate(&[]).stdout, String::new()));
}

/// Each file of the export, parsed. Ids are checked on the way.
pub fn gcs_export(folder: &Path, input: &str) -> std::collections::BTreeMap<String, Value> {
    fn check_ids<'a>(value: &'a Value, seen: &mut BTreeSet<&'a str>) {
        if let Some(id) = value["id"].as_str() {
            assert!(id.len() == 17 && seen.insert(id), "{id}");
        }
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        members.chain(value.as_array().into_iter().flatten()).for_each(|inner| check_ids(inner, seen));
    }
    let out = tempfile::tempdir().unwrap();
    assert!(
        lorec_in(folder, &["convert", input, "--to", "gcs", "-o", out.path().to_str().unwrap()]).status < 2
    );
    let parse = |(path, bytes): (std::path::PathBuf, Vec<u8>)| {
        (path.to_str().unwrap().to_owned(), serde_json::from_slice(&bytes).unwrap())
    };
    let files: std::collections::BTreeMap<String, Value> = tree(out.path()).into_iter().map(parse).collect();
    files.values().for_each(|file| check_ids(file, &mut BTreeSet::new()));
    files
}

#[test]
fn gcs_rows_hold_what_they_can_and_name_the_rest() {
    let files = gcs_export(repository(), "corpus/makechar/saltmere");
    let row = |extension: &str, name: &str| {
        let rows = files[&format!("Saltmere.{extension}")]["rows"].as_array().unwrap();
        rows.iter().find(|row| row["name"] == name || row["description"] == name).unwrap()
    };
    let gift = row("adq", "Tide-Touched");
    assert_eq!(
        [&gift["base_points"], &gift["points_per_level"], &gift["max_levels"]],
        [&json!(5), &json!(9), &json!("3")]
    );
    assert_eq!(
        gift["features"][0],
        json!({"type": "spell_bonus", "match": "all_colleges", "amount": 1, "per_level": true})
    );
    assert_eq!(row("skl", "Wading")["difficulty"], "ht/h");
    assert_eq!(row("skl", "Wading")["local_notes"], "Not carried over: level/8 to MoveOnly Bonus.");
    assert!(row("skl", "Ankle Hook")["id"].as_str().unwrap().starts_with('q'));
    assert_eq!(row("spl", "Call Mist")["prereqs"]["all"], false);
    assert_eq!(
        row("eqp", "Boat Hook")["weapons"][1]["damage"],
        json!({"type": "cr", "st": "sw", "base": "2"})
    );
    assert_eq!(row("eqm", "Rusty")["cost"], "x0.4");
    assert_eq!(files["Saltmere templates/Dike Warden.gct"]["skills"][0]["points"], 4);
    assert_eq!(files, gcs_export(repository(), "corpus/makechar/saltmere/SALTMERE.GEN"));
}

const ARMS: &str = "GURPS data file (this MUST be the first line!)
type modifier\ncategory Make\nFine; *4 $ Cost\nGilded; *3 $ Cost\nNamed; +50 $ Cost
type skill\nKnife; P/E; DX-4\nKnife Throwing; P/E; DX-4\nAxe/Mace; P/A\nFencing; P/A\nShield; P/E; DX-4\nBow; P/H
Guns; P/E\nThrowing; P/H\nForce Sword; P/A
type equipment\nKnife; Cut/Sw-2, Imp/Thr, Acc+0; 40, 1; Knife; ; Make\nRapier; Imp/Thr+1; 500, 1; Fencing
Axe-gonne; Cr/1+1, Cut/Sw+2, Acc+1, 1/2 50, Max 350, RoF 1/60; 90, 5; Guns, Axe/Mace
Mortar; Cr/5, Min 150, Max 500, RoF 3~, Shots 9+1; 500, 100; Guns\nRepeater; Cr/2, RoF 1/2, Shots 6; 50, 5; Guns
Grenade; Cr/6+0; 20, 1; Throwing\nBow; Imp/Thr+1, Acc+2; 100, 2; Bow\nForce Sword; Cut/8; 3000, 2; Force Sword
Buckler; PD1; 25, 2; Shield\nSleeve; PD1,DR1,Covers:8; 5, 1\nGreave; PD1,DR1,Covers:13-14; 5, 1
";

/// A folder that holds `ARMS.DTA`.
fn armory() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ARMS.DTA"), ARMS).unwrap();
    folder
}

/// The expected strings are those that the `ParseWeapon` functions of GCS's model/gurps read as meant.
#[test]
fn gcs_weapons_armor_and_prices_follow_its_model() {
    let files = gcs_export(armory().path(), "ARMS.DTA");
    let rows = files["ARMS.eqp"]["rows"].as_array().unwrap();
    let row = |name: &str| rows.iter().find(|row| row["description"] == name).unwrap();
    // For each weapon, the letter of its id and then these members.
    let weapons = |name: &str, keys: &[&str]| -> Vec<String> {
        let line = |weapon: &Value| {
            let mut cells = vec![&weapon["id"].as_str().unwrap()[..1]];
            cells.extend(keys.iter().map(|&key| weapon[key].as_str().unwrap_or("_")));
            cells.join(" ")
        };
        row(name)["weapons"].as_array().unwrap().iter().map(line).collect()
    };
    let hand = ["reach", "parry", "accuracy"];
    assert_eq!(weapons("Knife", &hand), ["w C,1 -1 _", "w C,1 -1 _", "W _ _ 0"]);
    assert_eq!(row("Knife")["weapons"][2]["defaults"][0]["name"]["qualifier"], "Knife Throwing");
    assert_eq!(weapons("Rapier", &hand), ["w 1 0F _"]);
    assert_eq!(weapons("Force Sword", &hand), ["w 1 0 _"]);
    assert_eq!(weapons("Axe-gonne", &hand), ["W _ _ 1", "w 1 0U _"]);
    assert_eq!([weapons("Grenade", &[]), weapons("Bow", &[])], [["W"], ["W"]]);
    assert_eq!(weapons("Buckler", &["parry", "block"]), ["w _ 0"]);

    let fire = ["range", "rate_of_fire", "shots"];
    assert_eq!(weapons("Axe-gonne", &fire)[0], "W 50/350 1 1(60)");
    assert_eq!(weapons("Mortar", &fire), ["W 150-500 3 9+1"]);
    assert_eq!(weapons("Repeater", &fire), ["W _ 1 6"]);
    assert_eq!(row("Repeater")["third_party"]["makechar"]["not_carried_over"], json!(["RoF 1/2"]));

    for (name, limb) in [("Sleeve", "arm"), ("Greave", "leg")] {
        assert_eq!(row(name)["features"][0]["locations"], json!([limb]));
        assert!(row(name)["local_notes"].as_str().unwrap().contains("only one"));
    }
    let stages = row("Knife")["modifiers"].as_array().unwrap().iter().map(|modifier| &modifier["cost_type"]);
    assert_eq!(Vec::from_iter(stages), ["to_final_base_cost", "to_final_base_cost", "to_final_cost"]);
}

#[test]
fn a_named_character_converts_to_its_sheet_and_rebuilds() {
    let folder = armory();
    let text = "genre = 'ARMS.DTA'\nattributes.DX = 12\nskills = [{ name = 'Knife', level = 14 }, 'Shield']
        equipment = [{ name = 'Knife', quantity = 2, modifiers = ['Gilded'] }]";
    std::fs::write(folder.path().join("Ada.toml"), text).unwrap();
    let run = |arguments: &str| lorec_in(folder.path(), &Vec::from_iter(arguments.split(' ')));
    let entities = run("convert Ada.toml").json()["entities"].clone();
    assert_eq!(entities.as_array().unwrap().len(), 1);
    assert_eq!([&entities[0]["kind"], &entities[0]["name"]], ["character", "Ada"]);
    assert_eq!([&entities[0]["sheet"]["points"], &entities[0]["sheet"]["parry"]], [24, 6]);

    assert_eq!(run("convert ARMS.DTA Ada.toml -o all.json").status, 0);
    assert_eq!(run("rebuild all.json -o again").status, 0);
    let sheet = run("eval character Ada.toml").stdout;
    assert_eq!(run("eval character again/Ada.toml").stdout, sheet);
    assert!(sheet.contains("Knife, thrown") && sheet.contains("    Acc 0\n"), "{sheet}");
    assert!(
        run("eval character Ada.toml --explain parry")
            .stdout
            .contains("half of Knife 14, rounded down, less 1")
    );

    // DX+2 in an easy skill costs 4 points in the fourth edition.
    let gcs = &gcs_export(folder.path(), "Ada.toml")["Ada.gcs"];
    assert_eq!(gcs["attributes"][1], json!({"attr_id": "dx", "adj": 2}));
    assert_eq!(
        [&gcs["skills"][0]["points"], &gcs["skills"][1]["points"], &gcs["equipment"][0]["quantity"]],
        [4, 0, 2]
    );
    let modifiers = gcs["equipment"][0]["modifiers"].as_array().unwrap();
    assert_eq!(Vec::from_iter(modifiers.iter().map(|modifier| &modifier["disabled"])), [true, false, true]);
}

#[test]
fn generate_completes_a_file_and_refuses_what_cannot_be_had() {
    let folder = armory();
    let generate = |text: &str, flags: &str| {
        std::fs::write(folder.path().join("part.toml"), text).unwrap();
        let arguments = format!("generate ARMS.DTA --from part.toml --seed 1 {flags}");
        lorec_in(folder.path(), &Vec::from_iter(arguments.split_whitespace()))
    };
    let done = generate(
        "name = 'Ada'\npoints = 60\nattributes.st = 9\nequipment = ['Rapier']",
        "--skill bow --toml",
    );
    for part in
        ["name = \"Ada\"", "points = 60", "ST = 9", "\"Rapier\"", "name = \"Fencing\"", "    \"Bow\","]
    {
        assert!(done.stdout.contains(part), "{part}: {}{}", done.stdout, done.stderr);
    }
    for (text, flags, status, cause) in [
        ("\nskills = ['Fencng']", "", 2, "part.toml:2"),
        ("", "--skill Fencng", 1, "did you mean `Fencing`?"),
        ("", "--package Knight", 1, "no package `Knight`"),
        ("", "--category Lore", 1, "no category `Lore`"),
        ("attributes.DX = 18", "--points 50", 1, "costs 125 points"),
    ] {
        let refused = generate(text, flags);
        assert!(
            refused.status == status && refused.stdout.is_empty() && refused.stderr.contains(cause),
            "{}",
            refused.stderr
        );
    }
}
