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
const BALANCED_LABELS: Shape = Checked(checks::spell_text, &LABELS);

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
pub(crate) const TAGS: &[Tag] = &[
    one(Id::ADDSPELLLEVEL, ABILITY_ONLY, INTEGER, "The spell levels that a metamagic feat adds"),
    one(Id::APPLIEDNAME, ABILITY_ONLY.and(TEMPLATE), as_fact("APPLIEDNAME:", "FACT:AppliedName|"), "Its name where it is applied"),
    many(Id::ASPECT, ABILITY_ONLY, Parts(Plain(b'|'), &[One("name", Text), Rest("value", Checked(checks::aspect, &Parts(Loose(b'|'), &[One("text", Text), Many("arguments", ARGUMENT), Prerequisites])))]), "A named piece of text for character sheets").prose(),
    many(Id::BENEFIT, ABILITY_ONLY, DESCRIPTION, "What it does, in words").prose(),
    one(Id::CATEGORY, ABILITY_ONLY, CATEGORY, "The category that it belongs to"),
    one(Id::COST, ABILITY_ONLY, NUMBER, "How much of its category's pool it takes"),
    one(Id::MODIFYFEATCHOICE, ABILITY_ONLY, Deprecated(Advice(Release::V6_06, "PCGen plans to drop it, and has no replacement"), &List(BARS, &ABILITY)), "Feats whose choices it lets the player change"),
    one(Id::MULT, ABILITY_ONLY, Boolean, "Whether it can be taken again with another choice"),
    one(Id::STACK, ABILITY_ONLY, Boolean, "Whether it can be taken again with the same choice"),
    one(Id::VISIBLE, on(&[In::Ability, In::Template, In::Equipment, In::FactDefinition]), VISIBILITY, "Whether it shows in the program and on sheets"),

    one(Id::CR, RACE, OneOf(&[Prefixed("1/", "one_over", &at_least(0)), at_least(0)]), "The challenge rating"),
    many(Id::CRMOD, RACE, Parts(Plain(b'|'), &[One("class_types", Checked(checks::not_empty, &List(Loose(b'.'), &Text))), One("change", INTEGER)]), "How kinds of class change the challenge rating"),
    many(Id::FACE, CREATURE, Parts(COMMAS, &[One("width", Checked(checks::padded_size, &Text)), Maybe("depth", Checked(checks::padded_size, &Text))]), "The space that it takes"),
    one(Id::FAVCLASS, RACE, FAVORED, "Favored classes"),
    many(Id::FEAT, on(&[In::Race, In::Domain]), Deprecated(Renamed("FEAT:", "ABILITY:FEAT|AUTOMATIC|"), &ABILITIES), "Grants feats"),
    one(Id::HANDS, CREATURE, at_least(0), "The number of hands"),
    one(Id::HITDICEADVANCEMENT, RACE, Checked(checks::advancement, &List(COMMAS, &OneOf(&[Words(&["*"]), at_least(0)]))), "The most hit dice at each size"),
    one(Id::HITDIE, CREATURE, Parts(Plain(b'|'), &[One("die", HIT_DIE), Maybe("only", When(|_| true, &HIT_DIE_LIMIT))]), "Sets or changes the size of hit dice"),
    many(Id::LANGBONUS, CREATURE.and(CLASSES), LANGUAGES, "Languages that may be picked as bonus languages"),
    one(Id::LEGS, CREATURE, at_least(0), "The number of legs"),
    one(Id::LEVELADJUSTMENT, CREATURE, Formula, "Added to the effective character level"),
    many(Id::MONCCSKILL, RACE, SKILLS, "Cross-class skills of its monster levels"),
    many(Id::MONCSKILL, RACE, SKILLS, "Class skills of its monster levels"),
    one(Id::MONSTERCLASS, RACE, Parts(super::shape::Cut::Balanced(b':'), &[One("class", key(Kind::Class)), One("levels", at_least(1))]), "The monster levels that it starts with"),
    many(Id::RACESUBTYPE, RACE, List(BARS, &OneOf(&[CLEAR_FIRST, Prefixed(".CLEAR.", "clear", &Text), Text])), "Creature subtypes"),
    one(Id::RACETYPE, CREATURE.and(COMPANION), Text, "The creature type"),
    one(Id::REACH, CREATURE, at_least(0), "Natural reach"),
    many(Id::ROLE, RACE.and(CLASSES), List(DOTS, &Checked(checks::one_type, &Text)), "Monster roles, from those of the game mode"),
    one(Id::SIZE, on(&[In::Race, In::Equipment]), key(Kind::Size), "Its size"),
    one(Id::SKILLMULT, RACE, at_least(0), "Multiplies skill points at first level"),
    many(Id::STARTFEATS, RACE, INTEGER, "Feats at first level"),
    many(Id::WEAPONBONUS, CREATURE.and(CLASSES), WEAPON_BONUS, "Proficiencies of which the player picks one"),
    one(Id::XTRASKILLPTSPERLVL, RACE, Formula, "Extra skill points at each level"),

    many(Id::ADDLEVEL, TEMPLATE, Parts(BALANCED_BARS, &[One("class", key(Kind::Class)), One("levels", OneOf(&[at_least(1), Formula]))]), "Adds class levels"),
    one(Id::BONUSSKILLPOINTS, TEMPLATE, at_least(1), "Extra skill points at each level"),
    one(Id::CR, TEMPLATE, NUMBER, "Added to the challenge rating"),
    one(Id::FAVOREDCLASS, TEMPLATE, FAVORED, "Favored classes"),
    one(Id::FEAT, TEMPLATE, Deprecated(Advice(Release::V6_06, "use `ABILITY:FEAT|AUTOMATIC|…` to grant a feat, or `ADD:ABILITY|FEAT|NORMAL|…` to offer a choice"), &List(BARS, &OneOf(&[CLEAR_FIRST, ABILITY]))), "Grants feats"),
    one(Id::GENDERLOCK, TEMPLATE, GENDER, "Fixes the gender"),
    many(Id::HD, TEMPLATE, OneOf(&[CLEAR, Parts(COLONS, &[One("hit_dice", HIT_DICE_RANGE), WHEN_REACHED])]), "A tag that applies within a range of hit dice"),
    many(Id::LEVEL, TEMPLATE, OneOf(&[CLEAR, Parts(COLONS, &[One("level", at_least(1)), WHEN_REACHED])]), "A tag that applies from a level on"),
    one(Id::NONPP, TEMPLATE, Integer(i32::MIN, 0), "The penalty for weapons without proficiency"),
    many(Id::RACESUBTYPE, TEMPLATE, List(BARS, &OneOf(&[Prefixed(".REMOVE.", "remove", &Text), Text])), "Adds or removes creature subtypes"),
    one(Id::REGION, TEMPLATE, Text, "Sets the region"),
    one(Id::REMOVABLE, TEMPLATE, Boolean, "Whether the player may take it off"),
    many(Id::REPEATLEVEL, TEMPLATE, Checked(checks::repetition, &Parts(COLONS, &[One("every", Parts(BARS, &[One("step", at_least(1)), One("run", at_least(0)), One("last", at_least(1))])), One("first", at_least(1)), Rest("then", Field(In::Template))])), "A tag that applies at regular levels"),
    one(Id::SIZE, TEMPLATE, Text, "Sets the size, by key or by formula"),
    one(Id::SUBRACE, TEMPLATE, Text, "Sets the subrace"),
    one(Id::SUBREGION, TEMPLATE, OneOf(&[When(|text| text.eq_ignore_ascii_case("YES"), &Refused("write the subregion's name")), Text]), "Sets the subregion"),

    one(Id::ACHECK, SKILL, OneOf(&[Words(&["NONE", "YES", "NONPROF", "DOUBLE", "WEIGHT"]), When(|text| text.starts_with(['N', 'Y', 'P', 'D', 'W']), &Text), Words(&["NONE", "YES", "NONPROF", "DOUBLE", "WEIGHT"])]), "How armor check penalties apply"),
    many(Id::CLASSES, SKILL, List(BARS, &OneOf(&[First(&Words(&["ALL"])), Prefixed("!", "except", &CLASS_LIST), CLASS_LIST])), "The classes for which it is a class skill"),
    one(Id::EXCLUSIVE, SKILL, Boolean, "Whether only those classes can take it"),
    one(Id::KEYSTAT, SKILL, key(Kind::Stat), "The stat that it is based on"),
    many(Id::SITUATION, SKILL, List(BARS, &OneOf(&[First(&Words(&[".CLEARALL"])), Text])), "Situations that can have bonuses of their own"),
    one(Id::USEUNTRAINED, SKILL, Boolean, "Whether it can be used without ranks"),
    one(Id::VISIBLE, SKILL, Parts(BARS, &[One("where", Words(&["YES", "ALWAYS", "DISPLAY", "GUI", "EXPORT", "CSHEET", "NO"])), MaybeRest("read_only", Words(&["READONLY"]))]), "Whether it shows in the program and on sheets"),

    many(Id::CASTTIME, SPELL, LABELS, "The casting time").prose(),
    many(Id::CLASSES, SPELL, on_lists!(CLASS_LIST), "Its level on class spell lists"),
    many(Id::COMPS, SPELL, LABELS, "The components").prose(),
    one(Id::COST, SPELL, OneOf(&[CLEAR, Number(f64::MIN_POSITIVE)]), "The cost of its materials"),
    one(Id::CT, SPELL, at_least(0), "The casting threshold"),
    many(Id::DESCRIPTOR, SPELL, LABELS, "Descriptors"),
    many(Id::DOMAINS, SPELL, on_lists!(key(Kind::Domain)), "Its level on domain spell lists"),
    many(Id::DURATION, SPELL, BALANCED_LABELS, "How long it lasts").prose(),
    many(Id::ITEM, SPELL, List(COMMAS, &OneOf(&[Prefixed("[", "not", &Suffixed("]", "type", &Text)), Checked(checks::no_square_brackets, &Text)])), "The kinds of item that it can, or cannot, be made into"),
    many(Id::RANGE, SPELL, BALANCED_LABELS, "The range").prose(),
    many(Id::SAVEINFO, SPELL, LABELS, "The saving throw").prose(),
    many(Id::SCHOOL, SPELL, LABELS, "Schools of magic"),
    many(Id::SPELLRES, SPELL, LABELS, "Whether spell resistance applies").prose(),
    one(Id::STAT, SPELL, key(Kind::Stat), "The stat that it is cast with"),
    many(Id::SUBSCHOOL, SPELL, LABELS, "Subschools"),
    one(Id::TARGETAREA, SPELL, Checked(checks::spell_text, &Text), "The target, effect or area").prose(),
    many(Id::VARIANTS, SPELL, LABELS, "Variants to pick from when making an item"),
    one(Id::XPCOST, SPELL, at_least(0), "The cost in experience"),

    one(Id::ALIGN, DEITY, key(Kind::Alignment), "The deity's alignment"),
    one(Id::APPEARANCE, DEITY, as_fact("APPEARANCE:", "FACT:Appearance|"), "How the deity looks").prose(),
    many(Id::DEITYWEAP, DEITY, List(BARS, &OneOf(&[CLEAR_FIRST, Alone(&WordsInAnyCase(&["ALL", "ANY"])), key(Kind::WeaponProf)])), "Favored weapons"),
    many(Id::DOMAINS, DEITY, Checked(checks::no_stray_comma, &Parts(Loose(b'|'), &[One("domains", List(Loose(b','), &DOMAIN)), Prerequisites])), "The domains on offer"),
    many(Id::PANTHEON, DEITY, Deprecated(Renamed("PANTHEON:", "FACTSET:Pantheon|"), &List(BARS, &Text)), "Pantheons"),
    many(Id::RACE, DEITY, Deprecated(Renamed("RACE:", "FACTSET:Race|"), &List(BARS, &Text)), "Races of worshippers"),
    one(Id::SYMBOL, DEITY, as_fact("SYMBOL:", "FACT:Symbol|"), "The holy symbol").prose(),
    one(Id::TITLE, DEITY, as_fact("TITLE:", "FACT:Title|"), "The deity's title").prose(),
    one(Id::WORSHIPPERS, DEITY, as_fact("WORSHIPPERS:", "FACT:Worshippers|"), "Typical worshippers").prose(),

    one(Id::COPYMASTERBAB, COMPANION, Text, "Takes the master's base attack bonus"),
    one(Id::COPYMASTERCHECK, COMPANION, Text, "Takes the master's saves"),
    one(Id::COPYMASTERHP, COMPANION, Text, "Takes a share of the master's hit points"),
    many(Id::FOLLOWER, COMPANION, Parts(EQUALS, &[One("classes_or_variables", List(Loose(b','), &Text)), One("level", INTEGER)]), "The master's level at which the line applies"),
    one(Id::HD, COMPANION, at_least(1), "Extra hit dice"),
    many(Id::MASTERBONUSRACE, COMPANION, List(BARS, &key(Kind::Race)), "Companion races for which the master gets the line's bonuses"),
    one(Id::TYPE, COMPANION, Name(Namespace::CompanionList, Role::Declares), "The kind of companion"),
    one(Id::USEMASTERSKILL, COMPANION, Boolean, "Whether it uses the master's skill ranks"),

    one(Id::ABB, on(&[In::Stat, In::Size, In::Alignment]), Text, "The abbreviation, which is also the key"),
    one(Id::PENALTYVAR, STAT, Refused("PCGen no longer supports this tag"), "Removed"),
    one(Id::ROLLED, STAT, Boolean, "Whether the stat is rolled"),
    one(Id::STATMOD, STAT, Formula, "The modifier, from SCORE"),
    one(Id::STATRANGE, STAT, Parts(Loose(b'|'), &[One("lowest", INTEGER), One("highest", INTEGER)]), "The possible scores"),
    one(Id::DISPLAYNAME, on(&[In::Size, In::Category, In::FactDefinition]), Text, "The name to show"),
    one(Id::ISDEFAULTSIZE, SIZE, Boolean, "Whether this is the default size"),
    one(Id::SIZENUM, SIZE, at_least(0), "Its place among the sizes"),
    one(Id::VALIDFORDEITY, on(&[In::Alignment]), Boolean, "Whether a deity can have it"),
    one(Id::VALIDFORFOLLOWER, on(&[In::Alignment]), Boolean, "Whether a follower can have it"),
    one(Id::HANDS, on(&[In::WeaponProf]), OneOf(&[Words(&["1IFLARGERTHANWEAPON"]), at_least(0)]), "The hands needed"),
];
