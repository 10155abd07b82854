//! The levels and prices of skills, spells and maneuvers.

use foldhash::HashMap;

use super::body::Attributes;
use super::bonuses::{Bonuses, exact, rounded_down};
use super::catalog::{Catalog, Entity};
use super::holdings::Holding;
use super::tables::{Ladder, doubt};
use crate::formats::makechar::ir::{Code, DefinitionId, Feed, Kind, Sign, SkillDefault, values};

const USUAL_CEILING: i32 = 20;
pub(super) const NO_KNOWN_DEFAULT: &str = "is measured from a default, and none of them is known";

#[derive(Clone, Debug, Default)]
pub(super) struct Training {
    /// `None` for a skill with neither points nor a default.
    pub level: Option<i32>,
    /// Points were spent on it, or it was given. Only then does it meet a prerequisite or offer a default.
    pub is_known: bool,
    /// What was bought or given, measured from its attribute or default.
    pub relative_level: Option<i32>,
    pub points: f64,
    /// The part of `points` that a package's give costs.
    pub package_points: f64,
    pub steps: Vec<String>,
    pub doubt: Option<&'static str>,
    pub fault: Option<&'static str>,
}

pub(super) struct Trainer<'a, 'b> {
    pub catalog: &'a Catalog,
    pub attributes: &'b Attributes,
    pub bonuses: &'b Bonuses<'a>,
    /// The best level of each known skill, and which holding has it.
    known: HashMap<DefinitionId, (i32, usize)>,
}

pub(super) fn is_maneuver(entity: &Entity) -> bool {
    entity.difficulty().is_some_and(|difficulty| difficulty.code.usual_attribute().is_none())
}

impl<'a, 'b> Trainer<'a, 'b> {
    pub fn new(catalog: &'a Catalog, attributes: &'b Attributes, bonuses: &'b Bonuses<'a>) -> Self {
        Self { catalog, attributes, bonuses, known: HashMap::default() }
    }

    /// One for each holding; those that are no skill have no level.
    pub fn train_all(&mut self, holdings: &[Holding]) -> Vec<Training> {
        let mut all = vec![Training::default(); holdings.len()];
        // Skills alone, then raised from each other's defaults; then maneuvers, which may rest on maneuvers.
        for are_maneuvers in [false, false, true, true] {
            for (index, (holding, training)) in holdings.iter().zip(&mut all).enumerate() {
                if is_maneuver(holding.entity) == are_maneuvers || (are_maneuvers && !training.is_known) {
                    let before = if training.is_known { training.level } else { None };
                    *training = self.train(holding, index, before).unwrap_or_default();
                }
            }
            self.known.clear();
            for (index, (holding, training)) in holdings.iter().zip(&all).enumerate() {
                if !training.is_known {
                    continue;
                }
                let best = self.known.entry(holding.entity.id).or_insert((i32::MIN, index));
                if let Some(level) = training.level
                    && level > best.0
                {
                    *best = (level, index);
                }
            }
        }
        all
    }

    pub fn known_level(&self, entity: &Entity) -> Option<i32> {
        self.known.get(&entity.id).map(|&(level, _)| level)
    }

    /// The level at which a thing can be used, learnt or not.
    pub fn usable_level(&self, entity: &Entity) -> Option<i32> {
        if let Some(level) = self.known_level(entity) {
            return Some(level);
        }
        let default = self.best_default(entity, |_| true)?;
        let bonus: f64 = self.received(entity).iter().map(|(_, amount)| amount).sum();
        Some(rounded_down(f64::from(default.level) + bonus))
    }

    fn received(&self, entity: &Entity) -> Vec<(String, f64)> {
        let listed = entity.as_skill().into_iter().flat_map(|skill| values(&skill.receives));
        let mut names: Vec<(String, Sign)> =
            listed.map(|receipt| (receipt.target.name.to_string(), receipt.sign)).collect();
        for name in ["Spell Bonus".to_owned(), format!("{} Bonus", entity.category)] {
            if entity.kind() == Kind::Spell && names.iter().all(|(own, _)| *own != name) {
                names.push((name, Sign::Plus));
            }
        }
        let mut received = Vec::new();
        for (name, sign) in names {
            let total = self.bonuses.total(&name);
            if total != 0.0 {
                received.push((name, if sign == Sign::Plus { total } else { -total }));
            }
        }
        received
    }

