//! The IR as lines in canonical spelling.

pub(crate) mod play;

use crate::diagnostic::Edit;
use crate::formats::pokegame::ir::*;
use crate::formats::pokegame::syntax::keywords::{Block, Key, TextName};
use crate::formats::pokegame::syntax::lines::{self, TextEnd};
use crate::formats::pokegame::syntax::records::{LineSyntax, Record, Value};
use crate::ir::layout::Pieces;
use crate::ir::{Parsed, Text, TextSyntax, tidy};

/// An entity as the lines that would define it.
pub(super) fn describe(definition: Definition) -> Vec<String> {
    let mut out = Printer::default();
    out.definition(definition);
    let mut lines = Vec::new();
    for record in &out.0 {
        let mut pieces = Pieces::default();
        LineSyntax.print(record, &mut pieces);
        lines.push(pieces.canonical());
    }
    lines
}

/// An event of unknown type keeps its lines as they are written, so they are not touched.
pub(super) fn canonical_edits(file: &File) -> Vec<Edit> {
    let mut edits = tidy(&LineSyntax, &file.source, &LineSyntax.read(&file.source));
    if let Contents::Events(list) = &file.contents {
        edits.retain(|edit| {
            let begun = list.events.partition_point(|event| event.span.start < edit.span.start);
            let around = begun.checked_sub(1).and_then(|last| list.events.get(last));
            !around.is_some_and(|event| matches!(event.action, Action::Unknown { .. }))
        });
    }
    edits
}

#[derive(Default)]
pub(super) struct Printer(pub Vec<Record>);

impl Printer {
    pub fn file() -> Self {
        Self(vec![Record::Version { version: 1 }])
    }

    fn setting(&mut self, key: Key, value: Value) -> &mut Self {
        self.0.push(Record::Setting { key, number: None, value });
        self
    }

    fn field<T>(&mut self, key: Key, field: &Field<T>, value: impl FnOnce(&T) -> Value) -> &mut Self {
        match &field.value {
            Some(Parsed::Value(known)) => self.setting(key, value(known)),
            Some(Parsed::Unparsed { unparsed }) => self.setting(key, Value::read(key, unparsed)),
            None => self,
        }
    }

    fn text(&mut self, key: Key, field: &Field<Text>) -> &mut Self {
        self.field(key, field, |text| Value::Text(text.clone()))
    }

    fn value(&mut self, key: Key, field: &Field<impl Numeric>) -> &mut Self {
        self.field(key, field, |value| Value::of_numbers(value.numbers()))
    }

    fn count(&mut self, key: Key, count: usize) -> &mut Self {
        self.setting(key, Value::Number(count as i32))
    }

    fn end(&mut self, block: Block) -> &mut Self {
        self.0.push(Record::End { block: block.word().into() });
        self
    }

    fn block(&mut self, block: Block, print: impl FnOnce(&mut Self)) -> &mut Self {
        self.0.push(Record::Begin { block: block.word().into() });
        print(self);
        self.end(block)
    }

    fn opener(&mut self, key: Key, number: &Field<i32>) -> &mut Self {
        if number.value.is_some() {
            self.value(key, number)
        } else {
            self.setting(key, Value::Text(Text::default()))
        }
    }

