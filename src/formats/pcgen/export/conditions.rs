//! Each kind of prerequisite in words.

use std::cell::Cell;

use super::book::{Book, is_shown, name_of};
use super::phrase::{Condition, Phrase, Topic};
use super::terms::{Term, abbreviation, spaced};
use super::text::decoded;
use crate::formats::pcgen::ir::formula::{Expression, Operand};
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::prerequisite::{
    Bound, Comparison, Count, Item, ItemList, Pair, Prerequisite, Subject, Test,
};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::tags::checks::argument;
use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;
use crate::formats::pcgen::link::{LinkedFile, Object};

/// How many variables and hidden abilities one set of prerequisites may follow. It also ends a circle.
const MOST_STEPS: usize = 48;

/// For the prerequisites in one file of one object.
#[derive(Clone, Copy)]
pub(super) struct Wording<'b, 'a> {
    pub book: &'b Book<'a>,
    pub owner: &'a Object<'a>,
    pub file: &'a LinkedFile,
    /// Whether the options that show full descriptions are on.
    pub is_full: bool,
    pub steps_left: &'b Cell<usize>,
}

impl<'a> Book<'a> {
    pub fn condition(
        &self,
        owner: &'a Object<'a>,
        file: &'a LinkedFile,
        prerequisites: &[&Prerequisite],
        is_full: bool,
    ) -> Condition {
        Wording { book: self, owner, file, is_full, steps_left: &Cell::new(MOST_STEPS) }.all(prerequisites)
    }
}

fn other(text: impl Into<String>) -> Condition {
    Phrase::new(Topic::Other, text).into()
}

/// The books write a minimum as the bare number.
fn compared(what: &str, comparison: Comparison, amount: &str) -> String {
    match comparison {
        Comparison::AtLeast => format!("{what} {amount}"),
        Comparison::Equal => format!("{what} exactly {amount}"),
        Comparison::Unequal => format!("{what} other than {amount}"),
        Comparison::Greater => format!("{what} above {amount}"),
        Comparison::Less => format!("{what} below {amount}"),
        Comparison::AtMost => format!("{what} at most {amount}"),
    }
}

