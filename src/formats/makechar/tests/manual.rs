//! The examples in MakeChar's manual, and the forms of combat data seen in real files.

use serde_json::{Value, json};

use super::*;
use crate::testing::normalized;

#[track_caller]
fn assert_reads(kind: &str, line: &str, expected: Value) {
    let body = format!("type {kind}\n{line}");
    let entity = last_entity(&body);
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&entity[key], value, "`{key}` of {line}");
    }
    let faults: Vec<_> =
        check_alone(&body).into_iter().filter(|found| found.rule() != "unknown-name").collect();
    assert!(faults.is_empty(), "{line}: {:?}", faults[0].message());
}

fn attribute(name: &str, modifier: i32) -> Value {
    json!({"name": name, "kind": "attribute", "modifier": modifier})
}

fn adds(amount: i32, name: &str) -> Value {
    json!({"operation": "add", "amount": amount, "name": name})
}

#[test]
fn sections() {
    assert_reads(
        "advantage",
        "category Physical Advantages\nTall; 5/0",
        json!({"kind": "advantage", "category": "Physical Advantages"}),
    );
    assert_reads(
        "advantage",
        "category Physical Advantages\ntype quirk\nHums",
        json!({"kind": "quirk", "category": null, "cost": {"first": -1, "per_level": 0}}),
    );
}

#[test]
fn difficulties_and_defaults() {
    let difficulty = |code: &str, attribute: &str, flags: &[&str]| json!({"code": code, "attribute": attribute, "flags": flags});
    assert_reads(
        "skill",
        "Weaver; M/A; IQ-4",
        json!({"difficulty": difficulty("M/A", "IQ", &[]), "defaults": [attribute("IQ", -4)]}),
    );
    assert_reads(
        "skill",
        "Surgery; M/VH, TL, Opt; Physician-5, First Aid-8; Physician@12",
        json!({
            "difficulty": difficulty("M/VH", "IQ", &["TL", "Opt"]),
            "defaults": [{"name": "Physician", "modifier": -5}, {"name": "First Aid", "modifier": -8}],
            "prerequisites": [[{"name": "Physician", "minimum": 12}]],
        }),
    );
    assert_reads(
        "skill",
        "Carousing; P/A(HT); HT-2",
        json!({"difficulty": difficulty("P/A", "HT", &[]), "defaults": [attribute("HT", -2)]}),
    );
    assert_reads("skill", "Singing; M/A(HT)", json!({"difficulty": difficulty("M/A", "HT", &[])}));
    assert_reads(
        "skill",
        "Heraldry; M/A; Savoir-Faire-3",
        json!({"defaults": [{"name": "Savoir-Faire", "modifier": -3}]}),
    );
    assert_reads(
        "skill",
        "Parry; MA/S; Judo*0.667, Judo",
        json!({"defaults": [{"name": "Judo", "multiplier": 0.667}, {"name": "Judo"}]}),
    );
}

#[test]
fn bonuses_received_and_fed() {
    assert_reads(
        "skill",
        "Bolas; P/A; ; ; +Ranged Weapon Bonus",
        json!({
            "difficulty": {"code": "P/A", "attribute": "DX", "flags": []},
            "defaults": [],
            "prerequisites": [],
            "receives": [{"sign": "+", "name": "Ranged Weapon Bonus"}],
        }),
    );
    assert_reads(
        "skill",
        "Boxing; P/A; ; ; ; ; +5 Punching Damage Bonus",
        json!({"feeds": [{"divisor": 5, "name": "Punching Damage Bonus"}]}),
    );
}

#[test]
fn alternatives() {
    assert_reads(
        "skill",
        "Ear Clap; MA/A; Brawling-6, Karate-6; Brawling@12,| Karate@12",
        json!({
            "difficulty": {"code": "MA/A", "flags": []},
            "defaults": [{"name": "Brawling", "modifier": -6}, {"name": "Karate", "modifier": -6}],
            "prerequisites": [[{"name": "Brawling", "minimum": 12}], [{"name": "Karate", "minimum": 12}]],
        }),
    );
}

#[test]
fn equipment() {
    assert_reads(
        "equipment",
        "Farthings;1 $ each;1,0.01",
        json!({"description": "1 $ each", "price": {"cost": 1, "weight": 0.01}, "combat": null}),
    );
    assert_reads(
        "equipment",
        "Axe;Cut/Sw+2;50,4;Axe/Mace; ; Cut/Impale Quality,Weapon,Melee Weapon",
        json!({
            "combat": {"damage": [{"type": "cutting", "base": "swing", "adds": 2}]},
            "price": {"cost": 50, "weight": 4},
            "skills": [{"name": "Axe/Mace"}],
            "effects": [],
            "modifier_groups": [{"name": "Cut/Impale Quality"}, {"name": "Weapon"}, {"name": "Melee Weapon"}],
        }),
    );
    assert_reads(
        "equipment",
        "Stealth Ring;Adds to stealh skill;2000,0.1;;+4 Stealth Bonus",
        json!({
            "price": {"cost": 2000, "weight": 0.1}, "skills": [], "effects": [adds(4, "Stealth Bonus")],
        }),
    );
}

