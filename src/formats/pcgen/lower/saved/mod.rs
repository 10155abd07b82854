//! From the lines of a saved character to its picks.

mod picks;
mod reader;

use std::sync::Arc;

use crate::diagnostic::{Findings, Reporter};
use crate::formats::pcgen::ir::saved::{Content, Element, SavedCharacter, SavedLine};
use crate::formats::pcgen::rules::characters::{BAD_CHARACTER_LINE, UNOPENABLE_CHARACTER};
use crate::formats::pcgen::syntax::saved as syntax;
use crate::source::{Source, Span};
use crate::syntax::physical_lines;

/// PCGen cuts only these lines into elements. On any other, all that follows the colon is text.
const STRUCTURED: [&str; 23] = [
    "ABILITY",
    "CAMPAIGN",
    "CHRONICLEENTRY",
    "CLASS",
    "CLASSABILITIESLEVEL",
    "DEITY",
    "DOMAIN",
    "EQUIPNAME",
    "EQUIPSET",
    "FEAT",
    "FOLLOWER",
    "LANGUAGE",
    "MASTER",
    "RACE",
    "SKILL",
    "SPELLBOOK",
    "SPELLNAME",
    "STAT",
    "TEMPBONUS",
    "TEMPLATESAPPLIED",
    "USERPOOL",
    "VFEAT",
    "WEAPONPROF",
];

pub(crate) fn lower(source: &Arc<Source>, findings: &mut Findings) -> SavedCharacter {
    let text = &source.text;
    let is_character =
        text.lines().flat_map(|line| line.split('\r')).any(|line| line.starts_with("PCGVERSION"));
    // One message is enough for a file of another kind.
    let mut unreported = Findings::default();
    let mut reporter = Reporter { source, findings: if is_character { findings } else { &mut unreported } };
    let mut lines = Vec::new();
    for line in physical_lines(text) {
        let content = content(line.content.trimmed(text), &mut reporter);
        lines.push(SavedLine { span: line.whole, content });
    }
    if !is_character {
        Reporter { source, findings }
            .add(
                &UNOPENABLE_CHARACTER,
                Span::at(0),
                "PCGen cannot open this file, because it has no `PCGVERSION` line",
            )
            .with_help("a character saved by PCGen 2.7 or later begins with `PCGVERSION:2.0`");
        return SavedCharacter { source: Arc::clone(source), lines, picks: None };
    }
    let picks = picks::read(&lines, &mut reporter);
    SavedCharacter { source: Arc::clone(source), lines, picks: Some(picks) }
}

fn content(line: Span, reporter: &mut Reporter) -> Content {
    let text = &reporter.source.text;
    if line.is_empty() {
        return Content::Blank;
    }
    if line.of(text).starts_with('#') {
        return Content::Comment(Span::new(line.start + 1, line.end).trimmed(text));
    }
    let Some((tag, _)) = line.of(text).split_once(':').filter(|(tag, _)| !tag.is_empty()) else {
        reporter.add(
            &UNOPENABLE_CHARACTER,
            line,
            "PCGen cannot open the character, because this line has no `TAG:`",
        );
        return Content::Unparsed(line);
    };
    if !STRUCTURED.contains(&tag) {
        let tag = Span::whole(tag).shifted(line.start);
        return Content::Elements(vec![Element {
            tag,
            value: Span::new(tag.end + 1, line.end),
            children: Vec::new(),
        }]);
    }
    match syntax::elements(text, line) {
        Ok(elements) => Content::Elements(elements),
        Err(place) => {
            let message =
                format!("PCGen skips this `{tag}` line, because it is not `TAG:value` between bars");
            reporter
                .add(&BAD_CHARACTER_LINE, place, message)
                .with_help("every `[` needs its `]`, and a bar in text is written `&pipe;`");
            Content::Unparsed(line)
        }
    }
}
