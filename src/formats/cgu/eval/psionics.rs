//! The psionic powers of a new character.

use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::book::Stock;
use crate::formats::cgu::ir::character::Person;
use crate::formats::cgu::ir::ids::{Ability, RaceId};
use crate::formats::cgu::ir::tables::Scores;

const MAX_STRENGTH: i32 = 500;

impl Referee<'_> {
    /// `rolls` are the scores before the race's modifiers.
    pub(super) fn roll_psionics(&mut self, person: &mut Person, race: RaceId, rolls: &Scores, level: i32) {
        let (rules, mind) =
            (&self.book.psionics, [Ability::INT, Ability::WIS, Ability::CHA].map(|ability| rolls[ability]));
        let above = |threshold: i32| mind.map(|score| (score - threshold).max(0));
        let [intelligence, wisdom, charisma] = above(16);
        let chance = i32::from(rules.base_chance) + (5 * intelligence + 3 * wisdom + charisma) / 2;
        let is_able =
            rules.races.contains(&Stock(race)) && mind.iter().any(|&score| score >= rules.least_score.into());
        if !is_able || self.roll(1, 100) > chance {
            return;
        }
        let doublings = mind.iter().filter(|&&score| score > 16).count().saturating_sub(1);
        let bonus = above(12).iter().sum::<i32>() << doublings;
        person.psionic_strength = (2 * (rules.strength.roll(self.roller) + bonus)).clamp(1, MAX_STRENGTH);
        let [attacks, defences, minors, majors] =
            [&rules.attack_modes, &rules.defence_modes, &rules.minor_disciplines, &rules.major_disciplines]
                .map(|roll| roll.roll(self.roller));
        // One discipline at first and another every two levels, the minor ones first.
        let learnt = (level + 1) / 2;
        let minors = minors.clamp(0, learnt.min(5));
        self.draw(&mut person.attack_modes, attacks, self.tables.attack_modes.len());
        self.draw(&mut person.defence_modes, defences, self.tables.defence_modes.len());
        self.draw(&mut person.minor_disciplines, minors, self.tables.minor_disciplines.len());
        self.draw(
            &mut person.major_disciplines,
            majors.min(learnt - minors),
            self.tables.major_disciplines.len(),
        );
    }

    fn draw(&mut self, into: &mut [i32], count: i32, among: usize) {
        let mut numbers: Vec<i32> = (1..=among as i32).collect();
        self.roller.shuffle(&mut numbers);
        numbers.truncate(into.len().min(count.max(0) as usize));
        numbers.sort_unstable();
        for (place, number) in into.iter_mut().zip(numbers) {
            *place = number;
        }
    }
}
