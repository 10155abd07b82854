//! A character's numbers, for a person or a script.

use std::collections::BTreeMap;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::gear::Location;
use super::holdings::Role;
use super::movement::LOADS;
pub(crate) use super::numbers::Quantity;
use super::{Character, Gap};
use crate::formats::pcgen::eval::Amount;
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::tags::TagId;

/// The game mode's names for the kinds of armor class on the sheet.
const ARMOR_CLASSES: [&str; 5] = ["Total", "Touch", "Flatfooted", "EAC", "KAC"];

#[derive(Serialize, JsonSchema)]
pub(crate) struct CharacterSheet {
    pub name: Option<String>,
    pub race: Option<String>,
    /// The levels in each.
    pub classes: BTreeMap<String, usize>,
    pub templates: Vec<String>,
    pub stats: BTreeMap<String, Stat>,
    pub hp: Amount,
    pub saves: BTreeMap<String, Save>,
    pub bab: Amount,
    pub ac: ArmorClass,
    pub initiative: Amount,
    pub size: Option<String>,
    pub movement: BTreeMap<String, Amount>,
    /// `LIGHT`, `MEDIUM`, `HEAVY` or `OVERLOAD`.
    pub load: String,
    pub weight_carried: Amount,
    /// Every skill of the data, whether or not it can be used untrained.
    pub skills: BTreeMap<String, Amount>,
    pub skill_ranks: BTreeMap<String, Amount>,
    /// Their keys, by category.
    pub abilities: BTreeMap<String, Vec<String>>,
    /// By `category|key`.
    pub choices: BTreeMap<String, Vec<String>>,
    pub variables: BTreeMap<String, Amount>,
    /// The filled places of the equipment set that counts.
    pub equipment: Vec<SheetItem>,
    /// What lorec could not work out. The numbers that each affects may differ from PCGen's.
    pub uncertain: Vec<Uncertainty>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PcgenStat")]
pub(crate) struct Stat {
    score: Score,
    #[serde(rename = "mod")]
    modifier: Amount,
    base: Score,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Score {
    Number(Amount),
    /// `*`, for a stat that the creature lacks.
    Lacking(&'static str),
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PcgenSave")]
pub(crate) struct Save {
    total: Amount,
    base: Amount,
}

/// Each is null if the game mode has no such `ACTYPE`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PcgenArmorClass")]
pub(crate) struct ArmorClass {
    total: Option<Amount>,
    touch: Option<Amount>,
    flat: Option<Amount>,
    /// Only in Starfinder, as is `kac`.
    #[serde(skip_serializing_if = "Option::is_none")]
    eac: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kac: Option<Amount>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PcgenSheetItem")]
pub(crate) struct SheetItem {
    pub name: String,
    pub key: String,
    pub qty: Amount,
    /// Of one.
    pub cost: Amount,
    pub weight: Amount,
    pub carried: Amount,
    pub equipped: bool,
    pub location: Location,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PcgenUncertainty")]
pub(crate) struct Uncertainty {
    #[serde(flatten)]
    pub gap: Gap,
    /// The names of the numbers, abilities and items, as `--explain` takes a number's.
    pub affects: Vec<String>,
}

impl<'a> Character<'a> {
    /// Every number that it has, in the order of a sheet.
    pub fn quantities(&self) -> Vec<Quantity<'a>> {
        let mut all = Vec::new();
        for &stat in &self.game.stats {
            all.extend([Quantity::Score(stat), Quantity::Modifier(stat), Quantity::BaseScore(stat)]);
        }
        all.extend([Quantity::HitPoints, Quantity::BaseAttack, Quantity::Initiative]);
        all.extend(ARMOR_CLASSES.into_iter().filter_map(|kind| self.armor_class_named(kind)));
        for &save in &self.game.saves {
            all.extend([Quantity::Save(save), Quantity::BaseSave(save)]);
        }
        all.extend([Quantity::Size, Quantity::Load, Quantity::Weight]);
        all.extend(self.base_speeds().into_iter().map(|(movement, ..)| Quantity::Speed(movement)));
        for skill in self.game.skills.iter().filter_map(|skill| skill.resolved.object) {
            all.extend([Quantity::Skill(skill), Quantity::Ranks(skill)]);
        }
        all.extend((0..self.bonuses.variables.len()).map(Quantity::Variable));
        all
    }

    /// Each of the [`quantities`](Self::quantities) with its label.
    pub fn numbers(&self) -> Vec<(String, f64)> {
        self.quantities().iter().map(|quantity| (self.label(quantity), self.read(quantity))).collect()
    }

    fn armor_class_named(&self, kind: &str) -> Option<Quantity<'a>> {
        let mut kinds = self
            .game
            .mode_fields(Context::AcType, TagId::ACTYPE)
            .chain(self.game.mode_fields(Context::ModeSettings, TagId::ACTYPE));
        kinds
            .any(|at| at.file.text(at.field.value()).trim().eq_ignore_ascii_case(kind))
            .then(|| Quantity::ArmorClass(kind.to_owned()))
    }

    /// The name that `--explain` takes.
    pub fn label(&self, quantity: &Quantity) -> String {
        match quantity {
            Quantity::Score(object) | Quantity::Save(object) | Quantity::Skill(object) => {
                object.key.to_owned()
            }
            Quantity::BaseScore(object) | Quantity::BaseSave(object) => format!("{} base", object.key),
            Quantity::Modifier(stat) => format!("{} mod", stat.key),
            Quantity::Ranks(skill) => format!("{} ranks", skill.key),
            Quantity::HitPoints => "hp".to_owned(),
            Quantity::BaseAttack => "bab".to_owned(),
            Quantity::ArmorClass(kind) if kind == "Total" => "ac".to_owned(),
            Quantity::ArmorClass(kind) if kind == "Flatfooted" => "ac flat".to_owned(),
            Quantity::ArmorClass(kind) => format!("ac {}", kind.to_lowercase()),
            Quantity::Initiative => "initiative".to_owned(),
            Quantity::Size => "size".to_owned(),
            Quantity::Speed(movement) => format!("{movement} speed"),
            Quantity::Load => "load".to_owned(),
            Quantity::Weight => "weight carried".to_owned(),
            Quantity::Variable(position) => {
                self.bonuses.variables.get(*position).map_or("", |own| own.name).to_owned()
            }
        }
    }

    /// Its value as a sheet shows it.
    pub fn shown(&self, quantity: &Quantity<'a>) -> String {
        let value = self.read(quantity);
        match quantity {
            Quantity::Score(stat) | Quantity::BaseScore(stat) if self.lacks_stat(stat) => "*".to_owned(),
            Quantity::Size => self.size_object().map_or("none", |size| size.key).to_owned(),
            Quantity::Load => LOADS.get(value as usize).copied().unwrap_or_default().to_owned(),
            _ => Amount::from(value as f32).to_string(),
        }
    }

    pub fn sheet(&self) -> CharacterSheet {
        let amount = |quantity| Amount::from(self.read(&quantity) as f32);
        let score = |stat, quantity| {
            if self.lacks_stat(stat) { Score::Lacking("*") } else { Score::Number(amount(quantity)) }
        };
        let stat = |stat| Stat {
            score: score(stat, Quantity::Score(stat)),
            modifier: amount(Quantity::Modifier(stat)),
            base: score(stat, Quantity::BaseScore(stat)),
        };
        let save =
            |save| Save { total: amount(Quantity::Save(save)), base: amount(Quantity::BaseSave(save)) };
        let [total, touch, flat, eac, kac] =
            ARMOR_CLASSES.map(|kind| self.armor_class_named(kind).map(amount));
        let skills = || self.game.skills.iter().filter_map(|skill| skill.resolved.object);
        let trained = skills().filter(|skill| self.read(&Quantity::Ranks(skill)) != 0.0);
        let variables = self.bonuses.variables.iter().enumerate();
        let mut templates =
            Vec::from_iter(self.held.with_role(Role::Template).map(|template| template.key.to_owned()));
        templates.sort();
        let (abilities, choices) = self.ability_lists();
        CharacterSheet {
            name: self.build.picks.and_then(|picks| Some(picks.name.as_ref()?.to_string())),
            race: self.build.race.as_ref().map(|race| race.object.key.to_owned()),
            classes: self
                .build
                .classes
                .iter()
                .map(|class| (class.object.key.to_owned(), class.levels.len()))
                .collect(),
            templates,
            stats: self.game.stats.iter().map(|&own| (own.key.to_owned(), stat(own))).collect(),
            hp: amount(Quantity::HitPoints),
            saves: self.game.saves.iter().map(|&own| (own.key.to_owned(), save(own))).collect(),
            bab: amount(Quantity::BaseAttack),
            ac: ArmorClass { total, touch, flat, eac, kac },
            initiative: amount(Quantity::Initiative),
            size: self.size_object().map(|size| size.key.to_owned()),
            movement: self
                .base_speeds()
                .into_iter()
                .map(|(name, ..)| (name.clone(), amount(Quantity::Speed(name))))
                .collect(),
            load: self.shown(&Quantity::Load).to_uppercase(),
            weight_carried: amount(Quantity::Weight),
            skills: skills().map(|skill| (skill.key.to_owned(), amount(Quantity::Skill(skill)))).collect(),
            skill_ranks: trained
                .map(|skill| (skill.key.to_owned(), amount(Quantity::Ranks(skill))))
                .collect(),
            abilities,
            choices,
            variables: variables
                .map(|(position, own)| (own.name.to_owned(), amount(Quantity::Variable(position))))
                .collect(),
            equipment: self.sheet_items(),
            uncertain: self.uncertainties(),
        }
    }

    fn ability_lists(&self) -> (BTreeMap<String, Vec<String>>, BTreeMap<String, Vec<String>>) {
        let (mut abilities, mut choices) = (BTreeMap::<String, Vec<String>>::new(), BTreeMap::new());
        let mut spellings = HashMap::default();
        for ability in &self.held.abilities.all {
            let object = ability.object;
            let category =
                *spellings.entry(self.world.symbols[object.symbol].scope).or_insert(object.category);
            abilities.entry(category.to_owned()).or_default().push(object.key.to_owned());
            if !ability.choices.is_empty() {
                choices.insert(format!("{category}|{}", object.key), ability.choices.clone());
            }
        }
        for list in abilities.values_mut().chain(choices.values_mut()) {
            list.sort();
        }
        (abilities, choices)
    }

    fn sheet_items(&self) -> Vec<SheetItem> {
        let mut items = Vec::new();
        for gear in &self.held.gear {
            let (cost, weight) = self.appraise(gear, |item| (item.cost(), item.weight()));
            items.push(SheetItem {
                name: gear.item.name.to_owned(),
                key: gear.key.to_owned(),
                qty: gear.slot.quantity.into(),
                cost: cost.into(),
                weight: weight.into(),
                carried: (gear.carried() as f32).into(),
                equipped: gear.is_equipped,
                location: gear.location,
            });
        }
        items
    }

    fn uncertainties(&self) -> Vec<Uncertainty> {
        let mut affected = BTreeMap::<Gap, Vec<String>>::new();
        let mut note = |gaps: super::Gaps, name: &dyn Fn() -> String| {
            for gap in gaps {
                affected.entry(gap).or_default().push(name());
            }
        };
        for quantity in self.quantities() {
            note(self.with_gaps(None, || self.read(&quantity)).1, &|| self.label(&quantity));
        }
        for holder in
            self.held.holders.iter().filter(|holder| matches!(holder.role, Role::Ability(_) | Role::Template))
        {
            note(holder.gaps.clone(), &|| format!("whether it has {}", holder.key));
        }
        for gear in &self.held.gear {
            note(self.with_gaps(None, || self.appraise(gear, |item| item.cost())).1, &|| {
                format!("the cost of {}", gear.item.name)
            });
        }
        let mut all = Vec::from_iter(affected.into_iter().map(|(gap, affects)| Uncertainty { gap, affects }));
        if let Some(master) = self.build.picks.and_then(|picks| picks.master.as_ref()) {
            let reason = format!(
                "its master `{}` is not opened, so it gains nothing from being a companion",
                &**master
            );
            all.push(Uncertainty {
                gap: Gap { reason, source: None },
                affects: vec!["any number".to_owned()],
            });
        }
        all
    }
}
