//! The tags of abilities, races, templates, skills, spells, deities and the smaller kinds.

use super::vocabulary::*;

const ABILITY_ONLY: Contexts = on(&[In::Ability]);
const RACE: Contexts = on(&[In::Race]);
const TEMPLATE: Contexts = on(&[In::Template]);
const CREATURE: Contexts = RACE.and(TEMPLATE);
const SKILL: Contexts = on(&[In::Skill]);
const SPELL: Contexts = on(&[In::Spell]);
const DEITY: Contexts = on(&[In::Deity]);
const COMPANION: Contexts = on(&[In::CompanionMod]);
const STAT: Contexts = on(&[In::Stat]);
const SIZE: Contexts = on(&[In::Size]);

const FAVORED: Shape = List(
    BARS,
    &OneOf(&[
        WordsInAnyCase(&["HIGHESTLEVELCLASS", "%LIST"]),
        When(
            |text| text.contains('.'),
            &Parts(DOTS, &[One("class", key(Kind::Class)), Rest("subclass", CLASS_LIST)]),
        ),
        key(Kind::Class),
    ]),
);
const HIT_DIE_LIMIT: Shape = OneOf(&[
    Prefixed("CLASS.TYPE=", "class_type", &List(DOTS, &Text)),
    Prefixed("CLASS=", "class", &key(Kind::Class)),
]);
const COLONS: super::shape::Cut = super::shape::Cut::Strict(b':');
const WHEN_REACHED: Member = Rest("then", Checked(checks::survives_truncation, &Field(In::Template)));
const HIT_DICE_RANGE: Shape = OneOf(&[
    Suffixed("+", "at_least", &at_least(0)),
    When(
        |text| text.contains('-'),
        &Checked(checks::rising_range, &Parts(Plain(b'-'), &[One("from", INTEGER), One("to", INTEGER)])),
    ),
    at_least(0),
]);
const DOMAIN: Shape = OneOf(&[
    CLEAR_FIRST,
    Prefixed(".CLEAR.", "clear", &Text),
    Alone(&Words(&["ALL", "ANY"])),
    key(Kind::Domain),
]);
const BALANCED_LABELS: Shape = Checked(checks::parentheses_nest, &LABELS);

macro_rules! on_lists {
    ($list:expr) => {{
        const LISTS: Shape = List(
            BARS,
            &Checked(
                checks::one_level,
                &Parts(
                    Last(b'='),
                    &[
                        One(
                            "lists",
                            List(
                                COMMAS,
                                &OneOf(&[
                                    ALL,
                                    Prefixed("TYPE.", "type", &Text),
                                    Prefixed("TYPE=", "type", &Text),
                                    $list,
                                ]),
                            ),
                        ),
                        One("level", at_least(-1)),
                    ],
                ),
            ),
        );
        OneOf(&[
            Words(&[".CLEARALL"]),
            When(
                |text| text.contains('['),
                &Parts(
                    Plain(b'['),
                    &[One("levels", LISTS), Rest("when", Suffixed("]", "prerequisite", &Prerequisite))],
                ),
            ),
            LISTS,
        ])
    }};
}

