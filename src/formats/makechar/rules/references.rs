//! References that can be read in two ways.

use foldhash::HashSet;

use super::examples::data;
use crate::diagnostic::{Diagnostic, Findings, Quoted, Rule, Severity};
use crate::formats::makechar::ir::Field;
use crate::formats::makechar::link::{Link, Meaning, Table};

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

pub(super) fn check(table: &Table, findings: &mut Findings) {
    let mut with_two_readings = HashSet::default();
    let mut reported_names = HashSet::default();
    for ambiguity in &table.ambiguities {
        let link = table.link_with(ambiguity);
        let owner = &table[link.from];
        let Some(taken) = link.to else { continue };
        if owner.is_reloaded {
            continue;
        }
        if let Some((base_name, base)) = &ambiguity.without_number {
            with_two_readings.insert((link.from, link.span));
            let diagnostic = report_two_readings(table, link, taken, base_name, findings);
            show(table, taken, "lorec takes this one", diagnostic);
            show(table, *base, "the other reading", diagnostic);
        }
        if let Some(other) = ambiguity.other_type
            && link.field != Field::Members
            && reported_names.insert((owner.position, &link.name))
        {
            let diagnostic = report_shared_name(table, link, taken, other, findings);
            show(table, taken, "lorec takes this one", diagnostic);
            show(table, other, "the other meaning", diagnostic);
        }
    }
    for link in table.links() {
        if link.field == Field::Defaults
            && link.to.is_some()
            && link.name.contains('-')
            && !table[link.from].is_reloaded
            && !with_two_readings.contains(&(link.from, link.span))
        {
            let message =
                format!("the default names {}, whose dash MakeChar may take for a minus", Quoted(&link.name));
            findings
                .add(&DASHED_DEFAULT, table.place_of(link), message)
                .with_help("rename the skill without the dash");
        }
    }
}

fn report_two_readings<'f>(
    table: &Table,
    link: &Link,
    taken: Meaning,
    base_name: &str,
    findings: &'f mut Findings,
) -> &'f mut Diagnostic {
    let whole = Quoted(&link.name);
    let message = format!(
        "{whole} is ambiguous: it can be the {} of that name, or a default from {}",
        taken.kind.word(),
        Quoted(base_name)
    );
    findings.add(&AMBIGUOUS_DEFAULT, table.place_of(link), message).with_help(format!("rename {whole}"))
}

fn report_shared_name<'f>(
    table: &Table,
    link: &Link,
    taken: Meaning,
    other: Meaning,
    findings: &'f mut Findings,
) -> &'f mut Diagnostic {
    let message = format!(
        "{} is both {} and {}, and the {} field could mean either",
        Quoted(&link.name),
        taken.kind.with_article(),
        other.kind.with_article(),
        link.field.label()
    );
    findings.add(&AMBIGUOUS_NAME, table.place_of(link), message).with_help("rename one of them")
}

fn show(table: &Table, meaning: Meaning, label: &'static str, diagnostic: &mut Diagnostic) {
    if let Some(id) = meaning.definition() {
        diagnostic.with_related(table[id].place(), label);
    }
}
