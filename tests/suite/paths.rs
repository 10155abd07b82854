//! Paths and patterns mean the same on every system.

use std::io;
use std::path::{Path, PathBuf};

use lorec::{EntryKind, Files, FolderEntry, MemoryFiles, Project};

use crate::support::*;

#[cfg(unix)]
#[test]
fn the_campaign_search_follows_linked_folders_and_ends() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("system/gameModes/Fen/miscinfo.lst", "ALLOWEDMODES:Fen\nDIESIZES:4,6\n"),
        ("data/book.pcc", "CAMPAIGN:Book\nGAMEMODE:Fen\nPRECAMPAIGN:1,Reed Tales\n"),
        ("shelf/reed.pcc", "CAMPAIGN:Reed Tales\nGAMEMODE:Fen\n"),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let is_pulled_in = || {
        let run = lorec_in(folder.path(), &["check", "data/book.pcc", "--output-format", "concise"]);
        run.stdout.contains("needs `Reed Tales`")
    };
    assert!(!is_pulled_in());
    symlink("../shelf", folder.path().join("data/linked")).unwrap();
    symlink("../data", folder.path().join("shelf/back")).unwrap();
    symlink(".", folder.path().join("shelf/again")).unwrap();
    assert!(is_pulled_in());
}

/// Opens a file in any letter case, as Windows and macOS do.
struct CaseBlind(MemoryFiles);

impl CaseBlind {
    fn stored(&self, path: &Path) -> PathBuf {
        let mut stored = PathBuf::new();
        for name in path {
            let entries = if stored.has_root() { self.0.list(&stored).unwrap() } else { Vec::new() };
            let own = entries.into_iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
            stored.push(own.map_or(name.to_owned(), |entry| entry.name));
        }
        stored
    }
}

impl Files for CaseBlind {
    fn current_folder(&self) -> &Path {
        self.0.current_folder()
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.0.kind(&self.stored(path))
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.0.read(&self.stored(path), limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        self.0.list(&self.stored(folder))
    }
}

fn findings(project: &Project) -> Vec<String> {
    let report = project.check().unwrap();
    let line =
        |found: &lorec::Diagnostic| format!("{}:{} {}", found.file(), found.start().line, found.rule());
    report.diagnostics().iter().map(line).collect()
}

#[test]
fn a_path_typed_in_another_letter_case_gives_the_same_findings() {
    let corpus = tree(&repository().join("corpus"));
    let files = CaseBlind(MemoryFiles::from_iter(corpus.clone()));
    let mut paths = std::collections::BTreeSet::new();
    for path in corpus.keys().filter(|path| path.starts_with("makechar")) {
        paths.extend(path.ancestors().filter(|path| path.iter().count() > 1));
    }
    let mut total = 0;
    for path in paths {
        if Project::new(&files, [path]).check().is_err() {
            continue;
        }
        let expected = findings(&Project::new(&files, [path]));
        for typed in [path.to_string_lossy().to_uppercase(), path.to_string_lossy().to_lowercase()] {
            assert_eq!(findings(&Project::new(&files, [&typed])), expected, "{typed}");
        }
        total += expected.len();
    }
    assert!(total > 0);
}

#[test]
fn a_campaign_typed_in_another_letter_case_keeps_its_errors() {
    let files = CaseBlind(MemoryFiles::from_iter([
        ("data/a/a.pcc", "CAMPAIGN:A\nGAMEMODE:35e\nPCC:@/b/b.pcc\n"),
        ("data/b/b.pcc", "CAMPAIGN:B\nGAMEMODE:35e\nEQUIPMENT:@/b/gear.lst\n"),
        ("data/b/gear.lst", "Rope\tCOST:much\n"),
        ("system/gameModes/35e/miscinfo.lst", ""),
    ]));
    let expected = findings(&Project::new(&files, ["data/b"]));
    assert!(expected.iter().any(|found| found.starts_with("data/b/gear.lst:1")), "{expected:?}");
    assert_eq!(findings(&Project::new(&files, ["data/B"])), expected);
    assert_eq!(findings(&Project::new(&files, ["data/B", "DATA/b/GEAR.LST"])), expected);
    assert_eq!(findings(&Project::new(&files, ["data/b"]).pcgen_root("/DATA/..")), expected);
}

fn reported(folder: &Path, args: &[&str]) -> Vec<String> {
    diagnostics(folder, args).iter().map(|found| found["file"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn wildcards_are_expanded_where_the_shell_has_not() {
    let folder = folder_with(&["a.dice", "B.DICE", "._a.dice", "[old]/c.dice"].map(|name| (name, "3d6+\n")));
    assert_eq!(reported(folder.path(), &["*.dice"]), ["B.DICE", "a.dice"]);
    assert_eq!(reported(folder.path(), &["[old]/?.dice"]), ["[old]/c.dice"]);
    let output = lorec_in(folder.path(), &["check", "*.lst"]);
    assert!(output.status == 2 && output.stderr.contains("cannot open `*.lst`"), "{}", output.stderr);
}

#[test]
fn a_pattern_can_make_an_exception() {
    let with = |config: &str| {
        let mut files =
            Vec::from(["a.dice", "keep.dice", "old/b.dice", "old/c.dice"].map(|name| (name, "3d6+\n")));
        files.push(("lorec.toml", config));
        reported(folder_with(&files).path(), &[])
    };
    assert_eq!(with("exclude = ['*.dice', '!keep.dice']"), ["keep.dice"]);
    assert_eq!(with("exclude = ['!keep.dice', '*.dice']"), [""; 0]);
    assert_eq!(with(r"exclude = ['./OLD/', '!old\b.dice']"), ["a.dice", "keep.dice", "old/b.dice"]);
    assert_eq!(
        with("[per-path-ignores]\n'*.dice' = ['dice-syntax']\n'!keep.dice' = ['dice-syntax']"),
        ["keep.dice"]
    );
    assert_eq!(with("exclude = ['[a']"), ["lorec.toml"]);
}

#[test]
fn new_writes_no_name_that_windows_keeps_for_a_device() {
    let folder = tempfile::tempdir().unwrap();
    for args in [
        &["campaign", "aux"][..],
        &["genre", "Con"],
        &["campaign", "Com1", "-o", "mine"],
        &["pokegame", "N U L"],
    ] {
        let output = lorec_in(folder.path(), &[&["new"], args].concat());
        assert!(output.status == 2 && output.stderr.contains("Windows"), "{args:?}: {}", output.stderr);
    }
    assert!(tree(folder.path()).is_empty());
    assert_eq!(lorec_in(folder.path(), &["new", "campaign", "Auxiliaries"]).status, 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_unicode_survives_a_lossless_round_trip() {
    use std::os::unix::ffi::OsStrExt;

    let name = |bytes| std::ffi::OsStr::from_bytes(bytes);
    let folder = folder_with(&[(name(b"caf\xE9.dice"), "3d6\n"), (name(b"caf\xE8.dice"), "2d4\n")]);
    assert_eq!(tree(round_trip(folder.path(), &["--lossless"]).path()), tree(folder.path()));
    assert!(lorec_in(folder.path(), &["convert", "."]).stderr.contains("bytes that are not Unicode"));
}
