//! Lines of a PCC that name the wrong kind of thing.

use foldhash::HashMap;

use super::examples::complete;
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Use};
use crate::formats::pcgen::ir::tags;
use crate::formats::pcgen::link::{AnyCase, LinkedFile, World};
use crate::formats::pcgen::lower::context_opened_by;
use crate::source::Span;

pub(crate) const RULES: &[&Rule] = &[&WRONG_FILE_KIND, &WRONG_FORWARD_KIND];

static WRONG_FILE_KIND: Rule = Rule {
    name: "wrong-file-kind",
    severity: Severity::Warning,
    summary: "A PCC lists a file under the tag of another kind.",
    why: "Only that tag says what the file's lines are, so they become the wrong kind of object. lorec goes by the \
          tags in the file, and by its name where they fit both kinds.",
    bad: complete!("SKILL:fen.lst\nSKILL:fen_languages.lst\n", "Poling\n", "fen_languages.lst" => "Fennish\tTYPE:Spoken\n"),
    good: complete!("SKILL:fen.lst\nSKILL:fen_languages.lst\n", "Poling\n", "fen_languages.lst" => "Fennish\tKEYSTAT:STR\n"),
};

static WRONG_FORWARD_KIND: Rule = Rule {
    name: "wrong-forward-kind",
    severity: Severity::Warning,
    summary: "A FORWARDREF names a key that exists only as another kind of object.",
    why: "It excuses references of its own kind only. An ability's kind is `ABILITY=` and its category.",
    bad: complete!("EQUIPMENT:fen.lst\nFORWARDREF:SKILL|Oar\n", "Oar\n"),
    good: complete!("EQUIPMENT:fen.lst\nFORWARDREF:SKILL|Rowing\n", "Oar\n"),
};

/// One or two tags out of place say nothing about a whole file.
const FEWEST_FAULTS: usize = 3;

/// The words by which file names tell their kind. The first that a name has counts.
const NAME_WORDS: &[(&str, FileKind)] = &[
    ("abilitycategor", FileKind::AbilityCategory),
    ("companionmod", FileKind::CompanionMod),
    ("kit", FileKind::Kit),
    ("abilit", FileKind::Ability),
    ("feat", FileKind::Ability),
    ("template", FileKind::Template),
    ("equipmod", FileKind::EquipMod),
    ("weaponprof", FileKind::WeaponProf),
    ("weapprof", FileKind::WeaponProf),
    ("profsweapon", FileKind::WeaponProf),
    ("armorprof", FileKind::ArmorProf),
    ("profsarmor", FileKind::ArmorProf),
    ("shieldprof", FileKind::ShieldProf),
    ("profsshield", FileKind::ShieldProf),
    ("equip", FileKind::Equipment),
    ("languages", FileKind::Language),
    ("skills", FileKind::Skill),
    ("spells", FileKind::Spell),
    ("deities", FileKind::Deity),
    ("domains", FileKind::Domain),
    ("classes", FileKind::Class),
    ("races", FileKind::Race),
];

pub(crate) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    for file in world.files.iter().filter(|file| file.is_asked) {
        if let (Some(campaign), Some(entry)) = (file.listed.campaign(), file.listed.entry())
            && let Some(meant) = likelier_kind(file)
        {
            let (path, tag) = (Quoted(campaign.file.text(entry.span)), meant.word().to_uppercase());
            let message = format!(
                "{path} is listed under `{}`, but looks like a file for `{tag}`",
                file.kind.word().to_uppercase()
            );
            findings.add(&WRONG_FILE_KIND, Place::new(&campaign.file.source, entry.span), message);
        }
    }
    check_forward_references(world, findings);
}

fn likelier_kind(file: &LinkedFile) -> Option<FileKind> {
    if !file.kind.holds_objects() && file.kind != FileKind::AbilityCategory {
        return None;
    }
    let records =
        file.lines.iter().filter(|line| !matches!(line.head, Head::Blank | Head::Comment(_))).count();
    let unread = file.lines.iter().filter(|line| matches!(line.head, Head::Unparsed(_))).count();
    let faults = unread + file.fields.iter().filter(|field| field.tag.is_none()).count();
    let named = kind_by_name(file);
    if faults >= FEWEST_FAULTS && faults * 2 >= records {
        let others =
            FileKind::ALL.iter().copied().filter(|kind| kind.holds_objects() && *kind != FileKind::Feat);
        let best = named
            .into_iter()
            .chain(others)
            .chain([FileKind::AbilityCategory])
            .min_by_key(|&kind| misfits(file, kind))?;
        return (best != file.kind.of_objects() && misfits(file, best) * 10 < misfits(file, file.kind))
            .then_some(best);
    }
    named.filter(|&kind| {
        file.lines.iter().any(|line| matches!(line.head, Head::Definition(_))) && misfits(file, kind) == 0
    })
}

