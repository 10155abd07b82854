//! The tags of classes and their levels.

use super::bonus;
use super::vocabulary::*;

const LEVEL: Contexts = on(&[In::Level]);
const SUBCLASS: Contexts = on(&[In::Subclass]);

const DOMAIN: Shape = OneOf(&[
    When(
        |text| text.contains('['),
        &Parts(
            Plain(b'['),
            &[One("domain", key(Kind::Domain)), Rest("when", Suffixed("]", "prerequisite", &Prerequisite))],
        ),
    ),
    Checked(checks::no_square_brackets, &key(Kind::Domain)),
]);
const SPELLS_PER_LEVEL: Shape =
    Checked(checks::spells_per_level, &List(BALANCED_COMMAS, &OneOf(&[at_least(0), Formula])));
const PROHIBITION: Shape = OneOf(&[
    Prefixed(
        "ALIGNMENT.",
        "alignments",
        &List(DOTS, &WordsInAnyCase(&["Good", "Evil", "Lawful", "Chaotic"])),
    ),
    Prefixed("DESCRIPTOR.", "descriptors", &List(DOTS, &Text)),
    Prefixed("SUBSCHOOL.", "subschools", &List(DOTS, &Text)),
    Prefixed("SPELL.", "spells", &List(COMMAS, &Text)),
    Prefixed("SCHOOL.", "schools", &List(DOTS, &Text)),
]);
const LEVELS: Shape = Checked(checks::level_line, &Text);

