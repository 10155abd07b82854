//! A page for each entry, an index for each kind, and one for the whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use sha2::{Digest, Sha256};

use super::facts::{Chapter, Details, chapters};
use super::markdown::{file_stem, inline, paragraphs, table};
use crate::format::compendium::{Class, Compendium, Head, Id, Licence};
use crate::format::table::Cell;

const LONGEST_SUMMARY_IN_AN_INDEX: usize = 160;

struct Site<'a> {
    /// Each entry, with its path from the top folder.
    pages: HashMap<&'a str, (&'a Head, String)>,
    /// For each entry, those whose prerequisites name it.
    leads_to: HashMap<&'a str, Vec<Id>>,
    classes: HashMap<&'a str, &'a Class>,
    /// For each class's name, its spells by level.
    spell_lists: HashMap<&'a str, BTreeMap<i32, Vec<Id>>>,
}

/// By their paths within the output folder.
pub(crate) fn all(compendium: &Compendium) -> BTreeMap<PathBuf, String> {
    let chapters = chapters(compendium);
    let site = Site::new(compendium, &chapters);
    let (mut files, mut index) = (BTreeMap::new(), "# Compendium\n\n".to_owned());
    for chapter in chapters.iter().filter(|chapter| !chapter.entries.is_empty()) {
        _ = writeln!(
            index,
            "- [{}]({}/index.md) ({})",
            label(chapter.name),
            chapter.name,
            chapter.entries.len()
        );
        files.insert(format!("{}/index.md", chapter.name).into(), site.index(chapter));
        for &(head, details) in &chapter.entries {
            if let Some((_, path)) = site.pages.get(&*head.id) {
                files.insert(path.into(), site.page(chapter, head, details));
            }
        }
    }
    index += "\nText in square brackets depends on the character. See also the [licences](licences.md).\n";
    files.insert("index.md".into(), index);
    files.insert("licences.md".into(), licences(&compendium.licences));
    files
}

/// `casting_time` as `Casting time`.
fn label(name: &str) -> String {
    let mut label = name.replace('_', " ");
    if let Some(first) = label.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    label
}

fn shown(cell: &Cell) -> String {
    match cell {
        Cell::Truth(true) => "yes".to_owned(),
        Cell::Truth(false) => "no".to_owned(),
        cell => inline(&cell.to_string()),
    }
}

