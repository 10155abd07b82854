//! A reference to a group, such as `TYPE=Weapon.Exotic` or `ALL`, must find at least one object.

use foldhash::HashMap;

use super::references::UNRESOLVED_REFERENCE;
use crate::diagnostic::{Findings, Quoted};
use crate::formats::pcgen::ir::Field;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role, Use};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::categories::Categories;
use crate::formats::pcgen::link::{AnyCase, FieldRef, LinkedFile, Object, Resolution, World};

type ByType<'a> = HashMap<AnyCase<'a>, Vec<&'a Object<'a>>>;

/// The objects of a kind that have all of these types.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Group<'a> {
    kind: FileKind,
    /// Empty for all but abilities.
    category: AnyCase<'a>,
    types: Vec<AnyCase<'a>>,
}

struct Groups<'a, 'c> {
    world: &'a World<'a>,
    categories: &'c Categories<'a>,
    by_kind: HashMap<FileKind, ByType<'a>>,
    is_filled: HashMap<Group<'a>, bool>,
}

pub(super) fn check<'a>(world: &'a World<'a>, categories: &Categories<'a>, findings: &mut Findings) {
    let mut groups = Groups { world, categories, by_kind: HashMap::default(), is_filled: HashMap::default() };
    for file in world.files.iter().filter(|file| file.is_asked) {
        let (all_resolutions, mut position) = (world.resolutions(file), 0);
        // The types of one group are joined by dots.
        let is_joined = |a: &Use, b: &Use| {
            matches!(a.namespace, Namespace::Type(_))
                && (a.namespace, a.role) == (b.namespace, b.role)
                && a.span.end + 1 == b.span.start
                && file.source.text.as_bytes().get(a.span.end as usize) == Some(&b'.')
        };
        for uses in file.uses.chunk_by(is_joined) {
            let resolutions = all_resolutions.get(position..position + uses.len()).unwrap_or_default();
            position += uses.len();
            // A type that nothing at all has is reported as a name.
            if resolutions.iter().all(|resolution| matches!(resolution, Resolution::Symbol(..))) {
                groups.check(file, uses, findings);
            }
        }
    }
    if world.unit.is_whole() {
        check_all_of_nothing(world, findings);
    }
}

impl<'a> Groups<'a, '_> {
    fn check(&mut self, file: &'a LinkedFile, uses: &[Use], findings: &mut Findings) {
        let (Some(first), Some(last)) = (uses.first(), uses.last()) else { return };
        let (Namespace::Type(kind), Role::Requires) = (first.namespace, first.role) else { return };
        let Some((line, field)) = file.field_at(first.span.start) else { return };
        let mut types: Vec<_> = uses.iter().map(|used| AnyCase(file.text(used.span))).collect();
        let implied = match (FieldRef { file, field }).subtag(TagId::AUTO) {
            Some("ARMORPROF") => Some("Armor"),
            Some("SHIELDPROF") => Some("Shield"),
            _ => None,
        };
        types.extend(implied.map(AnyCase));
        let category = match file.text(first.within) {
            _ if kind != FileKind::Ability => "",
            "" => "FEAT",
            written => written,
        };
        let group = Group { kind, category: AnyCase(category), types };
        // PCGen makes some proficiencies itself, and a class's lists have types that it does not show.
        let has_hidden_members = kind == FileKind::WeaponProf && uses.len() == 1 || kind == FileKind::Class;
        let world = self.world;
        if has_hidden_members
            || self.is_filled(&group)
            || !world.keeps(line, field)
            || world.unit.may_lack(first.namespace, &file.source.path)
        {
            return;
        }
        let names: Vec<String> = group.types.iter().map(|name| Quoted(name.0).to_string()).collect();
        let within = if category.is_empty() {
            String::new()
        } else {
            format!(" in the category {}", Quoted(category))
        };
        let types = if names.len() == 1 { "the type" } else { "all of the types" };
        let message = format!("no {}{within} has {types} {}", kind.noun(), names.join(", "));
        findings.add(&UNRESOLVED_REFERENCE, file.place(first.span.to(last.span)), message);
    }

    fn is_filled(&mut self, group: &Group<'a>) -> bool {
        if let Some(&known) = self.is_filled.get(group) {
            return known;
        }
        let world = self.world;
        let by_type = self.by_kind.entry(group.kind).or_insert_with(|| by_type(world, group.kind));
        let mut lists: Vec<&[&Object]> =
            group.types.iter().map(|name| by_type.get(name).map_or(&[][..], Vec::as_slice)).collect();
        lists.sort_by_key(|list| list.len());
        let (scope, category) =
            (world.scope(group.kind, group.category.0), self.categories.get(&group.category));
        let is_member = |object: &&Object<'a>| {
            world.symbols[object.symbol].scope == scope
                && lists.iter().all(|list| list.binary_search_by_key(&object.id, |other| other.id).is_ok())
                && category.is_none_or(|category| category.offers(object))
        };
        // An unknown category is reported by itself.
        let is_unknown = group.kind == FileKind::Ability && category.is_none();
        let is_filled = is_unknown || lists.first().is_some_and(|shortest| shortest.iter().any(is_member));
        self.is_filled.insert(group.clone(), is_filled);
        is_filled
    }
}

