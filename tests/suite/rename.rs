//! `lorec rename`, and `show` for what is no entity.

use std::path::Path;

use crate::support::*;

const CLASSES: &str = "# The Poler poles.\nCLASS:Poler\tHD:8\tDEFINE:PolerLVL|0\tBONUS:VAR|PolerLVL|CL\nCLASS:Poler\tMAXLEVEL:5\n\
                       1\tABILITY:Knack|AUTOMATIC|Punt\n";
const ABILITIES: &str = "Punt\tCATEGORY:Knack\tTYPE:Boating\tPRECLASS:1,Poler=1\tBONUS:HP|CURRENTMAX|classlevel(\"Poler\")+POLERLVL\n\
                         Punt\tCATEGORY:FEAT\tBONUS:PCLEVEL|POLER|1\tDESC:Any Poler can.\n\
                         Scull\tKEY:Knack ~ Scull\tCATEGORY:Knack\tTYPE:Boating\tPREABILITY:1,CATEGORY=Knack,Punt\tAUTO:LANG|Marsh\n\
                         CATEGORY=Knack|Punt.MOD\tBONUS:ABILITYPOOL|Knack|1\n";

/// A book of its own in `mine`, which also lists a file of somebody else's.
fn campaign() -> tempfile::TempDir {
    let listing = "CAMPAIGN:Fen\nGAMEMODE:Fen\nSTAT:stats.lst\nABILITYCATEGORY:pools.lst\nCLASS:classes.lst\n\
                   ABILITY:abilities.lst\nLANGUAGE:../core/languages.lst\nEQUIPMENT:gear.lst|(INCLUDE:Oar|Pole)\n";
    folder_with(&[
        ("mine/fen.pcc", listing),
        ("mine/stats.lst", "Brawn\tKEY:STR\tSORTKEY:1\n"),
        ("mine/pools.lst", "ABILITYCATEGORY:Knack\tCATEGORY:Knack\n"),
        ("mine/classes.lst", CLASSES),
        ("mine/abilities.lst", ABILITIES),
        ("mine/gear.lst", "Oar\tCOST:2\nOar.COPY=Pole\tPREEQUIP:1,Oar\n"),
        ("core/languages.lst", "Marsh\tTYPE:Spoken\tPRECLASS:1,Bargee=1\n"),
    ])
}

fn rename(folder: &Path, words: &[&str]) -> Output {
    lorec_in(folder, &[&["rename"], words, &["mine/fen.pcc"]].concat())
}

fn count(folder: &Path, word: &str) -> usize {
    tree(folder).values().map(|bytes| String::from_utf8_lossy(bytes).matches(word).count()).sum()
}

#[test]
fn every_use_is_renamed_and_renaming_back_gives_the_same_bytes() {
    for (words, places) in [
        (&["class", "Poler", "Zed"][..], 5),
        (&["variable", "PolerLVL", "Zed"], 3),
        (&["ability", "Punt", "Zed", "--category", "knack"], 4),
        (&["ability", "Knack ~ Scull", "Zed"], 1),
        (&["ability-category", "Knack", "Zed"], 8),
        (&["equipment", "Oar", "Zed"], 4),
    ] {
        let folder = campaign();
        let before = tree(folder.path());
        let renamed = rename(folder.path(), words);
        assert!(renamed.stderr.contains(&format!("at {places} place")), "{words:?}: {}", renamed.stderr);
        assert_eq!(count(folder.path(), "Zed") + count(folder.path(), "ZED"), places);
        assert_eq!(rename(folder.path(), &[words[0], "Zed", words[1]]).status, 0);
        assert!(tree(folder.path()) == before, "{words:?}");
    }
}

#[test]
fn prose_stays_and_is_listed() {
    let folder = campaign();
    let listed = rename(folder.path(), &["class", "Poler", "Zed"]).stderr;
    let mentions = Vec::from_iter(listed.lines().filter(|line| line.starts_with("  ")));
    assert_eq!(
        mentions,
        ["  mine/abilities.lst:2  DESC:Any Poler can.", "  mine/classes.lst:1  # The Poler poles."]
    );
}

#[test]
fn a_diff_writes_nothing() {
    let folder = campaign();
    let before = tree(folder.path());
    assert!(
        rename(folder.path(), &["class", "Poler", "Zed", "--diff"]).stdout.contains("+CLASS:Zed\tMAXLEVEL:5")
    );
    assert!(tree(folder.path()) == before);
}

