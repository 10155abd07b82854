use serde::Deserialize;
use serde_json::value::RawValue;

use super::WriteError;
use crate::diagnostic::printable;

/// serde_json stops at 128, which the trees of deeply nested formulas and dice can pass.
const MAX_DEPTH: usize = 700;

/// Why a JSON document cannot be turned back into files.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {}", printable(reason))]
pub struct RebuildError {
    line: usize,
    reason: String,
}

/// Part of a JSON document, not yet typed, that can say on which line it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fragment<'a> {
    document: &'a str,
    text: &'a str,
}

impl WriteError {
    /// Places the error, given the JSON that each record came from.
    pub fn among(self, origins: &[Fragment]) -> RebuildError {
        let origin = self.record.and_then(|index| origins.get(index)).or(origins.first());
        RebuildError { line: origin.map_or(1, |origin| origin.line()), reason: self.reason }
    }
}

impl<'a> Fragment<'a> {
    /// Refuses a document that is nested too deeply to read safely.
    pub fn whole(document: &'a str) -> Result<Self, RebuildError> {
        let (mut depth, mut is_in_string, mut is_escaped) = (0_usize, false, false);
        for (at, byte) in document.bytes().enumerate() {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = is_in_string,
                b'"' => is_in_string = !is_in_string,
                b'[' | b'{' if !is_in_string && depth == MAX_DEPTH => {
                    let place = Self { document, text: &document[at..] };
                    return Err(
                        place.error(format!("the JSON is nested deeper than the limit of {MAX_DEPTH}"))
                    );
                }
                b'[' | b'{' if !is_in_string => depth += 1,
                b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Ok(Self { document, text: document })
    }

    /// `raw` must have been borrowed from this fragment.
    pub fn part(self, raw: &'a RawValue) -> Self {
        Self { text: raw.get(), ..self }
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Result<T, RebuildError> {
        let mut deserializer = serde_json::Deserializer::from_str(self.text);
        deserializer.disable_recursion_limit();
        T::deserialize(&mut deserializer).and_then(|value| deserializer.end().map(|()| value)).map_err(
            |error| {
                let reason = error.to_string();
                let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(reason, _)| reason);
                RebuildError { line: self.line() + error.line().saturating_sub(1), reason: reason.to_owned() }
            },
        )
    }

    pub fn error(self, reason: impl Into<String>) -> RebuildError {
        RebuildError { line: self.line(), reason: reason.into() }
    }

    /// Places an error from writing the file that this fragment describes.
    pub fn record_error(self, error: WriteError) -> RebuildError {
        #[derive(Deserialize)]
        struct File<'a> {
            #[serde(borrow)]
            records: Vec<&'a RawValue>,
        }
        let record = |index| self.parse::<File>().ok()?.records.get(index).copied();
        error.record.and_then(record).map_or(self, |raw| self.part(raw)).error(error.reason)
    }

    fn line(self) -> usize {
        let offset = self.text.as_ptr().addr().saturating_sub(self.document.as_ptr().addr());
        1 + self.document.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}
