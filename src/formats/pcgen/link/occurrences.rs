//! Where a variable, a type or another mere name stands, and what it does there.

use std::sync::Arc;

use foldhash::HashSet;

use super::World;
use crate::diagnostic::Place;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::rules::is_bonus_target;
use crate::ir::links::Symbol;

const ROLES: [&str; 5] = ["defined", "given", "raised", "read", "named"];

/// In order of role. A type is given to objects, which the table of references leaves out.
pub(crate) fn occurrences(worlds: &[World], symbol: &Symbol) -> Vec<(&'static str, Place)> {
    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    for world in worlds {
        for file in world.files.iter().filter(|file| seen.insert(Arc::as_ptr(&file.file))) {
            for used in file.uses.iter().filter(|used| file.text(used.span).eq_ignore_ascii_case(&symbol.key))
            {
                let role = match (world.scope_of(file, used).namespace, used.role) {
                    (namespace, _) if namespace.word() != symbol.kind => continue,
                    (Namespace::Type(kind), _) if kind.word() != &*symbol.category => continue,
                    (Namespace::Type(_) | Namespace::Label(_), Role::Declares) => "given",
                    (_, Role::Declares) => "defined",
                    (Namespace::Variable, _) if is_bonus_target(file, used) => "raised",
                    (Namespace::Variable, _) => "read",
                    _ => "named",
                };
                all.push((role, file.place(used.span)));
            }
        }
    }
    if !all
        .iter()
        .any(|(_, place)| place.span == symbol.place.span && Arc::ptr_eq(&place.source, &symbol.place.source))
    {
        all.push(("defined", symbol.place.clone()));
    }
    all.sort_by_key(|(role, _)| ROLES.iter().position(|own| own == role));
    all
}
