//! Every JSON output has a version, and a published schema that it matches.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::*;

/// Each schema, with commands whose output it describes. `HERO` stands for a character file.
const OUTPUTS: &[(&str, &[&str])] = &[
    ("normalized", &["convert corpus", "convert corpus/party/wren.pcg"]),
    ("lossless", &["convert corpus --lossless", "convert corpus/party/wren.pcg --lossless"]),
    ("compendium", &["convert corpus --to compendium"]),
    ("diagnostics", &["check corpus --json", "check corpus --output-format json"]),
    ("statistics", &["check corpus --statistics --json"]),
    (
        "show",
        &[
            "show hut.map corpus/pokegame --json",
            "show 3d6 corpus/dice --json",
            "show Punting corpus/makechar --json",
        ],
    ),
    (
        "diff",
        &[
            "diff corpus/pokegame corpus/pokegame-variants --json",
            "diff corpus/party corpus/party --characters corpus/party --json",
        ],
    ),
    ("roll", &["roll 4d6kh3 --json", "roll 6d10>=8![wits] --count 2 --json"]),
    ("odds", &["odds 4dF --at-least 1 --json", "odds 1d6! --beats 1d8 --json"]),
    ("makechar-character", &["eval character HERO --json"]),
    ("makechar-generate", &["generate corpus/makechar/saltmere --seed 1 --points 60 --json"]),
    ("pcgen-character", &["eval character corpus/party/wren.pcg --json"]),
    ("pcgen-explanation", &["eval character corpus/party/wren.pcg --explain ac --json"]),
    ("pcgen-formula", &["eval formula 1/0 --json", "eval formula 2+STR+Other --json"]),
    ("pcgen-item", &["eval item Shoe corpus/eqvar --add HIDDEN_PHONE --json"]),
    ("cgu-generate", &["generate corpus/cgu --seed 1 --count 3 --json"]),
    ("cgu-odds", &["generate corpus/cgu --odds --json"]),
    ("cgu-roster", &["roster list corpus/cgu --json", "roster show corpus/cgu 2 --json"]),
    ("pokegame-events", &["eval events corpus/pokegame 1 3 4 2 2 3 --json"]),
    ("pokegame-walkthrough", &["eval walkthrough corpus/pokegame hut:2 --json"]),
    ("pokegame-generate", &["generate corpus/pokegame --count 3 --json"]),
    (
        "pokegame-odds",
        &["generate corpus/pokegame --odds --json", "generate corpus/pokegame --odds --method surf --json"],
    ),
];

/// As `lorec schema` lists them when it is given a wrong one.
fn schema_names() -> BTreeSet<String> {
    let refusal = lorec(&["schema", "?"]).stderr;
    let list = refusal.split_once("[possible values: ").unwrap().1.split_once(']').unwrap().0;
    list.split(',').map(|name| name.trim().to_owned()).collect()
}

#[test]
fn every_schema_is_published_and_current() {
    let names = schema_names();
    for name in &names {
        let page = format!("docs/schemas/{name}.json");
        let stored =
            std::fs::read_to_string(repository().join(&page)).unwrap_or_default().replace("\r\n", "\n");
        assert!(stored == lorec(&["schema", name]).stdout, "run `cargo run -- schema {name} > {page}`");
    }
    assert_eq!(tree(&repository().join("docs/schemas")).len(), names.len());
}

#[test]
fn every_output_has_a_version_and_matches_its_schema() {
    let tested = OUTPUTS.iter().map(|&(name, _)| name).chain(["baseline", "config"]);
    assert_eq!(BTreeSet::from_iter(tested.map(str::to_owned)), schema_names());
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(lorec_in(folder.path(), &["new", "genre", "Ports"]).status, 0);
    let hero = folder.path().join("Ports/hero.toml");
    for (name, commands) in OUTPUTS {
        let validator = jsonschema::validator_for(&lorec(&["schema", name]).json()).unwrap();
        for command in *commands {
            let words =
                command.split(' ').map(|word| if word == "HERO" { hero.to_str().unwrap() } else { word });
            let mut document = lorec(&Vec::from_iter(words)).json();
            assert_eq!(document["schema_version"], 1, "{command}");
            if let Err(error) = validator.validate(&document) {
                panic!("{command}: {:.300} at {}", error.to_string(), error.instance_path());
            }
            // The schema describes every member, and what the arrays hold.
            for (key, value) in document.as_object().unwrap().clone() {
                document[&key] = match value {
                    Value::Array(_) => serde_json::json!([[true]]),
                    Value::Bool(_) => "nonsense".into(),
                    _ => true.into(),
                };
                assert!(!validator.is_valid(&document), "the {name} schema accepts any `{key}`");
                document[&key] = value;
            }
        }
    }
}

#[test]
fn json_is_short_for_the_output_format_but_wraps_the_statistics() {
    let check = |flags: &[&str]| lorec(&[&["check", "corpus/pokegame-variants"], flags].concat()).json();
    assert_eq!(check(&["--json"]), check(&["--output-format", "json"]));
    assert_eq!(
        check(&["--statistics", "--json"])["statistics"],
        check(&["--statistics", "--output-format", "json"])
    );
}

#[test]
fn show_gives_the_entity_of_convert_and_those_that_name_it() {
    let shown = lorec(&["show", "hut.map", "corpus/pokegame", "--json"]).json();
    let converted = lorec(&["convert", "corpus/pokegame"]).json();
    assert!(converted["entities"].as_array().unwrap().contains(&shown["matches"][0]["entity"]));
    assert_eq!(shown["matches"][0]["named_by"][0]["name"], "marsh.evt:2");
    let none = lorec(&["show", "nothing", "corpus/pokegame", "--json"]);
    assert_eq!((none.status, none.json()["matches"].clone()), (1, serde_json::json!([])));
}
