use lalrpop_util::ParseError;

use crate::diagnostic::Quoted;
use crate::source::Span;

/// A parse error, in the author's words. Grammars name a terminal either by its text, such as `+`, or by
/// a phrase with an article, such as `a number`.
#[derive(Debug)]
pub(crate) struct Mismatch {
    /// Empty if the text ended too soon.
    pub span: Span,
    expected: Vec<String>,
}

impl Mismatch {
    pub fn new<T, E>(error: ParseError<u32, T, E>) -> Self {
        let (span, expected) = match error {
            ParseError::UnrecognizedToken { token: (start, _, end), expected } => {
                (Span::new(start, end), expected)
            }
            ParseError::UnrecognizedEof { location, expected } => (Span::at(location), expected),
            ParseError::ExtraToken { token: (start, _, end) } => (Span::new(start, end), Vec::new()),
            ParseError::InvalidToken { location } => (Span::at(location), Vec::new()),
            ParseError::User { .. } => (Span::at(0), Vec::new()),
        };
        Self {
            span,
            expected: expected.iter().map(|terminal| terminal.trim_matches('"').to_owned()).collect(),
        }
    }

    pub fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected == terminal)
    }

    /// "expected a number or `(`, found `x`".
    pub fn describe(&self, text: &str) -> String {
        let found = if self.span.is_empty() {
            "nothing more".to_owned()
        } else {
            Quoted(self.span.of(text)).to_string()
        };
        let word = |terminal: &String| {
            if terminal.contains(' ') { terminal.clone() } else { Quoted(terminal).to_string() }
        };
        let words: Vec<String> = self.expected.iter().map(word).collect();
        match words.as_slice() {
            [] => format!("expected nothing more, found {found}"),
            [only] => format!("expected {only}, found {found}"),
            [others @ .., last] => format!("expected {} or {last}, found {found}", others.join(", ")),
        }
    }
}
