//! Tags, and the names and words that a tag's value can hold.

use super::explain;
use crate::format::editing::{Candidate, Class, Completion, typed_since};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::tags::choose::{ChoiceKind, Offer};
use crate::formats::pcgen::ir::tags::prerequisites::{Form, Items};
use crate::formats::pcgen::ir::tags::shape::{Member, Shape, Subtag};
use crate::formats::pcgen::ir::tags::{self, BonusKind, Tag};
use crate::formats::pcgen::ir::{File, Head};
use crate::formats::pcgen::link::{Scope, World};
use crate::formats::pcgen::lower::value::Reader;
use crate::source::{Span, Workspace, paths};

const SEPARATORS: [char; 10] = [':', '|', ',', '=', '.', '[', '(', '+', '*', '/'];
/// Each is tried after a stand-in name, until the half-typed value can be read.
const ENDINGS: [&str; 7] = ["", "=1", "|1", ",1", "]", "=1]", ")"];

pub(crate) fn complete(file: &File, offset: u32, workspace: &Workspace, world: &World) -> Option<Completion> {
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
        let candidates =
            Candidate::files(workspace, file.source.folder(), |path| paths::has_extension(path, extension));
        return Some(Completion { span: Span::new(value_start, offset), candidates });
    }
    let (name, tag, value_start) = match open_prerequisite(value) {
        Some((name, tag, rest)) => (name, tag, offset - rest.len() as u32),
        None => (name, tag, value_start),
    };
    let span = typed_since(text, value_start, offset, &SEPARATORS);
    let before = Span::new(value_start, span.start).of(text);
    let mut candidates = Vec::new();
    if takes_prerequisite(tag, before) {
        for &(name, id) in tags::spellings().iter().filter(|(_, id)| id.is_prerequisite()) {
            let description = tags::data_rows(id).next().map_or("", |tag| tag.description);
            candidates.push(Candidate::new(format!("{name}:"), Class::Property, description));
        }
    }
    add_words(&tag.shape, before, context, &mut candidates);
    if let Some((namespace, category)) = expected_name(name, tag, context, before) {
        let scope = match namespace {
            Namespace::Object(kind) => world.scope(kind, &category),
            Namespace::Type(FileKind::Unknown) => Scope::of(Namespace::Type(file.kind.of_objects())),
            _ => Scope::of(namespace),
        };
        for symbol in world.symbols.in_scope(scope) {
            candidates.push(Candidate::new(symbol.name, Class::Variable, namespace.noun()));
        }
    }
    Some(Completion { span, candidates })
}

/// The prerequisite in which a half-typed value ends: its name, its tag, and its own value so far.
fn open_prerequisite(value: &str) -> Option<(&str, &'static Tag, &str)> {
    for (at, _) in value.rmatch_indices(['|', '[']) {
        let Some((name, rest)) = value[at + 1..].split_once(':') else { continue };
        let is_closed = rest.matches(']').count() > rest.matches('[').count();
        if let Some(spelling) = tags::prerequisite(name).filter(|_| !is_closed && !rest.contains('|')) {
            return Some((name, tags::data_rows(spelling.id).next()?, rest));
        }
    }
    None
}

/// Whether a prerequisite can begin after `before`. The reader is asked, so that this knows no shapes.
fn takes_prerequisite(tag: &Tag, before: &str) -> bool {
    let ending = match before.chars().next_back() {
        Some('|') => "",
        Some('[') => "]",
        _ => return false,
    };
    let field = format!("{}:{before}PREVARGT:Name,1{ending}", tag.id.name());
    let name = Span::whole(tag.id.name());
    let (value, mut reader) = (Span::new(name.end + 1, field.len() as u32), Reader::new(&field));
    let context = tag.contexts.iter().next().unwrap_or(Context::Unchecked);
    reader.field::<()>(tag, context, name, value).is_ok()
        && reader.uses.last().is_some_and(|last| last.role == Role::Tests && last.span.of(&field) == "Name")
}

