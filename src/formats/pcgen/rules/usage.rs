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

pub(super) struct Usage<'a> {
    world: &'a World<'a>,
    references: OnceCell<HashMap<(Scope<'a>, AnyCase<'a>), usize>>,
    words: OnceCell<HashMap<AnyCase<'a>, usize>>,
    read_variables: OnceCell<HashSet<AnyCase<'a>>>,
}

impl<'a> Usage<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self { world, references: OnceCell::new(), words: OnceCell::new(), read_variables: OnceCell::new() }
    }

    /// In the files that are reported on, whether or not the name exists.
    pub fn references_to(&self, scope: Scope<'a>, name: &'a str) -> usize {
        let counts = self.references.get_or_init(|| {
            let mut counts = HashMap::default();
            for file in self.world.files.iter().filter(|file| file.is_asked) {
                for (used, resolution) in file.uses.iter().zip(self.world.resolutions(file)) {
                    let name = match *resolution {
                        _ if used.role == Role::Declares => continue,
                        Resolution::Symbol(symbol, _) => self.world.symbols[symbol].name,
                        Resolution::Missing => file.text(used.span),
                        _ => continue,
                    };
                    *counts.entry((self.world.scope_of(file, used), AnyCase(name))).or_default() += 1;
                }
            }
            counts
        });
        counts.get(&(scope, AnyCase(name))).copied().unwrap_or(0)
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

    /// Whether any formula or prerequisite asks for the variable's value.
    pub fn is_read(&self, variable: &'a str) -> bool {
        let read = self.read_variables.get_or_init(|| {
            let mut read = HashSet::default();
            for file in self.world.files {
                for used in file.uses.iter().filter(|used| used.namespace == Namespace::Variable) {
                    if used.role != Role::Declares && !is_bonus_target(file, used) {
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
pub(super) fn is_bonus_target(file: &File, used: &Use) -> bool {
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