#[test]
fn packages() {
    let pieces = ["Greathelm", "Corselet", "Plate arm armor", "Plate leg armor", "Gauntlets", "Sollerets"];
    assert_reads(
        "package",
        "Full Plate; 0/0; ; ; Greathelm, Corselet, Plate arm armor, Plate leg armor, \\\nGauntlets, Sollerets",
        json!({
            "cost": {"points": 0, "dollars": 0}, "equipment": pieces.map(|name| json!({"name": name})),
        }),
    );
    for kind in ["package", "advantage"] {
        let gap = if kind == "package" { "" } else { ";" };
        assert_reads(
            kind,
            &format!("Bionic Arm; 10/0;{gap} +4 Punching Damage Bonus; Poor Tactile Sense@1;"),
            json!({
                "effects": [adds(4, "Punching Damage Bonus")], "gives": [{"name": "Poor Tactile Sense", "level": 1}],
            }),
        );
    }
    assert_reads(
        "package",
        "Hroth; 60/0; +1 DR Bonus, +4 ST Bonus, +2 HT Bonus, -1 IQ Bonus; \\\nClaws (thrust-1 cut), Peripheral Vision, Code of Honor (great), Hrothiss@0",
        json!({
            "cost": {"points": 60, "dollars": 0},
            "effects": [adds(1, "DR Bonus"), adds(4, "ST Bonus"), adds(2, "HT Bonus"), adds(-1, "IQ Bonus")],
            "gives": [{"name": "Claws (thrust-1 cut)"}, {"name": "Peripheral Vision"}, {"name": "Code of Honor (great)"}, {"name": "Hrothiss", "level": 0}],
        }),
    );
}

#[test]
fn the_json_has_what_a_capped_default_needs() {
    let json = normalized(
        &files(&[("A.GEN", genre("A", "a.dta")), (FILE, data("type skill\nJuggling; P/H; DX-6"))]),
        "A.GEN",
    );
    let ceiling = json["sources"][0]["genres"][0]["attribute_ceiling"].as_i64().unwrap();
    assert_eq!(ceiling.min(23) + json["entities"][0]["defaults"][0]["modifier"].as_i64().unwrap(), 14);
}

#[test]
fn combat_data() {
    let reads = |description: &str, combat: Value| {
        assert_reads("equipment", &format!("Thing; {description}; 1, 1"), json!({"combat": combat}))
    };
    let dice =
        |kind: &str, dice: i32, adds: i32| json!({"type": kind, "dice": dice, "sides": 6, "adds": adds});
    reads(
        "Cr/2+2, Cut/1, Imp/1d+1, Imp/2d6+2, Imp/d6",
        json!({"damage": [
            dice("crushing", 2, 2), dice("cutting", 1, 0), dice("impaling", 1, 1), dice("impaling", 2, 2), dice("impaling", 1, 0),
        ]}),
    );
    reads(
        "cr/thr-1, Maximum damage 1d+2",
        json!({
            "damage": [{"type": "crushing", "base": "thrust", "adds": -1}], "maximum_damage": {"dice": 1, "sides": 6, "adds": 2},
        }),
    );
    reads(
        "Cr/6*7(5)(X2)+Imp/3",
        json!({"damage": [{
            "type": "crushing", "dice": 6, "sides": 6, "adds": 0, "times": 7, "armor_divisor": 5, "wound_multiplier": 2, "also": [dice("impaling", 3, 0)],
        }]}),
    );
    reads(
        "PD 4, DR 30, Covers: 6,8-11, -1 to hearing, 12",
        json!({
            "passive_defense": 4, "damage_resistance": 30, "covers": [{"from": 6, "to": 6}, {"from": 8, "to": 11}],
        }),
    );
    reads(
        "Acc+6, SS 12, 1/2D 50, Max 200, Min 1, RoF 1/20, Shots 9+1, Rcl-1, ST9",
        json!({
            "accuracy": 6, "snap_shot": 12, "half_damage_range": 50, "maximum_range": 200, "minimum_range": 1,
            "rate_of_fire": "1/20", "shots": "9+1", "recoil": -1, "minimum_strength": 9,
        }),
    );
    reads("1/2 running speed, +5 ST for loading, 3 min, Stealth +3", Value::Null);
}
