//! The list of rules, and the checks of whether the tables of a `DATA.CGU` agree with each other.
//!
//! Each check begins by asking for its rows, and gives up with `None` if one is unread or already has an
//! error. So one mistake makes one diagnostic.

mod classes;
pub(super) mod descriptions;
mod experience;
mod limits;
mod names;
mod races;
pub(super) mod roster;

use crate::diagnostic::{Reporter, Rule};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::{ClassId, RaceId, SingleClass};
use crate::formats::cgu::lower;

pub(super) const RULES: &[&Rule] = &[
    &lower::counts::WRONG_VALUE_COUNT,
    &lower::counts::MALFORMED_ITEM,
    &lower::spelling::UNQUOTED_STRING,
    &lower::spelling::STRAY_SEPARATOR,
    &lower::spelling::TRAILING_REMARK,
    &lower::spelling::BARE_LINE_FEED,
    &lower::form::FORM_LINE_WIDTH,
    &lower::data::VALUE_OUT_OF_RANGE,
    &limits::MINIMUM_ABOVE_MAXIMUM,
    &experience::FALLING_SEQUENCE,
    &races::LEVEL_LIMIT_CONFLICT,
    &races::UNDERAGE_START,
    &races::MINIMUM_DIFFERS_BY_SEX,
    &names::STRAY_BLANK,
    &names::BAD_HOT_KEY,
    &names::SHARED_HOT_KEY,
    &classes::LENIENT_MULTI_CLASS,
    &classes::WRONG_COMPONENTS,
    &classes::UNPLAYABLE_CLASS,
    &classes::LEAST_HIT_POINTS,
    &experience::UNEVEN_EXPERIENCE,
    &experience::UNREACHABLE_LEVEL,
    &names::MISPLACED_REMARK,
    &roster::RECORD_LAYOUT,
    &roster::PARTIAL_RECORD,
    &roster::TOO_MANY_RECORDS,
    &roster::FIELD_OUT_OF_RANGE,
    &roster::MALFORMED_STAMP,
    &roster::INCONSISTENT_CLASSES,
    &roster::IRREGULAR_CHARACTER,
    &lower::descriptions::SQUEEZED_FILE,
    &descriptions::DESCRIPTION_NUMBER,
    &descriptions::MISSING_DESCRIPTION,
    &lower::descriptions::TEXT_BEFORE_MARKER,
];

pub(super) fn check(data: &mut Data, reporter: &mut Reporter) {
    limits::starting_levels(data, reporter);
    // Classes come first, because the checks of races follow their components.
    for class in ClassId::all() {
        classes::check(class, data, reporter);
    }
    for race in RaceId::all() {
        races::check(race, data, reporter);
    }
    for class in SingleClass::all() {
        experience::check(class, data, reporter);
    }
    names::check(data, reporter);
}
