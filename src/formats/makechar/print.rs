//! Records as text, in canonical layout.

use std::sync::Arc;

use super::ir::*;
use super::{lower, syntax};
use crate::diagnostic::Findings;
use crate::ir::layout::Pieces;
use crate::ir::{Parsed, ReadRecord, TextSyntax};
use crate::source::{Encoding, EndMark, Source, Span, TextPolicy};

pub(super) const DOS_TEXT: TextPolicy =
    TextPolicy { native: Encoding::Cp437, code_page: Encoding::Cp437, end_mark: EndMark::Stops };
pub(super) const HEADER: &str = "GURPS data file (this MUST be the first line!)";
const NEXT_FIELD: &str = "; ";

pub(super) struct DataSyntax;

impl TextSyntax for DataSyntax {
    type Record = DataRecord;

    fn policy(&self) -> TextPolicy {
        DOS_TEXT
    }

    fn line_end(&self) -> &'static str {
        "\r\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<DataRecord>> {
        lower::lower_data(source, &mut Findings::default()).records
    }

    fn print<'a>(&self, record: &'a DataRecord, out: &mut Pieces<'a>) {
        match record {
            DataRecord::Header => out.mark(HEADER),
            DataRecord::Blank => out,
            DataRecord::Comment { text } => out.mark("* ").text(&**text),
            DataRecord::Remark { text } => out.mark("# ").text(&**text),
            DataRecord::Title { text } => out.mark("title ").text(&**text),
            DataRecord::Type { name } => out.mark("type ").text(&**name),
            DataRecord::Category(category) => out.mark(" category ").text(&*category.name),
            DataRecord::Unparsed { text } => out.text(&**text),
            DataRecord::Entry(entry) => print_entry(entry, out),
        };
    }

    fn is_verbatim(&self, record: &DataRecord) -> bool {
        matches!(
            record,
            DataRecord::Header
                | DataRecord::Comment { .. }
                | DataRecord::Remark { .. }
                | DataRecord::Unparsed { .. }
        )
    }

    fn continuations(&self, text: &str, span: Span) -> Vec<Span> {
        syntax::data::continuations(text, span)
    }
}

/// An entry on one line, without its indentation.
pub(super) fn canonical_line(entry: &Entry) -> String {
    let mut pieces = Pieces::default();
    print_entry(entry, &mut pieces);
    pieces.canonical().trim().to_owned()
}

/// Each field that is not empty, under its name.
pub(super) fn describe(entry: &Entry) -> Vec<String> {
    let mut lines = Vec::new();
    for &field in entry.kind().fields().iter().skip(1) {
        let mut pieces = Pieces::default();
        print_field(entry, field, &mut pieces);
        let text = pieces.canonical();
        if !text.trim().is_empty() {
            lines.push(format!("{}: {}", field.label(), text.trim()));
        }
    }
    lines
}

fn print_entry<'a, 'p>(entry: &'a Entry, out: &'p mut Pieces<'a>) -> &'p mut Pieces<'a> {
    out.mark("  ").text(&*entry.name);
    for &field in entry.kind().fields().iter().skip(1) {
        print_field(entry, field, out.mark(NEXT_FIELD));
    }
    for surplus in &entry.surplus {
        out.mark(NEXT_FIELD).text(&**surplus);
    }
    out.drop_trailing(NEXT_FIELD);
    // Keeps a final backslash from continuing the line, and a lone name from reading as a remark.
    out.mark(";")
}

fn print_field<'a>(entry: &'a Entry, field: Field, out: &mut Pieces<'a>) {
    match (&entry.body, field) {
        (_, Field::Effects) => items(entry.effects(), out),
        (Body::List { members }, Field::Members) => items(members, out),
        (Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own), _) => match field {
            Field::Cost => items(own.cost.as_slice(), out),
            Field::Levels => items(own.levels.as_slice(), out),
            Field::Gives => items(&own.gives, out),
            Field::ModifierGroups => items(&own.modifier_groups, out),
            _ => {}
        },
        (Body::Skill(own) | Body::Spell(own), _) => match field {
            Field::Difficulty => items(own.difficulty.as_slice(), out),
            Field::Defaults => items(&own.defaults, out),
            Field::Prerequisites => {
                out.separated(",| ", &own.prerequisites, |needs, out| items(needs, out));
            }
            Field::Receives => items(&own.receives, out),
            Field::Groups => items(&own.groups, out),
            Field::Feeds => items(&own.feeds, out),
            _ => {}
        },
        (Body::Equipment(own), Field::Description) => {
            out.text(&*own.description);
        }
        (Body::Equipment(own), Field::Price) => items(own.price.as_slice(), out),
        (Body::Equipment(own), Field::Skills) => items(&own.skills, out),
        (Body::Equipment(own), Field::ModifierGroups) => items(&own.modifier_groups, out),
        (Body::Package(own), Field::Cost) => items(own.cost.as_slice(), out),
        (Body::Package(own), Field::Gives) => items(&own.gives, out),
        (Body::Package(own), Field::Equipment) => items(&own.equipment, out),
        _ => {}
    }
}

