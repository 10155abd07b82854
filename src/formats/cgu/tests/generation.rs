use proptest::prelude::*;

use crate::dice::Roller;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::eval::generate::{Generator, Request};
use crate::formats::cgu::eval::odds::chance;
use crate::formats::cgu::eval::scores::Rolling;
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::ids::{AlignmentId, ClassId, Level, Method, RaceId, Sex};
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::print::sheet::Sheet;
use crate::formats::cgu::tests::{data_of, data_text, file};
use crate::testing::{check, files, outline, seeded, with_lines};

const FIGHTER_DICE: [i32; 7] = [9, 3, 5, 7, 8, 6, 4];

fn request(method: i32) -> Request {
    let method = Method::from_number(method).unwrap();
    Request { method, race: None, class: None, alignment: None, sex: None, level: None, max_tries: 20_000 }
}

fn generator(request: Request) -> Result<Generator, String> {
    generator_for(&data_text(), Book::default(), request)
}

fn generator_for(text: &str, book: Book, request: Request) -> Result<Generator, String> {
    let data = data_of(text);
    Generator::new(&data, data.tables.settings.clone(), book, request).map_err(|refusal| refusal.0)
}

fn many(generator: &Generator, count: usize) -> Vec<Character> {
    let mut roller = Roller::new(7);
    (0..count).map(|_| generator.generate(&mut roller).unwrap().character).collect()
}

/// Written from the format's description, and sharing nothing with the generator but the tables.
fn assert_legal(Character { person, career }: &Character, tables: &Tables) {
    let at = |number: i32| number as usize - 1;
    let number = tables.classes.iter().position(|class| class.components == person.classes).unwrap();
    let (race, class) = (&tables.races[at(person.race)], &tables.classes[number]);
    let body = if person.sex == 1 { &race.male } else { &race.female };
    assert!(race.allowed_classes[number] && class.allowed_alignments[at(person.alignment)], "{person:?}");
    for (index, &score) in person.abilities.iter().enumerate() {
        assert!(
            score >= class.minimums[index].max(body.minimums[index]) && score <= body.maximums[index],
            "{person:?}"
        );
    }
    for (index, &single) in person.classes.iter().enumerate().filter(|(_, single)| **single > 0) {
        let (level, table) = (person.levels[index], &tables.progressions[at(single)]);
        assert!((1..=race.level_limits[at(single)]).contains(&level), "{person:?}");
        assert_eq!(
            (career.experience[index], career.hit_points[index].len()),
            (table.experience[at(level)], level as usize)
        );
        assert!(person.age >= race.starting_ages[at(single)].least());
    }
    assert!(career.hit_points.iter().filter_map(|list| list.first()).sum::<i32>() >= class.least_hit_points);
    assert!(
        (1..=body.height_range)
            .contains(&(person.height_feet * 12 + person.height_inches - body.base_height))
    );
    assert!(
        (1..=body.weight_range).contains(&(person.weight - body.base_weight))
            && person.age <= person.lifespan
    );
}

#[test]
fn the_odds_are_those_of_the_reference() {
    let exact = |rolling, minimums| chance(rolling, &FIGHTER_DICE, minimums).unwrap();
    assert_eq!(
        exact(Rolling::DropLowest, [15, 15, 15, 8, 8, 8]).to_string(),
        "19556452109375/171382426877952"
    );
    assert_eq!(exact(Rolling::BestOfTwelve, [12, 12, 12, 3, 3, 3]).to_string(), "60916742361/68719476736");
    assert_eq!(
        exact(Rolling::DropLowest, [3, 18, 3, 18, 3, 18]).to_string(),
        "266580186187/3249918613389312"
    );
    assert_eq!(
        format!("{:.2}", 1.0 / exact(Rolling::DropLowest, [18, 18, 18, 3, 3, 3]).to_f64()),
        "12191.15"
    );
    assert_eq!(format!("{:.6}", exact(Rolling::BestOfSixEach, [8; 6]).to_f64()), "0.999891");
    assert_eq!(format!("{:.6}", exact(Rolling::ClassDice, [8; 6]).to_f64()), "0.813261");
    assert_eq!(exact(Rolling::WholeSets, [3; 6]).to_string(), "1");
}

