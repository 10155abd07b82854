//! A TYPE that looks like a slip for a common one.

use foldhash::{HashMap, HashSet};

use super::examples::complete;
use super::slip::{self, Slip};
use crate::diagnostic::suggest::Speller;
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role, Use};
use crate::formats::pcgen::link::{AnyCase, Scope, World};

pub(crate) const RULES: &[&Rule] = &[&MISSPELT_TYPE];

const MOST_USES_OF_A_SLIP: u32 = 2;
const FEWEST_USES_OF_A_COMMON_TYPE: u32 = 5;

static MISSPELT_TYPE: Rule = Rule {
    name: "misspelt-type",
    severity: Severity::Warning,
    summary: "A rare TYPE is a near miss of a common one.",
    why: "Any word is a valid type, so the object silently drops out of every list that selects by the real one. A \
          type is not reported if some tag selects by it. One that may be another word is a note, and so is one \
          that differs only in spacing or a plural, unless some tag selects by the common one.",
    bad: complete!(
        "A\tTYPE:Goods\nB\tTYPE:Goods\nC\tTYPE:Goods\nD\tTYPE:Goods\nE\tTYPE:Goods\nF\tTYPE:Goosd\n"
    ),
    good: complete!(
        "A\tTYPE:Goods\nB\tTYPE:Goods\nC\tTYPE:Goods\nD\tTYPE:Goods\nE\tTYPE:Goods\nF\tTYPE:Foods\n"
    ),
};

pub(crate) fn check<'a>(world: &'a World<'a>, selected: &HashSet<AnyCase<'a>>, findings: &mut Findings) {
    let mut slips: HashMap<FileKind, HashMap<&str, (&str, Slip)>> = HashMap::default();
    let asked: HashSet<FileKind> =
        world.files.iter().filter(|file| file.is_asked).map(|file| file.kind.of_objects()).collect();
    for kind in asked.into_iter().filter(|kind| kind.holds_objects()) {
        let scope = Scope::of(Namespace::Type(kind));
        let common = world
            .symbols
            .in_scope(scope)
            .filter(|symbol| symbol.declarations >= FEWEST_USES_OF_A_COMMON_TYPE);
        let common = Speller::new(common.map(|symbol| symbol.name));
        let rare = world.symbols.in_scope(scope).filter(|symbol| symbol.declarations <= MOST_USES_OF_A_SLIP);
        let rare = rare.map(|symbol| symbol.name).filter(|name| !selected.contains(&AnyCase(name)));
        for name in rare {
            if let Some(near) = slip::nearest(&common, name) {
                slips.entry(kind).or_default().insert(name, near);
            }
        }
    }
    for file in world.files.iter().filter(|file| file.is_asked) {
        let Some(slips) = slips.get(&file.kind.of_objects()) else { continue };
        for used in file.uses.iter().filter(|used| {
            used.role == Role::Declares && used.namespace == Namespace::Type(FileKind::Unknown)
        }) {
            if let Some((name, (meant, slip))) = slips.get_key_value(file.text(used.span))
                && !stands_beside(file, used, meant)
            {
                let message = format!(
                    "the type {} is rare, and {} is common; did you mean that?",
                    Quoted(name),
                    Quoted(meant)
                );
                let is_left_out = slip.is_another_form() && selected.contains(&AnyCase(meant));
                let severity =
                    if slip.is_garbled() || is_left_out { Severity::Warning } else { Severity::Note };
                findings
                    .add(&MISSPELT_TYPE, Place::new(&file.source, used.span), message)
                    .with_severity(severity);
            }
        }
    }
}

/// An author who gives both types means both.
fn stands_beside(file: &File, used: &Use, common: &str) -> bool {
    const MOST_TYPES_COMPARED: usize = 64;
    let Some((_, field)) = file.field_at(used.span.start) else { return false };
    file.text(field.value()).split('.').take(MOST_TYPES_COMPARED).any(|own| own.eq_ignore_ascii_case(common))
}
