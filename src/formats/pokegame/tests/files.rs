use proptest::prelude::*;
use proptest::sample::Index;

use crate::MemoryFiles;
use crate::formats::pokegame::TEXT;
use crate::testing::*;

const FRAGMENTS: &[&str] = &[
    "\r\n",
    "\n",
    ",",
    " ",
    "=",
    "1",
    "-",
    "0x",
    "99999999999",
    "{",
    "é",
    "\x1A",
    "BEGIN MAP\n",
    "END MAP\n",
    "BEGIN DAY\n",
    "END DAY\n",
    "END WILDMONS\n",
    "BEGIN MAPARRAY\n",
    "EVENT=1\n",
    "END EVENT\n",
    "BEGIN EVENTS\n",
    "END EVENTS\n",
    "START TEXT EVENT\n",
    "END TEXT\n",
    "START TELEPORT\n",
    "EVENTTYPE=6\n",
    "TRAINERMON=1\n",
    "1,2,\n",
    "INDEX=1\n",
    "END INDEX\n",
    "FLAG=1,1,1\n",
    "REST\n",
    "END X\n",
    "MAPARRAYX=2\n",
    "WILDDENSITY:0\n",
];

fn texts() -> Vec<(String, String)> {
    let is_text = |(name, _): &(String, Vec<u8>)| !name.ends_with(".bmp");
    let decode = |(name, bytes): (String, Vec<u8>)| (name, TEXT.native.decode(&bytes).unwrap());
    example("pokegame").into_iter().filter(is_text).map(decode).collect()
}

fn project_with(name: &str, content: impl Into<Vec<u8>>) -> MemoryFiles {
    let mut files: MemoryFiles = example("pokegame").into_iter().collect();
    files.insert(name, content);
    files
}

/// The project with the first `old` in one file replaced. `|` stands for a line end.
fn changed(name: &str, old: &str, new: &str) -> MemoryFiles {
    let (name, text) = texts().into_iter().find(|(path, _)| path.ends_with(name)).unwrap();
    let [old, new] = [old, new].map(|lines| lines.replace('|', "\r\n"));
    assert!(text.contains(&old), "{old}");
    project_with(&name, text.replacen(&old, &new, 1))
}

fn messages(files: &MemoryFiles, path: &str) -> Vec<String> {
    check(files, path).iter().map(|found| format!("{}: {}", marked(found), found.message())).collect()
}

