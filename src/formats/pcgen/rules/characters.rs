//! What PCGen would lose on opening a saved character.

use crate::diagnostic::{Diagnostic, Findings, Place, Quoted, Rule, Severity, suggest};
use crate::formats::pcgen::eval::Character;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace::Object;
use crate::formats::pcgen::ir::saved::{Picks, SavedCharacter};
use crate::formats::pcgen::link::build::{Build, Loss, Lost};
use crate::formats::pcgen::link::{Scope, World};
use crate::source::Span;

pub(crate) const RULES: &[&Rule] =
    &[&UNOPENABLE_CHARACTER, &BAD_CHARACTER_LINE, &MISSING_CAMPAIGN, &DROPPED_PICK, &UNSETTLED_CHARACTER];

/// A character with the lines given, beside a campaign that has the abilities given.
macro_rules! saved {
    ($lines:literal $(, $abilities:literal)?) => {
        &[
            ("ada.pcg", concat!("PCGVERSION:2.0\nCAMPAIGN:Fen\nGAMEMODE:Fen\nSTAT:STR|SCORE:12\n", $lines)),
            ("fen.pcc", "CAMPAIGN:Fen\nGAMEMODE:Fen\nSTAT:stats.lst\nRACE:races.lst\nABILITY:feats.lst\n"),
            ("stats.lst", "Brawn\tKEY:STR\n"),
            ("races.lst", "Fenfolk\n"),
            ("feats.lst", concat!("Steady Hand\tCATEGORY:FEAT\n", $($abilities)?)),
        ]
    };
}

pub(crate) static UNOPENABLE_CHARACTER: Rule = Rule {
    name: "unopenable-character",
    severity: Severity::Error,
    summary: "PCGen cannot open a saved character.",
    why: "It gives up on a file with no `PCGVERSION`, on a race that the data lacks, and on scores that are not \
          exactly those of the game's stats.",
    bad: saved!("RACE:Fenfok\n"),
    good: saved!("RACE:fenfolk\n"),
};

pub(crate) static BAD_CHARACTER_LINE: Rule = Rule {
    name: "bad-character-line",
    severity: Severity::Error,
    summary: "A line of a saved character cannot be read.",
    why: "PCGen skips the line or the value, and the next save loses it for good.",
    bad: saved!("RACE:Fenfolk\nAGE:2O\n"),
    good: saved!("RACE:Fenfolk\nAGE:20\nCHARACTERBIO:Born [so she says|in a punt\n"),
};

pub(crate) static MISSING_CAMPAIGN: Rule = Rule {
    name: "missing-campaign",
    severity: Severity::Warning,
    summary: "A saved character names a campaign that is not at hand.",
    why: "PCGen opens the character without that campaign, says nothing about it, and drops the picks that came from \
          it. Campaigns are looked for among the inputs, beside the character, and in PCGen's data folders.",
    bad: saved!("RACE:Fenfolk\nCAMPAIGN:Fen Lore\n"),
    good: saved!("RACE:Fenfolk\n"),
};

pub(crate) static DROPPED_PICK: Rule = Rule {
    name: "dropped-pick",
    severity: Severity::Error,
    summary: "A saved character has picked something that its campaigns lack.",
    why: "PCGen opens the character without it, and the next save loses it for good. Old keys are first renewed by the \
          game mode's `migration.lst`. It is a warning where PCGen does not tell the player, as for a template.",
    bad: saved!("RACE:Fenfolk\nFEAT:Steady Hands\n"),
    good: saved!("RACE:Fenfolk\nFEAT:Steady Hand\nSKILL:Rowing|OUTPUTORDER:1\n"),
};

pub(crate) static UNSETTLED_CHARACTER: Rule = Rule {
    name: "unsettled-character",
    severity: Severity::Warning,
    summary: "A character's bonuses or grants switch each other on and off for ever.",
    why: "PCGen works them out again until nothing changes, and gives up after about 32 rounds. The character's numbers \
          then depend on where it stopped.",
    bad: saved!(
        "RACE:Fenfolk\nFEAT:Doubt\n",
        "Doubt\tCATEGORY:FEAT\tDEFINE:Nerve|0\tBONUS:VAR|Nerve|1|PREVAREQ:Nerve,0\n"
    ),
    good: saved!(
        "RACE:Fenfolk\nFEAT:Doubt\n",
        "Doubt\tCATEGORY:FEAT\tDEFINE:Nerve|0\tBONUS:VAR|Nerve|1|PREVARGTEQ:Nerve,0\n"
    ),
};

