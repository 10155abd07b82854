//! Takes a block's lines in the order that the game reads them, and reports what is missing, surplus or
//! out of order.

use std::ops::RangeInclusive;

use strum::VariantArray;

use crate::diagnostic::{Quoted, Reporter, Severity, counted, suggest};
use crate::formats::pokegame::ir::{Field, Numeric};
use crate::formats::pokegame::keywords::{Block, Key, Kind};
use crate::formats::pokegame::rules::*;
use crate::formats::pokegame::syntax::lines::{Line, NumberList, Numbers, Shape};
use crate::formats::pokegame::syntax::{Item, Node};
use crate::ir::{Parsed, Text};
use crate::source::Span;
use crate::syntax::Spanned;

/// How much it matters if a line is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Required,
    Expected,
    Optional,
}

/// The items of one block.
pub(super) struct Cursor<'a> {
    /// Where a missing line is reported.
    pub span: Span,
    pub is_sound: bool,
    /// `None` once taken.
    pub items: Vec<Option<&'a Item<'a>>>,
    /// In the order that they were asked for.
    taken: Vec<&'a Item<'a>>,
    missing: Vec<(String, Need)>,
}

impl<'a> Cursor<'a> {
    pub fn new(span: Span, is_sound: bool, items: impl IntoIterator<Item = &'a Item<'a>>) -> Self {
        Self {
            span,
            is_sound,
            items: items.into_iter().map(Some).collect(),
            taken: Vec::new(),
            missing: Vec::new(),
        }
    }

    pub fn top(items: &'a [Item<'a>]) -> Self {
        Self::new(items.first().map_or(Span::at(0), Item::span), true, items)
    }

    pub fn of(node: &'a Node<'a>) -> Self {
        Self::new(node.opener.span, node.is_sound, &node.items)
    }

    pub fn left(&self) -> impl Iterator<Item = &'a Item<'a>> {
        self.items.iter().flatten().copied()
    }

    pub fn take(&mut self, is_wanted: impl Fn(&Item) -> bool) -> Option<&'a Item<'a>> {
        let mut from = |start| {
            self.items
                .iter_mut()
                .find_map(|item| item.take_if(|item| item.span().start >= start && is_wanted(item)))
        };
        let item = from(self.taken.last().map_or(0, |last| last.span().start)).or_else(|| from(0))?;
        self.taken.push(item);
        Some(item)
    }

    pub fn take_all(&mut self, is_wanted: impl Fn(&Item) -> bool) -> Vec<&'a Item<'a>> {
        let items: Vec<_> =
            self.items.iter_mut().filter_map(|item| item.take_if(|item| is_wanted(item))).collect();
        self.taken.extend(&items);
        items
    }

    pub fn key(&mut self, key: Key, need: Need) -> Option<&'a Line> {
        let line = self.take(|item| has_key(item, key)).and_then(Item::line);
        line.or_else(|| self.lacks(format!("{}=", key.word()), need))
    }

    pub fn block(&mut self, block: Block, need: Need) -> Option<&'a Node<'a>> {
        let node = self.take(|item| is_block(item, block)).and_then(Item::node);
        node.or_else(|| self.lacks(block.opener(), need))
    }

    pub fn blocks(&mut self, block: Block) -> Vec<&'a Node<'a>> {
        self.take_all(|item| is_block(item, block)).into_iter().filter_map(Item::node).collect()
    }

    pub fn number_lines(&mut self) -> Vec<&'a Line> {
        let is_numbers = |line: &Line| matches!(line.shape, Shape::Numbers(_) | Shape::BadNumbers(_));
        self.take_all(|item| item.line().is_some_and(is_numbers)).into_iter().filter_map(Item::line).collect()
    }

    pub fn lacks<T>(&mut self, line: String, need: Need) -> Option<T> {
        self.missing.extend((need != Need::Optional).then_some((line, need)));
        None
    }
}

pub(super) fn has_key(item: &Item, key: Key) -> bool {
    item.line().and_then(Line::key) == Some(key)
}

