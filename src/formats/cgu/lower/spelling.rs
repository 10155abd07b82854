//! Ways of writing that lorec reads as they were meant, and that BASIC may not.

use crate::diagnostic::{Fix, Quoted, Reporter, Rule, Severity, counted};
use crate::formats::cgu::syntax::align::Match;
use crate::formats::cgu::syntax::division::Division;
use crate::formats::cgu::syntax::items::{Line, Value};
use crate::source::Span;

pub(crate) static UNQUOTED_STRING: Rule = Rule {
    name: "unquoted-string",
    severity: Severity::Warning,
    summary: "A name has no quotes.",
    why: "BASIC accepts it, but ends it at the first comma and drops its outer blanks.",
    bad: &[("corpus/cgu/DATA.CGU, from line 459", "ARMORER")],
    good: &[("corpus/cgu/DATA.CGU, from line 459", "\"ARMORER, SMITH\"")],
};

pub(crate) static STRAY_SEPARATOR: Rule = Rule {
    name: "stray-separator",
    severity: Severity::Warning,
    summary: "A doubled comma, a comma that ends a line, or a blank line stands among the values.",
    why: "BASIC reads each as a value of its own. lorec reads a doubled comma as 0 too, and passes over the \
          other two.",
    bad: &[("corpus/cgu/DATA.CGU, from line 7", "1,25,")],
    good: &[("corpus/cgu/DATA.CGU, from line 7", "1, 25")],
};

pub(crate) static TRAILING_REMARK: Rule = Rule {
    name: "trailing-remark",
    severity: Severity::Note,
    summary: "Words follow the numbers on a line.",
    why: "The manual's listing has such remarks, yet BASIC's `INPUT #` would read each word as a 0. Whether \
          CGU skips them is unknown. A file gets one note.",
    bad: &[("corpus/cgu/DATA.CGU, from line 8", "9,3,5,7,8,6,4   'fighter")],
    good: &[("corpus/cgu/DATA.CGU, from line 8", "9,3,5,7,8,6,4   ")],
};

pub(crate) static BARE_LINE_FEED: Rule = Rule {
    name: "bare-line-feed",
    severity: Severity::Note,
    summary: "`DATA.CGU` has Unix line ends.",
    why: "Microsoft advises against them for QuickBASIC. lorec reads any line end.",
    bad: &[],
    good: &[],
};

pub(super) fn check(division: &Division, fitting: &[Match], faults: &[Match], reporter: &mut Reporter) {
    let (form, text) = (division.form_lines(), reporter.source.text.as_str());
    let last_with_items = division.lines.iter().rposition(|line| !line.is_blank()).unwrap_or(0);
    let mut remarks = Vec::new();
    for index in fitting.iter().flat_map(|found| found.lines.clone()).filter(|index| !form.contains(index)) {
        let line = &division.lines[index];
        if let Some(remark) = &line.remark {
            remarks.push(remark.span);
        }
        let is_beside_fault =
            || faults.iter().any(|found| found.lines.start == index + 1 || found.lines.end == index);
        if line.is_blank() && line.remark.is_none() && index < last_with_items && !is_beside_fault() {
            reporter
                .add(&STRAY_SEPARATOR, line.place.content, "BASIC reads a blank line as a value of its own")
                .with_help("delete the line")
                .with_fix(line.place.whole, "");
        }
        check_items(line, reporter);
    }
    if let Some(&first) = remarks.first() {
        let message = format!(
            "the file has {}, which plain BASIC would read as values",
            counted(remarks.len(), "remark")
        );
        reporter.add(&TRAILING_REMARK, first, message);
    }
    let ends_in_feed =
        |line: &&Line| Span::new(line.place.content.end, line.place.whole.end).of(text) == "\n";
    if let Some(line) = division.lines.iter().find(ends_in_feed) {
        reporter
            .add(
                &BARE_LINE_FEED,
                Span::at(line.place.content.end),
                "lines end in LF alone, and DOS programs expect CRLF",
            )
            .with_help("save the file with CRLF line ends before CGU reads it")
            .fixed_by(Fix::guess(
                division
                    .lines
                    .iter()
                    .filter(ends_in_feed)
                    .map(|line| (Span::at(line.place.content.end), "\r".to_owned())),
            ));
    }
}

fn check_items(line: &Line, reporter: &mut Reporter) {
    for item in &line.items {
        match &item.value {
            Value::Empty => {
                reporter.add(
                    &STRAY_SEPARATOR,
                    item.span,
                    "nothing stands before this comma, which counts as a value: 0",
                );
            }
            Value::Text(name) if item.is_unquoted => {
                reporter
                    .add(&UNQUOTED_STRING, item.span, format!("{} has no quotes", Quoted(name)))
                    .with_help("put it in double quotes")
                    .with_replacement(format!("\"{name}\""))
                    // It may be the opening quote alone that is missing.
                    .guessing_if(name.contains('"'));
            }
            Value::Text(_) | Value::Number(_) => {}
        }
    }
    if let Some(comma) = line.trailing_comma {
        reporter
            .add(&STRAY_SEPARATOR, comma, "BASIC reads an extra value after a comma that ends a line")
            .with_help("delete the comma")
            .with_replacement("");
    }
}
