//! The kinds of CHOOSE, each with what it offers.

use super::shape::Deprecation;
use super::vocabulary::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChoiceKind {
    pub name: &'static str,
    /// Only here, if it is not legal wherever CHOOSE is.
    only: Option<Contexts>,
    pub offer: Offer,
    pub may_stand_alone: bool,
    pub deprecation: Option<Deprecation>,
}

/// What follows the kind.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Offer {
    Nothing,
    /// A selection, whose items may be qualified, as in `QUALIFIED[TYPE=General]`.
    Objects(Kind),
    /// A category, and then such a selection.
    Abilities,
    /// Keys and tests between bars. Schools of magic are no objects, and so have no kind.
    Keys(Option<Kind>),
    Listed(Shape),
}

const fn kind(name: &'static str, offer: Offer) -> ChoiceKind {
    ChoiceKind { name, only: None, offer, may_stand_alone: false, deprecation: None }
}

const fn listed(name: &'static str, shape: Shape) -> ChoiceKind {
    kind(name, Offer::Listed(shape))
}

impl ChoiceKind {
    const fn optional(self) -> Self {
        Self { may_stand_alone: true, ..self }
    }

    const fn only(self, contexts: Contexts) -> Self {
        Self { only: Some(contexts), ..self }
    }

    const fn deprecated(self, deprecation: Deprecation) -> Self {
        Self { deprecation: Some(deprecation), ..self }
    }

    pub fn is_legal_in(&self, context: In) -> bool {
        self.only.is_none_or(|only| only.contains(context))
    }

