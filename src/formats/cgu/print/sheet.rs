//! A character with names in place of numbers, as JSON and as text.

use serde::Serialize;

use crate::formats::cgu::eval::generate::Throw;
use crate::formats::cgu::ir::character::{Character, DUAL_CLASS};
use crate::formats::cgu::ir::descriptions::Description;
use crate::formats::cgu::ir::ids::{Ability, CoinId, ListEntry, SingleClass};
use crate::formats::cgu::ir::tables::{Scores, Tables};
use crate::formats::cgu::link::References;
use crate::formats::cgu::link::names::List;

const LABEL_WIDTH: usize = 12;
/// For the status, in a record that was read only up to the hit points.
const UNKNOWN: &str = "unknown";

#[derive(Debug, Serialize)]
pub(crate) struct Sheet<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
    pub name: &'a str,
    pub player: &'a str,
    pub race: String,
    /// The parts of a multi-class or a dual class are joined by `/`.
    pub class: String,
    alignment: String,
    sex: String,
    /// The highest, or a dual class's current one.
    level: i32,
    classes: Vec<ClassLine<'a>>,
    dual_class: bool,
    abilities: Scores,
    strength_percent: i32,
    dexterity_percent: i32,
    constitution_percent: i32,
    pub hit_points: i32,
    pub age: i32,
    lifespan: i32,
    /// In inches.
    height: i32,
    weight: i32,
    skill: String,
    coins: [i32; 5],
    gold: i32,
    psionics: Option<Psionics>,
    pub status: String,
    god: &'a str,
    home: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rolls: Option<Scores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tries: Option<u32>,
    #[serde(skip)]
    source: (&'a Character, Option<&'a Tables>),
    #[serde(skip)]
    references: References,
}

#[derive(Debug, Serialize)]
struct ClassLine<'a> {
    name: String,
    level: i32,
    experience: i32,
    hit_points: &'a [i32],
}

#[derive(Debug, Serialize)]
struct Psionics {
    strength: i32,
    attack_modes: Vec<String>,
    defence_modes: Vec<String>,
    minor_disciplines: Vec<String>,
    major_disciplines: Vec<String>,
}

impl<'a> Sheet<'a> {
    /// For a character that was just rolled or changed.
    pub fn of(character: &'a Character, tables: Option<&'a Tables>) -> Self {
        Self::linked(character, References::of(character, tables), tables)
    }

    pub fn linked(character: &'a Character, references: References, tables: Option<&'a Tables>) -> Self {
        let Character { person, career } = character;
        let line = |(at, class): (usize, SingleClass)| ClassLine {
            name: List::Classes.name(class.number(), tables),
            level: person.levels[at],
            experience: career.experience[at],
            hit_points: &career.hit_points[at],
        };
        let classes: Vec<ClassLine> = references.singles().into_iter().map(line).collect();
        let name = |list| references.name(list, tables).unwrap_or_else(|| UNKNOWN.to_owned());
        let psionics = (person.psionic_strength > 0).then(|| Psionics {
            strength: person.psionic_strength,
            attack_modes: references.names(List::Attacks, tables),
            defence_modes: references.names(List::Defences, tables),
            minor_disciplines: references.names(List::Minors, tables),
            major_disciplines: references.names(List::Majors, tables),
        });
        let dual_class = &*career.class_type == DUAL_CLASS;
        let class = match (references.whole_class, tables) {
            (Some(whole), Some(tables)) => tables.class_name(whole).to_owned(),
            _ => classes.iter().map(|class| class.name.as_str()).collect::<Vec<_>>().join("/"),
        };
        Self {
            slot: None,
            name: &person.name,
            player: &person.player,
            race: name(List::Races),
            class,
            alignment: name(List::Alignments),
            sex: name(List::Sexes),
            level: if dual_class { person.levels[0] } else { person.levels.into_iter().fold(0, i32::max) },
            classes,
            dual_class,
            abilities: person.abilities,
            strength_percent: person.strength_percent,
            dexterity_percent: person.dexterity_percent,
            constitution_percent: person.constitution_percent,
            hit_points: career.total_hit_points(),
            age: person.age,
            lifespan: person.lifespan,
            height: person.height_feet * 12 + person.height_inches,
            weight: person.weight,
            skill: name(List::Skills),
            coins: career.coins,
            gold: career.coins[1],
            psionics,
            status: name(List::Statuses),
            god: &career.god,
            home: &career.home,
            rolls: None,
            tries: None,
            source: (character, tables),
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

    pub fn lines(&self) -> Vec<String> {
        let (Character { person, career }, tables) = self.source;
        let title =
            format!("{} {} {} {}, {}", self.sex, self.race, self.class, self.levels(), self.alignment);
        let mut lines = vec![if self.name.is_empty() { title } else { format!("{}: {title}", self.name) }];
        let mut add = |label: &str, text: String| {
            if !text.is_empty() {
                lines.push(format!("  {label:LABEL_WIDTH$}{text}"));
            }
        };
        add("Abilities", self.ability_line());
        add("Hit points", self.hit_points.to_string());
        for class in &self.classes {
            let by_level: Vec<String> = class.hit_points.iter().map(i32::to_string).collect();
            add(
                "Class",
                format!(
                    "{} {}, {} XP, hit points {}",
                    class.name,
                    class.level,
                    class.experience,
                    by_level.join(" ")
                ),
            );
        }
        if career.new_experience != 0 {
            add("New XP", career.new_experience.to_string());
        }
        let true_age =
            if person.true_age == self.age { String::new() } else { format!(", truly {}", person.true_age) };
        add("Age", format!("{}{true_age}, of a lifespan of {}", self.age, self.lifespan));
        add("Size", format!("{} ft {} in, {} lb", person.height_feet, person.height_inches, self.weight));
        add("Skill", self.skill.clone());
        let mut coins = Vec::new();
        for coin in CoinId::all().filter(|&coin| self.coins[coin] != 0) {
            coins.push(format!("{} {}", self.coins[coin], List::Coins.name(coin.number(), tables)));
        }
        add("Coins", coins.join(", "));
        if let Some(psionics) = &self.psionics {
            add("Psionics", format!("strength {}", psionics.strength));
            add("Attacks", psionics.attack_modes.join(", "));
            add("Defences", psionics.defence_modes.join(", "));
            add(
                "Disciplines",
                [&psionics.minor_disciplines[..], &psionics.major_disciplines].concat().join(", "),
            );
        }
        for (label, text) in [
            ("Status", self.status.as_str()),
            ("Player", self.player),
            ("God", self.god),
            ("Home", self.home),
        ] {
            add(label, text.to_owned());
        }
        add("Created", format!("{} {}", person.date, person.time).trim().to_owned());
        lines
    }

    fn ability_line(&self) -> String {
        let score = |ability: Ability| {
            let percent = match ability {
                Ability::STR => self.strength_percent,
                Ability::DEX => self.dexterity_percent,
                Ability::CON => self.constitution_percent,
                _ => 0,
            };
            let percent = if percent == 0 { String::new() } else { format!("/{:02}", percent % 100) };
            format!("{} {}{percent}", ability.short(), self.abilities[ability])
        };
        Ability::all().map(score).collect::<Vec<_>>().join("  ")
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
