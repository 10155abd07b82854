use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::*;
use crate::testing::{assert_meaning_survives, assert_promises, damaged, example, jumble, rebuilt, seeded};

const FRAGMENTS: &[&str] = &[
    ";",
    ";",
    "; ",
    ",",
    ",|",
    ":",
    " ",
    "\t",
    "\\",
    "\\\r\n",
    "\n",
    "\r",
    "@",
    "@2",
    "-",
    "+1 ",
    "*",
    "/",
    "5",
    "0.50",
    "-0",
    "(",
    ")",
    "M/A",
    "IQ",
    "TL",
    "levels",
    "Judo",
    "é",
    "{",
    "}",
    "#",
    "\ntype skill\n",
    "\ntype advantage\n",
    "\ntype equipment\n",
    "category ",
    "a.dta",
    "2\n",
    "1 ",
    "Covers:",
];

fn sample(name: &str) -> Vec<u8> {
    example("makechar/saltmere").into_iter().find(|(own, _)| own == name).unwrap().1
}

/// Names with all the punctuation that real ones have.
fn name() -> impl Strategy<Value = String> {
    "[A-Z][a-z]{2,6}([ :/(@*+-]{1,2}[0-9]{0,2}[a-z)]){0,2}"
}

fn amount() -> impl Strategy<Value = Value> {
    (1..4000).prop_map(
        |eighths| if eighths % 8 == 0 { json!(eighths / 8) } else { json!(f64::from(eighths) / 8.0) },
    )
}

/// Up to three references, each with what `extra` adds.
fn references(extra: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let item = (name(), extra).prop_map(|(name, mut item)| {
        item["name"] = json!(format!("{name}s"));
        item
    });
    vec(item, 0..3).prop_map(Value::from)
}

fn optional(key: &'static str) -> impl Strategy<Value = Value> {
    prop_oneof![Just(json!({})), (-20..20).prop_map(move |number| json!({key: number}))]
}

fn entity() -> impl Strategy<Value = Value> {
    let effects = || {
        references(
            (select(&["add", "multiply", "divide"][..]), amount())
                .prop_map(|(op, n)| json!({"operation": op, "amount": n})),
        )
    };
    let names = || references(Just(json!({})));
    let prerequisites =
        vec(references(optional("minimum")).prop_filter("not empty", |needs| needs != &json!([])), 0..3);
    let receives = references(select(&["+", "-"][..]).prop_map(|sign| json!({"sign": sign})));
    let feeds = references(amount().prop_map(|divisor| json!({"divisor": divisor})));
    let difficulty = (
        select(&["P/E", "M/VH", "MA/S", "MS/H"][..]),
        select(&["ST", "DX", "IQ"][..]),
        vec(select(&["TL", "Opt"][..]), 0..3),
    );
    let body = prop_oneof![
        Just(json!({"kind": "counter"})),
        effects().prop_map(|effects| json!({"kind": "modifier", "effects": effects})),
        (-50..50, -9..9, 1..9, effects(), references(optional("level")), names()).prop_map(|(first, extra, levels, effects, gives, groups)| {
            json!({"kind": "advantage", "cost": {"first": first, "per_level": extra}, "levels": levels, "effects": effects, "gives": gives, "modifier_groups": groups})
        }),
        (difficulty, references(optional("modifier")), prerequisites, receives, names(), feeds).prop_map(|((code, attribute, flags), defaults, needs, receives, groups, feeds)| {
            let difficulty = json!({"code": code, "attribute": attribute, "flags": flags});
            json!({"kind": "spell", "difficulty": difficulty, "defaults": defaults, "prerequisites": needs, "receives": receives, "groups": groups, "feeds": feeds})
        }),
        ("([a-z]{4}, ){0,2}[a-z]{4}", amount(), amount(), effects(), names()).prop_map(|(text, cost, weight, effects, groups)| {
            json!({"kind": "equipment", "description": text, "price": {"cost": cost, "weight": weight}, "skills": [], "effects": effects, "modifier_groups": groups})
        }),
        (-50..50, effects(), references(optional("level")), references(optional("level"))).prop_map(|(points, effects, gives, equipment)| {
            json!({"kind": "package", "cost": {"points": points, "dollars": 0}, "effects": effects, "gives": gives, "equipment": equipment})
        }),
    ];
    (body, name(), proptest::option::of(name())).prop_map(|(mut entity, name, category)| {
        let head =
            json!({"format": "makechar", "name": name, "source": {"file": FILE, "line": 0}, "genres": []});
        let fields = entity.as_object_mut().unwrap();
        fields.extend(head.as_object().unwrap().clone());
        fields.extend(category.map(|category| ("category".to_owned(), json!(category))));
        entity
    })
}

