use std::borrow::Cow;

use crate::source::Span;

/// A stretch of a file with its continuation marks taken out, which still knows where each character
/// physically stands.
#[derive(Clone, Debug)]
pub(crate) struct Joined<'s> {
    pub text: Cow<'s, str>,
    start: u32,
    cuts: Vec<Cut>,
}

#[derive(Clone, Copy, Debug)]
struct Cut {
    /// Where, in the joined text, something was taken out.
    at: u32,
    /// How many bytes this cut and those before it took out.
    removed: u32,
}

impl<'s> Joined<'s> {
    /// `span` of `file` without `marks`, which lie inside it, in order.
    pub fn new(file: &'s str, span: Span, marks: &[Span]) -> Self {
        if marks.is_empty() {
            return Self { text: Cow::Borrowed(span.of(file)), start: span.start, cuts: Vec::new() };
        }
        let (mut text, mut cuts) = (String::new(), Vec::with_capacity(marks.len()));
        let (mut from, mut removed) = (span.start, 0);
        for mark in marks {
            text.push_str(Span::new(from, mark.start).of(file));
            removed += mark.len();
            cuts.push(Cut { at: text.len() as u32, removed });
            from = mark.end;
        }
        text.push_str(Span::new(from, span.end).of(file));
        Self { text: Cow::Owned(text), start: span.start, cuts }
    }

    /// Where `span` of the joined text stands in the file.
    pub fn locate(&self, span: Span) -> Span {
        if self.cuts.is_empty() {
            return span.shifted(self.start);
        }
        let start = span.start + self.removed_by(self.cuts.partition_point(|cut| cut.at <= span.start));
        let end = span.end + self.removed_by(self.cuts.partition_point(|cut| cut.at < span.end));
        Span::new(start, end.max(start)).shifted(self.start)
    }

    /// The offsets in the joined text at which a cut falls strictly inside `span`.
    pub fn cuts_inside(&self, span: Span) -> impl Iterator<Item = u32> {
        let first = self.cuts.partition_point(|cut| cut.at <= span.start);
        self.cuts.iter().skip(first).map(|cut| cut.at).take_while(move |&at| at < span.end)
    }

    fn removed_by(&self, cuts: usize) -> u32 {
        cuts.checked_sub(1).and_then(|last| self.cuts.get(last)).map_or(0, |cut| cut.removed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_point_at_the_physical_text() {
        let file = "x ab\\\ncd\\\nef";
        let joined = Joined::new(file, Span::new(2, 12), &[Span::new(4, 6), Span::new(8, 10)]);
        assert_eq!(joined.text, "abcdef");
        assert_eq!(joined.locate(Span::new(2, 4)).of(file), "cd");
        assert_eq!(joined.locate(Span::new(1, 3)).of(file), "b\\\nc");
    }
}