    pub fn find(table: &'static [Self], name: &str, context: In) -> Option<&'static Self> {
        table.iter().find(|kind| kind.name.eq_ignore_ascii_case(name) && kind.is_legal_in(context))
    }
}

impl Offer {
    pub fn outline(&self) -> String {
        let noun = |kind: Kind| kind.noun().replace(' ', "-");
        match *self {
            Self::Nothing => String::new(),
            Self::Objects(kind) => format!("{},…|…", noun(kind)),
            Self::Abilities => "ability-category|ability,…|…".to_owned(),
            Self::Keys(kind) => format!("{}|…", kind.map_or("text".to_owned(), noun)),
            Self::Listed(shape) => shape.outline(),
        }
    }
}

const MODIFIER: Contexts = on(&[In::EquipMod]);
pub(crate) const CHOOSERS: Contexts =
    on(&[In::Ability, In::Domain, In::Race, In::Template, In::Skill, In::EquipMod]);

pub(crate) const RANGE_AND_TITLE: Shape = Parts(
    BARS,
    &[
        One("min", Prefixed("MIN=", "value", &MaybeEmpty)),
        One("max", Prefixed("MAX=", "value", &MaybeEmpty)),
        One("title", Prefixed("TITLE=", "value", &MaybeEmpty)),
    ],
);
const OLD_NUMBER: ChoiceKind =
    listed("NUMBER", RANGE_AND_TITLE).deprecated(Renamed("CHOOSE:NUMBER|", "TEMPVALUE:"));
const TITLE: Shape = Prefixed("TITLE=", "title", &Text);
const STRINGS: Shape = Checked(checks::plain_strings, &List(BARS, &Text));
const SPELL_LEVELS: Shape = Parts(
    BALANCED_BARS,
    &[Groups("ranges", &[One("classes", Text), One("lowest", Formula), One("highest", Formula)])],
);
const TITLED_SPELL_LEVELS: Shape = Checked(
    checks::no_stray_bar,
    &OneOf(&[
        When(checks::ends_in_title, &Parts(Last(b'|'), &[One("from", SPELL_LEVELS), One("asked", TITLE)])),
        SPELL_LEVELS,
    ]),
);
const UNCHECKED: Shape = Checked(checks::no_opening_bracket, &List(BARS, &OneOf(&[TITLE, Text])));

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
pub(crate) const KINDS: &[ChoiceKind] = &[
    kind("NOCHOICE", Offer::Nothing).optional(),
    listed("ABILITY", Parts(BARS, &[One("category", CATEGORY), Rest("abilities", UNCHECKED)])).only(MODIFIER),
    listed("EQBUILDER.EQTYPE", Parts(BARS, &[One("how_many", Prefixed("COUNT=", "count", &Checked(checks::plain_strings, &Text))), One("asked", Checked(checks::plain_strings, &TITLE))])).optional().only(MODIFIER),
    listed("EQBUILDER.SPELL", Parts(BARS, &[One("spells", Text), One("lowest", INTEGER), One("highest", OneOf(&[Words(&["MAXLEVEL"]), INTEGER]))])).optional().only(MODIFIER),
    listed("EQUIPMENT", UNCHECKED).only(MODIFIER),
    listed("FEAT", UNCHECKED).only(MODIFIER),
    listed("NUMBER", numbers!(OneOf(&[When(|text| ["NOSIGN", "SKIPZERO", "MULTIPLE"].iter().any(|flag| text.starts_with(flag)), &Text), INTEGER]))).only(MODIFIER),
    listed("SKILL", UNCHECKED).optional().only(MODIFIER),
    listed("SKILLBONUS", numbers!(Text)).only(MODIFIER),
    listed("STATBONUS", numbers!(key(Kind::Stat))).only(MODIFIER),

    kind("ABILITY", Offer::Abilities),
    kind("ABILITYSELECTION", Offer::Abilities),
    kind("ALIGNMENT", Offer::Keys(Some(Kind::Alignment))),
    kind("ARMORPROFICIENCY", Offer::Objects(Kind::ArmorProf)),
    kind("CHECK", Offer::Keys(Some(Kind::Save))),
    kind("CLASS", Offer::Objects(Kind::Class)),
    kind("DEITY", Offer::Objects(Kind::Deity)),
    kind("DOMAIN", Offer::Objects(Kind::Domain)),
    kind("EQUIPMENT", Offer::Objects(Kind::Equipment)),
    kind("FEAT", Offer::Objects(Kind::Ability)).deprecated(Renamed("CHOOSE:FEAT|", "CHOOSE:ABILITY|FEAT|")),
    kind("FEATSELECTION", Offer::Objects(Kind::Ability)).deprecated(Renamed("CHOOSE:FEATSELECTION|", "CHOOSE:ABILITYSELECTION|FEAT|")),
    kind("LANG", Offer::Objects(Kind::Language)),
    kind("LANGAUTO", Offer::Objects(Kind::Language)).deprecated(Deprecation::ChosenLanguages).only(on(&[In::Race, In::Template])),
    OLD_NUMBER,
    kind("PCSTAT", Offer::Keys(Some(Kind::Stat))),
    kind("RACE", Offer::Objects(Kind::Race)),
    kind("SCHOOLS", Offer::Keys(None)).optional(),
    kind("SHIELDPROFICIENCY", Offer::Objects(Kind::ShieldProf)),
    kind("SIZE", Offer::Keys(Some(Kind::Size))),
    kind("SKILL", Offer::Objects(Kind::Skill)),
    listed("SPELLLEVEL", TITLED_SPELL_LEVELS),
    kind("SPELLS", Offer::Objects(Kind::Spell)),
    listed("STRING", STRINGS),
    kind("TEMPLATE", Offer::Objects(Kind::Template)),
    listed("USERINPUT", Parts(BARS, &[Spare("count", Deprecated(Advice(Release::V6_00, "use `SELECT`"), &INTEGER)), One("asked", Prefixed("TITLE=", "title", &MaybeEmpty))])).optional(),
    kind("WEAPONPROFICIENCY", Offer::Objects(Kind::WeaponProf)),
];

pub(crate) const CHOOSE: Shape = Chooser(KINDS);

pub(crate) const CHOOSE_ELSEWHERE: Shape = OneOf(&[
    When(|text| text.starts_with("NUMBER|"), &Chooser(&[OLD_NUMBER])),
    Refused("only abilities, domains, races, templates, skills and equipment modifiers can have a CHOOSE"),
]);
