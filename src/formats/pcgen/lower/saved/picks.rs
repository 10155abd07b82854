//! What each line of a saved character picks, as PCGen's `PCGVer2Parser` reads it.

use std::sync::Arc;

use super::reader::Reader;
use crate::diagnostic::{Quoted, Reporter, Severity};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::saved::{
    Content, Customization, Element, Follower, Nature, Pick, Picks, Ranks, SavedAbility, SavedBonus,
    SavedClass, SavedItem, SavedLevel, SavedLine, SavedSkill, Score, Slot, Version,
};
use crate::formats::pcgen::lower::lone_field;
use crate::formats::pcgen::rules::characters::{BAD_CHARACTER_LINE, UNOPENABLE_CHARACTER};
use crate::source::Span;

const MAX_CLASS_LEVELS: i32 = 1000;

pub(super) fn read(lines: &[SavedLine], reporter: &mut Reporter) -> Picks {
    let mut reader = Reader { text: &reporter.source.text, reporter };
    let mut lines_of_elements = Vec::new();
    for line in lines {
        if let Content::Elements(elements) = &line.content
            && let Some(first) = elements.first()
        {
            lines_of_elements.push((reader.tag(first), first, &elements[..]));
        }
    }
    let uses_temporary_bonuses =
        !lines_of_elements.iter().any(|(tag, first, _)| *tag == "USETEMPMODS" && &*reader.name(first) == "N");
    let mut picks = Picks::default();
    for (tag, first, elements) in lines_of_elements {
        if tag != "TEMPBONUS" || uses_temporary_bonuses {
            reader.line(first, elements, &mut picks);
        }
    }
    // Files of one period list their feats twice, and then the `FEAT` lines count.
    if picks.abilities.iter().any(|ability| ability.pool.is_none() && ability.nature == Nature::Normal) {
        picks
            .abilities
            .retain(|ability| ability.pool.as_deref() != Some("FEAT") || ability.nature != Nature::Normal);
    }
    picks
}

impl Reader<'_, '_> {
    fn line(&mut self, first: &Element, elements: &[Element], picks: &mut Picks) {
        // Of several lines that give one value, the first counts.
        let once = |value: &mut Option<Name>| *value = value.take().or_else(|| self.optional(first));
        match self.tag(first) {
            "GAMEMODE" => once(&mut picks.game_mode),
            "CHARACTERNAME" => once(&mut picks.name),
            "CHARACTERTYPE" => once(&mut picks.character_type),
            "GENDER" => once(&mut picks.gender),
            "HANDED" => once(&mut picks.handedness),
            "REGION" => once(&mut picks.region),
            "DEITY" => once(&mut picks.deity),
            "CALCEQUIPSET" => once(&mut picks.equipment_set),
            "MASTER" => once(&mut picks.master),
            "ALIGN" => _ = picks.alignment.get_or_insert_with(|| self.name(first)),
            "VERSION" => picks.version = self.version(first).unwrap_or_default(),
            "AGE" => picks.age = self.number_at(first.value).unwrap_or_default(),
            "CAMPAIGN" => picks.campaigns.extend(elements.iter().map(|element| self.name(element))),
            "LANGUAGE" => {
                picks.languages.extend(elements.iter().filter_map(|element| self.optional(element)))
            }
            "KIT" => picks.kits.push(self.name(first)),
            "SPELLNAME" => picks.spells.push(self.name(first)),
            "FOLLOWER" => picks.followers.push(Follower {
                name: self.name(first),
                list: self.named(elements, "TYPE"),
                race: self.named(elements, "RACE"),
            }),
            "STAT" => picks.scores.extend(self.score(first, elements)),
            "RACE" => _ = picks.race.get_or_insert_with(|| self.pick(first, elements, "APPLIEDTO")),
            "DOMAIN" if self.optional(first).is_some() => {
                picks.domains.push(self.pick(first, elements, "ASSOCIATEDDATA"));
            }
            "TEMPLATESAPPLIED" => picks.templates.extend(self.template(first)),
            "CLASS" => picks.classes.extend(self.class(first, elements)),
            "CLASSABILITIESLEVEL" => self.level(first, elements, picks),
            "SKILL" => picks.skills.push(self.skill(first, elements)),
            "FEAT" | "VFEAT" | "ABILITY" => self.ability(first, elements, picks),
            "EQUIPNAME" => picks.items.push(self.item(first, elements)),
            "EQUIPSET" => picks.slots.extend(self.slot(first, elements)),
            "TEMPBONUS" => self.temporary_bonuses(first, elements, picks),
            _ => {}
        }
        for added in self.all(elements, "ADD") {
            if self.find(&added.children, "CLASSSKILLS").is_some() {
                picks
                    .class_skills
                    .extend(self.all(&added.children, "CHOICE").iter().map(|choice| self.name(choice)));
            }
        }
    }