/// Without what linking adds, which depends on the other entries.
fn without_links(mut entity: Value) -> Value {
    fn strip(value: &mut Value) {
        if let Value::Object(fields) = value {
            fields.remove("kind");
        } else if let Value::Array(items) = value {
            for item in items {
                strip(item);
            }
        }
    }
    let fields = entity.as_object_mut().unwrap();
    fields.remove("id");
    fields.remove("references");
    for value in fields.values_mut() {
        strip(value);
    }
    entity["source"] = json!({"file": FILE, "line": 0});
    entity
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_bytes_give_a_result_and_rebuild_identically(bytes in vec(any::<u8>(), 0..200), name in select(&[FILE, "A.GEN"][..])) {
        assert_promises(name, &bytes);
    }

    #[test]
    fn jumbled_syntax_rebuilds_identically(text in jumble(FRAGMENTS), kind in select(&["skill", "quirk", "equipment", "package"][..])) {
        assert_promises(FILE, data(&format!("type {kind}\nA;{text}")).trim_end_matches('\n').as_bytes());
        assert_promises("A.GEN", text.as_bytes());
    }

    #[test]
    fn damaged_files_rebuild_identically_and_keep_their_meaning(bytes in damaged(sample("SMGEAR.DTA"), FRAGMENTS), genre in damaged(sample("SALTMERE.GEN"), FRAGMENTS)) {
        assert_promises(FILE, &bytes);
        assert_promises("A.GEN", &genre);
        assert_meaning_survives(&files(&[(FILE, bytes)]), FILE);
    }

    #[test]
    fn generated_entities_survive_print_and_parse(mut entities in vec(entity(), 1..6)) {
        for (index, entity) in entities.iter_mut().enumerate() {
            entity["name"] = json!(format!("{} {index}", entity["name"].as_str().unwrap()));
        }
        let printed: MemoryFiles = rebuilt(&json!({"schema_version": 1, "entities": entities})).unwrap().into_iter().collect();
        prop_assert_eq!(meaning(&printed, FILE).into_iter().map(without_links).collect::<Vec<_>>(), entities);
    }

    #[test]
    fn one_damaged_entry_leaves_the_others_intact(victim in any::<Index>(), cut in any::<Index>(), junk in "[ -\\[\\]-~]{0,12}") {
        let text = String::from_utf8(sample("SMCORE.DTA")).unwrap();
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let before = crate::testing::normalized(&files(&[(FILE, &text)]), FILE)["entities"].as_array().unwrap().clone();
        let victim = victim.index(before.len());
        let line = &mut lines[before[victim]["source"]["line"].as_u64().unwrap() as usize - 1];
        let at = 3 + cut.index(line.len() - 3);
        line.replace_range(at..=at, &junk);
        let after: Vec<Value> = meaning(&files(&[(FILE, lines.join("\n"))]), FILE).into_iter().map(without_links).collect();
        for (_, entity) in before.into_iter().enumerate().filter(|&(index, _)| index != victim) {
            prop_assert!(after.contains(&without_links(entity.clone())), "lost {}", entity);
        }
    }
}
