//! Text without PCGen's escapes, placeholders and formulas.

use super::book::name_of;
use super::entry::Writer;
use super::growth::{Growth, LEVELS};
use super::phrase::Condition;
use super::terms::Term;
use super::tracing::prerequisites_of;
use crate::formats::pcgen::eval::evaluate;
use crate::formats::pcgen::ir::formula::Expression;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::lower::value::formula::lone_formula;

const CASTER_LEVEL: &str = "CASTERLEVEL";
/// Real ones are far shorter, and each pair of parentheses inside it would be tried again.
const LONGEST_FORMULA_IN_TEXT: usize = 200;

/// `&amp;` comes last, so that what it leaves is not read again.
const ENTITIES: [(&str, &str); 7] = [
    ("&nl;", "\n"),
    ("&pipe;", "|"),
    ("&colon;", ":"),
    ("&lbracket;", "["),
    ("&rbracket;", "]"),
    ("&nbsp;", " "),
    ("&amp;", "&"),
];

/// With its entities replaced, and without blanks around its lines.
pub(super) fn decoded(text: &str) -> String {
    let mut text = text.to_owned();
    if text.contains('&') {
        for (entity, meaning) in ENTITIES {
            text = text.replace(entity, meaning);
        }
    }
    let lines =
        text.lines().map(|line| Vec::from_iter(line.split(' ').filter(|word| !word.is_empty())).join(" "));
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

impl Writer<'_, '_> {
    /// Notes what only a character can settle, and gives it in square brackets.
    pub fn marked(&mut self, text: String) -> String {
        let marked = format!("[{text}]");
        self.note_need(text);
        marked
    }

    /// All the fields of a tag such as DESC. A part that only some characters have says which.
    pub fn prose(&mut self, tag: TagId, is_full: bool) -> String {
        let mut parts: Vec<String> = Vec::new();
        for at in Vec::from_iter(self.own.tagged(tag)) {
            let Some(value) = at.value() else { continue };
            let Some(template) = value.member("text").and_then(Value::text) else { continue };
            let condition = self.book.condition(self.object, at.file, &prerequisites_of(value), is_full);
            if matches!(condition, Condition::Never) || template == ".CLEAR" {
                continue;
            }
            let text = self.filled(template, value.items_of("arguments"));
            let part = match condition.phrase() {
                Some(phrase) if !decoded(&text).is_empty() => {
                    let opening = if text.trim_start().starts_with("&nl;") { "\n" } else { "" };
                    let part = format!("{opening}[if {}: {}]", phrase.text, decoded(&text));
                    self.note_need(format!("if {}", phrase.text));
                    part
                }
                _ => text,
            };
            if parts.last() != Some(&part) {
                parts.push(part);
            }
        }
        let mut whole = String::new();
        for part in parts {
            if !part.starts_with([',', '.', ';', ':', ')']) {
                whole.push(' ');
            }
            whole += &part;
        }
        decoded(&whole)
    }

    /// `%1` and `%{1}` print an argument, and `%%` a percent sign.
    fn filled(&mut self, template: &str, arguments: &[Value]) -> String {
        let template =
            if self.object.kind == FileKind::Spell { self.spell_text(template) } else { template.to_owned() };
        // Only a spell has it worked out, but authors write it elsewhere too.
        let template = template.replace("(CASTERLEVEL)", CASTER_LEVEL).replace(CASTER_LEVEL, "caster level");
        let (mut text, mut rest) = (String::new(), &*template);
        while let Some((before, after)) = rest.split_once('%') {
            text += before;
            let braced = after.strip_prefix('{').and_then(|inside| inside.split_once('}'));
            let (number, later) = braced
                .unwrap_or_else(|| after.split_at(after.bytes().take_while(u8::is_ascii_digit).count()));
            let stand_in = ["CHOICE", "LIST"].iter().find_map(|word| after.strip_prefix(word));
            rest = if let Ok(number) = number.parse::<usize>() {
                text += &self.argument(number.checked_sub(1).and_then(|index| arguments.get(index)));
                later
            } else if let Some(later) = stand_in {
                text += &self.marked("your choice".to_owned());
                later
            } else {
                text.push('%');
                after.strip_prefix('%').unwrap_or(after)
            };
        }
        text + rest
    }

    /// For SPROP, where each `%` prints the next argument.
    pub fn filled_in_turn(&mut self, template: &str, arguments: &[&Value], choice: &str) -> String {
        let choice = if choice.is_empty() && template.contains("%CHOICE") {
            self.marked("your choice".to_owned())
        } else {
            choice.to_owned()
        };
        let (mut text, mut arguments) = (String::new(), arguments.iter());
        for piece in template.replace("%CHOICE", &choice).split_inclusive('%') {
            match piece.strip_suffix('%').and_then(|before| Some((before, arguments.next()?))) {
                Some((before, Value::Text(stand_in))) if &**stand_in == "%CHOICE" && !choice.is_empty() => {
                    text += &format!("{before}{choice}")
                }
                Some((before, argument)) => text += &format!("{before}{}", self.argument(Some(argument))),
                None => text += piece,
            }
        }
        decoded(&text.replace("%%", "%"))
    }

    fn argument(&mut self, argument: Option<&Value>) -> String {
        let words = match argument {
            Some(Value::Formula(formula)) => match self.book.term(formula, self.object).whole() {
                Term::Number(number) => return number.to_string(),
                words => words.text(),
            },
            Some(Value::Text(stand_in)) if &**stand_in == "%NAME" => return name_of(self.object),
            Some(Value::Text(_)) => "your choice".to_owned(),
            _ => "not given".to_owned(),
        };
        self.marked(words)
    }

    /// PCGen works out what a spell has in parentheses, so authors put square brackets where the book has those.
    pub fn spell_text(&mut self, written: &str) -> String {
        let (mut text, mut rest) = (String::new(), written);
        let plain =
            |text: &str| text.replace('[', "(").replace(']', ")").replace(CASTER_LEVEL, "caster level");
        while let Some(open) = rest.find('(') {
            text += &plain(&rest[..open]);
            rest = &rest[open..];
            let formula = group_at_start(rest).filter(|group| group.contains(CASTER_LEVEL));
            match formula.and_then(|group| self.spell_formula(group, &text, &rest[group.len()..])) {
                Some((words, after)) => {
                    text += &words;
                    rest = after;
                }
                None => {
                    text.push('(');
                    rest = &rest[1..];
                }
            }
        }
        text + &plain(rest)
    }

    /// The words for it, and what is left of `after`. `None` if it is only text.
    pub fn spell_formula<'t>(
        &mut self,
        written: &str,
        before: &str,
        after: &'t str,
    ) -> Option<(String, &'t str)> {
        let formula = lone_formula(written);
        // The other variables are where feats and class features add to a spell, and start at 0.
        let at_level = |level: i32| {
            evaluate(written, &|name: &str| match name {
                CASTER_LEVEL => Some(level as f32),
                _ => self.book.variable_named(name).map(|_| 0.0),
            })
        };
        let first = at_level(1);
        if matches!(formula.expression, Expression::Unparsed { .. }) || !first.unknown.is_empty() {
            return None;
        }
        if first.fallback.is_none() && first.needs_character.is_empty() {
            let values = Vec::from_iter((1..=LEVELS).map(|level| at_level(level).value as i32));
            if let Some(words) = Growth::of(&values).and_then(|growth| growth.words(before, after)) {
                return Some(words);
            }
        }
        let words = self.book.term(&formula, self.object).text();
        Some((self.marked(words), after))
    }
}

/// From an opening parenthesis to the one that closes it.
fn group_at_start(text: &str) -> Option<&str> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().take(LONGEST_FORMULA_IN_TEXT) {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth == 0 {
            return text.get(..=at);
        }
    }
    None
}
