//! The tags of PCC files, and of the files that declare what other files may use.

use super::vocabulary::*;

const PCC: Contexts = on(&[In::Campaign]);
const POOL: Contexts = on(&[In::Category]);
const FACT: Contexts = on(&[In::FactDefinition]);
const BIO_RACE: Contexts = on(&[In::BioRace]);
const VARIABLE: Contexts = on(&[In::Variable]);

const FILTER_KEYS: Shape = Suffixed(")", "keys", &List(Loose(b'|'), &Text));
const FILTER: Shape =
    OneOf(&[Prefixed("(INCLUDE:", "include", &FILTER_KEYS), Prefixed("(EXCLUDE:", "exclude", &FILTER_KEYS)]);
const FILE: Shape = Checked(
    checks::filter,
    &Parts(BALANCED_BARS, &[One("path", Text), Maybe("filter", FILTER), Prerequisites]),
);
const WHOLE_FILE: Shape = Parts(BARS, &[One("path", Text), Prerequisites]);
const PATH: Shape = Parts(BARS, &[One("path", Text)]);
const INSTALLER_ONLY: Shape = Refused("this tag belongs in an installer's file, not in a PCC");

const DECLARED: Shape = Checked(checks::identifier, &Name(Namespace::DeclaredVariable, Role::Declares));
const DECLARATION: Shape = Parts(EQUALS, &[Spare("format", FORMAT), One("name", DECLARED)]);
const SCOPED: Shape = Parts(BARS, &[One("scope", Text), One("variable", DECLARATION)]);
const FORMAT: Shape = Text;
const FACT_OWNER: Shape = Scope(&OneOf(&[Words(&["GLOBAL", "ABILITY", "COMPANIONMOD"]), OBJECT_KIND]));

const fn file(id: Id, description: &'static str) -> Tag {
    many(id, PCC, FILE, description)
}

