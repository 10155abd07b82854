//! The tags of PCC files, and of the files that declare what other files may use.

use super::bonus;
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

const DECLARED: Shape = Checked(checks::identifier, &Name(Target::DeclaredVariable, Role::Declares));
const DECLARATION: Shape = Parts(EQUALS, &[Spare("format", FORMAT), One("name", DECLARED)]);
const SCOPED: Shape = Parts(BARS, &[One("scope", Text), One("variable", DECLARATION)]);
const FORMAT: Shape = Text;
const FACT_OWNER: Shape = OneOf(&[Words(&["GLOBAL", "ABILITY", "COMPANIONMOD"]), OBJECT_KIND]);

const fn file(name: &'static str, description: &'static str) -> Tag {
    many(name, PCC, FILE, description)
}

#[rustfmt::skip]
pub(super) const TAGS: &[Tag] = &[
    file("ABILITY", "Loads a file of abilities"),
    file("ABILITYCATEGORY", "Loads a file of ability categories"),
    file("ALIGNMENT", "Loads a file of alignments"),
    file("ARMORPROF", "Loads a file of armor proficiencies"),
    file("CLASS", "Loads a file of classes"),
    file("DEITY", "Loads a file of deities"),
    file("DOMAIN", "Loads a file of domains"),
    file("EQUIPMENT", "Loads a file of equipment"),
    file("EQUIPMOD", "Loads a file of equipment modifiers"),
    file("KIT", "Loads a file of kits"),
    file("LANGUAGE", "Loads a file of languages"),
    file("PCC", "Loads another campaign's files, after this one's own"),
    file("RACE", "Loads a file of races"),
    file("SAVE", "Loads a file of saves"),
    file("SHIELDPROF", "Loads a file of shield proficiencies"),
    file("SIZE", "Loads a file of sizes"),
    file("SKILL", "Loads a file of skills"),
    file("SPELL", "Loads a file of spells"),
    file("STAT", "Loads a file of stats"),
    file("TEMPLATE", "Loads a file of templates"),
    file("WEAPONPROF", "Loads a file of weapon proficiencies"),
    many("FEAT", PCC, Deprecated("use `ABILITY`, with `CATEGORY:FEAT` on each line", &FILE), "Loads a file of feats"),
    many("BIOSET", PCC, WHOLE_FILE, "Loads a file of ages and looks"),
    many("COMPANIONMOD", PCC, WHOLE_FILE, "Loads a file of companion modifiers"),
    many("DATATABLE", PCC, WHOLE_FILE, "Loads a file of tables"),
    many("DATACONTROL", PCC, PATH, "Loads a file that declares facts and functions"),
    many("DYNAMIC", PCC, PATH, "Loads a file of objects of declared kinds"),
    many("GLOBALMODIFIER", PCC, PATH, "Loads a file of MODIFY tags for every character"),
    many("VARIABLE", PCC, PATH, "Loads a file that declares variables"),
    many("LSTEXCLUDE", PCC, List(BARS, &Text), "Keeps files from loading, whoever lists them"),

    many("ALLOWDUPES", PCC, Words(&["SPELL", "LANGUAGE"]), "Allows duplicates of a kind"),
    one("BOOKTYPE", PCC, List(BARS, &Text), "Kinds of book, for PRECAMPAIGN"),
    one("CAMPAIGN", PCC, Text, "The campaign's name"),
    many("COPYRIGHT", PCC, Text, "A copyright notice"),
    many("COVER", PCC, WHOLE_FILE, "An image of the cover"),
    one("DESC", PCC, Text, "A description"),
    one("DEST", PCC, INSTALLER_ONLY, "Where an installer puts the data"),
    many("FORWARDREF", PCC, Parts(BARS, &[One("kind", OneOf(&[Prefixed("ABILITY=", "category", &Text), Words(&["FEAT"]), OBJECT_KIND])), One("keys", List(COMMAS, &Text))]), "Excuses references to objects that may be missing"),
    one("GAMEMODE", PCC, List(BARS, &Text), "The game modes that it is for"),
    one("GENRE", PCC, Text, "The genre"),
    one("HELP", PCC, Text, "A help file"),
    many("HIDETYPE", PCC, Parts(BARS, &[One("of", Words(&["EQUIP", "FEAT", "SKILL"])), Member::Some("types", Text)]), "Types to leave out of the program's lists"),
    many("INFOTEXT", PCC, Text, "Text shown on loading"),
    one("ISLICENSED", PCC, Boolean, "Whether it has a licence of its own"),
    one("ISMATURE", PCC, Boolean, "Whether it needs a content warning"),
    one("ISOGL", PCC, Boolean, "Whether it is under the Open Game License"),
    many("LICENSE", PCC, OneOf(&[Prefixed("FILE=", "file", &Text), Text]), "Licence text, or a file of it"),
    many("LOGO", PCC, WHOLE_FILE, "An image of the publisher's logo"),
    one("MINDEVVER", PCC, INSTALLER_ONLY, "The oldest development version that an installer accepts"),
    one("MINVER", PCC, INSTALLER_ONLY, "The oldest version that an installer accepts"),
    many("OPTION", PCC, Parts(EQUALS, &[One("name", MaybeEmpty), Rest("value", MaybeEmpty)]), "Sets one of PCGen's options"),
    one("PUBNAMELONG", PCC, Text, "The publisher"),
    one("PUBNAMESHORT", PCC, Text, "The publisher's short name"),
    one("PUBNAMEWEB", PCC, Text, "The publisher's web address"),
    one("RANK", PCC, INTEGER, "The load order; the highest loads first"),
    one("SETTING", PCC, Text, "The setting"),
    one("SHOWINMENU", PCC, OneOf(&[Deprecated("use `YES` or `NO`", &WordsInAnyCase(&["true", "false"])), Boolean]), "Whether it is in the quick source menu"),
    one("STATUS", PCC, WordsInAnyCase(&["RELEASE", "ALPHA", "BETA", "TESTONLY"]), "How finished it is"),
    one("TYPE", PCC, Parts(DOTS, &[One("producer", Text), Maybe("format", Text), Maybe("setting", Text)]), "Its place in the tree of sources"),
    many("URL", PCC, Parts(Loose(b'|'), &[One("kind", Text), One("address", Checked(checks::web_address, &Text)), One("description", Text)]), "A link"),

    one("ABILITYCATEGORY", POOL, Name(Target::Category, Role::Declares), "Opens a category"),
    many("ABILITYLIST", POOL, List(BARS, &Checked(checks::key_spelling, &Text)), "Abilities of the parent that it offers"),
    one("CATEGORY", POOL, CATEGORY, "The parent category, or its own name"),
    one("DISPLAYLOCATION", POOL, Text, "The tab that shows it"),
    one("EDITABLE", POOL, Boolean, "Whether the player picks from it"),
    one("EDITPOOL", POOL, Boolean, "Whether the player can change the pool"),
    one("FRACTIONALPOOL", POOL, Boolean, "Whether the pool can hold fractions"),
    one("PLURAL", POOL, Text, "The name in the plural"),
    one("POOL", POOL, Formula, "How many picks there are"),
    many("TYPE", POOL, List(DOTS, &Text), "Types of the parent's abilities that it offers, or `*`"),

    one("AGESET", on(&[In::AgeSet]), Parts(Plain(b'|'), &[One("index", INTEGER), Rest("name", Text)]), "Opens an age bracket"),
    many("BONUS", on(&[In::AgeSet]), bonus::BONUS, "A bonus at this age"),
    one("REGION", on(&[In::BioSet]), Text, "The region of the lines below"),
    one("RACENAME", BIO_RACE, Text, "The race that the line describes"),
    many("AGEDIEROLL", BIO_RACE, MaybeEmpty, "Dice added to the base age"),
    many("BASEAGE", BIO_RACE, MaybeEmpty, "The age at which the bracket begins"),
    many("CLASS", BIO_RACE, List(Loose(b'|'), &Text), "Dice added to the age, by class"),
    many("EYES", BIO_RACE, List(Loose(b'|'), &Text), "Eye colors"),
    many("HAIR", BIO_RACE, List(Loose(b'|'), &Text), "Hair colors"),
    many("MAXAGE", BIO_RACE, MaybeEmpty, "The age at which the bracket ends"),
    many("SEX", BIO_RACE, MaybeEmpty, "Height and weight, by sex"),
    many("SKINTONE", BIO_RACE, List(Loose(b'|'), &Text), "Skin colors"),

    one("FACTDEF", FACT, Parts(BARS, &[One("on", FACT_OWNER), One("name", Name(Target::Fact, Role::Declares))]), "Declares a FACT"),
    one("FACTSETDEF", FACT, Parts(BARS, &[One("on", FACT_OWNER), One("name", Name(Target::FactSet, Role::Declares))]), "Declares a FACTSET"),
    one("DATAFORMAT", FACT, FORMAT, "The format of the fact's values"),
    one("REQUIRED", FACT, Boolean, "Whether every such object must have it"),
    one("SELECTABLE", FACT, Boolean, "Whether a CHOOSE can select by it"),
    one("EXPLANATION", on(&[In::FactDefinition, In::Function, In::Explained, In::Variable]), Text, "A remark for authors").prose(),
    one("DEFAULTVARIABLEVALUE", on(&[In::Explained]), Parts(Plain(b'|'), &[One("format", FORMAT), One("value", MaybeEmpty)]), "What variables of a format start as"),
    one("DYNAMICSCOPE", on(&[In::DataControl]), Checked(checks::identifier, &Text), "Declares a kind of object"),
    one("FUNCTION", on(&[In::Function]), Text, "Declares a function for MODIFY formulas"),
    one("VALUE", on(&[In::Function]), Expression, "The function's formula, with `arg(0)` and so on"),

    one("GLOBAL", VARIABLE, DECLARATION, "Declares a variable of the character"),
    one("LOCAL", VARIABLE, SCOPED, "Declares a variable of each object in a scope"),
    one("CHANNEL", VARIABLE, SCOPED, "Declares a variable that the program writes to"),
];
