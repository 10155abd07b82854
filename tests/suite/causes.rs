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