fn items<'a, T: Print>(values: &'a [Parsed<T>], out: &mut Pieces<'a>) {
    out.separated(", ", values, |value, out| match value {
        Parsed::Value(value) => value.print(out),
        Parsed::Unparsed { unparsed } => {
            out.text(&**unparsed);
        }
    });
}

trait Print {
    fn print<'a>(&'a self, out: &mut Pieces<'a>);
}

impl Print for Reference {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.text(&*self.name);
    }
}

/// A level limit.
impl Print for u32 {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.number(*self).mark(if *self == 1 { " level" } else { " levels" });
    }
}

impl Print for TraitCost {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.number(self.first).number_after("/", self.per_level);
    }
}

impl Print for PackageCost {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.number(self.points).number_after("/", self.dollars);
    }
}

impl Print for Price {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.number(self.cost).number_after(", ", self.weight);
    }
}

impl Print for Difficulty {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.keyword(self.code.spelling());
        if let Some(attribute) = self.attribute {
            out.mark("(").keyword(attribute.spelling()).mark(")");
        }
        if !self.flags.is_empty() {
            items(&self.flags, out.mark(", "));
        }
    }
}

impl Print for Flag {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.keyword(self.spelling());
    }
}

impl Print for Effect {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        match self.operation {
            Operation::Add => out.signed(self.amount),
            Operation::Multiply => out.keyword("*").number(self.amount),
            Operation::Divide => out.keyword("/").number(self.amount),
        };
        self.target.print(out.mark(" "));
    }
}

impl Print for Give {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.text(&*self.target.name).number_after("@", self.level);
    }
}

impl Print for Need {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.text(&*self.target.name).number_after("@", self.minimum);
    }
}

impl Print for SkillDefault {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        self.target.print(out);
        if let Some(modifier) = self.adjustment.modifier {
            out.signed(modifier);
        }
        out.number_after("*", self.adjustment.multiplier);
    }
}

impl Print for Receipt {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        out.keyword(if self.sign == Sign::Plus { "+" } else { "-" });
        // The digits of `+4 Legs` would be read as part of the sign.
        if self.target.name.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            out.mark("1 ");
        }
        self.target.print(out);
    }
}

impl Print for Feed {
    fn print<'a>(&'a self, out: &mut Pieces<'a>) {
        self.target.print(out.signed(self.divisor).mark(" "));
    }
}

pub(super) struct GenreSyntax;

impl TextSyntax for GenreSyntax {
    type Record = GenreRecord;

    fn policy(&self) -> TextPolicy {
        DOS_TEXT
    }

    fn line_end(&self) -> &'static str {
        "\r\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<GenreRecord>> {
        lower::lower_genre(source, &mut Findings::default()).records
    }

    fn print<'a>(&self, record: &'a GenreRecord, out: &mut Pieces<'a>) {
        match record {
            GenreRecord::Blank => out,
            GenreRecord::Version { number: 1 } => {
                out.number(1).mark(" The number before each list of files is the default TL of the genre")
            }
            GenreRecord::Version { number } => out.number(*number).mark("    version flag"),
            GenreRecord::Name { text }
            | GenreRecord::Description { text }
            | GenreRecord::Authors { text }
            | GenreRecord::Unparsed { text } => out.text(&**text),
            GenreRecord::Setting { setting, value } => out.number(*value).mark("    ").mark(setting.label()),
            GenreRecord::Heading { name, description } => out.text(&**name).mark(": ").text(&**description),
            GenreRecord::Files { default_tl, files } => {
                if let Some(level) = default_tl {
                    out.number(*level).mark(" ");
                }
                out.separated(" ", files, |file, out| {
                    out.text(&*file.name);
                })
            }
        };
    }
}
