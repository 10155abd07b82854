//! `show`, the tables, the rules and the evaluator all take a name for the same definition.

use super::*;

use crate::format::model::Model;
use crate::ir::links::Target;
use crate::testing::{check, outline};

/// Each entity with this name, and the entities that use it.
fn users(files: &MemoryFiles, path: &str, name: &str) -> Vec<(String, Vec<String>)> {
    let shown = Project::new(files, [path])
        .run()
        .unwrap()
        .show(crate::driver::Query { name, kind: None }, usize::MAX);
    let entity = |shown: crate::driver::Shown| {
        let place = &shown.history.last().unwrap().1;
        (format!("{} {place}", shown.title), shown.users.into_iter().map(|(title, _)| title).collect())
    };
    shown.into_iter().map(entity).collect()
}

fn used_by(entity: &str, users: &[&str]) -> (String, Vec<String>) {
    (entity.to_owned(), users.iter().map(|&user| user.to_owned()).collect())
}

/// The rows of `refs.csv` for one entity, with `to_id` followed to the place that `symbols.csv` gives it.
fn refs(files: &MemoryFiles, path: &str, from: &str) -> Vec<String> {
    let conversion = Project::new(files, [path]).convert().unwrap();
    let tables = conversion.tables();
    let rows = |name: &str| -> Vec<std::collections::HashMap<String, String>> {
        let mut bytes = Vec::new();
        let (_, table) = tables.names().zip(tables.iter()).find(|(own, _)| *own == name).unwrap();
        crate::export::csv::write(table, &mut bytes).unwrap();
        csv::Reader::from_reader(bytes.as_slice()).deserialize().map(Result::unwrap).collect()
    };
    let symbols = rows("symbols");
    let mut found = Vec::new();
    for row in rows("refs").iter().filter(|row| row["from_name"] == from) {
        let target = match symbols.iter().find(|symbol| symbol["id"] == row["to_id"]) {
            Some(symbol) => format!("{} {}:{}", symbol["kind"], symbol["file"], symbol["line"]),
            None if row["builtin"] == "true" => "built in".to_owned(),
            None => "missing".to_owned(),
        };
        found.push(format!("{} {}: {target}", row["field"], row["to_name"]));
    }
    found
}

/// The sheet's entries, as `name: points`.
fn prices(files: &MemoryFiles, character: &str) -> Vec<String> {
    let (sheet, _) = evaluate(files.clone(), character);
    let price = |line: &Value| format!("{}: {}", line["name"].as_str().unwrap(), line["points"]);
    sheet["entries"].as_array().unwrap().iter().map(price).collect()
}

/// The genre House replaces Grit with a cheaper one that has more levels.
fn two_genres() -> MemoryFiles {
    let basic = "type advantage\nGrit; 5/5; 2 levels\ntype skill\nHauling; P/E; ; Grit@3\n\
                 type package\nDocker; 0/0; ; Grit";
    files(&[
        ("BASIC.DTA", data(basic)),
        ("HOUSE.DTA", data("type advantage\nGrit; 2/2; 3 levels\ntype package\nSailor; 0/0; ; Grit")),
        ("A.GEN", genre("Plain", "basic.dta")),
        ("B.GEN", genre("House", "basic.dta house.dta")),
    ])
}

#[test]
fn show_lists_only_the_entries_whose_references_resolve_to_it() {
    let files = alone(
        "type skill\nShield; P/E\nBash; P/A; Shield-2\nShield (Buckler); P/E\nPunch; P/E; Shield (Buckler)-1\n\
         Shove; P/E; shield-3\n\
         type equipment\nShield; PD2; 40, 8\nBoss; Shield; 5, 1\n\
         type package\nGuard; 0/0; ; ; Shield",
    );
    let expected = [
        used_by("skill Shield A.DTA:3", &["skill Bash"]),
        used_by("equipment Shield A.DTA:9", &["package Guard"]),
    ];
    assert_eq!(users(&files, FILE, "Shield"), expected);
}

#[test]
fn a_replaced_entry_uses_nothing() {
    let files = alone("type skill\nSwimming; P/E\nRowing; P/A; Swimming-2\nRowing; P/E; DX-4");
    assert_eq!(users(&files, FILE, "Swimming"), [used_by("skill Swimming A.DTA:3", &[])]);
    assert_eq!(refs(&files, FILE, "Rowing"), ["defaults DX: built in"]);
}

#[test]
fn a_redefined_name_means_the_last_definition_everywhere() {
    let files = two_genres();
    assert_eq!(refs(&files, "B.GEN", "Docker"), ["gives Grit: advantage HOUSE.DTA:3"]);
    assert_eq!(outline(&check(&files, "B.GEN")), ["HOUSE.DTA:3 note replaced-entry"]);
    assert_eq!(prices(&files, "genre = 'B.GEN'\npackages = ['Docker']"), ["Docker: 0", "Grit: 2"]);
}

