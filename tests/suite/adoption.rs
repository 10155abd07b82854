//! What a project needs to run lorec in CI: configuration, baselines, fixes and reports.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

const HEADER: &str = "GURPS data file (this MUST be the first line!)\r\n";

fn found(folder: &tempfile::TempDir, args: &[&str]) -> Vec<String> {
    let line = |found: &Value| {
        format!("{}:{} {} {}", found["file"], found["line"], found["severity"], found["rule"])
            .replace('"', "")
    };
    diagnostics(folder.path(), args).iter().map(line).collect()
}

#[test]
fn the_nearest_configuration_decides() {
    let folder = folder_with(&[
        (
            "lorec.toml",
            "exclude = ['old/']\n[severity]\ndice-syntax = 'warning'\n[per-path-ignores]\n'B.*' = ['dice-syntax']\n",
        ),
        ("a.dice", "3d6+\n"),
        ("b.dice", "3d6+\n"),
        ("old/c.dice", "3d6+\n"),
        ("own/lorec.toml", "select = ['zero-divisor']\n"),
        ("own/d.dice", "3d6+\n1d6/0\n"),
    ]);
    assert_eq!(found(&folder, &[]), ["a.dice:1 warning dice-syntax", "own/d.dice:2 error zero-divisor"]);
    assert_eq!(found(&folder, &["old/c.dice"]), [""; 0]);
    assert_eq!(found(&folder, &["own", "--select", "dice-syntax"]), ["own/d.dice:1 error dice-syntax"]);
    assert_eq!(found(&folder, &["--isolated"]).len(), 5);
}

#[test]
fn an_unknown_key_stops_the_run_at_its_place() {
    let folder = folder_with(&[("lorec.toml", "[pcgen]\nrot = '.'\n"), ("data/a.dice", "3d6\n")]);
    assert_eq!(found(&folder, &["data"]), ["lorec.toml:2 error invalid-config"]);
    assert_eq!(lorec_in(folder.path(), &["convert", "data"]).status, 2);
}

#[test]
fn configured_campaigns_are_context() {
    let folder = folder_with(&[
        ("core/core.pcc", "GAMEMODE:Fen\nSTAT:stats.lst\nEQUIPMENT:gear.lst\n"),
        ("core/stats.lst", "Brawn\tKEY:STR\n"),
        ("core/gear.lst", "Paddle\tCOTS:1\n"),
        ("mine/mine.pcc", "GAMEMODE:Fen\nEQUIPMENT:mine.lst\n"),
        ("mine/mine.lst", "Oar\tBASEITEM:Paddle\nPole\tBASEITEM:Staff\n"),
        ("lorec.toml", "pcgen.campaigns = ['core/core.pcc']\n"),
    ]);
    for path in ["mine", "mine/mine.pcc", "mine/mine.lst"] {
        assert_eq!(found(&folder, &[path]), ["mine/mine.lst:2 error unresolved-reference"], "{path}");
    }
}

#[test]
fn a_comment_hides_one_rule_on_one_record() {
    let data = format!(
        "{HEADER}type skill\n* lorec: ignore[bad-flag, hash-remark]\n\n A; P/E,\\\n Odd\n B; P/E, Odd\n"
    );
    let folder = folder_with(&[
        ("a.dta", data.as_str()),
        ("b.dice", "3d6+\n# lorec: ignore-file[dice-syntax]\n4d6+\n"),
    ]);
    assert_eq!(found(&folder, &[]), ["a.dta:3 warning unused-suppression", "a.dta:7 error bad-flag"]);
}

