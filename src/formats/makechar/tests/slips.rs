//! What a new author writes from habit gets one message that names its cause, and a fix that ends it.

use super::*;
use crate::diagnostic::Safety::{self, *};

const KNOWN: &str = "type bonus\nDR Bonus\nStealth Bonus\nMagery\ntype advantage\nCharisma; 5/5; 4 levels
type skill\nStealth; P/A; DX-5; ; +Stealth Bonus\nPhysician; M/H\ntype equipment\nRope; ; 5, 1
type spell\ncategory Fire\nSpark; M/H\n";

fn findings(kind: &str, line: &str) -> Vec<Diagnostic> {
    check_alone(&format!("{KNOWN}type {kind}\n{line}"))
}

#[track_caller]
fn one(kind: &str, line: &str, rule: &str, cause: &str) -> Diagnostic {
    let mut found = findings(kind, line);
    assert_eq!(Vec::from_iter(found.iter().map(Diagnostic::rule)), [rule], "{line}");
    let said = format!("{} / {}", found[0].message(), found[0].help().unwrap_or_default());
    assert!(said.contains(cause), "{said}");
    found.remove(0)
}

/// The fix turns `line` into `mended`, which is clean.
#[track_caller]
fn fixed(kind: &str, line: &str, rule: &str, cause: &str, mended: &str) -> Safety {
    let found = one(kind, line, rule, cause);
    let (fix, mut text) = (found.fix.as_ref().unwrap(), found.place.source.text.to_string());
    for edit in fix.edits.iter().rev() {
        text.replace_range(edit.span.start as usize..edit.span.end as usize, &edit.text);
    }
    assert_eq!(text, data(&format!("{KNOWN}type {kind}\n{mended}")));
    assert_eq!(findings(kind, mended).len(), 0, "{mended}");
    fix.safety
}

#[test]
fn descriptions_that_almost_are_combat_data() {
    let item = |description: &str| format!("Thing; {description}; 1, 1");
    for (written, cause, meant) in [
        ("Cr/2d+1 SS 11 Acc 2", "comma", "Cr/2d+1, SS 11, Acc 2"),
        ("PD2 DR2", "comma", "PD2, DR2"),
        ("PD 1 DR 1, Covers:9-11", "comma", "PD 1, DR 1, Covers:9-11"),
        ("Cr/Sw+1 (improvised)", "comma", "Cr/Sw+1, (improvised)"),
        ("Crush/Swing+1", "spelling", "Cr/Sw+1"),
        ("cut sw", "spelling", "Cut/Sw"),
        ("Cr/Sw, Min ST 12", "spelling", "Cr/Sw, ST 12"),
        ("Cr/4d, 1/2D: 100", "spelling", "Cr/4d, 1/2D 100"),
        ("thr-1 imp", "spelling", "Imp/Thr-1"),
        ("Cr/5, Cut 2+0", "spelling", "Cr/5, Cut/2+0"),
        ("Cr/2, Acc: 1", "spelling", "Cr/2, Acc 1"),
        ("Cr/4d, Range 100/800", "spelling", "Cr/4d, 1/2D 100, Max 800"),
    ] {
        fixed("equipment", &item(written), "unread-combat-data", cause, &item(meant));
    }
    for (written, cause) in [
        ("DR2, Covers: head", "three dice"),
        ("Cr/6, Acc", "no number"),
        ("Sw+2", "its type"),
        ("Cr/4d, Max 1500 yds", "bare number of yards"),
        ("Pierce/2d", "`Imp`"),
    ] {
        one("equipment", &item(written), "unread-combat-data", cause);
    }
    for prose in [
        "+2 DR for 1 hr",
        "1/2 running speed",
        "max 6 riders",
        "max 50 yards",
        "fire starter",
        "cut glass",
        "2 cut gems",
        "fire/ice ward 2",
        "ST 12 to lift",
    ] {
        assert_eq!(findings("equipment", &item(prose)).len(), 0, "{prose}");
    }
}

#[test]
fn numbers_that_mean_something_else() {
    fixed("disadvantage", "Honor; 10", "positive-disadvantage", "minus", "Honor; -10");
    fixed(
        "disadvantage",
        "Ugly; -5/5; 3 levels",
        "positive-disadvantage",
        "further level",
        "Ugly; -5/-5; 3 levels",
    );
    fixed("quirk", "Hums; 1/0", "positive-disadvantage", "minus", "Hums; -1/0");
    fixed("advantage", "Tough; 10; 2 levels", "free-levels", "free", "Tough; 10/10; 2 levels");
    fixed("equipment", "Glider; ; 2,500", "split-thousands", "$2 and 500 lb", "Glider; ; 2500");
    fixed("spell", "Blaze; M/H; Spark", "misplaced-value", "no prerequisite", "Blaze; M/H; ; Spark");
    one("package", "Doctor; 0/0; ; Physician@12", "absolute-give", "at IQ+12, and not at level 12 / `@2`");
    one("skill", "Lunge; MA/A", "missing-field", "no default");
}

