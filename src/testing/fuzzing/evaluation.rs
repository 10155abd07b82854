//! Runs each format's evaluator on whatever a project holds. A refusal is an answer too.

use std::path::Path;

use super::activities::content;
use crate::dice::{Dice, Roller};
use crate::formats::{cgu, makechar, pcgen, pokegame};
use crate::{MemoryFiles, Project};

pub const SPY: &str = "spy.toml";

pub fn evaluate(files: &MemoryFiles, name: &str) {
    let (project, bytes) = (Project::new(files, ["."]), content(files, name));
    let (text, mut roller) = (String::from_utf8_lossy(&bytes), Roller::new(bytes.len() as u64));
    for format in project.formats().unwrap() {
        let checked = project.load(format).unwrap();
        match format.name() {
            "makechar" => make_a_character(checked.model().unwrap(), &mut roller),
            "pcgen" => {
                appraise(checked.model().unwrap(), &String::from_utf8_lossy(&content(files, SPY)), &text)
            }
            "cgu" => roll_a_character(checked.model().unwrap(), bytes.len(), &mut roller),
            "pokegame" => play(checked.model().unwrap(), &mut roller),
            _ => text.lines().take(8).try_for_each(|line| roll(line, &mut roller)),
        };
    }
}

fn make_a_character(model: &makechar::load::MakeCharModel, roller: &mut Roller) -> Option<()> {
    use makechar::eval::{catalog::Catalog, file, generate::Generator};
    for sheet in model.characters.iter().filter_map(|character| character.sheet()) {
        sheet.lines();
    }
    let catalog = Catalog::new(model.genre(None).ok()?);
    let budget = || Some(file::Written::new(100.into()));
    let blank = file::CharacterFile { points: budget(), dollars: budget(), ..Default::default() };
    Generator::new(&catalog, blank).generate(roller).1.lines();
    Some(())
}

fn appraise(model: &pcgen::PcgenModel, character: &str, text: &str) -> Option<()> {
    for saved in model.characters() {
        if let (Some(picks), Some(world)) = (&saved.file.picks, saved.unit.map(|unit| &model.worlds()[unit]))
        {
            let build = pcgen::link::build::Build::link(world, &saved.file.source, picks);
            pcgen::eval::Character::settle(world, &build).sheet();
        }
    }
    let parts = || text.split(['\t', '\n']).take(8);
    for formula in parts().flat_map(|part| part.rsplit('|').next()) {
        pcgen::eval::evaluate(formula, &|_: &str| None);
    }
    let character =
        pcgen::eval::Inventory::new(model.worlds(), &crate::syntax::toml(character).ok()?, true).ok()?;
    for part in parts() {
        _ = (character.passes(part, None), character.passes(part, Some(0)), character.fill(part, false));
    }
    _ = character.fill(text, true);
    character.sheets().ok().map(drop)
}

fn roll_a_character(loaded: &cgu::load::Collection, choice: usize, roller: &mut Roller) -> Option<()> {
    use cgu::eval::generate::{Generator, Request};
    use cgu::print::sheet::Sheet;
    let data = loaded.data(Path::new("/DATA.CGU"))?;
    let method = cgu::ir::ids::Method::from_number(choice as i32 % 5 + 1)?;
    let request =
        Request { method, race: None, class: None, alignment: None, sex: None, level: None, max_tries: 100 };
    let generator = Generator::new(data, data.tables.settings.clone(), Default::default(), request).ok()?;
    let mut roster = loaded.roster(Path::new("/CHRCTRS.CGU"))?.clone();
    for (_, character) in roster.characters_mut() {
        Sheet::of(character, Some(&generator.tables)).lines();
    }
    let mut character = generator.generate(roller).ok()?.character;
    Sheet::of(&character, Some(&generator.tables)).lines();
    roster
        .add(&mut character, Some(&generator.tables), &mut Vec::new())
        .and_then(|_| roster.to_bytes())
        .ok()
        .map(drop)
}

fn play(world: &pokegame::load::World, roller: &mut Roller) -> Option<()> {
    use pokegame::eval::encounters::{Method, Wilds};
    let game = world.games.first()?;
    for area in &game.areas {
        let mut play = pokegame::eval::play::Play::new(game, area);
        for event in 1..10 {
            _ = (play.trigger(event), play.sightings());
            _ = pokegame::eval::walkthrough::walkthrough(game, area, event);
        }
        let wilds = Wilds::new(area.map()?, Method::Grass, pokegame::syntax::keywords::Table::Day);
        if let Ok(wilds) = wilds {
            _ = (wilds.meet(roller), wilds.species_odds());
        }
    }
    Some(())
}

fn roll(specifier: &str, roller: &mut Roller) -> Option<()> {
    crate::dice::roll_dice(specifier, roller);
    let dice = Dice::parse(specifier).ok()?;
    // Wider dice are within the limits, and take too long for a fuzzer.
    if dice.range().end().abs_diff(*dice.range().start()) < 200 {
        _ = dice.odds();
    }
    let total = dice.roll(roller).ok()?;
    assert!(dice.range().contains(&total), "{specifier} gave {total}");
    Some(())
}
