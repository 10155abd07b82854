//! One world, with the indexes that its entries share.

use std::path::Path;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::characters::{Baseline, Priest};
use super::spells::SpellLists;
use super::text::decoded;
use super::tracing::Origins;
use crate::format::compendium::{Id, Inclusion};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Name, Namespace};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{LinkedFile, Object, ObjectId, Scope, World};

const KINDS: [FileKind; 9] = [
    FileKind::Spell,
    FileKind::Ability,
    FileKind::Equipment,
    FileKind::Race,
    FileKind::Class,
    FileKind::Skill,
    FileKind::Domain,
    FileKind::Deity,
    FileKind::Template,
];

pub(super) struct Book<'a> {
    pub world: &'a World<'a>,
    pub root: &'a Path,
    pub origins: Origins<'a>,
    pub spell_lists: SpellLists,
    baseline: OnceLock<Baseline>,
    priest: OnceLock<Priest<'a>>,
    /// What ends every id, where the same key may come from several game modes.
    mode_suffix: String,
    /// For an object whose key means another book's object.
    rival_suffixes: HashMap<ObjectId, String>,
}

pub(super) fn mode_name<'a>(world: &World<'a>) -> Option<&'a str> {
    match &world.unit.mode {
        Some(mode) => Some(&mode.name),
        None => world.unit.chosen.iter().find_map(|campaign| Some(&**campaign.modes.first()?)),
    }
}

/// `None` if the checked files leave it alone.
pub(super) fn inclusion(object: &Object) -> Option<Inclusion> {
    if object.origin.file.is_asked {
        Some(Inclusion::Defined)
    } else {
        object.is_asked.then_some(Inclusion::Modified)
    }
}

pub(super) fn is_feat(object: &Object) -> bool {
    object.kind == FileKind::Ability && object.category.eq_ignore_ascii_case("FEAT")
}

/// False for the twins, trackers and other helpers that make the data work, and for kinds that have no entries.
pub(super) fn is_shown(object: &Object) -> bool {
    if !KINDS.contains(&object.kind) || object.category.eq_ignore_ascii_case("Internal") {
        return false;
    }
    let visibility = object.last_field(TagId::VISIBLE).and_then(|at| at.value());
    match visibility.and_then(|value| value.member("where").unwrap_or(value).text()) {
        Some("NO") => false,
        // Only sheets show it. For a feat or an item that means a helper, because a player would have to pick it.
        Some("EXPORT" | "CSHEET") => match object.kind {
            FileKind::Ability => !is_feat(object),
            // One with a prerequisite is a twin that shows another skill's untrained total.
            FileKind::Skill => !object.origin.fields().any(|at| at.field.is_prerequisite()),
            _ => false,
        },
        _ => true,
    }
}

/// Without blanks or escapes.
pub(super) fn name_of(object: &Object) -> String {
    decoded(object.name)
}

impl<'a> Book<'a> {
    pub fn new(world: &'a World<'a>, root: &'a Path, names_its_mode: bool) -> Self {
        let mode = mode_name(world).filter(|_| names_its_mode);
        let mut book = Self {
            world,
            root,
            origins: Origins::new(world),
            spell_lists: SpellLists::default(),
            baseline: OnceLock::new(),
            priest: OnceLock::new(),
            mode_suffix: mode.map(|name| format!("@{name}")).unwrap_or_default(),
            rival_suffixes: rival_suffixes(world),
        };
        book.spell_lists = SpellLists::new(&book);
        book
    }

    pub fn baseline(&self) -> &Baseline {
        self.baseline.get_or_init(|| Baseline::of_nobody(self.world))
    }

    pub fn priest(&self) -> &Priest<'a> {
        self.priest.get_or_init(|| Priest::new(self.world))
    }

    /// The id of the normalized document, unless the key alone is ambiguous.
    pub fn id(&self, object: &Object<'a>) -> Id {
        let category =
            if object.category.is_empty() { String::new() } else { format!("{}:", self.category(object)) };
        let rival = self.rival_suffixes.get(&object.id).map_or("", String::as_str);
        format!("pcgen:{}:{category}{}{}{rival}", object.kind.word(), object.key, self.mode_suffix)
    }

    /// As the game declares it, whatever letter case the ability has it in.
    pub fn category(&self, ability: &Object<'a>) -> &'a str {
        let symbols = &self.world.symbols;
        symbols
            .get(Scope::of(Namespace::Category), ability.category)
            .map_or(ability.category, |id| symbols[id].name)
    }

    /// What the checked files define or change.
    pub fn own_entries(&self) -> Vec<(&'a Object<'a>, Inclusion)> {
        let mut entries = Vec::new();
        for object in KINDS.iter().flat_map(|&kind| self.world.objects_of(kind)) {
            let relisted = self.spell_lists.relisted.contains(&object.id).then_some(Inclusion::Modified);
            // Abilities without a word of text are mostly the items of some list of choices.
            let is_mute = || {
                object.kind == FileKind::Ability
                    && !is_feat(object)
                    && object.last_field(TagId::DESC).or(object.last_field(TagId::BENEFIT)).is_none()
            };
            if let Some(why) = inclusion(object).or(relisted)
                && is_shown(object)
                && !is_mute()
            {
                entries.push((object, why));
            }
        }
        entries
    }

    pub fn object(&self, kind: FileKind, key: &str) -> Option<&'a Object<'a>> {
        Some(&self.world[self.world.symbols.object(Scope::of(Namespace::Object(kind)), key)?])
    }

    /// The name as it is declared, if something DEFINEs it.
    pub fn variable_named(&self, name: &str) -> Option<&'a str> {
        let symbols = &self.world.symbols;
        Some(symbols[symbols.get(Scope::of(Namespace::Variable), name)?].name)
    }

    /// The name of what a key stands for, or else the key.
    pub fn name_for(&self, file: &LinkedFile, key: &Name) -> String {
        self.world.object_named(file, key).map_or_else(|| decoded(key), name_of)
    }

    /// The objects that a list names by their keys.
    pub fn objects_in(&self, file: &LinkedFile, items: &[Value]) -> Vec<&'a Object<'a>> {
        items.iter().filter_map(|item| self.world.object_named(file, item.name()?)).collect()
    }
}

fn rival_suffixes(world: &World) -> HashMap<ObjectId, String> {
    let (mut suffixes, mut taken) = (HashMap::default(), HashSet::default());
    for object in world.objects.iter().filter(|object| object.is_alive) {
        if world.symbols[object.symbol].object != Some(object.id) {
            let mut suffix = format!("@{}", object.listed().campaign().map_or("", |campaign| &campaign.key));
            if !taken.insert((object.symbol, suffix.clone())) {
                suffix += &format!("#{}:{}", object.origin.file.source.file_name(), object.origin.number());
            }
            suffixes.insert(object.id, suffix);
        }
    }
    suffixes
}
