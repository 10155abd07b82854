//! Fixing, comparing and rebuilding never change what PCGen loads without saying so.

use serde_json::json;

use super::{BOOK, check_book, installation};
use crate::diagnostic::{Safety, edited};
use crate::driver::difference::compare;
use crate::testing::{assert_promises, lossless, normalized, rebuilt};
use crate::{MemoryFiles, Project};

fn differences(old: &MemoryFiles, new: &MemoryFiles) -> usize {
    let convert = |files| Project::new(files, [BOOK]).convert().unwrap();
    compare(&convert(old), &convert(new)).len()
}

/// Rebuilds the book from normalized JSON, and returns the text of `name`.
fn assert_survives(name: &str, text: &str) -> String {
    let old = installation(&[(name, text)]);
    let (mut new, mut own) = (old.clone(), String::new());
    for (path, bytes) in rebuilt(&normalized(&old, BOOK)).unwrap() {
        if path == name {
            own = String::from_utf8(bytes.clone()).unwrap().replace('\t', "→");
        }
        new.insert(format!("data/book/{path}"), bytes);
    }
    assert_eq!(differences(&old, &new), 0, "{own}");
    own
}

#[test]
fn classes_that_share_a_name_stay_apart() {
    for text in [
        "CLASS:Mage→KEY:Divine\nCLASS:Mage→STARTSKILLPTS:6\nCLASS:Divine→MAXLEVEL:20\nCLASS:Mage→KEY:Arcane\n",
        "CLASS:Mage\n1→CAST:1\nCLASS:Gone\nCLASS:Mage→KEY:A\n1→CAST:2\nCLASS:Mage→KEY:B\nCLASS:Gone.FORGET\n",
        "CLASS:A→KEY:B\nCLASS:Gone\nCLASS:B→KEY:A\nCLASS:C\nCLASS:Gone.FORGET\n",
        "1→CAST:1\nCLASS:Mage\n",
    ] {
        assert_survives("class.lst", text);
    }
}

#[test]
fn a_key_that_is_the_name_is_written_where_an_abbreviation_would_replace_it() {
    assert!(assert_survives("stat.lst", "Luck→KEY:Luck→ABB:LCK\n").contains("KEY:Luck"));
}

