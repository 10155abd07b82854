//! The tags that most objects take.

use super::vocabulary::*;
use super::{bonus, choose};

const ADDED_ABILITIES: Shape = Checked(
    checks::no_stray_comma,
    &List(
        BALANCED_COMMAS,
        &OneOf(&[Words(&["STACKS"]), Prefixed("STACKS=", "stacks", &at_least(1)), Words(&["ALL"]), ABILITY]),
    ),
);
const ADDED_FEATS: Shape = Parts(BALANCED_BARS, &[Spare("count", COUNT), One("abilities", ADDED_ABILITIES)]);

macro_rules! counted {
    ($item:expr) => {
        Parts(BALANCED_BARS, &[Spare("count", COUNT), One("from", List(COMMAS, &$item))])
    };
}

#[rustfmt::skip]
const ADDITIONS: &[Subtag] = &[
    sub("ABILITY", Parts(BALANCED_BARS, &[Spare("count", COUNT), One("category", CATEGORY), One("nature", Words(&["NORMAL", "VIRTUAL"])), One("abilities", ADDED_ABILITIES)])),
    sub("CLASSSKILLS", counted!(OneOf(&[
        Words(&["ALL", "ANY", "TRAINED", "UNTRAINED", "EXCLUSIVE", "NONEXCLUSIVE", "CROSSCLASSSKILLS"]),
        Prefixed("AUTORANK=", "ranks", &at_least(1)),
        reference!(Kind::Skill),
    ]))).only(CLASSES.and(on(&[In::Level]))),
    sub("EQUIP", counted!(reference!(Kind::Equipment))),
    sub("FEAT", Deprecated(AddedFeats("ADD:FEAT|", "NORMAL"), &ADDED_FEATS)),
    sub("LANGUAGE", counted!(OneOf(&[ALL, reference!(Kind::Language)]))),
    sub("SKILL", counted!(OneOf(&[ANY, reference!(Kind::Skill)]))),
    sub("SPELLCASTER", counted!(OneOf(&[ANY, Words(&["Arcane", "Divine", "Psionic"]), reference!(Kind::Class)]))),
    sub("TEMPLATE", counted!(key(Kind::Template))),
    sub("VFEAT", Deprecated(AddedFeats("ADD:VFEAT|", "VIRTUAL"), &ADDED_FEATS)),
];

macro_rules! automatic {
    ($($item:expr),+) => {
        Checked(checks::automatic_grant, &Parts(Loose(b'|'), &[
            Member::Some("granted", When(|text| !super::shape::looks_like_prerequisite(text), &OneOf(&[CHOSEN, Alone(&WordsInAnyCase(&["ALL"])), $($item),+]))),
            Maybe("prerequisite", Prerequisite),
            Many("ignored", Text),
        ]))
    };
}

const EQUIPMENT_TYPES: Shape = List(DOTS, &Name(Namespace::Type(Kind::Equipment), Role::Requires));

#[rustfmt::skip]
const GRANTS: &[Subtag] = &[
    sub("ARMORPROF", automatic!(Prefixed("ARMORTYPE=", "type", &EQUIPMENT_TYPES), Prefixed("ARMORTYPE.", "type", &EQUIPMENT_TYPES), key(Kind::ArmorProf))),
    sub("EQUIP", automatic!(reference!(Kind::Equipment))),
    sub("FEAT", Deprecated(Renamed("AUTO:FEAT|", "ABILITY:FEAT|AUTOMATIC|"), &ABILITIES)),
    sub("LANG", Parts(BARS, &[Member::Some("granted", OneOf(&[CLEAR_FIRST, CHOSEN, ALL, reference!(Kind::Language)])), Prerequisites])),
    sub("SHIELDPROF", automatic!(Prefixed("SHIELDTYPE=", "type", &EQUIPMENT_TYPES), Prefixed("SHIELDTYPE.", "type", &EQUIPMENT_TYPES), key(Kind::ShieldProf))),
    sub("WEAPONPROF", automatic!(Words(&["DEITYWEAPONS"]), Prefixed("TYPE=", "type", &WEAPON_TYPES), Prefixed("TYPE.", "type", &WEAPON_TYPES), key(Kind::WeaponProf))),
];

