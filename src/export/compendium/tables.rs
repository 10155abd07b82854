//! A table for each kind of entry, and narrow ones for what an entry has several of.

use super::facts::{Chapter, Fact, chapters, flag, integer, list, text};
use crate::export::{ColumnType, Table};
use crate::format::compendium::{Compendium, Head, Licence};
use crate::format::table::Cell;

pub(crate) const LICENCES: &str = "licences";

/// Every table is there, with all its columns, even if it has no rows.
pub(crate) fn all(compendium: &Compendium) -> Vec<Table<'_>> {
    let chapters = chapters(compendium);
    let mut tables = Vec::from_iter(chapters.iter().map(entries));
    tables.extend([
        types(&chapters),
        links(&chapters),
        spell_levels(compendium),
        ability_modifiers(compendium),
        class_levels(compendium),
        class_saves(compendium),
        class_spells(compendium),
        licences(&compendium.licences),
    ]);
    tables
}

/// `columns` is a row whose values do not matter.
fn of_facts(name: &str, columns: &[Fact], rows: Vec<Vec<Fact>>) -> Table<'static> {
    let columns = columns.iter().map(|fact| (fact.column, fact.holds));
    Table::listed(name, columns, rows.into_iter().map(|row| row.into_iter().map(|fact| fact.cell)))
}

fn entries(chapter: &Chapter) -> Table<'static> {
    let mut rows = Vec::new();
    for (head, details) in &chapter.entries {
        rows.push(row(head, details.facts()));
    }
    of_facts(chapter.name, &row(&Head::default(), chapter.columns.clone()), rows)
}

fn row(head: &Head, mut own: Vec<Fact>) -> Vec<Fact> {
    let mut facts = vec![
        Fact { holds: ColumnType::TextId, ..text("id", Some(&head.id)) },
        text("name", Some(&head.name)),
        text("printed_name", head.printed_name.as_deref()),
    ];
    facts.append(&mut own);
    facts.extend([
        list("types", &head.types),
        text("prerequisites", Some(&head.prerequisites)),
        text("summary", head.summary.as_deref()),
        text("description", Some(&head.description)),
        text("needs_character", Some(&head.needs_character.join("\n"))),
        text("inclusion", Some(head.inclusion.into())),
        text("book", head.source.book.as_deref()),
        text("page", head.source.page.as_deref()),
        text("url", head.source.url.as_deref()),
        text("file", Some(&head.source.file)),
        integer("line", Some(head.source.line)),
    ]);
    facts
}

fn cell(text: &str) -> Option<Cell> {
    Some(text.into())
}

fn whole(number: impl Into<i64>) -> Option<Cell> {
    Some(number.into().into())
}

const OWNER: (&str, ColumnType) = ("id", ColumnType::Text);
const NAME: (&str, ColumnType) = ("name", ColumnType::Text);
const LEVEL: (&str, ColumnType) = ("level", ColumnType::Integer);

fn types(chapters: &[Chapter]) -> Table<'static> {
    let mut rows = Vec::new();
    for (head, _) in chapters.iter().flat_map(|chapter| &chapter.entries) {
        for name in &head.types {
            rows.push([cell(&head.id), cell(name)]);
        }
    }
    Table::streamed("types", [OWNER, ("type", ColumnType::Text)], rows.into_iter())
}

fn links(chapters: &[Chapter]) -> Table<'static> {
    let entries = || chapters.iter().flat_map(|chapter| &chapter.entries);
    let names: foldhash::HashMap<&str, &str> = entries().map(|(head, _)| (&*head.id, &*head.name)).collect();
    let mut rows = Vec::new();
    for (head, details) in entries() {
        let mut lists =
            vec![("requires", None, &head.requires[..]), ("alternatives", None, &head.alternatives)];
        lists.extend(details.lists().into_iter().map(|(relation, ids)| (relation, None, ids)));
        lists.extend(
            details.lists_by_level().into_iter().map(|(relation, level, ids)| (relation, Some(level), ids)),
        );
        for (relation, level, ids) in lists {
            for id in ids {
                let name = names.get(&**id).and_then(|name| cell(name));
                rows.push([
                    cell(&head.id),
                    cell(&head.name),
                    cell(relation),
                    level.and_then(whole),
                    cell(id),
                    name,
                ]);
            }
        }
    }
    let columns = [
        OWNER,
        NAME,
        ("relation", ColumnType::Text),
        LEVEL,
        ("to_id", ColumnType::Text),
        ("to_name", ColumnType::Text),
    ];
    Table::streamed("links", columns, rows.into_iter())
}

