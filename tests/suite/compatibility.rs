//! What each release wrote, in `tests/releases/`, still opens and means the same. Never edit those files.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(repository().join("tests/releases")).unwrap();
    let releases = Vec::from_iter(folders.map(|entry| entry.unwrap().path()));
    assert!(!releases.is_empty());
    releases
}

fn stored(release: &Path, name: &str) -> Value {
    serde_json::from_slice(&fs::read(release.join(name)).unwrap()).unwrap()
}

/// The release's own files, with the data that one of its documents holds.
fn unpacked(release: &Path, document: &str) -> tempfile::TempDir {
    let folder = copy_of(release);
    let output = lorec_in(folder.path(), &["rebuild", document, "-o", "data"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    folder
}

/// A later release may add fields.
fn assert_kept(old: &Value, new: &Value, skipped: &[&str], path: &str) {
    match (old, new) {
        (Value::Object(old), _) => {
            for (key, value) in old.iter().filter(|(key, _)| !skipped.contains(&key.as_str())) {
                assert_kept(value, &new[key], skipped, &format!("{path}/{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, skipped, &format!("{path}/{index}"));
            }
        }
        _ => assert!(old == new, "{path} was {old:.200}, and is {new:.200}"),
    }
}

#[test]
fn lossless_json_opens_whole_and_converts_to_the_same_fields() {
    for release in releases() {
        let folder = unpacked(&release, "lossless.json");
        for (document, flags) in [("lossless.json", &["--lossless"][..]), ("normalized.json", &[])] {
            let now = lorec_in(folder.path(), &[&["convert", "data", "--isolated"], flags].concat()).json();
            assert_kept(&stored(&release, document), &now, &[], document);
        }
    }
}

#[test]
fn normalized_json_opens_with_the_same_meaning() {
    for release in releases() {
        let now =
            lorec_in(unpacked(&release, "normalized.json").path(), &["convert", "data", "--isolated"]).json();
        assert_kept(
            &stored(&release, "normalized.json")["entities"],
            &now["entities"],
            &["source"],
            "entities",
        );
    }
}

#[test]
fn the_configuration_and_its_baseline_still_apply() {
    for release in releases() {
        let folder = unpacked(&release, "lossless.json");
        // The stored slingshot is neither melee nor ranged, which its release had no rule for.
        let output = lorec_in(folder.path(), &["check", "data", "--ignore", "weapon-kind"]);
        assert_eq!((output.status, output.stdout.as_str()), (0, ""), "{}", output.stderr);
        assert!(!output.stderr.contains("no longer occur"), "{}", output.stderr);
        assert_eq!(lorec_in(folder.path(), &["check", "data", "--no-baseline"]).status, 1);
    }
}

#[test]
fn commands_give_the_same_results_from_character_files_and_seeds() {
    for release in releases() {
        let folder = unpacked(&release, "lossless.json");
        for (command, result) in stored(&release, "results.json").as_object().unwrap() {
            let output = lorec_in(folder.path(), &Vec::from_iter(command.split(' ')));
            assert_kept(result, &output.json(), &[], command);
        }
    }
}

#[test]
fn rules_and_flags_keep_their_names() {
    for release in releases() {
        let names = stored(&release, "names.json");
        let words = |list: &Value| {
            Vec::from_iter(list.as_array().unwrap().iter().map(|word| word.as_str().unwrap().to_owned()))
        };
        let output = lorec(&["check", "corpus/dice", "--select", &words(&names["rules"]).join(",")]);
        assert_eq!(output.status, 0, "{}", output.stderr);
        for (command, flags) in names["flags"].as_object().unwrap() {
            let help = lorec(&Vec::from_iter(command.split(' ').chain(["--help"]))).stdout;
            for flag in words(flags) {
                assert!(
                    help.split([' ', '\n', ',', ']', '[']).any(|word| word == flag),
                    "`{command}` lost {flag}"
                );
            }
        }
    }
}
