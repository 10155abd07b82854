mod client;

use std::io::Write;

use client::Client;
use serde_json::{Value, json};

use crate::support::*;

const HOUSE: &str = "makechar/saltmere/SMHOUSER.DTA";
const CORE: &str = "makechar/saltmere/SMCORE.DTA";
const GEAR: &str = "pcgen/data/fenland/fen_equipment.lst";
const HUT: &str = "pokegame/reed/hut.evt";

/// One open file of the examples.
struct Editor {
    client: Client,
    file: &'static str,
    text: String,
    diagnostics: Vec<Value>,
}

fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

impl Editor {
    /// With `added` at its end, unsaved.
    fn open(file: &'static str, added: &str) -> Self {
        let root = repository().join("corpus");
        let text = std::fs::read_to_string(root.join(file)).unwrap_or_default().replace('\x1A', "") + added;
        let mut client = Client::start(&root);
        Self { diagnostics: client.open(file, &text), client, file, text }
    }

    /// Of the last such text.
    fn range(&self, text: &str) -> Value {
        let start = self.text.rfind(text).unwrap();
        json!({"start": position(&self.text, start), "end": position(&self.text, start + text.len())})
    }

    fn replace(&mut self, old: &str, new: &str) {
        self.diagnostics = self.client.edit(self.file, self.range(old), new);
        let start = self.text.rfind(old).unwrap();
        self.text.replace_range(start..start + old.len(), new);
    }

    /// With the cursor just after `text`, which is also the range.
    fn ask(&mut self, method: &str, text: &str, mut params: Value) -> Result<Value, String> {
        params["textDocument"] = json!({"uri": self.client.uri(self.file)});
        if !text.is_empty() {
            (params["position"], params["range"]) = (self.range(text)["end"].take(), self.range(text));
        }
        self.client.request(&format!("textDocument/{method}"), params)
    }

    fn at(&mut self, method: &str, text: &str) -> Value {
        self.ask(method, text, json!({})).unwrap()
    }

    fn labels(&mut self, text: &str) -> Vec<String> {
        column(&self.at("completion", text)["items"], "label")
    }

    /// The file's name and the line, from 1.
    fn definition(&mut self, text: &str) -> String {
        let found = self.at("definition", text)[0].take();
        format!(
            "{}:{}",
            found["uri"].as_str().unwrap().rsplit('/').next().unwrap(),
            found["range"]["start"]["line"].as_u64().unwrap() + 1
        )
    }
}

fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_unsaved_edit_is_checked_in_every_format() {
    for (file, old, new, rule) in [
        (HOUSE, "Punting", "Puntin", "unknown-name"),
        (GEAR, "Reedblade", "Reedblad", "unresolved-reference"),
        (HUT, "marsh.map", "swamp.map", "missing-game-file"),
        ("cgu/DATA.CGU", "3,8,3,7,6,8,-6", "3,8,3,7,6,8", "wrong-value-count"),
        ("new.dice", "3d6", "3d6/0", "zero-divisor"),
    ] {
        let mut editor = Editor::open(file, if file == "new.dice" { "3d6" } else { "" });
        let known = editor.diagnostics.clone();
        editor.replace(old, new);
        editor.diagnostics.retain(|found| known.iter().all(|other| other["message"] != found["message"]));
        assert_eq!(column(&json!(editor.diagnostics), "code"), [rule]);
        assert_eq!(editor.diagnostics[0]["range"]["end"], editor.range(new)["end"], "{file}");
        editor.replace(new, old);
        assert_eq!(editor.diagnostics, known, "{file}");
    }
}

#[test]
fn files_that_depend_on_an_edit_are_updated() {
    let mut editor = Editor::open(CORE, "");
    editor.replace("  Dart Thrower;", "  Dart Tosser;");
    let gear = "makechar/saltmere/SMGEAR.DTA";
    assert_eq!(editor.client.diagnostics(gear, |_| true).len(), 3);
    editor.client.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.client.uri(CORE)}}));
    assert_eq!(editor.client.diagnostics(gear, |_| true).len(), 0);
}

#[test]
fn a_file_that_changes_on_disk_is_read_again() {
    let folder = folder_with(&[
        ("G.GEN", "2\nG\nd\n\n3\n2\n4\n20\n20\na.dta b.dta\n"),
        ("a.dta", "type skill\n Oar; P/E\n"),
        ("b.dta", ""),
    ]);
    let mut client = Client::start(folder.path());
    assert_eq!(client.open("b.dta", "GURPS data file\ntype skill\n Pole; P/E; Oar-1\n").len(), 0);
    std::fs::write(folder.path().join("a.dta"), "type skill\n").unwrap();
    let start = json!({"line": 9, "character": 0});
    assert_eq!(client.edit("b.dta", json!({"start": start, "end": start}), "\n").len(), 1);
}

