use std::ops::Range;

/// A range of bytes in decoded text. The file size limit keeps every offset within `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub const fn at(offset: u32) -> Self {
        Self::new(offset, offset)
    }

    pub const fn whole(text: &str) -> Self {
        Self::new(0, text.len() as u32)
    }

    pub const fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }

    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub const fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    pub const fn shifted(self, by: u32) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }

    /// Without the blanks and tabs at either end.
    pub fn trimmed(self, text: &str) -> Self {
        let mut bytes = text.as_bytes().get(self.range()).unwrap_or_default();
        let mut start = self.start;
        while let [b' ' | b'\t', rest @ ..] = bytes {
            bytes = rest;
            start += 1;
        }
        while let [rest @ .., b' ' | b'\t'] = bytes {
            bytes = rest;
        }
        Self::new(start, start + bytes.len() as u32)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }
}
