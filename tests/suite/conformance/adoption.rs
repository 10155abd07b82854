use std::path::Path;

use serde_json::Value;

use super::shared;
use crate::support::*;

const RSRD: &str = "data/35e/wizards_of_the_coast/rsrd/_revised_system_reference_document.pcc";

fn errors(folder: &Path) -> usize {
    diagnostics(folder, &[]).iter().filter(|found| found["severity"] == "error").count()
}

#[test]
#[ignore = "needs the shared data"]
fn a_baseline_of_real_data_reports_only_the_new_mistake() {
    let copy = copy_of(&shared("corpus/pcgen"));
    assert_eq!(lorec_in(copy.path(), &["check", "--write-baseline"]).status, 0);
    let mut planted = None;
    for (path, mut bytes) in tree(&copy.path().join("data"))
        .into_iter()
        .filter(|(path, _)| path.extension().is_some_and(|end| end == "lst"))
    {
        let start = if bytes.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
        bytes.splice(start..start, *b"# moved\n\n");
        if planted.is_none() && path.ends_with("rsrd_equip_general.lst") {
            bytes.extend(b"\nNew Oar\tCOTS:2\n");
            planted = Some(path.clone());
        }
        std::fs::write(copy.path().join("data").join(path), bytes).unwrap();
    }
    let found = diagnostics(copy.path(), &["--baseline", "lorec-baseline.json"]);
    assert_eq!(
        Vec::from_iter(found.iter().map(|found| &found["message"])),
        ["unknown tag `COTS`; did you mean `COST`?"]
    );
}

#[test]
#[ignore = "needs the shared data"]
fn fixing_real_data_settles_and_adds_no_error() {
    let copy = copy_of(&shared("corpus"));
    let (original, before) = (tree(copy.path()), errors(copy.path()));
    lorec_in(copy.path(), &["check", "--fix", "--statistics"]);
    let fixed = tree(copy.path());
    lorec_in(copy.path(), &["check", "--fix", "--statistics"]);
    assert!(fixed != original && tree(copy.path()) == fixed && errors(copy.path()) < before);
}

#[test]
#[ignore = "needs the shared data"]
fn formatting_real_data_keeps_its_meaning() {
    let copy = copy_of(&shared("corpus"));
    let converted = || lorec_in(copy.path(), &["convert", "."]).stdout;
    let before = converted();
    assert!(!lorec_in(copy.path(), &["fmt"]).stderr.contains(" 0 of"));
    assert_eq!(lorec_in(copy.path(), &["fmt", "--check"]).stdout, "");
    assert!(converted() == before);
}

#[test]
#[ignore = "needs the shared data"]
fn the_documented_query_finds_the_users_of_a_feat() {
    let page = std::fs::read_to_string(repository().join("docs/data.md")).unwrap();
    let sql = page.split("```sql").nth(1).unwrap().split("```").next().unwrap();
    let names = crate::data::query(&shared("corpus/pcgen"), RSRD, sql);
    let uses_it = |name: &str| names.iter().any(|own| own == name);
    assert!(uses_it("Cleave") && !uses_it("Dodge"));
}

/// Python's own XML reader, and the schema that Microsoft's SARIF tools for npm carry.
#[test]
#[ignore = "needs Python and the SARIF schema"]
fn reports_are_read_by_other_programs() {
    let report = |format| lorec(&["check", "corpus", "--output-format", format]);
    let schema = std::fs::read_to_string(std::env::var("LOREC_SARIF_SCHEMA").unwrap()).unwrap();
    // Its pattern for a language, which lorec does not write, has a stray bracket that the validator refuses.
    let schema: Value = serde_json::from_str(&schema.replace("]?$", "$")).unwrap();
    let (validator, mut sarif) = (jsonschema::validator_for(&schema).unwrap(), report("sarif").json());
    validator.validate(&sarif).unwrap_or_else(|error| panic!("{error}"));
    sarif["runs"][0]["results"][0]["level"] = "fatal".into();
    assert!(!validator.is_valid(&sarif));

    let folder =
        folder_with(&[("junit.xml", report("junit").stdout), ("gitlab.json", report("gitlab").stdout)]);
    let script = "import json, xml.etree.ElementTree as x; \
                  print(len(x.parse('junit.xml').findall('.//testcase')), len({i['fingerprint'] for i in json.load(open('gitlab.json'))}))";
    let mut python = std::process::Command::new("python3");
    python.current_dir(folder.path()).args(["-c", script]);
    let count = diagnostics(repository(), &["corpus"]).len();
    assert_eq!(run(python).stdout.trim(), format!("{count} {count}"));
}

