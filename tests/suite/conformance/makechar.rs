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
        ("wrong-separator", 42),
    ];
    assert_eq!(counts, expected.map(|(rule, count)| (rule.to_owned(), count)).into());
}
