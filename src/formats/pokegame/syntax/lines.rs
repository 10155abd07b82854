//! What each line is, taken alone. Only a text block changes how a line is read.

use logos::Logos;

use crate::formats::pokegame::syntax::keywords::{Block, Key};
use crate::source::Span;
use crate::syntax::{self, Mismatch, PhysicalLine, Spanned, generated_parser, physical_lines};

generated_parser!(grammar, "pokegame/line");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
pub(crate) enum Token {
    #[token("begin", ignore(case))]
    Begin,
    #[token("end", ignore(case))]
    End,
    #[token("start", ignore(case))]
    Start,
    #[regex("[A-Za-z][A-Za-z0-9_]*")]
    Word,
    #[regex(r"[=:][^\r\n]*", allow_greedy = true)]
    Value,
    #[regex("[+-]?([0-9]+|0[xX][0-9a-fA-F]+)")]
    Number,
    #[token(",")]
    Comma,
    Unknown,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Unknown;
}

/// A line as the grammar sees it, before its words are looked up.
pub(crate) enum Form {
    Begin(Span),
    End(Span),
    Start(Span, Option<Span>),
    Word(Span),
    Setting { key: Span, value: Span },
    Numbers(NumberList),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NumberList {
    pub numbers: Vec<Span>,
    pub has_final_comma: bool,
}

impl NumberList {
    pub fn and(mut self, number: Span) -> Self {
        self.numbers.push(number);
        Self { has_final_comma: false, ..self }
    }

    /// The list in `span` of `text`, or what is wrong with it and where.
    pub fn read(text: &str, span: Span) -> Result<Numbers, Spanned<String>> {
        let list = grammar::NumbersParser::new().parse(tokens(text, span)).map_err(|error| {
            let mismatch = Mismatch::new(error);
            let at = if mismatch.span.is_empty() { span } else { mismatch.span };
            Spanned { span: at, node: mismatch.describe(text) }
        })?;
        list.values(text)
    }

    fn values(&self, text: &str) -> Result<Numbers, Spanned<String>> {
        let value = |&span: &Span| {
            let written = span.of(text).to_ascii_lowercase();
            let parsed = match written.split_once("0x") {
                Some((sign, digits)) => i32::from_str_radix(&[sign, digits].concat(), 16),
                None => written.parse(),
            };
            let too_large = |_| Spanned { span, node: "this number does not fit in 32 bits".to_owned() };
            parsed.map(|node| Spanned { span, node }).map_err(too_large)
        };
        let values = self.numbers.iter().map(value).collect::<Result<_, _>>()?;
        Ok(Numbers { values, has_final_comma: self.has_final_comma })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    pub values: Vec<Spanned<i32>>,
    pub has_final_comma: bool,
}

#[derive(Debug)]
pub(crate) struct Line {
    /// With the line end.
    pub whole: Span,
    /// Without the blanks around it. A line of text keeps its indentation.
    pub span: Span,
    pub shape: Shape,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Blank,
    Version(Spanned<u32>),
    Begin(Block),
    /// `None` if the name is unknown.
    End(Option<Block>),
    StartText(Span),
    Text,
    StartTeleport,
    Rest,
    /// `number` ends the key of an `EVENTIMAGE`.
    Setting {
        key: Key,
        name: Span,
        number: Option<u32>,
        value: Span,
    },
    Numbers(Numbers),
    /// It begins like a line of numbers.
    BadNumbers(Spanned<String>),
    Unknown,
}

impl Line {
    pub fn key(&self) -> Option<Key> {
        if let Shape::Setting { key, .. } = self.shape { Some(key) } else { None }
    }

    pub fn value(&self) -> Span {
        if let Shape::Setting { value, .. } = self.shape { value } else { self.span }
    }

    /// The part that should be in upper case.
    pub fn keywords(&self) -> Option<Span> {
        match self.shape {
            Shape::Setting { name, .. } => Some(name),
            Shape::Begin(_)
            | Shape::End(Some(_))
            | Shape::StartText(_)
            | Shape::StartTeleport
            | Shape::Rest => Some(self.span),
            _ => None,
        }
    }

    pub fn opens(&self) -> Option<Block> {
        match self.shape {
            Shape::Begin(block) => Some(block),
            Shape::StartText(_) => Some(Block::Text),
            Shape::Setting { key: Key::Index, .. } => Some(Block::Index),
            Shape::Setting { key: Key::Event, .. } => Some(Block::Event),
            _ => None,
        }
    }