fn spell_levels(compendium: &Compendium) -> Table<'static> {
    let mut rows = Vec::new();
    for spell in &compendium.spells {
        for (kind, levels) in [("class", &spell.details.levels), ("domain", &spell.details.domains)] {
            for (list, &level) in levels {
                rows.push([
                    cell(&spell.head.id),
                    cell(&spell.head.name),
                    cell(kind),
                    cell(list),
                    whole(level),
                ]);
            }
        }
    }
    let columns = [OWNER, NAME, ("kind", ColumnType::Text), ("list", ColumnType::Text), LEVEL];
    Table::streamed("spell_levels", columns, rows.into_iter())
}

fn ability_modifiers(compendium: &Compendium) -> Table<'static> {
    let mut rows = Vec::new();
    for creature in compendium.races.iter().chain(&compendium.templates) {
        for (ability, &modifier) in &creature.details.ability_modifiers {
            rows.push([cell(&creature.head.id), cell(&creature.head.name), cell(ability), whole(modifier)]);
        }
    }
    let columns = [OWNER, NAME, ("ability", ColumnType::Text), ("modifier", ColumnType::Integer)];
    Table::streamed("ability_modifiers", columns, rows.into_iter())
}

fn class_levels(compendium: &Compendium) -> Table<'static> {
    let mut rows = Vec::new();
    for class in &compendium.classes {
        for row in &class.details.levels {
            rows.push([
                cell(&class.head.id),
                cell(&class.head.name),
                whole(row.level),
                row.bab.and_then(whole),
            ]);
        }
    }
    Table::streamed("class_levels", [OWNER, NAME, LEVEL, ("bab", ColumnType::Integer)], rows.into_iter())
}

fn class_saves(compendium: &Compendium) -> Table<'static> {
    let mut rows = Vec::new();
    for class in &compendium.classes {
        for row in &class.details.levels {
            for (save, &bonus) in &row.saves {
                rows.push([
                    cell(&class.head.id),
                    cell(&class.head.name),
                    whole(row.level),
                    cell(save),
                    whole(bonus),
                ]);
            }
        }
    }
    let columns = [OWNER, NAME, LEVEL, ("save", ColumnType::Text), ("bonus", ColumnType::Integer)];
    Table::streamed("class_saves", columns, rows.into_iter())
}

fn class_spells(compendium: &Compendium) -> Table<'static> {
    let mut rows = Vec::new();
    for class in &compendium.classes {
        for row in &class.details.levels {
            let spell_levels = std::collections::BTreeSet::from_iter(
                row.spells_per_day.keys().chain(row.spells_known.keys()),
            );
            for spell_level in spell_levels {
                rows.push([
                    cell(&class.head.id),
                    cell(&class.head.name),
                    whole(row.level),
                    whole(*spell_level),
                    row.spells_per_day.get(spell_level).copied().and_then(whole),
                    row.spells_known.get(spell_level).copied().and_then(whole),
                ]);
            }
        }
    }
    let columns = [
        OWNER,
        NAME,
        LEVEL,
        ("spell_level", ColumnType::Integer),
        ("per_day", ColumnType::Integer),
        ("known", ColumnType::Integer),
    ];
    Table::streamed("class_spells", columns, rows.into_iter())
}

pub(crate) fn licences(licences: &[Licence]) -> Table<'static> {
    let row = |licence: &Licence| {
        vec![
            text("book", Some(&licence.book)),
            text("publisher", licence.publisher.as_deref()),
            text("url", licence.url.as_deref()),
            flag("open_game_license", Some(licence.open_game_license)),
            text("copyright", Some(&licence.copyright.join("\n"))),
            text("text", Some(&licence.text.join("\n"))),
        ]
    };
    of_facts(LICENCES, &row(&Licence::default()), licences.iter().map(row).collect())
}
