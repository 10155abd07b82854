use crate::dice::*;

fn classic(text: &str) -> Result<Dice, DiceError> {
    Notation::default().dialect(Dialect::Classic).parse(text)
}

fn warning(notation: Notation, text: &str) -> (String, String) {
    let found = notation.parse(text).unwrap().warnings.remove(0);
    (found.message, found.help.unwrap_or_default())
}

#[test]
fn invalid_classic_specifiers_point_at_the_cause() {
    // `^` stands before the character at fault.
    for marked in [
        "^",
        "^d6",
        "3d^",
        "^0d6",
        "3d^0",
        "1d6+^0d4",
        "1d6-1d^0",
        "7^",
        "^+10",
        "^-1d6",
        "1d6+^",
        "1d6+^-2",
        "1d6+2^+3",
        "1d6+2^+1d4",
        "2^+1d6",
        "1d6^ + 2",
        "1d6^*2",
        "1d^%",
        "1^.5d6",
        "3d6^x",
        "3d6^é",
    ] {
        let text = marked.replace('^', "");
        assert_eq!(classic(&text).unwrap_err().span().start, marked.find('^').unwrap(), "{marked}");
        assert_eq!(roll_dice(&text, &mut Roller::new(0)), BAD_ROLL_VALUE);
    }
}

#[test]
fn a_classic_minus_covers_everything_after_it() {
    let outcomes = |text| Dice::parse(text).unwrap().odds().unwrap().outcomes();
    assert_eq!(outcomes("1d6-1d6+1d6"), outcomes("1d6-2d6"));
    assert_eq!(outcomes("1d6-1d6-1d6"), outcomes("2d6-1d6"));
    assert_eq!(outcomes("1d6 - 1d6 + 1d6"), outcomes("2d6-1d6"));
}

#[test]
fn the_minus_warning_names_the_reading_and_spells_the_other() {
    let any = Notation::default();
    let (message, help) = warning(any, "1d20-1d4+2");
    assert_eq!(
        message,
        "`1d20-1d4+2` is read as classic, so this minus covers everything after it: `1d20-(1d4+2)`"
    );
    assert_eq!(help, "for ordinary arithmetic, write `(1d20-1d4)+2`");
    assert!(warning(any.dialect(Dialect::Classic), "1d20-1d4+2").1.ends_with("`1d20-1d4-2`"));
    assert!(warning(any.dialect(Dialect::Modern), "1d8-1d6-1d4+1").1.ends_with("`1d8-(1d6-1d4-1)`"));
    assert!(any.parse("1d6-1d6+1d6-1d6").unwrap().warnings.is_empty());
}

#[test]
fn sixteen_bit_edges() {
    for (text, overflows) in [
        ("1d32767", false),
        ("1d1-32767", false),
        ("1d1+32767", true),
        ("2d16384", true),
        ("1d1-2d16384+1", true),
        ("1000d100", true),
        ("1d9-32768", true),
    ] {
        let dice = classic(text).unwrap();
        assert_eq!(
            dice.warnings.iter().any(|found| found.rule.name == "classic-overflow"),
            overflows,
            "{text}"
        );
    }
    assert_eq!(
        ["1d1+32766", "1d1+32767"].map(|text| roll_dice(text, &mut Roller::new(0))),
        [i16::MAX, BAD_ROLL_VALUE]
    );
}

#[test]
fn refusals_name_their_rule() {
    let nested = |depth: usize| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert!(Dice::parse(&nested(32)).is_ok());
    for (text, rule) in [
        ("1d1!", "endless-dice"),
        ("1d6!>0", "endless-dice"),
        ("1d6rr<6!", "endless-dice"),
        ("1d6ro<=6", "endless-dice"),
        ("1/0", "zero-divisor"),
        ("6/dF", "zero-divisor"),
        ("6/(9999d9999-9999d9999)", "zero-divisor"),
        ("2d6kh3", "impossible-dice"),
        ("(1d4)d6dl2", "impossible-dice"),
        ("(dF)d6", "impossible-dice"),
        ("4d6kh3kl1", "impossible-dice"),
        ("99999999999999999999999d6", "dice-too-large"),
        ("1d99999999999", "dice-too-large"),
        (&nested(33), "dice-too-large"),
        ("1d(1d4-1)", "impossible-dice"),
        ("1d(1d4)!", "endless-dice"),
        ("d{3,3}!", "endless-dice"),
        ("4d6>=5!kh3", "impossible-dice"),
        ("1d(1d20000)", "dice-too-large"),
        (&"{".repeat(33), "dice-too-large"),
        ("(1d6", "dice-syntax"),
        ("4d6d1", "dice-syntax"),
    ] {
        assert_eq!(Dice::parse(text).unwrap_err().rule.name, rule, "{text}");
    }
}

#[test]
fn too_much_work_is_refused_before_it_starts() {
    for text in [
        "1000000d1000000",
        "1d1000000000",
        "100000d2",
        "5000d100kh2500",
        "(1000d1000)d6",
        "1d100000*1d100000",
        "1000000000d2kh1",
        "1000000d10>=8",
        "20000d6kh10000=3",
        "100d(1d5000)",
        "{9d999,9d999,9d999,9d999}kh3",
    ] {
        assert_eq!(Dice::parse(text).unwrap().odds().unwrap_err().rule.name, "dice-too-large", "{text}");
    }
    let roll = |text| Dice::parse(text).unwrap().roll(&mut Roller::new(0));
    assert_eq!(roll("1000000d1").unwrap(), 1_000_000);
    assert!(roll("1000001d1").is_err() && roll("1d1000000000rr>1").is_err());
}

