//! The network's weights. [`super::passes`] says how they are used.
//!
//! Each feature has weights, and a position or a move is the sum of its features' weights, as in NNUE (Nasu, 2018).
//! A move's feature has one row of them, and a position's has two.

use cardwright_core::base::ids::TypeId;
use cardwright_core::base::rng::Rng;
use serde::{Deserialize, Serialize};

use super::vector::{Row, WIDTH, ZERO};

/// Features are hashed to this many slots, of which those that come up get rows.
pub const SLOT_BITS: u32 = 19;
/// The rows before the features'. Row 0 stands for a feature that has none, and stays zero.
pub const VALUE: usize = 1;
/// The layers that have a bias. Their rows start at `BIASES`, in this order.
pub const FIRST_LAYER: usize = 0;
pub const CONTEXT_LAYER: usize = 1;
pub const HIDDEN_LAYER: usize = 2;
pub const BIASES: usize = 2;
pub const HIDDEN: usize = BIASES + 3;

pub const CONTEXT: usize = HIDDEN + WIDTH;
pub const DENSE_ROWS: usize = CONTEXT + WIDTH;

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    /// Each slot's first row.
    slots: Vec<u16>,
    pub rows: Vec<Row>,
    /// For each card type, what taking it from a shared zone adds to a logit. See [`super::rarity`].
    pub priors: Vec<f32>,
}

impl Network {
    pub fn new(rng: &mut Rng) -> Self {
        let mut rows = vec![ZERO; DENSE_ROWS];
        rows[VALUE] = random_row(rng, 0.2);
        rows[HIDDEN..CONTEXT].fill_with(|| random_row(rng, 0.15));
        rows[CONTEXT..].fill_with(|| random_row(rng, 0.1));
        Self { slots: vec![0; 1 << SLOT_BITS], rows, priors: Vec::new() }
    }

    #[inline(always)]
    pub fn row_of(&self, slot: usize) -> u16 {
        self.slots[slot]
    }

    pub fn add_feature(&mut self, slot: usize, rows: impl Iterator<Item = Row>) {
        self.slots[slot] = self.rows.len() as u16;
        self.rows.extend(rows);
    }

    /// Makes it less sure of its moves, so that it tries again those that it had given up.
    pub fn soften(&mut self) {
        for &row in self.slots.iter().step_by(2) {
            self.rows[usize::from(row)].units_mut().iter_mut().for_each(|weight| *weight /= 2.0);
        }
    }

    pub fn is_whole(&self) -> bool {
        let fits = |(slot, &row): (usize, &u16)| usize::from(row) + rows_in(slot) <= self.rows.len();
        self.slots.len() == 1 << SLOT_BITS
            && self.rows.len() >= DENSE_ROWS
            && self.slots.iter().enumerate().all(fits)
    }

    pub fn prior(&self, market_card: Option<TypeId>) -> f32 {
        market_card.and_then(|market_card| self.priors.get(market_card.index())).copied().unwrap_or(0.0)
    }
}

/// A position's features have the odd slots, and a move's the even ones.
pub fn rows_in(slot: usize) -> usize {
    1 + slot % 2
}

pub fn random_row(rng: &mut Rng, size: f32) -> Row {
    Row(ZERO.0.map(|half| half.map(|_| size * (2.0 * rng.fraction() - 1.0))))
}
