//! Gives something another name wherever it is used, for `lorec rename` and for the editor.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Change, Part, Project, Run};
use crate::diagnostic::{Diagnostic, Edit, Place, Quoted, Severity, alternatives, one_of, suggest};
use crate::format::{FileEdits, Refusal};
use crate::ir::links::{Links, Symbol, SymbolId, Target};
use crate::source::{Overlay, Span};

/// Symbols of one format with one kind, category and key. Several books or genres can each define it.
pub(crate) struct Subject<'a> {
    pub part: &'a Part,
    pub symbols: Vec<SymbolId>,
}

/// A rename that has been checked, and not yet saved.
pub(crate) struct Renaming {
    /// In order of path and position.
    pub edits: Vec<FileEdits>,
    pub changes: Vec<Change>,
    /// Where the old name still stands as a word of its own, and is not known to name anything.
    pub mentions: Vec<Place>,
}

fn located(place: &Place) -> String {
    format!("{}:{}", place.source.name, place.source.line_number(place.span.start))
}

impl Symbol {
    /// `kind` is as JSON spells it, or as prose does. A hyphen may stand for a space.
    pub(super) fn is_of_kind(&self, kind: &str) -> bool {
        let letters = |text: &'_ str| text.replace([' ', '-', '_'], "").to_ascii_lowercase();
        letters(self.kind) == letters(kind) || letters(self.noun) == letters(kind)
    }
}

impl Run {
    /// What a person means by a kind and a key. A key in the same letter case comes before any other.
    pub fn find_subject(
        &self,
        kind: &str,
        key: &str,
        category: Option<&str>,
    ) -> Result<Subject<'_>, Refusal> {
        let mut found = Vec::new();
        for part in &self.parts {
            for (id, symbol) in part.model.links().symbols() {
                if symbol.key.eq_ignore_ascii_case(key)
                    && symbol.is_of_kind(kind)
                    && category.is_none_or(|category| symbol.category.eq_ignore_ascii_case(category))
                {
                    found.push((part, id, symbol));
                }
            }
        }
        if found.iter().any(|(_, _, symbol)| *symbol.key == *key) {
            found.retain(|(part, _, symbol)| *symbol.key == *key || part.format.ignores_letter_case());
        }
        let Some(&(part, _, first)) = found.first() else {
            return Err(self.explain_absence(kind, key, category));
        };
        for &(other_part, _, other) in &found {
            let advice = if !std::ptr::eq(part, other_part) || other.kind != first.kind {
                "name the files of one of them".to_owned()
            } else if !other.category.eq_ignore_ascii_case(&first.category) {
                format!("add `--category` with {}", one_of([&*first.category, &*other.category]))
            } else {
                continue;
            };
            let places = [first, other].map(|symbol| located(&symbol.place));
            return Err(Refusal(format!(
                "{} is both at {} and at {}; {advice}",
                Quoted(key),
                places[0],
                places[1]
            )));
        }
        Ok(Subject { part, symbols: found.iter().map(|&(_, id, _)| id).collect() })
    }

    fn explain_absence(&self, kind: &str, key: &str, category: Option<&str>) -> Refusal {
        let all =
            || self.parts.iter().flat_map(|part| part.model.links().symbols()).map(|(_, symbol)| symbol);
        let mut is_kind = HashMap::default();
        let of_kind: Vec<&Symbol> = all()
            .filter(|symbol| *is_kind.entry(symbol.noun).or_insert_with(|| symbol.is_of_kind(kind)))
            .collect();
        let advice = if let Some(other) = of_kind.iter().find(|symbol| symbol.key.eq_ignore_ascii_case(key)) {
            format!("; it is in {}", Quoted(&other.category))
        } else if let Some(named) = of_kind.iter().find(|symbol| symbol.name.eq_ignore_ascii_case(key)) {
            format!("; that is the name of the key {}", Quoted(&named.key))
        } else if let Some(other) = all().find(|symbol| symbol.key.eq_ignore_ascii_case(key)) {
            format!("; its kind is {}", Quoted(other.kind))
        } else if let Some(near) = suggest::closest(key, of_kind.iter().map(|symbol| &*symbol.key)) {
            format!("; did you mean {}?", Quoted(near))
        } else if of_kind.is_empty() {
            let kinds: BTreeSet<&str> =
                all().filter(|symbol| symbol.can_rename).map(|symbol| symbol.kind).collect();
            if kinds.is_empty() {
                String::new()
            } else {
                format!("; the kinds here are {}", alternatives(&Vec::from_iter(kinds)))
            }
        } else {
            String::new()
        };
        let within = category.map_or(String::new(), |category| format!(" in {}", Quoted(category)));
        Refusal(format!("there is no {kind} {}{within}{advice}", Quoted(key)))
    }

    /// The files that may be changed. A campaign can list files of the installation, which are not among them.
    fn own_files(&self) -> HashSet<&Path> {
        let checked = self.report.checked.iter().map(|source| source.path.as_path());
        checked.filter(|path| self.folders.iter().any(|folder| path.starts_with(folder))).collect()
    }
}

