//! A project's files in an editor.

use foldhash::HashMap;
use strum::{EnumMessage, VariantArray};

use super::ir::{Check, Field, Numeric, Set, Slot};
use super::keywords::{Block, Key, Kind, TextName};
use super::lower::{Contents, File};
use super::syntax::lines::{self, Line, NumberList, Shape, TextEnd};
use super::{Pokegame, TEXT, load};
use crate::diagnostic::Place;
use crate::format::Job;
use crate::format::editing::{Candidate, Class, Completion, Notes, typed_since};
use crate::format::legacy::{Editing, Index, Standing};
use crate::ir::Text;
use crate::source::{Span, paths};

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
    let value = line.value();
    let numbers = NumberList::read(text, value)
        .ok()
        .filter(|_| !key.takes_text())
        .map(|list| list.values)
        .unwrap_or_default();
    numbers.iter().for_each(|number| notes.mark(number.span, Class::Number));
    if key.takes_text() {
        notes.mark(value, Class::String);
    }
    let words = flag_in_words(key, &Vec::from_iter(numbers.iter().map(|number| number.node)), is_in_body);
    words.iter().for_each(|words| notes.hint(value.end, words));
    notes.explain(line.span, || {
        Some(Vec::from_iter(words.as_deref().into_iter().chain(key.get_documentation())).join("\n"))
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
        label.iter().for_each(|label| notes.hint(span.start, format!("{label}:")));
        notes.explain(span, || label.or((block == Some(Block::MapArray)).then(|| format!("column {index}"))));
        *seen += 1;
    }
}

fn named_paths(file: &File) -> Vec<&Field<Text>> {
    match &file.contents {
        Contents::GameIndex(entries) => entries.iter().map(|entry| &entry.project).collect(),
        Contents::Project(project) => vec![&project.start.map],
        Contents::Map(map) => vec![&map.array, &map.events],
        Contents::MapArray(array) => vec![&array.image],
        Contents::Events(list) => list
            .images
            .iter()
            .chain(list.events.iter().flat_map(|event| event.teleports().map(|to| &to.map)))
            .collect(),
    }
}

/// A flag is defined where it is first set.
fn index_events(game: &load::Game, index: &mut Index) {
    let (mut sets, mut checks): (Vec<(&File, Span, Slot)>, Vec<_>) = (Vec::new(), Vec::new());
    for file in game.files.values() {
        let Contents::Events(list) = &file.contents else { continue };
        for event in &list.events {
            sets.extend(event.set_fields().filter_map(|flag| Some((&**file, flag.span, flag.get()?.slot))));
            checks.extend(event.present.get().map(|check| (&**file, event.present.span, check.slot)));
            if let Some(image) = list.image_of(event) {
                let symbol = index.define(
                    "image",
                    image.text(),
                    Place::new(&file.source, Span::at(image.span.start)),
                    Standing::Fixed,
                );
                index.mention(&file.source, event.image.span, symbol);
            }
        }
    }
    let mut flags = HashMap::default();
    for (file, span, slot) in sets.into_iter().chain(checks) {
        let define =
            || index.define("flag", &slot.to_string(), Place::new(&file.source, span), Standing::Fixed);
        let symbol = *flags.entry(slot).or_insert_with(define);
        index.mention(&file.source, span, symbol);
    }
}

impl Editing for Pokegame {
    fn annotate(&self, job: &Job, notes: &mut Notes) -> Option<()> {
        let source = job.workspace.load(&job.inputs.first()?.path, TEXT).ok()?;
        let (text, mut block, mut seen, mut is_in_body) = (source.text.as_str(), None, 0, false);
        for line in &lines::read(text, TextEnd::AsWritten) {
            if let Some(opened) = line.opens().filter(|&opened| opened != Block::Text) {
                (block, seen, is_in_body) = (Some(opened), 0, false);
                notes.heading("block", line.span.of(text), line.span, line.span);
            }
            is_in_body |= line.key() == Some(Key::EventType);
            line.keywords().into_iter().for_each(|span| {
                notes.mark(span, if line.key().is_some() { Class::Property } else { Class::Keyword })
            });
            match &line.shape {
                Shape::Version(_) => notes.mark(line.span, Class::Keyword),
                Shape::Text => notes.mark(line.span, Class::String),
                Shape::Setting { key, .. } => annotate_setting(line, *key, text, is_in_body, notes),
                Shape::Numbers(list) => {
                    annotate_numbers(list.values.iter().map(|number| number.span), block, &mut seen, notes)
                }
                _ => {}
            }
        }
        Some(())
    }

