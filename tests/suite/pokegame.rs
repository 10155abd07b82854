use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

const PROJECT: &str = "corpus/pokegame";
const MARSH: &str = "corpus/pokegame/reed/marsh.map";

/// What each turn did, by the names of its effects.
pub fn effects(played: &Value) -> Vec<String> {
    let names = |turn: &Value| {
        Vec::from_iter(
            turn["effects"].as_array().unwrap().iter().map(|effect| effect["effect"].as_str().unwrap()),
        )
        .join(" ")
    };
    played["turns"].as_array().unwrap().iter().map(names).collect()
}

#[test]
fn events_change_what_later_events_do() {
    let played =
        lorec(&["eval", "events", PROJECT, "hut:2", "marsh:3,3,4,4,2,2,2,3", "hut:3", "hut:3", "--json"]);
    let script = "text item flag rest teleport";
    assert_eq!(
        effects(&played.json()),
        [
            "",
            "text battle text flag",
            "text",
            "item flag",
            "",
            "teleport",
            "text item flag text",
            "text",
            script,
            script,
            ""
        ]
    );
}

#[test]
fn text_is_broken_into_lines_and_pages() {
    let played = lorec(&["eval", "events", PROJECT, "1", "--player", "Ada", "--json"]).json();
    assert_eq!(
        played["turns"][0]["effects"][0]["pages"],
        json!([
            [
                "Hello, Ada. The warden has lost his key ",
                "somewhere in the reeds.",
                "Bring it back, and show that you can bat",
                "tle."
            ],
            ["He pays well."]
        ])
    );
}

#[test]
fn what_cannot_be_run_is_refused() {
    for (args, reason) in [
        (&["eval", "events", PROJECT, "9"][..], "there is no event 9"),
        (&["eval", "events", PROJECT, "hutt.map:1"], "did you mean `hut.map`"),
        (&["generate", "corpus/pokegame/reed/hut.map"], "turns wild encounters off"),
    ] {
        let output = lorec(args);
        assert!(output.status == 1 && output.stderr.contains(reason), "{}", output.stderr);
    }
    assert_eq!(lorec(&["generate", MARSH, "--race", "elf"]).status, 2);
}

#[test]
fn seeded_encounters_follow_the_exact_odds() {
    for choice in [["--time", "05:59"], ["--method", "headbutt"], ["--method", "old-rod"]] {
        let run =
            |flags: &[&str]| lorec(&[&["generate", MARSH, "--json"], &choice[..], flags].concat()).json();
        let met = run(&["--seed", "1", "--count", "20000"]);
        for odds in run(&["--odds"])["odds"].as_array().unwrap() {
            let count = met["encounters"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|one| one["species"] == odds["species"])
                .count();
            assert!(
                (count as f64 / 20000.0 - odds["probability"].as_f64().unwrap()).abs() < 0.012,
                "{choice:?}: {odds}"
            );
        }
    }
}

