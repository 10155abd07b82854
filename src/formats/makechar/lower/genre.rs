//! A version 2 genre file, whose lines have their meaning by position.

use std::sync::Arc;

use super::index::lower_index;
use crate::diagnostic::{Cause, Findings, Quoted, Reporter, Rule, Severity, counted};
use crate::formats::makechar::ir::{Genre, GenreFile, GenreRecord, ListedFile, Setting};
use crate::formats::makechar::rules::examples::{EMPTY_DATA, genre};
use crate::formats::makechar::rules::genres::check_tech_levels;
use crate::formats::makechar::rules::lines::check_length;
use crate::formats::makechar::syntax::genre::{self, Line};
use crate::ir::{Derived, ReadRecord};
use crate::source::{Source, Span};
use crate::syntax::Joined;

pub(super) const RULES: &[&Rule] = &[&GENRE_VERSION, &GENRE_LAYOUT];

const LAYOUT_ADVICE: &str = "the lines are version, name, description, authors (may be empty), default TL, \
                             lowest TL, highest TL, attribute ceiling, skill ceiling, data files";

static GENRE_VERSION: Rule = Rule {
    name: "genre-version",
    severity: Severity::Error,
    summary: "A genre file does not begin with the version `2`.",
    why: "MakeChar refuses any other genre file. A `1` opens the older index of several genres, which lorec reads too.",
    bad: &[("GUILD.GEN", "3\nGuild\nTrades\n\n3\n2\n4\n20\n20\nguild.dta\n"), EMPTY_DATA],
    good: &[("GUILD.GEN", "1\nGuild: Trades\n3 guild.dta\n"), EMPTY_DATA],
};

pub(super) static GENRE_LAYOUT: Rule = Rule {
    name: "genre-layout",
    severity: Severity::Error,
    summary: "A genre file has a missing, extra or unreadable line.",
    why: "Its ten lines have their meaning by position, so even an empty authors line must be there. Text \
          after the list of files gets a note.",
    bad: &[("GUILD.GEN", "2\nGuild\nTrades\n3\n2\n4\n20\n20\nguild.dta\n"), EMPTY_DATA],
    good: &[("GUILD.GEN", genre!("guild.dta")), EMPTY_DATA],
};

/// What a line is for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Version,
    Name,
    Description,
    Authors,
    Setting(Setting),
    Files,
    /// It has none, which has been reported.
    Stray,
    /// It follows the list of files.
    Trailing,
}

const TEXT_ROLES: [Role; 3] = [Role::Name, Role::Description, Role::Authors];
const FIRST_SETTING: usize = 4;
const FILES_LINE: usize = 9;

pub(crate) fn lower_genre(source: &Arc<Source>, findings: &mut Findings) -> GenreFile {
    let text = source.text.as_str();
    let lines = genre::parse(text);
    let mut reporter = Reporter { source, findings };
    let whole = Joined::new(text, Span::whole(text), &[]);
    for line in &lines {
        check_length(&whole, line.span, &mut reporter);
    }

    let has_settings =
        lines.get(FIRST_SETTING..FILES_LINE).is_some_and(|run| run.iter().all(|line| line.number.is_some()));
    let is_index = lines.first().and_then(|first| number_on(first, text)) == Some(1) && !has_settings;
    let (records, genres) =
        if is_index { lower_index(&lines, &mut reporter) } else { lower_version_2(&lines, &mut reporter) };
    let records = records
        .into_iter()
        .zip(&lines)
        .map(|(record, line)| ReadRecord { record, span: line.span })
        .collect();
    GenreFile { source: Arc::clone(source), records, is_index, genres }
}

fn lower_version_2(lines: &[Line], reporter: &mut Reporter) -> (Vec<GenreRecord>, Vec<Genre>) {
    let roles = assign_roles(lines, reporter).into_iter().chain(std::iter::repeat(Role::Trailing));
    let mut genre = Genre::default();
    let mut default_tl_span = Span::default();
    let mut records = Vec::new();
    for (line, role) in lines.iter().zip(roles) {
        let record = lower_line(line, role, reporter);
        match &record {
            GenreRecord::Name { text } => genre.name = text.clone(),
            GenreRecord::Description { text } => genre.description = text.clone(),
            GenreRecord::Authors { text } => genre.authors = text.clone(),
            GenreRecord::Files { files, .. } => genre.files.extend_from_slice(files),
            GenreRecord::Setting { setting, value } => *genre.setting_mut(*setting) = Some(*value),
            _ => {}
        }
        if role == Role::Setting(Setting::DefaultTl) {
            default_tl_span = line.number.unwrap_or_default();
        }
        records.push(record);
    }
    check_tech_levels(&genre, default_tl_span, reporter);
    (records, vec![genre])
}

