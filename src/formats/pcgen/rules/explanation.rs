//! Why a name is missing, and how much that matters.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::diagnostic::suggest::{self, Difference, Speller};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::link::{AnyCase, Object, Scope, World, terms};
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

#[derive(Clone, Copy)]
enum Cause<'a> {
    Forgotten(&'a Object<'a>),
    /// It is the display name of an object with another key.
    NameNotKey(&'a Object<'a>),
    OtherCategory(&'a Object<'a>),
    /// It is used as a category, but is only a type of abilities.
    OnlyAType,
    /// With whether the two are so alike that one is almost surely a slip for the other.
    Near(&'a str, bool),
    Absent,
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
    pub unresolved: Vec<Unresolved>,
    spellers: HashMap<Scope<'a>, Speller<'a>>,
    causes: HashMap<(Scope<'a>, &'a str), Cause<'a>>,
    /// Objects by their names and keys, where looking up the key would not find them.
    elsewhere: [OnceCell<HashMap<AnyCase<'a>, Vec<&'a Object<'a>>>>; FileKind::ALL.len()],
}

impl<'a> Explainer<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self {
            world,
            findings: Findings::default(),
            unresolved: Vec::new(),
            spellers: HashMap::default(),
            causes: HashMap::default(),
            elsewhere: std::array::from_fn(|_| OnceCell::new()),
        }
    }

    /// `what` names the thing, as in "skill" or "skill to modify".
    pub fn report(&mut self, weight: Weight, scope: Scope<'a>, name: &'a str, what: &str, place: Place) {
        let cause = self.causes.get(&(scope, name)).copied().unwrap_or_else(|| self.diagnose(scope, name));
        self.causes.insert((scope, name), cause);
        let span = Span::whole(name).shifted(place.span.start);
        let is_sure = !matches!(cause, Cause::Absent | Cause::Near(_, false));
        let severity = match self.world.unit.may_lack(scope.namespace, &place.source.path) {
            true if is_sure => Severity::Warning,
            true => return,
            false if is_sure => weight.rule.severity,
            false => weight.when_absent,
        };
        let category = if matches!(scope.namespace, Namespace::Object(FileKind::Ability)) {
            format!(" in the category {}", Quoted(scope.within.0))
        } else {
            String::new()
        };
        let reason = match cause {
            Cause::Forgotten(_) => "; a `.FORGET` has removed it".to_owned(),
            Cause::NameNotKey(object) => format!("; that is its name, and its key is {}", Quoted(object.key)),
            Cause::OtherCategory(object) => format!("; it exists, but in {}", Quoted(object.category)),
            Cause::OnlyAType => "; it exists only as a TYPE of abilities".to_owned(),
            Cause::Near(near, _) if near.trim() == name => {
                format!("; it is defined as {}, and PCGen keeps the blank", Quoted(near))
            }
            Cause::Near(near, _) => format!("; did you mean {}?", Quoted(near)),
            Cause::Absent => String::new(),
        };
        let is_variable = matches!(scope.namespace, Namespace::Variable | Namespace::EquipmentVariable);
        let lead = if is_variable { "nothing defines the" } else { "unknown" };
        let fault = format!("{lead} {what} {}{category}", Quoted(name));
        let diagnostic =
            self.findings.add(weight.rule, place.clone(), format!("{fault}{reason}")).with_severity(severity);
        if severity == Severity::Error && !is_sure && !self.world.unit.is_union {
            let (namespace, within) = (scope.namespace, scope.within.0.to_owned());
            self.unresolved.push(Unresolved { place, namespace, within, name: name.to_owned(), fault });
        }
        match cause {
            Cause::NameNotKey(object) => _ = diagnostic.with_guess(span, object.key),
            // A suggestion for an ability may leave out its choice.
            Cause::Near(near, _) if name.contains('(') == near.contains('(') && near.trim() != name => {
                _ = diagnostic.with_guess(span, near)
            }
            _ => {}
        }
        match cause {
            Cause::NameNotKey(object) | Cause::OtherCategory(object) => {
                _ = diagnostic.with_related(object.place(), "defined here")
            }
            Cause::Forgotten(object) => {
                diagnostic.related.extend(object.lines.last().map(|at| {
                    (at.place(at.file.source.line_around(at.line.span.start)), "removed here".into())
                }))
            }
            Cause::OnlyAType => {
                _ = diagnostic
                    .with_help("declare it in an ABILITYCATEGORY file, or name the abilities' own category")
            }
            Cause::Near(..) | Cause::Absent => {}
        }
    }

    fn diagnose(&mut self, scope: Scope<'a>, name: &'a str) -> Cause<'a> {
        let names = &self.world.symbols;
        if let Namespace::Object(kind) = scope.namespace
            && let Some(cause) = self.find_elsewhere(kind, scope, name)
        {
            return cause;
        }
        if scope.namespace == Namespace::Category
            && names.contains(Scope::of(Namespace::Type(FileKind::Ability)), name)
        {
            return Cause::OnlyAType;
        }
        let key = name
            .rsplit_once(" (")
            .map(|(key, _)| key)
            .filter(|_| scope.namespace == Namespace::Object(FileKind::Ability));
        let speller = self
            .spellers
            .entry(scope)
            .or_insert_with(|| Speller::new(names.in_scope(scope).map(|symbol| symbol.name)));
        let suggest = |name| speller.suggest(name).filter(|near| names.contains(scope, near.name));
        let near = suggest(name).map(|near| (name, near)).or_else(|| Some((key?, suggest(key?)?)));
        match near {
            Some((written, near)) => Cause::Near(near.name, is_slip(written, near.name, near.difference)),
            None if scope.namespace == Namespace::Variable => terms()
                .find(|term| term.len() > 5 && suggest::is_near(name, term, 1))
                .map_or(Cause::Absent, |term| Cause::Near(term, true)),
            None => Cause::Absent,
        }
    }

    fn find_elsewhere(&self, kind: FileKind, scope: Scope<'a>, name: &'a str) -> Option<Cause<'a>> {
        let index = || {
            let mut index: HashMap<_, Vec<_>> = HashMap::default();
            for object in self.world.objects.iter().filter(|object| object.kind == kind) {
                let spellings = [Some(object.name), Some(object.key).filter(|&key| key != object.name)];
                spellings
                    .into_iter()
                    .flatten()
                    .for_each(|spelling| index.entry(AnyCase(spelling)).or_default().push(object));
            }
            index
        };
        let objects = self.elsewhere.get(kind as usize)?.get_or_init(index).get(&AnyCase(name))?;
        let cause = |&object: &&'a Object<'a>| match (
            AnyCase(object.key) == AnyCase(name),
            self.world.scope(kind, object.category) == scope,
        ) {
            (true, true) => Some((0, Cause::Forgotten(object))),
            (false, true) => Some((1, Cause::NameNotKey(object))),
            (true, false) => Some((2, Cause::OtherCategory(object))),
            (false, false) => None,
        };
        objects.iter().filter_map(cause).min_by_key(|(rank, _)| *rank).map(|(_, cause)| cause)
    }
}

