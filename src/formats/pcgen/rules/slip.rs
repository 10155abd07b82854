//! Whether two similar names are one name, written in two ways.
//!
//! Data is full of names that differ on purpose by a word or a numeral, such as `Feat II` and `Feat III`,
//! `ColdWardLVL` and `GoodWardLVL`, or `Dire Bat` and `Dire Rat`. A slip leaves those alone.

use std::ops::Range;

use smallvec::SmallVec;

use crate::diagnostic::suggest::{Difference, Speller};
use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;

const FEWEST_LETTERS: usize = 4;
/// In a shorter word, any edit but a swap usually makes another word.
const FEWEST_LETTERS_FOR_AN_EDIT: usize = 5;
const LETTERS_OF_AN_UNMISTAKABLE_WORD: usize = 8;
const LETTERS_OF_A_STEM: usize = 3;
const MOST_WORDS_WITH_PLURALS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slip<'a> {
    /// Only marks differ. It holds their description, as in "a hyphen".
    Marks(&'static str),
    Plural,
    /// One letter of one word is added, dropped, replaced or swapped with the next.
    Letter {
        written: &'a str,
        meant: &'a str,
    },
    /// One word has the same stem, and differs by two letters.
    Stem,
}

impl Slip<'_> {
    /// Whether both are surely the same word.
    pub fn is_another_form(self) -> bool {
        match self {
            Self::Marks(_) | Self::Plural => true,
            Self::Letter { written, meant } => {
                written.strip_suffix('s') == Some(meant) || meant.strip_suffix('s') == Some(written)
            }
            Self::Stem => false,
        }
    }

    /// Whether letters were dropped, doubled or swapped inside a word. Authors keep `Ship` beside `Ships`, `Flare`
    /// beside `Flame` and `ArcaneSchool` beside `Arcane School` on purpose.
    pub fn is_garbled(self) -> bool {
        let Self::Letter { written, meant } = self else { return false };
        if starts_in_any_case(written, meant) || starts_in_any_case(meant, written) {
            return false;
        }
        let (written, meant) = (letters(written), letters(meant));
        written == meant || written.len() != meant.len() || written.len() >= LETTERS_OF_AN_UNMISTAKABLE_WORD
    }
}

/// The known name that `written` is one slip away from.
pub(super) fn nearest<'a>(known: &Speller<'a>, written: &'a str) -> Option<(&'a str, Slip<'a>)> {
    let near = known.suggest(written).filter(|near| near.difference <= Difference::Edits(1))?;
    Some((near.name, between(written, near.name, near.difference)?))
}

/// `None` if the two differ by a whole word, or by a mark that has a meaning.
pub(super) fn between<'a>(written: &'a str, meant: &'a str, difference: Difference) -> Option<Slip<'a>> {
    let differs_in = |mark: char| written.contains(mark) != meant.contains(mark);
    if ['%', '!'].into_iter().any(differs_in) {
        return None;
    }
    let Difference::Edits(edits) = difference else {
        return if signs(written) != signs(meant) { None } else { Some(Slip::Marks(marks(written, meant))) };
    };
    let (written, meant) = differing_words(written, meant);
    let is_short_word = |text: &str| {
        let is_numeral = |word: &str| word.bytes().all(|byte| b"IVX".contains(&byte));
        words(text).into_iter().any(|word| word.len() == 1 || is_numeral(&text[word]))
    };
    let (shorter, longer) = (written.len().min(meant.len()), written.len().max(meant.len()));
    if longer < FEWEST_LETTERS || shorter == 0 || is_short_word(written) || is_short_word(meant) {
        return None;
    }
    let stem = written.bytes().zip(meant.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    if edits > 1 {
        return (stem >= LETTERS_OF_A_STEM && shorter >= FEWEST_LETTERS).then_some(Slip::Stem);
    }
    let is_slip = letters(written) == letters(meant) || stem > 0 && longer >= FEWEST_LETTERS_FOR_AN_EDIT;
    is_slip.then_some(Slip::Letter { written, meant })
}

/// In lower case and in alphabetical order, so that swapping two changes nothing.
fn letters(name: &str) -> Vec<char> {
    let mut letters: Vec<char> = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    letters.sort_unstable();
    letters
}

/// The signs of its numbers, as in `Oar +1` and `Oar -1`.
fn signs(name: &str) -> Vec<&str> {
    let is_sign = |&(at, sign): &(usize, &str)| {
        name[at + 1..].starts_with(|c: char| c.is_ascii_digit())
            && (sign == "+" || !name[..at].ends_with(char::is_alphanumeric))
    };
    name.match_indices(['+', '-']).filter(is_sign).map(|(_, sign)| sign).collect()
}

fn marks(written: &str, meant: &str) -> &'static str {
    let is_same_without =
        |marks: &[char]| written.replace(marks, "").to_lowercase() == meant.replace(marks, "").to_lowercase();
    if is_same_without(&[]) {
        "letter case"
    } else if is_same_without(&[' ', '\u{A0}']) {
        "a space"
    } else if is_same_without(&[' ', '-', '‐', '–', '—']) {
        "a hyphen"
    } else if is_same_without(&[' ', '_']) {
        "an underscore"
    } else if is_same_without(&['\'', '"']) {
        "an apostrophe"
    } else if is_same_without(&['\'', '"', '‘', '’', '“', '”']) {
        "a curly quote"
    } else {
        "punctuation"
    }
}

