//! What a character has: the things that the file lists, and all that they give.

use foldhash::{HashMap, HashSet};

use super::bonuses::Bonuses;
use super::file::{CharacterFile, Choice, Listed, Section, Written};
use crate::diagnostic::{Quoted, Reporter, Severity, counted, suggest};
use crate::formats::makechar::catalog::{Catalog, Thing};
use crate::formats::makechar::ir::{Flag, Kind};
use crate::formats::makechar::rules::characters::{BROKEN_CHOICE, ILLEGAL_CHOICE, UNKNOWN_CHOICE};
use crate::source::Span;

/// A modifier's effect on one of these changes only the thing that it was picked for.
const OWN_TARGETS: [&str; 6] =
    ["Point Cost", "$ Cost", "Weight Bonus", "Damage Dice Bonus", "Damage Add Bonus", "Weapon Skill Bonus"];

pub(super) struct Holding<'a> {
    pub thing: &'a Thing,
    /// Of the choice that brought it in.
    pub span: Span,
    pub choice: Option<&'a Choice>,
    pub modifiers: Vec<&'a Thing>,
    pub giver: Option<&'a Thing>,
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
        [self.thing.name(), &tl.unwrap_or_default(), &specialty.unwrap_or_default()].concat()
    }

    /// Adds its effects to the character's bonuses, and gives those that are its own.
    pub fn apply(&self, shared: &mut Bonuses<'a>) -> Bonuses<'a> {
        let (mut own, is_item) = (Bonuses::default(), self.thing.kind() == Kind::Equipment);
        let times = if self.thing.as_trait().is_some() { self.amount() } else { 1 };
        self.thing.effects().for_each(|effect| shared.apply(effect, times, self.thing.name()));
        for (modifier, effect) in self
            .modifiers
            .iter()
            .flat_map(|modifier| modifier.effects().map(move |effect| (modifier, effect)))
        {
            let name = &*effect.target.name;
            let is_own = OWN_TARGETS.contains(&name) || (is_item && matches!(name, "PD Bonus" | "DR Bonus"));
            if is_own { &mut own } else { &mut *shared }.apply(effect, 1, modifier.name());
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
        let Some(thing) = find(catalog, section, listed, reporter) else { continue };
        let (choice, span) = (listed.choice(), listed.name_span());
        let modifiers = choice
            .modifiers
            .iter()
            .filter_map(|written| modifier(catalog, thing, written, reporter))
            .collect();
        let holding =
            Holding { thing, span, choice: Some(choice), modifiers, giver: None, granted: None, free: None };
        // A character may have two enemies, but cannot learn one skill twice.
        if matches!(section, Section::Traits | Section::Equipment)
            || seen.insert((thing.kind(), holding.title()))
        {
            check_details(catalog, section, choice, &holding, reporter);
            holdings.push(holding);
        } else {
            reporter.add(&ILLEGAL_CHOICE, span, format!("{} is listed twice", Quoted(thing.name())));
        }
    }
    add_what_is_given(catalog, &mut holdings);
    for holding in &holdings {
        if let Some(broken) = holding.modifiers.iter().chain([&holding.thing]).find(|thing| thing.is_broken) {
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

fn find<'a>(
    catalog: &'a Catalog,
    section: Section,
    listed: &Listed,
    reporter: &mut Reporter,
) -> Option<&'a Thing> {
    let (name, span) = (listed.choice().name.as_str(), listed.name_span());
    let found =
        section.kinds().iter().find_map(|&kind| catalog.named(name).find(|thing| thing.kind() == kind));
    if found.is_none() {
        let elsewhere =
            catalog.named(name).find_map(|thing| Some((thing.kind(), Section::of(thing.kind())?)));
        match elsewhere {
            Some((kind, right)) => {
                let message = format!(
                    "{} is {}, so it belongs in `{}`",
                    Quoted(name),
                    kind.with_article(),
                    right.key()
                );
                reporter.add(&UNKNOWN_CHOICE, span, message);
            }
            None => {
                let message = format!("the genre's {} do not include {}", section.key(), Quoted(name));
                report_unknown(message, name, span, catalog.of_kinds(section.kinds()), reporter);
            }
        }
    }
    found
}

fn report_unknown<'a>(
    message: String,
    name: &str,
    span: Span,
    known: impl Iterator<Item = &'a Thing>,
    reporter: &mut Reporter,
) {
    match suggest::closest(name, known.map(Thing::name)) {
        Some(near) => reporter
            .add(&UNKNOWN_CHOICE, span, format!("{message}; did you mean {}?", Quoted(near)))
            .with_guess(span, serde_json::Value::from(near).to_string()),
        None => reporter.add(&UNKNOWN_CHOICE, span, message),
    };
}

/// By its name, or where two groups share that, as `Group: name`.
fn modifier<'a>(
    catalog: &'a Catalog,
    thing: &Thing,
    written: &Written<String>,
    reporter: &mut Reporter,
) -> Option<&'a Thing> {
    let offered = catalog.offered(thing);
    let is_qualified = |modifier: &Thing| {
        written.strip_prefix(&*modifier.category).and_then(|rest| rest.strip_prefix(": "))
            == Some(modifier.name())
    };
    let found =
        offered.iter().find(|modifier| modifier.name() == **written || is_qualified(modifier)).copied();
    if found.is_none() {
        let message = format!("{} does not offer the modifier {}", Quoted(thing.name()), Quoted(written));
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
    let (thing, name) = (holding.thing, Quoted(holding.thing.name()));
    let is_skill = thing.as_skill().is_some();
    let has_specialty = thing.has_flag(Flag::OptionalSpecialty) || thing.has_flag(Flag::RequiredSpecialty);
    let keys = [
        ("level", choice.level.map(|level| level.span), is_skill || section == Section::Traits),
        ("points", choice.points.map(|points| points.span), is_skill),
        ("quantity", choice.quantity.map(|quantity| quantity.span), section == Section::Equipment),
        ("specialty", choice.specialty.as_ref().map(|specialty| specialty.span), has_specialty),
        ("tl", choice.tl.map(|tl| tl.span), thing.has_flag(Flag::PerTechLevel)),
    ];
    let tech_levels = catalog.genre.min_tl.unwrap_or(0)..=catalog.genre.max_tl.unwrap_or(i32::MAX);
    let faults = [
        keys.into_iter().find_map(|(key, span, applies)| {
            Some((span.filter(|_| !applies)?, format!("{name} takes no `{key}`")))
        }),
        choice
            .points
            .filter(|_| choice.level.is_some())
            .map(|points| (points.span, "give either `points` or `level`".to_owned())),
        choice
            .points
            .filter(|points| **points < 0.0 || (**points * 2.0).fract() != 0.0)
            .map(|points| (points.span, "points come in halves, from 0".to_owned())),
        choice
            .quantity
            .filter(|quantity| **quantity == 0)
            .map(|quantity| (quantity.span, "a quantity is at least 1".to_owned())),
        choice.level.filter(|level| !is_skill && !(1..=thing.most_levels()).contains(level)).map(|level| {
            (level.span, format!("{name} has {}", counted(thing.most_levels() as usize, "level")))
        }),
        choice
            .tl
            .filter(|tl| !tech_levels.contains(tl))
            .map(|tl| (tl.span, format!("the genre has no tech level {}", *tl))),
    ];
    if let Some((span, message)) = faults.into_iter().flatten().next() {
        reporter.add(&ILLEGAL_CHOICE, span, message);
    } else if thing.has_flag(Flag::RequiredSpecialty) && choice.specialty.is_none() {
        reporter
            .add(&ILLEGAL_CHOICE, holding.span, format!("{name} needs a `specialty`"))
            .with_severity(Severity::Warning);
    }
}

