//! Fields with spaces between them in place of a tab. lorec reads them as two and PCGen as one, so `diff` must see
//! the spaces, and `rebuild` must keep them.

use foldhash::HashMap;

use super::describe::printed;
use crate::diagnostic::Edit;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::{Field, File, Head, Line};
use crate::formats::pcgen::link::{Object, Resolved};
use crate::source::Span;

/// Each field of a line with the next, and what is between them.
fn neighbours<'a>(file: &'a File, line: &Line) -> impl Iterator<Item = (&'a Field, Span, &'a Field)> {
    let fields = if line.head == Head::Row { &[] } else { file.fields(line) };
    let pairs = fields.iter().zip(fields.iter().skip(1));
    pairs.map(|(first, second)| (first, Span::new(first.span.end, second.span.start), second))
}

fn canonical(file: &File, field: &Field) -> String {
    printed(&file.typed_field(field), field.context)
}

/// Each such pair with its spaces, if one of its fields counts.
pub(crate) fn on_line(file: &File, line: &Line, counts: impl Fn(&Field) -> bool) -> Vec<String> {
    let mut pairs = Vec::new();
    for (first, gap, second) in neighbours(file, line) {
        if !file.text(gap).contains('\t') && (counts(first) || counts(second)) {
            pairs.push([&canonical(file, first), file.text(gap), &canonical(file, second)].concat());
        }
    }
    pairs
}

pub(crate) fn in_object(object: &Object) -> Vec<String> {
    let counting = std::cell::LazyCell::new(|| {
        foldhash::HashSet::from_iter(
            Resolved::fields_of(object).iter().map(|at| std::ptr::from_ref(at.field)),
        )
    });
    let mut pairs = Vec::new();
    for at in object.headers.iter().chain(&object.lines) {
        let is_level_or_step = at.line.head.is_subordinate()
            && object.headers.iter().all(|header| !std::ptr::eq(header.line, at.line));
        pairs.extend(on_line(at.file, at.line, |field| {
            is_level_or_step
                || field.is(TagId::KEY)
                || field.is(TagId::CATEGORY)
                || counting.contains(&std::ptr::from_ref(field))
        }));
    }
    pairs
}

pub(crate) fn comparable(mut pairs: Vec<String>) -> impl Iterator<Item = String> {
    pairs.sort();
    pairs.into_iter().map(|pair| format!("without a tab: {pair}"))
}

/// The edits that put the spaces back on these lines. A pair of which a field has been edited keeps its tab.
pub(crate) fn restore(file: &File, lines: &[Line], pairs: &[String]) -> Vec<Edit> {
    let mut edits = Vec::new();
    if pairs.is_empty() {
        return edits;
    }
    let mut waiting: HashMap<String, Vec<&str>> = HashMap::default();
    for pair in pairs.iter().rev() {
        waiting.entry(pair.replace(' ', "")).or_default().push(pair);
    }
    for (first, gap, second) in lines.iter().flat_map(|line| neighbours(file, line)) {
        let (first, second) = (canonical(file, first), canonical(file, second));
        if let Some(pair) = waiting.get_mut(&format!("{first}{second}").replace(' ', "")).and_then(Vec::pop)
            && let Some(spaces) = pair.strip_prefix(&first).and_then(|rest| rest.strip_suffix(&second))
            && !spaces.is_empty()
        {
            edits.push(Edit { span: gap, text: spaces.to_owned() });
        }
    }
    edits
}
