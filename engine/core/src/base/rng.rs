//! Randomness. Seeds are a promise to users, so the generator is named and the sampling is our own.
//!
//! The generator is xoshiro256++ (Blackman and Vigna, 2021), and a shuffle is Fisher-Yates. A number in a range is one
//! multiplication, as in Lemire (2019), but with no rejection step, so that every draw takes exactly one word.

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Seeds stay below this, so that they survive a JSON reader that only has doubles.
pub const SEED_LIMIT: u64 = 1 << 53;

#[derive(Clone, Debug, PartialEq)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `count`. It takes exactly one word, whatever `count` is.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        scale(self.word(), count as u64) as usize
    }

    /// From 0 to below 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.word() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Maps a random word to a number below `count`, with a bias of at most `count` in 2^64.
#[inline]
pub fn scale(word: u64, count: u64) -> u64 {
    ((u128::from(word) * u128::from(count)) >> 64) as u64
}

/// Derives an independent word from two others (the SplitMix64 finaliser).
#[inline]
pub fn mix(first: u64, second: u64) -> u64 {
    let mut word = first.rotate_left(23) ^ second.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}

/// The seed of game number `index` of a run; `play --seed` takes it.
pub fn game_seed(run_seed: u64, index: u64) -> u64 {
    mix(mix(run_seed, 0), index) % SEED_LIMIT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampling_is_pinned() {
        let mut rng = Rng::new(0);
        assert_eq!(rng.word(), 5_987_356_902_031_041_503);
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        rng.shuffle(&mut items);
        assert_eq!(
            (items, rng.below(1000), game_seed(1, 2)),
            ([7, 1, 4, 5, 6, 0, 2, 3], 294, 1_769_345_996_540_807)
        );
    }
}
