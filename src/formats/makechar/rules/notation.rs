//! Unknown names that are known ones in the rule books' notation, such as `Magery 2` and `4 Fire spells`.

use crate::diagnostic::Quoted;
use crate::formats::makechar::ir::{Field, Kind};
use crate::formats::makechar::link::{COLLEGES_COUNTER, Names, SPELL_COUNTER, is_statistic_bonus};
use crate::formats::makechar::lower::respell::{DASH_CAUSE, with_minus_signs};
use crate::formats::makechar::syntax::lists::{List, name_with_amount};

const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// The books write `Physician-12` for a level, and no default is so low.
const LEAST_DASHED_LEVEL: u32 = 10;

pub(super) struct Advice {
    pub cause: String,
    pub help: Option<String>,
    /// What to write in place of the name.
    pub meant: Option<String>,
}

fn rewrite(cause: impl Into<String>, meant: String) -> Option<Advice> {
    Some(Advice {
        cause: format!("{}, so write {}", cause.into(), Quoted(&meant)),
        help: None,
        meant: Some(meant),
    })
}

pub(super) fn how_to_declare(name: &str, kind: Kind) -> String {
    format!("declare it with the line {} below `type {}`", Quoted(name), kind.word())
}

pub(super) fn advice(names: &Names, name: &str, field: Field) -> Option<Advice> {
    let notation = Notation { names, field };
    if ["none", "no default", "n/a", "-"].iter().any(|nothing| name.eq_ignore_ascii_case(nothing)) {
        return Some(Advice {
            cause: "a field with nothing in it stays empty".into(),
            help: None,
            meant: Some(String::new()),
        });
    }
    let plain = with_minus_signs(name);
    if plain != name && notation.is_known_item(&plain) {
        return rewrite(DASH_CAUSE, plain);
    }
    if let Some(item) = name.strip_suffix('.').filter(|item| notation.is_known_item(item)) {
        return rewrite("a line has no full stop", item.to_owned());
    }
    match field {
        Field::Effects | Field::Receives | Field::Feeds => notation.bonus(name),
        Field::Prerequisites => {
            notation.conjunction(name).or_else(|| notation.level(name)).or_else(|| notation.count(name))
        }
        Field::Gives | Field::Equipment => notation.conjunction(name).or_else(|| notation.level(name)),
        Field::Defaults | Field::Skills => notation.conjunction(name).or_else(|| notation.default(name)),
        _ => None,
    }
}

struct Notation<'a> {
    names: &'a Names,
    field: Field,
}

/// The text before a number at the end, and the number.
fn split_number(text: &str) -> Option<(&str, u32)> {
    let before = text.trim_end_matches(|last: char| last.is_ascii_digit());
    Some((before, text[before.len()..].parse().ok()?))
}

