//! The expected numbers were worked out from the combat rules of the Basic Set, not by the evaluator.

use super::*;

const ARMORY: &str = "type bonus\nActive Defense Bonus\nBlock Bonus\nPunching Damage Bonus\nKicking Damage Bonus
type advantage\nCombat Reflexes; 15/0; ; +1 Active Defense Bonus\nEnhanced Block; 6/0; ; +1 Block Bonus
Claws; 15/0; ; +2 Punching Damage Bonus, +2 Kicking Damage Bonus
type skill\nBroadsword; P/A; DX-5\nFencing; P/A; DX-5\nStaff; P/A; DX-5\nKnife; P/E; DX-4\nKnife Throwing; P/E; DX-4
Shield; P/E; DX-4\nBow; P/H; DX-6\nGuns; P/E; DX-4\nLance; P/A; DX-6\nKicking; MA/A; Karate-2
Brawling; P/E; ; ; ; ; +10 Punching Damage Bonus, +10 Kicking Damage Bonus
Karate; P/H; ; ; ; ; +5 Punching Damage Bonus, +5 Kicking Damage Bonus
type equipment\nSword; Cut/Sw+1, Cr/Thr+1, ST 10; 500, 3; Broadsword\nRapier; Imp/Thr+1; 500, 1.5; Fencing
Quarterstaff; Cr/Sw+2; 10, 4; Staff\nKnife; Cut/Sw-2, Imp/Thr, Acc+0; 40, 1; Knife\nLance; Imp/Thr+3; 60, 6; Lance
Kite Shield; PD3; 60, 15; Shield\nBuckler; PD1; 25, 2\nBow; Imp/Thr+1, Acc+2; 100, 2; Bow\nAnvil; ; 1, 40
Sword-Gun; Cr/2+0, Cut/Sw, Acc+1, SS 14, 1/2 50, Max 350, RoF 1/60, Rcl-2, ST 12, very loud; 90, 5; Guns, Broadsword
Sleeve; PD1,DR1,Covers:8; 5, 1";

fn sheet(text: &str) -> Value {
    let (sheet, problems) = evaluate(alone(ARMORY), &format!("genre = '{FILE}'\n{text}"));
    assert_eq!(problems, [""; 0]);
    sheet
}

fn columns(rows: &Value, keys: &[&str]) -> Value {
    let row = |row: &Value| Value::from_iter(keys.iter().map(|&key| row[key].clone()));
    rows.as_array().unwrap().iter().map(row).collect()
}

#[track_caller]
fn assert_fights(text: &str, parries: Value, block: Value, blows: Value) {
    let sheet = sheet(text);
    assert_eq!(columns(&sheet["parries"], &["with", "level"]), parries);
    assert_eq!(sheet["block"], block);
    assert_eq!(columns(&sheet["unarmed"], &["name", "using", "skill", "damage"]), blows);
}

#[test]
fn a_knight_with_quick_reflexes() {
    // Parry 15 / 2 + 1, and bare-handed 13 * 2/3 + 1. Block 14 / 2 + 1 + 1. A lance cannot parry. ST 13 thrusts
    // for 1d, a punch does 2 less, and Brawling 13 adds 1.
    assert_fights(
        "attributes = { ST = 13, DX = 12 }\ntraits = ['Combat Reflexes', 'Enhanced Block']
        skills = [{ name = 'Broadsword', level = 15 }, { name = 'Shield', level = 14 }, { name = 'Brawling', level = 13 }]
        equipment = ['Sword', 'Kite Shield', 'Lance']",
        json!([["Sword", 8], ["Bare hands", 9]]),
        json!(9),
        json!([["Punch", "Brawling", 13, "1d-1"], ["Kick", "Brawling", 11, "1d+1"]]),
    );
}

const DUELLIST: &str =
    "attributes = { DX = 14 }\nskills = [{ name = 'Fencing', level = 17 }, { name = 'Knife', level = 14 }]";

#[test]
fn a_duellist_with_no_unarmed_skill() {
    // Fencing 17 * 2/3, Knife 14 / 2 - 1, and DX 14 / 2. Shield defaults to 10, and blocks at half. ST 10 thrusts
    // for 1d-2.
    assert_fights(
        &format!("{DUELLIST}\nequipment = ['Rapier', 'Knife', 'Buckler', 'Bow']"),
        json!([["Rapier", 11], ["Knife", 6], ["Bare hands", 7]]),
        json!(5),
        json!([["Punch", "DX", 14, "1d-4"], ["Kick", "DX", 12, "1d-2"]]),
    );
}

const MONK: &str = "attributes = { ST = 11, DX = 13 }\ntraits = ['Claws']
    skills = [
        { name = 'Karate', level = 16 }, { name = 'Brawling', level = 14 }, { name = 'Staff', level = 14 },
        { name = 'Kicking', level = 16 },
    ]";

#[test]
fn a_clawed_monk_with_two_styles() {
    // Staff 14 * 2/3 and Karate 16 * 2/3. ST 11 thrusts for 1d-1, and claws add 2. Karate adds 3 and Brawling 1,
    // but never both.
    assert_fights(
        &format!("{MONK}\nequipment = ['Quarterstaff']"),
        json!([["Quarterstaff", 9], ["Bare hands", 10]]),
        Value::Null,
        json!([
            ["Punch", "Karate", 16, "1d+2"],
            ["Punch", "Brawling", 14, "1d"],
            ["Kick", "Karate", 16, "1d+4"],
            ["Kick", "Brawling", 12, "1d+2"],
        ]),
    );
}

#[test]
fn a_load_or_a_large_shield_hampers_fencing_and_karate() {
    for burden in ["Anvil", "Kite Shield"] {
        assert_eq!(
            sheet(&format!("{DUELLIST}\nequipment = ['Rapier', '{burden}']"))["parries"][0]["level"],
            8
        );
    }
    let laden = sheet(&format!("{MONK}\nequipment = [{{ name = 'Anvil', quantity = 2 }}]"));
    assert_eq!(
        (&laden["parry"], columns(&laden["unarmed"], &["using"])),
        (&json!(9), json!([["Brawling"], ["Brawling"]]))
    );
}

#[test]
fn each_attack_has_its_own_skill_and_ranged_statistics() {
    let sheet = sheet(
        "skills = [{ name = 'Guns', level = 15 }, { name = 'Knife', level = 12 }]\nequipment = ['Sword-Gun', 'Knife']",
    );
    let attacks = &sheet["attacks"];
    assert_eq!(columns(attacks, &["skill"]), json!([[15], [5], [12], [12]]));
    assert_eq!(
        attacks[0]["ranged"],
        json!({
            "thrown": false, "skill": 15, "snap_shot": 14, "accuracy": 1, "half_damage_range": 50, "minimum_range": null,
            "maximum_range": 350, "rate_of_fire": "1/60", "shots": null, "recoil": -2,
        })
    );
    assert_eq!(attacks[0]["remarks"], json!(["very loud"]));
    assert_eq!([&attacks[1]["ranged"], &attacks[2]["ranged"]], [&Value::Null; 2]);
    assert_eq!([&attacks[3]["ranged"]["thrown"], &attacks[3]["ranged"]["skill"]], [&json!(true), &json!(6)]);
}

#[test]
fn armor_for_one_limb_is_shown() {
    assert_eq!(
        sheet("equipment = ['Sleeve']")["protection"][7],
        json!({"location": "one arm", "pd": 1, "dr": 1})
    );
}
