//! Rules as Markdown, for `lorec explain` and the rule reference.

use crate::diagnostic::{Example, Rule, printable};
use crate::format::Term;

const LINE_WIDTH: usize = 100;

/// `level` is the Markdown heading level of the rule's name.
pub(crate) fn page(rule: &Rule, level: usize) -> String {
    let heading = format!("{} {}", "#".repeat(level), rule.name);
    let mut blocks =
        vec![heading, wrap(&format!("*{}.* {}", rule.severity.word(), rule.summary)), wrap(rule.why)];
    if !rule.bad.is_empty() {
        blocks.extend([
            "Reported:".to_owned(),
            example(rule.bad),
            "Accepted:".to_owned(),
            example(rule.good),
        ]);
    }
    blocks.join("\n\n") + "\n"
}

/// A line for each rule.
pub(crate) fn list(groups: &[(&str, Vec<&Rule>)]) -> String {
    let width = groups.iter().flat_map(|(_, rules)| rules).map(|rule| rule.name.len()).max().unwrap_or(0);
    let line =
        |rule: &&Rule| format!("  {:width$}  {:7}  {}\n", rule.name, rule.severity.word(), rule.summary);
    let group = |(title, rules): &(&str, Vec<&Rule>)| {
        format!("{title}\n{}", rules.iter().map(line).collect::<String>())
    };
    groups.iter().map(group).collect::<Vec<_>>().join("\n")
}

/// Every rule's page.
pub(crate) fn reference(groups: &[(&str, Vec<&Rule>)]) -> String {
    let mut text = String::from(
        "# Rules\n\nThis page is the output of `lorec explain --all`. The tests run every example on it.\n\
         In examples, `→` stands for a tab. An example that names a place in a file of `corpus/` shows only the\n\
         text that overwrites that place.\n",
    );
    for (title, rules) in groups {
        text += &format!("\n## {title}\n\n| Rule | Severity | Finds |\n|---|---|---|\n");
        for Rule { name, severity, summary, .. } in rules {
            text +=
                &format!("| [{name}](#{name}) | {} | {} |\n", severity.word(), summary.replace('|', "\\|"));
        }
        for rule in rules {
            text += &format!("\n{}", page(rule, 3));
        }
    }
    text
}

/// Empty for a format that has no terms.
pub(crate) fn glossary(format_title: &str, terms: Vec<Term>) -> String {
    if terms.is_empty() {
        return String::new();
    }
    let mut text = format!(
        "# {format_title} tags\n\nThis page is the output of `lorec explain --tags`. It shows each tag's usual form: \
         `[ ]` is optional,\n`{{ }}` is a choice, and `…` repeats.\n\n| Tag | On | Meaning |\n|---|---|---|\n"
    );
    for Term { syntax, place, meaning } in terms {
        let cells = [format!("`{syntax}`"), place, meaning].map(|cell| cell.replace('|', "\\|"));
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}

fn example(files: Example) -> String {
    let file = |(name, content): &(&str, &str)| {
        let lines: String =
            content.lines().map(|line| format!("{}\n", shortened(&printable(line)))).collect();
        format!("==> {name} <==\n{lines}")
    };
    format!("```text\n{}```", files.iter().map(file).collect::<String>())
}

/// An example of an overlong line need not be shown whole.
fn shortened(line: &str) -> String {
    match line.char_indices().nth(2 * LINE_WIDTH) {
        Some((end, _)) => format!("{}… ({} characters)", &line[..end], line.chars().count()),
        None => line.to_owned(),
    }
}

fn wrap(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            // Markdown would take a line that starts with punctuation for a list or a heading.
            Some(line)
                if line.len() + 1 + word.len() <= LINE_WIDTH || word.starts_with(['+', '-', '*', '#']) =>
            {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
