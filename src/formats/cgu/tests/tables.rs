use proptest::prelude::*;
use proptest::sample::Index;

use crate::Diagnostic;
use crate::formats::cgu::tests::{data_text, file};
use crate::testing::*;

const FORM: std::ops::Range<usize> = 535..581;
const FRAGMENTS: &[&str] = &[
    ",",
    "\r\n",
    "\n",
    "\"",
    "'",
    "1",
    "-",
    "&H1F",
    "1E2",
    " ",
    "x",
    "99999999999",
    ".5",
    "\x1A",
    "~",
    "~3",
];

fn lines() -> Vec<String> {
    data_text().lines().map(str::to_owned).collect()
}

fn check_lines(lines: &[String]) -> Vec<Diagnostic> {
    check(&files(&[("DATA.CGU", lines.join("\r\n"))]), "DATA.CGU")
}

fn messages(lines: &[String]) -> Vec<String> {
    check_lines(lines).iter().map(|found| format!("{}: {}", found.start().line, found.message())).collect()
}

fn meaning_of(bytes: impl AsRef<[u8]>) -> Vec<serde_json::Value> {
    meaning(&files(&[("DATA.CGU", bytes)]), "DATA.CGU")
}

fn changed(edit: impl FnOnce(&mut Vec<String>)) -> Vec<String> {
    let mut lines = lines();
    edit(&mut lines);
    lines
}

#[test]
fn a_bad_count_names_its_row() {
    assert_eq!(
        messages(&changed(|lines| lines[82] = "3,8,3,7,6,8".into())),
        ["83: ELF male minimums have 6 values, expected 7"]
    );
    assert_eq!(
        messages(&changed(|lines| lines.truncate(202))),
        ["202: the file ends before class 1 name and hot key"]
    );
    assert_eq!(
        messages(&changed(|lines| lines[82] = "3,8,3,x7,6,8,-6".into())),
        ["83: ELF male minimums need a number here, not `x7`"]
    );
    assert_eq!(
        messages(&changed(|lines| lines[82] = "3,1O,3,7,6,8,-6".into())),
        ["83: `1O` is neither one number nor one string"]
    );
    assert_eq!(
        messages(&changed(|lines| _ = lines.remove(540))),
        ["536: the print form has 45 lines, expected 46"]
    );
}

#[test]
fn two_opposite_slips_are_two_errors() {
    let lines = changed(|lines| (lines[30], lines[49]) = ("0,0,0,0,0,0".into(), format!("{},1", lines[49])));
    assert_eq!(
        outline(&check_lines(&lines)),
        ["DATA.CGU:31 error wrong-value-count", "DATA.CGU:50 error wrong-value-count"]
    );
}

#[test]
fn losing_or_repeating_any_line_is_one_error() {
    for at in 0..lines().len() {
        for lines in
            [changed(|lines| _ = lines.remove(at)), changed(|lines| lines.insert(at, lines[at].clone()))]
        {
            let found = check_lines(&lines);
            assert_eq!(
                found.iter().map(Diagnostic::rule).collect::<Vec<_>>(),
                ["wrong-value-count"],
                "line {}: {:?}",
                at + 1,
                messages(&lines)
            );
        }
    }
}

#[test]
fn a_line_lost_beside_the_quoted_form_is_not_blamed_on_it() {
    for at in [FORM.start - 1, FORM.end] {
        let found = messages(&changed(|lines| _ = lines.remove(at)));
        assert!(found.len() == 1 && !found[0].contains("form"), "{found:?}");
    }
}

#[test]
fn a_lost_class_is_one_error() {
    assert_eq!(check_lines(&changed(|lines| _ = lines.drain(226..232))).len(), 1);
}

#[test]
fn lines_may_be_joined_or_split_anywhere() {
    let (lines, expected) = (lines(), meaning_of(data_text()));
    let (tables, rest) = lines.split_at(FORM.start);
    for tables in [
        tables.join("\r\n").replace(',', "\r\n"),
        tables.chunks(7).map(|seven| seven.join(",")).collect::<Vec<_>>().join("\r\n"),
    ] {
        let text = format!("{tables}\r\n{}", rest.join("\r\n"));
        assert_eq!(messages(std::slice::from_ref(&text)), [""; 0]);
        assert_eq!(meaning_of(text), expected);
    }
}

#[test]
fn numbers_are_read_as_basic_reads_them() {
    let lines = changed(|lines| lines[0] = " +7 0,&HB ,0E2".into());
    assert_eq!(meaning_of(lines.join("\r\n")), meaning_of(data_text()));
    assert_promises("DATA.CGU", lines.join("\r\n").as_bytes());
}