impl Notation<'_> {
    fn is_known(&self, name: &str) -> bool {
        self.names.meanings(name).iter().any(|meaning| self.field.scope(Kind::Skill).contains(&meaning.kind))
    }

    /// With or without its amount.
    fn is_known_item(&self, text: &str) -> bool {
        let list =
            if matches!(self.field, Field::Defaults | Field::Skills) { List::Defaults } else { List::Gives };
        self.is_known(text) || name_with_amount(list, text).is_some_and(|name| self.is_known(name))
    }

    fn conjunction(&self, text: &str) -> Option<Advice> {
        for word in [" or ", " and "] {
            if let Some((left, right)) = text.split_once(word)
                && self.is_known_item(left.trim_end())
            {
                let mark = if word == " or " && self.field == Field::Prerequisites { ",|" } else { "," };
                return Some(Advice {
                    cause: format!("MakeChar writes `{mark}` for the word `{}`", word.trim()),
                    help: None,
                    meant: Some(format!("{}{mark} {right}", left.trim_end())),
                });
            }
        }
        None
    }

    /// `Magery 2`, `IQ 12+`, `Rope x2`, `2 Rope` and `Stealth+1`.
    fn level(&self, text: &str) -> Option<Advice> {
        let what = if self.field == Field::Equipment { "quantity" } else { "level" };
        let cause = format!("a {what} follows `@`");
        if self.field == Field::Equipment
            && let Some((count, name)) = text.split_once(' ')
            && let Ok(count) = count.trim_end_matches('x').parse::<u32>()
            && self.is_known(name)
        {
            return rewrite(cause, format!("{name}@{count}"));
        }
        let (before, number) = split_number(text.trim_end_matches(['+', ')']))?;
        let before = before.trim_end();
        let is_relative = self.field == Field::Gives;
        for mark in ["", " x", " level", " at", ":", "(", ">=", ">", "=", "@", "+", "-"] {
            let Some(name) = before.strip_suffix(mark).map(str::trim_end).filter(|name| self.is_known(name))
            else {
                continue;
            };
            return match mark {
                "-" if number >= LEAST_DASHED_LEVEL && is_relative => None,
                "-" if is_relative => rewrite(cause, format!("{name}@-{number}")),
                "-" if number < LEAST_DASHED_LEVEL => None,
                "+" if !is_relative => None,
                "@" => rewrite("a level is a bare number", format!("{name}@{number}")),
                ">" => rewrite("the least level follows `@`", format!("{name}@{}", number.saturating_add(1))),
                _ => rewrite(cause, format!("{name}@{number}")),
            };
        }
        None
    }

    /// `4 Fire spells`, `any six spells` and `3 colleges`.
    fn count(&self, text: &str) -> Option<Advice> {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        words.retain(|word| !["any", "other"].contains(&&*word.to_ascii_lowercase()));
        let [count, college @ .., noun] = words.as_slice() else { return None };
        let spelt = NUMBERS.iter().position(|number| number.eq_ignore_ascii_case(count));
        let count = spelt.map(|index| index + 1).or_else(|| count.parse().ok())?;
        let counters = match (&*noun.to_ascii_lowercase(), college.join(" ")) {
            ("colleges", _) => vec![COLLEGES_COUNTER.to_owned()],
            ("spell" | "spells", college) if college.is_empty() => vec![SPELL_COUNTER.to_owned()],
            ("spell" | "spells", college) => {
                ["", " Spells", " College"].map(|word| format!("{college}{word} Count")).to_vec()
            }
            _ => return None,
        };
        let cause = "spells are counted by a counter";
        match counters.iter().find(|counter| self.names.of_kind(counter, Kind::Counter).is_some()) {
            Some(counter) => rewrite(cause, format!("{counter}@{count}")),
            None => Some(Advice {
                cause: cause.to_owned(),
                help: Some(format!("write the name of their category, and then ` Count@{count}`")),
                meant: None,
            }),
        }
    }

    /// `IQ 5` and `IQ5`.
    fn default(&self, text: &str) -> Option<Advice> {
        let (before, number) = split_number(text)?;
        let name = before.trim_end();
        if self.is_known(name) { rewrite("the sign is missing", format!("{name}-{number}")) } else { None }
    }

    /// `+1 Stealth`, `+1 to ST`, and a bonus to a statistic that no file declares.
    fn bonus(&self, text: &str) -> Option<Advice> {
        if is_statistic_bonus(text) {
            let cause = "even the bonus to a statistic must be declared".to_owned();
            return Some(Advice { cause, help: Some(how_to_declare(text, Kind::Bonus)), meant: None });
        }
        let name = text.strip_prefix("to ").unwrap_or(text);
        let bonus = format!("{name} Bonus");
        let is_skill = self.names.of_kind(name, Kind::Skill).is_some();
        let cause = if is_skill { "a skill is raised through a bonus" } else { "a bonus is named in full" };
        if self.is_known(&bonus) {
            return rewrite(cause, bonus);
        }
        let mut help = how_to_declare(&bonus, Kind::Bonus);
        if is_skill {
            help += &format!(", and put `+{bonus}` in the skill's fifth field");
        } else if !is_statistic_bonus(&bonus) {
            return None;
        }
        Some(Advice { cause: format!("{cause}, so write {}", Quoted(&bonus)), help: Some(help), meant: None })
    }
}