/// `None` if the name speaks of no kind, or of the one that the file is listed as.
fn kind_by_name(file: &LinkedFile) -> Option<FileKind> {
    let name = file.source.path.file_stem()?.to_string_lossy().to_lowercase().replace(['_', '-', ' '], "");
    let mut kinds = NAME_WORDS.iter().filter(|(word, _)| name.contains(word)).map(|&(_, kind)| kind);
    let first = kinds.next()?;
    let own = file.kind.of_objects();
    let has_own_word = first == own || kinds.any(|kind| kind == own) || name.contains(own.word());
    (!has_own_word || first == FileKind::AbilityCategory && first != own).then_some(first)
}

/// How many of the file's lines and fields a file of this kind could not hold.
fn misfits(file: &LinkedFile, kind: FileKind) -> usize {
    let mut misfits = 0;
    for line in file.lines.iter().filter(|line| !matches!(line.head, Head::Blank | Head::Comment(_))) {
        let mut fields = file.text(line.span).split('\t').map(str::trim).filter(|field| !field.is_empty());
        let first = fields.next().unwrap_or_default();
        let context = match context_opened_by(first.split(':').next().unwrap_or_default(), kind) {
            Some(context) => context,
            None if kind == FileKind::Class && first.starts_with(|c: char| c.is_ascii_digit()) => continue,
            None if kind.holds_objects() && first.starts_with(kind.name_prefix()) => kind.context(),
            None => {
                misfits += 1;
                continue;
            }
        };
        misfits += fields
            .filter(|field| tags::find(field.split(':').next().unwrap_or_default(), context).is_none())
            .count();
    }
    misfits
}

fn check_forward_references<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut missing: HashMap<AnyCase, Vec<(&LinkedFile, &Use)>> = HashMap::default();
    for file in world.files.iter().filter(|file| file.is_asked && file.kind == FileKind::Campaign) {
        for used in file.uses.iter().filter(|used| used.namespace == Namespace::Forward) {
            let Some(kind) = forward_kind(file, used) else { continue };
            let name = file.text(used.span);
            if !world.symbols.contains(world.scope(kind, file.text(used.within)), name) {
                missing.entry(AnyCase(name)).or_default().push((file, used));
            }
        }
    }
    // Kinds share names, so the kind that a reference asks for may be in a book that is not at hand.
    for file in world.files {
        if missing.is_empty() {
            return;
        }
        for used in &file.uses {
            if let Namespace::Object(kind) = used.namespace
                && let Some(excuses) = missing.get_mut(&AnyCase(file.text(used.span)))
            {
                excuses.retain(|&(pcc, forward)| {
                    forward_kind(pcc, forward) != Some(kind)
                        || world.scope(kind, pcc.text(forward.within)) != world.scope_of(file, used)
                });
            }
        }
    }
    for object in &world.objects {
        for (file, used) in missing.remove(&AnyCase(object.key)).unwrap_or_default() {
            let meant = match object.kind {
                FileKind::Ability => format!("ABILITY={}", object.category),
                kind => kind.scope_word().to_uppercase(),
            };
            let message = format!(
                "nothing of this kind has the key {}; it exists as {}",
                Quoted(object.key),
                Quoted(&meant)
            );
            findings
                .add(&WRONG_FORWARD_KIND, file.place(used.span), message)
                .with_related(object.place(), "defined here");
        }
    }
}

/// `None` for the kinds that are no objects, such as spell lists.
fn forward_kind(file: &LinkedFile, used: &Use) -> Option<FileKind> {
    let word = file.text(used.within);
    if word == "FEAT" || file.text(Span::new(0, used.within.start)).ends_with("ABILITY=") {
        return Some(FileKind::Ability);
    }
    FileKind::ALL
        .iter()
        .copied()
        .find(|kind| kind.holds_objects() && kind.scope_word().eq_ignore_ascii_case(word))
}
