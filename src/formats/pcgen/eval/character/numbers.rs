//! PCGen's fixed formulas for scores, hit points, saves, armor class, initiative and size.

use super::Character;
use super::holdings::{Holder, Role};
use super::roots::HeldClass;
use crate::formats::pcgen::eval::appraisal::{Origin, Setting};
use crate::formats::pcgen::eval::parts::Tagged;
use crate::formats::pcgen::eval::prerequisite::Tester;
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::build::{Loss, Lost};
use crate::formats::pcgen::link::{FieldRef, Object};
use crate::formats::pcgen::lower::value::formula::lone_formula;

/// What a stat that the creature lacks counts as, and what a character that no file has saved starts with.
pub(super) const AVERAGE_SCORE: f64 = 10.0;

/// One of a character's numbers.
#[derive(Clone)]
pub(crate) enum Quantity<'a> {
    Score(&'a Object<'a>),
    BaseScore(&'a Object<'a>),
    Modifier(&'a Object<'a>),
    HitPoints,
    Save(&'a Object<'a>),
    BaseSave(&'a Object<'a>),
    BaseAttack,
    /// By the name of the game mode's `ACTYPE`.
    ArmorClass(String),
    Initiative,
    /// Its place among the sizes, from 0.
    Size,
    Speed(String),
    /// From 0 for a light load to 3 for an overload.
    Load,
    Weight,
    Skill(&'a Object<'a>),
    Ranks(&'a Object<'a>),
    /// By its position among the character's variables.
    Variable(usize),
}

impl Quantity<'_> {
    /// The code controls that hand it over to the `MODIFY` system.
    fn controls(&self) -> &'static [TagId] {
        match self {
            Self::Save(_) => &[TagId::TOTALSAVE],
            Self::BaseSave(_) => &[TagId::BASESAVE],
            Self::ArmorClass(_) => &[TagId::ACVAR, TagId::PCMAXDEX, TagId::EQMAXDEX],
            Self::Initiative => &[TagId::INITIATIVE],
            Self::Size => &[TagId::PCSIZE, TagId::BASESIZE],
            Self::Skill(_) => &[TagId::PCACCHECK, TagId::EQACCHECK],
            _ => &[],
        }
    }
}

impl<'a> Character<'a> {
    pub(super) fn work_out(&self, quantity: &Quantity<'a>) -> f64 {
        for &control in quantity.controls() {
            if self.game.setting(Context::CodeControl, control).is_some() {
                self.note_gap(format!(
                    "the code control `{}` takes it from `MODIFY`, which lorec does not evaluate",
                    control.name()
                ));
            }
        }
        match *quantity {
            Quantity::Score(stat) => self.score(stat),
            Quantity::BaseScore(stat) => self.base_score(stat),
            Quantity::Modifier(stat) => self.modifier(stat),
            Quantity::HitPoints => self.hit_points(),
            Quantity::Save(save) => {
                self.add(&Quantity::BaseSave(save)) + self.total(BonusKind::SAVE, save.key)
            }
            Quantity::BaseSave(save) => self.total(BonusKind::SAVE, &format!("BASE.{}", save.key)),
            Quantity::BaseAttack => self.total(BonusKind::COMBAT, "BASEAB"),
            Quantity::ArmorClass(ref kind) => self.armor_class(kind),
            Quantity::Initiative => {
                let variable = self.bonuses.variable_named("INITCOMP");
                self.total(BonusKind::COMBAT, "INITIATIVE")
                    + variable.map_or(0.0, |position| self.add(&Quantity::Variable(position)).trunc())
            }
            Quantity::Size => self.size(),
            Quantity::Speed(ref movement) => self.speed(movement),
            Quantity::Load => self.load(),
            Quantity::Weight => self.weight_carried(),
            Quantity::Skill(skill) => self.skill_total(skill),
            Quantity::Ranks(skill) => self.total_ranks(skill),
            Quantity::Variable(position) => self.variable(position),
        }
    }

