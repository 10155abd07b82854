//! The IR as lines, for a person or for CGU.

pub(crate) mod form;
pub(crate) mod sheet;
pub(crate) mod tables;

use crate::format::table::Row;
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::ids::Ability;
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::symbols::Definition;
use crate::formats::cgu::load::RosterFile;
use sheet::Sheet;

pub(super) fn describe(definition: &Definition) -> Vec<String> {
    match definition {
        Definition::Table(file, first) => tables::describe(*first, &file.data),
        Definition::Character(file, position) => sheet_lines(file, *position, file.tables()),
        Definition::Description(file, position) => {
            file.texts.descriptions()[*position].lines.iter().map(|line| line.to_string()).collect()
        }
    }
}

fn sheet_lines(file: &RosterFile, position: usize, tables: Option<&Tables>) -> Vec<String> {
    let (slot, ref references) = file.characters[position];
    Sheet::linked(&file.roster, slot, references.clone(), tables)
        .map(|sheet| sheet.lines())
        .unwrap_or_default()
}

/// The description, and whatever that leaves out. A character is compared by its own numbers, so that a new name
/// in the tables is no change to it.
pub(super) fn comparable(definition: &Definition) -> Vec<String> {
    let mut lines = match definition {
        Definition::Character(file, position) => sheet_lines(file, *position, None),
        _ => describe(definition),
    };
    match definition {
        Definition::Table(..) => {}
        Definition::Character(file, position) => {
            let (slot, ref references) = file.characters[*position];
            if let Some(character) = file.roster.character(slot) {
                lines.extend(unprinted_fields(character, references.singles().len()));
            } else if let (Some(person), Some(rest)) =
                (file.roster.person(slot), file.roster.unread_bytes(slot))
            {
                lines.extend(Row::of(person).lines());
                lines.push(format!("rest: {:02x?}", rest.0));
            }
        }
        Definition::Description(file, position) => {
            let heading = &file.texts.descriptions()[*position].heading;
            if !heading.is_empty() {
                lines.push(format!("heading: {heading}"));
            }
        }
    }
    lines
}

/// The fields that a sheet has no place for, where they do not hold their usual value.
fn unprinted_fields(Character { person, career }: &Character, class_count: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, value, usual) in [
        ("base_charisma", person.base_charisma, person.abilities[Ability::CHA]),
        ("base_comeliness", person.base_comeliness, person.abilities[Ability::COM]),
        ("unused", career.unused, 0),
        ("frp", career.frp, 0),
    ] {
        if value != usual {
            lines.push(format!("{name}: {value}"));
        }
    }
    if career.play.is_none() && career.encumbrance != 0 {
        lines.push(format!("encumbrance: {}", career.encumbrance));
    }
    for position in class_count..3 {
        let percent = career.play.as_ref().map_or(0, |play| play.experience_percentages[position]);
        let (level, experience, points) =
            (person.levels[position], career.experience[position], &career.hit_points[position]);
        if [level, experience, percent].iter().chain(points).any(|&number| number != 0) {
            let place = position + 1;
            lines.push(format!(
                "unused class {place}: level {level}, {experience} XP, {percent}%, hit points {points:?}"
            ));
        }
    }
    // A sheet lists powers only for a character with psionic strength.
    let powers = [
        &person.attack_modes[..],
        &person.defence_modes,
        &person.major_disciplines,
        &person.minor_disciplines,
    ];
    if person.psionic_strength <= 0 && powers.concat().iter().any(|&number| number != 0) {
        lines.push(format!("psionic powers: {powers:?}"));
    }
    let spare = career.play.as_ref().map_or("", |play| &play.spare);
    for (name, value, usual) in
        [("spellbook", &*career.spellbook, "N"), ("type", &*career.class_type, "S"), ("spare", spare, "")]
    {
        if !value.is_empty() && value != usual {
            lines.push(format!("{name}: {value}"));
        }
    }
    lines
}
