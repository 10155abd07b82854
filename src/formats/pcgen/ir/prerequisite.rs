//! Prerequisites. Their fields are named as JSON names them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::formula::{Formula, Operand};
use super::name::Name;
use super::tags::TagId;
use crate::ir::Text;
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Prerequisite {
    /// The tag as it is written, with its `!` and its comparison.
    pub name: Text,
    pub tag: TagId,
    pub is_negated: bool,
    /// The ending of a tag such as `PREVARGTEQ`.
    pub comparison: Option<Comparison>,
    /// `Q:` keeps a QUALIFY from waiving the test.
    pub is_unwaivable: bool,
    pub test: Test,
    /// Of the tag and its value.
    pub span: Span,
}

impl Prerequisite {
    /// Calls `visit` on it, and on each prerequisite inside it.
    pub fn visit<'p>(&'p self, visit: &mut impl FnMut(&'p Self)) {
        visit(self);
        if let Test::Combination(combination) = &self.test {
            for member in &combination.of {
                member.visit(visit);
            }
        }
    }

    /// Empty unless it is a count and items.
    pub fn items(&self) -> &[Item] {
        match &self.test {
            Test::Items(list) => &list.items,
            _ => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Greater,
    AtLeast,
    Less,
    AtMost,
}

impl Comparison {
    /// By the ending of a tag, or by its sign.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "EQ" | "=" | "==" => Self::Equal,
            "NEQ" | "!=" => Self::Unequal,
            "GT" | ">" => Self::Greater,
            "GTEQ" | ">=" | "=>" => Self::AtLeast,
            "LT" | "<" => Self::Less,
            "LTEQ" | "<=" => Self::AtMost,
            _ => return None,
        })
    }

    pub fn holds(self, a: f32, b: f32) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
        }
    }
}

/// What follows a prerequisite's colon. Lists come first, because serde would also read one as a struct.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Test {
    /// PRELEVEL's `MIN=2,MAX=5`.
    Bounds(Vec<Bound>),
    SkillTotal(Vec<SkillTerm>),
    /// PREALIGN's `LG,NG`.
    AnyOf(Vec<Subject>),
    Number(i32),
    /// A size, or free text.
    One(Name),
    Combination(Combination),
    Facts(FactTest),
    Eqvars(EqvarList),
    Eqvar(EqvarOperands),
    Comparisons(Comparisons),
    Items(ItemList),
    /// A PREMULT that PCGen takes, although it is not well formed.
    Unparsed {
        unparsed: Text,
    },
}

/// Needs `count` matches among its items.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenItemList")]
pub(crate) struct ItemList {
    pub count: i32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenItem")]
pub(crate) enum Item {
    Plain(Subject),
    AtLeast { item: Subject, minimum: i32 },
}

impl Item {
    pub fn subject(&self) -> &Subject {
        let (Self::Plain(subject) | Self::AtLeast { item: subject, .. }) = self;
        subject
    }
}

/// What one item of a prerequisite asks for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "PcgenSubject")]
pub(crate) enum Subject {
    /// Something that has all these types.
    Type(Vec<Name>),
    /// The category of the abilities after it.
    Category(Name),
    /// An equipment modifier, with any choice in parentheses.
    Eqmod(Name),
    Eqvar(EqvarTest),
    /// In square brackets, and so to be absent.
    Without {
        item: Box<Self>,
    },
    /// An ability counts once for each time that it was taken.
    #[serde(rename = "CHECKMULT")]
    CheckMultiples,
    /// A key, with any choice in parentheses.
    #[serde(untagged)]
    Key(Name),
    /// A word such as `ANY`, or a selector such as `SPELLCASTER.Arcane`.
    #[serde(untagged)]
    #[schemars(skip)]
    Word(Text),
    /// `Long%`, with the text before the `%`.
    #[serde(untagged, skip_deserializing)]
    #[schemars(skip)]
    Pattern(Spelled<Text>),
    #[serde(untagged, skip_deserializing)]
    #[schemars(skip)]
    Campaign(Spelled<CampaignTest>),
    #[serde(untagged, skip_deserializing)]
    #[schemars(skip)]
    Trait(Spelled<ItemTrait>),
}

/// A meaning whose JSON is the text that it was read from.
#[derive(Clone, Debug)]
pub(crate) struct Spelled<T> {
    pub text: Text,
    pub meaning: T,
}

impl<T> Serialize for Spelled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text.serialize(serializer)
    }
}

/// An item of PRECAMPAIGN.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CampaignTest {
    /// Whether `value` is a BOOKTYPE, as opposed to a key.
    pub is_book_type: bool,
    /// Whether the PCCs that a campaign includes count too.
    pub searches_includes: bool,
    pub value: Text,
}

/// An item of PRETYPE.
#[derive(Clone, Debug)]
pub(crate) enum ItemTrait {
    Types(Vec<Name>),
    EqmodTypes(Vec<Name>),
    Eqmod(Name),
    Without(Box<Self>),
}

/// `Speed>=120`. In JSON it is only that text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub(crate) struct EqvarTest {
    pub text: Text,
    #[serde(skip)]
    pub variable: Name,
    /// `None` if no comparison follows the name.
    #[serde(skip)]
    pub bound: Option<Box<(Comparison, Formula)>>,
    /// Whether "at least" is written `=>`, as the proposal has it.
    #[serde(skip)]
    pub has_reversed_sign: bool,
}

/// `PREEQVAR:1,Speed>0`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenEqvarList")]
pub(crate) struct EqvarList {
    pub count: i32,
    pub comparisons: Vec<EqvarTest>,
}

/// `PREEQVARGT:Speed,0`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenEqvarOperands")]
pub(crate) struct EqvarOperands {
    pub variable: Name,
    pub formula: Formula,
}

/// PREMULT, which needs `count` of its members.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenCombination")]
pub(crate) struct Combination {
    pub count: Count,
    pub of: Vec<Prerequisite>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(crate) enum Count {
    Number(i32),
    /// PCGen takes any text, and can never meet it.
    Text(Text),
}

/// PREVAR, all of whose pairs must hold.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenComparisons")]
pub(crate) struct Comparisons {
    pub comparisons: Vec<Pair>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenPair")]
pub(crate) struct Pair {
    pub left: Operand,
    pub right: Operand,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenFactTest")]
pub(crate) struct FactTest {
    pub count: i32,
    /// What has the facts, such as `RACE`.
    pub on: Text,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenFact")]
pub(crate) struct Fact {
    pub fact: Name,
    pub value: Text,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenBound")]
pub(crate) struct Bound {
    /// `MIN` or `MAX`. PCGen ignores any other.
    pub bound: Text,
    pub value: i32,
}

/// A skill of PRESKILLTOT. The last one has the total.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenSkillTerm")]
pub(crate) struct SkillTerm {
    pub item: Subject,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<Text>,
}
