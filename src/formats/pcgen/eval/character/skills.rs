//! Skills: which are class skills, which are held, and their totals.

use std::rc::Rc;

use foldhash::HashSet;

use super::Character;
use super::numbers::Quantity;
use super::roots::HeldClass;
use crate::formats::pcgen::eval::parts::Parts;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Object, ObjectId};

/// The skills that have a cost in any of the character's classes.
#[derive(Default)]
pub(super) struct Costs {
    class: HashSet<ObjectId>,
    cross_class: HashSet<ObjectId>,
}

impl<'a> Character<'a> {
    fn costs(&self) -> &Costs {
        self.skill_costs.get_or_init(|| {
            let mut costs = Costs::default();
            if self.roots.classes.is_empty() {
                return costs;
            }
            for holder in self.held.held() {
                for (tag, skills) in
                    [(TagId::CSKILL, &mut costs.class), (TagId::CCSKILL, &mut costs.cross_class)]
                {
                    let fields = holder.parts.tagged(tag).map(|field| (field.value, field.at));
                    skills.extend(self.listed_skills(fields, &holder.choices));
                }
            }
            if let Some(race) =
                self.roots.race.as_ref().filter(|_| self.roots.classes.iter().any(|class| class.is_monster))
            {
                for (tag, skills) in
                    [(TagId::MONCSKILL, &mut costs.class), (TagId::MONCCSKILL, &mut costs.cross_class)]
                {
                    let fields = race.resolved.tagged(tag).filter_map(|at| Some((at.value()?, at)));
                    skills.extend(self.listed_skills(fields, &[]));
                }
            }
            for skill in &self.game.skills {
                if self.roots.classes.iter().any(|class| names_class(skill, class)) {
                    costs.class.extend(skill.resolved.object.map(|object| object.id));
                }
            }
            costs.class.extend(self.build.class_skills.iter().map(|skill| skill.id));
            costs
        })
    }

    /// What one object's fields of one tag come to.
    fn listed_skills(
        &self,
        fields: impl Iterator<Item = (&'a Value, FieldRef<'a>)>,
        choices: &[String],
    ) -> Vec<ObjectId> {
        let mut listed = Vec::new();
        for item in fields.flat_map(|(value, _)| value.items()) {
            if let Some(cleared) = item.member("clear") {
                let cleared = self.skills_meant(cleared, choices);
                listed.retain(|skill| !cleared.contains(skill));
            } else {
                listed.extend(self.skills_meant(item, choices));
            }
        }
        listed
    }

    fn skills_meant(&self, item: &'a Value, choices: &[String]) -> Vec<ObjectId> {
        let all = self.game.skills.iter().filter_map(|skill| skill.resolved.object);
        let find = |key: &str| self.game.find(FileKind::Skill, key).map(|skill| skill.id);
        match (item.text(), item.member("prefix").and_then(Value::text)) {
            (Some("ALL"), _) => all.map(|skill| skill.id).collect(),
            (Some("LIST"), _) => choices.iter().filter_map(|choice| find(choice)).collect(),
            (Some(key), _) => Vec::from_iter(find(key)),
            (None, Some(prefix)) => {
                all.filter(|skill| skill.key.starts_with(prefix)).map(|skill| skill.id).collect()
            }
            (None, None) => {
                let skills = self.game.of_types(self.world.scope(FileKind::Skill, ""), item.items_of("type"));
                skills.iter().map(|skill| skill.id).collect()
            }
        }
    }

    pub(super) fn is_class_skill(&self, skill: &Object) -> bool {
        self.costs().class.contains(&skill.id)
    }

