//! The names that numbers stand for, and the numbers that people mean by names.

use crate::diagnostic::{Quoted, one_of, suggest};
use crate::format::Refusal;
use crate::formats::cgu::ir::ids::{
    AlignmentId, ClassId, CoinId, ListEntry, MajorId, MinorId, ModeId, RaceId, Sex, SkillId, StatusId,
};
use crate::formats::cgu::ir::rows::{ClassRow, RaceRow, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::Reference;

/// In the order of the file, which is the same whatever it calls them.
const ALIGNMENT_INITIALS: [&str; 9] = ["lg", "ln", "le", "ng", "n", "ne", "cg", "cn", "ce"];

pub(crate) const STOCK_COINS: [&str; 5] = ["platinum", "gold", "electrum", "silver", "copper"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum List {
    Races,
    Classes,
    Alignments,
    Sexes,
    Skills,
    Attacks,
    Defences,
    Minors,
    Majors,
    Coins,
    Statuses,
}

impl List {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Races => "race",
            Self::Classes => "class",
            Self::Alignments => "alignment",
            Self::Sexes => "sex",
            Self::Skills => "skill",
            Self::Attacks => "attack mode",
            Self::Defences => "defence mode",
            Self::Minors => "minor discipline",
            Self::Majors => "major discipline",
            Self::Coins => "coin",
            Self::Statuses => "status",
        }
    }

    /// Every number is resolved here. Files count from 1.
    pub fn entry(self, number: i32) -> Option<ListEntry> {
        match self {
            Self::Races => RaceId::from_number(number).map(ListEntry::Race),
            Self::Classes => ClassId::from_number(number).map(ListEntry::Class),
            Self::Alignments => AlignmentId::from_number(number).map(ListEntry::Alignment),
            Self::Sexes => Sex::from_number(number).map(ListEntry::Sex),
            Self::Skills => SkillId::from_number(number).map(ListEntry::Skill),
            Self::Attacks => ModeId::from_number(number).map(ListEntry::Attack),
            Self::Defences => ModeId::from_number(number).map(ListEntry::Defence),
            Self::Minors => MinorId::from_number(number).map(ListEntry::Minor),
            Self::Majors => MajorId::from_number(number).map(ListEntry::Major),
            Self::Coins => CoinId::from_number(number).map(ListEntry::Coin),
            Self::Statuses => StatusId::from_number(number).map(ListEntry::Status),
        }
    }

    /// The kind of its entries, as JSON spells it.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Attacks => "attack_mode",
            Self::Defences => "defence_mode",
            Self::Minors => "minor_discipline",
            Self::Majors => "major_discipline",
            _ => self.noun(),
        }
    }

    /// Such as "ELF", or "race 3" if there is no name for it.
    pub fn name(self, number: i32, tables: Option<&Tables>) -> String {
        Reference::new(self.noun(), self, number).name(tables)
    }

    /// From a number, a name in any case and punctuation, or a beginning that only one name has.
    pub fn number(self, written: &str, tables: &Tables) -> Result<i32, Refusal> {
        if let Ok(number) = written.parse()
            && self.entry(number).is_some()
        {
            return Ok(number);
        }
        let names: Vec<&str> = (1..).map_while(|number| self.entry(number)?.name(Some(tables))).collect();
        if let Some(index) = self.position(&plain(written), &names) {
            return Ok(index as i32 + 1);
        }
        let advice = match suggest::closest(written, names.iter().copied()) {
            Some(near) => format!("did you mean {}?", Quoted(near)),
            None => format!("use {}", one_of(names.iter().copied())),
        };
        Err(Refusal(format!("there is no {} {}; {advice}", self.noun(), Quoted(written))))
    }

    fn position(self, wanted: &str, names: &[&str]) -> Option<usize> {
        let names: Vec<String> = names.iter().map(|name| plain(name)).collect();
        if let Some(index) = names.iter().position(|name| name == wanted) {
            return Some(index);
        }
        if self == Self::Alignments
            && let Some(index) = ALIGNMENT_INITIALS.iter().position(|&short| short == wanted)
        {
            return Some(index);
        }
        let begun: Vec<usize> = (0..names.len()).filter(|&index| names[index].starts_with(wanted)).collect();
        match begun[..] {
            [only] if !wanted.is_empty() => Some(only),
            _ => None,
        }
    }
}

impl ListEntry {
    /// The row of `DATA.CGU` that defines it. `None` for a sex, which CGU itself supplies.
    pub fn row(self) -> Option<Row> {
        Some(match self {
            Self::Race(id) => Row::Race(id, RaceRow::Title),
            Self::Class(id) => Row::Class(id, ClassRow::Title),
            Self::Alignment(id) => Row::Alignment(id),
            Self::Sex(_) => return None,
            Self::Skill(id) => Row::Skill(id),
            Self::Attack(id) => Row::Attack(id),
            Self::Defence(id) => Row::Defence(id),
            Self::Minor(id) => Row::Minor(id),
            Self::Major(id) => Row::Major(id),
            Self::Coin(id) => Row::Coin(id),
            Self::Status(id) => Row::Status(id),
        })
    }

    pub fn name(self, tables: Option<&Tables>) -> Option<&str> {
        match (self, tables) {
            (Self::Sex(sex), _) => Some(sex.word()),
            (Self::Coin(coin), None) => Some(STOCK_COINS[coin]),
            (_, None) => None,
            (_, Some(tables)) => self.row()?.entity(tables).map(|(_, name)| name),
        }
    }
}

/// Names are compared without their punctuation: the listing's remarks say `magic user`.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
