//! The formats, and the one table of their rules.

pub(crate) mod cgu;
pub(crate) mod dice;
pub(crate) mod makechar;
pub(crate) mod pcgen;
pub(crate) mod pokegame;

use std::sync::LazyLock;

use crate::diagnostic::{Rule, suggest};
use crate::format::options::OptionsType;
use crate::format::{Format, reading, settings};

pub(crate) static FORMATS: &[&dyn Format] =
    &[&makechar::MakeChar, &pcgen::Pcgen, &cgu::Cgu, &pokegame::Pokegame, &dice::DiceFiles];

pub(crate) fn options_types() -> impl Iterator<Item = OptionsType> {
    FORMATS.iter().filter_map(|format| format.options())
}

/// Every rule, under the title of what it applies to.
pub(crate) fn rule_groups() -> Vec<(&'static str, Vec<&'static Rule>)> {
    let shared = ("Every format", [reading::RULES, settings::RULES].concat());
    let mut groups: Vec<_> =
        [shared].into_iter().chain(FORMATS.iter().map(|f| (f.title(), f.rules()))).collect();
    for (_, rules) in &mut groups {
        rules.sort_by_key(|rule| rule.name);
    }
    groups
}

pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    rule_groups().into_iter().flat_map(|(_, rules)| rules)
}

pub(crate) fn rule_named(name: &str) -> Result<&'static Rule, String> {
    static ALL: LazyLock<Vec<&Rule>> = LazyLock::new(|| rules().collect());
    ALL.iter().copied().find(|rule| rule.name == name).ok_or_else(|| {
        match suggest::closest(name, ALL.iter().map(|rule| rule.name)) {
            Some(near) => format!("there is no such rule; did you mean `{near}`?"),
            None => "there is no such rule; `lorec explain` lists them".to_owned(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::OutputFormat;
    use crate::testing::{assert_snapshot, check, example_files, outline, rendered};

    /// No folder of text can show these.
    const TESTED_APART: &[&str] =
        &["unreadable-file", "pulled-in", "deep-include", "bare-line-feed", "too-many-records"];

    /// Any use of a feature brings one of these notes, which only their own examples are about.
    const ABOUT_A_FEATURE: &[&str] = &["eqvar-extension", "trailing-remark"];

    fn check_example(rule: &Rule, example: &[(&str, &str)]) -> Vec<crate::Diagnostic> {
        // A character is checked alone, since its example may need a faulty genre.
        let character = example.iter().map(|&(name, _)| name).find(|name| *name == "hero.toml");
        let mut found = check(&example_files(example), character.unwrap_or("."));
        found.retain(|found| !ABOUT_A_FEATURE.contains(&found.rule()) || found.rule() == rule.name);
        found
    }

    #[test]
    fn each_bad_example_fires_its_rule_once_and_each_good_one_is_silent() {
        for rule in rules().filter(|rule| !TESTED_APART.contains(&rule.name)) {
            let found = check_example(rule, rule.bad);
            let fired: Vec<_> = found.iter().map(|diagnostic| diagnostic.rule()).collect();
            assert_eq!(fired, [rule.name], "the bad example gave {:?}", outline(&found));
            assert!(!rule.good.is_empty(), "{} has no good example", rule.name);
            assert_eq!(
                outline(&check_example(rule, rule.good)),
                [""; 0],
                "the good example of {}",
                rule.name
            );
        }
    }

    #[test]
    fn the_messages_of_the_bad_examples_are_as_in_the_snapshots() {
        let names = ["shared"].into_iter().chain(FORMATS.iter().map(|format| format.name()));
        for (name, (_, rules)) in names.zip(rule_groups()) {
            let mut text = String::new();
            for rule in rules.into_iter().filter(|rule| !TESTED_APART.contains(&rule.name)) {
                let message = rendered(&check_example(rule, rule.bad), OutputFormat::Full);
                text += &format!("# {}\n\n{}\n\n", rule.name, message.trim_end());
            }
            assert_snapshot(&format!("rules/{name}.txt"), &text);
        }
    }

    #[test]
    fn no_two_formats_register_one_name() {
        let mut seen = std::collections::BTreeSet::new();
        for format in FORMATS {
            for command in format.commands() {
                let name = format!("{:?} {}", command.parent, command.definition.get_name());
                // Formats can share a command that picks among them by its path.
                let can_be_shared = command.definition.get_arguments().any(|own| own.get_id() == "path");
                assert!(seen.insert(name.clone()) || can_be_shared, "{name} is registered twice");
            }
            for name in format.starters().iter().flat_map(|starter| [starter.name, starter.alias]) {
                assert!(seen.insert(format!("new {name}")), "the starter {name} is registered twice");
            }
        }
    }

    #[test]
    fn rule_names_are_unique_and_name_a_fault() {
        let mut seen = std::collections::BTreeSet::new();
        for Rule { name, .. } in rules() {
            assert!(seen.insert(name), "{name} is used twice");
            assert!(
                name.split('-').all(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase())),
                "{name}"
            );
            assert!(!["no-", "use-", "avoid-"].iter().any(|advice| name.starts_with(advice)), "{name}");
        }
    }
}
