use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::shared;
use crate::support::*;

pub(super) fn json_lines(path: &str) -> Vec<Value> {
    fs::read_to_string(shared(path))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub(super) fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

fn count_by<'a>(values: impl IntoIterator<Item = &'a Value>, key: &str) -> BTreeMap<&'a str, u64> {
    let mut counts = BTreeMap::new();
    values.into_iter().for_each(|value| *counts.entry(text(value, key)).or_default() += 1);
    counts
}

pub(super) fn copy_tree(from: &Path, to: &Path) {
    for (path, bytes) in tree(from) {
        fs::create_dir_all(to.join(&path).parent().unwrap()).unwrap();
        fs::write(to.join(path), bytes).unwrap();
    }
}

#[test]
#[ignore = "needs the shared data"]
fn single_fields_are_judged_as_pcgen_judges_them() {
    let (fields, folder) = (json_lines("oracle/pcgen/fields.jsonl"), tempfile::tempdir().unwrap());
    let (mut rejected, mut caught) = (0, 0);
    for kind in count_by(&fields, "kind").into_keys() {
        let head = match kind {
            "ability" => "Probe\tCATEGORY:FEAT",
            "class" => "CLASS:Probe",
            _ => "Probe",
        };
        let probes: Vec<_> = fields.iter().filter(|probe| probe["kind"] == kind).collect();
        let lines: String =
            probes.iter().map(|probe| format!("{head}\t{}\n", text(probe, "field"))).collect();
        fs::write(folder.path().join("probe.lst"), lines).unwrap();
        let found = diagnostics(folder.path(), &["probe.lst", "--as", &format!("lst:{kind}")]);
        for (probe, line) in probes.iter().zip(1..) {
            let is_error = found.iter().any(|found| found["line"] == line && found["severity"] == "error");
            if probe["verdict"] == "reject" {
                rejected += 1;
                caught += usize::from(is_error);
            } else {
                assert!(!is_error, "{probe}");
            }
        }
    }
    assert!(rejected > 0 && caught * 100 >= rejected * 99, "{caught} of {rejected}");
}

