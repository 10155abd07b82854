use std::collections::BTreeMap;

use super::shared;
use crate::support::*;

#[test]
#[ignore = "needs the shared data"]
fn the_sample_genres_load_without_errors() {
    let samples = shared("samples/makechar");
    for genre in ["SALTMERE.GEN", "SMPLAIN.GEN", "GENRES.V1", "manual-only/MANONLY.GEN"] {
        let output = lorec_in(&samples, &["check", genre]);
        assert_eq!(output.status, 0, "{}", output.stdout);
    }
    assert_eq!(
        lorec_in(&samples, &["convert", "SALTMERE.GEN"]).json()["entities"].as_array().unwrap().len(),
        136
    );
}

#[test]
#[ignore = "needs the shared data"]
fn samples_and_real_data_survive_both_round_trips() {
    for folder in ["samples/makechar", "corpus/makechar"].map(shared) {
        assert!(tree(round_trip(&folder, &["--lossless"]).path()) == tree(&folder));
        assert!(meaning(round_trip(&folder, &[]).path()) == meaning(&folder));
    }
}

/// A change in these counts needs its findings read before it is accepted.
#[test]
#[ignore = "needs the shared data"]
fn findings_in_real_data() {
    let mut counts = BTreeMap::new();
    for found in diagnostics(&shared("corpus/makechar"), &[]) {
        *counts.entry(found["rule"].as_str().unwrap().to_owned()).or_insert(0) += 1;
    }
    let expected = [
        ("ambiguous-name", 32),
        ("category-clash", 994),
        ("college-counter-case", 7),
        ("comma-in-name", 1),
        ("dashed-default", 41),
        ("duplicate-entry", 2906),
        ("exact-halving", 10),
        ("foreign-encoding", 1),
        ("hash-remark", 8),
        ("misplaced-value", 13),
        ("missing-comma", 3),
        ("missing-field", 1),
        ("missing-level-limit", 14),
        ("misspelt-unit", 4),
        ("or-precedence", 1),
        ("surplus-field", 2),
        ("unknown-name", 664),
        ("unread-combat-data", 3),
        ("unreceived-bonus", 2),
        ("wrong-separator", 42),
    ];
    assert_eq!(counts, expected.map(|(rule, count)| (rule.to_owned(), count)).into());
}

#[test]
#[ignore = "needs the shared data"]
fn real_data_gives_legal_characters_and_gcs_libraries() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(shared("corpus/makechar/collected.dta"), folder.path().join("ALL.DTA")).unwrap();
    std::fs::write(folder.path().join("ALL.GEN"), "2\nAll\nReal data\n\n3\n0\n16\n20\n20\nall.dta\n")
        .unwrap();
    for seed in ["1", "2", "3", "4"] {
        let file = format!("{seed}.toml");
        assert_eq!(
            lorec_in(
                folder.path(),
                &["generate", "ALL.GEN", "--points", "150", "--seed", seed, "--toml", &file]
            )
            .status,
            0
        );
        let sheet = lorec_in(folder.path(), &["eval", "character", &file, "--json"]);
        assert_eq!(sheet.stderr, "");
        assert!((145.0..=150.0).contains(&sheet.json()["points"].as_f64().unwrap()));
    }
    let libraries = crate::makechar::gcs_export(folder.path(), "ALL.GEN");
    assert!(libraries["All.eqp"]["rows"].as_array().unwrap().len() > 1000);
}
