//! Prerequisites, which stand as fields, at the end of other values, and inside PREMULT.

use super::vocabulary::*;

pub(super) const TESTED: Contexts = OBJECTS.and(KIT_STEPS).and(on(&[In::BioRace]));

/// The endings that a tag's name may have.
pub(super) fn comparisons(name: &str) -> &'static [&'static str] {
    match name {
        "PREAGESET" | "PREBASESIZE" | "PREHANDS" | "PRELEGS" | "PREREACH" | "PRESIZE" | "PRESR"
        | "PRESTAT" | "PREVAR" | "PREEQVAR" => &["", "EQ", "NEQ", "GT", "GTEQ", "LT", "LTEQ"],
        _ => &[""],
    }
}

/// A count, and items that may each end in a minimum.
macro_rules! listing {
    ($check:expr, $item:expr) => {
        Checked(
            $check,
            &Parts(
                COMMAS,
                &[
                    One("count", INTEGER),
                    Member::Some(
                        "items",
                        OneOf(&[
                            Words(&["CHECKMULT"]),
                            When(
                                checks::ends_in_minimum,
                                &Parts(
                                    Last(b'='),
                                    &[One("item", OneOf(&[Words(&[""]), $item])), One("minimum", INTEGER)],
                                ),
                            ),
                            $item,
                        ]),
                    ),
                ],
            ),
        )
    };
}

/// A key, a pattern or a type.
macro_rules! item {
    ($kind:expr, $name:expr) => {
        OneOf(&[
            PrefixedInAnyCase("TYPE=", "type", &List(Loose(b'.'), &Name(Target::Type($kind), Role::Tests))),
            PrefixedInAnyCase("TYPE.", "type", &List(Loose(b'.'), &Name(Target::Type($kind), Role::Tests))),
            When(checks::is_special_item, &Text),
            $name,
        ])
    };
    ($kind:expr) => {
        item!($kind, tested($kind))
    };
}

macro_rules! or_absent {
    ($item:expr) => {
        OneOf(&[
            When(
                |text| text.len() > 2 && text.starts_with('[') && text.ends_with(']'),
                &Prefixed("[", "without", &Suffixed("]", "item", &$item)),
            ),
            $item,
        ])
    };
}

const TESTED_CATEGORY: Shape = Name(Target::Category, Role::Tests);
const ABILITY_ITEM: Shape = OneOf(&[
    PrefixedInAnyCase("CATEGORY=", "category", &TESTED_CATEGORY),
    PrefixedInAnyCase("CATEGORY.", "category", &TESTED_CATEGORY),
    or_absent!(item!(Kind::Ability)),
]);
const WORN: Shape = listing!(
    checks::list,
    OneOf(&[super::eqvar::OWNED, item!(Kind::Equipment, Name(Target::EquipmentName, Role::Tests))])
);
const WORDS: Shape = listing!(checks::list, Text);
const LEVELLED_WORDS: Shape = listing!(checks::list_with_values, Text);
const SKILL_RANKS: Shape = listing!(checks::list_of_skills, item!(Kind::Skill));
const ALIGNMENTS: Shape = List(Loose(b','), &OneOf(&[WordsInAnyCase(&["Deity"]), tested(Kind::Alignment)]));
const LENIENT_INTEGER: Shape = OneOf(&[INTEGER, Checked(checks::never_compared, &MaybeEmpty)]);
const BOUNDS: Shape = List(
    Loose(b','),
    &Parts(Loose(b'='), &[One("bound", Checked(checks::bound_name, &Text)), One("value", INTEGER)]),
);
const SIZE: Shape =
    OneOf(&[When(|text| text.len() == 1, &key(Kind::Size)), Checked(checks::size_letter, &Text)]);
const FACTS: Shape = Checked(
    checks::facts,
    &Parts(
        COMMAS,
        &[
            One("count", INTEGER),
            One("on", Text),
            Many("facts", Parts(EQUALS, &[One("fact", Text), Rest("value", MaybeEmpty)])),
        ],
    ),
);
const STATS: Shape = OneOf(&[
    When(
        checks::is_plain_stat_list,
        &Checked(
            checks::count_can_be_met,
            &Parts(
                COMMAS,
                &[
                    One("count", INTEGER),
                    Many("items", Parts(EQUALS, &[One("item", tested(Kind::Stat)), One("minimum", INTEGER)])),
                ],
            ),
        ),
    ),
    Checked(checks::odd_stat_list, &Text),
]);
const OPERAND: Shape = OneOf(&[When(str::is_empty, &Checked(checks::never_compared, &MaybeEmpty)), Formula]);

