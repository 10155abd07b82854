//! From records back to lines.

use std::sync::Arc;

use super::ir::{DiceRecord, Specifier, TEXT};
use super::lower::lower;
use crate::diagnostic::Findings;
use crate::dice::{Dialect, Notation};
use crate::ir::layout::Pieces;
use crate::ir::{ReadRecord, TextSyntax};
use crate::source::{Source, TextPolicy};

pub(super) struct DiceSyntax(pub Notation);

impl DiceSyntax {
    /// Without a dialect, each specifier is read in the one that fits it.
    pub fn new(dialect: Option<Dialect>) -> Self {
        Self(dialect.map_or_else(Notation::default, |dialect| Notation::default().dialect(dialect)))
    }
}

impl TextSyntax for DiceSyntax {
    type Record = DiceRecord;

    fn policy(&self) -> TextPolicy {
        TEXT
    }

    fn line_end(&self) -> &'static str {
        "\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<DiceRecord>> {
        lower(source, self.0, &mut Findings::default())
    }

    fn is_verbatim(&self, record: &DiceRecord) -> bool {
        matches!(record, DiceRecord::Comment { .. } | DiceRecord::Unparsed { .. })
    }

    fn print<'a>(&self, record: &'a DiceRecord, out: &mut Pieces<'a>) {
        match record {
            DiceRecord::Blank => {}
            DiceRecord::Comment { text } => _ = out.mark("# ").text(&**text),
            DiceRecord::Unparsed { text } => _ = out.text(&**text),
            DiceRecord::Specifier(Specifier { dialect, expression, comment, .. }) => {
                // `+3d6` is modern only because of a sign that the expression does not keep.
                if *dialect == Dialect::Modern
                    && self.0.dialect.is_none()
                    && crate::dice::is_classic(&expression.canonical(*dialect))
                {
                    out.mark("+");
                }
                expression.print(*dialect, out);
                if !comment.is_empty() {
                    out.mark("  # ").text(&**comment);
                }
            }
        }
    }
}
