//! What a character has: the things that the file lists, and all that they give.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::bonuses::Bonuses;
use super::catalog::{Catalog, Entity};
use super::file::{CharacterFile, Choice, Listed, Section, Written};
use crate::diagnostic::{Place, Quoted, Reporter, Rule, Severity, counted, suggest};
use crate::formats::makechar::ir::{DefinitionId, Flag, Kind};
use crate::formats::makechar::link::BUILT_IN_BONUSES;
use crate::formats::makechar::rules::examples::{character, data};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&UNKNOWN_CHOICE, &ILLEGAL_CHOICE, &BROKEN_CHOICE];

pub(super) static UNKNOWN_CHOICE: Rule = Rule {
    name: "unknown-choice",
    severity: Severity::Error,
    summary: "A character lists something that the genre does not offer there.",
    why: "Names are case-sensitive, and a modifier must come from a group that its entry offers. The sheet leaves it out.",
    bad: character!("skills = [\"Rowwing\"]\n"),
    good: character!("skills = [\"Rowing\"]\n"),
};

pub(super) static ILLEGAL_CHOICE: Rule = Rule {
    name: "illegal-choice",
    severity: Severity::Error,
    summary: "A character has something at a level, or in a way, that the genre does not allow.",
    why: "This covers levels past the limit, a skill listed twice, a maneuver without its default, and skills whose \
          prices are unknown. A missing specialty is a warning.",
    bad: character!("traits = [{ name = \"Grit\", level = 3 }]\n"),
    good: character!("traits = [{ name = \"Grit\", level = 2 }]\n"),
};

static BROKEN_CHOICE: Rule = Rule {
    name: "broken-choice",
    severity: Severity::Warning,
    summary: "A character has something whose own entry has a mistake.",
    why: "The sheet leaves out the part that could not be read. Check the genre to see the mistake.",
    bad: character!("skills = [\"Diving\"]\n", "category Boats\n Diving; P/A; Swimming-2\n"),
    good: character!("skills = [\"Diving\"]\n", "category Boats\n Diving; P/A; HT-2\n"),
};

pub(super) struct Holding<'a> {
    pub entity: &'a Entity,
    /// Of the choice that brought it in.
    pub span: Span,
    pub choice: Option<&'a Choice>,
    pub modifiers: Vec<&'a Entity>,
    pub giver: Option<&'a Entity>,
    /// The highest level that is given, or for equipment the quantity.
    pub granted: Option<i32>,
    /// The highest level that a trait gives, and so has paid for.
    pub free: Option<i32>,
}

impl<'a> Holding<'a> {
    /// A trait's level, or a quantity of equipment.
    pub fn amount(&self) -> i32 {
        let quantity =
            |choice: &Choice| choice.quantity.map(|quantity| i32::try_from(*quantity).unwrap_or(i32::MAX));
        let chosen =
            self.choice.map(|choice| choice.level.map(|level| *level).or(quantity(choice)).unwrap_or(1));
        chosen.max(self.granted).unwrap_or(1).max(1)
    }

    pub fn title(&self) -> String {
        let specialty = self.choice.and_then(|choice| Some(format!(" ({})", **choice.specialty.as_ref()?)));
        let tl = self.choice.and_then(|choice| Some(format!("/TL{}", *choice.tl?)));
        [self.entity.name(), &tl.unwrap_or_default(), &specialty.unwrap_or_default()].concat()
    }

    /// Adds its effects to the character's bonuses, and gives those that are its own.
    pub fn apply(&self, shared: &mut Bonuses<'a>) -> Bonuses<'a> {
        let (mut own, is_item) = (Bonuses::default(), self.entity.kind() == Kind::Equipment);
        let times = if self.entity.as_trait().is_some() { self.amount() } else { 1 };
        for effect in self.entity.effects() {
            shared.apply(effect, times, self.entity.name());
        }
        for modifier in &self.modifiers {
            for effect in modifier.effects() {
                let name = &*effect.target.name;
                if BUILT_IN_BONUSES.contains(&name) || (is_item && matches!(name, "PD Bonus" | "DR Bonus")) {
                    own.apply(effect, 1, modifier.name());
                } else {
                    shared.apply(effect, 1, modifier.name());
                }
            }
        }
        own
    }
}

pub(super) fn gather<'a>(
    catalog: &'a Catalog,
    file: &'a CharacterFile,
    reporter: &mut Reporter,
) -> Vec<Holding<'a>> {
    let (mut holdings, mut seen) = (Vec::new(), HashSet::default());
    for (section, listed) in Section::ALL
        .into_iter()
        .flat_map(|section| file.list(section).iter().map(move |listed| (section, listed)))
    {
        let Some(entity) = find(catalog, section, listed, reporter) else { continue };
        let (choice, span) = (listed.choice(), listed.name_span());
        let modifiers = choice
            .modifiers
            .iter()
            .filter_map(|written| modifier(catalog, entity, written, reporter))
            .collect();
        let holding =
            Holding { entity, span, choice: Some(choice), modifiers, giver: None, granted: None, free: None };
        // A character may have two enemies, but cannot learn one skill twice.
        if matches!(section, Section::Traits | Section::Equipment)
            || seen.insert((entity.kind(), holding.title()))
        {
            check_details(catalog, section, choice, &holding, reporter);
            holdings.push(holding);
        } else {
            reporter.add(&ILLEGAL_CHOICE, span, format!("{} is listed twice", Quoted(entity.name())));
        }
    }
    add_what_is_given(catalog, &mut holdings);
    for holding in &holdings {
        if let Some(broken) =
            holding.modifiers.iter().chain([&holding.entity]).find(|entity| entity.is_broken)
        {
            reporter
                .add(
                    &BROKEN_CHOICE,
                    holding.span,
                    format!("{} has a mistake, so these numbers may be wrong", Quoted(broken.name())),
                )
                .with_related(broken.place.clone(), "defined here");
        }
    }
    holdings
}

