//! Reports what a block lacks, has too much of, or has out of order.

use strum::VariantArray;

use crate::diagnostic::{Quoted, Rule, Severity, suggest};
use crate::formats::pokegame::lower::cursor::{Cursor, Need, has_key, is_block};
use crate::formats::pokegame::lower::reader::{COMMENT_MARKS, Reader};
use crate::formats::pokegame::syntax::Item;
use crate::formats::pokegame::syntax::keywords::{Block, Key, Kind};
use crate::formats::pokegame::syntax::lines::Line;
use crate::formats::pokegame::syntax::nesting::REPEATED_KEY;
use crate::source::Span;

pub(crate) static UNKNOWN_LINE: Rule = Rule {
    name: "unknown-line",
    severity: Severity::Warning,
    summary: "A line is neither a key, a block nor numbers.",
    why: "The format has no comments. It is an error where the line stands for a key that is required.",
    bad: &[("corpus/pokegame/reed/hut.map, from line 9", "END MAP\n; the hut")],
    good: &[("corpus/pokegame/reed/hut.map, from line 9", "END MAP\n")],
};

pub(crate) static MISSING_KEY: Rule = Rule {
    name: "missing-key",
    severity: Severity::Error,
    summary: "A line or a block is missing, or has no value.",
    why: "The engine reads its lines in sequence. It is a warning for those that the documentation leaves \
          in doubt: `URL`, `DESCRIPTION`, `CREATOR`, `ENGINE`, `STARTPKMN`, `MOVING`, `MOVECHANCE`, an \
          event's `FLAG`, and wild tables unless the density is 0.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 5", "")],
    good: &[("corpus/pokegame/reed/project.txt, from line 5", "STARTY=4")],
};

pub(crate) static MISPLACED_KEY: Rule = Rule {
    name: "misplaced-key",
    severity: Severity::Error,
    summary: "A line belongs in another block, or to another type of event or sprite.",
    why: "The engine expects something else there.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 11", "SPRITETYPE=1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 11", "SPRITETYPE=2")],
};

pub(crate) static KEYS_OUT_OF_ORDER: Rule = Rule {
    name: "keys-out-of-order",
    severity: Severity::Warning,
    summary: "Lines are not in the documented order.",
    why: "The engine probably reads them in sequence. Only the steps of a script may come in any order.",
    bad: &[("corpus/pokegame/reed/marsh.arr, from line 4", "BLOCKWIDTH=31\nBLOCKHEIGHT=31")],
    good: &[("corpus/pokegame/reed/marsh.arr, from line 4", "BLOCKHEIGHT=31\nBLOCKWIDTH=31")],
};

