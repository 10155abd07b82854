use serde_json::json;

use super::{BOOK, installation};
use crate::MemoryFiles;
use crate::testing::{check, example, files, lossless, normalized, outline, rebuilt};

const MODE: &str = "system/gameModes/Fenland";

/// What is found in one file of the example's game mode, as `line severity rule`.
fn findings(name: &str, text: &str) -> Vec<String> {
    let (mut files, path) = (installation(&[]), format!("{MODE}/{name}"));
    let mut text = text.replace('→', "\t");
    if name == "miscinfo.lst" {
        let (_, own) = example("pcgen").into_iter().find(|(own, _)| *own == path).unwrap();
        text = format!("{text}\n{}", String::from_utf8(own).unwrap());
    }
    files.insert(&path, text.clone());
    let back = rebuilt(&lossless(&files, MODE)).unwrap();
    assert_eq!(back.iter().find(|(own, _)| own == name).unwrap().1, text.as_bytes());
    outline(&check(&files, ".")).iter().map(|line| line.replace(&format!("{path}:"), "")).collect()
}

const LOADS: &str = "ENCUMBRANCE:Light|1/3||0\nENCUMBRANCE:Medium|2/3\nENCUMBRANCE:Heavy|1||\n";

#[test]
#[rustfmt::skip]
fn each_fault_is_found_and_its_near_miss_is_not() {
    let (unknown_size, known_size) = (format!("SIZEMULT:H|4\n{LOADS}"), format!("SIZEMULT:L|2\n{LOADS}"));
    let bad_load = format!("ENCUMBRANCE:Huge|2|1\n{LOADS}");
    for (name, bad, expected, good) in [
        ("miscinfo.lst", "HPNAME:Vigour", "1 error unknown-tag", "ACNAME:Guard"),
        ("miscinfo.lst", "RANGEPENALTY:two", "1 error bad-value", "RANGEPENALTY: -2"),
        ("miscinfo.lst", "RANGEPENALTY:", "1 error bad-value", "LEVELMSG:"),
        ("miscinfo.lst", "RANGEPENALTY:2→# far", "1 error bad-value", "RANGEPENALTY:2→"),
        ("miscinfo.lst", "ACNAME:Guard→SHORTRANGE:30", "1 warning suspect-value", "STATROLLTEXT:3→Feeble"),
        ("miscinfo.lst", " ACNAME:Guard", "1 error bad-line", " # no colon"),
        ("miscinfo.lst", "ACNAME Guard", "1 warning bad-line", "#ACNAME Guard"),
        ("miscinfo.lst", "DIESIZES:4,d6", "1 error bad-value", "DIESIZES:4, MAX=6"),
        ("miscinfo.lst", "TAB:Potions→NAME:x", "1 error bad-value", "TAB:Character Sheet→NAME:x"),
        ("miscinfo.lst", "ROLLMETHOD:Bold→SORTKEY:1", "1 error missing-setting", "ROLLMETHOD:Bold→METHOD:3d6"),
        ("miscinfo.lst", "ROLLMETHOD:A→METHOD:1\nROLLMETHOD:a→METHOD:2", "2 error repeated-setting", "ROLLMETHOD:A→METHOD:1\nROLLMETHOD:B→METHOD:1"),
        ("miscinfo.lst", "WIELDCATEGORY:Light→PREVARGT:Bulk,1→SWITCH:Colossal", "1 error undeclared-name", "WIELDCATEGORY:Light→PREVARGT:Bulk,1→SWITCH:TwoHanded"),
        ("miscinfo.lst", "UNITSET:Odd→HEIGHTUNIT:ell  HEIGHTFACTOR:2", "1 warning spaces-for-tab", "UNITSET:Odd→HEIGHTUNIT:ell→HEIGHTFACTOR:2"),
        ("level.lst", "LEVEL:1→MINXP:0\nLEVEL:1→MINXP:700", "2 error level-order", "LEVEL:1→MINXP:0\nLEVEL:LEVEL→MINXP:LEVEL*9"),
        ("level.lst", "MINXP:0", "1 error missing-setting", "XPTABLE:Slow"),
        ("level.lst", "LEVEL:1\n→\n", "2 error bad-line", "LEVEL:1\n\n"),
        ("load.lst", "LOAD:0|0", "1 error missing-setting", "# nothing"),
        ("load.lst", unknown_size.as_str(), "1 error unresolved-reference", known_size.as_str()),
        ("load.lst", bad_load.as_str(), "1 error bad-value", LOADS),
        ("rules.lst", "NAME:Grit→DEFAULT:Maybe", "1 error bad-value", "Grit→VAR:GRIT→DEFAULT:Yes"),
        ("equipmentslots.lst", "EQSLOT:Hat→CONTAINS:Headgear", "1 error bad-value", "EQSLOT:Hat→CONTAINS:Headgear=*"),
        ("equipmentslots.lst", "NUMSLOTS:DEFAULT→TAILS:two", "1 error bad-value", "NUMSLOTS:DEFAULT→TAILS:2"),
        ("pointbuymethods.lst", "STAT:8→POINTS:2", "1 error misplaced-tag", "STAT:8→COST:2→PRELEVEL:MIN=1"),
        ("migration.lst", "RACE:Elf→NEWKEY:Fey", "1 error missing-setting", "RACE:Elf→NEWKEY:Fey→MAXVER:6.0.1"),
        ("migration.lst", "RACE:Elf→NEWKEY:Fey→MAXVER:6.2.0→MAXDEVVER:6.1.9", "1 error bad-value", "RACE:Elf→NEWKEY:Fey→MAXVER:6.2.0→MAXDEVVER:6.10.0"),
        ("statsandchecks.lst", "BONUSSPELLLEVEL:1→STATRANGE:0", "1 error bad-value", "BONUSSPELLLEVEL:1→STATRANGE:8"),
        ("statsandchecks.lst", "CHECKNAME:Luck→SORTKEY:9", "1 warning deprecated-syntax", "#CHECKNAME:Luck"),
        ("sizeAdjustment.lst", "SIZENAME:H→SIZENUM:4→LEGS:2", "1 error misplaced-tag", "SIZENAME:H→SIZENUM:4"),
    ] {
        assert_eq!(findings(name, bad), [expected], "{bad}");
        assert_eq!(findings(name, good), [""; 0], "{good}");
    }
}