#[test]
fn each_fault_is_named_once_at_its_place() {
    for (file, old, new, expected) in [
        ("gameindex.txt", "INDEXCOUNT=1", "INDEXCOUNT=2", "2: `INDEXCOUNT` is 2, but there is 1 project"),
        ("gameindex.txt", "|INDEX=1", "|INDEX=3", "3: this project is numbered 3, expected 1"),
        (
            "gameindex.txt",
            "=reed",
            "=..\\reed",
            "..\\reed: `..\\reed` leads out of the project, so it is not followed",
        ),
        ("project.txt", "STARTY=4", "STARTY=7", "7: row 7 is off `marsh.map`, whose rows run from 0 to 6"),
        ("project.txt", "STARTY=4", "STRTY=4", "STRTY=4: expected `STARTY=`, found `STRTY=4`"),
        ("marsh.arr", "2,2,0,0,0,0,0,|", "", "8: `BLCKSTRCTCNT` is 8, but there are 7 tile lines"),
        ("marsh.arr", "MAPARRAYX=12", "MAPARRAYX=11", "11: `MAPARRAYX` is 11, but there are 12 columns"),
        ("hut.arr", "5,5,6,5,5,", "5,6,5,5,", "5,6,5,5,: this row has 4 tiles, but `MAPARRAYX` is 5"),
        ("hut.arr", "5,5,5,5,5,|", "{|5,5,5,5,5,|}|", "{: expected a number, found `{`"),
        ("marsh.map", "BEGIN DAY|60,3,|", "BEGIN DAY|", "BEGIN DAY: `DAY` has 6 pairs, expected 7 pairs"),
        ("marsh.map", "BEGIN NIGHT", "BEGIN DAY", "BEGIN DAY: `BEGIN DAY` is closed by `END NIGHT`"),
        ("marsh.map", "BEGIN NIGHT", "BEGIN NITE", "BEGIN NITE: expected `BEGIN NIGHT`, found `BEGIN NITE`"),
        ("marsh.evt", "END EVENT|", "END EVENTS|", "EVENT=1: `EVENT=1` is closed by `END EVENTS`"),
        ("marsh.evt", "END TEXT|", "", "START TEXT EVENT: `START TEXT EVENT` is never closed"),
        (
            "marsh.evt",
            "TEXT DEFEATED",
            "TEXT BEATEN",
            "START TEXT BEATEN: expected `START TEXT DEFEATED`, found `START TEXT BEATEN`",
        ),
        (
            "marsh.evt",
            ",0,0|START",
            ",0|START",
            "129,5,60,6,0,0,0,0,0,0,0: `TRAINERMON` has 11 numbers, expected 12",
        ),
        (
            "marsh.evt",
            "EVENTTYPE=4",
            "EVENTTYPE=1",
            "1: the event is of type 1 (message), but its lines are those of type 4 (item)",
        ),
        (
            "hut.evt",
            "EVENTTYPE=6",
            "EVENTTYPE=2",
            "2: the event is of type 2 (teleport), but its lines are those of type 6 (script)",
        ),
        ("marsh.evt", "SETFLAG=1,0,1", "FLAG=1,0,1", "FLAG=1,0,1: expected `SETFLAG=`, found `FLAG=1,0,1`"),
        ("hut.evt", "FLAG=3,0,1", "SETFLAG=3,0,1", "SETFLAG=3,0,1: expected `FLAG=`, found `SETFLAG=3,0,1`"),
        (
            "marsh.evt",
            "TRNRFLAG=2,0,1",
            "TRNRFLAG=2,0,0",
            "2,0,0: the event counts as over when bit 0 of group 2 is clear, which is always so",
        ),
        (
            "hut.arr",
            "BLCKSTRCTCNT",
            "TILECOUNT",
            "TILECOUNT=8: expected `BLCKSTRCTCNT=`, found `TILECOUNT=8`",
        ),
        (
            "hut.arr",
            "Y=4|MAPARRAYX=5",
            "Y=5|MAPARRAYX=4",
            "5: `MAPARRAYY` and `MAPARRAYX` are swapped: there are 4 rows of 5",
        ),
        (
            "project.txt",
            "=marsh.map",
            "=reed/marsh.map",
            "reed/marsh.map: `reed/marsh.map` does not exist; did you mean `marsh.map`?",
        ),
        ("marsh.evt", "EVENTTYPE=3", "EVENTTYPE=7", "7: `EVENTTYPE` is 7, and must be from 1 to 6"),
        ("marsh.evt", "SETFLAG=1,0,1", "SETFLAG=1,32,1", "32: expected a bit from 0 to 31, found 32"),
        ("marsh.evt", "EVENTIMAGE1=warden.bmp|", "", "2: `IMAGES` is 2, but there is 1 image"),
        (
            "hut.evt",
            "FLAG=3,0,1",
            "FLAG=258,0,1",
            "258: 258 can only check a counter, and this `FLAG` sets it",
        ),
        (
            "hut.evt",
            "FLAG=1,0,1",
            "FLAG=3,0,1",
            "3,0,1: the event appears when bit 0 of group 3 is set, and only events that wait for it make that so",
        ),
    ] {
        assert_eq!(messages(&changed(file, old, new), "gameindex.txt"), [expected], "{file}: {new}");
    }
}