#[test]
fn positions_count_utf16_across_tabs_and_continuation_lines() {
    let mut editor = Editor::open(HOUSE, "type skill\r\n\tÉel 🐟; P/E; \\\r\n\tDX-1, 🐟\tx-1, punting-2\r\n");
    assert_eq!(editor.diagnostics.last().unwrap()["range"], editor.range("punting"));
    editor.replace("punting", "Punting");
    assert_eq!(editor.definition("Punting"), "SMHOUSER.DTA:10");
}

#[test]
fn fixes_and_formatting_are_edits() {
    let mut editor = Editor::open(GEAR, "Oar\tcost:2\t\tWT:1\nPole\t\tWT:1\nRaft\twt:9\n");
    let actions = editor.at("codeAction", "cost");
    assert_eq!(column(&actions, "title"), ["Replace with `COST`", "Make all the safe fixes"]);
    let edits =
        |action: &Value| action["edit"]["changes"].as_object().unwrap().values().next().unwrap().clone();
    assert_eq!(edits(&actions[0]), json!([{"range": editor.range("cost"), "newText": "COST"}]));
    assert_eq!(edits(&actions[1])[0]["newText"], "Oar\tCOST:2\t\tWT:1\nPole\t\tWT:1\nRaft\tWT");
    assert_eq!(
        editor.at("formatting", ""),
        json!([{"range": editor.range("Pole\t\tWT:1"), "newText": "Pole\tWT:1"}])
    );
}

#[test]
fn definitions_are_found_through_edits_and_indexes() {
    let mut editor = Editor::open(GEAR, "Tin Lantern.COPY=Lamp\nLamp.MOD\tBASEITEM:reedblade\n");
    assert_eq!(
        ["Tin Lan", "\nLam", "reedbl"].map(|text| editor.definition(text)),
        [2, 3, 1].map(|line| format!("fen_equipment.lst:{line}"))
    );
    assert_eq!(Editor::open("pcgen/data/fenland/fenland.pcc", "").definition("fen_kit"), "fen_kit.lst:1");
    assert_eq!(Editor::open("makechar/saltmere/SALTMERE.GEN", "").definition("smgear"), "SMGEAR.DTA:1");
    assert_eq!(Editor::open("pokegame/reed/project.txt", "").definition("marsh"), "marsh.map:1");
    assert!(Editor::open(HUT, "").definition("FLAG=1,0").starts_with("marsh.evt:"));
}

#[test]
fn references_and_rename_cross_files() {
    let mut editor = Editor::open(HOUSE, "");
    let references =
        editor.ask("references", "  Punt", json!({"context": {"includeDeclaration": false}})).unwrap();
    assert_eq!(references.as_array().unwrap().len(), 6);
    assert_eq!(editor.at("prepareRename", "  Punt")["placeholder"], "Punting");
    let renamed = editor.ask("rename", "  Punt", json!({"newName": "Poling"})).unwrap();
    let count = |file| renamed["changes"][editor.client.uri(file)].as_array().unwrap().len();
    assert_eq!((count(HOUSE), count(CORE)), (2, 5));
    for (name, reason) in [("A; B", "cannot hold `;`"), ("Wading", "already")] {
        assert!(editor.ask("rename", "  Punt", json!({"newName": name})).unwrap_err().contains(reason));
    }
    // The book that names it is not loaded with this file, and is found through the workspace.
    let renamed = Editor::open("pcgen/data/fenland/fen_ability.lst", "")
        .ask("rename", "Steady", json!({"newName": "Calm"}))
        .unwrap();
    assert!(renamed["changes"].as_object().unwrap().keys().any(|uri| uri.ends_with("road_abilities.lst")));
}

#[test]
fn completion_knows_what_fits_the_place() {
    let has = |labels: Vec<String>, wanted: &str, unwanted: &str| {
        assert!(
            labels.iter().any(|label| label == wanted) && labels.iter().all(|label| label != unwanted),
            "{wanted}: {labels:?}"
        );
    };
    let mut editor = Editor::open(HOUSE, "type skill\n Diving; M; Pun; ; +Vis\ntype sp");
    has(editor.labels("Diving; M"), "M/VH", "Punting");
    has(editor.labels("M; Pun"), "Punting", "Vision Bonus");
    has(editor.labels("+Vis"), "Vision Bonus", "Punting");
    has(editor.labels("type sp"), "spell", "category");
    let mut editor =
        Editor::open(GEAR, "Oar\tCO\tPRESKILL:1,Ro\tBONUS:\tABILITY:FEAT|\tABILITY:FEAT|VIRTUAL|");
    has(editor.labels("\tCO"), "COST:", "LEGS:");
    has(editor.labels("1,Ro"), "Ropework", "Reedblade");
    has(editor.labels("BONUS:"), "COMBAT", "Ropework");
    has(editor.labels("BONUS:\tABILITY:FEAT|"), "VIRTUAL", "Steady Hand");
    has(editor.labels("VIRTUAL|"), "Steady Hand", "Ropework");
    let mut editor = Editor::open(HUT, "");
    has(editor.labels("TELEPMAP="), "hut.map", "hut.arr");
    has(editor.labels("RES"), "SETFLAG=", "TILES=");
}

