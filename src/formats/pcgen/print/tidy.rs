//! Canonical layout: one tab between fields. Values keep their spelling, which PCGen's readers can depend on.

use crate::diagnostic::Edit;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::{File, Head, Line};
use crate::source::Span;

pub(crate) fn edits(file: &File) -> Vec<Edit> {
    let edit = |line: &Line| {
        let written = file.text(line.span).trim_end_matches(['\r', '\n']);
        let text = match line.head {
            Head::Blank => String::new(),
            Head::Comment(_) | Head::Unparsed(_) | Head::Row => return None,
            _ if file.kind == FileKind::Campaign
                || line.context == Context::Unchecked
                || file.kind.is_settings() && line.context != Context::Category
                || written.contains(['\r', '\n']) =>
            {
                return None;
            }
            _ => {
                // PCGen keeps the blanks around a name.
                let mut fields = written.split('\t');
                let first = fields.next().filter(|first| !first.is_empty())?;
                let others = fields.map(|field| field.trim_matches(' ')).filter(|field| !field.is_empty());
                Vec::from_iter([first].into_iter().chain(others)).join("\t")
            }
        };
        (text != written).then(|| Edit { span: Span::whole(written).shifted(line.span.start), text })
    };
    file.lines.iter().filter_map(edit).collect()
}
