//! Follows the abilities and templates that held objects grant.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;

use super::Gaps;
use super::holdings::{Holder, Judge, Role};
use crate::formats::pcgen::eval::parts::{Parts, Tagged};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Role as NameRole;
use crate::formats::pcgen::ir::saved::Nature;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Object, ObjectId, Resolution, Scope, choice_after};

/// An ability that stacks can grant itself without end.
const MAX_CHOICES: usize = 1000;
/// A `REPEATLEVEL` is followed this far.
const MAX_LEVEL: i32 = 1000;

/// One ability, or type of ability, that a field grants.
#[derive(Clone, Copy)]
struct Grant<'a> {
    scope: Scope<'a>,
    nature: Nature,
    ability: &'a Value,
    prerequisites: &'a [Value],
    at: FieldRef<'a>,
}

/// How something comes to be held.
#[derive(Clone)]
struct Route<'a> {
    granted_by: Option<(usize, FieldRef<'a>)>,
    is_held: bool,
    gaps: Gaps,
}

pub(super) struct Granter<'g, 'j, 'a> {
    judge: &'g mut Judge<'j, 'a>,
    holders: Vec<Holder<'a>>,
    /// Of abilities and templates, each of which is held once.
    positions: HashMap<ObjectId, usize>,
    /// Holders whose grants are still to be followed: for one of their choices, or those that need none.
    pending: VecDeque<(usize, Option<String>)>,
    /// What is in doubt waits until all that is sure has been found.
    doubtful: VecDeque<(&'a Object<'a>, Role, Route<'a>)>,
}

impl<'g, 'j, 'a> Granter<'g, 'j, 'a> {
    pub fn new(judge: &'g mut Judge<'j, 'a>) -> Self {
        let (pending, doubtful) = Default::default();
        Self { judge, holders: Vec::new(), positions: HashMap::default(), pending, doubtful }
    }

