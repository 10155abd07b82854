//! One entry, field by field.

use super::line::{EntryLine, MISPLACED_VALUE};
use super::lists::entry_shape;
use super::repair::{self, Fields};
use super::slips;
use crate::diagnostic::{Quoted, Rule, Severity, counted};
use crate::formats::makechar::ir::{
    Adjustment, Body, Code, Entry, Equipment, Field, Kind, Package, Skill, SkillDefault, Trait, value, values,
};
use crate::formats::makechar::rules::amounts::{check_price, check_trait_cost};
use crate::formats::makechar::rules::descriptions::check_description;
use crate::formats::makechar::rules::examples::data;
use crate::formats::makechar::rules::values::check_armor;
use crate::ir::{Derived, Parsed};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&MISSING_FIELD, &SURPLUS_FIELD, &COMMA_IN_NAME, &MISSING_LEVEL_LIMIT];

pub(super) static MISSING_FIELD: Rule = Rule {
    name: "missing-field",
    severity: Severity::Warning,
    summary: "An entry lacks a field that its type needs.",
    why: "A trait or package without a cost is free, a modifier without an effect does nothing, and a maneuver \
          without a default has no level. It is an \
          error to leave out a name or a difficulty, or the `;` of an empty description, which shifts every \
          field after it.",
    bad: data!("type equipment\n Clogs; 4, 1\n"),
    good: data!("type equipment\n Clogs; ; 4, 1\n"),
};

static SURPLUS_FIELD: Rule = Rule {
    name: "surplus-field",
    severity: Severity::Warning,
    summary: "An entry has more fields than its type.",
    why: "MakeChar ignores them, so the usual cause is one `;` too many before a value that was meant to \
          count. Surplus fields that are empty are common and harmless.",
    bad: data!("type bonus\n Luck Bonus; 5/0\n"),
    good: data!("type bonus\n Luck Bonus; ; ;\n"),
};

static COMMA_IN_NAME: Rule = Rule {
    name: "comma-in-name",
    severity: Severity::Warning,
    summary: "A name holds a comma.",
    why: "Commas separate the names in a list, and there is no quoting. The manual warns that a name cannot \
          safely hold one.",
    bad: data!("type skill\n Ploughing, Deep; P/A; DX-5\n"),
    good: data!("type skill\n category Fields, Woods\n  Ploughing: Deep; P/A; DX-5\n"),
};

static MISSING_LEVEL_LIMIT: Rule = Rule {
    name: "missing-level-limit",
    severity: Severity::Warning,
    summary: "A trait has a cost per level but no level limit.",
    why: "An empty third field means one level, so the cost of further levels is never used.",
    bad: data!("type advantage\n Hoard; 2/2\n"),
    good: data!("type advantage\n Hoard; 2/2; 10 levels\n"),
};

/// `None` if the entry has no name.
pub(super) fn lower_entry(mut line: EntryLine, written: &[Span]) -> Option<Entry> {
    let mut fields: Fields = written.iter().map(|span| span.trimmed(line.text)).collect();
    repair::mend_separators(&mut line, &mut fields);
    if let Some(name) = slips::explain(&mut line, &fields) {
        line.slips.meant_name = Some(name.into());
    }
    let end = Span::at(fields.last()?.end);
    let field = |index: usize| fields.get(index).copied().unwrap_or(end);
    let name = field(0);
    if name.is_empty() {
        line.report(&MISSING_FIELD, name.to(end), "this entry has no name").with_severity(Severity::Error);
        return None;
    }
    let body = match line.kind {
        Kind::Bonus => Body::Bonus,
        Kind::Counter => Body::Counter,
        Kind::Modifier => Body::Modifier { effects: line.effects(field(1)) },
        Kind::Advantage => Body::Advantage(lower_trait(&mut line, field)),
        Kind::Disadvantage => Body::Disadvantage(lower_trait(&mut line, field)),
        Kind::Quirk => Body::Quirk(lower_trait(&mut line, field)),
        Kind::Skill => Body::Skill(lower_skill(&mut line, field)),
        Kind::Spell => Body::Spell(lower_skill(&mut line, field)),
        Kind::Equipment => Body::Equipment(lower_equipment(&mut line, field)),
        Kind::Package => Body::Package(Package {
            cost: line.package_cost(field(1)),
            effects: line.effects(field(2)),
            gives: line.gives(field(3), Field::Gives),
            equipment: line.gives(field(4), Field::Equipment),
        }),
        Kind::List => Body::List { members: line.names(field(1), Field::Members) },
        Kind::Attribute | Kind::Category => return None,
    };
    let surplus = fields.get(line.kind.fields().len()..).unwrap_or_default();
    check_name(&mut line, name);
    check_required_field(&mut line, field);
    check_surplus(&mut line, surplus);
    Some(Entry {
        name: line.slice(name).into(),
        body,
        surplus: surplus
            .iter()
            .filter(|span| !span.is_empty())
            .map(|&span| line.slice(span).into())
            .collect(),
        name_span: Derived(line.joined.locate(name)),
        is_shifted: Derived(line.is_shifted),
        slips: Derived(if line.slips.spans.is_empty() { None } else { Some(Box::new(line.slips)) }),
    })
}

