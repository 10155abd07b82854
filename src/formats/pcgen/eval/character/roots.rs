//! What a character holds in every round, whatever its numbers come to.

use std::rc::Rc;

use super::game::Game;
use super::gear::{self, Gear};
use super::holdings::{Holder, Role};
use crate::formats::pcgen::eval::appraisal::Origin;
use crate::formats::pcgen::eval::parts::Parts;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::ir::{Head, LevelPattern};
use crate::formats::pcgen::link::build::{Build, Chosen, ClassLevels};
use crate::formats::pcgen::link::{FieldRef, LineRef, Object, Resolved};

/// What a class takes over from its subclass. Of these, `CSKILL` and `HD` replace its own.
const INHERITED: [TagId; 8] = {
    use TagId::*;
    [AUTO, BONUS, CCSKILL, CSKILL, DEFINE, HD, NATURALATTACKS, VISION]
};

pub(super) struct Roots<'a> {
    /// Without abilities and templates, which can also be granted.
    pub holders: Vec<Holder<'a>>,
    pub race: Option<Rc<Parts<'a>>>,
    pub classes: Vec<HeldClass<'a>>,
    /// For each of the build's slots. `None` where the data has no such item.
    pub gear: Vec<Option<Rc<Gear<'a>>>>,
    pub age_set: usize,
    /// The names of the age sets, by their numbers.
    pub age_sets: Vec<(usize, &'a str)>,
}

pub(super) struct HeldClass<'a> {
    pub taken: &'a ClassLevels<'a>,
    /// With what it inherits from its subclass.
    pub parts: Rc<Parts<'a>>,
    pub levels: Vec<Rc<Parts<'a>>>,
    pub is_monster: bool,
}

impl<'a> Roots<'a> {
    pub fn new(game: &Game<'a>, build: &'a Build<'a>) -> Self {
        let mut holders = Vec::new();
        for file in game.world.files.iter().filter(|file| file.kind == FileKind::Campaign) {
            let parts = parts_of(None, file.fields.iter().map(|field| FieldRef { file, field }).collect());
            holders.push(Holder::new(file.source.file_name(), Role::Other, parts));
        }
        for &stat in &game.stats {
            holders.push(Holder { origin: Origin::Stat(stat), ..Holder::of(game, stat, Role::Stat) });
        }
        holders.extend(game.saves.iter().map(|save| Holder::of(game, save, Role::Other)));

        let chosen = |Chosen { object, choices }: &Chosen<'a>, role| Holder {
            choices: choices.iter().map(|&choice| choice.to_owned()).collect(),
            ..Holder::of(game, object, role)
        };
        holders.extend(
            build.alignment.iter().chain(&build.deity).map(|object| Holder::of(game, object, Role::Other)),
        );
        holders.extend(build.race.iter().map(|race| chosen(race, Role::Race)));
        holders.extend(build.domains.iter().map(|domain| chosen(domain, Role::Other)));
        let classes: Vec<_> = build.classes.iter().map(|taken| HeldClass::new(game, taken)).collect();
        for class in &classes {
            let key = class.taken.object.key;
            let role = if class.levels.is_empty() { Role::ClassWithoutLevels } else { Role::Other };
            for parts in [&class.parts].into_iter().chain(&class.levels) {
                holders
                    .push(Holder { origin: Origin::Class(key), ..Holder::new(key, role, Rc::clone(parts)) });
            }
        }
        for kept in &build.bonuses {
            let parts = parts_of(
                None,
                kept.file.fields.iter().map(|field| FieldRef { file: &kept.file, field }).collect(),
            );
            holders.push(Holder { place: Some(&kept.place), ..Holder::new(kept.owner, Role::Other, parts) });
        }

        holders.extend(gifts_of_companions(game, build));

        let age_sets = AgeSets::new(game, build);
        holders.extend(age_sets.holder());
        Self {
            holders,
            race: build.race.as_ref().map(|race| game.parts(race.object)),
            classes,
            gear: gear::in_slots(game, build),
            age_set: age_sets.index,
            age_sets: age_sets.lines.iter().map(|&(index, name, _)| (index, name)).collect(),
        }
    }
}

/// The `MASTERBONUSRACE` lines that name the kind and the race of one of its followers.
fn gifts_of_companions<'a>(game: &Game<'a>, build: &Build<'a>) -> Vec<Holder<'a>> {
    let followers = build.picks.map_or(&[][..], |picks| &picks.followers);
    let mut holders = Vec::new();
    for file in game.world.files.iter().filter(|file| file.kind == FileKind::CompanionMod) {
        for at in file.lines.iter().map(|line| LineRef { file, line }) {
            let names = |tag, wanted: &Option<Name>| {
                let mut names = at.fields().filter(|at| at.field.is(tag)).flat_map(FieldRef::names);
                names.find(|name| wanted.as_ref().is_some_and(|wanted| wanted.eq_ignore_ascii_case(name)))
            };
            let mut of_list =
                followers.iter().filter(|follower| names(TagId::TYPE, &follower.list).is_some());
            if let Some(race) = of_list.find_map(|follower| names(TagId::MASTERBONUSRACE, &follower.race)) {
                holders.push(Holder::new(race, Role::Other, parts_of(None, at.fields().collect())));
            }
        }
    }
    holders
}

