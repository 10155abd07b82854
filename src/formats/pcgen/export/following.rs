//! Follows a tested variable or a hidden ability back to the score, class level or feature that it stands for.

use super::book::{is_shown, name_of};
use super::conditions::Wording;
use super::phrase::{Condition, Phrase, Topic};
use super::terms::{abbreviation, class_level};
use super::tracing::{Holder, Raise};
use crate::formats::pcgen::ir::formula::Expression;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::link::Object;

/// Of more ways, only the first are named. They are those of the core rules.
const MOST_WAYS_NAMED: usize = 2;

impl<'a> Wording<'_, 'a> {
    fn takes_step(self) -> bool {
        let left = self.steps_left.get();
        self.steps_left.set(left.saturating_sub(1));
        left > 0
    }

    /// What a character needs for a variable to be at least `minimum`.
    pub fn reaching(self, variable: &str, minimum: i32) -> Option<Phrase> {
        if let Some(term) = self.book.built_in_term(variable, self.owner) {
            return Some(match term.strip_suffix(" score") {
                Some(stat) => Phrase::new(Topic::Score, format!("{stat} {minimum}")),
                None => Phrase::new(Topic::Other, format!("{term} {minimum}")),
            });
        }
        let raises = self.book.origins.raises(self.book.variable_named(variable)?);
        if let Some(raise) = raises.iter().find(|raise| raise.holder.object.kind == FileKind::Stat)
            && raise.formula.text.to_ascii_uppercase().contains("SCORE")
        {
            return Some(Phrase::new(
                Topic::Score,
                format!("{} {minimum}", abbreviation(raise.holder.object.key)),
            ));
        }
        if !self.takes_step() {
            return None;
        }
        let (mut ways, mut has_others) = (Vec::<Phrase>::new(), false);
        for raise in raises
            .iter()
            .filter(|raise| raise.holder.object.id != self.owner.id || raise.formula.constant().is_none())
        {
            if ways.len() == MOST_WAYS_NAMED {
                has_others = true;
                break;
            }
            match self.through(raise, minimum) {
                Some(way) if ways.iter().all(|known| known.text != way.text) => ways.push(way),
                Some(_) => {}
                // Several small raises may add up.
                None => has_others = true,
            }
        }
        let is_score = ways.iter().any(|way| way.topic == Topic::Score && !way.is_internal);
        let mut phrase = one_of(ways)?;
        if has_others && raises.len() > 1 {
            phrase.text += " or an equivalent";
            phrase.alternatives.append(&mut phrase.requires);
        }
        Some(if is_score { phrase } else { phrase.internal() })
    }

    /// What it takes for this raise alone to reach the minimum.
    fn through(self, raise: &Raise<'a>, minimum: i32) -> Option<Phrase> {
        let holder = raise.holder.object;
        let there = Self { owner: holder, file: raise.file, ..self };
        match &raise.formula.expression {
            Expression::Variable { variable } => there.reaching(variable, minimum),
            Expression::Call { call, arguments } if call.eq_ignore_ascii_case("classlevel") => {
                let class = match arguments.first() {
                    Some(Expression::String { string }) if !string.contains('=') => {
                        format!("{} level", &**string)
                    }
                    _ => class_level(holder),
                };
                Some(Phrase::new(Topic::Other, format!("{class} {minimum}")))
            }
            Expression::Number(amount) if amount.value() < f64::from(minimum) => None,
            Expression::Number(_) if !is_shown(holder) => {
                there.all(&raise.conditions()).phrase().or_else(|| there.holding(raise.holder))
            }
            Expression::Number(_) => there.holding(raise.holder),
            _ if minimum == 1 && holder.kind == FileKind::Ability => there.holding(raise.holder),
            _ => None,
        }
    }

    fn holding(self, Holder { object, level }: Holder<'a>) -> Option<Phrase> {
        if !is_shown(object) {
            // An internal ability's name is its author's own, and any other's is likely to be the book's.
            let is_named =
                object.kind == FileKind::Ability && !object.category.eq_ignore_ascii_case("Internal");
            return self
                .source_of_hidden(object)
                .or_else(|| is_named.then(|| Phrase::new(Topic::Ability, name_of(object))));
        }
        let phrase = match object.kind {
            FileKind::Class => {
                Phrase::new(Topic::Other, format!("{} {}", class_level(object), level.unwrap_or(1)))
            }
            FileKind::Domain => Phrase::new(Topic::Other, format!("{} domain", name_of(object))),
            FileKind::Ability => Phrase::new(Topic::Ability, name_of(object)),
            _ => Phrase::new(Topic::Ancestry, name_of(object)),
        };
        Some(phrase.requiring(object.id))
    }

    /// What grants a hidden ability. `None` if many things do, so that its own name says more.
    pub fn source_of_hidden(self, object: &'a Object<'a>) -> Option<Phrase> {
        let grants = self.book.origins.grants(object);
        if grants.len() > MOST_WAYS_NAMED || !self.takes_step() {
            return None;
        }
        let mut ways = Vec::new();
        for grant in grants {
            let there = Self { owner: grant.holder.object, file: grant.at.file, ..self };
            let condition = there.all(&grant.conditions()).phrase();
            ways.push(match condition {
                Some(condition)
                    if !is_shown(grant.holder.object) || grant.holder.object.kind == FileKind::Class =>
                {
                    condition
                }
                _ => there.holding(grant.holder)?,
            });
        }
        one_of(ways)
    }
}

fn one_of(ways: Vec<Phrase>) -> Option<Phrase> {
    Condition::some(1, ways.into_iter().map(|way| Condition::If(way.internal())).collect()).phrase()
}
