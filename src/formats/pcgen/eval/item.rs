//! An item with its modifiers attached.

use super::{Appraisal, Refusal, Surroundings};
use crate::diagnostic::{Quoted, suggest};
use crate::formats::pcgen::ir::bonus::BonusTarget;
use crate::formats::pcgen::ir::choice::Chooser;
use crate::formats::pcgen::ir::eqmod::{EqmodChoice, EqmodReference};
use crate::formats::pcgen::ir::formula::Operand;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::saved::Customization;
use crate::formats::pcgen::ir::tags::checks::argument;
use crate::formats::pcgen::ir::tags::{self, BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::build::OwnedItem;
use crate::formats::pcgen::link::{AnyCase, FieldRef, Object, Resolution, Resolved, World};
use crate::formats::pcgen::lower::value::lone_eqmod;

/// Each is tested against all those before it.
const MAX_EQMODS: usize = 64;

/// The tags that an item's numbers come from.
const INPUTS: [TagId; 12] = [
    TagId::COST,
    TagId::COSTPRE,
    TagId::WT,
    TagId::BASEQTY,
    TagId::PLUS,
    TagId::EQMOD,
    TagId::ALTEQMOD,
    TagId::TYPE,
    TagId::ITYPE,
    TagId::BONUS,
    TagId::DEFINE,
    TagId::CHOOSE,
];

#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub world: &'a World<'a>,
    pub own: Resolved<'a>,
    /// A character's file can give it another.
    pub name: &'a str,
    /// The size that a character's file gives it.
    pub size: Option<&'a Object<'a>>,
    pub extra_cost: f64,
    /// In the order of attaching.
    pub eqmods: Vec<Attached<'a>>,
    /// From `EQMOD:ADDTYPE|type`, each with whether it is on the first head.
    pub added_types: Vec<(&'a str, bool)>,
    /// From `EQMOD:_WEIGHTADD|n`.
    pub extra_weight: f64,
    /// The key of a modifier that does not exist.
    pub unknown_eqmod: Option<&'a str>,
}

#[derive(Clone)]
pub(crate) struct Attached<'a> {
    pub eqmod: Resolved<'a>,
    pub choices: Vec<EqmodChoice>,
    pub is_on_first_head: bool,
    /// The field that attaches it, unless the user did.
    pub field: Option<FieldRef<'a>>,
}

impl<'a> Attached<'a> {
    fn new(eqmod: &'a Object<'a>, choices: &[EqmodChoice]) -> Self {
        let mut attached =
            Self { eqmod: Resolved::new(eqmod), choices: Vec::new(), is_on_first_head: true, field: None };
        if attached.keeps_one_choice() && attached.chooser().is_some() {
            attached.choices.extend(choices.last().cloned());
        } else if attached.chooser().is_some() {
            attached.choices = choices.to_vec();
        }
        attached
    }

    fn chooser(&self) -> Option<&'a Chooser> {
        self.eqmod.value(TagId::CHOOSE)?.chooser()
    }

    fn keeps_one_choice(&self) -> bool {
        let fewest_charges =
            self.eqmod.value(TagId::CHARGES).and_then(|range| range.member("fewest")?.integer());
        fewest_charges.is_some_and(|fewest| fewest > 0)
            || self.chooser().is_some_and(Chooser::is_item_builder)
    }

    /// How many times it counts.
    pub fn count(&self) -> f64 {
        let each_time =
            self.eqmod.formula(TagId::SELECT).and_then(|formula| formula.constant()).unwrap_or(1.0);
        (self.choices.len() as f64 / each_time.max(1.0)).floor().max(1.0)
    }

    /// Why its choices are not what its CHOOSE allows.
    pub fn bad_choice(&self) -> Option<String> {
        let range = self.chooser()?.range()?;
        let allowed = format!("a number from {} to {}", range.start(), range.end());
        if self.choices.is_empty() {
            return Some(format!("it needs a choice of {allowed}"));
        }
        let bad =
            self.choices.iter().find(|choice| choice.number.is_none_or(|number| !range.contains(&number)))?;
        Some(format!("the choice {} is not {allowed}", Quoted(&bad.substitute())))
    }

    fn is(&self, other: &Self) -> bool {
        self.eqmod.object.map(|object| object.id) == other.eqmod.object.map(|object| object.id)
    }
}