impl<'a> Wording<'_, 'a> {
    pub fn all(self, prerequisites: &[&Prerequisite]) -> Condition {
        Condition::all(prerequisites.iter().map(|prerequisite| self.one(prerequisite)).collect())
    }

    fn one(self, prerequisite: &Prerequisite) -> Condition {
        // These are about the program, and not about the character.
        if matches!(prerequisite.tag, TagId::PRECAMPAIGN | TagId::PRECHARACTERTYPE | TagId::PREPOINTBUYMETHOD)
        {
            return Condition::Always;
        }
        let condition = self.test(prerequisite);
        if prerequisite.is_negated { condition.negated() } else { condition }
    }

    fn test(self, prerequisite: &Prerequisite) -> Condition {
        let (tag, comparison) = (prerequisite.tag, prerequisite.comparison.unwrap_or(Comparison::AtLeast));
        match &prerequisite.test {
            Test::Combination(combination) => {
                let parts = Vec::from_iter(combination.of.iter().map(|member| self.one(member)));
                match combination.count {
                    Count::Number(count) => Condition::some(count.try_into().unwrap_or(0), parts),
                    Count::Text(_) => Condition::all(parts),
                }
            }
            Test::Comparisons(test) => {
                Condition::all(test.comparisons.iter().map(|pair| self.pair(pair, comparison)).collect())
            }
            Test::Items(list) => self.items(prerequisite, list),
            Test::AnyOf(subjects) => {
                let names = Vec::from_iter(subjects.iter().map(|subject| self.subject(subject))).join(" or ");
                match tag {
                    TagId::PREALIGN => Phrase::new(Topic::Ancestry, names).into(),
                    TagId::PREDEITYALIGN => other(format!("a deity who is {names}")),
                    _ => other(format!("spellcasting ({})", names.to_lowercase().replace('=', " "))),
                }
            }
            Test::Bounds(bounds) => levels(tag, bounds),
            Test::Number(number) => quantity(tag, comparison, &number.to_string()),
            Test::One(text) if tag == TagId::PRETEXT => other(stated(text)),
            Test::One(size) if matches!(tag, TagId::PRESIZE | TagId::PREBASESIZE) => {
                let size = self.book.name_for(self.file, size);
                let text = match comparison {
                    Comparison::Equal => format!("size {size}"),
                    Comparison::AtLeast => format!("size {size} or larger"),
                    Comparison::AtMost => format!("size {size} or smaller"),
                    _ => compared("size", comparison, &size),
                };
                Phrase::new(Topic::Ancestry, text).into()
            }
            Test::One(text) => quantity(tag, comparison, &decoded(text)),
            Test::SkillTotal(terms) => {
                let skills = Vec::from_iter(terms.iter().map(|term| self.subject(&term.item))).join(", ");
                let total = terms.iter().find_map(|term| term.total).unwrap_or(1);
                Phrase::new(Topic::Skill, format!("{total} ranks in all among {skills}")).into()
            }
            Test::Facts(test) => {
                let fact = |name: &str, value: &str| {
                    let name = spaced(name);
                    let phrase = match name.strip_prefix("Is ") {
                        Some(kind) if value.eq_ignore_ascii_case("true") => {
                            Phrase::new(Topic::Ancestry, kind)
                        }
                        _ => Phrase::new(Topic::Other, format!("{name} {}", decoded(value))),
                    };
                    // Facts on abilities and templates are switches.
                    let is_switch =
                        ["ABILITIES", "TEMPLATES"].iter().any(|on| test.on.eq_ignore_ascii_case(on));
                    Condition::If(if is_switch { phrase.internal() } else { phrase })
                };
                let facts = test.facts.iter().map(|own| fact(&own.fact, &own.value));
                Condition::some(test.count.try_into().unwrap_or(0), facts.collect())
            }
            Test::Eqvars(_) | Test::Eqvar(_) | Test::Unparsed { .. } => {
                other("a condition that has no wording")
            }
        }
    }

    fn pair(self, pair: &Pair, comparison: Comparison) -> Condition {
        let (Operand::Formula(left), Operand::Formula(right)) = (&pair.left, &pair.right) else {
            return Condition::Always;
        };
        if let (Expression::Variable { variable }, Some(bound)) = (&left.expression, right.constant())
            && self.book.built_in_term(variable, self.owner).is_none()
        {
            let is_switch = matches!(
                (comparison, bound),
                (Comparison::Equal | Comparison::AtMost, 0.0) | (Comparison::Less, 1.0)
            );
            let minimum = match comparison {
                _ if is_switch => return Condition::Always,
                Comparison::AtLeast => Some(bound),
                Comparison::Greater => Some(bound + 1.0),
                Comparison::Equal if bound == 1.0 => Some(bound),
                _ => None,
            };
            if let Some(phrase) = minimum.and_then(|minimum| self.reaching(variable, minimum as i32)) {
                return phrase.into();
            }
        }
        let [left, right] = [left, right].map(|side| self.book.term(side, self.owner));
        if let (Term::Number(a), Term::Number(b)) = (&left, &right)
            && comparison.holds(*a, *b)
        {
            return Condition::Always;
        }
        let name = match (&left, &pair.left) {
            // Something else must raise it further.
            (Term::Number(_), Operand::Formula(formula)) => spaced(&formula.text),
            _ => left.text(),
        };
        let phrase = Phrase::new(Topic::Other, compared(&name, comparison, &right.text()));
        // `!PREVARGTEQ:Flag,1` is a switch too.
        let is_flag = matches!(right, Term::Number(0.0 | 1.0))
            || comparison == Comparison::AtLeast && !name.ends_with("level");
        Condition::If(if is_flag { phrase.internal() } else { phrase })
    }

    fn items(self, prerequisite: &Prerequisite, list: &ItemList) -> Condition {
        let mut category = if prerequisite.tag == TagId::PREFEAT { "FEAT" } else { "" };
        let (mut wanted, mut unwanted, mut is_open) = (Vec::new(), Vec::new(), false);
        for item in &list.items {
            match item.subject() {
                Subject::Category(name) => category = name,
                Subject::CheckMultiples => is_open = true,
                Subject::Without { item } => unwanted.push(other(self.subject(item)).negated()),
                subject => {
                    is_open |= !matches!(subject, Subject::Key(_));
                    wanted.push(self.item(prerequisite, item, category));
                }
            }
        }
        let count = usize::try_from(list.count).unwrap_or(0);
        let condition = if count > wanted.len() && is_open {
            // A type or a repeatable ability can count several times.
            match Condition::some(1, wanted) {
                Condition::If(mut phrase) => {
                    phrase.text = format!("{} ({count} times)", phrase.text);
                    phrase.into()
                }
                settled => settled,
            }
        } else {
            Condition::some(count, wanted)
        };
        unwanted.insert(0, condition);
        Condition::all(unwanted)
    }

    fn item(self, prerequisite: &Prerequisite, item: &Item, category: &str) -> Condition {
        let (subject, name) = (item.subject(), self.subject(item.subject()));
        let minimum = if let Item::AtLeast { minimum, .. } = item { *minimum } else { 1 };
        let is_type = matches!(subject, Subject::Type(_));
        let (topic, text) = match (prerequisite.tag, subject) {
            (TagId::PRERULE, _) if starts_in_any_case(&name, "DisplayFull") => {
                return if self.is_full { Condition::Always } else { Condition::Never };
            }
            (TagId::PRERULE, _) => {
                return Phrase::new(Topic::Other, format!("the house rule {name}")).internal().into();
            }
            (TagId::PREABILITY | TagId::PREFEAT | TagId::PRETEMPLATE, Subject::Key(key)) => {
                return self.having(key);
            }
            (TagId::PREABILITY | TagId::PREFEAT, _) if is_type && category.eq_ignore_ascii_case("FEAT") => {
                (Topic::Ability, format!("any {name} feat"))
            }
            // Archetypes say what they replace with types.
            (TagId::PREABILITY, _) if is_type && prerequisite.is_negated => {
                return Phrase::new(Topic::Ability, name).internal().into();
            }
            (TagId::PREABILITY | TagId::PREFEAT, _) => (Topic::Ability, name),
            (TagId::PRESTAT, Subject::Key(key)) => {
                let comparison = prerequisite.comparison.unwrap_or(Comparison::AtLeast);
                (Topic::Score, compared(&abbreviation(key), comparison, &minimum.to_string()))
            }
            (TagId::PRESKILL | TagId::PRESKILLMULT, _) => {
                let skill = if is_type { format!("any {name} skill") } else { name };
                (Topic::Skill, format!("{skill} {minimum} {}", if minimum == 1 { "rank" } else { "ranks" }))
            }
            (TagId::PRECLASS, Subject::Word(word)) if starts_in_any_case(word, "SPELLCASTER") => {
                let kind = argument(word, "SPELLCASTER").map(|kind| format!("{} ", kind.to_lowercase()));
                (Topic::Other, format!("{}caster level {minimum}", kind.unwrap_or_default()))
            }
            (TagId::PRECLASS, _) if name == "any" => (Topic::Other, format!("level {minimum} in any class")),
            (TagId::PRECLASS, _) => (Topic::Other, format!("{name} level {minimum}")),
            (TagId::PRECLASSLEVELMAX, _) => (Topic::Other, format!("{name} level at most {minimum}")),
            (TagId::PRERACE, _) => (Topic::Ancestry, name),
            (TagId::PRECHECK, _) => (Topic::Attack, format!("{name} save {minimum:+}")),
            (TagId::PRECHECKBASE, _) => (Topic::Attack, format!("base {name} save {minimum:+}")),
            (
                TagId::PRESPELLTYPE
                | TagId::PRESPELLSCHOOL
                | TagId::PRESPELLSCHOOLSUB
                | TagId::PRESPELLDESCRIPTOR,
                _,
            ) => {
                let kind = if name == "any" { String::new() } else { format!("{} ", name.to_lowercase()) };
                (Topic::Other, format!("able to cast {kind}spells of level {minimum}"))
            }
            (TagId::PREMOVE, _) if minimum <= 1 => (Topic::Other, format!("{name} speed")),
            (TagId::PREMOVE, _) => (Topic::Other, format!("{name} speed {minimum}")),
            (TagId::PREDEITY, Subject::Word(word)) if ["Y", "YES"].contains(&&*word.to_uppercase()) => {
                (Topic::Other, "a deity".to_owned())
            }
            (TagId::PREDEITY, Subject::Word(word)) if ["N", "NO"].contains(&&*word.to_uppercase()) => {
                (Topic::Other, "no deity".to_owned())
            }
            (tag, _) => {
                let amount = if matches!(item, Item::AtLeast { .. }) && minimum > 1 {
                    format!(" {minimum}")
                } else {
                    String::new()
                };
                (Topic::Other, frame(tag, is_type).replace("{}", &name) + &amount)
            }
        };
        let mut phrase = Phrase::new(topic, text);
        phrase.is_substitute = matches!(prerequisite.tag, TagId::PREPROFWITHARMOR | TagId::PREPROFWITHSHIELD);
        match subject {
            Subject::Key(key) => match self.book.world.object_named(self.file, key) {
                Some(object) if is_shown(object) => phrase.requiring(object.id).into(),
                _ => phrase.into(),
            },
            _ => phrase.into(),
        }
    }

    /// An ability or a template, with any choice.
    fn having(self, key: &Name) -> Condition {
        let world = self.book.world;
        let found = world
            .symbol_named(self.file, key)
            .and_then(|(symbol, choice)| Some((world.symbols[symbol].object?, choice)));
        let Some((id, choice)) = found else {
            return Phrase::new(Topic::Ability, unprefixed(key)).internal().into();
        };
        let object = &world[id];
        let mut phrase = Phrase::new(Topic::Ability, name_of(object));
        if let Some(choice) = choice {
            let choice = argument(choice, "TYPE")
                .map_or_else(|| unprefixed(choice), |kind| format!("any {}", spaced(kind)));
            phrase.text += &format!(" ({})", choice.replace('%', "…"));
        }
        if id == self.owner.id {
            // It only limits how often the object is taken.
            phrase.internal().into()
        } else if is_shown(object) {
            phrase.requiring(id).into()
        } else {
            self.source_of_hidden(object).unwrap_or(phrase).internal().into()
        }
    }

    fn subject(self, subject: &Subject) -> String {
        match subject {
            Subject::Key(key) | Subject::Eqmod(key) | Subject::Category(key) => {
                self.book.name_for(self.file, key)
            }
            Subject::Type(types) => Vec::from_iter(types.iter().map(|name| spaced(name))).join(" "),
            Subject::Without { item } => format!("not {}", self.subject(item)),
            Subject::Word(word) => selected(word),
            Subject::Pattern(pattern) if pattern.meaning.is_empty() => "any".to_owned(),
            Subject::Pattern(pattern) if pattern.meaning.contains('(') && !pattern.meaning.ends_with('(') => {
                format!("{}…)", decoded(&pattern.meaning))
            }
            Subject::Pattern(pattern) => {
                format!("any {}", selected(pattern.meaning.trim_end_matches([' ', '('])))
            }
            Subject::Trait(own) => selected(&own.text),
            Subject::Campaign(own) => own.text.to_string(),
            Subject::Eqvar(test) => test.text.to_string(),
            Subject::CheckMultiples => String::new(),
        }
    }
}

