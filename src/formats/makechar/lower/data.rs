//! The lines of a data file.

use std::sync::Arc;

use super::entry::lower_entry;
use super::line::EntryLine;
use super::repair::is_sound;
use super::section;
use super::slips::{remark_in, report_remark};
use crate::diagnostic::{Findings, Quoted, Reporter, Rule, Severity, one_of, suggest};
use crate::formats::makechar::ir::{Category, DataFile, DataRecord, Field, Kind, Slips};
use crate::formats::makechar::rules::examples::data;
use crate::formats::makechar::rules::lines::{check_header, check_length, check_line_ends};
use crate::formats::makechar::syntax::data::{self, Content, Directive};
use crate::formats::makechar::syntax::lists::Item;
use crate::ir::{Derived, ReadRecord};
use crate::source::{Source, Span};
use crate::syntax::{Joined, Spanned};

pub(super) const RULES: &[&Rule] = &[
    &UNKNOWN_TYPE,
    &MISSING_TYPE,
    &MISSING_CATEGORY,
    &MISSPELT_DIRECTIVE,
    &HASH_REMARK,
    &MISSING_CONTINUATION,
];

static UNKNOWN_TYPE: Rule = Rule {
    name: "unknown-type",
    severity: Severity::Error,
    summary: "A `type` line names no type.",
    why: "The set of types is closed, and MakeChar crashes on any other word. After a near miss lorec reads the \
          entries as the type that was meant. Otherwise it passes over them.",
    bad: data!("type skills\n Rowing; P/E; DX-4\n"),
    good: data!("type equipment\n Type 2 Oar; ; 5, 3\n"),
};

static MISSING_TYPE: Rule = Rule {
    name: "missing-type",
    severity: Severity::Error,
    summary: "An entry stands before the first `type` line.",
    why: "Only the `type` line above an entry says what its fields mean.",
    bad: data!(" Rowing; P/E; DX-4\n"),
    good: data!("type skill\n Rowing; P/E; DX-4\n"),
};

static MISSING_CATEGORY: Rule = Rule {
    name: "missing-category",
    severity: Severity::Warning,
    summary: "A modifier is in no category.",
    why: "Entries offer modifiers by naming their category, so one outside any category can never be picked. \
          A `type` line closes the category before it.",
    bad: data!("type modifier\n Fine; *4 $ Cost\n"),
    good: data!("type modifier\n category Quality\n  Fine; *4 $ Cost\n"),
};

static MISSPELT_DIRECTIVE: Rule = Rule {
    name: "misspelt-directive",
    severity: Severity::Error,
    summary: "`type` or `category` is misspelt, or not in lower case.",
    why: "MakeChar takes the line for an entry, and the entries after it land in the wrong type or category.",
    bad: data!("type skill\n Catagory River Skills\n  Rowing; P/E; DX-4\n"),
    good: data!("type equipment\n Category Index; ; 5, 1\n"),
};

static HASH_REMARK: Rule = Rule {
    name: "hash-remark",
    severity: Severity::Warning,
    summary: "A line uses `#` as if it opened a comment.",
    why: "Only `*` opens a comment. Names may begin with `#`, so MakeChar makes an entry of the remark. lorec \
          leaves it out of the entities.",
    bad: data!("type counter\n# one for each college\n"),
    good: data!("type counter\n #Shrine Spells Count\n"),
};

static MISSING_CONTINUATION: Rule = Rule {
    name: "missing-continuation",
    severity: Severity::Error,
    summary: "An entry goes on in the next line, without a `\\`.",
    why: "MakeChar takes the second line for an entry of its own, and the first loses the rest of its list.",
    bad: data!("type skill\n Row; P/E\n Pole; P/E\ntype package\n Bargee; 0/0; ; Row@1,\n   Pole@1\n"),
    good: data!("type skill\n Row; P/E\n Pole; P/E\ntype package\n Bargee; 0/0; ; Row@1, \\\n   Pole@1\n"),
};

