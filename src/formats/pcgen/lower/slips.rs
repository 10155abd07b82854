//! Slips of the keyboard that PCGen takes for text: a tag inside a value, and a mangled edit suffix.

use super::Lowering;
use super::head::MISSPELT_EDIT;
use crate::diagnostic::{Quoted, Rule, Severity, suggest};
use crate::formats::pcgen::ir::Field;
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::tags::shape::Shape;
use crate::formats::pcgen::ir::tags::{self, Tag, TagId};
use crate::formats::pcgen::rules::examples::gear;
use crate::source::Span;

pub(super) static TAG_IN_VALUE: Rule = Rule {
    name: "tag-in-value",
    severity: Severity::Warning,
    summary: "A tag is written twice, or has run into the value before it.",
    why: "PCGen takes it for part of the value. A prerequisite that lacks its `|` is printed and never tested, and a \
          tag that lacks its tab is lost.",
    bad: gear!("Oar\tDESC:DESC:It floats.\n"),
    good: gear!("Oar\tDESC:It floats.|PRELEVEL:MIN=2\n"),
};

/// `DR:` and `HD:` are common in prose.
const SHORTEST_TAG: usize = 3;

impl Lowering<'_> {
    /// For a field that PCGen accepts.
    pub(super) fn check_inner_tags(&mut self, outer: &Tag, field: &Field) {
        let value = field.value();
        let text = value.of(self.text);
        for colon in memchr::memchr_iter(b':', text.as_bytes()) {
            let length = text[..colon].bytes().rev().take_while(u8::is_ascii_uppercase).count();
            let (before, name) = text[..colon].split_at(colon - length);
            let mark = Span::from(before.len()..colon + 1).shifted(value.start);
            let own = field.name().of(self.text);
            if before.is_empty() && (name == own || name.is_empty() && !outer.is_prose) {
                let doubled = if name.is_empty() { "colon" } else { "tag" };
                let message =
                    format!("{own}: the {doubled} is written twice, so the second is part of the value");
                self.reporter.add(&TAG_IN_VALUE, mark, message).with_guess(mark, "");
                return;
            }
            if length < SHORTEST_TAG || text[colon + 1..].starts_with(' ') {
                continue;
            }
            if let Some(help) = misplacement(outer, before, name, field.context) {
                let message =
                    format!("{own}: {} is taken as part of the value, and does nothing", Quoted(name));
                self.reporter.add(&TAG_IN_VALUE, mark, message).with_help(help);
                return;
            }
        }
    }

    /// For the name on a line that defines an object.
    pub(super) fn check_edit_suffix(&mut self, name: Span) {
        let written = name.of(self.text);
        let (found, meant) = match mangled_suffix(written) {
            Some((at, meant)) => (Span::from(at).shifted(name.start), meant),
            None if written.starts_with("CATEGORY=") && written.contains('|') => (name, ".MOD"),
            None => return,
        };
        let message = format!("{} has no `{meant}`, so this line defines a new object", Quoted(written));
        self.reporter
            .add(&MISSPELT_EDIT, found, message)
            .with_help(format!("an edit is written with `{meant}`"));
    }
}

/// What to do about `name:`, if it is a tag that cannot stand after `before` in a value of `outer`.
fn misplacement(outer: &Tag, before: &str, name: &str, context: Context) -> Option<&'static str> {
    const NESTING: [TagId; 7] = [
        TagId::HD,
        TagId::LEVEL,
        TagId::REPEATLEVEL,
        TagId::PART,
        TagId::VALUES,
        TagId::TEMPLATE,
        TagId::PRETEXT,
    ];
    const NEEDS_TAB: &str = "put a tab before it";
    let mark = before.strip_suffix('!').unwrap_or(before).bytes().last()?;
    let looks_like_test = name.starts_with("PRE");
    let has_no_parts = matches!(outer.shape, Shape::Text) || outer.id == TagId::TYPE;
    // Nearly every inner colon is that of a prerequisite in its place.
    if mark == b'[' || mark == b'|' && looks_like_test && !has_no_parts {
        return None;
    }
    if matches!(mark, b' ' | b':' | b'(') || NESTING.contains(&outer.id) || context == Context::Campaign {
        return None;
    }
    if mark == b',' && name == "TYPE" {
        return Some("inside a value, write `TYPE=`");
    }
    if !tags::find(name, context)?.id.is_prerequisite() || has_no_parts || outer.id.is_prerequisite() {
        return Some(NEEDS_TAB);
    }
    Some("put `|` before it to make it a condition of this tag, or a tab to make it the object's")
}

/// Where a name has something like `,MOD`, `.MDO` or ` COPY=`, and the suffix that was meant.
fn mangled_suffix(name: &str) -> Option<(std::ops::Range<usize>, &'static str)> {
    let head = name.split('=').nth(usize::from(name.starts_with("CATEGORY=")))?.trim_end();
    let stem = head.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let word = &head[stem.len()..];
    let start = stem.len() + if name.starts_with("CATEGORY=") { "CATEGORY=".len() } else { 0 };
    let end = start + word.len();
    if word.len() < 2 {
        return None;
    }
    let suffixes: &[&str] = if name[end..].starts_with('=') { &[".COPY="] } else { &[".MOD", ".FORGET"] };
    let is_meant = |suffix: &&&str| {
        let letters = suffix.trim_matches(['.', '=']);
        match stem.chars().next_back() {
            Some('.') => suggest::is_near(word, letters, 1),
            Some(last) => word == letters && (last.is_lowercase() || " ,:;)".contains(last)),
            None => false,
        }
    };
    suffixes.iter().find(is_meant).map(|&suffix| (start..end, suffix))
}
