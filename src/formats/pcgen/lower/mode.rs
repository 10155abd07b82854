//! The lines of a game mode's files, and of `install.lst`.
//!
//! Fields are cut only at tabs here, even after a fault, because a file's name decides its tags and
//! JSON must read back the same without that name.

use super::head::BAD_LINE;
use super::{Lowering, trimmed};
use crate::diagnostic::{Quoted, Severity};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::mode::ModeFile;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::tags::shape::Shape;
use crate::formats::pcgen::ir::tags::{self, Tag, TagId};
use crate::formats::pcgen::ir::{Field, Head};
use crate::formats::pcgen::rules::values::{BAD_VALUE, SUSPECT_VALUE};
use crate::source::Span;

/// What follows the first field of a line.
#[derive(Clone, Copy)]
enum Rest {
    Tags(Context),
    /// Nothing should, because PCGen does not cut the line at tabs.
    Nothing,
    /// One field of free text.
    Label,
    /// Any names, each with a number.
    Counts,
    Ignored,
}

/// Where the first field of a line stands. `None` if the file has no tags.
fn first_context(file: ModeFile) -> Option<Context> {
    Some(match file {
        ModeFile::Settings => Context::ModeSettings,
        ModeFile::CodeControls => Context::CodeControl,
        ModeFile::Levels => Context::ExperienceLevel,
        ModeFile::Load => Context::Load,
        ModeFile::HouseRules => Context::HouseRule,
        ModeFile::Slots => Context::Slot,
        ModeFile::Paper => Context::Paper,
        ModeFile::Icons => Context::Icon,
        ModeFile::PointBuy => Context::PointBuy,
        ModeFile::Migration => Context::Migrated,
        ModeFile::Sizes => Context::ModeSize,
        ModeFile::StatsAndChecks => Context::ModeStats,
        ModeFile::Phrases => return None,
    })
}

fn rest_after(first: Option<TagId>, context: Context) -> Rest {
    use Context::*;
    Rest::Tags(match (context, first) {
        (ExperienceLevel, Some(TagId::XPTABLE)) => return Rest::Ignored,
        (Slot, Some(TagId::NUMSLOTS)) => return Rest::Counts,
        (ExperienceLevel | Load | HouseRule | Slot, _) => context,
        (_, None) => return Rest::Ignored,
        (ModeSettings, Some(TagId::SKILLRANKTEXT | TagId::STATROLLTEXT)) => return Rest::Label,
        (ModeSettings, Some(TagId::ACTYPE)) => AcType,
        (ModeSettings, Some(TagId::BASEDICE)) => BaseDice,
        (ModeSettings, Some(TagId::CLASSTYPE)) => ClassType,
        (ModeSettings, Some(TagId::EQSIZEPENALTY)) => SizePenalty,
        (ModeSettings, Some(TagId::ROLLMETHOD)) => RollMethod,
        (ModeSettings, Some(TagId::TAB)) => Tab,
        (ModeSettings, Some(TagId::UNITSET)) => UnitSet,
        (ModeSettings, Some(TagId::WIELDCATEGORY)) => Wield,
        (ModeStats, Some(TagId::STATNAME)) => Stat,
        (ModeStats, Some(TagId::CHECKNAME)) => Save,
        (ModeStats, Some(TagId::ALIGNMENTNAME)) => Alignment,
        (ModeStats, _) => BonusSpells,
        (PointBuy, Some(TagId::STAT)) => PointCost,
        (PointBuy, _) => PointMethod,
        (Migrated, _) => Migration,
        (ModeSize, _) => Size,
        (Paper, _) => Paper,
        _ => return Rest::Nothing,
    })
}

fn tag_name(field: &str) -> &str {
    field.split_once(':').map_or("", |(name, _)| name)
}

