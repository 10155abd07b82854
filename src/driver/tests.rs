//! A safe fix has one reading: it never hides a slip by giving the data another meaning than its author's.

use std::path::Path;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::difference::compare;
use super::{Change, Project};
use crate::diagnostic::{Safety, Severity};
use crate::testing::{check, example, files};
use crate::{Files, MemoryFiles};

/// What was meant, and what is typed for it.
const SLIPS: &[(&str, &str)] = &[
    (":", ";"),
    (":", "="),
    (":", "."),
    (":", "|"),
    (":.", "."),
    (";", ":"),
    (";", ","),
    (";", ":;"),
    (",", ";"),
    (",", ":"),
    (",", ""),
    (",", ",,"),
    ("|", "\t"),
    ("\t", " "),
    ("\t", "  "),
    (" ", "\t"),
    ("\"", ""),
    ("\n", "\n\r\n"),
    ("A", "a"),
    ("E", "e"),
    ("O", "o"),
    ("c", "C"),
];

fn problems(files: &MemoryFiles) -> usize {
    check(files, ".").iter().filter(|found| found.severity > Severity::Note).count()
}

fn safe_fixes(files: &MemoryFiles) -> Vec<Change> {
    let project = Project::new(files, ["."]);
    project.fix(Safety::Safe, |report| report.diagnostics().iter().collect()).unwrap().changes
}

fn with_safe_fixes(mut files: MemoryFiles) -> (MemoryFiles, bool) {
    let changes = safe_fixes(&files);
    for change in &changes {
        files.insert(&change.old.path, change.bytes.clone());
    }
    (files, !changes.is_empty())
}

/// Makes each slip in a few places of an example. Returns how many were fixed without a trace.
fn slips_mended(folder: &str, places: usize) -> usize {
    let (originals, mut random) = (example(folder), ChaCha8Rng::seed_from_u64(1993));
    let clean: MemoryFiles = originals.iter().cloned().collect();
    assert!(safe_fixes(&clean).is_empty());
    let (meant, old_problems) = (Project::new(&clean, ["."]).convert().unwrap(), problems(&clean));
    let (mut mended, mut misread) = (0, Vec::new());
    for &(right, wrong) in SLIPS {
        let mut candidates = Vec::new();
        for (name, bytes) in &originals {
            if !bytes.contains(&0) {
                candidates.extend(memchr::memmem::find_iter(bytes, right).map(|at| (name, bytes, at)));
            }
        }
        for _ in 0..places.min(candidates.len()) {
            let (name, bytes, at) = candidates.swap_remove(random.next_u32() as usize % candidates.len());
            let mut damaged = clean.clone();
            damaged.insert(name, [&bytes[..at], wrong.as_bytes(), &bytes[at + right.len()..]].concat());
            let (fixed, has_changed) = with_safe_fixes(damaged);
            if !has_changed || problems(&fixed) > old_problems {
                continue;
            }
            // A name is what its definition spells, so a reference that follows it keeps its target.
            let now = fixed.read(&Path::new("/").join(name), usize::MAX).unwrap();
            if right.eq_ignore_ascii_case(wrong) && now[at..].starts_with(wrong.as_bytes()) {
                continue;
            }
            mended += 1;
            let differences = compare(&meant, &Project::new(&fixed, ["."]).convert().unwrap());
            if !differences.is_empty() {
                misread.push(format!("{wrong:?} for {right:?} at byte {at} of {name}: {differences:?}"));
            }
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
    mended
}

const EXAMPLES: [&str; 4] = ["pcgen", "makechar/saltmere", "cgu", "pokegame"];

#[test]
fn a_safe_fix_of_a_slip_restores_the_meaning() {
    for folder in EXAMPLES {
        assert!(slips_mended(folder, 5) > 0, "{folder}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn a_safe_fix_of_many_more_slips_restores_the_meaning() {
    use rayon::prelude::*;

    let counts: Vec<usize> = EXAMPLES.par_iter().map(|folder| slips_mended(folder, 60)).collect();
    assert!(!counts.contains(&0));
}

fn safety(body: &str, rule: &str) -> Option<Safety> {
    let data = format!("GURPS data file (this MUST be the first line!)\n{body}\n");
    let found = check(&files(&[("G.GEN", "2\nG\nd\n\n3\n2\n4\n20\n20\nA.DTA\n"), ("A.DTA", &data)]), "G.GEN");
    found
        .iter()
        .find(|found| found.rule() == rule)
        .unwrap_or_else(|| panic!("{body}: {found:?}"))
        .fix_safety()
}

#[test]
fn a_makechar_fix_with_a_second_reading_is_a_guess() {
    for (rule, one_reading, two_readings) in [
        ("misspelt-unit", "type advantage\n Arms; 4/4; 2 levles", "type advantage\n Arms; 4/4; 2 hands"),
        ("misspelt-directive", "type skill\n Category Boats", "type bonus\n Category Bonus"),
        ("wrong-separator", "type skill\n Row; P/E: DX-4", "type skill\n Row; P/E:; DX-4"),
        (
            "wrong-separator",
            "type skill\n Swim; P/E\n Row; P/E; DX-4: Swim",
            "type skill\n Swim; P/E\n Row; P/E; DX-4: Swim-2",
        ),
        (
            "unknown-name",
            "type skill\n Row; P/E\n Pole; P/E; row-2",
            "type skill\n Row; P/E\n ROW; P/H\n Pole; P/E; row-2",
        ),
    ] {
        assert_eq!(safety(one_reading, rule), Some(Safety::Safe), "{one_reading}");
        assert_eq!(safety(two_readings, rule), Some(Safety::Unsafe), "{two_readings}");
    }
}