pub(crate) fn lower_data(source: &Arc<Source>, findings: &mut Findings) -> DataFile {
    let text = source.text.as_str();
    let tree = data::parse(text);
    let mut lowering = Lowering {
        reporter: Reporter { source, findings },
        section: Section::NotOpened,
        has_category: false,
        meant_type: None,
        is_continuation: false,
        items: Vec::new(),
    };
    let whole = Joined::new(text, Span::whole(text), &[]);
    let mut backslashes = memchr::memchr_iter(b'\\', text.as_bytes()).peekable();
    let mut lower = |(index, line): (usize, &data::Line)| {
        let (earlier, later) = (tree.lines.get(..index).unwrap_or_default(), tree.lines.get(index + 1..));
        if matches!(line.content, Content::Directive(Directive::Category)) {
            lowering.check_type(line, later.unwrap_or_default(), &tree);
        }
        lowering.is_continuation =
            earlier.last().is_some_and(|previous| lowering.check_continuation(previous, line, &tree));
        let has_backslash =
            std::iter::from_fn(|| backslashes.next_if(|&at| at < line.span.end as usize)).count() > 0;
        if !has_backslash {
            return lowering.line(&whole, &tree, line);
        }
        let marks = data::continuations(text, line.span);
        check_line_ends(line, &marks, &mut lowering.reporter);
        if marks.is_empty() {
            return lowering.line(&whole, &tree, line);
        }
        let joined = Joined::new(text, line.span, &marks);
        let tree = data::parse(&joined.text);
        tree.lines.first().map_or(DataRecord::Blank, |line| lowering.line(&joined, &tree, line))
    };
    let records: Vec<_> =
        tree.lines.iter().enumerate().map(|at| ReadRecord { record: lower(at), span: at.1.span }).collect();
    check_header(&records, &mut lowering.reporter);
    DataFile { source: Arc::clone(source), records }
}

#[derive(Clone, Copy)]
enum Section {
    NotOpened,
    /// Its type is unknown or missing, which has been reported.
    Unreadable,
    Of(Kind),
}

struct Lowering<'r> {
    reporter: Reporter<'r>,
    section: Section,
    has_category: bool,
    /// What the entries of this category look like, if a `type` line was forgotten.
    meant_type: Option<Kind>,
    /// The line at hand belongs to the one before.
    is_continuation: bool,
    items: Vec<Spanned<Item>>,
}

