//! From a saved character to the build that its numbers come from.

use super::Character;
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::link::World;
use crate::formats::pcgen::link::build::Build;
use crate::formats::pcgen::load::characters::LoadedCharacter;

pub(crate) struct Opened<'a> {
    world: &'a World<'a>,
    build: Build<'a>,
    /// About the data that it is opened with.
    pub warnings: Vec<String>,
}

/// Each has the name of the file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unopened {
    #[error("`{0}` is not a character that PCGen can open")]
    Unreadable(String),
    #[error("the core rules of `{0}` are not at hand")]
    NoRules(String),
    #[error("PCGen cannot open `{0}`, so it has no numbers")]
    Refused(String),
}

impl<'a> Opened<'a> {
    pub fn new(loaded: &'a LoadedCharacter, worlds: &'a [World<'a>]) -> Result<Self, Unopened> {
        let (source, name) = (&loaded.file.source, || loaded.file.source.name.clone());
        let picks = loaded.file.picks.as_ref().ok_or_else(|| Unopened::Unreadable(name()))?;
        let world = loaded.unit.and_then(|unit| worlds.get(unit)).ok_or_else(|| Unopened::NoRules(name()))?;
        let build = Build::link(world, source, picks);
        let lacks_race = picks.race.is_some() && build.race.is_none();
        if lacks_race || build.scores.len() != world.objects_of(FileKind::Stat).count() {
            return Err(Unopened::Refused(name()));
        }
        let mut warnings = Vec::new();
        for campaign in picks.campaigns.iter().filter(|campaign| loaded.absent.contains(&campaign.span)) {
            warnings.push(format!("the campaign {} is not at hand, and is left out", Quoted(campaign)));
        }
        if world.unit.missing.iter().any(|&kind| kind != FileKind::DataControl) {
            warnings.push(
                "some files that its campaigns list are missing; `lorec check` on a campaign names them"
                    .to_owned(),
            );
        }
        Ok(Self { world, build, warnings })
    }

    pub fn settle(&'a self) -> Character<'a> {
        Character::settle(self.world, &self.build)
    }
}
