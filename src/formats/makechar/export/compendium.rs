//! A genre's entries as its books print them.

use std::path::Path;

use foldhash::HashSet;

use crate::format::compendium::{
    Ability, Citation, Compendium, Creature, Details, Equipment, Head, Id, Licence, Skill, Spell,
};
use crate::formats::makechar::ir::combat::{Damage, DamageKind, Hit, Muscle, Roll};
use crate::formats::makechar::ir::{
    self, Body, Code, Difficulty, Effect, Entry, Flag, Give, Kind, Need, Operation, Reference, SkillDefault,
    value, values,
};
use crate::formats::makechar::link::{Definition, Table};
use crate::formats::makechar::load::{MakeCharModel, Unit};
use crate::source::paths;

/// A data file that no genre among the inputs lists stands for itself.
fn units(model: &MakeCharModel) -> Vec<&Unit> {
    let genres = Vec::from_iter(model.library.input_units().filter(|unit| unit.genre.is_some()));
    let listed = HashSet::from_iter(
        genres.iter().flat_map(|unit| &unit.members).map(|member| &member.file.source.path),
    );
    let alone = model
        .library
        .input_units()
        .filter(|unit| unit.genre.is_none() && !listed.contains(&unit.source.path));
    genres.iter().copied().chain(alone).collect()
}

/// Genres share files, so a line that several load gives one entry.
pub(crate) fn fill(model: &MakeCharModel, root: &Path, compendium: &mut Compendium) {
    let mut ids = Ids::default();
    for unit in units(model) {
        let table = unit.table();
        let new = Vec::from_iter(table.in_force().filter(|(_, definition)| ids.add(definition, root)));
        let writer = Writer { table: &table, ids: &ids };
        for (id, definition) in new {
            let entry = table.resolved(id);
            if let Some(details) = writer.details(definition, &entry) {
                compendium.add(writer.head(definition, &entry, root), details);
            }
        }
    }
    compendium.licences.extend(licences(model));
}

/// A genre names its authors, and has no other notice.
pub(crate) fn licences(model: &MakeCharModel) -> Vec<Licence> {
    let genres = model.library.input_units().filter_map(|unit| unit.genre.as_ref());
    let credited = genres.filter(|genre| !genre.authors.trim().is_empty());
    let licence = |genre: &ir::Genre| Licence {
        book: genre.name.to_string(),
        text: vec![format!("Authors: {}", genre.authors.trim())],
        ..Licence::default()
    };
    credited.map(licence).collect()
}

/// The id of each line that gives an entry.
#[derive(Default)]
struct Ids {
    by_line: foldhash::HashMap<(std::path::PathBuf, u32), Id>,
    taken: HashSet<Id>,
}

impl Ids {
    /// False if it has an id already, or is only part of the genre's bookkeeping.
    fn add(&mut self, definition: &Definition, root: &Path) -> bool {
        let kind = definition.entry.kind();
        if matches!(kind, Kind::Bonus | Kind::Counter | Kind::Modifier | Kind::List)
            || self.of(definition).is_some()
        {
            return false;
        }
        let mut id = format!("makechar:{}:{}", kind.key(), definition.entry.name);
        if !self.taken.insert(id.clone()) {
            id += &format!("@{}", paths::relative(root, &definition.source.path));
        }
        self.by_line.insert((definition.source.path.clone(), definition.line()), id);
        true
    }

    fn of(&self, definition: &Definition) -> Option<Id> {
        self.by_line.get(&(definition.source.path.clone(), definition.line())).cloned()
    }
}

struct Writer<'a> {
    table: &'a Table,
    ids: &'a Ids,
}

