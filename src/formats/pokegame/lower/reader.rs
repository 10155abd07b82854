//! Reads typed values from a block's lines, and checks its counts.

use std::ops::RangeInclusive;

use crate::diagnostic::{Quoted, Reporter, Rule, Severity, counted};
use crate::formats::pokegame::ir::{Field, Numeric};
use crate::formats::pokegame::lower::cursor::{Cursor, Need};
use crate::formats::pokegame::lower::leftovers::MISSING_KEY;
use crate::formats::pokegame::syntax::keywords::{Block, Key, Kind};
use crate::formats::pokegame::syntax::lines::{Line, NumberList, Numbers, Shape};
use crate::formats::pokegame::syntax::{Item, Node};
use crate::ir::{Parsed, Text};
use crate::source::Span;
use crate::syntax::Spanned;

pub(crate) static MALFORMED_NUMBERS: Rule = Rule {
    name: "malformed-numbers",
    severity: Severity::Error,
    summary: "A number, or a list of them, cannot be read.",
    why: "Commas or blanks separate numbers, which may be decimal or begin with `0x`. The braces of a C \
          array must go.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 71", "GIVEITEM=1;1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 71", "GIVEITEM=1 1")],
};

pub(crate) static COUNT_MISMATCH: Rule = Rule {
    name: "count-mismatch",
    severity: Severity::Error,
    summary: "A declared count differs from what follows.",
    why: "The engine reads exactly as many projects, tiles, images, events, rows, columns and pairs as it \
          expects.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 6", "EVENTCOUNT=5")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 6", "EVENTCOUNT=4")],
};

pub(crate) static MISNUMBERED_ENTRY: Rule = Rule {
    name: "misnumbered-entry",
    severity: Severity::Error,
    summary: "Projects, tiles or images are not numbered in order.",
    why: "Tiles count from 0 and images from 1. Projects may count from either.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE3=chest.bmp")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE2=chest.bmp")],
};

pub(crate) static UNDOCUMENTED_VALUE: Rule = Rule {
    name: "undocumented-value",
    severity: Severity::Error,
    summary: "A value is outside its documented range.",
    why: "The engine has no case for it.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 7", "ENGINE=6")],
    good: &[("corpus/pokegame/reed/project.txt, from line 7", "ENGINE=5")],
};

pub(crate) static PLANNED_FEATURE: Rule = Rule {
    name: "planned-feature",
    severity: Severity::Warning,
    summary: "An event uses something that was only planned.",
    why: "These are trigger 2, moving 2, and sprite types above 2.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 14", "TRIGGER=2")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 14", "TRIGGER=1")],
};

pub(crate) static INVALID_FLAG: Rule = Rule {
    name: "invalid-flag",
    severity: Severity::Error,
    summary: "A flag is out of range, or 258 is used to set one.",
    why: "A flag is a group from 0 to 254, a bit from 0 to 31, and 0 or 1; or 255 to 258, a counter from 0 \
          to 512, and a number. 258 only checks.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 54", "SETFLAG=258,1,1")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 54", "SETFLAG=256,1,1")],
};

/// What authors begin a comment with, as they would in other files.
pub(super) const COMMENT_MARKS: [char; 4] = [';', '#', '/', '\''];

pub(super) struct Reader<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub reporter: Reporter<'a>,
    pub root: &'a [Item<'a>],
}

