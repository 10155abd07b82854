//! Editing the JSON, and what `rebuild` makes of it.

use serde_json::json;

use super::*;
use crate::testing::{assert_meaning_survives, example, lossless, normalized, rebuilt};

const ROPE: &str = "type equipment\n   Rope ;10 yards;5 , 2.50 ;;+ 1 ST Bonus,\\\r\n  *.5 HT Bonus; ;";

fn edited(pointer: &str, value: Value) -> Result<String, String> {
    let mut json = lossless(&alone(ROPE), FILE);
    *json["files"][0]["records"][2].pointer_mut(pointer).unwrap() = value;
    Ok(String::from_utf8_lossy(&rebuilt(&json)?[0].1).into_owned())
}

#[test]
fn an_edit_changes_that_value_and_nothing_else() {
    for (pointer, value, before, after) in [
        ("/name", json!("Long Cord"), "Rope", "Long Cord"),
        ("/price/cost", json!(120), ";5 ", ";120 "),
        ("/price/weight", json!(3), "2.50", "3.00"),
        ("/effects/0/amount", json!(-2), "+ 1", "- 2"),
        ("/effects/1/operation", json!("divide"), "*.5", "/.5"),
        ("/effects/1/name", json!("DX Bonus"), "HT", "DX"),
    ] {
        assert_eq!(edited(pointer, value).unwrap(), data(&ROPE.replace(before, after)));
    }
}

#[test]
fn each_value_is_held_once() {
    let json = lossless(&alone(ROPE), FILE).to_string();
    for value in ["Rope", "10 yards", "2.5", "ST Bonus"] {
        assert_eq!(json.matches(value).count(), 1, "{value} in {json}");
    }
}

#[test]
fn a_record_that_outgrows_its_layout_gets_the_canonical_one() {
    let expected = "type equipment\n  Rope; 10 yards; 5, 2.5; Climbing; +1 ST Bonus, *0.5 HT Bonus;";
    assert_eq!(edited("/skills", json!([{"name": "Climbing"}])).unwrap(), data(expected));
}

#[test]
fn values_that_the_format_cannot_hold_are_refused_with_their_line() {
    for (name, reason) in [
        ("A;B", "cannot hold"),
        ("A\ntype skill", "cannot hold"),
        ("* A", "cannot hold"),
        ("A€", "no character `€`"),
        ("A\x1A", "Ctrl-Z"),
    ] {
        let error = edited("/name", json!(name)).unwrap_err();
        assert!(error.starts_with("line 19: ") && error.contains(reason), "{error}");
    }
}

#[test]
fn paths_that_leave_the_output_folder_are_refused() {
    for path in ["../A.DTA", "/tmp/A.DTA", "a/../../A.DTA", "..\\A.DTA", "C:A.DTA", ""] {
        let mut json = normalized(&alone(ROPE), FILE);
        json["entities"][0]["source"]["file"] = json!(path);
        assert!(rebuilt(&json).unwrap_err().contains("inside the output folder"), "{path}");
    }
}

#[test]
fn entities_alone_are_enough_to_write_a_file() {
    let entity = json!({"format": "makechar", "kind": "skill", "name": "Judo", "source": {"file": "NEW.DTA"}, "difficulty": {"code": "P/H"}});
    let written = rebuilt(&json!({"schema_version": 1, "entities": [entity]})).unwrap();
    assert_eq!(written[0].1, data("\ntype skill\n  Judo; P/H;").replace('\n', "\r\n").as_bytes());
}

#[test]
fn normalized_json_keeps_the_meaning_of_the_examples() {
    for folder in ["makechar/saltmere", "makechar/broken"] {
        assert_meaning_survives(&example(folder).into_iter().collect(), ".");
    }
}
