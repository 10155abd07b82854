use super::Span;

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The physical line. LF, CRLF and a lone CR each end one.
    pub line: u32,
    /// The character within that line.
    pub column: u32,
}

/// Characters are tallied per block, so that a column in a huge line costs no more than in a short one.
const BLOCK: usize = 256;

#[derive(Debug)]
pub(super) struct LineIndex {
    starts: Vec<u32>,
    /// Empty for ASCII text, where bytes are characters.
    characters_before_block: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut characters_before_block = Vec::new();
        if !text.is_ascii() {
            let mut total = 0;
            characters_before_block.push(0);
            characters_before_block.extend(bytes.chunks(BLOCK).map(|block| {
                total += count_characters(block);
                total
            }));
        }
        Self {
            starts: std::iter::once(0).chain(later_starts(text).map(|at| at as u32)).collect(),
            characters_before_block,
        }
    }

    pub fn line_number(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.starts.get(line.checked_sub(1)? as usize).copied()
    }

    pub fn position(&self, text: &str, offset: u32) -> Position {
        let line = self.line_number(offset);
        let start = self.starts.get(line as usize - 1).copied().unwrap_or(0);
        let column = self.characters_before(text, offset) - self.characters_before(text, start) + 1;
        Position { line, column }
    }

    pub fn line_around(&self, text: &str, offset: u32) -> Span {
        let line = self.line_number(offset) as usize;
        let start = self.starts.get(line - 1).copied().unwrap_or(0);
        let next = self.starts.get(line).copied().unwrap_or(text.len() as u32);
        let content = Span::new(start, next).of(text).trim_end_matches(['\r', '\n']);
        Span::whole(content).shifted(start)
    }

    fn characters_before(&self, text: &str, offset: u32) -> u32 {
        let block = offset as usize / BLOCK;
        let rest = text.as_bytes().get(block * BLOCK..offset as usize);
        match (self.characters_before_block.get(block), rest) {
            (Some(before), Some(rest)) => before + count_characters(rest),
            _ => offset,
        }
    }
}

/// The offset after each line end.
pub(super) fn later_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| bytes.get(at..at + 2) != Some(b"\r\n"))
        .map(|at| at + 1)
}

fn count_characters(utf8: &[u8]) -> u32 {
    if utf8.is_ascii() {
        return utf8.len() as u32;
    }
    utf8.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let text = "a\r\nb\rc\nd";
        let index = LineIndex::new(text);
        assert_eq!([0, 3, 5, 7].map(|offset| index.line_number(offset)), [1, 2, 3, 4]);
        assert_eq!(index.line_around(text, 1).of(text), "a");
    }

    #[test]
    fn columns_count_characters_across_blocks() {
        let text = format!("x\n{}y", "é".repeat(1000));
        assert_eq!(LineIndex::new(&text).position(&text, 2002), Position { line: 2, column: 1001 });
    }
}
