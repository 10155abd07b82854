//! Known findings, recorded without line numbers so that they survive moved lines.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Identity};
use crate::ir::envelope::SCHEMA_VERSION;
use crate::source::paths;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
struct Key {
    /// From the baseline's own folder.
    path: String,
    rule: String,
    /// How the line begins.
    record: String,
    /// What the finding points at.
    text: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    /// For each such finding, a hash of its line. It tells which one is new when there are more.
    lines: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "a baseline")]
#[schemars(title = "lorec check --write-baseline")]
pub(crate) struct Document {
    schema_version: u32,
    findings: Vec<Entry>,
}

#[derive(Debug, Default)]
pub(crate) struct Baseline(BTreeMap<Key, Vec<String>>);

/// What is left when findings and a baseline are set against each other.
pub(crate) struct Comparison<'d> {
    pub new: Vec<&'d Diagnostic>,
    pub known: Vec<&'d Diagnostic>,
}

fn identify(folder: &Path, diagnostics: &[&Diagnostic]) -> Vec<(Key, String)> {
    let keyed = |(found, Identity { record, text, line_hash }): (&&Diagnostic, Identity)| {
        (
            Key {
                path: paths::relative(folder, &found.place.source.path),
                rule: found.rule.name.to_owned(),
                record,
                text,
            },
            line_hash,
        )
    };
    diagnostics.iter().zip(Identity::of_all(diagnostics)).map(keyed).collect()
}

impl Baseline {
    pub fn parse(json: &str) -> Result<Self, String> {
        let document: Document = serde_json::from_str(json).map_err(|error| error.to_string())?;
        if document.schema_version != SCHEMA_VERSION {
            return Err(format!(
                "`schema_version` is {}, and this lorec reads only {SCHEMA_VERSION}",
                document.schema_version
            ));
        }
        let mut baseline = Self::default();
        for entry in document.findings {
            baseline.0.entry(entry.key).or_default().extend(entry.lines);
        }
        Ok(baseline)
    }

    pub fn len(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    pub fn add(&mut self, folder: &Path, diagnostics: &[&Diagnostic]) {
        for (key, line) in identify(folder, diagnostics) {
            self.0.entry(key).or_default().push(line);
        }
    }

    /// `moves` has the new path for each old one.
    pub fn follow_moves(&mut self, folder: &Path, moves: &foldhash::HashMap<PathBuf, PathBuf>) {
        for (mut key, lines) in std::mem::take(&mut self.0) {
            if let Some(new) = moves.get(&paths::absolute(folder, Path::new(&key.path))) {
                key.path = paths::relative(folder, new);
            }
            self.0.entry(key).or_default().extend(lines);
        }
    }

    /// Drops what is recorded about each path and rule that `is_judged` names.
    pub fn forget(&mut self, folder: &Path, is_judged: impl Fn(&Path, &str) -> bool) {
        self.0.retain(|key, _| !is_judged(&paths::absolute(folder, Path::new(&key.path)), &key.rule));
    }

    pub fn compare<'d>(&self, folder: &Path, diagnostics: &[&'d Diagnostic]) -> Comparison<'d> {
        let identities = identify(folder, diagnostics);
        let mut left: BTreeMap<&Key, usize> = self.0.iter().map(|(key, lines)| (key, lines.len())).collect();
        let mut unchanged: BTreeMap<(&Key, &String), usize> = BTreeMap::new();
        for (key, lines) in &self.0 {
            for line in lines {
                *unchanged.entry((key, line)).or_default() += 1;
            }
        }
        let take = |count: Option<&mut usize>| match count {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        };
        // Findings on untouched lines claim their entries first, so that it is the new one that is left over.
        let untouched = Vec::from_iter(
            identities
                .iter()
                .map(|(key, line)| take(unchanged.get_mut(&(key, line))) && take(left.get_mut(key))),
        );
        let mut comparison = Comparison { new: Vec::new(), known: Vec::new() };
        for ((&found, (key, _)), is_untouched) in diagnostics.iter().zip(&identities).zip(untouched) {
            if is_untouched || take(left.get_mut(key)) { &mut comparison.known } else { &mut comparison.new }
                .push(found);
        }
        comparison
    }

    /// With a line for each entry, which keeps diffs small.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\n  \"schema_version\": {SCHEMA_VERSION},\n  \"findings\": [")?;
        for (index, (key, mut lines)) in self.0.into_iter().enumerate() {
            lines.sort();
            write!(
                out,
                "{}\n    {}",
                if index == 0 { "" } else { "," },
                serde_json::to_string(&Entry { key, lines })?
            )?;
        }
        out.write_all(b"\n  ]\n}\n")
    }
}
