//! An item's cost and weight.

use super::super::kind::FileKind;
use super::super::link::Resolved;
use super::bonus::{self, Bonus};
use super::item::chosen_number;
use super::{Appraisal, Attached, argument, evaluate};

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
        let base = self.own_number("cost", "COST");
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
            after += self.step("cost", price * pieces, eqmod, "COST");
        }
        self.has_spent_weight.set(None);
        self.is_on_first_head.set(true);
        after += self.unless_zero(self.cost_of_pluses(), "the game mode's PLUSCOST");
        after += self.unless_zero(self.surcharge(after - undoubled, doubling), "modifiers that cost double");
        let total = base + before + after;
        if after >= 0.0 { total.max(0.0) } else { total }
    }

    fn cost_before_sizing(&self, attached: &Attached) -> f64 {
        self.is_on_first_head.set(attached.is_on_first_head);
        let (eqmod, times) = (&attached.eqmod, self.quantity() * attached.count());
        let mut total = self.step(
            "cost",
            eqmod.value("COSTPRE").map_or(0.0, |text| self.formula(text)) * times,
            eqmod,
            "COSTPRE",
        );
        for (value, place) in eqmod.placed_values("BONUS") {
            let bonuses = Bonus::all("ITEMCOST", value, &attached.choices);
            for bonus in bonuses.iter().filter(|bonus| self.has_types(&bonus.names.join(","), true)) {
                let reason = format!("{} BONUS:{value}", eqmod.object.key);
                total += self
                    .amount(bonus)
                    .map_or(0.0, |amount| self.record("cost", amount * times, reason, Some(place.clone())));
            }
        }
        total
    }

    /// One for each choice, if the formula depends on the choice.
    fn prices(&self, attached: &Attached) -> Vec<f64> {
        self.is_on_first_head.set(attached.is_on_first_head);
        let formula = attached.eqmod.value("COST").unwrap_or("0");
        let formula = formula.replace("BASECOST", &format!("(BASECOST/{})", self.quantity()));
        if attached.choices.is_empty() || !STAND_INS.iter().any(|stand_in| formula.contains(stand_in)) {
            return vec![self.formula(&formula)];
        }
        attached.choices.iter().map(|choice| self.formula(&self.with_choice(&formula, choice))).collect()
    }

    /// A spell is chosen as `SPELLNAME[Light]CASTER[Wizard]SPELLLEVEL[0]CASTERLEVEL[1]`.
    fn with_choice(&self, formula: &str, choice: &str) -> String {
        let detail = |name: &str| Some(choice.split_once(&format!("{name}["))?.1.split_once(']')?.0);
        let number = |name| detail(name).and_then(|text| text.parse::<i32>().ok()).unwrap_or(0);
        let chosen = |kind, name| self.item.world.object(kind, detail(name)?).map(Resolved::new);
        let of_spell = |tag| {
            chosen(FileKind::Spell, "SPELLNAME")
                .map_or("", |spell| spell.value(tag).unwrap_or("0"))
                .to_owned()
        };
        let caster_level = number("CASTERLEVEL").to_string();
        let caster_level = match chosen(FileKind::Class, "CASTER").and_then(|class| class.value("ITEMCREATE"))
        {
            Some(factor) if !factor.contains(['+', '-', '*', '/', '(']) => {
                format!("({caster_level}*{factor})")
            }
            Some(formula) => format!("({})", formula.replace("CL", &caster_level)),
            None => format!("({caster_level})"),
        };
        let values = [
            f64::from(number("SPELLLEVEL")).max(0.5).to_string(),
            of_spell("COST"),
            of_spell("XPCOST"),
            caster_level,
            number("CHARGES").to_string(),
            chosen_number(choice).unwrap_or(0).to_string(),
        ];
        STAND_INS
            .iter()
            .zip(values)
            .fold(formula.to_owned(), |text, (stand_in, value)| text.replace(stand_in, &value))
    }

    fn cost_of_pluses(&self) -> f64 {
        let (plus, other_plus) = (self.item.plus(true), self.item.plus(false));
        let Some(mode) = self.item.world.unit.mode.as_ref().filter(|_| plus != 0.0 || other_plus != 0.0)
        else {
            return 0.0;
        };
        let formula_for = |name: &str| {
            let mut formulas = mode
                .settings
                .values_named("PLUSCOST")
                .filter_map(|value| mode.settings.text(value).split_once('|'));
            formulas.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, formula)| formula)
        };
        let term = |name: &str| match name {
            "PLUS" => Some(plus as f32),
            "ALTPLUS" => Some(other_plus as f32),
            "BASECOST" => Some(self.item.own.number("COST").unwrap_or(0.0) as f32),
            "BASEQTY" => Some(self.quantity() as f32),
            _ => None,
        };
        let formula = self.item.types(true).into_iter().chain(["ANY"]).find_map(formula_for);
        formula.map_or(0.0, |formula| evaluate(formula, &term).value.into())
    }

    /// In a body slot every doubling modifier but the dearest is charged again. With no slot, all are.
    fn surcharge(&self, doubled: f64, mut prices: Vec<f64>) -> f64 {
        let is_any = |types: &[&str]| types.iter().any(|name| self.has_types(name, true));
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
        let base = self.own_number("weight", "WT");
        let factor = |name| Some(self.weight_bonus(name)).filter(|total| total.abs() > 1e-4).unwrap_or(1.0);
        let extra = self.item.extra_weight;
        if extra != 0.0 {
            self.record("weight", extra, "_WEIGHTADD".to_owned(), None);
        }
        base * factor("WEIGHTMULT") / factor("WEIGHTDIV") + self.weight_bonus("WEIGHTADD") + extra
    }

    fn weight_bonus(&self, name: &str) -> f64 {
        let holders = self.item.head(true).map(|attached| (&attached.eqmod, &attached.choices[..]));
        let mut amounts = Vec::new();
        for (holder, choices) in [(&self.item.own, &[][..])].into_iter().chain(holders) {
            for (value, place) in holder.placed_values("BONUS") {
                for bonus in Bonus::all("EQM", value, choices)
                    .into_iter()
                    .filter(|bonus| bonus.names.iter().any(|own| own == name))
                {
                    let Some(amount) = self.amount(&bonus) else { continue };
                    self.record(
                        "weight",
                        amount,
                        format!("{} BONUS:{value}", holder.object.key),
                        Some(place.clone()),
                    );
                    amounts.push((bonus.stacking_type, amount));
                }
            }
        }
        bonus::stack(amounts.iter().map(|(kind, amount)| (kind.as_deref(), *amount)), |kind| {
            self.stacks(kind)
        })
    }

    /// Whether the game mode lets bonuses of this type add up.
    pub(super) fn stacks(&self, kind: &str) -> bool {
        self.item.world.unit.mode.iter().any(|mode| {
            let mut listed = mode
                .settings
                .values_named("BONUSSTACKS")
                .flat_map(|value| mode.settings.text(value).split('.'));
            listed.any(|own| own.eq_ignore_ascii_case(kind))
        })
    }

    fn own_number(&self, of: &str, tag: &'static str) -> f64 {
        self.step(of, self.item.own.number(tag).unwrap_or(0.0), &self.item.own, tag)
    }

    fn step(&self, of: &str, amount: f64, holder: &Resolved, tag: &'static str) -> f64 {
        match holder.placed_values(tag).last() {
            Some((value, place)) if amount != 0.0 => {
                self.record(of, amount, format!("{} {tag}:{value}", holder.object.key), Some(place))
            }
            _ => amount,
        }
    }

    fn unless_zero(&self, amount: f64, reason: &str) -> f64 {
        if amount == 0.0 { 0.0 } else { self.record("cost", amount, reason.to_owned(), None) }
    }
}

fn doubles(eqmod: &Resolved) -> bool {
    if let Some(flag) = eqmod.flag("COSTDOUBLE") {
        return flag;
    }
    let needs_enhancement = |(name, value): (&str, &str)| {
        let needed = value.strip_prefix("1,").and_then(|item| argument(item, "EQMODTYPE"));
        name.ends_with("PRETYPE")
            && needed.is_some_and(|kind| kind.eq_ignore_ascii_case("MagicalEnhancement"))
    };
    !eqmod.has_type("MagicalEnhancement")
        && !eqmod.has_type("BaseMaterial")
        && (eqmod
            .values("ITYPE")
            .flat_map(|value| value.split('.'))
            .any(|kind| kind.eq_ignore_ascii_case("Magic"))
            || eqmod.prerequisites().filter_map(|text| text.split_once(':')).any(needs_enhancement))
}