#[test]
fn a_refusal_says_why_and_writes_nothing() {
    let folder = campaign();
    std::fs::write(folder.path().join("core/languages.lst"), "Marsh\tTYPE:Spoken\tPREVARGT:PolerLVL,1\n")
        .unwrap();
    let before = tree(folder.path());
    for (words, reason) in [
        (["equipment", "Oar", "pole"], "mine/gear.lst:2 has the equipment `Pole` already"),
        (["language", "Marsh", "Fen"], "is defined at core/languages.lst:1, outside"),
        (["variable", "PolerLVL", "Zed"], "is also used at core/languages.lst:1, outside"),
        (["ability", "Punt", "Zed"], "add `--category`"),
        (["ability", "Scull", "Zed"], "the name of the key `Knack ~ Scull`"),
        (["skill", "Poler", "Zed"], "its kind is `class`"),
        (["class", "Poller", "Zed"], "did you mean `Poler`"),
        (["class", "Poler", "A|B"], "cannot hold `|`"),
        (["class", "Poler", "A+B\""], "would"),
        (["variable", "PolerLVL", "TL"], "a meaning of its own"),
        (["type", "Boating", "Zed"], "cannot be renamed"),
    ] {
        let refused = rename(folder.path(), &words);
        assert!(refused.status == 1 && refused.stderr.contains(reason), "{words:?}: {}", refused.stderr);
    }
    assert!(tree(folder.path()) == before);
}

#[test]
fn a_file_that_cannot_be_saved_leaves_every_file_as_it_was() {
    let folder = folder_with(&[
        ("fen.pcc", "CAMPAIGN:Fen\nGAMEMODE:Fen\nEQUIPMENT:a.lst\nEQUIPMENT:later/b.lst\n"),
        ("a.lst", "Oar\tCOST:2\n"),
        ("later/b.lst", "Oar.MOD\tWT:3\n"),
        ("later/.lorec-lock", ""),
    ]);
    let before = tree(folder.path());
    let failed = lorec_in(folder.path(), &["rename", "equipment", "Oar", "Zed"]);
    assert!(failed.status == 2 && failed.stderr.contains("every file is as it was"), "{}", failed.stderr);
    assert!(tree(folder.path()) == before);
}

#[test]
fn a_makechar_name_is_followed_into_characters() {
    let data = "GURPS data file (this MUST be the first line!)\ntype bonus\n DR Bonus\ntype modifier\n category Make\n  Fine; *4 $ Cost\n\
                type skill\n Rowing; P/E\n Poling; P/E; Rowing-2\ntype equipment\n Oar; ; 5, 3; Rowing; ; Make\n";
    let hero = "genre = \"FEN.GEN\"\nskills = ['Rowing']\nequipment = [{ name = \"Oar\", modifiers = [\"Make: Fine\"] }]\n";
    let folder = folder_with(&[
        ("FEN.GEN", "2\nFen\nd\n\n3\n2\n4\n20\n20\nfen.dta\n"),
        ("fen.dta", data),
        ("hero.toml", hero),
    ]);
    let sheet = || lorec_in(folder.path(), &["eval", "character", "hero.toml", "--json"]).stdout;
    let before = sheet();
    for words in
        [["skill", "Rowing", "Sculling"], ["modifier", "Fine", "Good"], ["modifier-group", "Make", "Work"]]
    {
        let renamed = lorec_in(folder.path(), &[&["rename"][..], &words].concat());
        assert_eq!(renamed.status, 0, "{}", renamed.stderr);
        assert_eq!(count(folder.path(), words[1]), 0);
    }
    assert_eq!(sheet(), before.replace("Rowing", "Sculling").replace("Fine", "Good").replace("Make", "Work"));
    for (words, reason) in
        [(["bonus", "DR Bonus", "Hide"], "cannot be renamed"), (["skill", "Poling", "竿"], "encoding")]
    {
        assert!(
            lorec_in(folder.path(), &[&["rename"][..], &words].concat()).stderr.contains(reason),
            "{words:?}"
        );
    }
}

#[test]
fn show_says_where_a_variable_or_a_type_stands() {
    let folder = campaign();
    let places = |name: &str| {
        let document = lorec_in(folder.path(), &["show", name, "mine/fen.pcc", "--json"]).json();
        let place = |own: &serde_json::Value| format!("{} {}", own["role"].as_str().unwrap(), own["line"]);
        Vec::from_iter(document["symbols"][0]["places"].as_array().unwrap().iter().map(place))
    };
    assert_eq!(places("polerlvl"), ["defined 2", "raised 2", "read 1"]);
    assert_eq!(places("Boating"), ["given 1", "given 3"]);
}

#[test]
fn show_finds_an_object_of_the_context() {
    let folder = campaign();
    let shown = lorec_in(folder.path(), &["show", "Marsh", "mine/abilities.lst"]).stdout;
    assert!(
        shown.starts_with("language Marsh\n  TYPE:Spoken") && shown.contains("AUTO:LANG|Marsh"),
        "{shown}"
    );
    assert_eq!(lorec_in(folder.path(), &["show", "Marsh", "--kind", "class"]).status, 1);
}
