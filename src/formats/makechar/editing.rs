//! Data and genre files in an editor.

use foldhash::HashMap;

use super::ir::*;
use super::link::{Definition, Table};
use super::load::{Library, Unit};
use super::lower::entry_shape;
use super::{DATA, MakeChar};
use crate::diagnostic::{Findings, Place};
use crate::format::Job;
use crate::format::editing::{Candidate, Class, Completion, Notes, typed_since};
use crate::format::legacy::{Editing, Index, Standing};
use crate::source::{Span, paths};

/// Without the blanks, line ends and continuation marks around it.
fn content(span: Span, text: &str) -> Span {
    let is_filler = |c: char| c.is_whitespace() || c == '\\';
    let rest = span.of(text).trim_start_matches(is_filler);
    Span::whole(rest.trim_end_matches(is_filler)).shifted(span.end - rest.len() as u32)
}

fn pieces(span: Span, text: &str) -> impl Iterator<Item = Span> {
    let mut start = span.start;
    span.of(text).split(';').map(move |piece| {
        start += piece.len() as u32 + 1;
        Span::whole(piece).shifted(start - piece.len() as u32 - 1)
    })
}

fn annotate_entry(entry: &Entry, line: Span, text: &str, notes: &mut Notes) {
    let kind = entry.kind();
    notes.mark(entry.name_span.0, Class::Type);
    notes.heading(kind.word(), &*entry.name, entry.name_span.0, line);
    entry.for_each_reference(|_, reference| notes.mark(reference.span.0, Class::Variable));
    for ((whole, &field), number) in pieces(line, text).zip(kind.fields()).zip(1..).skip(1) {
        let span = content(whole, text);
        notes.explain(whole, || Some(format!("Field {number}: {}\n{}", field.label(), entry_shape(kind))));
        if span.is_empty() {
            continue;
        }
        notes.hint(span.start, format!("{}:", field.label()));
        match field {
            Field::Cost | Field::Levels | Field::Price => notes.mark(span, Class::Number),
            Field::Difficulty => notes.mark(span, Class::Keyword),
            Field::Description => notes.mark(span, Class::String),
            _ => {}
        }
    }
}

fn annotate_data(file: &DataFile, notes: &mut Notes) {
    let text = file.source.text.as_str();
    for read in &file.records {
        let line = content(read.span, text);
        match &read.record {
            _ if !notes.wants(read.span) => {}
            DataRecord::Header | DataRecord::Comment { .. } => notes.mark(line, Class::Comment),
            DataRecord::Title { .. } | DataRecord::Type { .. } | DataRecord::Category(_) => {
                let word = Span::whole(line.of(text).split_whitespace().next().unwrap_or_default())
                    .shifted(line.start);
                notes.mark(word, Class::Keyword);
                notes.mark(content(Span::new(word.end, line.end), text), Class::String);
            }
            DataRecord::Entry(entry) => annotate_entry(entry, line, text, notes),
            DataRecord::Blank | DataRecord::Remark { .. } | DataRecord::Unparsed { .. } => {}
        }
    }
}

fn annotate_genre(file: &GenreFile, notes: &mut Notes) {
    let text = file.source.text.as_str();
    for read in &file.records {
        let line = content(read.span, text);
        let number =
            Span::whole(line.of(text).split_whitespace().next().unwrap_or_default()).shifted(line.start);
        let (label, marked, class) = match &read.record {
            GenreRecord::Version { .. } => ("version", number, Class::Number),
            GenreRecord::Setting { setting, .. } => (setting.label(), number, Class::Number),
            GenreRecord::Name { text: name } | GenreRecord::Heading { name, .. } => {
                notes.heading("genre", &**name, line, line);
                ("name", line, Class::Type)
            }
            GenreRecord::Description { .. } => ("description", line, Class::String),
            GenreRecord::Authors { .. } => ("authors", line, Class::String),
            GenreRecord::Files { .. } => ("data files", line, Class::Variable),
            GenreRecord::Blank | GenreRecord::Unparsed { .. } => continue,
        };
        notes.mark(marked, class);
        notes.mark(content(Span::new(marked.end, line.end), text), Class::Comment);
        notes.explain(line, || Some(format!("The genre's {label}")));
        if marked == line {
            notes.hint(line.start, format!("{label}:"));
        }
    }
}

