//! Resolves every reference, and reports those that can be read in two ways.

use foldhash::HashSet;

use super::super::ir::{Field, Kind, Reference, Use};
use super::super::link::{Definition, DefinitionId, Meaning, Table};
use super::super::load::Unit;
use super::unknown::UnknownNames;
use crate::diagnostic::{Diagnostic, Findings, Place, Quoted, Rule, Severity};

pub(super) const RULES: &[&Rule] = &[&DASHED_DEFAULT, &AMBIGUOUS_DEFAULT, &AMBIGUOUS_NAME];

static DASHED_DEFAULT: Rule = Rule {
    name: "dashed-default",
    severity: Severity::Warning,
    summary: "A default names a skill that has a dash in its name.",
    why: "MakeChar has mistaken the dash in such a name for the minus of the default, as in `Savoir-Faire-3`. \
          lorec takes only a number at the very end for the modifier.",
    bad: data!("type skill\n Savoir-Faire; M/E; IQ-4\n Heraldry; M/A; Savoir-Faire-3\n"),
    good: data!("type skill\n Savoir-Faire; M/E; IQ-4\n Heraldry; M/A; IQ-5; Savoir-Faire@12\n"),
};

static AMBIGUOUS_DEFAULT: Rule = Rule {
    name: "ambiguous-default",
    severity: Severity::Warning,
    summary: "A default such as `X-3` can be the skill `X-3`, or the skill `X` minus 3.",
    why: "Both skills exist, and nothing in the text says which is meant. lorec takes the whole text as the name.",
    bad: data!("type skill\n Glider; P/A\n Glider-3; P/H\n Kite; P/E; Glider-3\n"),
    good: data!("type skill\n Glider; P/A\n Glider-3; P/H\n Kite; P/E; Glider-2\n"),
};

static AMBIGUOUS_NAME: Rule = Rule {
    name: "ambiguous-name",
    severity: Severity::Warning,
    summary: "A name belongs to two types, and the field could mean either.",
    why: "The manual says that MakeChar usually, but not always, picks the right one. The first use of the \
          name in each file is reported.",
    bad: data!("type skill\n Shield; P/E\n Bash; MA/A; Shield-2\ntype spell\n Shield; M/H\n"),
    good: data!("type skill\n Shield; P/E\n Bash; MA/A; Shield-2\ntype equipment\n Shield; PD2; 40, 8\n"),
};

/// A reference that resolved to something that a file defines.
pub(super) struct Link<'a> {
    pub from: DefinitionId,
    pub used: Use,
    pub reference: &'a Reference,
    pub to: Meaning,
}

pub(super) fn check<'a>(unit: &'a Unit, table: &'a Table<'a>, findings: &mut Findings) -> Vec<Link<'a>> {
    let mut links = Vec::new();
    let mut unknown = UnknownNames::new(unit, table);
    let mut reported_ambiguous = HashSet::default();
    // With one file there is no order to get wrong, and only cycles need the links.
    let needs_every_link = unit.files.len() > 1;
    for (from, owner) in table.definitions().filter(|(_, owner)| !owner.is_reloaded) {
        unknown.begin_entry(owner);
        owner.entry.for_each_reference(|used, reference| {
            let whole_name = table.whole_name(&reference.name, used);
            let name = whole_name.unwrap_or(&reference.name);
            let candidates = table.candidates(name, used, owner.entry);
            let Some(&to) = candidates.first() else {
                return unknown.report(owner, used, reference, findings);
            };
            let found = Resolved { table, owner, reference, name, to };
            let split_reading = whole_name
                .and_then(|_| table.candidates(&reference.name, used, owner.entry).first().copied());
            if let Some(base) = split_reading {
                found.report_two_readings(base, findings);
            } else if used.field == Field::Defaults && name.contains('-') {
                found.report_dash(findings);
            }
            if let Some(&other) = candidates.get(1)
                && used.field != Field::Members
                && reported_ambiguous.insert((owner.position, name))
            {
                found.report_shared_name(other, used.field, findings);
            }
            if (needs_every_link || matches!(used.field, Field::Prerequisites | Field::Gives))
                && (to.definition.is_some() || to.kind == Kind::Category)
            {
                links.push(Link { from, used, reference, to });
            }
        });
    }
    links
}

struct Resolved<'a> {
    table: &'a Table<'a>,
    owner: &'a Definition<'a>,
    reference: &'a Reference,
    name: &'a str,
    to: Meaning,
}

impl Resolved<'_> {
    fn place(&self) -> Place {
        Place::new(&self.owner.file.source, self.reference.span.0)
    }

    fn report_dash(&self, findings: &mut Findings) {
        let message =
            format!("the default names {}, whose dash MakeChar may take for a minus", Quoted(self.name));
        findings.add(&DASHED_DEFAULT, self.place(), message).with_help("rename the skill without the dash");
    }

    fn report_two_readings(&self, base: Meaning, findings: &mut Findings) {
        let (whole, base_name) = (Quoted(self.name), Quoted(&self.reference.name));
        let message = format!(
            "{whole} is ambiguous: it can be the {} of that name, or a default from {base_name}",
            self.to.kind.word()
        );
        let diagnostic =
            findings.add(&AMBIGUOUS_DEFAULT, self.place(), message).with_help(format!("rename {whole}"));
        self.show(self.to, "lorec takes this one", diagnostic);
        self.show(base, "the other reading", diagnostic);
    }

    fn report_shared_name(&self, other: Meaning, field: Field, findings: &mut Findings) {
        let (first, second) = (self.to.kind.with_article(), other.kind.with_article());
        let message = format!(
            "{} is both {first} and {second}, and the {} field could mean either",
            Quoted(self.name),
            field.label()
        );
        let diagnostic = findings.add(&AMBIGUOUS_NAME, self.place(), message).with_help("rename one of them");
        self.show(self.to, "lorec takes this one", diagnostic);
        self.show(other, "the other meaning", diagnostic);
    }

    fn show(&self, meaning: Meaning, label: &'static str, diagnostic: &mut Diagnostic) {
        if let Some(id) = meaning.definition {
            diagnostic.with_related(self.table[id].place(), label);
        }
    }
}