    /// Lines that were kept as they were written.
    fn verbatim<'t>(&mut self, kept: impl IntoIterator<Item = &'t Text>) {
        let text: String = kept.into_iter().flat_map(|line| [line, "\n"]).collect();
        self.0.extend(lines::read(&text, TextEnd::AsWritten).iter().map(|line| Record::of(line, &text)));
    }

    pub fn definition(&mut self, definition: Definition) {
        match definition {
            Definition::Game(entry) => self.index_entry(entry),
            Definition::Project(project) => self.project(project),
            Definition::Map(map) => self.map(map),
            Definition::MapArray(array) => self.array(array),
            Definition::Event(event) => self.event(event),
        }
    }

    pub fn game_index(&mut self, entries: &[IndexEntry]) {
        self.count(Key::IndexCount, entries.len());
        for entry in entries.iter() {
            self.index_entry(entry);
        }
    }

    fn index_entry(&mut self, entry: &IndexEntry) {
        self.opener(Key::Index, &entry.number)
            .text(Key::Name, &entry.title)
            .text(Key::Description, &entry.description)
            .text(Key::Creator, &entry.creator)
            .text(Key::ProjectDir, &entry.folder)
            .text(Key::ProjectData, &entry.project)
            .text(Key::Url, &entry.url)
            .end(Block::Index);
    }

    fn project(&mut self, project: &Project) {
        self.block(Block::Project, |out| {
            out.text(Key::StartMap, &project.start.map)
                .value(Key::StartX, &project.start.x)
                .value(Key::StartY, &project.start.y)
                .value(Key::Facing, &project.facing)
                .value(Key::Engine, &project.engine)
                .value(Key::StartPkmn, &project.first_species);
        });
    }

    fn map(&mut self, map: &Map) {
        self.block(Block::Map, |out| {
            out.text(Key::MapName, &map.title)
                .text(Key::MapArray, &map.array)
                .text(Key::EventFile, &map.events);
            out.block(Block::WildMons, |out| {
                out.value(Key::WildDensity, &map.density);
                for WildTable { table, slots, .. } in &map.encounters {
                    let pair = |slot: &Monster| Record::Numbers { numbers: vec![slot.species, slot.level] };
                    out.block(Block::Table(*table), |out| out.0.extend(slots.iter().map(pair)));
                }
            });
        });
    }

    fn array(&mut self, array: &MapArray) {
        self.block(Block::Map, |out| {
            out.text(Key::Tiles, &array.image)
                .value(Key::BlockHeight, &array.tile_height)
                .value(Key::BlockWidth, &array.tile_width);
            out.block(Block::BlockStruct, |out| {
                out.count(Key::BlckStrctCnt, array.tiles.len());
                for (tile, number) in array.tiles.iter().zip(0..) {
                    out.tile(number, tile);
                }
            });
            out.block(Block::MapArray, |out| {
                out.value(Key::MapArrayY, &array.height).value(Key::MapArrayX, &array.width);
                out.0.extend(array.rows.iter().map(|row| Record::Numbers { numbers: row.clone() }));
            });
        });
    }

    fn tile(&mut self, number: i32, tile: &Parsed<Tile>) {
        match tile {
            Parsed::Unparsed { unparsed } => self.verbatim([unparsed]),
            Parsed::Value(Tile { terrain, obstacle, walls }) => {
                let walls = [walls.up, walls.right, walls.down, walls.left].map(i32::from).into();
                self.0.push(Record::Numbers {
                    numbers: [vec![number], terrain.numbers(), obstacle.numbers(), walls].concat(),
                });
            }
        }
    }

    pub fn event_file(&mut self, images: &[Text], events: &[Event]) {
        self.block(Block::Events, |out| {
            out.count(Key::Images, images.len());
            out.0.extend(images.iter().zip(1..).map(|(image, number)| Record::Setting {
                key: Key::EventImage,
                number: Some(number),
                value: Value::Text(image.clone()),
            }));
            out.count(Key::EventCount, events.len());
            for event in events.iter() {
                out.event(event);
            }
        });
    }

    fn event(&mut self, event: &Event) {
        self.opener(Key::Event, &event.number)
            .value(Key::EventX, &event.x)
            .value(Key::EventY, &event.y)
            .value(Key::Flag, &event.present)
            .value(Key::SpriteType, &event.sprite)
            .value(Key::Facing, &event.facing)
            .value(Key::ImageId, &event.image)
            .value(Key::Trigger, &event.trigger)
            .value(Key::Moving, &event.moving)
            .value(Key::MoveChance, &event.move_chance)
            .action(&event.action)
            .end(Block::Event);
    }

    fn of_type(&mut self, event_type: EventType) -> &mut Self {
        self.setting(Key::EventType, Value::of_numbers(event_type.numbers()))
    }

    fn action(&mut self, action: &Action) -> &mut Self {
        match action {
            Action::Message { text } => self.of_type(EventType::Message).speech(TextName::Event, text),
            Action::Teleport(to) => self.of_type(EventType::Teleport).teleport(to),
            Action::Trainer { flag, trainer, before_battle, team, after_battle, defeated } => self
                .of_type(EventType::Trainer)
                .value(Key::TrnrFlag, flag)
                .text(Key::TrainerName, trainer)
                .speech(TextName::BeforeBattle, before_battle)
                .value(Key::TrainerMon, team)
                .speech(TextName::AfterBattle, after_battle)
                .speech(TextName::Defeated, defeated),
            Action::Item { item, flag } => {
                self.of_type(EventType::Item).value(Key::GiveItem, item).value(Key::SetFlag, flag)
            }
            Action::Gift { item, flag, before_gift, after_gift } => self
                .of_type(EventType::Gift)
                .value(Key::GiveItem, item)
                .value(Key::Flag, flag)
                .speech(TextName::BeforeGift, before_gift)
                .speech(TextName::AfterGift, after_gift),
            Action::Script { steps } => {
                self.of_type(EventType::Script);
                for step in steps {
                    self.step(step);
                }
                self
            }
            Action::Unknown { lines } => {
                self.verbatim(lines);
                self
            }
        }
    }

    fn step(&mut self, step: &Step) -> &mut Self {
        match step {
            Step::Text { text } => self.speech(TextName::Standard, text),
            Step::SetFlag { flag } => self.value(Key::SetFlag, flag),
            Step::GiveItem { item } => self.value(Key::GiveItem, item),
            Step::Rest => {
                self.0.push(Record::Rest);
                self
            }
            Step::Teleport(to) => {
                self.0.push(Record::StartTeleport);
                self.teleport(to)
            }
        }
    }

    fn teleport(&mut self, to: &Destination) -> &mut Self {
        self.text(Key::TelepMap, &to.map).value(Key::TelepX, &to.x).value(Key::TelepY, &to.y)
    }

    fn speech(&mut self, name: TextName, text: &Speech) -> &mut Self {
        self.0.push(Record::StartText { name: name.word().into() });
        self.0.extend(text.iter().map(|line| Record::Text { text: line.clone() }));
        self.end(Block::Text)
    }
}
