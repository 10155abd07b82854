//! The search through a game, on drawn examples and against a plain search of every tile and flag.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use crate::formats::pokegame::eval::walkthrough::walkthrough;
use crate::formats::pokegame::ir::{Direction, Position, Slot, Sprite, Trigger};
use crate::formats::pokegame::link::Game;
use crate::formats::pokegame::load::World;
use crate::testing::*;
use crate::{MemoryFiles, Project};

/// How an event looks, and is set off.
const PERSON: &str = "SPRITETYPE=1|IMAGEID=1|TRIGGER=1";
const SWITCH: &str = "SPRITETYPE=0|TRIGGER=1";
const PLATE: &str = "SPRITETYPE=0|TRIGGER=3";
const ALWAYS: &str = "0,0,0";

/// A script. `|` stands for a line end.
fn event((x, y): Position, kind: &str, flag: &str, steps: &str) -> String {
    format!("EVENTX={x}|EVENTY={y}|FLAG={flag}|{kind}|MOVING=0|MOVECHANCE=0|EVENTTYPE=6|{steps}|END EVENT")
}

fn teleport(map: &str, (x, y): Position) -> String {
    format!("START TELEPORT|TELEPMAP={map}.map|TELEPX={x}|TELEPY={y}")
}

/// Maps `a`, `b` and so on, with `#` for a wall and `~` for water. The player starts at 0,0 of the first.
fn game(maps: &[(&str, Vec<String>)]) -> MemoryFiles {
    let is_kept = |(name, _): &(String, Vec<u8>)| name.ends_with(".bmp") || name == "gameindex.txt";
    let mut files: MemoryFiles = example("pokegame").into_iter().filter(is_kept).collect();
    let mut add = |name: String, text: String| {
        files.insert(format!("reed/{name}"), format!("VERSION=1|{text}|").replace('|', "\r\n"));
    };
    let project = "BEGIN PROJECT|STARTMAP=a.map|STARTX=0|STARTY=0|FACING=1|ENGINE=4|STARTPKMN=1|END PROJECT";
    add("project.txt".to_owned(), project.to_owned());
    for ((drawing, events), name) in maps.iter().zip('a'..) {
        let wild = "BEGIN WILDMONS|WILDDENSITY=0|END WILDMONS";
        add(
            format!("{name}.map"),
            format!("BEGIN MAP|MAPNAME={name}|MAPARRAY={name}.arr|EVENTFILE={name}.evt|{wild}|END MAP"),
        );
        let plain: String = (3..8).map(|tile| format!("{tile},0,0,0,0,0,0,|")).collect();
        let rows = drawing.replace('.', "0,").replace('#', "1,").replace('~', "2,");
        let (height, width) = (drawing.split('|').count(), drawing.split('|').next().unwrap().len());
        add(
            format!("{name}.arr"),
            format!(
                "BEGIN MAP|TILES=tiles.bmp|BLOCKHEIGHT=31|BLOCKWIDTH=31|BEGIN BLOCKSTRUCT|BLCKSTRCTCNT=8|\
                 0,0,0,0,0,0,0,|1,0,0,1,1,1,1,|2,1,0,0,0,0,0,|{plain}END BLOCKSTRUCT|BEGIN MAPARRAY|\
                 MAPARRAYY={height}|MAPARRAYX={width}|{rows}|END MAPARRAY|END MAP"
            ),
        );
        let blocks: String = events.iter().zip(1..).map(|(event, n)| format!("EVENT={n}|{event}|")).collect();
        let head = format!("BEGIN EVENTS|IMAGES=1|EVENTIMAGE1=chest.bmp|EVENTCOUNT={}", events.len());
        add(format!("{name}.evt"), format!("{head}|{blocks}END EVENTS"));
    }
    files
}

fn findings(maps: &[(&str, Vec<String>)]) -> Vec<String> {
    let describe = |found: &crate::Diagnostic| {
        let note = found.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        format!("{} {}: {}{note}", found.severity().word(), found.rule(), found.message())
    };
    check(&game(maps), "gameindex.txt").iter().map(describe).collect()
}

