//! PCGen's fallback reader: `+ - * /` from left to right, with no precedence and no functions.

use super::formula::Evaluator;
use crate::formats::pcgen::ir::prerequisite::Comparison;

const OPERATORS: [char; 4] = ['+', '-', '*', '/'];

impl Evaluator<'_> {
    pub(crate) fn left_to_right(&mut self, text: &str) -> f32 {
        let Some(text) = self.without_brackets(&text.to_uppercase()) else { return 0.0 };
        if let Some(value) = self.conditional(&text) {
            return value;
        }
        let (mut total, mut operator, mut rest) = (0.0, '+', text.as_str());
        while let Some(first) = rest.chars().next().filter(|_| rest.len() > 1 || !rest.starts_with(OPERATORS))
        {
            // An operator with nothing before it belongs to the operand.
            let end = rest[first.len_utf8()..].find(OPERATORS).map_or(rest.len(), |at| at + first.len_utf8());
            let operand = self.operand(&rest[..end]);
            match operator {
                '+' => total += operand,
                '-' => total -= operand,
                '*' => total *= operand,
                _ => total /= operand,
            }
            let mut after = rest[end..].chars();
            (operator, rest) = (after.next().unwrap_or('+'), after.as_str());
        }
        total
    }

    fn operand(&mut self, text: &str) -> f32 {
        java_float(text).or_else(|| self.look_up(text)).unwrap_or_else(|| {
            self.outcome.unknown.insert(text.to_owned());
            0.0
        })
    }

    /// Each bracket gives way to the text of its value, which fuses with its neighbours: `2(3)` is `23.0`.
    fn without_brackets(&mut self, text: &str) -> Option<String> {
        let (mut flat, mut opened) = (String::new(), Vec::new());
        for character in text.chars() {
            match character {
                '(' => opened.push(flat.len()),
                ')' if !opened.is_empty() => {
                    let inner = flat.split_off(opened.pop()?);
                    flat += &java_text(self.value_of_text(&inner));
                }
                _ => flat.push(character),
            }
        }
        opened.is_empty().then_some(flat)
    }

    fn conditional(&mut self, text: &str) -> Option<f32> {
        let (test, branches) = text.strip_prefix(".IF.")?.split_once(".THEN.")?;
        let (then, otherwise) = branches.split_once(".ELSE.")?;
        let ((left, right), comparison) = ["GT", "GTEQ", "EQ", "LT", "LTEQ"]
            .into_iter()
            .find_map(|word| test.split_once(&format!(".{word}.")).zip(Comparison::named(word)))?;
        let holds = comparison.holds(self.value_of_text(left), self.value_of_text(right));
        Some(self.value_of_text(if holds { then } else { otherwise }))
    }
}

/// What Java's `Float.valueOf` takes, `2d` and `3f` included.
pub(crate) fn java_float(text: &str) -> Option<f32> {
    let text = text.trim_matches(|character| character <= ' ');
    if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), "Infinity" | "NaN") {
        return text.parse().ok();
    }
    let digits = text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text);
    digits.parse().ok().filter(|_| digits.contains(|c: char| c.is_ascii_digit()))
}

fn java_text(value: f32) -> String {
    if value.is_infinite() {
        return if value > 0.0 { "Infinity" } else { "-Infinity" }.to_owned();
    }
    if value == 0.0 || value.is_nan() || (1e-3..1e7).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let text = format!("{value:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}
