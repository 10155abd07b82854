//! The small languages of the EQVAR proposal, which checking and evaluation both read.

use super::super::tags::checks;
use super::parts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Greater,
    AtLeast,
    Less,
    AtMost,
}

impl Comparison {
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "EQ" | "=" | "==" => Self::Equal,
            "NEQ" | "!=" => Self::Unequal,
            "GT" | ">" => Self::Greater,
            "GTEQ" | ">=" | "=>" => Self::AtLeast,
            "LT" | "<" => Self::Less,
            "LTEQ" | "<=" => Self::AtMost,
            _ => return None,
        })
    }

    pub fn holds(self, a: f32, b: f32) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
        }
    }
}

const SIGNS: [char; 4] = ['<', '>', '=', '!'];

/// The variable in a comparison, or the whole of a bare name.
pub(crate) fn tested_name(text: &str) -> &str {
    text.split(SIGNS).next().unwrap_or(text)
}

/// `Speed>=120` as the name, the comparison and the formula.
pub(crate) fn comparison(text: &str) -> Option<(&str, Comparison, &str)> {
    let (name, rest) = text.split_at(text.find(SIGNS).filter(|&at| at > 0)?);
    let (sign, formula) = rest.split_at(rest.find(|character| !SIGNS.contains(&character))?);
    Some((name, Comparison::named(sign)?, formula))
}

/// The name and the formula in a DEFINE's value. With two parts, `EQVAR` is an ordinary variable.
pub(crate) fn definition(value: &str) -> Option<(&str, &str)> {
    value.strip_prefix("EQVAR|")?.split_once('|')
}

pub(crate) fn is_trailer(part: &str) -> bool {
    checks::is_bonus_type(part) || checks::is_prerequisite_in_any_case(part)
}

/// Of what follows `BONUS:EQVAR|`. Position tells the target `TYPE.x` from the trailer.
pub(crate) fn has_targets(text: &str) -> bool {
    parts(text, b'|').get(2).is_some_and(|third| !is_trailer(third))
}

/// `CHOOSE:Gadget Slots|MIN=1|MAX=10`, as the proposal writes a choice of number.
pub(crate) fn is_titled_range(text: &str) -> bool {
    let is_kind = |title: &str| {
        ["NUMBER", "SKILLBONUS", "STATBONUS"].iter().any(|kind| kind.eq_ignore_ascii_case(title))
    };
    let is_title = |title: &str| title.contains(char::is_lowercase) && !is_kind(title);
    let is_range = |low: &str, high: &str| low.starts_with("MIN=") && high.starts_with("MAX=");
    text.contains("|MIN=")
        && matches!(parts(text, b'|')[..], [title, low, high] if is_title(title) && is_range(low, high))
}
