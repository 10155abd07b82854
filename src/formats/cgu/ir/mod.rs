//! What CGU's four files mean.

pub(crate) mod character;
pub(crate) mod data;
pub(crate) mod descriptions;
pub(crate) mod ids;
pub(crate) mod named;
pub(crate) mod roster;
pub(crate) mod rows;
pub(crate) mod tables;
