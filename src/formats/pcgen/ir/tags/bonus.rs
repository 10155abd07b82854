//! The kinds of BONUS, each with what its targets can be.

use super::vocabulary::*;
use crate::formats::pcgen::ir::name::Label;

/// PCGen takes any target, but gives meaning only to some, so a near miss of one of these is a slip.
macro_rules! usually {
    ($kind:ident) => {
        Checked(|text| checks::near_miss(text, BonusKind::$kind.usual_targets()), &Text)
    };
}

const STAND_IN: Shape =
    When(|text| text.contains('%') || text.eq_ignore_ascii_case("LIST") || text == "ALL", &Text);
const SKILL: Shape = OneOf(&[
    STAND_IN,
    Prefixed("STAT=", "stat", &mentioned(Kind::Stat)),
    Prefixed("STAT.", "stat", &mentioned(Kind::Stat)),
    reference!(Kind::Skill),
]);
const SKILL_TYPES: Shape = List(DOTS, &Name(Namespace::Type(Kind::Skill), Role::Requires));
const RANKED_SKILL: Shape = OneOf(&[
    STAND_IN,
    WordsInAnyCase(&["ALL"]),
    PrefixedInAnyCase("TYPE=", "type", &SKILL_TYPES),
    PrefixedInAnyCase("TYPE.", "type", &SKILL_TYPES),
    key(Kind::Skill),
]);
const SAVE: Shape = OneOf(&[WordsInAnyCase(&["%LIST", "ALL"]), key(Kind::Save)]);
const SPELL_SLOT: Shape = Checked(checks::spell_slot, &Holding(checks::slot_class, &Text));
const STAT: Shape =
    OneOf(&[When(|text| text.len() == 3, &mentioned(Kind::Stat)), Holding(checks::stat_or_caster, &Text)]);
const MOVEMENT: Shape = Checked(checks::movement_target, &Holding(checks::moved_by, &Text));

macro_rules! bonus_kinds {
    ($($kind:ident => $target:expr,)*) => {
        #[allow(clippy::upper_case_acronyms, reason = "each is spelt as it is in the files")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum BonusKind {
            $($kind,)*
        }

        impl BonusKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$kind => stringify!($kind),)*
                }
            }

            /// The shape of one target.
            pub fn target(self) -> &'static Shape {
                match self {
                    $(Self::$kind => const { &$target },)*
                }
            }
        }
    };
}

// The commonest come first.
bonus_kinds! {
    VAR => OneOf(&[When(|text| text.contains(['%', '<']), &Text), Checked(checks::variable_target, &Name(Namespace::Variable, Role::Mentions))]),
    SKILL => SKILL,
    COMBAT => OneOf(&[When(|text| text.eq_ignore_ascii_case("BAB"), &Refused("`BAB` is no longer a target; use `BASEAB` or `EPICAB`")), Holding(checks::weapons_of, &usually!(COMBAT))]),
    STAT => STAT,
    ABILITYPOOL => OneOf(&[When(|text| text.contains(['%', '<']), &Text), Name(Namespace::Category, Role::Mentions)]),
    SAVE => OneOf(&[PrefixedInAnyCase("BASE.", "base", &SAVE), SAVE]),
    WEAPONPROF => usually!(WEAPONPROF),
    SKILLRANK => RANKED_SKILL,
    CASTERLEVEL => Holding(checks::caster_or_spells, &Text),
    CONCENTRATION => Holding(checks::spells_of, &Text),
    DC => Checked(checks::difficulty_class, &Holding(checks::spells_of, &Text)),
    DOMAIN => usually!(DOMAIN),
    DR => Text,
    EQM => usually!(EQM),
    EQMARMOR => usually!(EQMARMOR),
    EQMWEAPON => usually!(EQMWEAPON),
    EQVAR => Name(Namespace::EquipmentVariable, Role::Mentions),
    FEAT => WordsInAnyCase(&["POOL", "MONSTERPOOL", "PCPOOL"]),
    FOLLOWERS => Text,
    HD => Text,
    HP => usually!(HP),
    ITEMCAPACITY => Text,
    ITEMCOST => Text,
    ITEMWEIGHT => Text,
    LANG => Text,
    LANGUAGES => usually!(LANGUAGES),
    LOADMULT => Text,
    LOCKEDSTAT => STAT,
    MINCLASSSKILLPOINTS => usually!(MINCLASSSKILLPOINTS),
    MISC => usually!(MISC),
    MODSKILLPOINTS => usually!(MODSKILLPOINTS),
    MONNONSKILLHD => usually!(MONNONSKILLHD),
    MONSKILLPTS => usually!(MONSKILLPTS),
    MOVEADD => MOVEMENT,
    MOVEMULT => MOVEMENT,
    PCLEVEL => Holding(checks::caster_or_spells, &Text),
    POINTBUY => WordsInAnyCase(&["POINTS", "SPENT"]),
    POSTMOVEADD => MOVEMENT,
    POSTRANGEADD => usually!(POSTRANGEADD),
    RANGEADD => usually!(RANGEADD),
    RANGEMULT => usually!(RANGEMULT),
    SITUATION => Checked(checks::situation_target, &Holding(checks::situation_skill, &Text)),
    SIZEMOD => usually!(SIZEMOD),
    SKILLPOINTS => usually!(SKILLPOINTS),
    SKILLPOOL => Holding(checks::slot_class, &OneOf(&[PrefixedInAnyCase("CLASS", "class", &MaybeEmpty), PrefixedInAnyCase("LEVEL", "level", &MaybeEmpty), WordsInAnyCase(&["NUMBER"])])),
    SLOTS => Text,
    SPECIALTYSPELLKNOWN => SPELL_SLOT,
    SPELL => Text,
    SPELLCAST => OneOf(&[CHOSEN, SPELL_SLOT]),
    SPELLCASTMULT => SPELL_SLOT,
    SPELLKNOWN => OneOf(&[CHOSEN, SPELL_SLOT]),
    SPELLKNOWNMULT => SPELL_SLOT,
    UDAM => OneOf(&[PrefixedInAnyCase("CLASS.", "class", &Name(Namespace::Object(Kind::Class), Role::Mentions)), PrefixedInAnyCase("CLASS=", "class", &Name(Namespace::Object(Kind::Class), Role::Mentions))]),
    VISION => Name(Namespace::Label(Label::Sense), Role::Declares),
    WEAPON => usually!(WEAPON),
    WIELDCATEGORY => Text,
}

