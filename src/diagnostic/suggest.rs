//! "Did you mean", at a cost per question that does not grow with the number of names.
//!
//! Names are compared by their letters and digits alone. Two edits cannot touch all three thirds of a
//! name, so only names that share a third with the question, at about the same offset, are measured.

#![allow(clippy::indexing_slicing, reason = "ranges and indices come from the collections they index")]

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::fast::FixedState;
use smallvec::SmallVec;

const MAX_EDITS: usize = 2;
const PARTS: usize = MAX_EDITS + 1;
/// Longer names are compared by their beginnings.
const MAX_KEY_BYTES: usize = 96;
/// Thousands of names can share a third such as `Spells Count`. A rarer third usually finds the answer.
const MAX_CANDIDATES_PER_PART: usize = 64;
const MAX_FILES_TRIED: usize = 500;
const NO_LINK: u32 = u32::MAX;

type Key = SmallVec<[u8; MAX_KEY_BYTES]>;

/// How a suggestion differs from what was written. Better kinds come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Difference {
    LetterCase,
    Punctuation,
    Edits(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Suggestion<'a> {
    pub difference: Difference,
    pub name: &'a str,
}

pub(crate) struct Speller<'a> {
    known: Vec<Known<'a>>,
    keys: Vec<u8>,
    /// A chained hash table. Link `n` stands for part `n % PARTS` of name `n / PARTS`.
    first_link: Vec<u32>,
    next_link: Vec<u32>,
}

struct Known<'a> {
    name: &'a str,
    key: Range<u32>,
    letters: u64,
}

/// The best of a few names, without keeping an index.
pub(crate) fn closest<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let key = key_of(written);
    let rivals = names.into_iter().filter(|&name| name != written && name.len() + MAX_EDITS >= key.len());
    rivals
        .filter_map(|name| compare(name, &key_of(name), written, &key))
        .min()
        .map(|suggestion| suggestion.name)
}

/// The best of a folder's names. Only the first are tried, since a file can name any number of missing ones.
pub(crate) fn closest_file<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(written, names.into_iter().take(MAX_FILES_TRIED))
}

/// Whether `written` is within `edits` of `word`, apart from letter case and punctuation.
pub(crate) fn is_near(written: &str, word: &str, edits: usize) -> bool {
    written.len().abs_diff(word.len()) <= edits && is_within(&key_of(written), &key_of(word), edits)
}

impl<'a> Speller<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut keys = Vec::new();
        let index = |name| {
            let (start, key) = (keys.len() as u32, key_of(name));
            keys.extend_from_slice(&key);
            Known { name, key: start..keys.len() as u32, letters: letters_of(&key) }
        };
        let known: Vec<Known> = names.into_iter().map(index).collect();
        let links = known.len() * PARTS;
        let mut speller = Self {
            known,
            keys,
            first_link: vec![NO_LINK; links.next_power_of_two()],
            next_link: vec![NO_LINK; links],
        };
        for link in 0..links {
            let key = speller.key(&speller.known[link / PARTS]);
            let bucket = speller.bucket(key.len(), link % PARTS, &key[part_range(key.len(), link % PARTS)]);
            speller.next_link[link] = std::mem::replace(&mut speller.first_link[bucket], link as u32);
        }
        speller
    }

    /// The nearest name other than `written` itself. Ties go to the first in alphabetical order.
    pub fn suggest(&self, written: &str) -> Option<Suggestion<'a>> {
        self.suggest_among(written, |_| true)
    }

    /// The same among the suggestions that are acceptable.
    pub fn suggest_among(
        &self,
        written: &str,
        is_acceptable: impl Fn(&Suggestion<'a>) -> bool,
    ) -> Option<Suggestion<'a>> {
        let key = key_of(written);
        let (edits, letters) = (allowed_edits(key.len()), letters_of(&key));
        let mut best: Option<Suggestion> = None;
        for length in key.len().saturating_sub(edits).max(1)..=key.len() + edits {
            for part in 0..PARTS {
                for text in possible_parts(&key, length, part) {
                    for known in self.chain(self.bucket(length, part, text)) {
                        // One edit adds at most one letter to the set and removes at most one.
                        if (known.letters ^ letters).count_ones() as usize > 2 * edits
                            || known.name == written
                        {
                            continue;
                        }
                        let found = compare(known.name, self.key(known), written, &key);
                        best = best.into_iter().chain(found.filter(&is_acceptable)).min();
                    }
                }
            }
        }
        best
    }

    fn chain(&self, bucket: usize) -> impl Iterator<Item = &Known<'a>> {
        let present = |link: u32| (link != NO_LINK).then_some(link as usize);
        std::iter::successors(present(self.first_link[bucket]), move |&link| present(self.next_link[link]))
            .take(MAX_CANDIDATES_PER_PART)
            .map(|link| &self.known[link / PARTS])
    }

    fn key(&self, known: &Known) -> &[u8] {
        &self.keys[known.key.start as usize..known.key.end as usize]
    }

    fn bucket(&self, length: usize, part: usize, text: &[u8]) -> usize {
        FixedState::default().hash_one((length * PARTS + part, text)) as usize & (self.first_link.len() - 1)
    }
}

