//! `lorec roster`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Args, Subcommand};
use schemars::JsonSchema;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Quoted, counted, printable};
use crate::dice::Roller;
use crate::format::command::{Checked, Host, Outcome};
use crate::format::output::{write_document, write_lines};
use crate::format::{Refusal, options};
use crate::formats::cgu::commands::{Access, Opened};
use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::edit::Reroll;
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::ids::SingleClass;
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::load::options::{Options, record_length};
use crate::formats::cgu::print::form;
use crate::formats::cgu::print::sheet::Sheet;
use crate::formats::cgu::{DATA_FILE, Kind, ROSTER_FILE};
use crate::source::{EntryKind, Workspace};

const NO_TABLES: &str = "there is no DATA.CGU beside the file; name one with `--data`";

const FIELDS: &str = "Fields:
  name player god home race class alignment sex skill status    names, or numbers
  str int wis dex con cha com strength_percent dexterity_percent constitution_percent
  base_charisma base_comeliness                                 before the race's modifiers
  level experience experience_percentages                       one for each class: level=3,4
  hit_points                                                    by level, then by class: 8,5/4,2
  current_hit_points armor_class movement encumbrance new_experience
  age true_age lifespan height_feet height_inches weight        FRP shows true_age as the age
  platinum gold electrum silver copper psionic_strength
  attack_modes defence_modes minor_disciplines major_disciplines    lists, or 0 for none

Example:
  lorec roster edit CHRCTRS.CGU Brannoc con=17 level=4 'home=Harrow Ford'";

/// List and change the characters in a CHRCTRS.CGU
#[derive(Args)]
#[command(
    after_help = "Examples:\n  lorec roster list CHRCTRS.CGU\n  lorec roster award CHRCTRS.CGU Brannoc 5000"
)]
pub(crate) struct RosterArgs {
    #[command(subcommand)]
    command: RosterCommand,
    /// The tables [default: the DATA.CGU beside the file]
    #[arg(long, global = true, value_name = "FILE")]
    data: Option<PathBuf>,
    /// A TOML file that replaces rules taken from the books
    #[arg(long, global = true, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The length of the file's records [default: detected]
    #[arg(long, global = true, visible_alias = "layout", value_name = "BYTES", value_parser = record_length)]
    record_length: Option<usize>,
    /// For whatever has to be rolled
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Print the characters as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Args)]
struct File {
    /// A CHRCTRS.CGU, or its folder
    file: PathBuf,
}

#[derive(Args)]
struct Who {
    /// A CHRCTRS.CGU, or its folder
    file: PathBuf,
    /// A slot's number, a name, or the beginning of a name
    who: String,
}

#[derive(Args)]
struct Printing {
    #[command(flatten)]
    target: Who,
    /// Print the texts of RACE.PRN and CLASS.PRN too
    #[arg(long, visible_alias = "texts")]
    descriptions: bool,
}