    fn best_default(&self, entity: &Entity, may_use: impl Fn((i32, usize)) -> bool) -> Option<Fallback> {
        let own = self.received(entity);
        let from = |default: &SkillDefault| {
            let (score, ceiling, is_skill) = match self.catalog.target(&default.target) {
                Some(source) if source.id == entity.id => return None,
                Some(source) => {
                    let (level, _) = self.known.get(&source.id).copied().filter(|&known| may_use(known))?;
                    // A bonus that both receive counts once.
                    let shared: f64 = self
                        .received(source)
                        .iter()
                        .filter(|bonus| own.contains(bonus))
                        .map(|(_, amount)| amount)
                        .sum();
                    (rounded_down(f64::from(level) - shared), self.catalog.genre.skill_ceiling, true)
                }
                None => (
                    self.attributes.score(default.target.attribute()?),
                    self.catalog.genre.attribute_ceiling,
                    false,
                ),
            };
            let capped = score.min(ceiling.unwrap_or(USUAL_CEILING));
            let (level, change) = adjusted(capped, default);
            let cap = if capped < score { format!(", which counts as {capped}") } else { String::new() };
            let step = format!("default {level} from {}{change}, at {score}{cap}", default.target.name);
            (level > 0).then_some(Fallback { level, is_skill, step })
        };
        values(&entity.as_skill()?.defaults).filter_map(from).max_by_key(|default| default.level)
    }

    /// `before` is its level in the last pass, if it is known.
    fn train(&self, holding: &Holding, index: usize, before: Option<i32>) -> Option<Training> {
        let (entity, code) = (holding.entity, holding.entity.difficulty()?.code);
        // Of two skills that default to each other, only the weaker can lean on the stronger.
        let is_stronger =
            |(level, other): (i32, usize)| before.is_none_or(|own| (level, index) > (own, other));
        let default = self.best_default(entity, |known| is_maneuver(entity) || is_stronger(known));
        let (received, mut out) = (self.received(entity), Training::default());
        let bonus = rounded_down(received.iter().map(|(_, amount)| amount).sum());
        let base = match entity.difficulty()?.attribute {
            Some(attribute) if !is_maneuver(entity) => {
                out.steps.push(format!("{} {}", attribute.spelling(), self.attributes.score(attribute)));
                Some(self.attributes.score(attribute))
            }
            _ => default.as_ref().map(|default| default.level),
        };
        let mut credit = None;
        let mut wanted = None;
        if let Some(base) = base {
            if let Some(level) = holding.choice.and_then(|choice| choice.level) {
                wanted = Some(level.saturating_sub(base).saturating_sub(bonus));
            }
            if let Some(default) = &default {
                if default.is_skill && !is_maneuver(entity) {
                    credit = Some(default.level.saturating_sub(base));
                }
                // Nothing is paid for a level that the default reaches.
                if wanted.is_some_and(|wanted| default.level >= base.saturating_add(wanted)) {
                    wanted = None;
                }
            }
        }
        let relative = self.buy(holding, code, wanted, credit, &mut out);
        let trained = base.zip(relative).map(|(base, relative)| base.saturating_add(relative));
        if let Some(default) = default
            .as_ref()
            .filter(|default| credit.is_some() || is_maneuver(entity) || Some(default.level) > trained)
        {
            out.steps.insert(usize::from(!is_maneuver(entity)), default.step.clone());
        }
        out.steps.extend(received.iter().map(|(name, amount)| format!("{amount:+} from {name}")));
        out.level =
            trained.max(default.map(|default| default.level)).map(|level| level.saturating_add(bonus));
        (out.is_known, out.relative_level) = (trained.is_some(), relative);
        if out.level.is_none() && is_maneuver(entity) {
            out.fault = Some(NO_KNOWN_DEFAULT);
        }
        Some(out)
    }