/// Exports a project, and compares each map as Tiled draws it with our own picture of it without events.
pub fn assert_tiled_agrees(project: &Path, maps: usize) {
    let (out, bare) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (path, bytes) in tree(project) {
        let has_events = String::from_utf8_lossy(&bytes).contains("BEGIN EVENTS");
        let none = b"VERSION=1\nBEGIN EVENTS\nIMAGES=0\nEVENTCOUNT=0\nEND EVENTS\n".to_vec();
        std::fs::create_dir_all(bare.path().join(&path).parent().unwrap()).unwrap();
        std::fs::write(bare.path().join(path), if has_events { none } else { bytes }).unwrap();
    }
    for (from, target) in [(project, "tiled"), (bare.path(), "png")] {
        let output = lorec_in(from, &["convert", ".", "--to", target, "-o", out.path().to_str().unwrap()]);
        assert_eq!(output.status, 0, "{}", output.stderr);
    }
    let exported: Vec<_> =
        tree(out.path()).into_keys().filter(|path| path.extension().unwrap() == "tmj").collect();
    assert_eq!(exported.len(), maps);
    for map in exported.iter().map(|map| out.path().join(map)) {
        let drawn = out.path().join("drawn.png");
        let mut tiled = Command::new("tmxrasterizer");
        tiled.env("QT_QPA_PLATFORM", "offscreen").args(["--hide-layer", "events"]).args([&map, &drawn]);
        assert_eq!(run(tiled).status, 0);
        let [theirs, ours] =
            [drawn, map.with_extension("png")].map(|path| image::open(path).unwrap().into_rgba8());
        assert!(theirs == ours, "{}", map.display());
    }
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn tiled_draws_the_examples_as_we_do() {
    assert_tiled_agrees(&repository().join(PROJECT), 2);
    assert_tiled_agrees(&repository().join("corpus/pokegame-variants"), 2);
}

#[test]
fn a_tiled_map_has_its_tiles_events_and_images() {
    let out = tempfile::tempdir().unwrap();
    assert_eq!(lorec(&["convert", MARSH, "--to", "tiled", "-o", out.path().to_str().unwrap()]).status, 0);
    let files = tree(out.path());
    let names: Vec<_> = files.keys().map(|path| path.to_str().unwrap()).collect();
    assert_eq!(names, ["chest.png", "marsh.tiles.png", "marsh.tmj", "warden.png"]);
    let map: Value = serde_json::from_slice(&files[Path::new("marsh.tmj")]).unwrap();
    assert_eq!(
        map["tilesets"][0]["tiles"][3]["properties"][0],
        json!({"name": "terrain", "type": "string", "value": "water"})
    );
    let door = &map["layers"][1]["objects"][1];
    assert_eq!([&door["type"], &door["x"], &door["y"]], [&json!("teleport"), &json!(93), &json!(62)]);
}

/// A copy of the example in which the marsh has a tile that does not exist.
fn with_unknown_tile() -> tempfile::TempDir {
    let folder = copy_of(&repository().join(PROJECT));
    let array = folder.path().join("reed/marsh.arr");
    let mut text = std::fs::read_to_string(&array).unwrap();
    let last_number = text.rfind(|c: char| c.is_ascii_digit()).unwrap();
    text.insert_str(last_number, "99");
    std::fs::write(array, text).unwrap();
    folder
}

#[test]
fn an_ignored_error_is_ignored_by_every_command() {
    let folder = with_unknown_tile();
    let run = |line: &str| lorec_in(folder.path(), &line.split(' ').collect::<Vec<_>>());
    let judging = ["check .", "convert .", "convert . --to png -o png", "convert . --to tiled -o tiled"];
    let playing = ["generate . --seed 1", "eval events . 1"];
    for line in judging {
        assert_eq!(run(line).status, 1, "{line}");
    }
    for line in playing {
        assert!(run(line).stderr.contains("unknown-tile"), "{line}");
    }
    std::fs::write(folder.path().join("lorec.toml"), "ignore = [\"unknown-tile\"]\n").unwrap();
    for line in judging.into_iter().chain(playing) {
        let output = run(line);
        assert!(output.status == 0 && !output.stderr.contains("unknown-tile"), "{line}: {}", output.stderr);
    }
}

#[test]
fn a_command_for_one_map_names_the_other_files_that_have_errors() {
    let folder = with_unknown_tile();
    for line in
        ["convert reed/marsh.map --to png -o png", "eval events reed/marsh.map 1", "generate reed/marsh.map"]
    {
        let output = lorec_in(folder.path(), &line.split(' ').collect::<Vec<_>>());
        assert!(output.stderr.contains("`reed/marsh.arr` has errors"), "{line}: {}", output.stderr);
    }
}

#[test]
fn a_walkthrough_can_be_replayed() {
    for path in [PROJECT, "corpus/pokegame/reed/hut.map"] {
        let way = lorec(&["eval", "walkthrough", path, "hut.evt:2", "--json"]).json();
        let replay = way["replay"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let played =
            lorec(&Vec::from_iter(["eval", "events", path, "--json"].into_iter().chain(replay))).json();
        assert_eq!(effects(&played), ["item flag", "teleport", "text item flag text"]);
        assert_eq!(way["legs"][2]["effects"], played["turns"][2]["effects"]);
    }
}

#[test]
fn show_finds_a_map_and_a_trainer_by_their_names() {
    assert!(lorec(&["show", "reed marsh", MARSH]).stdout.starts_with("map marsh.map\n"));
    assert!(lorec(&["show", "angler", PROJECT]).stdout.starts_with("event marsh.evt:3\n"));
    assert!(lorec(&["show", "Anglr", PROJECT]).stderr.contains("did you mean `Angler`"));
}