/// A trait's price covers what it gives, and a package's does not.
fn add_what_is_given<'a>(catalog: &'a Catalog, holdings: &mut Vec<Holding<'a>>) {
    let mut places: HashMap<*const Thing, usize> = HashMap::default();
    holdings.iter().enumerate().for_each(|(index, holding)| _ = places.entry(holding.thing).or_insert(index));
    let mut pending: std::collections::VecDeque<_> =
        holdings.iter().map(|holding| (holding.thing, holding.span, false)).collect();
    let mut expanded = HashSet::default();
    while let Some((giver, span, was_free)) = pending.pop_front() {
        let is_free = was_free || giver.kind() != Kind::Package;
        for give in
            expanded.insert((std::ptr::from_ref(giver), is_free)).then(|| giver.gives()).into_iter().flatten()
        {
            let Some(thing) = catalog.target(&give.target) else { continue };
            let index = if thing.kind() == Kind::Equipment {
                holdings.len()
            } else {
                *places.entry(thing).or_insert(holdings.len())
            };
            if index == holdings.len() {
                holdings.push(Holding {
                    thing,
                    span,
                    choice: None,
                    modifiers: Vec::new(),
                    giver: None,
                    granted: None,
                    free: None,
                });
            }
            let Some(holding) = holdings.get_mut(index) else { continue };
            let level = Some(give.level.unwrap_or(i32::from(thing.as_skill().is_none())));
            holding.giver.get_or_insert(giver);
            holding.granted = holding.granted.max(level);
            holding.free = holding.free.max(level.filter(|_| is_free));
            pending.push_back((thing, span, is_free));
        }
    }
}
