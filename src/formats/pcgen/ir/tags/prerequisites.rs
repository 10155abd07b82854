//! Prerequisites, which stand as fields, at the end of other values, and inside PREMULT.

use Form::*;

use super::common::{KIT_STEPS, OBJECTS, on};
use super::shape::{Complaint, Deprecation, Shape};
use super::{Tag, TagId as Id, checks, many};
use crate::formats::pcgen::ir::kind::{Context, Contexts, FileKind as Kind};
use crate::formats::pcgen::ir::name::{Label, Namespace};

const TESTED: Contexts = OBJECTS.and(KIT_STEPS).and(on(&[Context::BioRace]));

/// The endings that a tag's name may have.
pub(crate) fn comparisons(id: Id) -> &'static [&'static str] {
    match id {
        Id::PREAGESET
        | Id::PREBASESIZE
        | Id::PREHANDS
        | Id::PRELEGS
        | Id::PREREACH
        | Id::PRESIZE
        | Id::PRESR
        | Id::PRESTAT
        | Id::PREVAR
        | Id::PREEQVAR => &["", "EQ", "NEQ", "GT", "GTEQ", "LT", "LTEQ"],
        _ => &[""],
    }
}

/// Which of PCGen's readers takes what follows the colon.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// A count, and items that may each end in a minimum. The function checks the whole list first.
    List(fn(&str) -> Option<Complaint>, Items),
    Combination,
    Comparisons,
    Eqvar,
    ItemTraits,
    Reductions,
    Stats,
    Facts,
    SkillTotal,
    Alignments,
    Spellcasting,
    Bounds(WithoutBounds),
    Size,
    Integer,
    /// PCGen takes other text too, and can never compare with it.
    LenientInteger,
    Text,
    /// One value, with no count before it.
    Single,
    Region,
    Gender,
}

/// What the items of a list can be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Items {
    Words,
    Labels(Label),
    Keys(Namespace),
    /// Keys, patterns and types.
    Objects(Kind),
    /// The same, and any of them in square brackets.
    ObjectsOrAbsences(Kind),
    Abilities,
    Deities,
    Equipment,
    Campaigns,
}

/// What becomes of a value with neither `MIN` nor `MAX`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum WithoutBounds {
    Read,
    Refused,
    Doubted,
    Taken,
}

impl Items {
    fn noun(self) -> &'static str {
        match self {
            Self::Words | Self::Labels(_) | Self::Campaigns => "text",
            Self::Keys(namespace) => namespace.noun(),
            Self::Objects(kind) | Self::ObjectsOrAbsences(kind) => kind.noun(),
            Self::Abilities => "ability",
            Self::Deities => "deity",
            Self::Equipment => "equipment",
        }
    }
}

impl Form {
    /// The syntax in brief, for messages and the tag reference.
    pub fn outline(self) -> String {
        let outline = match self {
            List(_, items) => return format!("count,{},…", items.noun().replace(' ', "-")),
            Combination => "count,[PRE…],[PRE…]",
            Comparisons => "formula,formula,…",
            Eqvar => "equipment-variable,formula",
            ItemTraits | Reductions => "count[,items]",
            Stats => "count,stat=integer,…",
            Facts => "count,on[,facts]",
            SkillTotal => "skill,…,skill=total",
            Alignments => "alignment,…",
            Spellcasting => "text,…",
            Bounds(_) => "bound=value,…",
            Size => "size",
            Integer | LenientInteger => "integer",
            Text | Single | Region | Gender => "text",
        };
        outline.to_owned()
    }
}

const WORN: Form = List(checks::list, Items::Equipment);
const WORDS: Form = List(checks::list, Items::Words);
const LEVELLED_WORDS: Form = List(checks::list_with_values, Items::Words);

const fn pre(id: Id, form: Form, description: &'static str) -> Tag {
    many(id, TESTED, Shape::Test(form), description)
}