    /// All that the character holds: its picks, these others, and whatever they grant.
    pub fn follow(mut self, others: Vec<Holder<'a>>) -> Vec<Holder<'a>> {
        let previous = self.judge.previous;
        for holder in &previous.roots.holders {
            self.push(holder.clone());
        }
        self.follow_pending();
        let picked = Route { granted_by: None, is_held: true, gaps: Gaps::new() };
        let templates = previous.build.templates.iter().map(|template| (template, Role::Template));
        let abilities =
            previous.build.abilities.iter().map(|(ability, nature)| (ability, Role::Ability(*nature)));
        for (chosen, role) in templates.chain(abilities) {
            self.hold(chosen.object, role, None, &picked);
            for choice in &chosen.choices {
                self.hold(chosen.object, role, Some(choice), &picked);
            }
        }
        for holder in others {
            self.push(holder);
        }
        self.follow_pending();
        while let Some((object, role, route)) = self.doubtful.pop_front() {
            self.position_of(object, role, &route);
            self.follow_pending();
        }
        self.holders
    }

    fn push(&mut self, holder: Holder<'a>) {
        let position = self.holders.len();
        self.pending.push_back((position, None));
        self.pending.extend(holder.choices.iter().map(|choice| (position, Some(choice.clone()))));
        self.holders.push(holder);
    }

    fn position_of(&mut self, object: &'a Object<'a>, role: Role, route: &Route<'a>) -> usize {
        let position = *self.positions.entry(object.id).or_insert(self.holders.len());
        if position == self.holders.len() {
            self.push(route.holder(Holder::of(&self.judge.previous.game, object, role)));
        }
        position
    }

    fn hold(&mut self, object: &'a Object<'a>, role: Role, choice: Option<&str>, route: &Route<'a>) {
        if !route.is_held {
            return self.doubtful.push_back((object, role, route.clone()));
        }
        let position = self.position_of(object, role, route);
        let (Some(holder), Some(choice)) = (self.holders.get_mut(position), choice) else { return };
        let stacks = holder.parts.resolved.flag(TagId::STACK) == Some(true);
        let is_new = !holder.choices.iter().any(|own| own.eq_ignore_ascii_case(choice));
        if (stacks || is_new) && holder.choices.len() < MAX_CHOICES {
            holder.choices.push(choice.to_owned());
            self.pending.push_back((position, Some(choice.to_owned())));
        }
    }

    fn follow_pending(&mut self) {
        while let Some((position, choice)) = self.pending.pop_front() {
            let Some(parts) = self.holders.get(position).map(|holder| Rc::clone(&holder.parts)) else {
                continue;
            };
            for grant in self.grants_of(&parts) {
                let needs_choice = grant.ability.text().is_some_and(|name| name.contains("%LIST"));
                if needs_choice == choice.is_some() {
                    self.grant_ability(position, grant, choice.as_deref());
                }
            }
            for &field in &parts.fields {
                match field.tag {
                    TagId::TEMPLATE => self.grant_templates(position, field, choice.as_deref()),
                    TagId::LEVEL | TagId::HD | TagId::REPEATLEVEL if choice.is_none() => {
                        self.add_parts(position, field)
                    }
                    _ => {}
                }
            }
        }
    }

    /// Without those that a later `.CLEAR` takes back.
    fn grants_of(&self, parts: &Parts<'a>) -> Vec<Grant<'a>> {
        let world = self.judge.previous.world;
        let mut grants: Vec<Grant> = Vec::new();
        for &Tagged { tag, value, at } in &parts.fields {
            let text = |key| value.member(key).and_then(Value::text);
            let (category, nature, granted) = match tag {
                TagId::ABILITY => {
                    (text("category"), text("nature").and_then(Nature::named), value.member("granted"))
                }
                TagId::AUTO if text("kind") == Some("FEAT") => (None, None, value.member("value")),
                TagId::VFEAT => (None, Some(Nature::Virtual), Some(value)),
                TagId::FEAT => (None, None, Some(value)),
                _ => continue,
            };
            let Some(granted) = granted else { continue };
            let (scope, nature) = (
                world.scope(FileKind::Ability, category.unwrap_or_default()),
                nature.unwrap_or(Nature::Automatic),
            );
            for ability in granted.items_of("abilities") {
                let is_of_list = |grant: &Grant| grant.scope == scope && grant.nature == nature;
                if ability.text() == Some(".CLEAR") {
                    grants.retain(|grant| !is_of_list(grant));
                } else if let Some(cleared) = ability.member("clear") {
                    grants.retain(|grant| !(is_of_list(grant) && names_same(grant.ability, cleared)));
                } else {
                    grants.push(Grant {
                        scope,
                        nature,
                        ability,
                        prerequisites: granted.items_of("prerequisites"),
                        at,
                    });
                }
            }
        }
        grants
    }

    /// `None` if the field's conditions surely fail.
    fn route(&mut self, position: usize, at: FieldRef<'a>, prerequisites: &[Value]) -> Option<Route<'a>> {
        let holder = self.holders.get(position)?;
        let tests = Vec::from_iter(prerequisites.iter().filter_map(Value::prerequisite));
        let (passes, mut gaps) = self.judge.test(holder, holder.setting(at), at, &tests);
        if !passes && gaps.is_empty() {
            return None;
        }
        gaps.extend(holder.gaps.iter().cloned());
        Some(Route { granted_by: Some((position, at)), is_held: passes && holder.is_held, gaps })
    }

    fn grant_ability(&mut self, position: usize, grant: Grant<'a>, own_choice: Option<&str>) {
        let Some(route) = self.route(position, grant.at, grant.prerequisites) else { return };
        let (game, role) = (&self.judge.previous.game, Role::Ability(grant.nature));
        let world = game.world;
        let Some(name) = grant.ability.name() else {
            for ability in game.of_types(grant.scope, grant.ability.items_of("type")).iter() {
                self.hold(ability, role, is_repeatable(ability).then_some(""), &route);
            }
            return;
        };
        let (written, resolution) = match own_choice {
            Some(choice) => {
                let written = name.replace("%LIST", &plain_selection(choice));
                let resolution = world.resolve_in(grant.scope, &written, NameRole::Requires);
                (written, resolution)
            }
            None => (name.trim_end().to_owned(), world.resolution(grant.at.file, name)),
        };
        if let Resolution::Symbol(symbol, key_length) = resolution
            && let Some(ability) = world.symbols[symbol].object.map(|id| &world[id])
        {
            let choice = choice_after(&written, key_length).map_or("", |choice| choice.of(&written));
            self.hold(ability, role, is_repeatable(ability).then_some(choice), &route);
        }
    }

    fn grant_templates(&mut self, position: usize, field: Tagged<'a>, own_choice: Option<&str>) {
        let Some(route) = self.route(position, field.at, &[]) else {
            return;
        };
        let game = &self.judge.previous.game;
        for name in field.value.items().iter().filter_map(Value::name) {
            let template = match (&**name, own_choice) {
                ("%LIST", Some(choice)) => game.find(FileKind::Template, choice),
                (_, None) => game.world.object_named(field.at.file, name),
                _ => None,
            };
            if let Some(template) = template {
                self.hold(template, Role::Template, None, &route);
            }
        }
    }

    /// The part of a template that its level or hit dice switch on, once for each time that they do.
    fn add_parts(&mut self, position: usize, field: Tagged<'a>) {
        let (Some(inner), Some(route)) = (field.inner(), self.route(position, field.at, &[])) else { return };
        let Some(owner) = self.holders.get(position) else { return };
        let parts = Parts { fields: vec![inner], ..Parts::default() };
        let part = route.holder(Holder::new(owner.key, Role::TemplatePart, Rc::new(parts)));
        let previous = self.judge.previous;
        for _ in 0..times_reached(field.value, previous.total_levels(), previous.hit_dice()) {
            self.push(part.clone());
        }
    }
}

impl<'a> Route<'a> {
    fn holder(&self, holder: Holder<'a>) -> Holder<'a> {
        let Self { granted_by, is_held, gaps } = self.clone();
        Holder { granted_by, is_held, gaps, ..holder }
    }
}

fn is_repeatable(ability: &Object) -> bool {
    ability.last_field(TagId::MULT).and_then(|at| at.value()?.boolean()) == Some(true)
}

fn names_same(a: &Value, b: &Value) -> bool {
    let words = |value: &Value| match value.text() {
        Some(key) => vec![key.to_lowercase()],
        None => value.items_of("type").iter().filter_map(Value::text).map(str::to_lowercase).collect(),
    };
    a.text().is_some() == b.text().is_some() && words(a) == words(b)
}

/// PCGen saves a chosen ability as `CATEGORY=FEAT|Key|choice`, or as `Key|choice`.
fn plain_selection(saved: &str) -> String {
    let mut parts =
        saved.split('|').filter(|part| !part.starts_with("CATEGORY=") && !part.starts_with("NATURE="));
    match (parts.next().unwrap_or_default(), parts.next()) {
        (key, Some(choice)) => format!("{key} ({choice})"),
        (key, None) => key.to_owned(),
    }
}

fn times_reached(value: &Value, levels: i32, hit_dice: i32) -> usize {
    let number = |value: &Value, key| value.member(key).and_then(Value::integer);
    if let Some(level) = number(value, "level") {
        return usize::from(levels >= level);
    }
    if let Some(range) = value.member("hit_dice") {
        let lowest = range.integer().or(number(range, "at_least")).or(number(range, "from")).unwrap_or(0);
        let highest = range.integer().or(number(range, "to")).unwrap_or(i32::MAX);
        return usize::from((lowest..=highest).contains(&hit_dice));
    }
    let (Some(every), Some(first)) = (value.member("every"), number(value, "first")) else { return 0 };
    let [step, run, last] = ["step", "run", "last"].map(|key| number(every, key).unwrap_or(0));
    let reached = (first..=last.min(levels).min(MAX_LEVEL)).step_by(step.max(1) as usize);
    // After each run, one step is left out.
    (0..reached.count()).filter(|index| run == 0 || index % (run as usize + 1) != run as usize).count()
}