/// The object that a user means: by its key, or else by its name.
pub(super) fn find<'a>(world: &'a World<'a>, kind: FileKind, key: &str) -> Option<&'a Object<'a>> {
    let mut objects = world.objects_of(kind);
    let by_key = objects.clone().find(|object| object.key.eq_ignore_ascii_case(key));
    by_key.or_else(|| objects.find(|object| object.name.eq_ignore_ascii_case(key)))
}

pub(super) fn unknown(world: &World, kind: FileKind, key: &str) -> Refusal {
    let near = suggest::closest(key, world.objects_of(kind).map(|object| object.key));
    Refusal::Unknown { what: kind.noun(), key: key.to_owned(), near: near.map(str::to_owned) }
}

impl<'a> Item<'a> {
    /// No item at all, as the scope for the formulas of abilities and of the character.
    pub(super) fn none(world: &'a World<'a>) -> Self {
        let (eqmods, added_types) = (Vec::new(), Vec::new());
        Self {
            world,
            own: Resolved::default(),
            name: "",
            size: None,
            extra_cost: 0.0,
            eqmods,
            added_types,
            extra_weight: 0.0,
            unknown_eqmod: None,
        }
    }

    pub fn new(world: &'a World<'a>, own: Resolved<'a>) -> Result<Self, Refusal> {
        let mut references = Vec::new();
        for field in own.tagged(TagId::EQMOD).chain(own.tagged(TagId::ALTEQMOD)) {
            references.extend(
                field.value().map_or(&[][..], Value::eqmods).iter().map(|reference| (field, reference)),
            );
        }
        if references.len() > MAX_EQMODS {
            return Err(Refusal::Overloaded(own.key().to_owned(), MAX_EQMODS));
        }
        let mut item = Self { name: own.object.map_or("", |object| object.name), own, ..Self::none(world) };
        for (field, reference) in references {
            match reference {
                EqmodReference::Eqmod { key, choices } => item.attach_named(field, key, choices),
                EqmodReference::ExtraWeight { amount, .. } => item.extra_weight = *amount,
                EqmodReference::Damage { .. } | EqmodReference::None(_) => {}
            }
        }
        Ok(item)
    }

    /// As a saved character has it. `None` if the data has no such item.
    pub(super) fn owned(world: &'a World<'a>, owned: &OwnedItem<'a>) -> Option<Result<Self, Refusal>> {
        let item = Self::new(world, Resolved::new(owned.base?));
        Some(item.and_then(|item| match owned.customization {
            Some(custom) => Self { name: owned.name, ..item }.customized(custom),
            None => Ok(item),
        }))
    }

    /// PCGen attaches these modifiers without testing them, in place of the first head's own.
    fn customized(mut self, custom: &'a Customization) -> Result<Self, Refusal> {
        if custom.eqmods.len() + custom.alt_eqmods.len() > MAX_EQMODS {
            return Err(Refusal::Overloaded(self.name.to_owned(), MAX_EQMODS));
        }
        let world = self.world;
        let find = |kind, key: &str| Some(&world[world.symbols.object(world.scope(kind, ""), key)?]);
        self.eqmods.retain(|attached| !attached.is_on_first_head);
        self.added_types.retain(|(_, is_on_first_head)| !is_on_first_head);
        for (list, is_on_first_head) in [(&custom.eqmods, true), (&custom.alt_eqmods, false)] {
            for written in list {
                let (key, choices) = lone_eqmod(written);
                if key.eq_ignore_ascii_case("ADDTYPE") {
                    self.added_types.extend(written.split('|').skip(1).map(|name| (name, is_on_first_head)));
                } else if let Some(eqmod) = find(FileKind::EquipMod, key) {
                    self.attach(Attached { is_on_first_head, ..Attached::new(eqmod, &choices) });
                }
            }
        }
        self.size = custom.size.as_ref().and_then(|key| find(FileKind::Size, key));
        self.extra_cost = custom.extra_cost;
        if custom.extra_weight != 0.0 {
            self.extra_weight = custom.extra_weight;
        }
        Ok(self)
    }

