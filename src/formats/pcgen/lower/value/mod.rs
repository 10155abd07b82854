//! From the text of a value to its tree.

mod bonus;
mod choice;
mod eqmod;
pub(crate) mod formula;
mod labels;
mod members;
mod prerequisite;
mod read;
mod subject;
mod tree;

pub(crate) use eqmod::lone_eqmod;
pub(crate) use read::Reader;

use crate::formats::pcgen::ir::Field;
use crate::formats::pcgen::ir::value::Value;

/// The tree of a field that lowering has accepted.
pub(crate) fn read_value(source: &str, field: &Field) -> Option<Value> {
    Reader::new(source).field(field.row()?, field.context, field.name(), field.value()).ok()
}
