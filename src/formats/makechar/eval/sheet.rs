//! A character with every number worked out.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::body::{Attributes, Body, Gear};
use super::bonuses::{Bonuses, Explanation, Ledger, exact, number};
use super::catalog::Catalog;
use super::file::{CharacterFile, Section};
use super::holdings::{self, Holding, ILLEGAL_CHOICE, UNKNOWN_CHOICE};
use super::needs::{Judge, Unmet};
use super::skills::{self, Trainer, Training};
use super::tables::attribute_cost;
use super::weapons::Arms;
use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::ir::{self, Attribute, DefinitionId, Kind, value};
use crate::formats::makechar::rules::examples::{character, data};
use crate::ir::Decimal;

pub(super) const RULES: &[&Rule] = &[&OVER_BUDGET];

pub(super) static OVER_BUDGET: Rule = Rule {
    name: "over-budget",
    severity: Severity::Error,
    summary: "A character costs more points or dollars than its file allows.",
    why: "Leave out `points` or `dollars` for no limit. Carrying more than the extra heavy limit is a warning.",
    bad: character!("points = 4\ntraits = [\"Grit\"]\n"),
    good: character!("points = 5\ntraits = [\"Grit\"]\n"),
};

/// A skill may feed a bonus that raises a skill. Real chains have one link.
const MAX_FEEDING_ROUNDS: usize = 8;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharSheet")]
pub(crate) struct Sheet {
    pub name: String,
    pub(super) genre: String,
    pub points: Decimal,
    /// By what they were spent on.
    pub(super) spent: BTreeMap<&'static str, Decimal>,
    /// The part of `points` that pays for what packages give.
    pub(super) points_given_by_packages: Decimal,
    pub(super) dollars: Decimal,
    pub(super) weight: Decimal,
    pub(super) attributes: Attributes,
    #[serde(flatten)]
    pub(super) body: Body,
    /// Packages, traits, skills, spells and equipment.
    pub entries: Vec<Line>,
    pub(super) bonuses: BTreeMap<String, Decimal>,
    pub(super) counters: BTreeMap<String, usize>,
    pub(super) unconfirmed: Vec<String>,
    pub explanations: Vec<Explanation>,
    /// Of parries, blocks, punches and kicks.
    pub combat_explanations: Vec<Explanation>,
    /// Before their bonuses.
    #[serde(skip)]
    pub bought_attributes: Attributes,
    #[serde(skip)]
    pub(super) unmet: Vec<Unmet>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharLine")]
pub(crate) struct Line {
    pub kind: Kind,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<i32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub at_default: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quantity: Option<i32>,
    pub points: Decimal,
    pub dollars: Decimal,
    pub weight: Decimal,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given_by: Option<String>,
    #[serde(skip)]
    package_points: f64,
    #[serde(skip)]
    pub entity: DefinitionId,
    #[serde(skip)]
    pub modifier_ids: Vec<DefinitionId>,
    #[serde(skip)]
    pub relative_level: Option<i32>,
    #[serde(skip)]
    pub specialty: Option<String>,
    #[serde(skip)]
    pub tl: Option<i32>,
}

impl Sheet {
    pub fn new(catalog: &Catalog, file: &CharacterFile, reporter: &mut Reporter) -> Self {
        let (bought, holdings) =
            (bought_attributes(file, reporter), holdings::gather(catalog, file, reporter));
        let (mut ledger, mut unfed) = (Ledger::default(), Bonuses::default());
        let own: Vec<Bonuses> = holdings.iter().map(|holding| holding.apply(&mut unfed)).collect();
        let bonuses = fed(catalog, bought, &holdings, &unfed, &mut ledger);
        let attributes = bought.with(&bonuses, &mut ledger);
        let mut trainer = Trainer::new(catalog, &attributes, &bonuses);
        let training = trainer.train_all(&holdings);
        let learnt = Judge { trainer: &trainer, holdings: &holdings }.check(&training, reporter);
        let mut entries = Vec::new();
        let (mut gear, mut known) = (Vec::new(), Vec::new());
        for ((holding, own), training) in holdings.iter().zip(&own).zip(&training) {
            entries.push(line(holding, own, training, &mut ledger));
            if let Some(fault) = training.fault {
                reporter.add(
                    &ILLEGAL_CHOICE,
                    holding.span,
                    format!("{} {fault}", Quoted(holding.entity.name())),
                );
            }
            if let Some(arms) = Arms::of(holding.entity) {
                gear.push(Gear { holding, own, arms });
            }
            if let Some(level) = training.level.filter(|_| training.is_known) {
                known.push((holding.entity, level));
            }
        }
        let (spent, points) = points(bought, &entries, &mut ledger);
        let mut total = |name: &str, part: fn(&Line) -> Decimal| {
            let lines = || entries.iter().filter(|line| part(line).value() != 0.0);
            let steps = lines().map(|line| format!("{} for {}", part(line), line.name)).collect();
            ledger.record(name, number(lines().map(|line| part(line).value()).sum()), steps)
        };
        let (dollars, weight) = (total("Dollars", |line| line.dollars), total("Weight", |line| line.weight));
        let body = Body::new(&trainer, &gear, &known, weight.value(), &mut ledger);
        let mut totals = BTreeMap::new();
        for &name in bonuses.0.keys().filter(|name| bonuses.total(name) != 0.0) {
            let total = ledger.record(name, number(bonuses.total(name)), bonuses.steps(name));
            totals.insert(name.to_owned(), total);
        }
        let mut counters = BTreeMap::new();
        for (name, raisers) in learnt.counters {
            let steps = raisers.iter().map(|raiser| format!("+1 for {raiser}")).collect();
            let count = ledger.record(&name, raisers.len(), steps);
            counters.insert(name, count);
        }
        let sheet = Self {
            name: file.name.clone(),
            genre: catalog.genre.name.to_string(),
            points,
            spent,
            points_given_by_packages: number(entries.iter().map(|line| line.package_points).sum()),
            dollars,
            weight,
            attributes,
            body,
            entries,
            bonuses: totals,
            counters,
            unconfirmed: ledger.unconfirmed,
            explanations: ledger.explanations,
            combat_explanations: ledger.combat_explanations,
            bought_attributes: bought,
            unmet: learnt.unmet,
        };
        sheet.check_limits(file, reporter);
        sheet
    }

