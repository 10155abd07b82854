//! Fields whose tag is unknown, and what may have been meant.

use super::Lowering;
use super::field::MISPLACED_TAG;
use crate::diagnostic::{Quoted, suggest};
use crate::formats::pcgen::ir::Field;
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::tags::{self, Tag, TagId};
use crate::formats::pcgen::rules::values::UNKNOWN_TAG;
use crate::source::Span;

impl Lowering<'_> {
    /// `unknown` are positions among the fields, on the line whose fields begin at `first`.
    pub(super) fn report_unknown_tags(&mut self, first: usize, unknown: &[usize]) {
        let mut given = Vec::from_iter(self.fields.iter().skip(first).filter_map(|field| field.tag));
        given.sort_unstable_by_key(|&tag| tag as usize);
        given.dedup();
        for &position in unknown {
            let Some(&field) = self.fields.get(position) else { continue };
            let previous = self.fields.get(first..position).and_then(<[Field]>::last);
            let follows_a_list = previous.is_some_and(|previous| previous.span.of(self.text).contains('|'));
            self.report_unknown(field, &given, follows_a_list);
        }
    }

    fn report_unknown(&mut self, field: Field, given: &[TagId], follows_a_list: bool) {
        let (text, name, context) = (field.span.of(self.text), field.name().of(self.text), field.context);
        let head = text.split(['.', '=', '|', ';', ' ']).next().unwrap_or_default();
        // Once mended, it would take the place of a field that counts now.
        let overrides = |tag: &Tag| (tag.is_single || tag.id == TagId::PRE) && given.contains(&tag.id);
        if let Some(spelling) = tags::spelling(name) {
            self.report_misplaced(field, spelling.id);
        } else if head != text
            && let Some(tag) = tags::find(head, context)
        {
            self.report_missing_colon(field, tag, head, overrides(tag), follows_a_list);
        } else if name.is_empty() {
            let message = format!("expected a tag and a colon, found {}", Quoted(text));
            self.reporter.add(&UNKNOWN_TAG, field.span, message);
        } else {
            let near = suggest::closest(name, tags::names_in(context));
            let advice = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            let message = format!("unknown tag {}{advice}", Quoted(name));
            let found = self.reporter.add(&UNKNOWN_TAG, field.name(), message);
            if let Some(near) = near {
                // `Type: fire` may be prose that a stray tab has cut off.
                let is_like_prose = field.value().of(self.text).starts_with(' ');
                found
                    .with_meant(near)
                    .guessing_if(is_like_prose || tags::find(near, context).is_some_and(overrides));
            }
        }
    }

    fn report_misplaced(&mut self, field: Field, tag: TagId) {
        let homes: Vec<&str> = tags::rows(tag)
            .iter()
            .flat_map(|tag| tag.contexts.iter())
            .filter(|home| home.is_in_mode() == field.context.is_in_mode())
            .map(Context::description)
            .collect();
        let name = Quoted(field.name().of(self.text));
        let message = format!("{name} cannot be used on {}", field.context.description());
        let diagnostic = self.reporter.add(&MISPLACED_TAG, field.name(), message);
        if homes.len() <= 6 {
            diagnostic.with_note(format!("it belongs on {}", homes.join(", ")));
        }
    }

    /// The field begins with `head`, which names `tag`, and then has another mark.
    fn report_missing_colon(
        &mut self,
        field: Field,
        tag: &Tag,
        head: &str,
        overrides: bool,
        follows_a_list: bool,
    ) {
        let name = Span::whole(head).shifted(field.span.start);
        let (mark, rest) = (Span::new(name.end, name.end + 1), Span::new(name.end + 1, field.span.end));
        let (typed, value) = (mark.of(self.text), rest.of(self.text));
        let has_second_reading = match typed {
            ";" => value.starts_with(':'),
            // A tab may be typed for the `|` before `TYPE=Armor`, and this be a piece of the last field.
            "=" | "|" => follows_a_list || tag.id == TagId::TYPE || value.contains(':'),
            // `COST.5` may mean 5 or .5, and `DESC CLEAR` may be prose.
            _ => true,
        };
        let is_sound = self.is_sound(tag, field.context, name, field.span.end);
        let (span, mended) = match value.split_once(':') {
            Some((clear @ ("CLEAR" | "CLEARALL"), "")) if typed == "." => {
                (mark.to(rest), format!(":.{clear}"))
            }
            Some((clear @ ("CLEAR" | "CLEARALL"), added)) if typed == "." => {
                (mark.to(rest), format!(":.{clear}\t{head}:{added}"))
            }
            _ if typed == "." && value.starts_with("CLEAR") => (mark, ":.".to_owned()),
            Some(("", _)) => (mark, String::new()),
            _ => (mark, ":".to_owned()),
        };
        let label = if mended.starts_with(":.") { "write `:` before this" } else { "write `:` here" };
        self.reporter
            .add(&UNKNOWN_TAG, mark, format!("expected a colon after `{head}`, found {}", Quoted(typed)))
            .with_label(label)
            .with_fix(span, mended)
            .guessing_if(has_second_reading || overrides || !is_sound);
    }
}
