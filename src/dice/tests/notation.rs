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
