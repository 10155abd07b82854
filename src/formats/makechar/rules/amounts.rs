//! Numbers that are well formed, but almost surely not what their author meant.

use foldhash::{HashMap, HashSet};

use super::examples::data;
use crate::diagnostic::{Findings, Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::ir::{Field, Kind, Trait, value};
use crate::formats::makechar::link::{Link, Table, is_statistic_bonus};
use crate::formats::makechar::lower::respell::without_thousands_separator;
use crate::source::Span;

pub(super) const RULES: &[&Rule] =
    &[&POSITIVE_DISADVANTAGE, &FREE_LEVELS, &SPLIT_THOUSANDS, &ABSOLUTE_GIVE, &UNRECEIVED_BONUS];

static POSITIVE_DISADVANTAGE: Rule = Rule {
    name: "positive-disadvantage",
    severity: Severity::Warning,
    summary: "A disadvantage or quirk costs points, where it should give them.",
    why: "MakeChar takes the sign as it is written, for the first level and for each further one. A cost of 1,000 or \
          more is not reported, because real data uses it to put a trait out of reach.",
    bad: data!("type disadvantage\n Seasick; 10/0\n"),
    good: data!("type disadvantage\n Seasick; -10/0\n Undead; 1000/0\n"),
};

static FREE_LEVELS: Rule = Rule {
    name: "free-levels",
    severity: Severity::Warning,
    summary: "A trait has a cost and several levels, but no cost for further levels.",
    why: "The first number pays only for the first level, so the highest level costs the same as the lowest.",
    bad: data!("type advantage\n Hoard; 2; 10 levels\n"),
    good: data!("type advantage\n Hoard; 2/2; 10 levels\n Rank; 0/0; 3 levels\n"),
};

static SPLIT_THOUSANDS: Rule = Rule {
    name: "split-thousands",
    severity: Severity::Warning,
    summary: "A cost such as `2,500` is read as $2 and 500 pounds.",
    why: "The comma parts the cost from the weight. If that is meant, put a blank after it.",
    bad: data!("type equipment\n Barge; ; 2,500\n"),
    good: data!("type equipment\n Barge; ; 2500\n Hay; ; 2, 500\n"),
};

static ABSOLUTE_GIVE: Rule = Rule {
    name: "absolute-give",
    severity: Severity::Warning,
    summary: "A skill is given at `@9` or more, as if that were its level.",
    why: "In prerequisites `@12` is a level. In gives it is added to the attribute, or to a maneuver's default. Real \
          data gives skills from `@-3` to `@8`.",
    bad: data!("type skill\n Rowing; P/E\ntype package\n Bargee; 0/0; ; Rowing@12\n"),
    good: data!(
        "type skill\n Rowing; P/E\n Racing; P/H; ; Rowing@12\ntype package\n Bargee; 0/0; ; Rowing@2\n"
    ),
};

static UNRECEIVED_BONUS: Rule = Rule {
    name: "unreceived-bonus",
    severity: Severity::Warning,
    summary: "A bonus is named after a skill and is raised, but nothing reads it.",
    why: "The name does not connect them. A skill gets only the bonuses in its fifth field.",
    bad: data!(
        "type bonus\n Rowing Bonus\ntype skill\n Rowing; P/E\ntype advantage\n Long Arms; 5/0; ; +1 Rowing Bonus\n"
    ),
    good: data!(
        "type bonus\n Rowing Bonus\ntype skill\n Rowing; P/E; ; ; +Rowing Bonus\n",
        "type advantage\n Long Arms; 5/0; ; +1 Rowing Bonus\n"
    ),
};

const PROHIBITIVE_COST: f64 = 1000.0;
const LEAST_ABSOLUTE_LEVEL: i32 = 9;
const AVERAGE_SCORE: i32 = 10;

/// `span` is that of the cost.
pub(crate) fn check_trait_cost(name: &str, kind: Kind, own: &Trait, span: Span, reporter: &mut Reporter) {
    let Some(cost) = value(&own.cost) else { return };
    let (first, further) = (cost.first.value(), cost.per_level.unwrap_or_default().value());
    if kind != Kind::Advantage && first < PROHIBITIVE_COST && (first > 0.0 || further > 0.0) {
        let which = if first > 0.0 { "" } else { " for each further level" };
        let message =
            format!("the {} {} costs points{which}, because a minus is missing", kind.word(), Quoted(name));
        let negative = |points: f64| 0.0 - points.abs();
        let meant = match cost.per_level {
            Some(_) => format!("{}/{}", negative(first), negative(further)),
            None => negative(first).to_string(),
        };
        reporter
            .add(&POSITIVE_DISADVANTAGE, span, message)
            .with_help(format!("write `{meant}`"))
            .with_guess(span, meant);
    } else if first != 0.0 && further == 0.0 && value(&own.levels).is_some_and(|&levels| levels > 1) {
        let message = format!("{} has no cost for further levels, so they are free", Quoted(name));
        reporter
            .add(&FREE_LEVELS, span, message)
            .with_help(format!("write `{first}/{first}` if each level costs the same"))
            .with_guess(span, format!("{first}/{first}"));
    }
}

/// For a price that could be read.
pub(crate) fn check_price(text: &str, span: Span, reporter: &mut Reporter) {
    let Some((cost, weight)) = text.split_once(',') else { return };
    // Real data has `870,127` for a heavy weapon.
    if (cost.len() < 3 || weight.starts_with('0'))
        && let Some(meant) = without_thousands_separator(text)
    {
        let message = format!("{} is read as ${cost} and {weight} lb", Quoted(text));
        reporter
            .add(&SPLIT_THOUSANDS, span, message)
            .with_help(format!("write `{meant}`, or `{cost}, {weight}` if that is meant"))
            .with_guess(span, meant);
    }
}

pub(super) fn check(table: &Table, findings: &mut Findings) {
    let (mut raised, mut read) = (HashMap::default(), HashSet::default());
    for link in table.links() {
        let owner = &table[link.from];
        match (link.field, link.kind()) {
            (Field::Gives, Some(Kind::Skill | Kind::Spell)) if !owner.is_reloaded => {
                check_give(table, link, findings)
            }
            (Field::Effects | Field::Feeds, Some(Kind::Bonus)) if !owner.is_replaced => {
                raised.entry(&*link.name).or_insert(link);
            }
            // A use in the wrong field, or in an entry that is replaced, shows that the author knows the rule.
            (_, Some(Kind::Bonus) | None) => {
                read.insert(link.name.trim_start_matches(['+', '-', ' ']));
            }
            _ => {}
        }
    }
    for (name, link) in raised {
        if !read.contains(name) && !is_statistic_bonus(name) {
            check_unread_bonus(table, link, findings);
        }
    }
}

fn check_give(table: &Table, link: &Link, findings: &mut Findings) {
    let Some(level) = link.level.filter(|&level| level >= LEAST_ABSOLUTE_LEVEL) else { return };
    let Some(skill) = link.definition().and_then(|id| table[id].entry.as_skill()) else { return };
    let base = match value(&skill.difficulty) {
        Some(own) => own
            .code
            .usual_attribute()
            .map_or("its default", |usual| own.attribute.unwrap_or(usual).spelling()),
        None => "its attribute",
    };
    let written = format!("{}@{level}", link.name);
    let message = format!("{} gives the skill at {base}+{level}, and not at level {level}", Quoted(&written));
    findings
        .add(&ABSOLUTE_GIVE, table.place_of(link), message)
        .with_help(format!("`@{}` is level {level} where {base} is {AVERAGE_SCORE}", level - AVERAGE_SCORE));
}

fn check_unread_bonus(table: &Table, link: &Link, findings: &mut Findings) {
    let Some(name) = link.name.strip_suffix(" Bonus") else { return };
    let Some(id) = table.names.of_kind(name, Kind::Skill).and_then(|meaning| meaning.definition()) else {
        return;
    };
    let entry = &table[id].entry;
    let is_unreadable =
        entry.as_skill().is_some_and(|skill| skill.receives.iter().any(|item| item.value().is_none()));
    // A college receives its bonus without listing it.
    let is_college = table.names.of_kind(&format!("{name} Count"), Kind::Counter).is_some();
    if entry.is_shifted.0 || is_unreadable || is_college {
        return;
    }
    let message = format!(
        "{} has no effect, because the skill {} does not receive it",
        Quoted(&link.name),
        Quoted(name)
    );
    findings
        .add(&UNRECEIVED_BONUS, table.place_of(link), message)
        .with_help(format!("put `+{}` in the skill's fifth field", link.name))
        .with_related(table[id].place(), "the skill is here");
}
