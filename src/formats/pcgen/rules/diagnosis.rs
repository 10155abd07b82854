//! Looks for what a missing name was meant to be.

use std::cell::OnceCell;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::slip::{self, Slip};
use super::usage::Usage;
use crate::diagnostic::Place;
use crate::diagnostic::suggest::{self, Difference, Speller};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{AnyCase, Object, Scope, World, terms};
use crate::formats::pcgen::load::migration::Migration;

/// A word that is in this many names is spelt as their authors mean it.
const NAMES_OF_A_COMMON_WORD: usize = 3;
/// Any number of categories can have one key.
const MAX_NAMESAKES: usize = 256;
/// Migrations can lead in a circle.
const MAX_RENAMINGS: usize = 8;

/// Kits, modifiers and the like are named after other things as a matter of course.
const CONFUSABLE_KINDS: [FileKind; 13] = [
    FileKind::Skill,
    FileKind::Race,
    FileKind::Template,
    FileKind::Class,
    FileKind::Ability,
    FileKind::Spell,
    FileKind::Domain,
    FileKind::Deity,
    FileKind::Language,
    FileKind::Equipment,
    FileKind::WeaponProf,
    FileKind::ArmorProf,
    FileKind::ShieldProf,
];

#[derive(Clone)]
pub(super) enum Diagnosis<'a> {
    Forgotten(&'a Object<'a>),
    /// The game mode's `migration.lst` leads from it to this object.
    Renamed(&'a Object<'a>),
    OtherCategory(&'a Object<'a>),
    /// It is the display name of an object with another key, and of so many more.
    NameNotKey(&'a Object<'a>, usize),
    /// It is an object's key without the prefix, as in `Barbarian ~ Rage`, and that of so many more.
    LacksPrefix(&'a Object<'a>, usize),
    /// It is an object's key with a prefix added.
    ExtraPrefix(&'a Object<'a>),
    /// It is used as a category, but is only a type of abilities.
    OnlyAType,
    OtherKind(Namespace, Option<Place>),
    /// `written` is the name, or the part of it before an ability's choice.
    Misspelt {
        written: &'a str,
        meant: &'a str,
        slip: Slip<'a>,
    },
    /// The name looks right, and the definition that resembles it does not.
    MisspeltDefinition {
        defined: &'a str,
        place: Place,
    },
    /// It may as well be another name.
    Resembles(&'a str),
    Absent,
}

type ObjectIndex<'a> = HashMap<AnyCase<'a>, SmallVec<[&'a Object<'a>; 2]>>;

pub(super) struct Diagnoser<'a> {
    world: &'a World<'a>,
    pub usage: Usage<'a>,
    spellers: HashMap<Scope<'a>, Speller<'a>>,
    successors: OnceCell<HashMap<(TagId, AnyCase<'a>, AnyCase<'a>), &'a Migration>>,
    /// For each kind, its objects by key, by name, and by key without its prefix.
    objects: [OnceCell<ObjectIndex<'a>>; FileKind::ALL.len()],
}

fn without_prefix(key: &str) -> Option<&str> {
    key.rsplit_once('~').map(|(_, rest)| rest.trim_start())
}

