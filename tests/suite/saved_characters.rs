//! PCGen's saved characters. The expected numbers follow from the lines of `corpus/party`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

fn party() -> tempfile::TempDir {
    copy_of(&repository().join("corpus/party"))
}

fn append(folder: &Path, file: &str, lines: &str) {
    let old = fs::read_to_string(folder.join(file)).unwrap_or_default();
    fs::write(folder.join(file), old + &lines.replace('→', "\t")).unwrap();
}

fn sheet(folder: &Path) -> Value {
    lorec_in(folder, &["eval", "character", "wren.pcg", "--json"]).json()
}

/// The sheet once the feat that the character has gains these fields.
fn sheet_with(fields: &str) -> Value {
    let folder = party();
    append(folder.path(), "data/marsh/abilities.lst", &format!("CATEGORY=FEAT|Tinkerer.MOD→{fields}\n"));
    sheet(folder.path())
}

#[test]
fn the_example_has_the_numbers_that_its_lines_give() {
    let sheet = sheet(party().path());
    assert_eq!(sheet["stats"]["DEX"], json!({"score": 17, "mod": 3, "base": 15}));
    assert_eq!([&sheet["hp"], &sheet["bab"], &sheet["initiative"]], [23, 2, 3]);
    assert_eq!(sheet["ac"], json!({"total": 16, "touch": 14, "flat": 13}));
    assert_eq!([&sheet["saves"]["Grit"]["total"], &sheet["saves"]["Wits"]["total"]], [5, 5]);
    assert_eq!([&sheet["skills"]["Poling"], &sheet["variables"]["Footing"]], [7, 2]);
    assert_eq!((&sheet["size"], &sheet["movement"]), (&json!("S"), &json!({"Swim": 15, "Walk": 20})));
    assert_eq!(sheet["abilities"]["FEAT"], json!(["Practised", "Sidestep", "Tinkerer"]));
    assert_eq!((&sheet["equipment"][1]["cost"], &sheet["uncertain"]), (&json!(55), &json!([])));
}

#[test]
fn bonuses_are_cut_to_integers_and_stack_by_type() {
    for (fields, armor_class) in [
        ("BONUS:COMBAT|AC|1|TYPE=Armor", 16),
        ("BONUS:COMBAT|AC|3|TYPE=Armor", 17),
        ("BONUS:COMBAT|AC|-1|TYPE=Armor", 15),
        ("BONUS:COMBAT|AC|1|TYPE=Armor.STACK", 17),
        ("BONUS:COMBAT|AC|TL/2→BONUS:COMBAT|AC|TL/2", 18),
        ("BONUS:COMBAT|AC|1|PRESTAT:1,DEX=18", 16),
        ("BONUS:COMBAT|AC|1|PRESTAT:1,DEX=18→BONUS:STAT|DEX|1|PRERACE:1,Reedling", 17),
    ] {
        assert_eq!(sheet_with(fields)["ac"]["total"], armor_class, "{fields}");
    }
}

#[test]
fn what_cannot_be_worked_out_is_named_with_the_numbers_that_it_affects() {
    let uncertain = sheet_with("BONUS:SAVE|Grit|1|PREUATT:2")["uncertain"].take();
    assert!(uncertain[0]["reason"].as_str().unwrap().contains("PREUATT"), "{uncertain}");
    assert_eq!(uncertain[0]["affects"], json!(["Grit"]));
}

#[test]
fn bonuses_that_never_settle_are_named_with_the_numbers_that_they_affect() {
    let uncertain = sheet_with("BONUS:VAR|Footing|1|PREVAREQ:Footing,2")["uncertain"].take();
    assert!(uncertain[0]["reason"].as_str().unwrap().ends_with("comes and goes for ever"), "{uncertain}");
    assert_eq!(uncertain[0]["affects"], json!(["Wits", "Footing"]));
}

