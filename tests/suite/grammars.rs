//! The grammars are LALR(1). The build does not show that, because LALRPOP accepts any LR(1) grammar
//! unless its lane table construction is switched off.

use std::fs;
use std::process::Command;

use crate::support::{repository, tree};

const SWITCH: &str = "LALRPOP_LANE_TABLE";

/// The textbook grammar that is LR(1) but not LALR(1).
const ONLY_LR: &str = r#"
grammar;
extern { enum T { "a" => T::A, "b" => T::B, "c" => T::C, "d" => T::D, "e" => T::E } }
pub S: () = { "a" E "c" => (), "a" F "d" => (), "b" F "c" => (), "b" E "d" => () };
E: () = "e" => ();
F: () = "e" => ();
"#;

fn generates(grammar: &str, attribute: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grammar.lalrpop");
    assert!(grammar.contains("\ngrammar"));
    fs::write(&path, grammar.replacen("\ngrammar", &format!("\n{attribute} grammar"), 1)).unwrap();
    lalrpop::Configuration::new().log_quiet().set_out_dir(folder.path()).process_file(&path).is_ok()
}

#[test]
fn every_grammar_is_lalr() {
    // LALRPOP reads the switch from the environment, so this test runs itself again with it set.
    if std::env::var(SWITCH).as_deref() != Ok("disabled") {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again
            .args(["--exact", "grammars::every_grammar_is_lalr"])
            .env(SWITCH, "disabled")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains("ok. 1 passed"), "{printed}");
        return;
    }
    assert!(generates(ONLY_LR, "") && !generates(ONLY_LR, "#[LALR]"), "LALR mode is not in force");
    let grammars = tree(&repository().join("grammar"));
    assert!(!grammars.is_empty());
    for (path, text) in grammars {
        assert!(generates(&String::from_utf8(text).unwrap(), "#[LALR]"), "{} is not LALR(1)", path.display());
    }
}
