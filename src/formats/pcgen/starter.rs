//! A small campaign to start from.

use crate::format::StarterFiles;

pub(crate) const GAME_MODES: &[&str] = &["35e", "Pathfinder", "5e"];

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../corpus/starters/campaign/", $name, ".template"))
    };
}

/// Without a game mode it is for the 3.5 rules, and has only what needs none of them.
pub(crate) fn files(name: &str, mode: Option<&str>) -> StarterFiles {
    let mut lists = vec![
        ("ABILITY", "abilities", template!("abilities")),
        ("EQUIPMENT", "equipment", template!("equipment")),
    ];
    let (rules, class, race) = match mode {
        Some("Pathfinder") => ("Pathfinder", template!("class-pathfinder"), template!("race-pathfinder")),
        Some("5e") => ("5e", template!("class-5e"), template!("race-5e")),
        _ => ("3.5", template!("class-35e"), template!("race-35e")),
    };
    if mode.is_some() {
        lists.extend([
            ("CLASS", "classes", class),
            ("RACE", "races", race),
            ("SPELL", "spells", template!("spells")),
        ]);
    }

    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = Vec::from_iter(words).join("_").to_ascii_lowercase();
    let stem = if stem.is_empty() { "campaign" } else { &stem };
    let mut campaign = template!("campaign")
        .replace("{RULES}", rules)
        .replace("{MODE}", mode.unwrap_or("35e"))
        .replace("{NAME}", name);
    let mut files = Vec::new();
    for (tag, ending, text) in lists {
        let path = format!("{stem}_{ending}.lst");
        campaign.push_str(&format!("{tag}:{path}\n"));
        files.push((path, text.into()));
    }
    files.insert(0, (format!("{stem}.pcc"), campaign.into()));
    files
}
