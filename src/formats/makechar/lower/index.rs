//! A version 1 index: a version line, then two lines for each genre.

use crate::formats::makechar::ir::{Genre, GenreRecord};

use super::genre::{GENRE_LAYOUT, is_file_list, listed, number_on, unread};
use crate::diagnostic::{Quoted, Reporter};
use crate::formats::makechar::syntax::genre::Line;
use crate::source::Span;

pub(super) fn lower_index(lines: &[Line], reporter: &mut Reporter) -> (Vec<GenreRecord>, Vec<Genre>) {
    let text = reporter.source.text.as_str();
    let mut records = vec![GenreRecord::Version { number: 1 }];
    let mut genres = Vec::new();
    // A genre whose heading has been read, and where that stands.
    let mut open: Option<(Genre, Span)> = None;
    for line in lines.iter().skip(1) {
        let has_tl = line.number.is_some() && line.number.as_ref() == line.words.first();
        let names = line.words.get(usize::from(has_tl)..).unwrap_or_default();
        let lists_files = is_file_list(names, text) || has_tl && line.colon.is_none() && open.is_some();
        let record = if line.words.is_empty() {
            unread(line, text)
        } else if lists_files {
            let default_tl = if has_tl { number_on(line, text) } else { None };
            let files = listed(names, text);
            let heading = open.take();
            if heading.is_none() {
                reporter.add(
                    &GENRE_LAYOUT,
                    line.content(),
                    "this list of files has no `Name: description` line above it",
                );
            } else if default_tl.is_none() {
                reporter.add(
                    &GENRE_LAYOUT,
                    line.content(),
                    "expected the default TL before the list of files",
                );
            }
            genres.push(Genre { default_tl, files: files.clone(), ..heading.unwrap_or_default().0 });
            GenreRecord::Files { default_tl, files }
        } else {
            report_unfinished(open.take(), reporter);
            let whole = line.content();
            let colon = line.colon.unwrap_or(Span::at(whole.end));
            let [name, description] = [Span::new(whole.start, colon.start), Span::new(colon.end, whole.end)]
                .map(|part| part.trimmed(text).of(text));
            open = Some((
                Genre { name: name.into(), description: description.into(), ..Genre::default() },
                whole,
            ));
            GenreRecord::Heading { name: name.into(), description: description.into() }
        };
        records.push(record);
    }
    report_unfinished(open, reporter);
    (records, genres)
}

fn report_unfinished(open: Option<(Genre, Span)>, reporter: &mut Reporter) {
    if let Some((genre, heading)) = open {
        reporter
            .add(
                &GENRE_LAYOUT,
                heading,
                format!("the genre {} has no list of data files", Quoted(&genre.name)),
            )
            .with_help(
                "follow this line with the default TL and the files, such as `3 basic.dta spells.dta`",
            );
    }
}
