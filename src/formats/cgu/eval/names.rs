//! The names that numbers stand for, and the numbers that people mean by names.

use crate::diagnostic::{Quoted, one_of, suggest};
use crate::format::Refusal;
use crate::formats::cgu::checks::plain;
use crate::formats::cgu::ids::Sex;
use crate::formats::cgu::tables::{MenuItem, Tables};
use crate::ir::Text;

/// In the order of the file, which is the same whatever it calls them.
const ALIGNMENT_INITIALS: [&str; 9] = ["lg", "ln", "le", "ng", "n", "ne", "cg", "cn", "ce"];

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

    fn names(self, tables: Option<&Tables>) -> Vec<&str> {
        fn texts(list: &[Text]) -> Vec<&str> {
            list.iter().map(|text| &**text).collect()
        }
        fn titles<'t>(list: impl Iterator<Item = &'t MenuItem>) -> Vec<&'t str> {
            list.map(|item| &*item.name).collect()
        }
        match (self, tables) {
            (Self::Sexes, _) => Sex::all().map(Sex::word).collect(),
            (Self::Coins, None) => vec!["platinum", "gold", "electrum", "silver", "copper"],
            (_, None) => Vec::new(),
            (Self::Races, Some(tables)) => titles(tables.races.iter().map(|race| &race.title)),
            (Self::Classes, Some(tables)) => titles(tables.classes.iter().map(|class| &class.title)),
            (Self::Alignments, Some(tables)) => titles(tables.alignments.iter()),
            (Self::Attacks, Some(tables)) => titles(tables.attack_modes.iter()),
            (Self::Defences, Some(tables)) => titles(tables.defence_modes.iter()),
            (Self::Skills, Some(tables)) => texts(&tables.skills),
            (Self::Minors, Some(tables)) => texts(&tables.minor_disciplines),
            (Self::Majors, Some(tables)) => texts(&tables.major_disciplines),
            (Self::Coins, Some(tables)) => texts(&tables.coins),
            (Self::Statuses, Some(tables)) => texts(&tables.statuses),
        }
    }

    /// Such as "ELF", or "race 3" if there is no name for it.
    pub fn name(self, number: i32, tables: Option<&Tables>) -> String {
        let name = usize::try_from(number - 1).ok().and_then(|index| self.names(tables).get(index).copied());
        name.map_or_else(|| format!("{} {number}", self.noun()), str::to_owned)
    }

    /// From a number, a name in any case and punctuation, or a beginning that only one name has.
    pub fn number(self, written: &str, tables: &Tables) -> Result<i32, Refusal> {
        let (names, wanted) = (self.names(Some(tables)), plain(written));
        let plain_names: Vec<String> = names.iter().map(|name| plain(name)).collect();
        let mut beginning =
            (0..names.len()).filter(|&index| !wanted.is_empty() && plain_names[index].starts_with(&wanted));
        let index = written
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1).filter(|&index| index < names.len()))
            .or_else(|| plain_names.iter().position(|name| *name == wanted))
            .or_else(|| {
                ALIGNMENT_INITIALS.iter().position(|short| self == Self::Alignments && *short == wanted)
            })
            .or_else(|| beginning.next().filter(|_| beginning.next().is_none()));
        index.map(|index| index as i32 + 1).ok_or_else(|| {
            let advice = match suggest::closest(written, names.iter().copied()) {
                Some(near) => format!("did you mean {}?", Quoted(near)),
                None => format!("use {}", one_of(names.iter().copied())),
            };
            Refusal(format!("there is no {} {}; {advice}", self.noun(), Quoted(written)))
        })
    }
}
