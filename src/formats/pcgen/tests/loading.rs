//! What PCGen checks after its files are read.

use serde_json::json;

use super::{BOOK, check_book, entity, installation};
use crate::diagnostic::LoadResult;
use crate::testing::{check, outline};
use crate::{Project, Severity};

type Files<'a> = &'a [(&'a str, &'a str)];

/// The rules of the errors and warnings, each with `!` if it aborts the load and `?` if it is a warning.
fn problems(files: Files) -> String {
    let mut problems = Vec::new();
    for found in check_book(files) {
        match found.severity {
            Severity::Error => {
                problems.push(format!("{}{}", found.rule(), if found.aborts_load { "!" } else { "" }))
            }
            Severity::Warning => problems.push(format!("{}?", found.rule())),
            Severity::Note => {}
        }
    }
    problems.join(" ")
}

/// Each case is the text of a file, a part of it, what mends that part, and the problem before mending.
fn assert_cases(others: Files, name: &str, cases: &[(&str, &str, &str, &str)]) {
    for &(text, fault, mended, expected) in cases {
        assert_eq!(problems(&[others, &[(name, text)]].concat()), expected, "{text}");
        let text = text.replacen(fault, mended, 1);
        assert_eq!(problems(&[others, &[(name, &*text)]].concat()), "", "{text}");
    }
}

fn verdict(files: Files, path: &str) -> LoadResult {
    let files = installation(files);
    let report = Project::new(&files, [path]).check().unwrap();
    report.verdicts().iter().find(|verdict| verdict.name == "Fen Tales").unwrap().result
}

#[test]
fn items() {
    assert_cases(
        &[("equipmod.lst", "Weighted→ITYPE:Ranged")],
        "equipment.lst",
        &[
            ("Oar→TYPE:Weapon→COST:1", "COST:1", "EQMOD:Weighted", "weapon-kind!"),
            ("Reedblade.MOD→TYPE:.CLEAR.Weapon", ".Weapon", ".Goods", "weapon-kind!"),
            (
                "Oar→PROFICIENCY:WEAPON|Reedblade\nOar.MOD→PROFICIENCY:ARMOR|Barkmail",
                "ARMOR|Barkmail",
                "WEAPON|Reedblade",
                "conflicting-tags",
            ),
            ("Oar→EQMOD:PCGENi_OAR", "i_OAR", "i_ARMOR", "unresolved-reference"),
        ],
    );
}

#[test]
fn choosers() {
    assert_cases(
        &[],
        "ability.lst",
        &[
            (
                "Wade→CATEGORY:FEAT→SERVESAS:RACE|Fenfolk",
                "RACE|Fenfolk",
                "ABILITY=Knack|Marsh Sense",
                "conflicting-tags",
            ),
            (
                "Wade→CATEGORY:FEAT→ABILITY:Knack|NORMAL|Marsh Sens |PRELEVEL:MIN=1",
                "Sens",
                "Sense",
                "unresolved-reference",
            ),
            ("Wade→CATEGORY:FEAT→CHOOSE:SKILL|ALL", "ALL", "ALL→MULT:YES", "chooser-mismatch"),
            ("Wade→CATEGORY:FEAT→MULT:YES→CHOOSE:NOCHOICE", "YES", "YES→STACK:YES", "chooser-mismatch"),
            ("Wade→CATEGORY:FEAT→MULT:YES→CHOOSE:LANG|ALL→CSKILL:LIST", "LANG", "SKILL", "chooser-mismatch"),
            (
                "Wade→CATEGORY:FEAT→MULT:YES→CHOOSE:SKILL|ALL→AUTO:LANG|%LIST",
                "SKILL",
                "LANG",
                "chooser-mismatch",
            ),
            (
                "A→CATEGORY:FEAT→MULT:YES→CHOOSE:SKILL|ALL\nA (B)→CATEGORY:FEAT→MULT:YES→CHOOSE:SKILL|ALL",
                "A (B)",
                "B",
                "chooser-mismatch",
            ),
        ],
    );
    assert_cases(
        &[],
        "equipmod.lst",
        &[(
            "Tuned→CHOOSE:LANG|ALL\nTuned.MOD→CHOOSE:NUMBER|MIN=1|MAX=3|TITLE=Pitch",
            "NUMBER|MIN=1|MAX=3|TITLE=Pitch",
            "LANG|Fenspeak",
            "chooser-mismatch",
        )],
    );
}