    fn version(&mut self, element: &Element) -> Option<Version> {
        let written = self.name(element);
        let version = Version::parse(&written);
        if version.is_none() {
            let message =
                format!("PCGen cannot open the character, because {} is no version", Quoted(&written));
            self.reporter.add(&UNOPENABLE_CHARACTER, written.span, message);
        }
        version
    }

    fn score(&mut self, first: &Element, elements: &[Element]) -> Option<Score> {
        let score = self.required(elements, "SCORE")?;
        Some(Score { stat: self.name(first), score: self.number_at(score.value)? })
    }

    fn pick(&self, key: &Element, elements: &[Element], choice_tag: &str) -> Pick {
        let choices = self.all(elements, choice_tag).into_iter().map(|choice| self.name(choice));
        Pick { key: self.name(key), choices: choices.collect() }
    }

    fn template(&mut self, first: &Element) -> Option<Pick> {
        if first.children.is_empty() {
            return Some(Pick { key: self.optional(first)?, choices: Vec::new() });
        }
        let key = self.required(&first.children, "NAME")?;
        Some(self.pick(key, &first.children, "APPLIEDTO"))
    }

    fn class(&mut self, first: &Element, elements: &[Element]) -> Option<SavedClass> {
        let written = self.required(elements, "LEVEL")?.value;
        let levels = self.number_at(written)?;
        if !(0..=MAX_CLASS_LEVELS).contains(&levels) {
            let message = format!("a class can have from 0 to {MAX_CLASS_LEVELS} levels, not {levels}");
            self.reporter.add(&BAD_CHARACTER_LINE, written, message);
            return None;
        }
        Some(SavedClass { key: self.name(first), subclass: self.named(elements, "SUBCLASS"), levels })
    }

    fn level(&mut self, first: &Element, elements: &[Element], picks: &mut Picks) {
        let Some((class, level)) = self.halves(first.value, '=') else {
            self.reporter.add(&BAD_CHARACTER_LINE, first.value, "expected a class, `=` and a level");
            return;
        };
        let (class, Some(level)) = (self.name_at(class), self.number_at(level)) else { return };
        for saved in self.all(elements, "SAVES").into_iter().flat_map(|saves| &saves.children) {
            picks.bonuses.extend(self.kept_bonus("CLASS", &class, saved));
        }
        let hit_points = self.number(elements, "HITPOINTS").unwrap_or_default();
        let substitution = self.named(elements, "SUBSTITUTIONLEVEL");
        picks.levels.push(SavedLevel { class, level, hit_points, substitution });
    }

    fn skill(&mut self, first: &Element, elements: &[Element]) -> SavedSkill {
        let mut bought = Vec::new();
        for purchase in self.all(elements, "CLASSBOUGHT") {
            if let Some(ranks) = self.required(&purchase.children, "RANKS")
                && let Some(ranks) = self.number_at(ranks.value)
            {
                bought.push(Ranks { class: self.named(&purchase.children, "CLASS"), ranks });
            }
        }
        SavedSkill { key: self.name(first), bought }
    }

