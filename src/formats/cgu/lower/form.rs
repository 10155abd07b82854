//! The print form, whose lines are text and not items.

use crate::diagnostic::{Reporter, Rule, Severity};
use crate::formats::cgu::ir::rows::FORM_WIDTH;
use crate::formats::cgu::syntax::items::Line;
use crate::ir::Text;
use crate::source::Span;

pub(crate) static FORM_LINE_WIDTH: Rule = Rule {
    name: "form-line-width",
    severity: Severity::Error,
    summary: "A line of the print form is not 80 printable characters.",
    why: "CGU prints values at fixed places on the form. A longer line or a control character is an error, \
          and a shorter line is a warning.",
    bad: &[(
        "corpus/cgu/DATA.CGU, from line 536",
        "\"+===============================================================================+\"",
    )],
    good: &[(
        "corpus/cgu/DATA.CGU, from line 536",
        "\"+------------------------------------------------------------------------------+\"",
    )],
};

pub(super) fn read(lines: &[Line], reporter: &mut Reporter) -> Vec<Text> {
    let text = reporter.source.text.as_str();
    let inside_quotes =
        |line: &Line| line.place.content.of(text).trim_end().strip_prefix('"')?.strip_suffix('"');
    let is_quoted = lines.iter().all(|line| inside_quotes(line).is_some());
    let (mut form, mut short) = (Vec::new(), Vec::new());
    for line in lines {
        let span = line.place.content;
        let written = without_surplus_blanks(span.of(text), is_quoted);
        let printed = if is_quoted { inside_quotes(line).unwrap_or(written) } else { written };
        let width = printed.chars().count();
        if width > FORM_WIDTH {
            let message = format!("this form line has {width} characters, and the limit is {FORM_WIDTH}");
            reporter.add(&FORM_LINE_WIDTH, span, message);
        } else if let Some((at, control)) = written.char_indices().find(|(_, c)| c.is_ascii_control()) {
            let message = format!("this form line holds the control character 0x{:02X}", u32::from(control));
            reporter.add(&FORM_LINE_WIDTH, Span::from(at..at + 1).shifted(span.start), message);
        } else if width < FORM_WIDTH {
            short.push((span, width));
        }
        form.push(written.into());
    }
    // An editor that trims lines shortens many at once.
    if let [(span, width), others @ ..] = short.as_slice() {
        let more =
            if others.is_empty() { String::new() } else { format!(", and {} more are short", others.len()) };
        reporter
            .add(
                &FORM_LINE_WIDTH,
                *span,
                format!("this form line has {width} characters, not {FORM_WIDTH}{more}"),
            )
            .with_severity(Severity::Warning)
            .with_help("pad it with blanks");
    }
    form
}

/// Blanks that would not be printed.
fn without_surplus_blanks(line: &str, is_quoted: bool) -> &str {
    let printed = line.char_indices().nth(FORM_WIDTH).map_or(line.len(), |(end, _)| end);
    let kept = line.trim_end_matches(' ').len();
    &line[..if is_quoted { kept } else { kept.max(printed) }]
}
