//! Every place where an entry names something else.

use super::{Adjustment, Body, Entry, Field, Reference, SkillDefault};
use crate::ir::Parsed;
use crate::source::Span;

/// How a name is used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub field: Field,
    /// What follows the name in a default, and the span of the two together.
    pub adjustment: Option<(Adjustment, Span)>,
    /// Which of the alternative prerequisites it belongs to.
    pub alternative: u32,
    /// What follows the `@` in a give or a prerequisite.
    pub level: Option<i32>,
}

impl Use {
    fn plain(field: Field) -> Self {
        Self { field, adjustment: None, alternative: 0, level: None }
    }

    fn at_level(field: Field, level: Option<i32>) -> Self {
        Self { level, ..Self::plain(field) }
    }

    fn as_default(field: Field, default: &SkillDefault) -> Self {
        Self { adjustment: Some((default.adjustment, default.span.0)), ..Self::plain(field) }
    }
}

/// One walk for shared and for mutable references, so that the two always go in the same order.
macro_rules! walk {
    ($body:expr, $visit:ident, $iter:ident, $value:ident, $($borrow:tt)+) => {{
        macro_rules! each {
            ($items:expr, $item:ident => $used:expr, $reference:expr) => {
                for $item in $items.$iter().filter_map(Parsed::$value) {
                    $visit($used, $reference);
                }
            };
        }
        match $body {
            Body::Bonus | Body::Counter => {}
            Body::Modifier { effects } => {
                each!(effects, effect => Use::plain(Field::Effects), $($borrow)+ effect.target);
            }
            Body::List { members } => each!(members, member => Use::plain(Field::Members), member),
            Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => {
                each!(own.effects, effect => Use::plain(Field::Effects), $($borrow)+ effect.target);
                each!(own.gives, give => Use::at_level(Field::Gives, give.level), $($borrow)+ give.target);
                each!(own.modifier_groups, group => Use::plain(Field::ModifierGroups), group);
            }
            Body::Skill(own) | Body::Spell(own) => {
                each!(own.defaults, item => Use::as_default(Field::Defaults, item), $($borrow)+ item.target);
                for (alternative, needs) in (0..).zip(own.prerequisites.$iter()) {
                    let used = Use { alternative, ..Use::plain(Field::Prerequisites) };
                    each!(needs, need => Use { level: need.minimum, ..used }, $($borrow)+ need.target);
                }
                each!(own.receives, receipt => Use::plain(Field::Receives), $($borrow)+ receipt.target);
                each!(own.groups, group => Use::plain(Field::Groups), group);
                each!(own.feeds, feed => Use::plain(Field::Feeds), $($borrow)+ feed.target);
            }
            Body::Equipment(own) => {
                each!(own.skills, item => Use::as_default(Field::Skills, item), $($borrow)+ item.target);
                each!(own.effects, effect => Use::plain(Field::Effects), $($borrow)+ effect.target);
                each!(own.modifier_groups, group => Use::plain(Field::ModifierGroups), group);
            }
            Body::Package(own) => {
                each!(own.effects, effect => Use::plain(Field::Effects), $($borrow)+ effect.target);
                each!(own.gives, give => Use::at_level(Field::Gives, give.level), $($borrow)+ give.target);
                each!(own.equipment, give => Use::plain(Field::Equipment), $($borrow)+ give.target);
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
