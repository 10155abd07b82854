//! The names that are no objects: categories, variables, types and facts.

use super::{AnyCase, FEAT, LinkedFile, Scope, World};
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::tags::TagId;

const BUILT_IN: [(Namespace, &str); 7] = [
    (Namespace::Category, FEAT),
    (Namespace::Object(FileKind::WeaponProf), "Unarmed Strike"),
    (Namespace::Object(FileKind::EquipMod), "ADDTYPE"),
    (Namespace::Object(FileKind::EquipMod), "PCGENi_WEAPON"),
    (Namespace::Object(FileKind::EquipMod), "PCGENi_ARMOR"),
    (Namespace::Type(FileKind::WeaponProf), "Natural"),
    (Namespace::DeclaredVariable, "Face"),
];

impl<'a> World<'a> {
    pub(super) fn declare_built_ins(&mut self) {
        for (namespace, name) in BUILT_IN {
            self.symbols.declare_built_in(Scope::of(namespace), name);
        }
        let Some(mode) = &self.unit.mode else { return };
        for (tag, namespace) in
            [("WIELDCATEGORY", Namespace::Wield), ("CLASSTYPE", Namespace::Type(FileKind::Class))]
        {
            for name in mode.settings.values_named(tag) {
                self.symbols.declare(Scope::of(namespace), &mode.settings, name);
            }
        }
        if let Some(controls) = &mode.code_controls {
            for field in &controls.fields {
                self.symbols.declare(Scope::of(Namespace::DeclaredVariable), controls, field.value());
            }
        }
    }

    pub(super) fn declare_categories(&mut self) {
        if let Some(mode) = &self.unit.mode {
            self.declare_categories_in(&mode.settings);
        }
        for file in self.files.iter().filter(|file| file.kind == FileKind::AbilityCategory) {
            self.declare_categories_in(file);
        }
    }

    fn declare_categories_in(&mut self, file: &'a File) {
        for line in &file.lines {
            let Some(name) = file.value_of(line, TagId::ABILITYCATEGORY) else { continue };
            let name = name.trimmed(&file.source.text);
            self.symbols.declare(Scope::of(Namespace::Category), file, name);
            if let Some(parent) = file.value_of(line, TagId::CATEGORY) {
                self.parents.insert(AnyCase(file.text(name)), file.text(parent));
            }
        }
    }

    pub(super) fn declare_names_in(&mut self, file: &'a LinkedFile) {
        for declared in file.uses.iter().filter(|used| used.role == Role::Declares) {
            let scope = match declared.namespace {
                Namespace::Type(FileKind::Unknown) => Scope::of(Namespace::Type(file.kind.of_objects())),
                Namespace::Fact | Namespace::FactSet => {
                    // A prerequisite finds a fact by its name alone.
                    self.symbols.declare(Scope::of(Namespace::Fact), file, declared.span);
                    Scope::within(declared.namespace, file.text(declared.within))
                }
                // Only a campaign that is selected itself can excuse a reference.
                Namespace::Forward
                    if !self.unit.campaigns.iter().any(|own| own.path() == file.source.path) =>
                {
                    continue;
                }
                Namespace::Forward => Scope::within(Namespace::Forward, file.text(declared.within)),
                namespace => Scope::of(namespace),
            };
            self.symbols.declare(scope, file, declared.span);
        }
    }
}
