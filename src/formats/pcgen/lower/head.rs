//! How a line begins: a name, an edit of another object, a class level, or a tag that opens the line.

use super::{Lowering, trimmed};
use crate::diagnostic::{Quoted, Rule, Severity, one_of, suggest};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::tags::checks;
use crate::formats::pcgen::ir::{Address, Head, Level};
use crate::formats::pcgen::rules::examples::{gear, listed};
use crate::source::Span;

pub(crate) static BAD_LINE: Rule = Rule {
    name: "bad-line",
    severity: Severity::Error,
    summary: "A line cannot stand in its file, or lacks what it needs.",
    why: "PCGen drops the line. Class and kit lines need the line that opens their class or kit, an ability needs its \
          category, and the rows of a table must match its columns.",
    bad: listed!("KIT", "GEAR:Oar\n"),
    good: listed!("KIT", "STARTPACK:Boater\nGEAR:Oar\n"),
};

pub(crate) static MISSPELT_EDIT: Rule = Rule {
    name: "misspelt-edit",
    severity: Severity::Warning,
    summary: "`.MOD`, `.COPY` or `.FORGET` is misspelt or in lower case, or text follows `.MOD`.",
    why: "The line then defines a new object instead of editing one. Text after `.MOD`, even a space, renames the object.",
    bad: gear!("Oar\nOar.mod\tCOST:3\n"),
    good: gear!("Oar\nOar.MOD\tCOST:3\n"),
};

/// What earlier lines have opened.
#[derive(Default)]
pub(crate) struct Opened {
    pub conflict: bool,
    object: bool,
    subclass: bool,
    substitution: bool,
}

/// The tags that can open a line, in files where the first tag decides what the others may be.
fn openers(kind: FileKind) -> &'static [(&'static str, Context)] {
    use Context::*;
    match kind {
        FileKind::Class => &[
            ("SUBCLASS", Subclass),
            ("SUBSTITUTIONCLASS", Substitution),
            ("SUBCLASSLEVEL", Level),
            ("SUBSTITUTIONLEVEL", Level),
        ],
        FileKind::Kit => &[
            ("ABILITY", KitAbility),
            ("AGE", KitBio),
            ("ALIGN", KitAlign),
            ("CLASS", KitClass),
            ("DEITY", KitDeity),
            ("FEAT", KitAbility),
            ("FUNDS", KitFunds),
            ("GEAR", KitGear),
            ("GENDER", KitBio),
            ("KIT", KitKit),
            ("LANGBONUS", KitLanguages),
            ("LEVELABILITY", KitLevelAbility),
            ("NAME", KitBio),
            ("PROF", KitProf),
            ("RACE", KitRace),
            ("REGION", Source),
            ("SELECT", KitSelect),
            ("SKILL", KitSkill),
            ("SPELLS", KitSpells),
            ("STAT", KitStat),
            ("TABLE", KitTable),
            ("TEMPLATE", KitTemplate),
        ],
        FileKind::AbilityCategory => &[("ABILITYCATEGORY", Category)],
        FileKind::BioSet => &[("AGESET", AgeSet), ("RACENAME", BioRace), ("REGION", BioSet)],
        FileKind::DataControl => &[
            ("DEFAULTVARIABLEVALUE", Explained),
            ("DYNAMICSCOPE", DataControl),
            ("FACTDEF", FactDefinition),
            ("FACTSETDEF", FactDefinition),
            ("FUNCTION", Function),
        ],
        FileKind::Variable => &[("CHANNEL", Variable), ("GLOBAL", Variable), ("LOCAL", Variable)],
        FileKind::GameMode => &[("ABILITYCATEGORY", Category)],
        _ => &[],
    }
}

/// The context of a line that is all tags, of which `first` is the first.
pub(crate) fn context_opened_by(first: &str, kind: FileKind) -> Option<Context> {
    match kind {
        _ if kind.holds_objects() && first.starts_with("SOURCE") => Some(Context::Source),
        FileKind::Campaign | FileKind::CompanionMod | FileKind::GlobalModifier => Some(kind.context()),
        _ => openers(kind).iter().find(|(name, _)| *name == first).map(|&(_, context)| context),
    }
}

impl FileKind {
    /// What stands before the name on a line that defines or edits an object.
    pub fn name_prefix(self) -> &'static str {
        match self {
            Self::Class => "CLASS:",
            Self::Kit => "STARTPACK:",
            _ => "",
        }
    }
}

