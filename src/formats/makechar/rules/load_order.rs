//! A genre that lists a file before the one that it builds on.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::super::link::Table;
use super::super::load::Unit;
use super::references::Link;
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

pub(super) fn check(unit: &Unit, table: &Table, links: &[Link], findings: &mut Findings) {
    let Some((genre_file, _)) = unit.genre else { return };
    // By the positions of the file that uses a name and the file that supplies it: the first such use.
    let mut uses: BTreeMap<(u32, u32), &Link> = BTreeMap::new();
    let redefinitions = table.definitions.iter().filter(|later| later.replaces.is_some());
    let redefined: HashSet<_> =
        redefinitions.map(|later| (later.position, later.entry.kind(), &later.entry.name)).collect();
    for link in links {
        let user = table[link.from].position;
        if user != link.to.first_position && !redefined.contains(&(user, link.to.kind, &link.reference.name))
        {
            uses.entry((user, link.to.first_position)).or_insert(link);
        }
    }
    let replacements = table
        .definitions
        .iter()
        .filter_map(|later| Some(((table[later.replaces?].position, later.position), later)));
    let replacements: BTreeMap<_, _> = replacements.collect();
    for (&(early, late), link) in
        uses.iter().filter(|&(&(early, late), _)| early < late && !uses.contains_key(&(late, early)))
    {
        let listed = |position: u32| unit.files.get(position as usize).and_then(|loaded| loaded.listed);
        let (Some(first), Some(second)) = (listed(early), listed(late)) else { continue };
        let (first_name, second_name) = (Quoted(&first.name), Quoted(&second.name));
        let message = format!("{first_name} is listed before {second_name}, which it builds on");
        let diagnostic = findings
            .add(&LOAD_ORDER, Place::new(&genre_file.source, first.span.0), message)
            .with_related(
                Place::new(&table[link.from].file.source, link.reference.span.0),
                format!("this is defined in {second_name}"),
            )
            .with_help(format!("list {second_name} first"));
        if let Some(later) = replacements.get(&(early, late)) {
            diagnostic
                .with_severity(Severity::Warning)
                .with_related(later.place(), format!("this undoes the entry in {first_name}"));
        }
    }
}
