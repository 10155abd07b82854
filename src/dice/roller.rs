use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A source of rolls. Equal seeds give equal rolls, on every platform and in every release.
#[derive(Clone, Debug)]
pub struct Roller(ChaCha20Rng);

impl Roller {
    /// The seed, least significant byte first and padded with zeros, is the key of a ChaCha20 stream.
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        for (slot, byte) in key.iter_mut().zip(seed.to_le_bytes()) {
            *slot = byte;
        }
        Self(ChaCha20Rng::from_seed(key))
    }

    /// A number below `bound`, which is not zero, each as likely as any other.
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        loop {
            if let Some(value) = fairly_below(self.0.next_u32(), bound) {
                return value;
            }
        }
    }

    /// A position in a list that is not empty.
    pub(crate) fn index(&mut self, length: usize) -> usize {
        self.below(length as u32) as usize
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// `None` if nothing has any weight.
    pub(crate) fn weighted<'a, T>(&mut self, items: &'a [T], weight: impl Fn(&T) -> u32) -> Option<&'a T> {
        let total = items.iter().map(&weight).fold(0, u32::saturating_add);
        let mut left = self.below(total.max(1));
        items.iter().find(|item| left.checked_sub(weight(item)).map(|rest| left = rest).is_none())
    }
}

/// `None` for the few highest words, which would favour low values. This mapping is our own so that no
/// crate's update can change a seeded result.
fn fairly_below(word: u32, bound: u32) -> Option<u32> {
    let value = word % bound;
    (word - value).checked_add(bound - 1).map(|_| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_gives_the_published_chacha20_stream() {
        // RFC 8439, appendix A.1, test vector 1.
        let words = [0xade0_b876_u32, 0x903d_f1a0, 0xe56a_5d40, 0x28bd_8653];
        let mut roller = Roller::new(0);
        assert_eq!(words.map(|_| roller.below(1000)), words.map(|word| word % 1000));
    }

    #[test]
    fn only_the_incomplete_last_block_of_words_is_rejected() {
        // 2^32 is 4 more than a multiple of 6.
        assert_eq!(fairly_below(u32::MAX - 4, 6), Some(5));
        assert_eq!(fairly_below(u32::MAX - 3, 6), None);
        assert_eq!(fairly_below(u32::MAX, 8), Some(7));
    }
}
