//! What a program that embeds lorec can do beyond checking and converting. Every type here keeps its representation
//! private, because it must keep working.

mod data;
mod evaluation;
mod events;
mod findings;
mod options;

pub use data::{Data, Entity, Reference, Target};
pub use evaluation::{Formula, Sheet};
pub use events::{Play, Turn};
pub use findings::{Campaign, Fix, FixedFile, Fixes, Location};
