//! Reading a text file, and the rules about that which all formats share.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::source::{Source, Span, TextPolicy, Workspace};

pub(crate) const RULES: &[&Rule] = &[&UNREADABLE_FILE, &BINARY_FILE, &TEXT_AFTER_END_MARK];

pub(crate) static UNREADABLE_FILE: Rule = Rule {
    name: "unreadable-file",
    severity: Severity::Error,
    summary: "A file or folder cannot be read.",
    why: "The system refused to open it, or the file is past a limit: 128 MiB, two million lines, or 16 MiB \
          in one line. The other files are still checked.",
    bad: &[],
    good: &[],
};

pub(crate) static BINARY_FILE: Rule = Rule {
    name: "binary-file",
    severity: Severity::Error,
    summary: "A file that should be text holds binary data.",
    why: "Other programs use the same extensions: Stata's tables are `.dta` files too. Nothing else is reported \
          for such a file, and it gives no entities, but lossless JSON still carries it.",
    bad: &[("SURVEY.DTA", "r\x02\x01\0\x05")],
    good: &[("SURVEY.DTA", "GURPS data file (this MUST be the first line!)\n")],
};

static TEXT_AFTER_END_MARK: Rule = Rule {
    name: "text-after-end-mark",
    severity: Severity::Warning,
    summary: "Text follows a Ctrl-Z, where DOS programs stop reading.",
    why: "DOS editors end a file with the byte 0x1A. Appending to such a file, or joining two of them, leaves \
          the mark in the middle, and everything after it is ignored.",
    bad: &[("JOINED.DTA", "GURPS data file (this MUST be the first line!)\n\x1Atype bonus\n Luck Bonus\n")],
    good: &[("JOINED.DTA", "GURPS data file (this MUST be the first line!)\ntype bonus\n Luck Bonus\n\x1A")],
};

/// Real binary files show a zero this early. One further on is more likely damage to a text file.
const BINARY_PROBE_BYTES: usize = 512;

/// Loads a file, or reports why it cannot be loaded.
pub(crate) fn read_text(
    workspace: &Workspace,
    path: &Path,
    policy: TextPolicy,
    findings: &mut Findings,
) -> Option<Arc<Source>> {
    let source = match workspace.load(path, policy) {
        Ok(source) => source,
        Err(error) => {
            report_unreadable(workspace, path, &error, findings);
            return None;
        }
    };
    if is_binary(&source.text) {
        let message = format!("{} holds binary data, not text", Quoted(source.file_name()));
        findings.add(&BINARY_FILE, Place::new(&source, Span::at(0)), message);
    } else if source.storage.trailer.chars().any(char::is_alphanumeric) {
        let end = Place::new(&source, Span::at(source.text.len() as u32));
        findings
            .add(&TEXT_AFTER_END_MARK, end, "a Ctrl-Z ends the file here, so the text after it is ignored")
            .with_help("delete the byte 0x1A");
    }
    Some(source)
}

/// Loads and lowers a file, unless an earlier run has. `settings` is everything else that the result depends on.
pub(crate) fn read_lowered<T: Send + Sync + 'static>(
    workspace: &Workspace,
    path: &Path,
    policy: TextPolicy,
    settings: impl std::fmt::Debug,
    findings: &mut Findings,
    lower: impl FnOnce(&Arc<Source>, &mut Findings) -> T,
) -> Option<Arc<T>> {
    let read = |findings: &mut Findings| {
        let source = read_text(workspace, path, policy, findings)?;
        Some(Arc::new(lower(&source, findings)))
    };
    let Some(cache) = &workspace.cache else { return read(findings) };
    let key = format!("{settings:?} {:?}", workspace.code_page);
    if let Some(known) = cache.get::<(Arc<T>, Findings)>(path, &key) {
        findings.append(known.1.clone());
        return Some(Arc::clone(&known.0));
    }
    let mut own = Findings::default();
    let file = read(&mut own);
    if let Some(file) = &file {
        cache.insert(path, key, Arc::new((Arc::clone(file), own.clone())));
    }
    findings.append(own);
    file
}

/// Loads a binary file, or reports why it cannot be loaded.
pub(crate) fn read_bytes(workspace: &Workspace, path: &Path, findings: &mut Findings) -> Option<Vec<u8>> {
    match workspace.load_bytes(path) {
        Ok(bytes) => Some(bytes),
        Err(error) => {
            report_unreadable(workspace, path, &error, findings);
            None
        }
    }
}

pub(crate) fn report_unreadable(
    workspace: &Workspace,
    path: &Path,
    reason: &dyn std::error::Error,
    findings: &mut Findings,
) {
    let source = workspace.placeholder(path);
    let message = format!("cannot read {}: {reason}", Quoted(source.file_name()));
    findings.add(&UNREADABLE_FILE, Place::new(&source, Span::at(0)), message);
}

pub(crate) fn is_binary(text: &str) -> bool {
    // Zeros at the very end are padding from a fixed-size record.
    text.trim_end_matches('\0').bytes().take(BINARY_PROBE_BYTES).any(|byte| byte == 0)
}
