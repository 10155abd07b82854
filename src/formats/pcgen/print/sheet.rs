//! A saved character's sheet and explanations, for a person.

use std::collections::BTreeSet;

use crate::formats::pcgen::eval::Character;
use crate::formats::pcgen::eval::character::explain::{Effect, Explanation};
use crate::formats::pcgen::eval::character::sheet::{CharacterSheet, Quantity};

const WIDTH: usize = 100;
/// Of the numbers that one gap affects.
const MOST_NAMED: usize = 12;

pub(crate) fn lines<'a>(character: &Character<'a>, sheet: &CharacterSheet) -> Vec<String> {
    let uncertain: BTreeSet<&str> =
        sheet.uncertain.iter().flat_map(|one| &one.affects).map(String::as_str).collect();
    let shown = |quantity: &Quantity<'a>, is_signed: bool| {
        let value = character.shown(quantity);
        let sign = if is_signed && !value.starts_with('-') { "+" } else { "" };
        format!("{sign}{value}{}", if uncertain.contains(&*character.label(quantity)) { "?" } else { "" })
    };
    let mut rows: [(&str, Vec<String>); 7] =
        ["Scores", "Combat", "Saves", "Movement", "Load", "Skills", "Variables"]
            .map(|title| (title, Vec::new()));
    let [scores, combat, saves, movement, load, skills, variables] = &mut rows;
    for quantity in character.quantities() {
        let entry = |is_signed| format!("{} {}", character.label(&quantity), shown(&quantity, is_signed));
        match &quantity {
            Quantity::Score(stat) => {
                scores.1.push(format!("{} ({})", entry(false), shown(&Quantity::Modifier(stat), true)))
            }
            Quantity::HitPoints | Quantity::ArmorClass(_) | Quantity::Size => combat.1.push(entry(false)),
            Quantity::BaseAttack | Quantity::Initiative => combat.1.push(entry(true)),
            Quantity::Save(_) => saves.1.push(entry(true)),
            Quantity::Speed(name) => movement.1.push(format!("{name} {}", shown(&quantity, false))),
            Quantity::Load => load.1.push(shown(&quantity, false)),
            Quantity::Weight => load.1.push(entry(false)),
            Quantity::Skill(skill) if sheet.skill_ranks.contains_key(skill.key) => skills.1.push(entry(true)),
            Quantity::Variable(_) if shown(&quantity, false) != "0" => variables.1.push(entry(false)),
            _ => {}
        }
    }
    variables.1.sort();

    let classes = sheet.classes.iter().map(|(class, levels)| format!("{class} {levels}"));
    let who = Vec::from_iter(sheet.race.iter().cloned().chain(classes)).join(", ");
    let mut lines = vec![sheet.name.as_ref().map_or(who.clone(), |name| format!("{name}: {who}"))];
    for (title, entries) in rows {
        add_row(title, entries, &mut lines);
    }
    add_row("Templates", sheet.templates.clone(), &mut lines);
    for (category, keys) in &sheet.abilities {
        let with_choices = |key: &String| {
            let choices = sheet.choices.get(&format!("{category}|{key}")).map_or(&[][..], Vec::as_slice);
            match choices {
                [] => key.clone(),
                [only] if only.is_empty() => key.clone(),
                _ if choices.iter().all(String::is_empty) => format!("{key} ({} times)", choices.len()),
                _ => format!("{key} ({})", choices.join(", ")),
            }
        };
        add_row(category, keys.iter().map(with_choices).collect(), &mut lines);
    }
    let items = sheet.equipment.iter().map(|item| {
        let count = if item.qty == 1.0_f32.into() { String::new() } else { format!("{} × ", item.qty) };
        format!("{count}{}{}", item.name, if item.equipped { " (equipped)" } else { "" })
    });
    add_row("Equipment", items.collect(), &mut lines);
    for one in &sheet.uncertain {
        let mut named = Vec::from_iter(one.affects.iter().take(MOST_NAMED).cloned());
        if one.affects.len() > MOST_NAMED {
            named.push(format!("and {} more", one.affects.len() - MOST_NAMED));
        }
        lines.push(format!("Uncertain: {}", one.gap));
        add_row("  affects", named, &mut lines);
    }
    lines.push("Only skills with ranks, and variables that are not 0, are shown. Spells and attacks are not worked out.".to_owned());
    lines
}

/// Lines break only between entries.
fn add_row(title: &str, entries: Vec<String>, lines: &mut Vec<String>) {
    let mut line = format!("{title:<10}");
    for (index, entry) in entries.iter().enumerate() {
        if index > 0 {
            line.push(',');
            if line.chars().count() + entry.chars().count() >= WIDTH - 1 {
                lines.push(std::mem::replace(&mut line, " ".repeat(10)));
            }
        }
        line += &format!(" {entry}");
    }
    if !entries.is_empty() {
        lines.push(line);
    }
}

pub(crate) fn explanation_lines(numbers: &[Explanation]) -> Vec<String> {
    let mut lines = Vec::new();
    for Explanation { name, value, steps, gaps, .. } in numbers {
        lines.push(format!("{name} = {value}{}", if gaps.is_empty() { "" } else { "?" }));
        for step in steps {
            let amount = match (step.effect, step.amount) {
                (Effect::Counts, Some(amount)) => amount.to_string(),
                (_, Some(amount)) => format!("({amount})"),
                (_, None) => "off".to_owned(),
            };
            let remark = if step.effect == Effect::Outranked { ", which does not stack" } else { "" };
            let source = step.source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default();
            lines.push(format!("  {amount:>8}  {}{remark}{source}", step.reason.trim_start()));
        }
        lines.extend(gaps.iter().map(|gap| format!("  {:>8}  {gap}", "?")));
    }
    lines
}
