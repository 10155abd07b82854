//! Record layouts: CGU's own, and the eight readings of its manual, which contradicts itself about three widths.

use crate::formats::cgu::syntax::fields::Storage;

const END_MARK: u8 = 0x1A;
/// With a name of 20 characters, as are the next two.
const TIME_OFFSET: usize = 40;
const PERCENTAGES: std::ops::Range<usize> = 67..70;
const PERSON_BYTES: usize = 109;
const STAMP: &[u8] = b"00:00:0000-00-0000";
/// The career's fields in the manual, apart from the two whose width varies.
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
    Cgu,
    Manual { hit_points: usize, new_experience: Storage },
    Unknown { bytes: usize },
}

impl Layout {
    /// The 300 bytes that CGU writes and FRP reads.
    pub const CGU: Self = Self { name_width: 20, tail: Tail::Cgu };

    /// The shortest reading of the manual that holds every field at its full range. lorec 0.1.0 wrote it.
    pub const MANUAL: Self =
        Self { name_width: 20, tail: Tail::Manual { hit_points: 75, new_experience: Storage::Signed32 } };

    /// The likeliest is first.
    fn known() -> Vec<Self> {
        let mut all = vec![Self::CGU];
        for hit_points in [75, 65] {
            for new_experience in [Storage::Signed32, Storage::Byte] {
                for name_width in [20, 21] {
                    all.push(Self { name_width, tail: Tail::Manual { hit_points, new_experience } });
                }
            }
        }
        all
    }

    pub fn of_length(length: usize) -> Option<Self> {
        let known = Self::known().into_iter().find(|layout| layout.length() == length);
        known.or(Self::unknown(length, false))
    }

    pub fn unknown(length: usize, has_long_name: bool) -> Option<Self> {
        if !RECORD_LENGTHS.contains(&length) {
            return None;
        }
        let extra = usize::from(has_long_name);
        Some(Self { name_width: 20 + extra, tail: Tail::Unknown { bytes: length - PERSON_BYTES - extra } })
    }

    pub fn person_length(self) -> usize {
        PERSON_BYTES + self.name_width - 20
    }

    pub fn length(self) -> usize {
        match self.tail {
            Tail::Cgu => 300,
            Tail::Manual { hit_points, new_experience } => {
                self.person_length() + hit_points + new_experience.width() + FIXED_CAREER_BYTES
            }
            Tail::Unknown { bytes } => self.person_length() + bytes,
        }
    }

    pub fn is_known(self) -> bool {
        !matches!(self.tail, Tail::Unknown { .. })
    }

    /// `None` if the bytes do not look like records at all, or like records of another length than the forced one.
    pub fn detect(bytes: &[u8], forced_length: Option<usize>) -> Option<Self> {
        let stamps: Vec<usize> = memchr::memchr_iter(b':', bytes)
            .filter_map(|colon| colon.checked_sub(2))
            .filter(|&start| has_stamp(&bytes[start..]))
            .collect();
        let fits = |layout: &Self| layout.places(&stamps) && layout.has_its_percentages(bytes);
        let unknown = |length: usize| {
            let has_long_name = stamps.first().is_some_and(|at| at % length.max(1) == TIME_OFFSET + 1);
            Self::unknown(length, has_long_name).filter(fits)
        };
        let known: Vec<Self> = Self::known().into_iter().filter(fits).collect();
        if let Some(length) = forced_length {
            return known.into_iter().find(|layout| layout.length() == length).or(unknown(length));
        }

        let unmarked = bytes.strip_suffix(&[END_MARK]).unwrap_or(bytes);
        let mut best: Option<(Self, usize)> = None;
        for &layout in &known {
            if [bytes, unmarked].iter().any(|bytes| bytes.len() % layout.length() == 0)
                && let Some(score) = layout.score(bytes)
                && best.is_none_or(|(_, highest)| score > highest)
            {
                best = Some((layout, score));
            }
        }
        if let Some((layout, _)) = best {
            return Some(layout);
        }
        if stamps.is_empty() {
            return None;
        }

        // A file that was cut short still shows its layout by its stamps.
        let spacing = stamps.windows(2).fold(0, |spacing, pair| common_divisor(spacing, pair[1] - pair[0]));
        let is_spaced = |layout: &Self| {
            (spacing > 0 || bytes.len() < layout.length())
                && spacing % layout.length() == 0
                && layout.score(bytes).is_some()
        };
        if let Some(layout) = known.into_iter().find(is_spaced) {
            return Some(layout);
        }
        unknown(if spacing == 0 { bytes.len() } else { spacing })
            .filter(|layout| layout.score(bytes).is_some())
    }

    /// Whether most of the stamps, if there are any, stand where this layout has them.
    fn places(self, stamps: &[usize]) -> bool {
        let placed = stamps.iter().filter(|&at| at % self.length() == self.name_width + 20).count();
        stamps.is_empty() || 2 * placed > stamps.len()
    }

    /// CGU adds 128 to the three percentages and the manual does not, which tells the two apart at any length.
    fn has_its_percentages(self, bytes: &[u8]) -> bool {
        let (mut raised, mut plain) = (0, 0);
        for record in bytes.chunks(self.length()).filter(|record| !self.is_empty_slot(record)) {
            let shifted = record.get(self.name_width - 20..).unwrap_or_default();
            for &byte in shifted.get(PERCENTAGES).unwrap_or_default() {
                if byte >= 127 {
                    raised += 1;
                } else {
                    plain += 1;
                }
            }
        }
        match self.tail {
            Tail::Cgu => raised >= plain,
            Tail::Manual { .. } => plain >= raised,
            Tail::Unknown { .. } => true,
        }
    }

    /// How many signs of a record stand in their places. `None` if most do not.
    fn score(self, bytes: &[u8]) -> Option<usize> {
        let signs = |record: &[u8]| {
            let shifted = &record[self.name_width - 20..];
            let has_type = |hit_points: usize| b"SMD".contains(&shifted[PERSON_BYTES + hit_points + 22]);
            let signs: [bool; SIGNS_OF_A_RECORD] = [
                has_stamp(&shifted[TIME_OFFSET..]),
                shifted[58..65].iter().all(|score| (119..=153).contains(score)),
                (1..=7).contains(&shifted[73]) && (1..=9).contains(&shifted[77]),
                match self.tail {
                    Tail::Cgu => has_type(75),
                    Tail::Manual { hit_points, .. } => has_type(hit_points),
                    Tail::Unknown { .. } => true,
                },
            ];
            signs.into_iter().filter(|&sign| sign).count()
        };
        let used = || bytes.chunks_exact(self.length()).filter(|record| !self.is_empty_slot(record));
        let score = used().map(signs).sum();
        (2 * score >= SIGNS_OF_A_RECORD * used().count()).then_some(score)
    }

    /// FRP lists a character whose name is blank, so in CGU's layout an empty slot also lacks a stamp.
    pub fn is_empty_slot(self, record: &[u8]) -> bool {
        let is_stamped = self == Self::CGU && record.get(TIME_OFFSET..).is_some_and(has_stamp);
        !is_stamped && !self.has_name(record)
    }

    pub fn has_name(self, record: &[u8]) -> bool {
        record.iter().take(self.name_width).take_while(|&&byte| byte != 0).any(|&byte| byte != b' ')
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