#[test]
fn a_baseline_survives_moved_lines_and_pruning_adds_nothing() {
    let folder = folder_with(&[("a.dice", "3d6+\n3d6+ # again\n1d6/0\n")]);
    let check =
        |args: &[&str]| lorec_in(folder.path(), &[&["check", "--baseline", "known.json"], args].concat());
    assert_eq!(check(&[]).status, 2);
    assert_eq!(check(&["--write-baseline"]).status, 0);
    std::fs::write(folder.path().join("a.dice"), "\n2d6\n3d6+ # again\n4d6+\n3d6+\n").unwrap();
    for flags in [&[][..], &["--prune-baseline"], &[]] {
        assert_eq!(
            found(&folder, &[&["--baseline", "known.json"], flags].concat()),
            ["a.dice:4 error dice-syntax"]
        );
    }
    let kept = std::fs::read_to_string(folder.path().join("known.json")).unwrap();
    assert!(!kept.contains("zero-divisor") && kept.matches("dice-syntax").count() == 2, "{kept}");
}

#[test]
fn safe_fixes_change_only_their_own_bytes_and_settle() {
    let dta =
        |line: &[u8]| [HEADER.as_bytes(), b"type skill\r\n Caf\x82; P/E\r\n", line, b"\r\n\x1A"].concat();
    let files: [(&str, Vec<u8>, Vec<u8>); 5] = [
        ("G.GEN", b"2\nG\nd\n\n3\n2\n4\n20\n20\na.dta\n".into(), b"2\nG\nd\n\n3\n2\n4\n20\n20\na.dta\n".into()),
        ("a.dta", dta(b" Row: p/a; dx-5 Caf\x82-2, Caff\x82-1"), dta(b" Row; P/A; dx-5 Caf\x82-2, Caff\x82-1")),
        ("m.pcc", b"EQUIPMENT:Gear.lst\r".into(), b"EQUIPMENT:gear.lst\r".into()),
        (
            "gear.lst",
            b"Oar\tcost:2  WT:1\tVFEAT:Row|PREFEAT:1,A\nOar.mod\tDESC:Long.  COST:3".into(),
            b"Oar\tCOST:2\tWT:1\tABILITY:FEAT|VIRTUAL|Row|PREABILITY:1,CATEGORY=FEAT,A\nOar.MOD\tDESC:Long.  COST:3".into(),
        ),
        ("e.evt", b"1\nbegin events\nIMAGES=0\nEVENTCOUNT=0\nend events".into(), b"1\nBEGIN EVENTS\nIMAGES=0\nEVENTCOUNT=0\nEND EVENTS".into()),
    ];
    let folder = folder_with(&files.each_ref().map(|(name, before, _)| (*name, before)));
    let before = tree(folder.path());
    let diff = lorec_in(folder.path(), &["check", "m.pcc", "--diff"]);
    assert!(
        diff.status == 1 && diff.stdout.contains("\n+EQUIPMENT:gear.lst\r") && tree(folder.path()) == before
    );
    for _ in 0..2 {
        lorec_in(folder.path(), &["check", "--fix"]);
        for (name, _, after) in &files {
            assert_eq!(
                std::fs::read(folder.path().join(name)).unwrap().escape_ascii().to_string(),
                after.escape_ascii().to_string()
            );
        }
    }
}

