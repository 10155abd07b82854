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
                    Sides::Named(NamedSides::Implied) => out.mark("d"),
                    Sides::Faces(faces) => out
                        .mark("d")
                        .mark("{")
                        .separated(",", faces, |&face, out| _ = out.integer(face))
                        .mark("}"),
                    Sides::Computed(sides) => {
                        sides.print(dialect, out.mark("d"));
                        &mut *out
                    }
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
            Form::List { members, modifiers } => {
                out.mark("{").separated(", ", members, |member, out| member.print(dialect, out)).mark("}");
                for modifier in modifiers {
                    modifier.action.print(out);
                }
            }
            Form::Call { function, arguments } => {
                out.keyword((*function).into()).mark("(");
                out.separated(", ", arguments, |argument, out| argument.print(dialect, out)).mark(")");
            }
            Form::Comparison { left, comparison, right } => {
                left.print(dialect, out);
                out.mark(" ").keyword(comparison.symbol()).mark(" ");
                // `2d6 > +7` compares totals only because of a sign that the expression does not keep.
                if left.ends_in_dice() && right.begins_with_number() {
                    out.mark("+");
                }
                right.print(dialect, out);
            }
            Form::Labelled { of, label } => {
                of.print(dialect, out);
                out.mark("[").text(&**label).mark("]");
            }
        }
    }

    /// Whether a modifier could follow it.
    fn ends_in_dice(&self) -> bool {
        match &self.form {
            Form::Dice { sides, .. } => *sides != Sides::Named(NamedSides::Implied),
            Form::List { .. } => true,
            Form::Sum { rest, .. } => rest.last().is_some_and(|last| last.value.ends_in_dice()),
            Form::Product { rest, .. } => rest.last().is_some_and(|last| last.value.ends_in_dice()),
            Form::Negated { of } => of.ends_in_dice(),
            _ => false,
        }
    }

    fn begins_with_number(&self) -> bool {
        match &self.form {
            Form::Sum { first, .. } | Form::Product { first, .. } | Form::Labelled { of: first, .. } => {
                first.begins_with_number()
            }
            form => matches!(form, Form::Number { .. }),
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
            Self::Count { faces } => _ = out.keyword(faces.comparison.symbol()).integer(faces.face),
        }
    }
}

impl Condition {
    fn print(self, out: &mut Pieces) {
        match self.comparison {
            Comparison::Equal => out.mark(if self.face < 0 { "=" } else { "" }),
            other => out.keyword(other.symbol()),
        };
        out.integer(self.face);
    }
}
