//! A character's picks, matched with the objects of a world.

use std::sync::Arc;

use foldhash::HashSet;

use super::{AnyCase, LinkedFile, Object, Resolution, Scope, SymbolId, World};
use crate::diagnostic::Place;
use crate::formats::pcgen::ir::choice::Options;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Name, Namespace, Role};
use crate::formats::pcgen::ir::saved::{
    Customization, Nature, Pick, Picks, SavedAbility, SavedBonus, SavedItem, Slot,
};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::load::Listed;
use crate::formats::pcgen::load::migration::renewed;
use crate::source::{Source, Span};

/// What a character is made from. The default has picked nothing, and has a score of 10 in every stat.
#[derive(Default)]
pub(crate) struct Build<'a> {
    /// `None` for a character that no file has saved.
    pub picks: Option<&'a Picks>,
    pub scores: Vec<(&'a Object<'a>, i32)>,
    pub alignment: Option<&'a Object<'a>>,
    pub race: Option<Chosen<'a>>,
    pub classes: Vec<ClassLevels<'a>>,
    /// The class of each level, in the order taken.
    pub level_order: Vec<&'a Object<'a>>,
    pub templates: Vec<Chosen<'a>>,
    pub skills: Vec<(&'a Object<'a>, f32)>,
    pub class_skills: Vec<&'a Object<'a>>,
    pub abilities: Vec<(Chosen<'a>, Nature)>,
    pub deity: Option<&'a Object<'a>>,
    pub domains: Vec<Chosen<'a>>,
    pub items: Vec<OwnedItem<'a>>,
    /// The filled places of the equipment set that counts, each with its position in `items`.
    pub slots: Vec<(&'a Slot, usize)>,
    pub bonuses: Vec<KeptBonus<'a>>,
    pub losses: Vec<Lost<'a>>,
    /// Each name that was found, with the span of its key.
    pub references: Vec<(Span, SymbolId)>,
}

pub(crate) struct Chosen<'a> {
    pub object: &'a Object<'a>,
    pub choices: Vec<&'a str>,
}

impl<'a> Chosen<'a> {
    pub fn new(object: &'a Object<'a>) -> Self {
        Self { object, choices: Vec::new() }
    }
}

pub(crate) struct ClassLevels<'a> {
    pub object: &'a Object<'a>,
    pub subclass: Option<&'a str>,
    pub levels: Vec<TakenLevel<'a>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TakenLevel<'a> {
    pub roll: i32,
    pub substitution: Option<&'a str>,
    /// Of the class's name on the level's line.
    pub span: Span,
}

pub(crate) struct OwnedItem<'a> {
    /// What the places of an equipment set call it.
    pub name: &'a str,
    /// `None` if the data has no such item. It may still be a natural weapon, which only the whole character shows.
    pub base: Option<&'a Object<'a>>,
    pub customization: Option<&'a Customization>,
    pub span: Span,
    /// False if only a place in an equipment set names it.
    pub is_listed: bool,
}

pub(crate) struct KeptBonus<'a> {
    pub owner: &'a str,
    pub file: LinkedFile,
    pub place: Place,
}

/// A pick that PCGen does not keep as it is.
#[derive(Clone)]
pub(crate) struct Lost<'a> {
    pub name: String,
    pub span: Span,
    pub loss: Loss<'a>,
}

#[derive(Clone)]
pub(crate) enum Loss<'a> {
    Missing(Scope<'a>),
    /// A choice that this object does not offer.
    Choice {
        of: &'a str,
    },
    NoChoice,
    ClassNotTaken,
    ItemNotOwned,
    NoScore,
    HighRoll {
        die: i32,
    },
}

impl<'a> Build<'a> {
    pub fn link(world: &'a World<'a>, source: &Arc<Source>, picks: &'a Picks) -> Self {
        let build = Self { picks: Some(picks), ..Self::default() };
        let mut linker = Linker { world, picks, build, reported: HashSet::default() };
        linker.link_person();
        linker.link_classes();
        linker.link_skills();
        for ability in &picks.abilities {
            linker.link_ability(ability);
        }
        linker.link_items();
        for bonus in &picks.bonuses {
            linker.link_bonus(bonus, source);
        }
        linker.build
    }
}