    /// That of its `SIZE`, or else the default.
    pub(super) fn written_size(&self) -> Option<&'a Object<'a>> {
        self.world.objects_of(FileKind::Size).find(|size| match self.own.text(TagId::SIZE) {
            Some(key) => key.eq_ignore_ascii_case(size.key),
            None => size.last_field(TagId::ISDEFAULTSIZE).and_then(|at| at.value()?.boolean()) == Some(true),
        })
    }

    pub(super) fn sized_cost(&self) -> f64 {
        self.own.number(TagId::COST).unwrap_or(0.0) * self.size_factor(BonusKind::ITEMCOST)
    }

    pub(super) fn sized_weight(&self) -> f64 {
        self.own.number(TagId::WT).unwrap_or(0.0) * self.size_factor(BonusKind::ITEMWEIGHT)
    }

    /// Each size has a multiplier for some types of item, of which the item's first counts.
    fn size_factor(&self, kind: BonusKind) -> f64 {
        let Some((new, old)) = self.size.and_then(|size| Some((size, self.written_size()?))) else {
            return 1.0;
        };
        let multiplier = |size| {
            let size = Resolved::new(size);
            let of_type = |name: &&str| {
                let is_meant = |target: &BonusTarget| match target {
                    BonusTarget::ItemTypes(types) => {
                        argument(&types.text, "TYPE").is_some_and(|own| own.eq_ignore_ascii_case(name))
                    }
                    BonusTarget::Name(own) => {
                        argument(own, "TYPE").is_some_and(|own| own.eq_ignore_ascii_case(name))
                    }
                    _ => false,
                };
                match &size.bonuses(kind).find(|(_, bonus)| bonus.targets.iter().any(is_meant))?.1.amount {
                    Some(Operand::Formula(formula)) => formula.constant().filter(|&factor| factor != 0.0),
                    _ => None,
                }
            };
            self.types(true).iter().find_map(of_type).unwrap_or(1.0)
        };
        multiplier(new) / multiplier(old)
    }

    fn attach_named(&mut self, field: FieldRef<'a>, key: &'a Name, choices: &'a [EqmodChoice]) {
        let is_on_first_head = field.field.is(TagId::EQMOD);
        if key.eq_ignore_ascii_case("ADDTYPE") {
            self.added_types.extend(choices.iter().map(|choice| (&*choice.text, is_on_first_head)));
        }
        if let Some(eqmod) =
            self.world.object_named(field.file, key).filter(|eqmod| eqmod.key.len() == key.len())
        {
            self.attach(Attached { is_on_first_head, field: Some(field), ..Attached::new(eqmod, choices) });
        } else if self.world.resolution(field.file, key) != Resolution::BuiltIn {
            self.unknown_eqmod.get_or_insert(key);
        }
    }

    /// A key is attached once to a head. Naming it again only adds choices.
    fn attach(&mut self, new: Attached<'a>) {
        match self.eqmods.iter_mut().find(|old| old.is(&new) && old.is_on_first_head == new.is_on_first_head)
        {
            Some(old) if new.keeps_one_choice() && !new.choices.is_empty() => old.choices = new.choices,
            Some(old) => old.choices.extend(new.choices),
            None => self.eqmods.push(new),
        }
    }

