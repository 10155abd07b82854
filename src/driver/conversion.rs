//! Wraps the formats' output in the JSON envelope.

use std::io::{self, Write};
use std::path::Path;

use super::{Report, Run};
use crate::format::{Goal, HistoryStep};
use crate::ir::Fields;
use crate::ir::envelope::{EntityHead, FileHead, Origin, SCHEMA_VERSION, Step};
use crate::source::paths;

/// Converted data, and the diagnostics found on the way.
pub struct Conversion {
    pub(super) run: Run,
    goal: Goal,
}

impl Conversion {
    pub(super) fn new(run: Run, goal: Goal) -> Self {
        Self { run, goal }
    }

    /// The same findings that a check gives. The JSON holds whatever was understood despite them.
    pub fn report(&self) -> &Report {
        &self.run.report
    }

    /// The files that were converted.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Path> {
        self.run
            .outputs
            .iter()
            .flat_map(|(_, compiled)| &compiled.checked)
            .map(|source| source.path.as_path())
    }

    /// Writes the document with a line for each entity or record, which keeps diffs small.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let root = self.run.common_folder();
        let files = self.run.outputs.iter().flat_map(|(format, compiled)| {
            compiled.files.iter().map(move |file| {
                let head = FileHead {
                    path: paths::relative(root, &file.source.path).into(),
                    format: format.name().into(),
                };
                (Fields::compact(&head), &file.fields)
            })
        });
        let entities = self.run.outputs.iter().flat_map(|(format, compiled)| {
            compiled.entities.iter().map(move |entity| {
                let step = |step: &HistoryStep| Step {
                    action: step.action,
                    file: paths::relative(root, &step.source.path),
                    line: step.line,
                };
                let history = entity.history.iter().map(step).collect();
                let source = Origin {
                    file: paths::relative(root, &entity.source.path).into(),
                    line: entity.line,
                    history,
                };
                (Fields::compact(&EntityHead { format: format.name().into(), source }), &entity.fields)
            })
        });
        write!(out, "{{\n  \"schema_version\": {SCHEMA_VERSION}")?;
        if self.goal == Goal::Lossless {
            write_array(out, "files", files)?;
        } else {
            write_array(out, "entities", entities)?;
            write_array(out, "sources", files)?;
        }
        out.write_all(b"\n}\n")
    }
}

fn write_array<'a>(
    out: &mut dyn Write,
    key: &str,
    objects: impl Iterator<Item = (serde_json::Result<Fields>, &'a Fields)>,
) -> io::Result<()> {
    write!(out, ",\n  \"{key}\": [")?;
    for (index, (head, body)) in objects.enumerate() {
        out.write_all(if index == 0 { b"\n    " } else { b",\n    " })?;
        Fields::write_merged([&head?, body], out)?;
    }
    out.write_all(b"\n  ]")
}
