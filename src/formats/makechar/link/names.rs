//! What each name stands for in one genre.

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use crate::formats::makechar::ir::{Adjustment, Attribute, DefinitionId, Entry, Field, Kind, Use};
use crate::formats::makechar::load::Unit;
use crate::formats::makechar::lower::adjustment_of;
use crate::ir::Text;

/// The targets of modifiers, which are fixed in MakeChar's code. A modifier's effect on one of these changes
/// only what it was picked for.
pub(crate) const BUILT_IN_BONUSES: [&str; 6] =
    ["Point Cost", "$ Cost", "Damage Dice Bonus", "Damage Add Bonus", "Weapon Skill Bonus", "Weight Bonus"];
pub(crate) const SPELL_COUNTER: &str = "Spell Count";
pub(crate) const COLLEGES_COUNTER: &str = "Spell Colleges Count";

/// Whether the bonus changes a statistic or a roll by its name alone, with no skill to receive it.
pub(crate) fn is_statistic_bonus(bonus: &str) -> bool {
    const STATISTICS: [&str; 23] = [
        "ST",
        "DX",
        "IQ",
        "HT",
        "Hit Points",
        "Fatigue Points",
        "PD",
        "DR",
        "Move",
        "MoveOnly",
        "Dodge",
        "Parry",
        "Block",
        "Active Defense",
        "Encumbrance",
        "Reaction",
        "Will",
        "Vision",
        "Hearing",
        "Smell",
        "Punching Damage",
        "Kicking Damage",
        "Spell",
    ];
    bonus.strip_suffix(" Bonus").is_some_and(|name| STATISTICS.contains(&name))
}

/// Whether MakeChar itself reads the bonus or counter of this name.
pub(crate) fn is_built_in(name: &str) -> bool {
    BUILT_IN_BONUSES.contains(&name)
        || [SPELL_COUNTER, COLLEGES_COUNTER].contains(&name)
        || is_statistic_bonus(name)
}

/// MakeChar keeps this counter for each category of spells without being told to.
pub(crate) fn college_counter(college: &str) -> String {
    format!("{college} Count")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Definition(DefinitionId),
    /// A position among the table's groups.
    Group(u32),
    /// MakeChar supplies it, and no file declares it.
    BuiltIn,
}

/// What a name stands for, as one type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meaning {
    pub kind: Kind,
    pub target: Target,
    /// The place in the load order of the first file that defines it.
    pub first_position: u32,
}

impl Meaning {
    pub fn definition(self) -> Option<DefinitionId> {
        match self.target {
            Target::Definition(id) => Some(id),
            Target::Group(_) | Target::BuiltIn => None,
        }
    }
}

pub(crate) struct Names {
    meanings: HashMap<CompactString, SmallVec<[Meaning; 1]>>,
    /// Skills with names such as `Model-3`, by what a default would take for the name.
    numbered_skills: HashMap<CompactString, Vec<(Adjustment, Text)>>,
}

impl Names {
    /// With the names that MakeChar supplies itself.
    pub(super) fn new(unit: &Unit) -> Self {
        let meanings = HashMap::with_capacity(unit.line_count() * 3 / 4);
        let mut names = Self { meanings, numbered_skills: HashMap::new() };
        for attribute in Attribute::ALL {
            names.supply(attribute.spelling(), Kind::Attribute);
        }
        for bonus in BUILT_IN_BONUSES {
            names.supply(bonus, Kind::Bonus);
        }
        names.supply(SPELL_COUNTER, Kind::Counter);
        names.supply(COLLEGES_COUNTER, Kind::Counter);
        for college in unit.members.iter().flat_map(|member| member.file.categories(Kind::Spell)) {
            names.supply(&college_counter(&college.name), Kind::Counter);
        }
        names
    }

    fn supply(&mut self, name: &str, kind: Kind) {
        self.insert(name, Meaning { kind, target: Target::BuiltIn, first_position: 0 });
    }

    /// Gives the target that the name had as this type before.
    fn insert(&mut self, name: &str, meaning: Meaning) -> Option<Target> {
        let meanings = self.meanings.entry(name.into()).or_default();
        if let Some(known) = meanings.iter_mut().find(|known| known.kind == meaning.kind) {
            return Some(std::mem::replace(&mut known.target, meaning.target));
        }
        meanings.push(meaning);
        None
    }

    /// Gives the definition that the name stood for before.
    pub(super) fn define(&mut self, entry: &Entry, id: DefinitionId, position: u32) -> Option<DefinitionId> {
        let meaning =
            Meaning { kind: entry.kind(), target: Target::Definition(id), first_position: position };
        if let Some(Target::Definition(earlier)) = self.insert(&entry.name, meaning) {
            return Some(earlier);
        }
        if entry.as_skill().is_some()
            && entry.name.ends_with(|last: char| last.is_ascii_digit())
            && let Some((base, adjustment)) = adjustment_of(&entry.name)
        {
            self.numbered_skills.entry(base.into()).or_default().push((adjustment, entry.name.clone()));
        }
        None
    }

    /// Gives `new_group`, unless the category has been opened before.
    pub(super) fn define_group(&mut self, name: &str, new_group: u32, position: u32) -> u32 {
        if let Some(Meaning { target: Target::Group(group), .. }) = self.of_kind(name, Kind::Category) {
            return group;
        }
        let target = Target::Group(new_group);
        self.insert(name, Meaning { kind: Kind::Category, target, first_position: position });
        new_group
    }

    /// What `name` can mean where `owner` uses it, best first. The owner itself counts only if nothing
    /// else does: a package named `Elf` that gives `Elf` means the advantage.
    pub(super) fn candidates(&self, name: &str, used: Use, owner: &Entry) -> SmallVec<[Meaning; 2]> {
        let scope = used.field.scope(owner.kind());
        let rank = |meaning: &Meaning| scope.iter().position(|&kind| kind == meaning.kind);
        let mut found: SmallVec<[Meaning; 2]> =
            self.meanings(name).iter().copied().filter(|meaning| rank(meaning).is_some()).collect();
        let is_give = used.field == Field::Gives;
        // Real nationalities give a language of their own name, which may be in a file that is not loaded.
        if found.len() > 1 || is_give && owner.kind() != Kind::Package {
            found.retain(|meaning| meaning.kind != owner.kind() || name != &*owner.name);
            // Only a skill can be given at a level below 1.
            let needs_skill = is_give && used.level.is_some_and(|level| level < 1);
            found.sort_by_key(|meaning| {
                (needs_skill && !matches!(meaning.kind, Kind::Skill | Kind::Spell), rank(meaning))
            });
        }
        found
    }

    /// The skill that a default such as `Model-3` names as a whole. That reading comes first.
    pub(super) fn whole_name(&self, name: &str, adjustment: Adjustment) -> Option<&Text> {
        let (_, whole) = self.numbered_skills.get(name)?.iter().find(|(own, _)| *own == adjustment)?;
        Some(whole)
    }

    pub fn meanings(&self, name: &str) -> &[Meaning] {
        match self.meanings.get(name) {
            Some(meanings) => meanings,
            None => &[],
        }
    }

    pub fn of_kind(&self, name: &str, kind: Kind) -> Option<Meaning> {
        self.meanings(name).iter().find(|meaning| meaning.kind == kind).copied()
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Meaning])> {
        self.meanings.iter().map(|(name, meanings)| (&**name, meanings.as_slice()))
    }
}
