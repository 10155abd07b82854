//! The tags of a game mode's smaller files, and of a data set's `install.lst`.

use super::vocabulary::*;

const LEVEL: Contexts = on(&[In::ExperienceLevel]);
const LOAD: Contexts = on(&[In::Load]);
const RULE: Contexts = on(&[In::HouseRule]);
const SLOT: Contexts = on(&[In::Slot]);
const PAPER: Contexts = on(&[In::Paper]);
const STATS: Contexts = on(&[In::ModeStats]);
const MIGRATED: Contexts = on(&[In::Migrated]);
const MIGRATION: Contexts = on(&[In::Migration]);
const INSTALL: Contexts = on(&[In::Install]);

const ABOVE_ZERO: Shape = Number(f64::MIN_POSITIVE);
const VERSION: Shape = Checked(checks::version, &Text);
const OLD_KEY: Shape = Checked(checks::migrated_key, &Text);
const SOURCE_KEY: Shape = Checked(checks::migrated_source_key, &Text);
const LOAD_CATEGORY: Shape = OneOf(&[
    // PCGen drops empty parts at the end.
    When(|text| text.ends_with('|'), &Text),
    Parts(
        Plain(b'|'),
        &[
            One("name", Text),
            One("multiplier", Text),
            Maybe("movement", MaybeEmpty),
            Spare("check_penalty", INTEGER),
        ],
    ),
]);

