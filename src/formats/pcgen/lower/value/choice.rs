//! CHOOSE.

use std::ops::RangeInclusive;

use super::read::{Read, Reader, after, refuse, refuse_missing};
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::choice::{Alternative, Among, Chooser, Criterion, Limits, Options, Selection};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Name, Namespace, Role, Use};
use crate::formats::pcgen::ir::tags::checks;
use crate::formats::pcgen::ir::tags::choose::{ChoiceKind, Offer};
use crate::formats::pcgen::ir::tags::shape::{BALANCED_BARS, BARS, DOTS, Deprecation};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::syntax::choice as syntax;
use crate::formats::pcgen::syntax::formula::Language;
use crate::source::Span;

const LIMIT: &str = "NUMCHOICES=";

/// A qualifier's own list cannot have another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Outer,
    Inner,
}

impl Reader<'_> {
    pub(super) fn chooser(&mut self, kinds: &'static [ChoiceKind], mut span: Span) -> Read<Chooser> {
        if let Some(chooser) = self.titled_range(span)? {
            return Ok(chooser);
        }
        let mut limit = None;
        if span.of(self.text).starts_with(LIMIT) {
            let (first, rest) = self.split_at_bar(span);
            limit = Some(self.formula(after(first, LIMIT.len()), Language::Old)?);
            let Some(rest) = rest else {
                return refuse_missing(span, "choice", "NUMCHOICES=formula|KIND|…");
            };
            span = rest;
        }
        let (name, rest) = self.split_at_bar(span);
        let written = name.of(self.text);
        let Some(kind) = ChoiceKind::find(kinds, written, self.context) else {
            let legal = kinds.iter().filter(|kind| kind.is_legal_in(self.context));
            return self.refuse_kind(name, legal.map(|kind| kind.name).collect());
        };
        let options = match (rest, kind.offer) {
            (None, _) if kind.may_stand_alone => Options::None,
            (_, Offer::Nothing) => return refuse(span, format!("nothing may follow {}", Quoted(written))),
            (Some(rest), _) if !rest.is_empty() => self.options(kind, rest)?,
            _ => return self.refuse_bare_kind(name, span, &kind.offer.outline()),
        };
        Ok(Chooser { limit, kind: written.into(), options })
    }

    /// `Gadget Slots|MIN=1|MAX=10`, as the EQVAR proposal writes a choice of number.
    fn titled_range(&mut self, span: Span) -> Read<Option<Chooser>> {
        const KINDS: [&str; 3] = ["NUMBER", "SKILLBONUS", "STATBONUS"];
        let text = span.of(self.text);
        if !text.contains("|MIN=") {
            return Ok(None);
        }
        let Ok(&[title, lowest, highest]) = self.cut(BALANCED_BARS, span).as_deref() else { return Ok(None) };
        let title = title.of(self.text);
        let is_title =
            title.contains(char::is_lowercase) && !KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(title));
        if !is_title
            || !lowest.of(self.text).starts_with("MIN=")
            || !highest.of(self.text).starts_with("MAX=")
        {
            return Ok(None);
        }
        self.apply(checks::number_range(text), span)?;
        self.has_eqvars = true;
        let range =
            self.integer(after(lowest, "MIN=".len()))?..=self.integer(after(highest, "MAX=".len()))?;
        Ok(Some(Chooser { limit: None, kind: title.into(), options: Options::TitledRange(range) }))
    }

    fn options(&mut self, kind: &ChoiceKind, span: Span) -> Read<Options> {
        if let Some(deprecation) = kind.deprecation {
            self.deprecate(deprecation, span);
        }
        let (mut category, mut items) = (None, span);
        let of = match kind.offer {
            Offer::Nothing => return Ok(Options::None),
            Offer::Listed(shape) => {
                let value = self.read(&shape, span)?;
                return Ok(Options::Listed { range: range_in(&value), value });
            }
            Offer::Objects(of) => Some(of),
            Offer::Keys(of) => of,
            Offer::Abilities => {
                let (name, rest) = self.split_at_bar(span);
                category = Some(self.name(name, Namespace::Category, Role::Requires)?);
                let Some(rest) = rest else {
                    return refuse_missing(span, "abilities", &kind.offer.outline());
                };
                items = rest;
                Some(FileKind::Ability)
            }
        };
        self.apply(checks::no_stray_bar(items.of(self.text)), items)?;
        let mut title = None;
        if let Some((before, last)) = items.of(self.text).rsplit_once('|')
            && last.starts_with("TITLE=")
        {
            title = Some(after(items, before.len() + "|TITLE=".len()));
            items = Span::whole(before).shifted(items.start);
        }
        let any_of = match kind.offer {
            Offer::Keys(_) => self.keys(of, items)?,
            _ => self.any_of(of, items, Depth::Outer)?,
        };
        let title = title.map(|title| self.word(title)).transpose()?.map(|title| title.text);
        Ok(Options::Objects { of, category, selection: Selection { any_of, title } })
    }

    fn keys(&mut self, of: Option<FileKind>, span: Span) -> Read<Vec<Alternative>> {
        self.apply(checks::no_repeated_item(span.of(self.text)), span)?;
        let parts = self.cut(BARS, span)?;
        let mut any_of = Vec::new();
        for &part in &parts {
            if part.of(self.text) == "ALL" && parts.len() > 1 {
                return refuse(part, "`ALL` cannot be combined with other items");
            }
            any_of.push(Alternative::One(self.primitive(of, part)?));
        }
        Ok(any_of)
    }

    fn any_of(&mut self, of: Option<FileKind>, span: Span, depth: Depth) -> Read<Vec<Alternative>> {
        let parsed = self.balanced(syntax::selection(span.of(self.text)), span)?;
        let mut any_of = Vec::new();
        for joined in &parsed {
            let mut all_of = Vec::new();
            for criterion in joined {
                let criterion = criterion.shifted(span.start);
                self.check_company(criterion.span, parsed.len(), joined.len())?;
                all_of.push(match criterion.bracket {
                    Some(bracket)
                        if depth == Depth::Outer && checks::is_qualified(criterion.span.of(self.text)) =>
                    {
                        self.qualified(of, criterion.span, bracket)?
                    }
                    _ => self.primitive(of, criterion.span)?,
                });
            }
            any_of.push(Alternative::AllOf(all_of));
        }
        Ok(any_of)
    }

    /// `ALL` must stand alone, and a comma cannot narrow down a single key.
    fn check_company(&self, span: Span, alternatives: usize, joined: usize) -> Read<()> {
        let text = span.of(self.text);
        if matches!(text, "ALL" | "ANY") && alternatives * joined > 1 {
            return refuse(span, format!("`{text}` cannot be combined with other items"));
        }
        let is_key = !text.is_empty()
            && !text.contains(['=', '[', '%'])
            && !text.trim_start_matches('!').starts_with("TYPE.")
            && !checks::is_choice_word(text);
        if is_key && joined > 1 {
            return refuse(
                span,
                format!("a comma means \"and\", so it cannot join the key {}; use `|`", Quoted(text)),
            );
        }
        Ok(())
    }

    fn qualified(&mut self, of: Option<FileKind>, span: Span, bracket: u32) -> Read<Criterion> {
        let qualifier = Span::new(span.start, bracket).of(self.text);
        let inside = self.up_to_closing_bracket(Span::new(bracket + 1, span.end))?;
        if qualifier == "EQUIPMENT" {
            let items = self.any_of(Some(FileKind::Equipment), inside, Depth::Inner)?;
            return Ok(Criterion::ForEquipment(Among { items }));
        }
        let items = self.any_of(of, inside, Depth::Inner)?;
        Ok(Criterion::Qualified { qualifier: qualifier.into(), among: Among { items } })
    }

    fn up_to_closing_bracket(&self, span: Span) -> Read<Span> {
        if !span.of(self.text).ends_with(']') {
            return self.expected("`]` at the end", span);
        }
        Ok(Span::new(span.start, span.end - 1))
    }

    /// A test that takes no inner list of objects, such as `TYPE=Craft`, `WIELD=Light` or a key.
    fn primitive(&mut self, of: Option<FileKind>, span: Span) -> Read<Criterion> {
        let text = span.of(self.text);
        if text.starts_with("TYPE=") || text.starts_with("TYPE.") {
            return Ok(Criterion::Type(self.chosen_types(of, after(span, "TYPE=".len()))?));
        }
        if text.starts_with("!TYPE=") || text.starts_with("!TYPE.") {
            return Ok(Criterion::NotType(self.chosen_types(of, after(span, "!TYPE=".len()))?));
        }
        if let Some((test, _)) = text.split_once('[').or_else(|| text.split_once('=')) {
            self.apply(checks::choice_test(text), span)?;
            let test = self.word(Span::whole(test).shifted(span.start))?;
            let rest = after(span, test.len() + 1);
            match (&*test, of) {
                ("FEAT", _) if !text.contains('[') => self.deprecate(Deprecation::FeatOption, span),
                ("CLASS" | "DOMAIN", Some(FileKind::Spell)) => {
                    self.deprecate(Deprecation::SpellListOption, span)
                }
                _ => {}
            }
            if !text.contains('[') {
                self.note_inside(span, checks::chosen_by(text), Role::Mentions);
                return Ok(Criterion::Test { test: test.text, value: self.word(rest)?.text });
            }
            self.note_inside(test.span, checks::chosen_by(test.span.of(self.text)), Role::Mentions);
            let inside = self.up_to_closing_bracket(rest)?;
            if let Some(category) = self.argument(test.span, "ABILITY") {
                let namespace = Namespace::Object(FileKind::Ability);
                self.uses.push(Use { span: inside, within: category, namespace, role: Role::Mentions });
            }
            let text = self.word(inside)?.text;
            return Ok(Criterion::Limited { test: test.text, within: Limits { text } });
        }
        if checks::is_choice_word(text) {
            return Ok(Criterion::Key(Name::new(span, self.text)));
        }
        if let Some(prefix) = text.strip_suffix('%') {
            return Ok(Criterion::Prefix(prefix.into()));
        }
        let Some(kind) = of else {
            self.apply(checks::key_spelling(text), span)?;
            return Ok(Criterion::Key(self.word(span)?));
        };
        Ok(Criterion::Key(self.name(span, Namespace::Object(kind), Role::Requires)?))
    }

    fn chosen_types(&mut self, of: Option<FileKind>, span: Span) -> Read<Vec<Name>> {
        let mut types = Vec::new();
        for part in self.cut(DOTS, span)? {
            self.apply(checks::one_type(part.of(self.text)), part)?;
            types.push(self.word(part)?);
            if let Some(kind) = of {
                self.note(part, Namespace::Type(kind), Role::Mentions);
            }
        }
        Ok(types)
    }
}

/// The bounds among a chooser's numbers, or those of the old `NUMBER` kind, which the table keeps as text.
fn range_in(options: &Value) -> Option<RangeInclusive<i32>> {
    let bound = |key| match options.member(key) {
        Some(old) => old.member("value")?.text()?.parse().ok(),
        None => options.items().iter().find_map(|item| item.member(key)?.integer()),
    };
    Some(bound("min")?..=bound("max")?)
}
