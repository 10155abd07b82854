//! Picks the combat data out of an equipment description.

use crate::formats::makechar::ir::combat::{Combat, Damage};
use crate::formats::makechar::syntax::combat::{self, Part, Statistic};

/// `None` if the description is all prose.
pub(crate) fn combat_in(description: &str) -> Option<Combat> {
    let mut found = Combat::default();
    let mut is_in_coverage = false;
    for part in combat::parse(description) {
        is_in_coverage = matches!(part.node, Part::Covers(_))
            || is_in_coverage && matches!(part.node, Part::MoreLocations(_));
        match part.node {
            Part::Damage(hits) => {
                let mut hits = hits.into_iter();
                if let Some(hit) = hits.next() {
                    found.damage.push(Damage { hit, also: hits.collect() });
                }
            }
            Part::MaximumDamage(roll) => found.maximum_damage = Some(roll),
            Part::Covers(locations) | Part::MoreLocations(locations) if is_in_coverage => {
                found.covers.push(locations)
            }
            Part::RateOfFire(rate) => found.rate_of_fire = Some(rate),
            Part::Shots(shots) => found.shots = Some(shots),
            Part::Statistic(statistic, value) => {
                let slot = match statistic {
                    Statistic::PassiveDefense => &mut found.passive_defense,
                    Statistic::DamageResistance => &mut found.damage_resistance,
                    Statistic::Accuracy => &mut found.accuracy,
                    Statistic::SnapShot => &mut found.snap_shot,
                    Statistic::HalfDamageRange => &mut found.half_damage_range,
                    Statistic::MaximumRange => &mut found.maximum_range,
                    Statistic::MinimumRange => &mut found.minimum_range,
                    Statistic::Recoil => &mut found.recoil,
                    Statistic::Strength => &mut found.minimum_strength,
                };
                slot.get_or_insert(value);
            }
            Part::Covers(_) | Part::MoreLocations(_) | Part::Prose => {}
        }
    }
    (found != Combat::default()).then_some(found)
}

/// The parts between commas that are not combat data.
pub(crate) fn prose_in(description: &str) -> Vec<&str> {
    let parts = combat::parse(description);
    let prose = parts.iter().filter(|part| matches!(part.node, Part::Prose));
    prose.map(|part| part.span.trimmed(description).of(description)).collect()
}