/// Each list is in order of id.
fn by_type<'a>(world: &'a World<'a>, kind: FileKind) -> ByType<'a> {
    let mut by_type = ByType::default();
    for object in world.objects_of(kind) {
        for name in object.types() {
            by_type.entry(AnyCase(name)).or_default().push(object);
        }
    }
    by_type
}

fn check_all_of_nothing(world: &World, findings: &mut Findings) {
    const ALL_OF: [(FileKind, &[TagId], &str); 6] = [
        (FileKind::Skill, &[TagId::CSKILL, TagId::CCSKILL, TagId::MONCSKILL, TagId::MONCCSKILL], "SKILL"),
        (FileKind::Language, &[TagId::LANGBONUS], "LANG"),
        (FileKind::Domain, &[TagId::DOMAINS], ""),
        (FileKind::Kit, &[TagId::KIT], ""),
        (FileKind::ArmorProf, &[], "ARMORPROF"),
        (FileKind::ShieldProf, &[], "SHIELDPROF"),
    ];
    let is_empty =
        |kind: FileKind| world.objects_of(kind).next().is_none() && !world.unit.missing.contains(&kind);
    let empty: Vec<_> = ALL_OF.iter().filter(|(kind, ..)| is_empty(*kind)).collect();
    let may_name_all = |field: &&Field| {
        field.is(TagId::CHOOSE)
            || field.is(TagId::AUTO) && !empty.is_empty()
            || empty.iter().any(|(_, tags, _)| tags.iter().any(|&tag| field.is(tag)))
    };
    for file in world.files.iter().filter(|file| file.is_asked && file.kind.holds_objects()) {
        for field in file.fields.iter().filter(may_name_all) {
            let at = FieldRef { file, field };
            let named = match at.value() {
                Some(Value::Chooser(chooser)) => {
                    chooser.offers_all().filter(|&kind| kind != FileKind::WeaponProf && is_empty(kind))
                }
                Some(value) if value.has_word("ALL") => {
                    let grants = |tags: &[TagId], subtag| {
                        tags.iter().any(|&tag| field.is(tag)) || at.subtag(TagId::AUTO) == Some(subtag)
                    };
                    empty.iter().find(|(_, tags, subtag)| grants(tags, *subtag)).map(|(kind, ..)| *kind)
                }
                _ => None,
            };
            if let Some(kind) = named {
                findings.add(
                    &UNRESOLVED_REFERENCE,
                    at.place(),
                    format!("this names every {}, and there is none", kind.noun()),
                );
            }
        }
    }
}
