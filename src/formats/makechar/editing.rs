//! Data and genre files in an editor.

use super::DATA;
use super::ir::*;
use super::load::Library;
use super::lower::entry_shape;
use crate::format::editing::{Candidate, Class, Completion, Notes, typed_since};
use crate::source::{Span, Workspace, paths};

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

pub(super) fn annotate_data(file: &DataFile, notes: &mut Notes) {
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

pub(super) fn annotate_genre(file: &GenreFile, notes: &mut Notes) {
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

fn keywords(words: impl IntoIterator<Item = &'static str>, detail: &str) -> Vec<Candidate> {
    words.into_iter().map(|word| Candidate::new(word, Class::Keyword, detail)).collect()
}

pub(super) fn complete_data(file: &DataFile, offset: u32, library: &Library) -> Option<Completion> {
    let text = file.source.text.as_str();
    let before = file.records.get(..file.records.partition_point(|read| read.span.start <= offset))?;
    let line_start = match before.last() {
        Some(read) if offset < read.span.end || !read.span.of(text).ends_with(['\r', '\n']) => {
            read.span.start
        }
        _ => offset,
    };
    let typed = Span::new(line_start, offset).of(text).trim_start();
    let mut span = typed_since(text, line_start, offset, &[';', ',', '|', '\r', '\n']);
    let field_number = typed.matches(';').count();
    if typed.starts_with('*') {
        return None;
    }
    if field_number == 0 && typed.starts_with("type ") {
        let candidates = keywords(Kind::DECLARABLE.map(Kind::word), "type");
        return Some(Completion { span: typed_since(text, line_start, offset, &[' ']), candidates });
    }
    if field_number == 0 {
        return Some(Completion { span, candidates: keywords(["type", "category", "title"], "directive") });
    }
    let kind = before.iter().rev().find_map(|read| match &read.record {
        DataRecord::Type { name } => Kind::declarable(name),
        _ => None,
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
            names_in_scope(file, field.scope(kind), library)?
        }
    };
    Some(Completion { span, candidates })
}

/// In the first genre that lists the file.
fn names_in_scope(file: &DataFile, scope: &[Kind], library: &Library) -> Option<Vec<Candidate>> {
    let unit = library
        .checked_units()
        .find(|unit| unit.members.iter().any(|member| member.file.source.path == file.source.path))?;
    let mut candidates = Vec::new();
    for (name, meanings) in unit.table().names.iter() {
        if let Some(kind) = scope.iter().find(|&&kind| meanings.iter().any(|meaning| meaning.kind == kind)) {
            candidates.push(Candidate::new(name, Class::Variable, kind.word()));
        }
    }
    Some(candidates)
}

pub(super) fn complete_genre(file: &GenreFile, offset: u32, workspace: &Workspace) -> Option<Completion> {
    let source = &file.source;
    let line = source.line_number(offset);
    let lists_files = if file.is_index { line > 1 && line % 2 == 1 } else { line == 10 };
    if !lists_files {
        return None;
    }
    Some(Completion {
        span: typed_since(&source.text, source.line_around(offset).start, offset, &[' ', '\t']),
        candidates: Candidate::files(workspace, source.folder(), |path| paths::has_extension(path, DATA)),
    })
}