fn lower_line(line: &Line, role: Role, reporter: &mut Reporter) -> GenreRecord {
    let file = reporter.source.text.as_str();
    let (span, number) = (line.content(), number_on(line, file));
    let text = span.of(file);
    let found = if text.is_empty() { "an empty line".to_owned() } else { Quoted(text).to_string() };
    match (role, number) {
        (Role::Version, Some(2)) => return GenreRecord::Version { number: 2 },
        (Role::Version, _) => {
            reporter.add(
                &GENRE_VERSION,
                span,
                format!("the first line must begin with the format version `2`, found {found}"),
            );
            if let Some(number) = number {
                return GenreRecord::Version { number };
            }
        }
        (Role::Name, _) => return GenreRecord::Name { text: text.into() },
        (Role::Description, _) => return GenreRecord::Description { text: text.into() },
        (Role::Authors, _) => return GenreRecord::Authors { text: text.into() },
        (Role::Setting(setting), Some(value)) => return GenreRecord::Setting { setting, value },
        (Role::Setting(setting), None) => {
            reporter.add(
                &GENRE_LAYOUT,
                span,
                format!("expected a number, the {}, found {found}", setting.label()),
            );
        }
        (Role::Files, _) if text.is_empty() => {
            reporter.add(&GENRE_LAYOUT, span, "expected the list of data files, found an empty line");
        }
        (Role::Files, _) => return GenreRecord::Files { default_tl: None, files: listed(&line.words, file) },
        (Role::Trailing, _) if is_file_list(&line.words, file) => {
            let habit = Cause::Habit(reporter.source.path.clone(), "a line for each file".to_owned());
            reporter
                .add(
                    &GENRE_LAYOUT,
                    span,
                    "MakeChar reads only one line of data files, so these are not loaded",
                )
                .with_cause(habit)
                .with_help("move them to line 10");
            return GenreRecord::Files { default_tl: None, files: listed(&line.words, file) };
        }
        (Role::Trailing, _) if !text.is_empty() => {
            reporter
                .add(&GENRE_LAYOUT, span, format!("{found} follows the list of data files and is ignored"))
                .with_severity(Severity::Note);
        }
        (Role::Trailing | Role::Stray, _) => {}
    }
    unread(line, file)
}

/// By position, unless the list of files is on the wrong line. Then the others are placed from there, so
/// that one missing line gives one error and the files are still checked.
fn assign_roles(lines: &[Line], reporter: &mut Reporter) -> Vec<Role> {
    let text = reporter.source.text.as_str();
    let settings = Setting::ALL.map(Role::Setting);
    let is_files = |line: &Line| is_file_list(&line.words, text);
    let found = lines.iter().enumerate().skip(FIRST_SETTING).find(|(_, line)| is_files(line));
    let is_in_place = |index| {
        index == FILES_LINE
            || index > FILES_LINE
                && lines.get(FILES_LINE).is_some_and(|line| line.number.is_none() && !line.words.is_empty())
    };
    let Some((files_index, files_line)) = found.filter(|&(index, _)| !is_in_place(index)) else {
        if lines.len() <= FILES_LINE {
            let message = format!(
                "the genre ends after {}, but needs 10, the last listing its data files",
                counted(lines.len(), "line")
            );
            reporter
                .add(&GENRE_LAYOUT, lines.last().map_or(Span::at(0), Line::content), message)
                .with_help(LAYOUT_ADVICE);
        }
        return [&[Role::Version][..], &TEXT_ROLES, &settings, &[Role::Files]].concat();
    };

    let mut roles = vec![Role::Stray; files_index];
    let before =
        lines.iter().take(files_index).enumerate().skip(1).rev().filter(|(_, line)| !line.words.is_empty());
    let numbered: Vec<usize> =
        before.take_while(|(_, line)| line.number.is_some()).map(|(index, _)| index).collect();
    let has_version = lines.first().is_some_and(|first| first.number.is_some());
    let mut opening = TEXT_ROLES.to_vec();
    if has_version {
        opening.insert(0, Role::Version);
    }
    let first_number = numbered.last().copied().unwrap_or(files_index);
    for (slot, role) in roles.iter_mut().take(first_number).zip(opening) {
        *slot = role;
    }
    if numbered.len() == settings.len() {
        for (&index, role) in numbered.iter().rev().zip(settings) {
            if let Some(slot) = roles.get_mut(index) {
                *slot = role;
            }
        }
    }
    roles.push(Role::Files);

    let cause = match files_index {
        _ if numbered.len() != settings.len() => {
            format!("there are {} before it, not 5", counted(numbered.len(), "number line"))
        }
        FILES_LINE.. => "there is an extra line above it".to_owned(),
        _ if !has_version => "the version line is missing".to_owned(),
        _ => "the name, description or authors line is missing".to_owned(),
    };
    let message =
        format!("the list of data files is on line {}, but belongs on line 10: {cause}", files_index + 1);
    reporter.add(&GENRE_LAYOUT, files_line.content(), message).with_help(LAYOUT_ADVICE);
    roles
}

pub(super) fn number_on(line: &Line, text: &str) -> Option<i32> {
    line.number?.of(text).parse().ok()
}

pub(super) fn is_file_list(words: &[Span], text: &str) -> bool {
    let is_file_name = |word: &Span| {
        let extension = word.of(text).rsplit_once('.').map_or("", |(_, extension)| extension);
        extension.starts_with(|first: char| first.is_ascii_alphabetic())
    };
    !words.is_empty() && words.iter().all(is_file_name)
}

pub(super) fn listed(words: &[Span], text: &str) -> Vec<ListedFile> {
    words.iter().map(|&span| ListedFile { name: span.of(text).into(), span: Derived(span) }).collect()
}

pub(super) fn unread(line: &Line, text: &str) -> GenreRecord {
    if line.words.is_empty() {
        GenreRecord::Blank
    } else {
        GenreRecord::Unparsed { text: line.content().of(text).into() }
    }
}
