//! The IR as lines, for a person or for CGU.

pub(crate) mod sheet;
pub(crate) mod tables;

use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::ids::Ability;
use crate::formats::cgu::link::symbols::Definition;
use sheet::Sheet;

/// A character is described by its own numbers, so that a change to the tables is no change to it.
pub(super) fn describe(definition: &Definition) -> Vec<String> {
    match definition {
        Definition::Table(file, first) => tables::describe(*first, &file.data),
        Definition::Character(file, position) => {
            let (slot, ref references) = file.characters[*position];
            let Some(character) = file.roster.as_far_as_known(slot) else { return Vec::new() };
            Sheet::linked(&character, references.clone(), None).lines()
        }
        Definition::Description(file, position) => {
            file.texts.descriptions()[*position].lines.iter().map(|line| line.to_string()).collect()
        }
    }
}

/// The description, and whatever that leaves out.
pub(super) fn comparable(definition: &Definition) -> Vec<String> {
    let mut lines = describe(definition);
    match definition {
        Definition::Table(..) => {}
        Definition::Character(file, position) => {
            let (slot, _) = file.characters[*position];
            if let Some(character) = file.roster.as_far_as_known(slot) {
                lines.extend(unprinted_fields(&character));
            }
            if let Some(rest) = file.roster.unread_bytes(slot) {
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
fn unprinted_fields(Character { person, career }: &Character) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, value, usual) in [
        ("base_charisma", person.base_charisma, person.abilities[Ability::CHA]),
        ("base_comeliness", person.base_comeliness, person.abilities[Ability::COM]),
        ("encumbrance", career.encumbrance, 0),
        ("unused", career.unused, 0),
        ("frp", career.frp, 0),
    ] {
        if value != usual {
            lines.push(format!("{name}: {value}"));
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
    for (name, value, usual) in [("spellbook", &*career.spellbook, "N"), ("type", &*career.class_type, "S")] {
        if !value.is_empty() && value != usual {
            lines.push(format!("{name}: {value}"));
        }
    }
    lines
}