#[test]
fn values_in_the_notation_of_the_books() {
    for (kind, line, cause, mended, safety) in [
        ("equipment", "Gun; ; $40, 7", "no `$`", "Gun; ; 40, 7", Safe),
        ("equipment", "Gun; ; 40, 1 lb", "no unit", "Gun; ; 40, 1", Safe),
        ("equipment", "Gun; ; $1,500, 90 lbs.", "thousands", "Gun; ; 1500, 90", Unsafe),
        ("equipment", "Gun; ; .02, 1/20", "decimal", "Gun; ; .02, 0.05", Unsafe),
        ("equipment", "Gun; ; 15, neg.", "a number", "Gun; ; 15, 0", Unsafe),
        ("equipment", "Gun; ; 100 2", "a comma parts", "Gun; ; 100, 2", Unsafe),
        ("advantage", "Rank; 5/5; 1-8", "highest", "Rank; 5/5; 8", Unsafe),
        ("advantage", "Literacy; 10 points", "bare number", "Literacy; 10", Safe),
        ("advantage", "Voice; 5/level; 2 levels", "each further", "Voice; 5/5; 2 levels", Unsafe),
        ("disadvantage", "Lame; [-15]", "bare number", "Lame; -15", Safe),
        ("disadvantage", "Lame; \u{2013}15/0", "dash", "Lame; -15/0", Safe),
        ("advantage", "Hide; 5; ; DR Bonus +1", "comes first", "Hide; 5; ; +1 DR Bonus", Unsafe),
        ("skill", "Judo; P/H; ; ; ; ; +1/5 DR Bonus", "divides", "Judo; P/H; ; ; ; ; +5 DR Bonus", Unsafe),
        ("modifier\ncategory Make", "Fine; x4 $ Cost", "`*` multiplies", "Fine; *4 $ Cost", Safe),
        ("modifier\ncategory Make", "Fine; +$50", "names the bonus", "Fine; +50 $ Cost", Unsafe),
        ("modifier\ncategory Make", "Rare; *1/2 Point Cost", "decimal", "Rare; *0.51 Point Cost", Unsafe),
        ("modifier\ncategory Make", "Rare; -20% Point Cost", "percentage", "Rare; *0.8 Point Cost", Unsafe),
    ] {
        assert_eq!(fixed(kind, line, "malformed-value", cause, mended), safety, "{line}");
    }
    fixed("skill", "Cooking; IQ/E", "bad-difficulty", "mental", "Cooking; M/E");
    fixed("skill", "Sewing; P/A/TL", "bad-difficulty", "flag", "Sewing; P/A, TL");
    fixed("skill", "Whip; P/Avg", "bad-difficulty", "initials", "Whip; P/A");
    fixed("skill", "Law; Mental/Very Hard, TL", "bad-difficulty", "initials", "Law; M/VH, TL");
    one("equipment", "Gun; ; 40, 1 kg", "malformed-value", "expected a cost and a weight");
}

#[test]
fn names_in_the_notation_of_the_books() {
    for (kind, before, written, cause, meant) in [
        ("spell", "M/H; ;", "Magery 2", "follows `@`", "Magery@2"),
        ("spell", "M/H; ;", "IQ 12+", "follows `@`", "IQ@12"),
        ("spell", "M/H; ;", "Physician-12", "follows `@`", "Physician@12"),
        ("spell", "M/H; ;", "4 Fire spells", "counter", "Fire Count@4"),
        ("spell", "M/H; ;", "any six other spells", "counter", "Spell Count@6"),
        ("spell", "M/H; ;", "Spark@12 or Magery@1", "`or`", "Spark@12,| Magery@1"),
        ("spell", "M/H; ;", "Spark and Magery", "`and`", "Spark, Magery"),
        ("skill", "M/H;", "IQ\u{2013}6", "dash", "IQ-6"),
        ("skill", "M/H;", "IQ-6.", "full stop", "IQ-6"),
        ("skill", "M/H; ;", "ST>10", "least level", "ST@11"),
        ("skill", "M/H; ;", "Magery@1+", "bare number", "Magery@1"),
        ("skill", "M/H;", "IQ 5", "sign", "IQ-5"),
        ("skill", "M/H;", "none", "empty", ""),
        ("advantage", "5; ;", "+1 Stealth", "through a bonus", "+1 Stealth Bonus"),
        ("advantage", "5; ;", "+1 to DR", "in full", "+1 DR Bonus"),
        ("package", "0/0; ;", "Stealth+1", "follows `@`", "Stealth@1"),
        ("package", "0/0; ; ;", "Rope x2", "quantity", "Rope@2"),
    ] {
        fixed(
            kind,
            &format!("New; {before} {written}"),
            "unknown-name",
            cause,
            &format!("New; {before} {meant}"),
        );
    }
    one("advantage", "Luck; 5; ; +1 Luck Bonus", "unknown-name", "`Luck Bonus` below `type bonus`");
    one("advantage", "Nimble; 5; ; +1 DX Bonus", "unknown-name", "`DX Bonus` below `type bonus`");
    one(
        "advantage",
        "Healer; 5; ; +1 Physician",
        "unknown-name",
        "`+Physician Bonus` in the skill's fifth field",
    );
}

#[test]
fn a_slip_that_spoils_several_things_is_reported_once() {
    let remark = "line of its own";
    fixed(
        "skill",
        "Law; M/H; IQ-6  * from p.46, top; or 47",
        "unread-remark",
        remark,
        "* from p.46, top; or 47\nLaw; M/H; IQ-6",
    );
    fixed(
        "advantage",
        "Big; 5/5; 3 levels // at most",
        "unread-remark",
        remark,
        "* at most\nBig; 5/5; 3 levels",
    );
    one("bonus", "Luck Bonus * for dice\ntype advantage\nLuck; 5; ; +1 Luck Bonus", "unread-remark", remark);
    one("skill * lore", "Law; M/H", "unread-remark", remark);
    one("skill", "category Lore * bookish", "unread-remark", remark);
    fixed(
        "equipment",
        "Bag; tools; bandages; 50, 10",
        "wrong-separator",
        "ends the description",
        "Bag; tools, bandages; 50, 10",
    );
    one("advantage", "Literacy, 5\ntype package\nClerk; 0/0; ; Literacy", "wrong-separator", "name field");
}
