//! What the flags of a whole project can and cannot come to be.

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Findings, Place, Rule, Severity};
use crate::formats::pokegame::ir::{Action, Check, Comparison, Event, File, Operation, Set, Slot, Step};
use crate::formats::pokegame::link::Game;

pub(crate) static IMPOSSIBLE_CHECK: Rule = Rule {
    name: "impossible-check",
    severity: Severity::Warning,
    summary: "An event waits for a flag that nothing can make true.",
    why: "Every flag starts at 0, so the event never appears. This is judged only when every file of the \
          project could be read.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 23", "FLAG=1,1,1")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 23", "FLAG=2,0,1")],
};

pub(crate) static ENDLESS_ITEM: Rule = Rule {
    name: "endless-item",
    severity: Severity::Warning,
    summary: "An item can be picked up for ever.",
    why: "Its `SETFLAG` must make its own `FLAG` false. For a script, which may be meant to repeat, it is \
          a note.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 64", "FLAG=1,1,0")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 64", "FLAG=1,0,0")],
};

fn events(game: &Game) -> impl Iterator<Item = (&File, &Event)> {
    game.files.iter().flat_map(|member| member.events().iter().map(move |event| (&*member.file, event)))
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
            if !self.ran.insert(event) {
                continue;
            }
            for set in event.sets() {
                let reach = self.reach.entry(set.slot).or_default();
                reach.allow(set);
                let waiting = self.waiting.entry(set.slot).or_default();
                for (_, freed) in waiting.extract_if(.., |(check, _)| reach.can_meet(*check)) {
                    pending.push(freed);
                }
            }
        }
    }
}

pub(super) fn check_conditions(game: &Game, findings: &mut Findings) {
    let mut spread = Spread::default();
    // What each slot could hold if every event ran.
    let mut ever: HashMap<Slot, Reach> = HashMap::default();
    let (mut gated, mut visible) = (Vec::new(), Vec::new());
    for (file, event) in events(game) {
        for set in event.sets() {
            ever.entry(set.slot).or_default().allow(set);
        }
        match event.present.copied() {
            Some(check) if !check.holds(0) => {
                gated.push((file, event, check));
                spread.waiting.entry(check.slot).or_default().push((check, event));
            }
            _ => visible.push(event),
        }
    }
    for event in visible {
        spread.run(event);
    }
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