#[test]
fn hovers_explain_each_format() {
    for (file, added, at, expected) in [
        (HOUSE, "", "P/A; Punt", "skill Punting\n  difficulty: P/E"),
        (HOUSE, "", "Fishing; P", "Field 2: difficulty"),
        (GEAR, "", "WIEL", "WIELD:"),
        (GEAR, "Tin Lantern.MOD\tCOST:7\n", "Tin", "COST:7"),
        (HUT, "", "FLAG=257,1", "present while counter 1 is below 2"),
        ("cgu/DATA.CGU", "", "3,8,3,7,6,8,-", "ELF female minimums: COM"),
        ("new.dice", "4d6kh3", "4d", "From 3 to 18, with a mean of 12.2446"),
    ] {
        let hover = Editor::open(file, added).at("hover", at);
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)),
            "{expected}: {hover}"
        );
    }
}

#[test]
fn symbols_tokens_and_hints_describe_a_document() {
    let mut editor = Editor::open("new.dta", "* é\ntype skill\n Oar; P/E; Long \\\n Pole-1\n");
    assert_eq!(column(&editor.at("documentSymbol", ""), "name"), ["Oar"]);
    assert_eq!(column(&editor.at("inlayHint", "Oar; P/E; Long"), "label"), ["difficulty:", "defaults:"]);
    let tokens =
        [[0, 0, 3, 0], [1, 0, 4, 1], [0, 5, 5, 3], [1, 1, 3, 4], [0, 5, 3, 1], [0, 5, 6, 5], [1, 0, 5, 5]];
    assert_eq!(
        editor.at("semanticTokens/full", "")["data"],
        json!(tokens.map(|token| [&token[..], &[0]].concat()).concat())
    );
    let found = editor.client.request("workspace/symbol", json!({"query": "reed"})).unwrap();
    assert!(
        ["Reed-Thin", "Reedblade", "Reed Marsh"]
            .iter()
            .all(|&name| column(&found, "name").contains(&name.to_owned()))
    );
}

#[test]
fn no_request_and_no_half_typed_line_ends_the_server() {
    for file in
        [HOUSE, GEAR, HUT, "makechar/saltmere/SALTMERE.GEN", "pcgen/data/fenland/fenland.pcc", "cgu/RACE.PRN"]
    {
        let mut editor = Editor::open(file, "\n¶");
        for piece in ["é", ";", "\t", "BONUS:", "VAR|(", "=", "\\\r", "\n", "@"] {
            editor.replace("¶", &format!("{piece}¶"));
            for method in [
                "completion",
                "hover",
                "definition",
                "codeAction",
                "inlayHint",
                "semanticTokens/range",
                "documentSymbol",
            ] {
                editor.at(method, "¶");
            }
        }
    }
    let mut editor = Editor::open(HOUSE, "");
    editor.client.server.stdin.as_mut().unwrap().write_all(b"Content-Length: 5\r\n\r\n{oops").unwrap();
    editor.client.notify("textDocument/didChange", json!({"textDocument": 7}));
    assert!(editor.client.request("textDocument/hover", json!([])).is_err());
    assert!(editor.client.request("no/such", json!({})).unwrap_err().contains("does not answer"));
    assert_eq!(
        editor.ask("hover", "", json!({"position": {"line": 4_000_000_000_u32, "character": 9}})),
        Ok(Value::Null)
    );
    assert_eq!(editor.client.request("shutdown", Value::Null), Ok(Value::Null));
    editor.client.notify("exit", Value::Null);
    assert!(editor.client.server.wait().unwrap().success());
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_shows_a_mistake_fixes_it_and_jumps() {
    let folder = copy_of(&repository().join("corpus/makechar/saltmere"));
    let path = folder.path().join("SMHOUSER.DTA");
    let original = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, original.replace("Mud Skating-2", "mud skating-2")).unwrap();
    let program = binary();
    let programs = program.parent().unwrap();
    let mut neovim = std::process::Command::new("nvim");
    neovim
        .current_dir(folder.path())
        .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    neovim.args(["--headless", "-n", "-i", "NONE", "-u"]).arg(repository().join("editors/neovim.lua"));
    neovim.args(["SMHOUSER.DTA", "-S"]).arg(repository().join("tests/suite/lsp/neovim.lua"));
    let output = run(neovim);
    assert_eq!(
        output.stdout, "unknown-name at 10:22\nfixed\nSMCORE.DTA:   Mud Skating\n",
        "{}",
        output.stderr
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), original);
}

