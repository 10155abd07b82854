//! A sheet for a person.

use super::body::{Attack, Attributes, Protection};
use super::file::Section;
use super::sheet::{Line, Sheet};
use crate::formats::makechar::ir::Kind;

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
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
        let attack = |Attack { weapon, kind, damage, skill }: &Attack| {
            let skill = skill.map_or("-".to_owned(), |skill| skill.to_string());
            format!("  {weapon:28} {skill:>3}  {damage} {}", format!("{kind:?}").to_lowercase())
        };
        add("Attacks", body.attacks.iter().map(attack).collect());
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
        let mut points = vec![format!(
            "  {}",
            joined(self.spent.iter().map(|(heading, points)| format!("{heading} {points}")))
        )];
        if self.points_given_by_packages.value() != 0.0 {
            let without = self.points.value() - self.points_given_by_packages.value();
            points.push(format!(
                "  {without} in all, if the packages' own prices already cover what they give"
            ));
        }
        add("Points", points);
        add("Unconfirmed", self.unconfirmed.iter().map(|doubt| format!("  {doubt}")).collect());
        lines
    }
}