    fn index(&self, job: &Job, index: &mut Index) {
        let world = load::load(job);
        for game in &world.games {
            let is_its_index = |file: &&std::sync::Arc<File>| {
                file.kind == Kind::GameIndex && game.index_folder.as_deref() == Some(file.source.folder())
            };
            for file in game.files.values().chain(world.reported.values().filter(is_its_index)) {
                for (name, path) in
                    named_paths(file).into_iter().filter_map(|name| Some((name, game.target(name)?)))
                {
                    index.mention_file(&file.source, name.span, path, job);
                }
            }
            for (area, map) in game.areas.iter().filter_map(|area| Some((area, area.map()?))) {
                index.define(
                    "map",
                    map.title.text(),
                    Place::new(&area.file.source, map.title.span),
                    Standing::Fixed,
                );
            }
            index_events(game, index);
        }
    }

    fn complete(&self, job: &Job, offset: u32) -> Option<Completion> {
        let input = job.inputs.first()?;
        let (source, kind) = (job.workspace.load(&input.path, TEXT).ok()?, Kind::named(input.kind)?);
        let (text, start) = (source.text.as_str(), source.line_around(offset).start);
        let is_in_text = |line: &Line| line.whole.start == start && matches!(line.shape, Shape::Text);
        if let Some((key, _)) = Span::new(start, offset).of(text).split_once('=') {
            let key = key
                .trim()
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .parse::<Key>()
                .ok()
                .filter(|key| key.names_a_file())?;
            let world = load::load(job);
            let folder = world
                .games
                .iter()
                .find(|game| game.files.contains_key(&input.path))
                .map_or(source.folder(), |game| &game.folder);
            let wanted = match key {
                Key::StartMap | Key::TelepMap => Some(Kind::Map),
                Key::MapArray => Some(Kind::MapArray),
                Key::EventFile => Some(Kind::Events),
                Key::ProjectData => Some(Kind::Project),
                _ => None,
            };
            let is_wanted = |path: &std::path::Path| match wanted {
                Some(_) => super::recognise::kind_of(job.workspace, path).map(|found| found.0) == wanted,
                None => paths::has_extension(path, "bmp"),
            };
            return Some(Completion {
                span: typed_since(text, start, offset, &['=']),
                candidates: Candidate::files(job.workspace, folder, is_wanted),
            });
        }
        let mut words = vec!["END TEXT".to_owned()];
        let mut candidates = Vec::new();
        if !lines::read(text, TextEnd::AsWritten).iter().any(is_in_text) {
            let blocks = Block::all().filter(|&block| block.home(kind).is_some() && block != Block::Text);
            words = blocks
                .flat_map(|block| [block.opener(), format!("END {block}")])
                .filter(|word| !word.ends_with('='))
                .collect();
            if kind == Kind::Events {
                words.extend(TextName::VARIANTS.iter().map(|name| format!("START TEXT {}", name.word())));
                words.extend(["END TEXT", "START TELEPORT", "REST"].map(str::to_owned));
            }
            let keys = Key::VARIANTS.iter().filter(|key| key.home(kind).is_some());
            let ending = |key: &Key| if *key == Key::EventImage { "" } else { "=" };
            candidates.extend(keys.map(|key| {
                Candidate::new(
                    [key.word(), ending(key)].concat(),
                    Class::Property,
                    key.get_documentation().unwrap_or_default(),
                )
            }));
        }
        candidates.extend(words.into_iter().map(|word| Candidate::new(word, Class::Keyword, "")));
        Some(Completion { span: typed_since(text, start, offset, &[]), candidates })
    }
}