#[test]
fn seeded_rolls_have_the_means_and_pass_rates_of_the_reference() {
    const SETS: usize = 20_000;
    let cases = [
        (Rolling::DropLowest, [15, 15, 15, 8, 8, 8], 0.114110, [12.2446; 7]),
        (
            Rolling::BestOfTwelve,
            [12, 12, 12, 3, 3, 3],
            0.886455,
            [12.7403, 12.7403, 12.7403, 12.7403, 12.7403, 12.7403, 10.5],
        ),
        (Rolling::BestOfSixEach, [8; 6], 0.999891, [14.2331; 7]),
        (Rolling::WholeSets, [3; 6], 1.0, [10.5; 7]),
        (Rolling::ClassDice, [8; 6], 0.813261, [15.7748, 10.5, 13.4302, 14.9028, 15.3888, 14.2738, 12.2446]),
    ];
    for (rolling, minimums, rate, means) in cases {
        let mut roller = Roller::new(1989);
        let sets: Vec<_> = (0..SETS).map(|_| rolling.throw(&FIGHTER_DICE, &mut roller)).collect();
        let passing = sets.iter().filter(|set| rolling.passes(set, minimums)).count() as f64 / SETS as f64;
        assert!((passing - rate).abs() < 0.008, "{rolling:?} passes {passing}");
        for (index, expected) in means.into_iter().enumerate() {
            // Method 2 sorts its six scores, so only their common mean is known.
            let columns = if rolling == Rolling::BestOfTwelve && index < 6 { 0..6 } else { index..index + 1 };
            let mean = sets.iter().flat_map(|set| &set[columns.clone()]).sum::<i32>() as f64
                / (SETS * columns.len()) as f64;
            assert!((mean - expected).abs() < 0.07, "{rolling:?} gives {mean} for ability {index}");
        }
    }
}

#[test]
fn every_race_and_class_comes_up_and_is_stored_without_complaint() {
    let generator = generator(request(1)).unwrap();
    let (characters, mut roster) = (many(&generator, 3000), Roster::empty(None));
    let kinds: std::collections::BTreeSet<_> =
        characters.iter().map(|character| character.person.classes).collect();
    assert_eq!(kinds.len(), 26);
    for mut character in characters.into_iter().take(128) {
        (character.person.time, character.person.date) = ("12:00:00".into(), "01-01-1989".into());
        let slot = roster.add(&mut character, Some(&generator.tables), &mut Vec::new()).unwrap();
        let sum: i32 = character.career.hit_points.iter().flatten().sum();
        let sheet = Sheet::stored(&roster, slot, Some(&generator.tables)).unwrap();
        assert_eq!((sheet.hit_points, sheet.current_hit_points), (Some(sum), Some(sum.min(235))));
    }
    assert_eq!(
        outline(&check(
            &files(&[("CHRCTRS.CGU", roster.to_bytes().unwrap()), ("DATA.CGU", file("DATA.CGU"))]),
            "."
        )),
        [""; 0]
    );
}

#[test]
fn gold_follows_the_formula_and_the_books_can_be_replaced() {
    let book: Book =
        toml::from_str("gold.fighter = '100'\nexceptional_strength = []\npsionics.base_chance = 100")
            .unwrap();
    let request = Request { class: ClassId::from_number(1), level: Level::from_number(5), ..request(5) };
    let fighters = many(&generator_for(&data_text(), book, request).unwrap(), 200);
    assert!(
        fighters.iter().all(|fighter| fighter.career.coins[1] == 900 && fighter.person.strength_percent == 0)
    );
    assert!(
        fighters
            .iter()
            .any(|fighter| fighter.person.psionic_strength > 0 && fighter.person.minor_disciplines[0] > 0)
    );
}

