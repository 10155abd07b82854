//! What every format's IR shares: values, exact layout, and the JSON envelope.

mod bytes;
pub(crate) mod envelope;
mod fragment;
mod json;
pub(crate) mod layout;
pub(crate) mod links;
mod lossless;
mod tidy;
mod value;

pub(crate) use bytes::Bytes;
pub(crate) use fragment::Fragment;
pub use fragment::RebuildError;
pub(crate) use json::{Fields, write_array};
pub(crate) use lossless::{ReadRecord, TextFile, TextSyntax, WriteError};
pub(crate) use tidy::tidy;
pub(crate) use value::{Decimal, Derived, Parsed, Text};
