//! The values that a file may leave unsaid.

use super::{Body, Entry, TraitCost, value};
use crate::ir::{Decimal, Parsed};

impl Entry {
    /// Spells them out, so that the evaluator and readers of the JSON need not know them.
    pub fn fill_in_implied_values(&mut self) {
        let zero = Decimal::default();
        if let Body::Quirk(quirk) = &mut self.body {
            quirk.cost.get_or_insert(Parsed::Value(TraitCost { first: (-1).into(), per_level: None }));
        }
        match &mut self.body {
            Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => {
                own.levels.get_or_insert(Parsed::Value(1));
                if let Some(Parsed::Value(cost)) = &mut own.cost {
                    cost.per_level.get_or_insert(zero);
                }
            }
            Body::Skill(own) | Body::Spell(own) => {
                if let Some(Parsed::Value(difficulty)) = &mut own.difficulty {
                    difficulty.attribute = difficulty.attribute.or(difficulty.code.usual_attribute());
                }
            }
            Body::Equipment(own) => {
                if let Some(Parsed::Value(price)) = &mut own.price {
                    price.weight.get_or_insert(zero);
                }
            }
            Body::Package(own) => {
                if let Some(Parsed::Value(cost)) = &mut own.cost {
                    cost.dollars.get_or_insert(zero);
                }
            }
            Body::Bonus | Body::Counter | Body::Modifier { .. } | Body::List { .. } => {}
        }
    }

    /// Takes out those that a canonical file does not write.
    pub fn leave_out_implied_values(&mut self) {
        match &mut self.body {
            Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => {
                let per_level = value(&own.cost).and_then(|cost| cost.per_level).unwrap_or_default();
                if own.levels == Some(Parsed::Value(1)) && per_level.value() == 0.0 {
                    own.levels = None;
                }
            }
            Body::Skill(own) | Body::Spell(own) => {
                if let Some(Parsed::Value(difficulty)) = &mut own.difficulty
                    && difficulty.attribute == difficulty.code.usual_attribute()
                {
                    difficulty.attribute = None;
                }
            }
            _ => {}
        }
    }
}
