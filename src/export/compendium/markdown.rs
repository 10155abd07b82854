//! Text and file names that mean the same on GitHub, in Obsidian and on every disk.

use std::fmt::Write;

use crate::diagnostic::printable;

const LONGEST_FILE_NAME: usize = 60;
/// Windows reserves the first four, and `com` or `lpt` with a digit. The last is each folder's own page.
const TAKEN_NAMES: [&str; 5] = ["aux", "con", "nul", "prn", "index"];

/// One line, in which nothing is markup. Obsidian also reads `#tag`, `$math$`, `==mark==` and `%%comment%%`.
pub(super) fn inline(text: &str) -> String {
    let (mut escaped, mut previous) = (String::with_capacity(text.len()), ' ');
    for character in printable(&text.replace(['\n', '\t'], " ")).chars() {
        let is_doubled = "=%".contains(character) && character == previous;
        if is_doubled || "\\`*_[]<>#|~$&".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
        previous = character;
    }
    escaped
}

/// A paragraph for each line.
pub(super) fn paragraphs(text: &str) -> String {
    let mut page = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let mut line = inline(line);
        // These would open a list, or underline the line above.
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let marks: &[char] = if digits > 0 { &['.', ')'] } else { &['-', '+', '='] };
        if line[digits..].starts_with(marks) {
            line.insert(digits, '\\');
        }
        _ = write!(page, "{line}\n\n");
    }
    page
}

/// The cells are Markdown already. A column that is empty in every row is left out.
pub(super) fn table(headings: &[String], rows: &[Vec<String>]) -> String {
    let is_used =
        |column: &usize| rows.iter().any(|row| row.get(*column).is_some_and(|cell| !cell.is_empty()));
    let columns: Vec<usize> = (0..headings.len()).filter(is_used).collect();
    if columns.is_empty() {
        return String::new();
    }
    let line = |cells: &[String]| {
        let cells = columns.iter().map(|&column| cells.get(column).map_or("", String::as_str));
        format!("| {} |\n", Vec::from_iter(cells).join(" | "))
    };
    let mut table = line(headings) + &"|---".repeat(columns.len()) + "|\n";
    for row in rows {
        table += &line(row);
    }
    table + "\n"
}

/// Letters, digits and hyphens, so that a link to it needs no escapes.
pub(super) fn file_stem(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = Vec::from_iter(words).join("-").chars().take(LONGEST_FILE_NAME).collect();
    let is_device = stem.chars().count() == 4
        && (stem.starts_with("com") || stem.starts_with("lpt"))
        && stem.ends_with(char::is_numeric);
    if stem.is_empty() || is_device || TAKEN_NAMES.contains(&&*stem) { format!("{stem}_") } else { stem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_is_never_markup() {
        assert_eq!(inline("<b>[a](b) *c* #d|e 5%%"), r"\<b\>\[a\](b) \*c\* \#d\|e 5%\%");
        assert_eq!(paragraphs("1. Row\n- Pole\n\n20 feet"), "1\\. Row\n\n\\- Pole\n\n20 feet\n\n");
    }

    #[test]
    fn file_names_are_safe_everywhere() {
        let stems = ["Heron's Eye (Mass)", "../..", "CON", "Com1", "Index", "Æther"].map(file_stem);
        assert_eq!(stems, ["herons-eye-mass", "_", "con_", "com1_", "index_", "æther"]);
    }
}
