//! Says why a name is missing, and how much that matters.

use foldhash::HashMap;

use super::diagnosis::{Diagnoser, Diagnosis};
use super::habits::Habits;
use super::slip::Slip;
use crate::diagnostic::{
    Caseless, Cause, Diagnostic, Findings, Place, Quoted, Rule, Severity, counted, printable,
};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::link::{Scope, World};
use crate::source::Span;

/// An error that says only that a name is missing.
pub(crate) struct Unresolved {
    place: Place,
    namespace: Namespace,
    within: String,
    name: String,
    /// The message without its guess at what was meant.
    fault: String,
}

impl Unresolved {
    /// `None` for a name that no object has, such as a type.
    pub fn object(&self) -> Option<(FileKind, &str)> {
        let kind = match self.namespace {
            Namespace::Object(kind) => kind,
            Namespace::ClassList => FileKind::Class,
            Namespace::EquipmentName => FileKind::Equipment,
            _ => return None,
        };
        Some((kind, &self.name))
    }
}

/// How a missing name is reported.
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    pub rule: &'static Rule,
    /// If nothing like it exists.
    pub when_absent: Severity,
}

pub(crate) struct Explainer<'a> {
    world: &'a World<'a>,
    pub findings: Findings,
    unresolved: Vec<Unresolved>,
    diagnoser: Diagnoser<'a>,
    diagnoses: HashMap<(Scope<'a>, &'a str), Diagnosis<'a>>,
    habits: Habits,
}

impl<'a> Explainer<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self {
            world,
            findings: Findings::default(),
            unresolved: Vec::new(),
            diagnoser: Diagnoser::new(world),
            diagnoses: HashMap::default(),
            habits: Habits::default(),
        }
    }

    pub fn is_read(&self, variable: &'a str) -> bool {
        self.diagnoser.usage.is_read(variable)
    }

    /// `what` names the thing, as in "skill" or "skill to modify".
    pub fn report(&mut self, weight: Weight, scope: Scope<'a>, name: &'a str, what: &str, place: Place) {
        let diagnosis = self
            .diagnoses
            .entry((scope, name))
            .or_insert_with(|| self.diagnoser.diagnose(scope, name))
            .clone();
        let is_unexplained = matches!(diagnosis, Diagnosis::Absent | Diagnosis::Resembles(_));
        // Another book may well have a thing of the same name.
        let may_be_chance = match diagnosis {
            Diagnosis::OtherKind(..) | Diagnosis::LacksPrefix(..) | Diagnosis::ExtraPrefix(_) => true,
            Diagnosis::OtherCategory(_) | Diagnosis::NameNotKey(..) => !self.world.unit.has_core,
            _ => is_unexplained,
        };
        let severity = match self.world.unit.may_lack(scope.namespace, &place.source.path) {
            true if may_be_chance => return,
            true => Severity::Warning,
            // Variables are not ordinary words, so two seldom resemble each other by chance.
            false
                if scope.namespace == Namespace::Variable && matches!(diagnosis, Diagnosis::Resembles(_)) =>
            {
                weight.rule.severity
            }
            false if is_unexplained => weight.when_absent,
            false => weight.rule.severity,
        };
        let category = if matches!(scope.namespace, Namespace::Object(FileKind::Ability)) {
            format!(" in the category {}", Quoted(scope.within.0))
        } else {
            String::new()
        };
        let is_variable = matches!(scope.namespace, Namespace::Variable | Namespace::EquipmentVariable);
        let lead = if is_variable { "nothing defines the" } else { "unknown" };
        let fault = format!("{lead} {what} {}{category}", Quoted(name));
        let cause = self
            .cause(scope, if let Diagnosis::Misspelt { written, .. } = diagnosis { written } else { name });
        self.habits.note(&place, scope, name, &diagnosis);
        let message = format!("{fault}{}", reason(&diagnosis, scope, name));
        let diagnostic = self.findings.add(weight.rule, place.clone(), message).with_severity(severity);
        diagnostic.cause = Some(Box::new(cause));
        advise(diagnostic, diagnosis, scope, name);
        if severity == Severity::Error && may_be_chance && !self.world.unit.is_union {
            let (namespace, within) = (scope.namespace, scope.within.0.to_owned());
            self.unresolved.push(Unresolved { place, namespace, within, name: name.to_owned(), fault });
        }
    }

    /// The findings, and the errors among them that a campaign which is not loaded might explain.
    pub fn finish(mut self) -> (Findings, Vec<Unresolved>) {
        self.habits.assign(&mut self.findings);
        (self.findings, self.unresolved)
    }

    /// Each game mode has its own names.
    fn cause(&self, scope: Scope, name: &str) -> Cause {
        let mode = self.world.unit.mode.as_ref().map_or("", |mode| &mode.name);
        let owner = if let Namespace::Type(kind) = scope.namespace { kind.word() } else { scope.within.0 };
        let within = vec![Caseless(mode.to_owned()), Caseless(owner.to_owned())];
        Cause::Name { kind: scope.namespace.noun(), within, name: Caseless(name.to_owned()) }
    }
}

