//! A write that fails leaves each file wholly old or wholly new.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::*;

type Tree = BTreeMap<PathBuf, Vec<u8>>;

const BLOCK_BYTES: usize = 512;
const FILES: usize = 4;

/// As on a full disk, a write past that many blocks of a file fails.
fn with_room_for(blocks: usize, folder: &Path, args: &[&str]) -> Output {
    let mut shell = std::process::Command::new("sh");
    let script = format!("trap '' XFSZ && ulimit -f {blocks} && exec \"$@\"");
    shell.args(["-c", &script, "sh"]).arg(binary()).args(args).current_dir(folder);
    run(shell)
}

/// Each is larger than the one before, so that more room makes a later write the first to fail.
fn untidy_files() -> Tree {
    let file = |number: usize| {
        let entries = String::from_iter((0..number * 60).map(|n| format!("S{number}x{n};m/a;IQ-5\n")));
        (format!("{number}.DTA").into(), format!("type skill\ncategory All\n{entries}").into_bytes())
    };
    (1..=FILES).map(file).collect()
}

/// Gives the command more and more room. Returns how many files were new at each failure.
fn fail_each_write(old: &Tree, args: &[&str]) -> Vec<usize> {
    let attempt = |blocks| {
        let folder = folder_with(&Vec::from_iter(old));
        (with_room_for(blocks, folder.path(), args), tree(folder.path()))
    };
    let (new, mut progress) = (attempt(1 << 20).1, Vec::new());
    let largest = new.values().map(Vec::len).max().unwrap() / BLOCK_BYTES;
    for blocks in (0..largest).step_by(largest.div_ceil(16)) {
        let (output, now) = attempt(blocks);
        if now == new {
            break;
        }
        assert!(output.status == 2 && output.stderr.contains("cannot write"), "{}", output.stderr);
        assert!(old.keys().all(|path| now.contains_key(path)), "a file is gone");
        for (path, bytes) in &now {
            assert!([old, &new].iter().any(|whole| whole.get(path) == Some(bytes)), "{path:?} is in between");
        }
        progress.push(now.iter().filter(|(path, bytes)| old.get(*path) != Some(bytes)).count());
    }
    progress.dedup();
    progress
}

#[test]
fn fixing_formatting_and_rebuilding_stop_between_files() {
    let mut files = untidy_files();
    let each_in_turn = Vec::from_iter(0..FILES);
    assert_eq!(fail_each_write(&files, &["check", "--fix"]), each_in_turn);
    let json = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&json, lorec_in(folder_with(&Vec::from_iter(&files)).path(), &["convert", "."]).stdout)
        .unwrap();
    assert_eq!(fail_each_write(&files, &["rebuild", json.path().to_str().unwrap(), "-o", "."]), each_in_turn);
    for bytes in files.values_mut() {
        *bytes = format!("GURPS data file\n{}", str::from_utf8(bytes).unwrap().replace("m/a", "M/A")).into();
    }
    assert_eq!(fail_each_write(&files, &["fmt"]), each_in_turn);
}

#[test]
fn a_single_output_keeps_its_old_content() {
    let mut files = untidy_files();
    files.insert("out".into(), b"old".into());
    for format in ["json", "sqlite"] {
        assert_eq!(fail_each_write(&files, &["convert", ".", "--to", format, "-o", "out"]), [0]);
    }
    let mut files = tree(&repository().join("corpus/cgu"));
    files.retain(|path, _| path.extension().is_some_and(|extension| extension == "CGU"));
    assert_eq!(fail_each_write(&files, &["roster", "age", "CHRCTRS.CGU"]), [0]);
}

#[test]
fn rebuild_writes_nothing_if_a_path_or_a_value_cannot_be_written() {
    let json = lorec(&["convert", "corpus", "--lossless"]).stdout;
    for (old, new, reason) in [
        ("dice/table.dice", "../table.dice", "inside the output folder"),
        ("dice/table.dice", "cgu/DATA.CGU/table.dice", "both a file and a folder"),
        ("dice/table.dice", "cgu", "both a file and a folder"),
        ("Ferry Pass", "Ferry; Pass", "cannot hold"),
        ("Ferry Pass", "Ferry €", "code page 437"),
        ("Never rusts", "Never\\trusts", "cannot hold"),
        ("TRAPPER", "TRAP\\\"PER", "cannot hold"),
        ("Old Gruk", "Old Gruk of the Long Marsh", "20 characters"),
        ("He pays well.", "END TEXT", "cannot hold"),
    ] {
        let folder = folder_with(&[("in/all.json", json.replace(old, new))]);
        let output = lorec_in(folder.path(), &["rebuild", "in/all.json", "-o", "out"]);
        assert!(output.status == 2 && output.stderr.contains(reason), "{new}: {}", output.stderr);
        assert_eq!(tree(folder.path()).len(), 1, "{new}");
    }
}
