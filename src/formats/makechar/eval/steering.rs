//! Random characters around what their player has asked for.

use super::catalog::{Catalog, Entity};
use super::file::{CharacterFile, NameOrChoice, Section, Written};
use super::generate::{Draft, Generator, MOST_DISADVANTAGE_POINTS, MOST_QUIRKS, PATIENCE, choice, is_usable};
use super::needs::UNMET_PREREQUISITE;
use super::plan::{Plan, prerequisite_count};
use super::sheet::{OVER_BUDGET, Sheet};
use super::skills::NO_KNOWN_DEFAULT;
use super::weapons::{Arms, has_word};
use crate::diagnostic::{Diagnostic, Quoted, Severity, suggest};
use crate::dice::Roller;
use crate::format::Refusal;
use crate::formats::makechar::ir::{Attribute, Flag, Kind};

const ATTEMPTS: usize = 40;
/// Each attempt builds on the cheapest of so many plans.
const PLANS_COMPARED: usize = 3;
const SKILLS_FROM_A_CATEGORY: usize = 3;
const SPELLS_FOR_A_MAGE: usize = 4;
/// What is asked for is raised to this level, as far as the points go.
const USEFUL_LEVEL: i32 = 12;

/// What a character must have, beside what its file lists.
#[derive(Default)]
pub(crate) struct Requirements<'a> {
    entities: Vec<&'a Entity>,
    /// The usable entries of each category.
    categories: Vec<Vec<&'a Entity>>,
}

/// Whether generating will mend this fault of a partial character.
pub(crate) fn is_left_to_generator(fault: &Diagnostic) -> bool {
    [UNMET_PREREQUISITE.name, OVER_BUDGET.name].contains(&fault.rule())
        || fault.message().ends_with(NO_KNOWN_DEFAULT)
}

fn unknown<'n>(noun: &str, name: &str, known: impl Iterator<Item = &'n str>) -> Refusal {
    let advice = suggest::closest(name, known).map(|near| format!("; did you mean {}?", Quoted(near)));
    Refusal(format!("the genre has no {noun} {}{}", Quoted(name), advice.unwrap_or_default()))
}

/// The entry with exactly this name, or else with it in another letter case.
fn find<'a>(catalog: &'a Catalog, noun: &str, kinds: &'a [Kind], name: &str) -> Result<&'a Entity, Refusal> {
    let exact = kinds.iter().find_map(|&kind| catalog.named(name, kind));
    let found =
        exact.or_else(|| catalog.of_kinds(kinds).find(|entity| entity.name().eq_ignore_ascii_case(name)));
    found.ok_or_else(|| unknown(noun, name, catalog.of_kinds(kinds).map(Entity::name)))
}

/// Adds a package or a trait to the file, unless it is there.
pub(crate) fn require_listed(
    catalog: &Catalog,
    section: Section,
    name: &str,
    file: &mut CharacterFile,
) -> Result<(), Refusal> {
    let entity = find(catalog, section.key().trim_end_matches('s'), section.kinds(), name)?;
    if !file.list(section).iter().any(|listed| *listed.choice().name == entity.name()) {
        file.list_mut(section).push(Written::new(NameOrChoice(choice(entity))));
    }
    Ok(())
}

impl<'a> Requirements<'a> {
    pub fn add_skill(
        &mut self,
        catalog: &'a Catalog,
        name: &str,
        file: &CharacterFile,
    ) -> Result<(), Refusal> {
        let entity = find(catalog, "skill or spell", &[Kind::Skill, Kind::Spell], name)?;
        let is_listed =
            file.skills.iter().chain(&file.spells).any(|listed| *listed.choice().name == entity.name());
        if entity.has_flag(Flag::RequiredSpecialty) && !is_listed {
            let name = Quoted(entity.name());
            return Err(Refusal(format!(
                "{name} needs a specialty, so list it with one in a file for `--from`"
            )));
        }
        self.entities.push(entity);
        Ok(())
    }

    /// Where several types have a category of this name, skills and spells come first.
    pub fn add_category(&mut self, catalog: &'a Catalog, name: &str) -> Result<(), Refusal> {
        let offered = || catalog.entities.iter().filter(|entity| Section::of(entity.kind()).is_some());
        let mut members: Vec<&Entity> =
            offered().filter(|entity| entity.category.eq_ignore_ascii_case(name)).collect();
        if members.is_empty() {
            return Err(unknown("category", name, offered().map(|entity| &*entity.category)));
        }
        if members.iter().any(|entity| entity.as_skill().is_some()) {
            members.retain(|entity| entity.as_skill().is_some());
        }
        members.retain(|entity| is_usable(entity));
        if members.is_empty() {
            return Err(Refusal(format!(
                "every entry in {} has a mistake or needs a specialty",
                Quoted(name)
            )));
        }
        self.categories.push(members);
        Ok(())
    }

