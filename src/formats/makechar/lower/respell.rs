//! Values in the rule books' notation, such as `$40`, `x4` and `10 points`, and how MakeChar writes them.

use super::repair::is_sound;
use crate::diagnostic::{Diagnostic, Quoted};
use crate::formats::makechar::ir::{Code, Field, Kind};
use crate::formats::makechar::syntax::lists::{List, name_with_amount};
use crate::ir::Decimal;

pub(crate) const DASH_CAUSE: &str = "a typographic dash is not a minus sign";

pub(super) struct Respelling {
    text: String,
    causes: Vec<&'static str>,
    is_guess: bool,
}

impl Respelling {
    fn new(text: &str) -> Self {
        let mut respelling = Self { text: text.to_owned(), causes: Vec::new(), is_guess: false };
        respelling.change(with_minus_signs(text), DASH_CAUSE);
        respelling
    }

    fn change(&mut self, text: String, cause: &'static str) {
        if text != self.text {
            self.text = text;
            self.causes.push(cause);
        }
    }

    fn guess(&mut self, text: String, cause: &'static str) {
        self.is_guess |= text != self.text;
        self.change(text, cause);
    }

    fn if_sound(self, is_sound: bool) -> Option<Self> {
        if is_sound && !self.causes.is_empty() { Some(self) } else { None }
    }

    pub fn message(&self, written: &str) -> String {
        format!("{} should be {}: {}", Quoted(written), Quoted(&self.text), self.causes.join(", and "))
    }

    pub fn offer(self, diagnostic: &mut Diagnostic) {
        if self.is_guess {
            diagnostic.with_guess(diagnostic.place.span, self.text);
        } else {
            diagnostic.with_replacement(self.text);
        }
    }
}

/// The dashes that word processors put before a number. Windows' two are `û` and `ù` in code page 437.
pub(crate) fn with_minus_signs(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_dash = matches!(character, '\u{2010}'..='\u{2015}' | '\u{2212}' | 'û' | 'ù')
            && text[at + character.len_utf8()..].trim_start().starts_with(|next: char| next.is_ascii_digit());
        plain.push(if is_dash { '-' } else { character });
    }
    plain
}

/// `1500` for `1,500`, and `1500, 90` for `1,500, 90`.
pub(crate) fn without_thousands_separator(price: &str) -> Option<String> {
    let (cost, weight) = price.split_at(price.find(", ").unwrap_or(price.len()));
    let (first, groups) = cost.split_once(',')?;
    let has_digits = |text: &str, least| {
        (least..=3).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    if !has_digits(first, 1) || first.starts_with('0') || !groups.split(',').all(|group| has_digits(group, 3))
    {
        return None;
    }
    Some(cost.replace(',', "") + weight)
}

/// `text` without the first of `endings` that it has, in any letter case.
fn without_ending<'t>(text: &'t str, endings: &[&str]) -> &'t str {
    let lower = text.to_ascii_lowercase();
    match endings.iter().find(|ending| lower.ends_with(**ending)) {
        Some(ending) => text[..text.len() - ending.len()].trim_end(),
        None => text,
    }
}

fn fraction(text: &str) -> Option<Decimal> {
    let (above, below) = text.split_once('/')?;
    let (above, below): (u32, u32) = (above.trim().parse().ok()?, below.trim().parse().ok()?);
    if below == 0 {
        None
    } else {
        Some(Decimal::nearest_float((1e4 * f64::from(above) / f64::from(below)).round() / 1e4))
    }
}

/// For a field that holds one value, and that could not be read.
pub(super) fn value(text: &str, field: Field, kind: Kind) -> Option<Respelling> {
    let mut out = Respelling::new(text);
    match field {
        Field::Cost => cost(&mut out, kind),
        Field::Price => price(&mut out),
        Field::Difficulty => difficulty(&mut out),
        Field::Levels => {
            let highest = out.text.strip_prefix("1-").unwrap_or(&out.text).to_owned();
            out.guess(highest, "only the highest level is written");
        }
        _ => {}
    }
    let is_sound = is_sound(field, &out.text);
    out.if_sound(is_sound)
}

fn cost(out: &mut Respelling, kind: Kind) {
    let each = without_ending(&out.text, &["/level", "/lvl", "per level", "a level", "each"]).to_owned();
    let is_per_level = each != out.text && kind != Kind::Package;
    if is_per_level {
        out.guess(each, "a cost gives the first level and then each further one");
    }
    let inner = out.text.trim_start_matches('[').trim_end_matches(']');
    let bare = without_ending(inner, &["points", "point", "pts.", "pts", "pt.", "pt"]);
    out.change(bare.to_owned(), "points are a bare number");
    if is_per_level {
        out.text = format!("{0}/{0}", out.text);
    }
}