#[rustfmt::skip]
pub(super) const TAGS: &[Tag] = &[
    one("ADDSPELLLEVEL", ABILITY_ONLY, INTEGER, "The spell levels that a metamagic feat adds"),
    one("APPLIEDNAME", ABILITY_ONLY.and(TEMPLATE), as_fact("use `FACT:AppliedName|…`"), "Its name where it is applied"),
    many("ASPECT", ABILITY_ONLY, Parts(Plain(b'|'), &[One("name", Text), Rest("value", Checked(checks::aspect, &Parts(Loose(b'|'), &[One("text", Text), Many("arguments", ARGUMENT), Prerequisites])))]), "A named piece of text for character sheets").prose(),
    many("BENEFIT", ABILITY_ONLY, DESCRIPTION, "What it does, in words").prose(),
    one("CATEGORY", ABILITY_ONLY, CATEGORY, "The category that it belongs to"),
    one("COST", ABILITY_ONLY, NUMBER, "How much of its category's pool it takes"),
    one("MODIFYFEATCHOICE", ABILITY_ONLY, Deprecated("PCGen plans to drop it, and has no replacement", &List(BARS, &ABILITY)), "Feats whose choices it lets the player change"),
    one("MULT", ABILITY_ONLY, Boolean, "Whether it can be taken again with another choice"),
    one("STACK", ABILITY_ONLY, Boolean, "Whether it can be taken again with the same choice"),
    one("VISIBLE", on(&[In::Ability, In::Template, In::Equipment, In::FactDefinition]), VISIBILITY, "Whether it shows in the program and on sheets"),

    one("CR", RACE, OneOf(&[Prefixed("1/", "one_over", &at_least(0)), at_least(0)]), "The challenge rating"),
    many("CRMOD", RACE, Parts(Plain(b'|'), &[One("class_types", Checked(checks::not_empty, &List(Loose(b'.'), &Text))), One("change", INTEGER)]), "How kinds of class change the challenge rating"),
    many("FACE", CREATURE, Parts(COMMAS, &[One("width", Checked(checks::padded_size, &Text)), Maybe("depth", Checked(checks::padded_size, &Text))]), "The space that it takes"),
    one("FAVCLASS", RACE, FAVORED, "Favored classes"),
    many("FEAT", on(&[In::Race, In::Domain]), Deprecated("use `ABILITY:FEAT|AUTOMATIC|…`", &ABILITIES), "Grants feats"),
    one("HANDS", CREATURE, at_least(0), "The number of hands"),
    one("HITDICEADVANCEMENT", RACE, Checked(checks::advancement, &List(COMMAS, &OneOf(&[Words(&["*"]), at_least(0)]))), "The most hit dice at each size"),
    one("HITDIE", CREATURE, Parts(Plain(b'|'), &[One("die", HIT_DIE), Maybe("only", When(|_| true, &HIT_DIE_LIMIT))]), "Sets or changes the size of hit dice"),
    many("LANGBONUS", CREATURE.and(CLASSES), LANGUAGES, "Languages that may be picked as bonus languages"),
    one("LEGS", CREATURE, at_least(0), "The number of legs"),
    one("LEVELADJUSTMENT", CREATURE, Formula, "Added to the effective character level"),
    many("MONCCSKILL", RACE, SKILLS, "Cross-class skills of its monster levels"),
    many("MONCSKILL", RACE, SKILLS, "Class skills of its monster levels"),
    one("MONSTERCLASS", RACE, Parts(super::shape::Cut::Balanced(b':'), &[One("class", key(Kind::Class)), One("levels", at_least(1))]), "The monster levels that it starts with"),
    many("RACESUBTYPE", RACE, List(BARS, &OneOf(&[CLEAR_FIRST, Prefixed(".CLEAR.", "clear", &Text), Text])), "Creature subtypes"),
    one("RACETYPE", CREATURE.and(COMPANION), Text, "The creature type"),
    one("REACH", CREATURE, at_least(0), "Natural reach"),
    many("ROLE", RACE.and(CLASSES), List(DOTS, &Checked(checks::one_type, &Text)), "Monster roles, from those of the game mode"),
    one("SIZE", on(&[In::Race, In::Equipment]), key(Kind::Size), "Its size"),
    one("SKILLMULT", RACE, at_least(0), "Multiplies skill points at first level"),
    many("STARTFEATS", RACE, INTEGER, "Feats at first level"),
    many("WEAPONBONUS", CREATURE.and(CLASSES), WEAPON_BONUS, "Proficiencies of which the player picks one"),
    one("XTRASKILLPTSPERLVL", RACE, Formula, "Extra skill points at each level"),

    many("ADDLEVEL", TEMPLATE, Parts(BALANCED_BARS, &[One("class", key(Kind::Class)), One("levels", OneOf(&[at_least(1), Formula]))]), "Adds class levels"),
    one("BONUSSKILLPOINTS", TEMPLATE, at_least(1), "Extra skill points at each level"),
    one("CR", TEMPLATE, NUMBER, "Added to the challenge rating"),
    one("FAVOREDCLASS", TEMPLATE, FAVORED, "Favored classes"),
    one("FEAT", TEMPLATE, Deprecated("use `ABILITY:FEAT|AUTOMATIC|…`", &List(BARS, &OneOf(&[CLEAR_FIRST, ABILITY]))), "Grants feats"),
    one("GENDERLOCK", TEMPLATE, GENDER, "Fixes the gender"),
    many("HD", TEMPLATE, OneOf(&[CLEAR, Parts(COLONS, &[One("hit_dice", HIT_DICE_RANGE), WHEN_REACHED])]), "A tag that applies within a range of hit dice"),
    many("LEVEL", TEMPLATE, OneOf(&[CLEAR, Parts(COLONS, &[One("level", at_least(1)), WHEN_REACHED])]), "A tag that applies from a level on"),
    one("NONPP", TEMPLATE, Integer(i32::MIN, 0), "The penalty for weapons without proficiency"),
    many("RACESUBTYPE", TEMPLATE, List(BARS, &OneOf(&[Prefixed(".REMOVE.", "remove", &Text), Text])), "Adds or removes creature subtypes"),
    one("REGION", TEMPLATE, Text, "Sets the region"),
    one("REMOVABLE", TEMPLATE, Boolean, "Whether the player may take it off"),
    many("REPEATLEVEL", TEMPLATE, Checked(checks::repetition, &Parts(COLONS, &[One("every", Parts(BARS, &[One("step", at_least(1)), One("run", at_least(0)), One("last", at_least(1))])), One("first", at_least(1)), Rest("then", Field(In::Template))])), "A tag that applies at regular levels"),
    one("SIZE", TEMPLATE, Text, "Sets the size, by key or by formula"),
    one("SUBRACE", TEMPLATE, Text, "Sets the subrace"),
    one("SUBREGION", TEMPLATE, Text, "Sets the subregion"),

    one("ACHECK", SKILL, OneOf(&[Words(&["NONE", "YES", "NONPROF", "DOUBLE", "WEIGHT"]), When(|text| text.starts_with(['N', 'Y', 'P', 'D', 'W']), &Text), Words(&["NONE", "YES", "NONPROF", "DOUBLE", "WEIGHT"])]), "How armor check penalties apply"),
    many("CLASSES", SKILL, List(BARS, &OneOf(&[First(&Words(&["ALL"])), Prefixed("!", "except", &CLASS_LIST), CLASS_LIST])), "The classes for which it is a class skill"),
    one("EXCLUSIVE", SKILL, Boolean, "Whether only those classes can take it"),
    one("KEYSTAT", SKILL, key(Kind::Stat), "The stat that it is based on"),
    many("SITUATION", SKILL, List(BARS, &OneOf(&[First(&Words(&[".CLEARALL"])), Text])), "Situations that can have bonuses of their own"),
    one("USEUNTRAINED", SKILL, Boolean, "Whether it can be used without ranks"),
    one("VISIBLE", SKILL, Parts(BARS, &[One("where", Words(&["YES", "ALWAYS", "DISPLAY", "GUI", "EXPORT", "CSHEET", "NO"])), MaybeRest("read_only", Words(&["READONLY"]))]), "Whether it shows in the program and on sheets"),

    many("CASTTIME", SPELL, LABELS, "The casting time").prose(),
    many("CLASSES", SPELL, on_lists!(CLASS_LIST), "Its level on class spell lists"),
    many("COMPS", SPELL, LABELS, "The components").prose(),
    one("COST", SPELL, OneOf(&[CLEAR, Number(f64::MIN_POSITIVE)]), "The cost of its materials"),
    one("CT", SPELL, at_least(0), "The casting threshold"),
    many("DESCRIPTOR", SPELL, LABELS, "Descriptors"),
    many("DOMAINS", SPELL, on_lists!(key(Kind::Domain)), "Its level on domain spell lists"),
    many("DURATION", SPELL, BALANCED_LABELS, "How long it lasts").prose(),
    many("ITEM", SPELL, List(COMMAS, &OneOf(&[Prefixed("[", "not", &Suffixed("]", "type", &Text)), Checked(checks::no_square_brackets, &Text)])), "The kinds of item that it can, or cannot, be made into"),
    many("RANGE", SPELL, BALANCED_LABELS, "The range").prose(),
    many("SAVEINFO", SPELL, LABELS, "The saving throw").prose(),
    many("SCHOOL", SPELL, LABELS, "Schools of magic"),
    many("SPELLRES", SPELL, LABELS, "Whether spell resistance applies").prose(),
    one("STAT", SPELL, key(Kind::Stat), "The stat that it is cast with"),
    many("SUBSCHOOL", SPELL, LABELS, "Subschools"),
    one("TARGETAREA", SPELL, Checked(checks::parentheses_nest, &Text), "The target, effect or area").prose(),
    many("VARIANTS", SPELL, LABELS, "Variants to pick from when making an item"),
    one("XPCOST", SPELL, at_least(0), "The cost in experience"),

    one("ALIGN", DEITY, key(Kind::Alignment), "The deity's alignment"),
    one("APPEARANCE", DEITY, as_fact("use `FACT:Appearance|…`"), "How the deity looks").prose(),
    many("DEITYWEAP", DEITY, List(BARS, &OneOf(&[CLEAR_FIRST, Alone(&WordsInAnyCase(&["ALL", "ANY"])), key(Kind::WeaponProf)])), "Favored weapons"),
    many("DOMAINS", DEITY, Checked(checks::no_stray_comma, &Parts(Loose(b'|'), &[One("domains", List(Loose(b','), &DOMAIN)), Prerequisites])), "The domains on offer"),
    many("PANTHEON", DEITY, Deprecated("use `FACTSET:Pantheon|…`", &List(BARS, &Text)), "Pantheons"),
    many("RACE", DEITY, Deprecated("use `FACTSET:Race|…`", &List(BARS, &Text)), "Races of worshippers"),
    one("SYMBOL", DEITY, as_fact("use `FACT:Symbol|…`"), "The holy symbol").prose(),
    one("TITLE", DEITY, as_fact("use `FACT:Title|…`"), "The deity's title").prose(),
    one("WORSHIPPERS", DEITY, as_fact("use `FACT:Worshippers|…`"), "Typical worshippers").prose(),

    one("COPYMASTERBAB", COMPANION, Text, "Takes the master's base attack bonus"),
    one("COPYMASTERCHECK", COMPANION, Text, "Takes the master's saves"),
    one("COPYMASTERHP", COMPANION, Text, "Takes a share of the master's hit points"),
    many("FOLLOWER", COMPANION, Parts(EQUALS, &[One("classes_or_variables", List(Loose(b','), &Text)), One("level", INTEGER)]), "The master's level at which the line applies"),
    one("HD", COMPANION, at_least(1), "Extra hit dice"),
    many("MASTERBONUSRACE", COMPANION, List(BARS, &key(Kind::Race)), "Companion races for which the master gets the line's bonuses"),
    one("TYPE", COMPANION, Name(Target::CompanionList, Role::Declares), "The kind of companion"),
    one("USEMASTERSKILL", COMPANION, Boolean, "Whether it uses the master's skill ranks"),

    one("ABB", on(&[In::Stat, In::Size, In::Alignment]), Text, "The abbreviation, which is also the key"),
    one("PENALTYVAR", STAT, Refused("PCGen no longer supports this tag"), "Removed"),
    one("ROLLED", STAT, Boolean, "Whether the stat is rolled"),
    one("STATMOD", STAT, Formula, "The modifier, from SCORE"),
    one("STATRANGE", STAT, Parts(Loose(b'|'), &[One("lowest", INTEGER), One("highest", INTEGER)]), "The possible scores"),
    one("DISPLAYNAME", on(&[In::Size, In::Category, In::FactDefinition]), Text, "The name to show"),
    one("ISDEFAULTSIZE", SIZE, Boolean, "Whether this is the default size"),
    one("SIZENUM", SIZE, at_least(0), "Its place among the sizes"),
    one("VALIDFORDEITY", on(&[In::Alignment]), Boolean, "Whether a deity can have it"),
    one("VALIDFORFOLLOWER", on(&[In::Alignment]), Boolean, "Whether a follower can have it"),
    one("HANDS", on(&[In::WeaponProf]), OneOf(&[Words(&["1IFLARGERTHANWEAPON"]), at_least(0)]), "The hands needed"),
];
