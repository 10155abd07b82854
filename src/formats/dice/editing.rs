//! Dice files in an editor.

use super::DiceFiles;
use super::lines::{TEXT, Token};
use crate::dice::Notation;
use crate::format::Job;
use crate::format::editing::{Class, Editing, Notes};
use crate::source::Span;
use crate::syntax;

impl Editing for DiceFiles {
    fn annotate(&self, job: &Job, notes: &mut Notes) -> Option<()> {
        let source = job.workspace.load(&job.inputs.first()?.path, TEXT).ok()?;
        let notation = job.options.dialect.into_iter().fold(Notation::default(), Notation::dialect);
        for (start, token, end) in syntax::tokens::<Token>(&source.text) {
            let span = Span::new(start, end).trimmed(&source.text);
            match token {
                Token::Comment => notes.mark(span, Class::Comment),
                Token::Specifier => {
                    notes.mark(span, Class::Number);
                    notes.explain(span, || {
                        let dice = notation.parse(span.of(&source.text)).ok()?;
                        let mean = dice.odds().map(|odds| {
                            format!(", with a mean of {}", (odds.mean().to_f64() * 1e4).round() / 1e4)
                        });
                        Some(format!(
                            "From {} to {}{}",
                            dice.range().start(),
                            dice.range().end(),
                            mean.unwrap_or_default()
                        ))
                    });
                }
                Token::LineEnd => {}
            }
        }
        Some(())
    }
}