impl Lowering<'_> {
    pub(super) fn mode_line(&mut self, whole: Span, written: &[Span]) -> (Head, Context) {
        let context = match self.kind {
            FileKind::Install => Some(Context::Install),
            _ => ModeFile::named(self.reporter.source.file_name()).and_then(first_context),
        };
        let mut fields: Vec<Span> = written.iter().map(|&span| trimmed(span, self.text)).collect();
        fields.retain(|span| !span.is_empty());
        let (Some(context), Some((&first, others))) = (context, fields.split_first()) else {
            self.fields(written, Head::Fields, Context::Unchecked);
            return (Head::Fields, Context::Unchecked);
        };
        let first_field = self.fields.len();
        let tag = tags::find(tag_name(first.of(self.text)), context).map(|tag| tag.id);
        let rest = rest_after(tag, context);
        if self.can_open_line(whole, first, tag, context) {
            self.mode_field(first, context, rest);
        } else {
            self.setting_field(first, Context::Unchecked);
        }
        for &span in others {
            match rest {
                Rest::Tags(context) => self.mode_field(span, context, rest),
                _ => self.setting_field(span, Context::Unchecked),
            }
        }
        self.check_rest(rest, first, others, context);
        self.check_repeats(first_field);
        (Head::Fields, if let Rest::Tags(own) = rest { own } else { context })
    }

    /// Whether the first field is read as a tag.
    fn can_open_line(&mut self, whole: Span, first: Span, tag: Option<TagId>, context: Context) -> bool {
        let text = whole.of(self.text);
        match context {
            // Whatever stands first is the rule's name.
            Context::HouseRule => tag == Some(TagId::NAME),
            Context::ModeSettings | Context::Icon if !text.contains(':') => {
                let message = format!("{} has no colon, so PCGen ignores the line", Quoted(text));
                self.reporter.add(&BAD_LINE, whole, message).with_severity(Severity::Warning);
                false
            }
            Context::ModeSettings if tag.is_some() => {
                let indent = Span::new(self.reporter.source.line_around(whole.start).start, whole.start);
                if indent.of(self.text).ends_with([' ', '\t']) {
                    self.reporter
                        .add(&BAD_LINE, indent, "PCGen does not know a setting that is indented")
                        .with_replacement("");
                }
                true
            }
            Context::Paper if tag.is_some_and(|tag| tag != TagId::NAME) => {
                self.reporter.add(&BAD_LINE, first, "a paper size must begin with `NAME`");
                false
            }
            _ => true,
        }
    }

    fn mode_field(&mut self, span: Span, context: Context, rest: Rest) {
        if let Rest::Tags(later) = rest
            && let Some(hidden) = self.hidden_tag(span, later)
        {
            let before = trimmed(Span::new(span.start, hidden), self.text);
            self.report_spaces(span, Span::new(before.end, hidden), context);
            return self.setting_field(span, Context::Unchecked);
        }
        let name = tag_name(span.of(self.text));
        let is_test = tags::spelling(name).is_some_and(|spelling| spelling.id.is_prerequisite());
        let context = match context {
            // These take prerequisites as any object does.
            Context::PointCost if is_test => Context::Template,
            Context::Wield if is_test && name.starts_with("PREVAR") => Context::Template,
            _ => context,
        };
        let first_use = self.reader.uses.len();
        match tags::find(name, context) {
            Some(tag) if matches!(context, Context::ModeSettings | Context::Wield | Context::Install) => {
                // PCGen trims these values, and takes an empty one unless it must be cut up or converted.
                let mut field = self.untagged(span, context);
                field.value_start += name.len() as u32 + 1;
                let may_be_empty = matches!(tag.shape, Shape::Text | Shape::Formula | Shape::List(..))
                    && matches!(rest, Rest::Nothing)
                    && tag.id != TagId::DIESIZES;
                if !(may_be_empty && field.value().is_empty()) {
                    self.read_padded(tag, &mut field);
                }
                self.fields.push(field);
            }
            _ => self.setting_field(span, context),
        }
        if !matches!(context, Context::Size | Context::Stat | Context::Save | Context::Alignment) {
            // The program gives each of these formulas variables of its own, such as LEVEL and PLUS.
            let mut own = self.reader.uses.split_off(first_use);
            own.retain(|used| used.namespace != Namespace::Variable);
            self.reader.uses.append(&mut own);
        }
    }

    fn check_rest(&mut self, rest: Rest, first: Span, others: &[Span], context: Context) {
        let name = tag_name(first.of(self.text));
        match (rest, others) {
            (Rest::Label, [_]) | (Rest::Tags(_) | Rest::Ignored, _) | (Rest::Nothing, []) => {}
            (Rest::Label, _) => {
                self.reporter.add(
                    &BAD_VALUE,
                    first,
                    format!("{name}: expected a number, a tab and one text"),
                );
            }
            (Rest::Nothing, [next, ..]) => {
                let last = others.last().unwrap_or(next);
                let name_span = Span::whole(name).shifted(first.start);
                let is_taken = context != Context::CodeControl
                    && tags::find(name, context)
                        .is_some_and(|tag| self.is_sound(tag, context, name_span, last.end));
                let (rule, effect) = if is_taken {
                    (&SUSPECT_VALUE, "becomes part of the value")
                } else {
                    (&BAD_VALUE, "spoils the value")
                };
                let extra = next.to(*last);
                let message = format!("{name}: {} {effect}", Quoted(extra.of(self.text)));
                self.reporter.add(rule, extra, message).with_help("put it on a line of its own");
            }
            (Rest::Counts, _) => {
                for &span in others {
                    if let Some((part, count)) = span.of(self.text).split_once(':')
                        && !count.is_empty()
                        && count.parse::<i32>().is_err()
                    {
                        let (part, count) = (Quoted(part), Quoted(count));
                        let message = format!("{name}: expected a whole number for {part}, found {count}");
                        self.reporter.add(&BAD_VALUE, span, message);
                    }
                }
            }
        }
    }

    fn read_padded(&mut self, tag: &Tag, field: &mut Field) {
        let value = trimmed(field.value(), self.text);
        if value.is_empty() || value == field.value() {
            return self.read_field(tag, field);
        }
        if self.reader.field::<()>(tag, field.context, field.name(), value).is_ok() {
            field.tag = Some(tag.id);
            self.reader.warnings.clear();
        } else {
            self.read_field(tag, field);
        }
    }
}
