use serde::Deserialize;
use serde_json::value::RawValue;

use super::WriteError;
use crate::diagnostic::printable;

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

impl<'a> Fragment<'a> {
    pub fn whole(document: &'a str) -> Self {
        Self { document, text: document }
    }

    /// `raw` must have been borrowed from this fragment.
    pub fn part(self, raw: &'a RawValue) -> Self {
        Self { text: raw.get(), ..self }
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Result<T, RebuildError> {
        serde_json::from_str(self.text).map_err(|error| {
            let reason = error.to_string();
            let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(reason, _)| reason);
            RebuildError { line: self.line() + error.line().saturating_sub(1), reason: reason.to_owned() }
        })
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
