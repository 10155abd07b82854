//! Wild encounters: seeded ones, and their exact odds.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::dice::{Fraction, Roller};
use crate::format::Refusal;
use crate::formats::pokegame::ir::{Map, Monster};
use crate::formats::pokegame::syntax::keywords::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Method {
    #[value(alias = "walk")]
    Grass,
    Surf,
    #[value(alias = "oldrod")]
    OldRod,
    #[value(alias = "goodrod")]
    GoodRod,
    #[value(alias = "superrod")]
    SuperRod,
    #[value(alias = "rocksmash")]
    RockSmash,
    Headbutt,
    Headbutt1,
    Headbutt2,
}

/// The grass table for `morning`, `day`, `night` or a time such as `17:30`.
pub(crate) fn time_of_day(text: &str) -> Result<Table, &'static str> {
    let (hour, minute) = text.split_once(':').unwrap_or((text, "0"));
    let hour = match (hour.parse::<u8>(), minute.parse::<u8>()) {
        (Ok(hour), Ok(0..60)) => Some(hour),
        _ => None,
    };
    match (text.to_ascii_lowercase().as_str(), hour) {
        ("morning" | "morn", _) | (_, Some(6..12)) => Ok(Table::Morn),
        ("day", _) | (_, Some(12..18)) => Ok(Table::Day),
        ("night", _) | (_, Some(0..6 | 18..24)) => Ok(Table::Night),
        _ => Err("expected `morning`, `day`, `night` or a time such as 17:30"),
    }
}

impl Method {
    /// Each with the percentage of encounters that it gives.
    fn tables(self, grass: Table) -> Vec<(Table, u32)> {
        let only = match self {
            Self::Headbutt => return vec![(Table::Headbutt1, 90), (Table::Headbutt2, 10)],
            Self::Grass => grass,
            Self::Surf => Table::Surf,
            Self::OldRod => Table::OldRod,
            Self::GoodRod => Table::GoodRod,
            Self::SuperRod => Table::SuperRod,
            Self::RockSmash => Table::RockSmash,
            Self::Headbutt1 => Table::Headbutt1,
            Self::Headbutt2 => Table::Headbutt2,
        };
        vec![(only, 100)]
    }
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub(crate) struct Encounter {
    #[serde(flatten)]
    pub monster: Monster,
    pub table: Table,
    /// Counted from 1.
    pub slot: usize,
}

pub(crate) struct Wilds {
    /// With weights that add up to `WHOLE`.
    slots: Vec<(Encounter, u32)>,
    /// One step in this many brings an encounter, if the method takes steps.
    pub density: Option<u32>,
}

pub(crate) struct SpeciesOdds {
    pub species: i32,
    pub levels: Vec<i32>,
    pub chance: Fraction,
    pub per_step: Option<Fraction>,
}

const WHOLE: u32 = 100 * 100;

impl Wilds {
    pub fn new(map: &Map, method: Method, grass: Table) -> Result<Self, Refusal> {
        if map.density.copied() == Some(0) {
            return Err(Refusal("the map's `WILDDENSITY` is 0, which turns wild encounters off".to_owned()));
        }
        let mut slots = Vec::new();
        for (table, share) in method.tables(grass) {
            let own = map
                .encounters
                .iter()
                .find(|own| own.table == table && own.slots.len() == table.percents().len());
            let own = own.ok_or_else(|| Refusal(format!("the map has no whole `{}` table", table.word())))?;
            for ((&monster, percent), slot) in own.slots.iter().zip(table.percents()).zip(1..) {
                slots.push((Encounter { monster, table, slot }, percent * share));
            }
        }
        let takes_steps = matches!(method, Method::Grass | Method::Surf);
        let density = if takes_steps { map.density.copied() } else { None };
        Ok(Self { slots, density: density.map(i32::unsigned_abs) })
    }

    pub fn meet(&self, roller: &mut Roller) -> Option<Encounter> {
        roller.weighted(&self.slots, |(_, weight)| *weight).map(|(encounter, _)| *encounter)
    }

    pub fn slot_odds(&self) -> impl Iterator<Item = (Encounter, Fraction)> {
        self.slots.iter().map(|&(encounter, weight)| (encounter, Fraction::of(weight.into(), WHOLE.into())))
    }

    /// The likeliest first.
    pub fn species_odds(&self) -> Vec<SpeciesOdds> {
        let mut totals: BTreeMap<i32, (u32, std::collections::BTreeSet<i32>)> = BTreeMap::new();
        for (Encounter { monster, .. }, weight) in &self.slots {
            let (total, levels) = totals.entry(monster.species).or_default();
            *total += weight;
            levels.insert(monster.level);
        }
        let mut totals = Vec::from_iter(totals);
        totals.sort_by_key(|(_, (weight, _))| std::cmp::Reverse(*weight));
        let odds = totals.into_iter().map(|(species, (weight, levels))| SpeciesOdds {
            species,
            levels: Vec::from_iter(levels),
            chance: Fraction::of(weight.into(), WHOLE.into()),
            per_step: self
                .density
                .map(|density| Fraction::of(weight.into(), u64::from(WHOLE) * u64::from(density))),
        });
        odds.collect()
    }
}