#[test]
fn granted_abilities() {
    let others = [
        (
            "ability.lst",
            "Hobby→CATEGORY:FEAT→TYPE:Pastime→MULT:YES→CHOOSE:SKILL|ALL\nHum→CATEGORY:Knack→TYPE:Song",
        ),
        ("abilitycategory.lst", "ABILITYCATEGORY:Songs→CATEGORY:Knack→TYPE:Song"),
    ];
    assert_cases(
        &others,
        "template.lst",
        &[
            ("Damp→ABILITY:FEAT|AUTOMATIC|Hobby", "Hobby", "Hobby (Ropework)", "bad-choice"),
            (
                "Damp→ABILITY:FEAT|AUTOMATIC|Hobby",
                "ABILITY:FEAT|AUTOMATIC",
                "ADD:ABILITY|FEAT|NORMAL",
                "bad-choice",
            ),
            ("Damp→ABILITY:FEAT|AUTOMATIC|Hobby (Netting)", "Netting", "Starlore", "unresolved-reference"),
            (
                "Damp→CHOOSE:LANG|ALL→ABILITY:FEAT|AUTOMATIC|Hobby (%LIST)",
                "LANG",
                "SKILL",
                "chooser-mismatch",
            ),
            ("Damp→ABILITY:Songs|AUTOMATIC|Marsh Sense", "Marsh Sense", "Hum", "unresolved-reference"),
            ("Damp→ABILITY:FEAT|AUTOMATIC|TYPE=Song", "FEAT", "Songs", "unresolved-reference"),
        ],
    );
}

#[test]
fn groups_and_single_objects() {
    assert_cases(
        &[],
        "template.lst",
        &[
            ("Damp→CSKILL:TYPE=Craft.Lore", "Craft.Lore", "Craft|TYPE=Lore", "unresolved-reference"),
            ("Damp→AUTO:ARMORPROF|ARMORTYPE=Goods", "ARMORTYPE=Goods", "Barkmail", "unresolved-reference"),
            ("Damp→AUTO:SHIELDPROF|ALL", "SHIELD", "ARMOR", "unresolved-reference"),
            ("Damp→UDAM:1d4,1d6", "1d6", "1d6,1d8", "conflicting-tags"),
            ("Damp→BONUS:UDAM|CLASS.Monk|1", "Monk", "Lamplighter", "unresolved-reference"),
            (
                "Damp→SIZE:TL+1→NATURALATTACKS:Claw,Weapon.Natural.Melee,1,1d4",
                "TL+1",
                "L",
                "conflicting-tags",
            ),
            ("Damp→INFOVARS:Shine|Glimmer", "→", "→INFO:Shine|{0} and '{1}'→", "conflicting-tags"),
            ("Damp→DESC:Fails 20% of the time", "%", "%%", "suspect-value?"),
            (
                "Damp→CSKILL:Netting\nDamp.MOD→CSKILL:Ropework",
                "CSKILL:Ropework",
                "CSKILL:.CLEAR",
                "unresolved-reference",
            ),
        ],
    );
}

#[test]
fn categories() {
    assert_cases(
        &[],
        "abilitycategory.lst",
        &[
            (
                "ABILITYCATEGORY:Lore→CATEGORY:Lore→TYPE:*",
                "→CATEGORY:Lore",
                "→CATEGORY:Knack",
                "bad-category",
            ),
            ("ABILITYCATEGORY:Lore→CATEGORY:Knack→TYPE:*→TYPE:Innate", "→TYPE:Innate", "", "bad-category"),
            (
                "ABILITYCATEGORY:Lore→CATEGORY:Knack→ABILITYLIST:Steady Hand",
                "Knack",
                "FEAT",
                "unresolved-reference",
            ),
        ],
    );
    assert_cases(
        &[("abilitycategory.lst", "ABILITYCATEGORY:Lore→CATEGORY:Knack→TYPE:*")],
        "ability.lst",
        &[
            ("Hum→CATEGORY:Lore", "Lore", "Knack", "bad-category"),
            ("CATEGORY=Tricks|Marsh Sense.MOD→TYPE:Song", "Tricks", "Knack", "missing-edit-target!"),
        ],
    );
}