/// The text of each name that the character picks, with the place that defines what it names.
pub(crate) fn picks(catalog: &Catalog, file: &CharacterFile, text: &str) -> Vec<(Span, Place)> {
    let mut picks = Vec::new();
    // A name that is written with escapes cannot be replaced where it stands.
    let mut add = |quoted: Span, offset: usize, name: &str, definition: &Place| {
        let span = Span::whole(name).shifted(quoted.start + 1 + offset as u32);
        if text.get(span.range()) == Some(name) {
            picks.push((span, definition.clone()));
        }
    };
    for section in Section::ALL {
        for listed in file.list(section) {
            let name = listed.choice().name.as_str();
            let Some(entity) = section.kinds().iter().find_map(|&kind| catalog.named(name, kind)) else {
                continue;
            };
            add(listed.name_span(), 0, name, &entity.place);
            for written in &listed.choice().modifiers {
                let Some(modifier) =
                    catalog.offered(entity).into_iter().find(|own| is_written_as(own, written))
                else {
                    continue;
                };
                let group_length = written.len() - modifier.name().len();
                add(written.span, group_length, modifier.name(), &modifier.place);
                if group_length > 0
                    && let Some(group) = catalog.table.place_of_group(&modifier.category)
                {
                    add(written.span, 0, &modifier.category, group);
                }
            }
        }
    }
    picks
}

fn is_written_as(modifier: &Entity, written: &str) -> bool {
    let unqualified = written.strip_prefix(&*modifier.category).and_then(|rest| rest.strip_prefix(": "));
    modifier.name() == written || unqualified == Some(modifier.name())
}

fn find<'a>(
    catalog: &'a Catalog,
    section: Section,
    listed: &Listed,
    reporter: &mut Reporter,
) -> Option<&'a Entity> {
    let (name, span) = (listed.choice().name.as_str(), listed.name_span());
    if let Some(entity) = section.kinds().iter().find_map(|&kind| catalog.named(name, kind)) {
        return Some(entity);
    }
    let other_kinds = Section::ALL.iter().flat_map(|other| other.kinds());
    let elsewhere = other_kinds.filter_map(|&kind| catalog.named(name, kind)).min_by_key(|entity| entity.id);
    if let Some(entity) = elsewhere
        && let Some(right) = Section::of(entity.kind())
    {
        let kind = entity.kind().with_article();
        let message = format!("{} is {kind}, so it belongs in `{}`", Quoted(name), right.key());
        reporter.add(&UNKNOWN_CHOICE, span, message);
    } else {
        let message = format!("the genre's {} do not include {}", section.key(), Quoted(name));
        report_unknown(message, name, span, catalog.of_kinds(section.kinds()), reporter);
    }
    None
}

fn report_unknown<'a>(
    message: String,
    name: &str,
    span: Span,
    known: impl Iterator<Item = &'a Entity>,
    reporter: &mut Reporter,
) {
    match suggest::closest(name, known.map(Entity::name)) {
        Some(near) => reporter
            .add(&UNKNOWN_CHOICE, span, format!("{message}; did you mean {}?", Quoted(near)))
            .with_guess(span, super::file::quoted(near)),
        None => reporter.add(&UNKNOWN_CHOICE, span, message),
    };
}

