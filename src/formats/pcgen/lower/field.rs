//! The `TAG:value` fields of a line.

use super::super::ir::{Field, Head};
use super::super::kind::{Context, FileKind};
use super::super::modernise::replacement;
use super::super::rules::eqvars;
use super::super::rules::files::{BAD_LINE, REPEATED_TAG, SPACES_FOR_TAB};
use super::super::rules::values::{DEPRECATED_SYNTAX, MISPLACED_TAG, SHIFTED_BONUS, UNKNOWN_TAG};
use super::super::tags::shape::Complaint;
use super::super::tags::{self, Tag};
use super::{Lowering, trimmed};
use crate::diagnostic::{Diagnostic, Fix, Quoted, Severity, suggest};
use crate::source::Span;

const LONGEST_TAG: usize = 26;
/// A field that holds more tags than this after spaces is reported only so far.
const MAX_SPLITS: usize = 64;

/// A class's first level also takes the class's own tags.
pub(crate) fn tag_in(name: &str, context: Context, is_first_level: bool) -> Option<&'static Tag> {
    tags::find(name, context).or_else(|| tags::find(name, Context::Class).filter(|_| is_first_level))
}

impl Lowering<'_> {
    pub(super) fn fields(&mut self, written: &[Span], head: Head, context: Context) {
        let first = self.fields.len();
        let is_first_level =
            matches!(head, Head::Level(level) if level.of(self.text).split(':').next() == Some("1"));
        for &untrimmed in written {
            let mut span = trimmed(untrimmed, self.text);
            for _ in 0..MAX_SPLITS {
                let Some(hidden) = self.hidden_tag(span, context) else { break };
                let before = trimmed(Span::new(span.start, hidden), self.text);
                self.report_spaces(span, Span::new(before.end, hidden), context);
                self.field(before, context, is_first_level);
                span.start = hidden;
            }
            if !span.is_empty() {
                self.field(span, context, is_first_level);
            }
        }
        self.check_repeats(first);
        if self.kind == FileKind::Ability && context == Context::Ability {
            self.check_category(first, head);
        }
    }

    fn field(&mut self, span: Span, context: Context, is_first_level: bool) {
        let text = span.of(self.text);
        let colon = text.bytes().position(|byte| byte == b':');
        let mut field =
            Field { span, value_start: span.start + colon.map_or(0, |at| at as u32 + 1), tag: None };
        let name = field.name().of(self.text);
        match tag_in(name, context, is_first_level) {
            Some(tag) => {
                let outcome = self.reader.field::<()>(tag, context, field.value());
                field.tag = outcome.is_ok().then_some(tag);
                if let Err(complaint) = outcome {
                    self.report(*complaint, name);
                }
                if field.tag.is_some() && (self.mentions_eqvars || tag.name == "CHOOSE") {
                    eqvars::check_field(&field, context, &mut self.reporter);
                }
                if !self.reader.warnings.is_empty() {
                    self.report_warnings(field, context);
                }
            }
            // PCGen keeps a bio set's fields as they come.
            None if context == Context::Unchecked || context == Context::BioRace && colon.is_some() => {}
            None => self.report_unknown(field, context),
        }
        self.fields.push(field);
    }

    fn report(&mut self, complaint: Complaint, tag: &str) -> &mut Diagnostic {
        let Complaint { rule, span, message, help } = complaint;
        let found = self.reporter.add(rule, span, format!("{tag}: {message}"));
        found.help = help;
        found
    }

    /// The first of each rule, and nothing after a fault that shifts the later parts.
    fn report_warnings(&mut self, field: Field, context: Context) {
        let mut warnings = std::mem::take(&mut self.reader.warnings);
        if let Some(shift) = warnings.iter().position(|warning| *warning.rule == SHIFTED_BONUS) {
            warnings.truncate(shift + 1);
        }
        warnings.dedup_by(|later, earlier| later.rule == earlier.rule);
        for warning in warnings {
            let is_deprecated = *warning.rule == DEPRECATED_SYNTAX;
            let modern = is_deprecated
                .then(|| replacement(self.text, field.span, warning.span, &warning.message, context));
            let found = self.report(warning, field.name().of(self.text));
            modern.flatten().map(|(span, text)| found.with_fix(span, text));
        }
    }

    fn report_unknown(&mut self, field: Field, context: Context) {
        let (text, name) = (field.span.of(self.text), field.name().of(self.text));
        let head = text.split(['.', '=', '|', ';', ' ']).next().unwrap_or_default();
        if !name.is_empty() && !tags::named(name).is_empty() {
            let homes: Vec<&str> = tags::named(name)
                .iter()
                .flat_map(|tag| tag.contexts.iter())
                .map(Context::description)
                .collect();
            let diagnostic = self.reporter.add(
                &MISPLACED_TAG,
                field.name(),
                format!("{} cannot be used on {}", Quoted(name), context.description()),
            );
            if homes.len() <= 6 {
                diagnostic.with_note(format!("it belongs on {}", homes.join(", ")));
            }
        } else if head != text && tags::find(head, context).is_some() {
            let mark = Span::from(head.len()..head.len() + 1).shifted(field.span.start);
            self.reporter
                .add(
                    &UNKNOWN_TAG,
                    mark,
                    format!("expected a colon after `{head}`, found {}", Quoted(mark.of(self.text))),
                )
                .with_label("write `:` here")
                .fixed_by(if mark.of(self.text) == " " { Fix::guess } else { Fix::safe }([(
                    mark,
                    ":".to_owned(),
                )]));
        } else if name.is_empty() {
            self.reporter.add(
                &UNKNOWN_TAG,
                field.span,
                format!("expected a tag and a colon, found {}", Quoted(text)),
            );
        } else {
            let near = suggest::closest(name, tags::names_in(context));
            let advice = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            let found = self.reporter.add(
                &UNKNOWN_TAG,
                field.name(),
                format!("unknown tag {}{advice}", Quoted(name)),
            );
            near.map(|near| found.with_meant(near));
        }
    }

    /// Where a second, sound field begins inside this one, after spaces.
    fn hidden_tag(&mut self, span: Span, context: Context) -> Option<u32> {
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
        values.any(|value| self.is_sound(tag, context, value)).then_some(span.start + (colon - length) as u32)
    }

    fn is_sound(&mut self, tag: &Tag, context: Context, value: Span) -> bool {
        let uses = self.reader.uses.len();
        let is_sound = self.reader.field::<()>(tag, context, value).is_ok();
        self.reader.uses.truncate(uses);
        self.reader.warnings.clear();
        is_sound
    }

    /// An error if PCGen refuses the two fields run together, and otherwise a warning.
    fn report_spaces(&mut self, whole: Span, gap: Span, context: Context) {
        let (name, hidden) = (
            whole.of(self.text).split(':').next().unwrap_or_default(),
            self.text[gap.end as usize..].split(':').next().unwrap_or_default(),
        );
        let value = Span::new(whole.start + name.len() as u32 + 1, whole.end);
        let is_prose = tags::find(name, context).is_some_and(|tag| tag.is_prose);
        let is_refused = tags::find(name, context).is_some_and(|tag| !self.is_sound(tag, context, value));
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
            .fixed_by(if is_prose { Fix::guess } else { Fix::safe }([(gap, "\t".to_owned())]));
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
                .with_replacement("\t");
        }
    }

    fn check_repeats(&mut self, first: usize) {
        let mut seen = smallvec::SmallVec::<[(&'static Tag, Span); 16]>::new();
        for field in self.fields.get(first..).unwrap_or_default() {
            let Some(tag) = field.tag.filter(|tag| tag.is_single) else { continue };
            match seen.iter_mut().find(|(earlier, _)| std::ptr::eq(*earlier, tag)) {
                None => seen.push((tag, field.span)),
                Some((_, earlier)) => {
                    let earlier = std::mem::replace(earlier, field.span);
                    let (is_same, place) =
                        (earlier.of(self.text) == field.span.of(self.text), self.reporter.place(earlier));
                    if earlier.of(self.text).ends_with(":.CLEAR") {
                        continue;
                    }
                    let severity = match (tag.name, self.kind) {
                        ("CATEGORY", FileKind::Ability) | ("TYPE", FileKind::CompanionMod) => Severity::Error,
                        _ if is_same => Severity::Note,
                        _ => Severity::Warning,
                    };
                    let message =
                        format!("`{}` is given twice on this line, and can have only one value", tag.name);
                    self.reporter
                        .add(&REPEATED_TAG, field.span, message)
                        .with_severity(severity)
                        .with_related(place, "this one is lost");
                }
            }
        }
    }

    fn check_category(&mut self, first: usize, head: Head) {
        let fields = self.fields.get(first..).unwrap_or_default();
        let category = fields.iter().find(|field| {
            field.span.of(self.text).get(..8).is_some_and(|start| start.eq_ignore_ascii_case("CATEGORY"))
        });
        match (head, category) {
            (Head::Definition(name), None)
                if !name.of(self.text).starts_with("CATEGORY=")
                    && !name.of(self.text).contains(" CATEGORY:") =>
            {
                self.reporter.add(
                    &BAD_LINE,
                    name,
                    format!("the ability {} has no `CATEGORY`", Quoted(name.of(self.text))),
                );
            }
            (Head::Mod(_) | Head::Copy(..), Some(field)) if field.is("CATEGORY") => {
                self.reporter.add(
                    &MISPLACED_TAG,
                    field.name(),
                    "`CATEGORY` cannot be changed by a `.MOD` or a `.COPY`",
                );
            }
            _ => {}
        }
    }
}
