use proptest::prelude::*;
use proptest::sample::select;

use crate::MemoryFiles;
use crate::formats::pcgen::eval::evaluate;
use crate::testing::*;

const ABILITIES: &str = "data/lantern_road/road_abilities.lst";

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\t", "\n", "\r", " ", "|", ",", ".", ":", "=", "[", "]", "(", ")", "\"", "%1", "%LIST", "-", "0", "1", "2.50", "é", "\x1B", "{}", "#",
    "Oar", ".MOD", ".COPY=", ".FORGET", ".CLEAR", "CATEGORY=FEAT|", "CLASS:", "STARTPACK:", "\tTYPE:", "\tKEY:", "\tCOST:",
    "\tBONUS:VAR|", "\tPREMULT:1,[", "PRESKILL:1,", "\tDEFINE:", "\tCHOOSE:SKILL|", "\tMODIFY:Glimmer|ADD|", "\tDESC:",
    "\tEQMOD:", "max(", "TYPE=", "ABILITY:", "PCC:", "|(INCLUDE:", "<<<<<<< ", "@/", "..\\",
];

const FORMULA_FRAGMENTS: &[&str] = &[
    "Grit", "1", ".5", "+", "-", "*", "/", "^", "(", ")", ",", "max(", "var(", "\"", ";", " ", "ß", ".IF.",
    ".GT.", ".THEN.", ".ELSE.",
];

fn with_file(path: &str, bytes: &[u8]) -> MemoryFiles {
    let replace = |(name, own): (String, Vec<u8>)| {
        let content = if name == path { bytes.to_vec() } else { own };
        (name, content)
    };
    example("pcgen").into_iter().map(replace).collect()
}

fn assert_rebuilds(files: &MemoryFiles, path: &str, bytes: &[u8]) {
    let rebuilt = rebuilt(&lossless(files, ".")).unwrap();
    assert_eq!(rebuilt.iter().find(|(name, _)| name == path).unwrap().1, bytes, "{path}");
}

/// One file of the example, damaged.
fn damaged_file() -> impl Strategy<Value = (String, Vec<u8>)> {
    let road = example("pcgen").into_iter().filter(|(path, _)| path.contains("road")).collect::<Vec<_>>();
    select(road).prop_flat_map(|(path, bytes)| (Just(path), damaged(bytes, FRAGMENTS)))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_text_keeps_the_promises(name in select(&["a.pcc", "a_abilities.lst", "a_classes.lst", "a_kits.lst"][..]), text in jumble(FRAGMENTS)) {
        assert_promises(name, text.as_bytes());
    }

    #[test]
    fn the_fallback_agrees_with_the_library_where_precedence_cannot_matter(terms in proptest::collection::vec((select(&["+", "-"][..]), 0..1000), 1..9)) {
        let formula = terms.iter().fold("7".to_owned(), |text, (sign, number)| format!("{text}{sign}({number})"));
        let [plain, unknown] = [formula.clone(), formula + "+Typo"].map(|text| evaluate(&text, &|_: &str| None));
        prop_assert_eq!((plain.value, plain.fallback.is_some(), unknown.fallback.is_some()), (unknown.value, false, true));
    }

    #[test]
    fn any_formula_has_a_value_that_its_variables_letter_case_does_not_change(text in jumble(FORMULA_FRAGMENTS)) {
        let defined = |name: &str| name.eq_ignore_ascii_case("Grit").then_some(3.0);
        let [a, b] = [text.clone(), text.replace("Grit", "gRIT")].map(|text| evaluate(&text, &defined).value);
        prop_assert_eq!(a.to_bits(), b.to_bits());
    }

    #[test]
    fn damaged_equipment_variables_keep_the_promises((path, bytes) in select(example("eqvar")).prop_flat_map(|(path, bytes)| (Just(path), damaged(bytes, FRAGMENTS)))) {
        let others = example("eqvar").into_iter().filter(|(name, _)| *name != path);
        let files: MemoryFiles = others.chain([(path.clone(), bytes.clone())]).collect();
        normalized(&files, ".");
        assert_rebuilds(&files, &path, &bytes);
    }

    #[test]
    fn a_damaged_campaign_has_valid_spans_and_rebuilds((path, bytes) in damaged_file()) {
        let files = with_file(&path, &bytes);
        for found in check(&files, ".") {
            prop_assert!(found.place.source.text.get(found.place.span.range()).is_some());
        }
        normalized(&files, ".");
        assert_rebuilds(&files, &path, &bytes);
    }
}

#[test]
fn the_example_keeps_its_meaning_through_normalized_json() {
    assert_meaning_survives(&example("pcgen").into_iter().collect(), ".");
}

#[test]
fn every_way_of_saving_means_the_same_and_rebuilds() {
    let clean = meaning(&example("pcgen").into_iter().collect(), ".");
    for (path, bytes) in example("pcgen").iter().filter(|(path, _)| path.contains("road")) {
        // PCGen keeps the blanks at the end of a name.
        let ways = ways_of_saving(str::from_utf8(bytes).unwrap());
        for (way, saved) in ways.iter().filter(|(way, _)| *way != "trailing blanks") {
            let files = with_file(path, saved);
            assert!(meaning(&files, ".") == clean, "{path} with {way}");
            assert!(check(&files, ".").len() <= 1, "{path} with {way}");
            assert_rebuilds(&files, path, saved);
        }
    }
}

#[test]
fn a_file_that_is_not_utf8_gives_one_error_and_is_read_all_the_same() {
    let clean = example("pcgen");
    let text = str::from_utf8(&clean.iter().find(|(path, _)| path == ABILITIES).unwrap().1).unwrap();
    let windows: Vec<u8> = text.chars().map(|c| u8::try_from(c).unwrap()).collect();
    let mixed = [&windows, "# na\u{EF}ve \u{2014} ".as_bytes(), b"\x81\n"].concat();
    for bytes in [windows, mixed] {
        let files = with_file(ABILITIES, &bytes);
        assert_eq!(outline(&check(&files, ".")), [format!("{ABILITIES}:9 error invalid-encoding")]);
        assert!(meaning(&files, ".") == meaning(&clean.iter().cloned().collect(), "."));
        assert_rebuilds(&files, ABILITIES, &bytes);
    }
}

#[test]
fn a_type_before_an_equals_sign_is_rebuilt_with_a_dot() {
    let line = "Oar\tPRESKILLTOT:TYPE.Lore=20\tCHANGEPROF:TYPE.Hammer,Pole=Simple\n";
    let files = crate::testing::files(&[("a.pcc", "EQUIPMENT:a.lst\n"), ("a.lst", line)]);
    let rebuilt = crate::testing::rebuilt(&crate::testing::normalized(&files, ".")).unwrap();
    assert_eq!(rebuilt[0], ("a.lst".to_owned(), line.into()));
}