/// By its name, or where two groups share that, as `Group: name`.
fn modifier<'a>(
    catalog: &'a Catalog,
    entity: &Entity,
    written: &Written<String>,
    reporter: &mut Reporter,
) -> Option<&'a Entity> {
    let offered = catalog.offered(entity);
    let found = offered.iter().find(|modifier| is_written_as(modifier, written)).copied();
    if found.is_none() {
        let message = format!("{} does not offer the modifier {}", Quoted(entity.name()), Quoted(written));
        report_unknown(message, written, written.span, offered.into_iter(), reporter);
    }
    found
}

fn check_details(
    catalog: &Catalog,
    section: Section,
    choice: &Choice,
    holding: &Holding,
    reporter: &mut Reporter,
) {
    let entity = holding.entity;
    if let Some((span, message)) = first_fault(catalog, section, choice, entity) {
        reporter.add(&ILLEGAL_CHOICE, span, message);
    } else if entity.has_flag(Flag::RequiredSpecialty) && choice.specialty.is_none() {
        reporter
            .add(&ILLEGAL_CHOICE, holding.span, format!("{} needs a `specialty`", Quoted(entity.name())))
            .with_severity(Severity::Warning);
    }
}

fn first_fault(
    catalog: &Catalog,
    section: Section,
    choice: &Choice,
    entity: &Entity,
) -> Option<(Span, String)> {
    let name = Quoted(entity.name());
    let is_skill = entity.as_skill().is_some();
    let has_specialty = entity.has_flag(Flag::OptionalSpecialty) || entity.has_flag(Flag::RequiredSpecialty);
    let keys = [
        ("level", choice.level.map(|level| level.span), is_skill || section == Section::Traits),
        ("points", choice.points.map(|points| points.span), is_skill),
        ("quantity", choice.quantity.map(|quantity| quantity.span), section == Section::Equipment),
        ("specialty", choice.specialty.as_ref().map(|specialty| specialty.span), has_specialty),
        ("tl", choice.tl.map(|tl| tl.span), entity.has_flag(Flag::PerTechLevel)),
    ];
    for (key, span, applies) in keys {
        if let Some(span) = span
            && !applies
        {
            return Some((span, format!("{name} takes no `{key}`")));
        }
    }
    if let Some(points) = choice.points {
        if choice.level.is_some() {
            return Some((points.span, "give either `points` or `level`".to_owned()));
        }
        if *points < 0.0 || (*points * 2.0).fract() != 0.0 {
            return Some((points.span, "points come in halves, from 0".to_owned()));
        }
    }
    if let Some(quantity) = choice.quantity
        && *quantity == 0
    {
        return Some((quantity.span, "a quantity is at least 1".to_owned()));
    }
    if let Some(level) = choice.level
        && !is_skill
        && !(1..=entity.most_levels()).contains(&level)
    {
        return Some((level.span, format!("{name} has {}", counted(entity.most_levels() as usize, "level"))));
    }
    let tech_levels = catalog.genre.min_tl.unwrap_or(0)..=catalog.genre.max_tl.unwrap_or(i32::MAX);
    if let Some(tl) = choice.tl
        && !tech_levels.contains(&tl)
    {
        return Some((tl.span, format!("the genre has no tech level {}", *tl)));
    }
    None
}

/// A trait's price covers what it gives, and a package's does not.
fn add_what_is_given<'a>(catalog: &'a Catalog, holdings: &mut Vec<Holding<'a>>) {
    let mut indexes: HashMap<DefinitionId, usize> = HashMap::default();
    let mut pending = VecDeque::new();
    for (index, holding) in holdings.iter().enumerate() {
        indexes.entry(holding.entity.id).or_insert(index);
        pending.push_back((holding.entity, holding.span, false));
    }
    let mut expanded = HashSet::default();
    while let Some((giver, span, was_free)) = pending.pop_front() {
        let is_free = was_free || giver.kind() != Kind::Package;
        if !expanded.insert((giver.id, is_free)) {
            continue;
        }
        for give in giver.gives() {
            let Some(entity) = catalog.target(&give.target) else { continue };
            let index = if entity.kind() == Kind::Equipment {
                holdings.len()
            } else {
                *indexes.entry(entity.id).or_insert(holdings.len())
            };
            if index == holdings.len() {
                let modifiers = Vec::new();
                holdings.push(Holding {
                    entity,
                    span,
                    choice: None,
                    modifiers,
                    giver: None,
                    granted: None,
                    free: None,
                });
            }
            let Some(holding) = holdings.get_mut(index) else { continue };
            let usual_level = if entity.as_skill().is_some() { 0 } else { 1 };
            let level = Some(give.level.unwrap_or(usual_level));
            holding.giver.get_or_insert(giver);
            holding.granted = holding.granted.max(level);
            if is_free {
                holding.free = holding.free.max(level);
            }
            pending.push_back((entity, span, is_free));
        }
    }
}
