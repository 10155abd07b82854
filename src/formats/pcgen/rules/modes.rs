//! Rules about a game mode's files, each taken as a whole.

use foldhash::HashMap;

use crate::diagnostic::{Findings, Place, Quoted, Reporter, Rule, Severity, one_of};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::mode::ModeFile;
use crate::formats::pcgen::ir::tags::{TagId, checks};
use crate::formats::pcgen::ir::{Field, File, Head, Line};
use crate::formats::pcgen::link::AnyCase;
use crate::formats::pcgen::lower::BAD_LINE;
use crate::formats::pcgen::rules::values::BAD_VALUE;
use crate::source::{Span, Workspace};

pub(crate) const RULES: &[&Rule] =
    &[&MISSING_SETTING, &REPEATED_SETTING, &LEVEL_ORDER, &INCOMPLETE_GAME_MODE];

static MISSING_SETTING: Rule = Rule {
    name: "missing-setting",
    severity: Severity::Error,
    summary: "A game mode's file lacks a tag that PCGen needs.",
    why: "PCGen logs an error. A mode needs `DIESIZES` and the loads Light, Medium and Heavy. A roll method needs \
          `METHOD`, a level `LEVEL`, and a migration `MAXVER` and `NEWKEY`.",
    bad: &[("gameModes/Fen/load.lst", "ENCUMBRANCE:Light|1/3\nENCUMBRANCE:Heavy|1\n")],
    good: &[(
        "gameModes/Fen/load.lst",
        "ENCUMBRANCE:Light|1/3\nENCUMBRANCE:MEDIUM|2/3\nENCUMBRANCE:Heavy|1\n",
    )],
};

static REPEATED_SETTING: Rule = Rule {
    name: "repeated-setting",
    severity: Severity::Error,
    summary: "Two roll methods or two paper sizes have one name.",
    why: "PCGen logs an error that speaks of their sort keys, but it is the names that it compares, in any letter case.",
    bad: &[("gameModes/Fen/paperInfo.lst", "NAME:Folio\tSORTKEY:1\nNAME:FOLIO\tSORTKEY:2\n")],
    good: &[("gameModes/Fen/paperInfo.lst", "NAME:Folio\tSORTKEY:1\nNAME:Quarto\tSORTKEY:1\n")],
};

static LEVEL_ORDER: Rule = Rule {
    name: "level-order",
    severity: Severity::Error,
    summary: "A table of experience repeats a level, or goes back to a lower one.",
    why: "PCGen logs an error, and drops a repeated level. Each `XPTABLE` has levels of its own.",
    bad: &[("gameModes/Fen/level.lst", "LEVEL:2\tMINXP:700\nLEVEL:1\tMINXP:0\n")],
    good: &[("gameModes/Fen/level.lst", "LEVEL:2\tMINXP:700\nXPTABLE:Slow\nLEVEL:1\tMINXP:0\n")],
};

static INCOMPLETE_GAME_MODE: Rule = Rule {
    name: "incomplete-game-mode",
    severity: Severity::Warning,
    summary: "A game mode's folder lacks a file that the `default` folder cannot supply.",
    why: "Without `statsandchecks.lst` PCGen does not see the mode at all. Without `level.lst` or `rules.lst` it \
          logs that there was no data. A file that holds only a comment is enough.",
    bad: &[("Fen/miscinfo.lst", "DIESIZES:4,6\n"), ("Fen/level.lst", "#\n"), ("Fen/rules.lst", "#\n")],
    good: &[
        ("Fen/miscinfo.lst", "DIESIZES:4,6\n"),
        ("Fen/level.lst", "#\n"),
        ("Fen/rules.lst", "#\n"),
        ("Fen/statsandchecks.lst", "#\n"),
    ],
};

fn mode_file(file: &File) -> Option<ModeFile> {
    ModeFile::named(file.source.file_name()).filter(|_| file.kind == FileKind::GameMode)
}

pub(crate) fn check_file(file: &File, findings: &mut Findings) {
    let reporter = &mut Reporter { source: &file.source, findings };
    match mode_file(file) {
        Some(ModeFile::Settings) => check_settings(file, reporter),
        Some(ModeFile::Levels) => check_levels(file, reporter),
        Some(ModeFile::Load) => check_loads(file, reporter),
        Some(ModeFile::Paper) => check_names_differ(file, TagId::NAME, "paper size", reporter),
        Some(ModeFile::Migration) => {
            for line in &file.lines {
                check_migration(file, line, reporter);
            }
        }
        _ => {}
    }
}

/// Looks at the folder if `file` is its `miscinfo.lst`.
pub(crate) fn check_folder(file: &File, workspace: &Workspace, findings: &mut Findings) {
    if mode_file(file) != Some(ModeFile::Settings) {
        return;
    }
    for (name, effect) in [
        ("statsandchecks.lst", "PCGen does not take its folder for a game mode"),
        ("level.lst", "it has no table of experience"),
        ("rules.lst", "it has no house rules"),
    ] {
        if workspace.find_file(file.source.folder(), name).is_none() {
            let message = format!("this game mode has no `{name}`, so {effect}");
            findings.add(&INCOMPLETE_GAME_MODE, Place::new(&file.source, Span::at(0)), message);
        }
    }
}

/// The last field written with this tag. One whose value was refused counts, because that has been reported.
fn written<'f>(file: &'f File, line: &Line, tag: TagId) -> Option<&'f Field> {
    file.fields(line).iter().rfind(|field| file.text(field.name()) == tag.name())
}