    fn check_limits(&self, file: &CharacterFile, reporter: &mut Reporter) {
        for (budget, spent, unit) in
            [(file.points, self.points, "points"), (file.dollars, self.dollars, "dollars")]
        {
            if let Some(budget) = budget.filter(|budget| spent.value() > **budget) {
                reporter.add(
                    &OVER_BUDGET,
                    budget.span,
                    format!("the character costs {spent} {unit}, and may cost {}", *budget),
                );
            }
        }
        let [.., most] = self.body.load_limits;
        if let Some(last) = file.equipment.last().or(file.packages.last())
            && self.weight > most
        {
            let message =
                format!("the equipment weighs {} lb, and the character can carry {most}", self.weight);
            reporter.add(&OVER_BUDGET, last.name_span(), message).with_severity(Severity::Warning);
        }
        if let Some(attribute) =
            Attribute::ALL.iter().find(|&&attribute| self.attributes.score(attribute) < 1)
        {
            let span = file.attributes.get(attribute.spelling()).map_or(file.genre.span, |score| score.span);
            let message = format!(
                "{} comes to {}, and must be at least 1",
                attribute.spelling(),
                self.attributes.score(*attribute)
            );
            reporter.add(&ILLEGAL_CHOICE, span, message);
        }
    }
}

fn bought_attributes(file: &CharacterFile, reporter: &mut Reporter) -> Attributes {
    for (name, score) in file.attributes.iter().filter(|(name, _)| Attribute::in_any_case(name).is_none()) {
        reporter.add(
            &UNKNOWN_CHOICE,
            score.span,
            format!("{} is not `ST`, `DX`, `IQ` or `HT`", Quoted(name)),
        );
    }
    let score = |attribute: Attribute| {
        file.attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(attribute.spelling()))
    };
    Attributes::from_fn(|attribute| score(attribute).map_or(10, |(_, score)| **score))
}

/// The bonuses, with what skills feed into them.
fn fed<'a>(
    catalog: &'a Catalog,
    bought: Attributes,
    holdings: &[Holding<'a>],
    unfed: &Bonuses<'a>,
    ledger: &mut Ledger,
) -> Bonuses<'a> {
    let mut bonuses = unfed.clone();
    if holdings.iter().filter_map(|holding| holding.entity.as_skill()).all(|skill| skill.feeds.is_empty()) {
        return bonuses;
    }
    for _ in 0..MAX_FEEDING_ROUNDS {
        let (attributes, mut next) = (bought.with(&bonuses, &mut Ledger::default()), unfed.clone());
        skills::feed(holdings, &Trainer::new(catalog, &attributes, &bonuses).train_all(holdings), &mut next);
        if std::mem::replace(&mut bonuses, next) == bonuses {
            return bonuses;
        }
    }
    ledger.unconfirmed.push(format!(
        "skills keep raising each other through bonuses, and were stopped after {MAX_FEEDING_ROUNDS} rounds"
    ));
    bonuses
}

