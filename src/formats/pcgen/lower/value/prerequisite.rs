//! Prerequisites.

use super::read::{Read, Reader, after, refuse, refuse_missing};
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::formula::Operand;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Label, Name, Namespace, Role};
use crate::formats::pcgen::ir::prerequisite::{
    Bound, Combination, Comparisons, Count, EqvarList, EqvarOperands, Fact, FactTest, Item, ItemList, Pair,
    Prerequisite, SkillTerm, Subject, Test,
};
use crate::formats::pcgen::ir::tags::prerequisites::{Form, Items, WithoutBounds};
use crate::formats::pcgen::ir::tags::shape::{BALANCED_COMMAS, Complaint, Cut, Shape, starts_in_any_case};
use crate::formats::pcgen::ir::tags::{self, checks};
use crate::formats::pcgen::rules::values::{BAD_VALUE, SUSPECT_VALUE};
use crate::formats::pcgen::syntax::formula::Language;
use crate::formats::pcgen::syntax::{brackets, prerequisite as syntax};
use crate::source::Span;

impl Reader<'_> {
    /// A whole `PRExxx:value` inside another value.
    pub(super) fn prerequisite(&mut self, span: Span) -> Read<Prerequisite> {
        let (name, value) = self.split_at_colon(span, "prerequisite")?;
        self.deeper(span, |reader| reader.prerequisite_named(name, value))
    }

    pub(super) fn prerequisite_named(&mut self, name: Span, value: Span) -> Read<Prerequisite> {
        let written = name.of(self.text);
        // A kit step takes every prerequisite, and little else.
        let unknown = |reader: &Self| reader.refuse_tag(name, "prerequisite", Context::KitAlign);
        let Some(spelling) = tags::prerequisite(written) else { return unknown(self) };
        let Some(row) = tags::rows(spelling.id).first() else { return unknown(self) };
        let Shape::Test(form) = *row.shape.unwrapped() else { return unknown(self) };

        let is_unwaivable = value.of(self.text).starts_with("Q:");
        let body = if is_unwaivable { after(value, 2) } else { value };
        if let Shape::Deprecated(deprecation, _) = row.shape {
            self.deprecate(deprecation, body);
        }
        let outer = (std::mem::take(&mut self.within), self.is_in_prerequisite);
        self.is_in_prerequisite = true;
        let test = self.test(form, body)?;
        (self.within, self.is_in_prerequisite) = outer;
        Ok(Prerequisite {
            name: written.into(),
            tag: spelling.id,
            is_negated: spelling.is_negated,
            comparison: spelling.comparison,
            is_unwaivable,
            test,
            span: name.to(value),
        })
    }

    fn test(&mut self, form: Form, span: Span) -> Read<Test> {
        let text = span.of(self.text);
        match form {
            Form::List(check, items) => {
                self.apply(check(text), span)?;
                self.item_list(items, span)
            }
            Form::Combination => self.combination(span),
            Form::Comparisons => self.comparisons(span),
            Form::Eqvar => self.eqvar_operands(span),
            Form::ItemTraits => {
                self.apply(checks::count_can_be_met(text), span)?;
                self.loose_list(span, Self::item_trait_subject)
            }
            Form::Reductions => self.loose_list(span, |reader, item| {
                reader.apply(checks::reduction(item.of(reader.text)), item)?;
                Ok(Subject::Word(item.of(reader.text).into()))
            }),
            Form::Stats if checks::is_plain_stat_list(text) => self.stats(span),
            Form::Stats => {
                self.apply(checks::odd_stat_list(text), span)?;
                Ok(Test::One(self.word(span)?))
            }
            Form::Facts => self.facts(span),
            Form::SkillTotal => {
                self.apply(checks::no_count(text), span)?;
                Ok(Test::SkillTotal(self.each_item(span, Self::skill_term)?))
            }
            Form::Alignments => {
                self.apply(checks::no_count(text), span)?;
                Ok(Test::AnyOf(self.each_item(span, Self::alignment)?))
            }
            Form::Spellcasting => Ok(Test::AnyOf(self.each_item(span, |reader, item| {
                reader.apply(checks::spellcasting(item.of(reader.text)), item)?;
                Ok(Subject::Word(item.of(reader.text).into()))
            })?)),
            Form::Bounds(without) => self.bounds(without, span),
            Form::Size if text.len() == 1 => {
                Ok(Test::One(self.name(span, Namespace::Object(FileKind::Size), Role::Requires)?))
            }
            Form::Size => {
                self.apply(checks::size_letter(text), span)?;
                Ok(Test::One(self.word(span)?))
            }
            Form::Integer => Ok(Test::Number(self.integer(span)?)),
            Form::LenientInteger => match text.parse() {
                Ok(number) => Ok(Test::Number(number)),
                Err(_) => self.never_compared(span),
            },
            Form::Text => Ok(Test::One(Name::new(span, self.text))),
            Form::Single | Form::Region | Form::Gender => self.single(form, span),
        }
    }

    fn single(&mut self, form: Form, span: Span) -> Read<Test> {
        let text = span.of(self.text);
        match (checks::no_count(text), form) {
            (Some(complaint), _) => self.apply(Some(complaint), span)?,
            (None, Form::Gender) => self.apply(checks::gender(text), span)?,
            (None, Form::Region) => {
                self.note_inside(span, checks::literal(text, Namespace::Label(Label::Region)), Role::Tests);
            }
            (None, _) => {}
        }
        Ok(Test::One(Name::new(span, self.text)))
    }

    fn never_compared(&mut self, span: Span) -> Read<Test> {
        self.apply(checks::never_compared(span.of(self.text)), span)?;
        Ok(Test::One(Name::new(span, self.text)))
    }

    /// The count and the items of a list that may have no stray comma.
    fn strict_list(&mut self, span: Span) -> Read<(i32, Vec<syntax::Item>)> {
        let mut items = syntax::list(self.text, span);
        if items.iter().any(|item| item.span.is_empty()) {
            self.apply(checks::no_stray_comma(span.of(self.text)), span)?;
        }
        let count = self.integer(items.first().map_or(span, |count| count.span))?;
        items.remove(0);
        Ok((count, items))
    }

    fn item_list(&mut self, kind: Items, span: Span) -> Read<Test> {
        let (count, written) = self.strict_list(span)?;
        if written.is_empty() {
            return refuse_missing(span, "items", &Form::List(checks::list, kind).outline());
        }
        let mut items = Vec::with_capacity(written.len());
        for item in written {
            items.push(self.item(kind, item)?);
        }
        Ok(Test::Items(ItemList { count, items }))
    }

    /// Only a final `=integer` is a minimum.
    fn item(&mut self, kind: Items, syntax::Item { span, last_equals }: syntax::Item) -> Read<Item> {
        let text = span.of(self.text);
        if text == "CHECKMULT" {
            return Ok(Item::Plain(Subject::CheckMultiples));
        }
        if let Some(equals) = last_equals
            && !text.starts_with("EQVAR=")
            && let Ok(minimum) = Span::new(equals + 1, span.end).of(self.text).parse()
        {
            let subject = Span::new(span.start, equals);
            let item =
                if subject.is_empty() { Subject::Word("".into()) } else { self.subject(kind, subject)? };
            return Ok(Item::AtLeast { item, minimum });
        }
        Ok(Item::Plain(self.subject(kind, span)?))
    }

    /// Reads each item of a list whose empty items PCGen skips.
    fn each_item<T>(&mut self, span: Span, read: impl Fn(&mut Self, Span) -> Read<T>) -> Read<Vec<T>> {
        let mut all = Vec::new();
        for item in syntax::list(self.text, span) {
            if !item.span.is_empty() {
                all.push(read(self, item.span)?);
            }
        }
        Ok(all)
    }

    fn loose_list(&mut self, span: Span, read: impl Fn(&mut Self, Span) -> Read<Subject>) -> Read<Test> {
        let Some(count) = syntax::list(self.text, span).into_iter().find(|item| !item.span.is_empty()) else {
            return refuse_missing(span, "count", &Form::ItemTraits.outline());
        };
        let rest = Span::new(count.span.end, span.end);
        let count = self.integer(count.span)?;
        let items = self.each_item(rest, |reader, item| Ok(Item::Plain(read(reader, item)?)))?;
        Ok(Test::Items(ItemList { count, items }))
    }

    fn stats(&mut self, span: Span) -> Read<Test> {
        self.apply(checks::count_can_be_met(span.of(self.text)), span)?;
        let (count, written) = self.strict_list(span)?;
        let mut items = Vec::new();
        for item in written {
            items.push(self.item(Items::Keys(Namespace::Object(FileKind::Stat)), item)?);
        }
        Ok(Test::Items(ItemList { count, items }))
    }

    fn alignment(&mut self, span: Span) -> Read<Subject> {
        let text = span.of(self.text);
        if text.eq_ignore_ascii_case("Deity") || checks::is_number(text) {
            return Ok(Subject::Word(text.into()));
        }
        Ok(Subject::Key(self.name(span, Namespace::Object(FileKind::Alignment), Role::Tests)?))
    }

    fn facts(&mut self, span: Span) -> Read<Test> {
        self.apply(checks::facts(span.of(self.text)), span)?;
        let (count, written) = self.strict_list(span)?;
        let Some((on, written)) = written.split_first() else {
            return refuse_missing(span, "on", &Form::Facts.outline());
        };
        let mut facts = Vec::new();
        for item in written {
            let text = item.span.of(self.text);
            let (name, value) =
                text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
            let fact = self.word(Span::whole(name).shifted(item.span.start))?;
            let Some(value) = value else { return refuse_missing(item.span, "value", "fact=value") };
            self.note(fact.span, Namespace::Fact, Role::Tests);
            facts.push(Fact { fact, value: value.into() });
        }
        Ok(Test::Facts(FactTest { count, on: on.span.of(self.text).into(), facts }))
    }

    fn skill_term(&mut self, span: Span) -> Read<SkillTerm> {
        let parts = self.cut(Cut::Loose(b'='), span)?;
        let Some((&skill, rest)) = parts.split_first() else {
            return refuse_missing(span, "item", "skill[=total]");
        };
        let item = self.subject(Items::Objects(FileKind::Skill), skill)?;
        let total = rest.first().map(|&total| self.integer(total)).transpose()?;
        let ignored = rest.iter().skip(1).map(|part| part.of(self.text).into()).collect();
        Ok(SkillTerm { item, total, ignored })
    }

    fn bounds(&mut self, without: WithoutBounds, span: Span) -> Read<Test> {
        if !checks::names_a_bound(span.of(self.text)) {
            match without {
                WithoutBounds::Read => {}
                WithoutBounds::Refused => return refuse(span, "expected `MIN=` or `MAX=` and a number"),
                WithoutBounds::Doubted => return self.never_compared(span),
                WithoutBounds::Taken => return Ok(Test::One(self.word(span)?)),
            }
        }
        Ok(Test::Bounds(self.each_item(span, Self::bound)?))
    }

    fn bound(&mut self, span: Span) -> Read<Bound> {
        const OUTLINE: &str = "bound=value";
        let parts = self.cut(Cut::Loose(b'='), span)?;
        let Some(&name) = parts.first() else { return refuse_missing(span, "bound", OUTLINE) };
        self.apply(checks::bound_name(name.of(self.text)), name)?;
        let Some(&value) = parts.get(1) else { return refuse_missing(span, "value", OUTLINE) };
        let value = self.integer(value)?;
        match parts.get(2) {
            Some(&extra) => self.refuse_extra(extra, b'=', OUTLINE),
            None => Ok(Bound { bound: name.of(self.text).into(), value }),
        }
    }

    fn comparisons(&mut self, span: Span) -> Read<Test> {
        let operands = self.cut(BALANCED_COMMAS, span)?;
        let (pairs, odd) = operands.as_chunks();
        let mut comparisons = Vec::with_capacity(pairs.len());
        for &[left, right] in pairs {
            comparisons.push(Pair { left: self.compared(left)?, right: self.compared(right)? });
        }
        if !odd.is_empty() {
            return refuse_missing(span, "right", &Form::Comparisons.outline());
        }
        Ok(Test::Comparisons(Comparisons { comparisons }))
    }

    fn compared(&mut self, span: Span) -> Read<Operand> {
        if span.is_empty() {
            self.apply(checks::never_compared(""), span)?;
            return Ok(Operand::Missing("".into()));
        }
        Ok(Operand::Formula(self.formula(span, Language::Old)?))
    }

    /// The proposal specifies `name,formula`, and its examples use a count and comparisons.
    fn eqvar_operands(&mut self, span: Span) -> Read<Test> {
        let parts = self.cut(BALANCED_COMMAS, span)?;
        let (&first, rest) = parts.split_first().unwrap_or((&span, &[]));
        if first.of(self.text).starts_with(|first: char| first.is_ascii_digit()) {
            let count = self.integer(first)?;
            if rest.is_empty() {
                return refuse_missing(span, "comparisons", "count,equipment-variable,…");
            }
            let mut comparisons = Vec::new();
            for &part in rest {
                let test = self.eqvar_test(part, Role::Mentions);
                match test {
                    Ok(test) if test.bound.is_some() => comparisons.push(test),
                    _ => {
                        let found = Quoted(part.of(self.text));
                        return refuse(
                            part,
                            format!("expected a comparison such as `Speed>=120`, found {found}"),
                        );
                    }
                }
            }
            return Ok(Test::Eqvars(EqvarList { count, comparisons }));
        }
        let variable = self.name(first, Namespace::EquipmentVariable, Role::Mentions)?;
        let Some(&formula) = rest.first() else {
            return refuse_missing(span, "formula", &Form::Eqvar.outline());
        };
        let formula = self.formula(formula, Language::Old)?;
        match rest.get(1) {
            Some(&extra) => self.refuse_extra(extra, b',', &Form::Eqvar.outline()),
            None => Ok(Test::Eqvar(EqvarOperands { variable, formula })),
        }
    }

    fn combination(&mut self, span: Span) -> Read<Test> {
        let text = span.of(self.text);
        let parsed = match syntax::combination(text) {
            Ok(parsed) => parsed,
            Err(mismatch) => {
                let complaint = Complaint::new(&BAD_VALUE, mismatch.span, mismatch.describe(text));
                return self.irregular_combination(span, complaint);
            }
        };
        let mut members = Vec::with_capacity(parsed.members.len());
        for member in &parsed.members {
            members.push(self.prerequisite(member.shifted(span.start))?);
        }
        let written = parsed.count.of(text);
        let Ok(count) = written.parse::<i32>() else {
            self.apply(checks::never_compared(written), span)?;
            return Ok(Test::Combination(Combination { count: Count::Text(written.into()), of: members }));
        };
        // These can each count more than once.
        const REPEATING: [&str; 5] =
            ["CHECKMULT", "PREABILITY:1", "PRESPELLTYPE", "PRELANG", "PREWEAPONPROF"];
        if count > members.len() as i32 && !REPEATING.iter().any(|word| text.contains(word)) {
            self.apply(checks::unmeetable(count as usize, members.len(), parsed.count), span)?;
        }
        Ok(Test::Combination(Combination { count: Count::Number(count), of: members }))
    }

    /// PCGen takes the text before the first comma for the count, whatever it is, and does not mind what
    /// follows a closing bracket.
    fn irregular_combination(&mut self, span: Span, complaint: Complaint) -> Read<Test> {
        let text = span.of(self.text);
        if text.matches('[').count() != text.matches(']').count()
            && let Err(bracket) = brackets::separators(text, b',')
        {
            self.apply(Some(checks::unbalanced(text, bracket)), span)?;
        }
        let members = text.split_once(',').map_or(text, |(_, members)| members);
        let is_taken = brackets::separators(&members.replace(['(', ')'], "_"), b',').is_ok()
            && checks::no_stray_comma(members).is_none()
            && starts_in_any_case(members.trim_start_matches(['[', '!']), "PRE");
        let rule = if is_taken { &SUSPECT_VALUE } else { &BAD_VALUE };
        self.apply(Some(Complaint { rule, ..complaint }), span)?;
        Ok(Test::Unparsed { unparsed: text.into() })
    }
}
