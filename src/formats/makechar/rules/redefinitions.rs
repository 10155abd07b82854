//! Rules about a name that is defined more than once.

use foldhash::HashMap;

use super::examples::{data, genre};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::makechar::ir::Kind;
use crate::formats::makechar::link::{Definition, Table, college_counter};
use crate::formats::makechar::load::Unit;

pub(super) const RULES: &[&Rule] =
    &[&CATEGORY_CLASH, &DUPLICATE_ENTRY, &REPLACED_ENTRY, &COLLEGE_COUNTER_CASE];

const GENRE: (&str, &str) = ("GUILD.GEN", genre!("guild.dta house.dta"));
const ROWING: (&str, &str) = ("GUILD.DTA", data!(@text "type skill\n category River\n  Rowing; P/A; DX-5\n"));

static CATEGORY_CLASH: Rule = Rule {
    name: "category-clash",
    severity: Severity::Error,
    summary: "A name is defined again in another category.",
    why: "Release notes for the stock files warn that this can hang MakeChar. lorec lets the later definition \
          win. Modifiers are exempt: their names need only be unique within a category.",
    bad: &[GENRE, ROWING, ("HOUSE.DTA", data!(@text "type skill\n category Sport\n  Rowing; P/E; DX-4\n"))],
    good: data!(
        "type modifier\n category Crew\n  Few; *2 Point Cost\n category Foes\n  Few; *3 Point Cost\n"
    ),
};

static DUPLICATE_ENTRY: Rule = Rule {
    name: "duplicate-entry",
    severity: Severity::Warning,
    summary: "One file defines a name twice.",
    why: "The later entry replaces the earlier one whole, so the earlier one never counts.",
    bad: data!("type skill\n Rowing; P/A; DX-5\n Rowing; P/E; DX-4\n"),
    good: data!("type skill\n Rowing; P/A; DX-5\ntype quirk\n Rowing\n"),
};

static REPLACED_ENTRY: Rule = Rule {
    name: "replaced-entry",
    severity: Severity::Note,
    summary: "A later file replaces an entry.",
    why: "This is how house rules are made, and MakeChar prints a message for each. The later entry replaces \
          the earlier one whole.",
    bad: &[GENRE, ROWING, ("HOUSE.DTA", data!(@text "type skill\n category River\n  Rowing; P/E; DX-4\n"))],
    good: &[GENRE, ROWING, ("HOUSE.DTA", data!(@text "type skill\n category River\n  Poling; P/E; DX-4\n"))],
};

pub(super) fn check(table: &Table, findings: &mut Findings) {
    for (_, later) in table.definitions().filter(|(_, later)| !later.is_reloaded) {
        let Some(earlier) = later.replaces.map(|id| &table[id]) else { continue };
        let (kind, name) = (later.entry.kind().word(), Quoted(&later.entry.name));
        let has_categories = !matches!(later.entry.kind(), Kind::Bonus | Kind::Counter);
        if has_categories && earlier.category_name() != later.category_name() {
            let message = format!(
                "the {kind} {name} is redefined in another category, {} after {}, which can hang MakeChar",
                category(later),
                category(earlier)
            );
            findings
                .add(&CATEGORY_CLASH, later.place(), message)
                .with_related(earlier.place(), "the earlier definition")
                .with_help("give both the same category, or rename one");
        } else if earlier.position == later.position {
            findings
                .add(
                    &DUPLICATE_ENTRY,
                    later.place(),
                    format!("the {kind} {name} is a duplicate of an entry earlier in this file"),
                )
                .with_related(earlier.place(), "this one never counts");
        } else {
            let message =
                format!("the {kind} {name} replaces the one in {}", Quoted(earlier.source.file_name()));
            findings
                .add(&REPLACED_ENTRY, later.place(), message)
                .with_related(earlier.place(), "the earlier definition");
        }
    }
}

fn category(definition: &Definition) -> Quoted<'_> {
    Quoted(definition.category.as_deref().unwrap_or("(none)"))
}

static COLLEGE_COUNTER_CASE: Rule = Rule {
    name: "college-counter-case",
    severity: Severity::Warning,
    summary: "A college and its counter differ in letter case.",
    why: "Each spell raises the counter named exactly `<college> Count`. A counter spelt in another case stays \
          at zero, and no prerequisite on it is ever met.",
    bad: data!("type counter\n Fog Spells Count\ntype spell\n category Fog spells\n  Haze; M/H\n"),
    good: data!("type counter\n Fog Spells Count\ntype spell\n category Fog Spells\n  Haze; M/H\n"),
};

pub(super) fn check_colleges(unit: &Unit, table: &Table, findings: &mut Findings) {
    let mut counters: HashMap<String, &Definition> = HashMap::default();
    for (_, definition) in table.definitions() {
        if definition.entry.kind() == Kind::Counter {
            counters.insert(definition.entry.name.to_lowercase(), definition);
        }
    }
    for member in &unit.members {
        for college in member.file.categories(Kind::Spell) {
            let raised = college_counter(&college.name);
            if table.names.of_kind(&raised, Kind::Counter).is_some_and(|own| own.definition().is_some()) {
                continue;
            }
            let Some(counter) = counters.get(&raised.to_lowercase()) else { continue };
            let message = format!(
                "the college {} differs in letter case from its counter {}",
                Quoted(&college.name),
                Quoted(&counter.entry.name)
            );
            findings
                .add(&COLLEGE_COUNTER_CASE, Place::new(&member.file.source, college.span.0), message)
                .with_related(counter.place(), "these spells never raise this counter");
        }
    }
}
