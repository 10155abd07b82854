//! The tags of equipment and its modifiers.

use super::vocabulary::*;

const ITEM: Contexts = on(&[In::Equipment]);
const MODIFIER: Contexts = on(&[In::EquipMod]);

/// Cut at dots first, so a choice cannot hold one.
pub(super) const EQMOD: Shape = Parts(BARS, &[One("key", key(Kind::EquipMod)), Many("choices", Text)]);
const EQMODS: Shape = List(
    DOTS,
    &OneOf(&[
        Deprecated("leave it out", &WordsInAnyCase(&["NONE"])),
        Prefixed("_WEIGHTADD|", "extra_weight", &Text),
        Prefixed("_DAMAGE|", "damage", &Text),
        EQMOD,
    ]),
);
const DAMAGE: Shape = Checked(checks::damage_roll, &Text);
const MULTIPLIER: Shape = OneOf(&[Words(&["-"]), Prefixed("x", "times", &at_least(1))]);
const CAPACITY: Shape = OneOf(&[Words(&["UNLIM"]), Number(0.0)]);
const CONTENTS: Shape = Parts(
    BARS,
    &[
        One(
            "capacity",
            OneOf(&[
                Prefixed("*", "weightless", &CAPACITY),
                When(
                    |text| text.contains('%'),
                    &Parts(Plain(b'%'), &[One("percent_lighter", INTEGER), One("capacity", CAPACITY)]),
                ),
                CAPACITY,
            ]),
        ),
        Many(
            "types",
            Parts(
                EQUALS,
                &[
                    One("type", MaybeEmpty),
                    Maybe("most", OneOf(&[Words(&["UNLIM"]), Number(f64::MIN_POSITIVE)])),
                ],
            ),
        ),
    ],
);
const PROFICIENCY: Shape = OneOf(&[
    Prefixed("ARMOR|", "armor", &Checked(checks::no_bar, &key(Kind::ArmorProf))),
    Prefixed("SHIELD|", "shield", &Checked(checks::no_bar, &key(Kind::ShieldProf))),
    Prefixed("WEAPON|", "weapon", &Checked(checks::no_bar, &key(Kind::WeaponProf))),
]);

#[rustfmt::skip]
pub(super) const TAGS: &[Tag] = &[
    one("ACCHECK", ITEM, Integer(i32::MIN, 0), "The armor check penalty"),
    one("ALTCRITMULT", ITEM, MULTIPLIER, "The second head's critical multiplier"),
    one("ALTCRITRANGE", ITEM, at_least(0), "The second head's critical range"),
    one("ALTDAMAGE", ITEM, DAMAGE, "The second head's damage"),
    many("ALTEQMOD", ITEM, EQMODS, "The second head's modifiers"),
    many("ALTTYPE", ITEM, TYPES, "The second head's types"),
    one("BASEITEM", ITEM, key(Kind::Equipment), "The item that it is a version of"),
    one("BASEQTY", ITEM, at_least(1), "How many come in one purchase"),
    one("CONTAINS", ITEM, CONTENTS, "What it can hold"),
    one("COST", ITEM, NUMBER, "The price"),
    one("CRITMULT", ITEM, MULTIPLIER, "The critical multiplier"),
    one("CRITRANGE", ITEM, at_least(0), "How many rolls threaten a critical"),
    one("DAMAGE", ITEM, DAMAGE, "The damage"),
    one("EDR", ITEM, at_least(1), "The damage reduction that it gives"),
    many("EQMOD", ITEM, EQMODS, "Modifiers, each with its choices"),
    one("FUMBLERANGE", ITEM.and(MODIFIER), Text, "The rolls that fumble"),
    one("ICON", ITEM, Text, "An image file"),
    one("MAXDEX", ITEM, INTEGER, "The highest Dexterity bonus that it allows"),
    one("MODS", ITEM, Words(&["YES", "NO", "REQUIRED"]), "Whether it takes modifiers"),
    one("NUMPAGES", ITEM, at_least(1), "The pages of a spellbook"),
    one("PAGEUSAGE", ITEM, Formula, "The pages that a spell takes"),
    many("PART", ITEM, Parts(Plain(b'|'), &[One("head", at_least(1)), Rest("then", Field(In::Part))]), "A tag for one head"),
    one("PROFICIENCY", ITEM, PROFICIENCY, "The proficiency needed: `WEAPON|`, `ARMOR|` or `SHIELD|` and a key"),
    many("QUALITY", ITEM, Parts(BARS, &[One("name", Text), One("text", Text)]), "A named piece of text").prose(),
    one("RANGE", ITEM, at_least(0), "The range increment"),
    one("RATEOFFIRE", ITEM, as_fact("use `FACT:RateOfFire|…`"), "The rate of fire"),
    one("REACH", ITEM, at_least(1), "The reach"),
    one("REACHMULT", ITEM, at_least(1), "Multiplies the wielder's reach"),
    one("SLOTS", ITEM, at_least(0), "The slots or hands that it takes"),
    one("SPELLFAILURE", ITEM, at_least(0), "The chance of arcane spell failure"),
    many("SPROP", ITEM.and(MODIFIER), Parts(BARS, &[One("text", Checked(checks::not_a_prerequisite, &Text)), Many("arguments", OneOf(&[Prerequisite, ARGUMENT]))]), "A special property; each `%` prints an argument").prose(),
    one("WIELD", ITEM, Name(Target::Wield, Role::Requires), "The game mode's wield category"),
    one("WT", ITEM, Number(0.0), "The weight"),

    many("ARMORTYPE", MODIFIER, Parts(BARS, &[One("from", Text), One("to", Text)]), "Changes one of the item's types"),
    one("ASSIGNTOALL", MODIFIER, Boolean, "Whether it applies to both heads"),
    one("CHARGES", MODIFIER, Checked(checks::rising_range, &Parts(BARS, &[One("fewest", at_least(0)), One("most", INTEGER)])), "The charges that it can have"),
    one("COST", MODIFIER, Formula, "Added to the price, after sizing"),
    one("COSTDOUBLE", MODIFIER, Boolean, "Whether it costs double on an item with no slot"),
    one("COSTPRE", MODIFIER, Formula, "Added to the price, before other modifiers"),
    one("FORMATCAT", MODIFIER, Words(&["FRONT", "MIDDLE", "PARENS"]), "Where it goes in the item's name"),
    one("ITYPE", MODIFIER, List(DOTS, &Name(Target::Type(Kind::Equipment), Role::Declares)), "Types that it gives the item"),
    one("NAMEOPT", MODIFIER, OneOf(&[Prefixed("TEXT=", "text", &Text), WordsInAnyCase(&["NORMAL", "NOLIST", "NONAME", "NOTHING", "SPELL"])]), "How it shows in the item's name"),
    one("PLUS", MODIFIER, Checked(checks::not_zero, &INTEGER), "The enhancement that it counts as"),
    one("REPLACES", MODIFIER, List(COMMAS, &key(Kind::EquipMod)), "Modifiers that it takes the place of"),
    one("VISIBLE", on(&[In::EquipMod, In::Kit, In::Category]), QUALIFIED_VISIBILITY, "Whether it shows, always or to those who qualify"),
];
