//! Canonical layout for the records of a file.

use std::sync::Arc;

use super::layout::Pieces;
use super::{ReadRecord, TextSyntax};
use crate::diagnostic::{Edit, edited};
use crate::source::{Source, Span};

/// An edit for each record that is not in canonical layout. Line ends, comments and records of several lines
/// stay as they are, and so does any record that would then be read as something else.
pub(crate) fn tidy<S: TextSyntax>(
    syntax: &S,
    source: &Source,
    records: &[ReadRecord<S::Record>],
) -> Vec<Edit> {
    let edit = |read: &ReadRecord<S::Record>| {
        let (written, mut pieces) =
            (read.span.of(&source.text).trim_end_matches(['\r', '\n']), Pieces::default());
        syntax.print(&read.record, &mut pieces);
        let text = pieces.canonical();
        let is_free = !syntax.is_verbatim(&read.record) && !written.contains(['\r', '\n']);
        (is_free && text != written)
            .then(|| Edit { span: Span::whole(written).shifted(read.span.start), text })
    };
    let mut edits: Vec<Option<Edit>> = records.iter().map(edit).collect();
    // The second round shows that leaving out the misread edits was enough.
    for _ in 0..2 {
        if edits.iter().all(Option::is_none) {
            break;
        }
        let mut reread = syntax
            .read(&Arc::new(Source::detached("", edited(&source.text, edits.iter().flatten()))))
            .into_iter();
        let mut is_same = true;
        for (edit, read) in edits.iter_mut().zip(records) {
            let is_lost_blank =
                |edit: &Edit| edit.text.is_empty() && edit.span.end as usize == source.text.len();
            if !reread
                .next()
                .map_or(edit.as_ref().is_some_and(is_lost_blank), |again| again.record == read.record)
            {
                (*edit, is_same) = (None, false);
            }
        }
        if is_same {
            return edits.into_iter().flatten().collect();
        }
    }
    Vec::new()
}