impl Lowering<'_> {
    pub(crate) fn headed_line(&mut self, whole: Span, fields: &[Span]) -> (Head, Context) {
        let (text, kind) = (self.text, self.kind);
        let Some((&first, rest)) = fields.split_first() else { return (Head::Blank, Context::Unchecked) };
        let first = if kind.holds_objects() { first } else { trimmed(first, text) };
        let tag = first.of(text).split(':').next().unwrap_or_default();
        let read = match context_opened_by(tag, kind) {
            Some(context) => self.check_opened(tag, first).map(|()| (Head::Fields, context)),
            None if kind.is_settings() => return self.mode_line(whole, fields),
            None if kind == FileKind::Unknown => Some((Head::Fields, Context::Unchecked)),
            None => self.named_head(first, tag),
        };
        let Some((head, context)) = read else {
            return (Head::Unparsed(first.to(whole)), Context::Unchecked);
        };
        let (first_field, first_use) = (self.fields.len(), self.reader.uses.len());
        self.fields(if head == Head::Fields { fields } else { rest }, head, context);
        if context == Context::Category
            && let Some(opener) = self.fields.get(first_field)
        {
            // An ABILITYLIST names abilities of the category that its line opens.
            for used in self.reader.uses.iter_mut().skip(first_use) {
                if used.namespace == Namespace::Object(FileKind::Ability) && used.role == Role::Requires {
                    used.within = opener.value();
                }
            }
        }
        if let Head::Definition(name) = head {
            self.check_name(name, context);
        }
        (head, context)
    }

    fn refuse_line<T>(&mut self, span: Span, message: String) -> Option<T> {
        self.reporter.add(&BAD_LINE, span, message);
        None
    }

    /// A level or a step needs the line that it belongs to. Only the first orphan is reported.
    fn check_opened(&mut self, tag: &str, span: Span) -> Option<()> {
        let opened = &mut self.opened;
        let (is_open, needed) = match (self.kind, tag) {
            (_, "REGION") => return Some(()),
            _ if tag.starts_with("SOURCE") => return Some(()),
            (FileKind::Class, "SUBCLASSLEVEL") => (&mut opened.subclass, "SUBCLASS:"),
            (FileKind::Class, "SUBSTITUTIONLEVEL") => (&mut opened.substitution, "SUBSTITUTIONCLASS:"),
            (FileKind::Class | FileKind::Kit, _) => {
                opened.subclass |= tag == "SUBCLASS";
                opened.substitution |= tag == "SUBSTITUTIONCLASS";
                (&mut opened.object, self.kind.name_prefix())
            }
            _ => return Some(()),
        };
        if !std::mem::replace(is_open, true) {
            self.reporter.add(
                &BAD_LINE,
                span,
                format!("{} stands before any `{needed}` line", Quoted(span.of(self.text))),
            );
        }
        Some(())
    }

    fn named_head(&mut self, first: Span, tag: &str) -> Option<(Head, Context)> {
        let (kind, written) = (self.kind, first.of(self.text));
        let prefix = kind.name_prefix();
        if kind.holds_objects() && written.starts_with(prefix)
            || kind.holds_objects()
                && (written.contains(".MOD") || written.contains(".COPY") || written.contains(".FORGET"))
        {
            self.opened.object = true;
            let name = Span::new(
                first.start + if written.starts_with(prefix) { prefix.len() as u32 } else { 0 },
                first.end,
            );
            return Some((self.object_head(name)?, kind.context()));
        }
        match kind {
            FileKind::Class if written.starts_with(|first: char| first.is_ascii_digit() || first == '-') => {
                if let Some(complaint) = checks::level_line(written) {
                    return self
                        .refuse_line(complaint.span.shifted(first.start), complaint.message.into_owned());
                }
                self.check_opened("", first)?;
                let (number, repeat) = match written.split_once(":REPEATLEVEL:") {
                    Some((number, repeat)) => {
                        (number, Some(Span::new(first.end - repeat.len() as u32, first.end)))
                    }
                    None => (written, None),
                };
                let level = Level { span: first, number: number.parse().ok()?, repeat };
                Some((Head::Level(level), if written == "0" { Context::Class } else { Context::Level }))
            }
            FileKind::Dynamic if written.trim_matches(':').contains(':') => {
                Some((Head::Definition(first), Context::Modifiers))
            }
            FileKind::Dynamic => self.refuse_line(
                first,
                format!("expected a scope, a colon and a name, found {}", Quoted(written)),
            ),
            FileKind::Variable if !written.contains(':') => self.bare_variable(first),
            _ => {
                let names = || openers(kind).iter().map(|(name, _)| *name).chain(prefix.strip_suffix(':'));
                let advice = match suggest::closest(tag, names()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None if kind == FileKind::Class => {
                        "expected `CLASS:` and a name, or a level number".to_owned()
                    }
                    None => format!("expected {}", one_of(names())),
                };
                // Its levels or steps would otherwise be reported as orphans.
                self.opened.object = true;
                self.refuse_line(
                    first,
                    format!("a line of this file cannot begin with {}; {advice}", Quoted(tag)),
                )
            }
        }
    }

    /// It is short for `GLOBAL:`.
    fn bare_variable(&mut self, name: Span) -> Option<(Head, Context)> {
        match self.reader.field::<()>(
            crate::formats::pcgen::ir::tags::find("GLOBAL", Context::Variable)?,
            Context::Variable,
            Span::at(name.start),
            name,
        ) {
            Ok(()) => Some((Head::Definition(name), Context::Variable)),
            Err(complaint) => self.refuse_line(complaint.span, complaint.message.into_owned()),
        }
    }

    /// PCGen looks for each suffix anywhere after the first character.
    fn object_head(&mut self, name: Span) -> Option<Head> {
        let written = name.of(self.text);
        if !written.contains('.') {
            self.check_edit_suffix(name);
            return Some(Head::Definition(name));
        }
        let find = |suffix: &'static str| {
            written
                .find(suffix)
                .filter(|&at| at > 0)
                .map(|at| (suffix, Span::from(at..at + suffix.len()).shifted(name.start)))
        };
        let Some((suffix, mark)) = find(".COPY").or_else(|| find(".MOD")).or_else(|| find(".FORGET")) else {
            self.check_lower_case_edit(name);
            return Some(Head::Definition(name));
        };
        let (address, after) =
            (self.address(Span::new(name.start, mark.start), suffix)?, Span::new(mark.end, name.end));
        match (suffix, after.of(self.text).chars().next()) {
            (".COPY", Some(equals)) if after.len() > equals.len_utf8() as u32 => {
                Some(Head::Copy(address, Span::new(after.start + equals.len_utf8() as u32, after.end)))
            }
            (".COPY", _) => self.refuse_line(mark, "`.COPY` needs `=` and the new name".to_owned()),
            (".MOD", next) => {
                if next.is_some() && self.kind != FileKind::Class {
                    let message = format!(
                        "{} follows `.MOD`, so PCGen renames the object to this whole field",
                        Quoted(after.of(self.text))
                    );
                    self.reporter
                        .add(&MISSPELT_EDIT, after, message)
                        .with_help("only a tab may follow `.MOD`");
                }
                Some(Head::Mod(address))
            }
            _ => Some(Head::Forget(address)),
        }
    }

    fn address(&mut self, span: Span, suffix: &str) -> Option<Address> {
        let written = span.of(self.text);
        if self.kind != FileKind::Ability {
            return Some(Address { category: None, key: span });
        }
        match written.strip_prefix("CATEGORY=").and_then(|rest| rest.split_once('|')) {
            Some((category, key)) if !key.contains('|') => {
                let category = Span::whole(category).shifted(span.start + "CATEGORY=".len() as u32);
                Some(Address { category: Some(category), key: Span::new(category.end + 1, span.end) })
            }
            _ => self.refuse_line(
                span,
                format!(
                    "an ability's `{suffix}` needs its category, as in {}",
                    Quoted(&format!("CATEGORY=FEAT|{written}{suffix}"))
                ),
            ),
        }
    }

    fn check_lower_case_edit(&mut self, name: Span) {
        let written = name.of(self.text);
        let upper = written.to_ascii_uppercase();
        let found = [".MOD", ".FORGET"]
            .into_iter()
            .find(|suffix| upper.trim_end().ends_with(suffix))
            .or(upper.contains(".COPY=").then_some(".COPY"));
        if let Some((suffix, at)) = found.and_then(|suffix| Some((suffix, upper.rfind(suffix)?))) {
            let mark = Span::from(at..at + suffix.len());
            let message = format!(
                "{} must be in capitals; as it is, this line defines a new object",
                Quoted(mark.of(written))
            );
            // A blank after `.MOD` would rename the object.
            let end = if suffix == ".COPY" { mark.end } else { name.len() };
            self.reporter
                .add(&MISSPELT_EDIT, mark.shifted(name.start), message)
                .with_help(format!("write `{suffix}`"))
                .with_fix(Span::new(mark.start, end).shifted(name.start), suffix);
        } else {
            self.check_edit_suffix(name);
        }
    }
}