impl BonusKind {
    /// One that ends in `=` takes an argument before the `|`.
    pub fn name(self) -> &'static str {
        if self == Self::WEAPONPROF { "WEAPONPROF=" } else { self.word() }
    }

    /// The targets that PCGen gives a meaning, of a kind that takes any text.
    pub fn usual_targets(self) -> &'static [&'static str] {
        match self {
            Self::COMBAT => &[
                "AC",
                "INITIATIVE",
                "REACH",
                "ATTACKS",
                "SECONDARYATTACKS",
                "DAMAGE",
                "DAMAGESIZE",
                "DEFENSE",
                "RANGEPENALTY",
                "TOHIT",
                "BASEAB",
                "EPICAB",
            ],
            Self::WEAPONPROF => &[
                "CRITMULTADD",
                "CRITRANGEADD",
                "CRITRANGEDOUBLE",
                "REACH",
                "DAMAGE",
                "DAMAGEMULT",
                "DAMAGESIZE",
                "PCSIZE",
                "TOHIT",
                "TOHITOVERSIZE",
                "WEAPONBAB",
                "WIELDCATEGORY",
                "STATDAMAGE",
            ],
            Self::EQM => &["WEIGHTADD", "WEIGHTDIV", "WEIGHTMULT", "HANDS"],
            Self::EQMARMOR => &["AC", "ACCHECK", "EDR", "MAXDEX", "SPELLFAILURE", "DEFBONUS"],
            Self::EQMWEAPON => &["CRITRANGEADD", "CRITRANGEDOUBLE", "RANGEADD", "RANGEMULT", "DAMAGESIZE"],
            Self::HP => &["BONUS", "CURRENTMAX", "CURRENTMAXPERLEVEL", "ALTHP"],
            Self::MISC => &["ACCHECK", "MAXDEX", "SPELLFAILURE", "SR", "CR"],
            Self::WEAPON => &[
                "ATTACKS",
                "ATTACKSPROGRESS",
                "WEAPONBAB",
                "DAMAGE",
                "DAMAGEMULT",
                "DAMAGESIZE",
                "TOHIT",
                "WIELDCATEGORY",
            ],
            Self::DOMAIN
            | Self::LANGUAGES
            | Self::MINCLASSSKILLPOINTS
            | Self::MODSKILLPOINTS
            | Self::MONNONSKILLHD
            | Self::MONSKILLPTS
            | Self::SIZEMOD
            | Self::SKILLPOINTS => &["NUMBER", "LOCKNUMBER"],
            Self::POSTRANGEADD | Self::RANGEADD | Self::RANGEMULT => &["PROJECTILE", "THROWN"],
            _ => &[],
        }
    }

    pub fn find(written: &str) -> Option<Self> {
        let name = written.split_inclusive('=').next().unwrap_or(written);
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

/// What an EQVAR bonus can be for.
pub(crate) const ITEM: Shape = OneOf(&[
    WordsInAnyCase(&["GLOBAL"]),
    Prefixed("TYPE.", "type", &List(DOTS, &Name(Namespace::Type(Kind::Equipment), Role::Mentions))),
    Prefixed("EQMODTYPE.", "eqmod_type", &List(DOTS, &Name(Namespace::Type(Kind::EquipMod), Role::Mentions))),
    When(|text| text.contains('='), &Text),
    mentioned(Kind::Equipment),
]);

pub(crate) const TEMPORARY: Shape = Checked(
    checks::no_stray_bar,
    &Subtags(&[
        sub("PC", Bonus),
        sub("ANYPC", Bonus),
        sub("EQ", Parts(Plain(b'|'), &[One("item_types", Text), Rest("bonus", Bonus)])),
    ]),
);
