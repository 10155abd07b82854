//! EQMOD: keys of equipment modifiers, each with its choices.

use super::read::{Read, Reader, after};
use crate::formats::pcgen::ir::eqmod::{EqmodChoice, EqmodReference, SpellChoice};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Name, Namespace, Role};
use crate::formats::pcgen::ir::release::Release;
use crate::formats::pcgen::ir::tags::shape::{BARS, Cut, DOTS, Deprecation};
use crate::source::Span;

/// The key and the choices of one `KEY|choice` that a user typed, where a dot is only text.
pub(crate) fn lone_eqmod(text: &str) -> (&str, Vec<EqmodChoice>) {
    let mut reader = Reader::new(text);
    let (key, choices) = reader.split_at_bar(Span::whole(text));
    let choices = choices.and_then(|choices| reader.cut(Cut::Loose(b'|'), choices).ok()).unwrap_or_default();
    (key.of(text), choices.into_iter().map(|choice| reader.eqmod_choice(choice)).collect())
}

impl Reader<'_> {
    /// The value is cut at dots first, so a choice cannot hold one.
    pub(super) fn eqmods(&mut self, span: Span, is_on_item: bool) -> Read<Vec<EqmodReference>> {
        let mut eqmods = Vec::new();
        for part in self.cut(DOTS, span)? {
            let special = if is_on_item { self.special_eqmod(part)? } else { None };
            eqmods.push(match special {
                Some(special) => special,
                None => self.eqmod(part)?,
            });
        }
        Ok(eqmods)
    }

    fn special_eqmod(&mut self, span: Span) -> Read<Option<EqmodReference>> {
        const WEIGHT: &str = "_WEIGHTADD|";
        const DAMAGE: &str = "_DAMAGE|";
        let text = span.of(self.text);
        if text.eq_ignore_ascii_case("NONE") {
            self.deprecate(Deprecation::Advice(Release::V5_16, "leave it out"), span);
            return Ok(Some(EqmodReference::None(text.into())));
        }
        if text.starts_with(DAMAGE) {
            return Ok(Some(EqmodReference::Damage { damage: self.word(after(span, DAMAGE.len()))?.text }));
        }
        if !text.starts_with(WEIGHT) {
            return Ok(None);
        }
        let weight = self.word(after(span, WEIGHT.len()))?;
        let (number, _) = self.split_at_bar(weight.span);
        match number.of(self.text).replace(',', ".").parse::<f64>() {
            Ok(amount) if amount.is_finite() => {
                Ok(Some(EqmodReference::ExtraWeight { extra_weight: weight.text, amount }))
            }
            _ => self.expected("a weight such as `2` or `1,5`", number),
        }
    }

    fn eqmod(&mut self, span: Span) -> Read<EqmodReference> {
        let parts = self.cut(BARS, span)?;
        let (&key, choices) = parts.split_first().unwrap_or((&span, &[]));
        let key = self.name(key, Namespace::Object(FileKind::EquipMod), Role::Requires)?;
        let choices: Vec<_> = choices.iter().map(|&choice| self.eqmod_choice(choice)).collect();
        if &*key == "ADDTYPE" {
            for name in parts.iter().skip(1) {
                self.note(*name, Namespace::Type(FileKind::Equipment), Role::Declares);
            }
        }
        Ok(EqmodReference::Eqmod { key, choices })
    }

    fn eqmod_choice(&mut self, span: Span) -> EqmodChoice {
        let text = span.of(self.text);
        let number = text.rsplit('=').next().and_then(|last| last.parse().ok());
        let spell = text.contains('[').then(|| Box::new(self.spell_choice(span)));
        EqmodChoice { text: text.into(), number, spell }
    }

    fn spell_choice(&mut self, span: Span) -> SpellChoice {
        let mut choice = SpellChoice::default();
        let mut start = span.start;
        for detail in span.of(self.text).split_inclusive(']') {
            let whole = Span::whole(detail).shifted(start);
            start = whole.end;
            let Some((key, value)) = detail.strip_suffix(']').and_then(|detail| detail.split_once('['))
            else {
                continue;
            };
            let value = Name::new(Span::whole(value).shifted(whole.start + key.len() as u32 + 1), self.text);
            let number = value.parse().unwrap_or(0);
            match key {
                "SPELLNAME" if !value.is_empty() => {
                    self.note(value.span, Namespace::Object(FileKind::Spell), Role::Mentions);
                    choice.spell = Some(value);
                }
                "CASTER" if !value.is_empty() => {
                    self.note(value.span, Namespace::Object(FileKind::Class), Role::Mentions);
                    choice.caster = Some(value);
                }
                "SPELLLEVEL" => choice.spell_level = number,
                "CASTERLEVEL" => choice.caster_level = number,
                "CHARGES" => choice.charges = number,
                _ => {}
            }
        }
        choice
    }
}
