//! Which abilities each category offers.

use foldhash::{HashMap, HashSet};

use super::{AnyCase, Object, Resolution, World};
use crate::diagnostic::Place;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Role;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::SymbolId;

/// The sum of all the lines that open a category of one name.
pub(crate) struct Category<'a> {
    pub name: &'a str,
    /// `None` if it holds abilities itself.
    pub parent: Option<&'a str>,
    /// Of the last line that opens it.
    pub place: Place,
    /// Each with the place where it is written.
    pub types: Vec<(&'a str, Place)>,
    /// `TYPE:*`.
    pub takes_all: bool,
    pub has_list: bool,
    listed: HashSet<SymbolId>,
}

impl Category<'_> {
    /// `ability` is one of its parent's.
    pub fn offers(&self, ability: &Object) -> bool {
        if self.parent.is_none() || self.takes_all || self.listed.contains(&ability.symbol) {
            return true;
        }
        ability.types().iter().any(|own| self.types.iter().any(|(name, _)| name.eq_ignore_ascii_case(own)))
    }
}

pub(crate) type Categories<'a> = HashMap<AnyCase<'a>, Category<'a>>;

impl<'a> World<'a> {
    pub fn categories(&self) -> Categories<'a> {
        let mut categories = Categories::default();
        if let Some(mode) = &self.unit.mode {
            self.add_categories(&mode.settings, &mut categories);
        }
        for file in self.files.iter().filter(|file| file.kind == FileKind::AbilityCategory) {
            self.add_categories(file, &mut categories);
        }
        categories
    }

    fn add_categories(&self, file: &'a File, categories: &mut Categories<'a>) {
        for line in &file.lines {
            let Some(span) = file.value_of(line, TagId::ABILITYCATEGORY) else { continue };
            let (name, place) = (file.text(span).trim(), Place::new(&file.source, span));
            let category = categories.entry(AnyCase(name)).or_insert_with(|| Category {
                name,
                parent: self
                    .parents
                    .get(&AnyCase(name))
                    .copied()
                    .filter(|&parent| AnyCase(parent) != AnyCase(name)),
                place: place.clone(),
                types: Vec::new(),
                takes_all: false,
                has_list: false,
                listed: HashSet::default(),
            });
            category.place = place;
            for field in file.fields(line) {
                if field.is(TagId::TYPE) {
                    for name in file.value(field).map_or(&[][..], Value::items).iter().filter_map(Value::name)
                    {
                        if &**name == "*" {
                            category.takes_all = true;
                        } else {
                            category.types.push((name, Place::new(&file.source, name.span)));
                        }
                    }
                } else if field.is(TagId::ABILITYLIST) {
                    category.has_list = true;
                    let scope = self.scope(FileKind::Ability, name);
                    for used in file.uses_in(field) {
                        if let Resolution::Symbol(symbol, _) =
                            self.resolve_in(scope, file.text(used.span), Role::Requires)
                        {
                            category.listed.insert(symbol);
                        }
                    }
                }
            }
        }
    }
}
