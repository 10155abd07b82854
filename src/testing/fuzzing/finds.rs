//! Keeps the targets working, and replays what they have found.

use super::{Target, activities};

#[test]
fn each_target_accepts_its_first_file_in_every_activity() {
    for name in Target::NAMES {
        let target = Target::named(name);
        for seed in target.seeds().iter().take(activities::ALL.len()) {
            target.run(seed);
        }
    }
    assert!(Target::dictionary().contains(&"COST:".to_owned()));
}

#[test]
fn formatting_leaves_an_event_of_unknown_type_alone() {
    let events = "VERSION=1\nBEGIN EVENTS\nEVENT=1\nEVENTTYPE\n4\nEND EVENT\nEND EVENTS\n";
    activities::format(&Target::named("pokegame").with("reed/hut.evt", events.as_bytes()), "reed/hut.evt");
}

#[test]
fn formatting_leaves_tables_alone_when_their_rows_are_a_guess() {
    let whole = include_str!("../../../corpus/cgu/DATA.CGU");
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    let cut = [&lines[..354], &lines[lines.len() - 52..]].concat().concat();
    let files = crate::testing::files(&[("DATA.CGU", cut)]);
    assert!(crate::Project::new(&files, ["."]).tidy().unwrap().0.is_empty());
}

#[test]
fn formatting_never_makes_a_file_pass_for_another_encoding_or_for_binary_data() {
    for (name, bytes) in [("a.dice", &b"\0\t\x002"[..]), ("A.DTA", b"type bonus\n Luck\n\0")] {
        activities::format(&crate::testing::files(&[(name, bytes)]), name);
    }
}