fn require(file: &File, line: &Line, tag: TagId, what: &str, reporter: &mut Reporter) {
    if let Some(first) = file.fields(line).first()
        && written(file, line, tag).is_none()
    {
        reporter.add(&MISSING_SETTING, first.span, format!("this {what} has no `{}`", tag.name()));
    }
}

fn check_settings(file: &File, reporter: &mut Reporter) {
    if file.values_named(TagId::DIESIZES.name()).next().is_none() {
        reporter
            .add(&MISSING_SETTING, Span::at(0), "this game mode has no `DIESIZES`")
            .with_help("add a line such as `DIESIZES:1,2,3,MIN=4,6,8,10,MAX=12,20,100`");
    }
    for line in &file.lines {
        if file.value_of(line, TagId::ROLLMETHOD).is_some() {
            require(file, line, TagId::METHOD, "roll method", reporter);
        }
        if matches!(line.head, Head::Comment(_)) && file.text(line.span).contains(':') {
            check_not_indented(file, line, reporter);
        }
    }
    check_names_differ(file, TagId::ROLLMETHOD, "roll method", reporter);
}

/// PCGen does not trim the lines of `miscinfo.lst` and `level.lst` before it looks for comments and blanks.
fn check_not_indented(file: &File, line: &Line, reporter: &mut Reporter) {
    let text = file.text(line.span);
    let indent = text.len() - text.trim_start_matches([' ', '\t']).len();
    if indent > 0 {
        let what = if line.head == Head::Blank { "a line of spaces or tabs" } else { "an indented comment" };
        let message = format!("in this file PCGen takes {what} for data, and refuses it");
        reporter.add(&BAD_LINE, Span::from(0..indent).shifted(line.span.start), message).with_replacement("");
    }
}

fn check_names_differ(file: &File, tag: TagId, what: &str, reporter: &mut Reporter) {
    let mut seen = HashMap::default();
    for field in file.fields_tagged(tag) {
        let name = file.text(field.value());
        if let Some(earlier) = seen.insert(AnyCase(name), field.value()) {
            let earlier = reporter.place(earlier);
            reporter
                .add(&REPEATED_SETTING, field.value(), format!("there is already a {what} {}", Quoted(name)))
                .with_related(earlier, "defined here");
        }
    }
}

#[derive(Default)]
struct ExperienceTable<'f> {
    levels: HashMap<&'f str, Span>,
    highest: Option<i32>,
}

fn check_levels(file: &File, reporter: &mut Reporter) {
    let mut tables: HashMap<&str, ExperienceTable> = HashMap::default();
    let mut open = "Default";
    for line in &file.lines {
        if matches!(line.head, Head::Blank | Head::Comment(_)) {
            check_not_indented(file, line, reporter);
        }
        if let Some(heading) = written(file, line, TagId::XPTABLE) {
            open = file.text(heading.value()).trim();
            continue;
        }
        require(file, line, TagId::LEVEL, "line", reporter);
        let Some(span) = file.value_of(line, TagId::LEVEL) else { continue };
        let (table, level) = (tables.entry(open).or_default(), file.text(span));
        if let Some(&earlier) = table.levels.get(level) {
            let earlier = reporter.place(earlier);
            reporter
                .add(&LEVEL_ORDER, span, format!("the level {} is already in this table", Quoted(level)))
                .with_related(earlier, "this one is kept");
            continue;
        }
        table.levels.insert(level, span);
        let Ok(number) = level.parse::<i32>() else { continue };
        match table.highest {
            Some(highest) if number < highest => {
                reporter.add(&LEVEL_ORDER, span, format!("level {number} comes after level {highest}"));
            }
            _ => table.highest = Some(number),
        }
    }
}

fn check_loads(file: &File, reporter: &mut Reporter) {
    // PCGen checks nothing if the file has no data at all.
    let Some(first) = file.fields.first() else { return };
    let mut missing = vec!["Light", "Medium", "Heavy"];
    let mut place = first.span;
    for value in file.values_named(TagId::ENCUMBRANCE.name()) {
        let name = file.text(value).split('|').next().unwrap_or_default();
        missing.retain(|wanted| !wanted.eq_ignore_ascii_case(name));
        place = value;
    }
    if !missing.is_empty() {
        reporter.add(&MISSING_SETTING, place, format!("there is no `ENCUMBRANCE` for {}", one_of(missing)));
    }
}

fn check_migration(file: &File, line: &Line, reporter: &mut Reporter) {
    if file.fields(line).first().is_none_or(|first| first.tag.is_none()) {
        return;
    }
    require(file, line, TagId::MAXVER, "migration", reporter);
    require(file, line, TagId::NEWKEY, "migration", reporter);
    if written(file, line, TagId::MINDEVVER).is_some() {
        require(file, line, TagId::MINVER, "migration with `MINDEVVER`", reporter);
    }
    for (release, development) in [(TagId::MINVER, TagId::MINDEVVER), (TagId::MAXVER, TagId::MAXDEVVER)] {
        if let Some((earlier, later)) = file.value_of(line, release).zip(file.value_of(line, development))
            && checks::version_numbers(file.text(earlier)) >= checks::version_numbers(file.text(later))
        {
            let message = format!("{}: it must be later than `{}`", development.name(), release.name());
            reporter.add(&BAD_VALUE, later, message);
        }
    }
}
