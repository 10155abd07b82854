//! BONUS and TEMPBONUS: `KIND|targets|formula`, and then a TYPE and prerequisites in any order.

use super::vocabulary::*;

pub(super) const VALUE: Shape =
    Checked(checks::bonus_value, &OneOf(&[When(checks::is_bonus_type, &Text), Formula]));
pub(super) const TRAILER: Shape = OneOf(&[
    PrefixedInAnyCase("TYPE=", "type", &MaybeEmpty),
    PrefixedInAnyCase("TYPE.", "type", &MaybeEmpty),
    When(checks::is_prerequisite_in_any_case, &Prerequisite),
    Checked(checks::dropped_trailer, &MaybeEmpty),
]);

pub(super) const AMOUNT: Shape = Parts(BALANCED_BARS, &[One("formula", VALUE), Many("trailers", TRAILER)]);

macro_rules! bonus {
    ($name:literal, $target:expr) => {
        sub(
            $name,
            Parts(
                BALANCED_BARS,
                &[
                    One("targets", Checked(checks::has_a_target, &List(Loose(b','), &$target))),
                    Maybe("formula", VALUE),
                    Many("trailers", TRAILER),
                ],
            ),
        )
    };
}

/// PCGen takes any target, but gives meaning only to some, so a near miss of one of these is a slip.
macro_rules! usually {
    ($($word:literal)+) => {
        Checked(|text| checks::near_miss(text, &[$($word),+]), &Text)
    };
}

const STAND_IN: Shape =
    When(|text| text.contains('%') || text.eq_ignore_ascii_case("LIST") || text == "ALL", &Text);
const SKILL: Shape = OneOf(&[
    STAND_IN,
    Prefixed("STAT=", "stat", &Text),
    Prefixed("STAT.", "stat", &Text),
    reference!(Kind::Skill),
]);
const SKILL_TYPES: Shape = List(DOTS, &Name(Target::Type(Kind::Skill), Role::Requires));
const RANKED_SKILL: Shape = OneOf(&[
    STAND_IN,
    WordsInAnyCase(&["ALL"]),
    PrefixedInAnyCase("TYPE=", "type", &SKILL_TYPES),
    PrefixedInAnyCase("TYPE.", "type", &SKILL_TYPES),
    key(Kind::Skill),
]);
const SAVE: Shape = OneOf(&[WordsInAnyCase(&["%LIST", "ALL"]), key(Kind::Save)]);
const SPELL_SLOT: Shape = Checked(checks::spell_slot, &Text);
const NUMBER_ONLY: Shape = usually!("NUMBER" "LOCKNUMBER");
const THROWN: Shape = usually!("PROJECTILE" "THROWN");

