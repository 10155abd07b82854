//! The arrays of a record with a name for each number, for those who read JSON.

use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::cgu::ir::tables::Scores;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguAbilities")]
pub(crate) struct NamedAbilities {
    str: i32,
    int: i32,
    wis: i32,
    dex: i32,
    con: i32,
    cha: i32,
    com: i32,
}

impl From<Scores> for NamedAbilities {
    fn from([str, int, wis, dex, con, cha, com]: Scores) -> Self {
        Self { str, int, wis, dex, con, cha, com }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguCoins")]
pub(crate) struct NamedCoins {
    platinum: i32,
    gold: i32,
    electrum: i32,
    silver: i32,
    copper: i32,
}

impl From<[i32; 5]> for NamedCoins {
    fn from([platinum, gold, electrum, silver, copper]: [i32; 5]) -> Self {
        Self { platinum, gold, electrum, silver, copper }
    }
}
