//! Exact layout, kept apart from values.
//!
//! A format's printer turns a record into [`Pieces`]. Joined up they are the canonical spelling. Matched
//! against the original text they give a layout: that text with a hole where each value stood, such as
//! `  {}; {}/{} ;{#.##}\r\n`. So a format gets exact rebuilding from its printer alone.

mod capture;
mod fill;
mod picture;

use std::borrow::Cow;
use std::fmt::Write;

pub(crate) use capture::capture;
pub(crate) use fill::fill;

use super::Decimal;

#[derive(Clone, Debug)]
enum Piece<'a> {
    Mark(&'static str),
    Value(Value<'a>),
}

#[derive(Clone, Debug)]
enum Value<'a> {
    Text(Cow<'a, str>),
    Keyword(&'a str),
    Number { value: Decimal, signed: bool },
}

/// A record as a printer spells it.
#[derive(Debug, Default)]
pub(crate) struct Pieces<'a>(Vec<Piece<'a>>);

impl<'a> Pieces<'a> {
    /// Punctuation or a fixed word, with the blanks that canonical layout gives it.
    pub fn mark(&mut self, mark: &'static str) -> &mut Self {
        self.0.push(Piece::Mark(mark));
        self
    }

    pub fn text(&mut self, text: impl Into<Cow<'a, str>>) -> &mut Self {
        let text = text.into();
        if text.is_empty() { self } else { self.value(Value::Text(text)) }
    }

    /// A value that may be written in another letter case.
    pub fn keyword(&mut self, keyword: &'a str) -> &mut Self {
        self.value(Value::Keyword(keyword))
    }

    pub fn number(&mut self, value: impl Into<Decimal>) -> &mut Self {
        self.value(Value::Number { value: value.into(), signed: false })
    }

    pub fn integer(&mut self, value: i64) -> &mut Self {
        self.number(Decimal::nearest(value))
    }

    /// Nothing at all if there is no value.
    pub fn number_after(&mut self, mark: &'static str, value: Option<impl Into<Decimal>>) -> &mut Self {
        match value {
            Some(value) => self.mark(mark).number(value),
            None => self,
        }
    }

    /// A number that is written with its sign even when it is positive.
    pub fn signed(&mut self, value: impl Into<Decimal>) -> &mut Self {
        self.value(Value::Number { value: value.into(), signed: true })
    }

    pub fn separated<T>(
        &mut self,
        separator: &'static str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(T, &mut Self),
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.mark(separator);
            }
            print(item, self);
        }
        self
    }

    /// Takes back any run of `mark` at the end.
    pub fn drop_trailing(&mut self, mark: &str) {
        while matches!(self.0.last(), Some(Piece::Mark(last)) if *last == mark) {
            self.0.pop();
        }
    }

    pub fn canonical(&self) -> String {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Mark(mark) => text.push_str(mark),
                Piece::Value(value) => value.write(&mut text),
            }
        }
        text
    }

    fn value(&mut self, value: Value<'a>) -> &mut Self {
        self.0.push(Piece::Value(value));
        self
    }

    fn values(&self) -> impl Iterator<Item = &Value<'a>> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Value(value) => Some(value),
            Piece::Mark(_) => None,
        })
    }
}

impl Value<'_> {
    fn write(&self, out: &mut String) {
        // Writing to a string cannot fail.
        let _ = match self {
            Self::Text(text) => out.write_str(text),
            Self::Keyword(keyword) => out.write_str(keyword),
            Self::Number { value, signed: true } => write!(out, "{value:+}"),
            Self::Number { value, signed: false } => write!(out, "{value}"),
        };
    }

    fn canonical(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Span;
    use crate::syntax::Joined;

    fn item<'a>(name: &'a str, cost: &str) -> Pieces<'a> {
        let mut pieces = Pieces::default();
        pieces.text(name).mark("; ").keyword("Req").mark("; ").number(Decimal::parse(cost).unwrap());
        pieces
    }

    fn layout_of(pieces: &Pieces, text: &str, marks: &[Span]) -> String {
        let layout = capture(pieces, text, Span::whole(text), &Joined::new(text, Span::whole(text), marks));
        assert_eq!(fill(&layout, pieces).as_deref(), Some(text));
        layout
    }

    #[test]
    fn a_layout_holds_spelling_but_no_value() {
        let layout = layout_of(&item("Rope", "0.5"), " Rope ;req;+.500; {x}\r\n", &[]);
        assert_eq!(layout, " {} ;{lower};{+.###}; {{x}}\r\n");
        assert_eq!(fill(&layout, &item("Long Rope", "12")).unwrap(), " Long Rope ;req;+12.000; {x}\r\n");
    }

    #[test]
    fn a_value_may_be_broken_across_lines() {
        let layout = layout_of(
            &item("Long Rope", "1"),
            "Long \\\nRope;\\\nReq; 1",
            &[Span::new(5, 7), Span::new(12, 14)],
        );
        assert_eq!(layout, "{:5}\\\n{};\\\n{}; {}");
    }

    #[test]
    fn a_layout_with_the_wrong_number_of_holes_is_refused() {
        assert_eq!(fill("{}; {}", &item("Rope", "1")), None);
        assert_eq!(fill("{}; {}; {}; {}", &item("Rope", "1")), None);
    }
}
