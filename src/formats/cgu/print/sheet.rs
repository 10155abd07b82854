//! A character with names in place of numbers, as JSON and as text.

use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::cgu::eval::generate::Throw;
use crate::formats::cgu::ir::character::{Career, Character, Person};
use crate::formats::cgu::ir::descriptions::Description;
use crate::formats::cgu::ir::ids::{Ability, CoinId, ListEntry, SingleClass};
use crate::formats::cgu::ir::named::{NamedAbilities, NamedCoins};
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::ir::tables::{Scores, Tables};
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::link::{self, References};

const LABEL_WIDTH: usize = 12;
pub(crate) const UNKNOWN: &str = "unknown";

/// What is not known is null. In a record of an unknown layout, that is everything from the hit points on, and the
/// fields that the known layouts store in different ways.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguSheet")]
pub(crate) struct Sheet<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
    /// The record's layout is unknown, so even the values that are given are a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown_layout: Option<bool>,
    pub name: &'a str,
    pub player: &'a str,
    pub race: String,
    /// The parts of a multi-class or a dual class are joined by `/`.
    pub class: String,
    pub alignment: String,
    pub sex: String,
    /// The highest, or a dual class's current one.
    level: i32,
    pub classes: Vec<ClassLine<'a>>,
    dual_class: Option<bool>,
    abilities: Scores,
    named_abilities: NamedAbilities,
    strength_percent: Option<i32>,
    dexterity_percent: Option<i32>,
    constitution_percent: Option<i32>,
    /// The maximum.
    pub hit_points: Option<i32>,
    /// What the sum of the classes' hit points is divided by, if that is not 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    hit_point_divisor: Option<i32>,
    /// Only a record in CGU's layout has this and the next three.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_hit_points: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armor_class: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movement: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    experience_percentages: Option<[i32; 3]>,
    pub new_experience: Option<i32>,
    pub encumbrance: Option<i32>,
    pub age: i32,
    lifespan: i32,
    /// In inches.
    height: i32,
    weight: i32,
    pub skill: String,
    coins: Option<[i32; 5]>,
    named_coins: Option<NamedCoins>,
    gold: Option<i32>,
    /// Null for a character without psionic strength.
    pub psionics: Option<Psionics>,
    pub status: String,
    pub god: Option<&'a str>,
    pub home: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rolls: Option<Scores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tries: Option<u32>,
    #[serde(skip)]
    pub person: &'a Person,
    #[serde(skip)]
    tables: Option<&'a Tables>,
    #[serde(skip)]
    references: References,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguSheetClass")]
pub(crate) struct ClassLine<'a> {
    pub name: String,
    level: i32,
    pub experience: Option<i32>,
    /// Its part of new experience.
    #[serde(skip_serializing_if = "Option::is_none")]
    experience_percentage: Option<i32>,
    pub hit_points: Option<&'a [i32]>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguSheetPsionics")]
pub(crate) struct Psionics {
    pub strength: i32,
    pub attack_modes: Option<Vec<String>>,
    pub defence_modes: Option<Vec<String>>,
    pub minor_disciplines: Vec<String>,
    pub major_disciplines: Vec<String>,
}

impl<'a> Sheet<'a> {
    /// For a character that was just rolled or changed.
    pub fn of(character: &'a Character, tables: Option<&'a Tables>) -> Self {
        Self::new(&character.person, Some(character), References::of(character, tables), tables)
    }

    /// The main ones, as far as they are known.
    pub fn numbers(&self) -> Vec<(String, f64)> {
        let scores =
            Ability::all().zip(self.abilities).map(|(ability, score)| (ability.short(), Some(score)));
        let others = [
            ("level", Some(self.level)),
            ("hp", self.hit_points),
            ("age", Some(self.age)),
            ("height", Some(self.height)),
            ("weight", Some(self.weight)),
            ("gold", self.gold),
        ];
        scores.chain(others).filter_map(|(name, value)| Some((name.to_owned(), value?.into()))).collect()
    }

    /// `None` for an empty slot.
    pub fn stored(roster: &'a Roster, slot: usize, tables: Option<&'a Tables>) -> Option<Self> {
        Self::linked(roster, slot, link::slot(roster, slot, tables)?, tables)
    }

