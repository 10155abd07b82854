//! The forms in which commands write their results.

use std::io::{self, Write};

use serde::Serialize;

use crate::diagnostic::printable;

pub(crate) fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// One element of an array that has a line for each.
pub(crate) fn write_element(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // One write of the whole is much quicker than many small ones through `dyn`.
    out.write_all(&serde_json::to_vec(value)?)
}

/// Lines that may hold users' text.
pub(crate) fn write_lines(lines: impl IntoIterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    for line in lines {
        writeln!(out, "{}", printable(line.trim_end()))?;
    }
    Ok(())
}
