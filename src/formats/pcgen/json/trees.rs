//! The JSON of those values whose form there differs from their type.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::formats::pcgen::ir::bonus::{Bonus, BonusTarget, Trailer};
use crate::formats::pcgen::ir::choice::{Alternative, Chooser, Options, Selection};
use crate::formats::pcgen::ir::formula::{Formula, Operand};
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::prerequisite::{Prerequisite, Test};
use crate::formats::pcgen::ir::tags::{self, BonusKind};
use crate::formats::pcgen::ir::value::Value;
use crate::ir::Text;
use crate::source::Span;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Boolean(boolean) => boolean.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Record(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, value))),
            Self::Formula(formula) => formula.serialize(serializer),
            Self::Prerequisite(prerequisite) => prerequisite.serialize(serializer),
            Self::Bonus(bonus) => bonus.serialize(serializer),
            Self::BonusAmount(amount) => amount.serialize(serializer),
            Self::Chooser(chooser) => chooser.serialize(serializer),
            Self::Eqmods(eqmods) => eqmods.serialize(serializer),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct PrerequisiteJson<'a> {
    tag: Cow<'a, str>,
    value: TestJson<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum TestJson<'a> {
    Plain(Cow<'a, Test>),
    Unwaivable { unwaivable: Cow<'a, Test> },
}

impl Serialize for Prerequisite {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let test = Cow::Borrowed(&self.test);
        let value = if self.is_unwaivable {
            TestJson::Unwaivable { unwaivable: test }
        } else {
            TestJson::Plain(test)
        };
        PrerequisiteJson { tag: Cow::Borrowed(&self.name), value }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Prerequisite {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let PrerequisiteJson { tag, value } = PrerequisiteJson::deserialize(deserializer)?;
        let spelling = tags::prerequisite(&tag).ok_or_else(|| D::Error::custom("an unknown prerequisite"))?;
        let is_unwaivable = matches!(value, TestJson::Unwaivable { .. });
        let (TestJson::Plain(test) | TestJson::Unwaivable { unwaivable: test }) = value;
        Ok(Self {
            name: (*tag).into(),
            tag: spelling.id,
            is_negated: spelling.is_negated,
            comparison: spelling.comparison,
            is_unwaivable,
            test: test.into_owned(),
            span: Span::default(),
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenBonus")]
pub(super) enum BonusJson<'a> {
    Plain(KindAndParts<'a>),
    /// Old data begins a bonus with a class level, which PCGen skips.
    Levelled {
        ignored_level: i32,
        bonus: KindAndParts<'a>,
    },
    /// A choice such as `STR=+2` supplies both the target and the amount.
    Chosen {
        kind: Cow<'a, str>,
        chosen: Cow<'a, BonusTarget>,
        trailers: Cow<'a, [Trailer]>,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenBonusOfKind")]
pub(super) struct KindAndParts<'a> {
    /// Such as `SKILL` or `WEAPONPROF=Longsword`, in any letter case.
    kind: Cow<'a, str>,
    value: BonusParts<'a>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenBonusParts")]
struct BonusParts<'a> {
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    targets: Cow<'a, [BonusTarget]>,
    /// The targets of an EQVAR bonus.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    variables: Cow<'a, [BonusTarget]>,
    /// The items that an EQVAR bonus is for.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    items: Cow<'a, [BonusTarget]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formula: Option<Cow<'a, Operand>>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    trailers: Cow<'a, [Trailer]>,
}

impl Serialize for Bonus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, trailers) = (Cow::Borrowed(&*self.written_kind), Cow::Borrowed(&*self.trailers));
        if let (None, [chosen], [_, ..]) = (&self.amount, &*self.targets, &*self.trailers) {
            return BonusJson::Chosen { kind, chosen: Cow::Borrowed(chosen), trailers }.serialize(serializer);
        }
        let (mut targets, mut variables) = (Cow::Borrowed(&*self.targets), Cow::default());
        if self.kind == BonusKind::EQVAR {
            std::mem::swap(&mut targets, &mut variables);
        }
        let (items, formula) = (Cow::Borrowed(&*self.items), self.amount.as_ref().map(Cow::Borrowed));
        let bonus = KindAndParts { kind, value: BonusParts { targets, variables, items, formula, trailers } };
        match self.ignored_level {
            Some(ignored_level) => BonusJson::Levelled { ignored_level, bonus }.serialize(serializer),
            None => BonusJson::Plain(bonus).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Bonus {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (ignored_level, KindAndParts { kind, value }) = match BonusJson::deserialize(deserializer)? {
            BonusJson::Plain(bonus) => (None, bonus),
            BonusJson::Levelled { ignored_level, bonus } => (Some(ignored_level), bonus),
            BonusJson::Chosen { kind, chosen, trailers } => {
                let targets = vec![chosen.into_owned()].into();
                let value = BonusParts {
                    targets,
                    variables: Cow::default(),
                    items: Cow::default(),
                    formula: None,
                    trailers,
                };
                (None, KindAndParts { kind, value })
            }
        };
        let targets = if value.variables.is_empty() { value.targets } else { value.variables };
        Ok(Self {
            ignored_level,
            kind: BonusKind::find(&kind).ok_or_else(|| D::Error::custom("an unknown kind of bonus"))?,
            written_kind: (*kind).into(),
            targets: targets.into_owned(),
            items: value.items.into_owned(),
            amount: value.formula.map(Cow::into_owned),
            trailers: value.trailers.into_owned(),
            uses_choice: false,
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenSelection")]
pub(super) enum SelectionJson<'a> {
    Plain(Cow<'a, [Alternative]>),
    Titled { from: Cow<'a, [Alternative]>, asked: Title },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Title {
    title: Text,
}

impl<'a> From<&'a Selection> for SelectionJson<'a> {
    fn from(selection: &'a Selection) -> Self {
        let from = Cow::Borrowed(&*selection.any_of);
        match selection.title.clone() {
            Some(title) => Self::Titled { from, asked: Title { title } },
            None => Self::Plain(from),
        }
    }
}

impl From<SelectionJson<'_>> for Selection {
    fn from(json: SelectionJson) -> Self {
        match json {
            SelectionJson::Plain(from) => Self { any_of: from.into_owned(), title: None },
            SelectionJson::Titled { from, asked } => {
                Self { any_of: from.into_owned(), title: Some(asked.title) }
            }
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenAbilitySelection")]
pub(super) struct AbilitySelection<'a> {
    pub category: Cow<'a, Name>,
    pub abilities: SelectionJson<'a>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenTitledRange")]
pub(super) struct TitledRange {
    pub title: Text,
    pub lowest: Min,
    pub highest: Max,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Min {
    pub min: i32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Max {
    pub max: i32,
}

#[derive(Serialize)]
#[serde(untagged)]
enum OptionsJson<'a> {
    Selection(SelectionJson<'a>),
    Abilities(AbilitySelection<'a>),
    Listed(&'a Value),
}

#[derive(Serialize)]
struct KindAndOptions<'a> {
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<OptionsJson<'a>>,
}

#[derive(Serialize)]
struct Limited<'a> {
    limit: Limit<'a>,
    choice: KindAndOptions<'a>,
}

#[derive(Serialize)]
struct Limit<'a> {
    choices: &'a Formula,
}

impl Serialize for Chooser {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = match &self.options {
            Options::None => None,
            Options::Listed { value, .. } => Some(OptionsJson::Listed(value)),
            Options::Objects { category: None, selection, .. } => {
                Some(OptionsJson::Selection(selection.into()))
            }
            Options::Objects { category: Some(category), selection, .. } => {
                let category = Cow::Borrowed(category);
                Some(OptionsJson::Abilities(AbilitySelection { category, abilities: selection.into() }))
            }
            Options::TitledRange(range) => {
                let (lowest, highest) = (Min { min: *range.start() }, Max { max: *range.end() });
                return TitledRange { title: self.kind.clone(), lowest, highest }.serialize(serializer);
            }
        };
        let choice = KindAndOptions { kind: &self.kind, value };
        match &self.limit {
            Some(choices) => Limited { limit: Limit { choices }, choice }.serialize(serializer),
            None => choice.serialize(serializer),
        }
    }
}