#[rustfmt::skip]
pub(crate) const TAGS: &[Tag] = &[
    pre(Id::PREABILITY, List(checks::list_of_abilities, Items::Abilities), "Needs abilities of a category"),
    pre(Id::PREAGESET, WORDS, "Needs an age bracket"),
    pre(Id::PREALIGN, Alignments, "Needs one of these alignments"),
    pre(Id::PREARMORTYPE, WORDS, "Needs armor to be worn"),
    pre(Id::PREATT, Integer, "Needs a base attack bonus"),
    pre(Id::PREBASESIZE, Size, "Needs a natural size"),
    pre(Id::PREBIRTHPLACE, Single, "Needs a birthplace"),
    pre(Id::PRECAMPAIGN, List(checks::list_with_absences, Items::Campaigns), "Needs other campaigns to be loaded"),
    pre(Id::PRECHARACTERTYPE, WORDS, "Needs a kind of character"),
    pre(Id::PRECHECK, List(checks::list_of_singles, Items::Keys(Namespace::Object(Kind::Save))), "Needs save bonuses"),
    pre(Id::PRECHECKBASE, List(checks::list_of_singles, Items::Keys(Namespace::Object(Kind::Save))), "Needs base save bonuses"),
    pre(Id::PRECITY, Single, "Needs a home city"),
    pre(Id::PRECLASS, List(checks::list_of_singles, Items::Objects(Kind::Class)), "Needs class levels"),
    pre(Id::PRECLASSLEVELMAX, List(checks::list, Items::Objects(Kind::Class)), "Needs no more than these class levels"),
    pre(Id::PRECSKILL, List(checks::list_of_singles, Items::Objects(Kind::Skill)), "Needs class skills"),
    pre(Id::PREDEITY, List(checks::list_of_deities, Items::Deities), "Needs a deity"),
    pre(Id::PREDEITYALIGN, Alignments, "Needs a deity of one of these alignments"),
    pre(Id::PREDEITYDOMAIN, List(checks::list, Items::Objects(Kind::Domain)), "Needs a deity with these domains"),
    pre(Id::PREDOMAIN, List(checks::list_of_singles, Items::Objects(Kind::Domain)), "Needs domains"),
    pre(Id::PREDR, Reductions, "Needs damage reduction"),
    pre(Id::PREEQUIP, WORN, "Needs items to be equipped"),
    pre(Id::PREEQUIPBOTH, WORN, "Needs a weapon in both hands"),
    pre(Id::PREEQUIPPRIMARY, WORN, "Needs a weapon in the primary hand"),
    pre(Id::PREEQUIPSECONDARY, WORN, "Needs a weapon in the off hand"),
    pre(Id::PREEQUIPTWOWEAPON, WORN, "Needs a weapon used as one of two"),
    pre(Id::PREFACT, Facts, "Needs objects with these facts"),
    pre(Id::PREFACTSET, Facts, "Needs objects with these values in fact sets"),
    many(Id::PREFEAT, TESTED, Shape::Deprecated(Deprecation::FeatTest, &Shape::Test(List(checks::list_of_feats, Items::ObjectsOrAbsences(Kind::Ability)))), "Needs feats"),
    pre(Id::PREGENDER, Gender, "Needs a gender"),
    pre(Id::PREHANDS, LenientInteger, "Needs a number of hands"),
    pre(Id::PREHD, Bounds(WithoutBounds::Refused), "Needs racial hit dice within bounds"),
    pre(Id::PREHDSILENT, Bounds(WithoutBounds::Taken), "Needs racial hit dice within bounds"),
    pre(Id::PREHP, Integer, "Needs hit points"),
    pre(Id::PREEQVAR, Eqvar, "Tests an equipment variable; not in stock PCGen"),
    pre(Id::PREITEM, WORN, "Needs items to be owned"),
    pre(Id::PREKIT, List(checks::list_of_singles, Items::Objects(Kind::Kit)), "Needs kits"),
    pre(Id::PRELANG, List(checks::list_of_singles, Items::Objects(Kind::Language)), "Needs languages"),
    many(Id::PRELANGUAGE, TESTED, Shape::Deprecated(Deprecation::LanguageTest, &Shape::Test(WORDS)), "Needs languages"),
    pre(Id::PRELEGS, LenientInteger, "Needs a number of legs"),
    pre(Id::PRELEVEL, Bounds(WithoutBounds::Read), "Needs a total level within bounds"),
    pre(Id::PRELEVELMAX, Integer, "Needs no more than a total level"),
    pre(Id::PREMOVE, List(checks::list, Items::Labels(Label::Movement)), "Needs movement speeds"),
    pre(Id::PREMULT, Combination, "Needs some of several prerequisites"),
    pre(Id::PREPCLEVEL, Bounds(WithoutBounds::Doubted), "Needs class levels within bounds"),
    pre(Id::PREPOINTBUYMETHOD, WORDS, "Needs a way of buying stats"),
    pre(Id::PREPROFWITHARMOR, WORDS, "Needs proficiency with armor"),
    pre(Id::PREPROFWITHSHIELD, WORDS, "Needs proficiency with shields"),
    pre(Id::PRERACE, List(checks::list_of_races, Items::ObjectsOrAbsences(Kind::Race)), "Needs a race"),
    pre(Id::PREREACH, LenientInteger, "Needs a reach"),
    pre(Id::PREREGION, Region, "Needs a region"),
    pre(Id::PRERULE, WORDS, "Needs house rules to be on"),
    pre(Id::PRESA, WORDS, "Needs special abilities, by their text"),
    pre(Id::PRESIZE, Size, "Needs a size"),
    pre(Id::PRESKILL, List(checks::list_of_skills, Items::Objects(Kind::Skill)), "Needs skill ranks"),
    pre(Id::PRESKILLMULT, List(checks::list_with_values, Items::Objects(Kind::Skill)), "Needs skill ranks, counted in multiples"),
    pre(Id::PRESKILLSIT, List(checks::list_of_situations, Items::Words), "Needs a skill total in situations"),
    pre(Id::PRESKILLTOT, SkillTotal, "Needs ranks added up over skills"),
    pre(Id::PRESPELL, List(checks::list_of_spells, Items::Objects(Kind::Spell)), "Needs spells"),
    pre(Id::PRESPELLBOOK, Single, "Needs a class with, or without, a spellbook"),
    pre(Id::PRESPELLCAST, Spellcasting, "Needs a kind of spellcasting"),
    pre(Id::PRESPELLDESCRIPTOR, List(checks::list_with_values, Items::Labels(Label::Descriptor)), "Needs spells with a descriptor"),
    pre(Id::PRESPELLSCHOOL, List(checks::list_with_values, Items::Labels(Label::School)), "Needs spells of a school"),
    pre(Id::PRESPELLSCHOOLSUB, List(checks::list_with_values, Items::Labels(Label::Subschool)), "Needs spells of a subschool"),
    pre(Id::PRESPELLTYPE, LEVELLED_WORDS, "Needs spells of a kind and level"),
    pre(Id::PRESR, Integer, "Needs spell resistance"),
    pre(Id::PRESTAT, Stats, "Needs scores"),
    pre(Id::PRESUBCLASS, List(checks::list, Items::Keys(Namespace::ClassList)), "Needs subclasses"),
    pre(Id::PRETEMPLATE, List(checks::list_of_singles, Items::Objects(Kind::Template)), "Needs templates"),
    pre(Id::PRETEXT, Text, "A condition in words, which always passes").prose(),
    pre(Id::PRETOTALAB, Integer, "Needs a total attack bonus"),
    pre(Id::PRETYPE, ItemTraits, "Needs an item to have types or modifiers"),
    pre(Id::PREUATT, Integer, "Needs an unarmed attack bonus"),
    pre(Id::PREVAR, Comparisons, "Compares pairs of formulas"),
    pre(Id::PREVISION, List(checks::list_with_values, Items::Labels(Label::Sense)), "Needs senses"),
    pre(Id::PREWEAPONPROF, List(checks::list_with_absences, Items::ObjectsOrAbsences(Kind::WeaponProf)), "Needs weapon proficiencies"),
    pre(Id::PREWIELD, WORDS, "Needs a weapon to have a wield category"),
];
