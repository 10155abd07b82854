//! An event file.

use foldhash::HashMap;

use crate::diagnostic::{Quoted, Rule, Severity, counted};
use crate::formats::pokegame::ir::*;
use crate::formats::pokegame::lower::cursor::Need::{Expected, Optional, Required};
use crate::formats::pokegame::lower::cursor::{Cursor, has_key, is_block};
use crate::formats::pokegame::lower::index::destination;
use crate::formats::pokegame::lower::leftovers::{MISPLACED_KEY, MISSING_KEY};
use crate::formats::pokegame::lower::map::check_monster;
use crate::formats::pokegame::lower::reader::{PLANNED_FEATURE, Reader};
use crate::formats::pokegame::syntax::keywords::{Block, Key, TextName};
use crate::formats::pokegame::syntax::lines::{Line, NumberList, Shape};
use crate::formats::pokegame::syntax::{Item, Node};
use crate::ir::Text;
use crate::source::Span;
use crate::syntax::Spanned;

const TELEPORT_KEYS: [Key; 3] = [Key::TelepMap, Key::TelepX, Key::TelepY];

pub(crate) static OPENER_IN_TEXT: Rule = Rule {
    name: "opener-in-text",
    severity: Severity::Note,
    summary: "A text holds a `START TEXT` line.",
    why: "Text may hold any line, but this one usually means that `END TEXT` was forgotten above it.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 51", "START TEXT STANDARD")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 51", "START HERE")],
};

pub(crate) static REPEATED_EVENT_NUMBER: Rule = Rule {
    name: "repeated-event-number",
    severity: Severity::Note,
    summary: "Two events in a file have one number.",
    why: "The number is undocumented, so it may not matter.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 24", "EVENT=1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 24", "EVENT=20")],
};

pub(crate) static IRREGULAR_TEAM: Rule = Rule {
    name: "irregular-team",
    severity: Severity::Warning,
    summary: "A trainer's team is empty, or has a gap or half a pair.",
    why: "Zeros are only for filling out the end of the line.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 53", "TRAINERMON=129,5,0,0,60,6,0,0,0,0,0,0")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 53", "TRAINERMON=129,5,60,6,0,0,0,0,0,0,0,0")],
};

pub(crate) static INEFFECTIVE_FLAG: Rule = Rule {
    name: "ineffective-flag",
    severity: Severity::Warning,
    summary: "A trainer's or a gift's flag is not made true by setting it, or is always true.",
    why: "One triplet is both checked and set. With 256 or 257 the set does not satisfy the check, so the \
          battle or the gift repeats. With a value of 0 it counts as over from the start.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 48", "TRNRFLAG=256,9,1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 48", "TRNRFLAG=255,9,1")],
};

pub(crate) static UNKNOWN_IMAGE: Rule = Rule {
    name: "unknown-image",
    severity: Severity::Error,
    summary: "An event uses an image that its file does not list.",
    why: "Images count from 1.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 66", "IMAGEID=3")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 66", "IMAGEID=1")],
};

pub(crate) static STEP_AFTER_TELEPORT: Rule = Rule {
    name: "step-after-teleport",
    severity: Severity::Note,
    summary: "A script goes on after a teleport.",
    why: "The map's events are replaced at that point, so the rest may never run.",
    bad: &[(
        "corpus/pokegame/reed/hut.evt, from line 55",
        "START TELEPORT\nTELEPMAP=marsh.map\nTELEPX=3\nTELEPY=3\nREST",
    )],
    good: &[(
        "corpus/pokegame/reed/hut.evt, from line 55",
        "REST\nSTART TELEPORT\nTELEPMAP=marsh.map\nTELEPX=3\nTELEPY=3",
    )],
};

pub(super) fn event_file<'a>(block: &mut Cursor<'a>, reader: &mut Reader<'a>) -> EventFile {
    let declared = reader.number_in(block, Key::Images, Required, 0..=50);
    let lines: Vec<&Line> =
        block.take_all(|item| has_key(item, Key::EventImage)).into_iter().filter_map(Item::line).collect();
    let images = lines.iter().map(|line| reader.text_of(line, Required)).collect();
    let count = reader.value(block, Key::EventCount, Required);
    let mut events: Vec<Event> =
        block.blocks(Block::Event).into_iter().map(|node| event(node, reader)).collect();
    let is_countable =
        block.is_sound && block.left().all(|item| !item.span().of(reader.text).contains("IMAGE"));
    let spans: Vec<Span> = lines.iter().map(|line| line.span).collect();
    let number = |line: &&Line| match line.shape {
        Shape::Setting { name, number: Some(number), .. } => {
            Some(Spanned { span: name, node: number.into() })
        }
        _ => None,
    };
    if !is_countable {
        // The line that could not be read is taken for the image that is missing.
        let is_listed =
            |wanted: &i32| lines.iter().filter_map(number).any(|found| found.node == i64::from(*wanted));
        let missing = (1..=declared.copied().unwrap_or(0)).find(|wanted| !is_listed(wanted));
        if let Some(wanted) = missing {
            block.lacks::<()>(format!("EVENTIMAGE{wanted}="), Required);
        }
    } else if reader.count(Key::Images, &declared, &spans, "image") {
        reader.sequence("image", 1, lines.iter().map(number));
    }
    if block.is_sound {
        reader.count(
            Key::EventCount,
            &count,
            &events.iter().map(|event| event.span).collect::<Vec<_>>(),
            "event",
        );
    }
    number_images(&mut events, lines.len(), declared.copied().unwrap_or(0), reader);
    check_numbers(&events, reader);
    EventFile { images, events }
}

