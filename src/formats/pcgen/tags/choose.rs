//! CHOOSE. Among its items `|` means or, and `,` means and.

use super::vocabulary::*;

const MODIFIER: Contexts = on(&[In::EquipMod]);
pub(super) const CHOOSERS: Contexts =
    on(&[In::Ability, In::Domain, In::Race, In::Template, In::Skill, In::EquipMod]);

pub(super) const RANGE_AND_TITLE: Shape = Parts(
    BARS,
    &[
        One("min", Prefixed("MIN=", "value", &MaybeEmpty)),
        One("max", Prefixed("MAX=", "value", &MaybeEmpty)),
        One("title", Prefixed("TITLE=", "value", &MaybeEmpty)),
    ],
);
const OLD_NUMBER: Subtag = sub("NUMBER", Deprecated("use `TEMPVALUE:MIN=…|MAX=…|TITLE=…`", &RANGE_AND_TITLE));
const TITLE: Shape = Prefixed("TITLE=", "title", &Text);

/// A test that takes no inner list of objects, such as `TYPE=Craft`, `WIELD=Light` or a key.
macro_rules! primitive {
    ($key:expr) => {
        OneOf(&[
            Prefixed("TYPE=", "type", &TYPE_GROUP),
            Prefixed("TYPE.", "type", &TYPE_GROUP),
            Prefixed("!TYPE=", "not_type", &TYPE_GROUP),
            Prefixed("!TYPE.", "not_type", &TYPE_GROUP),
            When(
                |text| text.contains('['),
                &Checked(
                    checks::choice_test,
                    &Parts(Plain(b'['), &[One("test", Text), Rest("within", Suffixed("]", "text", &Text))]),
                ),
            ),
            When(
                |text| text.contains('='),
                &Checked(checks::choice_test, &Parts(EQUALS, &[One("test", Text), Rest("value", Text)])),
            ),
            When(checks::is_choice_word, &Text),
            KEY_PREFIX,
            $key,
        ])
    };
}

const TYPE_GROUP: Shape = List(DOTS, &Checked(checks::one_type, &Text));

macro_rules! any_of {
    ($item:expr) => {
        Checked(checks::combination, &List(BALANCED_BARS, &List(BALANCED_COMMAS, &$item)))
    };
}

macro_rules! titled {
    ($items:expr) => {
        Checked(
            checks::no_stray_bar,
            &OneOf(&[
                When(checks::ends_in_title, &Parts(Last(b'|'), &[One("from", $items), One("asked", TITLE)])),
                $items,
            ]),
        )
    };
}

/// Items that may be qualified, as in `QUALIFIED[TYPE=General]`.
macro_rules! objects {
    ($kind:expr) => {{
        const PRIMITIVE: Shape = primitive!(key($kind));
        const ITEMS: Shape = any_of!(OneOf(&[
            When(
                |text| text.starts_with("EQUIPMENT["),
                &Prefixed(
                    "EQUIPMENT[",
                    "for_equipment",
                    &Suffixed("]", "items", &any_of!(primitive!(key(Kind::Equipment))))
                )
            ),
            When(
                checks::is_qualified,
                &Parts(
                    Plain(b'['),
                    &[One("qualifier", Text), Rest("among", Suffixed("]", "items", &any_of!(PRIMITIVE)))]
                )
            ),
            PRIMITIVE,
        ]));
        titled!(ITEMS)
    }};
}

macro_rules! plain_objects {
    ($key:expr) => {{
        const ITEMS: Shape = Checked(checks::no_repeated_item, &List(BARS, &OneOf(&[ALL, primitive!($key)])));
        titled!(ITEMS)
    }};
}

const FEATS: Shape = objects!(Kind::Ability);
const ABILITIES_OF: Shape = Parts(Plain(b'|'), &[One("category", CATEGORY), Rest("abilities", FEATS)]);
const SPOKEN: Shape = objects!(Kind::Language);
const STRINGS: Shape = Checked(checks::plain_strings, &List(BARS, &Text));
const SPELL_LEVELS: Shape = Parts(
    BALANCED_BARS,
    &[Groups("ranges", &[One("classes", Text), One("lowest", Formula), One("highest", Formula)])],
);
const UNCHECKED: Shape = Checked(checks::no_opening_bracket, &List(BARS, &OneOf(&[TITLE, Text])));
const NOTHING: Subtag = Subtag { name: "NOCHOICE", only: None, shape: None, may_stand_alone: true };

