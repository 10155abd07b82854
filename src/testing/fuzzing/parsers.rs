//! Targets that run one parser with no project around it, which is many times faster.

use std::sync::Arc;

use crate::diagnostic::Findings;
use crate::dice::{Dialect, Dice, Notation};
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::{makechar, pcgen};
use crate::source::Source;

/// The first argument chooses among a parser's modes.
pub(super) type Parser = fn(u8, &[u8]);

fn with_source(content: &[u8], lower: impl FnOnce(&Arc<Source>, &mut Findings)) {
    let source = Arc::new(Source::detached("input", String::from_utf8_lossy(content).into_owned()));
    let mut findings = Findings::default();
    lower(&source, &mut findings);
    for found in findings.iter() {
        let edits = found.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        for span in edits.chain([found.place.span]) {
            assert!(source.text.get(span.range()).is_some(), "{span:?} of `{}` is no span", found.rule());
        }
    }
}

pub(super) fn pcgen(kind: u8, content: &[u8]) {
    let kind = FileKind::ALL[usize::from(kind) % FileKind::ALL.len()];
    with_source(content, |source, findings| {
        let file = pcgen::lower::lower(source, kind, false, findings);
        for used in &file.uses {
            assert!(source.text.get(used.span.range()).is_some(), "{:?} is no span", used.span);
        }
        for field in &file.fields {
            file.build_value(field);
        }
    });
}

pub(super) fn saved_character(_: u8, content: &[u8]) {
    with_source(content, |source, findings| _ = pcgen::lower::saved::lower(source, findings));
}

pub(super) fn makechar(_: u8, content: &[u8]) {
    with_source(content, |source, findings| _ = makechar::lower::lower_data(source, findings));
}

pub(super) fn roster(_: u8, content: &[u8]) {
    assert_eq!(Roster::read(content, None).write().unwrap(), content);
}

pub(super) fn dice(_: u8, content: &[u8]) {
    for line in String::from_utf8_lossy(content).lines() {
        for parsed in [Dice::parse(line), Notation::default().dialect(Dialect::Modern).parse(line)] {
            match parsed {
                Ok(dice) => assert!(!dice.range().is_empty()),
                Err(error) => assert!(line.get(error.span()).is_some(), "{:?} is no span", error.span()),
            }
        }
    }
}