#[test]
fn each_part_of_a_bonus_and_a_prerequisite_is_completed() {
    for (typed, wanted, unwanted) in [
        ("BONUS:COMBAT|", "INITIATIVE", "TYPE="),
        ("BONUS:COMBAT|AC|", "Poise", "TYPE="),
        ("BONUS:COMBAT|AC|1|", "TYPE=", "AC"),
        ("BONUS:COMBAT|AC|1|", "!PRESKILL:", "COST:"),
        ("BONUS:HP|BONUS|1|TYPE=Luck\tBONUS:COMBAT|AC|1|TYPE=", "Luck", "Poise"),
        ("BONUS:COMBAT|AC|1|TYPE=Luck.", "STACK", "TYPE="),
        ("BONUS:COMBAT|AC|1|PRESKILL:1,", "Ropework", "Poise"),
        ("PREVARGTEQ:", "Poise", "Ropework"),
        ("PREMULT:1,[", "PRESKILL:", "Ropework"),
        ("PREMULT:1,[PRELEVEL:MIN=2],[PRESKILL:1,", "TYPE=", "PRESKILL:"),
        ("ABILITY:FEAT|VIRTUAL|Steady Hand|", "PRESKILL:", "Ropework"),
    ] {
        let labels = Editor::open(GEAR, &format!("Oar\t{typed}")).labels(typed);
        let has = |word: &str| labels.iter().any(|label| label == word);
        assert!(has(wanted) && !has(unwanted), "{typed}: {labels:?}");
    }
}

#[test]
fn each_part_of_a_bonus_and_a_prerequisite_is_explained() {
    let line = "Oar\tBONUS:COMBAT|AC|2+1|TYPE=Luck|!PRESKILL:1,Ropework=4\tPREMULT:22,[PREVARGT:TL,33]\n";
    let mut editor = Editor::open(GEAR, line);
    for (before, meaning) in [
        ("BONUS:COM", "armor class"),
        ("COMBAT|A", "INITIATIVE"),
        ("AC|2", "amount"),
        ("TYPE=Lu", "only the highest counts"),
        ("|!PRES", "turns the result round"),
        ("!PRESKILL:", "How many of the items"),
        ("Ropework=", "tested against"),
        ("PREMULT:2", "in brackets"),
        ("TL,3", "compared with"),
    ] {
        let shown = editor.at("hover", before)["contents"]["value"].to_string();
        assert!(shown.contains(meaning), "{before}: {shown}");
    }
}

#[test]
fn a_name_leads_to_its_object_as_its_key_does() {
    let mut editor = Editor::open(GEAR, "Long Oar\tKEY:Oar2\nSweep\tBASEITEM:Oar2\n");
    let uses = editor.ask("references", "Long O", json!({"context": {"includeDeclaration": false}})).unwrap();
    assert_eq!(uses[0]["range"], editor.range("Oar2"));
    assert_eq!(editor.at("prepareRename", "Long O")["placeholder"], "Oar2");
}

#[test]
fn a_name_from_outside_the_workspace_is_not_renamed() {
    let root = repository().join("corpus/pcgen/data/lantern_road");
    let (mut client, file) = (Client::start(&root), "road_abilities.lst");
    let text = std::fs::read_to_string(root.join(file)).unwrap();
    let mut editor = Editor { diagnostics: client.open(file, &text), client, file, text };
    assert!(editor.ask("rename", "Steady", json!({"newName": "Calm"})).unwrap_err().contains("outside"));
}

#[test]
fn a_file_that_comes_back_is_no_longer_missing() {
    let listing = "CAMPAIGN:Fen\nEQUIPMENT:gear.lst\n";
    let folder = folder_with(&[("fen.pcc", listing)]);
    let mut client = Client::start(folder.path());
    assert_eq!(client.asked().params["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    let is_missing = |found: &[Value]| found.iter().any(|found| found["code"] == "missing-file");
    assert!(is_missing(&client.open("fen.pcc", listing)));
    std::fs::write(folder.path().join("gear.lst"), "Oar\n").unwrap();
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": client.uri("gear.lst"), "type": 1}]}),
    );
    assert!(!is_missing(&client.diagnostics("fen.pcc", |_| true)));
}