#[test]
fn rebuild_refuses_what_linking_would_read_otherwise() {
    let json = normalized(&installation(&[("class.lst", "CLASS:Mage\nCLASS:Monk\n")]), BOOK);
    for (changes, reason) in [
        (json!({"name": "Mage", "key": "Mage"}), "part of the object before it"),
        (json!({"key": "MAGE"}), "dropped for another object"),
        (json!({"fields": [{"tag": "KEY", "value": "Nun"}]}), "would have the key `Nun`"),
        (json!({"lines": [{"record": "definition", "name": "Nun"}]}), "gain or lose lines"),
    ] {
        let mut json = json.clone();
        json["entities"][1].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let error = rebuilt(&json).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn spaces_for_a_tab_are_a_difference_that_rebuilding_keeps() {
    for (name, text) in [
        ("equipment.lst", "Punt Pole→COST:10  WT:1\n"),
        ("equipment.lst", "Elsewhere.MOD→COST:10  WT:1  SLOTS:2\n"),
        ("class.lst", "CLASS:Mage\n1→CAST:1  KNOWN:2\n"),
    ] {
        let [spaced, tabbed] = [text, &text.replace("  ", "→")].map(|text| installation(&[(name, text)]));
        assert_eq!(differences(&spaced, &tabbed), 1, "{text}");
        assert_eq!(assert_survives(name, text), text);
    }
}

/// The only fix for a line of equipment, and what it makes of the line.
fn fix(line: &str) -> (Safety, String) {
    let found = check_book(&[("equipment.lst", line)]);
    let fixes = Vec::from_iter(found.iter().filter_map(|found| Some((found, found.fix.as_ref()?))));
    let [(found, fix)] = fixes[..] else { panic!("{line}: {found:?}") };
    (fix.safety, edited(&found.place.source.text, &fix.edits).replace('\t', "→"))
}

#[test]
fn a_fix_with_a_second_reading_is_a_guess() {
    for (line, mended) in [
        ("Punt→DESC.CLEAR:", "Punt→DESC:.CLEAR"),
        ("Punt→DESC.CLEAR:Long", "Punt→DESC:.CLEAR→DESC:Long"),
        ("Punt→TYPE.CLEAR.Goods", "Punt→TYPE:.CLEAR.Goods"),
        ("Punt→COST.5", "Punt→COST:5"),
        ("Punt→DESC;:Long", "Punt→DESC:Long"),
        ("Punt→BONUS:COMBAT|AC|1→TYPE=Armor", "Punt→BONUS:COMBAT|AC|1→TYPE:Armor"),
        ("Punt→CSKILL:Ropework→TYPE=Lore", "Punt→CSKILL:Ropework→TYPE:Lore"),
        ("Punt→COST:2→cost:3", "Punt→COST:2→COST:3"),
        ("Punt→DESC:Burns.→Type: fire", "Punt→DESC:Burns.→TYPE: fire"),
        ("Punt SR:5", "Punt→SR:5"),
    ] {
        assert_eq!(fix(line), (Safety::Unsafe, mended.to_owned()));
    }
    for (line, mended) in [
        ("Punt→COST;5", "Punt→COST:5"),
        ("Punt→COST=5", "Punt→COST:5"),
        ("Punt→cost:5", "Punt→COST:5"),
        ("Punt→COST:5 WT:1", "Punt→COST:5→WT:1"),
        ("Punt\nPunt.mod →WT:1", "Punt\nPunt.MOD→WT:1"),
    ] {
        assert_eq!(fix(line), (Safety::Safe, mended.to_owned()));
    }
}

const QUOTED: &str =
    "\"# note, here\"→→\n\"Cord, Silk\"→\"SPROP:Long, \"\"thin\"\"\"→WT:1\n\"Cord, Silk.MOD\"→COST:2→\n";

#[test]
fn a_spreadsheets_quotes_are_one_finding_with_one_fix() {
    let found = check_book(&[("equipment.lst", QUOTED)]);
    assert_eq!(
        Vec::from_iter(found.iter().map(|found| found.rule())),
        ["spreadsheet-quotes", "key-character"]
    );
    let plain = "# note, here→→\nCord, Silk→SPROP:Long, \"thin\"→WT:1\nCord, Silk.MOD→COST:2→\n";
    assert_eq!(fix(QUOTED), (Safety::Safe, plain.to_owned()));
    assert_eq!(fix("\"Cord, Silk\"→WT:1"), (Safety::Unsafe, "Cord, Silk→WT:1".to_owned()));
    let [quoted, bare] = ["Cord→\"WT:1\"", "Cord→WT:1"].map(|text| installation(&[("equipment.lst", text)]));
    assert_eq!(differences(&quoted, &bare), 1);
}

#[test]
fn a_spreadsheets_quotes_rebuild_exactly() {
    let text = QUOTED.replace('→', "\t");
    assert_promises("a.lst", text.as_bytes());
    let files = rebuilt(&lossless(&installation(&[("equipment.lst", QUOTED)]), BOOK)).unwrap();
    assert!(files.contains(&("equipment.lst".to_owned(), text.into_bytes())));
    let record = json!({"record": "definition", "name": "\"A, B\"", "fields": [{"unparsed": "\"WT:1\""}]});
    let file = json!({"path": "a.lst", "format": "pcgen", "kind": "equipment", "encoding": "utf-8", "records": [record]});
    let stored = rebuilt(&json!({"schema_version": 1, "files": [file]})).unwrap();
    assert_eq!(stored[0].1, b"\"A, B\"\t\"WT:1\"\n");
}
