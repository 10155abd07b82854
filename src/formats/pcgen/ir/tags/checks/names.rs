//! Finds the name inside a longer piece of text, such as the class in `CLASS=Wizard;LEVEL=1`.

use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Label, Namespace};
use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;

pub(crate) type Found<'t> = Option<(&'t str, Namespace)>;

const CLASS: Namespace = Namespace::ClassList;
const SKILL: Namespace = Namespace::Object(FileKind::Skill);

/// What follows `WORD=` or `WORD.`, which PCGen takes alike.
pub(crate) fn argument<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    if !starts_in_any_case(text, word) {
        return None;
    }
    text.get(word.len()..)?.strip_prefix(['=', '.'])
}

/// `None` for a stand-in, and for a word that means all.
pub(crate) fn literal(name: &str, namespace: Namespace) -> Found<'_> {
    let is_general = ["ANY", "ALL", "LIST"].iter().any(|word| word.eq_ignore_ascii_case(name));
    if name.is_empty() || is_general || name.contains(['%', '<', '{']) {
        return None;
    }
    Some((name, namespace))
}

/// In `CLASS=Wizard;LEVEL=1`.
pub(crate) fn slot_class(text: &str) -> Found<'_> {
    literal(argument(text.split(';').next()?, "CLASS")?, CLASS)
}

/// In `CLASS.Wizard`, `SCHOOL.Illusion` or `SPELL.Light`.
pub(crate) fn spells_of(text: &str) -> Found<'_> {
    let kinds = [
        ("CLASS", CLASS),
        ("DOMAIN", Namespace::Object(FileKind::Domain)),
        ("SPELL", Namespace::Object(FileKind::Spell)),
        ("RACE", Namespace::Object(FileKind::Race)),
        ("SCHOOL", Namespace::Label(Label::School)),
        ("SUBSCHOOL", Namespace::Label(Label::Subschool)),
        ("DESCRIPTOR", Namespace::Label(Label::Descriptor)),
    ];
    let text = text.strip_suffix(".RESET").unwrap_or(text);
    kinds.into_iter().find_map(|(word, namespace)| literal(argument(text, word)?, namespace))
}

/// The same, or a class by itself.
pub(crate) fn caster_or_spells(text: &str) -> Found<'_> {
    let class = text.strip_suffix(".RESET").unwrap_or(text);
    if class.contains(['.', '=']) || class.eq_ignore_ascii_case("ALLSPELLS") {
        return spells_of(text);
    }
    literal(class, CLASS)
}

/// In `Climb=Ropes`.
pub(crate) fn situation_skill(text: &str) -> Found<'_> {
    let (skill, _) = text.split_once('=')?;
    match argument(skill, "TYPE") {
        Some(name) => literal(name, Namespace::Type(FileKind::Skill)),
        None => literal(skill, SKILL),
    }
}

/// What follows `BONUS:WEAPONPROF=`.
pub(crate) fn proficiency(text: &str) -> Found<'_> {
    match argument(text, "TYPE") {
        Some(name) if name.contains('.') => None,
        Some(name) => literal(name, Namespace::Type(FileKind::WeaponProf)),
        None => literal(text, Namespace::Object(FileKind::WeaponProf)),
    }
}

/// In a formula's term, such as `CL=Wizard` or `SKILLRANK=Climb`.
pub(crate) fn term_argument(term: &str) -> Found<'_> {
    let (word, name) = term.split_once('=')?;
    let namespace = match word {
        "CL" | "BL" | "CLASS" | "CLASSLEVEL" => CLASS,
        "SKILLRANK" | "SKILLTOTAL" => SKILL,
        _ => return None,
    };
    // In `var("…")` a whole formula may follow.
    if name.contains(['=', ';', '+', '*', '/']) || argument(name, "TYPE").is_some() {
        return None;
    }
    literal(name, namespace)
}

/// In a string that a function is given, as in `classlevel("Wizard")`.
pub(crate) fn function_argument<'t>(function: &str, position: usize, text: &'t str) -> Found<'t> {
    let is_identifier = || {
        text.starts_with(|first: char| first.is_alphabetic())
            && text.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    match (function.to_ascii_lowercase().as_str(), position) {
        ("var" | "mastervar", 0) if is_identifier() => Some((text, Namespace::Variable)),
        ("var", 0) => term_argument(text),
        ("classlevel" | "cl", 0) if !text.contains('=') && argument(text, "TYPE").is_none() => {
            literal(text, CLASS)
        }
        ("classlevel" | "cl", 0) => {
            let name = argument(text, "TYPE").filter(|name| !name.contains(['.', ';']))?;
            literal(name, Namespace::Type(FileKind::Class))
        }
        ("skillinfo", 1) => literal(text, SKILL),
        _ => None,
    }
}

/// In a test of a CHOOSE, such as `CLASSLIST=Wizard`.
pub(crate) fn chosen_by(test: &str) -> Found<'_> {
    let (word, name) = test.split_once('=')?;
    let namespace = match word {
        "CLASSLIST" => CLASS,
        "DOMAINLIST" => Namespace::Object(FileKind::Domain),
        "FEAT" => Namespace::Object(FileKind::Ability),
        "ABILITY" => Namespace::Category,
        "ALIGN" => Namespace::Object(FileKind::Alignment),
        "CLASS" => CLASS,
        "WIELD" => Namespace::Wield,
        "SCHOOL" => Namespace::Label(Label::School),
        "SUBSCHOOL" => Namespace::Label(Label::Subschool),
        "DESCRIPTOR" => Namespace::Label(Label::Descriptor),
        "RACETYPE" => Namespace::Label(Label::RaceType),
        "RACESUBTYPE" => Namespace::Label(Label::RaceSubtype),
        _ if word.eq_ignore_ascii_case("PANTHEON") => Namespace::Label(Label::Pantheon),
        _ => return None,
    };
    literal(name, namespace)
}

/// In an item of a prerequisite, such as `RACETYPE=Undead` or `PANTHEON.Elven`.
pub(crate) fn selected_by(item: &str) -> Found<'_> {
    let kinds =
        [("RACETYPE", Label::RaceType), ("RACESUBTYPE", Label::RaceSubtype), ("PANTHEON", Label::Pantheon)];
    kinds.into_iter().find_map(|(word, label)| literal(argument(item, word)?, Namespace::Label(label)))
}

/// In `TYPE.Walk`.
pub(crate) fn moved_by(target: &str) -> Found<'_> {
    literal(argument(target, "TYPE")?, Namespace::Label(Label::Movement))
}

/// In `TOHIT.Thrown` or `DAMAGE.Natural`.
pub(crate) fn weapons_of(target: &str) -> Found<'_> {
    const ATTACKS: [&str; 5] = ["MELEE", "RANGED", "GRAPPLE", "UNARMED", "FINESSEABLE"];
    let name = argument(target, "TOHIT").or_else(|| argument(target, "DAMAGE"))?;
    if ATTACKS.iter().any(|attack| attack.eq_ignore_ascii_case(name)) {
        return None;
    }
    literal(name, Namespace::Type(FileKind::Equipment))
}

/// A stat by itself, or the class in `BASESPELLSTAT;CLASS=Bard`.
pub(crate) fn stat_or_caster(target: &str) -> Found<'_> {
    if let Some((_, class)) = target.split_once(';') {
        return slot_class(class);
    }
    if starts_in_any_case(target, "BASESPELL") || target.contains(['.', '=']) {
        return None;
    }
    literal(target, Namespace::Object(FileKind::Stat))
}
