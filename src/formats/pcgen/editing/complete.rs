//! Tags, and the names and words that a tag's value can hold.

use crate::format::Job;
use crate::format::editing::{Candidate, Class, Completion, typed_since};
use crate::formats::pcgen::ir::{File, Head};
use crate::formats::pcgen::kind::{Context, FileKind, Role, Target};
use crate::formats::pcgen::link::{Scope, World};
use crate::formats::pcgen::tags::shape::{Member, Shape, Subtag};
use crate::formats::pcgen::tags::{self, Tag};
use crate::formats::pcgen::value::Reader;
use crate::source::{Span, paths};

const SEPARATORS: [char; 10] = [':', '|', ',', '=', '.', '[', '(', '+', '*', '/'];
/// Each is tried after a stand-in name, until the half-typed value can be read.
const ENDINGS: [&str; 6] = ["", "=1", "|1", "]", "=1]", ")"];

pub(super) fn at<'w>(
    file: &File,
    offset: u32,
    job: &Job,
    world: impl FnOnce() -> Option<World<'w>>,
) -> Option<Completion> {
    let (text, start) = (file.source.text.as_str(), file.source.line_around(offset).start);
    let line = file.lines.iter().rfind(|line| line.span.start <= offset).filter(|line| line.span.end > start);
    let context = line
        .map(|line| line.context)
        .filter(|&context| context != Context::Unchecked)
        .unwrap_or(file.kind.context());
    let field = typed_since(text, start, offset, &['\t']);
    if matches!(line.map(|line| line.head), Some(Head::Comment(_)))
        || (field.start == start && file.kind.holds_objects())
    {
        return None;
    }
    let Some((name, value)) = field.of(text).split_once(':') else {
        let tag = |name: &str| {
            Some(Candidate::new(format!("{name}:"), Class::Property, tags::find(name, context)?.description))
        };
        return Some(Completion {
            span: field,
            candidates: tags::names_in(context).filter_map(tag).collect(),
        });
    };
    let (tag, value_start) = (tags::find(name, context)?, offset - value.len() as u32);
    if let Some(kind) = FileKind::listed_by(name).filter(|_| context == Context::Campaign) {
        let extension = if kind == FileKind::Campaign { "pcc" } else { "lst" };
        let candidates = Candidate::files(job.workspace, file.source.folder(), |path| {
            paths::has_extension(path, extension)
        });
        return Some(Completion { span: Span::new(value_start, offset), candidates });
    }
    let span = typed_since(text, value_start, offset, &SEPARATORS);
    let before = Span::new(value_start, span.start).of(text);
    let mut candidates = Vec::new();
    add_words(&tag.shape, before, context, &mut candidates);
    if let Some(((target, category), world)) =
        expected_name(tag, context, before).and_then(|expected| Some((expected, world()?)))
    {
        let scope = match target {
            Target::Object(kind) => world.scope(kind, &category),
            Target::Type(FileKind::Unknown) => Scope::of(Target::Type(file.kind.of_objects())),
            _ => Scope::of(target),
        };
        candidates.extend(
            world.names.all_in(scope).map(|name| Candidate::new(name, Class::Variable, target.noun())),
        );
    }
    Some(Completion { span, candidates })
}

/// What the reader takes a name for when it follows `before`, with any category that goes with it.
fn expected_name(tag: &Tag, context: Context, before: &str) -> Option<(Target, String)> {
    ENDINGS.iter().find_map(|ending| {
        let value = format!("{before}Name{ending}");
        let mut reader = Reader::new(&value);
        reader.field::<()>(tag, context, Span::whole(&value)).ok()?;
        let used = reader.uses.iter().find(|used| used.span.range().contains(&before.len()))?;
        (used.role != Role::Declares || matches!(used.target, Target::Type(_)))
            .then(|| (used.target, used.category.of(&value).to_owned()))
    })
}

/// The fixed words of a shape. Where a first part picks the rest, only those of the part at hand.
fn add_words(shape: &Shape, before: &str, context: Context, out: &mut Vec<Candidate>) {
    let mut add =
        |words: &[&str]| out.extend(words.iter().map(|&word| Candidate::new(word, Class::Keyword, "")));
    match *shape {
        Shape::Words(words) | Shape::WordsInAnyCase(words) => add(words),
        Shape::Boolean => add(&["YES", "NO"]),
        Shape::Prefixed(prefix, ..) | Shape::PrefixedInAnyCase(prefix, ..) => add(&[prefix]),
        Shape::Subtags(table) => match before.split_once('|') {
            None => add(&Vec::from_iter(
                table
                    .iter()
                    .filter(|own| own.only.is_none_or(|only| only.contains(context)))
                    .map(|own| own.name),
            )),
            Some((kind, rest)) => Subtag::find(table, kind, context)
                .and_then(|own| own.shape.as_ref())
                .into_iter()
                .for_each(|inner| add_words(inner, rest, context, out)),
        },
        Shape::OneOf(alternatives) => {
            alternatives.iter().for_each(|inner| add_words(inner, before, context, out))
        }
        Shape::When(_, inner)
        | Shape::Checked(_, inner)
        | Shape::Alone(inner)
        | Shape::First(inner)
        | Shape::List(_, inner) => {
            add_words(inner, before, context, out);
        }
        Shape::Parts(cut, members) => {
            let mut position = before.bytes().filter(|&byte| byte == cut.separator()).count();
            for member in members {
                match member {
                    Member::One(..) if position > 0 => position -= 1,
                    Member::One(_, inner) => return add_words(inner, "", context, out),
                    Member::Maybe(_, inner)
                    | Member::Spare(_, inner)
                    | Member::Many(_, inner)
                    | Member::Some(_, inner) => add_words(inner, "", context, out),
                    Member::Rest(..) | Member::MaybeRest(..) | Member::Groups(..) | Member::Prerequisites => {
                    }
                }
            }
        }
        _ => {}
    }
}
