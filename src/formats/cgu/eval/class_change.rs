//! What follows when the editor changes a character's classes.

use crate::format::Refusal;
use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::conversion::even_percentages;
use crate::formats::cgu::ir::character::{Character, DUAL_CLASS, MULTI_CLASS, SINGLE_CLASS};
use crate::formats::cgu::ir::ids::Level;

/// What a new class takes over from the one that it replaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inheritance {
    LevelOnly,
    HitPoints,
}

impl Referee<'_> {
    /// A class that stays keeps its level, experience and hit points. A new class takes over the level and the hit
    /// points of one that goes, or else starts at the first class's level. As in CGU, only what is missing is rolled.
    pub(super) fn change_classes(
        &mut self,
        character: &mut Character,
        before: &Character,
        inherits: Inheritance,
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        let references = self.link(&character.person);
        let (singles, old) = (references.singles(), self.link(&before.person).singles());
        let mut dropped = old.iter().filter(|(_, class)| singles.iter().all(|(_, own)| own != class));
        let names_multi_class = character.has_cgu_layout() && references.whole_class.is_some();
        let Character { person, career } = &mut *character;
        (person.classes, person.levels, career.experience, career.hit_points) = Default::default();
        for &(position, class) in &singles {
            person.classes[position] = class.number();
            if let Some(&(was_at, _)) = old.iter().find(|(_, own)| *own == class) {
                person.levels[position] = before.person.levels[was_at];
                career.experience[position] = before.career.experience[was_at];
                career.hit_points[position].clone_from(&before.career.hit_points[was_at]);
                continue;
            }
            let mut level = before.person.level(0);
            if let Some(&(was_at, _)) = dropped.next() {
                level = before.person.level(was_at);
                if inherits == Inheritance::HitPoints {
                    career.hit_points[position].clone_from(&before.career.hit_points[was_at]);
                }
            }
            let progression = &self.tables.progressions[class];
            person.levels[position] = level.min(progression.last_level()).number();
            career.experience[position] = progression.experience[person.level(position)].max(1);
        }
        let class_type = match singles.len() {
            1 => SINGLE_CLASS,
            _ if before.is_dual_class() && !names_multi_class => DUAL_CLASS,
            _ => MULTI_CLASS,
        };
        career.class_type = class_type.into();
        self.roll_percentages(person, singles.iter().map(|(_, class)| *class));
        if character.has_cgu_layout() {
            character.store_classes_as_cgu(&singles, references.whole_class, Some(self.tables))?;
            self.share_anew(character, before, remarks);
        }
        if before.is_dual_class() && class_type != DUAL_CLASS {
            let former: Vec<&[i32]> = dropped.map(|&(at, _)| &before.career.hit_points[at][..]).collect();
            self.fill_idle_levels(character, &former);
        }
        self.fill_hit_points(character);
        Ok(())
    }

    /// The levels at which a second career gave nothing get what a former class had there, or a roll.
    fn fill_idle_levels(&mut self, character: &mut Character, former: &[&[i32]]) {
        for (position, class) in self.link(&character.person).singles() {
            for level in Level::all().take(character.career.hit_points[position].len()) {
                if character.career.hit_points[position][level.index()] != 0 {
                    continue;
                }
                let earned =
                    former.iter().filter_map(|list| list.get(level.index())).find(|&&points| points > 0);
                character.career.hit_points[position][level.index()] = match earned {
                    Some(&points) => points,
                    None => self.hit_points(character, class, level),
                };
            }
        }
    }

    /// Percentages that were set for another number of classes would lose experience or make it up.
    fn share_anew(&self, character: &mut Character, before: &Character, remarks: &mut Vec<String>) {
        let sharers = |own: &Character| own.hit_point_divisor(self.link(&own.person).singles().len());
        let (old, new) = (sharers(before), sharers(character));
        if old != new
            && let Some(play) = &mut character.career.play
        {
            play.experience_percentages = even_percentages(new);
            let written = play.experience_percentages.map(|percent| percent.to_string()).join(",");
            remarks
                .push(format!("the number of classes changed, so `experience_percentages` became {written}"));
        }
    }
}
