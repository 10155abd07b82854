use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use yore::code_pages::CP437;

/// How the characters of a file are stored as bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8.
    #[serde(rename = "utf-8")]
    Utf8,
    /// The DOS code page 437.
    #[serde(rename = "cp437")]
    Cp437,
    /// The Western Windows code page.
    #[serde(rename = "windows-1252")]
    Windows1252,
    /// What Notepad calls "Unicode".
    #[serde(rename = "utf-16le")]
    Utf16Le,
    /// UTF-16 with the high byte first.
    #[serde(rename = "utf-16be")]
    Utf16Be,
}

impl Encoding {
    /// `None` if the bytes are not valid in this encoding. The code pages accept any bytes.
    pub(crate) fn decode(self, bytes: &[u8]) -> Option<String> {
        match self {
            Self::Utf8 => std::str::from_utf8(bytes).ok().map(str::to_owned),
            Self::Cp437 => Some(CP437.decode(bytes).into_owned()),
            Self::Windows1252 => {
                Some(encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
            }
            Self::Utf16Le => decode_strictly(encoding_rs::UTF_16LE, bytes),
            Self::Utf16Be => decode_strictly(encoding_rs::UTF_16BE, bytes),
        }
    }

    /// `None` if the encoding lacks one of the characters.
    pub(crate) fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.as_bytes().to_vec()),
            Self::Cp437 => CP437.encode(text).ok().map(Into::into),
            Self::Windows1252 => {
                let (bytes, _, had_unmappable) = encoding_rs::WINDOWS_1252.encode(text);
                (!had_unmappable).then(|| bytes.into_owned())
            }
            Self::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        }
    }

    pub(crate) fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    pub(super) fn byte_order_mark(self) -> &'static [u8] {
        match self {
            Self::Utf16Le => b"\xFF\xFE",
            Self::Utf16Be => b"\xFE\xFF",
            // An editor can put this mark in front of code page text too.
            Self::Utf8 | Self::Cp437 | Self::Windows1252 => b"\xEF\xBB\xBF",
        }
    }
}

fn decode_strictly(encoding: &'static encoding_rs::Encoding, bytes: &[u8]) -> Option<String> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(Into::into)
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Utf8 => "UTF-8",
            Self::Cp437 => "code page 437",
            Self::Windows1252 => "Windows-1252",
            Self::Utf16Le | Self::Utf16Be => "UTF-16",
        })
    }
}