impl Writer<'_> {
    fn ids<'r>(&self, references: impl Iterator<Item = &'r Reference>) -> Vec<Id> {
        let (mut ids, mut seen) = (Vec::new(), HashSet::default());
        for target in references.filter_map(|reference| reference.definition.0) {
            if seen.insert(target) {
                ids.extend(self.ids.of(&self.table[target]));
            }
        }
        ids
    }

    fn head(&self, definition: &Definition, entry: &Entry, root: &Path) -> Head {
        let mut head = Head {
            id: self.ids.of(definition).unwrap_or_default(),
            name: entry.name.to_string(),
            description: description(entry),
            types: Vec::from_iter(definition.category.as_deref().map(str::to_owned)),
            source: Citation {
                file: paths::relative(root, &definition.source.path),
                line: definition.line(),
                ..Citation::default()
            },
            ..Head::default()
        };
        let ways = entry.as_skill().map_or(&[][..], |skill| &skill.prerequisites);
        let mut sentences = Vec::new();
        for way in ways {
            let needs = Vec::from_iter(values(way).map(need));
            sentences.push(if ways.len() > 1 && needs.len() > 1 {
                format!("({})", needs.join(", "))
            } else {
                needs.join(", ")
            });
        }
        head.prerequisites = sentences.join(" or ");
        let ids_by_way = Vec::from_iter(
            ways.iter().map(|way| HashSet::from_iter(self.ids(values(way).map(|need| &need.target)))),
        );
        for id in self.ids(ways.iter().flat_map(|way| values(way)).map(|need| &need.target)) {
            if ids_by_way.iter().all(|way| way.contains(&id)) {
                head.requires.push(id);
            } else {
                head.alternatives.push(id);
            }
        }
        head
    }

    fn details(&self, definition: &Definition, entry: &Entry) -> Option<Details> {
        Some(match &entry.body {
            Body::Advantage(own) => self.ability("Advantage", own),
            Body::Disadvantage(own) => self.ability("Disadvantage", own),
            Body::Quirk(own) => self.ability("Quirk", own),
            Body::Skill(own) => Details::Skill(Skill {
                ability: value(&own.difficulty)
                    .and_then(|own| own.attribute.or(own.code.usual_attribute()))
                    .map(|attribute| attribute.spelling().to_owned()),
                untrained: values(&own.defaults).next().is_some(),
                armor_check_penalty: None,
                difficulty: value(&own.difficulty).map(difficulty),
                defaults: values(&own.defaults).map(default).collect(),
            }),
            Body::Spell(own) => Details::Spell(Spell {
                school: definition.category.as_deref().map(str::to_owned),
                difficulty: value(&own.difficulty).map(difficulty),
                ..Spell::default()
            }),
            Body::Equipment(own) => Details::Equipment(equipment(own)),
            Body::Package(own) => {
                let mut template = Creature {
                    points: value(&own.cost).map(|cost| cost.points),
                    traits: self
                        .ids(values(&own.gives).chain(values(&own.equipment)).map(|give| &give.target)),
                    ..Creature::default()
                };
                for effect in values(&own.effects).filter(|effect| effect.operation == Operation::Add) {
                    if let Some(attribute) =
                        ir::Attribute::in_any_case(effect.target.name.trim_end_matches(" Bonus"))
                        && let Some(amount) = effect.amount.whole()
                    {
                        let total =
                            template.ability_modifiers.entry(attribute.spelling().to_owned()).or_default();
                        *total = total.saturating_add(amount);
                    }
                }
                Details::Template(template)
            }
            Body::Bonus | Body::Counter | Body::Modifier { .. } | Body::List { .. } => return None,
        })
    }

    fn ability(&self, category: &str, own: &ir::Trait) -> Details {
        let (cost, levels) = (value(&own.cost), value(&own.levels).copied());
        Details::Ability(Ability {
            category: category.to_owned(),
            repeatable: levels.is_some_and(|levels| levels > 1),
            points: cost.map(|cost| cost.first),
            points_per_level: cost.and_then(|cost| cost.per_level),
            max_level: levels,
            grants: self.ids(values(&own.gives).map(|give| &give.target)),
        })
    }
}

/// Only equipment has words of its own, so the rest is what the entry does.
fn description(entry: &Entry) -> String {
    let mut lines = Vec::new();
    let gives = match &entry.body {
        Body::Equipment(own) => {
            lines.push(own.description.trim().to_owned());
            Vec::new()
        }
        Body::Package(own) => values(&own.gives).chain(values(&own.equipment)).collect(),
        _ => entry.as_trait().map_or(Vec::new(), |own| values(&own.gives).collect()),
    };
    let is_levelled = entry.as_trait().and_then(|own| value(&own.levels)).is_some_and(|&levels| levels > 1);
    let effects = Vec::from_iter(values(entry.effects()).map(effect));
    if !effects.is_empty() {
        lines.push(format!(
            "{}: {}.",
            if is_levelled { "For each level" } else { "Effects" },
            effects.join(", ")
        ));
    }
    if !gives.is_empty() {
        lines.push(format!("Comes with {}.", Vec::from_iter(gives.into_iter().map(give)).join(", ")));
    }
    lines.join("\n").trim().to_owned()
}

