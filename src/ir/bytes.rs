use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Bytes that are kept without being understood, as two hexadecimal digits each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Bytes(
    #[serde(with = "hex")]
    #[schemars(with = "String")]
    pub Vec<u8>,
);

impl Bytes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