const fn pre(name: &'static str, shape: Shape, description: &'static str) -> Tag {
    many(name, TESTED, shape, description)
}

#[rustfmt::skip]
pub(super) const TAGS: &[Tag] = &[
    pre("PREABILITY", listing!(checks::list_of_abilities, ABILITY_ITEM), "Needs abilities of a category"),
    pre("PREAGESET", WORDS, "Needs an age bracket"),
    pre("PREALIGN", ALIGNMENTS, "Needs one of these alignments"),
    pre("PREARMORTYPE", WORDS, "Needs armor to be worn"),
    pre("PREATT", INTEGER, "Needs a base attack bonus"),
    pre("PREBASESIZE", SIZE, "Needs a natural size"),
    pre("PREBIRTHPLACE", MaybeEmpty, "Needs a birthplace"),
    pre("PRECAMPAIGN", listing!(checks::list_with_absences, or_absent!(Text)), "Needs other campaigns to be loaded"),
    pre("PRECHARACTERTYPE", WORDS, "Needs a kind of character"),
    pre("PRECHECK", listing!(checks::list_of_singles, tested(Kind::Save)), "Needs save bonuses"),
    pre("PRECHECKBASE", listing!(checks::list_of_singles, tested(Kind::Save)), "Needs base save bonuses"),
    pre("PRECITY", MaybeEmpty, "Needs a home city"),
    pre("PRECLASS", listing!(checks::list_of_singles, item!(Kind::Class)), "Needs class levels"),
    pre("PRECLASSLEVELMAX", listing!(checks::list, item!(Kind::Class)), "Needs no more than these class levels"),
    pre("PRECSKILL", listing!(checks::list_of_singles, item!(Kind::Skill)), "Needs class skills"),
    pre("PREDEITY", listing!(checks::list, OneOf(&[WordsInAnyCase(&["Y", "YES", "N", "NO"]), item!(Kind::Deity)])), "Needs a deity"),
    pre("PREDEITYALIGN", ALIGNMENTS, "Needs a deity of one of these alignments"),
    pre("PREDEITYDOMAIN", listing!(checks::list, item!(Kind::Domain)), "Needs a deity with these domains"),
    pre("PREDOMAIN", listing!(checks::list_of_singles, item!(Kind::Domain)), "Needs domains"),
    pre("PREDR", Parts(Loose(b','), &[One("count", INTEGER), Many("items", Checked(checks::reduction, &Text))]), "Needs damage reduction"),
    pre("PREEQUIP", WORN, "Needs items to be equipped"),
    pre("PREEQUIPBOTH", WORN, "Needs a weapon in both hands"),
    pre("PREEQUIPPRIMARY", WORN, "Needs a weapon in the primary hand"),
    pre("PREEQUIPSECONDARY", WORN, "Needs a weapon in the off hand"),
    pre("PREEQUIPTWOWEAPON", WORN, "Needs a weapon used as one of two"),
    pre("PREFACT", FACTS, "Needs objects with these facts"),
    pre("PREFACTSET", FACTS, "Needs objects with these values in fact sets"),
    pre("PREFEAT", Deprecated("use `PREABILITY` with `CATEGORY=FEAT` after the count", &listing!(checks::list_with_absences, or_absent!(item!(Kind::Ability)))), "Needs feats"),
    pre("PREGENDER", MaybeEmpty, "Needs a gender"),
    pre("PREHANDS", LENIENT_INTEGER, "Needs a number of hands"),
    pre("PREHD", Checked(checks::has_bound, &BOUNDS), "Needs racial hit dice within bounds"),
    pre("PREHDSILENT", OneOf(&[When(checks::names_a_bound, &BOUNDS), Text]), "Needs racial hit dice within bounds"),
    pre("PREHP", INTEGER, "Needs hit points"),
    pre("PREEQVAR", super::eqvar::TEST, "Tests an equipment variable; not in stock PCGen"),
    pre("PREITEM", WORN, "Needs items to be owned"),
    pre("PREKIT", listing!(checks::list_of_singles, item!(Kind::Kit)), "Needs kits"),
    pre("PRELANG", listing!(checks::list_of_singles, item!(Kind::Language)), "Needs languages"),
    pre("PRELANGUAGE", Deprecated("use `PRELANG`; PCGen cannot test this spelling", &WORDS), "Needs languages"),
    pre("PRELEGS", LENIENT_INTEGER, "Needs a number of legs"),
    pre("PRELEVEL", BOUNDS, "Needs a total level within bounds"),
    pre("PRELEVELMAX", INTEGER, "Needs no more than a total level"),
    pre("PREMOVE", WORDS, "Needs movement speeds"),
    pre("PREMULT", Combination, "Needs some of several prerequisites"),
    pre("PREPCLEVEL", OneOf(&[When(checks::names_a_bound, &BOUNDS), Checked(checks::never_compared, &MaybeEmpty)]), "Needs class levels within bounds"),
    pre("PREPOINTBUYMETHOD", WORDS, "Needs a way of buying stats"),
    pre("PREPROFWITHARMOR", WORDS, "Needs proficiency with armor"),
    pre("PREPROFWITHSHIELD", WORDS, "Needs proficiency with shields"),
    pre("PRERACE", listing!(checks::list_with_absences, or_absent!(item!(Kind::Race))), "Needs a race"),
    pre("PREREACH", LENIENT_INTEGER, "Needs a reach"),
    pre("PREREGION", MaybeEmpty, "Needs a region"),
    pre("PRERULE", WORDS, "Needs house rules to be on"),
    pre("PRESA", WORDS, "Needs special abilities, by their text"),
    pre("PRESIZE", SIZE, "Needs a size"),
    pre("PRESKILL", SKILL_RANKS, "Needs skill ranks"),
    pre("PRESKILLMULT", listing!(checks::list_with_values, item!(Kind::Skill)), "Needs skill ranks, counted in multiples"),
    pre("PRESKILLSIT", listing!(checks::list_of_situations, Text), "Needs a skill total in situations"),
    pre("PRESKILLTOT", List(Loose(b','), &Parts(Loose(b'='), &[One("item", item!(Kind::Skill)), Spare("total", INTEGER), Many("ignored", Text)])), "Needs ranks added up over skills"),
    pre("PRESPELL", listing!(checks::list, item!(Kind::Spell)), "Needs spells"),
    pre("PRESPELLBOOK", MaybeEmpty, "Needs a class with, or without, a spellbook"),
    pre("PRESPELLCAST", List(Loose(b','), &Checked(checks::spellcasting, &Text)), "Needs a kind of spellcasting"),
    pre("PRESPELLDESCRIPTOR", LEVELLED_WORDS, "Needs spells with a descriptor"),
    pre("PRESPELLSCHOOL", LEVELLED_WORDS, "Needs spells of a school"),
    pre("PRESPELLSCHOOLSUB", LEVELLED_WORDS, "Needs spells of a subschool"),
    pre("PRESPELLTYPE", LEVELLED_WORDS, "Needs spells of a kind and level"),
    pre("PRESR", INTEGER, "Needs spell resistance"),
    pre("PRESTAT", STATS, "Needs scores"),
    pre("PRESUBCLASS", listing!(checks::list, Name(Target::ClassList, Role::Tests)), "Needs subclasses"),
    pre("PRETEMPLATE", listing!(checks::list_of_singles, item!(Kind::Template)), "Needs templates"),
    pre("PRETEXT", MaybeEmpty, "A condition in words, which always passes").prose(),
    pre("PRETOTALAB", INTEGER, "Needs a total attack bonus"),
    pre("PRETYPE", Checked(checks::count_can_be_met, &Parts(Loose(b','), &[One("count", INTEGER), Many("items", OneOf(&[Prefixed("EQMOD=", "eqmod", &tested(Kind::EquipMod)), Prefixed("EQMOD.", "eqmod", &tested(Kind::EquipMod)), Text]))])), "Needs an item to have types or modifiers"),
    pre("PREUATT", INTEGER, "Needs an unarmed attack bonus"),
    pre("PREVAR", Parts(BALANCED_COMMAS, &[Groups("comparisons", &[One("left", OPERAND), One("right", OPERAND)])]), "Compares pairs of formulas"),
    pre("PREVISION", LEVELLED_WORDS, "Needs senses"),
    pre("PREWEAPONPROF", listing!(checks::list_with_absences, or_absent!(item!(Kind::WeaponProf))), "Needs weapon proficiencies"),
    pre("PREWIELD", WORDS, "Needs a weapon to have a wield category"),
];
