//! `DATA.CGU` in an editor: which value each number is.

use crate::format::editing::{Class, Notes};
use crate::formats::cgu::ir::ids::{Ability, AgeBracket, AlignmentId, ClassId};
use crate::formats::cgu::ir::rows::{ClassRow, LEVELS_PER_ROW, ProgressionRow, RaceRow, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::syntax::division::Division;
use crate::formats::cgu::syntax::items::Value;

/// `None` where the row's own label says it all.
fn cell_name(row: Row, at: usize, tables: &Tables) -> Option<String> {
    let listed = |names: &[&str]| names.get(at).map(|&name| name.to_owned());
    let class =
        |skipped: usize| ClassId::all().nth(skipped + at).map(|class| tables.class_name(class).to_owned());
    match row {
        Row::AbilityDice(_)
        | Row::AgeChanges(_)
        | Row::Race(_, RaceRow::Modifiers | RaceRow::Maximums(_) | RaceRow::Minimums(_))
        | Row::Class(_, ClassRow::Minimums | ClassRow::Maximums) => {
            Ability::all().nth(at).map(|ability| ability.short().to_owned())
        }
        Row::Colours => listed(&["foreground", "background", "highlight foreground", "highlight background"]),
        Row::Minimums(_) => Some(format!("score {}", at + 1)),
        Row::StartingLevels => listed(&["lowest", "highest"]),
        Row::Gold => listed(&["A", "B", "C"]),
        Row::Race(_, RaceRow::Title) | Row::Class(_, ClassRow::Title) => listed(&["name", "hot key"]),
        Row::Race(_, RaceRow::SingleClasses | RaceRow::LevelLimits) => class(0),
        Row::Race(_, RaceRow::MultiClasses) => class(13),
        Row::Race(_, RaceRow::AgeBrackets) => Some(
            AgeBracket::all().nth(at).map_or("end".to_owned(), |bracket| format!("{} from", bracket.word())),
        ),
        Row::Race(_, RaceRow::StartingAge(_)) => listed(&["base", "dice", "sides"]),
        Row::Race(_, RaceRow::Size(_)) => {
            listed(&["base height", "base weight", "height range", "weight range"])
        }
        Row::Class(_, ClassRow::Alignments) => {
            AlignmentId::all().nth(at).map(|id| tables.alignments[id].name.to_string())
        }
        Row::Class(_, ClassRow::Components) => Some(format!("class {}", at + 1)),
        Row::Progression(_, ProgressionRow::Experience(row)) => {
            Some(format!("level {}", row * LEVELS_PER_ROW + at + 1))
        }
        Row::Progression(_, ProgressionRow::HitDice) => {
            listed(&["sides", "dice at level 1", "last level with a die", "points for each later level"])
        }
        Row::Progression(_, ProgressionRow::ConstitutionBonuses) => Some(format!("CON {}", 15 + at)),
        _ => None,
    }
}

impl Division {
    pub fn annotate(&self, tables: &Tables, notes: &mut Notes) {
        for found in &self.matches {
            let (lines, rows) = (&self.lines[found.lines.clone()], &self.rows[found.rows.clone()]);
            if rows == [Row::Form] {
                for line in lines.iter() {
                    notes.mark(line.place.content, Class::String);
                }
                continue;
            }
            let mut cells = found
                .rows
                .clone()
                .flat_map(|row| (0..self.shapes[row].len()).map(move |at| (self.rows[row], at)));
            for line in lines {
                if let Some(remark) = &line.remark {
                    notes.mark(remark.span, Class::Comment);
                }
                for item in &line.items {
                    notes.mark(
                        item.span,
                        if matches!(item.value, Value::Number(_)) { Class::Number } else { Class::String },
                    );
                    let Some((row, at)) = cells.next() else { continue };
                    if !found.fits {
                        continue;
                    }
                    notes.explain(item.span, || match cell_name(row, at, tables) {
                        Some(name) => Some(format!("{}: {name}", row.label(tables))),
                        None => Some(row.label(tables)),
                    });
                    match (row, at) {
                        (Row::Race(id, RaceRow::Title), 0) => {
                            notes.heading("race", tables.race_name(id), item.span, line.place.content)
                        }
                        (Row::Class(id, ClassRow::Title), 0) => {
                            notes.heading("class", tables.class_name(id), item.span, line.place.content)
                        }
                        _ => {}
                    }
                }
            }
            if let Some((line, row)) = lines.last().zip(rows.last()) {
                notes.hint(line.place.content.end, row.label(tables));
            }
        }
    }
}
