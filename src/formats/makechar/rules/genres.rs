//! Rules about genre files.

use std::cell::LazyCell;
use std::path::PathBuf;

use foldhash::{HashMap, HashMapExt};

use super::examples::{EMPTY_DATA, genre};
use crate::diagnostic::suggest::Speller;
use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::ir::Genre;
use crate::source::{Span, Workspace};

pub(super) const RULES: &[&Rule] = &[&TECH_LEVEL_RANGE, &MISSING_DATA_FILE, &REPEATED_DATA_FILE];

static TECH_LEVEL_RANGE: Rule = Rule {
    name: "tech-level-range",
    severity: Severity::Error,
    summary: "A genre's default TL lies outside its own range.",
    why: "A new character would start at a tech level that the genre forbids.",
    bad: &[("GUILD.GEN", "2\nGuild\nTrades\n\n5\n2\n4\n20\n20\nguild.dta\n"), EMPTY_DATA],
    good: &[("GUILD.GEN", "2\nGuild\nTrades\n\n4\n2\n4\n20\n20\nguild.dta\n"), EMPTY_DATA],
};

pub(crate) fn check_tech_levels(genre: &Genre, span: Span, reporter: &mut Reporter) {
    if let (Some(default), Some(lowest), Some(highest)) = (genre.default_tl, genre.min_tl, genre.max_tl)
        && !(lowest..=highest).contains(&default)
    {
        let diagnostic = reporter.add(
            &TECH_LEVEL_RANGE,
            span,
            format!("the default TL {default} is outside the genre's range, {lowest} to {highest}"),
        );
        if lowest > highest {
            diagnostic.with_help("the lowest TL comes on the line before the highest");
        }
    }
}

static MISSING_DATA_FILE: Rule = Rule {
    name: "missing-data-file",
    severity: Severity::Error,
    summary: "A genre lists a data file that is not there.",
    why: "Files are looked for beside the genre, in any letter case, and then with the name cut to eight \
          characters as DOS does.",
    bad: &[("GUILD.GEN", genre!("gild.dta")), EMPTY_DATA],
    good: &[("GUILD.GEN", genre!("guildhall.dta")), ("GUILDHAL.DTA", EMPTY_DATA.1)],
};

static REPEATED_DATA_FILE: Rule = Rule {
    name: "repeated-data-file",
    severity: Severity::Warning,
    summary: "A genre lists a data file twice.",
    why: "MakeChar loads it again, which undoes whatever the files in between replaced.",
    bad: &[("GUILD.GEN", genre!("guild.dta GUILD.DTA")), EMPTY_DATA],
    good: &[("GUILD.GEN", genre!("guild.dta guild2.dta")), EMPTY_DATA, ("GUILD2.DTA", EMPTY_DATA.1)],
};

/// `paths` has the file that was found for each of the genre's names.
pub(crate) fn check_listed_files(
    genre: &Genre,
    paths: &[Option<PathBuf>],
    workspace: &Workspace,
    reporter: &mut Reporter,
) {
    let listing = workspace.list(reporter.source.folder());
    let is_data = |name: &&str| name.to_ascii_lowercase().ends_with(".dta");
    let speller = LazyCell::new(|| {
        Speller::new(
            listing
                .iter()
                .flat_map(|listing| listing.file_names())
                .filter_map(|name| name.to_str())
                .filter(is_data),
        )
    });
    let mut first_listed = HashMap::new();
    for (listed, path) in genre.files.iter().zip(paths) {
        let (name, span) = (Quoted(&listed.name), listed.span.0);
        if path.is_none() {
            let near =
                speller.suggest(&listed.name).or_else(|| speller.suggest(&format!("{}.dta", listed.name)));
            let advice =
                near.map(|near| format!("; did you mean {}?", Quoted(near.name))).unwrap_or_default();
            reporter.add(&MISSING_DATA_FILE, span, format!("cannot find the data file {name}{advice}"));
        } else if let Some(earlier) = first_listed.insert(path, span) {
            let earlier = reporter.place(earlier);
            reporter
                .add(&REPEATED_DATA_FILE, span, format!("{name} is listed twice"))
                .with_related(earlier, "already listed here");
        }
    }
}
