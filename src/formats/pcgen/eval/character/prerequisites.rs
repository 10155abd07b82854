//! The prerequisites that only a whole character can answer. Each gives `None` for what lorec cannot work out.

use std::rc::Rc;

use super::Character;
use super::gear::Location;
use super::holdings::Role;
use super::numbers::Quantity;
use super::roots::HeldClass;
use crate::formats::pcgen::eval::Appraisal;
use crate::formats::pcgen::eval::parts::Parts;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::prerequisite::{
    Comparison, FactTest, Item, ItemList, ItemTrait, Prerequisite, Subject, Test,
};
use crate::formats::pcgen::ir::tags::checks::argument;
use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::Object;

impl<'a> Character<'a> {
    /// Without its `!`.
    pub(in crate::formats::pcgen::eval) fn holds(&self, prerequisite: &Prerequisite) -> Option<bool> {
        let comparison = prerequisite.comparison.unwrap_or(Comparison::AtLeast);
        let compare = |own: f64, wanted: f64| Some(comparison.holds(own as f32, wanted as f32));
        self.without_steps(|| match (prerequisite.tag, &prerequisite.test) {
            (TagId::PRETEXT, _) => Some(true),
            (TagId::PRELEVELMAX, Test::Number(most)) => Some(self.total_levels() <= *most),
            (tag, Test::Number(wanted)) => compare(self.tested_number(tag)?, (*wanted).into()),
            (tag @ (TagId::PRESIZE | TagId::PREBASESIZE), Test::One(size)) => {
                // PCGen reads only the first letter.
                let is_meant =
                    |own: &&Object| size.get(..1).is_some_and(|key| key.eq_ignore_ascii_case(own.key));
                let own = if tag == TagId::PRESIZE { self.read(&Quantity::Size) } else { self.base_size() };
                compare(own, self.game.sizes.iter().position(is_meant)? as f64)
            }
            (TagId::PREGENDER, Test::One(wanted)) => {
                Some(self.build.picks?.gender.as_ref().is_some_and(|own| own.starts_with(&**wanted)))
            }
            (TagId::PREREGION, Test::One(wanted)) => {
                let given = self
                    .held
                    .of_creature(TagId::REGION)
                    .next_back()
                    .and_then(|(_, field)| field.value.text());
                let own = self.build.picks.and_then(|picks| picks.region.as_deref()).or(given);
                Some(own.is_some_and(|own| starts_in_any_case(own, wanted)))
            }
            (tag, Test::Bounds(bounds)) => {
                let own = self.tested_number(tag)? as i32;
                Some(bounds.iter().all(|limit| match &*limit.bound.to_ascii_uppercase() {
                    "MIN" => own >= limit.value,
                    "MAX" => own <= limit.value,
                    _ => true,
                }))
            }
            (tag @ (TagId::PREALIGN | TagId::PREDEITYALIGN), Test::AnyOf(all)) => {
                Some(self.has_alignment(tag, all))
            }
            (TagId::PRESPELLCAST, Test::AnyOf(all)) => {
                Some(all.iter().filter_map(subject_text).any(|wanted| self.casts(wanted)))
            }
            (TagId::PRESPELLBOOK, Test::One(wanted)) => {
                let has_book = |class: &HeldClass| class.parts.resolved.flag(TagId::SPELLBOOK) == Some(true);
                Some(self.roots.classes.iter().any(|class| has_book(class) == wanted.starts_with(['Y', 'y'])))
            }
            (_, Test::SkillTotal(terms)) => {
                let mut total = 0.0;
                for term in terms {
                    total += self
                        .skills_meant_by(&term.item)
                        .map(|skill| self.read(&Quantity::Ranks(skill)).trunc())
                        .sum::<f64>();
                }
                compare(total, terms.last()?.total?.into())
            }
            (tag, Test::Facts(test)) => self.has_facts(tag, test),
            (tag, Test::Items(list)) => self.has_items(tag, list, comparison),
            _ => None,
        })
    }

