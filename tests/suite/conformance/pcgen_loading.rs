//! Whole loads, beside recorded runs of PCGen.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::pcgen::{copy_tree, json_lines, text};
use super::shared;
use crate::support::*;

fn lines(list: &Value) -> String {
    list.as_array().into_iter().flatten().map(|line| format!("{}\n", line.as_str().unwrap())).collect()
}

fn lay_out(case: &Value, root: &Path) {
    copy_tree(&shared("oracle/pcgen/base"), root);
    copy_tree(&shared("corpus/pcgen/system/gameModes/default"), &root.join("system/gameModes/default"));
    let (kind, body) = (text(case, "kind"), format!("{}{}\n", lines(&case["context"]), text(case, "line")));
    let mut campaign = "CAMPAIGN:Oracle Case\nGAMEMODE:Oracle\nRANK:1\n".to_owned();
    if kind == "pcc" {
        campaign += &body;
    } else {
        campaign += &format!("{}:case_{kind}.lst\n", kind.to_uppercase());
        fs::write(root.join(format!("data/case_{kind}.lst")), body).unwrap();
    }
    fs::write(root.join("data/case.pcc"), campaign + &lines(&case["pcc"])).unwrap();
    for (path, content) in case["files"].as_object().into_iter().flatten() {
        let encoding =
            if case["encodings"][path] == "cp1252" { encoding_rs::WINDOWS_1252 } else { encoding_rs::UTF_8 };
        fs::write(root.join(path), encoding.encode(content.as_str().unwrap()).0).unwrap();
    }
}

#[test]
#[ignore = "needs the shared data"]
fn loads_end_as_they_do_in_pcgen() {
    let cases = json_lines("oracle/pcgen/load-cases.jsonl");
    assert!(!cases.is_empty());
    for case in cases {
        let root = tempfile::tempdir().unwrap();
        lay_out(&case, root.path());
        let data = root.path().join("data");
        let report =
            lorec_in(&data, &["check", "base.pcc", "case.pcc", "--stock-pcgen", "--output-format=json"])
                .json();
        let found = report["diagnostics"].as_array().unwrap();
        let has = |severity| found.iter().any(|found| found["severity"] == severity);
        let expected = match text(&case, "verdict") {
            _ if case["load_completed"] == false => "fails",
            "reject" => "loads-with-errors",
            _ => "loads",
        };
        let context = format!("{}: {report:#}", case["id"]);
        assert_eq!(report["campaigns"][1]["verdict"], expected, "{context}");
        assert_eq!(has("error"), expected != "loads", "{context}");
        assert!(case["verdict"] != "warn" || has("warning"), "{context}");
        assert!(expected != "fails" || found[0]["aborts_load"] == true, "{context}");

        for observed in case["observed"].as_array().into_iter().flatten() {
            let converted = lorec_in(&data, &["convert", "base.pcc", "case.pcc"]).json();
            let is_it =
                |entity: &&Value| entity["kind"] == observed["kind"] && entity["key"] == observed["key"];
            let entity = converted["entities"].as_array().unwrap().iter().find(is_it).unwrap();
            assert_eq!(entity["source"]["file"], observed["file"], "{context}");
            assert_eq!(entity.get("types").unwrap_or(&json!([])), &observed["types"], "{context}");
        }
    }
}
