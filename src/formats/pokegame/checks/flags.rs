//! What the flags of a whole project can and cannot come to be.

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Findings, Place, Severity};
use crate::formats::pokegame::ir::{Action, Check, Comparison, Event, Operation, Set, Slot, Step};
use crate::formats::pokegame::load::Game;
use crate::formats::pokegame::lower::{Contents, File};
use crate::formats::pokegame::rules::{ENDLESS_ITEM, IMPOSSIBLE_CHECK};

fn events(game: &Game) -> impl Iterator<Item = (&File, &Event)> {
    game.files.values().flat_map(|file| {
        let events = if let Contents::Events(list) = &file.contents { list.events.as_slice() } else { &[] };
        events.iter().map(move |event| (&**file, event))
    })
}

/// How a set moves a counter. One that moves may do so any number of times.
fn movement(set: Set) -> i32 {
    match set.operation {
        Operation::Set => 0,
        Operation::Add => set.value.signum(),
        Operation::Subtract => -set.value.signum(),
    }
}

pub(super) fn check_items(game: &Game, findings: &mut Findings) {
    for (file, event) in events(game).filter(|(file, _)| file.is_sound) {
        let given = event
            .steps()
            .iter()
            .find_map(|step| if let Step::GiveItem { item } = step { Some(item.span) } else { None });
        let (span, severity) = match (&event.action, given) {
            (Action::Item { flag, .. }, _) => (flag.span, Severity::Warning),
            // A script may be meant as a shop or a well.
            (_, Some(span)) => (span, Severity::Note),
            _ => continue,
        };
        // Without a `FLAG` line, that is the mistake.
        let Some(check) = event.present.copied() else { continue };
        let can_end = |set: Set| match (set.operation, check.is) {
            (Operation::Set, _) => !check.holds(set.value),
            (_, Comparison::Greater) => movement(set) < 0,
            (_, Comparison::Less) => movement(set) > 0,
            _ => movement(set) != 0,
        };
        if !event.sets().any(|set| set.slot == check.slot && can_end(set)) {
            findings
                .add(
                    &ENDLESS_ITEM,
                    Place::new(&file.source, span),
                    "the event is still there after it gives its item",
                )
                .with_severity(severity)
                .with_related(Place::new(&file.source, event.present.span), format!("present while {check}"));
        }
    }
}

/// The values that one slot can come to hold.
#[derive(Default)]
struct Reach {
    /// Beside 0.
    values: HashSet<i32>,
    least: i32,
    most: i32,
    rises: bool,
    falls: bool,
}

impl Reach {
    fn allow(&mut self, set: Set) {
        if set.operation == Operation::Set {
            self.values.insert(set.value);
            (self.least, self.most) = (self.least.min(set.value), self.most.max(set.value));
        }
        self.rises |= movement(set) > 0;
        self.falls |= movement(set) < 0;
    }

    fn can_meet(&self, Check { is, value, .. }: Check) -> bool {
        match is {
            Comparison::Equal => {
                let is_passed = (self.rises && self.least < value) || (self.falls && self.most > value);
                value == 0 || is_passed || self.values.contains(&value)
            }
            Comparison::Greater => self.rises || self.most > value,
            Comparison::Less => self.falls || self.least < value,
            Comparison::Unequal => self.rises || self.falls || self.least != value || self.most != value,
        }
    }
}

/// Runs every event that can appear, until no more can.
#[derive(Default)]
struct Spread<'a> {
    reach: HashMap<Slot, Reach>,
    waiting: HashMap<Slot, Vec<(Check, &'a Event)>>,
    /// Events by where they begin in memory, which identifies them.
    ran: HashSet<*const Event>,
}

impl<'a> Spread<'a> {
    fn run(&mut self, first: &'a Event) {
        let mut pending = vec![first];
        while let Some(event) = pending.pop() {
            for set in self.ran.insert(event).then(|| event.sets()).into_iter().flatten() {
                let reach = self.reach.entry(set.slot).or_default();
                reach.allow(set);
                let waiting = self.waiting.entry(set.slot).or_default();
                pending.extend(
                    waiting.extract_if(.., |(check, _)| reach.can_meet(*check)).map(|(_, event)| event),
                );
            }
        }
    }
}

pub(super) fn check_conditions(game: &Game, findings: &mut Findings) {
    let (mut spread, mut ever): (_, HashMap<Slot, Reach>) = (Spread::default(), HashMap::default());
    events(game)
        .flat_map(|(_, event)| event.sets())
        .for_each(|set| ever.entry(set.slot).or_default().allow(set));
    let hidden = |event: &Event| event.present.copied().filter(|check| !check.holds(0));
    let mut gated: Vec<_> =
        events(game).filter_map(|(file, event)| Some((file, event, hidden(event)?))).collect();
    gated
        .iter()
        .for_each(|&(_, event, check)| spread.waiting.entry(check.slot).or_default().push((check, event)));
    events(game).filter(|(_, event)| hidden(event).is_none()).for_each(|(_, event)| spread.run(event));
    // A check that nothing sets is the cause, and those that wait on its event are mere effects.
    let is_ever_met = |check: Check| ever.get(&check.slot).is_some_and(|reach| reach.can_meet(check));
    gated.sort_by_key(|&(.., check)| is_ever_met(check));
    for (file, event, check) in gated {
        if !spread.ran.contains(&std::ptr::from_ref(event)) {
            let why = if is_ever_met(check) {
                "only events that wait for it make that so"
            } else {
                "nothing makes that so"
            };
            let message = format!("the event appears when {check}, and {why}");
            findings.add(&IMPOSSIBLE_CHECK, Place::new(&file.source, event.present.span), message);
            spread.run(event);
        }
    }
}
