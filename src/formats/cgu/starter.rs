//! The example's tables and texts, with an empty roster.

use crate::format::StarterFiles;
use crate::formats::cgu::ir::descriptions::Subject;
use crate::formats::cgu::ir::rows::FORM_WIDTH;
use crate::formats::cgu::{DATA_FILE, ROSTER_FILE, TEXT};

const TABLES: &str = include_str!("../../../corpus/cgu/DATA.CGU");
const FORM_TITLE: &str = "CHARACTER RECORD";

/// The name becomes the title of the print form. `None` if code page 437 cannot hold it.
pub(crate) fn files(name: &str) -> Option<StarterFiles> {
    let inside_border = FORM_WIDTH - 2;
    let title = |text: &str| format!("{text:^inside_border$}");
    let tables = TABLES.replacen(&title(FORM_TITLE), &title(name), 1);
    Some(vec![
        (DATA_FILE.to_owned(), TEXT.native.encode(&tables)?),
        (ROSTER_FILE.to_owned(), Vec::new()),
        (Subject::Races.file_name().to_owned(), include_bytes!("../../../corpus/cgu/RACE.PRN").to_vec()),
        (Subject::Classes.file_name().to_owned(), include_bytes!("../../../corpus/cgu/CLASS.PRN").to_vec()),
    ])
}
