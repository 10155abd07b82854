//! The `TAG:value` fields of a line.

use super::head::BAD_LINE;
use super::{Lowering, trimmed};
use crate::diagnostic::{Quoted, Rule, Severity};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::tags::checks::SHIFTED_BONUS;
use crate::formats::pcgen::ir::tags::shape::Complaint;
use crate::formats::pcgen::ir::tags::{self, Tag, TagId};
use crate::formats::pcgen::ir::{Clears, Field, Head};
use crate::formats::pcgen::rules::eqvars;
use crate::formats::pcgen::rules::examples::gear;
use crate::source::Span;

pub(crate) static MISPLACED_TAG: Rule = Rule {
    name: "misplaced-tag",
    severity: Severity::Error,
    summary: "A tag is not allowed on this kind of object.",
    why: "PCGen drops the field. The usual cause is a line in the wrong file, or a PCC that lists a file under the wrong tag.",
    bad: gear!("Oar\tLEGS:2\n"),
    good: gear!("Oar\tSLOTS:2\n"),
};

pub(crate) static REPEATED_TAG: Rule = Rule {
    name: "repeated-tag",
    severity: Severity::Warning,
    summary: "A tag that has one value is given twice on a line.",
    why: "The last one wins without a message. An exact repeat is a note. PCGen refuses a second `CATEGORY`.",
    bad: gear!("Oar\tCOST:2\tCOST:3\n"),
    good: gear!("Oar\tTYPE:Goods\tTYPE:Tool\n"),
};

/// A field that holds more tags than this after spaces is reported only so far.
const MAX_SPLITS: usize = 64;

/// A class's first level also takes the class's own tags.
pub(crate) fn tag_in(name: &str, context: Context, is_first_level: bool) -> Option<&'static Tag> {
    tags::find(name, context).or_else(|| tags::find(name, Context::Class).filter(|_| is_first_level))
}

impl Lowering<'_> {
    pub(crate) fn fields(&mut self, written: &[Span], head: Head, context: Context) {
        let (first, mut unknown) = (self.fields.len(), Vec::new());
        let is_first_level = matches!(head, Head::Level(level) if level.number == 1);
        for &untrimmed in written {
            let mut span = trimmed(untrimmed, self.text);
            for _ in 0..MAX_SPLITS {
                let Some(hidden) = self.hidden_tag(span, context) else { break };
                let before = trimmed(Span::new(span.start, hidden), self.text);
                self.report_spaces(span, Span::new(before.end, hidden), context);
                self.field(before, context, is_first_level, &mut unknown);
                span.start = hidden;
            }
            if !span.is_empty() {
                self.field(span, context, is_first_level, &mut unknown);
            }
        }
        if !unknown.is_empty() {
            self.report_unknown_tags(first, &unknown);
        }
        self.check_repeats(first);
        if self.kind == FileKind::Ability && context == Context::Ability {
            self.check_category(first, head);
        }
    }

    /// A field that is judged without the rest of its line.
    pub(super) fn setting_field(&mut self, span: Span, context: Context) {
        let (first, mut unknown) = (self.fields.len(), Vec::new());
        self.field(span, context, false, &mut unknown);
        if !unknown.is_empty() {
            self.report_unknown_tags(first, &unknown);
        }
    }

    /// If its tag is unknown, its position goes to `unknown`, since what was meant depends on the whole line.
    fn field(&mut self, span: Span, context: Context, is_first_level: bool, unknown: &mut Vec<usize>) {
        let colon = span.of(self.text).bytes().position(|byte| byte == b':');
        let mut field = self.untagged(span, context);
        field.value_start += colon.map_or(0, |at| at as u32 + 1);
        match tag_in(field.name().of(self.text), context, is_first_level) {
            Some(tag) => self.read_field(tag, &mut field),
            // PCGen keeps a bio set's fields as they come.
            None if context == Context::Unchecked || context == Context::BioRace && colon.is_some() => {}
            None => unknown.push(self.fields.len()),
        }
        self.fields.push(field);
    }

    pub(super) fn untagged(&self, span: Span, context: Context) -> Field {
        let first_use = self.reader.uses.len() as u32;
        Field { span, value_start: span.start, first_use, tag: None, context, clears: Clears::Nothing }
    }

    pub(super) fn read_field(&mut self, tag: &Tag, field: &mut Field) {
        if let Err(complaint) = self.reader.field::<()>(tag, field.context, field.name(), field.value()) {
            return self.report(*complaint, field);
        }
        field.tag = Some(tag.id);
        field.clears = clearing(tag.id, field.value().of(self.text));
        if self.reader.has_eqvars {
            eqvars::check_field(field, &mut self.reporter);
        }
        if self.reader.warnings.is_empty() {
            self.check_inner_tags(tag, field);
        } else {
            self.report_warnings(field);
        }
    }

    fn report(&mut self, complaint: Complaint, field: &Field) {
        let Complaint { rule, span, message, help, fix } = complaint;
        let found = self.reporter.add(rule, span, format!("{}: {message}", field.name().of(self.text)));
        found.help = help;
        if let Some((span, text)) = fix {
            found.with_fix(span, text);
        }
    }

    /// The first of each rule, and nothing after a fault that shifts the later parts.
    fn report_warnings(&mut self, field: &Field) {
        let mut warnings = std::mem::take(&mut self.reader.warnings);
        if let Some(shift) = warnings.iter().position(|warning| *warning.rule == SHIFTED_BONUS) {
            warnings.truncate(shift + 1);
        }
        warnings.dedup_by(|later, earlier| later.rule == earlier.rule);
        for warning in warnings {
            self.report(warning, field);
        }
    }

    pub(super) fn check_repeats(&mut self, first: usize) {
        let mut seen = smallvec::SmallVec::<[(TagId, &Field); 16]>::new();
        for field in self.fields.get(first..).unwrap_or_default() {
            let Some(tag) = field.row().filter(|tag| tag.is_single) else { continue };
            let Some((_, earlier)) = seen.iter_mut().find(|(earlier, _)| *earlier == tag.id) else {
                seen.push((tag.id, field));
                continue;
            };
            let earlier = std::mem::replace(earlier, field);
            if earlier.clears == Clears::All {
                continue;
            }
            let severity = match (tag.id, self.kind) {
                (TagId::CATEGORY, FileKind::Ability) | (TagId::TYPE, FileKind::CompanionMod) => {
                    Severity::Error
                }
                _ if earlier.span.of(self.text) == field.span.of(self.text) => Severity::Note,
                _ => Severity::Warning,
            };
            let message =
                format!("`{}` is given twice on this line, and can have only one value", tag.id.name());
            let lost = self.reporter.place(earlier.span);
            self.reporter
                .add(&REPEATED_TAG, field.span, message)
                .with_severity(severity)
                .with_related(lost, "this one is lost");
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
            (Head::Mod(_) | Head::Copy(..), Some(field)) if field.is(TagId::CATEGORY) => {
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

fn clearing(tag: TagId, value: &str) -> Clears {
    let Some(rest) = value.strip_prefix(".CLEAR") else { return Clears::Nothing };
    match rest.strip_prefix("ALL").unwrap_or(rest).bytes().next() {
        None => Clears::All,
        Some(b'|' | b',') => Clears::AllThenAdds,
        Some(b'.') if tag == TagId::TYPE => Clears::AllThenAdds,
        Some(b'.') if rest.starts_with('.') => Clears::One,
        _ => Clears::Nothing,
    }
}
