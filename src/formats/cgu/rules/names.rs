//! Names, hot keys and remarks.

use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::{AlignmentId, ClassId, ModeId, RaceId, SingleClass};
use crate::formats::cgu::ir::rows::{Cell, ClassRow, RaceRow, Row};
use crate::formats::cgu::ir::tables::MenuItem;
use crate::formats::cgu::link::names::plain;

pub(crate) static STRAY_BLANK: Rule = Rule {
    name: "stray-blank",
    severity: Severity::Warning,
    summary: "A name has a blank at an end, two in a row, or one beside a hyphen or slash.",
    why: "The name is printed as it stands.",
    bad: &[("corpus/cgu/DATA.CGU, from line 178", "\"HALF -ORC\",\"O\"")],
    good: &[("corpus/cgu/DATA.CGU, from line 178", "\"HALF ORC\",\"O\"")],
};

pub(crate) static BAD_HOT_KEY: Rule = Rule {
    name: "bad-hot-key",
    severity: Severity::Warning,
    summary: "A hot key is not one character of its name.",
    why: "CGU's menus show a hot key by highlighting it in the name.",
    bad: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\",\"X\"")],
    good: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\",\"F\"")],
};

pub(crate) static SHARED_HOT_KEY: Rule = Rule {
    name: "shared-hot-key",
    severity: Severity::Warning,
    summary: "Two entries of one menu have the same hot key.",
    why: "The key can choose only one of them. Classes clash only if one race can take both.",
    bad: &[("corpus/cgu/DATA.CGU, from line 233", "\"CLERIC\",\"R\"")],
    good: &[("corpus/cgu/DATA.CGU, from line 233", "\"CLERIC\",\"I\"")],
};

pub(crate) static MISPLACED_REMARK: Rule = Rule {
    name: "misplaced-remark",
    severity: Severity::Warning,
    summary: "A remark names another class than the one whose row it is on.",
    why: "Either the remark or the row is in the wrong place.",
    bad: &[("corpus/cgu/DATA.CGU, from line 403", "1,1501,3001,6001,13001   druid")],
    good: &[("corpus/cgu/DATA.CGU, from line 403", "1,1501,3001,6001,13001   cleric")],
};

pub(super) fn check(data: &Data, reporter: &mut Reporter) {
    let (tables, mut copy) = (&data.tables, data.tables.clone());
    for row in Row::all(data.ages) {
        let (Some(spans), cells) = (data.sound(row), row.cells(&mut copy)) else { continue };
        if let [Cell::Name(name), ..] = cells.as_slice()
            && let Some(tidy) = without_stray_blanks(name)
        {
            reporter
                .add(&STRAY_BLANK, spans[0], format!("{} has a stray blank", Quoted(name)))
                .with_help(format!("write {}", Quoted(&tidy)));
        }
        if let [Cell::Name(name), Cell::Name(key)] = cells.as_slice()
            && (key.chars().count() != 1 || !name.to_uppercase().contains(&key.to_uppercase()))
        {
            reporter.add(
                &BAD_HOT_KEY,
                spans[1],
                format!("the hot key {} is not one character of {}", Quoted(key), Quoted(name)),
            );
        }
    }
    let class = |id: ClassId| (Row::Class(id, ClassRow::Title), &tables.classes[id].title);
    let mut menu = |title: &str, items: Vec<(Row, &MenuItem)>| shared_keys(title, &items, data, reporter);
    menu(
        "the race menu",
        RaceId::all().map(|id| (Row::Race(id, RaceRow::Title), &tables.races[id].title)).collect(),
    );
    menu(
        "the alignment menu",
        AlignmentId::all().map(|id| (Row::Alignment(id), &tables.alignments[id])).collect(),
    );
    menu("the attack menu", ModeId::all().map(|id| (Row::Attack(id), &tables.attack_modes[id])).collect());
    menu("the defence menu", ModeId::all().map(|id| (Row::Defence(id), &tables.defence_modes[id])).collect());
    // A clash in several races' menus has one place, and so is reported once.
    for race in RaceId::all() {
        menu(
            &format!("the class menu of {}", Quoted(tables.race_name(race))),
            tables.classes_of(race).map(class).collect(),
        );
    }
    remarks(data, reporter);
}

fn without_stray_blanks(name: &str) -> Option<String> {
    let mut tidy = name.split_whitespace().collect::<Vec<_>>().join(" ");
    for mark in ['-', '/'] {
        // A mark with blanks on both sides is a style.
        if !tidy.contains(&format!(" {mark} ")) {
            tidy = tidy.split(mark).map(str::trim).collect::<Vec<_>>().join(mark.encode_utf8(&mut [0; 4]));
        }
    }
    (tidy != name).then_some(tidy)
}

fn shared_keys(title: &str, items: &[(Row, &MenuItem)], data: &Data, reporter: &mut Reporter) {
    let keys: Vec<_> = items.iter().filter_map(|(row, item)| Some((data.sound(*row)?[1], *item))).collect();
    for (index, (span, item)) in keys.iter().enumerate() {
        if let Some((first, other)) =
            keys[..index].iter().find(|(_, other)| other.hot_key.eq_ignore_ascii_case(&item.hot_key))
        {
            let (name, other, key) = (Quoted(&item.name), Quoted(&other.name), Quoted(&item.hot_key));
            let first = reporter.place(*first);
            reporter
                .add(&SHARED_HOT_KEY, *span, format!("{name} and {other} share the hot key {key} in {title}"))
                .with_related(first, "first used here");
        }
    }
}

fn remarks(data: &Data, reporter: &mut Reporter) {
    for (row, remark) in data.remarks.iter().filter(|(row, _)| data.sound(*row).is_some()) {
        let (Row::AbilityDice(own) | Row::Progression(own, _)) = *row else { continue };
        let said = plain(&remark.node);
        let is_named = |class: SingleClass| !said.is_empty() && plain(data.tables.class_name(class)) == said;
        if !is_named(own) && SingleClass::all().any(is_named) {
            let message = format!(
                "the remark says {}, but these are the {}",
                Quoted(&remark.node),
                row.label(&data.tables)
            );
            reporter
                .add(&MISPLACED_REMARK, remark.span, message)
                .with_note("CGU goes by position, so check the numbers before you move them");
        }
    }
}
