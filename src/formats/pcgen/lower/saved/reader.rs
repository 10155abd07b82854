//! The values of a saved character's elements.

use std::str::FromStr;

use crate::diagnostic::{Quoted, Reporter};
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::saved::Element;
use crate::formats::pcgen::rules::characters::BAD_CHARACTER_LINE;
use crate::source::Span;

/// `&amp;` is last, so that what it leaves is not decoded again.
const ENTITIES: [(&str, &str); 8] = [
    ("&nl;", "\n"),
    ("&cr;", "\r"),
    ("&lf;", "\x0C"),
    ("&colon;", ":"),
    ("&pipe;", "|"),
    ("&lbracket;", "["),
    ("&rbracket;", "]"),
    ("&amp;", "&"),
];

pub(super) struct Reader<'r, 'a> {
    pub text: &'a str,
    pub reporter: &'r mut Reporter<'a>,
}

impl<'a> Reader<'_, 'a> {
    pub fn tag(&self, element: &Element) -> &'a str {
        element.tag.of(self.text).trim()
    }

    pub fn all<'e>(&self, elements: &'e [Element], tag: &str) -> Vec<&'e Element> {
        elements.iter().filter(|element| self.tag(element) == tag).collect()
    }

    pub fn find<'e>(&self, elements: &'e [Element], tag: &str) -> Option<&'e Element> {
        elements.iter().find(|element| self.tag(element) == tag)
    }

    pub fn name_at(&self, span: Span) -> Name {
        let span = span.trimmed(self.text);
        let mut text = span.of(self.text).to_owned();
        if text.contains('&') {
            for (entity, character) in ENTITIES {
                text = text.replace(entity, character);
            }
        }
        Name { text: text.as_str().into(), span }
    }

    pub fn name(&self, element: &Element) -> Name {
        self.name_at(element.value)
    }

    /// `None` if the value is empty or `None`.
    pub fn optional(&self, element: &Element) -> Option<Name> {
        Some(self.name(element)).filter(|name| !name.is_empty() && &**name != "None")
    }

    pub fn named(&self, elements: &[Element], tag: &str) -> Option<Name> {
        self.optional(self.find(elements, tag)?)
    }

    /// Empty parts are kept.
    pub fn parts(&self, span: Span, separator: char) -> Vec<Span> {
        let (mut parts, mut start) = (Vec::new(), span.start);
        for part in span.of(self.text).split(separator) {
            parts.push(Span::whole(part).shifted(start));
            start += part.len() as u32 + 1;
        }
        parts
    }

    /// Before and after the first `separator`.
    pub fn halves(&self, span: Span, separator: char) -> Option<(Span, Span)> {
        let at = span.start + span.of(self.text).find(separator)? as u32;
        Some((Span::new(span.start, at), Span::new(at + 1, span.end)))
    }

    /// Reports a value that is no number.
    pub fn number_at<T: FromStr>(&mut self, span: Span) -> Option<T> {
        let written = span.of(self.text).trim();
        let is_finite = written.parse::<f32>().is_ok_and(f32::is_finite);
        let number = written.parse().ok().filter(|_| is_finite);
        if number.is_none() {
            self.reporter.add(
                &BAD_CHARACTER_LINE,
                span,
                format!("expected a number, found {}", Quoted(written)),
            );
        }
        number
    }

    pub fn number<T: FromStr>(&mut self, elements: &[Element], tag: &str) -> Option<T> {
        self.number_at(self.find(elements, tag)?.value)
    }

    /// Reports an element that is missing.
    pub fn required<'e>(&mut self, elements: &'e [Element], tag: &str) -> Option<&'e Element> {
        let found = self.find(elements, tag);
        if found.is_none()
            && let Some(first) = elements.first()
        {
            let message = format!("PCGen skips this `{}`, because it has no `{tag}`", self.tag(first));
            self.reporter.add(&BAD_CHARACTER_LINE, first.tag, message);
        }
        found
    }
}