/// What can be written where `before` ends, apart from names and prerequisites.
fn add_bonus_words(before: &str, context: Context, out: &mut Vec<Candidate>) {
    let keyword = |word: &str, detail: &str| Candidate::new(word, Class::Keyword, detail);
    let parts: Vec<&str> = before.split('|').collect();
    match parts[..] {
        [""] => out.extend(BonusKind::ALL.iter().map(|&kind| keyword(kind.name(), explain::subject(kind)))),
        [kind, targets] => {
            let Some(kind) = BonusKind::find(kind) else { return };
            out.extend(kind.usual_targets().iter().map(|word| keyword(word, "target")));
            add_words(kind.target(), targets, context, out);
        }
        [_, _, _, .., ""] => out.push(keyword("TYPE=", "the type of the bonus")),
        [_, _, _, .., last] if last.starts_with("TYPE=") && last.ends_with('.') => {
            out.extend([keyword("STACK", "adds to its type"), keyword("REPLACE", "competes with its type")]);
        }
        _ => {}
    }
}

/// What the reader takes a name for when it follows `before`, with any category that goes with it.
fn expected_name(name: &str, tag: &Tag, context: Context, before: &str) -> Option<(Namespace, String)> {
    ENDINGS.iter().find_map(|ending| {
        let field = format!("{name}:{before}Name{ending}");
        let name = Span::whole(name);
        let value = Span::new(name.end + 1, field.len() as u32);
        let mut reader = Reader::new(&field);
        reader.field::<()>(tag, context, name, value).ok()?;
        let typed_at = value.start as usize + before.len();
        let used = reader.uses.iter().rfind(|used| used.span.range().contains(&typed_at))?;
        let is_new_name = used.role == Role::Declares
            && !matches!(used.namespace, Namespace::Type(_) | Namespace::Label(_));
        (!is_new_name).then(|| (used.namespace, used.within.of(&field).to_owned()))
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
        Shape::Bonus => add_bonus_words(before, context, out),
        Shape::Subtags(_) | Shape::Chooser(_) => match before.split_once('|') {
            None => add(&kinds(shape, context)),
            Some((kind, rest)) => {
                if let Some(inner) = after_kind(shape, kind, context) {
                    add_words(inner, rest, context, out);
                }
            }
        },
        Shape::Test(Form::List(_, items)) if before.contains(',') => match items {
            Items::Abilities => add(&["CATEGORY=", "TYPE=", "CHECKMULT"]),
            Items::Equipment => add(&["TYPE=", "EQVAR="]),
            Items::Objects(_) | Items::ObjectsOrAbsences(_) | Items::Deities => add(&["TYPE="]),
            Items::Campaigns => add(&["BOOKTYPE=", "INCLUDES=", "INCLUDESBOOKTYPE="]),
            Items::Words | Items::Labels(_) | Items::Keys(_) => {}
        },
        Shape::OneOf(alternatives) => {
            for inner in alternatives {
                add_words(inner, before, context, out);
            }
        }
        Shape::When(_, inner)
        | Shape::Checked(_, inner)
        | Shape::Alone(inner)
        | Shape::First(inner)
        | Shape::Scope(inner)
        | Shape::Holding(_, inner)
        | Shape::List(_, inner) => add_words(inner, before, context, out),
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

fn kinds(shape: &Shape, context: Context) -> Vec<&'static str> {
    match *shape {
        Shape::Subtags(table) => {
            table.iter().filter(|own| own.is_legal_in(context)).map(|own| own.name).collect()
        }
        Shape::Chooser(kinds) => {
            kinds.iter().filter(|own| own.is_legal_in(context)).map(|own| own.name).collect()
        }
        _ => Vec::new(),
    }
}

/// The shape of what follows a kind.
fn after_kind(shape: &Shape, kind: &str, context: Context) -> Option<&'static Shape> {
    match *shape {
        Shape::Subtags(table) => Some(&Subtag::find(table, kind, context)?.shape),
        Shape::Chooser(kinds) => match &ChoiceKind::find(kinds, kind, context)?.offer {
            Offer::Listed(inner) => Some(inner),
            Offer::Nothing => None,
            Offer::Objects(_) | Offer::Abilities | Offer::Keys(_) => {
                Some(&Shape::Words(&["ALL", "TYPE=", "TITLE="]))
            }
        },
        _ => None,
    }
}