#[derive(Subcommand)]
enum RosterCommand {
    /// List the characters
    List(File),
    /// Print one character's sheet
    Show(Printing),
    /// Print one character into the form that DATA.CGU holds, as CGU does
    Print(Printing),
    /// Add a male human fighter with the least scores, and edit him
    #[command(after_help = FIELDS)]
    Add {
        #[command(flatten)]
        target: File,
        #[arg(value_name = "FIELD=VALUE", value_parser = assignment)]
        changes: Vec<(String, String)>,
    },
    /// Change fields, and what follows from them
    #[command(after_help = FIELDS)]
    Edit {
        #[command(flatten)]
        target: Who,
        #[arg(value_name = "FIELD=VALUE", value_parser = assignment, required_unless_present = "reroll")]
        changes: Vec<(String, String)>,
        /// Roll these again, after the changes
        #[arg(long, value_name = "WHAT", value_delimiter = ',')]
        reroll: Vec<Reroll>,
    },
    /// Empty a character's slot; the others keep theirs
    Delete(Who),
    /// Copy characters from another file, into this file's layout
    Import {
        #[command(flatten)]
        target: File,
        /// The other file, which is left as it is
        from: PathBuf,
        /// A slot's number or a name in that file [default: everyone]
        who: Option<String>,
    },
    /// Share out experience, with any that was waiting, and gain the levels that it earns
    Award {
        #[command(flatten)]
        target: Who,
        #[arg(default_value_t = 0, value_parser = clap::value_parser!(i32).range(0..=9_999_999))]
        points: i32,
        /// A percentage for each class; 110 is a bonus of 10% [default: the character's
        /// experience_percentages, or an even split in a layout without them]
        #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(i32).range(0..=200))]
        shares: Vec<i32>,
    },
    /// Give up a class and begin another
    DualClass {
        #[command(flatten)]
        target: Who,
        /// The new class
        class: String,
    },
    /// Take the next step to a bard: from fighter to thief, then from thief to bard
    Bard(Who),
    /// Age everyone by a year
    Age(File),
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(field, value)| (field.to_owned(), value.to_owned()))
        .ok_or("expected FIELD=VALUE")
}

impl RosterCommand {
    fn wants_descriptions(&self) -> bool {
        matches!(self, Self::Show(printing) | Self::Print(printing) if printing.descriptions)
    }

    fn target(&self) -> (&Path, Option<&str>, Access) {
        match self {
            Self::List(target) => (&target.file, None, Access::Read),
            Self::Show(Printing { target, .. }) | Self::Print(Printing { target, .. }) => {
                (&target.file, Some(&target.who), Access::Read)
            }
            Self::Add { target, .. } | Self::Import { target, .. } => (&target.file, None, Access::Append),
            Self::Age(target) => (&target.file, None, Access::Change),
            Self::Edit { target, .. }
            | Self::Award { target, .. }
            | Self::DualClass { target, .. }
            | Self::Delete(target)
            | Self::Bard(target) => (&target.file, Some(&target.who), Access::Change),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Document<'a> {
    characters: &'a [Sheet<'a>],
}

pub(crate) fn run(args: &RosterArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    Session { args, workspace: Workspace::new(host.files(), None, false), host }.run()?;
    Ok(Outcome::Clean)
}

struct Session<'a> {
    args: &'a RosterArgs,
    /// For finding the files, before they are loaded.
    workspace: Workspace<'a>,
    host: &'a dyn Host,
}

