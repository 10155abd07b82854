//! Spells, and the lists that they are on. A spell may name its lists, and a class or a domain its spells.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::book::{Book, is_shown, name_of};
use super::entry::{Writer, distinct};
use super::phrase::Condition;
use super::text::decoded;
use super::tracing::{holdings, prerequisites_of};
use crate::format::compendium::{ConditionalLevel, Spell};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Object, ObjectId, Resolved};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum List {
    /// By name, because a subclass has a list too.
    Class(String),
    Domain(ObjectId),
}

#[derive(Default)]
struct Levels {
    fixed: BTreeMap<List, i32>,
    conditional: Vec<ConditionalLevel>,
}

#[derive(Default)]
pub(super) struct SpellLists {
    of_spells: HashMap<ObjectId, Levels>,
    pub of_domains: HashMap<ObjectId, BTreeMap<i32, Vec<ObjectId>>>,
    /// The spells that a checked file puts on a list without modifying them.
    pub relisted: HashSet<ObjectId>,
}

impl SpellLists {
    pub fn new<'a>(book: &Book<'a>) -> Self {
        let (mut lists, world) = (Self::default(), book.world);
        // A spell's own removals come last, so that they apply to both sides.
        for owner in world.objects_of(FileKind::Class).chain(world.objects_of(FileKind::Domain)) {
            for (_, at) in holdings(owner).into_iter().filter(|(_, at)| at.field.is(TagId::SPELLLEVEL)) {
                lists.add_from_owner(book, owner, at);
            }
        }
        for ability in world.objects_of(FileKind::Ability) {
            lists.add_cantrips(book, ability);
        }
        for spell in world.objects_of(FileKind::Spell) {
            for at in Resolved::fields_of(spell) {
                if at.field.is(TagId::CLASSES) || at.field.is(TagId::DOMAINS) {
                    lists.add_from_spell(book, spell, at);
                }
            }
        }
        lists.lend(book);
        lists.drop_hidden_classes(book);
        for spell in world.objects_of(FileKind::Spell) {
            for (list, &level) in lists.of_spells.get(&spell.id).into_iter().flat_map(|levels| &levels.fixed)
            {
                if let List::Domain(domain) = list {
                    lists.of_domains.entry(*domain).or_default().entry(level).or_default().push(spell.id);
                }
            }
        }
        lists
    }

    fn set(&mut self, book: &Book, spell: ObjectId, list: List, level: i32, condition: &Condition) {
        let levels = self.of_spells.entry(spell).or_default();
        match condition {
            Condition::Never => {}
            Condition::Always if level < 0 => _ = levels.fixed.remove(&list),
            Condition::Always => _ = levels.fixed.insert(list, level),
            Condition::If(_) if level < 0 => {}
            Condition::If(phrase) => {
                let list = match list {
                    List::Class(name) => name,
                    List::Domain(domain) => format!("{} domain", name_of(&book.world[domain])),
                };
                levels.conditional.push(ConditionalLevel { list, level, condition: phrase.text.clone() });
            }
        }
    }

    /// What one class or domain adds to another's list is only for those who have both, and is left out.
    fn add_from_owner<'a>(&mut self, book: &Book<'a>, owner: &'a Object<'a>, at: FieldRef<'a>) {
        let Some(value) = at.value().and_then(|value| value.member("value")) else { return };
        let condition = book.condition(owner, at.file, &prerequisites_of(value), true);
        let list =
            if owner.kind == FileKind::Domain { List::Domain(owner.id) } else { List::Class(name_of(owner)) };
        for group in value.items_of("levels") {
            let Some(place) = group.member("level") else { continue };
            let mut named = place.items_of("lists").iter().filter_map(Value::text);
            if let Some(level) = place.member("level").and_then(Value::integer)
                && named.any(|key| key.eq_ignore_ascii_case(owner.key))
            {
                for spell in book.objects_in(at.file, group.items_of("spells")) {
                    self.set(book, spell.id, list.clone(), level, &condition);
                    if at.file.is_asked {
                        self.relisted.insert(spell.id);
                    }
                }
            }
        }
    }

    /// Where cantrips are picked from a pool, each is an ability with a type such as `Wizard Cantrip`.
    fn add_cantrips(&mut self, book: &Book, ability: &Object) {
        for name in ability.types() {
            let Some(class) = name.strip_suffix(" Cantrip").and_then(|key| book.object(FileKind::Class, key))
            else {
                continue;
            };
            for at in ability.fields_tagged(TagId::SPELLS).chain(ability.fields_tagged(TagId::SPELLKNOWN)) {
                let uses = at.file.uses_in(at.field).iter();
                for used in uses.filter(|used| {
                    used.namespace == Namespace::Object(FileKind::Spell) && used.role == Role::Requires
                }) {
                    if let Some(spell) = book.object(FileKind::Spell, at.file.text(used.span)) {
                        self.set(book, spell.id, List::Class(name_of(class)), 0, &Condition::Always);
                    }
                }
            }
        }
    }

    /// A hidden class is a device for some feature, unless it is all that a spell has.
    fn drop_hidden_classes(&mut self, book: &Book) {
        let (shown, hidden): (Vec<_>, Vec<_>) =
            book.world.objects_of(FileKind::Class).partition(|class| is_shown(class));
        let mut hidden = HashSet::from_iter(hidden.into_iter().map(|class| List::Class(name_of(class))));
        for class in shown {
            hidden.remove(&List::Class(name_of(class)));
        }
        for levels in self.of_spells.values_mut() {
            if levels.fixed.keys().any(|list| !hidden.contains(list)) {
                levels.fixed.retain(|list, _| !hidden.contains(list));
            }
        }
    }

    fn add_from_spell<'a>(&mut self, book: &Book<'a>, spell: &'a Object<'a>, at: FieldRef<'a>) {
        let (Some(value), is_domain) = (at.value(), at.field.is(TagId::DOMAINS)) else { return };
        if value.text() == Some(".CLEARALL") {
            let levels = self.of_spells.entry(spell.id).or_default();
            levels.fixed.retain(|list, _| matches!(list, List::Domain(_)) != is_domain);
            return;
        }
        let test = value.member("when").and_then(|when| when.member("prerequisite")?.prerequisite());
        let condition = book.condition(spell, at.file, test.as_slice(), true);
        for group in value.member("levels").unwrap_or(value).items() {
            let Some(level) = group.member("level").and_then(Value::integer) else { continue };
            for item in group.items_of("lists") {
                for list in lists_named(book, item, is_domain) {
                    self.set(book, spell.id, list, level, &condition);
                }
            }
        }
    }

    /// Gives a class the spells of the lists that it borrows, unless the player chooses among them.
    fn lend(&mut self, book: &Book) {
        let mut borrowers: HashMap<List, Vec<&Object>> = HashMap::default();
        for class in book.world.objects_of(FileKind::Class).filter(|class| is_played(class)) {
            let Some(value) = class.last_field(TagId::SPELLLIST).and_then(FieldRef::value) else { continue };
            let lenders = value.items_of("lists");
            if value.member("count").and_then(Value::number) >= Some(lenders.len() as f64) {
                for list in lenders.iter().flat_map(|item| lists_named(book, item, false)) {
                    borrowers.entry(list).or_default().push(class);
                }
            }
        }
        for (&spell, levels) in &mut self.of_spells {
            let mut borrowed = BTreeMap::new();
            for (list, &level) in &levels.fixed {
                for class in borrowers.get(list).into_iter().flatten() {
                    let lowest = borrowed.entry(List::Class(name_of(class))).or_insert(level);
                    *lowest = level.min(*lowest);
                    if class.origin.file.is_asked {
                        self.relisted.insert(spell);
                    }
                }
            }
            for (list, level) in borrowed {
                levels.fixed.entry(list).or_insert(level);
            }
        }
    }
}

