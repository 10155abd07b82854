//! Bytes to text and back, losing nothing.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Encoding;

const END_MARK: char = '\x1A';

/// How a format's original program reads bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextPolicy {
    /// What the program expects, and so what a plain ASCII file is taken to be.
    pub native: Encoding,
    /// For bytes that are not UTF-8.
    pub code_page: Encoding,
    pub end_mark: EndMark,
}

impl TextPolicy {
    /// For files that should be UTF-8, and that a Windows editor may have saved otherwise.
    pub const UTF8: Self =
        Self { native: Encoding::Utf8, code_page: Encoding::Windows1252, end_mark: EndMark::Trails };
}

/// What a Ctrl-Z byte means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EndMark {
    /// The file ends there, as under DOS.
    Stops,
    /// It is set aside only where nothing but line ends follows.
    Trails,
}

/// What it takes, beside the text, to give a file's bytes back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Storage {
    pub encoding: Encoding,
    /// The file begins with a byte-order mark.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bom: bool,
    /// A Ctrl-Z and whatever follows it. Outside UTF-16 each character stands for one byte.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub trailer: String,
    /// Characters that are stored as UTF-8, although the rest of the file is in its code page.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub utf8_characters: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EncodeError {
    #[error("{encoding} has no character `{character}` (U+{:04X})", u32::from(*character))]
    Character { character: char, encoding: Encoding, offset: usize },
    #[error("a Ctrl-Z would end the file")]
    EndMark { offset: usize },
    #[error("the trailer must begin with Ctrl-Z and hold only characters up to U+00FF")]
    Trailer,
}

impl EncodeError {
    pub fn offset(&self) -> Option<usize> {
        match self {
            Self::Character { offset, .. } | Self::EndMark { offset } => Some(*offset),
            Self::Trailer => None,
        }
    }
}

impl Storage {
    pub fn plain(encoding: Encoding) -> Self {
        Self { encoding, bom: false, trailer: String::new(), utf8_characters: String::new() }
    }

    pub fn decode(mut bytes: Vec<u8>, policy: TextPolicy) -> (String, Self) {
        if let Some(decoded) = decode_utf16(&bytes, policy.end_mark) {
            return decoded;
        }
        let mark = Encoding::Utf8.byte_order_mark();
        let bom = bytes.starts_with(mark);
        if bom {
            bytes.drain(..mark.len());
        }
        let end = policy.end_mark.find(&bytes).unwrap_or(bytes.len());
        let trailer = bytes.drain(end..).map(char::from).collect();
        let (text, storage) = match String::from_utf8(bytes) {
            Ok(text) if text.is_ascii() && !bom => (text, Self::plain(policy.native)),
            Ok(text) => (text, Self::plain(Encoding::Utf8)),
            Err(error) => Self::decode_code_page(error.as_bytes(), policy),
        };
        (text, Self { bom, trailer, ..storage })
    }

    /// A file that should be UTF-8 often is, but for a few pasted characters. Each part is then read as
    /// what it is, unless one character is stored in both ways, which could not be written back.
    fn decode_code_page(bytes: &[u8], policy: TextPolicy) -> (String, Self) {
        let (page, mut text, mut as_utf8) = (policy.code_page, String::new(), BTreeSet::new());
        for chunk in bytes.utf8_chunks().take_while(|_| policy.native == Encoding::Utf8) {
            as_utf8.extend(chunk.valid().chars().filter(|character| !character.is_ascii()));
            text.extend([chunk.valid(), &page.decode(chunk.invalid()).unwrap_or_default()]);
        }
        let mixed = Self { utf8_characters: as_utf8.into_iter().collect(), ..Self::plain(page) };
        if mixed.body(&text).is_some_and(|body| body == bytes) {
            (text, mixed)
        } else {
            (page.decode(bytes).unwrap_or_default(), Self::plain(page))
        }
    }

    fn body(&self, text: &str) -> Option<Vec<u8>> {
        if self.utf8_characters.is_empty() {
            return self.encoding.encode(text);
        }
        let as_utf8: BTreeSet<char> = self.utf8_characters.chars().collect();
        let (mut bytes, mut start) = (Vec::new(), 0);
        for (at, character) in
            text.match_indices(|character: char| !character.is_ascii() && as_utf8.contains(&character))
        {
            bytes.extend(self.encoding.encode(&text[start..at])?.into_iter().chain(character.bytes()));
            start = at + character.len();
        }
        bytes.extend(self.encoding.encode(&text[start..])?);
        Some(bytes)
    }

