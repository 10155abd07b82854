//! Rules about the value in one field.

use super::examples::data;
use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::ir::{Effect, Items, Need, Operation};
use crate::formats::makechar::syntax::combat::{self, Part, Statistic};
use crate::ir::Parsed;
use crate::source::Span;
use crate::syntax::Joined;

pub(super) const RULES: &[&Rule] = &[&EXACT_HALVING, &OR_PRECEDENCE, &BAD_ARMOR];

static EXACT_HALVING: Rule = Rule {
    name: "exact-halving",
    severity: Severity::Warning,
    summary: "A point cost is halved with `/2` or `*.50`.",
    why: "MakeChar's rounding makes exactly half of an even cost come out one point too high. The stock files \
          write `*.51` for that reason.",
    bad: data!("type modifier\n category Limits\n  Only at night; /2 Point Cost\n"),
    good: data!("type modifier\n category Limits\n  Only at night; *.51 Point Cost\n  Worn; /2 $ Cost\n"),
};

pub(crate) fn check_halving(effect: &Parsed<Effect>, joined: &Joined, span: Span, reporter: &mut Reporter) {
    let Parsed::Value(Effect { operation, amount, target }) = effect else { return };
    if matches!((operation, amount.value()), (Operation::Divide, 2.0) | (Operation::Multiply, 0.5))
        && &*target.name == "Point Cost"
    {
        let span = span.trimmed(&joined.text);
        let message = format!(
            "halving by {} makes an even cost come out one point too high",
            Quoted(span.of(&joined.text))
        );
        reporter
            .add(&EXACT_HALVING, joined.locate(span), message)
            .with_help("write `*.51 Point Cost`")
            .with_replacement("*.51 Point Cost");
    }
}

static OR_PRECEDENCE: Rule = Rule {
    name: "or-precedence",
    severity: Severity::Warning,
    summary: "Prerequisites are written as if `,|` bound tighter than `,`.",
    why: "`A,| B, C,| D` means A, or B and C, or D. To ask for one of A and B together with one of C and D, \
          write out each pair.",
    bad: data!("type skill\n Duelling; P/H; ; ST@12,| DX@12, IQ@11,| HT@11\n"),
    good: data!("type skill\n Duelling; P/H; ; ST@12, IQ@11,| ST@12, HT@11,| DX@12, IQ@11,| DX@12, HT@11\n"),
};

/// The shape is a lone prerequisite at each end with a pair between them. An author who knows the rule
/// repeats the shared terms instead.
pub(crate) fn check_precedence(alternatives: &[Items<Need>], span: Span, reporter: &mut Reporter) {
    let [first, middle @ .., last] = alternatives else { return };
    let Some(pair) = middle.iter().find(|needs| needs.len() > 1) else { return };
    if let ([Parsed::Value(first)], [Parsed::Value(last)]) = (&**first, &**last)
        && !pair
            .iter()
            .filter_map(Parsed::value)
            .any(|need| need.target == first.target || need.target == last.target)
    {
        let message = format!(
            "`,|` binds loosest, so {} alone meets these prerequisites, and so does {}",
            Quoted(&first.target.name),
            Quoted(&last.target.name)
        );
        reporter
            .add(&OR_PRECEDENCE, span, message)
            .with_help("repeat the shared prerequisites in each alternative");
    }
}

static BAD_ARMOR: Rule = Rule {
    name: "bad-armor",
    severity: Severity::Warning,
    summary: "Armor data does not open its description, or covers a location outside 3 to 18.",
    why: "A comment in real data says that PD, DR and coverage must come first. Hit locations are rolls of three dice.",
    bad: data!("type equipment\n Oilskin; smells of fish, PD1, DR1, Covers:9-11; 34, 5\n"),
    good: data!("type equipment\n Oilskin; PD1, DR1, Covers:9-11, smells of fish, 20; 34, 5\n"),
};

pub(crate) fn check_armor(description: &str, locate: impl Fn(Span) -> Span, reporter: &mut Reporter) {
    if !description.contains("overs") {
        return;
    }
    let parts = combat::parse(description);
    let Some(covers) = parts.iter().position(|part| matches!(part.node, Part::Covers(_))) else { return };
    let is_armor = |part: &Part| {
        matches!(
            part,
            Part::Covers(_) | Part::Statistic(Statistic::PassiveDefense | Statistic::DamageResistance, _)
        )
    };
    if let Some(first) = parts.first().filter(|first| !is_armor(&first.node)) {
        let message = format!(
            "armor data must come first in the description, before {}",
            Quoted(first.span.of(description))
        );
        reporter.add(&BAD_ARMOR, locate(first.span), message);
    }
    for part in parts.iter().skip(covers) {
        let (Part::Covers(range) | Part::MoreLocations(range)) = part.node else { break };
        if range.from.value() < 3.0 || range.to.value() > 18.0 || range.from > range.to {
            let message = format!(
                "{} is not a range of hit locations within 3 to 18",
                Quoted(part.span.of(description))
            );
            reporter.add(&BAD_ARMOR, locate(part.span), message);
        }
    }
}
