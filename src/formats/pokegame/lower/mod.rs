//! From blocks of lines to the IR, reporting whatever one file can show.

pub(super) mod array;
mod cursor;
pub(super) mod events;
mod index;
pub(super) mod leftovers;
pub(super) mod map;
pub(super) mod reader;

use std::sync::Arc;

use crate::diagnostic::{Findings, Fix, Quoted, Reporter, Rule, Severity};
use crate::formats::pokegame::ir::{Contents, File};
use crate::formats::pokegame::lower::cursor::Cursor;
use crate::formats::pokegame::lower::reader::Reader;
use crate::formats::pokegame::syntax::keywords::{Block, Kind};
use crate::formats::pokegame::syntax::lines::{self, Line, Shape, TextEnd};
use crate::formats::pokegame::syntax::{self, Item};
use crate::source::{Source, Span};

pub(crate) static WRONG_VERSION: Rule = Rule {
    name: "wrong-version",
    severity: Severity::Warning,
    summary: "A file does not begin with version 1.",
    why: "Every file begins with its version. The documentation never spells that line out, so `1`, \
          `VERSION 1` and the like are accepted too.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 1", "VERSION=2")],
    good: &[("corpus/pokegame/reed/project.txt, from line 1", "1")],
};

pub(crate) static LOWER_CASE_KEYWORD: Rule = Rule {
    name: "lower-case-keyword",
    severity: Severity::Warning,
    summary: "A keyword is not in upper case.",
    why: "The documentation shows only upper case, and the engine may compare exactly. A file gets one \
          warning for all of them.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 4", "startx=3")],
    good: &[("corpus/pokegame/reed/project.txt, from line 4", "STARTX=3")],
};

pub(crate) fn lower(source: &Arc<Source>, kind: Kind, findings: &mut Findings) -> File {
    let attempt = |text_end| {
        let (lines, mut findings) = (lines::read(&source.text, text_end), Findings::default());
        let contents = lower_lines(kind, &lines, Reporter { source, findings: &mut findings });
        let errors = findings.iter().filter(|found| found.severity == Severity::Error).count();
        (errors, contents, findings)
    };
    let (mut errors, mut contents, mut found) = attempt(TextEnd::AsWritten);
    // Text may hold any line, so a lost `END TEXT` is suspected only where it explains the errors.
    if kind == Kind::Events && errors > 0 {
        let guessed = attempt(TextEnd::Guessed);
        if guessed.0 <= errors {
            (errors, contents, found) = guessed;
        }
    }
    findings.append(found);
    File { source: Arc::clone(source), kind, contents, is_sound: errors == 0 }
}

fn lower_lines(kind: Kind, lines: &[Line], mut reporter: Reporter) -> Contents {
    check_letter_case(lines, &mut reporter);
    let mut items = syntax::parse(kind, lines, &mut reporter);
    check_version(lines, &mut items, &mut reporter);
    let (source, mut top) = (reporter.source, Cursor::top(&items));
    let reader = &mut Reader { kind, text: &source.text, reporter, root: &items };
    let contents = match kind {
        Kind::GameIndex => Contents::GameIndex(index::game_index(&mut top, reader)),
        Kind::Project => Contents::Project(reader.root_block(&mut top, Block::Project, index::project)),
        Kind::Map => Contents::Map(reader.root_block(&mut top, Block::Map, map::map)),
        Kind::MapArray => Contents::MapArray(reader.root_block(&mut top, Block::Map, array::array)),
        Kind::Events => Contents::Events(reader.root_block(&mut top, Block::Events, events::event_file)),
    };
    reader.finish(top);
    contents
}

fn check_version(lines: &[Line], items: &mut Vec<Item>, reporter: &mut Reporter) {
    let Some(first) = lines.iter().find(|line| !matches!(line.shape, Shape::Blank)) else { return };
    match first.shape {
        Shape::Version(version) if version.node == 1 => {}
        Shape::Version(version) => {
            reporter.add(
                &WRONG_VERSION,
                version.span,
                format!("the version is {}, and only 1 is known", version.node),
            );
        }
        Shape::Unknown if items.first().is_some_and(|item| item.line().is_some()) => {
            items.remove(0);
            let found = Quoted(first.span.of(&reporter.source.text));
            reporter.add(&WRONG_VERSION, first.span, format!("expected `VERSION=1`, found {found}"));
        }
        _ => {
            let line_end = Span::new(first.span.end, first.whole.end)
                .of(&reporter.source.text)
                .trim_matches([' ', '\t']);
            reporter
                .add(&WRONG_VERSION, first.span, "the file does not begin with a version")
                .with_help("add a first line `VERSION=1`")
                .with_fix(Span::at(first.whole.start), format!("VERSION=1{line_end}"));
        }
    }
}

fn check_letter_case(lines: &[Line], reporter: &mut Reporter) {
    let text = reporter.source.text.as_str();
    let is_lower = |span: &Span| span.of(text).bytes().any(|byte| byte.is_ascii_lowercase());
    let spans: Vec<Span> = lines.iter().filter_map(Line::keywords).filter(is_lower).collect();
    let Some(&first) = spans.first() else { return };
    let others = match spans.len() - 1 {
        0 => String::new(),
        more => format!(", as should {more} more"),
    };
    reporter
        .add(
            &LOWER_CASE_KEYWORD,
            first,
            format!("{} should be in upper case{others}", Quoted(first.of(text))),
        )
        .fixed_by(Fix::safe(spans.iter().map(|&span| (span, span.of(text).to_ascii_uppercase()))));
}