    /// The level relative to its base. `credit` is the level that another skill's default has reached.
    fn buy(
        &self,
        holding: &Holding,
        code: Code,
        wanted: Option<i32>,
        credit: Option<i32>,
        out: &mut Training,
    ) -> Option<i32> {
        let spent = holding
            .choice
            .and_then(|choice| choice.points)
            .map(|points| exact(*points))
            .filter(|&points| points > 0.0);
        let Some(ladder) = Ladder::of(code) else {
            if spent.is_some() || wanted.is_some() {
                out.fault = Some(if code == Code::ManeuverFixed {
                    "is fixed at its default"
                } else {
                    "has a difficulty whose prices are unknown"
                });
            }
            if code == Code::ManeuverFixed {
                return Some(holding.granted.unwrap_or(0));
            }
            return holding.granted;
        };
        let is_mental = holding.entity.kind() == Kind::Skill && code.spelling().starts_with("M/");
        let factor = self.bonuses.factor("Skill Point Bonus");
        let worth = if is_mental && factor > 0.0 { factor } else { 1.0 };
        let cost = |level: Option<i32>| level.map_or(0.0, |level| ladder.cost(level));
        let price = |value: f64| (exact(value.max(0.0) / worth) * 2.0).ceil() / 2.0;
        out.package_points = price(cost(holding.granted) - cost(holding.free));
        let start = cost(holding.granted.max(credit));
        let bought = match (spent, wanted) {
            (None, Some(level)) if wanted > holding.granted => {
                Some(price(ladder.cost(level) - start).max(0.5))
            }
            _ => spent,
        };
        out.points = out.package_points + bought.unwrap_or_default();
        let relative =
            bought.and_then(|points| ladder.level(exact(start + points * worth))).max(holding.granted);
        if let Some((giver, level)) = holding.giver.zip(holding.granted) {
            out.steps.push(format!("{level:+} given by {}", giver.name()));
        }
        if let Some((points, relative)) = bought.zip(relative) {
            let times = if worth == 1.0 { String::new() } else { format!(", each worth {}", exact(worth)) };
            let on_top = if start > 0.0 {
                format!(" on top of the {start} that its starting level is worth")
            } else {
                String::new()
            };
            out.steps.push(format!("{relative:+} for {points} points at {}{times}{on_top}", code.spelling()));
        } else if bought.is_some() {
            out.fault = Some("costs more than that for its first level");
        }
        if let Some(relative) = relative
            && out.points > 0.0
        {
            out.doubt = doubt(code, relative);
        }
        relative
    }
}

struct Fallback {
    level: i32,
    is_skill: bool,
    step: String,
}

/// The level, and the adjustment as it is written.
pub(super) fn adjusted(score: i32, default: &SkillDefault) -> (i32, String) {
    match (default.adjustment.multiplier, default.adjustment.modifier) {
        (Some(times), _) => (rounded_down(f64::from(score) * times.value()), format!("*{times}")),
        (_, Some(modifier)) => (score.saturating_add(modifier), format!("{modifier:+}")),
        _ => (score, String::new()),
    }
}

/// What a skill at this level adds to the bonus that it feeds.
pub(super) fn share(level: i32, feed: &Feed) -> f64 {
    exact(f64::from(level) / feed.divisor.value()).trunc()
}

/// Each known skill adds a share of its level to the bonuses that it feeds.
pub(super) fn feed<'a>(holdings: &[Holding<'a>], training: &[Training], bonuses: &mut Bonuses<'a>) {
    for (holding, training) in holdings.iter().zip(training) {
        let (Some(skill), Some(level), true) = (holding.entity.as_skill(), training.level, training.is_known)
        else {
            continue;
        };
        for feed in values(&skill.feeds).filter(|feed| feed.divisor.value() != 0.0) {
            let source = format!("{} {level} / {}", holding.entity.name(), feed.divisor);
            bonuses.add(&feed.target.name, share(level, feed), &source);
        }
    }
}
