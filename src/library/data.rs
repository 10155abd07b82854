//! Loaded data, as entities and their references.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::Location;
use crate::driver::{Error, Part, Project, Report, Run};
use crate::ir::links::{self, Symbol, SymbolId};

/// Checked and linked data, to walk through and to evaluate.
///
/// ```
/// use lorec::{Disk, Project, Target};
///
/// let disk = Disk::new()?;
/// let data = Project::new(&disk, ["corpus/pcgen"]).with_configuration()?.open()?;
/// assert!(!data.report().has_errors());
///
/// let feat = data.entities().find(|entity| entity.name() == "Knot Master").unwrap();
/// let needs = feat.references().find(|reference| reference.name() == "Steady Hand").unwrap();
/// let Target::Resolved(other) = needs.target() else { panic!() };
/// assert_eq!(other.location().file(), "corpus/pcgen/data/fenland/fen_ability.lst");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Data {
    pub(crate) run: Run,
    /// Relative paths start here.
    pub(super) current_folder: PathBuf,
    /// For each part, the positions of its references, sorted by the entity that has them.
    references: Vec<OnceLock<Vec<usize>>>,
}

impl Project<'_> {
    /// Loads and checks the inputs, and keeps what was loaded.
    pub fn open(&self) -> Result<Data, Error> {
        let run = self.run()?;
        let references = run.parts.iter().map(|_| OnceLock::new()).collect();
        Ok(Data { run, current_folder: self.files().current_folder().to_owned(), references })
    }
}

impl Data {
    /// The same findings that a check gives.
    pub fn report(&self) -> &Report {
        &self.run.report
    }

    /// What the inputs define, after every copy and edit.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        self.run.parts.iter().zip(&self.references).flat_map(|(part, references)| {
            part.entities().map(move |entity| Entity { part, references, id: entity.symbol })
        })
    }
}

/// Something that the data defines. The target of a reference can also be a mere name, such as a variable or a type.
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    part: &'a Part,
    references: &'a OnceLock<Vec<usize>>,
    id: SymbolId,
}

impl<'a> Entity<'a> {
    fn symbol(self) -> &'a Symbol {
        &self.part.model.links()[self.id]
    }

    /// Such as `pcgen` or `makechar`.
    pub fn format(self) -> &'static str {
        self.part.format.name()
    }

    /// The format's own word, as in JSON, such as `skill` or `equipmod`.
    pub fn kind(self) -> &'static str {
        self.symbol().kind
    }

    /// What a player sees.
    pub fn name(self) -> &'a str {
        &self.symbol().name
    }

    /// What references call it, which is usually its name.
    pub fn key(self) -> &'a str {
        &self.symbol().key
    }

    /// Only PCGen's abilities have one.
    pub fn category(self) -> Option<&'a str> {
        Some(&*self.symbol().category).filter(|category| !category.is_empty())
    }

    /// The text that defines its key.
    pub fn location(self) -> Location<'a> {
        Location::of(&self.symbol().place)
    }

    /// Its fields in the format's own notation, as `lorec show` prints them.
    pub fn fields(self) -> Vec<String> {
        self.part.model.describe(self.id)
    }

    /// A JSON object with its typed fields, as in the normalized document. `None` for a mere name.
    pub fn to_json(self) -> Option<String> {
        Some(self.part.model.entity_json(self.id).ok()?.into_json())
    }

    /// The names that it uses, in the order of its fields.
    pub fn references(self) -> impl Iterator<Item = Reference<'a>> {
        let all = &self.part.model.links().references;
        let owner = |&position: &usize| all.get(position).and_then(|reference| reference.from);
        let sorted = self.references.get_or_init(|| {
            let mut positions = Vec::from_iter(0..all.len());
            positions.sort_by_key(owner);
            positions
        });
        let first = sorted.partition_point(|position| owner(position) < Some(self.id));
        let later = sorted.iter().skip(first).filter_map(|&position| all.get(position));
        later.take_while(move |own| own.from == Some(self.id)).map(move |own| Reference { from: self, own })
    }
}

impl std::fmt::Debug for Entity<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {:?}", self.kind(), self.key())
    }
}

/// One use of a name.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    from: Entity<'a>,
    own: &'a links::Reference,
}

impl<'a> Reference<'a> {
    /// The tag or the field that holds it.
    pub fn field(self) -> &'static str {
        self.own.field
    }

    /// As it is written.
    pub fn name(self) -> &'a str {
        &self.own.name
    }

    /// Where it is written.
    pub fn location(self) -> Location<'a> {
        Location::of(&self.own.place)
    }

    /// What it stands for.
    pub fn target(self) -> Target<'a> {
        match self.own.target {
            links::Target::Resolved(id) => Target::Resolved(Entity { id, ..self.from }),
            links::Target::BuiltIn => Target::BuiltIn,
            links::Target::Missing => Target::Missing,
        }
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Target<'a> {
    /// Something in the inputs, or in what was loaded with them.
    Resolved(Entity<'a>),
    /// The original program supplies it.
    BuiltIn,
    /// Nothing that was loaded has the name.
    Missing,
}