/// Finds each event's image in the file's list. One that is declared and not listed has been reported.
fn number_images(events: &mut [Event], listed: usize, declared: i32, reader: &mut Reader) {
    let images = declared.max(listed as i32);
    for event in events {
        let Some(image) = event.image.copied() else { continue };
        if !(1..=images).contains(&image) {
            let message =
                format!("there is no image {image}: the file has {}", counted(images as usize, "image"));
            reader.reporter.add(&UNKNOWN_IMAGE, event.image.span, message);
        } else if image as usize <= listed {
            event.image_index = Some(image as usize - 1);
        }
    }
}

fn check_numbers(events: &[Event], reader: &mut Reader) {
    let mut seen = HashMap::default();
    for event in events {
        let Some(number) = event.number.copied() else { continue };
        if let Some(first) = seen.insert(number, event.span) {
            let first = reader.reporter.place(first);
            reader
                .reporter
                .add(&REPEATED_EVENT_NUMBER, event.number.span, format!("another event is numbered {number}"))
                .with_related(first, "this one");
        }
    }
}

fn event<'a>(node: &'a Node<'a>, reader: &mut Reader<'a>) -> Event {
    let numbered = node.opener.line.filter(|line| !line.value().is_empty());
    let mut event = Event {
        span: node.opener.span,
        number: numbered.map(|line| reader.value_of(line, &[])).unwrap_or_default(),
        ..Event::default()
    };
    reader.within(node, |block, reader| {
        event.x = reader.number_in(block, Key::EventX, Required, 0..=i32::MAX);
        event.y = reader.number_in(block, Key::EventY, Required, 0..=i32::MAX);
        event.present = presence(block, reader);
        read_looks(&mut event, block, reader);
        let event_type: Field<EventType> = reader.value(block, Key::EventType, Required);
        event.action = match event_type.copied() {
            Some(known) if fits_body(known, event_type.span, block, reader) => action(known, block, reader),
            _ => unknown_action(node, block, reader),
        };
    });
    event
}

/// A gift's own `FLAG` comes after `EVENTTYPE`.
fn presence(block: &mut Cursor, reader: &mut Reader) -> Field<Check> {
    let is_gift = |item: &&Item| {
        has_key(item, Key::EventType) && item.line().is_some_and(|line| line.value().of(reader.text) == "5")
    };
    let flags =
        |items: &mut dyn Iterator<Item = &Item>| items.filter(|item| has_key(item, Key::Flag)).count();
    let in_gift = flags(&mut block.left().skip_while(|item| !is_gift(item)));
    if in_gift == 1 && flags(&mut block.left()) == 1 {
        return block.lacks("FLAG=".to_owned(), Expected).unwrap_or_default();
    }
    reader.value(block, Key::Flag, Expected)
}

fn read_looks(event: &mut Event, block: &mut Cursor, reader: &mut Reader) {
    event.sprite = reader.value(block, Key::SpriteType, Required);
    let sprite = event.sprite.copied();
    let need = if sprite.is_some() { Required } else { Optional };
    if sprite.is_none_or(|sprite| sprite == Sprite::Directions) {
        event.facing = reader.value(block, Key::Facing, need);
    }
    if sprite != Some(Sprite::Invisible) {
        event.image = reader.value(block, Key::ImageId, need);
    }
    event.trigger = reader.value(block, Key::Trigger, Required);
    event.moving = reader.value(block, Key::Moving, Expected);
    event.move_chance = reader.number_in(block, Key::MoveChance, Expected, 0..=i32::MAX);
    if event.trigger.copied() == Some(Trigger::Approach) {
        reader.reporter.add(
            &PLANNED_FEATURE,
            event.trigger.span,
            "trigger 2, a trainer who approaches, was only planned",
        );
    }
    if event.moving.copied() == Some(Moving::Wanders) {
        reader.reporter.add(&PLANNED_FEATURE, event.moving.span, "moving 2, wandering, was only planned");
    }
}