fn lower_trait(line: &mut EntryLine, field: impl Fn(usize) -> Span) -> Trait {
    let cost = line.trait_cost(field(1));
    let per_level = cost.as_ref().and_then(Parsed::value).and_then(|cost| cost.per_level);
    if field(2).is_empty() && per_level.is_some_and(|points| points.value() != 0.0) {
        let message = format!(
            "{} has a cost per level but no level limit, so only one level can be bought",
            Quoted(line.slice(field(0)))
        );
        line.report(&MISSING_LEVEL_LIMIT, field(1), message)
            .with_help("add a third field such as `5 levels`, or end the cost in `/0`");
    }
    let own = Trait {
        cost,
        levels: line.levels(field(2)),
        effects: line.effects(field(3)),
        gives: line.gives(field(4), Field::Gives),
        modifier_groups: line.names(field(5), Field::ModifierGroups),
    };
    let are_levels_sound = field(2).is_empty() || repair::is_sound(Field::Levels, line.slice(field(2)));
    if are_levels_sound && !line.is_shifted && !line.is_explained(field(1)) {
        check_trait_cost(line.slice(field(0)), line.kind, &own, line.joined.locate(field(1)), line.reporter);
    }
    own
}

fn lower_skill(line: &mut EntryLine, field: impl Fn(usize) -> Span) -> Skill {
    let own = Skill {
        difficulty: line.difficulty(field(1)),
        defaults: line.defaults(field(2), Field::Defaults),
        prerequisites: line.prerequisites(field(3)),
        receives: line.receipts(field(4)),
        groups: line.names(field(5), Field::Groups),
        feeds: line.feeds(field(6)),
    };
    if !line.is_shifted {
        check_defaults(line, &own, field(0), field(2));
    }
    own
}

fn check_defaults(line: &mut EntryLine, own: &Skill, name: Span, defaults: Span) {
    // Real data has `MA/S` without a default, for a line that is only to be shown.
    let code = value(&own.difficulty).map(|difficulty| difficulty.code);
    if matches!(code, Some(Code::ManeuverAverage | Code::ManeuverHard)) && defaults.is_empty() {
        let message = format!("the maneuver {} has no default to be measured from", Quoted(line.slice(name)));
        line.report(&MISSING_FIELD, name, message).with_help("put one such as `Karate-2` in the third field");
    }
    let is_bare = |default: &SkillDefault| default.adjustment == Adjustment::default();
    if line.kind == Kind::Spell
        && own.prerequisites.is_empty()
        && values(&own.defaults).any(is_bare)
        && !line.slice(defaults).contains('@')
    {
        let message = format!(
            "{} is in the defaults field, so the spell is free and has no prerequisite",
            Quoted(line.slice(defaults))
        );
        let start = Span::at(line.joined.locate(defaults).start);
        line.report(&MISPLACED_VALUE, defaults, message)
            .with_severity(Severity::Warning)
            .with_help("put one more `;` before a prerequisite")
            .with_guess(start, "; ");
    }
}

fn lower_equipment(line: &mut EntryLine, field: impl Fn(usize) -> Span) -> Equipment {
    let description = line.slice(field(1));
    let locate = |span: Span| line.joined.locate(span.shifted(field(1).start));
    if !check_description(description, locate, line.reporter) {
        check_armor(description, locate, line.reporter);
    }
    let price = line.price(field(2));
    if value(&price).is_some() {
        check_price(line.slice(field(2)), line.joined.locate(field(2)), line.reporter);
    }
    Equipment {
        description: description.into(),
        combat: Derived(None),
        price,
        skills: line.defaults(field(3), Field::Skills),
        effects: line.effects(field(4)),
        modifier_groups: line.names(field(5), Field::ModifierGroups),
    }
}

fn check_name(line: &mut EntryLine, name: Span) {
    let text = line.slice(name);
    if let Some(comma) = text.bytes().position(|byte| byte == b',') {
        let message = format!("the name {} holds a comma, so no list can refer to it", Quoted(text));
        line.report(&COMMA_IN_NAME, Span::from(comma..comma + 1).shifted(name.start), message)
            .with_help("use a colon or parentheses instead");
    }
}

fn check_required_field(line: &mut EntryLine, field: impl Fn(usize) -> Span) {
    let (index, what, severity) = match line.kind {
        Kind::Skill | Kind::Spell => (1, "difficulty", Severity::Error),
        Kind::Advantage | Kind::Disadvantage | Kind::Package => (1, "cost", Severity::Warning),
        Kind::Modifier => (1, "effect", Severity::Warning),
        Kind::Equipment => (2, "cost and weight", Severity::Warning),
        Kind::Bonus | Kind::Counter | Kind::Quirk | Kind::List | Kind::Attribute | Kind::Category => return,
    };
    if field(index).is_empty() && !line.is_shifted {
        let message =
            format!("the {} {} has no {what} field", line.kind.word(), Quoted(line.slice(field(0))));
        let help = entry_shape(line.kind);
        line.report(&MISSING_FIELD, field(0), message).with_severity(severity).with_help(help);
    }
}

fn check_surplus(line: &mut EntryLine, surplus: &[Span]) {
    if let Some((index, &first)) = surplus.iter().enumerate().find(|(_, span)| !span.is_empty())
        && !line.is_shifted
    {
        let (kind, defined) = (line.kind, line.kind.fields().len());
        let (text, position) = (Quoted(line.slice(first)), defined + index + 1);
        let message = format!(
            "{text} is in field {position} and is ignored: {} has only {}",
            kind.with_article(),
            counted(defined, "field")
        );
        line.report(&SURPLUS_FIELD, first, message).with_help(entry_shape(kind));
    }
}
