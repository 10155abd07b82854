//! The tags of kits. A step's first tag picks the tags that the rest of its line takes.

use super::vocabulary::*;

const GEAR: Contexts = on(&[In::KitGear]);
const SKILL: Contexts = on(&[In::KitSkill]);

const PRICE: Shape = Parts(BALANCED_BARS, &[One("formula", Formula), Prerequisites]);
const RANGE: Shape = Parts(BALANCED_COMMAS, &[One("from", Formula), Maybe("to", Formula)]);
const SPELL: Shape = OneOf(&[
    When(
        |text| text.contains('['),
        &Parts(Plain(b'['), &[One("spell", reference!(Kind::Spell)), Rest("metamagic", Text)]),
    ),
    reference!(Kind::Spell),
]);
const SPELLS: Shape = List(
    Loose(b'|'),
    &OneOf(&[
        Prefixed("SPELLBOOK=", "book", &Text),
        Prefixed("CLASS=", "class", &OneOf(&[WordsInAnyCase(&["Default"]), key(Kind::Class)])),
        When(|text| text.contains('='), &Parts(EQUALS, &[One("prepared", SPELL), One("times", INTEGER)])),
        SPELL,
    ]),
);
const TEMPLATE: Shape = OneOf(&[
    When(
        |text| text.contains('['),
        &Parts(
            Plain(b'['),
            &[
                One("template", key(Kind::Template)),
                Many(
                    "choices",
                    Prefixed("TEMPLATE:", "choose", &Suffixed("]", "template", &key(Kind::Template))),
                ),
            ],
        ),
    ),
    key(Kind::Template),
]);
const ANSWER: Shape = OneOf(&[Prefixed("PROMPT:", "prompt", &Text), Prefixed("CHOICE:", "choice", &Text)]);

#[rustfmt::skip]
pub(crate) const TAGS: &[Tag] = &[
    one(Id::APPLY, on(&[In::Kit]), Words(&["PERMANENT", "INSTANT"]), "Whether the character keeps a record of the kit"),
    one(Id::EQUIPBUY, on(&[In::Kit]), PRICE, "The percentage of the price that its gear costs"),
    one(Id::STARTPACK, on(&[In::Kit]), Text, "Opens a kit"),
    one(Id::TOTALCOST, on(&[In::Kit]), PRICE, "One price for the whole kit"),
    one(Id::REGION, on(&[In::Source]), MaybeEmpty, "The region that later kits need"),
    many(Id::OPTION, KIT_STEPS, List(BALANCED_BARS, &RANGE), "The results of the last SELECT for which the step applies"),

    many(Id::ABILITY, on(&[In::KitAbility]), Parts(BARS, &[One("of", Prefixed("CATEGORY=", "category", &CATEGORY)), Member::Some("abilities", ABILITY)]), "Takes abilities"),
    many(Id::FEAT, on(&[In::KitAbility]), Deprecated(Renamed("FEAT:", "ABILITY:CATEGORY=FEAT|"), &List(BARS, &ABILITY)), "Takes feats"),
    one(Id::COUNT, on(&[In::KitAbility, In::KitProf, In::KitSkill]), at_least(1), "How many to pick"),
    one(Id::COUNT, on(&[In::KitDeity, In::KitSpells]), Formula, "How many to pick"),
    one(Id::FREE, on(&[In::KitAbility, In::KitSkill]), Boolean, "Whether it costs nothing"),
    many(Id::ALIGN, on(&[In::KitAlign]), List(BARS, &key(Kind::Alignment)), "Sets the alignment"),
    one(Id::AGE, on(&[In::KitBio]), INTEGER, "Sets the age"),
    many(Id::GENDER, on(&[In::KitBio]), List(BARS, &GENDER), "Sets the gender"),
    one(Id::NAME, on(&[In::KitBio]), Text, "Sets the name"),
    one(Id::CLASS, on(&[In::KitClass, In::KitSkill]), key(Kind::Class), "The class to take levels in, or to buy ranks as"),
    one(Id::LEVEL, on(&[In::KitClass]), Formula, "How many levels"),
    one(Id::SUBCLASS, on(&[In::KitClass]), CLASS_LIST, "The subclass"),
    one(Id::DEITY, on(&[In::KitDeity]), key(Kind::Deity), "Sets the deity"),
    many(Id::DOMAIN, on(&[In::KitDeity]), List(BARS, &key(Kind::Domain)), "Takes domains"),
    one(Id::FUNDS, on(&[In::KitFunds]), Text, "Gives money"),
    one(Id::QTY, on(&[In::KitFunds, In::KitGear]), Formula, "How much"),
    one(Id::GEAR, GEAR, reference!(Kind::Equipment), "Gives equipment"),
    many(Id::EQMOD, GEAR, Eqmods { is_on_item: false }, "Modifiers for the gear"),
    one(Id::LOCATION, GEAR, Text, "Where the gear is carried"),
    many(Id::LOOKUP, GEAR, Parts(BALANCED_COMMAS, &[One("table", MaybeEmpty), One("formula", Formula)]), "Takes more tags from one of the kit's tables"),
    one(Id::MAXCOST, GEAR, at_least(1), "The most that picked gear may cost"),
    one(Id::SIZE, GEAR, OneOf(&[Words(&["PC"]), key(Kind::Size)]), "The size of the gear"),
    many(Id::KIT, on(&[In::KitKit]), List(BARS, &key(Kind::Kit)), "Applies other kits"),
    many(Id::LANGBONUS, on(&[In::KitLanguages]), List(BARS, &key(Kind::Language)), "Picks bonus languages"),
    one(Id::LEVELABILITY, on(&[In::KitLevelAbility]), Parts(EQUALS, &[One("class", key(Kind::Class)), One("level", at_least(1))]), "The class level whose question is answered"),
    many(Id::ABILITY, on(&[In::KitLevelAbility]), List(Loose(b'|'), &ANSWER), "The question and its answers"),
    many(Id::PROF, on(&[In::KitProf]), List(BARS, &key(Kind::WeaponProf)), "Picks weapon proficiencies"),
    one(Id::RACIAL, on(&[In::KitProf]), Boolean, "Whether they are the race's bonus proficiencies"),
    one(Id::RACE, on(&[In::KitRace]), key(Kind::Race), "Sets the race"),
    one(Id::SELECT, on(&[In::KitSelect]), Formula, "Works out the number that later OPTIONs test"),
    many(Id::SKILL, SKILL, List(BARS, &reference!(Kind::Skill)), "Buys skill ranks"),
    one(Id::RANK, SKILL, Number(0.0), "How many ranks"),
    many(Id::SELECTION, SKILL, List(COMMAS, &key(Kind::Language)), "The languages that the ranks buy"),
    many(Id::SPELLS, on(&[In::KitSpells]), SPELLS, "Learns or prepares spells"),
    many(Id::STAT, on(&[In::KitStat]), List(BARS, &Parts(EQUALS, &[One("stat", key(Kind::Stat)), One("score", Formula)])), "Sets scores"),
    one(Id::TABLE, on(&[In::KitTable]), Text, "Names a table for LOOKUP"),
    many(Id::VALUES, on(&[In::KitTable]), Parts(BALANCED_BARS, &[Groups("rows", &[One("gear", Text), One("range", RANGE)])]), "The table's rows"),
    many(Id::TEMPLATE, on(&[In::KitTemplate]), List(BARS, &TEMPLATE), "Applies templates"),
];
