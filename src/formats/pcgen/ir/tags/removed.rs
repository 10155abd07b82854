//! The tags and forms that PCGen has removed, and what stands for each today.
//!
//! A row's release is the first that refuses the form. Its rewriting is the one that the last release to take the form
//! applied while loading it.

use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::release::Release::{self, *};
use Form::*;
use Rewrite::*;

pub(crate) struct Removal {
    form: Form,
    pub release: Release,
    /// What to do now, such as "use `SAB:…`".
    pub advice: &'static str,
    rewrite: Rewrite,
}

/// Where in a field the old form stands.
enum Form {
    Opening(&'static str),
    /// An opening that is still right on other objects.
    On(&'static [Context], &'static str),
    /// After `BONUS:`, or after the first part of a `TEMPBONUS`.
    InBonus(&'static str),
    /// The kind of a `CHOOSE`.
    Choice(&'static str),
    Anywhere(&'static str),
    /// A description, and a test of the whole field.
    Tested(&'static str, fn(&str) -> bool),
}

enum Rewrite {
    /// Only an author can do it.
    Manual,
    /// This text takes the place of the old form.
    Renamed(&'static str),
    /// The new field, from the text before the old form and the text after it.
    Built(fn(&str, &str) -> Option<String>),
    /// The same, if the meaning may change.
    Guessed(fn(&str, &str) -> Option<String>),
}

/// A field in today's form.
pub(crate) struct Rewritten {
    pub text: String,
    pub is_guess: bool,
}

const fn row(release: Release, form: Form, advice: &'static str, rewrite: Rewrite) -> Removal {
    Removal { form, release, advice, rewrite }
}

const fn unneeded(release: Release, form: Form) -> Removal {
    row(release, form, "delete it, since it is not needed", Built(|_, _| Some(String::new())))
}

const fn abandoned(release: Release, form: Form) -> Removal {
    row(release, form, "delete it, since nothing takes its place", Guessed(|_, _| Some(String::new())))
}

const fn setting(release: Release, opening: &'static str) -> Removal {
    unneeded(release, On(&[Context::ModeSettings, Context::Wield], opening))
}

const NEVER_HELD: &[Context] =
    &[Context::Spell, Context::Language, Context::WeaponProf, Context::ArmorProf, Context::ShieldProf];
const HELD: &[Context] =
    &[Context::Ability, Context::Class, Context::Level, Context::Deity, Context::Domain, Context::Race];

/// The first row that fits a field counts.
#[rustfmt::skip]
static REMOVALS: &[Removal] = &[
    row(V6_06, Tested("`PREAPPLY`", |field| field.starts_with("BONUS:") && field.contains("|PREAPPLY:")), "use `TEMPBONUS:PC|…`, `TEMPBONUS:ANYPC|…` or `TEMPBONUS:EQ|…`", Built(temporary_bonus)),
    row(V6_06, Anywhere("PREAPPLY:"), "only a bonus can be switched on, with `TEMPBONUS`", Manual),
    row(V6_06, On(NEVER_HELD, "BONUS:"), "use `TEMPBONUS:ANYPC|…` for a bonus that the player switches on, or move it to an ability", Guessed(|_, bonus| Some(format!("TEMPBONUS:ANYPC|{bonus}")))),
    row(V6_08, InBonus("CHECKS|"), "use `BONUS:SAVE|…`", Renamed("SAVE|")),
    row(V6_08, InBonus("COMBAT|BAB|"), "use `BONUS:COMBAT|BASEAB|…`, or `EPICAB` for epic levels", Renamed("COMBAT|BASEAB|")),
    row(V6_02, InBonus("TOHIT|TOHIT|"), "use `BONUS:COMBAT|TOHIT|…`", Renamed("COMBAT|TOHIT|")),
    row(V6_02, InBonus("TOHIT|"), "use `BONUS:COMBAT|TOHIT.type|…`", Guessed(|before, rest| weapon_bonus(before, "TOHIT", rest))),
    row(V6_02, InBonus("DAMAGE|"), "use `BONUS:COMBAT|DAMAGE.type|…`", Guessed(|before, rest| weapon_bonus(before, "DAMAGE", rest))),
    row(V6_02, InBonus("MOVE|"), "use `BONUS:MOVEADD|…` or `BONUS:POSTMOVEADD|…`", Guessed(|before, rest| Some(format!("{before}MOVEADD|{rest}")))),
    abandoned(V6_06, InBonus("SPELLPOINTCOST|")),
    abandoned(V6_08, InBonus("PPCOST|")),
    abandoned(V6_09, InBonus("ACVALUE|")),

    row(V5_16, Opening("SA:"), "use `SAB:…`", Renamed("SAB:")),
    row(V5_16, Anywhere(":SA:"), "use `SAB:…`", Renamed(":SAB:")),
    row(V5_16, Opening("WEAPONAUTO:"), "use `AUTO:WEAPONPROF|…`", Guessed(|_, list| Some(format!("AUTO:WEAPONPROF|{list}")))),
    row(V5_16, Opening("FEATAUTO:"), "use `ABILITY:FEAT|AUTOMATIC|…`", Guessed(|_, list| Some(format!("ABILITY:FEAT|AUTOMATIC|{list}")))),
    row(V5_16, Opening("MOVEA:"), "use `BONUS:MOVEADD|TYPE.movement|…`", Manual),
    row(V5_16, Opening("HITDICE:"), "use `MONSTERCLASS:class:levels`", Manual),
    row(V5_16, Opening("MFEAT:"), "give the feats in a kit", Manual),
    row(V5_16, Anywhere("PREDEFAULTMONSTER:"), "build the default monster as a kit", Manual),
    row(V6_02, Opening("LANGAUTO:"), "use `AUTO:LANG|…`", Built(|_, list| Some(format!("AUTO:LANG|{}", list.replace(',', "|"))))),
    row(V6_06, Opening("DEFINE:LOCK."), "use `DEFINESTAT:LOCK|stat|value`, or `DEFINESTAT:NONSTAT|stat`", Built(locked_stat)),
    row(V6_06, Opening("DEFINE:UNLOCK."), "use `DEFINESTAT:STAT|stat`, or `DEFINESTAT:UNLOCK|stat`", Renamed("DEFINESTAT:STAT|")),
    row(V6_06, Opening("SERVESAS:FEAT|"), "use `SERVESAS:ABILITY=FEAT|…`", Renamed("SERVESAS:ABILITY=FEAT|")),
    row(V6_06, Opening("QUALIFY:FEAT|"), "use `QUALIFY:ABILITY=FEAT|…`", Renamed("QUALIFY:ABILITY=FEAT|")),
    row(V6_00, Anywhere("PREARMORPROF:"), "use `PREPROFWITHARMOR:…`", Renamed("PREPROFWITHARMOR:")),
    row(V6_00, Anywhere("PRESHIELDPROF:"), "use `PREPROFWITHSHIELD:…`", Renamed("PREPROFWITHSHIELD:")),
    row(V6_04, Anywhere("CATEGORY=ANY"), "name the ability's own category, or test several in a `PREMULT`", Manual),
    row(V6_02, Tested("a grant's prerequisite in square brackets", has_bracketed_test), "write it after a `|`", Built(unbracketed_test)),
    row(V6_00, Opening("FAVCLASS:CHOOSE:"), "grant a template that has `CHOOSE:CLASS|…` and `FAVOREDCLASS:%LIST`", Manual),
    row(V6_09, On(HELD, "REGION:"), "grant a template that has the `REGION`", Manual),
    row(V6_09, Opening("SUBREGION:YES"), "write the subregion's name", Manual),
    unneeded(V6_00, Opening("HASSUBCLASS:")),
    unneeded(V6_00, Opening("HASSPELLFORMULA:")),
    unneeded(V6_02, Opening("HASSUBSTITUTIONLEVEL:")),
    unneeded(V6_04, Opening("ISD20:")),
    abandoned(V6_04, Opening("PENALTYVAR:")),
    abandoned(V6_06, Opening("SPELLPOINTCOST:")),
    abandoned(V6_08, Opening("PPCOST:")),

    row(V6_02, Choice("CSKILLS"), "use `CHOOSE:SKILL|CLASS`", Built(|before, _| Some(format!("{before}SKILL|CLASS")))),
    row(V6_02, Choice("SKILLS"), "use `CHOOSE:SKILL|PC`", Built(|before, _| Some(format!("{before}SKILL|PC")))),
    row(V6_02, Choice("SKILLSNAMED"), "use `CHOOSE:SKILL|…`", Renamed("SKILL")),
    row(V6_02, Choice("SKILLSNAMEDTOCSKILL"), "use `CHOOSE:SKILL|…` with `CSKILL:LIST`", Built(|before, rest| Some(format!("{before}SKILL{rest}\tCSKILL:LIST")))),
    row(V6_02, Choice("SKILLSNAMEDTOCCSKILL"), "use `CHOOSE:SKILL|…` with `CCSKILL:LIST`", Built(|before, rest| Some(format!("{before}SKILL{rest}\tCCSKILL:LIST")))),
    row(V6_02, Choice("NONCLASSSKILLLIST"), "use `CHOOSE:SKILL|…`, with `CROSSCLASS` for `LIST`", Built(|before, rest| Some(format!("{before}SKILL{}", rest.replace("|LIST", "|CROSSCLASS"))))),
    row(V6_02, Choice("SPELLCLASSES"), "use `CHOOSE:CLASS|SPELLCASTER`", Built(|before, _| Some(format!("{before}CLASS|SPELLCASTER")))),
    row(V6_02, Choice("EQUIPTYPE"), "use `CHOOSE:EQUIPMENT|TYPE=…`", Built(|before, rest| Some(format!("{before}EQUIPMENT|TYPE={}", rest.strip_prefix('|')?)))),
    row(V6_02, Choice("FEATADD"), "use `CHOOSE:ABILITYSELECTION|FEAT|…` with `ABILITY:FEAT|AUTOMATIC|%LIST`", Built(|before, rest| Some(format!("{before}ABILITYSELECTION|FEAT{rest}\tABILITY:FEAT|AUTOMATIC|%LIST")))),
    row(V6_02, Choice("FEATLIST"), "use `CHOOSE:ABILITY|FEAT|PC[…]`", Built(|before, rest| Some(format!("{before}ABILITY|FEAT|PC[{}]", rest.strip_prefix('|')?)))),
    row(V6_02, Choice("FEATSELECT"), "use `CHOOSE:ABILITY|FEAT|…`", Renamed("ABILITY|FEAT")),
    row(V6_02, Opening("CHOOSE:FEAT="), "name the kind that the feat itself chooses, as in `CHOOSE:WEAPONPROFICIENCY|ABILITY=FEAT[Weapon Focus]`", Manual),
    row(V6_02, Choice("HP"), "use `CHOOSE:STRING|…`", Renamed("STRING")),
    row(V6_02, Choice("LANGUAGE"), "use `CHOOSE:LANG|TYPE=…` with `AUTO:LANG|%LIST`", Built(|before, rest| Some(format!("{before}LANG|TYPE={}\tAUTO:LANG|%LIST", rest.strip_prefix('|')?)))),
    row(V6_02, Choice("PROFICIENCY"), "use `CHOOSE:WEAPONPROFICIENCY|…`, `ARMORPROFICIENCY` or `SHIELDPROFICIENCY`", Built(chosen_proficiency)),
    row(V6_02, Choice("STAT"), "use `CHOOSE:PCSTAT|…`, and list the stats on offer where `STAT` listed those left out", Built(|before, rest| rest.is_empty().then(|| format!("{before}PCSTAT|ALL")))),
    row(V6_02, Choice("WEAPONPROF"), "use `CHOOSE:WEAPONPROFICIENCY|…`, with `SELECT` for the count", Manual),
    row(V6_02, Choice("WEAPONPROFS"), "use `CHOOSE:WEAPONPROFICIENCY|…`, with `PC` for `LIST` and `EQUIPMENT[TYPE=…]` for a type", Manual),
    row(V6_02, Choice("ARMORPROF"), "use `CHOOSE:ARMORPROFICIENCY|EQUIPMENT[…]`", Manual),
    row(V6_02, Choice("SHIELDPROF"), "use `CHOOSE:SHIELDPROFICIENCY|EQUIPMENT[…]`", Manual),
    row(V6_02, Choice("SPELLLIST"), "use `CHOOSE:SPELLS|CLASSLIST=class[KNOWN=YES]`, with `SELECT` for the count", Manual),
    row(V6_02, Tested("the count in `CHOOSE:SPELLLEVEL`", has_counted_spell_levels), "use `CHOOSE:SPELLLEVEL|classes|lowest|highest`, with `SELECT` for the count and `BONUS:SPELLCAST|%LIST|…` for a bonus", Manual),
    abandoned(V6_02, Choice("ARMORTYPE")),
    abandoned(V6_02, Choice("SALIST")),

    row(V6_02, On(&[Context::ModeSettings], "SHOWTAB:"), "use `VISIBLE` on the tab's `TAB` line", Manual),
    setting(V6_02, "BONUS_ACFLAT:"), setting(V6_02, "BONUS_ACTOUCH:"), setting(V6_08, "DEITY:"), setting(V6_08, "HPFORMULA:"),
    setting(V6_09, "ACABBREV:"), setting(V6_09, "ALIGNMENTNAME:"), setting(V6_09, "ALLOWAUTORESIZE:"),
    setting(V6_09, "ALTHPABBREV:"), setting(V6_09, "ALTHPNAME:"), setting(V6_09, "BABABBREV:"), setting(V6_09, "BABMAXLVL:"),
    setting(V6_09, "CHECKSMAXLVL:"), setting(V6_09, "CURRENCYUNIT:"), setting(V6_09, "DAMAGEMULT:"),
    setting(V6_09, "DISPLAYVARIABLE"), setting(V6_09, "HPABBREV:"), setting(V6_09, "HPNAME:"), setting(V6_09, "MENUTOOLTIP:"),
    setting(V6_09, "SHOWCLASSDEFENSE:"), setting(V6_09, "WCSTEPSFORMULA:"), setting(V6_09, "ZERO:"),
];

impl Removal {
    pub fn of(field: &str, context: Context) -> Option<&'static Self> {
        REMOVALS.iter().find(|removal| removal.form.split(field, context).is_some())
    }

    /// The form as a message names it.
    pub fn name(&self) -> String {
        let bare = |text: &'static str| text.trim_matches([':', '|', '.', '=']);
        match self.form {
            Opening(text) | Anywhere(text) => format!("`{}`", bare(text)),
            On(_, text) => format!("`{}` from this place", bare(text)),
            InBonus(text) => format!("`BONUS:{}`", bare(text)),
            Choice(kind) => format!("`CHOOSE:{kind}`"),
            Tested(name, _) => name.to_owned(),
        }
    }
}

/// Rewrites every removed form in a field. `None` if one of them needs its author.
pub(crate) fn rewritten(field: &str, context: Context) -> Option<Rewritten> {
    // A real field has two at most.
    const MAX_FORMS: usize = 8;
    let mut result = Rewritten { text: field.to_owned(), is_guess: false };
    for _ in 0..MAX_FORMS {
        let Some(removal) = Removal::of(&result.text, context) else { return Some(result) };
        let (before, after) = removal.form.split(&result.text, context)?;
        result.text = match removal.rewrite {
            Manual => return None,
            Renamed(new) => format!("{before}{new}{after}"),
            Built(build) | Guessed(build) => build(before, after)?,
        };
        result.is_guess |= matches!(removal.rewrite, Guessed(_));
    }
    None
}

impl Form {
    /// The text before it and the text after it.
    fn split<'f>(&self, field: &'f str, context: Context) -> Option<(&'f str, &'f str)> {
        let at = |rest: &'f str, text: &str| Some((field.strip_suffix(rest)?, rest.strip_prefix(text)?));
        match *self {
            Opening(text) => at(field, text),
            On(contexts, text) => at(field, text).filter(|_| contexts.contains(&context)),
            InBonus(text) => at(bonus_in(field)?, text),
            Choice(kind) => {
                let mut value = field.strip_prefix("CHOOSE:")?;
                if value.starts_with("NUMCHOICES=") {
                    (_, value) = value.split_once('|')?;
                }
                at(value, kind).filter(|(_, after)| after.is_empty() || after.starts_with('|'))
            }
            Anywhere(text) => field.split_once(text),
            Tested(_, test) => test(field).then_some(("", field)),
        }
    }
}

fn bonus_in(field: &str) -> Option<&str> {
    let Some(temporary) = field.strip_prefix("TEMPBONUS:") else { return field.strip_prefix("BONUS:") };
    match temporary.split_once('|')? {
        ("EQ", rest) => Some(rest.split_once('|')?.1),
        (_, bonus) => Some(bonus),
    }
}

fn temporary_bonus(_: &str, field: &str) -> Option<String> {
    let (applied, bonus): (Vec<&str>, Vec<&str>) =
        field.strip_prefix("BONUS:")?.split('|').partition(|part| part.starts_with("PREAPPLY:"));
    let [applied] = applied[..] else { return None };
    Some(match applied.strip_prefix("PREAPPLY:")? {
        target @ ("PC" | "ANYPC") => format!("TEMPBONUS:{target}|{}", bonus.join("|")),
        item_types => format!("TEMPBONUS:EQ|{item_types}|{}", bonus.join("|")),
    })
}

fn weapon_bonus(before: &str, target: &str, rest: &str) -> Option<String> {
    let rest = rest.strip_prefix("TYPE=").or(rest.strip_prefix("TYPE."))?;
    Some(format!("{before}COMBAT|{target}.{rest}"))
}

/// A lock at 10 was the way to say that a creature lacks the stat.
fn locked_stat(_: &str, rest: &str) -> Option<String> {
    Some(match rest.split_once('|')? {
        (stat, "10") => format!("DEFINESTAT:NONSTAT|{stat}"),
        (stat, value) => format!("DEFINESTAT:LOCK|{stat}|{value}"),
    })
}

fn has_bracketed_test(field: &str) -> bool {
    let is_grant = field.starts_with("AUTO:") || field.starts_with("VFEAT:");
    let test = field.strip_suffix(']').and_then(|rest| rest.split_once('['));
    is_grant
        && test.is_some_and(|(list, test)| {
            !list.contains("|PRE") && test.trim_start_matches('!').starts_with("PRE")
        })
}

fn unbracketed_test(_: &str, field: &str) -> Option<String> {
    let (list, test) = field.strip_suffix(']')?.split_once('[')?;
    (!test.contains(['[', '|'])).then(|| format!("{list}|{test}"))
}

fn has_counted_spell_levels(field: &str) -> bool {
    field.split_once("SPELLLEVEL|").is_some_and(|(before, rest)| {
        before.starts_with("CHOOSE:") && rest.starts_with(|first: char| first.is_ascii_digit())
    })
}

/// From `|WEAPON|UNIQUE|Club|Sling`.
fn chosen_proficiency(before: &str, rest: &str) -> Option<String> {
    let (kind, rest) = rest.strip_prefix('|')?.split_once('|')?;
    let (holder, list) = rest.split_once('|')?;
    let qualifier = match holder {
        "PC" => "PC",
        "ALL" => "ANY",
        "UNIQUE" => "!PC",
        _ => return None,
    };
    let is_known = ["WEAPON", "ARMOR", "SHIELD"].contains(&kind);
    is_known.then(|| format!("{before}{kind}PROFICIENCY|{qualifier}[{}]", list.replace("TYPE.", "TYPE=")))
}