fn index_unit(unit: &Unit, job: &Job, index: &mut Index) {
    let (table, mut categories) = (Table::new(unit), HashMap::default());
    let define = |index: &mut Index, own: &Definition| {
        index.define(own.entry.kind().word(), &own.entry.name, own.place(), Standing::Named)
    };
    for loaded in &unit.files {
        if let Some(((genre, _), listed)) = unit.genre.zip(loaded.listed) {
            index.mention_file(&genre.source, listed.span.0, &loaded.file.source.path, job);
        }
        for category in loaded.file.categories(Kind::Modifier) {
            let place = Place::new(&loaded.file.source, category.span.0);
            let symbol = *categories
                .entry(&*category.name)
                .or_insert_with(|| index.define("modifier group", &category.name, place, Standing::Named));
            index.mention(&loaded.file.source, category.span.0, symbol);
        }
    }
    for (_, owner) in table.definitions() {
        if !owner.is_replaced {
            let symbol = define(index, owner);
            // Renaming one definition alone would bring back those that it replaces.
            let replaced = std::iter::successors(owner.replaces, |&id| table[id].replaces);
            replaced
                .for_each(|id| index.mention(&table[id].file.source, table[id].entry.name_span.0, symbol));
        }
        owner.entry.for_each_reference(|used, reference| {
            let whole = table.whole_name(&reference.name, used);
            let Some(meaning) =
                table.candidates(whole.unwrap_or(&reference.name), used, owner.entry).first().copied()
            else {
                return;
            };
            let category =
                || categories.get(&*reference.name).copied().filter(|_| meaning.kind == Kind::Category);
            let span =
                whole.map_or(reference.span.0, |whole| Span::whole(whole).shifted(reference.span.0.start));
            if let Some(symbol) = meaning.definition.map(|id| define(index, &table[id])).or_else(category) {
                index.mention(&owner.file.source, span, symbol);
            }
        });
    }
}

fn keywords(words: impl IntoIterator<Item = &'static str>, detail: &str) -> Vec<Candidate> {
    words.into_iter().map(|word| Candidate::new(word, Class::Keyword, detail)).collect()
}

fn complete_data(file: &DataFile, library: &Library, offset: u32) -> Option<Completion> {
    let text = file.source.text.as_str();
    let before = file.records.get(..file.records.partition_point(|read| read.span.start <= offset))?;
    let is_inside = |span: &Span| offset < span.end || !span.of(text).ends_with(['\r', '\n']);
    let line = Span::new(
        before.last().map(|read| read.span).filter(is_inside).map_or(offset, |span| span.start),
        offset,
    );
    let (typed, mut span) =
        (line.of(text).trim_start(), typed_since(text, line.start, offset, &[';', ',', '|', '\r', '\n']));
    let field_number = typed.matches(';').count();
    if typed.starts_with('*') {
        return None;
    } else if typed.starts_with("type ") && field_number == 0 {
        let candidates = keywords(Kind::DECLARABLE.map(Kind::word), "type");
        return Some(Completion { span: typed_since(text, line.start, offset, &[' ']), candidates });
    } else if field_number == 0 {
        return Some(Completion { span, candidates: keywords(["type", "category", "title"], "directive") });
    }
    let kind = before.iter().rev().find_map(|read| {
        if let DataRecord::Type { name } = &read.record { Kind::declarable(name) } else { None }
    })?;
    let candidates = match *kind.fields().get(field_number)? {
        Field::Difficulty if typed.rsplit(';').next()?.contains(',') => {
            keywords(Flag::ALL.iter().map(|flag| flag.spelling()), "flag")
        }
        Field::Difficulty => keywords(Code::ALL.iter().map(|code| code.spelling()), "difficulty"),
        field => {
            if matches!(field, Field::Effects | Field::Feeds | Field::Receives) {
                let name =
                    span.of(text).trim_start_matches(|c: char| c.is_ascii_digit() || "+-*/. ".contains(c));
                span.start = offset - name.len() as u32;
            }
            let units = library.units_to_check();
            let table = Table::new(
                units.iter().find(|unit| unit.files.iter().any(|loaded| std::ptr::eq(loaded.file, file)))?,
            );
            let kind_of = |name| {
                field
                    .scope(kind)
                    .iter()
                    .find(|&&wanted| table.meanings(name).iter().any(|meaning| meaning.kind == wanted))
            };
            table
                .names()
                .filter_map(|name| Some(Candidate::new(name, Class::Variable, kind_of(name)?.word())))
                .collect()
        }
    };
    Some(Completion { span, candidates })
}

impl Editing for MakeChar {
    fn annotate(&self, job: &Job, notes: &mut Notes) -> Option<()> {
        let library = Library::read(job, &mut Findings::default());
        match library.input_genres().next() {
            Some(genre) => annotate_genre(genre, notes),
            None => annotate_data(library.input_data().first()?, notes),
        }
        Some(())
    }

    fn index(&self, job: &Job, index: &mut Index) {
        Library::read(job, &mut Findings::default())
            .units_to_check()
            .iter()
            .for_each(|unit| index_unit(unit, job, index));
    }

    fn complete(&self, job: &Job, offset: u32) -> Option<Completion> {
        let library = Library::read(job, &mut Findings::default());
        let Some(GenreFile { source, is_index, .. }) = library.input_genres().next() else {
            return complete_data(library.input_data().first()?, &library, offset);
        };
        let line = source.line_number(offset);
        (if *is_index { line > 1 && line % 2 == 1 } else { line == 10 }).then(|| Completion {
            span: typed_since(&source.text, source.line_around(offset).start, offset, &[' ', '\t']),
            candidates: Candidate::files(job.workspace, source.folder(), |path| {
                paths::has_extension(path, DATA)
            }),
        })
    }
}