fn effect(effect: &Effect) -> String {
    let (name, amount) = (&effect.target.name, effect.amount);
    match effect.operation {
        Operation::Add => format!("{name} {:+}", amount.value()),
        Operation::Multiply => format!("{name} × {amount}"),
        Operation::Divide => format!("{name} ÷ {amount}"),
    }
}

fn give(give: &Give) -> String {
    let name = &give.target.name;
    match (give.level, give.target.kind.0) {
        (None, _) => name.to_string(),
        (Some(level), Some(Kind::Skill | Kind::Spell)) => format!("{name} at its attribute {level:+}"),
        (Some(count), Some(Kind::Equipment)) => format!("{count} × {name}"),
        (Some(level), _) => format!("{name} {level}"),
    }
}

fn need(need: &Need) -> String {
    match need.minimum {
        Some(minimum) => format!("{} {minimum}+", need.target.name),
        None => need.target.name.to_string(),
    }
}

fn default(default: &SkillDefault) -> String {
    match (default.adjustment.modifier, default.adjustment.multiplier) {
        (Some(modifier), _) => format!("{}{modifier:+}", default.target.name),
        (None, Some(multiplier)) => format!("{} × {multiplier}", default.target.name),
        (None, None) => default.target.name.to_string(),
    }
}

fn difficulty(difficulty: &Difficulty) -> String {
    let mut words = match difficulty.code {
        Code::PhysicalEasy => "Physical/Easy",
        Code::PhysicalAverage => "Physical/Average",
        Code::PhysicalHard => "Physical/Hard",
        Code::PhysicalVeryHard => "Physical/Very Hard",
        Code::PhysicalSuper => "Physical/Super",
        Code::MentalEasy => "Mental/Easy",
        Code::MentalAverage => "Mental/Average",
        Code::MentalHard => "Mental/Hard",
        Code::MentalVeryHard => "Mental/Very Hard",
        Code::MentalSuper => "Mental/Super",
        Code::ManeuverAverage => "Maneuver/Average",
        Code::ManeuverHard => "Maneuver/Hard",
        Code::ManeuverFixed => "Maneuver/Special",
        Code::SpecialisationAverage => "Specialisation/Average",
        Code::SpecialisationHard => "Specialisation/Hard",
    }
    .to_owned();
    for flag in values(&difficulty.flags) {
        words += match flag {
            Flag::PerTechLevel => ", by tech level",
            Flag::OptionalSpecialty => ", optional specialty",
            Flag::RequiredSpecialty => ", required specialty",
        };
    }
    words
}

fn equipment(own: &ir::Equipment) -> Equipment {
    let (price, combat) = (value(&own.price), own.combat.0.as_deref());
    let attack = |damage: &Damage| {
        Vec::from_iter([&damage.hit].into_iter().chain(&damage.also).map(hit)).join(" and ")
    };
    let attacks = Vec::from_iter(combat.into_iter().flat_map(|combat| &combat.damage).map(attack));
    let skills = Vec::from_iter(values(&own.skills).map(default));
    Equipment {
        cost: price.map(|price| price.cost),
        weight: price.and_then(|price| price.weight),
        damage: (!attacks.is_empty()).then(|| attacks.join(" or ")),
        properties: if skills.is_empty() {
            Vec::new()
        } else {
            vec![format!("Used with {}", skills.join(" or "))]
        },
        ..Equipment::default()
    }
}

fn hit(hit: &Hit) -> String {
    let (mut words, adds) = match hit.roll {
        Roll::Muscle { base: Muscle::Swing, adds } => ("swing".to_owned(), adds),
        Roll::Muscle { base: Muscle::Thrust, adds } => ("thrust".to_owned(), adds),
        Roll::Dice { dice, sides, adds } => (format!("{dice}d{sides}"), adds),
    };
    if adds.value() != 0.0 {
        words += &format!("{:+}", adds.value());
    }
    if let Some(times) = hit.times {
        words += &format!(" × {times}");
    }
    if let Some(divisor) = hit.armor_divisor {
        words += &format!(" ({divisor})");
    }
    words
        + match hit.kind {
            DamageKind::Cutting => " cutting",
            DamageKind::Impaling => " impaling",
            DamageKind::Crushing => " crushing",
            DamageKind::Fire => " fire",
            DamageKind::Explosive => " explosive",
            DamageKind::Special => " special",
            DamageKind::Other => "",
        }
}