const GENDERS: [&str; 5] = ["Male", "Female", "Neuter", "Host", "Unknown"];
const HANDS: [&str; 5] = ["Right", "Left", "Ambidextrous", "None", "Other"];

pub(crate) fn check<'a>(
    file: &'a SavedCharacter,
    picks: &'a Picks,
    lacks_campaigns: bool,
    world: &'a World<'a>,
    findings: &mut Findings,
) {
    let place = |span| Place::new(&file.source, span);
    let build = Build::link(world, &file.source, picks);
    let character = Character::settle(world, &build);
    for lost in character.losses() {
        let found = report(world, &lost, place(lost.span), findings);
        if lacks_campaigns && matches!(lost.loss, Loss::Missing(_)) {
            found.with_note("it may be in a campaign that is not at hand");
        }
    }
    for (name, words, noun) in [(&picks.gender, GENDERS, "gender"), (&picks.handedness, HANDS, "handedness")]
    {
        if let Some(name) =
            name.as_ref().filter(|name| !words.iter().any(|word| word.eq_ignore_ascii_case(name)))
        {
            let message =
                format!("PCGen does not know the {noun} {}, and takes {}", Quoted(name), Quoted(words[0]));
            findings.add(&DROPPED_PICK, place(name.span), message).with_severity(Severity::Warning);
        }
    }
    if !character.unsettled.is_empty() {
        let heading = picks.name.as_ref().map_or(Span::at(0), |name| name.span);
        let found =
            findings.add(&UNSETTLED_CHARACTER, place(heading), "this character's numbers never settle");
        for line in &character.unsettled {
            found.with_related(line.place.clone(), "this comes and goes");
        }
    }
}

fn report<'f>(world: &World, lost: &Lost, place: Place, findings: &'f mut Findings) -> &'f mut Diagnostic {
    let name = Quoted(&lost.name);
    let (rule, message) = match &lost.loss {
        Loss::Missing(scope) => return report_missing(world, *scope, lost, place, findings),
        Loss::Choice { of } => {
            (&DROPPED_PICK, format!("{} does not offer {name}, so PCGen drops the choice", Quoted(of)))
        }
        Loss::NoChoice => (&DROPPED_PICK, format!("{name} needs a choice and has none, so PCGen drops it")),
        Loss::ClassNotTaken => {
            (&DROPPED_PICK, format!("the character has no class {name}, so PCGen drops this"))
        }
        Loss::ItemNotOwned => {
            (&DROPPED_PICK, format!("the character has no item {name}, so PCGen empties this place"))
        }
        Loss::NoScore => {
            (&UNOPENABLE_CHARACTER, format!("PCGen cannot open the character, which has no score for {name}"))
        }
        Loss::HighRoll { die } => (
            &DROPPED_PICK,
            format!("this level of {name} rolled more than its hit die, so PCGen cuts the roll to {die}"),
        ),
    };
    let found = findings.add(rule, place, message);
    if matches!(lost.loss, Loss::Choice { .. } | Loss::NoChoice | Loss::HighRoll { .. }) {
        found.with_severity(Severity::Warning);
    }
    found
}

fn report_missing<'f>(
    world: &World,
    scope: Scope,
    lost: &Lost,
    place: Place,
    findings: &'f mut Findings,
) -> &'f mut Diagnostic {
    let is_fatal = matches!(scope.namespace, Object(FileKind::Race | FileKind::Stat));
    let (rule, outcome) = if is_fatal {
        (&UNOPENABLE_CHARACTER, "cannot open the character")
    } else {
        (&DROPPED_PICK, "drops it")
    };
    let of_scope = world.symbols.iter().filter(|symbol| symbol.scope == scope);
    let near = suggest::closest(&lost.name, of_scope.map(|symbol| symbol.name));
    let within =
        if scope.within.0.is_empty() { String::new() } else { format!(" in {}", Quoted(scope.within.0)) };
    let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
    let noun = scope.namespace.noun();
    let message = format!("there is no {noun} {}{within}, so PCGen {outcome}{advice}", Quoted(&lost.name));
    let found = findings.add(rule, place, message);
    if matches!(scope.namespace, Object(FileKind::Template | FileKind::EquipMod | FileKind::Size)) {
        found.with_severity(Severity::Warning);
    }
    let mut of_kind = world.symbols.iter().filter(|other| other.scope.namespace == scope.namespace);
    if let Some(other) =
        of_kind.find(|other| other.scope != scope && other.name.eq_ignore_ascii_case(&lost.name))
    {
        found.with_help(format!("it exists, but in {}", Quoted(other.scope.within.0)));
    }
    found
}