/// What follows the fault in the message.
fn reason(diagnosis: &Diagnosis, scope: Scope, name: &str) -> String {
    match diagnosis {
        Diagnosis::Forgotten(_) => "; a `.FORGET` has removed it".to_owned(),
        Diagnosis::Renamed(object) if object.category.eq_ignore_ascii_case(scope.within.0) => {
            format!("; the game mode's `migration.lst` renames it to {}", Quoted(object.key))
        }
        Diagnosis::Renamed(object) => format!(
            "; the game mode's `migration.lst` makes it {} in {}",
            Quoted(object.key),
            Quoted(object.category)
        ),
        Diagnosis::OtherCategory(object) => format!("; it exists, but in {}", Quoted(object.category)),
        Diagnosis::NameNotKey(object, 0) => {
            format!("; that is its name, and its key is {}", Quoted(object.key))
        }
        Diagnosis::NameNotKey(object, others) => {
            format!(
                "; that is the name of {} and {}, but not a key",
                Quoted(object.key),
                counted(*others, "other")
            )
        }
        Diagnosis::LacksPrefix(object, 0) => format!("; its key has a prefix: {}", Quoted(object.key)),
        Diagnosis::LacksPrefix(object, others) => {
            format!(
                "; it exists only with a prefix, in {} and {}",
                Quoted(object.key),
                counted(*others, "other key")
            )
        }
        Diagnosis::ExtraPrefix(object) => {
            format!("; it exists only without the prefix, as {}", Quoted(object.key))
        }
        Diagnosis::OnlyAType => "; it exists only as a TYPE of abilities".to_owned(),
        Diagnosis::OtherKind(namespace, _) => format!("; it exists only as {}", kind_of_thing(*namespace)),
        Diagnosis::Misspelt { meant, .. } if meant.trim() == name => {
            format!("; it is defined as {}, and PCGen keeps the blank", Quoted(meant))
        }
        Diagnosis::Misspelt { meant, slip: Slip::Marks(marks), .. } => {
            format!("; did you mean {}? (only {marks} differs)", Quoted(meant))
        }
        Diagnosis::Misspelt { meant, slip: Slip::Plural, .. } => {
            format!("; did you mean {}? (only a plural differs)", Quoted(meant))
        }
        Diagnosis::Misspelt { meant, .. } | Diagnosis::Resembles(meant) => {
            format!("; did you mean {}?", Quoted(meant))
        }
        Diagnosis::MisspeltDefinition { defined, place } => format!(
            "; its definition at {}:{} seems to be misspelt as {}",
            printable(place.source.file_name()),
            place.source.line_number(place.span.start),
            Quoted(defined)
        ),
        Diagnosis::Absent => String::new(),
    }
}