fn parts_of<'a>(object: Option<&'a Object<'a>>, fields: Vec<FieldRef<'a>>) -> Rc<Parts<'a>> {
    Rc::new(Parts::new(Resolved { object, fields, types: Vec::new() }))
}

impl<'a> HeldClass<'a> {
    fn new(game: &Game<'a>, taken: &'a ClassLevels<'a>) -> Self {
        let own = game.parts(taken.object);
        let mut resolved = own.resolved.clone();
        let highest = resolved.number(TagId::MAXLEVEL).map_or(100, |level| level as i32);
        let mut levels = vec![Vec::new(); taken.levels.len()];
        let mut substitutes = levels.clone();
        let mut variant = "";
        for at in taken.object.subordinate_lines() {
            let opener = at.fields().next().filter(|_| at.line.head == Head::Fields);
            let value = opener.map_or("", |opener| at.file.text(opener.field.value()));
            let is_named = |name: Option<&str>| name.is_some_and(|name| name.eq_ignore_ascii_case(variant));
            let (pattern, is_substitute) = match (at.line.head, opener.and_then(|opener| opener.field.tag)) {
                (Head::Level(level), _) => (level.pattern(&at.file.source.text), false),
                (_, Some(TagId::SUBCLASSLEVEL)) if is_named(taken.subclass) => {
                    (LevelPattern::parse(value), false)
                }
                (_, Some(TagId::SUBSTITUTIONLEVEL)) => (LevelPattern::parse(value), true),
                (_, Some(TagId::SUBCLASS | TagId::SUBSTITUTIONCLASS)) => {
                    variant = at.value(TagId::KEY).and_then(Value::text).unwrap_or(value);
                    if taken.subclass.is_some_and(|name| name.eq_ignore_ascii_case(variant)) {
                        inherit(&mut resolved, at);
                    }
                    continue;
                }
                _ => continue,
            };
            let lists = if is_substitute { &mut substitutes } else { &mut levels };
            for ((number, level), fields) in (1..).zip(&taken.levels).zip(lists) {
                if pattern.covers(number, highest) && (!is_substitute || is_named(level.substitution)) {
                    fields.extend(at.fields());
                }
            }
        }
        let level_parts = |(own, substitute): (Vec<_>, Vec<_>)| {
            parts_of(Some(taken.object), if substitute.is_empty() { own } else { substitute })
        };
        Self {
            taken,
            is_monster: game.is_monster_class(&own),
            parts: Rc::new(Parts { serves_as: own.serves_as.clone(), ..Parts::new(resolved) }),
            levels: levels.into_iter().zip(substitutes).map(level_parts).collect(),
        }
    }
}

fn inherit<'a>(class: &mut Resolved<'a>, subclass: LineRef<'a>) {
    for tag in [TagId::CSKILL, TagId::CCSKILL] {
        if subclass.value(tag).is_some() {
            class.fields.retain(|at| !at.field.is(tag));
        }
    }
    class
        .fields
        .extend(subclass.fields().filter(|at| at.field.tag.is_some_and(|tag| INHERITED.contains(&tag))));
}

/// The age brackets of the bio sets that have no region.
struct AgeSets<'a> {
    lines: Vec<(usize, &'a str, LineRef<'a>)>,
    /// The one that the character is in.
    index: usize,
}

impl<'a> AgeSets<'a> {
    fn new(game: &Game<'a>, build: &Build<'a>) -> Self {
        let race = build.race.as_ref().map_or("", |race| race.object.key);
        let family = format!("{}%", race.split('(').next().unwrap_or(race).trim());
        let (mut lines, mut own_ages, mut family_ages) = (Vec::new(), Vec::new(), Vec::new());
        for file in game.world.files.iter().filter(|file| file.kind == FileKind::BioSet) {
            let mut has_region = false;
            for at in file.lines.iter().map(|line| LineRef { file, line }) {
                let text = |tag| at.value(tag).and_then(Value::text);
                if let Some(region) = text(TagId::REGION) {
                    has_region = !region.eq_ignore_ascii_case("None");
                } else if has_region {
                    continue;
                } else if let Some(set) =
                    at.value(TagId::AGESET).filter(|_| at.line.context == Context::AgeSet)
                {
                    let index = set.member("index").and_then(Value::integer).unwrap_or_default();
                    lines.push((
                        index as usize,
                        set.member("name").and_then(Value::text).unwrap_or_default(),
                        at,
                    ));
                } else if let Some(age) = text(TagId::BASEAGE).and_then(|age| age.parse::<i32>().ok()) {
                    match text(TagId::RACENAME) {
                        Some(name) if name.eq_ignore_ascii_case(race) => own_ages.push(age),
                        Some(name) if name.eq_ignore_ascii_case(&family) => family_ages.push(age),
                        _ => {}
                    }
                }
            }
        }
        let (ages, age) =
            (if own_ages.is_empty() { family_ages } else { own_ages }, build.picks.map(|picks| picks.age));
        let reached = ages.iter().take_while(|&&first| age.is_some_and(|age| age >= first)).count();
        Self { lines, index: reached.saturating_sub(1) }
    }

    fn holder(&self) -> Option<Holder<'a>> {
        let &(_, name, line) = self.lines.iter().find(|(index, ..)| *index == self.index)?;
        Some(Holder::new(name, Role::Other, parts_of(None, line.fields().collect())))
    }
}