const WEAPON_TYPES: Shape =
    List(DOTS, &Checked(checks::one_type, &Name(Namespace::Type(Kind::WeaponProf), Role::Requires)));

const REMOVED_FEAT: Shape = OneOf(&[
    Words(&["CHOICE", "ANY"]),
    Prefixed("CLASS=", "class", &key(Kind::Class)),
    Prefixed("CLASS.", "class", &key(Kind::Class)),
    ABILITY,
]);
const REMOVALS: &[Subtag] = &[sub(
    "FEAT",
    Parts(BALANCED_BARS, &[Spare("count", COUNT), One("from", List(BALANCED_COMMAS, &REMOVED_FEAT))]),
)];

macro_rules! spells_by_level {
    ($list:expr) => {
        Parts(
            BARS,
            &[
                Groups(
                    "levels",
                    &[
                        One(
                            "level",
                            Parts(
                                EQUALS,
                                &[
                                    One(
                                        "lists",
                                        List(
                                            COMMAS,
                                            &OneOf(&[Prefixed("SPELLCASTER.", "caster_type", &Text), $list]),
                                        ),
                                    ),
                                    One("level", INTEGER),
                                ],
                            ),
                        ),
                        One("spells", List(COMMAS, &key(Kind::Spell))),
                    ],
                ),
                Prerequisites,
            ],
        )
    };
}

const SPELL_OPTION: Shape = OneOf(&[
    Prefixed("TIMES=", "times", &Formula),
    Prefixed("TIMEUNIT=", "time_unit", &Text),
    Prefixed("CASTERLEVEL=", "caster_level", &Formula),
]);
const GRANTED_SPELL: Shape =
    Parts(Plain(b','), &[One("spell", key(Kind::Spell)), MaybeRest("dc", OneOf(&[Words(&[""]), Formula]))]);
const NAMED_OBJECTS: Shape = Parts(
    BARS,
    &[
        One("kind", OneOf(&[Prefixed("ABILITY=", "category", &CATEGORY), Scope(&OBJECT_KIND)])),
        Member::Some("keys", ScopedKey),
    ],
);
const NATURAL_ATTACK: Shape = Parts(
    COMMAS,
    &[
        One("name", Name(Namespace::Object(Kind::WeaponProf), Role::Declares)),
        One("types", List(DOTS, &Name(Namespace::Type(Kind::Equipment), Role::Declares))),
        One("attacks", OneOf(&[Prefixed("*", "fixed", &INTEGER), INTEGER])),
        One("damage", Text),
        Many("extras", OneOf(&[Prefixed("SPROP=", "property", &MaybeEmpty), INTEGER])),
    ],
);
const COMPANION: Shape = OneOf(&[
    ANY,
    Prefixed("RACETYPE=", "race_type", &Text),
    Prefixed("RACESUBTYPE=", "race_subtype", &Text),
    Prefixed("TYPE=", "type", &List(DOTS, &Text)),
    key(Kind::Race),
]);
const VISION: Shape = OneOf(&[
    When(
        |text| text.contains('('),
        &Parts(
            Plain(b'('),
            &[
                One("name", Text),
                Rest("range", OneOf(&[Suffixed("')", "feet", &INTEGER), Suffixed(")", "formula", &Formula)])),
            ],
        ),
    ),
    Text,
]);
/// With two parts, `EQVAR` is an ordinary variable.
const EQVAR_DEFINITION: Shape = When(
    |text| text.strip_prefix("EQVAR|").is_some_and(|rest| rest.contains('|')),
    &Prefixed(
        "EQVAR|",
        "eqvar",
        &Parts(
            BALANCED_BARS,
            &[One("variable", Name(Namespace::EquipmentVariable, Role::Declares)), One("formula", Formula)],
        ),
    ),
);
const TEMPLATES: Shape = List(BARS, &reference!(Kind::Template));

