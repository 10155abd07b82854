//! Generated IR, in its JSON form, is printed as an LST file and read again.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::MemoryFiles;
use crate::testing::*;

const NAME: &str = "[A-Z][a-z]{3,6}( [A-Z][a-z]{2,5})?";
const VARIABLE: &str = "[A-Z][a-z]{3,6}Level";

fn formula() -> BoxedStrategy<Value> {
    let leaf =
        prop_oneof![(0..1000).prop_map(Value::from), VARIABLE.prop_map(|name| json!({"variable": name}))];
    // An operand that is itself a chain stands in parentheses.
    let operand = |part: Value| if part.get("operators").is_some() { json!({"group": part}) } else { part };
    leaf.prop_recursive(3, 12, 3, move |inner| {
        let operator = select(&["+", "-", "*", "/"][..]);
        prop_oneof![
            (inner.clone(), operator, inner.clone()).prop_map(move |(left, operator, right)| {
                json!({"operators": [operator], "operands": [operand(left), operand(right)]})
            }),
            (select(&["min", "max"][..]), vec(inner, 2..4))
                .prop_map(|(name, arguments)| json!({"call": name, "arguments": arguments})),
        ]
    })
    .boxed()
}

fn prerequisite() -> BoxedStrategy<Value> {
    let item = (NAME, 1..20).prop_map(|(name, ranks)| json!({"item": name, "minimum": ranks}));
    let leaf = prop_oneof![
        (select(&["PRESKILL", "!PRESKILL", "PRECLASS"][..]), vec(item, 1..4))
            .prop_map(|(tag, items)| json!({"tag": tag, "value": {"count": 1, "items": items}})),
        (select(&["PREVARGTEQ", "PREVARLT", "!PREVAREQ"][..]), formula(), formula()).prop_map(
            |(tag, left, right)| {
                json!({"tag": tag, "value": {"comparisons": [{"left": left, "right": right}]}})
            }
        ),
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        (select(&["PREMULT", "!PREMULT"][..]), vec(inner, 1..4))
            .prop_map(|(tag, of)| json!({"tag": tag, "value": {"count": of.len(), "of": of}}))
    })
    .boxed()
}

fn field() -> impl Strategy<Value = Value> {
    let bonus = (vec(NAME, 1..3), formula(), NAME, vec(prerequisite(), 0..3));
    prop_oneof![
        prerequisite(),
        bonus.prop_map(|(targets, formula, stacking, tests)| {
            let trailers = [vec![json!({"type": stacking})], tests].concat();
            let value = json!({"targets": targets, "formula": formula, "trailers": trailers});
            json!({"tag": "BONUS", "value": {"kind": "SKILL", "value": value}})
        }),
        "[A-Za-zé][a-z ,.']{0,30}[a-z]".prop_map(|text| json!({"tag": "DESC", "value": {"text": text}})),
    ]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn generated_fields_survive_printing_and_parsing(fields in vec(field(), 1..6)) {
        let blank = files(&[("a.pcc", "ABILITY:a.lst\n"), ("a.lst", "Wader\tCATEGORY:FEAT\n")]);
        let mut document = normalized(&blank, ".");
        document["entities"][0]["fields"] = json!(fields);
        let printed: MemoryFiles = rebuilt(&document).unwrap().into_iter().collect();
        prop_assert_eq!(&normalized(&printed, ".")["entities"][0]["fields"], &json!(fields));
    }
}