pub(super) fn is_block(item: &Item, block: Block) -> bool {
    item.node().is_some_and(|node| node.opener.block == block)
}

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
        let own = Some(line.value()).filter(|span| !span.is_empty());
        let parts = own.into_iter().chain(more.iter().map(|line| line.span));
        let lists = parts.map(|span| NumberList::read(self.text, span).map(|list| list.values));
        let lists = lists.collect::<Result<Vec<_>, _>>();
        lists
            .map_err(|fault| self.reporter.add(&MALFORMED_NUMBERS, fault.span, fault.node))
            .ok()
            .map(|all| all.concat())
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
        let wrong = numbers.into_iter().zip(first..).find_map(|(found, expected)| {
            found.filter(|found| found.node != expected).map(|found| (found, expected))
        });
        if let Some((found, expected)) = wrong {
            let message = format!("this {noun} is numbered {}, expected {expected}", found.node);
            self.reporter.add(&MISNUMBERED_ENTRY, found.span, message);
        }
    }

    pub fn finish(&mut self, mut cursor: Cursor) {
        for item in cursor.items.iter().flatten() {
            self.report_surplus(item, &cursor.taken, &mut cursor.missing);
        }
        let is_elsewhere = |wanted: &str| cursor.taken.len() < 16 && self.is_misplaced(wanted);
        let missing: Vec<_> =
            cursor.missing.iter().filter(|(line, _)| cursor.is_sound && !is_elsewhere(line)).collect();
        for need in [Need::Required, Need::Expected] {
            let lines: Vec<String> = missing
                .iter()
                .filter(|line| line.1 == need)
                .map(|line| Quoted(&line.0).to_string())
                .collect();
            if !lines.is_empty() {
                let (all, verb) = (lines.join(", "), if lines.len() == 1 { "is" } else { "are" });
                let severity = if need == Need::Required { Severity::Error } else { Severity::Warning };
                self.reporter
                    .add(&MISSING_KEY, cursor.span, format!("{all} {verb} missing"))
                    .with_severity(severity);
                break;
            }
        }
        self.check_order(&cursor.taken);
    }

    /// Whether a key that a file has once stands in another block, where it is reported.
    fn is_misplaced(&self, wanted: &str) -> bool {
        fn holds(items: &[Item], key: Key) -> bool {
            items
                .iter()
                .any(|item| has_key(item, key) || item.node().is_some_and(|node| holds(&node.items, key)))
        }
        let key = wanted.strip_suffix('=').and_then(|word| word.parse::<Key>().ok());
        let is_single = |key: &Key| !matches!(key.home(self.kind), Some(Some(Block::Event | Block::Index)));
        key.filter(is_single).is_some_and(|key| holds(self.root, key))
    }

    fn label(&self, item: &Item) -> String {
        match (item.line().and_then(Line::key), item.node()) {
            (Some(key), _) => format!("{}=", key.word()),
            (_, Some(node)) if node.opener.block != Block::Text => node.opener.block.opener(),
            _ => item.span().of(self.text).to_ascii_uppercase(),
        }
    }

    fn report_surplus(&mut self, item: &Item, taken: &[&Item], missing: &mut Vec<(String, Need)>) {
        let (span, label) = (item.span(), self.label(item));
        if item.node().is_some_and(|node| node.opener.line.is_none()) {
            return;
        }
        let is_known = item.line().is_none_or(|line| line.keywords().is_some());
        if let Some(first) = taken.iter().take(32).find(|taken| is_known && self.label(taken) == label) {
            let first = self.reporter.place(first.span());
            self.reporter
                .add(&REPEATED_KEY, span, format!("{} is repeated", Quoted(&label)))
                .with_related(first, "first here");
            return;
        }
        let written = span.of(self.text);
        let stem = match item {
            Item::Block(_) => written,
            _ => written.split(['=', ':', ' ', '\t']).next().unwrap_or_default(),
        };
        let is_meant = |(line, _): &(String, Need)| {
            let both_texts = is_block(item, Block::Text) && line.starts_with("START TEXT");
            let is_near =
                |part: &&str| suggest::is_near(&part.to_ascii_uppercase(), line.trim_end_matches('='), 2);
            both_texts || [stem, written].iter().any(is_near)
        };
        let meant = missing.iter().position(is_meant).map(|at| missing.remove(at));
        let rule = if is_known { &MISPLACED_KEY } else { &UNKNOWN_LINE };
        match meant {
            Some((line, need)) => {
                let found = self.reporter.add(
                    rule,
                    span,
                    format!("expected {}, found {}", Quoted(&line), Quoted(written)),
                );
                if need == Need::Required {
                    found.with_severity(Severity::Error);
                }
                if written.get(stem.len()..).is_some_and(|rest| rest.is_empty() || rest.starts_with('=')) {
                    found.with_guess(Span::whole(stem).shifted(span.start), line.trim_end_matches('='));
                }
            }
            None if is_known => {
                let found = self.reporter.add(rule, span, format!("{} does not belong here", Quoted(&label)));
                match item.line().and_then(Line::key) {
                    Some(Key::Facing) => _ = found.with_note("only sprite type 2 has a direction"),
                    Some(Key::ImageId) => _ = found.with_note("sprite type 0 has no image"),
                    _ => {}
                }
            }
            None => {
                let keys =
                    Key::VARIANTS.iter().filter(|key| key.home(self.kind).is_some()).map(|key| key.word());
                let advice = suggest::closest(stem, keys).map(|near| format!("; did you mean `{near}=`?"));
                let message =
                    format!("{} is not a line of this format{}", Quoted(written), advice.unwrap_or_default());
                self.reporter.add(rule, span, message);
            }
        }
    }

    fn check_order(&mut self, taken: &[&Item]) {
        let start = |index: usize| taken.get(index).map(|item| item.span().start);
        let Some(late) = (1..taken.len()).find(|&index| start(index) < start(index - 1)) else { return };
        let [Some(before), Some(after)] = [late - 1, late].map(|index| taken.get(index)) else { return };
        let labels = [before, after].map(|item| Quoted(&self.label(item)).to_string());
        // Either the first of the two came late, or the second came early.
        let is_first_late = late < 2 || start(late - 2) < start(late);
        let (moved, other, message) = if is_first_late {
            (before, after, format!("{} belongs before {}", labels[0], labels[1]))
        } else {
            (after, before, format!("{} belongs after {}", labels[1], labels[0]))
        };
        let other = self.reporter.place(other.span());
        self.reporter.add(&KEYS_OUT_OF_ORDER, moved.span(), message).with_related(other, "this line");
    }
}
