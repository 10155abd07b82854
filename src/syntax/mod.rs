//! What every lexer and grammar shares.

mod joined;
mod mismatch;

use logos::Logos;

pub(crate) use joined::Joined;
pub(crate) use mismatch::Mismatch;

use crate::source::Span;

/// Includes the parser that `build.rs` generated from `grammar/<path>.lalrpop`.
macro_rules! generated_parser {
    ($module:ident, $path:literal) => {
        #[allow(clippy::all, clippy::restriction, unused)]
        mod $module {
            include!(concat!(env!("OUT_DIR"), "/", $path, ".rs"));
        }
    };
}
pub(crate) use generated_parser;

/// A token with its start and end, as LALRPOP takes it.
pub(crate) type Located<T> = (u32, T, u32);

/// A token type whose lexer cannot fail. A lexer error would end the parse, whereas an ordinary token
/// that no rule accepts reaches the grammar's error recovery.
pub(crate) trait Token: for<'s> Logos<'s, Source = str, Extras = ()> + Copy {
    const UNKNOWN: Self;
}

pub(crate) fn tokens<T: Token>(text: &str) -> impl Iterator<Item = Located<T>> {
    T::lexer(text)
        .spanned()
        .map(|(token, range)| (range.start as u32, token.unwrap_or(T::UNKNOWN), range.end as u32))
}

/// With a final `line_end` even if the text lacks one, so that a grammar needs no rule for the last line.
pub(crate) fn line_tokens<T: Token>(text: &str, line_end: T) -> impl Iterator<Item = Located<T>> {
    let is_unfinished = !text.is_empty() && !text.ends_with(['\r', '\n']);
    tokens(text).chain(is_unfinished.then_some((text.len() as u32, line_end, text.len() as u32)))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PhysicalLine {
    pub content: Span,
    /// With the line end.
    pub whole: Span,
}

/// For formats in which a line's position decides how it is read.
pub(crate) fn physical_lines(text: &str) -> impl Iterator<Item = PhysicalLine> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
        let ending =
            if rest.get(length..length + 2) == Some(b"\r\n") { 2 } else { usize::from(length < rest.len()) };
        let line = PhysicalLine {
            content: (start..start + length).into(),
            whole: (start..start + length + ending).into(),
        };
        start += length + ending;
        Some(line)
    })
}

/// A node and the text that it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spanned<T> {
    pub span: Span,
    pub node: T,
}

impl<T> Spanned<T> {
    pub fn new(start: u32, node: T, end: u32) -> Self {
        Self { span: Span::new(start, end), node }
    }
}

/// Reads TOML with any kind of line end, or says what is wrong with it and where.
pub(crate) fn toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Spanned<String>> {
    read_toml(text, |text| toml::from_str(text))
}

/// The same with any reader of the text.
pub(crate) fn read_toml<T>(
    text: &str,
    read: impl FnOnce(&str) -> Result<T, toml::de::Error>,
) -> Result<T, Spanned<String>> {
    let text = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    read(&text).map_err(|error| Spanned {
        span: error.span().filter(|span| text.get(span.clone()).is_some()).map_or(Span::at(0), Span::from),
        node: error.message().trim().replace('\n', "; "),
    })
}