    fn tested_number(&self, tag: TagId) -> Option<f64> {
        Some(match tag {
            TagId::PRELEVEL => self.total_levels().into(),
            TagId::PREPCLEVEL => (self.total_levels() - self.hit_dice()).into(),
            TagId::PREHD | TagId::PREHDSILENT => self.hit_dice().into(),
            TagId::PREATT => self.read(&Quantity::BaseAttack),
            TagId::PRETOTALAB => self.read(&Quantity::BaseAttack) + self.total(BonusKind::COMBAT, "EPICAB"),
            TagId::PREHP => self.read(&Quantity::HitPoints),
            TagId::PREHANDS => self.creature_number(TagId::HANDS, 2.0),
            TagId::PRELEGS => self.creature_number(TagId::LEGS, 2.0),
            TagId::PREREACH => self.reach(),
            TagId::PRESR => self.spell_resistance(false),
            _ => return None,
        })
    }

    fn has_alignment(&self, tag: TagId, wanted: &[Subject]) -> bool {
        let of_deity = self.build.deity.and_then(|deity| self.game.parts(deity).resolved.text(TagId::ALIGN));
        let own = if tag == TagId::PREALIGN { self.build.alignment.map(|own| own.key) } else { of_deity };
        let is_own = |subject: &Subject| {
            let name = subject_text(subject).unwrap_or_default();
            let name = if name.eq_ignore_ascii_case("Deity") { of_deity } else { Some(name) };
            own.zip(name).is_some_and(|(own, name)| own.eq_ignore_ascii_case(name))
        };
        let feature = self.game.mode_fields(Context::CodeControl, TagId::ALIGNMENTFEATURE).next_back();
        let has_alignments =
            feature.is_some_and(|at| at.file.text(at.field.value()).starts_with(['Y', 'y', 'T', 't']));
        !has_alignments || wanted.iter().any(is_own)
    }

