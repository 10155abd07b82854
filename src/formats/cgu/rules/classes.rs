//! Each class's own rows, and how a multi-class agrees with its components.

use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::{Ability, AlignmentId, ClassId, SingleClass};
use crate::formats::cgu::ir::rows::{ClassRow, ProgressionRow, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::names::plain;
use crate::formats::cgu::rules::limits;

pub(crate) static LENIENT_MULTI_CLASS: Rule = Rule {
    name: "lenient-multi-class",
    severity: Severity::Warning,
    summary: "A multi-class allows a score or an alignment that one of its components does not.",
    why: "A character must qualify for each of its classes. `generate` applies the components' minimums too.",
    bad: &[("corpus/cgu/DATA.CGU, from line 300", "12,11,5,5,12,5,3")],
    good: &[("corpus/cgu/DATA.CGU, from line 300", "12,11,5,12,12,5,3")],
};

pub(crate) static WRONG_COMPONENTS: Rule = Rule {
    name: "wrong-components",
    severity: Severity::Error,
    summary: "A class's component numbers do not make that class.",
    why: "A single class lists its own number. A multi-class lists two or three of classes 1 to 12, which \
          are compared with the parts of its name.",
    bad: &[("corpus/cgu/DATA.CGU, from line 357", "11,10,0")],
    good: &[("corpus/cgu/DATA.CGU, from line 357", "9,10,0")],
};

pub(crate) static UNPLAYABLE_CLASS: Rule = Rule {
    name: "unplayable-class",
    severity: Severity::Error,
    summary: "A class allows no alignment, or needs a score that a race with its flag cannot have.",
    why: "Nobody can take it. Where only one race is shut out, it is a warning.",
    bad: &[("corpus/cgu/DATA.CGU, from line 242", "0,0,0,0,0,0,0,0,0")],
    good: &[("corpus/cgu/DATA.CGU, from line 242", "0,0,0,1,0,0,0,0,0")],
};

pub(crate) static LEAST_HIT_POINTS: Rule = Rule {
    name: "least-hit-points",
    severity: Severity::Warning,
    summary: "A class's least hit points are more than its dice can roll.",
    why: "Every character then starts with the same number.",
    bad: &[("corpus/cgu/DATA.CGU, from line 220", "17")],
    good: &[("corpus/cgu/DATA.CGU, from line 220", "16")],
};

pub(super) fn check(id: ClassId, data: &mut Data, reporter: &mut Reporter) {
    let class = &data.tables.classes[id];
    let low = (Row::Class(id, ClassRow::Minimums), class.minimums);
    let high = (Row::Class(id, ClassRow::Maximums), class.maximums);
    limits::scores(data, low, high, reporter);
    components(id, data, reporter);
    has_alignment(id, data, reporter);
    match id.single() {
        Some(single) => {
            least_hit_points(single, data, reporter);
        }
        None => {
            lenient_minimums(id, data, reporter);
            lenient_alignments(id, data, reporter);
        }
    }
}

fn components(id: ClassId, data: &mut Data, reporter: &mut Reporter) -> Option<()> {
    let (row, tables) = (Row::Class(id, ClassRow::Components), &data.tables);
    let (spans, listed) = (data.sound(row)?, tables.classes[id].components);
    let meant =
        if id.single().is_some() { Some([id.number(), 0, 0]) } else { components_in_name(id, tables) };
    let sorted = |mut numbers: [i32; 3]| {
        numbers.sort_unstable();
        numbers
    };
    let is_well_formed = match listed {
        _ if id.single().is_some() => Some(listed) == meant,
        [first @ 1..=12, second @ 1..=12, third @ 0..=12] => {
            first != second && first != third && second != third
        }
        _ => false,
    };
    if is_well_formed && meant.is_none_or(|meant| sorted(meant) == sorted(listed)) {
        return None;
    }
    let parts: Vec<&str> = tables.classes[id].singles().map(|part| tables.class_name(part)).collect();
    let made = if parts.is_empty() { "no class".to_owned() } else { Quoted(&parts.join("/")).to_string() };
    let help = match meant {
        Some([first, second, third]) => format!("write `{first},{second},{third}`"),
        None => "list two or three different classes from 1 to 12, and pad with 0".to_owned(),
    };
    let message = format!("{} make {made}", row.label(tables));
    reporter.add(&WRONG_COMPONENTS, spans[0].to(spans[2]), message).with_help(help);
    data.spoil(row);
    Some(())
}

/// `None` if the name is not made of other classes' names.
fn components_in_name(id: ClassId, tables: &Tables) -> Option<[i32; 3]> {
    let number = |part: &str| {
        let is_named = |single: &SingleClass| {
            !plain(part).is_empty() && plain(tables.class_name(*single)) == plain(part)
        };
        SingleClass::all().find(is_named).map(SingleClass::number)
    };
    match tables.class_name(id).split('/').map(number).collect::<Option<Vec<_>>>()?[..] {
        [first, second] => Some([first, second, 0]),
        [first, second, third] => Some([first, second, third]),
        _ => None,
    }
}

fn has_alignment(id: ClassId, data: &mut Data, reporter: &mut Reporter) -> Option<()> {
    let row = Row::Class(id, ClassRow::Alignments);
    let spans = data.sound(row)?;
    if !data.tables.classes[id].allowed_alignments.contains(&true) {
        reporter.add(
            &UNPLAYABLE_CLASS,
            spans[0].to(spans[8]),
            format!("{} allow no alignment", row.label(&data.tables)),
        );
        data.spoil(row);
    }
    Some(())
}

fn least_hit_points(id: SingleClass, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let row = Row::Class(id.into(), ClassRow::LeastHitPoints);
    let (spans, dice) = (data.sound(row)?, data.sound(Row::Progression(id, ProgressionRow::HitDice))?);
    let (least, progression) =
        (data.tables.classes[ClassId::from(id)].least_hit_points, &data.tables.progressions[id]);
    let (count, sides) = (progression.dice_at_first_level, progression.hit_die);
    if least > count * sides {
        let message = format!("{} are {least}, more than {count}d{sides} can roll", row.label(&data.tables));
        let dice = reporter.place(dice[0].to(dice[1]));
        reporter.add(&LEAST_HIT_POINTS, spans[0], message).with_related(dice, "the dice at level 1");
    }
    Some(())
}

/// The components whose own `part` is sound.
fn sound_parts(id: ClassId, part: ClassRow, data: &Data) -> Option<Vec<ClassId>> {
    data.sound(Row::Class(id, ClassRow::Components))?;
    let singles = data.tables.classes[id].singles().map(ClassId::from);
    Some(singles.filter(|&single| data.sound(Row::Class(single, part)).is_some()).collect())
}

fn lenient_minimums(id: ClassId, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let (spans, tables) = (data.sound(Row::Class(id, ClassRow::Minimums))?, &data.tables);
    let parts = sound_parts(id, ClassRow::Minimums, data)?;
    for ability in Ability::all() {
        let needs = |class: ClassId| tables.classes[class].minimums[ability];
        let strictest = parts.iter().copied().max_by_key(|&part| needs(part))?;
        if needs(id) < needs(strictest) {
            let (name, part) = (Quoted(tables.class_name(id)), Quoted(tables.class_name(strictest)));
            let message = format!(
                "{name} needs {} {}, but {part} alone needs {}",
                ability.short(),
                needs(id),
                needs(strictest)
            );
            let stricter =
                reporter.place(data.sound(Row::Class(strictest, ClassRow::Minimums))?[ability.index()]);
            reporter
                .add(&LENIENT_MULTI_CLASS, spans[ability.index()], message)
                .with_related(stricter, "the component's minimum");
        }
    }
    Some(())
}

fn lenient_alignments(id: ClassId, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let (spans, tables) = (data.sound(Row::Class(id, ClassRow::Alignments))?, &data.tables);
    let parts = sound_parts(id, ClassRow::Alignments, data)?;
    for alignment in AlignmentId::all().filter(|&alignment| tables.classes[id].allowed_alignments[alignment])
    {
        let Some(&part) = parts.iter().find(|&&part| !tables.classes[part].allowed_alignments[alignment])
        else {
            continue;
        };
        let message = format!(
            "{} may be {}, but {} alone may not",
            Quoted(tables.class_name(id)),
            Quoted(&tables.alignments[alignment].name),
            Quoted(tables.class_name(part))
        );
        reporter.add(&LENIENT_MULTI_CLASS, spans[alignment.index()], message);
        break;
    }
    Some(())
}
