//! Adds up the gradients of the network's rows, and takes a step.
//!
//! The optimiser is RMSProp (Tieleman and Hinton, 2012). It keeps one mean square for each half of a row, not one for
//! each weight, and updates it only when the row has a gradient.

use cardwright_core::base::rng::{Rng, mix};

use super::network::{HALF, Network, Row, SLOT_BITS, Term, ZERO, add_half, dot};

const MAX_ROWS: usize = 24_000;
/// A feature gets a row once it has come up in this many batches, so that one-off strings do not use them up.
const SIGHTINGS: u8 = 3;
const FIRST_WEIGHT: f32 = 0.05;
/// How much of its sum of squares a row keeps from step to step.
const MEMORY: f32 = 0.995;
/// Keeps a row that has had only faint gradients from leaping.
const LEAST_SQUARE: f32 = 0.2;

/// A gradient for the few rows that have one.
#[derive(Default)]
pub struct Gradient {
    /// For each row, 1 more than its place in `rows`, or 0.
    places: Vec<u16>,
    rows: Vec<(u16, Row)>,
}

impl Gradient {
    pub fn clear(&mut self, network: &Network) {
        for (row, _) in self.rows.drain(..) {
            self.places[usize::from(row)] = 0;
        }
        self.places.resize(network.rows.len(), 0);
    }

    /// `by_sum` is the gradient by the sum of these terms.
    #[inline]
    pub fn add(&mut self, terms: &[Term], by_sum: &Row) {
        for &(row, amount) in terms {
            let place = &mut self.places[usize::from(row)];
            if *place == 0 {
                self.rows.push((row, ZERO));
                *place = self.rows.len() as u16;
            }
            let sum = &mut self.rows[usize::from(*place) - 1].1;
            add_half(&mut sum[0], &by_sum[0], amount);
            add_half(&mut sum[1], &by_sum[1], amount);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        for (row, gradient) in &other.rows {
            self.add(&[(*row, 1.0)], gradient);
        }
    }
}

/// RMSProp, with one mean square for each half of a row.
pub struct Optimiser {
    squares: Vec<[f32; 2]>,
    sightings: Vec<u8>,
    seed: u64,
}

impl Optimiser {
    pub fn new(seed: u64) -> Self {
        Self { squares: Vec::new(), sightings: vec![0; 1 << SLOT_BITS], seed }
    }

    pub fn step(&mut self, network: &mut Network, gradient: &Gradient, rate: f32) {
        self.squares.resize(network.rows.len(), [0.0; 2]);
        for (row, halves) in &gradient.rows {
            let row = usize::from(*row);
            for (half, gradient) in halves.iter().enumerate() {
                let square = &mut self.squares[row][half];
                *square = MEMORY * *square + dot(gradient, gradient) / HALF as f32;
                add_half(&mut network.rows[row][half], gradient, rate / (*square + LEAST_SQUARE).sqrt());
            }
        }
    }

    /// Gives rows to the features that keep coming up. They start at random, or the hidden units would all learn alike.
    pub fn admit(&mut self, network: &mut Network, unseen_features: &[u32]) {
        for &slot in unseen_features {
            let sightings = &mut self.sightings[slot as usize];
            *sightings = sightings.saturating_add(1);
            if *sightings == SIGHTINGS && network.rows.len() < MAX_ROWS {
                let mut rng = Rng::new(mix(self.seed, slot.into()));
                network.add_row(
                    slot,
                    ZERO.map(|half| half.map(|_| FIRST_WEIGHT * (2.0 * rng.fraction() - 1.0))),
                );
            }
        }
    }
}