/// A line that `--fix` changed.
struct FixedLine {
    /// Both versions, to find the name of its object in.
    text: String,
    /// Of the fields that the fixes touched, before or after.
    tags: Vec<String>,
}

impl FixedLine {
    fn new(old: &str, new: &str) -> Self {
        // Mending `Oar.Mod` is meant to move the whole line from an object of that name to `Oar`.
        let moves_every_field = old.split('\t').next() != new.split('\t').next();
        let mut tags = Vec::new();
        for (line, other) in [(old, new), (new, old)] {
            for field in line.split('\t') {
                if moves_every_field || !other.split('\t').any(|same| same == field) {
                    let words = field.split(' ').filter_map(|word| word.split_once(':'));
                    tags.extend(words.map(|(tag, _)| tag.to_owned()));
                }
            }
        }
        Self { text: format!("{old}\n{new}"), tags }
    }
}

/// Each line of `diff` must be about a tag that a fix touched, on a line that names the entity.
#[test]
#[ignore = "needs the shared data"]
fn a_safe_fix_changes_no_field_but_its_own() {
    let (original, copy) = (shared("corpus/pcgen"), copy_of(&shared("corpus/pcgen")));
    lorec_in(copy.path(), &["check", "--fix", "--statistics"]);
    let mut fixed_lines = Vec::new();
    for (path, bytes) in tree(copy.path()) {
        let old_bytes = std::fs::read(original.join(path)).unwrap();
        let [old, new] = [&old_bytes, &bytes].map(|bytes| String::from_utf8_lossy(bytes));
        assert_eq!(old.lines().count(), new.lines().count());
        // A class level does not name its class.
        let mut owner = "";
        for (old, new) in old.lines().zip(new.lines()) {
            if old.starts_with("CLASS:") {
                owner = old.split('\t').next().unwrap();
            }
            if old != new {
                let mut line = FixedLine::new(old, new);
                line.text += owner;
                fixed_lines.push(line);
            }
        }
    }
    let document = lorec_in(copy.path(), &["diff", "--json", original.to_str().unwrap(), "."]).json();
    let changes = document["changes"].as_array().unwrap();
    assert!(!changes.is_empty());
    for change in changes {
        let name = change["name"].as_str().unwrap();
        // An ability's category follows its key.
        let key = if change["kind"] == "ability" { name.rsplit_once(" (").unwrap().0 } else { name };
        if change["change"] == "removed" && key.to_uppercase().ends_with(".MOD") {
            continue;
        }
        assert_eq!(change["change"], "changed", "{change}");
        let own_lines = Vec::from_iter(fixed_lines.iter().filter(|line| line.text.contains(key)));
        for field in change["fields"].as_array().unwrap() {
            for text in [&field["old"], &field["new"]].into_iter().filter_map(Value::as_str) {
                let mut text = text.trim_start_matches("without a tab: ");
                // A field of a class level follows the head of its line.
                if let Some((head, rest)) = text.split_once("  ")
                    && head.rsplit("LEVEL:").next().unwrap().parse::<u32>().is_ok()
                {
                    text = rest;
                }
                let tag = text.split(':').next().unwrap();
                assert!(own_lines.iter().any(|line| line.tags.iter().any(|own| own == tag)), "{change}");
            }
        }
    }
}

#[test]
#[ignore = "needs the shared data"]
fn each_starter_loads_on_its_stock_rules() {
    let root = shared("corpus/pcgen");
    for mode in ["35e", "Pathfinder", "5e"] {
        let folder = tempfile::tempdir().unwrap();
        lorec_in(folder.path(), &["new", "campaign", "Reef", "--game-mode", mode]);
        let args = ["check", "Reef/reef.pcc", "--json", "--pcgen-root", root.to_str().unwrap()];
        let report = lorec_in(folder.path(), &args).json();
        let found = report["diagnostics"].as_array().unwrap();
        let mut own = found.iter().filter(|found| found["file"].as_str().unwrap().starts_with("Reef"));
        assert!(own.clone().any(|found| found["rule"] == "pulled-in"), "{mode}");
        assert!(own.all(|found| found["severity"] == "note"), "{mode}: {found:?}");
        assert_eq!(report["campaigns"][0]["verdict"], "loads");
    }
}
