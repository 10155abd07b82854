//! How a file is saved.

use crate::diagnostic::{Fix, Quoted, Reporter, Rule, Severity};
use crate::formats::pcgen::rules::examples::gear;
use crate::source::{Encoding, EndMark, Span};

pub(super) static INVALID_UTF: Rule = Rule {
    name: "invalid-encoding",
    severity: Severity::Error,
    summary: "A PCGen file is not UTF-8.",
    why: "PCGen skips the whole file at the first bad byte. lorec reads it anyway, as Windows-1252 where it is not \
          UTF-8, so that its objects are not all reported missing. The example is UTF-16.",
    bad: gear!("O\0a\0r\0"),
    good: gear!("Épée\n"),
};

pub(super) static BYTE_ORDER_MARK: Rule = Rule {
    name: "byte-order-mark",
    severity: Severity::Warning,
    summary: "A PCGen file begins with a byte-order mark.",
    why: "PCGen drops the mark with a warning, and older versions take it as part of the first name.",
    bad: gear!("\u{FEFF}Oar\n"),
    good: gear!("Oar\n"),
};

pub(super) fn check(reporter: &mut Reporter) {
    const ADVICE: &str = "save the file as UTF-8 without a byte-order mark";
    let source = reporter.source;
    if source.storage.encoding.is_utf16() {
        reporter
            .add(&INVALID_UTF, Span::at(0), "the file is saved as UTF-16, not UTF-8, so PCGen cannot read it")
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Utf8));
    } else if source.storage.encoding != Encoding::Utf8 {
        let bytes = crate::source::Storage { bom: false, ..source.storage.clone() }
            .encode(&source.text, EndMark::Trails)
            .unwrap_or_default();
        let valid = std::str::from_utf8(&bytes).map_or_else(|error| error.valid_up_to(), str::len);
        let character = match source.storage.utf8_characters.is_empty() {
            true => source.text.char_indices().nth(valid),
            false => source.text.char_indices().find(|&(at, _)| at == valid),
        };
        let span = character.map_or(Span::at(0), |(at, character)| (at..at + character.len_utf8()).into());
        let (byte, shown) = (bytes.get(valid).copied().unwrap_or(0), Quoted(span.of(&source.text)));
        let message = format!("the byte 0x{byte:02X} is not valid UTF-8, so PCGen skips this whole file");
        reporter
            .add(&INVALID_UTF, span, message)
            .with_label(format!("{shown} in {}", source.storage.encoding))
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Utf8));
    } else if source.storage.bom {
        reporter
            .add(&BYTE_ORDER_MARK, Span::at(0), "the file begins with a byte-order mark (BOM)")
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Utf8));
    }
}
