//! A sheet for a person.

use std::fmt::Display;

use super::body::{Attributes, Protection};
use super::fighting::{Attack, Blow, Fighting, Ranged};
use super::file::Section;
use super::sheet::{Line, Sheet};
use crate::formats::makechar::ir::Kind;

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

fn level_text(level: Option<i32>) -> String {
    level.map_or("-".to_owned(), |level| level.to_string())
}

fn attack_lines(fighting: &Fighting, strength: i32) -> Vec<String> {
    let mut lines = Vec::new();
    for attacks in fighting.attacks.chunk_by(|one, next| one.weapon == next.weapon) {
        for Attack { weapon, kind, damage, skill, ranged, .. } in attacks {
            let kind = format!("{kind:?}").to_lowercase();
            lines.push(format!("  {weapon:28} {:>3}  {damage} {kind}", level_text(*skill)));
            if let Some(ranged) = ranged.as_ref().filter(|ranged| ranged.thrown) {
                lines.push(format!(
                    "  {:28} {:>3}  {damage} {kind}",
                    format!("{weapon}, thrown"),
                    level_text(ranged.skill)
                ));
            }
        }
        let mut details =
            attacks.iter().find_map(|attack| attack.ranged.as_ref()).map(statistics).unwrap_or_default();
        let Some(first) = attacks.first() else { continue };
        match first.minimum_strength.map(|least| least.value()) {
            Some(least) if least > strength.into() => {
                details.push(format!("ST {least} (a further {} to skill)", f64::from(strength) - least));
            }
            Some(least) => details.push(format!("ST {least}")),
            None => {}
        }
        details.extend_from_slice(&first.remarks);
        if !details.is_empty() {
            lines.push(format!("    {}", joined(details)));
        }
    }
    for Blow { name, using, skill, damage } in &fighting.unarmed {
        lines.push(format!("  {:28} {skill:>3}  {damage} crushing", format!("{name} ({using})")));
    }
    lines
}

/// In the order of the rule book's tables.
fn statistics(ranged: &Ranged) -> Vec<String> {
    fn labelled(label: &str, value: Option<impl Display>) -> Option<String> {
        Some(format!("{label} {}", value?))
    }
    let all = [
        labelled("SS", ranged.snap_shot),
        labelled("Acc", ranged.accuracy),
        labelled("Min", ranged.minimum_range),
        labelled("1/2D", ranged.half_damage_range),
        labelled("Max", ranged.maximum_range),
        labelled("RoF", ranged.rate_of_fire.as_ref()),
        labelled("Shots", ranged.shots.as_ref()),
        labelled("Rcl", ranged.recoil),
    ];
    all.into_iter().flatten().collect()
}

fn defense_lines(fighting: &Fighting) -> Vec<String> {
    let mut lines = Vec::new();
    for (kind, defenses) in [("Parry", &fighting.parries), ("Block", &fighting.blocks)] {
        for defense in defenses {
            lines.push(format!(
                "  {:28} {:>3}",
                format!("{kind} ({})", defense.with),
                level_text(defense.level)
            ));
        }
    }
    lines
}

impl Line {
    fn text(&self) -> String {
        let level = match (self.kind, self.level, self.quantity) {
            (Kind::Skill | Kind::Spell, None, _) => "-".to_owned(),
            (Kind::Skill | Kind::Spell, Some(level), _) | (_, Some(level @ 2..), _) => level.to_string(),
            (.., Some(quantity @ 2..)) => format!("x{quantity}"),
            _ => String::new(),
        };
        let price = match self.kind {
            Kind::Equipment => format!("${}, {} lb", self.dollars, self.weight),
            _ if self.at_default => "default".to_owned(),
            _ if self.dollars.value() != 0.0 => format!("[{}], ${}", self.points, self.dollars),
            _ => format!("[{}]", self.points),
        };
        let remarks = joined(
            self.modifiers.iter().cloned().chain(self.given_by.iter().map(|giver| format!("from {giver}"))),
        );
        format!("  {:28} {level:>3}  {price:14} {remarks}", self.name)
    }
}

impl Sheet {
    pub fn lines(&self) -> Vec<String> {
        let (Attributes { st, dx, iq, ht }, body) = (self.attributes, &self.body);
        let title = joined([&self.name, &self.genre].into_iter().filter(|part| !part.is_empty()).cloned());
        let mut lines = vec![
            format!(
                "{title}{}{} points, ${}",
                if title.is_empty() { "" } else { ": " },
                self.points,
                self.dollars
            ),
            format!("  ST {st}  DX {dx}  IQ {iq}  HT {ht}"),
            format!(
                "  Hit points {}, fatigue {}, thrust {}, swing {}",
                body.hit_points, body.fatigue, body.thrust, body.swing
            ),
            format!(
                "  Speed {}, Move {}, Dodge {}, PD {}, DR {}",
                body.speed, body.movement, body.dodge, body.pd, body.dr
            ),
            format!("  Load {} lb, encumbrance {}", self.weight, body.encumbrance_name()),
        ];
        let mut add = |heading: &str, rows: Vec<String>| {
            if !rows.is_empty() {
                lines.push(heading.to_owned());
                lines.extend(rows);
            }
        };
        for (section, heading) in
            Section::ALL.into_iter().zip(["Packages", "Traits", "Skills", "Spells", "Equipment"])
        {
            add(
                heading,
                self.entries
                    .iter()
                    .filter(|line| section.kinds().contains(&line.kind))
                    .map(Line::text)
                    .collect(),
            );
        }
        add("Attacks", attack_lines(&body.fighting, st));
        add("Defenses", defense_lines(&body.fighting));
        let is_even = body.protection.iter().all(|at| (at.pd, at.dr) == (body.pd, body.dr));
        let places =
            body.protection.iter().map(|Protection { location, pd, dr }| format!("{location} {pd}/{dr}"));
        if !is_even {
            add("PD/DR", vec![format!("  {}", joined(places))]);
        }
        add(
            "Bonuses",
            self.bonuses
                .iter()
                .map(|(name, total)| {
                    format!("  {name:28} {total:>3}", total = format!("{:+}", total.value()))
                })
                .collect(),
        );
        add(
            "Counters",
            self.counters.iter().map(|(name, count)| format!("  {name:28} {count:>3}")).collect(),
        );
        let spent = self.spent.iter().map(|(heading, points)| format!("{heading} {points}"));
        add("Points", vec![format!("  {}", joined(spent))]);
        add("Unconfirmed", self.unconfirmed.iter().map(|doubt| format!("  {doubt}")).collect());
        lines
    }
}
