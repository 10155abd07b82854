//! Everything that a character holds in one round.

use std::rc::Rc;

use foldhash::HashSet;

use super::game::Game;
use super::gear::Gear;
use super::grants::Granter;
use super::{Character, Gap, Gaps, explain};
use crate::diagnostic::Place;
use crate::formats::pcgen::eval::Appraisal;
use crate::formats::pcgen::eval::appraisal::{Origin, Setting};
use crate::formats::pcgen::eval::parts::{Abilities, HeldAbility, Parts, Tagged};
use crate::formats::pcgen::eval::prerequisite::Tester;
use crate::formats::pcgen::ir::eqmod::EqmodChoice;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::saved::Nature;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{FieldRef, Object};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Stat,
    Race,
    Template,
    /// The part of a template that a level switches on.
    TemplatePart,
    Ability(Nature),
    /// It is held, but its bonuses are off.
    ClassWithoutLevels,
    Skill,
    Other,
}

#[derive(Clone)]
pub(super) struct Holder<'a> {
    pub key: &'a str,
    pub role: Role,
    pub parts: Rc<Parts<'a>>,
    pub choices: Vec<String>,
    pub origin: Origin<'a>,
    /// The item that it is or modifies, with the modifier's choices.
    pub item: Option<(Rc<Gear<'a>>, Vec<EqmodChoice>)>,
    /// The position of the holder that first granted it, and the field that did.
    pub granted_by: Option<(usize, FieldRef<'a>)>,
    /// Where its fields stand, if that is in the character's own file.
    pub place: Option<&'a Place>,
    /// False for what would be held if a test that cannot be worked out went the other way.
    pub is_held: bool,
    pub gaps: Gaps,
}

impl<'a> Holder<'a> {
    pub fn new(key: &'a str, role: Role, parts: Rc<Parts<'a>>) -> Self {
        Self {
            key,
            role,
            parts,
            choices: Vec::new(),
            origin: Origin::Other,
            item: None,
            granted_by: None,
            place: None,
            is_held: true,
            gaps: Gaps::new(),
        }
    }

    pub fn of(game: &Game<'a>, object: &'a Object<'a>, role: Role) -> Self {
        Self::new(object.key, role, game.parts(object))
    }

    pub fn setting(&self, at: FieldRef<'a>) -> Setting<'a> {
        Setting { origin: self.origin, ..Setting::plain(at.file) }
    }
}

#[derive(Default)]
pub(super) struct Holdings<'a> {
    pub holders: Vec<Holder<'a>>,
    pub abilities: Abilities<'a>,
    /// The filled places of its equipment set.
    pub gear: Vec<Rc<Gear<'a>>>,
    /// The positions of the holders that have a `DEFINESTAT`, which every score looks for.
    stat_rulers: Vec<usize>,
    /// The same for a `FACT` or a `FACTSET`.
    fact_holders: Vec<usize>,
    /// What tells this round from another.
    pub switches: Vec<Switch<'a>>,
}

impl<'a> Holdings<'a> {
    pub fn gather(judge: &mut Judge<'_, 'a>) -> Self {
        let previous = judge.previous;
        let (game, gear) = (&*previous.game, previous.gear_at_hand());
        let mut others =
            Vec::from_iter(previous.size_object().map(|size| Holder::of(game, size, Role::Other)));
        for skill in previous.held_skills() {
            others.push(Holder::new(skill.resolved.key(), Role::Skill, skill));
        }
        for item in gear.iter().filter(|item| item.is_equipped) {
            for (resolved, choices) in item.item.holders() {
                if let Some(object) = resolved.object {
                    let item = Some((Rc::clone(item), choices.to_vec()));
                    others.push(Holder { item, ..Holder::of(game, object, Role::Other) });
                }
            }
        }
        judge.switches.extend(others.iter().map(|holder| Switch { owner: holder.key, field: None, gaps: 0 }));
        judge.switches.extend(gear.iter().map(|item| Switch { owner: item.key, field: None, gaps: 0 }));

        let holders = Granter::new(judge).follow(others);
        let mut abilities = Abilities::default();
        for holder in holders.iter().filter(|holder| holder.is_held) {
            if let (Role::Ability(nature), Some(object)) = (holder.role, holder.parts.resolved.object) {
                abilities.add(HeldAbility {
                    object,
                    parts: Rc::clone(&holder.parts),
                    choices: holder.choices.clone(),
                    nature,
                });
            }
        }
        let having = |tags: &[TagId]| {
            let has_tag = |holder: &Holder| {
                holder.is_held && holder.parts.fields.iter().any(|field| tags.contains(&field.tag))
            };
            (0..).zip(&holders).filter(|(_, holder)| has_tag(holder)).map(|(position, _)| position).collect()
        };
        let (stat_rulers, fact_holders) =
            (having(&[TagId::DEFINESTAT]), having(&[TagId::FACT, TagId::FACTSET]));
        Self { holders, abilities, gear, stat_rulers, fact_holders, switches: Vec::new() }
    }

    pub fn stat_rules(&self) -> impl Iterator<Item = (&Holder<'a>, Tagged<'a>)> {
        let holders = self.stat_rulers.iter().filter_map(|&position| self.holders.get(position));
        holders.flat_map(|holder| holder.parts.tagged(TagId::DEFINESTAT).map(move |field| (holder, field)))
    }

    pub fn with_facts(&self) -> impl Iterator<Item = &Holder<'a>> {
        self.fact_holders.iter().filter_map(|&position| self.holders.get(position))
    }

    pub fn held(&self) -> impl DoubleEndedIterator<Item = &Holder<'a>> {
        self.holders.iter().filter(|holder| holder.is_held)
    }

    pub fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = &Holder<'a>> {
        self.held().filter(move |holder| holder.role == role)
    }

    pub fn tagged(&self, tag: TagId) -> impl Iterator<Item = (&Holder<'a>, Tagged<'a>)> {
        self.held().flat_map(move |holder| holder.parts.tagged(tag).map(move |field| (holder, field)))
    }

    /// A tag of the race, and then of each template.
    pub fn of_creature(&self, tag: TagId) -> impl DoubleEndedIterator<Item = (&Holder<'a>, Tagged<'a>)> {
        let holders = [Role::Race, Role::Template, Role::TemplatePart]
            .into_iter()
            .flat_map(|role| self.with_role(role));
        holders.flat_map(move |holder| holder.parts.tagged(tag).map(move |field| (holder, field)))
    }
}

