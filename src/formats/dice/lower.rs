//! From lines to records.

use std::sync::Arc;

use super::ir::{DiceRecord, Specifier};
use super::syntax::{self, Line};
use crate::diagnostic::{Findings, Reporter};
use crate::dice::Notation;
use crate::ir::{Derived, ReadRecord, Text};
use crate::source::Source;

pub(super) fn lower(
    source: &Arc<Source>,
    notation: Notation,
    findings: &mut Findings,
) -> Vec<ReadRecord<DiceRecord>> {
    let mut reporter = Reporter { source, findings };
    let lines = syntax::lines(&source.text).into_iter();
    lines
        .map(|line| ReadRecord { record: lower_line(&line.node, notation, &mut reporter), span: line.span })
        .collect()
}

fn lower_line(line: &Line, notation: Notation, reporter: &mut Reporter) -> DiceRecord {
    let text = reporter.source.text.as_str();
    let comment = line.comment.map(|span| Text::from(span.trimmed(text).of(text)));
    let Some(span) = line.specifier.map(|span| span.trimmed(text)) else {
        return comment.map_or(DiceRecord::Blank, |text| DiceRecord::Comment { text });
    };
    match notation.parse(span.of(text)) {
        Ok(dice) => {
            for warning in &dice.warnings {
                warning.report(span.start, reporter);
            }
            let (dialect, range) = (dice.dialect(), Derived(dice.range().into_inner()));
            DiceRecord::Specifier(Specifier {
                dialect,
                expression: dice.expression,
                comment: comment.unwrap_or_default(),
                range,
            })
        }
        Err(error) => {
            error.report(span.start, reporter);
            DiceRecord::Unparsed { text: span.to(line.comment.unwrap_or(span)).trimmed(text).of(text).into() }
        }
    }
}
