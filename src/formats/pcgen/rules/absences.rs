//! Which missing names matter, among those that are like no other name.
//!
//! Data often tests for what an optional book may add, so such a name starts as a note. It becomes a warning
//! where its absence leaves something with no effect at all.

use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::{Findings, Quoted, Severity};
use crate::formats::pcgen::ir::Field;
use crate::formats::pcgen::ir::formula::{Expression, Operand};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Label, Name, Namespace, Role, Use};
use crate::formats::pcgen::ir::prerequisite::{
    Combination, Comparison, Count, Pair, Prerequisite, Subject, Test,
};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{LinkedFile, Resolution, Scope, World};
use crate::source::Span;

/// Each missing name reads its whole field again. Real prerequisites are far shorter.
const LONGEST_FIELD: u32 = 4096;

pub(crate) fn weigh(world: &World, findings: &mut Findings) {
    let asked = world.files.iter().filter(|file| file.is_asked);
    let files: HashMap<_, _> = asked.map(|file| (Arc::as_ptr(&file.source), file)).collect();
    for found in findings.iter_mut() {
        if found.severity != Severity::Note
            || !matches!(found.rule.name, "unmatched-name" | "undefined-variable")
        {
            continue;
        }
        let Some(file) = files.get(&Arc::as_ptr(&found.place.source)) else { continue };
        let Some(used) = file.use_at(found.place.span.start).and_then(|at| file.uses.get(at)) else {
            continue;
        };
        if let Some(consequence) = consequence(world, file, used) {
            found.with_severity(Severity::Warning).with_note(consequence);
        }
    }
}

fn consequence(world: &World, file: &LinkedFile, used: &Use) -> Option<String> {
    let (name, (_, field)) = (file.text(used.span), file.field_at(used.span.start)?);
    if used.namespace == Namespace::Object(FileKind::Race) {
        for (label, selector) in [(Label::RaceType, "RACETYPE"), (Label::RaceSubtype, "RACESUBTYPE")] {
            if world.symbols.contains(Scope::of(Namespace::Label(label)), name) {
                let meant = format!("{selector}={name}");
                return Some(format!("it is a {}, which is tested with {}", label.noun(), Quoted(&meant)));
            }
        }
    }
    match used.role {
        Role::Mentions if used.namespace != Namespace::Variable => {
            Some("nothing that is loaded has it, so this part of the tag has no effect".to_owned())
        }
        Role::Tests if world.unit.is_union && blocks(world, file, field, used) => {
            Some("no campaign of this game mode has it, so the test can never pass".to_owned())
        }
        _ => None,
    }
}

/// Whether the missing name leaves a test that cannot pass. Types, variables, movements and senses are the usual
/// hooks for later books, so they count only where the object itself can never be had. Rules name every kind of
/// creature long before a book has one.
fn blocks(world: &World, file: &LinkedFile, field: &Field, used: &Use) -> bool {
    if field.span.len() > LONGEST_FIELD {
        return false;
    }
    let Some(value) = file.value(field) else { return false };
    let mut around = Vec::new();
    value.visit_prerequisites(&mut |prerequisite| {
        if is_inside(used.span, prerequisite.span) {
            around.push(prerequisite);
        }
    });
    if around.is_empty() || around.iter().any(|prerequisite| prerequisite.is_negated) {
        return false;
    }
    let judge = Judge { world, file };
    match used.namespace {
        Namespace::Type(FileKind::Race) | Namespace::Label(Label::RaceType | Label::RaceSubtype) => false,
        Namespace::Type(_) | Namespace::Variable | Namespace::Label(Label::Movement | Label::Sense) => {
            field.is_prerequisite() && around.iter().all(|prerequisite| judge.never_passes(prerequisite))
        }
        _ => around.last().is_some_and(|prerequisite| judge.never_passes(prerequisite)),
    }
}

fn is_inside(part: Span, whole: Span) -> bool {
    whole.start <= part.start && part.end <= whole.end
}

struct Judge<'w> {
    world: &'w World<'w>,
    file: &'w LinkedFile,
}

impl Judge<'_> {
    fn never_passes(&self, prerequisite: &Prerequisite) -> bool {
        if prerequisite.is_negated {
            return false;
        }
        match &prerequisite.test {
            Test::Combination(Combination { count: Count::Number(count), of }) => {
                let possible = of.iter().filter(|member| !self.never_passes(member)).count();
                possible < of.len() && (possible as i64) < i64::from(*count)
            }
            Test::Comparisons(test) => test.comparisons.iter().any(|pair| {
                let tested = needs_raising(prerequisite.comparison, pair);
                tested.is_some_and(|variable| self.is_missing(variable))
            }),
            // A class that is missing has no levels, which is within any maximum.
            Test::Items(_) if prerequisite.tag == TagId::PRECLASSLEVELMAX => false,
            Test::Items(list) => self.falls_short(list.count, prerequisite),
            _ => {
                let mut names = self.uses_in(prerequisite.span).peekable();
                names.peek().is_some() && names.all(|(_, resolution)| resolution == Resolution::Missing)
            }
        }
    }

    fn falls_short(&self, count: i32, prerequisite: &Prerequisite) -> bool {
        let mut possible = 0;
        let (mut labels, mut missing_labels) = (0, 0);
        for item in prerequisite.items() {
            match item.subject() {
                Subject::Category(_) => {}
                Subject::Key(key) | Subject::Eqmod(key) => possible += i32::from(!self.is_missing(key)),
                Subject::Type(types) if types.iter().any(|name| self.is_missing(name)) => {}
                Subject::Word(_) => labels += 1,
                // It may match any number of times.
                _ => return false,
            }
        }
        for (used, resolution) in self.uses_in(prerequisite.span) {
            missing_labels +=
                i32::from(matches!(used.namespace, Namespace::Label(_)) && resolution == Resolution::Missing);
        }
        labels == missing_labels && possible < count
    }

    fn uses_in(&self, span: Span) -> impl Iterator<Item = (&Use, Resolution)> {
        let first = self.file.uses.partition_point(|used| used.span.start < span.start);
        let all = self.file.uses.iter().zip(self.world.resolutions(self.file).iter().copied());
        all.skip(first).take_while(move |(used, _)| used.span.start < span.end)
    }

    fn is_missing(&self, name: &Name) -> bool {
        self.file.use_at(name.span.start).is_some()
            && matches!(self.world.resolution(self.file, name), Resolution::Missing | Resolution::Unsought)
    }
}

/// The variable in a comparison with a number, if the comparison fails while the variable is 0.
pub(super) fn needs_raising(comparison: Option<Comparison>, pair: &Pair) -> Option<&Name> {
    let (Operand::Formula(left), Operand::Formula(right)) = (&pair.left, &pair.right) else { return None };
    let Expression::Variable { variable } = &left.expression else { return None };
    let passes = comparison.unwrap_or(Comparison::AtLeast).holds(0.0, right.constant()? as f32);
    (!passes).then_some(variable)
}