    fn has_facts(&self, tag: TagId, test: &FactTest) -> Option<bool> {
        let kind = match &*test.on.to_ascii_uppercase() {
            "ABILITIES" => FileKind::Ability,
            "TEMPLATES" => FileKind::Template,
            "RACE" => FileKind::Race,
            "DEITY" => FileKind::Deity,
            "DOMAINS" => FileKind::Domain,
            "CLASSES" => FileKind::Class,
            "ALIGNMENT" => FileKind::Alignment,
            _ => return None,
        };
        // PCGen reads `YES` and `True` as one value.
        let is_same = |own: &str, wanted: &str| {
            let is_any = |words: &[&str]| {
                [own, wanted].iter().all(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
            };
            own.eq_ignore_ascii_case(wanted) || is_any(&["Y", "YES", "TRUE"]) || is_any(&["N", "NO", "FALSE"])
        };
        let mut met = 0;
        for holder in self
            .held
            .with_facts()
            .filter(|holder| holder.parts.resolved.object.is_some_and(|own| own.kind == kind))
        {
            for wanted in &test.facts {
                let matches = if tag == TagId::PREFACT {
                    holder.parts.fact(&wanted.fact).is_some_and(|own| is_same(own, &wanted.value))
                } else {
                    fact_set(&holder.parts, &wanted.fact).any(|own| is_same(own, &wanted.value))
                };
                met += i32::from(matches);
            }
        }
        Some(met >= test.count)
    }

    /// An item without a minimum takes the one before it, or else the first after it.
    fn has_items(&self, tag: TagId, list: &ItemList, comparison: Comparison) -> Option<bool> {
        let minimum_of =
            |item: &Item| if let Item::AtLeast { minimum, .. } = item { Some(*minimum) } else { None };
        let mut minimum = list.items.iter().find_map(minimum_of).unwrap_or(1);
        let (mut met, mut needed) = (0, i64::from(list.count));
        for item in &list.items {
            minimum = minimum_of(item).unwrap_or(minimum);
            let reaches = |own: f64| comparison.holds(own as f32, minimum as f32);
            match item.subject() {
                Subject::CheckMultiples => {}
                Subject::Without { item } => {
                    met += usize::from(self.matches(tag, item, &reaches, comparison)? == 0);
                    needed += 1;
                }
                subject if tag == TagId::PRECLASSLEVELMAX => {
                    met += usize::from(
                        self.matches(TagId::PRECLASS, subject, &|own| own > minimum.into(), comparison)? == 0,
                    );
                }
                subject => met += self.matches(tag, subject, &reaches, comparison)?,
            }
        }
        Some(met as i64 >= needed)
    }

    /// How many of the character's things an item of a list describes.
    fn matches(
        &self,
        tag: TagId,
        subject: &Subject,
        reaches: &dyn Fn(f64) -> bool,
        comparison: Comparison,
    ) -> Option<usize> {
        let text = subject_text(subject).unwrap_or_default();
        let number = |kind, quantity: fn(&'a Object<'a>) -> Quantity<'a>| {
            self.game.find(kind, text).is_some_and(|object| reaches(self.read(&quantity(object))))
        };
        let count = |objects: &mut dyn Iterator<Item = &'a Object<'a>>| {
            Some(objects.filter(|object| self.describes(subject, &self.game.parts(object))).count())
        };
        let is_met = match tag {
            TagId::PRESTAT => number(FileKind::Stat, Quantity::Score),
            TagId::PRECHECK => number(FileKind::Save, Quantity::Save),
            TagId::PRECHECKBASE => number(FileKind::Save, Quantity::BaseSave),
            TagId::PRECLASS => return self.classes_matched(subject, reaches),
            TagId::PRESKILL => {
                return Some(
                    self.skills_meant_by(subject)
                        .filter(|skill| reaches(self.read(&Quantity::Ranks(skill)).trunc()))
                        .count(),
                );
            }
            TagId::PRECSKILL => {
                return count(
                    &mut self.world.objects_of(FileKind::Skill).filter(|skill| self.is_class_skill(skill)),
                );
            }
            TagId::PREDOMAIN => return count(&mut self.build.domains.iter().map(|domain| domain.object)),
            TagId::PRETEMPLATE => {
                return count(
                    &mut self.held.with_role(Role::Template).filter_map(|own| own.parts.resolved.object),
                );
            }
            TagId::PRELANG => {
                return count(
                    &mut self
                        .build
                        .picks?
                        .languages
                        .iter()
                        .filter_map(|name| self.game.find(FileKind::Language, name)),
                );
            }
            TagId::PREKIT => {
                return count(
                    &mut self.build.picks?.kits.iter().filter_map(|name| self.game.find(FileKind::Kit, name)),
                );
            }
            TagId::PRERACE => self.is_of_race(subject),
            TagId::PREDEITY => self.has_deity(subject),
            TagId::PREDEITYDOMAIN => self.build.deity.is_some_and(|deity| {
                deity
                    .fields_tagged(TagId::DOMAINS)
                    .flat_map(|at| at.names())
                    .any(|own| own.eq_ignore_ascii_case(text))
            }),
            TagId::PRESUBCLASS => self
                .build
                .classes
                .iter()
                .filter_map(|class| class.subclass)
                .any(|own| own.eq_ignore_ascii_case(text)),
            TagId::PRESPELL => {
                self.game.find(FileKind::Spell, text).is_some_and(|spell| self.knows_spell(spell))
            }
            TagId::PRESPELLTYPE => {
                let is_meant = |own: &str| text.eq_ignore_ascii_case("ANY") || own.eq_ignore_ascii_case(text);
                let classes =
                    self.roots.classes.iter().filter(|class| class.spell_type().is_some_and(is_meant));
                let highest = classes.filter_map(|class| self.highest_spell_level(class)).max();
                highest.is_some_and(|level| reaches(level as f64))
            }
            TagId::PRESPELLSCHOOL => self.knows_spell_with(TagId::SCHOOL, text, reaches)?,
            TagId::PRESPELLSCHOOLSUB => self.knows_spell_with(TagId::SUBSCHOOL, text, reaches)?,
            TagId::PRESPELLDESCRIPTOR => self.knows_spell_with(TagId::DESCRIPTOR, text, reaches)?,
            TagId::PREVISION => match text.strip_suffix("=ANY") {
                Some(sense) => self.range_of_sense(sense).is_some(),
                None => reaches(self.range_of_sense(text).unwrap_or(0.0)),
            },
            TagId::PREDR => {
                let (bypass, least) = text.split_once(['=', '.']).unwrap_or((text, "0"));
                self.damage_reduction(bypass) >= least.parse().ok()?
            }
            TagId::PREWEAPONPROF => {
                let is_meant = |weapon: &&'a Object<'a>| match text {
                    "DEITYWEAPON" => self.deity_weapons().any(|key| key.eq_ignore_ascii_case(weapon.key)),
                    _ => self.describes(subject, &self.game.parts(weapon)),
                };
                let weapons = self.world.objects_of(FileKind::WeaponProf).filter(is_meant);
                return Some(weapons.filter(|weapon| self.has_weapon_proficiency(weapon)).count());
            }
            TagId::PREPROFWITHARMOR | TagId::PREPROFWITHSHIELD => {
                let kind = if tag == TagId::PREPROFWITHARMOR { "ARMORPROF" } else { "SHIELDPROF" };
                let has_type =
                    |name: &str| argument(text, "TYPE").is_some_and(|own| own.eq_ignore_ascii_case(name));
                self.has_proficiency(kind, &|given| given.covers(text, &has_type))
            }
            TagId::PRERULE => self.game.has_rule(text),
            TagId::PREMOVE => self
                .base_speeds()
                .iter()
                .any(|(name, speed, _)| name.eq_ignore_ascii_case(text) && reaches(*speed)),
            TagId::PRECHARACTERTYPE => self
                .build
                .picks
                .and_then(|picks| picks.character_type.as_deref())
                .unwrap_or("PC")
                .eq_ignore_ascii_case(text),
            TagId::PREAGESET => {
                let named = self.roots.age_sets.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
                comparison
                    .holds(self.roots.age_set as f32, text.parse().ok().or(named.map(|set| set.0))? as f32)
            }
            TagId::PRETYPE => self.is_of_type(subject)?,
            TagId::PREARMORTYPE => {
                let mut armor = self.equipped().filter(|gear| gear.has_type("Armor"));
                armor.any(|gear| match (argument(text, "TYPE"), text.split_once('%')) {
                    (Some(types), _) => types.split('.').all(|name| gear.has_type(name)),
                    _ if text.contains("LIST") => self.can_wear(gear),
                    (None, Some((start, _))) => starts_in_any_case(gear.item.name, start),
                    (None, None) => gear.item.name.eq_ignore_ascii_case(text),
                })
            }
            TagId::PRECAMPAIGN => {
                let Subject::Campaign(test) = subject else { return None };
                let (unit, test) = (self.world.unit, &test.meaning);
                let campaigns = if test.searches_includes { &unit.parts } else { &unit.campaigns };
                return Some(campaigns.iter().filter(|campaign| campaign.is_meant_by(test)).count());
            }
            _ => return None,
        };
        Some(is_met.into())
    }