impl<'a> Reader<'a> {
    pub fn within<T>(
        &mut self,
        node: &'a Node<'a>,
        lower: impl FnOnce(&mut Cursor<'a>, &mut Self) -> T,
    ) -> T {
        let mut cursor = Cursor::of(node);
        let value = lower(&mut cursor, self);
        self.finish(cursor);
        value
    }

    pub fn root_block<T: Default>(
        &mut self,
        top: &mut Cursor<'a>,
        block: Block,
        lower: impl FnOnce(&mut Cursor<'a>, &mut Self) -> T,
    ) -> T {
        top.block(block, Need::Required).map(|node| self.within(node, lower)).unwrap_or_default()
    }

    pub fn text(&mut self, cursor: &mut Cursor, key: Key, need: Need) -> Field<Text> {
        cursor.key(key, need).map(|line| self.text_of(line, need)).unwrap_or_default()
    }

    pub fn text_of(&mut self, line: &Line, need: Need) -> Field<Text> {
        let span = line.value();
        if span.is_empty() && need != Need::Optional {
            let is_path = line.key().is_some_and(|key| key.names_a_file() || key == Key::ProjectDir);
            let message = format!("{} has no value", Quoted(line.span.of(self.text)));
            let severity = if is_path { Severity::Error } else { Severity::Warning };
            self.reporter.add(&MISSING_KEY, line.span, message).with_severity(severity);
        }
        Field { value: Some(Parsed::Value(span.of(self.text).into())), span }
    }

    pub fn value<T: Numeric>(&mut self, cursor: &mut Cursor, key: Key, need: Need) -> Field<T> {
        cursor.key(key, need).map(|line| self.value_of(line, &[])).unwrap_or_default()
    }

    /// The value of a setting that may run on to `more` lines.
    pub fn value_of<T: Numeric>(&mut self, line: &Line, more: &[&Line]) -> Field<T> {
        let span = line.value().to(more.last().map_or(line.value(), |last| last.span));
        let value = self.numbers_of(line, more).and_then(|numbers| self.typed(line, span, &numbers));
        let unparsed = || Parsed::unparsed(&span.of(self.text).replace(['\r', '\n'], " "));
        Field { value: Some(value.map_or_else(unparsed, Parsed::Value)), span }
    }

    fn numbers_of(&mut self, line: &Line, more: &[&Line]) -> Option<Vec<Spanned<i32>>> {
        let mut numbers = Vec::new();
        let parts = [line.value()].into_iter().chain(more.iter().map(|line| line.span));
        for span in parts.filter(|span| !span.is_empty()) {
            match NumberList::read(self.text, span) {
                Ok(list) => numbers.extend(list.values),
                Err(fault) => {
                    let rest = Span::new(fault.span.start, span.end).of(self.text);
                    let found = self.reporter.add(&MALFORMED_NUMBERS, fault.span, fault.node);
                    if rest.starts_with(COMMENT_MARKS) && rest.contains(char::is_alphabetic) {
                        found.with_note("the format has no comments");
                    }
                    return None;
                }
            }
        }
        Some(numbers)
    }

    fn typed<T: Numeric>(&mut self, line: &Line, span: Span, numbers: &[Spanned<i32>]) -> Option<T> {
        let key = line.key()?;
        if numbers.len() != T::COUNT {
            let (found, name) = (counted(numbers.len(), "number"), self.reporter.place(line.keywords()?));
            self.reporter
                .add(&COUNT_MISMATCH, span, format!("`{}` has {found}, expected {}", key.word(), T::COUNT))
                .with_label(found)
                .with_related(name, format!("takes {}", T::COUNT));
            return None;
        }
        let plain: Vec<i32> = numbers.iter().map(|number| number.node).collect();
        let (index, wanted) = match T::from_numbers(&plain) {
            Ok(value) => return Some(value),
            Err(fault) => fault,
        };
        let wrong = numbers.get(index)?;
        let (rule, message) = match (key, index, wrong.node) {
            (Key::SetFlag | Key::TrnrFlag | Key::Flag, 0, 258) => {
                (&INVALID_FLAG, format!("258 can only check a counter, and this `{}` sets it", key.word()))
            }
            (Key::SetFlag | Key::TrnrFlag | Key::Flag, _, found) => {
                (&INVALID_FLAG, format!("expected {wanted}, found {found}"))
            }
            (Key::SpriteType, _, found @ 0..) => {
                (&PLANNED_FEATURE, format!("sprite type {found} is not documented"))
            }
            (.., found) => {
                (&UNDOCUMENTED_VALUE, format!("`{}` is {found}, and must be {wanted}", key.word()))
            }
        };
        self.reporter.add(rule, wrong.span, message);
        None
    }

    pub fn number_in(
        &mut self,
        cursor: &mut Cursor,
        key: Key,
        need: Need,
        range: RangeInclusive<i32>,
    ) -> Field<i32> {
        let field = self.value(cursor, key, need);
        let Some(found) = field.copied().filter(|found| !range.contains(found)) else { return field };
        let wanted = match range.into_inner() {
            (least, i32::MAX) => format!("at least {least}"),
            (least, most) => format!("from {least} to {most}"),
        };
        self.reporter.add(
            &UNDOCUMENTED_VALUE,
            field.span,
            format!("`{}` is {found}, and must be {wanted}", key.word()),
        );
        Field { value: Some(Parsed::unparsed(field.span.of(self.text))), ..field }
    }

    /// `None` if any of the lines cannot be read. The braces of a C array are one mistake.
    pub fn number_lines(&mut self, lines: &[&'a Line]) -> Vec<Option<&'a Numbers>> {
        let mut has_brace = false;
        let numbers = |line: &&'a Line| match &line.shape {
            Shape::Numbers(numbers) => Some(numbers),
            Shape::BadNumbers(fault) => {
                let is_brace = line.span.of(self.text).contains(['{', '}']);
                if !(is_brace && has_brace) {
                    self.reporter.add(&MALFORMED_NUMBERS, fault.span, fault.node.clone());
                }
                has_brace |= is_brace;
                None
            }
            _ => None,
        };
        lines.iter().map(numbers).collect()
    }

    /// Whether a declared count agrees with `actual`, the places of the things counted.
    pub fn count(&mut self, key: Key, declared: &Field<i32>, actual: &[Span], noun: &str) -> bool {
        let Some(number) = declared.copied().filter(|&number| usize::try_from(number) != Ok(actual.len()))
        else {
            return declared.get().is_some();
        };
        let (found, verb) = (counted(actual.len(), noun), if actual.len() == 1 { "is" } else { "are" });
        let last = actual.last().map(|&last| self.reporter.place(last));
        let diagnostic = self
            .reporter
            .add(
                &COUNT_MISMATCH,
                declared.span,
                format!("`{}` is {number}, but there {verb} {found}", key.word()),
            )
            .with_label(format!("declares {number}"));
        if let Some(last) = last {
            diagnostic.with_related(last, format!("the last of {found}"));
        }
        // A map's size and the number of tiles are tied to other numbers, so a lost line is as likely.
        if matches!(key, Key::IndexCount | Key::EventCount | Key::Images | Key::BlckStrctCnt)
            && !actual.is_empty()
        {
            diagnostic.with_fix(declared.span, actual.len().to_string());
        } else {
            diagnostic.with_guess(declared.span, actual.len().to_string());
        }
        false
    }

    /// Reports the first number that breaks the sequence from `first`.
    pub fn sequence(
        &mut self,
        noun: &str,
        first: i64,
        numbers: impl IntoIterator<Item = Option<Spanned<i64>>>,
    ) {
        for (found, expected) in numbers.into_iter().zip(first..) {
            if let Some(found) = found
                && found.node != expected
            {
                let message = format!("this {noun} is numbered {}, expected {expected}", found.node);
                self.reporter.add(&MISNUMBERED_ENTRY, found.span, message);
                return;
            }
        }
    }
}
