//! Load and movement.

use super::Character;
use super::holdings::Role;
use super::numbers::Quantity;
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::FieldRef;

/// By the value of [`Quantity::Load`].
pub(super) const LOADS: [&str; 4] = ["Light", "Medium", "Heavy", "Overload"];
/// The house rule that lets load and armor hinder.
const ENCUMBRANCE_RULE: &str = "SYS_LDPACSK";

impl<'a> Character<'a> {
    /// The game mode's `ENCUMBRANCE` line for a load.
    fn load_category(&self, load: usize) -> Option<&'a Value> {
        let is_named = |category: &&Value| {
            category
                .member("name")
                .and_then(Value::text)
                .zip(LOADS.get(load))
                .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        self.game.mode_fields(Context::Load, TagId::ENCUMBRANCE).filter_map(FieldRef::value).rfind(is_named)
    }

    pub(super) fn load(&self) -> f64 {
        if !self.game.has_rule(ENCUMBRANCE_RULE) {
            return 0.0;
        }
        let (weight, most) = (self.read(&Quantity::Weight), self.without_steps(|| self.heaviest_load()));
        let fits = |&load: &usize| {
            let share = self.load_category(load).and_then(|category| category.member("multiplier")?.text());
            // PCGen holds a share such as 1/3 as a 32-bit float, which is a little more.
            share.is_some_and(|share| weight / most <= self.text_formula(share))
        };
        let load = (0..LOADS.len() - 1).find(fits).unwrap_or(LOADS.len() - 1);
        self.step(load as f64, || format!("it carries {weight}, and can carry {most}"))
    }

    fn heaviest_load(&self) -> f64 {
        let number = |value: &Value, key| value.member(key).and_then(Value::number);
        let rows = self.game.mode_fields(Context::Load, TagId::LOAD).filter_map(FieldRef::value);
        let table = Vec::from_iter(rows.filter_map(|row| number(row, "strength").zip(number(row, "weight"))));
        let setting = |tag| self.game.setting(Context::Load, tag);
        let step = setting(TagId::LOADMULTSTEP).and_then(Value::number).unwrap_or(10.0);
        let last = table.iter().map(|row| row.0).fold(0.0, f64::max);
        let score = self.variable_named("LOADSCORE").unwrap_or(0.0).trunc();
        let steps_beyond = ((score - last) / step).ceil().max(0.0);
        let reached = table.iter().filter(|row| row.0 <= score - steps_beyond * step);
        let weight = reached.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |row| row.1)
            * setting(TagId::LOADMULT).and_then(Value::number).unwrap_or(0.0).powf(steps_beyond);

