//! The TOML file that describes a character.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::diagnostic::{Reporter, Rule, Severity};
use crate::formats::makechar::ir::Kind;
use crate::formats::makechar::rules::examples::{character, data};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&CHARACTER_SYNTAX];

static CHARACTER_SYNTAX: Rule = Rule {
    name: "character-syntax",
    severity: Severity::Error,
    summary: "A character file is not valid TOML, has an unknown key, or names no genre that can be loaded.",
    why: "No sheet can be worked out from it.",
    bad: character!("skill = [\"Rowing\"]\n"),
    good: character!("skills = [\"Rowing\"]\n"),
};

/// Far more than any character has. Prerequisites take time in the square of this.
const MAX_CHOICES: usize = 2000;

/// A value with its place in the file.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(from = "toml::Spanned<T>")]
pub(crate) struct Written<T> {
    pub value: T,
    pub span: Span,
}

impl<T> From<toml::Spanned<T>> for Written<T> {
    fn from(spanned: toml::Spanned<T>) -> Self {
        Self { span: spanned.span().into(), value: spanned.into_inner() }
    }
}

impl<T> Written<T> {
    pub fn new(value: T) -> Self {
        Self { value, span: Span::default() }
    }
}

impl<T> Deref for Written<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CharacterFile {
    /// From the character file's folder. Only a character that is yet to be generated may lack it.
    #[serde(default)]
    pub genre: Written<String>,
    /// Picks a genre from a version 1 index.
    pub genre_name: Option<String>,
    #[serde(default)]
    pub name: String,
    pub points: Option<Written<f64>>,
    pub dollars: Option<Written<f64>>,
    #[serde(default)]
    pub attributes: BTreeMap<String, Written<i32>>,
    #[serde(default)]
    pub packages: Vec<Listed>,
    #[serde(default)]
    pub traits: Vec<Listed>,
    #[serde(default)]
    pub skills: Vec<Listed>,
    #[serde(default)]
    pub spells: Vec<Listed>,
    #[serde(default)]
    pub equipment: Vec<Listed>,
}

pub(crate) type Listed = Written<NameOrChoice>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choice {
    pub name: Written<String>,
    pub level: Option<Written<i32>>,
    pub points: Option<Written<f64>>,
    pub quantity: Option<Written<u32>>,
    pub specialty: Option<Written<String>>,
    pub tl: Option<Written<i32>>,
    #[serde(default)]
    pub modifiers: Vec<Written<String>>,
}

#[derive(Clone, Debug)]
pub(crate) struct NameOrChoice(pub Choice);

impl Listed {
    pub fn choice(&self) -> &Choice {
        &self.value.0
    }

    pub fn name_span(&self) -> Span {
        let span = self.choice().name.span;
        if span.is_empty() { self.span } else { span }
    }
}

impl<'de> Deserialize<'de> for NameOrChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Choice;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a name, or a table with a `name`")
            }

            fn visit_str<E>(self, name: &str) -> Result<Choice, E> {
                Ok(Choice { name: Written::new(name.to_owned()), ..Choice::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Choice, A::Error> {
                Choice::deserialize(MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Packages,
    Traits,
    Skills,
    Spells,
    Equipment,
}

impl Section {
    pub const ALL: [Self; 5] = [Self::Packages, Self::Traits, Self::Skills, Self::Spells, Self::Equipment];

    pub fn key(self) -> &'static str {
        match self {
            Self::Packages => "packages",
            Self::Traits => "traits",
            Self::Skills => "skills",
            Self::Spells => "spells",
            Self::Equipment => "equipment",
        }
    }

    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Self::Packages => &[Kind::Package],
            Self::Traits => &[Kind::Advantage, Kind::Disadvantage, Kind::Quirk],
            Self::Skills => &[Kind::Skill],
            Self::Spells => &[Kind::Spell],
            Self::Equipment => &[Kind::Equipment],
        }
    }

    pub fn of(kind: Kind) -> Option<Self> {
        Self::ALL.into_iter().find(|section| section.kinds().contains(&kind))
    }
}

impl CharacterFile {
    pub fn parse(reporter: &mut Reporter) -> Option<Self> {
        let file: Self = match crate::syntax::toml(&reporter.source.text) {
            Ok(file) => file,
            Err(fault) => {
                reporter.add(&CHARACTER_SYNTAX, fault.span, fault.node);
                return None;
            }
        };
        if let Some(surplus) = Section::ALL.iter().flat_map(|&section| file.list(section)).nth(MAX_CHOICES) {
            let message = format!("a character may list up to {MAX_CHOICES} things");
            reporter.add(&CHARACTER_SYNTAX, surplus.span, message);
            return None;
        }
        Some(file)
    }

    pub fn report_bad_genre(&self, reason: String, reporter: &mut Reporter) {
        reporter.add(&CHARACTER_SYNTAX, self.genre.span, reason);
    }

    pub(super) fn list(&self, section: Section) -> &[Listed] {
        match section {
            Section::Packages => &self.packages,
            Section::Traits => &self.traits,
            Section::Skills => &self.skills,
            Section::Spells => &self.spells,
            Section::Equipment => &self.equipment,
        }
    }

    pub(super) fn list_mut(&mut self, section: Section) -> &mut Vec<Listed> {
        match section {
            Section::Packages => &mut self.packages,
            Section::Traits => &mut self.traits,
            Section::Skills => &mut self.skills,
            Section::Spells => &mut self.spells,
            Section::Equipment => &mut self.equipment,
        }
    }
}

/// Always on one line, and in ASCII control-free form.
pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default().replace('\x7F', "\\u007F")
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut details = Vec::new();
        if let Some(level) = self.level {
            details.push(format!("level = {}", *level));
        }
        if let Some(points) = self.points {
            details.push(format!("points = {}", *points));
        }
        if let Some(quantity) = self.quantity {
            details.push(format!("quantity = {}", *quantity));
        }
        if let Some(specialty) = &self.specialty {
            details.push(format!("specialty = {}", quoted(specialty)));
        }
        if let Some(tl) = self.tl {
            details.push(format!("tl = {}", *tl));
        }
        if !self.modifiers.is_empty() {
            let modifiers: Vec<String> = self.modifiers.iter().map(|modifier| quoted(modifier)).collect();
            details.push(format!("modifiers = [{}]", modifiers.join(", ")));
        }
        if details.is_empty() {
            return out.write_str(&quoted(&self.name));
        }
        write!(out, "{{ name = {}, {} }}", quoted(&self.name), details.join(", "))
    }
}

impl fmt::Display for CharacterFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "genre = {}", quoted(&self.genre))?;
        if let Some(name) = &self.genre_name {
            writeln!(out, "genre_name = {}", quoted(name))?;
        }
        writeln!(out, "name = {}", quoted(&self.name))?;
        for (key, budget) in [("points", self.points), ("dollars", self.dollars)] {
            if let Some(budget) = budget {
                writeln!(out, "{key} = {}", budget.value)?;
            }
        }
        let score = |name| Some(format!("{name} = {}", **self.attributes.get(name)?));
        writeln!(
            out,
            "attributes = {{ {} }}",
            Vec::from_iter(["ST", "DX", "IQ", "HT"].into_iter().filter_map(score)).join(", ")
        )?;
        for section in Section::ALL.into_iter().filter(|&section| !self.list(section).is_empty()) {
            writeln!(out, "{} = [", section.key())?;
            for listed in self.list(section) {
                writeln!(out, "    {},", listed.choice())?;
            }
            writeln!(out, "]")?;
        }
        Ok(())
    }
}