#[test]
fn classes_and_kits() {
    assert_cases(
        &[],
        "class.lst",
        &[
            ("CLASS:Beast→TYPE:PC→PRERACETYPE:Animal", "PC", "Monster", "conflicting-tags"),
            ("CLASS:Cutter\nSUBCLASS:Cutter→COST:0", "SUBCLASS:Cutter", "SUBCLASS:Thatcher", "clashing-key"),
            ("CLASS:Cutter\nSUBCLASS:Lamplighter→COST:0", "Lamplighter", "Thatcher", "clashing-key"),
            ("CLASS:Cutter\nSUBCLASS:Thatcher", "Thatcher", "Thatcher→COST:0", "bad-line"),
            ("CLASS:Cutter\n1→BONUS:ABILITYPOOL|Tricks|1", "Tricks", "Knack", "unmatched-name?"),
        ],
    );
    assert_cases(
        &[("class.lst", "CLASS:Beast→FACT:ClassType|Monster")],
        "race.lst",
        &[("Otter→MONSTERCLASS:Lamplighter:1", "Lamplighter", "Beast", "suspect-value?")],
    );
    assert_cases(
        &[],
        "kit.lst",
        &[
            (
                "STARTPACK:Raft\nTABLE:A→VALUES:[GEAR:Reedblade]|1,6\nTABLE:A→VALUES:[GEAR:Reedblade]|1,6",
                "TABLE:A",
                "TABLE:B",
                "conflicting-tags",
            ),
            ("STARTPACK:Fen Bundle.FORGET", ".FORGET", " II", "idle-forget?"),
        ],
    );
}

#[test]
fn the_data_set_as_a_whole() {
    assert_cases(
        &[],
        "size.lst",
        &[
            ("Huge→KEY:H→SIZENUM:3", "3", "4", "conflicting-tags"),
            ("Huge→KEY:H→SIZENUM:4→ISDEFAULTSIZE:YES", "YES", "NO", "incomplete-rules"),
        ],
    );
    assert_cases(
        &[],
        "deity.lst",
        &[("Godless→GROUP:UNSELECTED", "UNSELECTED", "Minor", "incomplete-rules")],
    );
    assert_cases(
        &[("book.pcc", "DATACONTROL:controls.lst")],
        "controls.lst",
        &[
            ("FACTDEF:RACE|Home", "Home", "Home→DATAFORMAT:String", "missing-tag!"),
            ("FACTDEF:RACE|Home→DATAFORMAT:String→REQUIRED:YES", "YES", "NO", "missing-tag"),
            ("DEFAULTVARIABLEVALUE:RACE|Otter", "Otter", "Nobody", "unresolved-reference"),
        ],
    );
    assert_cases(
        &[],
        "bioset.lst",
        &[
            ("AGESET:0|Young\nAGESET:0|Old", "Old", "Young", "conflicting-tags"),
            ("AGESET:0|Young\nAGESET:1|Young", "1|Young", "1|Old", "conflicting-tags"),
        ],
    );
    assert_cases(
        &[("book.pcc", "DATATABLE:tables.lst")],
        "tables.lst",
        &[
            ("STARTTABLE:A\nMiles\nNUMBER\nENDTABLE:A", "NUMBER", "NUMBER\n1", "bad-line!"),
            (
                "STARTTABLE:A\nMiles\nSTRING\n1\nENDTABLE:A\nSTARTTABLE:B\nMiles\nNUMBER\n1\nENDTABLE:B",
                "STRING",
                "NUMBER",
                "conflicting-tags!",
            ),
        ],
    );
}

#[test]
fn what_a_pcc_lists() {
    let others = [("a.lst", "Wade→CATEGORY:FEAT"), ("part.pcc", "FORWARDREF:RACE|Otter")];
    for (lines, expected) in [
        ("ABILITY:a.lst|(INCLUDE:Wade)", "deprecated-syntax?"),
        ("ABILITY:a.lst|(INCLUDE:CATEGORY=FEAT,Wade)", ""),
        ("ABILITY:a.lst|PRELEVEL:MIN=1", "bad-value"),
        ("ABILITYCATEGORY:absent.lst", "missing-file!"),
        ("SKILL:absent.lst", "missing-file"),
        ("SKILL:absent.lst|PRECAMPAIGN:1,Lantern Road", "missing-file?"),
        ("PCC:part.pcc", "unresolved-reference"),
        ("PCC:part.pcc\nFORWARDREF:RACE|Otter", ""),
    ] {
        assert_eq!(problems(&[&others[..], &[("book.pcc", lines)]].concat()), expected, "{lines}");
    }
}

