//! Cuts a value into parts, and shares them out among a shape's members.

use smallvec::SmallVec;

use super::read::{Read, Reader, refuse, refuse_missing};
use super::tree::Tree;
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::tags::checks;
use crate::formats::pcgen::ir::tags::shape::{Cut, Member, Shape, looks_like_prerequisite, outline_members};
use crate::formats::pcgen::syntax::brackets;
use crate::source::Span;

type Parts = SmallVec<[Span; 8]>;

/// The parts that no member has taken yet.
struct Remaining<'p> {
    parts: &'p [Span],
    whole: Span,
    cut: Cut,
    all_members: &'p [Member],
}

impl Reader<'_> {
    pub(super) fn cut(&mut self, how: Cut, span: Span) -> Read<Parts> {
        let text = span.of(self.text);
        let (bytes, separator) = (text.as_bytes(), how.separator());
        let (mut parts, mut start) = (Parts::new(), span.start);
        let mut end_part = |at: usize| {
            let end = span.start + at as u32;
            parts.push(Span::new(start, end));
            start = end + 1;
        };
        match how {
            Cut::Last(_) => {
                if let Some(at) = memchr::memrchr(separator, bytes) {
                    end_part(at);
                }
            }
            Cut::Balanced(_) if bytes.iter().any(|byte| matches!(byte, b'(' | b')' | b'[' | b']')) => {
                for at in self.balanced(brackets::separators(text, separator), span)? {
                    end_part(at as usize);
                }
            }
            _ => {
                for at in memchr::memchr_iter(separator, bytes) {
                    end_part(at);
                }
            }
        }
        end_part(bytes.len());
        match how {
            Cut::Loose(_) => parts.retain(|part| !part.is_empty()),
            Cut::Strict(_) if parts.iter().any(|part| part.is_empty()) => {
                self.apply(checks::stray_separator(text, separator), span)?;
            }
            _ => {}
        }
        Ok(parts)
    }

    /// Refuses the text at `span` if a parser found a bracket in it that has no partner.
    pub(super) fn balanced<T>(&self, parsed: Result<T, Span>, span: Span) -> Read<T> {
        parsed.map_err(|bracket| Box::new(checks::unbalanced(self.text, bracket.shifted(span.start))))
    }

    pub(super) fn refuse_extra<T>(&self, extra: Span, separator: u8, outline: &str) -> Read<T> {
        if extra.is_empty() {
            let stray = Span::new(extra.start - 1, extra.start);
            return refuse(stray, format!("there is a stray `{}`", char::from(separator)));
        }
        refuse(extra, format!("unexpected {}; expected `{outline}`", Quoted(extra.of(self.text))))
    }

    pub(super) fn list<T: Tree>(&mut self, how: Cut, item: &Shape, span: Span) -> Read<T> {
        let parts = self.cut(how, span)?;
        self.items(item, &parts)
    }

    fn items<T: Tree>(&mut self, item: &Shape, parts: &[Span]) -> Read<T> {
        let added = if parts.len() > 1 {
            parts.iter().filter(|part| !part.of(self.text).starts_with(".CLEAR")).count()
        } else {
            1
        };
        let mut items = Vec::with_capacity(parts.len());
        for (index, &part) in parts.iter().enumerate() {
            self.siblings = (index, added);
            items.push(self.read(item, part)?);
        }
        Ok(T::list(items))
    }

    pub(super) fn parts<T: Tree>(&mut self, how: Cut, members: &[Member], span: Span) -> Read<T> {
        let parts = self.cut(how, span)?;
        let mut remaining = Remaining { parts: &parts, whole: span, cut: how, all_members: members };
        let record = self.members(members, &mut remaining)?;
        match remaining.parts.first() {
            None => Ok(record),
            Some(&extra) => self.refuse_extra(extra, how.separator(), &remaining.outline()),
        }
    }

    fn members<T: Tree>(&mut self, members: &[Member], remaining: &mut Remaining) -> Read<T> {
        let text = self.text;
        let stops_at_prerequisites = matches!(remaining.all_members.last(), Some(Member::Prerequisites));
        let is_own = |shape: &Shape, part: &Span| {
            !(stops_at_prerequisites && looks_like_prerequisite(part.of(text))) && shape.claims(part.of(text))
        };
        let mut record = T::record();
        for (index, member) in members.iter().enumerate() {
            let needed_later =
                || members.iter().skip(index + 1).filter(|later| matches!(later, Member::One(..))).count();
            let (key, value) = match (member, remaining.parts) {
                (
                    Member::One(key, _)
                    | Member::Some(key, _)
                    | Member::Rest(key, _)
                    | Member::Groups(key, _),
                    [],
                ) => return remaining.missing(key),
                (_, []) => continue,
                (Member::Maybe(_, shape), [next, ..]) if !is_own(shape, next) => continue,
                (Member::Spare(..), parts) if parts.len() <= needed_later() => continue,
                (
                    Member::One(key, shape) | Member::Maybe(key, shape) | Member::Spare(key, shape),
                    [next, rest @ ..],
                ) => {
                    (remaining.parts, self.siblings) = (rest, (0, 1));
                    (key, self.read(shape, *next)?)
                }
                (Member::Rest(key, shape) | Member::MaybeRest(key, shape), [next, ..]) => {
                    remaining.parts = &[];
                    (key, self.read(shape, next.to(remaining.whole))?)
                }
                (Member::Many(key, shape) | Member::Some(key, shape), parts) => {
                    let (own, rest) =
                        parts.split_at(parts.iter().take_while(|part| is_own(shape, part)).count());
                    remaining.parts = rest;
                    match (member, own) {
                        (Member::Some(..), []) => return remaining.missing(key),
                        (_, []) => continue,
                        _ => (key, self.items(shape, own)?),
                    }
                }
                (Member::Groups(key, group), _) => {
                    let mut groups = vec![self.members(group, remaining)?];
                    while remaining.parts.first().is_some_and(|next| is_own(&Shape::Text, next)) {
                        groups.push(self.members(group, remaining)?);
                    }
                    (key, T::list(groups))
                }
                (Member::Prerequisites, parts) => {
                    remaining.parts = &[];
                    (&"prerequisites", self.items(&Shape::Prerequisite, parts)?)
                }
            };
            record = record.with(key, value);
        }
        Ok(record)
    }
}

impl Remaining<'_> {
    fn outline(&self) -> String {
        outline_members(self.all_members, char::from(self.cut.separator()))
    }

    fn missing<T>(&self, key: &str) -> Read<T> {
        refuse_missing(self.whole, &key.replace('_', "-"), &self.outline())
    }
}
