//! `lorec diff --characters`: what a change to the data does to saved characters.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::bail;
use foldhash::HashSet;

use crate::diagnostic::{Quoted, printable};
use crate::format::characters::{Cause, CharacterChange, NumberChange, PickChange, Side};
use crate::format::command::{Checked, Host, Request};
use crate::formats::pcgen::PcgenModel;
use crate::formats::pcgen::eval::Character;
use crate::formats::pcgen::eval::character::explain::{DataLine, location};
use crate::formats::pcgen::eval::character::sheet::Quantity;
use crate::formats::pcgen::ir::saved;
use crate::formats::pcgen::link::World;
use crate::formats::pcgen::link::build::{Build, Loss, Lost};
use crate::formats::pcgen::load::characters::LoadedCharacter;
use crate::source::{EntryKind, Workspace, paths};

pub(crate) fn compare(
    [old, new]: [&Path; 2],
    characters: &Path,
    host: &dyn Host,
) -> anyhow::Result<Vec<CharacterChange>> {
    let files = character_files(characters, host)?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let load = |data: &Path| host.load(Request::new(files.iter().map(PathBuf::as_path).chain([data])));
    let (before, after) = (load(old)?, load(new)?);
    let mut changes = Vec::new();
    for file in &files {
        let ((was, old_world), (now, new_world)) = (find(&before, file)?, find(&after, file)?);
        let name = &now.file.source.name;
        let (Some(picks), Some(old_world)) = (&now.file.picks, old_world) else {
            bail!(
                "{} cannot be compared, because it does not load with `{}`; `lorec check` says why",
                Quoted(name),
                old.display()
            );
        };
        let mut change = CharacterChange { file: name.clone(), ..CharacterChange::default() };
        for &span in now.absent.iter().filter(|span| !was.absent.contains(span)) {
            let (name, line) =
                (span.of(&now.file.source.text).to_owned(), now.file.source.line_number(span.start));
            change.lost.push(PickChange { kind: "campaign", name, line, cause: None });
        }
        let uses = |checked: &Checked, data, world: &World| {
            let data = checked.workspace.locate(data);
            world.files.iter().any(|own| own.source.path.starts_with(&data))
        };
        if !uses(&before, old, old_world) && new_world.is_some_and(|world| !uses(&after, new, world)) {
            host.say(&printable(&format!(
                "warning: {} loads none of the data that is compared",
                Quoted(name)
            )));
        }
        if let Some(new_world) = new_world {
            let builds = [old_world, new_world].map(|world| Build::link(world, &now.file.source, picks));
            let [old, new] = [Version::new(old_world, &builds[0]), Version::new(new_world, &builds[1])];
            change.lost.extend(picks_lost(&old, &new, Side::Old, now));
            change.regained = picks_lost(&new, &old, Side::New, now);
            change.numbers = changed_numbers(&old, &new);
        }
        changes.push(change);
    }
    Ok(changes)
}

/// As the user would name them.
fn character_files(characters: &Path, host: &dyn Host) -> anyhow::Result<Vec<PathBuf>> {
    let workspace = Workspace::new(host.files(), None, false);
    let (located, mut failure) = (workspace.locate(characters), None);
    let mut files = match host.files().kind(&located) {
        Ok(EntryKind::File) => vec![located.clone()],
        Ok(_) => {
            workspace.files_below(&located, &mut |path, reason| failure = Some((path.to_owned(), reason)))
        }
        Err(reason) => bail!("cannot open `{}`: {reason}", characters.display()),
    };
    if let Some((path, reason)) = failure {
        bail!("cannot read `{}`: {reason}", path.display());
    }
    files.retain(|path| paths::has_extension(path, saved::KIND));
    files.sort();
    let named = |path: &PathBuf| match path.strip_prefix(&located) {
        Ok(rest) if !rest.as_os_str().is_empty() => characters.join(rest),
        _ => characters.to_owned(),
    };
    Ok(files.iter().map(named).collect())
}

fn find<'c>(
    checked: &'c Checked,
    file: &Path,
) -> anyhow::Result<(&'c LoadedCharacter, Option<&'c World<'c>>)> {
    let (model, path) = (checked.model::<PcgenModel>()?, checked.workspace.locate(file));
    let Some(loaded) = model.characters().iter().find(|loaded| loaded.file.source.path == path) else {
        bail!("cannot read `{}`", file.display());
    };
    Ok((loaded, loaded.unit.and_then(|unit| model.worlds().get(unit))))
}

/// A character under one version of the data.
struct Version<'a> {
    world: &'a World<'a>,
    character: Character<'a>,
    losses: Vec<Lost<'a>>,
}

impl<'a> Version<'a> {
    fn new(world: &'a World<'a>, build: &'a Build<'a>) -> Self {
        let character = Character::settle(world, build);
        Self { world, losses: character.losses(), character }
    }

