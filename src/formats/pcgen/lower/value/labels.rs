//! Notes the names in values that the tag table keeps as text, such as a spell's school.

use super::read::Reader;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Label, Namespace, Role};
use crate::formats::pcgen::ir::tags::shape::{looks_like_prerequisite, starts_in_any_case};
use crate::formats::pcgen::ir::tags::{TagId, checks};
use crate::source::Span;

impl Reader<'_> {
    /// For a value that has been accepted, and whose other names begin at `first_use`.
    pub(super) fn note_labels(&mut self, tag: TagId, value: Span, first_use: usize) {
        let noted = self.uses.len();
        let text = value.of(self.text);
        match tag {
            TagId::SCHOOL => self.declare_each(Label::School, text.split('|')),
            TagId::SUBSCHOOL => self.declare_each(Label::Subschool, text.split('|')),
            TagId::DESCRIPTOR => self.declare_each(Label::Descriptor, text.split('|')),
            TagId::RACETYPE => self.declare_each(Label::RaceType, [text]),
            TagId::RACESUBTYPE => self.declare_each(Label::RaceSubtype, text.split('|')),
            TagId::REGION if self.context != Context::Source => self.declare_each(Label::Region, [text]),
            TagId::PANTHEON => self.declare_each(Label::Pantheon, text.split('|')),
            TagId::FACTSET if starts_in_any_case(text, "Pantheon|") => {
                self.declare_each(Label::Pantheon, text.split('|').skip(1));
            }
            TagId::MOVE => self.declare_each(Label::Movement, text.split(',').step_by(2)),
            TagId::MOVECLONE => self.declare_each(Label::Movement, text.split(',').nth(1)),
            TagId::VISION => {
                let senses = text.split('|').take_while(|part| !looks_like_prerequisite(part));
                self.declare_each(
                    Label::Sense,
                    senses.filter_map(|sense| sense.split('(').next()).map(str::trim),
                );
            }
            TagId::CONTAINS => {
                let types = text.split('|').skip(1).filter_map(|part| part.split('=').next());
                self.mention_item_types(types.filter(|name| !name.eq_ignore_ascii_case("Total")));
            }
            TagId::TEMPBONUS if text.starts_with("EQ|") => {
                self.mention_item_types(text.split('|').nth(1).unwrap_or_default().split([',', ';']));
            }
            _ => {}
        }
        if self.uses.len() > noted
            && let Some(own) = self.uses.get_mut(first_use..)
        {
            own.sort_by_key(|used| used.span.start);
        }
    }

    /// Each name is a slice of the file's text.
    pub(super) fn declare_each<'t>(&mut self, label: Label, names: impl IntoIterator<Item = &'t str>) {
        for name in names {
            // `.CLEAR` and `.REMOVE` give nothing, and a stand-in is not yet a name.
            if !name.is_empty() && !name.starts_with('.') && !name.contains('%') {
                self.note_inside(
                    Span::whole(self.text),
                    Some((name, Namespace::Label(label))),
                    Role::Declares,
                );
            }
        }
    }

    fn mention_item_types<'t>(&mut self, names: impl Iterator<Item = &'t str>) {
        for name in names {
            let found = checks::literal(name, Namespace::Type(FileKind::Equipment));
            self.note_inside(Span::whole(self.text), found, Role::Mentions);
        }
    }
}
