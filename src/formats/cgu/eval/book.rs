//! The rules that CGU takes from the game's books and not from `DATA.CGU`. A TOML file can replace each.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::diagnostic::{Quoted, one_of};
use crate::dice::{Dice, Roller};
use crate::formats::cgu::ir::ids::{Ability, ClassId, RaceId, SingleClass};
use crate::formats::cgu::ir::tables::Tables;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Book {
    /// In gold pieces. Classes that are left out keep their default.
    gold: BTreeMap<Stock<SingleClass>, Roll>,
    /// Classes that are left out keep their default.
    prime_abilities: BTreeMap<Stock<SingleClass>, Vec<Stock<Ability>>>,
    exceptional_strength: Vec<Stock<SingleClass>>,
    pub(super) lifespan: Vec<Lifespan>,
    pub(super) psionics: Psionics,
    pub(super) dual_class: DualClass,
    #[serde(skip)]
    usual_gold: [Roll; 13],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lifespan {
    pub weight: u16,
    pub from: Milestone,
    pub add: Roll,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Milestone {
    FirstOld,
    LastOld,
    FirstVenerable,
    LastVenerable,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Psionics {
    pub races: Vec<Stock<RaceId>>,
    /// INT, WIS or CHA must be at least this.
    pub least_score: u8,
    /// In percent, before what high scores add.
    pub base_chance: u8,
    pub strength: Roll,
    pub attack_modes: Roll,
    pub defence_modes: Roll,
    pub minor_disciplines: Roll,
    pub major_disciplines: Roll,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DualClass {
    pub races: Vec<Stock<RaceId>>,
    /// What the prime abilities of each class must be.
    pub old_class: i32,
    pub new_class: i32,
}

impl Default for Book {
    fn default() -> Self {
        let gold = |class: Option<SingleClass>| match class.map_or("", SingleClass::stock_name) {
            "cleric" | "druid" => "3d6*10",
            "magic-user" | "illusionist" => "2d4*10",
            "thief" | "assassin" => "2d6*10",
            "monk" => "5d4",
            _ => "5d4*10",
        };
        let lifespan = [
            (10, Milestone::FirstOld, "1d8"),
            (15, Milestone::LastOld, "0-1d4"),
            (35, Milestone::FirstVenerable, "1d6"),
            (30, Milestone::LastVenerable, "1-1d10"),
            (10, Milestone::LastVenerable, "1d20-1"),
        ];
        let fighters = ["fighter", "barbarian", "ranger", "paladin"];
        Self {
            gold: BTreeMap::new(),
            prime_abilities: BTreeMap::new(),
            exceptional_strength: SingleClass::all()
                .filter(|class| fighters.contains(&class.stock_name()))
                .map(Stock)
                .collect(),
            lifespan: lifespan
                .map(|(weight, from, add)| Lifespan { weight, from, add: Roll::usual(add) })
                .into(),
            psionics: Psionics::default(),
            dual_class: DualClass::default(),
            usual_gold: std::array::from_fn(|index| Roll::usual(gold(SingleClass::all().nth(index)))),
        }
    }
}

impl Default for Psionics {
    fn default() -> Self {
        Self {
            races: vec![Stock(RaceId::HUMAN)],
            least_score: 16,
            base_chance: 1,
            strength: Roll::usual("1d100"),
            attack_modes: Roll::usual("1d5"),
            defence_modes: Roll::usual("1d4+1"),
            minor_disciplines: Roll::usual("1d5"),
            major_disciplines: Roll::usual("1d3-1"),
        }
    }
}

impl Default for DualClass {
    fn default() -> Self {
        Self { races: vec![Stock(RaceId::HUMAN)], old_class: 15, new_class: 17 }
    }
}

impl Book {
    pub(super) fn gold(&self, class: SingleClass) -> &Roll {
        self.gold.get(&Stock(class)).unwrap_or(&self.usual_gold[class])
    }

    pub(super) fn has_exceptional_strength(&self, class: SingleClass) -> bool {
        self.exceptional_strength.contains(&Stock(class))
    }

    pub(super) fn prime_abilities(&self, class: SingleClass, tables: &Tables) -> Vec<Ability> {
        if let Some(stated) = self.prime_abilities.get(&Stock(class)) {
            return stated.iter().map(|ability| ability.0).collect();
        }
        match class.stock_name() {
            "fighter" => vec![Ability::STR],
            "ranger" => vec![Ability::STR, Ability::INT, Ability::WIS],
            "paladin" => vec![Ability::STR, Ability::WIS],
            "cleric" => vec![Ability::WIS],
            "druid" => vec![Ability::WIS, Ability::CHA],
            "magic-user" => vec![Ability::INT],
            "thief" => vec![Ability::DEX],
            _ => {
                let minimums = tables.classes[ClassId::from(class)].minimums;
                Ability::all().filter(|&ability| Some(&minimums[ability]) == minimums.iter().max()).collect()
            }
        }
    }
}

/// A dice specifier.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Roll(Option<Dice>);

impl Roll {
    fn usual(specifier: &str) -> Self {
        Self(Dice::parse(specifier).ok())
    }

    /// Kept small enough to add to anything in a table.
    pub fn roll(&self, roller: &mut Roller) -> i32 {
        self.0.as_ref().and_then(|dice| dice.roll(roller).ok()).unwrap_or(0).clamp(-1_000_000, 1_000_000)
            as i32
    }

    pub fn most(&self) -> i64 {
        self.0.as_ref().map_or(0, |dice| *dice.range().end())
    }
}

impl TryFrom<String> for Roll {
    type Error = String;

    fn try_from(specifier: String) -> Result<Self, String> {
        let dice = Dice::parse(&specifier).map_err(|error| error.to_string())?;
        // Dice that cannot be rolled are refused here, where the error has a place.
        dice.roll(&mut Roller::new(0)).map_err(|error| error.to_string())?;
        Ok(Self(Some(dice)))
    }
}

/// A position in one of CGU's lists, by the name that it has as shipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String", bound = "Id: Listed")]
pub(super) struct Stock<Id>(pub Id);

pub(super) trait Listed: Sized {
    fn listed() -> Vec<(Self, &'static str)>;
}

impl Listed for SingleClass {
    fn listed() -> Vec<(Self, &'static str)> {
        Self::all().map(|id| (id, id.stock_name())).collect()
    }
}

impl Listed for RaceId {
    fn listed() -> Vec<(Self, &'static str)> {
        Self::all().map(|id| (id, id.stock_name())).collect()
    }
}

impl Listed for Ability {
    fn listed() -> Vec<(Self, &'static str)> {
        Self::all().map(|id| (id, id.short())).collect()
    }
}

impl<Id: Listed> TryFrom<String> for Stock<Id> {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let found = Id::listed().into_iter().find(|(_, name)| name.eq_ignore_ascii_case(&written));
        let known = || one_of(Id::listed().into_iter().map(|(_, name)| name));
        found
            .map(|(id, _)| Self(id))
            .ok_or_else(|| format!("expected {}, found {}", known(), Quoted(&written)))
    }
}
