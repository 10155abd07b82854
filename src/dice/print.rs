//! An expression as text.

use super::Dialect;
use super::expression::*;
use crate::ir::layout::Pieces;

impl Expression {
    /// Modern operators get blanks, which also keeps the text from reading as classic.
    pub fn print<'a>(&'a self, dialect: Dialect, out: &mut Pieces<'a>) {
        let blank = if dialect == Dialect::Modern { " " } else { "" };
        match &self.form {
            Form::Number { value } => _ = out.integer(*value),
            Form::Dice { count, sides, modifiers } => {
                if let Some(count) = count {
                    count.print(dialect, out);
                }
                match sides {
                    Sides::Numbered(sides) => out.mark("d").integer(*sides),
                    Sides::Named(NamedSides::Percentile) => out.mark("d").keyword("%"),
                    Sides::Named(NamedSides::Fate) => out.mark("d").keyword("F"),
                };
                for modifier in modifiers {
                    modifier.action.print(out);
                }
            }
            Form::Sum { first, rest } => {
                first.print(dialect, out);
                for term in rest {
                    term.value.print(dialect, out.mark(blank).keyword(term.sign.symbol()).mark(blank));
                }
            }
            Form::Product { first, rest } => {
                first.print(dialect, out);
                for factor in rest {
                    factor
                        .value
                        .print(dialect, out.mark(blank).keyword(factor.operator.symbol()).mark(blank));
                }
            }
            Form::Negated { of } => of.print(dialect, out.mark("-")),
            Form::Group { of } => {
                of.print(dialect, out.mark("("));
                out.mark(")");
            }
        }
    }

    pub fn canonical(&self, dialect: Dialect) -> String {
        let mut pieces = Pieces::default();
        self.print(dialect, &mut pieces);
        pieces.canonical()
    }
}

impl Action {
    fn print(self, out: &mut Pieces) {
        match self {
            Self::Reroll { repeat, faces } => {
                faces.print(out.keyword(if repeat == Repeat::Once { "ro" } else { "rr" }))
            }
            Self::Explode { faces } => {
                out.mark("!");
                if let Some(faces) = faces {
                    faces.print(out);
                }
            }
            Self::Select { which, count } => {
                match which {
                    // The `h` may be left out.
                    Selection::KeepHighest => out.keyword("k").mark("h"),
                    Selection::KeepLowest => out.keyword("kl"),
                    Selection::DropHighest => out.keyword("dh"),
                    Selection::DropLowest => out.keyword("dl"),
                };
                if let Some(count) = count {
                    out.integer(count);
                }
            }
        }
    }
}

impl Condition {
    fn print(self, out: &mut Pieces) {
        match self.comparison {
            Comparison::Equal => out.mark(if self.face < 0 { "=" } else { "" }),
            Comparison::Below => out.keyword("<"),
            Comparison::AtMost => out.keyword("<="),
            Comparison::AtLeast => out.keyword(">="),
            Comparison::Above => out.keyword(">"),
        };
        out.integer(self.face);
    }
}