    /// Adds `KEY|choice` as PCGen's item builder does: if it qualifies, and in place of what it replaces.
    /// Returns the prerequisites that could not be tested without a whole character.
    pub(super) fn add(
        &mut self,
        written: &str,
        surroundings: &Surroundings<'_, 'a>,
    ) -> Result<Vec<String>, Refusal> {
        let (key, choices) = lone_eqmod(written);
        let eqmod = find(self.world, FileKind::EquipMod, key)
            .ok_or_else(|| unknown(self.world, FileKind::EquipMod, key))?;
        let new = Attached::new(eqmod, &choices);
        let appraisal = Appraisal::new(self, surroundings);
        let objection = if self.own.text(TagId::MODS) == Some("NO") {
            Some("the item has `MODS:NO`".to_owned())
        } else if new.choices.is_empty() && self.head(true).any(|old| old.is(&new)) {
            Some("it has it already".to_owned())
        } else {
            appraisal.unmet_prerequisite(&new).or_else(|| new.bad_choice())
        };
        if let Some(reason) = objection {
            return Err(Refusal::Unqualified {
                item: self.own.key().to_owned(),
                eqmod: key.to_owned(),
                reason,
            });
        }
        let untested = appraisal.into_needs();
        let world = self.world;
        self.eqmods.retain(|old| !(old.is_on_first_head && replaces(world, &new.eqmod, &old.eqmod)));
        self.attach(new);
        Ok(untested)
    }

    /// The item itself and then its modifiers, each with its choices.
    pub(super) fn holders(&self) -> impl Iterator<Item = (&Resolved<'a>, &[EqmodChoice])> {
        let eqmods = self.eqmods.iter().map(|attached| (&attached.eqmod, &*attached.choices));
        std::iter::once((&self.own, &[][..])).chain(eqmods)
    }

    /// Refuses an item whose numbers would leave out a field that its author meant to count.
    pub(super) fn check_inputs(&self) -> Result<(), Refusal> {
        for object in self.holders().filter_map(|(holder, _)| holder.object) {
            for at in object.own_lines().flat_map(|line| line.fields()).filter(|at| at.field.tag.is_none()) {
                if tags::spelling(at.file.text(at.field.name())).is_some_and(|tag| INPUTS.contains(&tag.id)) {
                    return Err(Refusal::Faulty {
                        key: object.key.to_owned(),
                        field: at.written().to_owned(),
                    });
                }
            }
        }
        Ok(())
    }

    pub fn head(&self, is_first: bool) -> impl Iterator<Item = &Attached<'a>> {
        self.eqmods.iter().filter(move |attached| attached.is_on_first_head == is_first)
    }

    pub fn plus(&self, is_first_head: bool) -> f64 {
        self.head(is_first_head)
            .map(|attached| attached.eqmod.number(TagId::PLUS).unwrap_or(0.0) * attached.count())
            .sum()
    }

    /// A head's types, as its modifiers change and extend them.
    pub fn types(&self, is_first_head: bool) -> Vec<&'a str> {
        let mut types: Vec<&str> = self.own.tagged(TagId::ALTTYPE).flat_map(FieldRef::names).collect();
        if is_first_head || types.is_empty() {
            types.clone_from(&self.own.types);
        }
        let mut added = Vec::new();
        for Attached { eqmod, .. } in self.head(is_first_head) {
            for change in eqmod.tagged(TagId::ARMORTYPE).filter_map(FieldRef::value) {
                let [from, to] =
                    ["from", "to"].map(|key| change.member(key).and_then(Value::text).unwrap_or_default());
                if let Some(own) = types.iter_mut().find(|own| own.eq_ignore_ascii_case(from)) {
                    *own = to;
                    break;
                }
            }
            added.extend(eqmod.tagged(TagId::ITYPE).flat_map(FieldRef::names));
        }
        types
            .extend(self.added_types.iter().filter(|(_, head)| *head == is_first_head).map(|(name, _)| name));
        types.extend(added);
        let mut seen = foldhash::HashSet::default();
        types.retain(|name| seen.insert(AnyCase(name)));
        types
    }
}

/// An item has one material and one enhancement, whatever their REPLACES say.
fn replaces(world: &World, new: &Resolved, old: &Resolved) -> bool {
    if ["BaseMaterial", "MagicalEnhancement"].iter().any(|kind| new.has_type(kind) && old.has_type(kind)) {
        return true;
    }
    let (Some(field), Some(old)) = (new.last(TagId::REPLACES), old.object) else { return false };
    let mut keys = field.value().map_or(&[][..], Value::items).iter().filter_map(Value::name);
    keys.any(|key| world.symbol_named(field.file, key).is_some_and(|(symbol, _)| symbol == old.symbol))
}
