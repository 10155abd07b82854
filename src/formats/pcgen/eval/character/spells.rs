//! As much of a character's magic as prerequisites ask about. Spell books and spells a day are not worked out.

use super::Character;
use super::roots::HeldClass;
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Object};

impl<'a> HeldClass<'a> {
    /// `None` for a class that casts no spells.
    pub fn spell_type(&self) -> Option<&'a str> {
        let written = self.parts.fact("SpellType").or(self.parts.resolved.text(TagId::SPELLTYPE));
        written.filter(|name| !name.eq_ignore_ascii_case("None"))
    }
}

impl<'a> Character<'a> {
    /// `None` for a class that casts no spells.
    pub(super) fn caster_level(&self, class: &HeldClass) -> Option<f64> {
        let given = self.total(BonusKind::CASTERLEVEL, class.taken.object.key);
        let own = if given == 0.0 { class.levels.len() as f64 } else { given };
        Some(own + self.added_levels(class)?)
    }

    /// Levels that count only for its spells, as a prestige class gives.
    fn added_levels(&self, class: &HeldClass) -> Option<f64> {
        let of_type = self.total(BonusKind::PCLEVEL, &format!("TYPE.{}", class.spell_type()?));
        Some(self.total(BonusKind::PCLEVEL, class.taken.object.key) + of_type)
    }

    /// By the length of the last `CAST` or `KNOWN` that its level reaches.
    pub(super) fn highest_spell_level(&self, class: &HeldClass) -> Option<usize> {
        let level = class.levels.len() as f64 + self.added_levels(class)?;
        let mut highest = None;
        for line in class.taken.object.subordinate_lines() {
            if matches!(line.line.head, Head::Level(own) if f64::from(own.number) <= level) {
                let slots = [TagId::CAST, TagId::KNOWN]
                    .map(|tag| line.value(tag).map_or(0, |value| value.items().len()));
                highest = highest.max(slots[0].max(slots[1]).checked_sub(1));
            }
        }
        highest
    }

    /// An item of PRESPELLCAST: `TYPE=Arcane` or `MEMORIZE=Y`.
    pub(super) fn casts(&self, wanted: &str) -> bool {
        self.roots.classes.iter().any(|class| match wanted.strip_prefix("MEMORIZE=") {
            Some(answer) => {
                (class.parts.resolved.flag(TagId::MEMORIZE) == Some(false)) == answer.starts_with('N')
            }
            None => class
                .spell_type()
                .zip(wanted.get("TYPE=".len()..))
                .is_some_and(|(own, wanted)| own.eq_ignore_ascii_case(wanted)),
        })
    }

    /// Whether it knows a spell of this school, subschool or descriptor at a level that `reaches`. `None` if that
    /// turns on the level of a spell which is on none of its classes' lists.
    pub(super) fn knows_spell_with(
        &self,
        tag: TagId,
        label: &str,
        reaches: &dyn Fn(f64) -> bool,
    ) -> Option<bool> {
        let mut verdict = Some(false);
        for spell in self.world.objects_of(FileKind::Spell) {
            let mut labels = spell
                .fields_tagged(tag)
                .filter_map(FieldRef::value)
                .flat_map(Value::items)
                .filter_map(Value::text);
            if !labels.any(|own| own.eq_ignore_ascii_case(label)) || !self.knows_spell(spell) {
                continue;
            }
            let level = self.roots.classes.iter().filter_map(|class| self.spell_level(class, spell)).max();
            if reaches(level.unwrap_or(0) as f64) {
                return Some(true);
            } else if level.is_none() {
                verdict = None;
            }
        }
        verdict
    }

    /// Whether its file lists the spell, or its race, a domain or a class gives it unasked.
    pub(super) fn knows_spell(&self, spell: &'a Object<'a>) -> bool {
        let names = |at: FieldRef, key: &str| at.names().any(|name| name.eq_ignore_ascii_case(key));
        let is_saved = self
            .build
            .picks
            .is_some_and(|picks| picks.spells.iter().any(|own| own.eq_ignore_ascii_case(spell.key)));
        let is_of_race = self
            .roots
            .race
            .iter()
            .flat_map(|race| race.resolved.tagged(TagId::SPELLS))
            .any(|at| names(at, spell.key));
        let is_of_domain = self.build.domains.iter().any(|domain| {
            domain.object.fields_tagged(TagId::SPELLLEVEL).any(|at| names(at, spell.key))
                || spell.fields_tagged(TagId::DOMAINS).any(|at| names(at, domain.object.key))
        });
        is_saved
            || is_of_race
            || is_of_domain
            || self.roots.classes.iter().any(|class| self.knows_unasked(class, spell))
    }

    fn spell_level(&self, class: &HeldClass<'a>, spell: &'a Object<'a>) -> Option<usize> {
        let own = &class.parts.resolved;
        let other_lists = own.value(TagId::SPELLLIST).map_or(&[][..], |value| value.items_of("lists"));
        let is_own = |list: &str| {
            list.eq_ignore_ascii_case(own.key())
                || other_lists.iter().filter_map(Value::text).any(|other| other.eq_ignore_ascii_case(list))
        };
        let parts = self.game.parts(spell);
        let mut entries =
            parts.resolved.tagged(TagId::CLASSES).filter_map(FieldRef::value).flat_map(Value::items);
        let entry = entries.rfind(|entry| entry.items_of("lists").iter().filter_map(Value::text).any(is_own));
        usize::try_from(entry?.member("level")?.integer()?).ok()
    }

    fn knows_unasked(&self, class: &HeldClass<'a>, spell: &'a Object<'a>) -> bool {
        let Some(level) = self.spell_level(class, spell) else { return false };
        let (own, parts) = (&class.parts.resolved, self.game.parts(spell));
        let allows = |test: &Value| match (test.member("level"), test.text()) {
            (Some(wanted), _) => wanted.integer() == Some(level as i32),
            (_, Some(key)) => key.eq_ignore_ascii_case(spell.key),
            _ => {
                test.items_of("type").iter().filter_map(Value::text).all(|name| parts.resolved.has_type(name))
            }
        };
        let mut rules = own.tagged(TagId::KNOWNSPELLS).filter_map(FieldRef::value).flat_map(Value::items);
        self.highest_spell_level(class) >= Some(level)
            && rules.any(|rule| !rule.items().is_empty() && rule.items().iter().all(allows))
    }
}
