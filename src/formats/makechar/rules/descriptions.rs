//! Parts of an equipment description that almost are combat data.

use super::examples::data;
use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::lower::respell::with_minus_signs;
use crate::formats::makechar::syntax::combat::{self, Part, Statistic};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&UNREAD_COMBAT_DATA];

static UNREAD_COMBAT_DATA: Rule = Rule {
    name: "unread-combat-data",
    severity: Severity::Warning,
    summary: "Part of a description almost is damage, armor or ranged data.",
    why: "Each piece needs its own spelling, and a comma on either side. Anything else is prose, so the sheet and \
          the exports have no such attack or armor.",
    bad: data!("type equipment\n Oilskin; PD1 DR1; 34, 5\n"),
    good: data!("type equipment\n Oilskin; PD1, DR1; 34, 5\n Salve; DR 2 for an hour, max 3 doses; 9, 1\n"),
};

/// Longer prose is not searched, since each word costs several parses.
const MAX_WORDS: usize = 24;
/// As in `Cut / Sw +2`.
const MAX_WORDS_IN_PIECE: usize = 4;

const KINDS: [(&[&str], &str); 6] = [
    (&["cr", "crush", "crushing"], "Cr"),
    (&["cut", "cutting"], "Cut"),
    (&["imp", "impale", "impaling"], "Imp"),
    (&["fire"], "Fire"),
    (&["exp", "explosive"], "Exp"),
    (&["spec", "spcl", "special"], "Spec"),
];
const LABELS: [(&[&str], &str); 11] = [
    (&["pd"], "PD"),
    (&["dr"], "DR"),
    (&["acc", "accuracy"], "Acc"),
    (&["ss"], "SS"),
    (&["max"], "Max"),
    (&["min"], "Min"),
    (&["rcl", "recoil"], "Rcl"),
    (&["st", "minst"], "ST"),
    (&["rof"], "RoF"),
    (&["shots"], "Shots"),
    (&["cover", "covers", "coverage"], "Covers:"),
];
/// After these, as in `DR 2 for an hour`, a statistic is not the item's own.
const CONDITIONS: [&str; 10] = ["against", "for", "if", "on", "only", "to", "vs", "vs.", "when", "while"];

/// Gives whether anything was reported.
pub(crate) fn check_description(
    description: &str,
    locate: impl Fn(Span) -> Span,
    reporter: &mut Reporter,
) -> bool {
    let has_number = description.bytes().any(|byte| byte.is_ascii_digit() || byte == b'/');
    if !has_number && !description.split([' ', ',']).any(|word| spelling(word, &KINDS).is_some()) {
        return false;
    }
    let parts = combat::parse(description);
    let has_data = parts.iter().any(|part| !matches!(part.node, Part::Prose | Part::MoreLocations(_)));
    let mut is_reported = false;
    for part in parts.iter().filter(|part| matches!(part.node, Part::Prose)) {
        let span = part.span.trimmed(description);
        let (text, place) = (span.of(description), locate(span));
        let is_on_one_line = place.len() == span.len();
        if let Some(meant) = paired_armor(text).or_else(|| meant(text)) {
            let is_only_commas = meant.replace([',', ' '], "") == text.replace(' ', "");
            let cause = if is_only_commas { "a comma is missing" } else { "its spelling is not MakeChar's" };
            let message = format!(
                "{} is not read as combat data, because {cause}; write {}",
                Quoted(text),
                Quoted(&meant)
            );
            let diagnostic = reporter.add(&UNREAD_COMBAT_DATA, place, message);
            if is_on_one_line {
                diagnostic.with_guess(place, meant);
            }
        } else if let Some(lack) = lack(text, has_data) {
            reporter.add(
                &UNREAD_COMBAT_DATA,
                place,
                format!("{} is not read as combat data: {lack}", Quoted(text)),
            );
        } else {
            continue;
        }
        is_reported = true;
    }
    is_reported
}

/// MakeChar's spelling of `PD/DR 3/4` or `PD3/DR4`.
fn paired_armor(text: &str) -> Option<String> {
    if !text.starts_with(['P', 'p']) {
        return None;
    }
    let bare = text.replace([' ', ':', '='], "").to_ascii_uppercase();
    let (defense, resistance) = match bare.strip_prefix("PD/DR") {
        Some(numbers) => numbers.split_once('/')?,
        None => bare.strip_prefix("PD")?.split_once("/DR")?,
    };
    Some(format!("PD{}, DR{}", defense.parse::<u32>().ok()?, resistance.parse::<u32>().ok()?))
}

/// The text as pieces of combat data and of prose with commas between, if enough of it is data.
fn meant(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    if words.len() > MAX_WORDS {
        return None;
    }
    let (mut pieces, mut prose) = (Vec::new(), Vec::new());
    let (mut data_count, mut is_telling) = (0, false);
    let mut rest = words.as_slice();
    while let Some((&word, after_word)) = rest.split_first() {
        let Some((piece, part, after)) = leading_piece(rest) else {
            prose.push(word);
            rest = after_word;
            continue;
        };
        let is_conditional = after.first().is_some_and(|next| CONDITIONS.contains(&&*next.to_lowercase()));
        is_telling |= match part {
            Part::Damage(_) => {
                word.contains('/') || (rest.len() == words.len() && !piece.starts_with("Fire"))
            }
            Part::Statistic(Statistic::PassiveDefense | Statistic::DamageResistance, _) | Part::Covers(_) => {
                rest.len() == words.len() && !is_conditional
            }
            Part::Statistic(Statistic::Accuracy | Statistic::SnapShot, _) | Part::RateOfFire(_) => {
                after.is_empty() || (rest.len() == words.len() && !is_conditional)
            }
            _ => after.is_empty() && rest.len() == words.len(),
        };
        if !prose.is_empty() {
            pieces.push(std::mem::take(&mut prose).join(" "));
        }
        pieces.push(piece);
        data_count += 1;
        rest = after;
    }
    let is_all_data = prose.is_empty() && data_count > 0 && data_count == pieces.len();
    if !prose.is_empty() {
        pieces.push(prose.join(" "));
    }
    if is_telling || is_all_data { Some(pieces.join(", ")) } else { None }
}