fn is_played(class: &Object) -> bool {
    is_shown(class) && !class.types().iter().any(|name| name.eq_ignore_ascii_case("Monster"))
}

fn lists_named(book: &Book, item: &Value, is_domain: bool) -> Vec<List> {
    let kind = if is_domain { FileKind::Domain } else { FileKind::Class };
    let list_of =
        |owner: &Object| if is_domain { List::Domain(owner.id) } else { List::Class(name_of(owner)) };
    if let Some(key) = item.member("domain").and_then(Value::text) {
        return Vec::from_iter(book.object(FileKind::Domain, key).map(|domain| List::Domain(domain.id)));
    }
    match (item.text(), item.member("type").and_then(Value::text)) {
        (Some("ALL"), _) => vec![List::Class(format!("Any {}", kind.noun()))],
        (_, Some(name)) => vec![List::Class(format!("Any {name} {}", kind.noun()))],
        (Some(key), _) => match book.object(kind, key) {
            Some(owner) => vec![list_of(owner)],
            None if is_domain => vec![List::Class(format!("{} domain", decoded(key)))],
            None => vec![List::Class(decoded(key))],
        },
        (None, None) => Vec::new(),
    }
}

impl Writer<'_, '_> {
    pub fn spell(&mut self) -> Spell {
        let (components, materials) = components(&self.joined(TagId::COMPS).unwrap_or_default());
        let mut spell = Spell {
            school: self.joined(TagId::SCHOOL),
            subschool: self.joined(TagId::SUBSCHOOL),
            descriptors: self.labels(TagId::DESCRIPTOR).into_iter().map(decoded).collect(),
            components,
            materials,
            casting_time: self.joined(TagId::CASTTIME),
            range: self.range(),
            target: self.own.text(TagId::TARGETAREA).map(|text| decoded(&self.spell_text(text))),
            duration: self.joined(TagId::DURATION),
            saving_throw: self.joined(TagId::SAVEINFO),
            spell_resistance: self.joined(TagId::SPELLRES),
            ..Spell::default()
        };
        let Some(levels) = self.book.spell_lists.of_spells.get(&self.object.id) else { return spell };
        for (list, &level) in &levels.fixed {
            match list {
                List::Class(name) => spell.levels.insert(name.clone(), level),
                List::Domain(domain) => spell.domains.insert(name_of(&self.book.world[*domain]), level),
            };
        }
        spell.conditional_levels.clone_from(&levels.conditional);
        spell
    }

