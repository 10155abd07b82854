//! Inputs for property tests.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..Config::default() }
}

/// `original` with a few stretches cut out or replaced by one of `fragments`.
pub fn damaged(original: Vec<u8>, fragments: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
    let insertion = prop_oneof![
        8 => proptest::sample::select(fragments).prop_map(|fragment| fragment.as_bytes().to_vec()),
        1 => proptest::collection::vec(any::<u8>(), 0..3),
    ];
    proptest::collection::vec((any::<Index>(), 0..6usize, insertion), 1..12).prop_map(move |edits| {
        let mut bytes = original.clone();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + removed).min(bytes.len()), inserted);
        }
        bytes
    })
}

/// Text made only of `fragments`, which reaches far more of a grammar than random bytes do.
pub fn jumble(fragments: &'static [&'static str]) -> impl Strategy<Value = String> {
    proptest::collection::vec(proptest::sample::select(fragments), 0..40).prop_map(|parts| parts.concat())
}

/// `text` as people really save it, each with a description.
pub fn ways_of_saving(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let unix = text.replace("\r\n", "\n").replace('\x1A', "");
    let dos = unix.replace('\n', "\r\n");
    vec![
        ("LF", unix.clone().into()),
        ("CRLF", dos.clone().into()),
        ("CR", unix.replace('\n', "\r").into()),
        ("no final line end", dos.trim_end_matches(['\r', '\n']).into()),
        ("Ctrl-Z", format!("{dos}\x1A").into()),
        ("BOM", format!("\u{FEFF}{dos}").into()),
        ("UTF-16", format!("\u{FEFF}{dos}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("trailing blanks", unix.replace('\n', "  \n").into()),
    ]
}
