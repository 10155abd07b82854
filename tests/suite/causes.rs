//! One finding for each cause, and counts by name, file and campaign.

use serde_json::json;

use crate::support::*;

/// One missing name in four places, and one warning.
fn campaign() -> tempfile::TempDir {
    folder_with(&[
        ("fen.pcc", "CAMPAIGN:Fen\nGAMEMODE:Fen\nSTAT:stats.lst\nEQUIPMENT:gear.lst\n"),
        ("stats.lst", "Brawn\tKEY:STR\tSORTKEY:1\n"),
        (
            "gear.lst",
            "A\tBASEITEM:Pole\nB\tBASEITEM:pole\nC\tBASEITEM:Pole\nD\tBASEITEM:Pole\nE\tCOST:1\tCOST:2\n",
        ),
    ])
}

#[test]
fn a_person_sees_each_cause_once_and_a_program_sees_every_place() {
    let folder = campaign();
    let check = |flags: &[&str]| lorec_in(folder.path(), &[&["check"], flags].concat());
    let grouped = check(&[]);
    assert_eq!(grouped.stdout.matches("unresolved-reference").count(), 1);
    for part in ["`Pole` [4 places]", "gear.lst:1:12", "gear.lst:2:12", "gear.lst:4:12", "after 1 more"] {
        assert!(grouped.stdout.contains(part), "{}", grouped.stdout);
    }
    assert!(
        grouped.stderr.contains("4 errors") && grouped.stderr.contains("--all-places"),
        "{}",
        grouped.stderr
    );
    for flag in ["--all-places", "--output-format=concise", "--output-format=json", "--output-format=gitlab"]
    {
        assert_eq!(check(&[flag]).stdout.matches("unknown equipment").count(), 4, "{flag}");
    }
}

#[test]
fn statistics_group_by_name_file_and_campaign() {
    let folder = campaign();
    let check = |flags: &[&str]| lorec_in(folder.path(), &[&["check"], flags].concat());
    for (flag, subject) in [
        ("--statistics", "unresolved-reference"),
        ("--statistics=name", "equipment `Pole`"),
        ("--statistics=file", "gear.lst"),
        ("--statistics=campaign", "Fen"),
    ] {
        let counts = check(&[flag, "."]).stdout;
        assert_eq!(counts.lines().next(), Some(format!("4  error    {subject}").as_str()));
    }
    assert_eq!(
        check(&["--statistics=name", "--output-format=json"]).json()[0],
        json!({"name": "Pole", "kind": "equipment", "severity": "error", "count": 4, "fixable": 0})
    );
}

#[test]
fn other_commands_print_errors_and_count_warnings() {
    let said = lorec_in(campaign().path(), &["convert", "."]).stderr;
    assert_eq!(said.matches("error[unresolved-reference]").count(), 1, "{said}");
    assert!(!said.contains("warning[") && said.contains("Found 4 errors, 1 warning;"), "{said}");
}

const HEADER: &str = "GURPS data file (this MUST be the first line!)\n";
const BASE: &str = "type skill\n Swimming; P/E\n Knife; P/E\ntype equipment\n Coat; ; 1, 1\n Helm; ; 1, 1\n";

/// The headlines that a person sees.
fn headlines(folder: &std::path::Path) -> Vec<String> {
    let output = lorec_in(folder, &["check", "--show-notes"]);
    let is_headline =
        |line: &&str| ["error[", "warning[", "note["].iter().any(|start| line.starts_with(start));
    output.stdout.lines().filter(is_headline).map(str::to_owned).collect()
}

fn genre_with(listed: &str, more: &str) -> tempfile::TempDir {
    folder_with(&[
        ("FEN.GEN", format!("2\nFen\nd\n\n3\n2\n4\n20\n20\n{listed}\n")),
        ("base.dta", format!("{HEADER}{BASE}")),
        ("more.dta", format!("{HEADER}{more}\n")),
    ])
}

#[track_caller]
fn assert_one(folder: &std::path::Path, cause: &str) {
    let found = headlines(folder);
    assert!(matches!(&found[..], [only] if only.contains(cause)), "{cause}: {found:#?}");
}

