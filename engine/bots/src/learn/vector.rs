//! The arithmetic of the network.
//!
//! Only `+`, `*`, `/` and `sqrt` are used, never fused, and each sum has a fixed order. So the functions that are
//! compiled for several instruction sets give the same bits with each, and every machine trains the same model.

use serde::{Deserialize, Serialize};

pub const WIDTH: usize = 64;
pub const HALF: usize = WIDTH / 2;
/// The running sums of a dot product: as many as the widest vectors hold.
const LANES: usize = 16;

/// It is aligned to a cache line, so that no vector straddles two.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
pub struct Row(pub [[f32; HALF]; 2]);

pub const ZERO: Row = Row([[0.0; HALF]; 2]);

impl Row {
    #[inline(always)]
    pub fn units(&self) -> &[f32] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub fn units_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, amount: f32) {
        add(self.units_mut(), other.units(), amount);
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        dot(self.units(), other.units())
    }

    #[inline(always)]
    pub fn rectified(mut self) -> Self {
        self.units_mut().iter_mut().for_each(|unit| *unit = rectify(*unit));
        self
    }

    /// A gradient by `rectified(sums)`, as one by `sums`.
    #[inline(always)]
    pub fn where_positive(mut self, sums: &Self) -> Self {
        for (unit, &sum) in self.units_mut().iter_mut().zip(sums.units()) {
            *unit = if sum > 0.0 { *unit } else { 0.0 };
        }
        self
    }

    /// The places of the units that are above 0.
    #[inline(always)]
    pub fn active(&self) -> impl Iterator<Item = usize> + use<> {
        let mut bits = self
            .units()
            .iter()
            .enumerate()
            .fold(0_u64, |bits, (place, &unit)| bits | u64::from(unit > 0.0) << place);
        std::iter::from_fn(move || {
            let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            place
        })
    }
}

#[inline(always)]
pub fn rectify(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

#[inline(always)]
pub fn add(sum: &mut [f32], other: &[f32], amount: f32) {
    for (sum, other) in sum.iter_mut().zip(other) {
        *sum += amount * other;
    }
}

/// The lengths must be a multiple of `LANES`.
#[inline(always)]
pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (one, other) in one.as_chunks::<LANES>().0.iter().zip(other.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += one[lane] * other[lane];
        }
    }
    let sums: [f32; 8] = std::array::from_fn(|lane| sums[lane] + sums[lane + 8]);
    let sums: [f32; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}