impl Reader<'_> {
    pub fn finish(&mut self, mut cursor: Cursor) {
        for item in cursor.items.iter().flatten() {
            self.report_surplus(item, &cursor.taken, &mut cursor.missing);
        }
        let is_elsewhere = |wanted: &str| cursor.taken.len() < 16 && self.is_misplaced(wanted);
        let missing: Vec<_> =
            cursor.missing.iter().filter(|(line, _)| cursor.is_sound && !is_elsewhere(line)).collect();
        for need in [Need::Required, Need::Expected] {
            let lines: Vec<String> = missing
                .iter()
                .filter(|line| line.1 == need)
                .map(|line| Quoted(&line.0).to_string())
                .collect();
            if !lines.is_empty() {
                let (all, verb) = (lines.join(", "), if lines.len() == 1 { "is" } else { "are" });
                let severity = if need == Need::Required { Severity::Error } else { Severity::Warning };
                self.reporter
                    .add(&MISSING_KEY, cursor.span, format!("{all} {verb} missing"))
                    .with_severity(severity);
                break;
            }
        }
        self.check_order(&cursor.taken);
    }

    /// Whether a key that a file has once stands in another block, where it is reported.
    fn is_misplaced(&self, wanted: &str) -> bool {
        fn holds(items: &[Item], key: Key) -> bool {
            items
                .iter()
                .any(|item| has_key(item, key) || item.node().is_some_and(|node| holds(&node.items, key)))
        }
        let key = wanted.strip_suffix('=').and_then(|word| word.parse::<Key>().ok());
        let is_single = |key: &Key| !matches!(key.home(self.kind), Some(Some(Block::Event | Block::Index)));
        key.filter(is_single).is_some_and(|key| holds(self.root, key))
    }

    pub fn label(&self, item: &Item) -> String {
        match (item.line().and_then(Line::key), item.node()) {
            (Some(key), _) => format!("{}=", key.word()),
            (_, Some(node)) if node.opener.block != Block::Text => node.opener.block.opener(),
            _ => item.span().of(self.text).to_ascii_uppercase(),
        }
    }

    fn report_surplus(&mut self, item: &Item, taken: &[&Item], missing: &mut Vec<(String, Need)>) {
        let (span, label) = (item.span(), self.label(item));
        if item.node().is_some_and(|node| node.opener.line.is_none()) {
            return;
        }
        let is_known = item.line().is_none_or(|line| line.keywords().is_some());
        let is_flag = |label: &str| label.ends_with("FLAG=");
        let is_other_flag = |(line, _): &(String, Need)| is_flag(&label) && is_flag(line);
        if !missing.iter().any(is_other_flag)
            && let Some(first) = taken.iter().take(32).find(|taken| is_known && self.label(taken) == label)
        {
            let first = self.reporter.place(first.span());
            let found = self.reporter.add(&REPEATED_KEY, span, format!("{} is repeated", Quoted(&label)));
            found.with_related(first, "first here");
            if label == "FLAG=" {
                found.with_help("an event has one check, and a script sets a flag with `SETFLAG=`");
            }
            return;
        }
        let written = span.of(self.text);
        let stem = match item {
            Item::Block(_) => written,
            _ => written.split(['=', ':', ' ', '\t']).next().unwrap_or_default(),
        };
        let is_meant = |(line, _): &(String, Need)| {
            let both_texts = is_block(item, Block::Text) && line.starts_with("START TEXT");
            let is_near =
                |part: &&str| suggest::is_near(&part.to_ascii_uppercase(), line.trim_end_matches('='), 2);
            both_texts || [stem, written].iter().any(is_near)
        };
        // An unknown key stands for the only one that is missing, however it is spelt.
        let is_unknown_key = !is_known && stem.len() > 2 && written.starts_with(&format!("{stem}="));
        let is_only_key =
            matches!(&missing[..], [(line, Need::Required)] if is_unknown_key && line.ends_with('='));
        let meant = missing.iter().position(|line| is_only_key || is_other_flag(line) || is_meant(line));
        let meant = meant.map(|at| missing.remove(at));
        let rule = if is_known { &MISPLACED_KEY } else { &UNKNOWN_LINE };
        match meant {
            Some((line, need)) => {
                let found = self.reporter.add(
                    rule,
                    span,
                    format!("expected {}, found {}", Quoted(&line), Quoted(written)),
                );
                if need == Need::Required {
                    found.with_severity(Severity::Error);
                }
                if written.get(stem.len()..).is_some_and(|rest| rest.is_empty() || rest.starts_with('=')) {
                    found.with_guess(Span::whole(stem).shifted(span.start), line.trim_end_matches('='));
                }
            }
            None if is_known => {
                let found = self.reporter.add(rule, span, format!("{} does not belong here", Quoted(&label)));
                match item.line().and_then(Line::key) {
                    Some(Key::Facing) => {
                        found.with_note("only sprite type 2 has a direction");
                    }
                    Some(Key::ImageId) => {
                        found.with_note("sprite type 0 has no image");
                    }
                    Some(Key::SetFlag | Key::GiveItem) if self.kind == Kind::Events => {
                        found.with_note("a script, which is event type 6, can mix texts, items and flags");
                    }
                    _ => {}
                }
            }
            None => {
                let keys =
                    Key::VARIANTS.iter().filter(|key| key.home(self.kind).is_some()).map(|key| key.word());
                let advice = suggest::closest(stem, keys).map(|near| format!("; did you mean `{near}=`?"));
                let message =
                    format!("{} is not a line of this format{}", Quoted(written), advice.unwrap_or_default());
                let found = self.reporter.add(rule, span, message);
                if written.starts_with(COMMENT_MARKS) {
                    found.with_note("the format has no comments");
                } else if written.eq_ignore_ascii_case("END TELEPORT") {
                    found.with_note("`START TELEPORT` has no closer");
                }
            }
        }
    }

    fn check_order(&mut self, taken: &[&Item]) {
        let start = |index: usize| taken.get(index).map(|item| item.span().start);
        let Some(late) = (1..taken.len()).find(|&index| start(index) < start(index - 1)) else { return };
        let [Some(before), Some(after)] = [late - 1, late].map(|index| taken.get(index)) else { return };
        let labels = [before, after].map(|item| Quoted(&self.label(item)).to_string());
        // Either the first of the two came late, or the second came early.
        let is_first_late = late < 2 || start(late - 2) < start(late);
        let (moved, other, message) = if is_first_late {
            (before, after, format!("{} belongs before {}", labels[0], labels[1]))
        } else {
            (after, before, format!("{} belongs after {}", labels[1], labels[0]))
        };
        let other = self.reporter.place(other.span());
        self.reporter.add(&KEYS_OUT_OF_ORDER, moved.span(), message).with_related(other, "this line");
    }
}
