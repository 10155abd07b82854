//! How many findings each rule has.

use std::collections::BTreeMap;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Safety, Severity};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Document {
    /// `--output-format json` writes this array alone.
    pub statistics: Vec<Count>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Count {
    rule: &'static str,
    severity: Severity,
    count: usize,
    /// How many of them `--fix` has a safe fix for.
    fixable: usize,
}

/// The gravest first, and among those the most frequent.
pub(crate) fn count(diagnostics: &[&Diagnostic]) -> Vec<Count> {
    let mut counts = BTreeMap::new();
    for found in diagnostics {
        let (rule, severity) = (found.rule.name, found.severity);
        let own = counts.entry((rule, severity)).or_insert(Count { rule, severity, count: 0, fixable: 0 });
        own.count += 1;
        own.fixable += usize::from(found.fix_safety() == Some(Safety::Safe));
    }
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_by_key(|own| std::cmp::Reverse((own.severity, own.count)));
    counts
}

pub(crate) fn write(counts: &[Count], out: &mut dyn Write) -> io::Result<()> {
    let width = counts.iter().map(|own| own.count.ilog10() as usize + 1).max().unwrap_or(0);
    for Count { rule, severity, count, fixable } in counts {
        let fixable = if *fixable == 0 { String::new() } else { format!(" ({fixable} fixable)") };
        writeln!(out, "{count:width$}  {:7}  {rule}{fixable}", severity.word())?;
    }
    Ok(())
}