/// `Rage` for `Barbarian ~ Rage`.
fn unprefixed(key: &str) -> String {
    decoded(key.rsplit('~').next().unwrap_or(key))
}

/// What a selector such as `RACETYPE=Giant` selects.
fn selected(word: &str) -> String {
    if word.eq_ignore_ascii_case("ANY") {
        return "any".to_owned();
    }
    for (selector, after) in [
        ("RACETYPE", " type"),
        ("RACESUBTYPE", " subtype"),
        ("PANTHEON", " pantheon"),
        ("TYPE", ""),
        ("EQMODTYPE", ""),
        ("WIELDCATEGORY", ""),
    ] {
        if let Some(name) = argument(word, selector) {
            return format!("{}{after}", name.replace('.', " "));
        }
    }
    decoded(word.trim_end_matches("=ANY")).replace('=', " ")
}

/// The words around an item's name.
fn frame(tag: TagId, is_type: bool) -> &'static str {
    match tag {
        TagId::PREWEAPONPROF if is_type => "proficiency with a {} weapon",
        TagId::PREWEAPONPROF => "proficiency with {}",
        TagId::PREPROFWITHARMOR => "proficiency with {} armor",
        TagId::PREPROFWITHSHIELD => "proficiency with {} shields",
        TagId::PRECSKILL => "{} as a class skill",
        TagId::PREDEITY => "worships {}",
        TagId::PREDEITYDOMAIN => "a deity with the {} domain",
        TagId::PREDOMAIN => "{} domain",
        TagId::PRELANG | TagId::PRELANGUAGE => "speaks {}",
        TagId::PRESPELL => "able to cast {}",
        TagId::PREITEM => "owns {}",
        TagId::PREARMORTYPE => "wearing {} armor",
        TagId::PREEQUIP
        | TagId::PREEQUIPBOTH
        | TagId::PREEQUIPPRIMARY
        | TagId::PREEQUIPSECONDARY
        | TagId::PREEQUIPTWOWEAPON => "using {}",
        TagId::PREDR => "damage reduction against all but {}",
        TagId::PREAGESET => "age {}",
        _ => "{}",
    }
}

