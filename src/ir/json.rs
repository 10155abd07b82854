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

    /// One object with the members of each of `parts`.
    pub fn merged(parts: &[Self]) -> Self {
        let mut bytes = Vec::with_capacity(parts.iter().map(|part| part.0.len()).sum());
        bytes.push(b'{');
        for part in parts {
            if let [b'{', members @ .., b'}'] = part.0.as_slice()
                && !members.is_empty()
            {
                if bytes.len() > 1 {
                    bytes.push(b',');
                }
                bytes.extend_from_slice(members);
            }
        }
        bytes.push(b'}');
        Self(bytes)
    }

    /// An object whose one member is this one. The key needs no escaping.
    pub fn under(&self, key: &'static str) -> Self {
        Self([b"{\"".as_slice(), key.as_bytes(), b"\":", &self.0, b"}"].concat())
    }

    pub fn into_json(self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// Writes an array with a line for each element, as the elements come. `indent` is that of the line on which
/// the array opens.
pub(crate) fn write_array<T>(
    out: &mut dyn io::Write,
    indent: &str,
    elements: impl IntoIterator<Item = T>,
    mut write: impl FnMut(T, &mut dyn io::Write) -> io::Result<()>,
) -> io::Result<()> {
    let (opening, separator) = (format!("\n{indent}  "), format!(",\n{indent}  "));
    out.write_all(b"[")?;
    for (index, element) in elements.into_iter().enumerate() {
        out.write_all(if index == 0 { &opening } else { &separator }.as_bytes())?;
        write(element, out)?;
    }
    write!(out, "\n{indent}]")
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