const MODIFIED: Member = One("variable", Name(Namespace::DeclaredVariable, Role::Requires));
const OPERATION: Member = One("operation", Words(&["SET", "ADD", "MULTIPLY", "DIVIDE", "MAX", "MIN"]));
const PRIORITY: Member = MaybeRest("priority", PrefixedInAnyCase("PRIORITY=", "priority", &at_least(0)));
const MODIFIABLE: Contexts = OBJECTS.and(on(&[In::Modifiers]));

macro_rules! modification {
    ($($scope:expr),*) => {
        OneOf(&[
            When(checks::is_arithmetic, &Parts(BALANCED_BARS, &[$($scope,)* MODIFIED, OPERATION, One("value", Expression), PRIORITY])),
            Parts(BALANCED_BARS, &[$($scope,)* MODIFIED, OPERATION, One("value", ExpressionOrLiteral), PRIORITY]),
        ])
    };
}

#[rustfmt::skip]
pub(crate) const TAGS: &[Tag] = &[
    many(Id::ABILITY, GRANTING, Parts(BARS, &[One("category", CATEGORY), One("nature", Words(&["NORMAL", "AUTOMATIC", "VIRTUAL"])), Rest("granted", ABILITIES)]), "Grants abilities"),
    many(Id::ADD, INTERACTIVE, OneOf(&[CLEAR, Prefixed(".CLEAR.LEVEL", "clear_level", &INTEGER), Subtags(ADDITIONS)]), "Lets the player pick something once"),
    many(Id::ALLOW, OBJECTS, Parts(BARS, &[One("name", Text), Rest("condition", Expression)]), "A named condition for taking the object"),
    many(Id::AUTO, GRANTING, Subtags(GRANTS), "Grants proficiencies, languages or equipment"),
    many(Id::BONUS, GRANTING, Bonus, "Adds a formula's value to some statistic"),
    many(Id::CCSKILL, GRANTING, SKILLS, "Makes skills cross-class skills"),
    many(Id::CHANGEPROF, GRANTING, List(BARS, &Parts(EQUALS, &[One("weapons", List(Loose(b','), &reference!(Kind::WeaponProf))), One("type", Checked(checks::one_type, &Text))])), "Moves weapons to another proficiency type"),
    one(Id::CHOOSE, choose::CHOOSERS, choose::CHOOSE, "What the player chooses on taking it"),
    one(Id::CHOOSE, OBJECTS, choose::CHOOSE_ELSEWHERE, "The old way to ask for a temporary bonus's size"),
    many(Id::COMPANIONLIST, GRANTING, Parts(BARS, &[One("list", Name(Namespace::CompanionList, Role::Declares)), One("races", List(COMMAS, &COMPANION)), Maybe("adjustment", Prefixed("FOLLOWERADJUSTMENT:", "levels", &INTEGER)), Prerequisites]), "The races that can be a kind of companion"),
    many(Id::CSKILL, GRANTING, SKILLS, "Makes skills class skills"),
    many(Id::DEFINE, GRANTING, OneOf(&[EQVAR_DEFINITION, Checked(checks::definition, &Parts(BALANCED_BARS, &[One("variable", Name(Namespace::Variable, Role::Declares)), One("formula", Formula)]))]), "Creates a variable, or after `EQVAR|` an equipment variable"),
    many(Id::DEFINESTAT, GRANTING, Checked(checks::stat_definition, &Parts(BALANCED_BARS, &[One("action", Words(&["LOCK", "MINVALUE", "MAXVALUE", "UNLOCK", "NONSTAT", "STAT"])), One("stat", key(Kind::Stat)), Maybe("formula", Formula)])), "Locks, bounds or removes a stat"),
    many(Id::DESC, OBJECTS, DESCRIPTION, "A description; `%1` prints the first argument").prose(),
    one(Id::DESCISPI, OBJECTS, Boolean, "Whether the description is product identity"),
    many(Id::DR, GRANTING, OneOf(&[CLEAR, Parts(BARS, &[One("reduction", Parts(Plain(b'/'), &[One("amount", Formula), One("bypass", Text)])), Spare("prerequisite", Prerequisite), Many("ignored", Text)])]), "Damage reduction"),
    one(Id::ENABLE, OBJECTS, Refused("PCGen accepts no value for this tag"), "Reserved"),
    many(Id::FACT, OBJECTS, Parts(BARS, &[One("fact", Name(Namespace::Fact, Role::Requires)), One("value", Text)]), "A value that a data control has declared"),
    many(Id::FACTSET, OBJECTS, Parts(BARS, &[One("fact", Name(Namespace::FactSet, Role::Requires)), Member::Some("values", Text)]), "Values that a data control has declared"),
    many(Id::FOLLOWERS, GRANTING, Parts(BALANCED_BARS, &[One("list", Name(Namespace::CompanionList, Role::Requires)), One("formula", Formula)]), "How many companions of a kind are allowed"),
    many(Id::GRANT, GRANTING, Parts(BARS, &[One("scope", Text), Member::Some("keys", Checked(checks::key_spelling, &Text))]), "Grants dynamic objects"),
    many(Id::GROUP, OBJECTS, List(BARS, &Text), "Groups that MODIFYOTHER can address"),
    many(Id::INFO, OBJECTS, Checked(checks::information, &Parts(Plain(b'|'), &[One("name", Text), Rest("text", Text)])), "Named text for character sheets").prose(),
    many(Id::INFOVARS, OBJECTS, Parts(BARS, &[One("name", Text), Member::Some("variables", Text)]), "The values for an INFO's placeholders"),
    one(Id::KEY, OBJECTS, Text, "What references call it, in place of its name"),
    many(Id::KIT, INTERACTIVE.and(on(&[In::AgeSet])), Parts(BARS, &[One("count", Number(1.0)), Member::Some("kits", OneOf(&[ALL, key(Kind::Kit)]))]), "Applies kits"),
    many(Id::MODIFY, MODIFIABLE, modification!(), "Changes a declared variable"),
    many(Id::MODIFYOTHER, MODIFIABLE, modification!(One("scope", Checked(checks::scope, &Text)), One("group", Text)), "Changes a declared variable on other objects"),
    many(Id::MOVE, GRANTING, MOVES, "Kinds of movement and their speeds"),
    many(Id::MOVECLONE, GRANTING, Parts(COMMAS, &[One("from", Text), One("to", Text), One("change", OneOf(&[Prefixed("/", "divide", &at_least(1)), Prefixed("*", "multiply", &Number(0.0)), INTEGER]))]), "Derives one movement from another"),
    one(Id::NAMEISPI, OBJECTS, Boolean, "Whether the name is product identity"),
    many(Id::NATURALATTACKS, GRANTING, List(BARS, &NATURAL_ATTACK), "Natural weapons"),
    one(Id::OUTPUTNAME, OBJECTS, Text, "The name on character sheets"),
    many(Id::PRE, OBJECTS.and(KIT_STEPS), CLEAR, "Removes all prerequisites"),
    many(Id::QUALIFY, on(&[In::Ability, In::Class, In::Level, In::Deity, In::Domain, In::Equipment, In::Race, In::Skill, In::Template]), NAMED_OBJECTS, "Waives the prerequisites of other objects"),
    many(Id::REMOVE, OBJECTS, Deprecated(Advice(Release::V6_06, "PCGen plans to drop it, and has no replacement"), &Subtags(REMOVALS)), "Takes feats away"),
    many(Id::SAB, GRANTING, OneOf(&[CLEAR, Parts(BARS, &[Maybe("clear", CLEAR), One("text", Text), Many("arguments", ARGUMENT), Prerequisites])]), "A special ability as text; each `%` prints an argument").prose(),
    one(Id::SELECT, GRANTING, Formula, "How many choices each taking gives"),
    many(Id::SERVESAS, on(&[In::Ability, In::Class, In::Race, In::Skill]), NAMED_OBJECTS, "Counts as other objects in prerequisites"),
    one(Id::SORTKEY, OBJECTS, Text, "Its place in lists"),
    one(Id::SOURCEDATE, OBJECTS, Checked(checks::date, &Text), "The month of publication; the newer of two duplicates wins"),
    one(Id::SOURCELINK, OBJECTS, Text, "A web address for this object"),
    one(Id::SOURCELONG, OBJECTS, Text, "The book's title"),
    one(Id::SOURCEPAGE, OBJECTS, Text, "Where it is in the book"),
    one(Id::SOURCESHORT, OBJECTS, Text, "The book's short title"),
    one(Id::SOURCEWEB, OBJECTS, Text, "The book's web address"),
    many(Id::SPELLKNOWN, GRANTING, Subtags(&[sub("CLASS", spells_by_level!(CLASS_LIST))]), "Adds spells known"),
    many(Id::SPELLLEVEL, GRANTING, Subtags(&[sub("CLASS", spells_by_level!(CLASS_LIST)), sub("DOMAIN", spells_by_level!(key(Kind::Domain)))]), "Adds spells to spell lists"),
    many(Id::SPELLS, GRANTING, OneOf(&[Words(&[".CLEARALL"]), Checked(checks::spell_like, &Parts(BALANCED_BARS, &[One("book", Text), Many("options", SPELL_OPTION), Member::Some("spells", GRANTED_SPELL), Prerequisites]))]), "Spell-like abilities"),
    one(Id::SR, GRANTING, OneOf(&[CLEAR, Formula]), "Spell resistance"),
    many(Id::TEMPBONUS, GRANTING.and(on(&[In::Spell])), bonus::TEMPORARY, "A bonus that the player switches on"),
    one(Id::TEMPDESC, GRANTING.and(on(&[In::Spell])), Text, "Describes its temporary bonus").prose(),
    many(Id::TEMPLATE, GRANTING, OneOf(&[Prefixed("CHOOSE:", "choose", &TEMPLATES), Prefixed("ADDCHOICE:", "add_choice", &TEMPLATES), List(BARS, &OneOf(&[Suffixed(".REMOVE", "remove", &key(Kind::Template)), CHOSEN, reference!(Kind::Template)]))]), "Applies templates"),
    one(Id::TEMPVALUE, OBJECTS, choose::RANGE_AND_TITLE, "Asks for the size of its temporary bonus"),
    many(Id::TYPE, OBJECTS, TYPES, "Labels by which other tags select it"),
    one(Id::UDAM, GRANTING, OneOf(&[CLEAR, List(COMMAS, &Text)]), "Unarmed damage, for one size or each"),
    one(Id::UMULT, GRANTING, OneOf(&[CLEAR, at_least(1)]), "The unarmed critical multiplier"),
    one(Id::UNENCUMBEREDMOVE, GRANTING, List(BARS, &WordsInAnyCase(&["LightLoad", "MediumLoad", "HeavyLoad", "Overload", "LightArmor", "MediumArmor", "HeavyArmor"])), "The load and armor that do not slow it"),
    many(Id::VFEAT, GRANTING, Deprecated(Renamed("VFEAT:", "ABILITY:FEAT|VIRTUAL|"), &ABILITIES), "Grants virtual feats"),
    many(Id::VISION, GRANTING, Checked(checks::clear_has_no_prerequisites, &Parts(BARS, &[Member::Some("senses", OneOf(&[CLEAR, Prefixed(".CLEAR.", "clear", &Text), Checked(checks::vision, &VISION)])), Prerequisites])), "Senses and their ranges"),
];
