//! Files that are linked together: a genre's, or one file alone.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Quoted, one_of};
use crate::format::Refusal;
use crate::formats::makechar::ir::{DataFile, Genre, ListedFile};
use crate::formats::makechar::link::Table;
use crate::source::Source;

pub(crate) struct Unit {
    /// The genre's file, or the data file that stands alone.
    pub source: Arc<Source>,
    pub genre: Option<Genre>,
    /// In load order.
    pub members: Vec<Member>,
    /// A listed file that could not be read, and that may define any name.
    pub missing: Option<ListedFile>,
    pub is_input: bool,
    /// False for a file alone that is checked in the genres that list it.
    pub is_checked: bool,
    pub(super) keeps_table: bool,
    table: OnceLock<Arc<Table>>,
}

pub(crate) struct Member {
    pub file: Arc<DataFile>,
    pub listed: Option<ListedFile>,
    /// The genre has listed it before.
    pub is_reloaded: bool,
}

impl Unit {
    pub(super) fn alone(file: &Arc<DataFile>, is_checked: bool) -> Self {
        Self {
            source: Arc::clone(&file.source),
            genre: None,
            members: vec![Member { file: Arc::clone(file), listed: None, is_reloaded: false }],
            missing: None,
            is_input: true,
            is_checked,
            keeps_table: true,
            table: OnceLock::new(),
        }
    }

    /// `files` has the file that was read for each of the genre's names.
    pub(super) fn of_genre(
        source: &Arc<Source>,
        genre: &Genre,
        files: &[Option<&Arc<DataFile>>],
        is_input: bool,
    ) -> Self {
        let mut last_index = HashMap::default();
        for (index, file) in files.iter().enumerate() {
            if let Some(file) = file {
                last_index.insert(&file.source.path, index);
            }
        }
        let mut members = Vec::new();
        let mut missing = None;
        let mut seen = HashSet::default();
        for (index, (listed, file)) in genre.files.iter().zip(files).enumerate() {
            let Some(file) = file else {
                missing.get_or_insert_with(|| listed.clone());
                continue;
            };
            let is_reloaded = !seen.insert(&file.source.path);
            // Of a file's repeats only the last can change the result.
            if !is_reloaded || last_index.get(&file.source.path) == Some(&index) {
                members.push(Member { file: Arc::clone(file), listed: Some(listed.clone()), is_reloaded });
            }
        }
        Self {
            source: Arc::clone(source),
            genre: Some(genre.clone()),
            members,
            missing,
            is_input,
            is_checked: true,
            keeps_table: true,
            table: OnceLock::new(),
        }
    }

    pub fn line_count(&self) -> usize {
        self.members.iter().map(|member| member.file.records.len()).sum()
    }

    /// Links the files on first use.
    pub fn table(&self) -> Arc<Table> {
        let link = || Arc::new(Table::new(self));
        if self.keeps_table { Arc::clone(self.table.get_or_init(link)) } else { link() }
    }

    /// The one genre among `units`, or the one with this name. A data file serves where there is no genre.
    pub fn choose<'a>(
        units: impl Iterator<Item = &'a Self>,
        name: Option<&str>,
    ) -> Result<&'a Self, Refusal> {
        let mut units: Vec<&Self> = units.collect();
        let names: Vec<&str> = units.iter().filter_map(|unit| Some(&*unit.genre.as_ref()?.name)).collect();
        if !names.is_empty() {
            units.retain(|unit| unit.genre.is_some());
        }
        if let Some(name) = name {
            units.retain(|unit| {
                unit.genre.as_ref().is_some_and(|genre| genre.name.eq_ignore_ascii_case(name))
            });
        }
        let choices = one_of(names);
        let reason = match (units.as_slice(), name) {
            ([unit], _) => match &unit.missing {
                Some(missing) => format!("the genre lists {}, which cannot be read", Quoted(&missing.name)),
                None => return Ok(unit),
            },
            ([], Some(name)) => format!("no genre is called {}; there is {choices}", Quoted(name)),
            _ if choices.is_empty() => "found no genre".to_owned(),
            _ => format!("there are several genres; name {choices}"),
        };
        Err(Refusal(reason))
    }
}