#[test]
fn a_master_gets_the_bonus_of_its_own_companions_race() {
    let folder = party();
    append(folder.path(), "data/marsh/marsh.pcc", "COMPANIONMOD:companions.lst\n");
    append(folder.path(), "data/marsh/races.lst", "Otter→FACT:BaseSize|S\nHeron→FACT:BaseSize|S\n");
    let lines = "MASTERBONUSRACE:Otter→TYPE:Pet→BONUS:SKILL|Poling|2\nMASTERBONUSRACE:Heron→TYPE:Pet→BONUS:SKILL|Poling|5\n";
    append(folder.path(), "data/marsh/companions.lst", lines);
    append(folder.path(), "wren.pcg", "FOLLOWER:Slip|TYPE:Pet|RACE:OTTER|HITDICE:0|FILE:slip.pcg\n");
    assert_eq!(sheet(folder.path())["skills"]["Poling"], 9);
}

#[test]
fn items_and_prerequisites_see_the_character() {
    let run = |words: &[&str]| lorec(&[words, &["--character", "corpus/party/wren.pcg"]].concat());
    assert_eq!(run(&["eval", "item", "Dabchick", "--json"]).json()["variables"]["BoatSpeed"], 35);
    assert_eq!(run(&["eval", "prerequisite", "PREITEM:1,EQVAR=BoatSpeed>=35"]).stdout, "true\n");
    assert_eq!(run(&["eval", "prerequisite", "PREITEM:1,EQVAR=BoatSpeed>=36"]).stdout, "false\n");
    assert_eq!(run(&["eval", "prerequisite", "PRESKILL:1,Poling=4"]).stdout, "true\n");
}

#[test]
fn a_diff_gives_the_lost_picks_and_the_changed_numbers_with_their_lines() {
    let (old, new) = (party(), party());
    let diff = || {
        let words = ["diff", ".", new.path().to_str().unwrap(), "--characters", ".", "--exit-code"];
        lorec_in(old.path(), &words)
    };
    append(new.path(), "data/marsh/equipment.lst", "Oar→COST:2\n");
    assert_eq!((diff().status, &*diff().stdout), (0, ""));
    let edits = "CATEGORY=FEAT|Tinkerer.FORGET\nCATEGORY=FEAT|Sidestep.MOD→BONUS:SAVE|Grit|2\n";
    append(new.path(), "data/marsh/abilities.lst", edits);
    let changed = diff();
    assert_eq!(changed.status, 1);
    for part in ["loses ability Tinkerer", "Grit: 5 -> 7", "+ Sidestep BONUS:SAVE|Grit|2", "abilities.lst:6"]
    {
        assert!(changed.stdout.contains(part), "{}", changed.stdout);
    }
}

#[test]
fn renaming_anything_keeps_the_findings_and_the_numbers_and_can_be_undone() {
    let folder = party();
    let (before, numbers) = (tree(folder.path()), sheet(folder.path()));
    let findings = diagnostics(folder.path(), &["."]).len();
    let rename = |words: [&str; 3]| {
        let output = lorec_in(folder.path(), &[&["rename"][..], &words].concat());
        assert_eq!(output.status, 0, "{words:?}: {}", output.stderr);
    };
    for (kind, old) in [
        ("race", "Reedling"),
        ("class", "Ferrier"),
        ("skill", "Poling"),
        ("ability", "Practised"),
        ("equipment", "Eelskin Coat"),
        ("equipment", "Punt"),
        ("equipmod", "WAXED"),
        ("variable", "Footing"),
        ("equipment-variable", "BoatSpeed"),
    ] {
        // The suffix keeps sorted lists in their order.
        let new = format!("{old}2");
        rename([kind, old, &new]);
        let renamed: Value =
            serde_json::from_str(&sheet(folder.path()).to_string().replace(&new, old)).unwrap();
        assert_eq!(renamed, numbers, "{kind} {old}");
        assert_eq!(diagnostics(folder.path(), &["."]).len(), findings, "{kind} {old}");
        rename([kind, &new, old]);
        assert!(tree(folder.path()) == before, "{kind} {old}");
    }
}