        let size = self.size_object().map_or("", |size| size.key);
        let mut sizes = self.game.mode_fields(Context::Load, TagId::SIZEMULT).filter_map(FieldRef::value);
        let own = sizes.rfind(|row| {
            row.member("size").and_then(Value::text).is_some_and(|key| key.eq_ignore_ascii_case(size))
        });
        let factor = own.and_then(|row| number(row, "multiplier")).unwrap_or(1.0)
            + self.total(BonusKind::LOADMULT, "TYPE.SIZE");
        match setting(TagId::MODIFIER).and_then(Value::text) {
            Some(formula) => {
                self.text_formula(&formula.replace("$$SCORE$$", &(weight * factor).to_string())).trunc()
            }
            None => weight * factor,
        }
    }

    /// What the load takes from skills that armor hinders.
    pub(super) fn load_penalty(&self) -> f64 {
        let category = self.load_category((self.read(&Quantity::Load) as usize).min(2));
        category.and_then(|category| category.member("check_penalty")?.number()).unwrap_or(0.0)
    }

    /// Each kind of movement with its speed before bonuses, and the field that gives it. A race without `MOVE` has none.
    pub(super) fn base_speeds(&self) -> Vec<(String, f64, Option<FieldRef<'a>>)> {
        let mut speeds: Vec<(String, f64, Option<FieldRef>)> = Vec::new();
        if !self.held.with_role(Role::Race).any(|race| race.parts.tagged(TagId::MOVE).next().is_some()) {
            return speeds;
        }
        let position = |speeds: &[(String, _, _)], name: &str| {
            speeds.iter().position(|own| own.0.eq_ignore_ascii_case(name))
        };
        let set = |speeds: &mut Vec<_>, name: &str, speed, at, replaces: &dyn Fn(f64) -> bool| match position(
            speeds, name,
        )
        .and_then(|index| speeds.get_mut(index))
        {
            Some((_, old, old_at)) if replaces(*old) => (*old, *old_at) = (speed, at),
            Some(_) => {}
            None => speeds.push((name.to_owned(), speed, at)),
        };
        for (_, field) in self.held.tagged(TagId::MOVE) {
            for given in field.value.items_of("speeds") {
                if let (Some(name), Some(speed)) = (
                    given.member("movement").and_then(Value::text),
                    given.member("speed").and_then(Value::number),
                ) {
                    set(&mut speeds, name, speed, Some(field.at), &|old| speed > old);
                }
            }
        }
        for (_, field) in self.held.tagged(TagId::MOVECLONE) {
            let [from, to] =
                ["from", "to"].map(|key| field.value.member(key).and_then(Value::text).unwrap_or_default());
            let original = position(&speeds, from).and_then(|index| speeds.get(index)).map(|own| own.1);
            let (Some(original), Some(change)) = (original, field.value.member("change")) else { continue };
            let number = |key| change.member(key).and_then(Value::number).unwrap_or(1.0);
            let speed = original * number("multiply") / number("divide") + change.number().unwrap_or(0.0);
            set(&mut speeds, to, speed, Some(field.at), &|_| true);
        }
        for target in self.bonuses.targets(BonusKind::MOVEADD) {
            let name = target.strip_prefix("TYPE.").unwrap_or(target);
            if let Some((first, rest)) = name.split_at_checked(1).filter(|_| name != "ALL") {
                set(&mut speeds, &format!("{first}{}", rest.to_lowercase()), 0.0, None, &|_| false);
            }
        }
        speeds
    }

    pub(super) fn speed(&self, movement: &str) -> f64 {
        let Some((_, base, at)) =
            self.base_speeds().into_iter().find(|own| own.0.eq_ignore_ascii_case(movement))
        else {
            return 0.0;
        };
        let total = |kind| self.total(kind, &format!("TYPE.{movement}")) + self.total(kind, "TYPE.ALL");
        let mut speed = at.map_or(base, |at| self.step_at(base, at)) + total(BonusKind::MOVEADD);
        let factor = self.without_steps(|| total(BonusKind::MOVEMULT));
        if factor > 0.0 {
            speed += self.step((speed * factor).trunc() - speed, || {
                format!("BONUS:MOVEMULT multiplies it by {factor}")
            });
        }
        speed += total(BonusKind::POSTMOVEADD).max(0.0);
        let hindered = self.speed_in_armor(speed).min(self.speed_under_load(speed));
        speed + self.step(hindered - speed, || "armor or load".to_owned())
    }

    /// The heaviest load, or armor, that an `UNENCUMBEREDMOVE` lets it ignore.
    fn ignored(&self, ending: &str) -> usize {
        let words = self
            .held
            .tagged(TagId::UNENCUMBEREDMOVE)
            .flat_map(|(_, field)| field.value.items())
            .filter_map(Value::text);
        let weight_of = |word: &str| {
            let is_meant = |load: &&str| {
                word.eq_ignore_ascii_case(&format!("{load}{ending}"))
                    || ending == "Load" && word.eq_ignore_ascii_case(load)
            };
            LOADS.iter().position(is_meant)
        };
        words.filter_map(weight_of).max().unwrap_or(0)
    }

    fn speed_in_armor(&self, speed: f64) -> f64 {
        let ignored = self.ignored("Armor");
        let hinders = self
            .equipped()
            .filter(|gear| gear.has_type("Armor") && !gear.has_type("Shield"))
            .any(|gear| gear.has_type("Heavy") && ignored < 2 || gear.has_type("Medium") && ignored < 1);
        if hinders && self.game.has_rule(ENCUMBRANCE_RULE) { slowed(speed) } else { speed }
    }

    fn speed_under_load(&self, speed: f64) -> f64 {
        let load = self.read(&Quantity::Load) as usize;
        if load <= self.ignored("Load") {
            return speed;
        }
        match self.load_category(load).and_then(|category| category.member("movement")?.text()) {
            Some(formula) if !formula.is_empty() => {
                self.text_formula(&formula.replace("$$MOVE$$", &speed.floor().to_string()))
            }
            _ if load == LOADS.len() - 1 => 0.0,
            _ => slowed(speed),
        }
    }
}

/// Two thirds, in steps of five feet.
fn slowed(speed: f64) -> f64 {
    if speed == 5.0 || speed == 10.0 { 5.0 } else { (speed / 15.0).floor() * 10.0 + speed.trunc() % 15.0 }
}
