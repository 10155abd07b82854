//! Characters that a wrong conversion between encodings leaves in text.

use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::pcgen::rules::examples::gear;
use crate::source::{Encoding, Span};

pub(crate) static DAMAGED_TEXT: Rule = Rule {
    name: "damaged-text",
    severity: Severity::Warning,
    summary: "A field holds U+FFFD, a control character, or UTF-8 that was read as Windows-1252.",
    why: "A quote, a dash or an accent was lost when the text was pasted or converted. PCGen prints what is left, \
          and a control character can stop a character sheet from being exported.",
    bad: gear!("Oar\tDESC:A rower\u{FFFD}s friend.\n"),
    good: gear!("Oar\tDESC:A rower’s friend.\n"),
};

/// Nearly all blocks of this size are plain ASCII, which takes a few vector instructions to see.
const BLOCK: usize = 64;

pub(super) fn check(reporter: &mut Reporter) {
    let source = reporter.source;
    // In any other encoding, the whole file is the fault.
    if source.storage.encoding != Encoding::Utf8 {
        return;
    }
    let text: &str = &source.text;
    // Up to here, the text is a comment or a field that has been reported.
    let mut settled = 0;
    for (index, block) in text.as_bytes().chunks(BLOCK).enumerate() {
        if !block.iter().fold(false, |found, &byte| found | is_unusual(byte)) {
            continue;
        }
        for at in index * BLOCK..index * BLOCK + block.len() {
            let Some((length, message)) = text.get(at..).filter(|_| at >= settled).and_then(damage) else {
                continue;
            };
            let line = source.line_around(at as u32);
            if line.of(text).starts_with('#') {
                settled = line.end as usize;
                continue;
            }
            reporter.add(&DAMAGED_TEXT, Span::from(at..at + length), message);
            settled = text[at..].find(['\t', '\n', '\r']).map_or(text.len(), |end| at + end);
        }
    }
}

fn is_unusual(byte: u8) -> bool {
    (byte >= 0x7F) | ((byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r'))
}

/// The length of the damage with which `rest` begins, and what it is.
fn damage(rest: &str) -> Option<(usize, String)> {
    let mut characters = rest.chars();
    let first = characters.next()?;
    let length = match (first, characters.next()) {
        ('\t' | '\n' | '\r', _) => return None,
        ('\u{FFFD}', _) => {
            return Some((first.len_utf8(), "U+FFFD stands where a character was lost".to_owned()));
        }
        _ if first.is_control() => {
            return Some((
                first.len_utf8(),
                format!("the text holds the control character U+{:04X}", u32::from(first)),
            ));
        }
        ('â', Some('€')) => {
            "â€".len() + characters.next().filter(|last| !last.is_ascii()).map_or(0, char::len_utf8)
        }
        ('Ã' | 'Â', Some(second @ '\u{A0}'..='\u{BF}')) => first.len_utf8() + second.len_utf8(),
        ('ï', Some('¿')) if rest.starts_with("ï¿½") => "ï¿½".len(),
        _ => return None,
    };
    Some((
        length,
        format!("{} is one character that was read in the wrong encoding", Quoted(&rest[..length])),
    ))
}
