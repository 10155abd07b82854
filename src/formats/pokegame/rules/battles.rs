//! Trainers and wild encounters that the player never meets.

use foldhash::HashMap;

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pokegame::ir::{Action, Operation, Terrain};
use crate::formats::pokegame::link::{Area, Game};

macro_rules! second_trainer {
    ($name:literal) => {
        &[(
            "corpus/pokegame/reed/hut.evt, from line 49",
            concat!(
                "EVENTTYPE=3\nTRNRFLAG=2,0,1\nTRAINERNAME=",
                $name,
                "\nSTART TEXT BEFOREBATTLE\nHalt!\nEND TEXT\nTRAINERMON=129,5,0,0,0,0,0,0,0,0,0,0\n",
                "START TEXT AFTERBATTLE\nEND TEXT\nSTART TEXT DEFEATED\nEND TEXT"
            ),
        )]
    };
}

pub(crate) static SHARED_TRAINER_FLAG: Rule = Rule {
    name: "shared-trainer-flag",
    severity: Severity::Warning,
    summary: "Two trainers with different names have the same `TRNRFLAG`.",
    why: "The flag is also what tells whether the battle has been fought, so beating one counts as beating both. \
          One trainer may stand in several places.",
    bad: second_trainer!("Warden"),
    good: second_trainer!("Angler"),
};

pub(crate) static GRASSLESS_MAP: Rule = Rule {
    name: "grassless-map",
    severity: Severity::Warning,
    summary: "A map has wild encounters turned on, and no tile on which to meet them.",
    why: "`DAY`, `NIGHT` and `MORN` are used only on tiles of type 2, which also stands for a cave's floor. A map \
          with water is left alone, since it needs its tables for `SURF`.",
    bad: &[("corpus/pokegame/reed/marsh.arr, from line 10", "2,0,0,0,0,0,0,\n3,0,0,0,0,0,0,")],
    good: &[("corpus/pokegame/reed/marsh.arr, from line 10", "2,0,0,0,0,0,0,\n3,1,0,0,0,0,0,")],
};

pub(super) fn check(game: &Game, findings: &mut Findings) {
    check_trainers(game, findings);
    for area in &game.areas {
        check_grass(area, findings);
    }
}

fn check_trainers(game: &Game, findings: &mut Findings) {
    let mut first_with = HashMap::default();
    for file in &game.files {
        for event in file.events() {
            let Action::Trainer { flag, trainer, .. } = &event.action else { continue };
            let Some(set) = flag.copied().filter(|set| set.operation == Operation::Set) else { continue };
            let (name, place) = (trainer.text(), Place::new(&file.source, flag.span));
            let (other, other_place) =
                first_with.entry((set.slot, set.value)).or_insert((name, place.clone()));
            if *other != name {
                let message = format!(
                    "{} has the flag of {}, so beating one counts as beating both",
                    Quoted(name),
                    Quoted(other)
                );
                findings
                    .add(&SHARED_TRAINER_FLAG, place, message)
                    .with_related(other_place.clone(), "the other");
            }
        }
    }
}

fn check_grass(area: &Area, findings: &mut Findings) {
    let (Some(map), Some(array)) = (area.map(), area.array()) else { return };
    let is_sound = area.array_file.as_ref().is_some_and(|file| file.is_sound);
    if !is_sound || map.encounters.is_empty() || map.density.copied().is_none_or(|density| density <= 0) {
        return;
    }
    let has = |terrain: Terrain| {
        let mut tiles =
            array.rows.iter().flatten().filter_map(|&number| array.tiles.get(number as usize)?.value());
        tiles.any(|tile| tile.terrain == terrain)
    };
    if !has(Terrain::Grass) && !has(Terrain::Water) {
        let message =
            "no tile of this map is grass, which is type 2, so `DAY`, `NIGHT` and `MORN` are never used";
        findings.add(&GRASSLESS_MAP, Place::new(&area.file.source, map.density.span), message);
    }
}
