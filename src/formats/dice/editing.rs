//! Dice files in an editor.

use super::syntax::Token;
use crate::dice::Notation;
use crate::format::editing::{Class, Notes};
use crate::source::Span;
use crate::syntax;

pub(super) fn annotate(text: &str, notation: Notation, notes: &mut Notes) {
    for (start, token, end) in syntax::tokens::<Token>(text) {
        let span = Span::new(start, end).trimmed(text);
        match token {
            Token::Comment => notes.mark(span, Class::Comment),
            Token::Specifier => {
                notes.mark(span, Class::Number);
                notes.explain(span, || explanation(span.of(text), notation));
            }
            Token::LineEnd => {}
        }
    }
}

fn explanation(specifier: &str, notation: Notation) -> Option<String> {
    let dice = notation.parse(specifier).ok()?;
    let range = format!("From {} to {}", dice.range().start(), dice.range().end());
    Some(match dice.odds() {
        Ok(odds) => format!("{range}, with a mean of {}", (odds.mean().to_f64() * 1e4).round() / 1e4),
        Err(_) => range,
    })
}