/// Data is full of names that differ on purpose by a short word or a numeral, such as `Feat II` and
/// `Feat III`, `BonusSTR` and `BonusCON`, or `Dire Bat` and `Dire Rat`. A slip leaves those alone.
pub(crate) fn is_slip(written: &str, meant: &str, difference: Difference) -> bool {
    let Difference::Edits(edits) = difference else {
        return written.contains(['+', '-']) == meant.contains(['+', '-'])
            || !written.contains(|c: char| c.is_ascii_digit());
    };
    let (written, meant) = (words(written), words(meant));
    let mut changed = written.iter().zip(&meant).filter(|(a, b)| !a.eq_ignore_ascii_case(b));
    let is_within_a_long_word = |a: &str, b: &str| {
        a.len().max(b.len()) >= 5
            && a.len().min(b.len()) >= 3 + edits
            && a.bytes().zip(b.bytes()).take(edits).all(|(a, b)| a.eq_ignore_ascii_case(&b))
    };
    let is_numeral = |word: &&str| word.bytes().all(|byte| b"IVX".contains(&byte));
    if written.len() != meant.len() {
        return edits == 1 && !written.iter().chain(&meant).any(|word| word.len() == 1 || is_numeral(word));
    }
    changed.all(|(a, b)| is_within_a_long_word(a, b))
}

/// Split at punctuation, and where a capital follows a small letter.
fn words(name: &str) -> Vec<&str> {
    let pieces = name.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty());
    let split = |piece: &'_ str| {
        piece
            .as_bytes()
            .chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()))
            .map(<[u8]>::len)
            .collect::<Vec<_>>()
    };
    let mut words = Vec::new();
    for mut piece in pieces {
        for length in split(piece) {
            let (word, rest) = piece.split_at(length);
            words.push(word);
            piece = rest;
        }
    }
    words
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
        let book = object.listed().campaign().map_or("", |campaign| &campaign.key);
        diagnostic.message =
            format!("{fault}; it is defined in {}, which is not loaded", Quoted(book)).into();
        diagnostic.with_related(object.place(), "defined here");
    }
}