#[rustfmt::skip]
pub(crate) const TAGS: &[Tag] = &[
    file(Id::ABILITY, "Loads a file of abilities"),
    file(Id::ABILITYCATEGORY, "Loads a file of ability categories"),
    file(Id::ALIGNMENT, "Loads a file of alignments"),
    file(Id::ARMORPROF, "Loads a file of armor proficiencies"),
    file(Id::CLASS, "Loads a file of classes"),
    file(Id::DEITY, "Loads a file of deities"),
    file(Id::DOMAIN, "Loads a file of domains"),
    file(Id::EQUIPMENT, "Loads a file of equipment"),
    file(Id::EQUIPMOD, "Loads a file of equipment modifiers"),
    file(Id::KIT, "Loads a file of kits"),
    file(Id::LANGUAGE, "Loads a file of languages"),
    file(Id::PCC, "Loads another campaign's files, after this one's own"),
    file(Id::RACE, "Loads a file of races"),
    file(Id::SAVE, "Loads a file of saves"),
    file(Id::SHIELDPROF, "Loads a file of shield proficiencies"),
    file(Id::SIZE, "Loads a file of sizes"),
    file(Id::SKILL, "Loads a file of skills"),
    file(Id::SPELL, "Loads a file of spells"),
    file(Id::STAT, "Loads a file of stats"),
    file(Id::TEMPLATE, "Loads a file of templates"),
    file(Id::WEAPONPROF, "Loads a file of weapon proficiencies"),
    many(Id::FEAT, PCC, Deprecated(Advice(Release::V6_06, "use `ABILITY`, with `CATEGORY:FEAT` on each line"), &FILE), "Loads a file of feats"),
    many(Id::BIOSET, PCC, WHOLE_FILE, "Loads a file of ages and looks"),
    many(Id::COMPANIONMOD, PCC, WHOLE_FILE, "Loads a file of companion modifiers"),
    many(Id::DATATABLE, PCC, WHOLE_FILE, "Loads a file of tables"),
    many(Id::DATACONTROL, PCC, PATH, "Loads a file that declares facts and functions"),
    many(Id::DYNAMIC, PCC, PATH, "Loads a file of objects of declared kinds"),
    many(Id::GLOBALMODIFIER, PCC, PATH, "Loads a file of MODIFY tags for every character"),
    many(Id::VARIABLE, PCC, PATH, "Loads a file that declares variables"),
    many(Id::LSTEXCLUDE, PCC, List(BARS, &Text), "Keeps files from loading, whoever lists them"),

    many(Id::ALLOWDUPES, PCC, Words(&["SPELL", "LANGUAGE"]), "Allows duplicates of a kind"),
    one(Id::BOOKTYPE, PCC, List(BARS, &Text), "Kinds of book, for PRECAMPAIGN"),
    one(Id::CAMPAIGN, PCC, Text, "The campaign's name"),
    many(Id::COPYRIGHT, PCC, Text, "A copyright notice"),
    many(Id::COVER, PCC, WHOLE_FILE, "An image of the cover"),
    one(Id::DESC, PCC, Text, "A description"),
    one(Id::DEST, PCC, INSTALLER_ONLY, "Where an installer puts the data"),
    many(Id::FORWARDREF, PCC, Parts(BARS, &[One("kind", OneOf(&[Prefixed("ABILITY=", "category", &Scope(&Text)), Scope(&Words(&["FEAT"])), Scope(&OBJECT_KIND)])), One("keys", List(COMMAS, &Name(Namespace::Forward, Role::Declares)))]), "Excuses references to objects that may be missing"),
    one(Id::GAMEMODE, PCC, List(BARS, &Text), "The game modes that it is for"),
    one(Id::GENRE, PCC, Text, "The genre"),
    one(Id::HELP, PCC, Text, "A help file"),
    many(Id::HIDETYPE, PCC, Parts(BARS, &[One("of", Words(&["EQUIP", "FEAT", "SKILL"])), Member::Some("types", Text)]), "Types to leave out of the program's lists"),
    many(Id::INFOTEXT, PCC, Text, "Text shown on loading"),
    one(Id::ISLICENSED, PCC, Boolean, "Whether it has a licence of its own"),
    one(Id::ISMATURE, PCC, Boolean, "Whether it needs a content warning"),
    one(Id::ISOGL, PCC, Boolean, "Whether it is under the Open Game License"),
    many(Id::LICENSE, PCC, OneOf(&[Prefixed("FILE=", "file", &Text), Text]), "Licence text, or a file of it"),
    many(Id::LOGO, PCC, WHOLE_FILE, "An image of the publisher's logo"),
    one(Id::MINDEVVER, PCC, INSTALLER_ONLY, "The oldest development version that an installer accepts"),
    one(Id::MINVER, PCC, INSTALLER_ONLY, "The oldest version that an installer accepts"),
    many(Id::OPTION, PCC, Parts(EQUALS, &[One("name", MaybeEmpty), Rest("value", MaybeEmpty)]), "Sets one of PCGen's options"),
    one(Id::PUBNAMELONG, PCC, Text, "The publisher"),
    one(Id::PUBNAMESHORT, PCC, Text, "The publisher's short name"),
    one(Id::PUBNAMEWEB, PCC, Text, "The publisher's web address"),
    one(Id::RANK, PCC, INTEGER, "The load order; the highest loads first"),
    one(Id::SETTING, PCC, Text, "The setting"),
    one(Id::SHOWINMENU, PCC, OneOf(&[Deprecated(TrueOrFalse, &WordsInAnyCase(&["true", "false"])), Boolean]), "Whether it is in the quick source menu"),
    one(Id::STATUS, PCC, WordsInAnyCase(&["RELEASE", "ALPHA", "BETA", "TESTONLY"]), "How finished it is"),
    one(Id::TYPE, PCC, Parts(DOTS, &[One("producer", Text), Maybe("format", Text), Maybe("setting", Text)]), "Its place in the tree of sources"),
    many(Id::URL, PCC, Parts(Loose(b'|'), &[One("kind", Text), One("address", Checked(checks::web_address, &Text)), One("description", Text)]), "A link"),

    one(Id::ABILITYCATEGORY, POOL, Name(Namespace::Category, Role::Declares), "Opens a category"),
    many(Id::ABILITYLIST, POOL, List(BARS, &key(Kind::Ability)), "Abilities of the parent that it offers"),
    one(Id::CATEGORY, POOL, CATEGORY, "The parent category, or its own name"),
    one(Id::DISPLAYLOCATION, POOL, Text, "The tab that shows it"),
    one(Id::EDITABLE, POOL, Boolean, "Whether the player picks from it"),
    one(Id::EDITPOOL, POOL, Boolean, "Whether the player can change the pool"),
    one(Id::FRACTIONALPOOL, POOL, Boolean, "Whether the pool can hold fractions"),
    one(Id::PLURAL, POOL, Text, "The name in the plural"),
    one(Id::POOL, POOL, Formula, "How many picks there are"),
    many(Id::TYPE, POOL, List(DOTS, &Text), "Types of the parent's abilities that it offers, or `*`"),

    one(Id::AGESET, on(&[In::AgeSet]), Parts(Plain(b'|'), &[One("index", INTEGER), Rest("name", Text)]), "Opens an age bracket"),
    many(Id::BONUS, on(&[In::AgeSet]), Bonus, "A bonus at this age"),
    one(Id::REGION, on(&[In::BioSet]), Text, "The region of the lines below"),
    one(Id::RACENAME, BIO_RACE, Text, "The race that the line describes"),
    many(Id::AGEDIEROLL, BIO_RACE, MaybeEmpty, "Dice added to the base age"),
    many(Id::BASEAGE, BIO_RACE, MaybeEmpty, "The age at which the bracket begins"),
    many(Id::CLASS, BIO_RACE, List(Loose(b'|'), &Text), "Dice added to the age, by class"),
    many(Id::EYES, BIO_RACE, List(Loose(b'|'), &Text), "Eye colors"),
    many(Id::HAIR, BIO_RACE, List(Loose(b'|'), &Text), "Hair colors"),
    many(Id::MAXAGE, BIO_RACE, MaybeEmpty, "The age at which the bracket ends"),
    many(Id::SEX, BIO_RACE, MaybeEmpty, "Height and weight, by sex"),
    many(Id::SKINTONE, BIO_RACE, List(Loose(b'|'), &Text), "Skin colors"),

    one(Id::FACTDEF, FACT, Parts(BARS, &[One("on", FACT_OWNER), One("name", Name(Namespace::Fact, Role::Declares))]), "Declares a FACT"),
    one(Id::FACTSETDEF, FACT, Parts(BARS, &[One("on", FACT_OWNER), One("name", Name(Namespace::FactSet, Role::Declares))]), "Declares a FACTSET"),
    one(Id::DATAFORMAT, FACT, FORMAT, "The format of the fact's values"),
    one(Id::REQUIRED, FACT, Boolean, "Whether every such object must have it"),
    one(Id::SELECTABLE, FACT, Boolean, "Whether a CHOOSE can select by it"),
    one(Id::EXPLANATION, on(&[In::FactDefinition, In::Function, In::Explained, In::Variable]), Text, "A remark for authors").prose(),
    one(Id::DEFAULTVARIABLEVALUE, on(&[In::Explained]), Parts(Plain(b'|'), &[One("format", FORMAT), One("value", MaybeEmpty)]), "What variables of a format start as"),
    one(Id::DYNAMICSCOPE, on(&[In::DataControl]), Checked(checks::identifier, &Text), "Declares a kind of object"),
    one(Id::FUNCTION, on(&[In::Function]), Text, "Declares a function for MODIFY formulas"),
    one(Id::VALUE, on(&[In::Function]), Expression, "The function's formula, with `arg(0)` and so on"),

    one(Id::GLOBAL, VARIABLE, DECLARATION, "Declares a variable of the character"),
    one(Id::LOCAL, VARIABLE, SCOPED, "Declares a variable of each object in a scope"),
    one(Id::CHANNEL, VARIABLE, SCOPED, "Declares a variable that the program writes to"),
];
