//! The list of rules, and the checks that need more than one file. Examples change one place in
//! `corpus/pokegame`.

mod battles;
mod causes;
mod images;
mod items;
mod overlap;
mod positions;
mod reach;
mod wording;

use crate::diagnostic::{Findings, Rule};
use crate::formats::pokegame::ir::Contents;
use crate::formats::pokegame::link::{Game, Member};
use crate::formats::pokegame::{load, lower, syntax};

pub(super) const RULES: &[&Rule] = &[
    &lower::WRONG_VERSION,
    &lower::LOWER_CASE_KEYWORD,
    &lower::leftovers::UNKNOWN_LINE,
    &syntax::nesting::UNCLOSED_BLOCK,
    &syntax::nesting::MISMATCHED_BLOCK,
    &syntax::nesting::UNOPENED_BLOCK,
    &lower::events::OPENER_IN_TEXT,
    &lower::leftovers::MISSING_KEY,
    &syntax::nesting::REPEATED_KEY,
    &lower::leftovers::MISPLACED_KEY,
    &lower::leftovers::KEYS_OUT_OF_ORDER,
    &lower::reader::MALFORMED_NUMBERS,
    &lower::reader::COUNT_MISMATCH,
    &lower::reader::MISNUMBERED_ENTRY,
    &lower::events::REPEATED_EVENT_NUMBER,
    &lower::reader::UNDOCUMENTED_VALUE,
    &lower::reader::PLANNED_FEATURE,
    &lower::map::UNLIKELY_MONSTER,
    &lower::events::IRREGULAR_TEAM,
    &lower::array::MISSING_FINAL_COMMA,
    &lower::array::UNKNOWN_TILE,
    &lower::array::REWRAPPED_ROWS,
    &lower::reader::INVALID_FLAG,
    &lower::events::INEFFECTIVE_FLAG,
    &lower::events::UNKNOWN_IMAGE,
    &lower::events::STEP_AFTER_TELEPORT,
    &load::files::SHARED_PROJECT_FOLDER,
    &load::files::MISSING_GAME_FILE,
    &load::files::PATH_LEAVES_PROJECT,
    &load::files::WRONG_KIND_OF_FILE,
    &positions::POSITION_OFF_MAP,
    &positions::BLOCKED_LANDING,
    &images::UNREADABLE_BITMAP,
    &images::TILE_STRIP_SIZE,
    &images::SPRITE_SIZE,
    &items::ENDLESS_ITEM,
    &battles::SHARED_TRAINER_FLAG,
    &battles::GRASSLESS_MAP,
    &overlap::OVERLAPPING_EVENTS,
    &reach::IMPOSSIBLE_CHECK,
    &reach::UNFINISHED_SEARCH,
    &reach::UNREACHABLE_EVENT,
    &reach::UNREACHABLE_MAP,
];

pub(super) fn check(game: &Game, findings: &mut Findings) {
    let are_positions_valid = positions::check(game, findings);
    images::check(game, findings);
    items::check(game, findings);
    battles::check(game, findings);
    // The rest conclude from the absence of something, which a lost file or line could have held.
    let is_readable =
        |file: &Member| file.is_sound || matches!(file.contents, Contents::MapArray(_) | Contents::Map(_));
    if game.project().is_none() || !game.is_complete || !game.files.iter().all(is_readable) {
        return;
    }
    let is_sound = game.files.iter().all(|file| file.is_sound);
    if is_sound {
        reach::check_maps(game, findings);
    }
    if is_sound && are_positions_valid {
        reach::check(game, findings);
    } else {
        reach::check_flags_alone(game, findings);
    }
}