impl Subject<'_> {
    fn links(&self) -> &Links {
        self.part.model.links()
    }

    fn definitions(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().map(|&id| &self.links()[id])
    }

    /// Whatever the new name is.
    pub fn check_renamable(&self, run: &Run) -> Result<(), Refusal> {
        let own_files = run.own_files();
        for symbol in self.definitions() {
            let (noun, key) = (symbol.noun, Quoted(&symbol.key));
            if !own_files.contains(symbol.place.source.path.as_path()) {
                let place = located(&symbol.place);
                return Err(Refusal(format!(
                    "the {noun} {key} is defined at {place}, outside the files being changed"
                )));
            }
            if !symbol.can_rename {
                return Err(Refusal(format!(
                    "the {noun} {key} cannot be renamed, since not all of its uses can be found"
                )));
            }
        }
        Ok(())
    }

    fn check_new_name(&self, name: &str) -> Result<(), Refusal> {
        let format = self.part.format;
        if let Some(reserved) = name.matches(|c: char| c.is_control() || format.reserved().contains(c)).next()
        {
            return Err(Refusal(format!("a name cannot hold {}", Quoted(reserved))));
        }
        if name.is_empty() || name.starts_with(format.comment_marks()) {
            return Err(Refusal("a name cannot be empty, or begin as a comment does".to_owned()));
        }
        let Some(&id) = self.symbols.first() else { return Ok(()) };
        let symbol = &self.links()[id];
        self.part.model.check_new_name(id, name)?;
        for (_, other) in self.links().symbols() {
            if other.kind == symbol.kind
                && other.key.eq_ignore_ascii_case(name)
                && other.category.eq_ignore_ascii_case(&symbol.category)
                && !self.definitions().any(|own| own.has_definition_of(other))
            {
                let (place, key) = (located(&other.place), Quoted(&other.key));
                return Err(Refusal(format!("{place} has the {} {key} already", other.noun)));
            }
        }
        Ok(())
    }

    fn edits(&self, run: &Run, name: &str) -> Result<Vec<FileEdits>, Refusal> {
        let (own_files, mut by_path) = (run.own_files(), BTreeMap::<&Path, FileEdits>::new());
        for &id in &self.symbols {
            let symbol = &self.links()[id];
            for place in self.links().uses_of(id).into_iter().chain([&symbol.place]) {
                let Place { source, span } = place;
                if !own_files.contains(source.path.as_path()) {
                    let (key, place) = (Quoted(&symbol.key), located(place));
                    return Err(Refusal(format!(
                        "{key} is also used at {place}, outside the files being changed"
                    )));
                }
                let text = in_same_case(span.of(&source.text), &symbol.key, name);
                let (_, edits) =
                    by_path.entry(&source.path).or_insert_with(|| (Arc::clone(source), Vec::new()));
                edits.push(Edit { span: *span, text });
            }
        }
        for (_, edits) in by_path.values_mut() {
            edits.sort_by_key(|edit| edit.span);
            edits.dedup_by_key(|edit| edit.span);
        }
        Ok(by_path.into_values().collect())
    }

    fn mentions(&self, run: &Run) -> Vec<Place> {
        let Some(symbol) = self.definitions().next() else { return Vec::new() };
        let (links, key) = (self.links(), symbol.key.to_ascii_lowercase());
        let is_known = |target: Target| target != Target::Missing;
        let uses =
            links.references.iter().filter(|reference| is_known(reference.target)).map(|own| &own.place);
        let mut names: HashSet<(&Path, u32)> = HashSet::default();
        for Place { source, span } in uses.chain(links.symbols().map(|(_, symbol)| &symbol.place)) {
            if span.len() as usize >= key.len() {
                let text = span.of(&source.text).to_ascii_lowercase();
                names.extend(
                    text.match_indices(&key).map(|(at, _)| (source.path.as_path(), span.start + at as u32)),
                );
            }
        }
        let (own_files, mut mentions) = (run.own_files(), Vec::new());
        for source in
            self.part.model.checked().iter().filter(|source| own_files.contains(source.path.as_path()))
        {
            let text = source.text.to_ascii_lowercase();
            for (at, _) in text.match_indices(&key) {
                let is_letter = |c: char| c.is_alphanumeric() || c == '_';
                let is_word =
                    !text[..at].ends_with(is_letter) && !text[at + key.len()..].starts_with(is_letter);
                if is_word && !names.contains(&(source.path.as_path(), at as u32)) {
                    mentions.push(Place::new(source, Span::from(at..at + key.len())));
                }
            }
        }
        mentions
    }
}