    /// By key, pattern or type, also through what it serves as.
    fn describes(&self, subject: &Subject, parts: &Parts<'a>) -> bool {
        let is_meant = |parts: &Parts| match subject {
            Subject::Type(types) => parts.resolved.has_types(types),
            Subject::Pattern(start) => starts_in_any_case(parts.resolved.key(), &start.meaning),
            _ => subject_text(subject).is_some_and(|key| {
                key.eq_ignore_ascii_case("ANY") || key.eq_ignore_ascii_case(parts.resolved.key())
            }),
        };
        is_meant(parts) || parts.serves_as.iter().any(|other| is_meant(&self.game.parts(other)))
    }

    fn skills_meant_by(&self, subject: &Subject) -> impl Iterator<Item = &'a Object<'a>> {
        let held =
            self.held.with_role(Role::Skill).filter(move |skill| self.describes(subject, &skill.parts));
        held.filter_map(|skill| skill.parts.resolved.object)
    }

    fn classes_matched(&self, subject: &Subject, reaches: &dyn Fn(f64) -> bool) -> Option<usize> {
        let text = subject_text(subject).unwrap_or_default();
        let mut met = 0;
        for class in &self.roots.classes {
            let level = if !starts_in_any_case(text, "SPELLCASTER") {
                self.describes(subject, &class.parts).then_some(class.levels.len() as f64)
            } else if argument(text, "SPELLCASTER")
                .is_none_or(|wanted| class.spell_type().is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
            {
                self.caster_level(class)
            } else {
                None
            };
            met += usize::from(level.is_some_and(reaches));
        }
        Some(met)
    }

    pub(super) fn race_subtypes(&self) -> Vec<&'a str> {
        let mut subtypes = Vec::new();
        for item in self.held.of_creature(TagId::RACESUBTYPE).flat_map(|(_, field)| field.value.items()) {
            let name =
                item.member("remove").or(item.member("clear")).unwrap_or(item).text().unwrap_or_default();
            subtypes.retain(|own: &&str| !own.eq_ignore_ascii_case(name));
            subtypes.extend(item.text());
        }
        subtypes
    }