/// False, with one error, if the lines that are left are exactly those of another type.
fn fits_body(declared: EventType, span: Span, block: &Cursor, reader: &mut Reader) -> bool {
    let labels: Vec<String> = block.left().map(|item| reader.label(item)).collect();
    let labels: Vec<&str> = labels.iter().map(|label| label.trim_start_matches("START TEXT ")).collect();
    let is_step = |label: &&str| {
        label.starts_with("TELEP")
            || matches!(*label, "STANDARD" | "REST" | "START TELEPORT" | "SETFLAG=" | "GIVEITEM=")
    };
    let is_only_a_step = |label: &&str| matches!(*label, "STANDARD" | "START TELEPORT");
    let written = match labels[..] {
        // A script may have these lines too, or be one slip away from them.
        ["EVENT"] | ["GIVEITEM=", "SETFLAG="] | ["TELEPMAP=", ..] if declared == EventType::Script => {
            return true;
        }
        ["EVENT"] => EventType::Message,
        ["TELEPMAP=", "TELEPX=", "TELEPY="] => EventType::Teleport,
        ["TRNRFLAG=", "TRAINERNAME=", "BEFOREBATTLE", "TRAINERMON=", "AFTERBATTLE", "DEFEATED"] => {
            EventType::Trainer
        }
        ["GIVEITEM=", "SETFLAG="] => EventType::Item,
        ["GIVEITEM=", "FLAG=", "BEFOREGIFT", "AFTERGIFT"] => EventType::Gift,
        [_, _, ..] if labels.iter().all(is_step) && labels.iter().any(is_only_a_step) => EventType::Script,
        _ => return true,
    };
    if written != declared {
        let name = |kind: EventType| format!("type {} ({})", kind as i32 + 1, <&str>::from(kind));
        let message =
            format!("the event is of {}, but its lines are those of {}", name(declared), name(written));
        reader.reporter.add(&MISPLACED_KEY, span, message).with_guess(span, (written as i32 + 1).to_string());
    }
    written == declared
}

fn action<'a>(event_type: EventType, block: &mut Cursor<'a>, reader: &mut Reader<'a>) -> Action {
    match event_type {
        EventType::Message => Action::Message { text: speech(TextName::Event, block, reader) },
        EventType::Teleport => Action::Teleport(destination(block, TELEPORT_KEYS, reader)),
        EventType::Trainer => Action::Trainer {
            flag: two_role_flag(Key::TrnrFlag, block, reader),
            trainer: reader.text(block, Key::TrainerName, Required),
            before_battle: speech(TextName::BeforeBattle, block, reader),
            team: team(block, reader),
            after_battle: speech(TextName::AfterBattle, block, reader),
            defeated: speech(TextName::Defeated, block, reader),
        },
        EventType::Item => Action::Item {
            item: reader.value(block, Key::GiveItem, Required),
            flag: reader.value(block, Key::SetFlag, Required),
        },
        EventType::Gift => Action::Gift {
            item: reader.value(block, Key::GiveItem, Required),
            flag: two_role_flag(Key::Flag, block, reader),
            before_gift: speech(TextName::BeforeGift, block, reader),
            after_gift: speech(TextName::AfterGift, block, reader),
        },
        EventType::Script => Action::Script { steps: script(block, reader) },
    }
}

/// The body cannot be judged without its type, so its lines are only kept.
fn unknown_action(node: &Node, block: &mut Cursor, reader: &Reader) -> Action {
    let start =
        node.items.iter().find(|item| has_key(item, Key::EventType)).or(block.left().next()).map(Item::span);
    let is_in_body = |item: &&Item| start.is_some_and(|start| item.span().start >= start.start);
    let mut lines: Vec<Text> = Vec::new();
    for item in node.items.iter().filter(is_in_body) {
        lines.push(item.span().of(reader.text).into());
        match item {
            Item::Block(text) => lines.extend(lines_of(text, reader).into_iter().chain(["END TEXT".into()])),
            Item::Team(_, more) => lines.extend(more.iter().map(|line| line.span.of(reader.text).into())),
            Item::Line(_) => {}
        }
    }
    block.items.clear();
    Action::Unknown { lines }
}

fn two_role_flag(key: Key, block: &mut Cursor, reader: &mut Reader) -> Field<Set> {
    let flag: Field<Set> = reader.value(block, key, Required);
    if let Some(set) = flag.copied().filter(|set| !set.as_check().holds(set.apply(0))) {
        let message = format!("the event waits until {}, but all it does is {set}", set.as_check());
        reader.reporter.add(&INEFFECTIVE_FLAG, flag.span, message).with_help("use a bit, such as `1,0,1`");
    }
    flag
}

fn is_text_named(item: &Item, name: TextName, text: &str) -> bool {
    let opener = item.node().and_then(|node| node.opener.line).map(|line| &line.shape);
    matches!(opener, Some(Shape::StartText(written)) if written.of(text).eq_ignore_ascii_case(name.word()))
}

