//! PRECAMPAIGN, tested against a set of campaigns.

use std::sync::Arc;

use serde_json::Value;

use super::{Campaign, Library};

pub(super) struct Chosen<'a> {
    pub library: &'a Library<'a>,
    pub campaigns: &'a [Arc<Campaign>],
    /// Asks only whether some selection of these could pass, so that absences count as met.
    pub is_union: bool,
}

/// A prerequisite's tag, whether it is negated, its count, and its items or members.
fn parts(test: &Value) -> Option<(&str, bool, usize, &[Value])> {
    let (tag, value) = (test.get("tag")?.as_str()?, test.get("value")?);
    let items = value.get("items").or(value.get("of"))?.as_array()?;
    Some((tag.trim_start_matches('!'), tag.starts_with('!'), value.get("count")?.as_u64()? as usize, items))
}

impl Chosen<'_> {
    /// What needs a character, or a house rule, is taken to pass.
    pub fn passes(&self, test: &Value) -> bool {
        let Some((tag @ ("PRECAMPAIGN" | "PREMULT"), is_negated, count, items)) = parts(test) else {
            return true;
        };
        if is_negated && self.is_union {
            return true;
        }
        let matches = |item: &str| {
            self.campaigns.iter().filter(|campaign| self.library.answers_to(campaign, item)).count()
        };
        let (mut met, mut needed) = (0, count);
        for item in items {
            match (item.as_str(), item.pointer("/without/item").and_then(Value::as_str)) {
                _ if tag == "PREMULT" => met += usize::from(self.passes(item)),
                (Some(item), _) => met += matches(item),
                (_, Some(absent)) => {
                    (met, needed) = (met + usize::from(self.is_union || matches(absent) == 0), needed + 1)
                }
                _ => {}
            }
        }
        (met >= needed) != is_negated
    }

    /// The items that would help an unmet `test`, in the order written.
    pub fn wanted<'t>(&self, test: &'t Value) -> Vec<&'t str> {
        match parts(test) {
            _ if self.passes(test) => Vec::new(),
            Some(("PREMULT", false, _, members)) => {
                members.iter().flat_map(|member| self.wanted(member)).collect()
            }
            Some((_, false, _, items)) => {
                let is_absent = |item: &&str| {
                    !self.campaigns.iter().any(|campaign| self.library.answers_to(campaign, item))
                };
                items.iter().filter_map(Value::as_str).filter(is_absent).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Library<'_> {
    /// Whether `campaign` counts for an item of a PRECAMPAIGN.
    pub fn answers_to(&self, campaign: &Arc<Campaign>, item: &str) -> bool {
        let has_type = |campaign: &Campaign, wanted: &str| {
            campaign.book_types.iter().any(|own| own.eq_ignore_ascii_case(wanted))
        };
        match item.split_once('=') {
            Some(("BOOKTYPE", wanted)) => has_type(campaign, wanted),
            Some(("INCLUDESBOOKTYPE", wanted)) => {
                self.with_includes(campaign).iter().any(|part| has_type(part, wanted))
            }
            Some(("INCLUDES", key)) => {
                self.with_includes(campaign).iter().any(|part| part.key.eq_ignore_ascii_case(key))
            }
            _ => campaign.key.eq_ignore_ascii_case(item),
        }
    }
}
