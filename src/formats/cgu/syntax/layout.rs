//! Record layouts. The manual contradicts itself about three widths, which makes eight.

use crate::formats::cgu::syntax::fields::Storage;

const END_MARK: u8 = 0x1A;
/// With a name of 20 characters.
const TIME_OFFSET: usize = 40;
const PERSON_BYTES: usize = 109;
const STAMP: &[u8] = b"00:00:0000-00-0000";
/// The career's fields, apart from the two whose width varies.
const FIXED_CAREER_BYTES: usize = 79;
const SIGNS_OF_A_RECORD: usize = 4;
pub(crate) const RECORD_LENGTHS: std::ops::RangeInclusive<usize> = PERSON_BYTES + 1..=4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub name_width: usize,
    pub tail: Tail,
}

/// What follows the fields that all layouts share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    Known { hit_points: usize, new_experience: Storage },
    Unknown { bytes: usize },
}

impl Layout {
    /// The shortest that holds every field at its full range.
    pub const USUAL: Self =
        Self { name_width: 20, tail: Tail::Known { hit_points: 75, new_experience: Storage::Signed32 } };

    /// The usual one is first.
    fn known() -> impl DoubleEndedIterator<Item = Self> {
        [75, 65].into_iter().flat_map(|hit_points| {
            [Storage::Signed32, Storage::Byte].into_iter().flat_map(move |new_experience| {
                [20, 21]
                    .map(|name_width| Self { name_width, tail: Tail::Known { hit_points, new_experience } })
            })
        })
    }

    /// `has_long_name` matters only if no known layout has this length.
    pub fn of_length(length: usize, has_long_name: bool) -> Option<Self> {
        let extra = usize::from(has_long_name);
        let unknown =
            || Self { name_width: 20 + extra, tail: Tail::Unknown { bytes: length - PERSON_BYTES - extra } };
        Self::known()
            .find(|layout| layout.length() == length)
            .or(RECORD_LENGTHS.contains(&length).then(unknown))
    }

    pub fn person_length(self) -> usize {
        PERSON_BYTES + self.name_width - 20
    }

    pub fn length(self) -> usize {
        self.person_length()
            + match self.tail {
                Tail::Known { hit_points, new_experience } => {
                    hit_points + new_experience.width() + FIXED_CAREER_BYTES
                }
                Tail::Unknown { bytes } => bytes,
            }
    }

    pub fn is_known(self) -> bool {
        matches!(self.tail, Tail::Known { .. })
    }

    /// `None` if the bytes do not look like records at all.
    pub fn detect(bytes: &[u8], forced_length: Option<usize>) -> Option<Self> {
        let stamps: Vec<usize> = memchr::memchr_iter(b':', bytes)
            .filter_map(|colon| colon.checked_sub(2))
            .filter(|&start| has_stamp(&bytes[start..]))
            .collect();
        let of_length = |length: usize| {
            Self::of_length(length, stamps.first().is_some_and(|at| at % length.max(1) == TIME_OFFSET + 1))
        };
        if let Some(length) = forced_length {
            return of_length(length);
        }
        let unmarked = bytes.strip_suffix(&[END_MARK]).unwrap_or(bytes);
        let divides =
            |layout: &Self| [bytes, unmarked].iter().any(|bytes| bytes.len() % layout.length() == 0);
        let scored = Self::known().filter(divides).filter_map(|layout| Some((layout, layout.score(bytes)?)));
        if let Some((best, _)) = scored.rev().max_by_key(|(_, score)| *score) {
            return Some(best);
        }
        if stamps.is_empty() {
            return None;
        }
        let spacing = stamps.windows(2).fold(0, |spacing, pair| common_divisor(spacing, pair[1] - pair[0]));
        // A file that was cut short still shows its layout by its stamps.
        let is_spaced = |layout: &Self| {
            (spacing > 0 || bytes.len() < layout.length())
                && spacing % layout.length() == 0
                && stamps.first().is_some_and(|at| at % layout.length() == layout.name_width + 20)
        };
        let by_stamps = || {
            of_length(if spacing == 0 { bytes.len() } else { spacing })
                .filter(|layout| layout.score(bytes).is_some())
        };
        Self::known().find(is_spaced).or_else(by_stamps)
    }

    /// How many signs of a record stand in their places. `None` if most do not.
    fn score(self, bytes: &[u8]) -> Option<usize> {
        let signs = |record: &[u8]| {
            let shifted = &record[self.name_width - 20..];
            let has_type = match self.tail {
                Tail::Known { hit_points, .. } => b"SMD".contains(&shifted[PERSON_BYTES + hit_points + 22]),
                Tail::Unknown { .. } => true,
            };
            let signs: [bool; SIGNS_OF_A_RECORD] = [
                has_stamp(&shifted[TIME_OFFSET..]),
                shifted[58..65].iter().all(|score| (119..=153).contains(score)),
                (1..=7).contains(&shifted[73]) && (1..=9).contains(&shifted[77]),
                has_type,
            ];
            signs.into_iter().filter(|&sign| sign).count()
        };
        let used = || bytes.chunks_exact(self.length()).filter(|record| !self.is_empty_slot(record));
        let score = used().map(signs).sum();
        (2 * score >= SIGNS_OF_A_RECORD * used().count()).then_some(score)
    }

    pub fn is_empty_slot(self, record: &[u8]) -> bool {
        record.iter().take(self.name_width).take_while(|&&byte| byte != 0).all(|&byte| byte == b' ')
    }
}

/// Whether the bytes begin with a time and a date.
pub(crate) fn has_stamp(bytes: &[u8]) -> bool {
    let fits = |(byte, model): (&u8, &u8)| if *model == b'0' { byte.is_ascii_digit() } else { byte == model };
    bytes.len() >= STAMP.len() && bytes.iter().zip(STAMP).all(fits)
}

/// Whether a file's first record has a stamp where a layout puts it.
pub(crate) fn begins_with_record(bytes: &[u8]) -> bool {
    [TIME_OFFSET, TIME_OFFSET + 1].iter().any(|&at| bytes.get(at..).is_some_and(has_stamp))
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
