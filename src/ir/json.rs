use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;

/// The members of a JSON object, already written, so that a format can serialize on every core and the
/// envelope can add its own members later.
#[derive(Debug)]
pub(crate) struct Fields(Vec<u8>);

impl Fields {
    /// All on one line.
    pub fn compact(object: &impl Serialize) -> serde_json::Result<Self> {
        serde_json::to_vec(object).map(Self)
    }

    /// With a line for each element of the object's own arrays.
    pub fn itemized(object: &impl Serialize) -> serde_json::Result<Self> {
        let mut bytes = Vec::new();
        object.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Itemized { depth: 0 }))?;
        Ok(Self(bytes))
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }

    /// Writes one object with the members of each of `parts`.
    pub fn write_merged(parts: [&Self; 2], out: &mut dyn io::Write) -> io::Result<()> {
        let mut separator = "{";
        for part in parts {
            if let [b'{', members @ .., b'}'] = part.0.as_slice()
                && !members.is_empty()
            {
                out.write_all(separator.as_bytes())?;
                out.write_all(members)?;
                separator = ",";
            }
        }
        out.write_all(b"}")
    }
}

struct Itemized {
    depth: usize,
}

impl Formatter for Itemized {
    fn begin_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"[")
    }

    fn end_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(if self.depth == 0 { b"\n    ]" } else { b"]" })
    }

    fn begin_array_value<W: io::Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        if !first {
            writer.write_all(b",")?;
        }
        writer.write_all(if self.depth == 1 { b"\n      " } else { b"" })
    }
}