    pub(super) fn total_levels(&self) -> i32 {
        self.roots.classes.iter().map(|class| class.levels.len() as i32).sum()
    }

    pub(super) fn hit_dice(&self) -> i32 {
        self.roots
            .classes
            .iter()
            .filter(|class| class.is_monster)
            .map(|class| class.levels.len() as i32)
            .sum()
    }

    /// The `DEFINESTAT` fields that do this to the stat.
    fn stat_rules(&self, stat: &Object, action: &str) -> impl Iterator<Item = (&Holder<'a>, Tagged<'a>)> {
        self.held.stat_rules().filter(move |(_, field)| {
            let text = |key| field.value.member(key).and_then(Value::text).unwrap_or_default();
            text("action") == action && text("stat").eq_ignore_ascii_case(stat.key)
        })
    }

    /// The values of those fields, from the lowest.
    fn stat_limits(&self, stat: &Object, action: &str) -> Vec<(f64, FieldRef<'a>)> {
        let mut limits = Vec::new();
        for (holder, field) in self.stat_rules(stat, action) {
            if let Some(formula) = field.value.member("formula").and_then(Value::formula) {
                self.add_gaps(&holder.gaps);
                limits.push((self.formula(formula, holder.setting(field.at)).trunc(), field.at));
            }
        }
        limits.sort_by(|a, b| a.0.total_cmp(&b.0));
        limits
    }

    pub(super) fn lacks_stat(&self, stat: &Object) -> bool {
        self.stat_rules(stat, "NONSTAT").next().is_some() && self.stat_rules(stat, "STAT").next().is_none()
    }

    fn locked_score(&self, stat: &Object) -> Option<(f64, FieldRef<'a>)> {
        if self.stat_rules(stat, "UNLOCK").next().is_some() {
            None
        } else {
            self.stat_limits(stat, "LOCK").pop()
        }
    }

    fn bounded(&self, stat: &Object, mut score: f64) -> f64 {
        if let Some(&(highest, at)) =
            self.stat_limits(stat, "MAXVALUE").first().filter(|limit| score > limit.0)
        {
            score += self.step_at(highest - score, at);
        }
        if let Some(&(lowest, at)) = self.stat_limits(stat, "MINVALUE").last().filter(|limit| score < limit.0)
        {
            score += self.step_at(lowest - score, at);
        }
        score
    }

    fn base_score(&self, stat: &'a Object<'a>) -> f64 {
        if self.lacks_stat(stat) {
            return self.step(AVERAGE_SCORE, || "a stat that the creature lacks counts as 10".to_owned());
        }
        let score = if let Some((locked, at)) = self.locked_score(stat) {
            self.step_at(locked, at)
        } else if let Some(set) = self.variable_named(&format!("BASE.{}", stat.key)).filter(|&set| set != 0.0)
        {
            self.step(set.trunc(), || format!("the variable BASE.{}", stat.key))
        } else {
            let saved = self.build.scores.iter().find(|(own, _)| own.id == stat.id);
            self.step(saved.map_or(AVERAGE_SCORE, |&(_, score)| score.into()), || {
                "the saved score".to_owned()
            })
        };
        self.bounded(stat, score)
    }

    fn score(&self, stat: &'a Object<'a>) -> f64 {
        let base = self.base_score(stat);
        if self.lacks_stat(stat) {
            return base;
        }
        let kind = if self.locked_score(stat).is_some() { BonusKind::LOCKEDSTAT } else { BonusKind::STAT };
        self.bounded(stat, base + self.total(kind, stat.key))
    }

    fn modifier(&self, stat: &'a Object<'a>) -> f64 {
        let Some(at) = self.game.parts(stat).resolved.last(TagId::STATMOD) else { return 0.0 };
        let setting = Setting { origin: Origin::Stat(stat), ..Setting::plain(at.file) };
        let formula = at.value().and_then(Value::formula);
        self.step_at(formula.map_or(0.0, |formula| self.formula(formula, setting).trunc()), at)
    }