/// A use in capitals or in small letters stays so, since some places need that.
fn in_same_case(written: &str, key: &str, name: &str) -> String {
    if written != key && written == key.to_ascii_uppercase() {
        name.to_ascii_uppercase()
    } else if written != key && written == key.to_ascii_lowercase() {
        name.to_ascii_lowercase()
    } else {
        name.to_owned()
    }
}

impl Project<'_> {
    /// `run` is this project's. The result is loaded again, and refused unless it means the same. Nothing is written.
    pub(crate) fn rename(&self, run: &Run, subject: &Subject, name: &str) -> Result<Renaming, Refusal> {
        let name = name.trim();
        subject.check_renamable(run)?;
        subject.check_new_name(name)?;
        let edits = subject.edits(run, name)?;
        let (mut changes, mut files) = (Vec::new(), Overlay::new(self.files));
        for (source, own) in &edits {
            let Some(change) = Change::new(source, own, &source.storage) else {
                return Err(Refusal(format!("the encoding of {} cannot hold {}", source.name, Quoted(name))));
            };
            files.contents.insert(source.path.clone(), change.bytes.clone());
            changes.push(change);
        }
        let renamed = Project { files: &files, cache: None, ..self.clone() };
        let after = renamed.run().map_err(|error| Refusal(error.to_string()))?;
        if let Some(found) = new_finding(run, &after) {
            let (place, message) = (located(&found.place), &found.message);
            return Err(Refusal(format!("the new name would bring a problem at {place}: {message}")));
        }
        for (before, after) in run.parts.iter().zip(&after.parts) {
            if let Some(place) = changed_reference(before.model.links(), after.model.links()) {
                let written = Quoted(place.span.of(&place.source.text));
                return Err(Refusal(format!(
                    "{written} at {} would no longer mean the same",
                    located(place)
                )));
            }
        }
        Ok(Renaming { edits, changes, mentions: subject.mentions(run) })
    }
}

/// A rename moves no line.
fn line_of(place: &Place) -> (&str, u32) {
    (&place.source.name, place.source.line_number(place.span.start))
}

fn new_finding<'a>(before: &Run, after: &'a Run) -> Option<&'a Diagnostic> {
    let mut known = HashMap::<_, usize>::default();
    for found in before.report.diagnostics.iter().chain(&before.report.hidden) {
        *known.entry((line_of(&found.place), found.rule.name)).or_default() += 1;
    }
    for found in after.report.diagnostics.iter().chain(&after.report.hidden) {
        match known.get_mut(&(line_of(&found.place), found.rule.name)) {
            _ if found.severity == Severity::Note => {}
            Some(count @ 1..) => *count -= 1,
            _ => return Some(found),
        }
    }
    None
}

/// A use that no longer leads to the same definition. One that led nowhere may now lead to the new name.
fn changed_reference<'a>(before: &'a Links, after: &Links) -> Option<&'a Place> {
    fn meaning(links: &Links, target: Target) -> Option<(&str, (&str, u32))> {
        let Target::Resolved(symbol) = target else { return None };
        Some((links[symbol].kind, line_of(&links[symbol].place)))
    }
    let mut left = HashMap::<_, usize>::default();
    for reference in after.references.iter().filter(|reference| reference.target != Target::Missing) {
        *left.entry((line_of(&reference.place), meaning(after, reference.target))).or_default() += 1;
    }
    for reference in before.references.iter().filter(|reference| reference.target != Target::Missing) {
        match left.get_mut(&(line_of(&reference.place), meaning(before, reference.target))) {
            Some(count @ 1..) => *count -= 1,
            _ => return Some(&reference.place),
        }
    }
    None
}
