//! What CGU did with its tables: rolling characters, and keeping them.

pub(crate) mod advance;
pub(crate) mod book;
pub(crate) mod choices;
mod class_change;
mod conversion;
pub(crate) mod edit;
pub(crate) mod generate;
mod growth;
mod newcomer;
pub(crate) mod odds;
mod psionics;
mod roster;
pub(crate) mod scores;

use crate::dice::Roller;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::ir::character::Person;
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::References;

/// What any change to a character is worked out with.
pub(crate) struct Referee<'a> {
    pub tables: &'a Tables,
    pub book: &'a Book,
    pub roller: &'a mut Roller,
}

impl Referee<'_> {
    /// What a character's numbers stand for as they are now.
    fn link(&self, person: &Person) -> References {
        References::of_person(person, Some(self.tables))
    }

    /// The bounds keep a table with a mistake in it from stalling a roll.
    fn roll(&mut self, dice: i32, sides: i32) -> i32 {
        (0..dice.clamp(0, 100)).map(|_| self.roller.below(sides.clamp(1, 1000) as u32) as i32 + 1).sum()
    }
}