fn quantity(tag: TagId, comparison: Comparison, amount: &str) -> Condition {
    let what = match tag {
        TagId::PREATT | TagId::PRETOTALAB => {
            return Phrase::new(Topic::Attack, format!("base attack bonus +{amount}")).into();
        }
        TagId::PREUATT => {
            return Phrase::new(Topic::Attack, format!("unarmed attack bonus +{amount}")).into();
        }
        TagId::PRELEVELMAX => return other(format!("character level at most {amount}")),
        TagId::PRESPELLBOOK => {
            return other(if amount.starts_with(['Y', 'y']) { "a spellbook" } else { "no spellbook" });
        }
        TagId::PREHP => "hit points",
        TagId::PRESR => "spell resistance",
        TagId::PREHANDS => "hands",
        TagId::PRELEGS => "legs",
        TagId::PREREACH => "reach",
        TagId::PREGENDER => "gender",
        TagId::PREREGION | TagId::PREBIRTHPLACE | TagId::PRECITY => "from",
        _ => return other(amount),
    };
    other(compared(what, comparison, amount))
}

fn levels(tag: TagId, bounds: &[Bound]) -> Condition {
    let what = match tag {
        TagId::PREHD | TagId::PREHDSILENT => "racial Hit Dice",
        _ => "character level",
    };
    let bound =
        |name: &str| bounds.iter().rfind(|own| own.bound.eq_ignore_ascii_case(name)).map(|own| own.value);
    match (bound("MIN"), bound("MAX")) {
        (Some(least), Some(most)) => other(format!("{what} {least} to {most}")),
        (Some(least), None) => other(format!("{what} {least}")),
        (None, Some(most)) => other(format!("{what} at most {most}")),
        (None, None) => Condition::Always,
    }
}

/// The words of a PRETEXT, as part of a sentence.
pub(super) fn stated(text: &str) -> String {
    let text = decoded(text);
    let words = match text.split_once(':') {
        Some((heading, rest)) if starts_in_any_case(heading, "Prereq") => rest,
        _ => &text,
    };
    words.trim().trim_end_matches('.').to_owned()
}
