//! What the numbers in a character or a description stand for in `DATA.CGU`.

pub(crate) mod names;
pub(super) mod symbols;

use crate::formats::cgu::ir::character::{Character, Person};
use crate::formats::cgu::ir::descriptions::{Description, Subject};
use crate::formats::cgu::ir::ids::{AlignmentId, ClassId, ListEntry, RaceId, Sex, SingleClass};
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::ir::tables::Tables;
use names::List;

/// One number in a record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    /// As JSON names it.
    pub field: &'static str,
    /// Among the field's values.
    pub position: usize,
    pub list: List,
    pub number: i32,
    /// `None` if the list has no such entry.
    pub target: Option<ListEntry>,
}

impl Reference {
    fn new(field: &'static str, list: List, number: i32) -> Self {
        Self { field, position: 0, list, number, target: list.entry(number) }
    }

    /// Such as "ELF", or "race 3" if there is no name for it.
    pub fn name(&self, tables: Option<&Tables>) -> String {
        match self.target.and_then(|target| target.name(tables)) {
            Some(name) => name.to_owned(),
            None => format!("{} {}", self.list.noun(), self.number),
        }
    }
}

/// What each number of one character stands for.
#[derive(Clone, Debug, Default)]
pub(crate) struct References {
    /// In the order of the record.
    pub all: Vec<Reference>,
    /// The multi-class that the record names, or else the class whose components are exactly the record's classes,
    /// unless it is a dual class.
    pub whole_class: Option<ClassId>,
}

impl References {
    pub fn of(character: &Character, tables: Option<&Tables>) -> Self {
        let Character { person, career } = character;
        let mut references = Self::of_person(person, tables);
        references.all.push(Reference::new("status", List::Statuses, career.status));
        if let Some(tables) = tables
            && references.whole_class.is_none()
            && !character.is_dual_class()
        {
            references.whole_class =
                ClassId::all().find(|&class| tables.classes[class].components == person.classes);
        }
        references
    }

    /// Without the status, which is in the rest of the record.
    pub fn of_person(person: &Person, tables: Option<&Tables>) -> Self {
        let mut references = Self::default();
        references.add_classes(person.classes, tables);
        references.all.extend([
            Reference::new("race", List::Races, person.race),
            Reference::new("alignment", List::Alignments, person.alignment),
            Reference::new("sex", List::Sexes, person.sex),
            Reference::new("skill", List::Skills, person.skill),
        ]);
        references.add_powers("attack_modes", List::Attacks, &person.attack_modes);
        references.add_powers("defence_modes", List::Defences, &person.defence_modes);
        references.add_powers("major_disciplines", List::Majors, &person.major_disciplines);
        references.add_powers("minor_disciplines", List::Minors, &person.minor_disciplines);
        references
    }

    /// A multi-class number in the first place stands for its components too.
    fn add_classes(&mut self, mut numbers: [i32; 3], tables: Option<&Tables>) {
        let first = Reference::new("classes", List::Classes, numbers[0]);
        if let Some(ListEntry::Class(class)) = first.target
            && class.single().is_none()
        {
            self.add_list("classes", List::Classes, &numbers);
            // The components take the place of any other single classes.
            self.all.retain(|reference| SingleClass::from_number(reference.number).is_none());
            self.whole_class = Some(class);
            numbers = components(class, tables);
        }
        self.add_list("classes", List::Classes, &numbers);
    }

    fn add_powers(&mut self, field: &'static str, list: List, numbers: &[i32]) {
        // A repeated 1 can only be a row of flags.
        let is_flags = numbers.iter().all(|&number| number <= 1) && numbers.iter().sum::<i32>() > 1;
        if is_flags {
            let numbers: Vec<i32> = numbers.iter().zip(1..).map(|(flag, number)| flag * number).collect();
            self.add_list(field, list, &numbers);
        } else {
            self.add_list(field, list, numbers);
        }
    }