    pub fn linked(
        roster: &'a Roster,
        slot: usize,
        references: References,
        tables: Option<&'a Tables>,
    ) -> Option<Self> {
        Some(Self::new(roster.person(slot)?, roster.character(slot), references, tables).in_slot(Some(slot)))
    }

    /// `whole` is `None` in an unknown layout.
    fn new(
        person: &'a Person,
        whole: Option<&'a Character>,
        references: References,
        tables: Option<&'a Tables>,
    ) -> Self {
        let career: Option<&Career> = whole.map(|whole| &whole.career);
        let play = career.and_then(|career| career.play.as_ref());
        let line = |(at, class): (usize, SingleClass)| ClassLine {
            name: List::Classes.name(class.number(), tables),
            level: person.levels[at],
            experience: career.map(|career| career.experience[at]),
            experience_percentage: play.map(|play| play.experience_percentages[at]),
            hit_points: career.map(|career| &career.hit_points[at][..]),
        };
        let classes: Vec<ClassLine> = references.singles().into_iter().map(line).collect();
        let name = |list| references.name(list, tables).unwrap_or_else(|| UNKNOWN.to_owned());
        let psionics = (person.psionic_strength > 0).then(|| Psionics {
            strength: person.psionic_strength,
            attack_modes: whole.and(Some(references.names(List::Attacks, tables))),
            defence_modes: whole.and(Some(references.names(List::Defences, tables))),
            minor_disciplines: references.names(List::Minors, tables),
            major_disciplines: references.names(List::Majors, tables),
        });
        let dual_class = whole.map(Character::is_dual_class);
        let highest = classes.iter().map(|class| class.level).max().filter(|_| dual_class != Some(true));
        let divisor = whole.map(|whole| whole.hit_point_divisor(classes.len()));
        Self {
            slot: None,
            unknown_layout: whole.is_none().then_some(true),
            name: &person.name,
            player: &person.player,
            race: name(List::Races),
            class: references.class_name(tables),
            alignment: name(List::Alignments),
            sex: name(List::Sexes),
            level: highest.unwrap_or(person.levels[0]),
            dual_class,
            abilities: person.abilities,
            named_abilities: person.abilities.into(),
            strength_percent: whole.and(Some(person.strength_percent)),
            dexterity_percent: whole.and(Some(person.dexterity_percent)),
            constitution_percent: whole.and(Some(person.constitution_percent)),
            hit_points: whole.and_then(|whole| whole.maximum_hit_points(classes.len())),
            hit_point_divisor: divisor.filter(|&divisor| divisor > 1),
            current_hit_points: play.map(|play| play.current_hit_points),
            armor_class: play.map(|play| play.armor_class),
            movement: play.map(|play| play.movement),
            experience_percentages: play.map(|play| play.experience_percentages),
            new_experience: career.map(|career| career.new_experience),
            encumbrance: career.map(|career| career.encumbrance),
            classes,
            age: person.age,
            lifespan: person.lifespan,
            height: person.height_feet * 12 + person.height_inches,
            weight: person.weight,
            skill: name(List::Skills),
            coins: career.map(|career| career.coins),
            named_coins: career.map(|career| career.coins.into()),
            gold: career.map(|career| career.coins[1]),
            psionics,
            status: name(List::Statuses),
            god: career.map(|career| &*career.god),
            home: career.map(|career| &*career.home),
            rolls: None,
            tries: None,
            person,
            tables,
            references,
        }
    }

    pub fn thrown(self, throw: Throw) -> Self {
        Self { rolls: Some(throw.rolls), tries: Some(throw.tries), ..self }
    }

    pub fn in_slot(self, slot: Option<usize>) -> Self {
        Self { slot, ..self }
    }

    /// Such as "2/2/3".
    pub fn levels(&self) -> String {
        self.classes.iter().map(|class| class.level.to_string()).collect::<Vec<_>>().join("/")
    }

    /// Such as "44", or "37 of 44" for a wounded character.
    pub fn health(&self) -> String {
        let maximum = self.hit_points.map_or(UNKNOWN.to_owned(), |points| points.to_string());
        match self.current_hit_points {
            Some(current) if Some(current) != self.hit_points => format!("{current} of {maximum}"),
            _ => maximum,
        }
    }

    /// Each coin's name and count.
    pub fn purse(&self) -> Vec<(String, i32)> {
        let Some(coins) = self.coins else { return Vec::new() };
        CoinId::all().map(|coin| (List::Coins.name(coin.number(), self.tables), coins[coin])).collect()
    }