/// A condition that is met, or something that is held because of the character's numbers.
#[derive(Clone, Copy)]
pub(super) struct Switch<'a> {
    owner: &'a str,
    field: Option<FieldRef<'a>>,
    /// Rounds go on while doubt is still spreading.
    gaps: usize,
}

impl PartialEq for Switch<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.owner, self.field.map(FieldRef::address), self.gaps)
            == (other.owner, other.field.map(FieldRef::address), other.gaps)
    }
}

/// The fields that are on in some of these rounds and off in others, each with its object's key.
pub(super) fn flickering<'a>(rounds: &[Vec<Switch<'a>>]) -> Vec<(&'a str, FieldRef<'a>)> {
    let addresses =
        |round: &Vec<Switch>| HashSet::from_iter(round.iter().filter_map(|on| Some(on.field?.address())));
    let on: Vec<HashSet<usize>> = rounds.iter().map(addresses).collect();
    let (mut fields, mut seen) = (Vec::new(), HashSet::default());
    for switch in rounds.iter().flatten() {
        if let Some(at) = switch.field
            && !on.iter().all(|round| round.contains(&at.address()))
            && seen.insert(at.address())
        {
            fields.push((switch.owner, at));
        }
    }
    fields
}

/// Tests the conditions of one round against the round before.
pub(super) struct Judge<'j, 'a> {
    pub previous: &'j Character<'a>,
    /// The addresses of the fields that are known never to settle.
    pub flickering: &'j HashSet<usize>,
    pub is_first: bool,
    pub switches: Vec<Switch<'a>>,
}

impl<'a> Judge<'_, 'a> {
    /// Whether all pass, and what that answer is in doubt about.
    pub fn test(
        &mut self,
        holder: &Holder<'a>,
        setting: Setting,
        at: FieldRef<'a>,
        tests: &[&Prerequisite],
    ) -> (bool, Gaps) {
        if tests.is_empty() || self.is_first {
            return (tests.is_empty(), Gaps::new());
        }
        let (mut passes, mut gaps) = (true, Gaps::new());
        for test in tests {
            let (own, own_gaps) =
                self.previous.with_gaps(Some(at), || self.previous.passes(test, holder, setting));
            // One sure failure settles it, whatever the others would say.
            if !own && own_gaps.is_empty() {
                (passes, gaps) = (false, own_gaps);
                break;
            }
            passes &= own;
            gaps.extend(own_gaps);
        }
        if self.flickering.contains(&at.address()) {
            let reason = format!("`{}` comes and goes for ever", at.written());
            gaps.insert(Gap { reason, source: Some(explain::location(&at.place())) });
        }
        if passes || !gaps.is_empty() {
            self.switches.push(Switch { owner: holder.key, field: passes.then_some(at), gaps: gaps.len() });
        }
        (passes, gaps)
    }
}

impl<'a> Character<'a> {
    /// A prerequisite on an item's field tests the item first.
    pub(super) fn passes(&self, test: &Prerequisite, holder: &Holder<'a>, setting: Setting) -> bool {
        let surroundings = self.surroundings();
        let item = holder.item.as_ref().map(|(gear, _)| Appraisal::new(&gear.item, &surroundings));
        Tester { world: self.world, item: item.as_ref(), surroundings: &surroundings, setting }.passes(test)
    }
}
