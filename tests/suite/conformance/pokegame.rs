use serde_json::{Value, json};

use super::shared;
use crate::pokegame::{assert_tiled_agrees, effects};
use crate::support::{diagnostics, lorec_in, round_trip, tree, tree_without_bitmaps};

#[test]
#[ignore = "needs the shared data"]
fn the_sample_is_clean_and_rebuilds_to_the_same_bytes() {
    let sample = shared("samples/pokegame");
    assert_eq!(diagnostics(&sample, &["gameindex.txt"]), [Value::Null; 0]);
    for flags in [&["--lossless"][..], &[]] {
        assert!(tree(round_trip(&sample, flags).path()) == tree_without_bitmaps(&sample), "{flags:?}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn the_sample_can_be_played_to_its_end() {
    let turns = [
        ("6", ""),
        ("1", "text"),
        ("4", "item flag"),
        ("4", ""),
        ("trail:5", ""),
        ("cove:5", "text item flag flag"),
        ("5", ""),
        ("2", "teleport"),
        ("2", "text"),
        ("3", ""),
        ("1", "teleport"),
        ("3", "teleport"),
        ("2", "text battle text flag"),
        ("2", "text"),
        ("3", "flag text"),
        ("4", "item flag rest flag"),
        ("4", ""),
        ("5", "text item flag text"),
        ("5", "text"),
        ("lamp:2", ""),
        ("3", "text rest flag flag text teleport"),
        ("6", "text"),
    ];
    let args = [&["eval", "events", "gameindex.txt", "--json"][..], &turns.map(|turn| turn.0)].concat();
    let played = lorec_in(&shared("samples/pokegame"), &args).json();
    assert_eq!(effects(&played), turns.map(|turn| turn.1));
    assert_eq!(
        played["turns"][20]["effects"][2],
        json!({"effect": "flag", "counter": 512, "from": 2, "to": 0})
    );
    assert_eq!(played["items"][2], json!({"category": 3, "number": 1, "count": 2}));
}

#[test]
#[ignore = "needs the shared data"]
fn the_trail_has_the_documented_odds() {
    let odds =
        lorec_in(&shared("samples/pokegame"), &["generate", "lantern/trail.map", "--odds", "--json"]).json();
    let row = |odds: &Value| json!([odds["species"], odds["chance"], odds["per_step"]]);
    assert_eq!(
        Value::from_iter(odds["odds"].as_array().unwrap().iter().map(row)),
        json!([
            [16, "1/2", "1/20"],
            [19, "7/20", "7/200"],
            [161, "1/10", "1/100"],
            [43, "1/25", "1/250"],
            [25, "1/100", "1/1000"]
        ])
    );
}

#[test]
#[ignore = "needs the shared data and tmxrasterizer"]
fn tiled_draws_the_sample_as_we_do() {
    assert_tiled_agrees(&shared("samples/pokegame"), 3);
}

#[test]
#[ignore = "needs the shared data"]
fn the_deadlock_is_one_impossible_check() {
    let found = diagnostics(
        &shared("samples/faults/pokegame-deadlock"),
        &["gameindex.txt", "--ignore", "endless-item,missing-key"],
    );
    let outline = |found: &Value| json!([found["rule"], found["file"], found["line"]]);
    assert_eq!(
        Value::from_iter(found.iter().map(outline)),
        json!([["impossible-check", "isle/town.evt", 10]])
    );
}