/// The longest run of the first words that is one piece of combat data, and the words after it.
fn leading_piece<'a, 'w>(words: &'a [&'w str]) -> Option<(String, Part, &'a [&'w str])> {
    for count in (1..=words.len().min(MAX_WORDS_IN_PIECE)).rev() {
        let (run, after) = words.split_at(count);
        let written = run.join(" ");
        let Some(respelt) = respelt(&with_minus_signs(&written)) else { continue };
        for text in [written, respelt] {
            if let Some(part) = combat::parse(&text).into_iter().next()
                && !matches!(part.node, Part::Prose | Part::MoreLocations(_))
            {
                return Some((text, part.node, after));
            }
        }
    }
    None
}

fn spelling(word: &str, table: &[(&[&str], &'static str)]) -> Option<&'static str> {
    let word = word.to_ascii_lowercase();
    table.iter().find(|(words, _)| words.contains(&word.as_str())).map(|&(_, spelling)| spelling)
}

fn split_first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()))
}

/// How MakeChar would spell it. `None` if it cannot be combat data, which spares most prose the parser.
fn respelt(text: &str) -> Option<String> {
    let (word, rest) = split_first_word(text);
    let value = rest.trim_start_matches([' ', '/', ':', '=']);
    if let Some(kind) = spelling(word, &KINDS) {
        return Some(format!("{kind}/{}", roll(value)));
    }
    if word.eq_ignore_ascii_case("min")
        && let Some(least) = value.strip_prefix("ST")
    {
        return Some(format!("ST {}", least.trim_start()));
    }
    if let Some(label) = spelling(word, &LABELS) {
        return Some(format!("{label} {}", value.trim_end_matches('.')));
    }
    if word.eq_ignore_ascii_case("range") {
        let (half, most) = value.split_once('/')?;
        return most.parse::<u32>().ok().map(|most| format!("1/2D {half}, Max {most}"));
    }
    // The books put the type last, as in `2d+1 cr`. A number alone, as in `2 cut`, counts something else.
    if let Some((amount, last)) = text.rsplit_once([' ', '/'])
        && let Some(kind) = spelling(last, &KINDS)
        && amount.contains(|c: char| c.is_ascii_alphabetic())
    {
        return Some(format!("{kind}/{}", roll(amount)));
    }
    if text.starts_with("1/2") || word.eq_ignore_ascii_case("maximum") {
        Some(text.replace(':', ""))
    } else {
        None
    }
}

fn roll(text: &str) -> String {
    let (word, adds) = split_first_word(text);
    match spelling(word, &[(&["sw", "swing"], "Sw"), (&["th", "thr", "thrust"], "Thr")]) {
        Some(muscle) => format!("{muscle}{adds}"),
        None => text.to_owned(),
    }
}

/// What is wrong with a piece that cannot be respelt. `has_data` tells whether the item has other combat data.
fn lack(text: &str, has_data: bool) -> Option<&'static str> {
    let is_damage = |roll: &str| matches!(combat::parse(&format!("Cr/{roll}")).first(), Some(part) if matches!(part.node, Part::Damage(_)));
    let (word, rest) = split_first_word(text);
    let muscle = roll(text);
    let is_muscle = muscle.starts_with("Sw") || muscle.starts_with("Thr");
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_in_yards = ["yd", "yds", "yards"].iter().any(|unit| text.trim_end_matches('.').ends_with(unit));
    match spelling(word, &LABELS) {
        label
            if has_data
                && is_in_yards
                && (matches!(label, Some("Max" | "Min")) || text.starts_with("1/2")) =>
        {
            Some("a range is a bare number of yards")
        }
        Some("Covers:") if has_data => Some("locations are rolls of three dice, as in `Covers:3-5`"),
        Some("PD" | "DR" | "Acc" | "SS" | "RoF" | "Rcl") if has_data && rest.is_empty() => {
            Some("it has no number")
        }
        Some("PD" | "DR" | "Acc" | "SS" | "Rcl") if has_digit(rest) && !rest.trim().contains(' ') => {
            Some("it takes one plain number")
        }
        _ if is_muscle && has_digit(rest) && is_damage(&muscle) => {
            Some("damage begins with its type, such as `Cut/`")
        }
        _ if spelling(word, &KINDS).is_some()
            && rest.starts_with('/')
            && rest.split(' ').next().is_some_and(has_digit) =>
        {
            Some("damage is written like `Cut/Sw+2`, `Imp/Thr` or `Cr/2d+1`")
        }
        _ => match rest.strip_prefix('/') {
            Some(amount)
                if !word.is_empty() && amount.contains(['+', '-', 'd']) && is_damage(&roll(amount)) =>
            {
                Some("the types of damage are `Cr`, `Cut`, `Imp`, `Fire`, `Exp`, `Spec` and `Oth`")
            }
            _ => None,
        },
    }
}