struct Linker<'a> {
    world: &'a World<'a>,
    picks: &'a Picks,
    build: Build<'a>,
    /// The classes that have been reported, so that their levels and ranks are not.
    reported: HashSet<AnyCase<'a>>,
}

impl<'a> Linker<'a> {
    fn lose(&mut self, name: &str, span: Span, loss: Loss<'a>) {
        self.build.losses.push(Lost { name: name.to_owned(), span, loss });
    }

    /// `key` is what `written` means after any migration.
    fn symbol(&mut self, scope: Scope<'a>, key: &str, written: &Name) -> Option<SymbolId> {
        let symbol = self.world.symbols.get(scope, key)?;
        if key.eq_ignore_ascii_case(written) {
            self.build.references.push((written.span, symbol));
        }
        Some(symbol)
    }

    fn object(&mut self, scope: Scope<'a>, key: &str, written: &Name) -> Option<&'a Object<'a>> {
        let symbol = self.symbol(scope, key, written)?;
        Some(&self.world[self.world.symbols[symbol].object?])
    }

    fn find(&mut self, kind: FileKind, name: &Name) -> Option<&'a Object<'a>> {
        self.object(self.world.scope(kind, ""), name, name)
    }

    fn require_in(&mut self, scope: Scope<'a>, key: &str, written: &Name) -> Option<&'a Object<'a>> {
        let found = self.object(scope, key, written);
        if found.is_none() {
            self.lose(key, written.span, Loss::Missing(scope));
        }
        found
    }

    fn require(&mut self, kind: FileKind, name: &Name) -> Option<&'a Object<'a>> {
        self.require_in(self.world.scope(kind, ""), name, name)
    }

    fn renewed(&self, kind: TagId, category: &'a str, key: &'a str) -> (&'a str, &'a str) {
        let migrations = self.world.unit.mode.as_ref().map_or(&[][..], |mode| &mode.migrations);
        renewed(migrations, self.picks.version, kind, (category, key))
    }

    fn link_person(&mut self) {
        let (world, picks) = (self.world, self.picks);
        for score in &picks.scores {
            if let Some(stat) = self.require(FileKind::Stat, &score.stat) {
                self.build.scores.push((stat, score.score));
            }
        }
        if let Some(first) = picks.scores.first().filter(|_| self.build.losses.is_empty()) {
            for stat in world.objects_of(FileKind::Stat) {
                if !self.build.scores.iter().any(|(own, _)| own.id == stat.id) {
                    self.lose(stat.key, first.stat.span, Loss::NoScore);
                }
            }
        }
        if let Some(name) =
            picks.alignment.as_ref().filter(|_| world.objects_of(FileKind::Alignment).count() > 0)
        {
            self.build.alignment = self.require(FileKind::Alignment, name);
        }
        if let Some(pick) = &picks.race {
            let (_, key) = self.renewed(TagId::RACE, "", &pick.key);
            let race = self.require_in(world.scope(FileKind::Race, ""), key, &pick.key);
            self.build.race = race.map(|race| self.chosen(race, pick));
        }
        self.build.deity = picks.deity.as_ref().and_then(|name| self.require(FileKind::Deity, name));
        self.build.templates = self.all_chosen(FileKind::Template, &picks.templates);
        self.build.domains = self.all_chosen(FileKind::Domain, &picks.domains);
        for race in picks.followers.iter().filter_map(|follower| follower.race.as_ref()) {
            self.find(FileKind::Race, race);
        }
        for (kind, names) in [(FileKind::Language, &picks.languages), (FileKind::Kit, &picks.kits)] {
            for name in names {
                self.require(kind, name);
            }
        }
    }

