//! The names and functions that a formula can ask a character for.
//!
//! PCGen tries a name as a variable, then as a built-in term, and then as a token of its character sheets.

use super::Character;
use super::holdings::Role;
use super::numbers::Quantity;
use super::roots::HeldClass;
use crate::formats::pcgen::eval::appraisal::Origin;
use crate::formats::pcgen::eval::formula::{Term, Terms, evaluate};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::tags::checks::argument;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{Object, is_character_term};

pub(in crate::formats::pcgen::eval) struct CharacterTerms<'t, 'a> {
    pub character: &'t Character<'a>,
    pub origin: Origin<'t>,
}

impl Terms for CharacterTerms<'_, '_> {
    fn term(&self, name: &str) -> Term {
        let character = self.character;
        let value = character
            .variable_named(name)
            .or_else(|| character.without_steps(|| character.built_in(name, self.origin)));
        match value {
            Some(value) => Term::Value(value as f32),
            None if is_character_term(name) => self.gap(name),
            None => Term::Undefined,
        }
    }

    fn call(&self, function: &str, arguments: &[String]) -> Term {
        let character = self.character;
        let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
        let value = character.without_steps(|| match (function, &arguments[..]) {
            ("classlevel" | "cl", _) => Some(character.class_level_function(&arguments, self.origin)),
            ("skillinfo", [property, key]) => Some(Some(character.skill_info(property, key))),
            ("charbonusto", [target]) => Some(Some(character.total(BonusKind::PCLEVEL, target))),
            ("charbonusto", [kind, target]) => {
                Some(Some(BonusKind::find(kind).map_or(0.0, |kind| character.total(kind, target))))
            }
            ("count", [what, filters @ ..]) => character.count(what, filters, false).map(Some),
            ("countdistinct", [what, filters @ ..]) => character.count(what, filters, true).map(Some),
            // It fails for a character that has no master.
            ("mastervar", _) if character.build.picks.is_none_or(|picks| picks.master.is_none()) => {
                Some(None)
            }
            _ => None,
        });
        match value {
            Some(Some(value)) => Term::Value(value as f32),
            Some(None) => Term::Undefined,
            None => self.gap(&format!("{function}({})", arguments.join(","))),
        }
    }
}

impl CharacterTerms<'_, '_> {
    fn gap(&self, written: &str) -> Term {
        self.character.note_gap(format!("lorec cannot work out `{written}`, and took it as 0"));
        Term::Value(0.0)
    }
}

impl<'a> Character<'a> {
    /// A formula of the game mode, after its stand-ins have been replaced.
    pub(super) fn text_formula(&self, text: &str) -> f64 {
        self.nested(|| {
            evaluate(text, &CharacterTerms { character: self, origin: Origin::Other }).value.into()
        })
    }

