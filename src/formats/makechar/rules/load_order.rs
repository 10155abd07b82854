//! A genre that lists a file before the one that it builds on.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::examples::{data, genre};
use crate::formats::makechar::link::{Link, Table, Target};
use crate::formats::makechar::load::Unit;

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};

pub(super) const RULES: &[&Rule] = &[&LOAD_ORDER];

const BASIC: (&str, &str) = ("BASIC.DTA", data!(@text "type skill\n Rowing; P/A; DX-5\n"));
const HOUSE: (&str, &str) = ("HOUSE.DTA", data!(@text "type skill\n Poling; P/E; Rowing-2\n"));

static LOAD_ORDER: Rule = Rule {
    name: "load-order",
    severity: Severity::Note,
    summary: "A genre lists a file before one that it builds on.",
    why: "The manual asks for general files before specific ones. A file builds on another if it uses names that \
          only the other defines, and never the other way round. Names may be used before they are defined, \
          so this is a note, unless the later file also replaces entries of the earlier one: then the earlier \
          file's changes are lost, and it is a warning.",
    bad: &[("GUILD.GEN", genre!("house.dta basic.dta")), BASIC, HOUSE],
    good: &[("GUILD.GEN", genre!("basic.dta house.dta")), BASIC, HOUSE],
};

pub(super) fn check(unit: &Unit, table: &Table, findings: &mut Findings) {
    if unit.members.len() < 2 {
        return;
    }
    // Both maps are keyed by the positions of two files.
    let mut replacements = BTreeMap::new();
    let mut redefined = HashSet::default();
    for (_, later) in table.definitions() {
        if let Some(earlier) = later.replaces {
            replacements.insert((table[earlier].position, later.position), later);
            redefined.insert((later.position, later.entry.kind(), &later.entry.name));
        }
    }
    let mut first_uses: BTreeMap<(u32, u32), &Link> = BTreeMap::new();
    for link in table.links() {
        let Some(to) = link.to else { continue };
        let user = &table[link.from];
        if to.target != Target::BuiltIn
            && !user.is_reloaded
            && user.position != to.first_position
            && !redefined.contains(&(user.position, to.kind, &link.name))
        {
            first_uses.entry((user.position, to.first_position)).or_insert(link);
        }
    }

    let listed = |position: u32| unit.members.get(position as usize)?.listed.as_ref();
    for (&(user, supplier), link) in &first_uses {
        if user > supplier || first_uses.contains_key(&(supplier, user)) {
            continue;
        }
        let (Some(first), Some(second)) = (listed(user), listed(supplier)) else { continue };
        let (first_name, second_name) = (Quoted(&first.name), Quoted(&second.name));
        let message = format!("{first_name} is listed before {second_name}, which it builds on");
        let diagnostic = findings
            .add(&LOAD_ORDER, Place::new(&unit.source, first.span.0), message)
            .with_related(table.place_of(link), format!("this is defined in {second_name}"))
            .with_help(format!("list {second_name} first"));
        if let Some(later) = replacements.get(&(user, supplier)) {
            diagnostic
                .with_severity(Severity::Warning)
                .with_related(later.place(), format!("this undoes the entry in {first_name}"));
        }
    }
}
