//! The lines of a dice file: a specifier, a `#` comment, both or neither.

use std::sync::Arc;

use logos::Logos;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Findings, Reporter};
use crate::dice::expression::Expression;
use crate::dice::{Dialect, Notation};
use crate::ir::layout::Pieces;
use crate::ir::{Derived, ReadRecord, Text, TextSyntax};
use crate::source::{Encoding, EndMark, Source, Span, TextPolicy};
use crate::syntax::{self, Spanned, generated_parser};

generated_parser!(grammar, "dice/file");

pub(super) const TEXT: TextPolicy =
    TextPolicy { native: Encoding::Utf8, code_page: Encoding::Cp437, end_mark: EndMark::Stops };

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
pub(crate) enum Token {
    #[regex(r"[^# \t\r\n][^#\r\n]*")]
    Specifier,
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"\r\n|\r|\n")]
    LineEnd,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Specifier;
}

pub(crate) struct Line {
    specifier: Option<Span>,
    /// The text after the `#`.
    comment: Option<Span>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
pub(super) enum DiceRecord {
    Blank,
    Comment {
        text: Text,
    },
    Specifier(Specifier),
    /// A line that could not be read, and was reported.
    Unparsed {
        text: Text,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Specifier {
    pub dialect: Dialect,
    pub expression: Expression,
    /// What follows it on the line, after a `#`.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub comment: Text,
    #[serde(skip)]
    pub range: Derived<(i64, i64)>,
}

pub(super) struct DiceSyntax(pub Notation);

impl DiceSyntax {
    pub fn lower(&self, source: &Arc<Source>, findings: &mut Findings) -> Vec<ReadRecord<DiceRecord>> {
        let lines = grammar::FileParser::new()
            .parse(syntax::line_tokens(&source.text, Token::LineEnd))
            .unwrap_or_default();
        let mut reporter = Reporter { source, findings };
        lines
            .iter()
            .map(|line: &Spanned<Line>| ReadRecord {
                record: self.lower_line(&line.node, &mut reporter),
                span: line.span,
            })
            .collect()
    }

    fn lower_line(&self, line: &Line, reporter: &mut Reporter) -> DiceRecord {
        let text = reporter.source.text.as_str();
        let comment = line.comment.map(|span| Text::from(span.trimmed(text).of(text)));
        let Some(span) = line.specifier.map(|span| span.trimmed(text)) else {
            return comment.map_or(DiceRecord::Blank, |text| DiceRecord::Comment { text });
        };
        match self.0.parse(span.of(text)) {
            Ok(dice) => {
                dice.warnings.iter().for_each(|warning| warning.report(span.start, reporter));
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
                DiceRecord::Unparsed {
                    text: span.to(line.comment.unwrap_or(span)).trimmed(text).of(text).into(),
                }
            }
        }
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
        self.lower(source, &mut Findings::default())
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
