//! Every command works from one checked model: the same findings, ids and references.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::data::query;
use crate::support::*;

fn statuses(folder: &Path, targets: &[&str]) -> Vec<i32> {
    let out = tempfile::tempdir().unwrap();
    let mut statuses =
        vec![lorec_in(folder, &["check"]).status, lorec_in(folder, &["convert", ".", "--lossless"]).status];
    for target in ["json", "csv", "sqlite"].iter().chain(targets) {
        let path = out.path().join(target);
        statuses
            .push(lorec_in(folder, &["convert", ".", "--to", target, "-o", path.to_str().unwrap()]).status);
        assert!(path.exists(), "nothing was written for {target}");
    }
    statuses
}

/// Checks that the folder has errors for every command, until the configuration hides them or makes them warnings.
fn assert_configuration_applies(folder: &Path, targets: &[&str]) {
    let all = |status| vec![status; 5 + targets.len()];
    assert_eq!(statuses(folder, targets), all(1));
    let errors = diagnostics(folder, &[]).into_iter().filter(|found| found["severity"] == "error");
    let rules: BTreeSet<String> = errors.map(|found| found["rule"].to_string()).collect();
    let ignoring = format!("ignore = [{}]\n", Vec::from_iter(rules.clone()).join(", "));
    let lowering = format!(
        "[severity]\n{}",
        String::from_iter(rules.iter().map(|rule| format!("{rule} = 'warning'\n")))
    );
    for config in [ignoring, lowering] {
        std::fs::write(folder.join("lorec.toml"), &config).unwrap();
        assert_eq!(statuses(folder, targets), all(0), "with {config}");
    }
}

const GENRE: &str = "2 version\nBoats\nOn the water\nNobody\n3\n2\n4\n20\n20\nA.DTA\n";
const SKILLS: &str = "GURPS data file (this MUST be the first line!)\ntype skill\n Rowing; P/E; DX-4\n";

#[test]
fn a_suppressed_error_gives_one_status_from_every_command() {
    let faulty = " Punting; P/E; Sculling-2\n";
    let folder = folder_with(&[("A.DTA", format!("{SKILLS}{faulty}")), ("A.GEN", GENRE.to_owned())]);
    assert_configuration_applies(folder.path(), &["gcs"]);

    let commented = format!("{SKILLS}* lorec: ignore[unknown-name]\n{faulty}");
    let folder = folder_with(&[("A.DTA", commented), ("A.GEN", GENRE.to_owned())]);
    assert_eq!(statuses(folder.path(), &["gcs"]), [0; 6]);

    let folder = copy_of(&repository().join("corpus/pokegame"));
    std::fs::remove_file(folder.path().join("reed/chest.bmp")).unwrap();
    assert_configuration_applies(folder.path(), &["tiled", "png"]);

    let folder = folder_with(&[("m.pcc", "EQUIPMENT:g.lst\n"), ("g.lst", "Oar\tCOST:1O\n")]);
    assert_configuration_applies(folder.path(), &[]);
}

fn array<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

fn ids(document: &Value) -> Vec<&str> {
    array(document, "entities").iter().map(|entity| entity["id"].as_str().unwrap()).collect()
}

#[test]
fn ids_are_readable_and_only_namesakes_get_a_suffix() {
    let convert = |text: &str| lorec_in(folder_with(&[("a.dice", text)]).path(), &["convert", "."]).json();
    assert_eq!(ids(&convert("3d6\n1d4\n3d6\n")), ["dice:dice:3d6", "dice:dice:1d4", "dice:dice:3d6#2"]);
    assert_eq!(ids(&convert("2d8\n\n3d6\n3d6\n"))[1..], ["dice:dice:3d6", "dice:dice:3d6#2"]);

    let folder = folder_with(&[
        ("m.pcc", "ABILITY:a.lst\n".to_owned()),
        ("a.lst", "Duck\tKEY:Dodge\tCATEGORY:FEAT\n".to_owned()),
        ("x/A.GEN", GENRE.to_owned()),
        ("x/A.DTA", SKILLS.to_owned()),
        ("y/A.GEN", GENRE.to_owned()),
        ("y/A.DTA", format!("{SKILLS} Rowing#2; P/E; DX-4\n")),
    ]);
    assert_eq!(
        ids(&lorec_in(folder.path(), &["convert", "."]).json()),
        [
            "makechar:skill:Rowing",
            "makechar:skill:Rowing#3",
            "makechar:skill:Rowing#2",
            "pcgen:ability:FEAT:Dodge"
        ]
    );
}

