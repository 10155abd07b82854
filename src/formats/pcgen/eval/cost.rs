//! An item's cost and weight.

use super::bonus::{self, Held};
use super::formula::{Case, evaluate_formula};
use super::{Appraisal, Attached};
use crate::formats::pcgen::ir::bonus::BonusTarget;
use crate::formats::pcgen::ir::eqmod::EqmodChoice;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::prerequisite::{Item, ItemTrait, Spelled, Subject, Test};
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::link::Resolved;
use crate::formats::pcgen::lower::value::formula::lone_formula;

const COMBAT_GEAR: [&str; 4] = ["Ammunition", "Armor", "Shield", "Weapon"];
const SPELL_HOLDERS: [&str; 5] = ["Mantle", "Potion", "Scroll", "Staff", "Wand"];
const BODY_SLOTS: [&str; 12] = [
    "Headgear", "Eyegear", "Cape", "Amulet", "Suit", "Robe", "Shirt", "Bracer", "Glove", "Ring", "Belt",
    "Boot",
];
const STAND_INS: [&str; 6] =
    ["%SPELLLEVEL", "%SPELLCOST", "%SPELLXPCOST", "%CASTERLEVEL", "%CHARGES", "%CHOICE"];

impl<'a> Appraisal<'_, 'a> {
    pub fn cost(&self) -> f64 {
        let base = self.sized_number("cost", TagId::COST, self.item.sized_cost());
        let before: f64 = self.item.eqmods.iter().map(|attached| self.cost_before_sizing(attached)).sum();
        let (mut after, mut undoubled, mut doubling) = (0.0, 0.0, Vec::new());
        self.has_spent_weight.set(Some(false));
        for attached in &self.item.eqmods {
            let (eqmod, prices) = (&attached.eqmod, self.prices(attached));
            let price: f64 = prices.iter().sum();
            match doubles(eqmod) {
                true => doubling.extend(prices.iter().filter(|_| attached.is_on_first_head)),
                false => undoubled += price,
            }
            let pieces = if eqmod.has_type("BaseMaterial") { self.quantity() } else { 1.0 };
            after += self.step("cost", price * pieces, eqmod, TagId::COST);
        }
        self.has_spent_weight.set(None);
        self.is_on_first_head.set(true);
        after += self.unless_zero(self.cost_of_pluses(), "the game mode's PLUSCOST");
        after += self.unless_zero(self.surcharge(after - undoubled, doubling), "modifiers that cost double");
        let total = base + before + after + self.unless_zero(self.item.extra_cost, "the character's COSTMOD");
        if after >= 0.0 { total.max(0.0) } else { total }
    }

    fn cost_before_sizing(&self, attached: &Attached) -> f64 {
        self.is_on_first_head.set(attached.is_on_first_head);
        let (eqmod, times) = (&attached.eqmod, self.quantity() * attached.count());
        let mut total = self.step(
            "cost",
            eqmod.formula(TagId::COSTPRE).map_or(0.0, |formula| self.formula(formula)) * times,
            eqmod,
            TagId::COSTPRE,
        );
        for held in Held::all(eqmod, BonusKind::ITEMCOST, &attached.choices) {
            // PCGen reads several targets as one list of types, which no item has.
            if let [BonusTarget::ItemTypes(types)] = &*held.bonus.targets
                && self.has_types(&types.meaning, true)
                && let Some(amount) = self.amount(&held)
            {
                total += self.record("cost", amount * times, held.reason(), Some(held.field.place()));
            }
        }
        total
    }

    /// One for each choice, if the formula depends on the choice.
    fn prices(&self, attached: &Attached) -> Vec<f64> {
        self.is_on_first_head.set(attached.is_on_first_head);
        let Some(formula) = attached.eqmod.formula(TagId::COST) else { return vec![0.0] };
        let per_piece = formula.text.replace("BASECOST", &format!("(BASECOST/{})", self.quantity()));
        if !attached.choices.is_empty() && STAND_INS.iter().any(|stand_in| formula.text.contains(stand_in)) {
            let price = |choice| self.formula(&lone_formula(&self.with_choice(&per_piece, choice)));
            return attached.choices.iter().map(price).collect();
        }
        if per_piece == *formula.text {
            vec![self.formula(formula)]
        } else {
            vec![self.formula(&lone_formula(&per_piece))]
        }
    }

    /// PCGen replaces each stand-in as text, before it reads the formula.
    fn with_choice(&self, formula: &str, choice: &EqmodChoice) -> String {
        let spell = choice.spell.as_deref().cloned().unwrap_or_default();
        // A user may have typed the choice, so it is in no file's table.
        let world = self.item.world;
        let chosen = |kind, name: &Option<Name>| {
            Some(Resolved::new(&world[world.symbols.object(world.scope(kind, ""), name.as_ref()?)?]))
        };
        let of_spell = |tag| match chosen(FileKind::Spell, &spell.spell) {
            Some(spell) => spell.number(tag).unwrap_or(0.0).to_string(),
            None => String::new(),
        };
        let caster_level = spell.caster_level.to_string();
        let caster_level =
            match chosen(FileKind::Class, &spell.caster).and_then(|class| class.text(TagId::ITEMCREATE)) {
                Some(factor) if !factor.contains(['+', '-', '*', '/', '(']) => {
                    format!("({caster_level}*{factor})")
                }
                Some(formula) => format!("({})", formula.replace("CL", &caster_level)),
                None => format!("({caster_level})"),
            };
        let values = [
            f64::from(spell.spell_level).max(0.5).to_string(),
            of_spell(TagId::COST),
            of_spell(TagId::XPCOST),
            caster_level,
            spell.charges.to_string(),
            choice.number.unwrap_or(0).to_string(),
        ];
        let mut text = formula.to_owned();
        for (stand_in, value) in STAND_INS.iter().zip(values) {
            text = text.replace(stand_in, &value);
        }
        text
    }

    fn cost_of_pluses(&self) -> f64 {
        let (plus, other_plus) = (self.item.plus(true), self.item.plus(false));
        let Some(mode) = self.item.world.unit.mode.as_ref().filter(|_| plus != 0.0 || other_plus != 0.0)
        else {
            return 0.0;
        };
        let formula_for = |name: &str| mode.plus_costs.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let term = |name: &str| match name {
            "PLUS" => Some(plus as f32),
            "ALTPLUS" => Some(other_plus as f32),
            "BASECOST" => Some(self.item.sized_cost() as f32),
            "BASEQTY" => Some(self.quantity() as f32),
            _ => None,
        };
        let formula = self.item.types(true).into_iter().chain(["ANY"]).find_map(formula_for);
        formula.map_or(0.0, |(_, formula)| evaluate_formula(formula, Case::AsWritten, &term).value.into())
    }

    /// In a body slot every doubling modifier but the dearest is charged again. With no slot, all are.
    fn surcharge(&self, doubled: f64, mut prices: Vec<f64>) -> f64 {
        let is_any = |types: &[&str]| types.iter().any(|name| self.has_type(name));
        if is_any(&COMBAT_GEAR) {
            return 0.0;
        }
        if !is_any(&BODY_SLOTS) {
            return if is_any(&SPELL_HOLDERS) { 0.0 } else { doubled };
        }
        prices.sort_by(f64::total_cmp);
        prices.iter().rev().skip(1).sum()
    }

    pub fn weight(&self) -> f64 {
        let base = self.sized_number("weight", TagId::WT, self.item.sized_weight());
        let factor = |name| Some(self.weight_bonus(name)).filter(|total| total.abs() > 1e-4).unwrap_or(1.0);
        let extra = self.item.extra_weight;
        if extra != 0.0 {
            self.record("weight", extra, "_WEIGHTADD".to_owned(), None);
        }
        base * factor("WEIGHTMULT") / factor("WEIGHTDIV") + self.weight_bonus("WEIGHTADD") + extra
    }

    fn weight_bonus(&self, name: &str) -> f64 {
        self.own_bonus(BonusKind::EQM, name, "weight")
    }

    /// The total that the item and the modifiers of its first head give to one of its own numbers, which is `of`.
    pub(super) fn own_bonus(&self, kind: BonusKind, name: &str, of: &str) -> f64 {
        let mut bonuses = Held::all(&self.item.own, kind, &[]);
        for attached in self.item.head(true) {
            bonuses.extend(Held::all(&attached.eqmod, kind, &attached.choices));
        }
        let mut amounts = Vec::new();
        for held in bonuses.iter().filter(|held| held.names().iter().any(|own| own == name)) {
            if let Some(amount) = self.amount(held) {
                amounts.push((held.bonus, self.record(of, amount, held.reason(), Some(held.field.place()))));
            }
        }
        bonus::stack(&amounts, |kind| bonus::stacks(self.item.world, kind))
    }

    fn sized_number(&self, of: &str, tag: TagId, sized: f64) -> f64 {
        let written = self.step(of, self.item.own.number(tag).unwrap_or(0.0), &self.item.own, tag);
        if sized != written {
            self.record(of, sized - written, "its size".to_owned(), None);
        }
        sized
    }

    fn step(&self, of: &str, amount: f64, holder: &Resolved, tag: TagId) -> f64 {
        match holder.last(tag) {
            Some(field) if amount != 0.0 => {
                self.record(of, amount, format!("{} {}", holder.key(), field.written()), Some(field.place()))
            }
            _ => amount,
        }
    }

    fn unless_zero(&self, amount: f64, reason: &str) -> f64 {
        if amount == 0.0 { 0.0 } else { self.record("cost", amount, reason.to_owned(), None) }
    }
}

fn doubles(eqmod: &Resolved) -> bool {
    if let Some(flag) = eqmod.flag(TagId::COSTDOUBLE) {
        return flag;
    }
    if eqmod.has_type("MagicalEnhancement") || eqmod.has_type("BaseMaterial") {
        return false;
    }
    let is_magic = eqmod
        .tagged(TagId::ITYPE)
        .flat_map(|field| field.names())
        .any(|kind| kind.eq_ignore_ascii_case("Magic"));
    is_magic || eqmod.prerequisites().any(|(_, prerequisite)| needs_enhancement(&prerequisite.test))
}

/// Whether it is exactly `1,EQMODTYPE=MagicalEnhancement`.
fn needs_enhancement(test: &Test) -> bool {
    if let Test::Items(list) = test
        && let [Item::Plain(Subject::Trait(Spelled { meaning: ItemTrait::EqmodTypes(types), .. }))] =
            &*list.items
        && let [only] = &**types
    {
        return list.count == 1 && only.eq_ignore_ascii_case("MagicalEnhancement");
    }
    false
}