#[test]
fn a_long_chain_does_not_recurse() {
    for (link, total) in [("1d1-", 1), ("1 + ", 50_001), ("1*", 1)] {
        let dice = Dice::parse(&(link.repeat(50_000) + "1d1")).unwrap();
        assert_eq!(dice.roll(&mut Roller::new(0)).unwrap(), total);
        assert_eq!(dice.odds().unwrap().mean().to_string(), total.to_string());
    }
}

#[test]
fn seeded_rolls_never_change() {
    let working = |text, seed| {
        let roll = Dice::parse(text).unwrap().transcripts(1, &mut Roller::new(seed)).unwrap().next().unwrap();
        format!("{} = {}", roll.working, roll.total)
    };
    assert_eq!(working("4d6kh3", 0), "[1, 1, (1), 6] = 8");
    assert_eq!(working("(1d4)d6ro1! - 2*dF", 1993), "([3])d[2, 4, 1→1] - 2 * [0] = 7");
}

fn mean(text: &str) -> String {
    let dice = Dice::parse(text).unwrap();
    assert!(dice.warnings.is_empty(), "{text}: {:?}", dice.warnings);
    dice.odds().unwrap().mean().to_string()
}

#[test]
fn what_players_type_has_its_usual_meaning() {
    for (text, expected) in [
        ("3d", "21/2"),
        ("2d+1", "8"),
        ("1d-1", "5/2"),
        ("6dx2", "42"),
        ("3d<=10", "1/2"),
        ("6d10>=8", "9/5"),
        ("6d10>=8 + 1", "14/5"),
        ("MAX(1d4-2, 1)", "5/4"),
        ("{1d20,1d12}kh1", "1403/120"),
        ("d{0,0,3}", "1"),
        ("1d8 [fire] + 2[str]", "13/2"),
        ("1d(1d4)", "7/4"),
        ("1d20+5 >= 15", "11/20"),
        ("2d6>1d12", "1/2"),
        ("1d6 > -1d6", "1"),
    ] {
        assert_eq!(mean(text), expected, "{text}");
    }
}

#[test]
fn a_comparison_after_an_explosion_or_a_reroll_belongs_to_it() {
    assert_eq!(*Dice::parse("1d10!>=8").unwrap().range().end(), 100);
    assert_eq!(Dice::parse("1d10ro<3>=8").unwrap().range(), 0..=1);
}

#[test]
fn a_comparison_of_totals_is_printed_as_one() {
    for text in ["2d6 > +7", "2d6! > +7 - 1", "{1, 2} = +3[a]", "2d6 > -(1)", "3d > 7"] {
        assert_eq!(Dice::parse(text).unwrap().expression.canonical(Dialect::Modern), text);
    }
}

#[test]
fn likely_slips_keep_their_meaning_and_get_one_warning() {
    assert_eq!(Dice::parse("1d6x5").unwrap().odds().unwrap().mean().to_string(), mean("1d6!5"));
    for (text, help) in [
        ("1d6x5", "`*5`"),
        ("1d10x10", "`*10`"),
        ("3d6x10", "`*`"),
        ("3d6>=10", "(3d6) >= 10"),
        ("3d6<=12", "(3d6) >= 10"),
        ("5+1d20>=15", "`(5+1d20) >=15`"),
        ("1d20>=10+5", "`(1d20) >=10+5`"),
        ("1d20+1d4>=15", "(3d6) >= 10"),
        ("2d(2)", "armour divisor"),
    ] {
        let warnings = Dice::parse(text).unwrap().warnings;
        assert!(
            matches!(&warnings[..], [only] if only.help.as_ref().unwrap().contains(help)),
            "{text}: {warnings:?}"
        );
    }
}

#[test]
fn other_tools_notation_gets_a_hint() {
    for (text, marked, help) in [
        ("/roll 1d20", "/roll", "leave it out"),
        ("[[1d20]]", "[[", "brackets"),
        ("1d20 adv", "adv", "2d20kh1"),
        ("1d20 disadvantage", "disadvantage", "2d20kl1"),
        ("6d10cs>=8", "cs", "6d10>=8"),
        ("6d10>7f1", "f", "6d10=1"),
        ("3d6e6", "e", "3d6!"),
        ("3d6!p", "p", "explode"),
        ("3d6xo", "xo", "depth 1"),
        ("4d6pl1", "pl", "4d6dl1"),
        ("4d6min2", "min", "2d{2,2"),
        ("3W6", "W", "3d6"),
        ("floor(1d6/2)", "floor", "rounds down"),
        ("1d20+@str", "@", "its number"),
        ("1d20+STR", "STR", "its number"),
        ("2d+1 cut", "cut", "[cut]"),
        ("1d6×5", "×", "`*`"),
        ("(2d6)x5", "x", "`*`"),
        ("1d6–1", "–", "`-`"),
        ("6#4d6kh3", "#", "--count"),
        ("3d[1,2,3]", "[", "d{1,1,2}"),
        ("d{1..4}", "..", "every face"),
        ("1d6==3", "==", "`=`"),
        ("1d20, 1d12", ",", "kh1"),
        ("2d6+1kh1", "kh", "4d6kh3 + 2"),
        ("{4d6}kh1", "kh1", "commas"),
        ("max(3d6)", "max(3d6)", "3d6kh1"),
    ] {
        let error = Dice::parse(text).unwrap_err();
        assert!(
            &text[error.span()] == marked && error.help.as_ref().is_some_and(|own| own.contains(help)),
            "{text}: {error:?}"
        );
    }
}