    fn joined(&mut self, tag: TagId) -> Option<String> {
        let text = self.labels(tag).join(", ");
        Some(decoded(&self.spell_text(&text).replace("%%", "%"))).filter(|text| !text.is_empty())
    }

    /// The game mode says how far a range such as `Close` is.
    fn range(&mut self) -> Option<String> {
        let range = self.joined(TagId::RANGE)?;
        let Some(settings) = self.book.world.unit.mode.as_ref().map(|mode| &mode.settings) else {
            return Some(range);
        };
        for named in settings.fields_tagged(TagId::SPELLRANGE).filter_map(|field| settings.value(field)) {
            if named
                .member("name")
                .and_then(Value::text)
                .is_some_and(|name| name.eq_ignore_ascii_case(&range))
                && let Some(formula) = named.member("formula").and_then(Value::formula)
                && let Some((distance, unit)) = self.spell_formula(&formula.text, "", " ft.")
            {
                return Some(format!("{range} ({distance}{unit})"));
            }
        }
        Some(range)
    }
}

/// The letters in `V, S, M (a pinch of salt)`, and the words in its parentheses.
fn components(text: &str) -> (Vec<String>, Option<String>) {
    let (mut letters, mut materials, mut depth) = (String::new(), String::new(), 0_usize);
    for character in text.chars() {
        match (character, depth) {
            ('(', 0) if !materials.is_empty() => materials += "; ",
            ('(', 0) | (')', 1) => {}
            (_, 0) => letters.push(character),
            _ => materials.push(character),
        }
        depth = match character {
            '(' => depth + 1,
            ')' => depth.saturating_sub(1),
            _ => depth,
        };
    }
    let mut components = Vec::new();
    for part in letters.split([',', ';']).map(str::trim).filter(|part| !matches!(*part, "" | "None")) {
        // Some authors leave the commas out.
        if part.contains(char::is_lowercase) {
            components.push(part.to_owned());
        } else {
            components
                .extend(part.replace(" /", "/").replace("/ ", "/").split_whitespace().map(str::to_owned));
        }
    }
    (distinct(components), Some(materials).filter(|text| !text.is_empty()))
}
