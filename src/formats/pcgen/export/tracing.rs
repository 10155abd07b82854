//! Where variables and hidden abilities come from, which is what they stand for.

use foldhash::HashMap;

use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::bonus::{Bonus, BonusTarget};
use crate::formats::pcgen::ir::formula::{Formula, Operand};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{
    AnyCase, FieldRef, LinkedFile, Object, ObjectId, Resolution, Resolved, World,
};

/// With more, a variable or an ability stands for nothing in particular.
const MOST_ORIGINS_KEPT: usize = 64;

const HOLDERS: [FileKind; 6] = [
    FileKind::Stat,
    FileKind::Class,
    FileKind::Race,
    FileKind::Template,
    FileKind::Domain,
    FileKind::Ability,
];

/// An object, or one level of a class.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub object: &'a Object<'a>,
    pub level: Option<i32>,
}

/// A bonus to a variable, or a DEFINE that starts it at something other than 0.
#[derive(Clone, Copy)]
pub(super) struct Raise<'a> {
    pub holder: Holder<'a>,
    pub file: &'a LinkedFile,
    pub formula: &'a Formula,
    pub bonus: Option<&'a Bonus>,
}

impl<'a> Raise<'a> {
    pub fn conditions(&self) -> Vec<&'a Prerequisite> {
        self.bonus.into_iter().flat_map(Bonus::prerequisites).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Grant<'a> {
    pub holder: Holder<'a>,
    pub at: FieldRef<'a>,
}

impl<'a> Grant<'a> {
    pub fn conditions(&self) -> Vec<&'a Prerequisite> {
        let granted = self.at.value().and_then(|value| value.member("granted"));
        granted.into_iter().flat_map(prerequisites_of).collect()
    }
}

/// Those that end a value.
pub(super) fn prerequisites_of(value: &Value) -> Vec<&Prerequisite> {
    value.items_of("prerequisites").iter().filter_map(Value::prerequisite).collect()
}

/// The fields that count on an object, and then those of a class's own levels.
pub(super) fn holdings<'a>(object: &'a Object<'a>) -> Vec<(Holder<'a>, FieldRef<'a>)> {
    let mut fields = Vec::from_iter(
        Resolved::fields_of(object).into_iter().map(|at| (Holder { object, level: None }, at)),
    );
    for line in object.subordinate_lines() {
        if let Head::Level(level) = line.line.head {
            fields.extend(line.fields().map(|at| (Holder { object, level: Some(level.number) }, at)));
        }
    }
    fields
}

#[derive(Default)]
pub(super) struct Origins<'a> {
    raises: HashMap<AnyCase<'a>, Vec<Raise<'a>>>,
    /// The same for each object's own raises, which are all kept.
    own_raises: HashMap<(ObjectId, AnyCase<'a>), Vec<Raise<'a>>>,
    grants: HashMap<ObjectId, Vec<Grant<'a>>>,
}

impl<'a> Origins<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let mut origins = Self::default();
        for (holder, at) in HOLDERS.iter().flat_map(|&kind| world.objects_of(kind)).flat_map(holdings) {
            match at.field.tag {
                Some(TagId::BONUS) => origins.add_bonus(holder, at),
                Some(TagId::DEFINE) => {
                    if let Some(definition) = at.value().and_then(Value::definition)
                        && definition.formula.constant() != Some(0.0)
                    {
                        let raise = Raise { holder, file: at.file, formula: definition.formula, bonus: None };
                        origins.add_raise(definition.variable, raise);
                    }
                }
                Some(TagId::ABILITY) => origins.add_grant(world, Grant { holder, at }),
                _ => {}
            }
        }
        origins
    }

    fn add_bonus(&mut self, holder: Holder<'a>, at: FieldRef<'a>) {
        let Some(bonus) = at.value().and_then(Value::bonus).filter(|bonus| bonus.kind == BonusKind::VAR)
        else {
            return;
        };
        let Some(Operand::Formula(formula)) = &bonus.amount else { return };
        for target in &bonus.targets {
            if let BonusTarget::Name(variable) = target {
                self.add_raise(variable, Raise { holder, file: at.file, formula, bonus: Some(bonus) });
            }
        }
    }

    fn add_raise(&mut self, variable: &'a str, raise: Raise<'a>) {
        self.own_raises.entry((raise.holder.object.id, AnyCase(variable))).or_default().push(raise);
        let all = self.raises.entry(AnyCase(variable)).or_default();
        if all.len() < MOST_ORIGINS_KEPT {
            all.push(raise);
        }
    }

    fn add_grant(&mut self, world: &World, grant: Grant<'a>) {
        let file = grant.at.file;
        let in_field = file.use_positions(grant.at.field);
        // The abilities in its prerequisites are only tested.
        let end = grant.conditions().first().map_or(u32::MAX, |first| first.span.start);
        for (used, resolution) in
            file.uses_in(grant.at.field).iter().zip(world.resolutions(file).get(in_field).unwrap_or_default())
        {
            if used.namespace == Namespace::Object(FileKind::Ability)
                && used.span.start < end
                && let Resolution::Symbol(symbol, _) = *resolution
                && let Some(ability) = world.symbols[symbol].object
            {
                let all = self.grants.entry(ability).or_default();
                if all.len() < MOST_ORIGINS_KEPT {
                    all.push(grant);
                }
            }
        }
    }

    pub fn raises(&self, variable: &'a str) -> &[Raise<'a>] {
        self.raises.get(&AnyCase(variable)).map_or(&[], Vec::as_slice)
    }

    pub fn own_raises(&self, object: &Object, variable: &'a str) -> &[Raise<'a>] {
        self.own_raises.get(&(object.id, AnyCase(variable))).map_or(&[], Vec::as_slice)
    }

    pub fn grants(&self, ability: &Object) -> &[Grant<'a>] {
        self.grants.get(&ability.id).map_or(&[], Vec::as_slice)
    }
}