#[test]
#[ignore = "needs the shared data"]
fn every_tag_of_a_data_file_is_known() {
    let (table, folder) =
        (fs::read_to_string(shared("formats/pcgen-tags.tsv")).unwrap(), tempfile::tempdir().unwrap());
    let mut probes = BTreeMap::<String, String>::new();
    for row in table.lines().skip(1) {
        let [context, tag, status, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        if let Some((kind, line)) = probe(context, tag).filter(|_| status != "unknown") {
            *probes.entry(kind).or_default() += &format!("{line}\n");
        }
    }
    for (kind, lines) in probes {
        fs::write(folder.path().join("probe"), lines).unwrap();
        let mut found = diagnostics(folder.path(), &["probe", "--as", &kind]);
        // The probe's own value is `1`, which many tags refuse.
        found.retain(|found| !text(found, "message").contains("`1` is not"));
        found.retain(|found| {
            text(found, "rule").ends_with("-tag") && found["severity"] == "error"
                || ["not one of its kinds", "cannot begin with"]
                    .iter()
                    .any(|words| text(found, "message").contains(words))
        });
        assert!(found.is_empty(), "{kind}: {found:#?}");
    }
}

/// The kind of file and a line that use `tag` in one of the table's contexts.
fn probe(context: &str, tag: &str) -> Option<(String, String)> {
    let (kind, line) = match context.split_once(['.', '@']).unwrap_or((context, "")) {
        ("GAMEMODE" | "JEPFUNCTION", _) => return None,
        ("PCC", _) => return Some(("pcc".to_owned(), format!("{tag}:1"))),
        ("GLOBAL" | "PRE", _) => ("race", format!("Probe\t{tag}:1")),
        ("ADD", "CLASS") => ("class", format!("CLASS:Probe\tADD:{tag}|1")),
        ("ADD", "CLASSLEVEL") => ("class", format!("1\tADD:{tag}|1")),
        (owner @ ("ADD" | "AUTO" | "BONUS" | "CHOOSE" | "REMOVE" | "TEMPBONUS"), on) => {
            (if on.is_empty() { "ability" } else { on }, format!("Probe\t{owner}:{tag}|1|1"))
        }
        ("CLASS", "") => ("class", format!("CLASS:Probe\t{tag}:1")),
        ("CLASSLEVEL", _) => ("class", format!("1\t{tag}:1")),
        ("SUBCLASS", _) => ("class", format!("SUBCLASS:Probe\t{tag}:1")),
        (kind, "LINE") => (kind, format!("{tag}:1")),
        ("KIT", "STARTPACK") if tag == "STARTPACK" => ("kit", "STARTPACK:Probe".to_owned()),
        ("KIT", step) => {
            let opener = match step {
                "*" => "GEAR",
                "BIO" => "NAME",
                _ => step,
            };
            ("kit", format!("{opener}:1\t{tag}:1"))
        }
        ("BIOSET", "") => ("bioset", format!("AGESET:1|Adult\t{tag}:1")),
        ("BIOSET", _) => ("bioset", format!("RACENAME:1\t{tag}:1")),
        ("DATACONTROL", _) => (
            "datacontrol",
            match tag {
                "DEFAULTVARIABLEVALUE" | "DYNAMICSCOPE" | "FACTDEF" | "FACTSETDEF" | "FUNCTION" => {
                    format!("{tag}:1")
                }
                "VALUE" => "FUNCTION:probe\tVALUE:1".to_owned(),
                _ => format!("FACTDEF:RACE|Probe\t{tag}:1"),
            },
        ),
        ("VARIABLE", _) if tag != "EXPLANATION" => ("variable", format!("{tag}:1")),
        ("ABILITYCATEGORY", _) => ("abilitycategory", format!("ABILITYCATEGORY:Probe\t{tag}:1")),
        ("COMPANIONMOD", _) => ("companionmod", format!("FOLLOWER:Probe=1\t{tag}:1")),
        (kind, _) => (kind, format!("Probe\t{tag}:1")),
    };
    Some((format!("lst:{}", kind.to_lowercase()), line))
}

#[test]
#[ignore = "needs the shared data"]
fn cases_are_judged_as_pcgen_judges_them() {
    let root = tempfile::tempdir().unwrap();
    copy_tree(&shared("oracle/pcgen/base"), root.path());
    copy_tree(
        &shared("corpus/pcgen/system/gameModes/default"),
        &root.path().join("system/gameModes/default"),
    );
    let data = root.path().join("data");
    for case in json_lines("oracle/pcgen/cases.jsonl") {
        let files = files_of(&case);
        files.iter().for_each(|(name, lines)| fs::write(data.join(name), lines).unwrap());
        let found = diagnostics(&data, &["base.pcc", "case.pcc", "--stock-pcgen"]);
        let severities = count_by(&found, "severity");
        // A valid line may test for a type that nothing has, which is a note.
        let gravest = ["error", "warning"].into_iter().find(|word| severities.contains_key(word));
        let expected = match text(&case, "verdict") {
            "reject" => Some("error"),
            _ => case["mistake"].as_str().map(|_| "warning"),
        };
        assert_eq!(gravest, expected, "{case}\n{found:?}");
        files.keys().for_each(|name| fs::remove_file(data.join(name)).unwrap());
    }
}

fn files_of(case: &Value) -> BTreeMap<String, String> {
    let mut campaign = "CAMPAIGN:Oracle Case\nGAMEMODE:Oracle\nRANK:1\n".to_owned();
    let mut files = BTreeMap::<String, String>::new();
    for part in case["context"].as_array().unwrap().iter().chain([case]) {
        let line = format!("{}\n", text(part, "line"));
        match (part["file"].as_str(), part["kind"].as_str().unwrap_or_default()) {
            (Some(name), _) => *files.entry(name.to_owned()).or_default() += &line,
            (None, "pcc") => campaign += &line,
            (None, kind) => {
                let name = format!("case_{kind}.lst");
                if !files.contains_key(&name) {
                    campaign += &format!("{}:{name}\n", kind.to_uppercase());
                }
                *files.entry(name).or_default() += &line;
            }
        }
    }
    files.insert("case.pcc".to_owned(), campaign);
    files
}

#[test]
#[ignore = "needs the shared data"]
fn selections_load_the_objects_that_pcgen_loads() {
    let corpus = shared("corpus/pcgen");
    let selections: Vec<Value> =
        serde_json::from_slice(&fs::read(shared("oracle/pcgen/campaigns.json")).unwrap()).unwrap();
    for selection in &selections {
        let pccs: Vec<_> = selection["pccs"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        let converted = lorec_in(&corpus, &[&["convert"], &pccs[..]].concat()).json();
        let counts = count_by(converted["entities"].as_array().unwrap(), "kind");
        for (kind, expected) in selection["counts"].as_object().unwrap() {
            assert_eq!(
                *expected,
                counts.get(&**kind).copied().unwrap_or(0),
                "{kind} in {}",
                selection["name"]
            );
        }
        let found = diagnostics(&corpus, &pccs);
        let errors: Vec<_> = found.iter().filter(|found| found["severity"] == "error").collect();
        // PCGen logs Pathfinder's one fault three times.
        assert_eq!(errors.len(), usize::from(selection["errors"] != 0), "{errors:?}");
        assert!(errors.iter().all(|error| text(error, "message").contains("IsOrc")));
    }
}

/// A change in the counts needs its findings read before it is accepted.
#[test]
#[ignore = "needs the shared data"]
fn findings_in_real_data() {
    let found = diagnostics(&shared("corpus/pcgen"), &[]);
    for row in fs::read_to_string(shared("oracle/pcgen/latent.tsv")).unwrap().lines().skip(1) {
        let location = row.split('\t').next().unwrap();
        let is_there = |found: &Value| format!("{}:{}", text(found, "file"), found["line"]) == location;
        assert!(found.iter().any(|found| found["severity"] == "warning" && is_there(found)), "{row}");
    }
    let expected = [
        ("bad-choice", 1),
        ("bad-line", 431),
        ("bad-value", 1),
        ("chooser-mismatch", 5),
        ("missing-edit-target", 44),
        ("undeclared-name", 1),
        ("unknown-campaign", 19),
        ("unresolved-reference", 193),
    ];
    assert_eq!(count_by(found.iter().filter(|found| found["severity"] == "error"), "rule"), expected.into());
}

#[test]
#[ignore = "needs the shared data"]
fn real_data_is_typed_and_rebuilds_identically() {
    let (corpus, rebuilt) = (shared("corpus/pcgen"), tempfile::tempdir().unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let json = lorec_in(&corpus, &["convert", "--lossless", "."]).stdout;
    // A game mode's own tags have no shapes, so they count for neither side.
    let data_files = json.split("\n    {\"path\":").filter(|file| !file.contains("\"kind\":\"gamemode\""));
    let count = |mark| data_files.clone().map(|file| file.matches(mark).count()).sum::<usize>();
    let (typed, unparsed) = (count("{\"tag\":"), count("\"unparsed\""));
    assert!(typed > 0 && unparsed * 1000 <= typed, "{unparsed} unparsed beside {typed}");

    let stored = scratch.path().join("all.json");
    fs::write(&stored, json).unwrap();
    let output = lorec_in(rebuilt.path(), &["rebuild", stored.to_str().unwrap(), "-o", "."]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    let is_data = |path: &PathBuf| {
        path.extension().is_some_and(|found| ["lst", "pcc"].iter().any(|own| found.eq_ignore_ascii_case(own)))
    };
    let rebuilt = tree(rebuilt.path());
    for (path, bytes) in tree(&corpus).iter().filter(|(path, _)| is_data(path)) {
        assert!(rebuilt.get(path) == Some(bytes), "{}", path.display());
    }
}

#[test]
#[ignore = "needs the shared data"]
fn real_data_rebuilds_from_normalized_json() {
    let rebuilt = round_trip(&shared("corpus/pcgen"), &[]);
    assert!(tree(rebuilt.path()).len() > 3000);
    let diff =
        lorec_in(rebuilt.path(), &["diff", "--exit-code", shared("corpus/pcgen").to_str().unwrap(), "."]);
    assert_eq!(diff.status, 0, "{}", diff.stdout);
}

#[test]
#[ignore = "needs the shared data"]
fn formulas_give_what_pcgen_gives() {
    let as_float = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap() as f32;
    for row in json_lines("oracle/pcgen/formulas.jsonl") {
        let variables: Vec<_> = row["variables"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| format!("--var={name}={value}"))
            .collect();
        let mut args = vec!["eval", "formula", "--json"];
        args.extend(variables.iter().map(String::as_str).chain(["--", text(&row, "formula")]));
        let (found, expected) = (as_float(&lorec(&args).json()["value"]), as_float(&row["value"]));
        assert!(found == expected || found.is_nan() && expected.is_nan(), "{found} for {row}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn items_cost_and_weigh_what_they_do_in_pcgen() {
    let selections: Vec<Value> =
        serde_json::from_slice(&fs::read(shared("oracle/pcgen/campaigns.json")).unwrap()).unwrap();
    for name in ["rsrd35", "pf-core", "sf-core", "srd5"] {
        let selection = selections.iter().find(|selection| selection["name"] == name).unwrap();
        let pccs = selection["pccs"].as_array().unwrap().iter().flat_map(Value::as_str);
        let converted =
            lorec_in(&shared("corpus/pcgen"), &["convert"].into_iter().chain(pccs).collect::<Vec<_>>())
                .json();
        let items =
            converted["entities"].as_array().unwrap().iter().filter(|entity| entity["kind"] == "equipment");
        let items: BTreeMap<_, _> = items.map(|item| (text(item, "key"), item)).collect();
        let table = fs::read_to_string(shared(&format!("oracle/pcgen/{name}-equipment.tsv"))).unwrap();
        let differs = |row: &&str| {
            let [key, _, _, _, cost, weight, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            [("total_cost", cost), ("total_weight", weight)].iter().any(|(field, expected)| {
                let (found, expected) =
                    (items[key][field].as_f64().unwrap(), expected.parse::<f64>().unwrap());
                (found - expected).abs() > 1e-4 + expected.abs() * 1e-6
            })
        };
        assert_eq!(table.lines().skip(1).filter(differs).collect::<Vec<_>>(), [""; 0], "{name}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn reported_mistakes_are_found_at_their_cause() {
    for case in json_lines("oracle/pcgen/reported-cases.jsonl") {
        let root = tempfile::tempdir().unwrap();
        copy_tree(&shared("oracle/pcgen/base"), root.path());
        let data = root.path().join("data");
        let places_with = |files: &Value| {
            for (name, lines) in files.as_object().unwrap() {
                fs::write(data.join(name), lines.as_str().unwrap()).unwrap();
            }
            let mut found = diagnostics(&data, &["base.pcc", "case.pcc"]);
            found.retain(|found| found["severity"] != "note");
            found.iter().map(|found| (found["file"].clone(), found["line"].clone())).collect::<Vec<_>>()
        };
        let fault = (case["fault"]["file"].clone(), case["fault"]["line"].clone());
        assert_eq!(places_with(&case["files"]), [fault], "{case}");
        assert_eq!(places_with(&case["fixed_files"]), [], "{case}");
    }
}