    fn ability(&mut self, first: &Element, elements: &[Element], picks: &mut Picks) {
        let (pool, nature, category, key) = match (self.tag(first), elements) {
            ("FEAT", _) => (None, Some(Nature::Normal), None, first),
            ("VFEAT", _) => (None, Some(Nature::Virtual), None, first),
            // PCGen goes by position, since `TYPE` stands twice on the line.
            (_, [pool, nature, category, key, ..]) => {
                (Some(self.name(pool)), Nature::named(&self.name(nature)), Some(self.name(category)), key)
            }
            _ => (None, None, None, first),
        };
        let Some(nature) = nature else {
            let message = "expected `ABILITY:pool|TYPE:nature|CATEGORY:category|KEY:key`";
            self.reporter.add(&BAD_CHARACTER_LINE, first.tag, message);
            return;
        };
        let mut pick = Pick { key: self.name(key), choices: Vec::new() };
        for applied in self.all(elements, "APPLIEDTO") {
            pick.choices
                .extend(self.parts(applied.value, ',').into_iter().map(|choice| self.name_at(choice)));
        }
        for saved in self.all(elements, "SAVE") {
            picks.bonuses.extend(self.kept_bonus("FEAT", &pick.key, saved));
        }
        picks.abilities.push(SavedAbility { pool, category, nature, pick });
    }

    /// `BONUS|…`, which a choice such as `ADD:SPELLCASTER` once gave.
    fn kept_bonus(&mut self, owner_kind: &str, owner: &Name, saved: &Element) -> Option<SavedBonus> {
        let written = self.name(saved);
        let bonus = Name { text: written.strip_prefix("BONUS|")?.into(), span: written.span };
        self.bonus(Name { text: owner_kind.into(), span: owner.span }, owner.clone(), bonus)
    }

    fn temporary_bonuses(&mut self, first: &Element, elements: &[Element], picks: &mut Picks) {
        let Some((kind, owner)) = self.halves(first.value, '=') else { return };
        if self.named(elements, "TBACTIVE").is_some_and(|active| !active.ends_with('Y')) {
            return;
        }
        for bonus in self.all(elements, "TBBONUS") {
            picks.bonuses.extend(self.bonus(self.name_at(kind), self.name_at(owner), self.name(bonus)));
        }
    }

    fn bonus(&mut self, owner_kind: Name, owner: Name, bonus: Name) -> Option<SavedBonus> {
        match lone_field(&format!("BONUS:{}", &*bonus), FileKind::Template) {
            Ok(file) => Some(SavedBonus { owner_kind, owner, bonus, file: Arc::new(file) }),
            Err(reason) => {
                // PCGen logs it, but tells the player nothing.
                self.reporter
                    .add(&BAD_CHARACTER_LINE, bonus.span, format!("PCGen drops this bonus: {reason}"))
                    .with_severity(Severity::Warning);
                None
            }
        }
    }

    fn item(&mut self, first: &Element, elements: &[Element]) -> SavedItem {
        SavedItem {
            name: self.name(first),
            quantity: self.number(elements, "QUANTITY").unwrap_or_default(),
            customization: self
                .find(elements, "CUSTOMIZATION")
                .map(|custom| self.customization(&custom.children)),
        }
    }

    /// Its data has `$` between fields, and `=` in place of the colon.
    fn customization(&mut self, elements: &[Element]) -> Customization {
        let base = self.named(elements, "BASEITEM").unwrap_or_default();
        let mut custom = Customization { base, ..Customization::default() };
        let Some(data) = self.find(elements, "DATA") else { return custom };
        for field in self.parts(data.value, '$') {
            let Some((tag, value)) = self.halves(field, '=') else { continue };
            match tag.of(self.text) {
                "NAME" => custom.name = Some(self.name_at(value)),
                "KEY" => custom.key = Some(self.name_at(value)),
                "SIZE" => custom.size = Some(self.name_at(value)),
                "EQMOD" => custom.eqmods.extend(self.eqmods(value)),
                "ALTEQMOD" => custom.alt_eqmods.extend(self.eqmods(value)),
                "COSTMOD" => custom.extra_cost = self.number_at(value).unwrap_or_default(),
                "WEIGHTMOD" => custom.extra_weight = self.number_at(value).unwrap_or_default(),
                _ => {}
            }
        }
        custom
    }

    fn eqmods(&self, list: Span) -> Vec<Name> {
        let names = self.parts(list, '.').into_iter().map(|part| self.name_at(part));
        names.filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("NONE")).collect()
    }

    fn slot(&mut self, first: &Element, elements: &[Element]) -> Option<Slot> {
        let id = self.required(elements, "ID")?;
        Some(Slot {
            place: self.name(first),
            id: self.name(id),
            item: self.find(elements, "VALUE").map(|item| self.name(item)),
            quantity: self.number(elements, "QUANTITY").unwrap_or(1.0),
        })
    }
}