    /// Those with ranks, and those that can be used untrained and have a cost. Only they give their own bonuses.
    pub(super) fn held_skills(&self) -> Vec<Rc<Parts<'a>>> {
        let has_rank_bonuses = !self.bonuses.targets(BonusKind::SKILLRANK).is_empty();
        let is_held = |skill: &&Rc<Parts<'a>>| {
            let Some(object) = skill.resolved.object else { return false };
            let is_open =
                skill.resolved.flag(TagId::EXCLUSIVE) != Some(true) && !self.roots.classes.is_empty();
            let has_cost =
                is_open || self.is_class_skill(object) || self.costs().cross_class.contains(&object.id);
            self.bought_ranks(object) != 0.0
                || has_cost && skill.resolved.flag(TagId::USEUNTRAINED) != Some(false)
                || has_rank_bonuses && self.bonus_to_skill(BonusKind::SKILLRANK, skill) > 0.0
        };
        self.game.skills.iter().filter(is_held).cloned().collect()
    }

    pub(super) fn bought_ranks(&self, skill: &Object) -> f64 {
        self.build
            .skills
            .iter()
            .filter(|(own, _)| own.id == skill.id)
            .map(|&(_, ranks)| f64::from(ranks))
            .sum::<f64>()
            + 0.0
    }

    /// By its key, and by each of its types.
    fn bonus_to_skill(&self, kind: BonusKind, skill: &Parts) -> f64 {
        let by_type = skill.resolved.types.iter().map(|name| self.total(kind, &format!("TYPE.{name}")));
        self.total(kind, skill.resolved.key()) + by_type.sum::<f64>()
    }

    pub(super) fn total_ranks(&self, skill: &'a Object<'a>) -> f64 {
        let bought = self.step(self.bought_ranks(skill), || "ranks bought".to_owned());
        let given = self.bonus_to_skill(BonusKind::SKILLRANK, &self.game.parts(skill));
        if given <= 0.0 || self.roots.classes.is_empty() || self.game.has_rule("SKILLMAX") {
            return bought + given;
        }
        let excess = (bought + given - self.most_ranks(skill).max(bought)).max(0.0);
        bought + given + self.step(-excess, || "more than the level allows".to_owned())
    }

    fn most_ranks(&self, skill: &Object) -> f64 {
        let level = self.total_levels();
        let tag = if self.is_class_skill(skill) { TagId::CSKILLMAX } else { TagId::CCSKILLMAX };
        let line_of = |name: &str| self.game.named_lines(Context::ExperienceLevel, name).next();
        let line = line_of(&level.to_string()).or_else(|| line_of("LEVEL"));
        match line.and_then(|line| line.value(tag)?.formula()) {
            Some(formula) => self.text_formula(&formula.text.replace("LEVEL", &level.to_string())),
            None => 0.0,
        }
    }

    pub(super) fn key_stat(&self, skill: &'a Object<'a>) -> Option<&'a Object<'a>> {
        self.game.find(FileKind::Stat, self.game.parts(skill).resolved.text(TagId::KEYSTAT)?)
    }

    pub(super) fn skill_total(&self, skill: &'a Object<'a>) -> f64 {
        self.total_ranks(skill).trunc() + self.skill_modifier(skill)
    }

    /// All but the ranks.
    pub(super) fn skill_modifier(&self, skill: &'a Object<'a>) -> f64 {
        let parts = self.game.parts(skill);
        let mut total = 0.0;
        if let Some(stat) = self.key_stat(skill) {
            total += self.add(&Quantity::Modifier(stat))
                + self.total(BonusKind::SKILL, &format!("STAT.{}", stat.key));
        }
        total += self.bonus_to_skill(BonusKind::SKILL, &parts) + self.total(BonusKind::SKILL, "ALL");
        if let Some(at) = parts.resolved.last(TagId::ACHECK) {
            total += self
                .step_at(self.without_steps(|| self.skill_armor_penalty(at.file.text(at.field.value()))), at);
        }
        if let Some(formula) =
            self.game.setting(Context::ModeSettings, TagId::RANKMODFORMULA).and_then(Value::text)
        {
            let ranks = self.read(&Quantity::Ranks(skill)).to_string();
            total += self.step(self.text_formula(&formula.replace("$$RANK$$", &ranks)).trunc(), || {
                "RANKMODFORMULA".to_owned()
            });
        }
        total
    }

    /// The worse of armor and load. `manner` is the skill's `ACHECK`, which PCGen also knows by its first letter.
    fn skill_armor_penalty(&self, manner: &str) -> f64 {
        let needs_proficiency = manner == "NONPROF" || manner.starts_with('P');
        if manner.starts_with('N') && !needs_proficiency {
            return 0.0;
        }
        let (mut of_load, mut of_armor) = (0.0, 0.0);
        if self.game.has_rule("SYS_WTPSK") {
            of_load = if needs_proficiency { 0.0 } else { self.load_penalty() };
            of_armor = match manner.chars().next() {
                _ if needs_proficiency => self.unskilled_check_penalty(),
                Some('W') => -(self.read(&Quantity::Weight) / 5.0).trunc(),
                _ => self.armor_check_penalty(),
            };
        }
        let penalty = f64::min(of_load, of_armor + self.total(BonusKind::MISC, "ACCHECK"));
        if manner.starts_with('D') { 2.0 * penalty } else { penalty }
    }
}

/// Whether the skill's `CLASSES` makes it a class skill of this class.
fn names_class(skill: &Parts, class: &HeldClass) -> bool {
    let own = &class.parts.resolved;
    let lists = own.value(TagId::SKILLLIST).map_or(&[][..], |value| value.items_of("lists"));
    let is_own = |name: &str| match lists {
        [] => {
            own.key().eq_ignore_ascii_case(name)
                || class.taken.subclass.is_some_and(|own| own.eq_ignore_ascii_case(name))
        }
        _ => lists.iter().filter_map(Value::text).any(|own| own.eq_ignore_ascii_case(name)),
    };
    let mut is_named = false;
    for item in skill.resolved.tagged(TagId::CLASSES).filter_map(FieldRef::value).flat_map(Value::items) {
        match item.member("except").and_then(Value::text) {
            Some(excepted) => is_named &= !is_own(excepted),
            None => is_named |= item.text().is_some_and(|name| name == "ALL" || is_own(name)),
        }
    }
    is_named && !class.levels.is_empty()
}
