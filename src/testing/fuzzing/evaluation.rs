//! Runs each format's evaluator on whatever a project holds. A refusal is an answer too.

use std::path::Path;

use super::activities::content;
use crate::diagnostic::Findings;
use crate::dice::{Dice, Roller};
use crate::format::Job;
use crate::formats::{cgu, makechar, pcgen, pokegame};
use crate::{MemoryFiles, Project};

pub const SPY: &str = "spy.toml";

pub fn evaluate(files: &MemoryFiles, name: &str) {
    let (project, bytes) = (Project::new(files, ["."]), content(files, name));
    let (text, mut roller) = (String::from_utf8_lossy(&bytes), Roller::new(bytes.len() as u64));
    for format in project.formats().unwrap().iter().map(|format| format.name()) {
        let run = |job: &Job| match format {
            "makechar" => make_a_character(job, &mut roller),
            "pcgen" => appraise(job, &String::from_utf8_lossy(&content(files, SPY)), &text),
            "cgu" => roll_a_character(job, bytes.len(), &mut roller),
            "pokegame" => play(job, &mut roller),
            _ => text.lines().take(8).try_for_each(|line| roll(line, &mut roller)),
        };
        project.with_job(format, run).unwrap();
    }
}

fn make_a_character(job: &Job, roller: &mut Roller) -> Option<()> {
    use makechar::eval::{catalog::Catalog, file, generate::Generator};
    let model = makechar::load::MakeCharModel::load(job, &mut Findings::default());
    for sheet in model.characters.iter().filter_map(|character| character.sheet.as_ref()) {
        sheet.lines();
    }
    let catalog = Catalog::new(model.genre(None).ok()?);
    let budget = || Some(file::Written::new(100.into()));
    let blank = file::CharacterFile { points: budget(), dollars: budget(), ..Default::default() };
    Generator::new(&catalog, blank).generate(roller).1.lines();
    Some(())
}

fn appraise(job: &Job, character: &str, text: &str) -> Option<()> {
    let parts = || text.split(['\t', '\n']).take(8);
    parts()
        .flat_map(|part| part.rsplit('|').next())
        .for_each(|formula| _ = pcgen::eval::evaluate(formula, &|_| None));
    let ask = |character: &pcgen::eval::Character| {
        parts().for_each(|part| _ = (character.passes(part), character.fill(part, false)));
        _ = character.fill(text, true);
        character.sheets().map(drop)
    };
    pcgen::ask_character(job, &crate::syntax::toml(character).ok()?, true, ask).ok()
}

fn roll_a_character(job: &Job, choice: usize, roller: &mut Roller) -> Option<()> {
    use cgu::eval::generate::{Generator, Request};
    use cgu::print::sheet::Sheet;
    let (loaded, _) = cgu::load::load(job);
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
    roster.add(&mut character).and_then(|_| roster.to_bytes()).ok().map(drop)
}

fn play(job: &Job, roller: &mut Roller) -> Option<()> {
    use pokegame::eval::encounters::{Method, Wilds};
    let (world, _) = pokegame::load::load(job);
    let game = world.games.first()?;
    for area in &game.areas {
        let mut play = pokegame::eval::play::Play::new(game, area);
        (1..10).for_each(|event| _ = (play.trigger(event), play.sightings()));
        let wilds = Wilds::new(area.map()?, Method::Grass, pokegame::syntax::keywords::Table::Day);
        _ = wilds.map(|wilds| (wilds.meet(roller), wilds.species_odds()));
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