    pub fn encode(&self, text: &str, end_mark: EndMark) -> Result<Vec<u8>, EncodeError> {
        if let (EndMark::Stops, Some(offset)) = (end_mark, text.find(END_MARK)) {
            return Err(EncodeError::EndMark { offset });
        }
        let mut bytes = if self.bom { self.encoding.byte_order_mark().to_vec() } else { Vec::new() };
        bytes.extend(self.body(text).ok_or_else(|| self.missing_character(text))?);
        bytes.extend(self.trailer_bytes().ok_or(EncodeError::Trailer)?);
        Ok(bytes)
    }

    /// Encodings are recognised from the bytes, so an edit could make a file pass for another.
    pub fn reads_back(&self, text: &str) -> bool {
        let native = if self.utf8_characters.is_empty() { self.encoding } else { Encoding::Utf8 };
        let is_code_page = matches!(self.encoding, Encoding::Cp437 | Encoding::Windows1252);
        let code_page = if is_code_page { self.encoding } else { Encoding::Windows1252 };
        let policy = TextPolicy { native, code_page, end_mark: EndMark::Trails };
        let bytes = Self { trailer: String::new(), ..self.clone() }.encode(text, policy.end_mark);
        bytes.is_ok_and(|bytes| Self::decode(bytes, policy).0 == text)
    }

    fn missing_character(&self, text: &str) -> EncodeError {
        let is_missing = |character: char| self.body(character.encode_utf8(&mut [0; 4])).is_none();
        let (offset, character) = text.char_indices().find(|&(_, c)| is_missing(c)).unwrap_or_default();
        EncodeError::Character { character, encoding: self.encoding, offset }
    }

    fn trailer_bytes(&self) -> Option<Vec<u8>> {
        if !self.trailer.is_empty() && !self.trailer.starts_with(END_MARK) {
            None
        } else if self.encoding.is_utf16() {
            self.encoding.encode(&self.trailer)
        } else {
            self.trailer.chars().map(|character| u8::try_from(character).ok()).collect()
        }
    }
}

impl EndMark {
    fn find(self, bytes: &[u8]) -> Option<usize> {
        let from = match self {
            Self::Stops => 0,
            Self::Trails => bytes.iter().rposition(|byte| !b"\x1A\r\n".contains(byte)).map_or(0, |at| at + 1),
        };
        memchr::memchr(END_MARK as u8, bytes.get(from..)?).map(|at| from + at)
    }
}

fn decode_utf16(bytes: &[u8], end_mark: EndMark) -> Option<(String, Storage)> {
    // Without a mark, two ASCII characters padded with zeros give it away.
    let (encoding, bom, body) = match bytes {
        [0xFF, 0xFE, body @ ..] => (Encoding::Utf16Le, true, body),
        [0xFE, 0xFF, body @ ..] => (Encoding::Utf16Be, true, body),
        [9..=126, 0, 9..=126, 0, ..] => (Encoding::Utf16Le, false, bytes),
        [0, 9..=126, 0, 9..=126, ..] => (Encoding::Utf16Be, false, bytes),
        _ => return None,
    };
    let mut text = encoding.decode(body)?;
    let trailer = text.split_off(end_mark.find(text.as_bytes()).unwrap_or(text.len()));
    Some((text, Storage { bom, trailer, ..Storage::plain(encoding) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOS: TextPolicy =
        TextPolicy { native: Encoding::Cp437, code_page: Encoding::Cp437, end_mark: EndMark::Stops };

    #[test]
    fn each_way_of_saving_gives_the_same_text_and_its_own_bytes_back() {
        let saved: [&[u8]; 6] = [
            b"Caf\x82",
            b"Caf\xC3\xA9",
            b"\xEF\xBB\xBFCaf\xC3\xA9",
            b"Caf\xC3\xA9\x1A\xFFjunk",
            b"\xFF\xFEC\0a\0f\0\xE9\0\x1A\0",
            b"\0C\0a\0f\0\xE9",
        ];
        for bytes in saved {
            let (text, storage) = Storage::decode(bytes.to_vec(), DOS);
            assert_eq!(text, "Café");
            assert_eq!(storage.encode(&text, EndMark::Stops).unwrap(), bytes);
        }
    }

    #[test]
    fn code_pages_give_every_byte_back() {
        let bytes: Vec<u8> = (0..=255).collect();
        for encoding in [Encoding::Cp437, Encoding::Windows1252] {
            assert_eq!(encoding.encode(&encoding.decode(&bytes).unwrap()).unwrap(), bytes);
        }
    }

    #[test]
    fn a_character_outside_the_code_page_is_named() {
        let error = Storage::plain(Encoding::Cp437).encode("a€", EndMark::Stops).unwrap_err();
        assert_eq!(error.to_string(), "code page 437 has no character `€` (U+20AC)");
    }
}