#[test]
fn percentages_go_to_fighters_with_eighteen_and_to_cavaliers() {
    for Character { person, .. } in many(&generator(request(5)).unwrap(), 500) {
        let trains = matches!(person.classes[0], 4 | 5);
        assert_eq!(
            person.strength_percent > 0,
            trains || (person.classes[0] <= 3 && person.abilities[0] == 18)
        );
        assert_eq!(person.dexterity_percent > 0, trains);
    }
}

#[test]
fn an_impossible_request_is_refused_with_its_reason() {
    let reason = |race, class, request: Request| {
        generator(Request { race: RaceId::from_number(race), class: ClassId::from_number(class), ..request })
            .err()
            .unwrap()
    };
    assert_eq!(reason(5, 5, request(1)), "`DWARF` may not be `PALADIN`");
    assert_eq!(reason(3, 1, request(5)), "method 5 rolls only single classes for `HUMAN`");
    assert_eq!(
        reason(3, 1, Request { level: Level::from_number(11), ..request(1) }),
        "`ELF` cannot hold level 11 as `FIGHTER`"
    );
    assert_eq!(
        reason(1, 5, Request { alignment: AlignmentId::from_number(9), ..request(1) }),
        "`PALADIN` may not be `CHAOTIC EVIL`"
    );
}

#[test]
fn choices_that_a_mistake_spoils_are_left_out() {
    let mistakes = [
        (357, "11,10,0"),
        (379, "6500001,7000001,7500001,8000001,85000001"),
        (96, "50,5,6"),
        (373, "0,1,9,2"),
    ];
    let text = mistakes.iter().fold(file("DATA.CGU"), |text, (line, slip)| with_lines(&text, *line, slip));
    let generator = generator_for(&String::from_utf8(text).unwrap(), Book::default(), request(1)).unwrap();
    for Character { person, .. } in many(&generator, 3000) {
        assert!(person.classes != [11, 10, 0] && !person.classes.contains(&1));
        assert!((person.classes[0], person.levels[0]) != (2, 25) && (person.race != 3 || person.age >= 100));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_generated_character_is_legal(seed: u64, method in 1..=5, race in -5..=7, class in -26..=26, sex in 0..=2, level in -25..=25) {
        let (race, class, sex, level) = (RaceId::from_number(race), ClassId::from_number(class), Sex::from_number(sex), Level::from_number(level));
        let generator = generator(Request { race, class, sex, level, ..request(method) }).or_else(|_| generator(request(method))).unwrap();
        let mut roller = Roller::new(seed);
        for generated in (0..30).map_while(|_| generator.generate(&mut roller).ok()) {
            assert_legal(&generated.character, &generator.tables);
        }
    }

    #[test]
    fn any_values_in_the_tables_give_storable_characters_or_a_refusal(
        changes in proptest::collection::vec((0..2276usize, prop_oneof![Just(0_i64), -3..30_i64, Just(99_999_999_999), Just(-99_999_999_999)]), 1..60),
        method in 1..=5,
    ) {
        let mut seen = 0;
        let mut change = |item: &str| match item.trim().parse::<i64>() {
            Ok(own) => {
                seen += 1;
                changes.iter().find(|(at, _)| *at + 1 == seen).map_or(own, |(_, new)| *new).to_string()
            }
            Err(_) => item.to_owned(),
        };
        let text: Vec<String> = data_text().lines().map(|line| line.split(',').map(&mut change).collect::<Vec<_>>().join(",")).collect();
        let generator = generator_for(&text.join("\r\n"), Book::default(), request(method)).into_iter().next();
        let (mut roller, mut roster) = (Roller::new(1), Roster::empty(None));
        for mut generated in (0..20).map_while(|_| generator.as_ref()?.generate(&mut roller).ok()) {
            roster.add(&mut generated.character, generator.as_ref().map(|own| &own.tables), &mut Vec::new()).unwrap();
        }
        prop_assert!(roster.to_bytes().is_ok());
    }
}
