//! `lorec generate` and `lorec roster`.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Output, command, diagnostics, lorec, lorec_in, repository, run, tree};

fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in tree(&repository().join("corpus/cgu")) {
        fs::write(folder.path().join(name.to_string_lossy().to_lowercase()), bytes).unwrap();
    }
    folder
}

/// With the roster that lorec 0.1.0 wrote, as `old.cgu`.
fn scratch_with_old_roster() -> tempfile::TempDir {
    let folder = scratch();
    fs::copy(repository().join("tests/releases/0.1.0/roster.cgu"), folder.path().join("old.cgu")).unwrap();
    folder
}

fn words(folder: &Path, line: &str) -> Output {
    lorec_in(folder, &line.split(' ').collect::<Vec<_>>())
}

fn answered(folder: &Path, line: &str, answers: &str) -> Output {
    fs::write(folder.join("answers"), answers).unwrap();
    let mut command = command(folder, &line.split(' ').collect::<Vec<_>>());
    command.stdin(fs::File::open(folder.join("answers")).unwrap());
    run(command)
}

#[test]
fn fixed_choices_are_kept_and_a_seed_repeats() {
    let line = "generate corpus/cgu --race elf --class fighter/thief --alignment cn --sex f --level 3 --name Ash --count 5 --seed 2 --json";
    let json = words(repository(), line).json();
    assert_eq!(json, words(repository(), line).json());
    for character in json["characters"].as_array().unwrap() {
        let shown = ["name", "race", "class", "alignment", "sex", "level"]
            .map(|key| character[key].to_string())
            .join(" ");
        assert_eq!(shown, r#""Ash" "ELF" "FIGHTER/THIEF" "CHAOTIC NEUTRAL" "female" 3"#);
    }
}

#[test]
fn hopeless_requests_end_with_a_reason() {
    for (flags, reason) in [
        ("--minimums 18,18,18,18,18,18", "passes these minimums"),
        ("--method 4 --class paladin --max-tries 50 --seed 1", "none of 50 sets"),
        ("--race elff", "did you mean `ELF`?"),
    ] {
        let output = words(repository(), &format!("generate corpus/cgu/DATA.CGU --json {flags}"));
        assert_eq!((output.status, output.stdout.as_str()), (1, ""));
        assert!(output.stderr.contains(reason), "{}", output.stderr);
    }
}

#[test]
fn only_unreadable_tables_stop_generation() {
    let folder = scratch();
    let text = fs::read_to_string(folder.path().join("data.cgu")).unwrap();
    for (slip, status, said) in [("11,10,0", 0, "has 1 error"), ("9,10", 1, "have 2 values, expected 3")] {
        fs::write(folder.path().join("data.cgu"), text.replace("\n9,10,0", &format!("\n{slip}"))).unwrap();
        let output = words(folder.path(), "generate data.cgu");
        assert!(output.status == status && output.stderr.contains(said), "{}", output.stderr);
    }
}

#[test]
fn each_roster_command_touches_only_its_own_slot() {
    let folder = scratch();
    let slots = || {
        fs::read(folder.path().join("chrctrs.cgu"))
            .unwrap()
            .chunks(300)
            .map(<[u8]>::to_vec)
            .collect::<Vec<_>>()
    };
    for (line, slot) in [
        ("roster edit . bran dex=17 alignment=NG", 1),
        ("roster dual-class . 1 thief", 1),
        ("roster award . wick 20000", 5),
        ("roster bard . wick", 5),
        ("roster add . name=Newt race=gnome", 7),
        ("roster import . . dame", 8),
        ("roster delete . 2", 2),
        ("generate . --append chrctrs.cgu", 9),
    ] {
        let (before, output) = (slots(), words(folder.path(), line));
        assert_eq!(output.status, 0, "{line}: {}", output.stderr);
        let changed: Vec<_> = (1..)
            .zip(slots())
            .filter(|(at, record)| before.get(at - 1) != Some(record))
            .map(|(at, _)| at)
            .collect();
        assert_eq!(changed, [slot], "{line}");
    }
    assert_eq!(words(folder.path(), "roster age . --json").json()["characters"][0]["age"], 20);
    assert_eq!(words(folder.path(), "check --deny-warnings").status, 0);
}

#[test]
fn a_refused_change_writes_nothing() {
    let folder = scratch();
    let before = tree(folder.path());
    for line in [
        "roster edit . 1 str=17 name=A_name_that_is_much_too_long",
        "roster delete . 3",
        "generate . --count 200 --append chrctrs.cgu",
        "roster add data.cgu",
    ] {
        assert_eq!(words(folder.path(), line).status, 1, "{line}");
        assert!(tree(folder.path()) == before, "{line}");
    }
}

#[test]
fn the_dialogue_goes_back_and_saves() {
    let folder = scratch();
    let line = "generate . --interactive --method 3 --seed 3 --append new.cgu --json";
    let output = answered(
        folder.path(),
        line,
        "classes\nraces\n\nhuman\nback\ndwarf\npaladin\nfighter\nLG\nmale\ny\nPat\nDurn\n\n\n",
    );
    assert!(
        output.stderr.contains("`PALADIN` is not open") && output.stderr.contains("DWARF: FIGHTER"),
        "{}",
        output.stderr
    );
    let stored = words(folder.path(), "roster show new.cgu durn --json").json();
    assert_eq!(stored["characters"][0]["race"], "DWARF");
    assert_eq!(stored["characters"][0]["abilities"], output.json()["characters"][0]["abilities"]);
    assert_eq!(answered(folder.path(), "generate . --interactive", "1 2 3\n").status, 1);
}

#[test]
fn descriptions_follow_the_sheet() {
    let output = lorec(&["roster", "show", "corpus/cgu", "2", "--descriptions"]);
    assert!(output.stdout.contains("They plant oaks") && !output.stdout.contains("Short-lived"));
}

#[test]
fn diff_sees_what_a_sheet_leaves_out() {
    for (change, line) in [
        ("encumbrance=77", "encumbrance of 77"),
        ("attack_modes=2", "psionic powers"),
        ("shares=110,5", "unused class 2"),
    ] {
        let (old, new) = (scratch(), scratch());
        assert_eq!(words(new.path(), &format!("roster edit . Brannoc {change}")).status, 0);
        let shown = lorec_in(new.path(), &["diff", old.path().to_str().unwrap(), "."]).stdout;
        assert!(shown.contains("Brannoc") && shown.contains(line), "{shown}");
    }
}

#[test]
fn generate_mentions_only_what_the_configuration_reports() {
    let folder = scratch();
    let data = folder.path().join("data.cgu");
    fs::write(&data, fs::read_to_string(&data).unwrap().replacen("7,0,11,0", "7,0,16,0", 1)).unwrap();
    assert!(words(folder.path(), "generate . --seed 1").stderr.contains("1 error"));
    assert!(words(folder.path(), "roster list .").stderr.contains("1 error"));
    fs::write(folder.path().join("lorec.toml"), "ignore = [\"value-out-of-range\"]\n").unwrap();
    assert_eq!(words(folder.path(), "generate . --seed 1").stderr, "");
    assert_eq!(words(folder.path(), "roster list .").stderr, "");
}

#[test]
fn a_change_of_class_rolls_only_missing_hit_points_unless_asked() {
    let folder = scratch();
    let classes = |line: &str| words(folder.path(), line).json()["characters"][0]["classes"].clone();
    let paladin = classes("roster edit . Brannoc class=paladin --seed 1 --json");
    assert_eq!((&paladin[0]["name"], &paladin[0]["hit_points"]), (&json!("PALADIN"), &json!([10, 7, 12])));
    let both = classes("roster edit . Brannoc class=cleric/thief --seed 1 --json");
    assert_eq!(both[0]["hit_points"], json!([10, 7, 12]));
    assert_eq!(both[1]["hit_points"].as_array().unwrap().len(), 3);
    let rerolled = classes("roster edit . Brannoc class=magic-user --reroll hit-points --seed 1 --json");
    assert!(rerolled[0]["hit_points"].as_array().unwrap().iter().all(|points| points.as_i64() <= Some(6)));
}

#[test]
fn a_roster_of_the_release_is_edited_in_its_own_layout() {
    let folder = scratch_with_old_roster();
    let size = || fs::read(folder.path().join("old.cgu")).unwrap().len();
    let output = words(folder.path(), "roster award old.cgu Maelis 2000 --json");
    assert_eq!(output.json()["characters"][0]["classes"][1]["experience"], 23_501);
    assert_eq!((&output.json()["characters"][0]["hit_points"], size()), (&json!(33), 8 * 267));
    assert!(output.stderr.contains("CGU and FRP cannot read"), "{}", output.stderr);
    assert_eq!(words(folder.path(), "generate . --append old.cgu").status, 0);
    assert_eq!(size(), 9 * 267);
    let refused = words(folder.path(), "roster edit old.cgu Maelis armor_class=3");
    assert!(refused.status == 1 && refused.stderr.contains("roster import"), "{}", refused.stderr);
}

#[test]
fn import_moves_everyone_between_the_layouts() {
    let folder = scratch_with_old_roster();
    let summary = |file: &str| {
        let json = words(folder.path(), &format!("roster list {file} --json")).json();
        let keys =
            ["name", "class", "level", "dual_class", "abilities", "strength_percent", "hit_points", "coins"];
        let characters = json["characters"].as_array().unwrap().iter();
        Vec::from_iter(characters.map(|character| keys.map(|key| character[key].clone())))
    };
    for (line, file, length) in [
        ("roster import new.cgu old.cgu", "new.cgu", 300),
        ("roster import back.cgu new.cgu --record-length 267", "back.cgu", 267),
    ] {
        assert_eq!(words(folder.path(), line).status, 0, "{line}");
        assert_eq!(fs::read(folder.path().join(file)).unwrap().len(), 7 * length);
        assert_eq!(summary(file), summary("old.cgu"));
    }
    assert_eq!(words(folder.path(), "check --deny-warnings").status, 0);
}

/// The hit points are those that lorec 0.1.0 gave.
#[test]
fn a_seed_gives_the_same_character_in_a_new_roster() {
    for (line, points) in [
        ("generate . --class fighter/magic-user --level 5 --seed 4 --append new.cgu", 33),
        ("roster add new.cgu class=fighter/thief level=4,5 --seed 5", 24),
        ("roster add new.cgu class=paladin --seed 5", 6),
    ] {
        let folder = scratch();
        assert_eq!(words(folder.path(), line).status, 0);
        let stored = &words(folder.path(), "roster show new.cgu 1 --json").json()["characters"][0];
        let shown = ["hit_points", "current_hit_points", "armor_class", "movement"].map(|key| &stored[key]);
        assert_eq!(shown, [points, points, 10, 12], "{line}");
    }
}

#[test]
fn an_unknown_layout_is_flagged_and_gives_no_made_up_numbers() {
    let folder = scratch();
    let path = folder.path().join("chrctrs.cgu");
    let longer: Vec<u8> =
        fs::read(&path).unwrap().chunks(300).flat_map(|record| [record, b"more"].concat()).collect();
    fs::write(&path, &longer).unwrap();
    let output = words(folder.path(), "roster show . 1 --json");
    assert!(output.stderr.contains("1 warning"), "{}", output.stderr);
    assert!(words(folder.path(), "check .").stdout.contains("fit no known layout"));
    let character = &output.json()["characters"][0];
    assert_eq!(character["unknown_layout"], true);
    for pointer in ["/hit_points", "/gold", "/strength_percent", "/classes/0/experience"] {
        assert_eq!(character.pointer(pointer), Some(&json!(null)), "{pointer}");
    }
    let sheet = words(folder.path(), "roster show . 1").stdout;
    assert!(sheet.contains("a guess") && sheet.contains("STR 18  INT") && !sheet.contains("XP"), "{sheet}");
    assert_eq!(words(folder.path(), "roster age .").status, 1);
    let forced = words(folder.path(), "roster list . --record-length 300");
    assert_eq!((forced.status, forced.stdout.as_str()), (1, ""));
    assert_eq!(fs::read(&path).unwrap(), longer);
}

#[test]
fn what_the_release_converted_from_cgus_layout_still_rebuilds() {
    let folder = scratch();
    let roster = fs::read(repository().join("corpus/cgu/CHRCTRS.CGU")).unwrap();
    let document = repository().join("tests/releases/0.1.0/cgu-layout.json");
    let output = lorec_in(folder.path(), &["rebuild", document.to_str().unwrap(), "-o", "out"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    assert_eq!(fs::read(folder.path().join("out/CHRCTRS.CGU")).unwrap(), roster);
}

#[test]
fn numbers_come_with_their_names() {
    let sheet = &lorec(&["roster", "show", "corpus/cgu", "2", "--json"]).json()["characters"][0];
    let abilities = json!({"str": 13, "int": 16, "wis": 10, "dex": 17, "con": 11, "cha": 12, "com": 17});
    let coins = json!({"platinum": 3, "gold": 210, "electrum": 8, "silver": 0, "copper": 0});
    assert_eq!((&sheet["named_abilities"], &sheet["named_coins"]), (&abilities, &coins));
    let entity = &lorec(&["convert", "corpus/cgu/CHRCTRS.CGU"]).json()["entities"][1];
    assert_eq!((&entity["named_abilities"], &entity["named_coins"]), (&abilities, &coins));
    assert_eq!([&entity["race_name"], &entity["class_name"]], ["ELF", "FIGHTER/MAGIC-USER/THIEF"]);
    let shown = lorec(&["show", "Ilyrienne of the Fen", "corpus/cgu"]).stdout;
    assert!(shown.contains("female ELF FIGHTER/MAGIC-USER/THIEF 2/2/3, CHAOTIC NEUTRAL"), "{shown}");
}

fn printed(folder: &Path, who: &str) -> Vec<String> {
    let output = words(folder, &format!("roster print {who}"));
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout.lines().map(str::to_owned).collect()
}

fn replace_in_tables(folder: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(folder.join("data.cgu")).unwrap();
    assert!(text.contains(old));
    fs::write(folder.join("data.cgu"), text.replace(old, new)).unwrap();
}

#[test]
fn a_form_like_cgus_is_filled_by_position_in_any_language() {
    let folder = scratch();
    replace_in_tables(folder.path(), "Race:   ", "Herkunft");
    let powers =
        "psionic_strength=80 attack_modes=1,3 defence_modes=5 minor_disciplines=11 major_disciplines=13";
    assert_eq!(words(folder.path(), &format!("roster edit . 1 level=25 {powers}")).status, 0);
    let lines = printed(folder.path(), ". 1");
    assert!(lines.len() == 46 && lines.iter().all(|line| line.len() == 80), "{lines:#?}");
    for (line, text) in [
        (4, "|  Name: Brannoc Ashgrove              Player: Pat "),
        (6, "|  Herkunft HUMAN "),
        (12, "Armor class: 4 "),
        (15, "|  FIGHTER      10  7 12 "),
        (21, "|    18/76 Strength "),
        (24, "Psionic strength: 80 "),
        (27, " ESP "),
        (31, " TELEKINESIS "),
        (35, " TOWER OF IRON WILL "),
        (36, " EGO WHIP "),
        (42, " FIGHTER      4250001 "),
    ] {
        assert!(lines[line - 1].contains(text), "{}", lines[line - 1]);
    }
    assert_eq!(lines[14].split_whitespace().count(), 3 + 20);
    assert!(printed(folder.path(), ". 1 --descriptions")[46..].join("\n").contains("Short-lived"));
}

#[test]
fn a_value_without_room_follows_the_form() {
    let folder = scratch();
    replace_in_tables(folder.path(), "Name:            ", "Name:       (ink)");
    let lines = printed(folder.path(), ". 2");
    assert!(lines[3].contains("Name:       (ink) "));
    assert_eq!(lines[46..], ["Name: Ilyrienne of the Fen"]);
}

#[test]
fn another_form_is_filled_by_its_labels() {
    let folder = scratch();
    let document = repository().join("tests/releases/0.1.0/lossless.json");
    assert_eq!(lorec_in(folder.path(), &["rebuild", document.to_str().unwrap(), "-o", "old"]).status, 0);
    let lines = printed(folder.path(), "chrctrs.cgu 2 --data old/cgu");
    let page = lines[..46].join("\n");
    for text in
        ["Name: Ilyrienne of the Fen ", "INT: 16 ", "(ft, in): 5, 0 ", "Class 3:  3  6  3 ", "Gold: 210 "]
    {
        assert!(page.contains(text), "{text} in\n{page}");
    }
    assert_eq!(lines[46..], ["Current hit points: 11"]);
}

#[test]
fn a_new_project_is_clean_and_takes_characters() {
    let folder = tempfile::tempdir().unwrap();
    for line in ["new cgu Märchen", "generate Märchen --name Ash --append Märchen/CHRCTRS.CGU"] {
        assert_eq!(words(folder.path(), line).status, 0, "{line}");
        assert_eq!(diagnostics(folder.path(), &["Märchen"]).len(), 0, "{line}");
    }
    assert_eq!(fs::read(folder.path().join("Märchen/CHRCTRS.CGU")).unwrap().len(), 300);
    let lines = printed(folder.path(), "Märchen Ash");
    assert!(lines[1].contains(" Märchen ") && lines[3].contains("Name: Ash "), "{lines:#?}");
}