fn with_game<T>(files: &MemoryFiles, act: impl FnOnce(&Game) -> T) -> T {
    let project = Project::new(files, ["gameindex.txt"]);
    let checked = project.load(project.formats().unwrap()[0]).unwrap();
    act(&checked.model::<World>().unwrap().games[0])
}

#[test]
fn a_key_behind_its_own_door_is_one_warning_with_the_cycle() {
    let maps = |giver_flag| {
        [
            (
                "....",
                vec![
                    event((1, 0), SWITCH, giver_flag, "SETFLAG=1,0,1"),
                    event((3, 0), PLATE, "1,0,1", &teleport("b", (0, 0))),
                ],
            ),
            ("..", vec![event((1, 0), PERSON, ALWAYS, "SETFLAG=2,0,1")]),
        ]
    };
    assert_eq!(
        findings(&maps("2,0,1")),
        [
            "warning impossible-check: the event appears when bit 0 of group 2 is set, and only events that wait \
          for it make that so (the script `a.evt:1` waits for bit 0 of group 2 from the script `b.evt:1`, which \
          is reached on `b.map` by the script `a.evt:2`, which waits for bit 0 of group 1 from the script \
          `a.evt:1`; this keeps the player from `b.map`, `a.evt:2`, `b.evt:1`)"
        ]
    );
    assert_eq!(findings(&maps(ALWAYS)), [""; 0]);
}

#[test]
fn a_guard_is_blamed_for_what_lies_behind_him() {
    let found = |kind, steps: &str, key_x, key| {
        let events = vec![
            event((2, 0), kind, "1,0,0", steps),
            event((key_x, 0), SWITCH, ALWAYS, key),
            event((6, 0), SWITCH, ALWAYS, "REST"),
        ];
        findings(&[(".......", events)])
            .iter()
            .map(|line| line.split(" (").next().unwrap())
            .collect::<String>()
    };
    let (back, until) =
        (teleport("a", (0, 0)), "the event is in the player's way until bit 0 of group 1 is set");
    assert_eq!(found(PLATE, &back, 1, "SETFLAG=1,0,1"), "");
    assert_eq!(found(PERSON, "REST", 1, "SETFLAG=1,0,1"), "");
    assert_eq!(
        found(PLATE, &back, 4, "SETFLAG=1,0,1"),
        format!("warning impossible-check: {until}, and only events behind it make that so")
    );
    assert_eq!(
        found(PLATE, &back, 1, "SETFLAG=1,1,1"),
        format!("warning impossible-check: {until}, and nothing makes that so")
    );
    assert_eq!(
        found(PERSON, "REST", 4, "SETFLAG=1,0,1"),
        format!("note unreachable-event: {until}, and only events behind it make that so")
    );
}

#[test]
fn a_counter_that_is_one_short_is_found_among_thirty_badges() {
    let found = |flag| {
        let badge =
            |n| event((n, 1), PERSON, &format!("1,{n},0"), &format!("SETFLAG=1,{n},1|SETFLAG=256,7,1"));
        let mut events: Vec<String> = (0..30).map(badge).collect();
        events.push(event((29, 0), SWITCH, flag, "REST"));
        findings(&[(&[".".repeat(30), ".".repeat(30)].join("|"), events)])
    };
    assert_eq!(found("256,7,29"), [""; 0]);
    assert_eq!(
        found("256,7,30"),
        [
            "warning impossible-check: the event appears when counter 7 is above 30, and no order of play makes \
          that so"
        ]
    );
}

#[test]
fn an_event_that_is_gone_before_its_door_opens_is_found() {
    let town = vec![
        event((1, 0), SWITCH, ALWAYS, "SETFLAG=1,0,1"),
        event((3, 0), PLATE, "1,0,1", &teleport("b", (0, 0))),
    ];
    let found = findings(&[("....", town), ("..", vec![event((1, 0), PERSON, "1,0,0", "REST")])]);
    assert!(matches!(&found[..], [only] if only.contains("is clear, and that is no longer so")), "{found:?}");
}