#[test]
fn starting_ages_for_all_classes_are_accepted() {
    let lines = changed(|lines| {
        (0..7)
            .rev()
            .for_each(|race| _ = lines.splice(49 + 25 * race..49 + 25 * race, vec!["200,1,4".to_owned(); 13]))
    });
    assert_eq!(messages(&lines), [""; 0]);
    assert_meaning_survives(&files(&[("DATA.CGU", lines.join("\r\n"))]), "DATA.CGU");
}

#[test]
fn any_way_of_saving_gives_the_same_result() {
    for name in ["DATA.CGU", "RACE.PRN"] {
        let expected = meaning(&files(&[(name, file(name))]), name);
        for (way, bytes) in ways_of_saving(&String::from_utf8(file(name)).unwrap()) {
            let saved = files(&[(name, &bytes)]);
            assert_eq!(meaning(&saved, name), expected, "{name}, {way}");
            let has_feeds = name == "DATA.CGU" && matches!(way, "LF" | "trailing blanks");
            assert_eq!(
                outline(&check(&saved, name)),
                Vec::from_iter(has_feeds.then_some("DATA.CGU:1 note bare-line-feed")),
                "{name}, {way}"
            );
            assert_promises(name, &bytes);
        }
    }
}

#[test]
fn an_edited_value_is_rebuilt_in_its_place() {
    let mut json = lossless(&files(&[("DATA.CGU", data_text())]), "DATA.CGU");
    assert_eq!(json["files"][0]["records"][480]["row"], "young adult ability changes");
    json["files"][0]["records"][480]["values"][4] = 2.into();
    assert_eq!(rebuilt(&json).unwrap()[0].1, with_lines(&file("DATA.CGU"), 481, " 0,-1, 0, 0, 2, 0, 0"));
}

#[test]
fn tables_are_not_rebuilt_with_a_hole() {
    let mut json = normalized(&files(&[("DATA.CGU", data_text())]), "DATA.CGU");
    json["entities"].as_array_mut().unwrap().retain(|entity| entity["name"] != "ELF");
    assert!(rebuilt(&json).unwrap_err().contains("cannot be written without race 3 name"));
}

#[test]
fn a_squeezed_file_is_kept() {
    let bytes = b"~1\r\nHUMAN\x84folk\0\x1Amore\xFF";
    let squeezed = files(&[("race.prn", bytes)]);
    assert_eq!(outline(&check(&squeezed, ".")), ["race.prn:2 warning squeezed-file"]);
    assert_eq!(rebuilt(&normalized(&squeezed, ".")).unwrap()[0].1, bytes);
    assert_promises("race.prn", bytes);
}

#[test]
fn one_number_more_or_less_in_any_row_is_one_error_on_its_line() {
    let is_numbers = |(at, line): &(usize, String)| !FORM.contains(at) && !line.starts_with('"');
    for (at, line) in lines().into_iter().enumerate().filter(is_numbers) {
        let shorter = line.split_once(',').map_or("", |(_, rest)| rest).to_owned();
        for slipped in [shorter, format!("{line},1")] {
            let found = check_lines(&changed(|lines| lines[at] = slipped));
            assert_eq!(
                found.iter().map(Diagnostic::rule).collect::<Vec<_>>(),
                ["wrong-value-count"],
                "line {}",
                at + 1
            );
            assert!(
                (found[0].start().line as usize).abs_diff(at + 1) <= 1,
                "line {}: {}",
                at + 1,
                found[0].message()
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_number_inserted_anywhere_in_joined_lines_is_one_error(line: Index, place: Index, number in -9..200_i32) {
        let mut lines = lines();
        lines.splice(36..38, [lines[36..38].join(" ")]);
        let at = line.index(FORM.start - 1);
        let mut items: Vec<String> = lines[at].split(',').map(str::to_owned).collect();
        items.insert(place.index(items.len() + 1), number.to_string());
        lines[at] = items.join(",");
        let found = check_lines(&lines);
        prop_assert_eq!(found.len(), 1, "{:?}", messages(&lines));
        prop_assert_eq!(found[0].start().line as usize, at + 1);
    }

    #[test]
    fn damaged_tables_keep_every_promise(bytes in damaged(file("DATA.CGU"), FRAGMENTS)) {
        assert_promises("DATA.CGU", &bytes);
    }

    #[test]
    fn any_text_keeps_every_promise(text in jumble(FRAGMENTS), texts in damaged(file("CLASS.PRN"), FRAGMENTS)) {
        assert_promises("DATA.CGU", text.as_bytes());
        assert_promises("RACE.PRN", text.as_bytes());
        assert_promises("CLASS.PRN", &texts);
    }
}
