//! A project's files in an editor.

use std::path::Path;

use strum::{EnumMessage, VariantArray};

use crate::format::editing::{Candidate, Class, Completion, Notes, typed_since};
use crate::formats::pokegame::ir::{Check, File, Numeric, Set};
use crate::formats::pokegame::load::recognise;
use crate::formats::pokegame::syntax::keywords::{Block, Key, Kind, TextName};
use crate::formats::pokegame::syntax::lines::{self, Line, NumberList, Shape, TextEnd};
use crate::source::{Span, Workspace, paths};

const TILE_FIELDS: [&str; 7] = ["tile", "type", "event", "up", "right", "down", "left"];

/// `is_in_body` tells a gift's `FLAG` from the one that every event has.
fn flag_in_words(key: Key, numbers: &[i32], is_in_body: bool) -> Option<String> {
    let set = || Set::from_numbers(numbers).ok();
    match key {
        _ if numbers.len() != Set::COUNT => None,
        Key::SetFlag => Some(set()?.to_string()),
        Key::Flag if !is_in_body => Some(format!("present while {}", Check::from_numbers(numbers).ok()?)),
        Key::Flag | Key::TrnrFlag => {
            Some(format!("done once {}; doing it will {}", set()?.as_check(), set()?))
        }
        _ => None,
    }
}

fn annotate_setting(line: &Line, key: Key, text: &str, is_in_body: bool, notes: &mut Notes) {
    let (value, mut numbers) = (line.value(), Vec::new());
    if key.takes_text() {
        notes.mark(value, Class::String);
    } else if let Ok(list) = NumberList::read(text, value) {
        for number in list.values {
            notes.mark(number.span, Class::Number);
            numbers.push(number.node);
        }
    }
    let words = flag_in_words(key, &numbers, is_in_body);
    if let Some(words) = &words {
        notes.hint(value.end, words);
    }
    notes.explain(line.span, || {
        let paragraphs: Vec<&str> = words.as_deref().into_iter().chain(key.get_documentation()).collect();
        Some(paragraphs.join("\n"))
    });
}

fn annotate_numbers(
    numbers: impl Iterator<Item = Span>,
    block: Option<Block>,
    seen: &mut usize,
    notes: &mut Notes,
) {
    for (index, span) in numbers.enumerate() {
        notes.mark(span, Class::Number);
        let label = match block {
            Some(Block::BlockStruct) => TILE_FIELDS.get(index).map(|&name| name.to_owned()),
            Some(Block::Table(_)) if *seen % 2 == 1 => Some("level".to_owned()),
            Some(Block::Table(table)) => {
                table.percents().get(*seen / 2).map(|percent| format!("{percent}%, species"))
            }
            _ => None,
        };
        if let Some(label) = &label {
            notes.hint(span.start, format!("{label}:"));
        }
        notes.explain(span, || label.or((block == Some(Block::MapArray)).then(|| format!("column {index}"))));
        *seen += 1;
    }
}

pub(super) fn annotate(text: &str, notes: &mut Notes) {
    let (mut block, mut seen, mut is_in_body) = (None, 0, false);
    for line in &lines::read(text, TextEnd::AsWritten) {
        if let Some(opened) = line.opens().filter(|&opened| opened != Block::Text) {
            (block, seen, is_in_body) = (Some(opened), 0, false);
            notes.heading("block", line.span.of(text), line.span, line.span);
        }
        is_in_body |= line.key() == Some(Key::EventType);
        if let Some(span) = line.keywords() {
            notes.mark(span, if line.key().is_some() { Class::Property } else { Class::Keyword });
        }
        match &line.shape {
            Shape::Version(_) => notes.mark(line.span, Class::Keyword),
            Shape::Text => notes.mark(line.span, Class::String),
            Shape::Setting { key, .. } => annotate_setting(line, *key, text, is_in_body, notes),
            Shape::Numbers(list) => {
                annotate_numbers(list.values.iter().map(|number| number.span), block, &mut seen, notes);
            }
            _ => {}
        }
    }
}

/// `folder` is where the file's paths start from.
pub(super) fn complete(file: &File, folder: &Path, offset: u32, workspace: &Workspace) -> Option<Completion> {
    let (text, start) = (file.source.text.as_str(), file.source.line_around(offset).start);
    if let Some((key, _)) = Span::new(start, offset).of(text).split_once('=') {
        let key: Key = key.trim().trim_end_matches(|c: char| c.is_ascii_digit()).parse().ok()?;
        let candidates = file_candidates(key, folder, workspace)?;
        return Some(Completion { span: typed_since(text, start, offset, &['=']), candidates });
    }
    let is_this_text = |line: &Line| line.whole.start == start && matches!(line.shape, Shape::Text);
    let candidates = if lines::read(text, TextEnd::AsWritten).iter().any(is_this_text) {
        vec![Candidate::new("END TEXT", Class::Keyword, "")]
    } else {
        line_candidates(file.kind)
    };
    Some(Completion { span: typed_since(text, start, offset, &[]), candidates })
}

/// `None` if the key names no file.
fn file_candidates(key: Key, folder: &Path, workspace: &Workspace) -> Option<Vec<Candidate>> {
    let wanted = match key {
        Key::StartMap | Key::TelepMap => Kind::Map,
        Key::MapArray => Kind::MapArray,
        Key::EventFile => Kind::Events,
        Key::ProjectData => Kind::Project,
        Key::Tiles | Key::EventImage => {
            return Some(Candidate::files(workspace, folder, |path| paths::has_extension(path, "bmp")));
        }
        _ => return None,
    };
    let is_wanted = |path: &Path| recognise::kind_of(workspace, path).is_some_and(|(kind, _)| kind == wanted);
    Some(Candidate::files(workspace, folder, is_wanted))
}

/// What can begin a line in this kind of file.
fn line_candidates(kind: Kind) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for key in Key::VARIANTS.iter().filter(|key| key.home(kind).is_some()) {
        let ending = if *key == Key::EventImage { "" } else { "=" };
        let meaning = key.get_documentation().unwrap_or_default();
        candidates.push(Candidate::new([key.word(), ending].concat(), Class::Property, meaning));
    }
    let mut words = Vec::new();
    for block in Block::all().filter(|&block| block.home(kind).is_some() && block != Block::Text) {
        // `INDEX=` and `EVENT=` are among the keys.
        if !matches!(block, Block::Index | Block::Event) {
            words.push(block.opener());
        }
        words.push(format!("END {block}"));
    }
    if kind == Kind::Events {
        words.extend(TextName::VARIANTS.iter().map(|name| format!("START TEXT {}", name.word())));
        words.extend(["END TEXT", "START TELEPORT", "REST"].map(str::to_owned));
    }
    candidates.extend(words.into_iter().map(|word| Candidate::new(word, Class::Keyword, "")));
    candidates
}
