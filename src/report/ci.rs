//! The output formats of GitLab Code Quality and JUnit, and what all CI systems need.

use std::io::{self, Write};
use std::path::Path;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;

use crate::diagnostic::{Diagnostic, Identity, Severity, printable, short_hash};
use crate::source::{Source, paths};

/// The message with its note and help, a line for each.
pub(crate) fn full_text(diagnostic: &Diagnostic) -> String {
    let extras = [("note", diagnostic.note.as_deref()), ("help", diagnostic.help())];
    let extras =
        extras.into_iter().filter_map(|(word, text)| Some(format!("\n{word}: {}", printable(text?))));
    [printable(&diagnostic.headline()).into_owned()].into_iter().chain(extras).collect()
}

/// A CI system knows a file by its path in the repository, whose folder is `root`.
pub(super) fn path_in(root: Option<&Path>, source: &Source) -> String {
    match root {
        Some(root) if source.path.starts_with(root) => paths::relative(root, &source.path),
        _ => source.name.clone(),
    }
}

/// Unique, and the same when lines move.
pub(super) fn fingerprints(diagnostics: &[&Diagnostic], root: Option<&Path>) -> Vec<String> {
    let mut seen: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
    let fingerprint = |(found, Identity { record, text, .. }): (&&Diagnostic, Identity)| {
        let key = [&path_in(root, &found.place.source), found.rule.name, &record, &text].join("\0");
        let earlier = *seen.entry(key.clone()).and_modify(|count| *count += 1).or_default();
        short_hash(&format!("{key}\0{earlier}"), 16)
    };
    diagnostics.iter().zip(Identity::of_all(diagnostics)).map(fingerprint).collect()
}

pub(super) fn write_gitlab(
    diagnostics: &[&Diagnostic],
    root: Option<&Path>,
    out: &mut dyn Write,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, (found, fingerprint)) in diagnostics.iter().zip(fingerprints(diagnostics, root)).enumerate() {
        let severity = match found.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
            Severity::Note => "info",
        };
        let issue = json!({
            "check_name": found.rule.name,
            "description": printable(&found.headline()),
            "severity": severity,
            "fingerprint": fingerprint,
            "location": {"path": path_in(root, &found.place.source), "lines": {"begin": found.start().line, "end": found.end().line}},
        });
        write!(out, "{}\n  {issue}", if index == 0 { "" } else { "," })?;
    }
    out.write_all(b"\n]\n")
}

/// A suite for each file, and a failing case for each error or warning. A note is a case that passes.
pub(super) fn write_junit(diagnostics: &[&Diagnostic], out: &mut dyn Write) -> io::Result<()> {
    // XML has no way to write these two.
    let text = |text: &str| text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    let mut report = Report::new("lorec");
    for file in diagnostics.chunk_by(|a, b| a.file() == b.file()) {
        let name = text(&printable(file.first().map_or("", |first| first.file())));
        let mut suite = TestSuite::new(name.as_str());
        for found in file {
            let (start, mut status) = (found.start(), TestCaseStatus::success());
            let description = text(&format!("{name}:{}:{}: {}", start.line, start.column, full_text(found)));
            if found.severity > Severity::Note {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status
                    .set_message(text(&printable(&found.headline())))
                    .set_type(found.severity.word())
                    .set_description(description.as_str());
            }
            let mut case =
                TestCase::new(format!("{} at {}:{}", found.rule.name, start.line, start.column), status);
            case.set_classname(name.as_str());
            if found.severity == Severity::Note {
                case.set_system_out(description);
            }
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    // Some readers take a report without any case for a failure.
    if diagnostics.is_empty() {
        let mut suite = TestSuite::new("lorec");
        suite.add_test_case(TestCase::new("no problems", TestCaseStatus::success()));
        report.add_test_suite(suite);
    }
    out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
}