    pub fn closes(&self) -> Option<Block> {
        if let Shape::End(block) = self.shape { block } else { None }
    }
}

/// Where a text block ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextEnd {
    /// At `END TEXT`, as the game reads it.
    AsWritten,
    /// Also before the keywords that lead up to another `START TEXT`, as if `END TEXT` had been forgotten.
    Guessed,
}

pub(crate) fn read(text: &str, text_end: TextEnd) -> Vec<Line> {
    let mut lines: Vec<Line> = physical_lines(text).map(|line| read_line(text, line)).collect();
    if let Some(first) = lines.iter_mut().find(|line| !matches!(line.shape, Shape::Blank))
        && let Some(version) = version(text, first.span)
    {
        first.shape = Shape::Version(version);
    }
    let mut rest = lines.as_mut_slice();
    while let Some(opener) = rest.iter().position(|line| line.opens() == Some(Block::Text)) {
        rest = rest.split_at_mut(opener + 1).1;
        let stop = rest.iter().position(|line| stops_text(line, text_end));
        let (inside, after) = rest.split_at_mut(text_length(rest, stop.unwrap_or(rest.len())));
        for line in inside {
            (line.shape, line.span.start) = (Shape::Text, line.whole.start);
            line.span =
                Span::whole(line.span.of(text).trim_end_matches([' ', '\t'])).shifted(line.whole.start);
        }
        // After a text that nothing stops, there is no prose left.
        rest = if stop.is_some() { after } else { &mut [] };
    }
    lines
}

fn stops_text(line: &Line, text_end: TextEnd) -> bool {
    line.closes() == Some(Block::Text) || (text_end == TextEnd::Guessed && line.opens() == Some(Block::Text))
}

fn text_length(lines: &[Line], stop: usize) -> usize {
    if lines.get(stop).is_some_and(|line| line.closes() == Some(Block::Text)) {
        return stop;
    }
    let is_prose = |line: &Line| line.keywords().is_none() && !matches!(line.shape, Shape::Blank);
    lines.iter().take(stop).rposition(is_prose).map_or(0, |last| last + 1)
}

/// The documentation never spells this line out.
fn version(text: &str, span: Span) -> Option<Spanned<u32>> {
    let line = span.of(text);
    let digits = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let whole = line.strip_suffix(".0").unwrap_or(line);
    let (words, number) = whole.split_at(digits(whole));
    let is_version = words.is_empty() || words.to_ascii_uppercase().contains("VERSION");
    let span = Span::from(words.len()..whole.len()).shifted(span.start);
    if !is_version {
        return None;
    }
    Some(Spanned { span, node: number.parse().ok()? })
}

fn tokens(text: &str, span: Span) -> impl Iterator<Item = (u32, Token, u32)> {
    syntax::tokens(span.of(text))
        .map(move |(start, token, end)| (span.start + start, token, span.start + end))
}

fn read_line(text: &str, line: PhysicalLine) -> Line {
    let span = line.content.trimmed(text);
    let shape = match grammar::LineParser::new().parse(tokens(text, span)) {
        _ if span.is_empty() => Some(Shape::Blank),
        Ok(form) => look_up(form, text),
        Err(_) if span.of(text).starts_with(|c: char| c.is_ascii_digit() || "{},".contains(c)) => {
            NumberList::read(text, span).err().map(Shape::BadNumbers)
        }
        Err(_) => None,
    };
    Line { whole: line.whole, span, shape: shape.unwrap_or(Shape::Unknown) }
}

fn look_up(form: Form, text: &str) -> Option<Shape> {
    let is = |span: Span, word: &str| span.of(text).eq_ignore_ascii_case(word);
    Some(match form {
        Form::Begin(name) => {
            let has_begin = |block: &Block| !matches!(block, Block::Index | Block::Event | Block::Text);
            Shape::Begin(Block::named(name.of(text)).filter(has_begin)?)
        }
        Form::End(name) => Shape::End(Block::named(name.of(text))),
        Form::Start(what, name) if is(what, "TEXT") => Shape::StartText(name.unwrap_or(Span::at(what.end))),
        Form::Start(what, None) if is(what, "TELEPORT") => Shape::StartTeleport,
        Form::Word(word) if is(word, "REST") => Shape::Rest,
        Form::Word(name) if is(name, "EVENT") => {
            Shape::Setting { key: Key::Event, name, number: None, value: Span::at(name.end) }
        }
        Form::Start(..) | Form::Word(_) => return None,
        Form::Numbers(list) => list.values(text).map_or_else(Shape::BadNumbers, Shape::Numbers),
        Form::Setting { key: name, value } => {
            let stem = name.of(text).trim_end_matches(|c: char| c.is_ascii_digit());
            let (key, digits): (Key, _) = (stem.parse().ok()?, name.of(text).get(stem.len()..)?);
            let number = if key == Key::EventImage { Some(digits.parse().ok()?) } else { None };
            let has_colon = Span::new(value.start - 1, value.start).of(text) == ":";
            let is_sound = (number.is_some() || digits.is_empty())
                && (!has_colon || matches!(key, Key::WildDensity | Key::MoveChance));
            if !is_sound {
                return None;
            }
            Shape::Setting { key, name, number, value: value.trimmed(text) }
        }
    })
}
