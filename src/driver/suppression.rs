//! Comments that hide findings: `lorec: ignore[rule, ...]` and `lorec: ignore-file[rule, ...]`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, Findings, Place, Quoted};
use crate::format::settings::UNUSED_SUPPRESSION;
use crate::formats::rule_named;
use crate::source::{Source, Span};
use crate::syntax::{PhysicalLine, physical_lines};

const MARK: &str = "lorec:";

struct Comment {
    line: PhysicalLine,
    /// Empty if the comment could not be read.
    rules: Vec<Span>,
    /// `None` for the whole file.
    covers: Option<Span>,
}

/// What follows the comment mark, on a line that is only a comment.
fn comment_text(line: Span, text: &str, marks: &[char]) -> Option<Span> {
    let line = line.trimmed(text);
    let rest = line.of(text).strip_prefix(marks)?.trim_start_matches(marks).trim_start();
    Some(Span::new(line.end - rest.len() as u32, line.end))
}

fn comments(text: &str, marks: &[char]) -> Vec<Comment> {
    let (mut all, mut first_waiting): (Vec<Comment>, _) = (Vec::new(), 0);
    let mut lines = physical_lines(text).peekable();
    while let Some(line) = lines.next() {
        match comment_text(line.content, text, marks) {
            Some(span) => {
                if let Some(rest) = span.of(text).strip_prefix(MARK) {
                    all.push(parse(line, rest.trim_start(), span.end));
                }
            }
            None if line.content.trimmed(text).is_empty() => {}
            None => {
                let mut last = line;
                while let Some(next) = lines.next_if(|next| {
                    last.content.of(text).trim_end().ends_with('\\') || is_continuation(next, text, marks)
                }) {
                    last = next;
                }
                let waiting =
                    all.iter_mut().skip(first_waiting).filter_map(|comment| comment.covers.as_mut());
                for covers in waiting {
                    *covers = line.whole.to(last.content);
                }
                first_waiting = all.len();
            }
        }
    }
    all
}

/// As in PCGen's multi-line files. MakeChar, whose comments begin with a star, may indent with tabs.
fn is_continuation(line: &PhysicalLine, text: &str, marks: &[char]) -> bool {
    !marks.contains(&'*')
        && line.content.of(text).starts_with('\t')
        && comment_text(line.content, text, marks).is_none()
}

/// `directive` ends at `end`.
fn parse(line: PhysicalLine, directive: &str, end: u32) -> Comment {
    let (word, rest) = directive.split_once('[').unwrap_or_default();
    let (word, mut rules) = (word.trim_end(), Vec::new());
    if matches!(word, "ignore" | "ignore-file")
        && let Some((list, _)) = rest.split_once(']')
    {
        let mut start = end - rest.len() as u32;
        for name in list.split(',') {
            let blanks = (name.len() - name.trim_start().len()) as u32;
            if !name.trim().is_empty() {
                rules.push(Span::whole(name.trim()).shifted(start + blanks));
            }
            start += name.len() as u32 + 1;
        }
    }
    // What it covers is filled in when the next line of data is met.
    let covers = if word == "ignore-file" { None } else { Some(Span::at(u32::MAX)) };
    Comment { line, rules, covers }
}

/// For each rule, where it is hidden: by the start of the text that is covered, with its end and the name's place.
type Hidden<'a> = HashMap<&'a str, (Option<Span>, BTreeMap<u32, (u32, Span)>)>;

pub(super) fn apply(checked: &[Arc<Source>], findings: &mut Findings, marks: &[char]) {
    let finder = memchr::memmem::Finder::new(MARK);
    let marked =
        checked.iter().filter(|source| !marks.is_empty() && finder.find(source.text.as_bytes()).is_some());
    let commented: Vec<(&Arc<Source>, Vec<Comment>)> =
        marked.map(|source| (source, comments(&source.text, marks))).collect();
    let mut hidden: HashMap<&Path, Hidden> = HashMap::default();
    for (source, comment) in
        commented.iter().flat_map(|(source, all)| all.iter().map(move |comment| (source, comment)))
    {
        for &name in &comment.rules {
            let (whole, parts) =
                hidden.entry(&source.path).or_default().entry(name.of(&source.text)).or_default();
            match comment.covers {
                Some(covers) => _ = parts.entry(covers.start).or_insert((covers.end, name)),
                None => _ = whole.get_or_insert(name),
            }
        }
    }
    let mut used = HashSet::default();
    findings.retain(|found| match suppressor(&hidden, found) {
        Some(name) => {
            used.insert(name);
            false
        }
        None => true,
    });
    for (source, all) in &commented {
        for comment in all {
            report_unused(source, comment, |name| used.contains(&(source.path.as_path(), name)), findings);
        }
    }
}

/// The file and the place of the rule's name, in the comment that hides a finding.
fn suppressor<'a>(hidden: &HashMap<&'a Path, Hidden>, found: &Diagnostic) -> Option<(&'a Path, Span)> {
    let (&path, rules) = hidden.get_key_value(found.place.source.path.as_path())?;
    let (whole_file, parts) = rules.get(found.rule.name)?;
    let start = found.place.span.start;
    match parts.range(..=start).next_back() {
        Some((_, &(end, name))) if start <= end => Some((path, name)),
        _ => Some((path, (*whole_file)?)),
    }
}

fn report_unused(
    source: &Arc<Source>,
    comment: &Comment,
    is_used: impl Fn(Span) -> bool,
    findings: &mut Findings,
) {
    if comment.rules.is_empty() {
        let place = Place::new(source, comment.line.content.trimmed(&source.text));
        findings.add(
            &UNUSED_SUPPRESSION,
            place,
            "expected `ignore[rule]` or `ignore-file[rule]` after `lorec:`",
        );
    }
    for &name in comment.rules.iter().filter(|&&name| !is_used(name)) {
        let (place, written) = (Place::new(source, name), name.of(&source.text));
        match rule_named(written) {
            Err(advice) => {
                _ = findings.add(&UNUSED_SUPPRESSION, place, format!("{}: {advice}", Quoted(written)))
            }
            Ok(_) => {
                let unused = findings.add(
                    &UNUSED_SUPPRESSION,
                    place,
                    format!("there is no {} to ignore here", Quoted(written)),
                );
                // A guess, because the rule may fire when the file is loaded with others.
                if comment.rules.len() == 1 {
                    unused.with_guess(comment.line.whole, "");
                }
            }
        }
    }
}
