//! How many findings each rule, missing name, file or campaign has.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Cause, Diagnostic, Quoted, Safety, Severity, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Grouping {
    Rule,
    Name,
    File,
    Campaign,
}

/// What is counted. `None` gathers the findings that have no such thing, so that the counts add up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(untagged)]
enum Subject<'d> {
    Rule { rule: &'static str },
    Name { name: Option<&'d str>, kind: Option<&'static str> },
    File { file: &'d str },
    Campaign { campaign: Option<&'d str> },
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rule { rule } => formatter.write_str(rule),
            Self::Name { name: Some(name), kind: Some(kind) } => write!(formatter, "{kind} {}", Quoted(name)),
            Self::Name { .. } => formatter.write_str("(not about a missing name)"),
            Self::File { file: text } | Self::Campaign { campaign: Some(text) } => {
                formatter.write_str(&printable(text))
            }
            Self::Campaign { campaign: None } => formatter.write_str("(in no campaign)"),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Document<'d> {
    /// `--output-format json` writes this array alone.
    pub statistics: Vec<Count<'d>>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Count<'d> {
    #[serde(flatten)]
    subject: Subject<'d>,
    severity: Severity,
    count: usize,
    /// How many of them `--fix` has a safe fix for.
    fixable: usize,
}

/// The gravest first, and among those the most frequent.
pub(crate) fn count<'d>(diagnostics: &[&'d Diagnostic], grouping: Grouping) -> Vec<Count<'d>> {
    let mut counts = BTreeMap::new();
    let mut first_spellings = HashMap::default();
    for &found in diagnostics {
        let subject = match (grouping, found.cause.as_deref()) {
            (Grouping::Rule, _) => Subject::Rule { rule: found.rule.name },
            (Grouping::Name, Some(Cause::Name { kind, name, .. })) => {
                let spelling = *first_spellings.entry((*kind, name)).or_insert(name.0.as_str());
                Subject::Name { name: Some(spelling), kind: Some(*kind) }
            }
            (Grouping::Name, _) => Subject::Name { name: None, kind: None },
            (Grouping::File, _) => Subject::File { file: found.file() },
            (Grouping::Campaign, _) => Subject::Campaign { campaign: found.campaign.as_deref() },
        };
        let severity = found.severity;
        let own =
            counts.entry((subject, severity)).or_insert(Count { subject, severity, count: 0, fixable: 0 });
        own.count += 1;
        own.fixable += usize::from(found.fix_safety() == Some(Safety::Safe));
    }
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_by_key(|own| Reverse((own.severity, own.count)));
    counts
}

pub(crate) fn write(counts: &[Count], out: &mut dyn Write) -> io::Result<()> {
    let width = counts.iter().map(|own| own.count.ilog10() as usize + 1).max().unwrap_or(0);
    for Count { subject, severity, count, fixable } in counts {
        let fixable = if *fixable == 0 { String::new() } else { format!(" ({fixable} fixable)") };
        writeln!(out, "{count:width$}  {:7}  {subject}{fixable}", severity.word())?;
    }
    Ok(())
}
