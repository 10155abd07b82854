//! The IR as lines in canonical spelling.

use super::ir::*;
use super::keywords::{Block, Key, TextName};
use super::syntax::lines::{self, TextEnd};
use super::syntax::records::{Record, Value};
use crate::ir::{Parsed, Text};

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

    pub fn game_index(&mut self, entries: &[IndexEntry]) {
        self.count(Key::IndexCount, entries.len());
        entries.iter().for_each(|entry| self.index_entry(entry));
    }

    pub fn index_entry(&mut self, entry: &IndexEntry) {
        self.opener(Key::Index, &entry.number)
            .text(Key::Name, &entry.title)
            .text(Key::Description, &entry.description)
            .text(Key::Creator, &entry.creator)
            .text(Key::ProjectDir, &entry.folder)
            .text(Key::ProjectData, &entry.project)
            .text(Key::Url, &entry.url)
            .end(Block::Index);
    }

    pub fn project(&mut self, project: &Project) {
        self.block(Block::Project, |out| {
            out.text(Key::StartMap, &project.start.map)
                .value(Key::StartX, &project.start.x)
                .value(Key::StartY, &project.start.y)
                .value(Key::Facing, &project.facing)
                .value(Key::Engine, &project.engine)
                .value(Key::StartPkmn, &project.first_species);
        });
    }

    pub fn map(&mut self, map: &Map) {
        self.block(Block::Map, |out| {
            out.text(Key::MapName, &map.title)
                .text(Key::MapArray, &map.array)
                .text(Key::EventFile, &map.events);
            out.block(Block::WildMons, |out| {
                out.value(Key::WildDensity, &map.density);
                for WildTable { table, slots } in &map.encounters {
                    let pair = |slot: &Monster| Record::Numbers { numbers: vec![slot.species, slot.level] };
                    out.block(Block::Table(*table), |out| out.0.extend(slots.iter().map(pair)));
                }
            });
        });
    }

    pub fn array(&mut self, array: &MapArray) {
        self.block(Block::Map, |out| {
            out.text(Key::Tiles, &array.image)
                .value(Key::BlockHeight, &array.tile_height)
                .value(Key::BlockWidth, &array.tile_width);
            out.block(Block::BlockStruct, |out| {
                out.count(Key::BlckStrctCnt, array.tiles.len());
                array.tiles.iter().zip(0..).for_each(|(tile, number)| out.tile(number, tile));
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
            events.iter().for_each(|event| out.event(event));
        });
    }

    pub fn event(&mut self, event: &Event) {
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
            Action::Script { steps } => steps.iter().fold(self.of_type(EventType::Script), Self::step),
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
