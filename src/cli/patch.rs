//! Showing changes to files as a unified diff.

use std::io::{self, Write};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use super::terminal::Terminal;
use crate::diagnostic::{printable, printable_with_tabs};
use crate::driver::Change;
use crate::source::EndMark;
use crate::syntax::physical_lines;

const CONTEXT_LINES: usize = 3;

/// A terminal gets text that is safe to show. A file or a pipe gets a patch of the bytes themselves.
pub(super) fn print_diff(changes: &[Change], terminal: Terminal) -> anyhow::Result<()> {
    terminal.print(|out| {
        for change in changes {
            if terminal.is_interactive() {
                write_for_a_person(change, out)?;
            } else {
                write_patch(change, out)?;
            }
        }
        Ok(())
    })
}

fn write_for_a_person(Change { old, text, .. }: &Change, out: &mut dyn Write) -> io::Result<()> {
    let name = printable(&old.name);
    writeln!(out, "--- {name}\n+++ {name}")?;
    if old.text == *text {
        return writeln!(out, "The text stays the same, and its encoding changes.");
    }
    let [before, after] =
        [&old.text, text].map(|text| Vec::from_iter(physical_lines(text).map(|line| line.whole.of(text))));
    write_hunks(&before, &after, out, |line, out| {
        writeln!(out, "{}", printable_with_tabs(line.trim_end_matches(['\r', '\n'])))
    })
}

fn write_patch(Change { old, bytes, .. }: &Change, out: &mut dyn Write) -> io::Result<()> {
    let name = header_name(&old.name);
    writeln!(out, "--- {name}\n+++ {name}")?;
    let old_bytes = old.storage.encode(&old.text, EndMark::Trails).map_err(io::Error::other)?;
    // For `patch` and `git apply`, only a line feed ends a line.
    let [before, after] =
        [&old_bytes, bytes].map(|bytes| Vec::from_iter(bytes.split_inclusive(|&byte| byte == b'\n')));
    write_hunks(&before, &after, out, |line, out| {
        out.write_all(line)?;
        if !line.ends_with(b"\n") {
            out.write_all(b"\n\\ No newline at end of file\n")?;
        }
        Ok(())
    })
}

/// As git writes it: in quotes if it has odd characters, and before a tab if it has spaces.
fn header_name(name: &str) -> String {
    if printable(name) == name && !name.contains('"') {
        return if name.contains(' ') { format!("{name}\t") } else { name.to_owned() };
    }
    let mut quoted = String::from('"');
    for byte in name.bytes() {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
            quoted.push(byte.into());
        } else {
            quoted.push_str(&format!("\\{byte:03o}"));
        }
    }
    quoted + "\""
}

fn write_hunks<Line: Copy + Ord + std::hash::Hash>(
    before: &[Line],
    after: &[Line],
    out: &mut dyn Write,
    write_line: impl Fn(Line, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, before, after), CONTEXT_LINES) {
        writeln!(out, "{}", UnifiedHunkHeader::new(&hunk))?;
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(before, after)) {
            write!(out, "{}", change.tag())?;
            write_line(change.value(), out)?;
        }
    }
    Ok(())
}