#[test]
fn a_slip_in_makechar_data_gets_one_message() {
    for (text, cause) in [
        (
            "type advantage\n Quick; 5/0; ; +1 Draw Bonus\ntype skill\n Draw; P/E; ; ; +Draw Bonus",
            "[2 places]",
        ),
        (
            "type advantage\n category A\n Greed; -15/0\n Sloth; -5/0\n category B\n Lame; -5/0\n Deaf; -9/0",
            "like a disadvantage",
        ),
        ("type counter\n category Water\n Seek; M/H\n Fog; M/H; ; Seek", "like a spell"),
        ("type skill\n category Gear\n Oar; ; 1, 2\n Net; Hemp; 3, 4", "like equipment"),
        ("type equipment\n Cap; PD/DR 3/4, Covers:3-4; 9, 5", "write `PD3, DR4`"),
        ("type equipment\n Cap; PD3/DR4; 9, 5", "write `PD3, DR4`"),
        ("type package\n Eeler; 0/0; ; Swimming@0,\n   Knife@1; Coat", "a `\\` is missing"),
        ("type skill\n Merchant, M/A, IQ-5", "typed for a semicolon"),
        ("type package\n Kit; 0/0; ; Coat, Helm", "these are equipment"),
        (
            "type skill\n Naturalsit; M/H\n Track; M/A; Naturalist-5\n Camp; M/A; Naturalist-3",
            "which nothing names",
        ),
        (
            "type spell\n category Sea\n Ebb; M/H; ; Flow\n Flow; M/H; ; Ebb\n Drown; M/H; ; Sea Count@2",
            "cycle",
        ),
    ] {
        assert_one(genre_with("base.dta more.dta", text).path(), cause);
    }
}

#[test]
fn a_slip_in_a_genres_list_gets_one_message() {
    let more = "type package\n Eeler; 0/0; ; Swimming@0, Knife@1; Coat";
    assert_eq!(headlines(genre_with("base.dta more.dta", more).path()), [""; 0]);
    for (listed, cause) in [
        ("base.dta", "`FEN.GEN` does not list `more.dta`"),
        ("more.dta", "`FEN.GEN` does not list `base.dta`"),
        ("base.dta mor.dta", "did you mean `more.dta`"),
        ("bass.dta more.dta", "did you mean `base.dta`"),
    ] {
        assert_one(genre_with(listed, more).path(), cause);
    }
    let folder = genre_with("last.dta\nbase.dta\nmore.dta", more);
    std::fs::write(folder.path().join("last.dta"), HEADER).unwrap();
    assert_one(folder.path(), "only one line of data files");
}

#[test]
fn a_character_does_not_repeat_a_mistake_that_the_run_reports() {
    let folder = genre_with("base.dta more.dta", "type skill\n Boating; P/A; DX-5; IQ-5");
    std::fs::write(folder.path().join("c.toml"), "genre = \"FEN.GEN\"\nskills = [\"Boating\"]\n").unwrap();
    assert_one(folder.path(), "stands in the prerequisites field");
    assert!(lorec_in(folder.path(), &["check", "c.toml"]).stdout.contains("has a mistake"));
}

/// The example game, with every `old` in these files replaced.
fn game_with(edits: &[(&str, &str, &str)]) -> tempfile::TempDir {
    let folder = copy_of(&repository().join("corpus/pokegame"));
    for (file, old, new) in edits {
        let path = folder.path().join("reed").join(file);
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(text.contains(old), "{old}");
        std::fs::write(path, text.replace(old, new)).unwrap();
    }
    folder
}

#[test]
fn a_slip_in_a_game_gets_one_message() {
    for (edit, cause) in [
        (
            ("marsh.map", "60,3,", "Poliwag,3,"),
            "error[malformed-numbers]: expected a species and a level as numbers",
        ),
        (
            ("hut.evt", "START TEXT STANDARD", "BEGIN TEXT STANDARD"),
            "expected `START TEXT STANDARD`, found `BEGIN",
        ),
        (("hut.arr", ",5,\r", ",5\r"), "must end with a comma"),
        (("hut.map", "hut.evt", "marsh.evt"), "it is the event file of `marsh.map`"),
    ] {
        assert_one(game_with(&[edit]).path(), cause);
    }
    let too_wide = ["hut.arr", "marsh.arr"].map(|file| (file, "BLOCKWIDTH=31", "BLOCKWIDTH=32"));
    assert_one(game_with(&too_wide).path(), "[2 places in 2 files]");

    let folder = game_with(&[("project.txt", "marsh.map", "maps/marsh.map")]);
    let reed = folder.path().join("reed");
    std::fs::create_dir(reed.join("maps")).unwrap();
    for file in ["marsh.map", "marsh.arr"] {
        std::fs::rename(reed.join(file), reed.join("maps").join(file)).unwrap();
    }
    assert!(headlines(folder.path()).iter().any(|line| line.contains("did you mean `maps/marsh.arr`")));
}

#[test]
fn a_walkthrough_names_the_moves_that_it_needs() {
    let walk = |folder: tempfile::TempDir| {
        lorec_in(folder.path(), &["eval", "walkthrough", ".", "hut.map:2"]).stdout
    };
    let plain = walk(game_with(&[]));
    assert!(plain.contains("needs Surf at 9,3") && !plain.contains("Cut"), "{plain}");
    assert!(
        walk(game_with(&[("marsh.arr", "\n0,0,0,0,0,0,0,", "\n0,0,2,1,1,1,1,")])).contains("needs Cut at")
    );
}