fn speech(name: TextName, block: &mut Cursor, reader: &mut Reader) -> Speech {
    match block.take(|item| is_text_named(item, name, reader.text)).and_then(Item::node) {
        Some(node) => checked_speech(node, reader),
        None => block.lacks(format!("START TEXT {}", name.word()), Required).unwrap_or_default(),
    }
}

fn lines_of(node: &Node, reader: &Reader) -> Speech {
    node.items.iter().map(|line| line.span().of(reader.text).into()).collect()
}

fn checked_speech(node: &Node, reader: &mut Reader) -> Speech {
    let is_opener = |span: &Span| {
        span.of(reader.text).strip_prefix("START TEXT ").is_some_and(|name| name.parse::<TextName>().is_ok())
    };
    if let Some(span) = node.items.iter().map(Item::span).find(is_opener) {
        let message = format!("{} is shown to the player as text", Quoted(span.of(reader.text)));
        reader
            .reporter
            .add(&OPENER_IN_TEXT, span, message)
            .with_help("add `END TEXT` above, if it was forgotten");
    }
    lines_of(node, reader)
}

fn team(block: &mut Cursor, reader: &mut Reader) -> Field<Team> {
    let Some(Item::Team(line, more)) = block.take(|item| has_key(item, Key::TrainerMon)) else {
        return block.lacks("TRAINERMON=".to_owned(), Required).unwrap_or_default();
    };
    let team: Field<Team> = reader.value_of(line, more);
    let Some(Team(monsters)) = team.get() else { return team };
    if monsters.is_empty() {
        reader.reporter.add(&IRREGULAR_TEAM, team.span, "the trainer has no Pokémon");
    }
    let parts = [line.value()].into_iter().chain(more.iter().map(|line| line.span));
    let numbers: Vec<_> = parts
        .filter_map(|span| NumberList::read(reader.text, span).ok())
        .flat_map(|list| list.values)
        .collect();
    for &[species, level] in numbers.as_chunks().0.iter().take(monsters.len()) {
        let fault = match (species.node, level.node) {
            (0, 0) => "this empty pair stands before the end of the team",
            (0, _) => "this pair has a level but no species",
            (_, 0) => "this pair has a species but no level",
            _ => {
                check_monster([species, level], reader);
                continue;
            }
        };
        reader.reporter.add(&IRREGULAR_TEAM, species.span.to(level.span), fault);
        break;
    }
    team
}

fn script<'a>(block: &mut Cursor<'a>, reader: &mut Reader<'a>) -> Vec<Step> {
    let is_teleport_key = |item: &Item| TELEPORT_KEYS.iter().any(|&key| has_key(item, key));
    let is_step = |item: &Item| {
        let is_bare =
            item.line().is_some_and(|line| matches!(line.shape, Shape::Rest | Shape::StartTeleport));
        is_bare
            || is_teleport_key(item)
            || is_block(item, Block::Text)
            || has_key(item, Key::SetFlag)
            || has_key(item, Key::GiveItem)
    };
    let (mut items, mut steps) = (block.take_all(is_step).into_iter().peekable(), Vec::new());
    let mut has_left = false;
    while let Some(item) = items.next() {
        if matches!(steps.last(), Some(Step::Teleport(_))) && !has_left {
            has_left = true;
            reader.reporter.add(&STEP_AFTER_TELEPORT, item.span(), "steps after a teleport may never run");
        }
        let mut own = Cursor::new(item.span(), true, [item]);
        steps.push(match item.line() {
            None => Step::Text { text: speech(TextName::Standard, &mut own, reader) },
            Some(line) if line.key() == Some(Key::SetFlag) => {
                Step::SetFlag { flag: reader.value(&mut own, Key::SetFlag, Required) }
            }
            Some(line) if line.key() == Some(Key::GiveItem) => {
                Step::GiveItem { item: reader.value(&mut own, Key::GiveItem, Required) }
            }
            Some(Line { shape: Shape::Rest, .. }) => {
                own.items.clear();
                Step::Rest
            }
            Some(line) => {
                if is_teleport_key(item) && block.left().next().is_some() {
                    block.lacks::<()>("START TELEPORT".to_owned(), Required);
                } else if is_teleport_key(item) {
                    let message = "`START TELEPORT` is missing before this line";
                    reader.reporter.add(&MISSING_KEY, line.span, message).with_severity(Severity::Error);
                } else {
                    own.items.clear();
                }
                own.items
                    .extend(std::iter::from_fn(|| items.next_if(|item| is_teleport_key(item))).map(Some));
                own.is_sound = block.left().next().is_none();
                Step::Teleport(destination(&mut own, TELEPORT_KEYS, reader))
            }
        });
        reader.finish(own);
    }
    steps
}
