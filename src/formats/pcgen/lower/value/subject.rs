//! What one item of a prerequisite asks for.

use super::read::{Read, Reader, after};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Name, Namespace, Role};
use crate::formats::pcgen::ir::prerequisite::{
    CampaignTest, Comparison, EqvarTest, ItemTrait, Spelled, Subject,
};
use crate::formats::pcgen::ir::tags::checks::{self, argument};
use crate::formats::pcgen::ir::tags::prerequisites::Items;
use crate::formats::pcgen::ir::tags::shape::Cut;
use crate::formats::pcgen::syntax::formula::Language;
use crate::source::Span;

const SIGNS: [char; 4] = ['<', '>', '=', '!'];

impl Reader<'_> {
    pub(super) fn subject(&mut self, kind: Items, span: Span) -> Read<Subject> {
        let text = span.of(self.text);
        match kind {
            Items::Words => Ok(Subject::Word(text.into())),
            Items::Labels(label) => {
                let name = text.split('=').next().unwrap_or(text);
                self.note_inside(span, checks::literal(name, Namespace::Label(label)), Role::Tests);
                Ok(Subject::Word(text.into()))
            }
            Items::Keys(namespace) => Ok(Subject::Key(self.name(span, namespace, Role::Tests)?)),
            Items::Objects(kind) => self.object(kind, Namespace::Object(kind), span),
            Items::Abilities => match self.argument(span, "CATEGORY") {
                Some(category) => {
                    Ok(Subject::Category(self.name(category, Namespace::Category, Role::Tests)?))
                }
                None => self.subject(Items::ObjectsOrAbsences(FileKind::Ability), span),
            },
            Items::ObjectsOrAbsences(kind) => match self.inside_brackets(span) {
                Some(inside) => {
                    Ok(Subject::Without { item: Box::new(self.subject(Items::Objects(kind), inside)?) })
                }
                None => self.subject(Items::Objects(kind), span),
            },
            Items::Deities if ["Y", "YES", "N", "NO"].iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                Ok(Subject::Word(text.into()))
            }
            Items::Deities => self.subject(Items::Objects(FileKind::Deity), span),
            Items::Equipment if text.starts_with("EQVAR=") => {
                Ok(Subject::Eqvar(self.eqvar_test(after(span, "EQVAR=".len()), Role::Tests)?))
            }
            Items::Equipment => self.object(FileKind::Equipment, Namespace::EquipmentName, span),
            Items::Campaigns => match self.inside_brackets(span) {
                Some(inside) => Ok(Subject::Without { item: Box::new(campaign(inside.of(self.text))) }),
                None => Ok(campaign(text)),
            },
        }
    }

    /// A key, a pattern or a type.
    fn object(&mut self, kind: FileKind, namespace: Namespace, span: Span) -> Read<Subject> {
        if let Some(types) = self.argument(span, "TYPE") {
            return Ok(Subject::Type(self.tested_types(Some(kind), types)?));
        }
        let text = span.of(self.text);
        if kind != FileKind::Equipment && checks::is_number(text) {
            self.apply(checks::stray_number(text), span)?;
            return Ok(Subject::Word(text.into()));
        }
        if !checks::is_special_item(text) {
            return Ok(Subject::Key(self.name(span, namespace, Role::Tests)?));
        }
        self.apply(checks::selector(kind, text), span)?;
        self.note_inside(span, checks::selected_by(text), Role::Tests);
        Ok(match text.split_once('%') {
            Some((start, _)) => Subject::Pattern(Spelled { text: text.into(), meaning: start.into() }),
            None => Subject::Word(text.into()),
        })
    }

    /// Without a kind, nothing tells whose types they are.
    pub(super) fn tested_types(&mut self, kind: Option<FileKind>, span: Span) -> Read<Vec<Name>> {
        let mut types = Vec::new();
        for part in self.cut(Cut::Loose(b'.'), span)? {
            if let Some(kind) = kind {
                self.note(part, Namespace::Type(kind), Role::Tests);
            }
            types.push(Name::new(part, self.text));
        }
        Ok(types)
    }

    /// What follows `WORD=` or `WORD.`, in any letter case.
    pub(super) fn argument(&self, span: Span, word: &str) -> Option<Span> {
        argument(span.of(self.text), word)?;
        Some(after(span, word.len() + 1))
    }

    fn inside_brackets(&self, span: Span) -> Option<Span> {
        let text = span.of(self.text);
        let is_bracketed = text.len() > 2 && text.starts_with('[') && text.ends_with(']');
        is_bracketed.then(|| Span::new(span.start + 1, span.end - 1))
    }

    pub(super) fn item_trait_subject(&mut self, span: Span) -> Read<Subject> {
        let text = span.of(self.text);
        if text.starts_with("EQMOD=") || text.starts_with("EQMOD.") {
            let key = after(span, "EQMOD=".len());
            return Ok(Subject::Eqmod(self.name(key, Namespace::Object(FileKind::EquipMod), Role::Tests)?));
        }
        let meaning = match self.inside_brackets(span) {
            Some(inside) => ItemTrait::Without(Box::new(self.item_trait(inside)?)),
            None => self.item_trait(span)?,
        };
        Ok(Subject::Trait(Spelled { text: text.into(), meaning }))
    }

    fn item_trait(&mut self, span: Span) -> Read<ItemTrait> {
        if let Some(types) = self.argument(span, "EQMODTYPE") {
            return Ok(ItemTrait::EqmodTypes(self.tested_types(Some(FileKind::EquipMod), types)?));
        }
        if let Some(key) = self.argument(span, "EQMOD").filter(|key| !key.is_empty()) {
            return Ok(ItemTrait::Eqmod(self.name(
                key,
                Namespace::Object(FileKind::EquipMod),
                Role::Tests,
            )?));
        }
        // Anywhere else it tests the character.
        let is_on_item = matches!(self.context, Context::Equipment | Context::EquipMod);
        let types = self.argument(span, "TYPE").unwrap_or(span);
        Ok(ItemTrait::Types(self.tested_types(is_on_item.then_some(FileKind::Equipment), types)?))
    }

    /// `Speed>=120`.
    pub(super) fn eqvar_test(&mut self, span: Span, role: Role) -> Read<EqvarTest> {
        let text = span.of(self.text);
        let name = text.split(SIGNS).next().unwrap_or(text);
        let variable =
            self.name(Span::whole(name).shifted(span.start), Namespace::EquipmentVariable, role)?;
        let rest = after(span, name.len()).of(self.text);
        let formula = rest.trim_start_matches(SIGNS);
        let sign = rest.strip_suffix(formula).unwrap_or_default();
        let mut bound = None;
        if let Some(comparison) = Comparison::named(sign)
            && !formula.is_empty()
        {
            let formula = self.formula(after(span, name.len() + sign.len()), Language::Old)?;
            bound = Some(Box::new((comparison, formula)));
        }
        Ok(EqvarTest { text: text.into(), variable, bound, has_reversed_sign: sign == "=>" })
    }
}

fn campaign(text: &str) -> Subject {
    let (is_book_type, searches_includes, value) = match text.split_once('=') {
        Some(("BOOKTYPE", value)) => (true, false, value),
        Some(("INCLUDESBOOKTYPE", value)) => (true, true, value),
        Some(("INCLUDES", value)) => (false, true, value),
        _ => (false, false, text),
    };
    let meaning = CampaignTest { is_book_type, searches_includes, value: value.into() };
    Subject::Campaign(Spelled { text: text.into(), meaning })
}