#[test]
fn a_door_that_leads_only_one_way_is_found() {
    let town =
        vec![event((1, 0), SWITCH, "1,0,1", "REST"), event((3, 0), PLATE, ALWAYS, &teleport("b", (0, 0)))];
    let found = findings(&[("....", town), ("..", vec![event((1, 0), PERSON, ALWAYS, "SETFLAG=1,0,1")])]);
    assert!(matches!(&found[..], [only] if only.ends_with("the player has no way to it")), "{found:?}");
}

#[test]
fn an_event_that_waits_for_an_impossible_one_is_not_reported_again() {
    let events = vec![
        event((0, 0), SWITCH, "1,0,0", "SETFLAG=1,0,1|SETFLAG=256,1,1"),
        event((1, 0), SWITCH, "256,1,1", "SETFLAG=255,1,3"),
        event((2, 0), SWITCH, "255,1,3", "REST"),
    ];
    let found = findings(&[("...", events)]);
    assert!(
        matches!(&found[..], [only] if only.contains("above 1") && only.ends_with("`a.evt:3`)")),
        "{found:?}"
    );
}

#[test]
fn places_of_arrival_are_checked_where_they_are_written() {
    let door = |to| vec![event((1, 0), PLATE, ALWAYS, &teleport("b", to))];
    let beyond = || ("..~#.", vec![event((0, 0), SWITCH, ALWAYS, "REST")]);
    for (drawing, to, expected) in [
        ("..", (3, 0), "the teleport lands in a wall, at 3,0 of `b.map`"),
        ("..", (4, 0), "the teleport lands on a tile that is walled in, at 4,0 of `b.map`"),
        ("#.", (1, 0), "the player starts in a wall, at 0,0 of `a.map`"),
        ("~.", (2, 0), "the player starts in water, at 0,0 of `a.map`"),
    ] {
        assert_eq!(
            findings(&[(drawing, door(to)), beyond()]),
            [format!("warning blocked-landing: {expected}")]
        );
    }
}

#[test]
fn events_may_share_a_tile_if_play_keeps_them_apart() {
    let found = |steps| {
        findings(&[(
            "..",
            vec![event((1, 0), PERSON, "1,0,0", steps), event((1, 0), PERSON, "1,1,1", "REST")],
        )])
    };
    assert_eq!(found("SETFLAG=1,1,1|SETFLAG=1,0,1"), [""; 0]);
    assert_eq!(
        found("SETFLAG=1,1,1"),
        ["warning overlapping-events: this event and `a.evt:1` can both show at 1,0"]
    );
}

#[test]
fn a_walkthrough_past_the_limit_says_that_it_may_not_be_shortest() {
    let badge = |n| event((n, 1), SWITCH, &format!("1,{n},0"), &format!("SETFLAG=1,{n},1|SETFLAG=256,7,1"));
    let mut events: Vec<String> = (0..30).map(badge).collect();
    events.push(event((29, 0), SWITCH, "256,7,29", "REST"));
    let files = game(&[(&[".".repeat(30), ".".repeat(30)].join("|"), events)]);
    let found = with_game(&files, |game| walkthrough(game, &game.areas[0], 31).unwrap());
    assert_eq!((found.is_shortest, found.legs.len()), (false, 31));
}

