//! Which of a few rare tags an object has. Rules ask this of every object, and of every reference to one.

use super::LineRef;
use crate::formats::pcgen::ir::tags::TagId;

#[derive(Clone, Copy, Default)]
pub(crate) struct RareTags(u16);

impl RareTags {
    /// 0 for a tag that is not kept track of.
    fn bit(tag: TagId) -> u16 {
        match tag {
            TagId::CHOOSE => 1,
            TagId::MULT => 1 << 1,
            TagId::INFO => 1 << 2,
            TagId::INFOVARS => 1 << 3,
            TagId::UDAM => 1 << 4,
            TagId::NATURALATTACKS => 1 << 5,
            TagId::SERVESAS => 1 << 6,
            TagId::PRERACETYPE => 1 << 7,
            TagId::MONSTERCLASS => 1 << 8,
            _ => 0,
        }
    }

    pub fn with(mut self, lines: &[LineRef]) -> Self {
        for at in lines {
            for field in at.file.fields(at.line) {
                self.0 |= field.tag.map_or(0, Self::bit);
            }
        }
        self
    }

    /// False only if no line has it.
    pub fn may_have(self, tag: TagId) -> bool {
        self.0 & Self::bit(tag) == Self::bit(tag)
    }
}