    pub fn lines(&self) -> Vec<String> {
        let person = self.person;
        let title =
            format!("{} {} {} {}, {}", self.sex, self.race, self.class, self.levels(), self.alignment);
        let mut lines = vec![if self.name.is_empty() { title } else { format!("{}: {title}", self.name) }];
        let mut add = |label: &str, text: String| {
            if !text.is_empty() {
                lines.push(format!("  {label:LABEL_WIDTH$}{text}"));
            }
        };
        if self.unknown_layout.is_some() {
            add("Layout", "unknown, so these values are a guess and others are left out".to_owned());
        }
        let score = |ability: Ability| format!("{} {}", ability.short(), self.score(ability));
        add("Abilities", Ability::all().map(score).collect::<Vec<_>>().join("  "));
        add("Hit points", self.health());
        if let (Some(armor_class), Some(movement), Some(encumbrance)) =
            (self.armor_class, self.movement, self.encumbrance)
        {
            add("Armor class", armor_class.to_string());
            add("Movement", format!("{movement}, with an encumbrance of {encumbrance}"));
        }
        for class in &self.classes {
            add("Class", self.class_line(class));
        }
        if let Some(points) = self.new_experience.filter(|&points| points != 0) {
            add("New XP", points.to_string());
        }
        let true_age =
            if person.true_age == self.age { String::new() } else { format!(", truly {}", person.true_age) };
        add("Age", format!("{}{true_age}, of a lifespan of {}", self.age, self.lifespan));
        add("Size", format!("{} ft {} in, {} lb", person.height_feet, person.height_inches, self.weight));
        add("Skill", self.skill.clone());
        let mut coins = Vec::new();
        for (name, count) in self.purse() {
            if count != 0 {
                coins.push(format!("{count} {name}"));
            }
        }
        add("Coins", coins.join(", "));
        if let Some(psionics) = &self.psionics {
            add("Psionics", format!("strength {}", psionics.strength));
            add("Attacks", psionics.attack_modes.as_deref().unwrap_or_default().join(", "));
            add("Defences", psionics.defence_modes.as_deref().unwrap_or_default().join(", "));
            add(
                "Disciplines",
                [&psionics.minor_disciplines[..], &psionics.major_disciplines].concat().join(", "),
            );
        }
        for (label, text) in [
            ("Status", self.status.as_str()),
            ("Player", self.player),
            ("God", self.god.unwrap_or_default()),
            ("Home", self.home.unwrap_or_default()),
        ] {
            add(label, text.to_owned());
        }
        add("Created", format!("{} {}", person.date, person.time).trim().to_owned());
        lines
    }

    fn class_line(&self, class: &ClassLine) -> String {
        let mut line = format!("{} {}", class.name, class.level);
        if let Some(experience) = class.experience {
            line += &format!(", {experience} XP");
        }
        if let Some(percent) = class.experience_percentage {
            line += &format!(", gains {percent}%");
        }
        if let Some(points) = class.hit_points {
            let by_level: Vec<String> = points.iter().map(i32::to_string).collect();
            line += &format!(", hit points {}", by_level.join(" "));
        }
        if let Some(divisor) = self.hit_point_divisor {
            line += &format!(", divided by {divisor}");
        }
        line
    }

    /// Such as "15" or "18/76".
    pub fn score(&self, ability: Ability) -> String {
        let percent = match ability {
            Ability::STR => self.strength_percent,
            Ability::DEX => self.dexterity_percent,
            Ability::CON => self.constitution_percent,
            _ => None,
        };
        let score = self.abilities[ability];
        match percent {
            None | Some(0) => score.to_string(),
            Some(100) => format!("{score}/00"),
            Some(percent) => format!("{score}/{percent:02}"),
        }
    }

    /// The texts about the character's race and classes, each after a blank line.
    pub fn descriptions(&self, all: &[&Description]) -> Vec<String> {
        let race = self.references.race().map(ListEntry::Race);
        let classes = self.references.singles().into_iter().map(|(_, class)| ListEntry::Class(class.into()));
        let mut lines = Vec::new();
        for subject in race.into_iter().chain(classes) {
            if let Some(description) = all.iter().find(|description| description.subject == Some(subject)) {
                lines.push(String::new());
                lines.extend(description.lines.iter().map(|line| line.to_string()));
            }
        }
        lines
    }
}
