//! The one place where a name in a value is matched with what it stands for.

use super::{FieldRef, LinkedFile, Object, Scope, SymbolId, World, built_in};
use crate::formats::pcgen::ir::choice::Options;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Label, Name, Namespace, Role, Use};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::tags::checks::argument;
use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// With the length of its key, which a choice in parentheses may follow.
    Symbol(SymbolId, u32),
    BuiltIn,
    /// A TYPE that its object has, which refers to nothing.
    Label,
    /// It cannot be looked up, because its category is missing too.
    Unsought,
    Missing,
}

/// The choice in `Weapon Focus (Longsword)`, where the ability's CHOOSE offers objects.
pub(crate) struct Choice<'a> {
    pub span: Span,
    pub scope: Scope<'a>,
    pub resolution: Resolution,
}

impl<'a> World<'a> {
    /// One for each of the file's uses.
    pub fn resolutions<'f>(&self, file: &'f LinkedFile) -> &'f [Resolution] {
        file.resolutions.get_or_init(|| file.uses.iter().map(|used| self.resolve(file, used)).collect())
    }

    /// Of a name in one of the file's values.
    pub fn resolution(&self, file: &LinkedFile, name: &Name) -> Resolution {
        match file.use_at(name.span.start) {
            Some(position) => self.resolutions(file)[position],
            None => Resolution::Missing,
        }
    }

    /// Also gives the choice that follows the key, without its parentheses.
    pub fn symbol_named<'n>(&self, file: &LinkedFile, name: &'n Name) -> Option<(SymbolId, Option<&'n str>)> {
        let Resolution::Symbol(symbol, key_length) = self.resolution(file, name) else { return None };
        Some((symbol, choice_after(name, key_length).map(|choice| choice.of(name))))
    }

    pub fn object_named(&self, file: &LinkedFile, name: &Name) -> Option<&Object<'a>> {
        let (symbol, _) = self.symbol_named(file, name)?;
        Some(&self[self.symbols[symbol].object?])
    }

    /// Where a use is looked up first.
    pub fn scope_of<'s>(&'s self, file: &'s LinkedFile, used: &Use) -> Scope<'s> {
        match used.namespace {
            Namespace::Object(kind) => self.scope(kind, file.text(used.within)),
            Namespace::Fact | Namespace::FactSet => match used.role {
                Role::Declares => Scope::within(used.namespace, file.text(used.within)),
                Role::Requires => Scope::within(used.namespace, file.kind.scope_word()),
                Role::Mentions | Role::Tests => Scope::of(Namespace::Fact),
            },
            Namespace::Type(FileKind::Unknown) => Scope::of(Namespace::Type(file.kind.of_objects())),
            namespace => Scope::of(namespace),
        }
    }

    fn resolve(&self, file: &LinkedFile, used: &Use) -> Resolution {
        if used.role == Role::Declares
            && matches!(used.namespace, Namespace::Type(_) | Namespace::Label(_) | Namespace::Forward)
        {
            return Resolution::Label;
        }
        let resolution = self.resolve_in(self.scope_of(file, used), file.text(used.span), used.role);
        let has_unknown_category = || {
            used.namespace == Namespace::Object(FileKind::Ability)
                && !used.within.is_empty()
                && !self.symbols.contains(Scope::of(Namespace::Category), file.text(used.within))
        };
        if resolution == Resolution::Missing && has_unknown_category() {
            Resolution::Unsought
        } else {
            resolution
        }
    }

    pub fn resolve_in(&self, scope: Scope, name: &str, role: Role) -> Resolution {
        let whole = |scope| self.look_up(scope, name);
        let elsewhere = |namespace| whole(Scope::of(namespace));
        let found = whole(scope).or_else(|| match scope.namespace {
            // PCGen trims the name while it looks for a choice in it.
            Namespace::Object(FileKind::Ability) if role == Role::Requires && name.ends_with(' ') => {
                let name = name.trim_end();
                self.look_up(scope, name).or_else(|| self.look_up_before_choice(scope, name))
            }
            // A prerequisite trims a key that has parentheses, and no other.
            Namespace::Object(FileKind::Ability)
                if role == Role::Tests && name.starts_with(' ') && name.ends_with(')') =>
            {
                let key = name.trim_start();
                match self.look_up(scope, key).or_else(|| self.look_up_before_choice(scope, key))? {
                    Resolution::Symbol(symbol, length) => {
                        Some(Resolution::Symbol(symbol, length + (name.len() - key.len()) as u32))
                    }
                    other => Some(other),
                }
            }
            Namespace::Object(FileKind::Ability | FileKind::EquipMod) | Namespace::EquipmentName => {
                self.look_up_before_choice(scope, name)
            }
            Namespace::Fact | Namespace::FactSet => whole(Scope::within(scope.namespace, "GLOBAL")),
            Namespace::Variable if self.is_term(name) => Some(Resolution::BuiltIn),
            Namespace::Variable => elsewhere(Namespace::EquipmentVariable),
            // A proficiency is also matched by the types of its weapon.
            Namespace::Type(FileKind::WeaponProf) if role != Role::Requires => {
                elsewhere(Namespace::Type(FileKind::Equipment))
            }
            // A template gives the race its types.
            Namespace::Type(FileKind::Race) if role == Role::Tests => {
                elsewhere(Namespace::Type(FileKind::Template))
            }
            Namespace::Label(Label::Region) => self.look_up_region(scope, name),
            Namespace::Category if role == Role::Tests && name.eq_ignore_ascii_case("ANY") => {
                Some(Resolution::BuiltIn)
            }
            _ => None,
        });
        match found.or_else(|| self.forward_reference(scope, name)) {
            Some(found) => found,
            // PCGen's own objects have such keys, and it never reports one as missing.
            None if name.starts_with('*') => Resolution::BuiltIn,
            None => Resolution::Missing,
        }
    }

    fn look_up(&self, scope: Scope, key: &str) -> Option<Resolution> {
        let id = self.symbols.get(scope, key)?;
        let symbol = &self.symbols[id];
        if symbol.object.is_none() && symbol.declared_at.is_none() {
            return Some(Resolution::BuiltIn);
        }
        Some(Resolution::Symbol(id, key.len() as u32))
    }

    /// Keys have parentheses of their own, so the longest key is tried first.
    fn look_up_before_choice(&self, scope: Scope, name: &str) -> Option<Resolution> {
        const MOST_PARENTHESES: usize = 8;
        if !name.ends_with(')') {
            return None;
        }
        let mut keys = name.rmatch_indices('(').take(MOST_PARENTHESES).map(|(at, _)| name[..at].trim_end());
        keys.find_map(|key| self.look_up(scope, key))
    }

    /// A test needs only the beginning of `Region (Subregion)`.
    fn look_up_region(&self, scope: Scope, name: &str) -> Option<Resolution> {
        const MOST_REGIONS_TRIED: usize = 2000;
        let mut regions = self.symbols.in_scope(Scope::of(scope.namespace)).take(MOST_REGIONS_TRIED);
        if regions.any(|region| starts_in_any_case(region.name, name)) {
            return Some(Resolution::BuiltIn);
        }
        self.look_up_before_choice(scope, name)
    }

    fn is_term(&self, name: &str) -> bool {
        let stats = Scope::of(Namespace::Object(FileKind::Stat));
        built_in::is_term(name, |key| !self.unit.has_core || self.symbols.contains(stats, key))
    }

    fn forward_reference(&self, scope: Scope, name: &str) -> Option<Resolution> {
        let kind = match scope.namespace {
            Namespace::Object(FileKind::Ability) => scope.within.0,
            Namespace::Object(kind) => kind.scope_word(),
            Namespace::EquipmentName => FileKind::Equipment.scope_word(),
            Namespace::ClassList => {
                let lists = ["CLASSSPELLLIST", "CLASSSKILLLIST", "CLASS"];
                return lists
                    .into_iter()
                    .find_map(|kind| self.look_up(Scope::within(Namespace::Forward, kind), name));
            }
            _ => return None,
        };
        let forward = Scope::within(Namespace::Forward, kind);
        let of_domain = || self.look_up(Scope::within(Namespace::Forward, "DOMAINSPELLLIST"), name);
        match scope.namespace {
            Namespace::Object(FileKind::Domain) => self.look_up(forward, name).or_else(of_domain),
            Namespace::Object(FileKind::Ability) => {
                self.look_up(forward, name).or_else(|| self.look_up_before_choice(forward, name))
            }
            _ => self.look_up(forward, name),
        }
    }

    /// `None` if the use has no choice, or the choice is free text, a type or a pattern.
    pub fn choice_of<'s>(
        &'s self,
        file: &'s LinkedFile,
        used: &Use,
        resolution: Resolution,
    ) -> Option<Choice<'s>> {
        let Resolution::Symbol(symbol, key_length) = resolution else { return None };
        let span = choice_after(file.text(used.span), key_length)?.shifted(used.span.start);
        let ability = &self[self.symbols[symbol].object?];
        let choose = ability.last_field(TagId::CHOOSE).filter(|_| ability.kind == FileKind::Ability)?;
        let chooser = choose.value()?.chooser()?;
        let Options::Objects { of: Some(kind), category, .. } = &chooser.options else { return None };
        let text = file.text(span);
        let is_a_group =
            argument(text, "TYPE").is_some() || ["DEITYWEAPON", "SPELLCASTER", "LANGBONUS"].contains(&text);
        // A selection is an ability together with a choice of its own, which PCGen does not look up.
        if text.is_empty() || text.contains(['%', ',']) || is_a_group || chooser.kind.ends_with("SELECTION") {
            return None;
        }
        let scope = self.scope(*kind, category.as_ref().map_or("", |category| category));
        Some(Choice { span, scope, resolution: self.resolve_in(scope, text, used.role) })
    }
}

impl<'a> Object<'a> {
    /// The one that counts, of a tag that has one value.
    pub fn last_field(&self, tag: TagId) -> Option<FieldRef<'a>> {
        self.fields_tagged(tag).next_back()
    }

    /// On its own lines, whether or not a later one replaces them.
    pub fn fields_tagged(&self, tag: TagId) -> impl DoubleEndedIterator<Item = FieldRef<'a>> {
        let lines = if self.rare_tags.may_have(tag) { &self.lines[..] } else { &[] };
        let own = lines.iter().filter(|at| !at.line.head.is_subordinate());
        own.flat_map(|at| at.fields()).filter(move |at| at.field.is(tag))
    }
}

/// Within `name`, and without its parentheses or blanks.
pub(crate) fn choice_after(name: &str, key_length: u32) -> Option<Span> {
    let rest = Span::new(key_length, name.len() as u32).trimmed(name);
    (rest.len() >= 2).then(|| Span::new(rest.start + 1, rest.end - 1).trimmed(name))
}