#[test]
fn sizes_come_from_the_mode_or_else_from_the_default_folder() {
    let errors = |sizes: &[(&str, &str)]| {
        let mut files = installation(&[("equipment.lst", "Eel Trap→SIZE:H")]);
        for (folder, text) in sizes {
            files.insert(format!("system/gameModes/{folder}/sizeAdjustment.lst"), *text);
        }
        let mut found = check(&files, BOOK);
        found.retain(|found| found.rule() != "pulled-in");
        outline(&found)
    };
    let huge = "SIZENAME:Huge\tABB:H\nSIZENAME:H\tSIZENUM:4\n";
    assert_eq!(errors(&[("Fenland", huge)]), [""; 0]);
    assert_eq!(errors(&[("default", huge)]), [""; 0]);
    assert_eq!(
        errors(&[("Fenland", "# none\n"), ("default", huge)]),
        ["data/book/equipment.lst:1 error unresolved-reference"]
    );
}

#[test]
fn json_keeps_each_value_as_text_with_its_type_beside_it() {
    let mut files = installation(&[]);
    files.insert(format!("{MODE}/sizeAdjustment.lst"), "SIZENAME:H\tSIZENUM:4\n");
    let json = normalized(&files, ".");
    let sources = json["sources"].as_array().unwrap();
    let sizes = sources.iter().find(|source| source.to_string().contains("SIZENAME")).unwrap();
    assert_eq!(sizes["kind"], "gamemode");
    assert_eq!(sizes["records"][0]["fields"][1], json!({"tag": "SIZENUM", "value": "4", "typed": 4}));
    let back = rebuilt(&json).unwrap();
    let (_, bytes) = back.iter().find(|(name, _)| name.ends_with("sizeAdjustment.lst")).unwrap();
    assert_eq!(bytes, b"SIZENAME:H\tSIZENUM:4\n");
}

#[test]
fn a_mode_outside_system_is_checked_and_used() {
    let moved = |(path, bytes): (String, Vec<u8>)| (path.replace("system/gameModes/", "mine/"), bytes);
    let mut files: MemoryFiles = example("pcgen").into_iter().map(moved).collect();
    files.insert("mine/Fenland/level.lst", "LEVEL:1\nLEVEL:1\n");
    files.insert("mine/Fenland/load.lst", format!("SIZEMULT:H|4\n{LOADS}"));
    assert_eq!(
        outline(&check(&files, ".")),
        ["mine/Fenland/level.lst:2 error level-order", "mine/Fenland/load.lst:1 error unresolved-reference"]
    );
}

#[test]
fn an_installers_file_has_tags_of_its_own() {
    let installer = |text: &str| files(&[("install.lst", text)]);
    let sound = installer("CAMPAIGN:Fen\nMINVER:6.08.00\nDEST:VENDORDATA\n");
    assert_eq!(outline(&check(&sound, ".")), [""; 0]);
    assert_eq!(
        rebuilt(&normalized(&sound, ".")).unwrap()[0].1,
        b"CAMPAIGN:Fen\nMINVER:6.08.00\nDEST:VENDORDATA\n"
    );
    assert_eq!(outline(&check(&installer("DEST:HOME\n"), ".")), ["install.lst:1 error bad-value"]);
    let listed = files(&[("fen.pcc", "SKILL:install.lst\n"), ("install.lst", "Rowing\n")]);
    assert_eq!(outline(&check(&listed, "install.lst")), [""; 0]);
}

#[test]
fn a_named_campaign_hears_of_the_errors_in_its_mode_but_not_of_the_warnings() {
    let mut files = installation(&[]);
    files.insert(format!("{MODE}/level.lst"), "LEVEL:1\tMINXP:0\tMINXP:1\nLEVEL:1\n");
    let mut found = check(&files, BOOK);
    found.retain(|found| found.rule() != "pulled-in");
    assert_eq!(outline(&found), [format!("{MODE}/level.lst:2 error level-order")]);
    assert_eq!(outline(&check(&files, "data")), [""; 0]);
}