#[rustfmt::skip]
const KINDS: &[Subtag] = &[
    // The commonest come first.
    bonus!("VAR", OneOf(&[When(|text| text.contains(['%', '<']), &Text), Checked(checks::variable_target, &Name(Target::Variable, Role::Mentions))])),
    bonus!("SKILL", SKILL),
    bonus!("COMBAT", OneOf(&[When(|text| text.eq_ignore_ascii_case("BAB"), &Refused("`BAB` is no longer a target; use `BASEAB` or `EPICAB`")), usually!("AC" "INITIATIVE" "REACH" "ATTACKS" "SECONDARYATTACKS" "DAMAGE" "DAMAGESIZE" "DEFENSE" "RANGEPENALTY" "TOHIT" "BASEAB" "EPICAB")])),
    bonus!("STAT", OneOf(&[When(|text| text.len() == 3, &Name(Target::Object(Kind::Stat), Role::Mentions)), Text])),
    bonus!("ABILITYPOOL", OneOf(&[When(|text| text.contains(['%', '<']), &Text), Name(Target::Category, Role::Mentions)])),
    bonus!("SAVE", OneOf(&[PrefixedInAnyCase("BASE.", "base", &SAVE), SAVE])),
    bonus!("WEAPONPROF=", usually!("CRITMULTADD" "CRITRANGEADD" "CRITRANGEDOUBLE" "REACH" "DAMAGE" "DAMAGEMULT" "DAMAGESIZE" "PCSIZE" "TOHIT" "TOHITOVERSIZE" "WEAPONBAB" "WIELDCATEGORY" "STATDAMAGE")),
    bonus!("SKILLRANK", RANKED_SKILL),
    bonus!("CASTERLEVEL", Text),
    bonus!("CONCENTRATION", Text),
    bonus!("DC", Checked(checks::difficulty_class, &Text)),
    bonus!("DOMAIN", NUMBER_ONLY),
    bonus!("DR", Text),
    bonus!("EQM", usually!("WEIGHTADD" "WEIGHTDIV" "WEIGHTMULT" "HANDS")),
    bonus!("EQMARMOR", usually!("AC" "ACCHECK" "EDR" "MAXDEX" "SPELLFAILURE" "DEFBONUS")),
    bonus!("EQMWEAPON", usually!("CRITRANGEADD" "CRITRANGEDOUBLE" "RANGEADD" "RANGEMULT" "DAMAGESIZE")),
    sub("EQVAR", super::eqvar::BONUS),
    bonus!("FEAT", WordsInAnyCase(&["POOL", "MONSTERPOOL", "PCPOOL"])),
    bonus!("FOLLOWERS", Text),
    bonus!("HD", Text),
    bonus!("HP", usually!("BONUS" "CURRENTMAX" "CURRENTMAXPERLEVEL" "ALTHP")),
    bonus!("ITEMCAPACITY", Text),
    bonus!("ITEMCOST", Text),
    bonus!("ITEMWEIGHT", Text),
    bonus!("LANG", Text),
    bonus!("LANGUAGES", NUMBER_ONLY),
    bonus!("LOADMULT", Text),
    bonus!("LOCKEDSTAT", Text),
    bonus!("MINCLASSSKILLPOINTS", NUMBER_ONLY),
    bonus!("MISC", usually!("ACCHECK" "MAXDEX" "SPELLFAILURE" "SR" "CR")),
    bonus!("MODSKILLPOINTS", NUMBER_ONLY),
    bonus!("MONNONSKILLHD", NUMBER_ONLY),
    bonus!("MONSKILLPTS", NUMBER_ONLY),
    bonus!("MOVEADD", Text),
    bonus!("MOVEMULT", Text),
    bonus!("PCLEVEL", Text),
    bonus!("POINTBUY", WordsInAnyCase(&["POINTS", "SPENT"])),
    bonus!("POSTMOVEADD", Text),
    bonus!("POSTRANGEADD", THROWN),
    bonus!("RANGEADD", THROWN),
    bonus!("RANGEMULT", THROWN),
    bonus!("SITUATION", Text),
    bonus!("SIZEMOD", NUMBER_ONLY),
    bonus!("SKILLPOINTS", NUMBER_ONLY),
    bonus!("SKILLPOOL", OneOf(&[PrefixedInAnyCase("CLASS", "class", &MaybeEmpty), PrefixedInAnyCase("LEVEL", "level", &MaybeEmpty), WordsInAnyCase(&["NUMBER"])])),
    bonus!("SLOTS", Text),
    bonus!("SPECIALTYSPELLKNOWN", SPELL_SLOT),
    bonus!("SPELL", Text),
    bonus!("SPELLCAST", OneOf(&[CHOSEN, SPELL_SLOT])),
    bonus!("SPELLCASTMULT", SPELL_SLOT),
    bonus!("SPELLKNOWN", OneOf(&[CHOSEN, SPELL_SLOT])),
    bonus!("SPELLKNOWNMULT", SPELL_SLOT),
    bonus!("UDAM", OneOf(&[PrefixedInAnyCase("CLASS.", "class", &Name(Target::Object(Kind::Class), Role::Mentions)), PrefixedInAnyCase("CLASS=", "class", &Name(Target::Object(Kind::Class), Role::Mentions))])),
    bonus!("VISION", Text),
    bonus!("WEAPON", usually!("ATTACKS" "ATTACKSPROGRESS" "WEAPONBAB" "DAMAGE" "DAMAGEMULT" "DAMAGESIZE" "TOHIT" "WIELDCATEGORY")),
    bonus!("WIELDCATEGORY", Text),
];

/// Old data begins a bonus with a class level, which PCGen skips.
pub(super) const BONUS: Shape = Checked(
    checks::bonus,
    &OneOf(&[
        // A choice such as `STR=+2` supplies both the target and the amount.
        When(
            |text| ["STAT|%CHOICE|TYPE", "SKILL|%CHOICE|TYPE"].iter().any(|start| text.starts_with(start)),
            &Parts(BALANCED_BARS, &[One("kind", Text), One("chosen", Text), Many("trailers", TRAILER)]),
        ),
        When(
            checks::starts_with_level,
            &Parts(Plain(b'|'), &[One("ignored_level", INTEGER), Rest("bonus", Subtags(KINDS))]),
        ),
        Subtags(KINDS),
    ]),
);

pub(super) const TEMPORARY: Shape = Checked(
    checks::no_stray_bar,
    &Subtags(&[
        sub("PC", BONUS),
        sub("ANYPC", BONUS),
        sub("EQ", Parts(Plain(b'|'), &[One("item_types", Text), Rest("bonus", BONUS)])),
    ]),
);
