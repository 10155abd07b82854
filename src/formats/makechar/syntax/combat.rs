//! Combat data in an equipment description.
//!
//! `1/2 50` is a half-damage range but `1/2 running speed` is prose, and in `Covers:6,8-11` the comma
//! does not end the value.

use logos::Logos;

use crate::formats::makechar::ir::combat::{DamageKind, Hit, HitLocations, Muscle, Roll};
use crate::ir::{Decimal, Text};
use crate::syntax::{self, Spanned, generated_parser};

generated_parser!(grammar, "makechar/combat");

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t]+")]
#[logos(subpattern kind = r"(?i-u:cut|imp|cr|oth|fire|spcl|spec|exp)/")]
pub(crate) enum Token {
    #[regex(r"[0-9]+(\.[0-9]+)?|\.[0-9]+", |lexer| Decimal::parse(lexer.slice()))]
    Number(Decimal),
    #[regex("(?&kind)", |lexer| damage_kind(lexer.slice()))]
    Kind(DamageKind),
    #[regex(r"\+(?&kind)", |lexer| damage_kind(lexer.slice()))]
    FurtherKind(DamageKind),
    #[regex("(?i-u:sw)", |_| Muscle::Swing)]
    #[regex("(?i-u:thr)", |_| Muscle::Thrust)]
    Muscle(Muscle),
    #[regex("(?i-u:pd)", |_| Statistic::PassiveDefense)]
    #[regex("(?i-u:dr)", |_| Statistic::DamageResistance)]
    #[regex("(?i-u:acc)", |_| Statistic::Accuracy)]
    #[regex("(?i-u:ss)", |_| Statistic::SnapShot)]
    #[regex(r"1/2[dD]|1/2[ \t]", |_| Statistic::HalfDamageRange)]
    #[regex("(?i-u:max)", |_| Statistic::MaximumRange)]
    #[regex("(?i-u:min)", |_| Statistic::MinimumRange)]
    #[regex("(?i-u:rcl)", |_| Statistic::Recoil)]
    #[regex("(?i-u:st)", |_| Statistic::Strength)]
    Statistic(Statistic),
    #[regex("(?i-u:covers):?")]
    Covers,
    #[regex("(?i-u:maximum damage)")]
    MaximumDamage,
    #[regex("(?i-u:rof)")]
    RateOfFire,
    #[regex("(?i-u:shots)")]
    Shots,
    #[regex("[dD]")]
    Die,
    #[regex("[xX]")]
    Times,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("~")]
    Tilde,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(",")]
    Comma,
    #[regex("[A-Za-z]+", priority = 0)]
    Prose,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Prose;
}

fn damage_kind(written: &str) -> DamageKind {
    match written.trim_matches(['+', '/']).to_ascii_lowercase().as_str() {
        "cut" => DamageKind::Cutting,
        "imp" => DamageKind::Impaling,
        "cr" => DamageKind::Crushing,
        "fire" => DamageKind::Fire,
        "exp" => DamageKind::Explosive,
        "spcl" | "spec" => DamageKind::Special,
        _ => DamageKind::Other,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Statistic {
    PassiveDefense,
    DamageResistance,
    Accuracy,
    SnapShot,
    HalfDamageRange,
    MaximumRange,
    MinimumRange,
    Recoil,
    Strength,
}

/// What stands between two commas.
#[derive(Debug)]
pub(crate) enum Part {
    Damage(Vec<Hit>),
    MaximumDamage(Roll),
    Statistic(Statistic, Decimal),
    Covers(HitLocations),
    MoreLocations(HitLocations),
    RateOfFire(Text),
    Shots(Text),
    Prose,
}

pub(crate) fn parse(description: &str) -> Vec<Spanned<Part>> {
    grammar::DescriptionParser::new().parse(description, syntax::tokens(description)).unwrap_or_default()
}
