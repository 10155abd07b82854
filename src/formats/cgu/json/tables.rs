//! The tables as entities of normalized JSON, and back.

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::ids::{
    Ability, AgeBracket, AlignmentId, ClassId, CoinId, MajorId, MinorId, ModeId, RaceId, SkillId, StatusId,
};
use crate::formats::cgu::ir::rows::{AgeRows, ClassRow, FORM_LINES, RaceRow, Row};
use crate::formats::cgu::ir::tables::{Class, MenuItem, Progression, Race, Scores, Settings, Tables};
use crate::ir::{Fragment, RebuildError, Text};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguTableEntity")]
pub(crate) struct TableEntity {
    #[serde(flatten)]
    pub table: Table,
    /// Its position in its list, from 1, which is how other tables and character records name it.
    pub number: i32,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "CguTable")]
pub(crate) enum Table {
    Settings {
        name: Text,
        #[serde(flatten)]
        settings: Settings,
    },
    Ability {
        name: Text,
    },
    Race(Box<Race>),
    Class {
        #[serde(flatten)]
        class: Class,
        /// Only for the single classes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        progression: Option<Box<Progression>>,
    },
    Alignment(MenuItem),
    Skill {
        name: Text,
    },
    AgeBracket {
        name: Text,
        changes: Scores,
    },
    MinorDiscipline {
        name: Text,
    },
    MajorDiscipline {
        name: Text,
    },
    AttackMode(MenuItem),
    DefenceMode(MenuItem),
    PrintForm {
        name: Text,
        lines: Vec<Text>,
    },
    Coin {
        name: Text,
    },
    Status {
        name: Text,
    },
}

/// The entity that begins at `row`, if one does.
pub(crate) fn entity_at(row: Row, tables: &Tables) -> Option<TableEntity> {
    let (number, table) = match row {
        Row::Colours => (1, Table::Settings { name: "settings".into(), settings: tables.settings.clone() }),
        Row::Ability(id) => (id.number(), Table::Ability { name: tables.abilities[id].clone() }),
        Row::Race(id, RaceRow::Title) => (id.number(), Table::Race(tables.races[id].clone().into())),
        Row::Class(id, ClassRow::Title) => {
            let progression = id.single().map(|single| tables.progressions[single].clone().into());
            (id.number(), Table::Class { class: tables.classes[id].clone(), progression })
        }
        Row::Alignment(id) => (id.number(), Table::Alignment(tables.alignments[id].clone())),
        Row::Skill(id) => (id.number(), Table::Skill { name: tables.skills[id].clone() }),
        Row::AgeChanges(id) => {
            (id.number(), Table::AgeBracket { name: id.word().into(), changes: tables.age_changes[id] })
        }
        Row::Minor(id) => {
            (id.number(), Table::MinorDiscipline { name: tables.minor_disciplines[id].clone() })
        }
        Row::Major(id) => {
            (id.number(), Table::MajorDiscipline { name: tables.major_disciplines[id].clone() })
        }
        Row::Attack(id) => (id.number(), Table::AttackMode(tables.attack_modes[id].clone())),
        Row::Defence(id) => (id.number(), Table::DefenceMode(tables.defence_modes[id].clone())),
        Row::Form => (1, Table::PrintForm { name: "print form".into(), lines: tables.form.clone() }),
        Row::Coin(id) => (id.number(), Table::Coin { name: tables.coins[id].clone() }),
        Row::Status(id) => (id.number(), Table::Status { name: tables.statuses[id].clone() }),
        _ => return None,
    };
    Some(TableEntity { table, number })
}

impl TableEntity {
    /// Gives its first row, or `None` if its list has no such position.
    pub fn store(self, tables: &mut Tables) -> Option<Row> {
        fn put<Id: Copy, List, T>(id: Option<Id>, list: &mut List, value: T) -> Option<Id>
        where
            List: std::ops::IndexMut<Id, Output = T>,
        {
            list[id?] = value;
            id
        }
        let number = self.number;
        match self.table {
            Table::Settings { settings, .. } => {
                tables.settings = settings;
                Some(Row::Colours)
            }
            Table::Ability { name } => {
                put(Ability::from_number(number), &mut tables.abilities, name).map(Row::Ability)
            }
            Table::Race(race) => {
                Some(Row::Race(put(RaceId::from_number(number), &mut tables.races, *race)?, RaceRow::Title))
            }
            Table::Class { class, progression } => {
                let id = put(ClassId::from_number(number), &mut tables.classes, class)?;
                if let Some(single) = id.single() {
                    tables.progressions[single] = *progression?;
                }
                Some(Row::Class(id, ClassRow::Title))
            }
            Table::Alignment(item) => {
                put(AlignmentId::from_number(number), &mut tables.alignments, item).map(Row::Alignment)
            }
            Table::Skill { name } => {
                put(SkillId::from_number(number), &mut tables.skills, name).map(Row::Skill)
            }
            Table::AgeBracket { changes, .. } => {
                put(AgeBracket::from_number(number), &mut tables.age_changes, changes).map(Row::AgeChanges)
            }
            Table::MinorDiscipline { name } => {
                put(MinorId::from_number(number), &mut tables.minor_disciplines, name).map(Row::Minor)
            }
            Table::MajorDiscipline { name } => {
                put(MajorId::from_number(number), &mut tables.major_disciplines, name).map(Row::Major)
            }
            Table::AttackMode(item) => {
                put(ModeId::from_number(number), &mut tables.attack_modes, item).map(Row::Attack)
            }
            Table::DefenceMode(item) => {
                put(ModeId::from_number(number), &mut tables.defence_modes, item).map(Row::Defence)
            }
            Table::PrintForm { lines, .. } => {
                tables.form = lines;
                (tables.form.len() == FORM_LINES).then_some(Row::Form)
            }
            Table::Coin { name } => put(CoinId::from_number(number), &mut tables.coins, name).map(Row::Coin),
            Table::Status { name } => {
                put(StatusId::from_number(number), &mut tables.statuses, name).map(Row::Status)
            }
        }
    }
}

/// The file has no way to leave anything out, so every entity must be there, once.
pub(crate) fn gather(entities: &[Fragment], file: Fragment) -> Result<Tables, RebuildError> {
    let (mut tables, mut stored) = (Tables::default(), HashSet::default());
    for fragment in entities {
        let row = fragment.parse::<TableEntity>()?.store(&mut tables).ok_or_else(|| {
            fragment.error(format!(
                "DATA.CGU has no place for this: its `number` is past the end of its list, a single class lacks \
                 its `progression`, or the print form is not {FORM_LINES} lines"
            ))
        })?;
        if !stored.insert(row) {
            return Err(fragment.error(format!("{} are given twice", row.label(&tables))));
        }
    }
    let is_missing = |row: &Row| !stored.contains(row) && row.entity(&tables).is_some();
    match Row::all(AgeRows::SingleClasses).into_iter().find(is_missing) {
        Some(row) => Err(file.error(format!("DATA.CGU cannot be written without {}", row.label(&tables)))),
        None => Ok(tables),
    }
}
