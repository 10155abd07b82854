//! How a piece of equipment is used in a fight. The data does not say, so this goes by its combat data and by the
//! names that the rules give to skills. The sheet, the generator and the GCS export all ask here.

use super::catalog::{Catalog, Entity};
use crate::formats::makechar::ir::combat::{Combat, Damage, DamageKind, Roll};
use crate::formats::makechar::ir::{Kind, SkillDefault, values};
use crate::formats::makechar::lower::combat::prose_in;

const MISSILE_WORDS: [&str; 16] = [
    "archery",
    "artillery",
    "beam",
    "blowgun",
    "blowpipe",
    "bolas",
    "bpw",
    "gun",
    "gunner",
    "guns",
    "musket",
    "pistol",
    "powder",
    "rifle",
    "shotgun",
    "sling",
];
const THROWABLE_WORDS: [&str; 7] = ["axe", "dagger", "hammer", "javelin", "knife", "mace", "spear"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    Melee,
    /// A hand weapon, which can be thrown for this damage too.
    MeleeOrThrown,
    Ranged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parry {
    Half,
    /// Half, less 1.
    Knife,
    TwoThirds,
    /// Two thirds, at light encumbrance and with no more than a small shield.
    Fencing,
}

/// Equipment with a description that says something about combat.
#[derive(Clone, Copy)]
pub(crate) struct Arms<'a> {
    entity: &'a Entity,
    pub combat: &'a Combat,
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase)
}

pub(crate) fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).any(|word| wanted.contains(&word.as_str()))
}

fn is_missile_skill(skill: &SkillDefault) -> bool {
    let name = &*skill.target.name;
    has_word(name, &MISSILE_WORDS)
        || words(name).any(|word| word.starts_with("throw") || (word.ends_with("bow") && word != "elbow"))
}

fn is_dice(damage: &Damage) -> bool {
    matches!(damage.hit.roll, Roll::Dice { .. })
}

impl<'a> Arms<'a> {
    pub fn of(entity: &'a Entity) -> Option<Self> {
        Some(Self { entity, combat: entity.as_equipment()?.combat.0.as_deref()? })
    }

    pub fn skills(self) -> Vec<&'a SkillDefault> {
        self.entity.as_equipment().map(|item| values(&item.skills).collect()).unwrap_or_default()
    }

    fn has_skill_with(self, wanted: &[&str]) -> bool {
        self.skills().iter().any(|skill| has_word(&skill.target.name, wanted))
    }

    /// The parts of its description that are not combat data.
    pub fn remarks(self) -> Vec<&'a str> {
        self.entity.as_equipment().map(|item| prose_in(&item.description)).unwrap_or_default()
    }

    pub fn is_shield(self) -> bool {
        let combat = self.combat;
        let is_bare = combat.damage_resistance.is_none() && combat.covers.is_empty();
        combat.passive_defense.is_some() && (is_bare || self.has_skill_with(&["shield", "buckler"]))
    }

    /// Whether it is a weapon or a shield.
    pub fn needs_skill(self) -> bool {
        !self.combat.damage.is_empty() || self.combat.has_ranged_data() || self.is_shield()
    }

    pub fn usage(self, damage: &Damage) -> Usage {
        let (combat, skills) = (self.combat, self.skills());
        let has_hand_skill = skills.iter().any(|skill| !is_missile_skill(skill));
        if is_dice(damage) {
            let is_held =
                has_hand_skill && !combat.has_ranged_data() && damage.hit.kind != DamageKind::Explosive;
            return if is_held { Usage::Melee } else { Usage::Ranged };
        }
        // The blade or the butt of a gun.
        if combat.damage.iter().any(is_dice) {
            return Usage::Melee;
        }
        if !skills.is_empty() && !has_hand_skill {
            return Usage::Ranged;
        }
        if !combat.has_ranged_data() && !skills.iter().any(|skill| is_missile_skill(skill)) {
            return Usage::Melee;
        }
        let is_launcher =
            combat.rate_of_fire.is_some() || combat.shots.is_some() || combat.maximum_range.is_some();
        if (is_launcher || skills.is_empty()) && !self.has_skill_with(&THROWABLE_WORDS) {
            return Usage::Ranged;
        }
        // A thrown weapon lands point first, if it has a point.
        let point = combat.damage.iter().find(|damage| damage.hit.kind == DamageKind::Impaling);
        let is_thrown = point.or(combat.damage.first()).is_some_and(|thrown| std::ptr::eq(thrown, damage));
        if is_thrown { Usage::MeleeOrThrown } else { Usage::Melee }
    }

    /// Those of its skills that suit a ranged attack or a melee attack, or all of them if none does.
    pub fn skills_for(self, is_ranged: bool) -> Vec<&'a SkillDefault> {
        let mut suited = self.skills();
        suited.retain(|skill| is_missile_skill(skill) == is_ranged);
        if suited.is_empty() { self.skills() } else { suited }
    }

    /// Throwing a hand weapon is a skill of its own, such as `Knife Throwing`, which real data does not list.
    pub fn throwing_skills(self, catalog: &Catalog) -> Vec<SkillDefault> {
        let mut found = Vec::new();
        for skill in self.skills() {
            if is_missile_skill(skill) {
                found.push(skill.clone());
            }
        }
        if !found.is_empty() {
            return found;
        }
        let mut names = Vec::new();
        for weapon in ["Axe", "Knife", "Spear"] {
            if self.has_skill_with(&[&weapon.to_lowercase()]) {
                names.push(format!("{weapon} Throwing"));
            }
        }
        names.push("Throwing".to_owned());
        names.iter().filter_map(|name| catalog.named(name, Kind::Skill)).map(Entity::as_default).collect()
    }

    /// A shield that names no skill is used with `Shield`.
    pub fn blocking_skills(self, catalog: &Catalog) -> Vec<SkillDefault> {
        let listed: Vec<SkillDefault> = self.skills().into_iter().cloned().collect();
        match catalog.named("Shield", Kind::Skill) {
            Some(shield) if listed.is_empty() => vec![shield.as_default()],
            _ => listed,
        }
    }

    /// How it parries with this skill, if it can.
    pub fn parry(self, skill: &str) -> Option<Parry> {
        let says_two_thirds = |remark: &&str| has_word(remark, &["parry"]) && remark.contains("2/3");
        if self.is_shield() || has_word(skill, &["lance", "garrote", "garrotte"]) {
            None
        } else if self.remarks().iter().any(says_two_thirds) || has_word(skill, &["staff", "quarterstaff"]) {
            Some(Parry::TwoThirds)
        } else if has_word(skill, &["fencing"]) {
            Some(Parry::Fencing)
        } else if has_word(skill, &["knife"]) {
            Some(Parry::Knife)
        } else {
            Some(Parry::Half)
        }
    }
}