    /// By name, with variables apart because one may share a skill's.
    fn numbers(&self) -> BTreeMap<(bool, String), Quantity<'a>> {
        let named = |quantity| {
            (
                (matches!(quantity, Quantity::Variable(_)), self.character.label(&quantity).to_lowercase()),
                quantity,
            )
        };
        self.character.quantities().into_iter().map(named).collect()
    }

    /// Every field of the data with the key of its object, and again with none for a field of the game mode.
    fn fields(&self) -> HashSet<(&'a str, &'a str)> {
        let mut fields = HashSet::default();
        for object in self.world.objects.iter().filter(|object| object.is_alive) {
            fields.extend(
                object.lines.iter().flat_map(|line| line.fields()).map(|at| (object.key, at.written())),
            );
        }
        for file in self.world.files.iter().filter(|file| !file.kind.holds_objects()) {
            fields.extend(file.fields.iter().map(|field| ("", file.text(field.span))));
        }
        fields
    }

    fn lines_of(&self, quantity: Option<&Quantity<'a>>) -> Vec<DataLine> {
        let explanations = quantity.map(|quantity| self.character.explain(quantity)).unwrap_or_default();
        explanations.into_iter().flat_map(|number| number.lines).collect()
    }
}

/// Those that `keeper` has and `loser` drops. `side` is the keeper's.
fn picks_lost(keeper: &Version, loser: &Version, side: Side, file: &LoadedCharacter) -> Vec<PickChange> {
    let mut picks = Vec::new();
    for lost in loser.losses.iter().filter(|lost| !keeper.losses.iter().any(|other| other.span == lost.span))
    {
        let (kind, definition) = match lost.loss {
            Loss::Missing(scope) => (scope.namespace.noun(), keeper.world.symbols.object(scope, &lost.name)),
            Loss::Choice { .. } | Loss::NoChoice => ("choice", None),
            Loss::ClassNotTaken => ("class", None),
            Loss::ItemNotOwned => ("equipment", None),
            Loss::NoScore => ("stat", None),
            Loss::HighRoll { .. } => ("hit point roll", None),
        };
        let cause = definition.map(|id| &keeper.world[id]).map(|object| Cause {
            side,
            text: object.key.to_owned(),
            source: location(&object.place()),
        });
        picks.push(PickChange {
            kind,
            name: lost.name.clone(),
            line: file.file.source.line_number(lost.span.start),
            cause,
        });
    }
    picks
}

fn changed_numbers(old: &Version, new: &Version) -> Vec<NumberChange> {
    let (before, after) = (old.numbers(), new.numbers());
    let (mut changes, mut fields) = (Vec::new(), None);
    for key in BTreeSet::from_iter(before.keys().chain(after.keys())) {
        let (was, now) = (before.get(key), after.get(key));
        let (old_value, new_value) =
            (was.map(|was| old.character.shown(was)), now.map(|now| new.character.shown(now)));
        // A skill that is new to the data, or a variable that nothing raises, is no change to the character.
        let is_skill = |quantity: Option<&Quantity>| matches!(quantity, Some(Quantity::Skill(_)));
        if old_value.as_deref().unwrap_or("0") == new_value.as_deref().unwrap_or("0")
            || was.is_none() && is_skill(now)
            || now.is_none() && is_skill(was)
        {
            continue;
        }
        let (old_fields, new_fields) = fields.get_or_insert_with(|| (old.fields(), new.fields()));
        let (old_lines, new_lines) = (old.lines_of(was), new.lines_of(now));
        let mut causes =
            [absent_from(new_fields, &old_lines, Side::Old), absent_from(old_fields, &new_lines, Side::New)]
                .concat();
        if causes.is_empty() {
            // The edit is further off, so the nearest thing to show is what came or went.
            causes = [
                absent_from(&set_of(&new_lines), &old_lines, Side::Old),
                absent_from(&set_of(&old_lines), &new_lines, Side::New),
            ]
            .concat();
        }
        let name = now.map(|now| new.character.label(now)).or(was.map(|was| old.character.label(was)));
        changes.push(NumberChange { name: name.unwrap_or_default(), old: old_value, new: new_value, causes });
    }
    changes
}

fn set_of(lines: &[DataLine]) -> HashSet<(&str, &str)> {
    lines.iter().map(|line| (&*line.owner, &*line.text)).collect()
}

/// Each once.
fn absent_from(fields: &HashSet<(&str, &str)>, lines: &[DataLine], side: Side) -> Vec<Cause> {
    let mut causes = Vec::new();
    for DataLine { owner, text, place } in lines {
        let is_saved = paths::has_extension(&place.source.path, saved::KIND);
        if !is_saved && !fields.contains(&(owner, text)) && !fields.contains(&("", text)) {
            let cause = Cause {
                side,
                text: format!("{owner} {text}").trim_start().to_owned(),
                source: location(place),
            };
            if !causes.contains(&cause) {
                causes.push(cause);
            }
        }
    }
    causes
}