#[test]
fn a_reference_is_resolved_built_in_or_missing() {
    let folder = folder_with(&[
        ("A.GEN", GENRE.replace("A.DTA", "A.DTA B.DTA")),
        ("A.DTA", SKILLS.to_owned()),
        ("B.DTA", SKILLS.replace("Rowing; P/E; DX-4", "Punting; P/E; Rowing-2, DX-5, Sculling-1, Rowing-3")),
    ]);
    let document = lorec_in(folder.path(), &["convert", "B.DTA"]).json();
    assert_eq!(
        document["entities"][0]["references"],
        json!([
            {"field": "defaults", "name": "Rowing", "kind": "skill", "id": "makechar:skill:Rowing"},
            {"field": "defaults", "name": "DX", "kind": "attribute", "builtin": true},
            {"field": "defaults", "name": "Sculling", "missing": true},
        ])
    );
    assert_eq!(
        document["symbols"],
        json!([{
            "format": "makechar", "id": "makechar:skill:Rowing", "kind": "skill", "key": "Rowing",
            "name": "Rowing", "source": {"file": "A.DTA", "line": 3},
        }])
    );

    lorec_in(folder.path(), &["convert", "B.DTA", "--to", "csv", "-o", "out"]);
    let lines = |name: &str| {
        let text = std::fs::read_to_string(folder.path().join("out").join(name)).unwrap();
        Vec::from_iter(text.lines().map(str::to_owned))
    };
    assert_eq!(
        lines("refs.csv"),
        [
            "from_id,from_kind,from_name,field,to_kind,to_name,to_id,builtin",
            "1,skill,Punting,defaults,skill,Rowing,2,false",
            "1,skill,Punting,defaults,attribute,DX,,true",
            "1,skill,Punting,defaults,,Sculling,,false",
            "1,skill,Punting,defaults,skill,Rowing,2,false",
        ]
    );
    assert_eq!(
        lines("symbols.csv"),
        [
            "id,json_id,format,kind,category,key,name,file,line",
            "1,makechar:skill:Punting,makechar,skill,,Punting,Punting,B.DTA,3",
            "2,makechar:skill:Rowing,makechar,skill,,Rowing,Rowing,A.DTA,3",
        ]
    );
}

#[test]
fn show_lists_each_user_once_and_not_what_only_has_the_word() {
    let more = " Punting; P/E; Rowing-2, Rowing-3\ntype equipment\n Oar; Rowing; 5, 2\n";
    let folder = folder_with(&[("A.GEN", GENRE.to_owned()), ("A.DTA", format!("{SKILLS}{more}"))]);
    let shown = lorec_in(folder.path(), &["show", "rowing"]).stdout;
    assert_eq!(shown.split_once("Named by\n").unwrap().1, "  skill Punting  A.DTA:4\n");
}

#[test]
fn every_reference_has_one_target_that_the_document_holds() {
    let document = lorec(&["convert", "corpus"]).json();
    let symbols = array(&document, "symbols").iter().map(|symbol| symbol["id"].as_str().unwrap());
    let all: Vec<&str> = ids(&document).into_iter().chain(symbols.clone()).collect();
    let known = BTreeSet::from_iter(all.iter().copied());
    assert_eq!(known.len(), all.len(), "an id is used twice");
    let mut targets = BTreeSet::new();
    for entity in array(&document, "entities") {
        let references = array(entity, "references");
        assert_eq!(
            BTreeSet::from_iter(references.iter().map(Value::to_string)).len(),
            references.len(),
            "{entity}"
        );
        for reference in references {
            let verdicts = ["id", "builtin", "missing"].iter().filter(|key| reference.get(key).is_some());
            assert_eq!(verdicts.count(), 1, "{reference}");
            targets.extend(reference["id"].as_str());
        }
    }
    assert!(targets.len() > 50 && targets.is_subset(&known));
    assert!(symbols.into_iter().all(|symbol| targets.contains(symbol)), "a symbol is listed and never used");
}

#[test]
fn ids_survive_rebuilding_which_does_not_read_them() {
    let original = repository().join("corpus/makechar/saltmere");
    let mut document = lorec_in(&original, &["convert", "."]).json();
    let before = Vec::from_iter(ids(&document).into_iter().map(str::to_owned));
    for entity in document["entities"].as_array_mut().unwrap() {
        (entity["id"], entity["references"]) = (json!(7), json!("nonsense"));
    }
    document["symbols"] = json!("nonsense");
    let folder = folder_with(&[("all.json", document.to_string())]);
    assert_eq!(lorec_in(folder.path(), &["rebuild", "all.json", "-o", "out"]).status, 0);
    assert_eq!(ids(&lorec_in(&folder.path().join("out"), &["convert", "."]).json()), before);
}

#[test]
fn the_tables_hold_the_ids_and_references_of_the_json() {
    let document = lorec(&["convert", "corpus"]).json();
    let symbols = array(&document, "symbols").iter().map(|symbol| symbol["id"].as_str().unwrap());
    let all: Vec<&str> = ids(&document).into_iter().chain(symbols).collect();
    assert_eq!(query(repository(), "corpus", "SELECT json_id FROM symbols ORDER BY id"), all);

    let mut expected = BTreeSet::new();
    for entity in array(&document, "entities") {
        for reference in array(entity, "references") {
            let is_builtin = u8::from(reference["builtin"] == true);
            expected
                .insert(json!([entity["id"], reference["name"], reference["id"], is_builtin]).to_string());
        }
    }
    let sql = "SELECT json_array(user.json_id, coalesce(to_name, ''), target.json_id, builtin) FROM refs
               JOIN symbols user ON user.id = from_id LEFT JOIN symbols target ON target.id = to_id";
    assert_eq!(BTreeSet::from_iter(query(repository(), "corpus", sql)), expected);
}

#[test]
fn an_unknown_key_lists_the_keys_of_the_formats_too() {
    let folder = folder_with(&[("lorec.toml", "dialects = 'modern'\n"), ("a.dice", "3d6\n")]);
    assert_eq!(
        diagnostics(folder.path(), &[])[0]["message"],
        "unknown field `dialects`, expected one of `select`, `ignore`, `exclude`, `encoding`, `align`, `dialect`, \
         `baseline`, `deny-warnings`, `severity`, `per-path-ignores`, `pcgen`"
    );
}