#[rustfmt::skip]
pub(super) const TAGS: &[Tag] = &[
    one("SUBCLASS", SUBCLASS, Name(Target::ClassList, Role::Declares), "Opens a subclass of the current class"),
    one("SUBSTITUTIONCLASS", on(&[In::Substitution]), Name(Target::ClassList, Role::Declares), "Opens a substitution class of the current class"),
    one("SUBCLASSLEVEL", LEVEL, LEVELS, "Opens a level of the last subclass"),
    one("SUBSTITUTIONLEVEL", LEVEL, LEVELS, "Opens a level of the last substitution class"),

    one("ABB", CLASSES, as_fact("use `FACT:Abb|…`"), "The abbreviation"),
    many("ADDDOMAINS", CLASSES.and(LEVEL), Parts(BARS, &[One("domains", List(DOTS, &DOMAIN)), Many("more_domains", key(Kind::Domain)), Prerequisites]), "Domains added to those on offer"),
    one("ALLOWBASECLASS", CLASSES, Boolean, "Whether it can be taken without a subclass"),
    one("ATTACKCYCLE", CLASSES, Parts(BARS, &[Groups("cycles", &[One("attack", Words(&["BAB", "RAB", "UAB"])), One("step", at_least(1))])]), "The bonus needed for each further attack"),
    one("BONUSSPELLSTAT", CLASSES, OneOf(&[Words(&["NONE"]), key(Kind::Stat)]), "The stat that gives bonus spells"),
    one("CLASSTYPE", CLASSES, as_fact("use `FACT:ClassType|…`"), "The game mode's kind of class"),
    one("CRFORMULA", CLASSES, Formula, "What it adds to the challenge rating"),
    one("DEITY", CLASSES, List(BARS, &key(Kind::Deity)), "The deities allowed"),
    many("DOMAIN", CLASSES.and(LEVEL), Checked(checks::clear_has_no_prerequisites, &Parts(BARS, &[Member::Some("domains", OneOf(&[CLEAR_FIRST, DOMAIN])), Prerequisites])), "Grants domains"),
    one("EXCHANGELEVEL", CLASSES, Checked(checks::exchange, &Parts(BARS, &[One("class", key(Kind::Class)), One("needed", at_least(1)), One("most", at_least(1)), One("left", at_least(0))])), "Trades in levels of another class"),
    one("EXCLASS", CLASSES, key(Kind::Class), "What it becomes when the character stops qualifying"),
    one("HD", CLASSES, at_least(1), "The size of the hit die"),
    one("ISMONSTER", CLASSES, Boolean, "Whether it is a monster class"),
    one("ITEMCREATE", CLASSES, Text, "The caster level for making items"),
    many("KNOWNSPELLS", CLASSES, List(BARS, &OneOf(&[First(&Words(&[".CLEARALL"])), Checked(checks::known_spells, &List(COMMAS, &OneOf(&[Prefixed("LEVEL=", "level", &at_least(0)), reference!(Kind::Spell)])))])), "Spells known without learning them"),
    one("KNOWNSPELLSFROMSPECIALTY", CLASSES, at_least(1), "Extra spells known from the specialty"),
    one("LEVELSPERFEAT", CLASSES, Parts(BARS, &[One("levels", at_least(0)), Maybe("counted", When(|_| true, &Prefixed("LEVELTYPE=", "level_type", &Text)))]), "How often it gives a feat"),
    one("MAXLEVEL", CLASSES, OneOf(&[WordsInAnyCase(&["NOLIMIT"]), at_least(1)]), "The highest level"),
    one("MEMORIZE", CLASSES, Boolean, "Whether spells are prepared"),
    one("MODTOSKILLS", CLASSES, Boolean, "Whether a stat adds skill points"),
    many("MONNONSKILLHD", CLASSES, bonus::AMOUNT, "Hit dice that give no skill points"),
    many("MONSKILL", CLASSES, bonus::AMOUNT, "Skill points of a monster class"),
    one("PRERACETYPE", CLASSES, Text, "The creature type that a monster class needs"),
    many("PROHIBITED", CLASSES, List(COMMAS, &Text), "Forbidden schools"),
    many("PROHIBITSPELL", CLASSES, Parts(BARS, &[One("prohibited", PROHIBITION), Prerequisites]), "Forbidden spells"),
    one("SKILLLIST", CLASSES, Parts(BARS, &[One("count", Number(1.0)), Member::Some("lists", OneOf(&[ALL, CLASS_LIST]))]), "Uses other classes' skill lists"),
    one("SPELLBOOK", CLASSES, Boolean, "Whether it needs a spellbook"),
    one("SPELLLIST", CLASSES, Parts(BARS, &[One("count", Number(1.0)), Member::Some("lists", OneOf(&[ALL, Prefixed("DOMAIN.", "domain", &key(Kind::Domain)), CLASS_LIST]))]), "Uses other classes' spell lists"),
    one("SPELLSTAT", CLASSES, OneOf(&[WordsInAnyCase(&["SPELL", "OTHER"]), key(Kind::Stat)]), "The stat that spells are cast with"),
    one("SPELLTYPE", CLASSES, as_fact("use `FACT:SpellType|…`"), "The kind of magic"),
    one("STARTSKILLPTS", CLASSES, Formula, "Skill points at each level"),
    one("VISIBLE", CLASSES, OneOf(&[Words(&["Y", "y"]), Words(&["YES", "NO"])]), "Whether it shows in the program"),
    one("XTRAFEATS", CLASSES, at_least(0), "Extra feats at first level"),

    one("CHOICE", SUBCLASS, Parts(BARS, &[One("by", Words(&["SCHOOL", "SUBSCHOOL", "DESCRIPTOR"])), One("name", Text)]), "The specialty"),
    one("COST", SUBCLASS, at_least(0), "What must be given up to take it"),
    one("PROHIBITCOST", SUBCLASS, at_least(0), "What giving it up is worth"),

    one("CAST", LEVEL, SPELLS_PER_LEVEL, "Spells a day, from level 0 up"),
    many("DONOTADD", LEVEL, List(BARS, &Words(&["HITDIE", "SKILLPOINTS"])), "What this level does not give"),
    one("HITDIE", LEVEL, HIT_DIE, "Sets or changes this level's hit die"),
    one("KNOWN", LEVEL, SPELLS_PER_LEVEL, "Spells known, from level 0 up"),
    one("SPECIALTYKNOWN", LEVEL, SPELLS_PER_LEVEL, "Specialty spells known, from level 0 up"),
];