impl Session<'_> {
    fn locate(&self, given: &Path, usual_name: &str) -> PathBuf {
        let path = super::absolute(self.host, given);
        if self.host.files().kind(&path).is_ok_and(|kind| kind == EntryKind::Folder) {
            self.workspace.find_file(&path, usual_name).unwrap_or(path.join(usual_name))
        } else {
            path
        }
    }

    /// An import into a new folder goes by the tables that the characters come with.
    fn data_path(&self, roster_path: &Path) -> Option<PathBuf> {
        if let Some(given) = &self.args.data {
            return Some(self.locate(given, DATA_FILE));
        }
        let beside = |path: &Path| self.workspace.find_file(path.parent()?, DATA_FILE);
        match &self.args.command {
            RosterCommand::Import { from, .. } => {
                beside(roster_path).or(beside(&self.locate(from, ROSTER_FILE)))
            }
            _ => beside(roster_path),
        }
    }

    /// Loads the character file, the tables, and whatever else the command needs.
    fn load(&self, path: &Path, data_path: Option<&Path>) -> anyhow::Result<Checked<'_>> {
        let mut files = Vec::new();
        if let Some(data_path) = data_path {
            files.push((data_path.to_owned(), Kind::Data));
        }
        if self.args.command.wants_descriptions() {
            // The texts belong to the tables, which `--data` can name in another folder.
            let beside =
                |path: &Path| super::description_files(&self.workspace, path.parent().unwrap_or(path));
            let own = beside(path);
            files.extend(if own.is_empty() { data_path.map(beside).unwrap_or_default() } else { own });
        }
        if let RosterCommand::Import { from, .. } = &self.args.command {
            files.push((self.locate(from, ROSTER_FILE), Kind::Characters));
        }
        files.push((path.to_owned(), Kind::Characters));
        let mut options = options::Options::default();
        options.edit(|own: &mut Options| own.record_length = self.args.record_length);
        super::load(files, &options, self.host)
    }

    fn run(&self) -> anyhow::Result<()> {
        let (args, host) = (self.args, self.host);
        let (file, who, access) = args.command.target();
        let path = self.locate(file, ROSTER_FILE);
        let data_path = self.data_path(&path);
        let loaded = self.load(&path, data_path.as_deref())?;
        let checked = Opened::new(&loaded, host)?;

        let mut roster = checked.roster(&path, access)?;
        let tables = match &data_path {
            Some(data_path) => Some(&checked.data(data_path)?.tables),
            None => None,
        };
        if tables.is_none() && roster.people().any(|(_, person)| person.has_combined_class()) {
            host.say(
                "warning: there is no DATA.CGU beside the file, so multi-classes are taken as CGU ships them",
            );
        }
        let mut slots = Vec::new();
        if let Some(who) = who {
            slots.push(roster.find(who)?);
        }
        let descriptions =
            if args.command.wants_descriptions() { checked.descriptions()? } else { Vec::new() };
        let mut form = None;
        match &args.command {
            RosterCommand::List(_) => slots = roster.people().map(|(slot, _)| slot).collect(),
            RosterCommand::Show(_) => {}
            RosterCommand::Print(_) => {
                if slots.iter().any(|&slot| roster.character(slot).is_none()) {
                    return Err(Refusal("a record of an unknown layout cannot be printed".to_owned()).into());
                }
                form = Some(&tables.context(NO_TABLES)?.form);
            }
            RosterCommand::Delete(Who { who, .. }) => {
                let slot = roster.find(who)?;
                let name = roster.delete(slot).unwrap_or_default();
                super::save_roster(&roster, &path, host)?;
                host.say(&format!("Deleted {} from slot {slot}.", Quoted(&name)));
                return Ok(());
            }
            RosterCommand::Import { from, who, .. } => {
                let other = self.other_roster(&checked, &self.locate(from, ROSTER_FILE))?;
                slots = self.import(&mut roster, &other, who.as_deref(), tables)?;
            }
            _ => {
                slots = self.change(&mut roster, slots, tables.context(NO_TABLES)?)?;
            }
        }
        if access != Access::Read {
            super::save_roster(&roster, &path, host)?;
            host.say(&format!(
                "Saved {} in `{}`.",
                counted(slots.len(), "character"),
                printable(&self.workspace.name(&path))
            ));
        }
        let sheets: Vec<Sheet> =
            slots.into_iter().filter_map(|slot| Sheet::stored(&roster, slot, tables)).collect();
        host.print(|out| match &args.command {
            _ if args.json => write_document(&Document { characters: &sheets }, out),
            RosterCommand::List(_) | RosterCommand::Age(_) => write_list(&sheets, out),
            _ => {
                for sheet in &sheets {
                    write_lines(form.map_or_else(|| sheet.lines(), |blank| form::fill(blank, sheet)), out)?;
                    write_lines(sheet.descriptions(&descriptions), out)?;
                }
                Ok(())
            }
        })
    }

    /// The file to import from. `--record-length` may be meant for the other file alone.
    fn other_roster(&self, checked: &Opened, path: &Path) -> anyhow::Result<Roster> {
        if self.args.record_length.is_none() || checked.files.roster(path).is_some_and(Roster::is_whole) {
            return checked.roster(path, Access::Read);
        }
        let files = vec![(path.to_owned(), Kind::Characters)];
        let detected = super::load(files, &options::Options::default(), self.host)?;
        Opened::new(&detected, self.host)?.roster(path, Access::Read)
    }

    /// Gives the slots that were filled.
    fn import(
        &self,
        roster: &mut Roster,
        other: &Roster,
        who: Option<&str>,
        tables: Option<&Tables>,
    ) -> Result<Vec<usize>, Refusal> {
        let wanted = match who {
            Some(who) => vec![other.find(who)?],
            None => other.people().map(|(slot, _)| slot).collect(),
        };
        let (mut slots, mut remarks) = (Vec::new(), Vec::new());
        for from in wanted {
            slots.push(roster.import(other, from, tables, &mut remarks)?);
        }
        super::warn(&remarks, self.host);
        Ok(slots)
    }

    /// The commands that follow the tables. Gives the slots that were changed.
    fn change(&self, roster: &mut Roster, slots: Vec<usize>, tables: &Tables) -> anyhow::Result<Vec<usize>> {
        let (book, mut roller) = (
            super::load_book(self.args.rules.as_deref(), self.host)?,
            Roller::new(self.host.seed_or_random(self.args.seed)),
        );
        let (mut referee, command) =
            (Referee { tables, book: &book, roller: &mut roller }, &self.args.command);
        if let RosterCommand::Add { changes, .. } = command {
            let mut character = referee.recruit();
            super::stamp(&mut character.person, self.host);
            let mut remarks = Vec::new();
            referee.edit_recruit(&mut character, changes, roster.has_cgu_layout(), &mut remarks)?;
            let slot = roster.add(&mut character, Some(tables), &mut remarks)?;
            super::warn(&remarks, self.host);
            return Ok(vec![slot]);
        }
        let mut changed = Vec::new();
        for (slot, character) in
            roster.characters_mut().filter(|(slot, _)| slots.is_empty() || slots.contains(slot))
        {
            match command {
                RosterCommand::Edit { changes, reroll, .. } => {
                    self.edit(&mut referee, character, changes)?;
                    for &what in reroll {
                        referee.reroll(character, what);
                    }
                }
                RosterCommand::Award { points, shares, .. } => referee.award(character, *points, shares)?,
                RosterCommand::DualClass { class, .. } => {
                    let single = SingleClass::from_number(List::Classes.number(class, tables)?);
                    referee.dual_class(
                        character,
                        single.ok_or(Refusal("a second class cannot be a multi-class".to_owned()))?,
                    )?;
                }
                RosterCommand::Bard(_) => referee.towards_bard(character)?,
                _ => referee.birthday(character),
            }
            changed.push(slot);
        }
        Ok(changed)
    }

    fn edit(
        &self,
        referee: &mut Referee,
        character: &mut Character,
        changes: &[(String, String)],
    ) -> Result<(), Refusal> {
        let mut remarks = Vec::new();
        for (field, value) in changes {
            referee.edit(character, field, value, &mut remarks)?;
        }
        super::warn(&remarks, self.host);
        Ok(())
    }
}

fn write_list(sheets: &[Sheet], out: &mut dyn Write) -> io::Result<()> {
    let row = |sheet: &Sheet| {
        let (slot, levels, points, age) =
            (sheet.slot.unwrap_or(0).to_string(), sheet.levels(), sheet.health(), sheet.age.to_string());
        [&slot, sheet.name, sheet.player, &sheet.race, &sheet.class, &levels, &points, &age, &sheet.status]
            .map(|cell| printable(cell).into_owned())
    };
    let heading =
        ["Slot", "Name", "Player", "Race", "Class", "Level", "HP", "Age", "Status"].map(str::to_owned);
    let rows: Vec<[String; 9]> = [heading].into_iter().chain(sheets.iter().map(row)).collect();
    let mut widths = [0; 9];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let line = |row: &[String; 9]| {
        row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>()
    };
    write_lines(rows.iter().map(line), out)
}
