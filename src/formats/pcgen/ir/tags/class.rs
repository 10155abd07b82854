//! The tags of classes and their levels.

use super::vocabulary::*;

const LEVEL: Contexts = on(&[In::Level]);
const SUBCLASS: Contexts = on(&[In::Subclass]);

const DOMAIN: Shape = OneOf(&[
    When(
        |text| text.contains('['),
        &Deprecated(
            BracketedTest,
            &Parts(
                Plain(b'['),
                &[
                    One("domain", key(Kind::Domain)),
                    Rest("when", Suffixed("]", "prerequisite", &Prerequisite)),
                ],
            ),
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
pub(crate) const TAGS: &[Tag] = &[
    one(Id::SUBCLASS, SUBCLASS, Name(Namespace::ClassList, Role::Declares), "Opens a subclass of the current class"),
    one(Id::SUBSTITUTIONCLASS, on(&[In::Substitution]), Name(Namespace::ClassList, Role::Declares), "Opens a substitution class of the current class"),
    one(Id::SUBCLASSLEVEL, LEVEL, LEVELS, "Opens a level of the last subclass"),
    one(Id::SUBSTITUTIONLEVEL, LEVEL, LEVELS, "Opens a level of the last substitution class"),

    one(Id::ABB, CLASSES, as_fact("ABB:", "FACT:Abb|"), "The abbreviation"),
    many(Id::ADDDOMAINS, CLASSES.and(LEVEL), Parts(BARS, &[One("domains", List(DOTS, &DOMAIN)), Many("more_domains", key(Kind::Domain)), Prerequisites]), "Domains added to those on offer"),
    one(Id::ALLOWBASECLASS, CLASSES, Boolean, "Whether it can be taken without a subclass"),
    one(Id::ATTACKCYCLE, CLASSES, Parts(BARS, &[Groups("cycles", &[One("attack", Words(&["BAB", "RAB", "UAB"])), One("step", at_least(1))])]), "The bonus needed for each further attack"),
    one(Id::BONUSSPELLSTAT, CLASSES, OneOf(&[Words(&["NONE"]), key(Kind::Stat)]), "The stat that gives bonus spells"),
    one(Id::CLASSTYPE, CLASSES, as_fact("CLASSTYPE:", "FACT:ClassType|"), "The game mode's kind of class"),
    one(Id::CRFORMULA, CLASSES, Formula, "What it adds to the challenge rating"),
    one(Id::DEITY, CLASSES, List(BARS, &key(Kind::Deity)), "The deities allowed"),
    many(Id::DOMAIN, CLASSES.and(LEVEL), Checked(checks::clear_has_no_prerequisites, &Parts(BARS, &[Member::Some("domains", OneOf(&[CLEAR_FIRST, DOMAIN])), Prerequisites])), "Grants domains"),
    one(Id::EXCHANGELEVEL, CLASSES, Checked(checks::exchange, &Parts(BARS, &[One("class", key(Kind::Class)), One("needed", at_least(1)), One("most", at_least(1)), One("left", at_least(0))])), "Trades in levels of another class"),
    one(Id::EXCLASS, CLASSES, key(Kind::Class), "What it becomes when the character stops qualifying"),
    one(Id::HD, CLASSES, at_least(1), "The size of the hit die"),
    one(Id::ISMONSTER, CLASSES, Boolean, "Whether it is a monster class"),
    one(Id::ITEMCREATE, CLASSES, Text, "The caster level for making items"),
    many(Id::KNOWNSPELLS, CLASSES, List(BARS, &OneOf(&[First(&Words(&[".CLEARALL"])), Checked(checks::known_spells, &List(COMMAS, &OneOf(&[Prefixed("LEVEL=", "level", &at_least(0)), reference!(Kind::Spell)])))])), "Spells known without learning them"),
    one(Id::KNOWNSPELLSFROMSPECIALTY, CLASSES, at_least(1), "Extra spells known from the specialty"),
    one(Id::LEVELSPERFEAT, CLASSES, Parts(BARS, &[One("levels", at_least(0)), Maybe("counted", When(|_| true, &Prefixed("LEVELTYPE=", "level_type", &Text)))]), "How often it gives a feat"),
    one(Id::MAXLEVEL, CLASSES, OneOf(&[WordsInAnyCase(&["NOLIMIT"]), at_least(1)]), "The highest level"),
    one(Id::MEMORIZE, CLASSES, Boolean, "Whether spells are prepared"),
    one(Id::MODTOSKILLS, CLASSES, Boolean, "Whether a stat adds skill points"),
    many(Id::MONNONSKILLHD, CLASSES, BonusAmount, "Hit dice that give no skill points"),
    many(Id::MONSKILL, CLASSES, BonusAmount, "Skill points of a monster class"),
    one(Id::PRERACETYPE, CLASSES, Text, "The creature type that a monster class needs"),
    many(Id::PROHIBITED, CLASSES, List(COMMAS, &Text), "Forbidden schools"),
    many(Id::PROHIBITSPELL, CLASSES, Parts(BARS, &[One("prohibited", PROHIBITION), Prerequisites]), "Forbidden spells"),
    one(Id::SKILLLIST, CLASSES, Parts(BARS, &[One("count", Number(1.0)), Member::Some("lists", OneOf(&[ALL, CLASS_LIST]))]), "Uses other classes' skill lists"),
    one(Id::SPELLBOOK, CLASSES, Boolean, "Whether it needs a spellbook"),
    one(Id::SPELLLIST, CLASSES, Parts(BARS, &[One("count", Number(1.0)), Member::Some("lists", OneOf(&[ALL, Prefixed("DOMAIN.", "domain", &key(Kind::Domain)), CLASS_LIST]))]), "Uses other classes' spell lists"),
    one(Id::SPELLSTAT, CLASSES, OneOf(&[WordsInAnyCase(&["SPELL", "OTHER"]), key(Kind::Stat)]), "The stat that spells are cast with"),
    one(Id::SPELLTYPE, CLASSES, as_fact("SPELLTYPE:", "FACT:SpellType|"), "The kind of magic"),
    one(Id::STARTSKILLPTS, CLASSES, Formula, "Skill points at each level"),
    one(Id::VISIBLE, CLASSES, OneOf(&[Words(&["Y", "y"]), Words(&["YES", "NO"])]), "Whether it shows in the program"),
    one(Id::XTRAFEATS, CLASSES, at_least(0), "Extra feats at first level"),

    one(Id::CHOICE, SUBCLASS, Parts(BARS, &[One("by", Words(&["SCHOOL", "SUBSCHOOL", "DESCRIPTOR"])), One("name", Text)]), "The specialty"),
    one(Id::COST, SUBCLASS, at_least(0), "What must be given up to take it"),
    one(Id::PROHIBITCOST, SUBCLASS, at_least(0), "What giving it up is worth"),

    one(Id::CAST, LEVEL, SPELLS_PER_LEVEL, "Spells a day, from level 0 up"),
    many(Id::DONOTADD, LEVEL, List(BARS, &Words(&["HITDIE", "SKILLPOINTS"])), "What this level does not give"),
    one(Id::HITDIE, LEVEL, HIT_DIE, "Sets or changes this level's hit die"),
    one(Id::KNOWN, LEVEL, SPELLS_PER_LEVEL, "Spells known, from level 0 up"),
    one(Id::SPECIALTYKNOWN, LEVEL, SPELLS_PER_LEVEL, "Specialty spells known, from level 0 up"),
];