#[rustfmt::skip]
pub(crate) const TAGS: &[Tag] = &[
    one(Id::XPTABLE, LEVEL, Text, "Opens a table of experience"),
    one(Id::LEVEL, LEVEL, OneOf(&[Words(&["LEVEL"]), INTEGER]), "The level, or `LEVEL` for all that have no line"),
    one(Id::MINXP, LEVEL, Formula, "The experience that the level needs"),
    one(Id::CSKILLMAX, LEVEL, Formula, "The most ranks in a class skill"),
    one(Id::CCSKILLMAX, LEVEL, Formula, "The most ranks in a cross-class skill"),

    many(Id::ENCUMBRANCE, LOAD, Checked(checks::load_category, &LOAD_CATEGORY), "A category of load"),
    many(Id::LOAD, LOAD, Parts(BARS, &[One("strength", INTEGER), One("weight", Number(0.0))]), "What a strength can carry"),
    one(Id::LOADMULT, LOAD, ABOVE_ZERO, "What loads are multiplied by beyond the table"),
    one(Id::LOADMULTSTEP, LOAD, at_least(1), "The points of strength for each such multiplication"),
    one(Id::MODIFIER, LOAD, Text, "A formula that changes the load"),
    many(Id::SIZEMULT, LOAD, Parts(BARS, &[One("size", key(Kind::Size)), One("multiplier", ABOVE_ZERO)]), "What a size multiplies loads by"),

    one(Id::NAME, on(&[In::HouseRule, In::Paper]), Text, "Opens the line with its name"),
    one(Id::DEFAULT, RULE, Boolean, "Whether the rule is on at first"),
    one(Id::DESC, RULE, Text, "The rule's label").prose(),
    one(Id::EXCLUDE, RULE, Text, "The rule that it turns off"),
    one(Id::PARM, RULE, Text, "The key of a rule that the program knows"),
    one(Id::VAR, RULE, Text, "The key of a rule that PRERULE tests"),

    one(Id::NUMSLOTS, SLOT, MaybeEmpty, "Opens the counts of body parts, such as `HANDS:2`"),
    one(Id::EQSLOT, SLOT, MaybeEmpty, "The slot's name"),
    many(Id::CONTAINS, SLOT, Parts(Loose(b'='), &[One("types", List(Loose(b','), &Text)), One("count", OneOf(&[Words(&["*"]), INTEGER]))]), "The types of equipment that the slot holds, and how many"),
    one(Id::NUMBER, SLOT, MaybeEmpty, "The body part that has the slot"),

    one(Id::HEIGHT, PAPER, Text, "The paper's height"),
    one(Id::WIDTH, PAPER, Text, "The paper's width"),
    one(Id::TOPMARGIN, PAPER, Text, "The top margin"),
    one(Id::BOTTOMMARGIN, PAPER, Text, "The bottom margin"),
    one(Id::LEFTMARGIN, PAPER, Text, "The left margin"),
    one(Id::RIGHTMARGIN, PAPER, Text, "The right margin"),

    many(Id::ICON, on(&[In::Icon]), Parts(Loose(b'|'), &[One("type", Text), One("path", Text), Spare("priority", INTEGER)]), "The picture for a type of equipment"),

    one(Id::STAT, on(&[In::PointBuy]), INTEGER, "Opens the price of a score"),
    one(Id::METHOD, on(&[In::PointBuy]), Text, "Opens a way to buy stats"),
    one(Id::COST, on(&[In::PointCost]), INTEGER, "The points that the score costs"),
    one(Id::POINTS, on(&[In::PointMethod]), Formula, "The points to spend"),

    one(Id::SIZENAME, on(&[In::ModeSize]), Text, "Opens a size, or continues the one with this key"),
    one(Id::BONUSSPELLLEVEL, STATS, Text, "Opens the bonus spells of a level"),
    one(Id::STATNAME, STATS, Deprecated(Advice(Release::V6_06, "list a file of stats in a PCC, under `STAT`"), &Text), "Opens a stat"),
    one(Id::CHECKNAME, STATS, Deprecated(Advice(Release::V6_06, "list a file of saves in a PCC, under `SAVE`"), &Text), "Opens a save"),
    one(Id::ALIGNMENTNAME, STATS, Deprecated(Advice(Release::V6_06, "list a file of alignments in a PCC, under `ALIGNMENT`"), &Text), "Opens an alignment"),
    one(Id::BASESTATSCORE, on(&[In::BonusSpells]), at_least(1), "The score that gives the first bonus spell"),
    one(Id::STATRANGE, on(&[In::BonusSpells]), at_least(1), "The points between one bonus spell and the next"),

    one(Id::ABILITY, MIGRATED, Parts(BARS, &[One("category", OLD_KEY), One("key", OLD_KEY)]), "An ability's old key"),
    one(Id::EQUIPMENT, MIGRATED, OLD_KEY, "An item's old key"),
    one(Id::RACE, MIGRATED, OLD_KEY, "A race's old key"),
    one(Id::SOURCE, MIGRATED, SOURCE_KEY, "A campaign's old key"),
    one(Id::SPELL, MIGRATED, OLD_KEY, "A spell's old key"),
    one(Id::NEWKEY, MIGRATION, SOURCE_KEY, "The key that it has now"),
    one(Id::NEWCATEGORY, MIGRATION, OLD_KEY, "The category that it has now"),
    one(Id::MAXVER, MIGRATION, VERSION, "The last release with the old key"),
    one(Id::MAXDEVVER, MIGRATION, VERSION, "The last development version with the old key"),
    one(Id::MINVER, MIGRATION, VERSION, "The first release with the old key"),
    one(Id::MINDEVVER, MIGRATION, VERSION, "The first development version with the old key"),

    one(Id::CAMPAIGN, INSTALL, Text, "The data set's name"),
    many(Id::COPYRIGHT, INSTALL, Text, "A copyright notice"),
    many(Id::COVER, INSTALL, Text, "An image of the cover"),
    one(Id::DEST, INSTALL, Words(&["DATA", "VENDORDATA"]), "Where the installer puts the data"),
    many(Id::INFOTEXT, INSTALL, Text, "Text shown before installing"),
    many(Id::LOGO, INSTALL, Text, "An image of the publisher's logo"),
    one(Id::MINDEVVER, INSTALL, Text, "The oldest development version that can install it"),
    one(Id::MINVER, INSTALL, Text, "The oldest release that can install it"),
    one(Id::PUBNAMELONG, INSTALL, Text, "The publisher"),
    one(Id::PUBNAMESHORT, INSTALL, Text, "The publisher's short name"),
    one(Id::PUBNAMEWEB, INSTALL, Text, "The publisher's web address"),
    one(Id::SOURCEDATE, INSTALL, Text, "When the book was published"),
    one(Id::SOURCELINK, INSTALL, Text, "A link to the book's text"),
    one(Id::SOURCELONG, INSTALL, Text, "The book's title"),
    one(Id::SOURCESHORT, INSTALL, Text, "The book's short title"),
    one(Id::SOURCEWEB, INSTALL, Text, "The book's web address"),
];