#[test]
fn a_name_has_a_row_for_each_definition_that_it_means_in_some_genre() {
    let files = two_genres();
    let both = ["gives Grit: advantage BASIC.DTA:3", "gives Grit: advantage HOUSE.DTA:3"];
    assert_eq!(refs(&files, ".", "Docker"), both);
    assert_eq!(refs(&files, ".", "Sailor"), both[1..]);
    let expected = [
        used_by("advantage Grit BASIC.DTA:3", &["skill Hauling", "package Docker"]),
        used_by("advantage Grit HOUSE.DTA:3", &["skill Hauling", "package Docker", "package Sailor"]),
    ];
    assert_eq!(users(&files, ".", "Grit"), expected);
    // In Plain, the rules and the evaluator see the first Grit.
    assert_eq!(outline(&check(&files, "A.GEN")), ["BASIC.DTA:5 warning unlearnable-entry"]);
    assert_eq!(prices(&files, "genre = 'A.GEN'\npackages = ['Docker']"), ["Docker: 0", "Grit: 5"]);
}

#[test]
fn modifiers_with_one_name_are_told_apart_by_their_category() {
    let files = alone(
        "type modifier\ncategory Crew\nFew; *2 Point Cost\ncategory Foes\nFew; *3 Point Cost\n\
         type list\nUsual; Few\n\
         type advantage\nAllies; 5/0; ; ; ; Crew\nRivals; 5/0; ; ; ; Foes\nFans; 5/0; ; ; ; Usual",
    );
    assert_eq!(refs(&files, FILE, "Allies"), ["modifier_groups Crew: category A.DTA:3"]);
    assert_eq!(refs(&files, FILE, "Rivals"), ["modifier_groups Foes: category A.DTA:5"]);
    assert_eq!(refs(&files, FILE, "Usual"), ["members Few: modifier A.DTA:4"]);
    let expected = [
        used_by("modifier Few (Crew) A.DTA:4", &["list Usual"]),
        used_by("modifier Few (Foes) A.DTA:6", &[]),
    ];
    assert_eq!(users(&files, FILE, "Few"), expected);
    let traits =
        ["Allies", "Rivals", "Fans"].map(|name| format!("{{ name = '{name}', modifiers = ['Few'] }}"));
    let character = format!("genre = 'A.DTA'\ntraits = [{}]", traits.join(", "));
    assert_eq!(prices(&files, &character), ["Allies: 10", "Rivals: 15", "Fans: 10"]);
}

#[test]
fn a_name_that_makechar_supplies_is_built_in_unless_a_file_declares_it() {
    let files = alone(
        "type bonus\nPoint Cost\ntype modifier\ncategory Make\nFine; *2 Point Cost, *4 $ Cost, +1 Luck Bonus\n\
         type spell\ncategory Fog\nHaze; M/H; ; IQ@9, Fog Count@1, Spell Count@1",
    );
    let effects =
        ["effects Point Cost: bonus A.DTA:3", "effects $ Cost: built in", "effects Luck Bonus: missing"];
    assert_eq!(refs(&files, FILE, "Fine"), effects);
    let needs = ["IQ", "Fog Count", "Spell Count"].map(|name| format!("prerequisites {name}: built in"));
    assert_eq!(refs(&files, FILE, "Haze"), needs);
}

#[test]
fn the_evaluator_takes_no_default_from_a_name_that_the_rules_call_unknown() {
    let level = |default: &str| {
        let files = alone(&format!("type skill\nRowing; P/E; {default}"));
        let (sheet, _) = evaluate(files.clone(), "genre = 'A.DTA'\nskills = ['Rowing']");
        (outline(&check(&files, FILE)).len(), sheet["entries"][0]["level"].as_i64())
    };
    assert_eq!(level("DX-4"), (0, Some(6)));
    assert_eq!(level("dx-4"), (1, None));
}

#[test]
fn a_member_resolves_into_the_genre_that_lists_it() {
    let mut replaced = two_genres();
    replaced.insert("A.GEN", genre("Plain", "house.dta"));
    let both = ["gives Grit: advantage HOUSE.DTA:3", "gives Grit: advantage BASIC.DTA:3"];
    assert_eq!(refs(&replaced, "BASIC.DTA", "Docker"), both);
    let expected = [used_by("advantage Grit BASIC.DTA:3", &["skill Hauling", "package Docker"])];
    assert_eq!(users(&replaced, "BASIC.DTA", "Grit"), expected);

    let mut files = two_genres();
    files.insert("HOUSE.DTA", data("type package\nSailor; 0/0; ; Grit"));
    assert_eq!(refs(&files, "HOUSE.DTA", "Sailor"), ["gives Grit: advantage BASIC.DTA:3"]);
}

#[test]
fn a_reference_covers_the_text_that_a_rename_replaces() {
    let files = files(&[
        ("G.GEN", genre("G", "a.dta gone.dta")),
        (FILE, data("type skill\nModel-3; M/A\nKite; P/E; Model -3, Kite-1")),
    ]);
    let run = Project::new(&files, ["G.GEN"]).run().unwrap();
    let links = Model::links(&*run.parts[0].model);
    let mut found = Vec::new();
    for reference in &links.references {
        let target = match reference.target {
            Target::Resolved(symbol) => format!("{} {}", links[symbol].kind, links[symbol].name),
            other => format!("{other:?}"),
        };
        found.push(format!("{}: {target}", reference.place.span.of(&reference.place.source.text)));
    }
    found.sort();
    assert_eq!(
        found,
        ["Kite: skill Kite", "Model -3: skill Model-3", "a.dta: file A.DTA", "gone.dta: Missing"]
    );
}