impl Lowering<'_> {
    fn line(&mut self, joined: &Joined, tree: &data::Tree, line: &data::Line) -> DataRecord {
        let (text, fields) = (&*joined.text, tree.fields(line));
        check_length(joined, line.span, &mut self.reporter);
        let last_filled = fields.iter().rfind(|field| !field.is_empty());
        let filled = fields.first().zip(last_filled).map(|(first, last)| first.to(*last).trimmed(text));
        match (line.content, filled) {
            (Content::Blank, _) | (Content::Entry, None) => DataRecord::Blank,
            (Content::Header, _) => DataRecord::Header,
            (Content::Comment(span), _) => DataRecord::Comment { text: span.trimmed(text).of(text).into() },
            (Content::Directive(directive), argument) => {
                self.directive(directive, joined, argument.unwrap_or(Span::at(line.span.start)))
            }
            (Content::Entry, Some(filled)) => self.entry_or_typo(joined, fields, filled, line.span),
        }
    }

    fn check_type(&mut self, category: &data::Line, following: &[data::Line], tree: &data::Tree) {
        let text = self.reporter.source.text.as_str();
        let Section::Of(kind) = self.section else { return };
        let meant = section::meant_type(kind, following, tree, text);
        let earlier = std::mem::replace(&mut self.meant_type, meant);
        if let Some(meant) = meant
            && earlier != Some(meant)
        {
            let written = category.span.of(text).trim_end();
            let span = Span::whole(written).shifted(category.span.start).trimmed(text);
            section::report(kind, meant, span, &mut self.reporter);
        }
    }

    /// Whether the line is no entry, and goes on from the comma or `;` which ends the line before.
    fn check_continuation(&mut self, previous: &data::Line, line: &data::Line, tree: &data::Tree) -> bool {
        let (Section::Of(kind), Content::Entry, Content::Entry) =
            (self.section, previous.content, line.content)
        else {
            return false;
        };
        let text = self.reporter.source.text.as_str();
        let [before, own] = [previous, line].map(|line| line.span.of(text).trim_end());
        let indent = |line: &str| line.len() - line.trim_start().len();
        let is_deeper = indent(own) > indent(before);
        if !(before.ends_with(',') || before.ends_with(';') && is_deeper) || own.contains(['\r', '\n']) {
            return false;
        }
        let (index, field) = match kind {
            Kind::Advantage | Kind::Disadvantage | Kind::Package => (1, Field::Cost),
            Kind::Skill | Kind::Spell => (1, Field::Difficulty),
            Kind::Equipment => (2, Field::Price),
            _ => return false,
        };
        let value = |index: usize| tree.fields(line).get(index).map_or("", |span| span.of(text).trim());
        let is_a_list = value(0).contains(['@', ',']);
        if is_sound(field, value(index)) || !(is_deeper || is_a_list) || own.trim_start().starts_with('#') {
            return false;
        }
        let end = Span::at(previous.span.start + before.len() as u32);
        self.reporter
            .add(
                &MISSING_CONTINUATION,
                end,
                "a `\\` is missing, so the next line is read as an entry of its own",
            )
            .with_label("write `\\` here")
            .with_guess(end, " \\");
        true
    }

    fn directive(&mut self, directive: Directive, joined: &Joined, argument: Span) -> DataRecord {
        let (text, span) = (argument.of(&joined.text), joined.locate(argument));
        let remark_span = |at: usize| joined.locate(Span::new(argument.start + at as u32, argument.end));
        let remark = remark_in(text).filter(|&at| at > 0).map(remark_span);
        match directive {
            Directive::Title => DataRecord::Title { text: text.into() },
            Directive::Type => {
                self.section = match remark {
                    Some(remark) => {
                        report_remark(remark, Severity::Error, &mut self.reporter);
                        Section::Unreadable
                    }
                    None => self.section_named(text, span),
                };
                self.has_category = false;
                self.meant_type = None;
                DataRecord::Type { name: text.into() }
            }
            Directive::Category => {
                if let Some(remark) = remark {
                    report_remark(remark, Severity::Warning, &mut self.reporter);
                }
                self.has_category = true;
                let of = if let Section::Of(kind) = self.section { Some(kind) } else { None };
                DataRecord::Category(Category { name: text.into(), of: Derived(of), span: Derived(span) })
            }
        }
    }

    /// A near miss opens the type that was meant, so that its entries are not all reported missing.
    fn section_named(&mut self, name: &str, span: Span) -> Section {
        if let Some(kind) = Kind::declarable(name) {
            return Section::Of(kind);
        }
        let meant = near_type(name);
        let advice = meant.map(|kind| format!("; did you mean `{}`?", kind.word())).unwrap_or_default();
        let diagnostic =
            self.reporter.add(&UNKNOWN_TYPE, span, format!("unknown type {}{advice}", Quoted(name)));
        diagnostic.with_label("MakeChar crashes here");
        let Some(kind) = meant else {
            diagnostic.with_help(format!("use {}", one_of(Kind::DECLARABLE.map(Kind::word))));
            return Section::Unreadable;
        };
        diagnostic.with_meant(kind.word());
        Section::Of(kind)
    }

    /// Anything that is not a directive or a comment is an entry to MakeChar, even if it was meant as one.
    fn entry_or_typo(&mut self, joined: &Joined, fields: &[Span], filled: Span, line: Span) -> DataRecord {
        let (text, span) = (filled.of(&joined.text), joined.locate(filled));
        let has_semicolon = fields.len() == 1 && line.of(&joined.text).contains(';') || fields.len() > 1;
        if let Some(remark) = self.remark(text, has_semicolon) {
            self.reporter
                .add(
                    &HASH_REMARK,
                    span,
                    "`#` does not open a comment, so MakeChar reads this line as an entry",
                )
                .with_help("begin the line with `*`")
                .with_guess(Span::new(span.start, span.start + 1), "*");
            return DataRecord::Remark { text: remark.into() };
        }
        if !has_semicolon && let Some((directive, word, meant)) = misspelt_directive(text) {
            let word_span = Span::whole(word).shifted(filled.start);
            let message = format!("{} is not a directive; did you mean `{meant}`?", Quoted(word));
            self.reporter
                .add(&MISSPELT_DIRECTIVE, joined.locate(word_span), message)
                .with_label("MakeChar reads this line as an entry")
                .with_meant(meant)
                // A bonus needs no semicolon, so `Category Bonus` may be one.
                .guessing_if(matches!(
                    (directive, &self.section),
                    (Directive::Category, Section::Of(Kind::Bonus))
                ));
            return self.directive(
                directive,
                joined,
                Span::new(word_span.end, filled.end).trimmed(&joined.text),
            );
        }
        let kind = match self.section {
            Section::Of(kind) => kind,
            Section::Unreadable => return DataRecord::Unparsed { text: text.into() },
            // `check_header` reports a garbled first line.
            Section::NotOpened if span.start == 0 && !has_semicolon => {
                return DataRecord::Unparsed { text: text.into() };
            }
            Section::NotOpened => {
                self.section = Section::Unreadable;
                self.reporter
                    .add(&MISSING_TYPE, span, format!("{} stands before any `type` line", Quoted(text)))
                    .with_help(
                        "put a line such as `type skill` above it, or a `*` in front to make it a comment",
                    );
                return DataRecord::Unparsed { text: text.into() };
            }
        };
        if kind == Kind::Modifier && !self.has_category {
            // One finding stands for all the modifiers up to the next category.
            self.has_category = true;
            self.reporter
                .add(&MISSING_CATEGORY, span, "this modifier is in no category, so nothing can offer it")
                .with_help("put a `category` line above it");
        }
        let mut slips = Slips::default();
        let has_other_fields =
            self.meant_type.is_some_and(|meant| (kind, meant) != (Kind::Advantage, Kind::Disadvantage));
        if self.is_continuation || has_other_fields {
            slips.spans.push(line);
            slips.meant_name = fields.first().map(|name| name.of(&joined.text).trim().into());
        }
        let (reporter, items) = (&mut self.reporter, &mut self.items);
        match lower_entry(
            EntryLine {
                kind,
                text: &joined.text,
                joined,
                reporter,
                items,
                is_shifted: false,
                slips,
                discarded: Findings::default(),
            },
            fields,
        ) {
            Some(entry) => DataRecord::Entry(Arc::new(entry)),
            None => DataRecord::Unparsed { text: text.into() },
        }
    }

    /// Real counters and colleges begin with `#`, but never with a blank after it.
    fn remark<'t>(&self, text: &'t str, has_semicolon: bool) -> Option<&'t str> {
        let rest = text.strip_prefix('#')?;
        let may_be_a_name =
            has_semicolon || matches!(self.section, Section::Of(Kind::Bonus | Kind::Counter | Kind::Quirk));
        if may_be_a_name && !rest.is_empty() && !rest.starts_with([' ', '\t', '#']) {
            return None;
        }
        Some(rest.trim_start_matches([' ', '\t']))
    }
}

fn near_type(name: &str) -> Option<Kind> {
    Kind::declarable(suggest::closest(name, Kind::DECLARABLE.map(Kind::word))?)
}

/// The directive that a line without fields was meant to be, its first word, and the right spelling.
fn misspelt_directive(text: &str) -> Option<(Directive, &str, &'static str)> {
    let (word, rest) = text.split_once([' ', '\t'])?;
    let is_near = |keyword, edits| suggest::is_near(word, keyword, edits);
    if is_near("category", 2) {
        Some((Directive::Category, word, "category"))
    } else if is_near("type", 1) && Kind::declarable(rest.trim().to_ascii_lowercase().as_str()).is_some() {
        Some((Directive::Type, word, "type"))
    } else {
        None
    }
}
