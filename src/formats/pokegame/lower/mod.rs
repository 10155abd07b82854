//! From blocks of lines to the IR, reporting whatever one file can show.

mod array;
mod cursor;
mod events;
mod index;
mod leftovers;
mod map;
mod reader;

use std::sync::Arc;

use super::ir::{EventFile, IndexEntry, Map, MapArray, Project};
use super::keywords::{Block, Kind};
use super::rules::{LOWER_CASE_KEYWORD, WRONG_VERSION};
use super::syntax::lines::{self, Line, Shape, TextEnd};
use super::syntax::{self, Item};
use crate::diagnostic::{Findings, Fix, Quoted, Reporter, Severity};
use crate::source::{Source, Span};
use cursor::Cursor;
use reader::Reader;

#[derive(Debug)]
pub(crate) enum Contents {
    GameIndex(Vec<IndexEntry>),
    Project(Project),
    Map(Map),
    MapArray(MapArray),
    Events(EventFile),
}

#[derive(Debug)]
pub(crate) struct File {
    pub source: Arc<Source>,
    pub kind: Kind,
    pub contents: Contents,
    /// It has no error, so conclusions about the whole project may rest on it.
    pub is_sound: bool,
}

pub(crate) fn lower(source: &Arc<Source>, kind: Kind, findings: &mut Findings) -> File {
    let attempt = |text_end| {
        let (lines, mut findings) = (lines::read(&source.text, text_end), Findings::default());
        let contents = lower_lines(kind, &lines, Reporter { source, findings: &mut findings });
        let errors = findings.iter().filter(|found| found.severity == Severity::Error).count();
        (errors, contents, findings)
    };
    let written = attempt(TextEnd::AsWritten);
    // Text may hold any line, so a lost `END TEXT` is suspected only where it explains the errors.
    let guessed = (kind == Kind::Events && written.0 > 0).then(|| attempt(TextEnd::Guessed));
    let (errors, contents, found) = guessed.filter(|guessed| guessed.0 <= written.0).unwrap_or(written);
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
