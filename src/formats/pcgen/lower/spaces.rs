//! Finds a field that stands after spaces where a tab belongs.

use super::{Lowering, trimmed};
use crate::diagnostic::{Quoted, Rule, Severity};
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::tags::{self, Tag};
use crate::formats::pcgen::rules::examples::gear;
use crate::source::Span;

pub(crate) static SPACES_FOR_TAB: Rule = Rule {
    name: "spaces-for-tab",
    severity: Severity::Warning,
    summary: "Spaces stand where a tab belongs.",
    why: "The second tag becomes part of the first one's value, and is lost. It is an error if PCGen then refuses \
          that value too. lorec reads the two fields as they were meant.",
    bad: gear!("Oar\tSOURCEPAGE:p.4  COST:12\n"),
    good: gear!("Oar\tDESC:Note the COST: it is high.\n"),
};

const LONGEST_TAG: usize = 26;

impl Lowering<'_> {
    /// Where a second, sound field begins inside this one, after spaces.
    pub(super) fn hidden_tag(&mut self, span: Span, context: Context) -> Option<u32> {
        if matches!(context, Context::Campaign | Context::Unchecked) {
            return None;
        }
        let text = span.of(self.text);
        let mut colons = memchr::memchr_iter(b':', text.as_bytes());
        let own = colons.next()?;
        colons.find_map(|colon| {
            self.tag_ending_at(span, colon, context, || {
                tags::find(&text[..own], context).is_some_and(|tag| tag.is_prose)
            })
        })
    }

    fn tag_ending_at(
        &mut self,
        span: Span,
        colon: usize,
        context: Context,
        is_prose: impl Fn() -> bool,
    ) -> Option<u32> {
        let text = span.of(self.text);
        let length = text[..colon]
            .bytes()
            .rev()
            .take(LONGEST_TAG)
            .take_while(|&byte| byte.is_ascii_uppercase() || byte == b'!')
            .count();
        let before = text[..colon - length].strip_suffix(' ').filter(|_| length > 1)?;
        let tag = tags::find(&text[colon - length..colon], context)?;
        let is_spaced_as_prose =
            text[colon + 1..].starts_with(' ') || length < 4 && !before.ends_with(' ') && is_prose();
        if is_spaced_as_prose || before.trim_end().ends_with(['|', ',', '[', ':']) {
            return None;
        }
        // Up to any further spaces before a tag, which would spoil the value.
        let value = &text[colon + 1..];
        let end = [value.len()].into_iter().chain(value.match_indices(' ').map(|(at, _)| at).take(8));
        let mut values = end.map(|end| Span::from(colon + 1..colon + 1 + end).shifted(span.start));
        let name = Span::from(colon - length..colon).shifted(span.start);
        values.any(|value| self.is_sound(tag, context, name, value.end)).then_some(name.start)
    }

    pub(super) fn is_sound(&mut self, tag: &Tag, context: Context, name: Span, end: u32) -> bool {
        let value = Span::new((name.end + 1).min(end), end);
        let uses = self.reader.uses.len();
        let is_sound = self.reader.field::<()>(tag, context, name, value).is_ok();
        self.reader.uses.truncate(uses);
        self.reader.warnings.clear();
        is_sound
    }

    /// An error if PCGen refuses the two fields run together, and otherwise a warning.
    pub(super) fn report_spaces(&mut self, whole: Span, gap: Span, context: Context) {
        let (name, hidden) = (
            whole.of(self.text).split(':').next().unwrap_or_default(),
            self.text[gap.end as usize..].split(':').next().unwrap_or_default(),
        );
        let name_span = Span::whole(name).shifted(whole.start);
        let is_prose = tags::find(name, context).is_some_and(|tag| tag.is_prose);
        let is_refused =
            tags::find(name, context).is_some_and(|tag| !self.is_sound(tag, context, name_span, whole.end));
        self.reporter
            .add(
                &SPACES_FOR_TAB,
                gap,
                format!(
                    "spaces stand where a tab belongs, so `{hidden}` becomes part of the value of {}",
                    Quoted(name)
                ),
            )
            .with_severity(if is_refused { Severity::Error } else { Severity::Warning })
            .with_label("write a tab here")
            .with_replacement("\t")
            .guessing_if(is_prose || !is_refused && may_be_words(gap, self.text));
    }

    pub(super) fn check_name(&mut self, name: Span, context: Context) {
        let text = name.of(self.text);
        if let Some(hidden) = memchr::memchr_iter(b':', text.as_bytes())
            .take(4)
            .find_map(|colon| self.tag_ending_at(name, colon, context, || false))
        {
            let gap = Span::new(trimmed(Span::new(name.start, hidden), self.text).end, hidden);
            self.reporter
                .add(
                    &SPACES_FOR_TAB,
                    gap,
                    "spaces stand where a tab belongs, so the tag after them becomes part of the name",
                )
                .with_label("write a tab here")
                .with_replacement("\t")
                .guessing_if(may_be_words(gap, self.text));
        }
    }
}

/// One space and a short tag, as in the name `Armor DR:5`, may be ordinary words.
fn may_be_words(gap: Span, text: &str) -> bool {
    gap.len() == 1 && text[gap.end as usize..].bytes().take(4).any(|byte| byte == b':')
}
