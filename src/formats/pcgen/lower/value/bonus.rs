//! Bonuses.

use super::read::{Read, Reader, after, refuse_missing};
use crate::formats::pcgen::ir::bonus::{Bonus, BonusAmount, BonusTarget, Trailer};
use crate::formats::pcgen::ir::formula::Operand;
use crate::formats::pcgen::ir::name::{Label, Name, Role};
use crate::formats::pcgen::ir::prerequisite::Spelled;
use crate::formats::pcgen::ir::tags::bonus::ITEM;
use crate::formats::pcgen::ir::tags::shape::{COMMAS, Cut, Shape};
use crate::formats::pcgen::ir::tags::{BonusKind, checks};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::syntax::bonus::{self as syntax, Part, PartKind};
use crate::formats::pcgen::syntax::formula::Language;
use crate::source::Span;

const OUTLINE: &str = "targets[|formula][|trailers]";
const EQVAR_OUTLINE: &str = "equipment-variable,…[|items]|formula[|trailers]";

impl Reader<'_> {
    pub(super) fn bonus(&mut self, span: Span) -> Read<Bonus> {
        let text = span.of(self.text);
        self.apply(checks::bonus(text), span)?;
        let syntax::Bonus { level, kind: kind_span, mut parts } = self.balanced(syntax::bonus(text), span)?;
        for part in &mut parts {
            part.span = part.span.shifted(span.start);
        }
        let (written_kind, kind_span) = (kind_span.of(text), kind_span.shifted(span.start));
        let Some(kind) = BonusKind::find(written_kind) else {
            return self.refuse_kind(kind_span, BonusKind::ALL.iter().map(|kind| kind.name()).collect());
        };
        let (targets, mut rest) = match parts.split_first() {
            Some((targets, rest)) if !targets.span.is_empty() || !rest.is_empty() => (targets.span, rest),
            _ if kind == BonusKind::EQVAR => return self.refuse_bare_kind(kind_span, span, EQVAR_OUTLINE),
            _ => return self.refuse_bare_kind(kind_span, span, OUTLINE),
        };
        let mut bonus = Bonus {
            ignored_level: level.and_then(|level| level.of(text).parse().ok()),
            kind,
            written_kind: written_kind.into(),
            targets: Vec::new(),
            items: Vec::new(),
            amount: None,
            trailers: Vec::new(),
            uses_choice: text.contains("%CHOICE"),
        };
        if kind == BonusKind::WEAPONPROF {
            let argument = after(kind_span, kind.name().len());
            self.note_inside(argument, checks::proficiency(argument.of(self.text)), Role::Mentions);
        }
        self.is_in_bonus = true;
        if kind == BonusKind::EQVAR {
            bonus.targets = self.targets(COMMAS, kind.target(), targets)?;
            // Position tells the target `TYPE.x` from the trailer.
            if let [items, third, ..] = rest
                && !self.is_trailer(third)
            {
                bonus.items = self.targets(COMMAS, &ITEM, items.span)?;
                rest = rest.get(1..).unwrap_or_default();
            }
            if rest.is_empty() {
                return refuse_missing(Span::new(targets.start, span.end), "formula", EQVAR_OUTLINE);
            }
        } else {
            self.apply(checks::has_a_target(targets.of(self.text)), targets)?;
            bonus.targets = match kind {
                BonusKind::ITEMCOST => self.item_types(targets)?,
                _ => self.targets(Cut::Loose(b','), kind.target(), targets)?,
            };
        }
        // A choice such as `STR=+2` supplies both the target and the amount.
        let is_amount_chosen =
            text.starts_with("STAT|%CHOICE|TYPE") || text.starts_with("SKILL|%CHOICE|TYPE");
        if !is_amount_chosen && let Some((amount, trailers)) = rest.split_first() {
            bonus.amount = Some(self.amount(amount.span)?);
            if kind == BonusKind::VAR {
                self.apply(checks::circle(targets.of(self.text), amount.span.of(self.text)), amount.span)?;
            }
            rest = trailers;
        }
        bonus.trailers = self.trailers(rest)?;
        Ok(bonus)
    }

    pub(super) fn bonus_amount(&mut self, span: Span) -> Read<BonusAmount> {
        let mut parsed = self.balanced(syntax::amount(span.of(self.text)), span)?;
        for part in &mut parsed.trailers {
            part.span = part.span.shifted(span.start);
        }
        let formula = self.amount(parsed.amount.shifted(span.start))?;
        Ok(BonusAmount { formula, trailers: self.trailers(&parsed.trailers)? })
    }

    fn targets(&mut self, how: Cut, shape: &Shape, span: Span) -> Read<Vec<BonusTarget>> {
        let parts = self.cut(how, span)?;
        let mut targets = Vec::with_capacity(parts.len());
        for part in parts {
            let value = self.read(shape, part)?;
            targets.push(target(value).unwrap_or_else(|| BonusTarget::Name(Name::new(part, self.text))));
        }
        Ok(targets)
    }

    fn item_types(&mut self, span: Span) -> Read<Vec<BonusTarget>> {
        let mut targets = Vec::new();
        for part in self.cut(Cut::Loose(b','), span)? {
            let meaning = self.tested_types(None, self.argument(part, "TYPE").unwrap_or(part))?;
            targets.push(BonusTarget::ItemTypes(Spelled { text: part.of(self.text).into(), meaning }));
        }
        Ok(targets)
    }

    fn amount(&mut self, span: Span) -> Read<Operand> {
        let text = span.of(self.text);
        self.apply(checks::bonus_value(text), span)?;
        if checks::is_bonus_type(text) {
            return Ok(Operand::Missing(text.into()));
        }
        Ok(Operand::Formula(self.formula(span, Language::Old)?))
    }

    fn is_trailer(&self, part: &Part) -> bool {
        match part.kind {
            PartKind::Type => true,
            PartKind::Prerequisite => part.span.of(self.text).contains(':'),
            PartKind::Text => false,
        }
    }

    fn trailers(&mut self, parts: &[Part]) -> Read<Vec<Trailer>> {
        let mut trailers = Vec::with_capacity(parts.len());
        for part in parts {
            let text = part.span.of(self.text);
            trailers.push(if part.kind == PartKind::Type {
                let name = after(part.span, "TYPE=".len()).of(self.text);
                self.declare_each(Label::BonusType, name.split('.').next());
                Trailer::Type { name: name.into() }
            } else if self.is_trailer(part) {
                Trailer::Prerequisite(self.prerequisite(part.span)?)
            } else {
                self.apply(checks::dropped_trailer(text), part.span)?;
                Trailer::Dropped(text.into())
            });
        }
        Ok(trailers)
    }
}

/// From what the table's shape for the target has read.
fn target(value: Value) -> Option<BonusTarget> {
    let (key, inner) = match value {
        Value::Text(name) => return Some(BonusTarget::Name(name)),
        Value::Record(mut members) => members.pop()?,
        _ => return None,
    };
    let names = || inner.items().iter().filter_map(Value::name).cloned().collect();
    Some(match key {
        "type" => BonusTarget::Type(names()),
        "eqmod_type" => BonusTarget::EqmodType(names()),
        "stat" => BonusTarget::Stat(inner.name()?.clone()),
        "base" => BonusTarget::Base(inner.name()?.clone()),
        "class" => BonusTarget::Class(inner.name()?.clone()),
        "level" => BonusTarget::Level(inner.name()?.clone()),
        _ => return None,
    })
}