    fn all_chosen(&mut self, kind: FileKind, picks: &'a [Pick]) -> Vec<Chosen<'a>> {
        let mut all = Vec::new();
        for pick in picks {
            if let Some(object) = self.require(kind, &pick.key) {
                all.push(self.chosen(object, pick));
            }
        }
        all
    }

    /// Without the choices that name an object which does not exist.
    fn chosen(&mut self, object: &'a Object<'a>, pick: &'a Pick) -> Chosen<'a> {
        let mut chosen = Chosen::new(object);
        let Some(chooser) = object.last_field(TagId::CHOOSE).and_then(|at| at.value()?.chooser()) else {
            return chosen;
        };
        for choice in &pick.choices {
            if let Options::Objects { of: Some(kind), category, .. } = &chooser.options
                && !chooser.kind.ends_with("SELECTION")
            {
                let scope = self.world.scope(*kind, category.as_ref().map_or("", |category| category));
                if self.symbol(scope, choice, choice).is_none()
                    && self.world.resolve_in(scope, choice, Role::Requires) == Resolution::Missing
                {
                    self.lose(choice, choice.span, Loss::Choice { of: object.key });
                    continue;
                }
            }
            chosen.choices.push(choice);
        }
        chosen
    }

    fn link_classes(&mut self) {
        for class in &self.picks.classes {
            let Some(object) = self.require(FileKind::Class, &class.key) else {
                self.reported.insert(AnyCase(&class.key));
                continue;
            };
            let subclass = class.subclass.as_ref().filter(|name| !name.eq_ignore_ascii_case(object.key));
            let subclass = subclass.and_then(|name| self.class_variant(name));
            let levels = vec![TakenLevel::default(); class.levels as usize];
            match self.build.classes.iter_mut().find(|own| own.object.id == object.id) {
                Some(own) => own.levels.extend(levels),
                None => self.build.classes.push(ClassLevels { object, subclass, levels }),
            }
        }
        for level in &self.picks.levels {
            let substitution = level.substitution.as_ref().and_then(|name| self.class_variant(name));
            let Some(class) = self.taken_class(&level.class) else { continue };
            let index = usize::try_from(level.level).ok().and_then(|level| level.checked_sub(1));
            if let Some(taken) = index.and_then(|index| class.levels.get_mut(index)) {
                *taken = TakenLevel { roll: level.hit_points, substitution, span: level.class.span };
                let object = class.object;
                self.build.level_order.push(object);
            }
        }
    }

    /// A subclass or a substitution class.
    fn class_variant(&mut self, name: &'a Name) -> Option<&'a str> {
        let scope = Scope::of(Namespace::ClassList);
        if self.symbol(scope, name, name).is_none() {
            self.lose(name, name.span, Loss::Missing(scope));
            return None;
        }
        Some(name)
    }

    fn taken_class(&mut self, name: &'a Name) -> Option<&mut ClassLevels<'a>> {
        let id = self.find(FileKind::Class, name).map(|class| class.id);
        let position = self.build.classes.iter().position(|own| Some(own.object.id) == id);
        if position.is_none() && self.reported.insert(AnyCase(name)) {
            self.lose(name, name.span, Loss::ClassNotTaken);
        }
        self.build.classes.get_mut(position?)
    }

    fn link_skills(&mut self) {
        for skill in &self.picks.skills {
            let mut ranks = 0.0;
            for bought in &skill.bought {
                if bought.class.as_ref().is_none_or(|class| self.taken_class(class).is_some()) {
                    ranks += bought.ranks;
                }
            }
            // Without ranks, the line only gives its place on the sheet.
            if ranks == 0.0 {
                self.find(FileKind::Skill, &skill.key);
            } else if let Some(object) = self.require(FileKind::Skill, &skill.key) {
                self.build.skills.push((object, ranks));
            }
        }
        for name in &self.picks.class_skills {
            let skill = self.find(FileKind::Skill, name);
            self.build.class_skills.extend(skill);
        }
    }

    fn link_ability(&mut self, SavedAbility { pool, category, nature, pick }: &'a SavedAbility) {
        // PCGen's own abilities have such keys, and it works out automatic ones from the data again.
        if pick.key.starts_with('*') || *nature == Nature::Automatic {
            return;
        }
        let (new_category, key) = match category {
            Some(category) => self.renewed(TagId::ABILITY, category, &pick.key),
            None => (super::FEAT, &*pick.key),
        };
        let categories = Scope::of(Namespace::Category);
        for (meant, written) in [(pool.as_deref(), pool), (Some(new_category), category)] {
            if let (Some(meant), Some(written)) = (meant, written)
                && self.symbol(categories, meant, written).is_none()
            {
                return self.lose(meant, written.span, Loss::Missing(categories));
            }
        }
        let Some(ability) =
            self.require_in(self.world.scope(FileKind::Ability, new_category), key, &pick.key)
        else {
            return;
        };
        let is_repeatable =
            ability.last_field(TagId::MULT).and_then(|at| at.value()?.boolean()) == Some(true);
        if !is_repeatable {
            self.build.abilities.push((Chosen::new(ability), *nature));
        } else if pick.choices.is_empty() {
            self.lose(key, pick.key.span, Loss::NoChoice);
        } else {
            let chosen = self.chosen(ability, pick);
            self.build.abilities.push((chosen, *nature));
        }
    }

    fn link_items(&mut self) {
        for item in &self.picks.items {
            let owned = self.owned_item(item);
            self.build.items.push(owned);
        }
        let set = format!("{}.", self.picks.equipment_set.as_deref().unwrap_or("0.1"));
        for slot in &self.picks.slots {
            let Some(name) = &slot.item else { continue };
            let base = self.find(FileKind::Equipment, name);
            let known = self.build.items.iter().position(|owned| owned.name.eq_ignore_ascii_case(name));
            let position = known.unwrap_or(self.build.items.len());
            if known.is_none() {
                self.build.items.push(OwnedItem {
                    name,
                    base,
                    customization: None,
                    span: name.span,
                    is_listed: false,
                });
            }
            if slot.id.starts_with(&set) {
                self.build.slots.push((slot, position));
            }
        }
        self.build.slots.sort_by(|(a, _), (b, _)| a.id.text.cmp(&b.id.text));
    }

    fn owned_item(&mut self, item: &'a SavedItem) -> OwnedItem<'a> {
        let scope = self.world.scope(FileKind::Equipment, "");
        let (_, key) = self.renewed(TagId::EQUIPMENT, "", &item.name);
        let mut base = self.object(scope, key, &item.name);
        let mut name = base.map_or(key, |base| base.name);
        let mut customization = None;
        if let Some(custom) = &item.customization {
            let (_, base_key) = self.renewed(TagId::EQUIPMENT, "", &custom.base);
            let original = self.object(scope, base_key, &custom.base);
            // An item of the data keeps its own tags, if the file agrees about what it was made from.
            let made_from = |own: &Object<'a>| match own.last_field(TagId::BASEITEM) {
                Some(at) => {
                    self.world.object_named(at.file, at.value()?.name()?).map(|original| original.name)
                }
                None => Some(own.key),
            };
            if let Some(customized) = base.filter(|own| made_from(own) == Some(base_key)).or(original) {
                (base, customization) = (Some(customized), Some(custom));
                name = custom.name.as_deref().unwrap_or(customized.name);
                self.link_modifiers(custom);
            }
        }
        OwnedItem { name, base, customization, span: item.name.span, is_listed: true }
    }

    fn link_modifiers(&mut self, custom: &'a Customization) {
        let scope = self.world.scope(FileKind::EquipMod, "");
        for eqmod in custom.eqmods.iter().chain(&custom.alt_eqmods) {
            let key = eqmod.split('|').next().unwrap_or_default();
            let key = Name { text: key.into(), span: Span::whole(key).shifted(eqmod.span.start) };
            if !key.starts_with('_') && self.symbol(scope, &key, &key).is_none() {
                self.lose(&key, key.span, Loss::Missing(scope));
            }
        }
        if let Some(size) = &custom.size {
            self.require(FileKind::Size, size);
        }
    }

    /// PCGen keeps one only while the data has its owner.
    fn link_bonus(&mut self, bonus: &'a SavedBonus, source: &Arc<Source>) {
        let owner = &*bonus.owner;
        let has = |kind| self.world.objects_of(kind).any(|object| object.key.eq_ignore_ascii_case(owner));
        let has_owner = match &*bonus.owner_kind {
            "CLASS" => self.build.classes.iter().any(|class| class.object.key.eq_ignore_ascii_case(owner)),
            "EQUIPMENT" => {
                has(FileKind::Equipment)
                    || self.build.items.iter().any(|item| item.name.eq_ignore_ascii_case(owner))
            }
            "FEAT" => has(FileKind::Ability),
            "SKILL" => has(FileKind::Skill),
            "SPELL" => has(FileKind::Spell),
            "TEMPLATE" => has(FileKind::Template),
            _ => false,
        };
        if has_owner {
            let listed = Listed { path: source.path.clone(), kind: bonus.file.kind, by: None };
            let file = LinkedFile::new(listed, Arc::clone(&bonus.file), false);
            self.build.bonuses.push(KeptBonus { owner, file, place: Place::new(source, bonus.bonus.span) });
        }
    }
}
