//! Generated IR, in its JSON form, is printed as an event file and read again.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::MemoryFiles;
use crate::testing::*;

fn speech() -> impl Strategy<Value = Value> {
    vec("[A-Zé][a-z ,=!?']{0,20}[a-z.]", 1..4).prop_map(Value::from)
}

fn check() -> impl Strategy<Value = Value> {
    prop_oneof![
        (0..8, 0..8, 0..2).prop_map(
            |(group, bit, value)| json!({"group": group, "bit": bit, "is": "equal", "value": value})
        ),
        (1..9, select(&["equal", "greater", "less", "unequal"][..]), 0..99)
            .prop_map(|(counter, is, value)| json!({"counter": counter, "is": is, "value": value})),
    ]
}

fn set() -> impl Strategy<Value = Value> {
    prop_oneof![
        (0..8, 0..8, 0..2).prop_map(
            |(group, bit, value)| json!({"group": group, "bit": bit, "operation": "set", "value": value})
        ),
        (1..9, select(&["set", "add", "subtract"][..]), 0..99).prop_map(
            |(counter, operation, value)| json!({"counter": counter, "operation": operation, "value": value})
        ),
    ]
}

fn item() -> impl Strategy<Value = Value> {
    (1..4, 1..9).prop_map(|(category, number)| json!({"category": category, "number": number}))
}

fn step() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(json!({"step": "rest"})),
        speech().prop_map(|text| json!({"step": "text", "text": text})),
        set().prop_map(|flag| json!({"step": "set_flag", "flag": flag})),
        item().prop_map(|item| json!({"step": "give_item", "item": item})),
        ("[a-z]{1,8}\\.map", 0..99, 0..99)
            .prop_map(|(map, x, y)| json!({"step": "teleport", "map": map, "x": x, "y": y})),
    ]
}

fn action() -> impl Strategy<Value = Value> {
    let team =
        vec((1..152, 1..101).prop_map(|(species, level)| json!({"species": species, "level": level})), 1..7);
    prop_oneof![
        speech().prop_map(|text| json!({"type": "message", "text": text})),
        (item(), set()).prop_map(|(item, flag)| json!({"type": "item", "item": item, "flag": flag})),
        (item(), set(), speech(), speech()).prop_map(|(item, flag, before, after)| {
            json!({"type": "gift", "item": item, "flag": flag, "before_gift": before, "after_gift": after})
        }),
        (set(), "[A-Z][a-z]{1,9}", team, [speech(), speech(), speech()]).prop_map(
            |(flag, name, team, [before, after, later])| {
                json!({
                    "type": "trainer", "flag": flag, "trainer": name, "before_battle": before, "team": team,
                    "after_battle": after, "defeated": later,
                })
            }
        ),
        vec(step(), 1..6).prop_map(|steps| json!({"type": "script", "steps": steps})),
    ]
}

fn event(document: &mut Value) -> &mut Value {
    document["entities"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .find(|entity| entity["name"] == "hut.evt:2")
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_generated_event_survives_printing_and_parsing(x in 0..99, y in 0..99, present in check(), action in action()) {
        let generated = [("x", json!(x)), ("y", json!(y)), ("present", present), ("action", action)];
        let mut document = normalized(&example("pokegame").into_iter().collect(), ".");
        for (key, value) in &generated {
            event(&mut document)[key] = value.clone();
        }
        let printed: MemoryFiles = rebuilt(&document).unwrap().into_iter().collect();
        let mut read = normalized(&printed, ".");
        for (key, value) in &generated {
            prop_assert_eq!(&event(&mut read)[key], value);
        }
    }
}