    pub(super) fn class(&self, key: &str) -> Option<&HeldClass<'a>> {
        self.roots.classes.iter().find(|class| class.taken.object.key.eq_ignore_ascii_case(key))
    }

    fn built_in(&self, name: &str, origin: Origin) -> Option<f64> {
        let own_class = if let Origin::Class(key) = origin { Some(key) } else { None };
        Some(match name {
            "TL" | "TOTALLEVELS" => self.total_levels().into(),
            "HD" => self.hit_dice().into(),
            "ECL" => f64::from(self.total_levels()) + self.level_adjustment(),
            "BASEHD" => {
                self.monster_class().and_then(|class| class.member("levels")?.number()).unwrap_or(0.0)
            }
            "RACIALHDSIZE" => {
                let class = self.monster_class().and_then(|class| self.class(class.member("class")?.text()?));
                class.map_or(0, |class| self.hit_die(class, 0)).into()
            }
            "CL" => self.class_level(own_class?, None),
            "BL" => own_class.map_or(0.0, |key| self.total(BonusKind::PCLEVEL, key)),
            "BASESPELLSTAT" => self.spell_stat_modifier(own_class.unwrap_or_default()),
            // Without a spell at hand, a class or a race gives 0.
            "CASTERLEVEL" if own_class.is_some() => 0.0,
            "CASTERLEVEL" | "CASTERLEVEL.TOTAL" => {
                self.roots.classes.iter().filter_map(|class| self.caster_level(class)).sum()
            }
            "SCORE" => match origin {
                Origin::Stat(stat) => self.read(&Quantity::Score(self.game.find(FileKind::Stat, stat.key)?)),
                _ => 0.0,
            },
            "BAB" => self.read(&Quantity::BaseAttack),
            "HP" => self.read(&Quantity::HitPoints),
            "INITIATIVEMOD" => self.read(&Quantity::Initiative),
            "SIZE" | "PC.SIZE.INT" => self.read(&Quantity::Size),
            "RACESIZE" => self.size_given_by(
                self.held.of_creature(TagId::SIZE).find(|(holder, _)| holder.role == Role::Race),
            ),
            "SIZEMOD" => self.total_of_type(BonusKind::COMBAT, "AC", "Size"),
            "HANDS" => self.creature_number(TagId::HANDS, 2.0),
            "LEGS" => self.creature_number(TagId::LEGS, 2.0),
            "REACH.VAL" => self.reach(),
            "AGE" => self.build.picks.map_or(0, |picks| picks.age).into(),
            "MOVEBASE" => self.base_speeds().first().map_or(0.0, |speed| speed.1),
            "ENCUMBERANCE" => self.read(&Quantity::Load),
            "WEIGHT.CARRIED" | "WEIGHT.EQUIPPED" => self.read(&Quantity::Weight),
            "ACCHECK" | "ACHECK" => self.armor_check_penalty(),
            "ARMORACCHECK" | "ARMORACHECK" => self.check_penalty_of(&["Armor"]),
            "SHIELDACCHECK" | "SHIELDACHECK" => self.check_penalty_of(&["Shield"]),
            "MODEQUIPACCHECK" => {
                self.armor_check_penalty().min(self.load_penalty()) + self.total(BonusKind::MISC, "ACCHECK")
            }
            "MODEQUIPMAXDEX" | "MAXDEX" => self.dexterity_limit(),
            "MODEQUIPSPELLFAILURE" | "SPELLFAILURE" => self.spell_failure(),
            "SR" => self.spell_resistance(true),
            "ATWILL" => -1.0,
            "TRUE" => 1.0,
            "FALSE" => 0.0,
            _ => {
                return self
                    .stat_term(name)
                    .or_else(|| self.term_with_argument(name, own_class))
                    .or_else(|| self.sheet_token(name));
            }
        })
    }

    fn stat_term(&self, name: &str) -> Option<f64> {
        let (stat, rest) =
            self.game.stats.iter().find_map(|&stat| Some((stat, name.strip_prefix(stat.key)?)))?;
        let quantity = match rest {
            "" => Quantity::Modifier(stat),
            ".BASE" => Quantity::BaseScore(stat),
            _ if rest.starts_with("SCORE") && rest.ends_with(".BASE") => Quantity::BaseScore(stat),
            _ if rest.starts_with("SCORE") => Quantity::Score(stat),
            _ => return None,
        };
        Some(self.read(&quantity))
    }

    fn term_with_argument(&self, name: &str, own_class: Option<&str>) -> Option<f64> {
        if let Some(inside) = name.strip_suffix(']') {
            return match inside.split_once('[')? {
                ("MOVE", movement) => Some(self.read(&Quantity::Speed(movement.to_owned()))),
                ("COUNT", what) => self.count_term(what),
                _ => None,
            };
        }
        let at = name.find(['=', '.', ':'])?;
        // Braces stand for the parentheses in a key.
        let value = name[at + 1..].replace('{', "(").replace('}', ")");
        Some(match &name[..at] {
            "CL" | "CLASSLEVEL" => match value.split_once(";BEFORELEVEL") {
                Some((key, limit)) => self.class_level(key, Some(limit.get(1..)?.parse().ok()?)),
                None => self.class_level(&value, None),
            },
            "CL;BEFORELEVEL" => self.class_level(own_class?, Some(value.parse().ok()?)),
            "CLASS" => self.class(&value).is_some().into(),
            "BL" => self.total(BonusKind::PCLEVEL, &value),
            "SKILLRANK" => self.skill_info("totalrank", &value),
            "SKILLTOTAL" => self
                .game
                .find(FileKind::Skill, &value)
                .map_or(0.0, |skill| self.read(&Quantity::Skill(skill))),
            "HASDEITY" => self.build.deity.is_some_and(|deity| deity.key.eq_ignore_ascii_case(&value)).into(),
            "HASFEAT" => self
                .game
                .find(FileKind::Ability, &value)
                .is_some_and(|feat| self.held.abilities.has(feat.symbol))
                .into(),
            "VARDEFINED" => self.bonuses.variable_named(&value).is_some().into(),
            _ => return None,
        })
    }

    fn sheet_token(&self, name: &str) -> Option<f64> {
        let parts = Vec::from_iter(name.split('.'));
        let save = |name: &str| {
            name.parse()
                .ok()
                .and_then(|index: usize| self.game.saves.get(index).copied())
                .or(self.game.find(FileKind::Save, name))
        };
        let stat = |index: &str| self.game.stats.get(index.parse::<usize>().ok()?).copied();
        // Without temporary bonuses, leaving them out changes nothing.
        let parts = match parts.split_last() {
            Some((&"NOTEMP", rest)) if self.build.bonuses.is_empty() => rest,
            _ => &parts[..],
        };
        Some(match *parts {
            ["SKILL", key, property] => match self.game.find(FileKind::Skill, key) {
                Some(skill) => self.skill_property(skill, &property.to_ascii_lowercase())?,
                None => 0.0,
            },
            ["ARMOR", ref filters @ .., index, property] => {
                self.armor_token(filters, index.parse().ok()?, property)?
            }
            ["AC", kind] => self.read(&Quantity::ArmorClass(kind.to_owned())),
            ["BONUS", kind, target, "TOTAL"] => self.total(BonusKind::find(kind)?, target),
            ["BONUS", kind, target, bonus_type] => {
                self.total_of_type(BonusKind::find(kind)?, target, bonus_type)
            }
            ["CHECK", name, "BASE"] => self.read(&Quantity::BaseSave(save(name)?)),
            ["CHECK", name, "TOTAL"] | ["CHECK", name] => self.read(&Quantity::Save(save(name)?)),
            ["STAT", index, "MOD"] => self.read(&Quantity::Modifier(stat(index)?)),
            ["STAT", index, "BASE"] => self.read(&Quantity::BaseScore(stat(index)?)),
            ["STAT", index] => self.read(&Quantity::Score(stat(index)?)),
            _ => return None,
        })
    }

    /// `None` where PCGen's function fails.
    fn class_level_function(&self, arguments: &[&str], origin: Origin) -> Option<f64> {
        let (mut key, mut limit) = (if let Origin::Class(key) = origin { Some(key) } else { None }, None);
        for &written in arguments {
            match written.strip_prefix("APPLIEDAS=") {
                Some(manner) if manner.eq_ignore_ascii_case("NONEPIC") => {
                    let last = self
                        .game
                        .setting(Context::ModeSettings, TagId::MAXNONEPICLEVEL)
                        .and_then(Value::integer);
                    limit = last.map(|last| last as usize + 1);
                }
                Some(_) => return None,
                None => key = Some(written),
            }
        }
        Some(self.class_level(key?, limit))
    }

    /// `class` is a key or `TYPE=…`. With a limit, only the character's first levels count.
    fn class_level(&self, class: &str, limit: Option<usize>) -> f64 {
        let is_meant = |own: &&HeldClass| match argument(class, "TYPE") {
            Some(types) => types.split('.').all(|name| own.parts.resolved.has_type(name)),
            None => own.taken.object.key.eq_ignore_ascii_case(class),
        };
        let levels = |own: &HeldClass| match limit {
            Some(limit) if !self.build.level_order.is_empty() => self
                .build
                .level_order
                .iter()
                .take(limit)
                .filter(|taken| taken.id == own.taken.object.id)
                .count(),
            _ => own.levels.len().min(limit.unwrap_or(usize::MAX)),
        };
        self.roots.classes.iter().filter(is_meant).map(levels).sum::<usize>() as f64
    }

    fn spell_stat_modifier(&self, class: &str) -> f64 {
        let stat = self
            .class(class)
            .and_then(|class| self.game.find(FileKind::Stat, class.parts.resolved.text(TagId::SPELLSTAT)?));
        stat.map_or(0.0, |stat| self.read(&Quantity::Modifier(stat)))
    }

    fn monster_class(&self) -> Option<&'a Value> {
        self.roots.race.as_ref()?.resolved.value(TagId::MONSTERCLASS)
    }

    fn level_adjustment(&self) -> f64 {
        let mut total = 0.0;
        for (holder, field) in self.held.of_creature(TagId::LEVELADJUSTMENT) {
            total += field
                .value
                .formula()
                .map_or(0.0, |formula| self.formula(formula, holder.setting(field.at)).trunc());
        }
        total
    }

    /// The race's, or that of the last template which has one.
    pub(super) fn creature_number(&self, tag: TagId, default: f64) -> f64 {
        self.held.of_creature(tag).next_back().and_then(|(_, field)| field.value.number()).unwrap_or(default)
    }

    pub(super) fn reach(&self) -> f64 {
        self.creature_number(TagId::REACH, 5.0) + self.total(BonusKind::COMBAT, "REACH")
    }

    /// It is 0 for a skill that is not held.
    fn skill_info(&self, property: &str, key: &str) -> f64 {
        let is_held =
            |skill: &&Object| self.held.with_role(Role::Skill).any(|holder| holder.key == skill.key);
        let Some(skill) = self.game.find(FileKind::Skill, key).filter(is_held) else { return 0.0 };
        match &*property.to_ascii_lowercase() {
            "rank" => self.bought_ranks(skill),
            "totalrank" => self.read(&Quantity::Ranks(skill)),
            property => self.skill_property(skill, property).unwrap_or(0.0),
        }
    }

    fn skill_property(&self, skill: &'a Object<'a>, property: &str) -> Option<f64> {
        let of_stat = || self.key_stat(skill).map_or(0.0, |stat| self.read(&Quantity::Modifier(stat)));
        let modifier = || self.read(&Quantity::Skill(skill)) - self.read(&Quantity::Ranks(skill)).trunc();
        Some(match property {
            "total" => self.read(&Quantity::Skill(skill)),
            "rank" => self.read(&Quantity::Ranks(skill)),
            "modifier" | "mod" => modifier(),
            "stat" | "abmod" => of_stat(),
            "misc" => modifier() - of_stat(),
            _ => return None,
        })
    }
}
