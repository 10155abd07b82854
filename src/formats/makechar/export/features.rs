//! Effects on bonuses, as GCS's features.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Converter, Row, is};
use crate::formats::makechar::eval::catalog::{Catalog, Entity};
use crate::formats::makechar::ir::{Effect, Kind, Operation, Sign, values};
use crate::ir::Decimal;

pub(super) type Receivers<'a> = BTreeMap<&'a str, BTreeSet<bool>>;

const WHOLE_BODY: [&str; 11] =
    ["skull", "face", "eye", "neck", "torso", "vitals", "groin", "arm", "hand", "leg", "foot"];

/// For each bonus that skills receive, whether it is added, taken away, or both.
pub(super) fn receivers(catalog: &Catalog) -> Receivers<'_> {
    let mut all = Receivers::new();
    for receipt in catalog
        .of_kinds(&[Kind::Skill])
        .filter_map(|entity| entity.as_skill())
        .flat_map(|skill| values(&skill.receives))
    {
        all.entry(&receipt.target.name).or_default().insert(receipt.sign == Sign::Plus);
    }
    all
}

pub(super) fn givers(catalog: &Catalog) -> BTreeMap<&str, Vec<(&Entity, f64)>> {
    let mut all: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for entity in catalog.of_kinds(&[Kind::Advantage]) {
        for effect in entity
            .effects()
            .filter(|effect| effect.operation == Operation::Add && effect.amount.value() > 0.0)
        {
            all.entry(&effect.target.name).or_default().push((entity, effect.amount.value()));
        }
    }
    all
}

/// The tag by which a feature finds the skills that receive a bonus.
pub(super) fn tag(bonus: &str, is_added: bool) -> String {
    super::plain(&if is_added { bonus.to_owned() } else { format!("Less {bonus}") })
}

pub(super) fn written(effect: &Effect) -> String {
    match effect.operation {
        Operation::Add => format!("{:+} {}", effect.amount.value(), effect.target.name),
        Operation::Multiply => format!("*{} {}", effect.amount, effect.target.name),
        Operation::Divide => format!("/{} {}", effect.amount, effect.target.name),
    }
}

fn attribute(bonus: &str) -> Option<&'static [&'static str]> {
    Some(match bonus.strip_suffix(" Bonus")? {
        "ST" => &["st"],
        "DX" => &["dx"],
        "IQ" => &["iq"],
        "HT" => &["ht"],
        "Hit Points" => &["hp"],
        "Fatigue Points" => &["fp"],
        "Will" => &["will"],
        "Vision" => &["vision"],
        "Hearing" => &["hearing"],
        "Smell" => &["taste_smell"],
        "Dodge" => &["dodge"],
        "MoveOnly" => &["basic_move"],
        "Move" => &["basic_move", "dodge"],
        "Active Defense" => &["dodge", "parry", "block"],
        _ => return None,
    })
}

impl Converter<'_> {
    pub(super) fn features<'e>(
        &self,
        effects: impl Iterator<Item = &'e Effect>,
        per_level: bool,
        row: &mut Row,
    ) -> Vec<Value> {
        let mut all = Vec::new();
        for effect in effects {
            let found = if effect.operation == Operation::Add {
                self.targets(&effect.target.name, effect.amount)
            } else {
                Vec::new()
            };
            match (found.is_empty(), effect.operation, &*effect.target.name) {
                (false, ..) => {}
                (_, Operation::Add, "PD Bonus") => row.lose("Passive Defense", written(effect)),
                (_, Operation::Add, _) => row.lose("bonuses that nothing in it reads", written(effect)),
                _ => row.lose("effects that multiply or divide", written(effect)),
            }
            for (mut feature, amount) in found {
                if let Value::Object(members) = &mut feature {
                    members.insert("amount".to_owned(), json!(amount));
                    if per_level {
                        members.insert("per_level".to_owned(), json!(true));
                    }
                }
                all.push(feature);
            }
        }
        all
    }

    fn targets(&self, bonus: &str, amount: Decimal) -> Vec<(Value, Decimal)> {
        let attributes = attribute(bonus)
            .into_iter()
            .flatten()
            .map(|id| json!({"type": "attribute_bonus", "attribute": id}));
        let college = bonus.strip_suffix(" Bonus").filter(|college| self.catalog.is_college(college));
        let other = match (bonus, college) {
            ("DR Bonus", _) => Some(json!({"type": "dr_bonus", "locations": WHOLE_BODY})),
            ("Reaction Bonus", _) => Some(json!({"type": "reaction_bonus", "situation": "from others"})),
            ("Spell Bonus", _) => Some(json!({"type": "spell_bonus", "match": "all_colleges"})),
            (_, Some(college)) => {
                Some(json!({"type": "spell_bonus", "match": "college_name", "name": is(college)}))
            }
            _ => None,
        };
        let skills = self.receivers.get(bonus).into_iter().flatten().map(|&is_added| {
            let feature = json!({
                "type": "skill_bonus",
                "selection_type": "skills_with_name",
                "tags": is(&tag(bonus, is_added)),
            });
            (feature, if is_added { amount } else { amount.negated() })
        });
        attributes.chain(other).map(|feature| (feature, amount)).chain(skills).collect()
    }
}