/// For each event that can be set off, by its map and position, the fewest events that it takes.
fn plain_search(game: &Game, are_sprites_solid: bool) -> BTreeMap<(usize, usize), usize> {
    let (mut fewest, mut seen) = (BTreeMap::new(), BTreeSet::new());
    let mut pending = VecDeque::from([(0, 0, (0, 0), BTreeMap::<Slot, i32>::new())]);
    while let Some((cost, map, at, flags)) = pending.pop_front() {
        if !seen.insert((map, at, flags.clone())) {
            continue;
        }
        let area = &game.areas[map];
        let shown = |tile: Position| {
            let mut here = Vec::from_iter(area.events().iter().enumerate());
            here.retain(|(_, event)| {
                let check = event.present.copied().unwrap();
                event.position() == Some(tile) && check.holds(flags.get(&check.slot).copied().unwrap_or(0))
            });
            here.into_iter()
                .partition::<Vec<_>, _>(|(_, event)| event.trigger.copied() == Some(Trigger::Walk))
        };
        let mut fired = Vec::from_iter(shown(at).1.into_iter().map(|event| (event, at)));
        for &direction in Direction::VARIANTS {
            let next = direction.step(at);
            let (walks, talks) = shown(next);
            fired.extend(talks.iter().map(|&event| (event, at)));
            if !area.array().unwrap().can_step(at, direction) {
                continue;
            }
            let is_barred = walks.iter().any(|(_, event)| event.teleports().count() > 0)
                || are_sprites_solid
                    && talks.iter().any(|(_, event)| event.sprite.copied() == Some(Sprite::Picture));
            fired.extend(walks.iter().map(|&event| (event, if is_barred { at } else { next })));
            if !is_barred && walks.is_empty() {
                pending.push_front((cost, map, next, flags.clone()));
            }
        }
        for ((index, event), mut at) in fired {
            fewest.entry((map, index + 1)).or_insert(cost + 1);
            let (mut flags, mut map) = (flags.clone(), map);
            for set in event.sets() {
                let value = flags.entry(set.slot).or_default();
                *value = set.apply(*value).min(5);
            }
            for to in event.teleports() {
                let goal = game.destination(area.event_file.as_ref().unwrap(), to).unwrap();
                map = game.areas.iter().position(|area| area.id == goal.id).unwrap();
                at = to.position().unwrap();
            }
            pending.push_back((cost + 1, map, at, flags));
        }
    }
    fewest
}

/// Teleports land in the top row, which has no walls.
fn any_map() -> impl Strategy<Value = (&'static str, Vec<String>)> {
    let flags =
        [ALWAYS, ALWAYS, "1,0,0", "1,0,1", "1,1,0", "1,1,1", "256,1,1", "255,1,1", "257,1,2", "258,1,0"];
    let sets = [
        "REST",
        "SETFLAG=1,0,1",
        "SETFLAG=1,1,1",
        "SETFLAG=1,0,1|SETFLAG=256,1,1",
        "SETFLAG=256,1,1",
        "SETFLAG=1,1,0",
        "SETFLAG=255,1,0",
    ];
    let exit = proptest::option::weighted(0.3, (select(&["a", "b"][..]), 0..5));
    let one = (
        (0..5, 0..2),
        select(&[PERSON, SWITCH, PLATE][..]),
        select(flags.to_vec()),
        select(sets.to_vec()),
        exit,
    )
        .prop_map(|(at, kind, flag, set, exit)| match exit {
            Some((map, x)) => event(at, kind, flag, &format!("{set}|{}", teleport(map, (x, 0)))),
            None => event(at, kind, flag, set),
        });
    (
        select(&[".....|#####", ".....|.#.#.", ".....|..#..", ".....|....."][..]),
        prop::collection::vec(one, 1..6),
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_search_agrees_with_a_plain_one(maps in [any_map(), any_map()]) {
        let files = game(&maps);
        let found = check(&files, "gameindex.txt");
        with_game(&files, |game| {
            let [solid, passable] = [true, false].map(|are_sprites_solid| plain_search(game, are_sprites_solid));
            let mut count = 0;
            for (map, area) in game.areas.iter().enumerate() {
                for position in 1..=area.events().len() {
                    let expected = solid.get(&(map, position)).or(passable.get(&(map, position))).copied();
                    let way = walkthrough(game, area, position).ok();
                    assert_eq!(way.as_ref().map(|way| way.legs.len()), expected, "{map}:{position}");
                    assert!(way.iter().flat_map(|way| &way.legs).all(|leg| leg.turn.event.visible));
                    count += 1;
                }
            }
            let fired = |rule| found.iter().any(|found| found.rule() == rule);
            assert_eq!(fired("impossible-check") || fired("unreachable-event"), solid.len() < count);
            assert!(!fired("impossible-check") || passable.len() < count);
            assert!(!fired("unfinished-search"));
        });
    }
}
