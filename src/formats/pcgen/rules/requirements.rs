//! In a folder, a name that only a book supplies which its user does not require.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::diagnostic::{Cause, Findings, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::prerequisite::{Prerequisite, Subject, Test};
use crate::formats::pcgen::ir::{File, Head};
use crate::formats::pcgen::link::{AnyCase, LinkedFile, Resolution, SymbolId, World};
use crate::formats::pcgen::load::{Campaign, Entry};
use crate::source::Span;

pub(crate) const RULES: &[&Rule] = &[&UNREQUIRED_BOOK];

/// With more, the one fault is the missing requirement, and not each name.
const MOST_WARNINGS_IN_A_FILE: usize = 10;

/// Core rules, a book with a skill, and a book that uses the skill.
macro_rules! three_books {
    ($listing:literal) => {
        &[
            ("fen.pcc", "CAMPAIGN:Fen\nGAMEMODE:Fen\nSTAT:stats.lst\n"),
            ("stats.lst", "Brawn\tKEY:STR\n"),
            ("eels.pcc", "CAMPAIGN:Eels\nGAMEMODE:Fen\nPRECAMPAIGN:1,Fen\nSKILL:eels.lst\n"),
            ("eels.lst", "Eeling\n"),
            ("oars.pcc", concat!("CAMPAIGN:Oars\nGAMEMODE:Fen\n", $listing)),
            ("oars.lst", "Oar\tCSKILL:Eeling\n"),
        ]
    };
}

static UNREQUIRED_BOOK: Rule = Rule {
    name: "unrequired-book",
    severity: Severity::Warning,
    summary: "A book grants or edits something from a book that it does not require.",
    why: "It loads cleanly only for those who happen to select the other book too. Add a PRECAMPAIGN or a FORWARDREF, \
          or move the line to a file that is loaded on condition. This is found when a folder is checked; when the \
          PCC is named, the name is simply missing. In a file with more than ten, all but the first are notes.",
    bad: three_books!("PRECAMPAIGN:1,Fen\nEQUIPMENT:oars.lst\n"),
    good: three_books!("PRECAMPAIGN:1,Eels\nEQUIPMENT:oars.lst\n"),
};

