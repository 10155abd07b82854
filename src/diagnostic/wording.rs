//! Putting users' text into messages.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::{Diagnostic, Severity};

/// Longer than the longest real name.
const MAX_QUOTED_CHARACTERS: usize = 80;

/// Shows text in backticks, cut short if it is long.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_long = self.0.len() > MAX_QUOTED_CHARACTERS;
        let cut = if is_long { self.0.char_indices().nth(MAX_QUOTED_CHARACTERS) } else { None };
        formatter.write_char('`')?;
        formatter.write_str(&printable(cut.map_or(self.0, |(end, _)| &self.0[..end])))?;
        formatter.write_str(if cut.is_some() { "…`" } else { "`" })
    }
}

/// Text that cannot move a terminal's cursor, end a line or reorder one.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_plain_ascii = text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    if is_plain_ascii || !text.chars().any(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push('→'),
            _ if is_hidden(character) => shown.push_str(&format!("<U+{:04X}>", u32::from(character))),
            _ => shown.push(character),
        }
    }
    Cow::Owned(shown)
}

/// The same for a line of a file, whose tabs stay tabs.
pub(crate) fn printable_with_tabs(line: &str) -> String {
    Vec::from_iter(line.split('\t').map(printable)).join("\t")
}

fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{A0}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}')
        || matches!(character, '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

/// "1 file", "2 files".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "`a`, `b` or `c`".
pub(crate) fn one_of<'a>(choices: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<String> = choices.into_iter().map(|choice| Quoted(choice).to_string()).collect();
    alternatives(&Vec::from_iter(quoted.iter().map(String::as_str)))
}

/// "a, b or c".
pub(crate) fn alternatives(choices: &[&str]) -> String {
    match choices.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

/// "2 errors, 1 note", or nothing if there are no diagnostics.
pub(crate) fn tally(diagnostics: &[&Diagnostic]) -> String {
    let mut parts = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let count = diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        if count > 0 {
            parts.push(counted(count, severity.word()));
        }
    }
    parts.join(", ")
}

/// Never rounds what is possible to 0%, or what is uncertain to 100%.
pub(crate) fn percent(chance: f64) -> String {
    match format!("{:.2}%", chance * 100.0) {
        rounded if rounded == "0.00%" && chance > 0.0 => "<0.01%".to_owned(),
        rounded if rounded == "100.00%" && chance < 1.0 => ">99.99%".to_owned(),
        rounded => rounded,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(Quoted("a\x1B[2J\tb\u{202E}é").to_string(), "`a<U+001B>[2J→b<U+202E>é`");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(Quoted(&"é".repeat(500)).to_string(), format!("`{}…`", "é".repeat(80)));
    }
}