#[test]
fn guesses_need_their_flag_and_no_fix_adds_an_error() {
    let folder = folder_with(&[
        ("m.pcc", &b"GAMEMODE:Fen\nSTAT:s.lst\nEQUIPMENT:g.lst\n"[..]),
        ("s.lst", b"Brawn\tKEY:STR\n"),
        ("g.lst", b"Paddle\nCaf\xE9\tBASEITEM:Padle\nRaft\tkey:Float\nSail\tBASEITEM:Raft\n"),
    ]);
    let before = std::fs::read(folder.path().join("g.lst")).unwrap();
    lorec_in(folder.path(), &["check", "--fix"]);
    assert_eq!(std::fs::read(folder.path().join("g.lst")).unwrap(), before);
    // Mending `key` would leave the sail without its base.
    lorec_in(folder.path(), &["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("g.lst")).unwrap(),
        "Paddle\nCafé\tBASEITEM:Paddle\nRaft\tkey:Float\nSail\tBASEITEM:Raft\n"
    );
}

#[test]
fn standard_input_is_checked_in_its_files_place() {
    let piped = |args: &[&str]| {
        let name = ["--stdin-filename", "corpus/makechar/saltmere/SMHOUSER.DTA"];
        let mut child = command(repository(), &[args, &name].concat())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(format!("{HEADER}type skill\n A;P/E;punting-1\n B;P/E\n").as_bytes())
            .unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    assert!(piped(&["check"]).contains("did you mean `Punting`"));
    assert!(piped(&["check", "--fix"]).ends_with(" A;P/E;Punting-1\n B;P/E\n"));
    assert!(piped(&["fmt"]).ends_with(" A;P/E;punting-1\n  B; P/E;\n"));
}

#[test]
fn formatting_keeps_meaning_and_comments_and_settles() {
    let folder = copy_of(&repository().join("corpus"));
    let comments = |folder| {
        tree(folder)
            .values()
            .flat_map(|bytes| bytes.split(|&byte| byte == b'\n'))
            .filter(|line| line.starts_with(b"*") || line.starts_with(b"#"))
            .map(<[u8]>::to_vec)
            .collect::<Vec<_>>()
    };
    let before = (meaning(folder.path()), comments(folder.path()));
    assert_eq!(lorec_in(folder.path(), &["fmt", "--check"]).status, 1);
    assert_eq!(lorec_in(folder.path(), &["fmt"]).status, 0);
    assert_eq!(lorec_in(folder.path(), &["fmt", "--check"]).stdout, "");
    assert!((meaning(folder.path()), comments(folder.path())) == before);
}

#[test]
fn reports_keep_users_text_as_text() {
    let folder =
        folder_with(&[("a,b c.dta", format!("{HEADER}type skill\n A; P/E; <x>&100% ]]> \x07##[error]-1\n"))]);
    let report = |format| lorec_in(folder.path(), &["check", "--output-format", format]);
    let github = report("github").stdout;
    assert!(
        github.starts_with("::warning title=lorec (unknown-name),file=a%2Cb c.dta,line=3,endLine=3,col=10,"),
        "{github}"
    );
    assert!(github.contains("100%25") && !github.contains("##[") && github.lines().count() == 1, "{github}");
    assert!(report("junit").stdout.contains("&lt;x&gt;&amp;100% ]]&gt; &lt;U+0007&gt;"));
    let sarif = report("sarif").json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%20c.dta"
    );
    assert_eq!(sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"], "unknown-name");
}

#[test]
fn gitlab_fingerprints_are_unique_and_survive_moved_lines() {
    let fingerprints = |text: &str| {
        let report =
            lorec_in(folder_with(&[("a.dice", text)]).path(), &["check", "--output-format", "gitlab"]).json();
        Vec::from_iter(report.as_array().unwrap().iter().map(|issue| issue["fingerprint"].clone()))
    };
    let first = fingerprints("3d6+\n3d6+\n");
    assert!(first[0] != first[1] && first == fingerprints("\n3d6+\n2d6\n3d6+\n"));
}

#[test]
fn statistics_count_each_rule() {
    let folder = folder_with(&[("a.dice", "3d6+\n4d6+\n1d6/0\n")]);
    assert_eq!(
        lorec_in(folder.path(), &["check", "--statistics"]).stdout,
        "2  error    dice-syntax\n1  error    zero-divisor\n"
    );
    assert_eq!(
        lorec_in(folder.path(), &["check", "--statistics", "--output-format", "json"]).json()[0]["count"],
        json!(2)
    );
}

#[test]
fn completions_and_the_manual_page_know_every_command() {
    assert!(lorec(&["completions", "fish"]).stdout.contains("unsafe-fixes"));
    assert!(lorec(&["man"]).stdout.contains(".SH \"LOREC EVAL CHARACTER\""));
}
