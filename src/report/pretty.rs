//! The `pretty` output format.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::adapter::strip_str;
use ariadne::{Cache, Color, Config, Label, Report, ReportKind, Source};

use super::excerpt::Excerpt;
use crate::diagnostic::{Diagnostic, Severity, printable};

/// Ends the true place in a file's name. No printable text contains it.
const END_OF_PLACE: char = '\x01';

pub(super) fn render(diagnostic: &Diagnostic, color: bool, out: &mut Vec<u8>) -> io::Result<()> {
    let accent = match diagnostic.severity {
        Severity::Error => Color::Red,
        Severity::Warning => Color::Yellow,
        Severity::Note => Color::Cyan,
    };
    let title = format!("{}[{}]", diagnostic.severity.word(), diagnostic.rule.name);
    let mut report = Report::build(ReportKind::Custom(&title, accent), (0, 0..0))
        .with_config(Config::new().with_color(color))
        .with_message(printable(&diagnostic.headline()));
    let mut lines = Lines(Vec::new());
    let excerpts = Excerpt::all(diagnostic);
    for (id, excerpt) in excerpts.iter().enumerate() {
        // A label without a message gets no underline, and an empty span needs a character to point at.
        let message = if excerpt.label.is_empty() { "here" } else { &excerpt.label };
        let text = format!("{} ", excerpt.text);
        // In characters, because with byte offsets ariadne can cut one in half.
        let [start, end] = [excerpt.marked.start, excerpt.marked.end].map(|at| text[..at].chars().count());
        let marked = start..end.max(start + 1);
        let label_color = if id == 0 { accent } else { Color::Blue };
        report.add_label(
            Label::new((id, marked)).with_message(message).with_color(label_color).with_order(id as i32),
        );
        let name =
            format!("{}:{}:{}{END_OF_PLACE}", excerpt.file, excerpt.position.line, excerpt.position.column);
        lines.0.push((name, Source::from(text)));
    }
    report.with_notes(diagnostic.note.as_deref().map(printable));
    report.with_helps(diagnostic.help().map(printable));

    let mut drawn = Vec::new();
    report.finish().write(lines, &mut drawn)?;
    let drawn = with_true_places(&String::from_utf8_lossy(&drawn), &excerpts);
    // A custom kind of report is coloured whatever the configuration says.
    if color { writeln!(out, "{drawn}") } else { writeln!(out, "{}", strip_str(&drawn)) }
}

/// ariadne sees each excerpt as line 1 of its own file, and offers no way to number it otherwise. This
/// drops the place that it appends to the file's name, and puts the real line numbers in the margin.
fn with_true_places(drawn: &str, excerpts: &[Excerpt]) -> String {
    let mut numbers = excerpts.iter().map(|excerpt| excerpt.position.line);
    let widening = numbers.clone().max().unwrap_or(1).ilog10() as usize;
    let mut lines = drawn.split_inclusive('\n');
    let mut mended = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        let plain = strip_str(line).to_string();
        let line = match line.split_once(END_OF_PLACE) {
            Some((name, rest)) => {
                [name, rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit())].concat()
            }
            None => line.to_owned(),
        };
        mended += &if plain.starts_with(" 1 │") {
            line.replacen("1 │", &format!("{:>1$} │", numbers.next().unwrap_or(1), widening + 1), 1)
        } else if plain.starts_with('─') {
            line.replacen('─', &"─".repeat(widening + 1), 1)
        } else {
            " ".repeat(widening) + &line
        };
    }
    mended
}

struct Lines(Vec<(String, Source)>);

impl Cache<usize> for Lines {
    type Storage = String;

    fn fetch(&mut self, id: &usize) -> Result<&Source, impl std::fmt::Debug> {
        self.0.get(*id).map(|(_, source)| source).ok_or("no such excerpt")
    }

    fn display<'a>(&self, id: &'a usize) -> Option<impl Display + 'a> {
        self.0.get(*id).map(|(name, _)| name.clone())
    }
}
