//! Every place where an entry names something else.

use super::{Adjustment, Body, Entry, Field, Reference};
use crate::ir::Parsed;

/// How a name is used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub field: Field,
    /// What follows the name in a default.
    pub adjustment: Adjustment,
    /// Which of the alternative prerequisites it belongs to.
    pub alternative: usize,
    /// What follows the name in a give.
    pub level: Option<i32>,
}

impl From<Field> for Use {
    fn from(field: Field) -> Self {
        Self { field, adjustment: Adjustment::default(), alternative: 0, level: None }
    }
}

/// One walk, for shared and for mutable references.
macro_rules! walk {
    ($body:expr, $visit:ident, $iter:ident, $value:ident, $($borrow:tt)+) => {{
        macro_rules! each {
            ($items:expr, $item:ident => $how:expr, $reference:expr) => {
                for $item in $items.$iter().filter_map(Parsed::$value) {
                    $visit(Use::from($how), $reference);
                }
            };
        }
        match $body {
            Body::Bonus | Body::Counter => {}
            Body::Modifier { effects } => each!(effects, effect => Field::Effects, $($borrow)+ effect.target),
            Body::List { members } => each!(members, member => Field::Members, member),
            Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => {
                each!(own.effects, effect => Field::Effects, $($borrow)+ effect.target);
                each!(own.gives, give => Use { level: give.level, ..Field::Gives.into() }, $($borrow)+ give.target);
                each!(own.modifier_groups, group => Field::ModifierGroups, group);
            }
            Body::Skill(own) | Body::Spell(own) => {
                each!(own.defaults, default => Use { adjustment: default.adjustment, ..Field::Defaults.into() }, $($borrow)+ default.target);
                for (alternative, needs) in own.prerequisites.$iter().enumerate() {
                    each!(needs, need => Use { alternative, ..Field::Prerequisites.into() }, $($borrow)+ need.target);
                }
                each!(own.receives, receipt => Field::Receives, $($borrow)+ receipt.target);
                each!(own.groups, group => Field::Groups, group);
                each!(own.feeds, feed => Field::Feeds, $($borrow)+ feed.target);
            }
            Body::Equipment(own) => {
                each!(own.skills, skill => Use { adjustment: skill.adjustment, ..Field::Skills.into() }, $($borrow)+ skill.target);
                each!(own.effects, effect => Field::Effects, $($borrow)+ effect.target);
                each!(own.modifier_groups, group => Field::ModifierGroups, group);
            }
            Body::Package(own) => {
                each!(own.effects, effect => Field::Effects, $($borrow)+ effect.target);
                each!(own.gives, give => Use { level: give.level, ..Field::Gives.into() }, $($borrow)+ give.target);
                each!(own.equipment, give => Field::Equipment, $($borrow)+ give.target);
            }
        }
    }};
}

impl Entry {
    /// In the order written.
    pub fn for_each_reference<'a>(&'a self, mut visit: impl FnMut(Use, &'a Reference)) {
        walk!(&self.body, visit, iter, value, &);
    }

    pub fn for_each_reference_mut(&mut self, mut visit: impl FnMut(Use, &mut Reference)) {
        walk!(&mut self.body, visit, iter_mut, value_mut, &mut);
    }
}
