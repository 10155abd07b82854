//! PRECAMPAIGN, tested against a set of campaigns.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Campaign, Library};
use crate::formats::pcgen::ir::prerequisite::{
    CampaignTest, Combination, Count, Prerequisite, Spelled, Subject, Test,
};
use crate::formats::pcgen::ir::tags::TagId;

pub(crate) struct Chosen<'a> {
    pub library: &'a Library<'a>,
    pub campaigns: &'a [Arc<Campaign>],
    /// Asks only whether some selection of these could pass, so that absences count as met.
    pub is_union: bool,
    /// How many campaigns answer to each test. Thousands of entries repeat the same few.
    counts: RefCell<HashMap<CampaignTest, usize>>,
}

impl<'a> Chosen<'a> {
    pub fn new(library: &'a Library<'a>, campaigns: &'a [Arc<Campaign>], is_union: bool) -> Self {
        Self { library, campaigns, is_union, counts: RefCell::default() }
    }

    /// What needs a character, or a house rule, is taken to pass.
    pub fn passes(&self, prerequisite: &Prerequisite) -> bool {
        if prerequisite.is_negated && self.is_union {
            return true;
        }
        let (mut met, mut needed) = (0, 0);
        match &prerequisite.test {
            Test::Combination(Combination { count: Count::Number(count), of }) => {
                needed = i64::from(*count);
                met = of.iter().filter(|member| self.passes(member)).count();
            }
            Test::Items(list) if prerequisite.tag == TagId::PRECAMPAIGN => {
                needed += i64::from(list.count);
                for item in &list.items {
                    if let Subject::Without { item } = item.subject() {
                        met += usize::from(self.is_union || self.matches(item) == 0);
                        needed += 1;
                    } else {
                        met += self.matches(item.subject());
                    }
                }
            }
            _ => return true,
        }
        (met as i64 >= needed) != prerequisite.is_negated
    }

    fn matches(&self, subject: &Subject) -> usize {
        let Subject::Campaign(test) = subject else { return 0 };
        *self.counts.borrow_mut().entry(test.meaning.clone()).or_insert_with(|| {
            self.campaigns.iter().filter(|campaign| self.library.answers_to(campaign, &test.meaning)).count()
        })
    }

    /// The items that would help an unmet prerequisite, in the order written.
    pub fn wanted<'t>(&self, prerequisite: &'t Prerequisite) -> Vec<&'t Spelled<CampaignTest>> {
        let mut wanted = Vec::new();
        if prerequisite.is_negated || self.passes(prerequisite) {
            return wanted;
        }
        if let Test::Combination(combination) = &prerequisite.test {
            wanted.extend(combination.of.iter().flat_map(|member| self.wanted(member)));
        }
        for item in prerequisite.items() {
            if let subject @ Subject::Campaign(test) = item.subject()
                && self.matches(subject) == 0
            {
                wanted.push(test);
            }
        }
        wanted
    }
}

impl Library<'_> {
    /// Whether `campaign` counts for an item of a PRECAMPAIGN.
    pub fn answers_to(&self, campaign: &Arc<Campaign>, test: &CampaignTest) -> bool {
        let answers = |campaign: &Arc<Campaign>| campaign.is_meant_by(test);
        if test.searches_includes {
            self.with_includes(campaign).into_iter().any(answers)
        } else {
            answers(campaign)
        }
    }
}

impl Campaign {
    /// Without looking at what it includes.
    pub fn is_meant_by(&self, test: &CampaignTest) -> bool {
        if test.is_book_type {
            self.book_types.iter().any(|own| own.eq_ignore_ascii_case(&test.value))
        } else {
            self.key.eq_ignore_ascii_case(&test.value)
        }
    }
}
