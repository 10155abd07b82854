//! Both sides of the limits in `docs/limits.md`, with memory capped at 2 GiB.

use std::path::Path;

use crate::support::*;

const HEADER: &str = "GURPS data file (this MUST be the first line!)\n";

fn capped(folder: &Path, args: &[&str]) -> Output {
    if !cfg!(target_os = "linux") {
        return lorec_in(folder, args);
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -d 2097152 && exec \"$@\"", "sh"]).arg(binary());
    shell.args(args).current_dir(folder);
    run(shell)
}

/// A line for each finding.
fn findings<P: AsRef<Path>, C: AsRef<[u8]>>(files: &[(P, C)]) -> String {
    let output = capped(folder_with(files).path(), &["check", "--output-format", "concise", "--show-notes"]);
    assert!(output.status < 2, "{}", output.stderr);
    output.stdout
}

fn equipment(lines: &str) -> String {
    findings(&[("a.pcc", "EQUIPMENT:a.lst\n"), ("a.lst", lines)])
}

#[track_caller]
fn assert_limit(limit: usize, refusal: &str, answer: impl Fn(usize) -> String) {
    let (within, past) = (answer(limit), answer(limit + 1));
    assert!(!within.contains(refusal), "{within:.300}");
    assert!(past.contains(refusal), "{past:.300}");
}

fn nested(opener: &str, core: &str, closer: &str, depth: usize) -> String {
    format!("{}{core}{}", opener.repeat(depth), closer.repeat(depth))
}

#[test]
fn file_size() {
    assert_limit(128 << 20, "limit of 128 MiB", |size| {
        let folder = copy_of(&repository().join("corpus/pokegame"));
        let bitmap = std::fs::File::options().write(true).open(folder.path().join("reed/tiles.bmp"));
        bitmap.unwrap().set_len(size as u64).unwrap();
        let output = capped(folder.path(), &["convert", ".", "--to", "tiled", "-o", "out"]);
        output.stderr
    });
}

#[test]
fn a_file_that_is_refused_does_not_stop_the_others() {
    let folder = folder_with(&[("SMALL.DTA", "")]);
    std::fs::File::create(folder.path().join("BIG.DTA")).unwrap().set_len((128 << 20) + 1).unwrap();
    let found = diagnostics(folder.path(), &[]);
    assert_eq!([&found[0]["rule"], &found[1]["rule"]], ["unreadable-file", "missing-header"]);
}

#[test]
fn line_length() {
    assert_limit(16 << 20, "line 2 is longer than the limit", |length| {
        equipment(&format!("Oar\r\n#{}\r\n", "x".repeat(length - 1)))
    });
}

#[test]
fn lines_in_a_file() {
    assert_limit(2_000_000, "more lines than the limit", |count| equipment(&"\n".repeat(count)));
}

#[test]
fn nesting() {
    let formula = |depth| equipment(&format!("Oar\tBONUS:COMBAT|AC|{}\n", nested("(", "1", ")", depth)));
    let prerequisite =
        |depth| equipment(&format!("Oar\t{}\n", nested("PREMULT:1,[", "PRELEVEL:MIN=1", "]", depth)));
    let dice = |depth| findings(&[("a.dice", nested("(", "1d6", ")", depth))]);
    assert_limit(40, "too deeply", formula);
    assert_limit(16, "error", prerequisite);
    assert_limit(32, "error", dice);
    for answer in [formula(100_000), prerequisite(100_000), dice(100_000)] {
        assert_eq!(answer.lines().count(), 1, "{answer:.300}");
    }
    assert_limit(700, "nested", |depth| {
        capped(
            folder_with(&[("a.json", nested("[", "", "]", depth))]).path(),
            &["rebuild", "a.json", "-o", "."],
        )
        .stderr
    });
}

#[test]
fn include_depth() {
    assert_limit(64, "deep-include", |depth| {
        let link = |number| (format!("{number}.pcc"), format!("PCC:{}.pcc\n", number + 1));
        findings(&Vec::from_iter((0..depth).map(link).chain([(format!("{depth}.pcc"), String::new())])))
    });
}

#[test]
fn an_include_cycle_ends() {
    let found = findings(&[("a.pcc", "PCC:b.pcc\n"), ("b.pcc", "PCC:a.pcc\n")]);
    assert_eq!(found.matches("include-cycle").count(), 2);
}

#[test]
fn chains_of_copies() {
    assert_limit(32, "chain of copies", |length| {
        equipment(&format!(
            "I0\n{}",
            String::from_iter((0..length).map(|n| format!("I{n}.COPY=I{}\n", n + 1)))
        ))
    });
}

#[test]
fn chains_of_equipment_variables() {
    assert_limit(32, "limit of 32 variables", |length| {
        let links =
            String::from_iter((1..length).map(|n| format!("\tDEFINE:EQVAR|Link{n:02}|Link{:02}", n + 1)));
        equipment(&format!("Oar{links}\tDEFINE:EQVAR|Link{length}|1\n"))
    });
}

#[test]
fn evaluation_work() {
    assert_limit(1_000_000, "limit", |dice| {
        capped(repository(), &["roll", &format!("{dice}d6"), "--seed", "1"]).stderr
    });
    assert_limit(64, "limit", |count| {
        let item = format!("Oar\tEQMOD:{}\n", Vec::from_iter((0..count).map(|n| format!("M{n}"))).join("."));
        let mods = String::from_iter((0..count).map(|n| format!("M{n}\n")));
        let folder = folder_with(&[
            ("a.pcc", "EQUIPMENT:a.lst\nEQUIPMOD:m.lst\n"),
            ("a.lst", &item),
            ("m.lst", &mods),
        ]);
        capped(folder.path(), &["eval", "item", "Oar"]).stderr
    });
}

#[test]
fn findings_of_one_rule_in_one_file() {
    let unknown_names = |count: usize| {
        let skills = String::from_iter((0..count).map(|n| format!("S{n}; M/A; Unknown {n}-1\n")));
        findings(&[("A.DTA", format!("{HEADER}type skill\ncategory All\n{skills}Last; M/Q\n"))])
    };
    assert_limit(50_000, "the limit is 50000 findings", unknown_names);
    let found = unknown_names(100_000);
    assert_eq!(found.matches("[unknown-name]").count(), 50_001);
    assert!(found.lines().last().unwrap().contains("M/Q"), "another rule is still reported");
}

#[test]
fn a_million_continuation_lines_are_one_entry() {
    let file = format!("{HEADER}type skill\ncategory All\nRowing;{}P/Q\n", "\\\n".repeat(1_000_000));
    assert!(findings(&[("A.DTA", file)]).contains("A.DTA:1000004:"));
}
