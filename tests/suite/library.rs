//! The library gives what the command does.

use lorec::dice::Roller;
use lorec::{Disk, LoadResult, MemoryFiles, Project, Safety, Target};
use serde_json::Value;

use crate::support::*;

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_seed_generates_the_same_characters() {
    let data =
        Project::new(&Disk::new().unwrap(), ["corpus/cgu", "corpus/makechar/saltmere"]).open().unwrap();
    let command = |words: &[&str]| {
        lorec(&[&["generate", "--seed", "7", "--json"], words].concat()).json()["characters"][0].clone()
    };

    let hero = data.generate_cgu(3, &mut Roller::new(7)).unwrap();
    let expected = command(&["corpus/cgu", "--method", "3"]);
    assert_eq!(json(hero.to_json()), expected);
    assert_eq!(hero.number("hp"), expected["hit_points"].as_f64());
    assert_eq!(hero.number("wis"), expected["abilities"][2].as_f64());

    let hero = data.generate_makechar(75, 500, &mut Roller::new(7)).unwrap();
    assert_eq!(
        json(hero.to_json()),
        command(&["corpus/makechar/saltmere", "--points", "75", "--dollars", "500"])
    );
}

#[test]
fn what_is_not_there_is_an_error() {
    let data = Project::new(&MemoryFiles::from_iter([("a.dice", "3d6\n")]), ["a.dice"]).open().unwrap();
    assert_eq!(data.item("Rope", &[]).unwrap_err().to_string(), "there is no PCGen data");
    assert_eq!(
        data.character("a.dice").unwrap_err().to_string(),
        "`a.dice` is not a character among the inputs"
    );
    assert!(data.generate_cgu(1, &mut Roller::new(1)).is_err() && data.play().is_err());
}

#[test]
fn the_configuration_applies_only_on_request() {
    let mut files =
        MemoryFiles::from_iter([("a.dice", "3d6+\n"), ("lorec.toml", "ignore = ['dice-syntax']\n")]);
    let project = Project::new(&files, ["."]);
    assert!(project.check().unwrap().has_errors());
    assert!(!project.with_configuration().unwrap().check().unwrap().has_errors());

    files.insert("lorec.toml", "\nignor = []\n");
    let error = Project::new(&files, ["."]).with_configuration().err().unwrap().to_string();
    assert!(error.starts_with("the configuration cannot be used: lorec.toml:2: unknown"), "{error}");
}

#[test]
fn a_guess_is_made_only_on_request_and_then_the_name_resolves() {
    let text = "GURPS data file (this MUST be the first line!)\r\ntype advantage\r\n  Keen Nose; 5\r\n  Tracker; 5; ; ; Keen Nosr\r\n";
    let genre = "2\r\nFen\r\nMarshes\r\nUs\r\n3\r\n2\r\n4\r\n20\r\n20\r\nA.DTA\r\n";
    let mut files = MemoryFiles::from_iter([("A.DTA", text), ("A.GEN", genre)]);
    let targets = |files: &MemoryFiles| {
        let data = Project::new(files, ["."]).open().unwrap();
        let tracker = data.entities().find(|entity| entity.name() == "Tracker").unwrap();
        Vec::from_iter(tracker.references().map(|reference| match reference.target() {
            Target::Resolved(other) => Some(other.location().start().line),
            _ => None,
        }))
    };
    assert_eq!(targets(&files), [None]);
    assert_eq!(Project::new(&files, ["."]).apply_fixes(Safety::Safe, |_| true).unwrap().count(), 0);

    let fixes = Project::new(&files, ["."]).apply_fixes(Safety::Unsafe, |_| true).unwrap();
    assert_eq!(fixes.files()[0].bytes(), text.replace("Nosr", "Nose").as_bytes());
    files.insert(fixes.files()[0].path(), fixes.files()[0].bytes());
    assert_eq!(targets(&files), [Some(3)]);
}

#[test]
fn a_report_has_each_campaign_with_its_verdict() {
    let report = Project::new(&Disk::new().unwrap(), ["corpus/party"]).check().unwrap();
    let campaigns =
        Vec::from_iter(report.campaigns().map(|own| (own.file(), own.verdict(), own.is_complete())));
    assert_eq!(campaigns, [("corpus/party/data/marsh/marsh.pcc", LoadResult::Loads, true)]);
}
