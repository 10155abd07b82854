//! Items whose flags do not end them.

use crate::diagnostic::{Findings, Place, Rule, Severity};
use crate::formats::pokegame::ir::{Action, Comparison, Event, File, Operation, Set, Step};
use crate::formats::pokegame::link::Game;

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

pub(super) fn check(game: &Game, findings: &mut Findings) {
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
            (_, Comparison::Greater) => set.movement() < 0,
            (_, Comparison::Less) => set.movement() > 0,
            _ => set.movement() != 0,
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
