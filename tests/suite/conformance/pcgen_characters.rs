//! Saved characters, beside the numbers and the warnings that PCGen gave for them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::shared;
use crate::support::*;

const FOLDER: &str = "oracle/pcgen/characters";
/// PCGen had its master open, which lorec never has.
const COMPANION: &str = "sf_mechanic_drone";

fn recorded() -> Vec<(PathBuf, Value)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(shared(FOLDER)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "json") {
            all.push((
                path.with_extension("pcg"),
                serde_json::from_slice(&fs::read(&path).unwrap()).unwrap(),
            ));
        }
    }
    assert_eq!(all.len(), 53);
    all
}

fn lorec_on(words: &[&str], path: &Path, record: &Value) -> Value {
    let mut command = command(&shared(FOLDER), words);
    command
        .arg(path)
        .args(["--json", "--pcgen-vendor", "vendordata", "--pcgen-root"])
        .arg(shared("corpus/pcgen"));
    if record["campaigns_replaced"] == true {
        for campaign in record["pccs"].as_array().unwrap().iter().map(|path| path.as_str().unwrap()) {
            let root = if campaign.starts_with("vendordata") { FOLDER } else { "corpus/pcgen" };
            command.arg("--campaign").arg(shared(root).join(campaign));
        }
    }
    run(command).json()
}

#[test]
#[ignore = "needs the shared data"]
fn characters_have_the_numbers_that_pcgen_gives() {
    for (path, record) in recorded() {
        let (sheet, name) = (lorec_on(&["eval", "character"], &path, &record), path.display());
        if path.file_stem().unwrap() == COMPANION {
            assert_eq!(sheet["uncertain"][0]["affects"][0], "any number");
            continue;
        }
        for key in ["stats", "hp", "saves", "bab", "ac", "initiative", "size", "movement", "load", "skills"] {
            assert_eq!(sheet[key], record[key], "{key} of {name}");
        }
        for (variable, value) in record["variables"].as_object().unwrap() {
            let mut own = sheet["variables"].as_object().unwrap().iter();
            let own = own.find(|(own, _)| own.eq_ignore_ascii_case(variable)).map(|(_, own)| own);
            let single = |value: &Value| value.as_f64().map(|number| number as f32);
            assert_eq!(own.and_then(single), single(value), "{variable} of {name}");
        }
    }
}

/// The pick that one of PCGen's warnings says is missing.
fn missing_pick(warning: &str) -> Option<&str> {
    const FORMS: [(&str, &str); 7] = [
        ("Deity not found: ", ".\n"),
        ("Could not add equipment: ", ". Check"),
        ("Could not find equipment: ", "\n"),
        ("Could not add class: ", "\n"),
        ("Could not find class: ", "\n"),
        ("Unable to Find Ability: ", "\n"),
        (" as AbilityCategory ", " could not"),
    ];
    FORMS.iter().find_map(|(before, after)| warning.split_once(before)?.1.split(after).next())
}

#[test]
#[ignore = "needs the shared data"]
fn each_pick_that_pcgen_misses_is_a_finding_and_nothing_else_is_an_error() {
    let mut picks = 0;
    for (path, record) in recorded() {
        let report = lorec_on(&["check"], &path, &record);
        let (found, warnings) =
            (report["diagnostics"].as_array().unwrap(), record["warnings"].as_array().unwrap());
        let missing =
            Vec::from_iter(warnings.iter().filter_map(|warning| missing_pick(warning.as_str().unwrap())));
        for pick in &missing {
            let is_about_it =
                |found: &Value| found["message"].as_str().unwrap().contains(&format!("`{pick}`"));
            assert!(found.iter().any(is_about_it), "{pick} of {}: {report:#}", path.display());
        }
        let has_errors = found.iter().any(|found| found["severity"] == "error");
        assert_eq!(has_errors, !missing.is_empty(), "{}: {report:#}", path.display());
        picks += missing.len();
    }
    assert!(picks > 40, "{picks}");
}

#[test]
#[ignore = "needs the shared data"]
fn characters_rebuild_to_the_same_bytes() {
    let read =
        |(path, _): &(PathBuf, Value)| (PathBuf::from(path.file_name().unwrap()), fs::read(path).unwrap());
    let folder = folder_with(&Vec::from_iter(recorded().iter().map(read)));
    assert!(tree(round_trip(folder.path(), &["--lossless"]).path()) == tree(folder.path()));
}