    /// With one entry of each category.
    fn drawn(&self, roller: &mut Roller) -> Vec<&'a Entity> {
        let mut entities = self.entities.clone();
        for members in &self.categories {
            entities.extend(members.get(roller.index(members.len())));
        }
        entities
    }
}

impl<'a> Generator<'a> {
    pub fn generate_steered(
        &self,
        required: &Requirements<'a>,
        roller: &mut Roller,
    ) -> Result<(CharacterFile, Sheet), Refusal> {
        let mut reason = Refusal(String::new());
        for _ in 0..ATTEMPTS {
            match self.attempt_steered(required, roller) {
                Ok(character) => return Ok(character),
                Err(refusal) => reason = refusal,
            }
        }
        Err(Refusal(format!("found no legal character with all that is asked for: {reason}")))
    }

    fn attempt_steered(
        &self,
        required: &Requirements<'a>,
        roller: &mut Roller,
    ) -> Result<(CharacterFile, Sheet), Refusal> {
        let (budget, drawn) = (self.budget(), required.drawn(roller));
        let mut skills = drawn.clone();
        for (section, kind) in [(Section::Skills, Kind::Skill), (Section::Spells, Kind::Spell)] {
            skills.extend(
                self.blank
                    .list(section)
                    .iter()
                    .filter_map(|listed| self.catalog.named(&listed.choice().name, kind)),
            );
        }
        skills.retain(|entity| entity.as_skill().is_some());
        let mut keys = Attribute::ALL.to_vec();
        keys.retain(|&key| {
            skills.iter().any(|skill| skill.difficulty().is_some_and(|own| own.attribute == Some(key)))
        });

        let file = self.cheapest_plan(&drawn, &keys, roller)?;
        let mut draft = Draft::steered(self, roller, file)?;
        draft.take_flaws(budget);
        if draft.spent() > budget {
            return Err(Refusal(format!(
                "it costs {} points with its disadvantages, and may cost {budget}",
                draft.spent()
            )));
        }
        let purse = budget - draft.spent();
        draft.raise_attributes(budget - purse * 0.5, &keys);
        draft.take_advantages(budget - purse * 0.35);
        if !draft.extend(None, budget) {
            return Err(Refusal("no points are left to learn the use of its weapons".to_owned()));
        }
        for skill in &skills {
            draft.raise_to_useful_level(skill, budget - purse * 0.15);
        }
        for members in &required.categories {
            draft.learn_some(members.clone(), SKILLS_FROM_A_CATEGORY, budget - purse * 0.1);
        }
        let spells: Vec<&Entity> =
            self.catalog.of_kinds(&[Kind::Spell]).filter(|spell| is_usable(spell)).collect();
        if draft.is_mage() && !spells.is_empty() && draft.learn_some(spells, SPELLS_FOR_A_MAGE, budget) == 0 {
            return Err(Refusal("it is a mage, and no spell fits the budget".to_owned()));
        }
        draft.learn(budget - purse * 0.05, &skills);
        draft.improve(budget);
        draft.raise_attributes(budget, &keys);
        draft.arm(&skills);
        draft.equip();
        Ok((draft.file, draft.sheet))
    }

    /// Prerequisites at level 12 are dear with a low attribute, so each plan tries other scores for the `keys`.
    fn cheapest_plan(
        &self,
        entities: &[&Entity],
        keys: &[Attribute],
        roller: &mut Roller,
    ) -> Result<CharacterFile, Refusal> {
        let limit = self.budget() + MOST_DISADVANTAGE_POINTS + MOST_QUIRKS as f64;
        let mut best = Err(Refusal(String::new()));
        let mut least = f64::INFINITY;
        for _ in 0..PLANS_COMPARED {
            let raises: Vec<i32> = keys.iter().map(|_| roller.below(6) as i32).collect();
            let mut plan = Plan::new(self, roller, self.start());
            for (&key, by) in keys.iter().zip(raises) {
                plan.raise_attribute(key, by);
            }
            for entity in entities {
                plan.add(entity);
            }
            match plan.settle(limit) {
                Ok(sheet) if sheet.points.value() < least => {
                    (least, best) = (sheet.points.value(), Ok(plan.file))
                }
                Err(refusal) if best.is_err() => best = Err(refusal),
                _ => {}
            }
        }
        best
    }
}

impl<'a> Draft<'a> {
    /// Whatever warnings the plan has were asked for, so they are tolerated.
    fn steered(
        generator: &'a Generator<'a>,
        roller: &'a mut Roller,
        file: CharacterFile,
    ) -> Result<Self, Refusal> {
        let (sheet, faults) = generator.evaluate(&CharacterFile { points: None, ..file.clone() });
        let mut tolerated = sheet.unconfirmed.clone();
        for fault in faults.iter() {
            if fault.severity() == Severity::Error {
                return Err(Refusal(fault.message().to_owned()));
            }
            tolerated.push(fault.message().to_owned());
        }
        Ok(Self { generator, roller, file, sheet, is_steered: true, tolerated })
    }