    fn hit_points(&self) -> f64 {
        let each_level = self
            .without_steps(|| self.total_of(BonusKind::HP, "BONUS", |holder, _| holder.role == Role::Stat));
        let mut total = 0.0;
        for class in &self.roots.classes {
            for (index, level) in class.taken.levels.iter().enumerate() {
                let roll = level.roll.min(self.highest_roll(class, index));
                if roll > 0 {
                    let reason = || {
                        format!(
                            "{} {}: a roll of {roll}, {each_level:+} from stats",
                            class.taken.object.key,
                            index + 1
                        )
                    };
                    total += self.step((f64::from(roll) + each_level).max(1.0), reason);
                }
            }
        }
        total + self.total(BonusKind::HP, "CURRENTMAX")
    }

    pub(super) fn high_rolls(&self) -> Vec<Lost<'a>> {
        let mut losses = Vec::new();
        for class in &self.roots.classes {
            for (index, level) in class.taken.levels.iter().enumerate() {
                let die = self.highest_roll(class, index);
                if level.roll > die {
                    let name = class.taken.object.key.to_owned();
                    losses.push(Lost { name, span: level.span, loss: Loss::HighRoll { die } });
                }
            }
        }
        losses
    }

    fn highest_roll(&self, class: &HeldClass<'a>, level: usize) -> i32 {
        let own = |holder: &Holder, _: &_| holder.key == class.taken.object.key;
        self.hit_die(class, level)
            .saturating_add(self.without_steps(|| self.total_of(BonusKind::HD, "MAX", own)) as i32)
    }

    /// `level` counts from 0.
    pub(super) fn hit_die(&self, class: &HeldClass<'a>, level: usize) -> i32 {
        let own = &class.parts.resolved;
        let mut die = own.number(TagId::HD).unwrap_or(0.0) as i32;
        if let Some(at) = own.last(TagId::HD) {
            self.trace_line(own.key(), at);
        }
        for (_, field) in self.held.of_creature(TagId::HITDIE) {
            let applies = field.value.member("only").is_none_or(|only| {
                match only.member("class").and_then(Value::text) {
                    Some(key) => key.eq_ignore_ascii_case(own.key()),
                    None => only
                        .items_of("class_type")
                        .iter()
                        .filter_map(Value::text)
                        .all(|name| own.has_type(name)),
                }
            });
            if let Some(change) = field.value.member("die").filter(|_| applies) {
                die = self.changed_die(die, change);
            }
        }
        let Some(level) = class.levels.get(level) else { return die };
        if level
            .resolved
            .tagged(TagId::DONOTADD)
            .filter_map(FieldRef::value)
            .any(|value| value.has_word("HITDIE"))
        {
            return 0;
        }
        level.resolved.value(TagId::HITDIE).map_or(die, |change| self.changed_die(die, change))
    }

    fn changed_die(&self, die: i32, change: &Value) -> i32 {
        let Value::Record(members) = change else { return change.integer().unwrap_or(die) };
        let Some((operation, by)) = members.first().and_then(|(key, by)| Some((*key, by.integer()?))) else {
            return die;
        };
        let steps = match operation {
            "add" => return die.saturating_add(by),
            "subtract" => return die.saturating_sub(by),
            "multiply" => return die.saturating_mul(by),
            "divide" => return die / by.max(1),
            "steps_up" | "steps_up_unlimited" => by,
            _ => -by,
        };
        let listed = self.game.setting(Context::ModeSettings, TagId::DIESIZES).map_or(&[][..], Value::items);
        let bound = |key| {
            listed
                .iter()
                .find_map(|size| size.member(key)?.integer())
                .filter(|_| !operation.ends_with("unlimited"))
        };
        let sides =
            |size: &Value| size.integer().or(size.member("smallest").or(size.member("largest"))?.integer());
        let mut sizes =
            Vec::from_iter(listed.iter().filter_map(|size| size.integer().or_else(|| sides(size))));
        sizes.retain(|size| {
            (bound("smallest").unwrap_or(0)..=bound("largest").unwrap_or(i32::MAX)).contains(size)
        });
        let Some(position) = sizes.iter().position(|&size| size == die) else { return die };
        let stepped = position.saturating_add_signed(steps as isize).min(sizes.len() - 1);
        sizes.get(stepped).copied().unwrap_or(die)
    }

    fn armor_class(&self, kind: &str) -> f64 {
        let mut total = 0.0;
        let surroundings = self.surroundings();
        for at in self
            .game
            .named_lines(Context::AcType, kind)
            .chain(self.game.named_lines(Context::ModeSettings, kind))
            .flat_map(|line| line.fields())
        {
            let Some(value) = at.value().filter(|_| at.field.is(TagId::ADD) || at.field.is(TagId::REMOVE))
            else {
                continue;
            };
            let tester = Tester {
                world: self.world,
                item: None,
                surroundings: &surroundings,
                setting: Setting::plain(at.file),
            };
            if !value
                .items_of("prerequisites")
                .iter()
                .filter_map(Value::prerequisite)
                .all(|test| tester.passes(test))
            {
                continue;
            }
            for name in value.items_of("types").iter().filter_map(Value::text) {
                let amount = || match name {
                    "TOTAL" => self.total(BonusKind::COMBAT, "AC"),
                    _ => self.total_of_type(BonusKind::COMBAT, "AC", name),
                };
                if at.field.is(TagId::ADD) {
                    total += amount();
                } else {
                    total +=
                        self.step(-self.without_steps(amount), || format!("the {name} bonus does not count"));
                }
            }
        }
        total
    }

    fn size_index(&self, key: &str) -> Option<f64> {
        self.game.sizes.iter().position(|size| size.key.eq_ignore_ascii_case(key)).map(|index| index as f64)
    }

    /// As a race's or a template's `SIZE` gives it, by key or by formula. Without one, it is the default size.
    pub(super) fn size_given_by(&self, field: Option<(&Holder<'a>, Tagged<'a>)>) -> f64 {
        let Some((holder, Tagged { value, at, .. })) = field else {
            let is_default = |size: &&Object| {
                size.last_field(TagId::ISDEFAULTSIZE).and_then(|at| at.value()?.boolean()) == Some(true)
            };
            return self.step(self.game.sizes.iter().position(is_default).unwrap_or(0) as f64, || {
                "the default size".to_owned()
            });
        };
        self.add_gaps(&holder.gaps);
        let written = value.text().unwrap_or_default();
        let size = self
            .size_index(written)
            .unwrap_or_else(|| self.formula(&lone_formula(written), Setting::plain(at.file)));
        self.step_at(size.trunc(), at)
    }

    /// The race's, or that of the last template which has one.
    pub(super) fn base_size(&self) -> f64 {
        self.size_given_by(self.held.of_creature(TagId::SIZE).next_back())
    }

    fn size(&self) -> f64 {
        let mut size = self.base_size() + self.total(BonusKind::SIZEMOD, "NUMBER");
        if let Some(at) =
            self.roots.race.as_ref().and_then(|race| race.resolved.last(TagId::HITDICEADVANCEMENT))
        {
            let limits = at
                .value()
                .map_or(&[][..], Value::items)
                .iter()
                .map(|limit| limit.integer().unwrap_or(i32::MAX));
            let last = limits.clone().next_back().unwrap_or(0);
            let passed = limits.take_while(|&limit| self.hit_dice() > limit).filter(|&limit| limit < last);
            size += self.step_at(passed.count() as f64, at);
        }
        size.clamp(0.0, self.game.sizes.len().saturating_sub(1) as f64)
    }

    /// `None` before anything is held, so that the size of the race is the first that counts.
    pub(super) fn size_object(&self) -> Option<&'a Object<'a>> {
        self.game
            .sizes
            .get(self.read(&Quantity::Size) as usize)
            .copied()
            .filter(|_| !self.held.holders.is_empty())
    }
}
