//! Finding, adding and deleting the characters of a file.

use crate::diagnostic::{Quoted, suggest};
use crate::format::Refusal;
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::roster::{MAX_SLOTS, Roster};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::syntax::slot::Slot;
use crate::ir::Text;

impl Roster {
    /// The slot of a character, given as a slot number, a name or the beginning of one.
    pub fn find(&self, who: &str) -> Result<usize, Refusal> {
        let wanted = who.to_lowercase();
        let slots = |is_meant: &dyn Fn(usize, &str) -> bool| -> Vec<usize> {
            self.people()
                .filter(|(slot, person)| is_meant(*slot, &person.name.to_lowercase()))
                .map(|(slot, _)| slot)
                .collect()
        };
        let attempts = [
            slots(&|slot, _| who.parse() == Ok(slot)),
            slots(&|_, name| name == wanted),
            slots(&|_, name| {
                !wanted.is_empty() && who.parse::<usize>().is_err() && name.starts_with(&wanted)
            }),
        ];
        match attempts.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
            Some(&[slot]) => Ok(slot),
            Some(several) => {
                let slots: Vec<String> = several.iter().map(usize::to_string).collect();
                Err(Refusal(format!(
                    "{} could be slot {}; give the slot's number",
                    Quoted(who),
                    slots.join(" or ")
                )))
            }
            None if who.parse::<usize>().is_ok() => Err(Refusal(format!("slot {who} holds no character"))),
            None => {
                let near = suggest::closest(who, self.people().map(|(_, person)| &*person.name));
                let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
                Err(Refusal(format!("no character is called {}{advice}", Quoted(who))))
            }
        }
    }

    /// Puts a character after the last record, or in an empty slot once there is no room there. A slot
    /// that was used before may still have a spellbook in the companion programs.
    ///
    /// The record holds the character as this file's layout has it. `remarks` gets a line for whatever is not kept.
    pub fn add(
        &mut self,
        character: &mut Character,
        tables: Option<&Tables>,
        remarks: &mut Vec<String>,
    ) -> Result<usize, Refusal> {
        let index = if self.records.len() < MAX_SLOTS {
            self.records.len()
        } else {
            let empty = self.records.iter().position(|record| record.person().is_none());
            empty.ok_or_else(|| Refusal(format!("the file is full: CGU holds {MAX_SLOTS} characters")))?
        };
        if character.person.name.trim().is_empty() {
            character.person.name = format!("Character {}", index + 1).as_str().into();
        }
        let mut stored = character.clone();
        stored.convert(self.has_cgu_layout(), tables, remarks)?;
        self.records.splice(index..self.records.len().min(index + 1), [Slot::of(stored)]);
        Ok(index + 1)
    }

    /// Adds a copy of a character of another file. Within one layout, every byte is kept.
    pub fn import(
        &mut self,
        other: &Self,
        from: usize,
        tables: Option<&Tables>,
        remarks: &mut Vec<String>,
    ) -> Result<usize, Refusal> {
        let Some(character) = other.character(from) else {
            return Err(Refusal("a record of an unknown layout cannot be imported".to_owned()));
        };
        let slot = self.add(&mut character.clone(), tables, remarks)?;
        if self.shape.layout() == other.shape.layout() {
            self.records[slot - 1] = other.records[from - 1].clone();
        }
        Ok(slot)
    }

    /// Gives the name of the character that was there.
    pub fn delete(&mut self, slot: usize) -> Option<Text> {
        let blank = Slot::blank(self.shape.layout()?);
        Some(std::mem::replace(self.records.get_mut(slot.checked_sub(1)?)?, blank).person()?.name.clone())
    }
}
