//! The items on each line of `DATA.CGU`, before anything is known of what they mean.

use logos::Logos;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Quoted;
use crate::ir::{Decimal, Text};
use crate::source::Span;
use crate::syntax::{self, Mismatch, PhysicalLine, Spanned, generated_parser};

generated_parser!(grammar, "cgu/data");

/// Fewer letters than this, with no blank before them, are a slip such as `1O` and not a remark.
const SHORTEST_ATTACHED_REMARK: usize = 3;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\x00]+")]
pub(crate) enum Token {
    #[regex(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([EeDd][+-]?[0-9]+)?")]
    #[regex(r"&[Hh][0-9A-Fa-f]+|&[Oo][0-7]+")]
    Number,
    #[regex(r#""[^"]*""#)]
    Quoted,
    #[regex(r#""[^"]*"#)]
    Unclosed,
    #[regex(r"[A-Za-z\u{C0}-\u{24F}][^,]*")]
    Word,
    #[regex(r"'[^\n]*", allow_greedy = true)]
    Remark,
    #[token(",")]
    Comma,
    Symbol,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Symbol;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Number,
    Quoted,
    Unquoted,
    Nothing,
}

/// What the grammar finds on a line.
pub(crate) struct Cells {
    pub items: Vec<Spanned<Written>>,
    pub remark: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number, a string or null")]
#[schemars(rename = "CguValue")]
pub(crate) enum Value {
    Number(Decimal),
    Text(Text),
    /// Nothing between two commas.
    Empty,
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub span: Span,
    pub value: Value,
    pub is_unquoted: bool,
}

/// Any line is read in this way, and the print form's lines are then taken as they stand.
#[derive(Debug)]
pub(crate) struct Line {
    pub place: PhysicalLine,
    pub items: Vec<Item>,
    pub remark: Option<Spanned<Text>>,
    pub trailing_comma: Option<Span>,
    /// Why it has no items, if it cannot be read.
    pub fault: Option<Spanned<String>>,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.items.is_empty() && self.fault.is_none()
    }
}

pub(crate) fn read_lines(text: &str) -> impl Iterator<Item = Line> {
    let parser = grammar::LineParser::new();
    syntax::physical_lines(text).map(move |place| {
        let start = place.content.start;
        let tokens =
            syntax::tokens(place.content.of(text)).map(|(from, token, to)| (from + start, token, to + start));
        let line = match parser.parse(tokens) {
            Ok(cells) => lower(cells, place, text),
            Err(error) => Err(explain(Mismatch::new(error).span, text)),
        };
        line.unwrap_or_else(|fault| Line {
            place,
            items: Vec::new(),
            remark: None,
            trailing_comma: None,
            fault: Some(fault),
        })
    })
}

fn explain(span: Span, text: &str) -> Spanned<String> {
    let found = span.of(text);
    let node = if found.starts_with('"') && found.matches('"').count() == 1 {
        format!("the quote of {} is never closed", Quoted(found))
    } else {
        format!("expected a comma or the end of the line, found {}", Quoted(found))
    };
    Spanned { span, node }
}

fn lower(
    Cells { mut items, remark }: Cells,
    place: PhysicalLine,
    text: &str,
) -> Result<Line, Spanned<String>> {
    let ends_empty = items.pop_if(|last| last.node == Written::Nothing);
    let trailing_comma = match ends_empty {
        Some(empty) if !items.is_empty() => {
            Some(Span::new(empty.span.start.saturating_sub(1), empty.span.start))
        }
        _ => None,
    };
    let is_slip = |remark: &Span| {
        let letters = remark.of(text).chars().take_while(|c| c.is_alphabetic()).count();
        (1..SHORTEST_ATTACHED_REMARK).contains(&letters)
    };
    let written = items.iter().filter(|item| item.node != Written::Nothing).map(|item| item.span);
    let spans: Vec<Span> = written.chain(remark.filter(is_slip)).collect();
    if let Some(pair) = spans.windows(2).find(|pair| pair[0].end == pair[1].start) {
        let joined = pair[0].to(pair[1]);
        let length = joined.of(text).find(',').map_or(joined.len(), |comma| comma as u32);
        let span = Span::new(joined.start, joined.start + length);
        return Err(Spanned {
            span,
            node: format!("{} is neither one number nor one string", Quoted(span.of(text))),
        });
    }
    let items = items.into_iter().map(|item| lower_item(item, place, text)).collect::<Result<_, _>>()?;
    let remark = remark.map(|span| {
        let written = span.of(text);
        Spanned {
            span: span.trimmed(text),
            node: written.strip_prefix('\'').unwrap_or(written).trim().into(),
        }
    });
    Ok(Line { place, items, remark, trailing_comma, fault: None })
}

fn lower_item(
    Spanned { span, node }: Spanned<Written>,
    line: PhysicalLine,
    text: &str,
) -> Result<Item, Spanned<String>> {
    // The grammar knows no place for nothing at the start of a line.
    let span =
        if span.start < line.content.start { Span::at(line.content.start) } else { span.trimmed(text) };
    let written = span.of(text);
    let value = match node {
        Written::Nothing => Value::Empty,
        Written::Quoted => Value::Text(written.trim_matches('"').into()),
        Written::Unquoted if written.contains('"') => {
            return Err(Spanned {
                span,
                node: format!("{} has a quote that nothing opens", Quoted(written)),
            });
        }
        Written::Unquoted => Value::Text(written.into()),
        Written::Number => Value::Number(
            number(written)
                .ok_or_else(|| Spanned { span, node: format!("{} is too large", Quoted(written)) })?,
        ),
    };
    Ok(Item { span, value, is_unquoted: node == Written::Unquoted })
}

fn number(written: &str) -> Option<Decimal> {
    let in_base = |base| u32::from_str_radix(written.get(2..)?, base).ok().map(Decimal::from);
    match written.as_bytes() {
        [b'&', b'H' | b'h', ..] => in_base(16),
        [b'&', ..] => in_base(8),
        _ => Decimal::parse(&written.replace(['D', 'd'], "e")),
    }
}