impl<'a> Site<'a> {
    fn new(compendium: &'a Compendium, chapters: &[Chapter<'a>]) -> Self {
        let mut site = Self {
            pages: HashMap::default(),
            leads_to: HashMap::default(),
            classes: compendium.classes.iter().map(|class| (&*class.head.id, &class.details)).collect(),
            spell_lists: HashMap::default(),
        };
        for chapter in chapters {
            let mut namesakes: HashMap<String, usize> = HashMap::default();
            for (head, _) in &chapter.entries {
                *namesakes.entry(file_stem(&head.name)).or_default() += 1;
            }
            for &(head, _) in &chapter.entries {
                let mut stem = file_stem(&head.name);
                // A number would pass to another page whenever a namesake is added.
                if namesakes.get(&stem) != Some(&1) {
                    stem = format!(
                        "{stem}_{}",
                        hex::encode(Sha256::digest(&head.id).get(..4).unwrap_or_default())
                    );
                }
                site.pages.insert(&head.id, (head, format!("{}/{stem}.md", chapter.name)));
                for needed in head.requires.iter().chain(&head.alternatives) {
                    site.leads_to.entry(needed).or_default().push(head.id.clone());
                }
            }
        }
        for spell in &compendium.spells {
            for (class, &level) in &spell.details.levels {
                site.spell_lists
                    .entry(class)
                    .or_default()
                    .entry(level)
                    .or_default()
                    .push(spell.head.id.clone());
            }
        }
        site
    }

    /// From a page in any of the folders.
    fn links(&self, ids: &[Id]) -> String {
        let pages = ids.iter().filter_map(|id| self.pages.get(&**id));
        Vec::from_iter(pages.map(|(head, path)| format!("[{}](../{path})", inline(&head.name)))).join(", ")
    }

    fn index(&self, chapter: &Chapter) -> String {
        let columns = chapter.entries.first().map_or(&[][..], |(_, details)| details.index_columns());
        let mut rows = Vec::new();
        for (head, details) in &chapter.entries {
            let (facts, mut row) = (details.facts(), vec![self.links(std::slice::from_ref(&head.id))]);
            for column in columns {
                let fact = facts.iter().find(|fact| fact.column == *column);
                row.push(fact.and_then(|fact| fact.cell.as_ref()).map(shown).unwrap_or_default());
            }
            row.push(inline(&head.prerequisites));
            let summary = head.summary.as_deref().filter(|text| text.len() <= LONGEST_SUMMARY_IN_AN_INDEX);
            row.push(inline(summary.unwrap_or_default()));
            rows.push(row);
        }
        let headings = Vec::from_iter(
            [&["name"], columns, &["prerequisites", "summary"]].concat().into_iter().map(label),
        );
        format!("# {}\n\n{}[Compendium](../index.md)\n", label(chapter.name), table(&headings, &rows))
    }

    fn page(&self, chapter: &Chapter, head: &Head, details: &dyn Details) -> String {
        let mut lines = vec![
            ("printed_name", inline(head.printed_name.as_deref().unwrap_or_default())),
            ("prerequisites", inline(&head.prerequisites)),
            ("requires", self.links(&head.requires)),
            ("alternatives", self.links(&head.alternatives)),
        ];
        for fact in details.facts() {
            lines.push((fact.column, fact.cell.as_ref().map(shown).unwrap_or_default()));
        }
        for (relation, ids) in details.lists() {
            lines.push((relation, self.links(ids)));
        }
        lines.push(("types", inline(&head.types.join(", "))));
        lines.push(("leads_to", self.leads_to.get(&*head.id).map(|ids| self.links(ids)).unwrap_or_default()));

        let mut page = format!("# {}\n\n", inline(&head.name));
        for (name, value) in lines.iter().filter(|(_, value)| !value.is_empty()) {
            _ = writeln!(page, "- **{}:** {value}", label(name));
        }
        if !page.ends_with("\n\n") {
            page.push('\n');
        }
        page += &paragraphs(&head.description);
        if let Some(class) = self.classes.get(&*head.id) {
            page += &self.class_table(class);
            let spells = self.spell_lists.get(&*head.name).into_iter().flatten();
            page += &self.spells(spells.map(|(&level, ids)| (level, &ids[..])));
        } else {
            page += &self.spells(details.lists_by_level().into_iter().map(|(_, level, ids)| (level, ids)));
        }
        let source = Vec::from_iter(
            [&head.source.book, &head.source.page].into_iter().flatten().map(|text| inline(text)),
        );
        if !source.is_empty() {
            _ = write!(page, "*Source:* {}\n\n", source.join(", "));
        }
        _ = writeln!(page, "[{}](index.md) · [Licences](../licences.md)", label(chapter.name));
        page
    }

    fn class_table(&self, class: &Class) -> String {
        let saves = BTreeSet::from_iter(class.levels.iter().flat_map(|row| row.saves.keys()));
        let signed = |bonus: Option<i32>| bonus.map(|bonus| format!("{bonus:+}")).unwrap_or_default();
        let mut headings = vec!["Level".to_owned(), "Base attack".to_owned()];
        headings.extend(saves.iter().map(|save| inline(save)));
        headings.push("Features".to_owned());
        let mut rows = Vec::new();
        for level in &class.levels {
            let mut row = vec![level.level.to_string(), signed(level.bab)];
            row.extend(saves.iter().map(|&save| signed(level.saves.get(save).copied())));
            row.push(self.links(&level.features));
            rows.push(row);
        }
        let per_day = class.levels.iter().map(|row| (row.level, &row.spells_per_day));
        let known = class.levels.iter().map(|row| (row.level, &row.spells_known));
        section("Levels", &table(&headings, &rows))
            + &section("Spells per day", &spell_counts(&Vec::from_iter(per_day)))
            + &section("Spells known", &spell_counts(&Vec::from_iter(known)))
    }

    fn spells<'l>(&self, by_level: impl Iterator<Item = (i32, &'l [Id])>) -> String {
        let rows = Vec::from_iter(by_level.map(|(level, ids)| vec![level.to_string(), self.links(ids)]));
        section("Spells", &table(&["Level".to_owned(), "Spells".to_owned()], &rows))
    }
}

fn section(heading: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("## {heading}\n\n{body}") }
}

/// A row for each class level that has any, and a column for each spell level.
fn spell_counts(levels: &[(i32, &BTreeMap<u32, i32>)]) -> String {
    let spell_levels = BTreeSet::from_iter(levels.iter().flat_map(|(_, counts)| counts.keys()));
    let mut headings = vec!["Level".to_owned()];
    headings.extend(spell_levels.iter().map(ToString::to_string));
    let mut rows = Vec::new();
    for (level, counts) in levels.iter().filter(|(_, counts)| !counts.is_empty()) {
        let mut row = vec![level.to_string()];
        row.extend(spell_levels.iter().map(|&own| counts.get(own).map_or("—".to_owned(), i32::to_string)));
        rows.push(row);
    }
    table(&headings, &rows)
}

fn licences(licences: &[Licence]) -> String {
    let mut page =
        "# Licences\n\nThese are the notices in the data that the pages were made from.\n\n".to_owned();
    for licence in licences {
        _ = write!(page, "## {}\n\n", inline(&licence.book));
        let mut seen = HashSet::default();
        let owners = licence.publisher.iter().chain(&licence.url);
        for line in owners.chain(&licence.copyright).chain(&licence.text).filter(|&line| seen.insert(line)) {
            page += &paragraphs(line);
        }
        if licence.open_game_license {
            page += "It is distributed under the Open Game License.\n\n";
        }
    }
    page + "[Compendium](index.md)\n"
}
