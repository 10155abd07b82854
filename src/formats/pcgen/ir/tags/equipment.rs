//! The tags of equipment and its modifiers.

use super::vocabulary::*;

const ITEM: Contexts = on(&[In::Equipment]);
const MODIFIER: Contexts = on(&[In::EquipMod]);

const EQMODS: Shape = Eqmods { is_on_item: true };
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
pub(crate) const TAGS: &[Tag] = &[
    one(Id::ACCHECK, ITEM, Integer(i32::MIN, 0), "The armor check penalty"),
    one(Id::ALTCRITMULT, ITEM, MULTIPLIER, "The second head's critical multiplier"),
    one(Id::ALTCRITRANGE, ITEM, at_least(0), "The second head's critical range"),
    one(Id::ALTDAMAGE, ITEM, DAMAGE, "The second head's damage"),
    many(Id::ALTEQMOD, ITEM, EQMODS, "The second head's modifiers"),
    many(Id::ALTTYPE, ITEM, TYPES, "The second head's types"),
    one(Id::BASEITEM, ITEM, key(Kind::Equipment), "The item that it is a version of"),
    one(Id::BASEQTY, ITEM, at_least(1), "How many come in one purchase"),
    one(Id::CONTAINS, ITEM, CONTENTS, "What it can hold"),
    one(Id::COST, ITEM, NUMBER, "The price"),
    one(Id::CRITMULT, ITEM, MULTIPLIER, "The critical multiplier"),
    one(Id::CRITRANGE, ITEM, at_least(0), "How many rolls threaten a critical"),
    one(Id::DAMAGE, ITEM, DAMAGE, "The damage"),
    one(Id::EDR, ITEM, at_least(1), "The damage reduction that it gives"),
    many(Id::EQMOD, ITEM, EQMODS, "Modifiers, each with its choices"),
    one(Id::FUMBLERANGE, ITEM.and(MODIFIER), Text, "The rolls that fumble"),
    one(Id::ICON, ITEM, Text, "An image file"),
    one(Id::MAXDEX, ITEM, INTEGER, "The highest Dexterity bonus that it allows"),
    one(Id::MODS, ITEM, Words(&["YES", "NO", "REQUIRED"]), "Whether it takes modifiers"),
    one(Id::NUMPAGES, ITEM, at_least(1), "The pages of a spellbook"),
    one(Id::PAGEUSAGE, ITEM, Formula, "The pages that a spell takes"),
    many(Id::PART, ITEM, Parts(Plain(b'|'), &[One("head", at_least(1)), Rest("then", Field(In::Part))]), "A tag for one head"),
    one(Id::PROFICIENCY, ITEM, PROFICIENCY, "The proficiency needed: `WEAPON|`, `ARMOR|` or `SHIELD|` and a key"),
    many(Id::QUALITY, ITEM, Parts(BARS, &[One("name", Text), One("text", Text)]), "A named piece of text").prose(),
    one(Id::RANGE, ITEM, at_least(0), "The range increment"),
    one(Id::RATEOFFIRE, ITEM, as_fact("RATEOFFIRE:", "FACT:RateOfFire|"), "The rate of fire"),
    one(Id::REACH, ITEM, at_least(1), "The reach"),
    one(Id::REACHMULT, ITEM, at_least(1), "Multiplies the wielder's reach"),
    one(Id::SLOTS, ITEM, at_least(0), "The slots or hands that it takes"),
    one(Id::SPELLFAILURE, ITEM, at_least(0), "The chance of arcane spell failure"),
    many(Id::SPROP, ITEM.and(MODIFIER), Parts(BARS, &[One("text", Checked(checks::not_a_prerequisite, &Text)), Many("arguments", OneOf(&[Prerequisite, ARGUMENT]))]), "A special property; each `%` prints an argument").prose(),
    one(Id::WIELD, ITEM, Name(Namespace::Wield, Role::Requires), "The game mode's wield category"),
    one(Id::WT, ITEM, Number(0.0), "The weight"),

    many(Id::ARMORTYPE, MODIFIER, Parts(BARS, &[One("from", Text), One("to", Text)]), "Changes one of the item's types"),
    one(Id::ASSIGNTOALL, MODIFIER, Boolean, "Whether it applies to both heads"),
    one(Id::CHARGES, MODIFIER, Checked(checks::rising_range, &Parts(BARS, &[One("fewest", at_least(0)), One("most", INTEGER)])), "The charges that it can have"),
    one(Id::COST, MODIFIER, Formula, "Added to the price, after sizing"),
    one(Id::COSTDOUBLE, MODIFIER, Boolean, "Whether it costs double on an item with no slot"),
    one(Id::COSTPRE, MODIFIER, Formula, "Added to the price, before other modifiers"),
    one(Id::FORMATCAT, MODIFIER, Words(&["FRONT", "MIDDLE", "PARENS"]), "Where it goes in the item's name"),
    one(Id::ITYPE, MODIFIER, List(DOTS, &Name(Namespace::Type(Kind::Equipment), Role::Declares)), "Types that it gives the item"),
    one(Id::NAMEOPT, MODIFIER, OneOf(&[Prefixed("TEXT=", "text", &Text), WordsInAnyCase(&["NORMAL", "NOLIST", "NONAME", "NOTHING", "SPELL"])]), "How it shows in the item's name"),
    one(Id::PLUS, MODIFIER, Checked(checks::not_zero, &INTEGER), "The enhancement that it counts as"),
    one(Id::REPLACES, MODIFIER, List(COMMAS, &key(Kind::EquipMod)), "Modifiers that it takes the place of"),
    one(Id::VISIBLE, on(&[In::EquipMod, In::Kit, In::Category]), QUALIFIED_VISIBILITY, "Whether it shows, always or to those who qualify"),
];
