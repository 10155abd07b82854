//! How often a world uses its names and words, which tells a misspelling from the word that was meant.
//! Each count is made when it is first asked for.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::slip;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::name::{Namespace, Role, Use};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{AnyCase, Resolution, Scope, World};
use crate::source::Span;

/// Far more than any real list, and it keeps the work for one name small.
const MAX_BYTES_OF_TARGETS: u32 = 4096;

struct References<'a> {
    /// For each symbol of the world.
    resolved: Vec<u32>,
    missing: HashMap<(Scope<'a>, AnyCase<'a>), u32>,
}

pub(super) struct Usage<'a> {
    world: &'a World<'a>,
    references: OnceCell<References<'a>>,
    words: OnceCell<HashMap<AnyCase<'a>, usize>>,
    read_variables: OnceCell<HashSet<AnyCase<'a>>>,
}

impl<'a> Usage<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self { world, references: OnceCell::new(), words: OnceCell::new(), read_variables: OnceCell::new() }
    }

    /// In the files that are reported on, whether or not the name exists.
    pub fn references_to(&self, scope: Scope<'a>, name: &'a str) -> u32 {
        let counts = self.references.get_or_init(|| self.count_references());
        let count = match self.world.symbols.get(scope, name) {
            Some(symbol) => counts.resolved.get(symbol.index()),
            None => counts.missing.get(&(scope, AnyCase(name))),
        };
        count.copied().unwrap_or(0)
    }

    fn count_references(&self) -> References<'a> {
        let world = self.world;
        let mut counts =
            References { resolved: vec![0; world.symbols.iter().len()], missing: HashMap::default() };
        for file in world.files.iter().filter(|file| file.is_asked) {
            for (used, resolution) in file.uses.iter().zip(world.resolutions(file)) {
                let count = match *resolution {
                    _ if used.role == Role::Declares => None,
                    Resolution::Symbol(symbol, _) => counts.resolved.get_mut(symbol.index()),
                    Resolution::Missing => {
                        let key = (world.scope_of(file, used), AnyCase(file.text(used.span)));
                        Some(counts.missing.entry(key).or_default())
                    }
                    _ => None,
                };
                if let Some(count) = count {
                    *count += 1;
                }
            }
        }
        counts
    }

    /// How many defined names have this word.
    pub fn names_with(&self, word: &'a str) -> usize {
        let counts = self.words.get_or_init(|| {
            let mut counts = HashMap::default();
            for symbol in self.world.symbols.iter() {
                for word in slip::words(symbol.name) {
                    *counts.entry(AnyCase(&symbol.name[word])).or_default() += 1;
                }
            }
            counts
        });
        counts.get(&AnyCase(word)).copied().unwrap_or(0)
    }

    /// Whether any formula or prerequisite asks for the value of a variable that nothing defines.
    pub fn is_read(&self, variable: &'a str) -> bool {
        let read = self.read_variables.get_or_init(|| {
            let mut read = HashSet::default();
            for file in self.world.files {
                for (used, resolution) in file.uses.iter().zip(self.world.resolutions(file)) {
                    let is_undefined =
                        used.namespace == Namespace::Variable && *resolution == Resolution::Missing;
                    if is_undefined && !is_bonus_target(file, used) {
                        read.insert(AnyCase(file.text(used.span)));
                    }
                }
            }
            read
        });
        read.contains(&AnyCase(variable))
    }
}

/// Whether it is a variable that a `BONUS:VAR` adds to.
pub(crate) fn is_bonus_target(file: &File, used: &Use) -> bool {
    if used.namespace != Namespace::Variable || used.role != Role::Mentions {
        return false;
    }
    let Some((_, field)) = file.field_at(used.span.start) else { return false };
    if used.span.start.saturating_sub(field.value_start) > MAX_BYTES_OF_TARGETS {
        return false;
    }
    let parts_before = if field.is(TagId::BONUS) {
        0
    } else if field.is(TagId::TEMPBONUS) {
        1
    } else {
        return false;
    };
    let mut parts = file.text(Span::new(field.value_start, used.span.start)).split('|').skip(parts_before);
    parts.next().is_some_and(|kind| kind.eq_ignore_ascii_case("VAR")) && parts.nth(1).is_none()
}
