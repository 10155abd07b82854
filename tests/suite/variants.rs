//! Each example project, saved as people really save files, gives the same result or names the cause.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

/// Each with a word of its text to put an accent into.
const PROJECTS: &[(&str, &str)] = &[
    ("makechar/saltmere", "Ferry Pass"),
    ("pcgen", "Never rusts"),
    ("cgu", "TRAPPER"),
    ("pokegame", "Angler"),
    ("dice", "draught"),
];

type Tree = BTreeMap<PathBuf, Vec<u8>>;
type Save = fn(&str) -> Vec<u8>;

const SAVES: &[(&str, Save)] = &[
    ("LF", |text| text.into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("BOM", |text| format!("\u{FEFF}{text}").into()),
    ("UTF-16", |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("UTF-16, big-endian", |text| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
    }),
    ("Ctrl-Z", |text| format!("{text}\x1A").into()),
    ("no final line end", |text| text.trim_end_matches('\n').into()),
    ("blank lines at the end", |text| format!("{text}\n \n\n").into()),
    ("trailing blanks", |text| text.replace('\n', " \n").into()),
];

/// The findings that may name a variant as their cause.
const CAUSES: &[&str] =
    &["foreign-encoding", "byte-order-mark", "invalid-encoding", "bare-line-feed", "stray-continuation"];

fn text_of(bytes: &[u8]) -> Option<String> {
    let text =
        str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned);
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\x1A', ""))
}

fn resaved(project: &str, save: impl Fn(&str) -> Vec<u8>) -> Tree {
    let mut files = tree(&repository().join("corpus").join(project));
    for bytes in files.values_mut() {
        *bytes = text_of(bytes).map_or_else(|| bytes.clone(), |text| save(&text));
    }
    files
}

/// The entities without their places, and the rules that fired.
fn result(files: &Tree, flags: &[&str]) -> (Vec<Value>, BTreeSet<String>) {
    let inner = Path::new("My Games (é) 2");
    let folder = folder_with(&Vec::from_iter(files.iter().map(|(path, bytes)| (inner.join(path), bytes))));
    let mut entities =
        lorec_in(folder.path(), &[&["convert", "."], flags].concat()).json()["entities"].take();
    let entities = entities.as_array_mut().unwrap();
    entities.iter_mut().for_each(|entity| entity["source"] = Value::Null);
    let mut found = diagnostics(folder.path(), flags);
    // PCGen refuses such a line in two files of a game mode, and the message names that cause.
    found.retain(|found| {
        !found["message"].as_str().unwrap().contains("takes a line of spaces or tabs for data")
    });
    let rules = found.into_iter().map(|found| found["rule"].as_str().unwrap().to_owned());
    (std::mem::take(entities), rules.collect())
}

#[track_caller]
fn assert_alike(clean: &(Vec<Value>, BTreeSet<String>), variant: &Tree, flags: &[&str], what: &str) {
    let (entities, rules) = result(variant, flags);
    let difference = entities.iter().zip(&clean.0).find(|(own, other)| own != other);
    assert!(difference.is_none() && entities.len() == clean.0.len(), "{what}: {difference:?}");
    let new = Vec::from_iter(rules.difference(&clean.1).filter(|rule| !CAUSES.contains(&rule.as_str())));
    assert!(new.is_empty(), "{what}: {new:?}");
}

#[test]
fn line_ends_marks_and_blanks_change_no_entity() {
    for (project, _) in PROJECTS {
        let clean = result(&resaved(project, |text| text.into()), &[]);
        assert!(!clean.0.is_empty());
        for (name, save) in SAVES.iter().filter(|(name, _)| (*project, *name) != ("pcgen", "trailing blanks"))
        {
            assert_alike(&clean, &resaved(project, save), &[], &format!("{project}, {name}"));
        }
    }
}

#[test]
fn a_blank_after_a_lone_pcgen_name_is_named_as_the_cause() {
    let folder = folder_with(&Vec::from_iter(resaved("pcgen", |text| text.replace('\n', " \n").into())));
    let messages =
        Vec::from_iter(diagnostics(folder.path(), &[]).iter().map(|found| found["message"].clone()));
    assert_eq!(messages, ["unknown domain `Tides`; it is defined as `Tides `, and PCGen keeps the blank"]);
}

#[test]
fn accents_mean_the_same_in_each_code_page() {
    for (project, word) in PROJECTS {
        let accented = |text: &str| text.replace(word, &format!("{word}é"));
        let clean = result(&resaved(project, |text| accented(text).into()), &[]);
        assert!(*project == "dice" || Value::from(clean.0.clone()).to_string().contains(&format!("{word}é")));
        for (page, [e_acute, i_diaeresis]) in [("cp437", [0x82, 0x8B]), ("windows-1252", [0xE9, 0xEF])] {
            let byte = |c: char| {
                if c == 'é' {
                    e_acute
                } else if c == 'ï' {
                    i_diaeresis
                } else {
                    c as u8
                }
            };
            let variant = resaved(project, |text| accented(text).chars().map(byte).collect());
            assert_alike(&clean, &variant, &["--encoding", page], &format!("{project}, {page}"));
        }
    }
}

#[test]
fn file_names_may_be_in_either_letter_case() {
    for (project, _) in PROJECTS {
        let files = resaved(project, |text| text.into());
        let count = |files: &Tree| {
            let (entities, rules) = result(files, &[]);
            (entities.len(), Vec::from_iter(rules.into_iter().filter(|rule| rule != "file-name-case")))
        };
        for case in [str::to_lowercase, str::to_uppercase] {
            let rename = |(path, bytes): (&PathBuf, &Vec<u8>)| {
                (path.with_file_name(case(path.file_name().unwrap().to_str().unwrap())), bytes.clone())
            };
            assert_eq!(count(&files.iter().map(rename).collect()), count(&files), "{project}");
        }
    }
}