fn compare<'a>(name: &'a str, name_key: &[u8], written: &str, key: &[u8]) -> Option<Suggestion<'a>> {
    let difference = if name_key.is_empty() {
        return None;
    } else if name_key != key {
        // `TL4` is not a misspelling of `TL5`.
        let edits = if digits(name).eq(digits(written)) { allowed_edits(key.len()) } else { 0 };
        Difference::Edits((1..=edits).find(|&most| is_within(name_key, key, most))?)
    } else if lower_case(name).eq(lower_case(written)) {
        Difference::LetterCase
    } else {
        Difference::Punctuation
    };
    Some(Suggestion { difference, name })
}

fn allowed_edits(key_length: usize) -> usize {
    match key_length {
        0..=3 => 0,
        4..=8 => 1,
        _ => MAX_EDITS,
    }
}

fn part_range(length: usize, part: usize) -> Range<usize> {
    length * part / PARTS..length * (part + 1) / PARTS
}

/// Where `part` of a name of `length` could stand in `key`, if the edits left that part alone.
fn possible_parts(key: &[u8], length: usize, part: usize) -> impl Iterator<Item = &[u8]> {
    let range = part_range(length, part);
    let starts = match part {
        0 => 0..1,
        1 => range.start.saturating_sub(1)..range.start + 2,
        _ => key.len().saturating_sub(range.len())..key.len().saturating_sub(range.len()) + 1,
    };
    starts.filter_map(move |start| key.get(start..start + range.len()))
}

/// Whether `edits` insertions, deletions, replacements or swaps of neighbours turn `a` into `b`.
fn is_within(a: &[u8], b: &[u8], edits: usize) -> bool {
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    match (&a[shared..], &b[shared..]) {
        ([], rest) | (rest, []) => rest.len() <= edits,
        (a, b) if edits == 0 || a.len().abs_diff(b.len()) > edits => false,
        ([x, y, a @ ..], [p, q, b @ ..]) if x == q && y == p && is_within(a, b, edits - 1) => true,
        (a, b) => {
            [(&a[1..], &b[1..]), (&a[1..], b), (a, &b[1..])].iter().any(|(a, b)| is_within(a, b, edits - 1))
        }
    }
}

/// What each byte is in a key: lower case, with the digits that pass for letters folded into them. Zero
/// stands for punctuation, which is left out.
static FOLDED: LazyLock<[u8; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as u8 {
        b'0' => b'o',
        b'1' => b'i',
        byte if byte.is_ascii_alphanumeric() || !byte.is_ascii() => byte.to_ascii_lowercase(),
        _ => 0,
    })
});

fn key_of(name: &str) -> Key {
    let (folded, mut key, mut length) = (&*FOLDED, [0; MAX_KEY_BYTES], 0);
    let mut add = |byte: u8| {
        key[length] = folded[usize::from(byte)];
        length += usize::from(key[length] != 0);
    };
    if name.is_ascii() {
        for byte in name.bytes().take(MAX_KEY_BYTES) {
            add(byte);
        }
    } else {
        // A byte per character, so that a wrong accent is one edit.
        let narrow =
            |character: char| if character.is_ascii() { character as u8 } else { character as u8 | 0x80 };
        for character in lower_case(name).filter(|c| c.is_alphanumeric()).take(MAX_KEY_BYTES) {
            add(narrow(character));
        }
    }
    Key::from_buf_and_len(key, length)
}

fn letters_of(key: &[u8]) -> u64 {
    key.iter().fold(0, |set, byte| set | 1 << (byte % 64))
}

fn lower_case(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

fn digits(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn letter_case_beats_punctuation_which_beats_edits() {
        assert_eq!(closest("fast draw", ["fast draws", "Fast-Draw", "Fast Draw"]), Some("Fast Draw"));
        assert_eq!(closest("fast draw", ["fast draws", "Fast-Draw"]), Some("Fast-Draw"));
        assert_eq!(closest("1Q", ["ST", "IQ"]), Some("IQ"));
        assert_eq!(closest("Epee", ["Epée"]), Some("Epée"));
    }

    #[test]
    fn distant_short_and_renumbered_names_are_not_suggested() {
        assert_eq!(closest("Rowing", ["Hoeing"]), None);
        assert_eq!(closest("Bow", ["Cow"]), None);
        assert_eq!(closest("Pump Handling/TL4", ["Pump Handling/TL5"]), None);
    }

    #[test]
    fn ties_go_to_the_first_in_alphabetical_order() {
        assert_eq!(closest("Raking", ["Taking", "Baking", "Making"]), Some("Baking"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn bounded_distance_agrees_with_strsim(a in "[a-c]{0,7}", b in "[a-c]{0,7}", edits in 0..=2usize) {
            prop_assert_eq!(is_within(a.as_bytes(), b.as_bytes(), edits), strsim::osa_distance(&a, &b) <= edits);
        }

        #[test]
        fn the_index_misses_no_name_within_two_edits(a in "[ab]{9,12}", b in "[ab]{9,12}") {
            if (1..=2).contains(&strsim::levenshtein(&a, &b)) {
                prop_assert_eq!(Speller::new([b.as_str()]).suggest(&a).map(|found| found.name), Some(b.as_str()));
            }
        }
    }
}