    fn is_of_race(&self, subject: &Subject) -> bool {
        let Some(race) = &self.roots.race else { return false };
        let text = subject_text(subject).unwrap_or_default();
        let served: Vec<Rc<Parts>> = race.serves_as.iter().map(|other| self.game.parts(other)).collect();
        let of_served = |tag| served.iter().flat_map(move |other| other.tagged(tag));
        if let Some(wanted) = argument(text, "RACETYPE") {
            let own = self.held.of_creature(TagId::RACETYPE).next_back().map(|(_, field)| field);
            let mut names =
                own.into_iter().chain(of_served(TagId::RACETYPE)).filter_map(|field| field.value.text());
            names.any(|own| own.eq_ignore_ascii_case(wanted))
        } else if let Some(wanted) = argument(text, "RACESUBTYPE") {
            let others =
                of_served(TagId::RACESUBTYPE).flat_map(|field| field.value.items()).filter_map(Value::text);
            self.race_subtypes().into_iter().chain(others).any(|own| own.eq_ignore_ascii_case(wanted))
        } else {
            self.describes(subject, race)
        }
    }

    fn has_deity(&self, subject: &Subject) -> bool {
        let text = subject_text(subject).unwrap_or_default().to_ascii_uppercase();
        let Some(deity) = self.build.deity.map(|deity| self.game.parts(deity)) else {
            return matches!(&*text, "N" | "NO");
        };
        match text.strip_prefix("PANTHEON.") {
            Some(wanted) => fact_set(&deity, "Pantheon").any(|own| own.eq_ignore_ascii_case(wanted)),
            None => matches!(&*text, "Y" | "YES") || self.describes(subject, &deity),
        }
    }

    /// Outside an item, PRETYPE compares with the whole list of types of the race or of a template.
    fn is_of_type(&self, subject: &Subject) -> Option<bool> {
        let Subject::Trait(test) = subject else { return Some(false) };
        let (meaning, is_wanted) = match &test.meaning {
            ItemTrait::Without(absent) => (&**absent, false),
            meaning => (meaning, true),
        };
        let ItemTrait::Types(types) = meaning else { return Some(!is_wanted) };
        let mut holders = self.held.with_role(Role::Race).chain(self.held.with_role(Role::Template));
        let has_them = holders
            .any(|own| own.parts.resolved.types.len() == types.len() && own.parts.resolved.has_types(types));
        Some(has_them == is_wanted)
    }

    /// How many items of its equipment set a PREITEM, or a kind of PREEQUIP, looks at and `is_meant` accepts.
    pub(in crate::formats::pcgen::eval) fn items_matched(
        &self,
        tag: TagId,
        is_meant: &dyn Fn(&Appraisal) -> bool,
    ) -> usize {
        let looks_at = |location, is_equipped| match tag {
            TagId::PREEQUIP => is_equipped,
            TagId::PREEQUIPBOTH => location == Location::EquippedBoth,
            TagId::PREEQUIPPRIMARY => location == Location::EquippedPrimary,
            TagId::PREEQUIPSECONDARY => location == Location::EquippedSecondary,
            TagId::PREEQUIPTWOWEAPON => location == Location::EquippedTwoHands,
            _ => true,
        };
        let gear = self.held.gear.iter().filter(|gear| looks_at(gear.location, gear.is_equipped));
        gear.filter(|gear| self.appraise(gear, is_meant)).count()
    }
}

fn subject_text(subject: &Subject) -> Option<&str> {
    match subject {
        Subject::Key(key) => Some(key),
        Subject::Word(word) => Some(word),
        _ => None,
    }
}

fn fact_set<'a>(parts: &Parts<'a>, name: &str) -> impl Iterator<Item = &'a str> {
    parts.facts(TagId::FACTSET, name).flat_map(|set| set.items_of("values")).filter_map(Value::text)
}