fn kind_of_thing(namespace: Namespace) -> String {
    match namespace {
        Namespace::Type(_) => "a TYPE".to_owned(),
        Namespace::Variable => "a variable that DEFINE makes".to_owned(),
        Namespace::DeclaredVariable => "a variable that a VARIABLE file declares".to_owned(),
        Namespace::Object(FileKind::Equipment) => "equipment".to_owned(),
        Namespace::Object(FileKind::Ability | FileKind::ArmorProf) => format!("an {}", namespace.noun()),
        _ => format!("a {}", namespace.noun()),
    }
}

/// Adds the other place, and a guess where there is only one and it changes no whole word of a name.
fn advise(diagnostic: &mut Diagnostic, diagnosis: Diagnosis, scope: Scope, name: &str) {
    let start = diagnostic.place.span.start;
    match diagnosis {
        Diagnosis::Renamed(object) if object.category.eq_ignore_ascii_case(scope.within.0) => {
            // One old key often became several, such as one for each class, and the file names only one of them.
            diagnostic.with_guess(Span::whole(name).shifted(start), object.key);
            diagnostic.with_related(object.place(), "defined here");
        }
        Diagnosis::NameNotKey(object, 0) => {
            diagnostic.with_guess(Span::whole(name).shifted(start), object.key);
            diagnostic.with_related(object.place(), "defined here");
        }
        Diagnosis::NameNotKey(object, _)
        | Diagnosis::Renamed(object)
        | Diagnosis::OtherCategory(object)
        | Diagnosis::LacksPrefix(object, _)
        | Diagnosis::ExtraPrefix(object) => {
            diagnostic.with_related(object.place(), "defined here");
        }
        Diagnosis::OtherKind(_, Some(place)) => {
            diagnostic.with_related(place, "defined here");
        }
        Diagnosis::Forgotten(object) => {
            if let Some(at) = object.lines.last() {
                diagnostic
                    .with_related(at.place(at.file.source.line_around(at.line.span.start)), "removed here");
            }
        }
        Diagnosis::OnlyAType => {
            diagnostic
                .with_help("declare it in an ABILITYCATEGORY file, or name the abilities' own category");
        }
        // A square bracket is left over from a prerequisite that was meant to be nested, and dropping it mends nothing.
        Diagnosis::Misspelt { written, meant, .. }
            if meant.trim() != written && !written.contains(['[', ']']) =>
        {
            diagnostic.with_guess(Span::whole(written).shifted(start), meant);
        }
        Diagnosis::MisspeltDefinition { place, .. } => {
            diagnostic
                .with_related(place, "defined here")
                .with_help("mend the definition, and whatever uses its spelling");
        }
        Diagnosis::Misspelt { .. }
        | Diagnosis::OtherKind(_, None)
        | Diagnosis::Resembles(_)
        | Diagnosis::Absent => {}
    }
}

/// Says which campaign defines each name, where one that is not loaded does.
pub(crate) fn name_suppliers(unresolved: &[Unresolved], everything: &World, findings: &mut Findings) {
    let supplier = |missing: &Unresolved| {
        let object =
            everything.symbols.object(Scope::within(missing.namespace, &missing.within), &missing.name)?;
        Some((
            (std::sync::Arc::as_ptr(&missing.place.source), missing.place.span),
            (missing.fault.clone(), &everything[object]),
        ))
    };
    let suppliers: HashMap<_, _> = unresolved.iter().filter_map(supplier).collect();
    for diagnostic in findings.iter_mut() {
        let Some((fault, object)) =
            suppliers.get(&(std::sync::Arc::as_ptr(&diagnostic.place.source), diagnostic.place.span))
        else {
            continue;
        };
        diagnostic.fix = None;
        diagnostic.related.clear();
        let book = object.listed().campaign().map_or("", |campaign| &campaign.key);
        diagnostic.message =
            format!("{fault}; it is defined in {}, which is not loaded", Quoted(book)).into();
        diagnostic.with_related(object.place(), "defined here");
    }
}
