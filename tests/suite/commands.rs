//! The command line's contract: streams, exit statuses and files.

use std::fs;
use std::process::Stdio;

use crate::support::*;

const SALTMERE: &str = "corpus/makechar/saltmere";
const BROKEN: &str = "corpus/makechar/broken";

#[test]
fn the_exit_status_tells_findings_from_failures() {
    let status = |args: &[&str]| lorec(args).status;
    assert_eq!(status(&["check", SALTMERE, "--deny-warnings"]), 0);
    assert_eq!(status(&["check", BROKEN]), 1);
    assert_eq!(status(&["check", BROKEN, "--select", "hash-remark"]), 0);
    assert_eq!(status(&["check", BROKEN, "--select", "hash-remark", "--deny-warnings"]), 1);
    for args in [
        &["check", "nowhere"][..],
        &["check", "Cargo.toml"],
        &["check", "--as", "dat"],
        &["explain", "nothing"],
    ] {
        let output = lorec(args);
        assert_eq!((output.status, output.stdout.as_str()), (2, ""), "{args:?}");
        assert!(output.stderr.contains(args[args.len() - 1]), "{}", output.stderr);
    }
}

#[test]
fn convert_writes_what_it_understood_and_reports_beside_it() {
    let output = lorec(&["convert", BROKEN]);
    assert_eq!(output.status, 1);
    assert!(output.stderr.contains("error[unknown-name]"));
    assert!(output.json()["entities"].as_array().unwrap().iter().any(|entity| entity["name"] == "Thin Haze"));
}

#[test]
fn the_examples_rebuild_to_identical_bytes() {
    let corpus = repository().join("corpus");
    let mut expected = tree_without_bitmaps(&corpus);
    expected.retain(|path, _| !path.starts_with("starters"));
    assert!(tree(round_trip(&corpus, &["--lossless"]).path()) == expected);
}

#[test]
fn the_main_schemas_refuse_an_unknown_kind_or_severity() {
    let outputs: [(&str, &[&str], &str); 3] = [
        ("normalized", &["convert", "corpus"], "entities"),
        ("lossless", &["convert", "corpus", "--lossless"], "files"),
        ("diagnostics", &["check", "corpus", "--output-format", "json"], "diagnostics"),
    ];
    for (name, args, array) in outputs {
        let validator = jsonschema::validator_for(&lorec(&["schema", name]).json()).unwrap();
        let mut document = lorec(args).json();
        if let Err(error) = validator.validate(&document) {
            panic!("{name}: {error}");
        }
        for key in ["kind", "severity"] {
            document[array][0][key] = "nonsense".into();
        }
        assert!(!validator.is_valid(&document), "the {name} schema accepts anything");
    }
}

#[test]
fn the_schema_types_a_pcgen_value_by_its_tag() {
    let validator = jsonschema::validator_for(&lorec(&["schema", "normalized"]).json()).unwrap();
    let mut document = lorec(&["convert", "corpus/pcgen"]).json();
    for (tag, is_valid) in [("OUTPUTNAME", true), ("CLASSES", false)] {
        document["entities"][0]["fields"] = serde_json::json!([{"tag": tag, "value": "banana"}]);
        assert_eq!(validator.is_valid(&document), is_valid, "{tag}");
    }
}

#[test]
fn output_does_not_depend_on_threads_or_argument_order() {
    for verb in ["check", "convert"] {
        let with = |threads: &str, paths: [&str; 2]| {
            let mut command = command(repository(), &[verb, paths[0], paths[1]]);
            command.env("RAYON_NUM_THREADS", threads);
            run(command).stdout
        };
        assert!(with("1", [BROKEN, "corpus"]) == with("7", ["corpus", BROKEN]));
    }
}

#[test]
fn many_notes_are_hidden_until_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let bonuses: String = (0..11).map(|index| format!("B{index}\n")).collect();
    for name in ["A.DTA", "B.DTA"] {
        fs::write(folder.path().join(name), format!("GURPS data file\ntype bonus\n{bonuses}")).unwrap();
    }
    fs::write(folder.path().join("G.GEN"), "1\nG: test\n3 a.dta b.dta\n").unwrap();
    let quiet = lorec_in(folder.path(), &["check"]);
    assert!(
        quiet.stdout.is_empty() && quiet.stderr.contains("11 notes (add --show-notes"),
        "{}",
        quiet.stderr
    );
    assert_eq!(
        lorec_in(folder.path(), &["check", "--show-notes"]).stdout.matches("note[replaced-entry]").count(),
        11
    );
    assert_eq!(diagnostics(folder.path(), &[]).len(), 11);
}

#[test]
fn the_code_page_can_be_chosen() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("A.TXT"), b"type bonus\nCaf\xE9").unwrap();
    let name = |flags: &[&str]| {
        lorec_in(folder.path(), &[&["convert", "A.TXT", "--as", "dta"], flags].concat()).json()["entities"][0]
            ["name"]
            .clone()
    };
    assert_eq!([name(&[]), name(&["--encoding", "windows-1252"])], ["CafΘ", "Café"]);
}

#[test]
fn convert_does_not_overwrite_its_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("A.DTA"), "type bonus\n").unwrap();
    assert_eq!(lorec_in(folder.path(), &["convert", "A.DTA", "-o", "./A.DTA"]).status, 2);
    assert_eq!(fs::read(folder.path().join("A.DTA")).unwrap(), b"type bonus\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        command(repository(), &["explain", "--all"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_lead_out_of_the_output_folder() {
    let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
    std::os::unix::fs::symlink(outside.path(), folder.path().join("saltmere")).unwrap();
    fs::write(folder.path().join("all.json"), lorec(&["convert", "corpus/makechar"]).stdout).unwrap();
    assert_eq!(lorec_in(folder.path(), &["check"]).status, 0);
    assert_eq!(lorec_in(folder.path(), &["rebuild", "all.json", "-o", "."]).status, 2);
    assert!(tree(outside.path()).is_empty() && !folder.path().join("broken").exists());
}

#[test]
fn a_campaign_for_a_game_mode_has_a_class_a_race_and_spells() {
    let folder = tempfile::tempdir().unwrap();
    let new = |kind, mode| lorec_in(folder.path(), &["new", kind, "Reef", "--game-mode", mode]);
    assert!(new("campaign", "4e").stderr.contains("use `35e`, `Pathfinder` or `5e`"));
    assert!(new("genre", "5e").stderr.contains("has no game mode"));
    assert_eq!(new("campaign", "pathfinder").status, 0);
    assert!(
        std::fs::read_to_string(folder.path().join("Reef/reef.pcc"))
            .unwrap()
            .contains("GAMEMODE:Pathfinder\n")
    );
    let entities = meaning(folder.path());
    for kind in ["class", "race", "spell"] {
        assert!(entities.iter().any(|entity| entity["kind"] == kind), "{kind}");
    }
}
