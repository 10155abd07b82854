//! The shapes that the EQVAR proposal adds to DEFINE, BONUS, CHOOSE and the prerequisites.

use super::super::eval::eqvar;
use super::super::rules::values::BAD_VALUE;
use super::bonus::{TRAILER, VALUE};
use super::shape::Complaint;
use super::vocabulary::*;
use crate::diagnostic::Quoted;
use crate::source::Span;

const VARIABLE: Shape = Name(Target::EquipmentVariable, Role::Mentions);
const VARIABLES: Member = One("variables", List(COMMAS, &VARIABLE));

pub(super) const DEFINITION: Shape = When(
    |text| eqvar::definition(text).is_some(),
    &Prefixed(
        "EQVAR|",
        "eqvar",
        &Parts(
            BALANCED_BARS,
            &[One("variable", Name(Target::EquipmentVariable, Role::Declares)), One("formula", Formula)],
        ),
    ),
);

const ITEM: Shape = OneOf(&[
    WordsInAnyCase(&["GLOBAL"]),
    Prefixed("TYPE.", "type", &List(DOTS, &Name(Target::Type(Kind::Equipment), Role::Mentions))),
    Prefixed("EQMODTYPE.", "eqmod_type", &List(DOTS, &Name(Target::Type(Kind::EquipMod), Role::Mentions))),
    When(|text| text.contains('='), &Text),
    Name(Target::Object(Kind::Equipment), Role::Mentions),
]);

pub(super) const BONUS: Shape = OneOf(&[
    When(
        eqvar::has_targets,
        &Parts(
            BALANCED_BARS,
            &[VARIABLES, One("items", List(COMMAS, &ITEM)), One("formula", VALUE), Many("trailers", TRAILER)],
        ),
    ),
    Parts(BALANCED_BARS, &[VARIABLES, One("formula", VALUE), Many("trailers", TRAILER)]),
]);

pub(super) const TEST: Shape = OneOf(&[
    When(
        |text| text.starts_with(|first: char| first.is_ascii_digit()),
        &Parts(
            BALANCED_COMMAS,
            &[One("count", INTEGER), Member::Some("comparisons", Checked(comparison, &VARIABLE))],
        ),
    ),
    Parts(BALANCED_COMMAS, &[One("variable", VARIABLE), One("formula", Formula)]),
]);

/// An item of PREITEM or PREEQUIP.
pub(super) const OWNED: Shape = Prefixed("EQVAR=", "eqvar", &Name(Target::EquipmentVariable, Role::Tests));

pub(super) const TITLED_RANGE: Shape = When(
    eqvar::is_titled_range,
    &Checked(
        checks::number_range,
        &Parts(
            BARS,
            &[
                One("title", Text),
                One("lowest", Prefixed("MIN=", "min", &INTEGER)),
                One("highest", Prefixed("MAX=", "max", &INTEGER)),
            ],
        ),
    ),
);

fn comparison(text: &str) -> Option<Complaint> {
    let message = || format!("expected a comparison such as `Speed>=120`, found {}", Quoted(text));
    eqvar::comparison(text).is_none().then(|| Complaint::new(&BAD_VALUE, Span::whole(text), message()))
}