#[test]
fn edits_that_pcgen_cannot_apply() {
    let ability = ("a.lst", "Wade→CATEGORY:FEAT\nCATEGORY=FEAT|Wade.MOD→TYPE:Modded");
    let included = [("book.pcc", "ABILITY:a.lst|(INCLUDE:CATEGORY=FEAT,Wade)"), ability];
    assert_eq!(problems(&included), "idle-filter?");
    assert_ne!(entity(&included, "Wade").unwrap()["types"], json!(["Modded"]));
    assert_eq!(
        problems(&[("book.pcc", "ABILITY:a.lst|(EXCLUDE:CATEGORY=FEAT,Wade)"), ability]),
        "missing-edit-target"
    );
    assert_eq!(
        problems(&[("template.lst", "Hex: Damp\nHex: Damp.MOD→TYPE:A")]),
        "key-character? missing-edit-target"
    );
    assert_eq!(
        entity(&[("template.lst", "Damp\nKEY:Damp.MOD→TYPE:A")], "Damp").unwrap()["types"],
        json!(["A"])
    );
}

#[test]
fn only_a_date_in_the_file_decides_between_duplicates() {
    let types = |pcc, text| {
        entity(&[("book.pcc", pcc), ("a.lst", text)], "Mossgrown").map(|found| found["types"].clone())
    };
    // The survivor from the core rules is not among the book's entities.
    assert_eq!(types("SOURCEDATE:2020-01\nTEMPLATE:a.lst\nRANK:1", "Mossgrown→TYPE:New"), None);
    assert_eq!(
        types("TEMPLATE:a.lst\nRANK:1", "SOURCEDATE:1999-01\nMossgrown→TYPE:New"),
        Some(json!(["New"]))
    );
}

#[test]
fn source_lines_add_up() {
    let files = [("template.lst", "SOURCELONG:Tales→SOURCESHORT:T\nSOURCESHORT:FT\nDamp")];
    let expected = json!([{"tag": "SOURCELONG", "value": "Tales"}, {"tag": "SOURCESHORT", "value": "FT"}]);
    assert_eq!(entity(&files, "Damp").unwrap()["fields"], expected);
}

#[test]
fn a_forget_that_breaks_a_required_book_is_reported_where_it_stands() {
    let found = check_book(&[("domain.lst", "Tides.FORGET")]);
    assert_eq!(outline(&found), ["data/book/domain.lst:1 error unresolved-reference"]);
    assert!(found[0].message.contains("`Fenland` still refers to"));
}

#[test]
fn a_missing_pcc_hides_no_other_error() {
    let files = [("book.pcc", "PCC:absent.pcc\nTEMPLATE:a.lst"), ("a.lst", "Damp→AUTO:LANG|Gullcry")];
    assert_eq!(problems(&files), "unresolved-reference missing-file");
    assert_eq!(
        check(&installation(&files), "data/book")
            .iter()
            .filter(|found| found.severity == Severity::Error)
            .count(),
        2
    );
}

#[test]
fn a_file_behind_a_false_condition_is_checked_as_it_would_load() {
    let book = |text| [("book.pcc", "KIT:a.lst|PRECAMPAIGN:1,Lantern Road"), ("a.lst", text)];
    assert_eq!(problems(&book("STARTPACK:Raft\nGEAR:Punt Pole")), "");
    let faulty = book("STARTPACK:Raft→GLOW:3\nGEAR:Anchor");
    assert_eq!(problems(&faulty), "unknown-tag? unresolved-reference?");
    assert_eq!([verdict(&faulty, BOOK), verdict(&faulty, ".")], [LoadResult::Loads; 2]);
}

#[test]
fn each_campaign_has_a_verdict() {
    for (text, expected) in [
        ("Oar→COST:1", LoadResult::Loads),
        ("Oar→COTS:1", LoadResult::LoadsWithErrors),
        ("# lorec: ignore[weapon-kind]\nOar→TYPE:Weapon", LoadResult::Fails),
    ] {
        let files = [("equipment.lst", text)];
        assert_eq!([verdict(&files, BOOK), verdict(&files, ".")], [expected; 2], "{text}");
    }
}
