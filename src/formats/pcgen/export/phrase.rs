//! Prerequisites in words, and how several of them join.

use crate::formats::pcgen::link::ObjectId;

#[derive(Clone, Debug)]
pub(super) enum Condition {
    /// It holds for every reader, as a switch that nothing has turned off does.
    Always,
    Never,
    If(Phrase),
}

/// The order in which the books list prerequisites.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Score,
    Ancestry,
    Ability,
    Skill,
    #[default]
    Other,
    Attack,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Joint {
    #[default]
    None,
    And,
    Or,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Phrase {
    pub text: String,
    pub topic: Topic,
    joint: Joint,
    pub requires: Vec<ObjectId>,
    pub alternatives: Vec<ObjectId>,
    /// It comes from a variable or a hidden ability, and not from anything that the book names.
    pub is_internal: bool,
    /// Data offers it beside the feat that the book names, for those who get the same in another way.
    pub is_substitute: bool,
}

impl Phrase {
    pub fn new(topic: Topic, text: impl Into<String>) -> Self {
        Self { topic, text: text.into(), ..Self::default() }
    }

    pub fn requiring(self, id: ObjectId) -> Self {
        Self { requires: vec![id], ..self }
    }

    pub fn internal(self) -> Self {
        Self { is_internal: true, ..self }
    }

    fn is_printed(&self) -> bool {
        !self.is_internal && !self.is_substitute
    }

    fn enclosed(&self, outer: Joint) -> String {
        // `Str 13, Dodge or Mobility` needs no parentheses.
        if self.joint == Joint::And && outer != Joint::And {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }
}

impl From<Phrase> for Condition {
    fn from(phrase: Phrase) -> Self {
        Self::If(phrase)
    }
}

impl Condition {
    pub fn phrase(self) -> Option<Phrase> {
        match self {
            Self::If(phrase) => Some(phrase),
            _ => None,
        }
    }

    /// Data leaves ways for archetypes and later books to switch things off. No book prints those.
    pub fn negated(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::If(phrase) if phrase.is_internal => Self::Always,
            Self::If(Phrase { text, joint: Joint::None, .. }) => {
                Phrase::new(Topic::Other, format!("not {text}")).into()
            }
            Self::If(Phrase { text, .. }) => Phrase::new(Topic::Other, format!("not ({text})")).into(),
        }
    }

    pub fn all(parts: Vec<Self>) -> Self {
        Self::some(parts.len(), parts)
    }

    /// Needs `count` of the parts. A count that they cannot meet is taken to mean all of them.
    pub fn some(count: usize, parts: Vec<Self>) -> Self {
        let (count, mut phrases, mut given) = (count.min(parts.len()), Vec::new(), 0);
        for part in parts {
            match part {
                Self::Always => given += 1,
                Self::Never => {}
                Self::If(phrase) => phrases.push(phrase),
            }
        }
        let needed = count.saturating_sub(given);
        if needed == 0 {
            return Self::Always;
        } else if needed > phrases.len() {
            return Self::Never;
        }
        let needs_all = needed == phrases.len();
        if needs_all {
            phrases.sort_by_key(|phrase| phrase.topic);
        } else if needed == 1 && phrases.iter().any(Phrase::is_printed) {
            // The rest are the hooks by which class features waive the test.
            phrases.retain(Phrase::is_printed);
        }
        let mut seen = foldhash::HashSet::default();
        phrases.retain(|phrase| seen.insert((phrase.text.to_lowercase(), phrase.requires.clone())));
        Self::If(joined(phrases, if needs_all { None } else { Some(needed) }))
    }
}

/// `needed` is `None` if all are.
fn joined(mut phrases: Vec<Phrase>, needed: Option<usize>) -> Phrase {
    if phrases.len() == 1 {
        return phrases.pop().unwrap_or_default();
    }
    let joint = if needed.is_some() { Joint::Or } else { Joint::And };
    let mut seen = foldhash::HashSet::default();
    let texts = Vec::from_iter(
        phrases.iter().map(|phrase| phrase.enclosed(joint)).filter(|text| seen.insert(text.clone())),
    );
    let mut whole = Phrase {
        text: match needed {
            None => texts.join(", "),
            Some(1) => texts.join(" or "),
            Some(count) => format!("{count} of ({})", texts.join(", ")),
        },
        topic: phrases.iter().map(|phrase| phrase.topic).min().unwrap_or_default(),
        joint,
        is_internal: phrases.iter().all(|phrase| phrase.is_internal),
        is_substitute: phrases.iter().all(|phrase| phrase.is_substitute),
        ..Phrase::default()
    };
    for phrase in phrases {
        whole.alternatives.extend(phrase.alternatives);
        if needed.is_some() { &mut whole.alternatives } else { &mut whole.requires }.extend(phrase.requires);
    }
    whole
}
