//! A TYPE that looks like a slip for a common one.

use foldhash::{HashMap, HashSet};

use super::super::kind::{FileKind, Role, Target};
use super::super::link::{AnyCase, Scope, World};
use super::explanation::is_slip;
use crate::diagnostic::suggest::{Difference, Speller};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};

pub(super) const RULES: &[&Rule] = &[&MISSPELT_TYPE];

const MOST_USES_OF_A_SLIP: u32 = 2;
const FEWEST_USES_OF_A_COMMON_TYPE: u32 = 5;

static MISSPELT_TYPE: Rule = Rule {
    name: "misspelt-type",
    severity: Severity::Warning,
    summary: "A rare TYPE is a near miss of a common one.",
    why: "Any word is a valid type, so the object silently drops out of every list that selects by the real one. A \
          type is not reported if some tag selects by it. One that differs only in spacing or its ending, or that \
          may be another word, is a note.",
    bad: complete!(
        "A\tTYPE:Goods\nB\tTYPE:Goods\nC\tTYPE:Goods\nD\tTYPE:Goods\nE\tTYPE:Goods\nF\tTYPE:Goosd\n"
    ),
    good: complete!(
        "A\tTYPE:Goods\nB\tTYPE:Goods\nC\tTYPE:Goods\nD\tTYPE:Goods\nE\tTYPE:Goods\nF\tTYPE:Foods\n"
    ),
};

pub(super) fn check<'a>(world: &'a World<'a>, selected: &HashSet<AnyCase<'a>>, findings: &mut Findings) {
    let uses = |scope, name| world.names.get(scope, name).map_or(0, |known| known.declarations);
    let mut slips: HashMap<FileKind, HashMap<&str, &str>> = HashMap::default();
    for &kind in FileKind::ALL.iter().filter(|kind| kind.holds_objects()) {
        let scope = Scope::of(Target::Type(kind));
        let common = Speller::new(
            world.names.all_in(scope).filter(|name| uses(scope, name) >= FEWEST_USES_OF_A_COMMON_TYPE),
        );
        let rare = world
            .names
            .all_in(scope)
            .filter(|name| uses(scope, name) <= MOST_USES_OF_A_SLIP && !selected.contains(&AnyCase(name)));
        for (name, near) in rare.filter_map(|name| Some((name, common.suggest(name)?))) {
            if near.difference <= Difference::Edits(1) && is_slip(name, near.name, near.difference) {
                slips.entry(kind).or_default().insert(name, near.name);
            }
        }
    }
    for (listed, file) in &world.files {
        let Some(slips) =
            slips.get(&file.kind.of_objects()).filter(|_| world.unit.asked.contains(&listed.path))
        else {
            continue;
        };
        for used in file
            .uses
            .iter()
            .filter(|used| used.role == Role::Declares && used.target == Target::Type(FileKind::Unknown))
        {
            if let Some((name, meant)) = slips.get_key_value(file.text(used.span)) {
                let message = format!(
                    "the type {} is rare, and {} is common; did you mean that?",
                    Quoted(name),
                    Quoted(meant)
                );
                let severity = if is_garbled(name, meant) { Severity::Warning } else { Severity::Note };
                findings
                    .add(&MISSPELT_TYPE, Place::new(&file.source, used.span), message)
                    .with_severity(severity);
            }
        }
    }
}

/// Whether letters were dropped, doubled or swapped. Authors keep `Ship` beside `Ships`, `Flare` beside
/// `Flame` and `ArcaneSchool` beside `Arcane School` on purpose.
fn is_garbled(written: &str, meant: &str) -> bool {
    const LETTERS_OF_AN_UNMISTAKABLE_WORD: usize = 8;
    let letters =
        |name: &str| name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect::<Vec<_>>();
    let (mut a, mut b) = (letters(written), letters(meant));
    if a.starts_with(&b) || b.starts_with(&a) || written.matches(' ').count() != meant.matches(' ').count() {
        return false;
    }
    a.sort_unstable();
    b.sort_unstable();
    a == b || a.len() != b.len() || a.len() >= LETTERS_OF_AN_UNMISTAKABLE_WORD
}