    /// Adds the entity with all that the character then lacks, if that fits.
    fn extend(&mut self, entity: Option<&Entity>, limit: f64) -> bool {
        let mut plan = Plan::new(self.generator, self.roller, self.file.clone());
        if let Some(entity) = entity {
            plan.add(entity);
        }
        let is_settled = plan.settle(limit).is_ok();
        let planned = plan.file;
        is_settled && self.attempt(|file| *file = planned, |sheet| sheet.points.value() <= limit)
    }

    fn raise_to_useful_level(&mut self, entity: &Entity, limit: f64) {
        let Some(section) = Section::of(entity.kind()) else { return };
        let listed = self.file.list(section).iter().position(|listed| *listed.choice().name == entity.name());
        let Some(index) = listed.filter(|&index| index >= self.generator.blank.list(section).len()) else {
            return;
        };
        while self.sheet.trained_level(entity) < Some(USEFUL_LEVEL) && self.raise_skill(section, index, limit)
        {
        }
    }

    /// Learns until `count` of these are known, and gives how many are.
    fn learn_some(&mut self, mut entities: Vec<&'a Entity>, count: usize, limit: f64) -> usize {
        entities.retain(|entity| entity.as_skill().is_some());
        self.roller.shuffle(&mut entities);
        // If some at random cannot be afforded, the easiest may be.
        if let Some(rest) = entities.get_mut(PATIENCE / 2..) {
            rest.sort_by_key(|entity| prerequisite_count(entity));
        }
        let known =
            |sheet: &Sheet| entities.iter().filter(|entity| sheet.trained_level(entity).is_some()).count();
        for entity in entities.iter().take(2 * PATIENCE) {
            if known(&self.sheet) >= count {
                break;
            }
            if !self.sheet.has(entity) && self.extend(Some(entity), limit) {
                self.raise_to_useful_level(entity, limit.min(self.spent() + 3.0));
            }
        }
        known(&self.sheet)
    }

    fn is_mage(&self) -> bool {
        let is_gift =
            |name: &str| has_word(name, &["magery"]) || name == "Spell Bonus" || name == "Magical Aptitude";
        self.sheet.bonuses.iter().any(|(name, total)| is_gift(name) && total.value() > 0.0)
            || self.sheet.entries.iter().any(|line| line.kind == Kind::Advantage && is_gift(&line.name))
    }

    /// Buys a weapon for each of these skills that has none.
    fn arm(&mut self, skills: &[&Entity]) {
        let equipment = self.shuffled(&[Kind::Equipment]);
        for skill in skills {
            let is_used_with =
                |arms: Arms| arms.skills().iter().any(|own| own.target.definition.0 == Some(skill.id));
            let mut weapons = equipment.clone();
            weapons.retain(|item| Arms::of(item).is_some_and(is_used_with));
            if weapons.iter().any(|weapon| self.sheet.has(weapon)) {
                continue;
            }
            weapons.retain(|weapon| self.sheet.can_use(weapon));
            for weapon in weapons.into_iter().take(PATIENCE) {
                if self.add(weapon, choice(weapon), |sheet| sheet.body.encumbrance <= 1) {
                    break;
                }
            }
        }
    }
}

impl Sheet {
    pub(super) fn has(&self, entity: &Entity) -> bool {
        self.entries.iter().any(|line| line.entity == entity.id)
    }

    /// The level of a trait, or of a skill that is not used at its default.
    pub(super) fn trained_level(&self, entity: &Entity) -> Option<i32> {
        self.entries
            .iter()
            .filter(|line| line.entity == entity.id && !line.at_default)
            .filter_map(|line| line.level)
            .max()
    }

    pub(super) fn is_trained_with(&self, arms: Arms) -> bool {
        arms.skills().iter().any(|skill| {
            let is_known = |id| {
                self.entries.iter().any(|line| line.entity == id && !line.at_default && line.level.is_some())
            };
            skill.target.attribute().is_some() || skill.target.definition.0.is_some_and(is_known)
        })
    }

    pub(super) fn is_strong_enough_for(&self, arms: Arms) -> bool {
        arms.combat.minimum_strength.is_none_or(|least| least.value() <= self.attributes.st.into())
    }

    /// True for what is neither a weapon nor a shield.
    pub(super) fn can_use(&self, item: &Entity) -> bool {
        Arms::of(item).is_none_or(|arms| {
            !arms.needs_skill() || (self.is_trained_with(arms) && self.is_strong_enough_for(arms))
        })
    }
}