fn price(out: &mut Respelling) {
    out.change(out.text.strip_prefix('$').unwrap_or(&out.text).trim_start().to_owned(), "a cost has no `$`");
    if let Some(plain) = without_thousands_separator(&out.text) {
        out.guess(plain, "a comma ends the cost, so it cannot mark thousands");
    }
    if let Some((cost, weight)) = out.text.split_once(' ')
        && Decimal::parse(cost).is_some()
        && Decimal::parse(weight).is_some()
    {
        out.guess(format!("{cost}, {weight}"), "a comma parts the cost from the weight");
    }
    let Some((cost, weight)) = out.text.split_once(',') else { return };
    let before_weight = format!("{cost},{}", &weight[..weight.len() - weight.trim_start().len()]);
    let weight =
        without_ending(weight.trim_start(), &["pounds", "pound", "lbs.", "lbs", "lb.", "lb"]).to_owned();
    out.change(format!("{before_weight}{weight}"), "a weight is in pounds and has no unit");
    if let Some(decimal) = fraction(&weight) {
        out.guess(format!("{before_weight}{decimal}"), "a fraction is written as a decimal");
    } else if without_ending(&weight, &["negligible", "neg.", "neg", "-"]).is_empty() {
        out.guess(format!("{before_weight}0"), "a weight is a number");
    }
}

/// `Physical/Average`, `P/Avg`, `MH`, `P/A/TL` and the fourth edition's `IQ/E`.
fn difficulty(out: &mut Respelling) {
    out.guess(out.text.replacen("/TL", ", TL", 1), "a flag follows a comma");
    for (attribute, class) in [("IQ/", "M/"), ("DX/", "P/")] {
        if let Some(rank) = out.text.strip_prefix(attribute) {
            out.guess(format!("{class}{rank}"), "a skill is `M` for mental or `P` for physical");
        }
    }
    let (written, rest) = out.text.split_at(out.text.find(['(', ',']).unwrap_or(out.text.len()));
    let mut short = written.to_ascii_lowercase().replace([' ', '/', '-', '.'], "");
    for word in ["physical", "phys", "mental", "very", "easy", "average", "avg", "ave", "hard"] {
        short = short.replace(word, &word[..1]);
    }
    if let Some(code) =
        Code::ALL.iter().find(|code| code.spelling().replace('/', "").eq_ignore_ascii_case(&short))
    {
        out.guess(format!("{}{rest}", code.spelling()), "a difficulty is two initials with a slash between");
    }
}

/// For an item of a list of effects that could not be read.
pub(super) fn effect(text: &str) -> Option<Respelling> {
    let mut out = Respelling::new(text);
    let is_number = |text: &str| Decimal::parse(text).is_some();
    let plain = out.text.clone();
    if let Some((amount, name)) = plain.split_once(' ')
        && let Some(factor) = amount.strip_prefix(['x', 'X', '×']).or(amount.strip_suffix(['x', 'X', '×']))
        && is_number(factor)
    {
        out.change(format!("*{factor} {name}"), "`*` multiplies");
    } else if let Some((sign @ ("+" | "-"), dollars)) = plain.split_once('$')
        && is_number(dollars)
    {
        out.guess(format!("{sign}{dollars} $ Cost"), "an effect names the bonus that it changes");
    } else if let Some((name, amount)) = plain.rsplit_once(' ')
        && (name.ends_with("Bonus") || name.ends_with("Cost"))
        && amount.strip_prefix(['+', '-', '*', '/']).is_some_and(is_number)
    {
        out.guess(format!("{amount} {name}"), "the amount comes first");
    }
    let is_sound = name_with_amount(List::Effects, &out.text).is_some();
    out.if_sound(is_sound)
}

/// For an effect or a feed whose amount runs on into its name, as in `-20% Point Cost` and `*1/2 Point Cost`.
pub(super) fn run_on_amount(text: &str, field: Field) -> Option<Respelling> {
    let (amount, name) = text.split_once(' ')?;
    let (operator, number) = amount.split_at_checked(1)?;
    let mut out = Respelling::new(text);
    if field == Field::Feeds {
        let divisor: u32 = number.strip_prefix("1/")?.parse().ok()?;
        out.guess(format!("+{divisor} {name}"), "the number here already divides the level");
        return out.if_sound(true);
    }
    let (operator, mut value, cause) = match (operator, number.strip_suffix('%')) {
        ("+" | "-", Some(percent)) => {
            let percent: i32 = format!("{operator}{percent}").parse().ok()?;
            ("*", (100.0 + f64::from(percent)) / 100.0, "a percentage is written as a multiplier")
        }
        _ => (operator, fraction(number)?.value(), "a fraction is written as a decimal"),
    };
    // An exact half would be rounded badly.
    if (operator, value, name) == ("*", 0.5, "Point Cost") {
        value = 0.51;
    }
    out.guess(format!("{operator}{value} {name}"), cause);
    out.if_sound(value >= 0.0)
}