/// What is left of each without the words that both begin with, and those that both end with.
fn differing_words<'a>(a: &'a str, b: &'a str) -> (&'a str, &'a str) {
    let (of_a, of_b) = (words(a), words(b));
    let is_same =
        |(x, y): &(&Range<usize>, &Range<usize>)| a[(*x).clone()].eq_ignore_ascii_case(&b[(*y).clone()]);
    let leading = of_a.iter().zip(&of_b).take_while(is_same).count();
    let trailing =
        of_a.iter().skip(leading).rev().zip(of_b.iter().skip(leading).rev()).take_while(is_same).count();
    let middle = |text: &'a str, words: &[Range<usize>]| {
        let rest = words.get(leading..words.len() - trailing).unwrap_or_default();
        rest.first().zip(rest.last()).map_or("", |(first, last)| &text[first.start..last.end])
    };
    (middle(a, &of_a), middle(b, &of_b))
}

/// Split at punctuation, and at the capital that begins a word, as in `DS|Elf|Bonus`.
pub(crate) fn words(name: &str) -> SmallVec<[Range<usize>; 8]> {
    let mut words = SmallVec::new();
    let (mut start, mut previous) = (None, ' ');
    for (at, character) in name.char_indices() {
        let begins_word = character.is_uppercase()
            && (previous.is_lowercase() || name[at + character.len_utf8()..].starts_with(char::is_lowercase));
        let is_in_word = character.is_alphanumeric();
        if (begins_word || !is_in_word)
            && let Some(start) = start.take()
        {
            words.push(start..at);
        }
        if is_in_word && start.is_none() {
            start = Some(at);
        }
        previous = character;
    }
    words.extend(start.map(|start| start..name.len()));
    words
}

/// The name with each of its words in turn made plural, or singular.
pub(super) fn other_numbers(name: &str) -> Vec<String> {
    const ENDINGS: [(&str, &str); 4] = [("", "s"), ("", "es"), ("y", "ies"), ("f", "ves")];
    let mut names = Vec::new();
    for range in words(name).into_iter().take(MOST_WORDS_WITH_PLURALS) {
        let (before, word, after) = (&name[..range.start], &name[range.clone()], &name[range.end..]);
        for (singular, plural) in ENDINGS {
            for (old, new) in [(singular, plural), (plural, singular)] {
                let Some(stem) = word.strip_suffix(old) else { continue };
                let takes_ending = plural != "es" || stem.ends_with(['s', 'x', 'z', 'h', 'o']);
                if takes_ending && stem.len() + singular.len() >= LETTERS_OF_A_STEM {
                    names.push([before, stem, new, after].concat());
                }
            }
        }
    }
    names
}