macro_rules! numbers {
    ($other:expr) => {
        Checked(
            checks::number_range,
            &List(
                BARS,
                &OneOf(&[
                    Prefixed("MIN=", "min", &INTEGER),
                    Prefixed("MAX=", "max", &INTEGER),
                    Prefixed("TITLE=", "title", &MaybeEmpty),
                    Prefixed(
                        "INCREMENT=",
                        "increment",
                        &Refused("PCGen cannot read `INCREMENT=`; list the numbers instead"),
                    ),
                    $other,
                ]),
            ),
        )
    };
}

#[rustfmt::skip]
const KINDS: &[Subtag] = &[
    NOTHING,
    sub("ABILITY", Parts(BARS, &[One("category", CATEGORY), Rest("abilities", UNCHECKED)])).only(MODIFIER),
    sub("EQBUILDER.EQTYPE", Parts(BARS, &[One("how_many", Prefixed("COUNT=", "count", &Checked(checks::plain_strings, &Text))), One("asked", Checked(checks::plain_strings, &TITLE))])).optional().only(MODIFIER),
    sub("EQBUILDER.SPELL", Parts(BARS, &[One("spells", Text), One("lowest", INTEGER), One("highest", OneOf(&[Words(&["MAXLEVEL"]), INTEGER]))])).optional().only(MODIFIER),
    sub("EQUIPMENT", UNCHECKED).only(MODIFIER),
    sub("FEAT", UNCHECKED).only(MODIFIER),
    sub("NUMBER", numbers!(OneOf(&[When(|text| ["NOSIGN", "SKIPZERO", "MULTIPLE"].iter().any(|flag| text.starts_with(flag)), &Text), INTEGER]))).only(MODIFIER),
    sub("SKILL", UNCHECKED).optional().only(MODIFIER),
    sub("SKILLBONUS", numbers!(Text)).only(MODIFIER),
    sub("STATBONUS", numbers!(key(Kind::Stat))).only(MODIFIER),

    sub("ABILITY", ABILITIES_OF),
    sub("ABILITYSELECTION", ABILITIES_OF),
    sub("ALIGNMENT", plain_objects!(key(Kind::Alignment))),
    sub("ARMORPROFICIENCY", objects!(Kind::ArmorProf)),
    sub("CHECK", plain_objects!(key(Kind::Save))),
    sub("CLASS", objects!(Kind::Class)),
    sub("DEITY", objects!(Kind::Deity)),
    sub("DOMAIN", objects!(Kind::Domain)),
    sub("EQUIPMENT", objects!(Kind::Equipment)),
    sub("FEAT", Deprecated("use `CHOOSE:ABILITY|FEAT|…`", &FEATS)),
    sub("FEATSELECTION", Deprecated("use `CHOOSE:ABILITYSELECTION|FEAT|…`", &FEATS)),
    sub("LANG", SPOKEN),
    sub("LANGAUTO", Deprecated("use `CHOOSE:LANG|…` with `AUTO:LANG|%LIST`", &SPOKEN)).only(on(&[In::Race, In::Template])),
    OLD_NUMBER,
    sub("PCSTAT", plain_objects!(key(Kind::Stat))),
    sub("RACE", objects!(Kind::Race)),
    sub("SCHOOLS", plain_objects!(Checked(checks::key_spelling, &Text))).optional(),
    sub("SHIELDPROFICIENCY", objects!(Kind::ShieldProf)),
    sub("SIZE", plain_objects!(key(Kind::Size))),
    sub("SKILL", objects!(Kind::Skill)),
    sub("SPELLLEVEL", titled!(SPELL_LEVELS)),
    sub("SPELLS", objects!(Kind::Spell)),
    sub("STRING", STRINGS),
    sub("TEMPLATE", objects!(Kind::Template)),
    sub("USERINPUT", Parts(BARS, &[Spare("count", Deprecated("use `SELECT`", &INTEGER)), One("asked", Prefixed("TITLE=", "title", &MaybeEmpty))])).optional(),
    sub("WEAPONPROFICIENCY", objects!(Kind::WeaponProf)),
];

pub(super) const CHOOSE: Shape = OneOf(&[
    super::eqvar::TITLED_RANGE,
    When(
        |text| text.starts_with("NUMCHOICES="),
        &Parts(
            Plain(b'|'),
            &[One("limit", Prefixed("NUMCHOICES=", "choices", &Formula)), Rest("choice", Subtags(KINDS))],
        ),
    ),
    Subtags(KINDS),
]);

pub(super) const CHOOSE_ELSEWHERE: Shape = OneOf(&[
    When(|text| text.starts_with("NUMBER|"), &Subtags(&[OLD_NUMBER])),
    Refused("only abilities, domains, races, templates, skills and equipment modifiers can have a CHOOSE"),
]);