impl<'a> Diagnoser<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let objects = std::array::from_fn(|_| OnceCell::new());
        Self {
            world,
            usage: Usage::new(world),
            spellers: HashMap::default(),
            successors: OnceCell::new(),
            objects,
        }
    }

    /// The surest explanation comes first: the name as it is, then its marks, and only then its letters.
    pub fn diagnose(&mut self, scope: Scope<'a>, name: &'a str) -> Diagnosis<'a> {
        let key = match name.split_once(" (") {
            Some((key, _)) if scope.namespace == Namespace::Object(FileKind::Ability) => Some(key),
            _ => None,
        };
        let mut found = self.find_object(scope, name);
        if !matches!(found, Some(Diagnosis::Forgotten(_)))
            && let Some(object) = self.find_renamed(scope, name)
        {
            return Diagnosis::Renamed(object);
        }
        if found.is_none() {
            let elsewhere = key.and_then(|key| self.find_object(scope, key));
            found = elsewhere.filter(|found| matches!(found, Diagnosis::OtherCategory(_)));
        }
        if let Some(found) = found {
            return found;
        }
        let ability_types = Scope::of(Namespace::Type(FileKind::Ability));
        if scope.namespace == Namespace::Category && self.world.symbols.contains(ability_types, name) {
            return Diagnosis::OnlyAType;
        }
        let mut near = self.find_slip(scope, name);
        if near.is_none() {
            near = key.and_then(|key| self.find_slip(scope, key));
        }
        if let Some((written, meant, slip @ (Slip::Marks(_) | Slip::Plural))) = near {
            return self.assign_blame(scope, written, meant, slip);
        }
        if let Some(found) = self.find_by_prefix(scope, name).or_else(|| self.find_other_kind(scope, name)) {
            return found;
        }
        if let Some((written, meant, slip)) = near {
            return self.assign_blame(scope, written, meant, slip);
        }
        if scope.namespace == Namespace::Variable
            && let Some(term) = terms().find(|term| term.len() > 5 && suggest::is_near(name, term, 1))
            && let Some(slip) = slip::between(name, term, Difference::Edits(1))
        {
            return Diagnosis::Misspelt { written: name, meant: term, slip };
        }
        Diagnosis::Absent
    }

    fn find_renamed(&self, scope: Scope<'a>, name: &'a str) -> Option<&'a Object<'a>> {
        let (world, Namespace::Object(kind)) = (self.world, scope.namespace) else { return None };
        let tag = match kind {
            FileKind::Ability => TagId::ABILITY,
            FileKind::Equipment => TagId::EQUIPMENT,
            FileKind::Race => TagId::RACE,
            FileKind::Spell => TagId::SPELL,
            _ => return None,
        };
        let migrations = &world.unit.mode.as_ref()?.migrations;
        let successors = self.successors.get_or_init(|| {
            let by_old_key = migrations
                .iter()
                .rev()
                .map(|own| ((own.kind, AnyCase(&own.old_category), AnyCase(&own.old_key)), own));
            by_old_key.collect()
        });
        let (mut category, mut key) = (scope.within.0, name);
        for _ in 0..MAX_RENAMINGS {
            let migration = successors.get(&(tag, AnyCase(category), AnyCase(key)))?;
            (category, key) = (&migration.new_category, &migration.new_key);
            if let Some(object) = world.symbols.object(world.scope(kind, category), key) {
                return Some(&world[object]);
            }
        }
        None
    }

    fn namesakes(&self, kind: FileKind, name: &'a str) -> impl Iterator<Item = &'a Object<'a>> {
        let world = self.world;
        let index = || {
            let (objects, mut index) = (world.all_objects_of(kind), ObjectIndex::default());
            index.reserve(objects.len());
            for object in objects {
                let name = Some(object.name).filter(|&name| name != object.key);
                for spelling in [Some(object.key), name, without_prefix(object.key)].into_iter().flatten() {
                    let namesakes = index.entry(AnyCase(spelling)).or_default();
                    if namesakes.last().is_none_or(|last| last.id != object.id) {
                        namesakes.push(object);
                    }
                }
            }
            index
        };
        let found =
            self.objects.get(kind as usize).and_then(|own| own.get_or_init(index).get(&AnyCase(name)));
        found.into_iter().flatten().copied().take(MAX_NAMESAKES)
    }

    fn is_in(&self, object: &Object<'a>, scope: Scope<'a>) -> bool {
        self.world.scope(object.kind, object.category) == scope
    }

    /// An object that has exactly this key or name.
    fn find_object(&self, scope: Scope<'a>, name: &'a str) -> Option<Diagnosis<'a>> {
        let Namespace::Object(kind) = scope.namespace else { return None };
        let (mut other_category, mut named) = (None, Vec::new());
        for object in self.namesakes(kind, name) {
            let has_key = object.key.eq_ignore_ascii_case(name);
            if has_key && self.is_in(object, scope) {
                return Some(Diagnosis::Forgotten(object));
            }
            if !object.is_alive {
                continue;
            }
            if has_key {
                other_category.get_or_insert(object);
            } else if object.name.eq_ignore_ascii_case(name) && self.is_in(object, scope) {
                named.push(object);
            }
        }
        if let Some(object) = other_category {
            return Some(Diagnosis::OtherCategory(object));
        }
        named.split_first().map(|(first, others)| Diagnosis::NameNotKey(first, others.len()))
    }

    fn find_by_prefix(&self, scope: Scope<'a>, name: &'a str) -> Option<Diagnosis<'a>> {
        let Namespace::Object(kind) = scope.namespace else { return None };
        let mut prefixed =
            self.namesakes(kind, name).filter(|object| object.is_alive && self.is_in(object, scope));
        if let Some(object) = prefixed.next() {
            return Some(Diagnosis::LacksPrefix(object, prefixed.count()));
        }
        let object = self.world.symbols.object(scope, without_prefix(name)?)?;
        Some(Diagnosis::ExtraPrefix(&self.world[object]))
    }

    fn find_other_kind(&self, scope: Scope<'a>, name: &'a str) -> Option<Diagnosis<'a>> {
        let declared = |namespace| {
            let symbol = &self.world.symbols[self.world.symbols.get(Scope::of(namespace), name)?];
            let place = symbol.declared_at.map(|(file, span)| Place::new(&file.source, span));
            Some(Diagnosis::OtherKind(namespace, place))
        };
        let defined = |kind| {
            let mut objects = self.namesakes(kind, name);
            let object = objects.find(|object| object.is_alive && object.key.eq_ignore_ascii_case(name))?;
            Some(Diagnosis::OtherKind(Namespace::Object(kind), Some(object.place())))
        };
        let of_another_kind =
            |own| CONFUSABLE_KINDS.into_iter().filter(|&kind| kind != own).find_map(defined);
        match scope.namespace {
            Namespace::Object(kind) if CONFUSABLE_KINDS.contains(&kind) => {
                declared(Namespace::Type(kind)).or_else(|| of_another_kind(kind))
            }
            Namespace::ClassList => of_another_kind(FileKind::Class),
            Namespace::EquipmentName => declared(Namespace::Type(FileKind::Equipment))
                .or_else(|| of_another_kind(FileKind::Equipment)),
            Namespace::Type(kind) => defined(kind),
            Namespace::Variable => declared(Namespace::DeclaredVariable),
            Namespace::DeclaredVariable => declared(Namespace::Variable),
            _ => None,
        }
    }

    /// What was written, the nearest name that it may be a slip for, and how they differ.
    fn find_slip(&mut self, scope: Scope<'a>, written: &'a str) -> Option<(&'a str, &'a str, Slip<'a>)> {
        let symbols = &self.world.symbols;
        let speller = self
            .spellers
            .entry(scope)
            .or_insert_with(|| Speller::new(symbols.in_scope(scope).map(|symbol| symbol.name)));
        let near = speller
            .suggest_among(written, |near| slip::between(written, near.name, near.difference).is_some());
        if near.is_none_or(|near| matches!(near.difference, Difference::Edits(_))) {
            for other in slip::other_numbers(written) {
                if let Some(symbol) = symbols.get(scope, &other) {
                    return Some((written, symbols[symbol].name, Slip::Plural));
                }
            }
        }
        let near = near?;
        Some((written, near.name, slip::between(written, near.name, near.difference)?))
    }

    /// Decides which of two spellings is the wrong one, if either is.
    fn assign_blame(
        &self,
        scope: Scope<'a>,
        written: &'a str,
        meant: &'a str,
        slip: Slip<'a>,
    ) -> Diagnosis<'a> {
        let is_outnumbered =
            || self.usage.references_to(scope, written) > self.usage.references_to(scope, meant).max(1);
        let is_definition_wrong = match slip {
            Slip::Stem => return Diagnosis::Resembles(meant),
            Slip::Marks(_) if meant.trim() == written => false,
            Slip::Marks(_) if meant.matches('(').count() != meant.matches(')').count() => true,
            Slip::Marks(_) if written.trim() != written => false,
            // A blank would split the variable in most formulas.
            Slip::Marks(_) if scope.namespace == Namespace::Variable && written.contains(' ') => false,
            Slip::Marks(_) | Slip::Plural => is_outnumbered(),
            Slip::Letter { written: word, meant: defined_word } => {
                match (self.usage.names_with(word), self.usage.names_with(defined_word)) {
                    (0, NAMES_OF_A_COMMON_WORD..) => false,
                    (0, _) => is_outnumbered(),
                    (NAMES_OF_A_COMMON_WORD.., ..=1) => true,
                    (_, ..NAMES_OF_A_COMMON_WORD) if is_outnumbered() => true,
                    // Both are words, as `Lightning` and `Lighting` are.
                    _ => return Diagnosis::Resembles(meant),
                }
            }
        };
        match self.definition(scope, meant) {
            // A name in another's book has to be taken as it is.
            Some(place) if is_definition_wrong && self.world.unit.asked.contains(&place.source.path) => {
                Diagnosis::MisspeltDefinition { defined: meant, place }
            }
            _ => Diagnosis::Misspelt { written, meant, slip },
        }
    }

    fn definition(&self, scope: Scope<'a>, name: &str) -> Option<Place> {
        let symbol = &self.world.symbols[self.world.symbols.get(scope, name)?];
        match symbol.object {
            Some(object) => Some(self.world[object].place()),
            None => symbol.declared_at.map(|(file, span)| Place::new(&file.source, span)),
        }
    }
}