/// A union's campaigns, by their positions.
struct Shelf<'a> {
    books: Vec<&'a Campaign>,
    /// By key, and by book type.
    answering: HashMap<(bool, AnyCase<'a>), Vec<usize>>,
    /// For each book, those that it includes or may require.
    brings: Vec<Vec<usize>>,
    listers: HashMap<*const File, Vec<(usize, &'a Entry)>>,
    /// The books with a FORWARDREF for each key.
    excusers: HashMap<AnyCase<'a>, Vec<usize>>,
    /// The files that define each key.
    definers: HashMap<SymbolId, SmallVec<[&'a File; 2]>>,
}

pub(crate) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    if !world.unit.is_union || !world.unit.has_core {
        return;
    }
    let shelf = Shelf::new(world);
    let mut edits: HashMap<*const LinkedFile, Vec<(Span, SymbolId)>> = HashMap::default();
    for (at, object) in world.edits.iter().filter(|(at, _)| at.file.is_asked) {
        // PCGen says nothing when it cannot find what to forget.
        if let Some(address) = at.line.head.address().filter(|_| !matches!(at.line.head, Head::Forget(_))) {
            edits.entry(std::ptr::from_ref(at.file)).or_default().push((address.key, world[*object].symbol));
        }
    }
    for file in
        world.files.iter().filter(|file| file.is_asked && !world.unit.incomplete.contains(&file.source.path))
    {
        let Some(at_hand) = shelf.loaded_with(file) else { continue };
        let mut needed = edits.remove(&std::ptr::from_ref(file)).unwrap_or_default();
        for (used, resolution) in file.uses.iter().zip(world.resolutions(file)) {
            if used.role == Role::Requires
                && let Resolution::Symbol(symbol, _) = *resolution
            {
                needed.push((used.span, symbol));
            }
        }
        let mut lacking = Vec::new();
        for (span, symbol) in needed {
            if let Some(suppliers) = shelf.absent_suppliers(world, symbol, &at_hand)
                && !shelf.is_excused(world.symbols[symbol].name, &at_hand)
                && !shelf.is_excused(file.text(span), &at_hand)
                && !file.field_at(span.start).is_some_and(|(line, _)| world.is_discarded(line))
            {
                lacking.push((span, symbol, suppliers));
            }
        }
        report(world, file, &lacking, findings);
    }
}

fn report(
    world: &World,
    file: &LinkedFile,
    lacking: &[(Span, SymbolId, Vec<&Campaign>)],
    findings: &mut Findings,
) {
    // Of several books that have a name, the one that was meant is likeliest to have the others too.
    let mut supplied: HashMap<&Path, usize> = HashMap::default();
    for book in lacking.iter().flat_map(|(.., suppliers)| suppliers) {
        *supplied.entry(book.path()).or_default() += 1;
    }
    for (index, (span, symbol, suppliers)) in lacking.iter().enumerate() {
        let Some(supplier) = suppliers.iter().rev().max_by_key(|book| supplied.get(book.path())) else {
            continue;
        };
        let symbol = &world.symbols[*symbol];
        let (noun, name, book) = (symbol.scope.namespace.noun(), Quoted(symbol.name), Quoted(&supplier.key));
        let message = format!("the {noun} {name} is in {book}, which this book does not require");
        let found = findings.add(&UNREQUIRED_BOOK, file.place(*span), message);
        found.cause = Some(Box::new(Cause::Habit(file.source.path.clone(), supplier.key.clone())));
        if lacking.len() <= MOST_WARNINGS_IN_A_FILE {
            continue;
        }
        if index == 0 {
            found.with_note(format!("this file has {} more, which are notes", lacking.len() - 1));
        } else {
            found.with_severity(Severity::Note);
        }
    }
}

impl<'a> Shelf<'a> {
    fn new(world: &'a World<'a>) -> Self {
        let mut shelf = Self {
            books: world.unit.parts.iter().map(|part| &**part).collect(),
            answering: HashMap::default(),
            brings: Vec::new(),
            listers: HashMap::default(),
            excusers: HashMap::default(),
            definers: HashMap::default(),
        };
        let files: HashMap<&Path, &File> =
            world.files.iter().map(|file| (file.source.path.as_path(), &*file.file)).collect();
        let positions: HashMap<&Path, usize> = shelf.books.iter().map(|book| book.path()).zip(0..).collect();
        for (position, &book) in shelf.books.iter().enumerate() {
            shelf.answering.entry((false, AnyCase(&book.key))).or_default().push(position);
            for book_type in &book.book_types {
                shelf.answering.entry((true, AnyCase(book_type))).or_default().push(position);
            }
            for used in book.file.uses.iter().filter(|used| used.namespace == Namespace::Forward) {
                shelf.excusers.entry(AnyCase(book.file.text(used.span))).or_default().push(position);
            }
            for entry in &book.entries {
                if let Some(&file) = entry.path.as_deref().and_then(|path| files.get(path)) {
                    shelf.listers.entry(std::ptr::from_ref(file)).or_default().push((position, entry));
                }
            }
        }
        for book in &shelf.books {
            let mut brought = shelf.named_by(&book.requirements);
            brought.extend(book.entries.iter().filter_map(|entry| positions.get(entry.path.as_deref()?)));
            shelf.brings.push(brought);
        }
        for object in &world.objects {
            shelf.definers.entry(object.symbol).or_default().push(&object.origin.file.file);
        }
        shelf
    }

    fn is_excused(&self, name: &'a str, at_hand: &HashSet<usize>) -> bool {
        self.excusers.get(&AnyCase(name)).is_some_and(|books| books.iter().any(|book| at_hand.contains(book)))
    }

    /// Every book that could help to meet these conditions.
    fn named_by(&self, conditions: &'a [Prerequisite]) -> Vec<usize> {
        let mut named = Vec::new();
        for condition in conditions.iter().filter(|condition| !condition.is_negated) {
            if let Test::Combination(combination) = &condition.test {
                named.extend(self.named_by(&combination.of));
            }
            for item in condition.items() {
                if let Subject::Campaign(test) = item.subject() {
                    let key = (test.meaning.is_book_type, AnyCase(&test.meaning.value));
                    named.extend(self.answering.get(&key).into_iter().flatten());
                }
            }
        }
        named
    }

    /// The books that may be loaded on account of the file. `None` if its book does not say what it needs.
    fn loaded_with(&self, file: &File) -> Option<HashSet<usize>> {
        let mut waiting = Vec::new();
        for &(position, entry) in self.listers.get(&std::ptr::from_ref(file))? {
            if self.named_by(&self.books.get(position)?.requirements).is_empty() {
                return None;
            }
            waiting.push(position);
            waiting.extend(self.named_by(&entry.conditions));
        }
        let mut loaded = HashSet::default();
        while let Some(position) = waiting.pop() {
            if loaded.insert(position) {
                waiting.extend(self.brings.get(position)?);
            }
        }
        let mut entries =
            loaded.iter().filter_map(|&position| self.books.get(position)).flat_map(|book| &book.entries);
        // A file that is missing might define anything.
        let is_whole = entries.clone().all(|entry| entry.path.is_some());
        let has_core = entries.any(|entry| entry.kind == FileKind::Stat);
        (is_whole && has_core).then_some(loaded)
    }

    /// The books that define the symbol, if none of those at hand does.
    fn absent_suppliers(
        &self,
        world: &World,
        symbol: SymbolId,
        at_hand: &HashSet<usize>,
    ) -> Option<Vec<&'a Campaign>> {
        let declared = &world.symbols[symbol];
        let declarer;
        let definers = match (self.definers.get(&symbol), declared.declared_at) {
            (Some(definers), None) => definers.as_slice(),
            (None, Some((file, _))) if declared.declarations == 1 && declared.object.is_none() => {
                declarer = [file];
                &declarer
            }
            _ => return None,
        };
        let mut suppliers = Vec::new();
        for &file in definers {
            for (position, _) in self.listers.get(&std::ptr::from_ref(file))? {
                if at_hand.contains(position) {
                    return None;
                }
                suppliers.extend(self.books.get(*position));
            }
        }
        Some(suppliers)
    }
}