    /// Zeros are padding.
    fn add_list(&mut self, field: &'static str, list: List, numbers: &[i32]) {
        for (position, &number) in numbers.iter().enumerate() {
            if number != 0 {
                self.all.push(Reference { position, ..Reference::new(field, list, number) });
            }
        }
    }

    fn targets(&self) -> impl Iterator<Item = ListEntry> {
        self.all.iter().filter_map(|reference| reference.target)
    }

    pub fn race(&self) -> Option<RaceId> {
        self.targets().find_map(|target| if let ListEntry::Race(race) = target { Some(race) } else { None })
    }

    pub fn alignment(&self) -> Option<AlignmentId> {
        self.targets().find_map(|target| if let ListEntry::Alignment(id) = target { Some(id) } else { None })
    }

    pub fn sex(&self) -> Option<Sex> {
        self.targets().find_map(|target| if let ListEntry::Sex(sex) = target { Some(sex) } else { None })
    }

    /// The classes that have levels, each with its position in the record.
    pub fn singles(&self) -> Vec<(usize, SingleClass)> {
        let mut singles = Vec::new();
        for reference in &self.all {
            if let Some(ListEntry::Class(class)) = reference.target
                && let Some(single) = class.single()
            {
                singles.push((reference.position, single));
            }
        }
        singles
    }

    /// Such as "FIGHTER/THIEF".
    pub fn class_name(&self, tables: Option<&Tables>) -> String {
        if let (Some(whole), Some(tables)) = (self.whole_class, tables) {
            return tables.class_name(whole).to_owned();
        }
        let name = |(_, class): (usize, SingleClass)| List::Classes.name(class.number(), tables);
        self.singles().into_iter().map(name).collect::<Vec<_>>().join("/")
    }

    pub fn has_multi_class_at(&self, position: usize) -> bool {
        self.all.iter().any(|reference| {
            reference.position == position
                && matches!(reference.target, Some(ListEntry::Class(class)) if class.single().is_none())
        })
    }

    /// The names of what the record takes from one list.
    pub fn names(&self, list: List, tables: Option<&Tables>) -> Vec<String> {
        self.all
            .iter()
            .filter(|reference| reference.list == list)
            .map(|reference| reference.name(tables))
            .collect()
    }

    /// The same for a list that gives one entry. `None` if that part of the record was not read.
    pub fn name(&self, list: List, tables: Option<&Tables>) -> Option<String> {
        Some(self.all.iter().find(|reference| reference.list == list)?.name(tables))
    }
}

/// Without tables, they are taken to be those that CGU ships.
pub(crate) fn components(class: ClassId, tables: Option<&Tables>) -> [i32; 3] {
    tables.map_or(class.stock_components(), |tables| tables.classes[class].components)
}

/// Each character's slot, with its references.
pub(crate) fn roster(roster: &Roster, tables: Option<&Tables>) -> Vec<(usize, References)> {
    roster.people().filter_map(|(number, _)| Some((number, slot(roster, number, tables)?))).collect()
}

/// `None` for an empty slot.
pub(crate) fn slot(roster: &Roster, slot: usize, tables: Option<&Tables>) -> Option<References> {
    if let Some(character) = roster.character(slot) {
        return Some(References::of(character, tables));
    }
    // The known layouts store psionic modes in two ways, and an unknown one could use either.
    let person = Person { attack_modes: [0; 5], defence_modes: [0; 5], ..roster.person(slot)?.clone() };
    Some(References::of_person(&person, tables))
}

/// Gives a description its subject and its name. Multi-classes have no descriptions.
pub(crate) fn description(description: &mut Description, tables: Option<&Tables>) {
    let list = List::of_subject(description.kind);
    let (noun, count) = description.kind.noun_and_count();
    if description.number <= count {
        description.subject = list.entry(description.number as i32);
    }
    description.name = match description.subject.and_then(|subject| subject.name(tables)) {
        Some(name) => name.into(),
        None => format!("{noun} {}", description.number).as_str().into(),
    };
}

impl List {
    fn of_subject(subject: Subject) -> Self {
        match subject {
            Subject::Races => Self::Races,
            Subject::Classes => Self::Classes,
        }
    }
}
