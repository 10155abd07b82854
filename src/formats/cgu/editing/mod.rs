//! CGU's text files in an editor.

mod data;

use crate::format::editing::{Class, Notes};
use crate::formats::cgu::load::File;

pub(super) fn annotate(file: &File, notes: &mut Notes) {
    match file {
        File::Data(file) => file.division.annotate(&file.data.tables, notes),
        File::Roster(_) => {}
        File::Descriptions(file) => {
            for description in file.texts.descriptions() {
                let marker = description.marker;
                notes.mark(marker, Class::Keyword);
                notes.heading("description", marker.of(&file.source.text), marker, description.extent);
            }
        }
    }
}
