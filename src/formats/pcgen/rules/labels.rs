//! A school, a sense, a bonus type or the like that looks like a slip for a common one.

use foldhash::HashMap;

use super::examples::complete;
use crate::diagnostic::suggest::{Difference, Speller};
use crate::diagnostic::{Findings, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::name::{Label, Namespace, Role};
use crate::formats::pcgen::link::{Scope, World};

pub(crate) const RULES: &[&Rule] = &[&MISSPELT_LABEL];

const MOST_USES_OF_A_SLIP: u32 = 3;
const FEWEST_USES_OF_A_COMMON_LABEL: u32 = 5;
/// Shorter words, such as `Fire` and `Dire`, differ by a letter on purpose.
const FEWEST_LETTERS: usize = 5;

/// Core rules grant these in one place, through a variable, so counting does not show how common they are.
const USUAL_SENSES: &[&str] = &["Blindsense", "Blindsight", "Darkvision", "Tremorsense"];

static MISSPELT_LABEL: Rule = Rule {
    name: "misspelt-label",
    severity: Severity::Warning,
    summary: "A rare school, descriptor, race type, sense, movement or bonus type is a near miss of a common one.",
    why: "PCGen takes any word, and makes a new one of it. The spell drops out of its school, and the bonus stacks \
          with those of the type that was meant.",
    bad: complete!(
        "A\tMOVE:Climb,5\nB\tMOVE:Climb,5\nC\tMOVE:Climb,5\nD\tMOVE:Climb,5\nE\tMOVE:Climb,5\nF\tMOVE:Clmib,5\n"
    ),
    good: complete!(
        "A\tMOVE:Climb,5\nB\tMOVE:Climb,5\nC\tMOVE:Climb,5\nD\tMOVE:Climb,5\nE\tMOVE:Climb,5\nF\tMOVE:Crawl,5\n"
    ),
};

pub(crate) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut slips: HashMap<Label, HashMap<&str, &str>> = HashMap::default();
    for file in world.files.iter().filter(|file| file.is_asked) {
        for used in file.uses.iter().filter(|used| used.role == Role::Declares) {
            let Namespace::Label(label) = used.namespace else { continue };
            let name = file.text(used.span);
            if let Some(meant) = slips.entry(label).or_insert_with(|| slips_of(world, label)).get(name) {
                let noun = label.noun();
                let message = format!(
                    "the {noun} {} is rare, and {} is common; did you mean that?",
                    Quoted(name),
                    Quoted(meant)
                );
                findings.add(&MISSPELT_LABEL, file.place(used.span), message);
            }
        }
    }
}

/// Each with the label that was meant.
fn slips_of<'a>(world: &'a World<'a>, label: Label) -> HashMap<&'a str, &'a str> {
    let all = || world.symbols.in_scope(Scope::of(Namespace::Label(label)));
    let common = all().filter(|symbol| symbol.declarations >= FEWEST_USES_OF_A_COMMON_LABEL);
    let usual = if label == Label::Sense { USUAL_SENSES } else { &[] };
    let common = Speller::new(common.map(|symbol| symbol.name).chain(usual.iter().copied()));
    let mut slips = HashMap::default();
    for rare in all().filter(|symbol| symbol.declarations <= MOST_USES_OF_A_SLIP) {
        let Some(near) = common.suggest(rare.name) else { continue };
        // Authors number their bonus types so that they stack.
        let is_slip = near.difference <= Difference::Edits(1)
            && near.difference != Difference::LetterCase
            && near.name.len() >= FEWEST_LETTERS
            && rare
                .name
                .trim_start()
                .get(..1)
                .zip(near.name.get(..1))
                .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
            && !rare.name.contains(|c: char| c.is_ascii_digit())
            && !near.name.contains(|c: char| c.is_ascii_digit());
        if is_slip {
            slips.insert(rare.name, near.name);
        }
    }
    slips
}