#[test]
fn losing_repeating_or_garbling_any_line_gives_at_most_one_problem() {
    let mut failures = Vec::new();
    for (name, text) in texts() {
        let lines: Vec<&str> = text.lines().collect();
        for (at, line) in lines.iter().enumerate() {
            for new in [vec![], vec![line.to_string(); 2], vec![format!("X{line}")]] {
                let damaged =
                    [&lines[..at], &Vec::from_iter(new.iter().map(String::as_str)), &lines[at + 1..]]
                        .concat();
                let mut found = check(&project_with(&name, damaged.join("\r\n")), "gameindex.txt");
                found.retain(|found| found.severity() > crate::Severity::Note);
                if found.len() > 1 {
                    let all: Vec<_> = found.iter().map(|found| found.message()).collect();
                    failures.push(format!("{name}:{} {line} -> {new:?}: {all:?}", at + 1));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_table_with_a_wrong_name_at_both_ends_is_one_error() {
    let (name, text) = texts().into_iter().find(|(name, _)| name.ends_with("marsh.map")).unwrap();
    assert_eq!(
        messages(&project_with(&name, text.replace("MORN", "MORNING")), "gameindex.txt"),
        ["BEGIN MORNING: expected `BEGIN MORN`, found `BEGIN MORNING`"]
    );
}

#[test]
fn a_file_that_is_cut_short_is_one_error() {
    let (name, text) = texts().into_iter().find(|(name, _)| name.ends_with("marsh.evt")).unwrap();
    let cut = &text[..text.find("TRAINERNAME").unwrap()];
    assert_eq!(messages(&project_with(&name, cut), "gameindex.txt"), ["EVENT=3: `EVENT=3` is never closed"]);
}

#[test]
fn the_other_spellings_give_only_the_documented_warnings() {
    let files: MemoryFiles = example("pokegame-variants").into_iter().collect();
    assert_eq!(
        outline(&check(&files, ".")),
        [
            "GAMEINDEX.TXT:5 warning missing-key",
            "Old Game/game.dat:2 warning missing-key",
            "Old Game/game.dat:5 warning keys-out-of-order",
            "Old Game/maps/both.ev:36 warning overlapping-events",
            "Old Game/maps/both.ev:50 warning missing-key",
            "Old Game/maps/both.ev:50 note repeated-event-number",
            "Old Game/maps/both.ev:60 note step-after-teleport",
            "Old Game/maps/cave.txt:2 warning lower-case-keyword",
            "Old Game/maps/field.h:17 note rewrapped-rows",
        ]
    );
}

#[test]
fn a_member_is_checked_with_its_project_and_reported_alone() {
    let files = changed("marsh.evt", "TELEPX=2", "TELEPX=9");
    assert_eq!(outline(&check(&files, "reed/marsh.evt")), ["reed/marsh.evt:34 error position-off-map"]);
    assert_eq!(outline(&check(&files, "reed/hut.evt")), [""; 0]);
}

#[test]
fn lone_files_are_known_by_their_content_and_other_text_is_left_alone() {
    for (name, text) in texts() {
        let files = files(&[
            ("a.txt", &text),
            ("notes.txt", &"VERSION=1\nNAME=x\nURL=y\nBEGIN MAP drawing".to_owned()),
        ]);
        let report = crate::Project::new(&files, ["."]).check().unwrap();
        assert_eq!(report.files_checked(), 1, "{name}");
        assert!(report.diagnostics().iter().all(|found| found.severity() == crate::Severity::Note), "{name}");
    }
}

#[test]
fn any_way_of_saving_gives_the_same_result() {
    let expected = meaning(&example("pokegame").into_iter().collect(), ".");
    for (name, text) in texts() {
        for (way, bytes) in ways_of_saving(&text) {
            let files = project_with(&name, bytes);
            assert_eq!(
                (outline(&check(&files, ".")), meaning(&files, ".")),
                (vec![], expected.clone()),
                "{name}, {way}"
            );
        }
    }
}

#[test]
fn normalized_json_gives_the_canonical_files() {
    let files = example("pokegame");
    for file in rebuilt(&normalized(&files.iter().cloned().collect(), ".")).unwrap() {
        assert!(files.contains(&file), "{}", file.0);
    }
    assert_meaning_survives(&example("pokegame-variants").into_iter().collect(), ".");
    assert_meaning_survives(&changed("marsh.evt", "EVENTTYPE=3", "EVENTTYPE=9"), ".");
}

#[test]
fn an_edited_value_is_rebuilt_in_its_place_unless_it_cannot_be_held() {
    let mut json = lossless(
        &files(&[("a.evt", "1\nBEGIN EVENTS\n flag = 1 2  0\nSTART TEXT EVENT\nHi\nEND TEXT")]),
        "a.evt",
    );
    json["files"][0]["records"][2]["value"][1] = 31.into();
    assert!(rebuilt(&json).unwrap()[0].1.starts_with(b"1\nBEGIN EVENTS\n flag = 1 31  0\n"));
    json["files"][0]["records"][4]["text"] = "END TEXT".into();
    assert!(rebuilt(&json).unwrap_err().contains("cannot hold"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_keeps_every_promise(text in jumble(FRAGMENTS), kind: Index) {
        let openings = ["INDEXCOUNT=1\n", "BEGIN PROJECT\nSTARTX=1\n", "BEGIN MAP\nMAPNAME=a\n", "BEGIN MAP\nTILES=a\n", "BEGIN EVENTS\nIMAGES=0\n"];
        assert_promises("a.txt", format!("1\n{}{text}", kind.get(&openings)).as_bytes());
    }

    #[test]
    fn a_damaged_project_rebuilds_to_the_same_bytes(
        (name, bytes) in proptest::sample::select(texts()).prop_flat_map(|(name, text)| (Just(name), damaged(text.into(), FRAGMENTS)))
    ) {
        let rebuilt = rebuilt(&lossless(&project_with(&name, bytes.clone()), "gameindex.txt")).unwrap();
        prop_assert!(rebuilt.iter().all(|file| file.0 != name || file.1 == bytes));
    }
}
