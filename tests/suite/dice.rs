//! `roll` and `odds`, against vectors that were computed with icepool.

use serde_json::Value;

use crate::support::*;

fn vectors(group: &str) -> Vec<Value> {
    let mut all: Value = serde_json::from_str(include_str!("dice_vectors.json")).unwrap();
    std::mem::take(all[group].as_array_mut().unwrap())
}

#[test]
fn every_vector_holds() {
    for dialect in ["classic", "modern"] {
        for vector in vectors(dialect) {
            let (spec, depth) =
                (vector["spec"].as_str().unwrap(), vector["explode_depth"].as_u64().unwrap_or(0).to_string());
            let odds =
                lorec(&["odds", spec, "--json", "--dialect", dialect, "--explode-depth", &depth]).json();
            for key in ["min", "max", "mean", "variance"] {
                assert_eq!(odds[key], vector[key], "{key} of {spec}");
            }
            for (value, chance) in vector["p"].as_object().unwrap() {
                assert_eq!(odds["p"][value].as_str().unwrap_or("0"), chance, "P({value}) of {spec}");
            }
        }
    }
}

#[test]
fn every_invalid_classic_specifier_is_refused_with_a_caret() {
    for spec in vectors("classic_invalid") {
        for verb in ["roll", "odds"] {
            let output = lorec(&[verb, spec.as_str().unwrap(), "--dialect", "classic"]);
            assert_eq!((output.status, output.stdout.as_str()), (1, ""), "{spec}");
            assert!(output.stderr.starts_with("error[") && output.stderr.contains('^'), "{}", output.stderr);
        }
    }
}

#[test]
fn the_histogram_fits_the_screen() {
    for spec in ["3d6", "100d100", "d%", "(3d6+2)*10", "10d10!", "1d1", "1d1000*1000000 - 1d2"] {
        let mut command = command(repository(), &["odds", spec]);
        command.env("COLUMNS", "60").env("LINES", "20");
        let shown = run(command).stdout;
        assert!(shown.contains('█') && shown.lines().count() < 20, "{shown}");
        assert!(shown.lines().all(|line| line.chars().count() <= 60), "{shown}");
    }
}

#[test]
fn rolls_as_json_can_be_repeated_from_their_seed() {
    let first = lorec(&["roll", "4d6kh3", "--count", "3", "--json"]).json();
    assert_eq!(
        lorec(&["roll", "4d6kh3", "--count", "3", "--json", "--seed", &first["seed"].to_string()]).json(),
        first
    );
    let roll = &first["rolls"][2];
    let kept = roll["dice"].as_array().unwrap().iter().filter(|die| die["kept"] == true);
    assert_eq!(kept.map(|die| die["value"].as_i64().unwrap()).sum::<i64>(), roll["total"]);
}

#[test]
fn a_dice_file_is_read_in_the_chosen_dialect() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("table.txt"), "1d6-1d6+1d6\r\nd20\r\n").unwrap();
    let lowest = |dialect| {
        lorec_in(folder.path(), &["convert", "table.txt", "--as", "dice", "--dialect", dialect]).json()["entities"][0]["min"].clone()
    };
    assert_eq!([lowest("classic"), lowest("modern")], [-11, -4]);
    assert_eq!(
        diagnostics(folder.path(), &["table.txt", "--as", "dice", "--dialect", "classic"])[1]["line"],
        2
    );
}

#[test]
fn a_specifier_with_blanks_needs_no_quotes() {
    let quoted = lorec(&["roll", "1d20 + 5 -1", "--seed", "3", "--json"]).json();
    assert_eq!(lorec(&["roll", "1d20", "+", "5", "-1", "--seed", "3", "--json"]).json(), quoted);
}

#[test]
fn a_contest_gives_the_three_chances() {
    let odds = lorec(&["odds", "1d4", "+", "1", "--beats", "1d4", "--json"]).json();
    assert_eq!(["win", "tie", "loss"].map(|key| &odds["beats"][key]), ["5/8", "3/16", "3/16"]);
    assert_eq!(odds["chance"], lorec(&["odds", "1d4+1 > 1d4", "--json"]).json()["p"]["1"]);
}

#[test]
fn a_roll_shows_labels_successes_and_what_a_list_drops() {
    let rolled = lorec(&["roll", "{1d{2}[fire], 1d{5}}kh1 + 2d{9}>=8", "--json"]).json();
    let roll = &rolled["rolls"][0];
    assert_eq!(roll["working"], "{([2] [fire]), [5]} + [9*, 9*]");
    assert_eq!(
        roll["dice"][0],
        serde_json::json!({"value": 2, "kept": false, "faces": [2], "label": "fire"})
    );
    assert_eq!([&roll["total"], &roll["dice"][3]["successes"]], [7, 1]);
}
