//! Cuts a value into parts, and shares them out among a shape's members.

use smallvec::SmallVec;

use super::super::syntax::brackets;
use super::super::tags::checks;
use super::super::tags::shape::{Complaint, Cut, Member, Shape, looks_like_prerequisite, outline_members};
use super::Tree;
use super::read::{Read, Reader, refuse};
use crate::diagnostic::Quoted;
use crate::source::Span;

type Parts = SmallVec<[Span; 8]>;

pub(crate) fn cut(text: &str, how: Cut) -> Result<Parts, Complaint> {
    let (bytes, separator) = (text.as_bytes(), how.separator());
    let (mut parts, mut start) = (Parts::new(), 0);
    let mut end_part = |at: usize| {
        parts.push(Span::from(start..at));
        start = at + 1;
    };
    match how {
        Cut::Last(_) => memchr::memrchr(separator, bytes).into_iter().for_each(&mut end_part),
        Cut::Balanced(_) if bytes.iter().any(|byte| matches!(byte, b'(' | b')' | b'[' | b']')) => {
            let separators =
                brackets::separators(text, separator).map_err(|bracket| checks::unbalanced(text, bracket))?;
            separators.into_iter().for_each(|at| end_part(at as usize));
        }
        _ => memchr::memchr_iter(separator, bytes).for_each(&mut end_part),
    }
    end_part(bytes.len());
    match how {
        Cut::Loose(_) => parts.retain(|part| !part.is_empty()),
        Cut::Strict(_) if parts.iter().any(|part| part.is_empty()) => {
            checks::stray_separator(text, separator).map_or(Ok(()), Err)?
        }
        _ => {}
    }
    Ok(parts)
}

/// The parts that no member has taken yet.
struct Remaining<'p> {
    parts: &'p [Span],
    whole: Span,
    cut: Cut,
    all_members: &'p [Member],
}

impl Reader<'_> {
    fn cut(&mut self, how: Cut, span: Span) -> Read<Parts> {
        let mut parts = cut(span.of(self.text), how)
            .map_err(|found| Box::new(Complaint { span: found.span.shifted(span.start), ..found }))?;
        parts.iter_mut().for_each(|part| *part = part.shifted(span.start));
        Ok(parts)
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
            Some(&extra) if extra.is_empty() => refuse(
                Span::new(extra.start - 1, extra.start),
                format!("there is a stray `{}`", char::from(how.separator())),
            ),
            Some(&extra) => refuse(
                extra,
                format!("unexpected {}; expected {}", Quoted(extra.of(self.text)), remaining.outline()),
            ),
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
        format!("`{}`", outline_members(self.all_members, char::from(self.cut.separator())))
    }

    fn missing<T>(&self, key: &str) -> Read<T> {
        refuse(
            self.whole,
            format!("the part `{}` is missing; expected {}", key.replace('_', "-"), self.outline()),
        )
    }
}
