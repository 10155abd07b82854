//! What the data and the game mode say, in the form that a character's rounds ask for it.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::formats::pcgen::eval::parts::Parts;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, LineRef, Object, ObjectId, Scope, World};

pub(super) struct Game<'a> {
    pub world: &'a World<'a>,
    pub stats: Vec<&'a Object<'a>>,
    pub saves: Vec<&'a Object<'a>>,
    /// From the smallest.
    pub sizes: Vec<&'a Object<'a>>,
    pub skills: Vec<Rc<Parts<'a>>>,
    /// The lines of the game mode's files.
    mode_lines: HashMap<u8, Vec<LineRef<'a>>>,
    parts: RefCell<HashMap<ObjectId, Rc<Parts<'a>>>>,
    /// By the address of the list of types that selects them.
    selected: RefCell<HashMap<usize, Rc<[&'a Object<'a>]>>>,
}

impl<'a> Game<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let sorted = |kind, tag| {
            let mut objects = Vec::from_iter(world.objects_of(kind));
            objects.sort_by_cached_key(|object| {
                let value = object.last_field(tag).and_then(FieldRef::value);
                (value.and_then(Value::integer), value.and_then(Value::text))
            });
            objects
        };
        let mut mode_lines = HashMap::<u8, Vec<LineRef>>::default();
        for file in world.files.iter().filter(|file| file.kind == FileKind::GameMode) {
            for line in &file.lines {
                mode_lines.entry(line.context as u8).or_default().push(LineRef { file, line });
            }
        }
        let mut game = Self {
            world,
            stats: sorted(FileKind::Stat, TagId::SORTKEY),
            saves: sorted(FileKind::Save, TagId::SORTKEY),
            sizes: world.sizes(),
            skills: Vec::new(),
            mode_lines,
            parts: RefCell::default(),
            selected: RefCell::default(),
        };
        game.skills = world.objects_of(FileKind::Skill).map(|skill| game.parts(skill)).collect();
        game
    }

    pub fn parts(&self, object: &'a Object<'a>) -> Rc<Parts<'a>> {
        Rc::clone(
            self.parts
                .borrow_mut()
                .entry(object.id)
                .or_insert_with(|| Rc::new(Parts::of(self.world, object))),
        )
    }

    pub fn find(&self, kind: FileKind, key: &str) -> Option<&'a Object<'a>> {
        Some(&self.world[self.world.symbols.object(self.world.scope(kind, ""), key)?])
    }

    /// The objects of a scope that have all these types.
    pub fn of_types(&self, scope: Scope<'a>, types: &'a [Value]) -> Rc<[&'a Object<'a>]> {
        let select = || {
            let wanted: Vec<&Name> = types.iter().filter_map(Value::name).collect();
            let objects =
                self.world.symbols.in_scope(scope).filter_map(|symbol| Some(&self.world[symbol.object?]));
            let has_types = |object: &&Object| {
                let own = object.types();
                wanted.iter().all(|name| own.iter().any(|own| own.eq_ignore_ascii_case(name)))
            };
            objects.filter(has_types).collect()
        };
        Rc::clone(self.selected.borrow_mut().entry(types.as_ptr().addr()).or_insert_with(select))
    }

    pub fn mode_lines(&self, context: Context) -> &[LineRef<'a>] {
        self.mode_lines.get(&(context as u8)).map_or(&[], Vec::as_slice)
    }

    pub fn mode_fields(&self, context: Context, tag: TagId) -> impl DoubleEndedIterator<Item = FieldRef<'a>> {
        self.mode_lines(context).iter().flat_map(|line| line.fields()).filter(move |at| at.field.is(tag))
    }

    pub fn setting(&self, context: Context, tag: TagId) -> Option<&'a Value> {
        self.mode_fields(context, tag).next_back()?.value()
    }

    /// The line that opens with this name, such as `ACTYPE:Touch`.
    pub fn named_lines(&self, context: Context, name: &str) -> impl Iterator<Item = LineRef<'a>> {
        self.mode_lines(context).iter().copied().filter(move |line| {
            line.fields()
                .next()
                .is_some_and(|at| at.file.text(at.field.value()).trim().eq_ignore_ascii_case(name))
        })
    }

    /// House rules are as `rules.lst` sets them, since a character's file does not hold the player's settings.
    pub fn has_rule(&self, key: &str) -> bool {
        self.mode_lines(Context::HouseRule).iter().any(|line| {
            let is_named =
                |tag| line.value(tag).and_then(Value::text).is_some_and(|own| own.eq_ignore_ascii_case(key));
            (is_named(TagId::VAR) || is_named(TagId::PARM))
                && line.value(TagId::DEFAULT).and_then(Value::boolean) == Some(true)
        })
    }

    pub fn is_monster_class(&self, class: &Parts) -> bool {
        if let Some(is_monster) = class.resolved.flag(TagId::ISMONSTER) {
            return is_monster;
        }
        let mut names = class.fact("ClassType").into_iter().chain(class.resolved.types.iter().copied());
        names.any(|name| {
            let mut lines = self.named_lines(Context::ClassType, name);
            lines.any(|line| line.value(TagId::ISMONSTER).and_then(Value::boolean) == Some(true))
        })
    }
}
