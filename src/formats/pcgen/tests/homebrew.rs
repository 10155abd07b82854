use crate::testing::{check, example, files, outline};
use crate::{Diagnostic, MemoryFiles};

const PCC: &str = "mine/fen/fen.pcc";

/// Homebrew in `mine`, beside an installation in `pcgen`.
fn check_homebrew(settings: &str, listed: &str) -> Vec<Diagnostic> {
    let installed = |(path, bytes)| (format!("pcgen/{path}"), bytes);
    let mut files: MemoryFiles = example("pcgen").into_iter().map(installed).collect();
    files.insert("lorec.toml", format!("[pcgen]\n{settings}"));
    files.insert(PCC, format!("CAMPAIGN:Mine\nGAMEMODE:Fenland\nLANGUAGE:{listed}\n"));
    files.insert("mine/fen/tongues.lst", "Eel Cant\tTYPE:Spoken\n");
    let mut found = check(&files, PCC);
    found.retain(|found| !matches!(found.rule(), "pulled-in" | "missing-core-rules"));
    found
}

#[test]
fn each_setting_finds_its_own_paths() {
    for (setting, mark, other) in [("homebrew", "$", "&"), ("vendor", "&", "$")] {
        let settings = format!("root = 'pcgen'\n{setting} = 'mine'");
        for mark in [mark, "*"] {
            assert_eq!(outline(&check_homebrew(&settings, &format!("{mark}/fen/tongues.lst"))), [""; 0]);
        }
        let found = check_homebrew(&settings, &format!("{other}/fen/tongues.lst"));
        assert_eq!(outline(&found), [format!("{PCC}:3 error missing-file")]);
    }
}

#[test]
fn a_file_in_the_checked_folder_names_the_setting_that_would_find_it() {
    for (mark, flag) in [("$", "`--pcgen-homebrew mine`"), ("&", "`--pcgen-vendor mine`")] {
        for (settings, severity) in [("root = 'pcgen'", "error"), ("", "warning")] {
            let found = check_homebrew(settings, &format!("{mark}/fen/tongues.lst"));
            assert_eq!(outline(&found), [format!("{PCC}:3 {severity} missing-file")]);
            assert!(found[0].help().unwrap().contains(flag), "{:?}", found[0].help());
        }
    }
    assert_eq!(check_homebrew("root = 'pcgen'", "$/fen/absent.lst")[0].help(), None);
}

#[test]
fn without_an_installation_a_path_into_it_is_no_error() {
    assert_eq!(
        outline(&check_homebrew("homebrew = 'mine'", "*/core/tongues.lst")),
        [format!("{PCC}:3 note missing-file")]
    );
    assert_eq!(
        outline(&check_homebrew("homebrew = 'mine'", "$/core/tongues.lst")),
        [format!("{PCC}:3 error missing-file")]
    );
    let with_own_modes = |listed: &str| {
        let pcc = format!("SKILL:{listed}\n");
        let all = files(&[("system/gameModes/Fen/tips.lst", ""), ("data/fen/fen.pcc", pcc.as_str())]);
        outline(&check(&all, "."))
    };
    assert_eq!(with_own_modes("@/core/skills.lst"), ["data/fen/fen.pcc:1 note missing-file"]);
    assert_eq!(with_own_modes("@/fen/skills.lst"), ["data/fen/fen.pcc:1 error missing-file"]);
}

#[test]
fn homebrew_stats_do_not_stand_in_for_a_stock_modes_core_rules() {
    let errors = |heading: &str| {
        let book = format!("{heading}\nEQUIPMENT:book.lst\n");
        let all = files(&[
            ("system/gameModes/Dunes/miscinfo.lst", "ALLOWEDMODES:Dunes|35e\nDIESIZES:4\n"),
            ("data/core.pcc", "CAMPAIGN:Core\nGAMEMODE:Dunes|35e\nSTAT:stats.lst\n"),
            ("data/stats.lst", "Brawn\tKEY:STR\n"),
            ("data/book.pcc", book.as_str()),
            ("data/book.lst", "Oar\tBASEITEM:Quarterstaff\n"),
        ]);
        check(&all, "data").iter().filter(|found| found.rule() == "unresolved-reference").count()
    };
    assert_eq!(errors("GAMEMODE:35e"), 0);
    assert_eq!(errors("GAMEMODE:35e\nPRECAMPAIGN:1,Core"), 1);
    assert_eq!(errors("GAMEMODE:35e|Dunes"), 0);
    assert_eq!(errors("GAMEMODE:Dunes|35e"), 1);
}
