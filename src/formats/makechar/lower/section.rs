//! Finds a forgotten `type` line by the look of the entries in a category.

use super::repair::is_sound;
use crate::diagnostic::{Reporter, Rule, Severity};
use crate::formats::makechar::ir::{Field, Kind};
use crate::formats::makechar::rules::examples::data;
use crate::formats::makechar::syntax::data::{Content, Directive, Line, Tree};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&FORGOTTEN_TYPE];

static FORGOTTEN_TYPE: Rule = Rule {
    name: "forgotten-type",
    severity: Severity::Warning,
    summary: "Every entry of a category looks like another type than the last `type` line names.",
    why: "A `category` line does not change the type, so MakeChar reads their fields as those of the type above. \
          Nothing more is reported about these entries.",
    bad: data!("type advantage\n Luck; 15/0\n category Flaws\n  Greed; -15/0\n  Sloth; -10/0\n"),
    good: data!("type advantage\n Luck; 15/0\n category Looks\n  Fair; 5/0\n  Plain; -5/0\n"),
};

/// One entry alone is more likely a slip of its own.
const FEWEST_ENTRIES: usize = 2;

/// The type that all entries up to the next `type` or `category` line look like, if `kind` does not suit them.
pub(super) fn meant_type(kind: Kind, following: &[Line], tree: &Tree, text: &str) -> Option<Kind> {
    let is_inside =
        |line: &&Line| !matches!(line.content, Content::Directive(Directive::Type | Directive::Category));
    let (mut meant, mut count) = (None, 0);
    for line in following.iter().take_while(is_inside).filter(|line| matches!(line.content, Content::Entry)) {
        let field = |index: usize| tree.fields(line).get(index).map_or("", |span| span.of(text).trim());
        let own = look_of(field(1), field(2)).filter(|&own| !suits(kind, own))?;
        meant = match (meant.unwrap_or(own), own) {
            (earlier, own) if earlier == own => Some(own),
            (Kind::Skill | Kind::Spell, Kind::Skill | Kind::Spell) => Some(Kind::Skill),
            _ => return None,
        };
        count += 1;
    }
    meant.filter(|_| count >= FEWEST_ENTRIES)
}

/// By an entry's second and third fields.
fn look_of(second: &str, third: &str) -> Option<Kind> {
    if is_sound(Field::Difficulty, second) {
        // Every spell is hard or very hard.
        let may_be_spell = second.starts_with("M/H") || second.starts_with("M/V");
        Some(if may_be_spell { Kind::Spell } else { Kind::Skill })
    } else if second.contains('/') && is_sound(Field::Cost, second) {
        match second.bytes().next()? {
            b'-' => Some(Kind::Disadvantage),
            b'1'..=b'9' => Some(Kind::Advantage),
            _ => None,
        }
    } else if third.contains(',') && is_sound(Field::Price, third) {
        Some(Kind::Equipment)
    } else {
        None
    }
}

fn suits(kind: Kind, look: Kind) -> bool {
    match look {
        Kind::Skill | Kind::Spell => matches!(kind, Kind::Skill | Kind::Spell),
        // A disadvantage that costs points has a rule of its own, and a description can be any text.
        Kind::Advantage => {
            matches!(
                kind,
                Kind::Advantage | Kind::Disadvantage | Kind::Quirk | Kind::Package | Kind::Equipment
            )
        }
        Kind::Disadvantage => matches!(kind, Kind::Disadvantage | Kind::Quirk | Kind::Package),
        _ => kind == look,
    }
}

pub(super) fn report(kind: Kind, meant: Kind, category: Span, reporter: &mut Reporter) {
    let message = format!(
        "every entry of this category looks like {}, but the type is still `{}`",
        meant.with_article(),
        kind.word()
    );
    reporter
        .add(&FORGOTTEN_TYPE, category, message)
        .with_help(format!("put `type {}` above it", meant.word()));
}