fn points(
    bought: Attributes,
    entries: &[Line],
    ledger: &mut Ledger,
) -> (BTreeMap<&'static str, Decimal>, Decimal) {
    let scores = Attribute::ALL.iter().map(|&attribute| {
        let score = bought.score(attribute);
        ("attributes", format!("{} {score}", attribute.spelling()), attribute_cost(score))
    });
    let bought = entries.iter().filter(|line| line.points.value() != 0.0).map(|line| {
        let heading = match line.kind {
            Kind::Advantage => "advantages",
            Kind::Disadvantage => "disadvantages",
            Kind::Quirk => "quirks",
            kind => Section::of(kind).map_or("other", Section::key),
        };
        (heading, line.name.clone(), line.points.value())
    });
    let (mut spent, mut steps) = (BTreeMap::new(), Vec::new());
    for (heading, name, points) in scores.chain(bought) {
        *spent.entry(heading).or_insert(0.0) += points;
        steps.push(format!("{} for {name}", exact(points)));
    }
    let total = ledger.record("Points", number(spent.values().sum()), steps);
    (spent.into_iter().map(|(heading, points)| (heading, number(points))).collect(), total)
}

/// Modified once, to the nearest multiple of `unit`, with ties upward.
fn modified(points: f64, unit: f64, own: &Bonuses, steps: &mut Vec<String>) -> f64 {
    (exact(own.applied(points, &["Point Cost"], steps) / unit) + 0.5).floor() * unit
}

fn line(holding: &Holding, own: &Bonuses, training: &Training, ledger: &mut Ledger) -> Line {
    let (name, amount, mut steps) = (holding.title(), holding.amount(), Vec::new());
    let mut line = Line {
        kind: holding.entity.kind(),
        name: name.clone(),
        level: None,
        at_default: false,
        quantity: None,
        points: Decimal::default(),
        dollars: Decimal::default(),
        weight: Decimal::default(),
        modifiers: holding.modifiers.iter().map(|modifier| modifier.name().to_owned()).collect(),
        given_by: holding.giver.map(|giver| giver.name().to_owned()),
        package_points: 0.0,
        entity: holding.entity.id,
        modifier_ids: holding.modifiers.iter().map(|modifier| modifier.id).collect(),
        relative_level: training.relative_level,
        specialty: holding.choice.and_then(|choice| Some(choice.specialty.as_ref()?.value.clone())),
        tl: holding.choice.and_then(|choice| Some(choice.tl?.value)),
    };
    let paid = if holding.free.is_some() { 0.0 } else { 1.0 };
    if let Some(giver) = holding.giver
        && holding.free.is_some()
        && holding.entity.as_skill().is_none()
    {
        steps.push(format!("given free by {}", giver.name()));
    }
    let shown = match &holding.entity.entry.body {
        ir::Body::Skill(_) | ir::Body::Spell(_) => {
            steps.clone_from(&training.steps);
            (line.level, line.at_default) = (training.level, !training.is_known && training.level.is_some());
            (line.points, line.package_points) =
                (number(modified(training.points, 0.5, own, &mut steps)), training.package_points);
            if let Some(doubt) = training.doubt {
                ledger.unconfirmed.push(format!("{name}: {doubt}"));
            }
            line.level.map_or("no level".to_owned(), |level| level.to_string())
        }
        ir::Body::Equipment(item) => {
            let (cost, weight) = value(&item.price)
                .map(|price| (price.cost, price.weight.unwrap_or_default()))
                .unwrap_or_default();
            steps.push(format!("{amount} at ${cost} and {weight} lb each"));
            let mut each = |base: Decimal, name| {
                own.applied(base.value(), &[name], &mut steps).max(0.0) * f64::from(amount)
            };
            (line.dollars, line.weight) =
                (number(each(cost, "$ Cost") * paid), number(each(weight, "Weight Bonus")));
            line.quantity = Some(amount);
            format!("${}, {} lb", line.dollars, line.weight)
        }
        ir::Body::Package(package) => {
            let (points, dollars) = value(&package.cost)
                .map(|cost| (cost.points, cost.dollars.unwrap_or_default()))
                .unwrap_or_default();
            steps.push(format!("{points} points and ${dollars} on top of what it gives"));
            (line.points, line.dollars) = (number(points.value() * paid), number(dollars.value() * paid));
            line.package_points = if holding.choice.is_none() { line.points.value() } else { 0.0 };
            format!("{} points", line.points)
        }
        _ => {
            let cost = holding.entity.as_trait().and_then(|own| value(&own.cost));
            let (first, further) =
                cost.map(|cost| (cost.first, cost.per_level.unwrap_or_default())).unwrap_or_default();
            let at = |level: Option<i32>| {
                level.map_or(0.0, |level| first.value() + f64::from(level.max(1) - 1) * further.value())
            };
            steps.push(if amount > 1 {
                format!("{first} for the first level, and {further} for each of {} more", amount - 1)
            } else {
                format!("{first} as listed")
            });
            line.points = number(modified(at(Some(amount)) - at(holding.free), 1.0, own, &mut steps));
            (line.level, line.package_points) = (Some(amount), at(holding.granted) - at(holding.free));
            format!("{} points", line.points)
        }
    };
    ledger.record(name, shown, steps);
    line
}
