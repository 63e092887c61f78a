//! The network: from the features of a position and of its moves, to each move's logit and the position's value.
//!
//! Each feature has a row of weights, and a position or a move is the sum of its features' rows. A sum has two halves:
//!
//! ```text
//! value = second half of the position, through a hidden layer
//! logit = first halves of the position and the move added up, through a hidden layer
//!       + second half of the move, times the value's hidden layer
//! ```
//!
//! So a move can be good only in some positions, and can build on what the value has found to matter. The hidden
//! units have fixed output weights, half of them negative, which leaves only rows to learn.
//!
//! Only `+`, `*`, `/` and `sqrt` are used, in a fixed order, so every machine gets the same bits.

use std::ops::Range;

use cardwright_core::base::ids::TypeId;
use serde::{Deserialize, Serialize};

pub const HALF: usize = 32;
/// Features are hashed to this many slots, of which those that come up get rows.
pub const SLOT_BITS: u32 = 18;
const OUTPUT_WEIGHT: f32 = 0.25;
const GATE_WEIGHT: f32 = 0.25;
/// No feature counts for more than this, however often it is added.
const MAX_AMOUNT: f32 = 4.0;

pub type Half = [f32; HALF];
pub type Row = [Half; 2];

pub const ZERO: Row = [[0.0; HALF]; 2];
const SIGNS: Half = {
    let (mut signs, mut unit) = ([OUTPUT_WEIGHT; HALF], 1);
    while unit < HALF {
        signs[unit] = -OUTPUT_WEIGHT;
        unit += 2;
    }
    signs
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    /// Each slot's row. Row 0 stands for none, and stays zero.
    slots: Vec<u16>,
    pub rows: Vec<Row>,
    /// For each card type, what taking it from a shared zone adds to a logit. See [`super::rarity`].
    pub priors: Vec<f32>,
}

/// A row, and how much of it to add.
pub type Term = (u16, f32);

/// The features of one choice, as they are gathered.
#[derive(Default)]
pub struct Inputs {
    /// The position's terms, then each move's.
    pub terms: Vec<Term>,
    /// For each move, the type of the card that it takes from a shared zone.
    pub market_cards: Vec<Option<TypeId>>,
    /// Where each of those lists ends.
    ends: Vec<usize>,
    /// The position's amounts by row, and a bit for each row that has one.
    amounts: Vec<f32>,
    used: Vec<u64>,
    /// Slots that came up and have no row, if somebody is collecting them.
    pub unseen_features: Option<Vec<u32>>,
}

/// What the network made of a choice.
#[derive(Default)]
pub struct Outputs {
    pub value: f32,
    pub logits: Vec<f32>,
    /// The sums of the position and of each move.
    pub sums: Vec<Row>,
}

impl Default for Network {
    fn default() -> Self {
        Self { slots: vec![0; 1 << SLOT_BITS], rows: vec![ZERO], priors: Vec::new() }
    }
}

impl Network {
    pub fn add_row(&mut self, slot: u32, row: Row) {
        self.slots[slot as usize] = self.rows.len() as u16;
        self.rows.push(row);
    }

    pub fn is_whole(&self) -> bool {
        self.slots.len() == 1 << SLOT_BITS && self.slots.iter().all(|&row| usize::from(row) < self.rows.len())
    }

    pub fn evaluate(&self, inputs: &Inputs, outputs: &mut Outputs) {
        outputs.sums.clear();
        outputs.sums.extend(inputs.lists().map(|list| self.sum(&inputs.terms[list])));
        let ([context, worth], moves) = (&outputs.sums[0], &outputs.sums[1..]);
        let gates = gates(worth);
        outputs.value = worth[0] + dot(&gates, &SIGNS) - SIGNS[0] * gates[0];
        outputs.logits.clear();
        outputs.logits.extend(moves.iter().zip(&inputs.market_cards).map(|([own, gated], &market_card)| {
            let hidden = std::array::from_fn(|unit| rectify(context[unit] + own[unit]));
            dot(&hidden, &SIGNS) + GATE_WEIGHT * dot(gated, &gates) + self.prior(market_card)
        }));
    }

    pub fn prior(&self, market_card: Option<TypeId>) -> f32 {
        market_card.and_then(|market_card| self.priors.get(market_card.index())).copied().unwrap_or(0.0)
    }

    fn sum(&self, terms: &[Term]) -> Row {
        // A half at a time, which fits in the registers.
        [0, 1].map(|half| {
            let mut sum = [0.0; HALF];
            for &(row, amount) in terms {
                add_half(&mut sum, &self.rows[usize::from(row)][half], amount);
            }
            sum
        })
    }
}

/// Turns the gradients by the value and by each logit into those by each of `sums`, in place.
pub fn backward(sums: &mut [Row], by_value: f32, by_logits: &[f32]) {
    let ([context, worth], mut by_position) = (sums[0], ZERO);
    let gates = gates(&worth);
    let mut by_gates = SIGNS.map(|sign| sign * by_value);
    for ([own, gated], &by_logit) in sums[1..].iter_mut().zip(by_logits) {
        add_half(&mut by_gates, gated, by_logit * GATE_WEIGHT);
        for unit in 0..HALF {
            own[unit] = if context[unit] + own[unit] > 0.0 { by_logit * SIGNS[unit] } else { 0.0 };
            by_position[0][unit] += own[unit];
            gated[unit] = by_logit * GATE_WEIGHT * gates[unit];
        }
    }
    by_position[1] = std::array::from_fn(|unit| if worth[unit] > 0.0 { by_gates[unit] } else { 0.0 });
    by_position[1][0] = by_value;
    sums[0] = by_position;
}

/// The value's hidden layer. Its first unit goes to the value as it is, and gives moves a constant in its place.
fn gates(worth: &Half) -> Half {
    let mut gates = worth.map(rectify);
    gates[0] = 2.0;
    gates
}

#[inline(always)]
fn rectify(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

#[inline(always)]
pub fn add_half(sum: &mut Half, half: &Half, amount: f32) {
    for unit in 0..HALF {
        sum[unit] += amount * half[unit];
    }
}

/// In four running sums, since the compiler may not reorder one to use vectors.
#[inline(always)]
pub fn dot(one: &Half, other: &Half) -> f32 {
    let mut sums = [0.0; 4];
    for (one, other) in one.as_chunks::<4>().0.iter().zip(other.as_chunks::<4>().0) {
        for batch in 0..4 {
            sums[batch] += one[batch] * other[batch];
        }
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}

impl Inputs {
    pub fn start(&mut self, network: &Network) {
        for &(row, _) in &self.terms[..self.ends.first().copied().unwrap_or(0)] {
            self.amounts[usize::from(row)] = 0.0;
        }
        self.amounts.resize(network.rows.len(), 0.0);
        self.used.resize(network.rows.len().div_ceil(64), 0);
        self.terms.clear();
        self.market_cards.clear();
        self.ends.clear();
    }

    #[inline(always)]
    fn row(&mut self, network: &Network, feature: u64) -> Option<u16> {
        let slot = slot_of(feature);
        let row = network.slots[slot];
        if row == 0
            && let Some(unseen_features) = &mut self.unseen_features
        {
            unseen_features.push(slot as u32);
        }
        (row != 0).then_some(row)
    }

    /// Amounts must be multiples of a power of two, so that their sum is the same in any order.
    #[inline(always)]
    pub fn add_to_position(&mut self, network: &Network, feature: u64, amount: f32) {
        if let Some(row) = self.row(network, feature).map(usize::from) {
            self.amounts[row] += amount;
            self.used[row / 64] |= 1 << (row % 64);
        }
    }

    /// Lists the terms by row, so that the order of hidden cards leaves no trace, not even in rounding.
    pub fn end_position(&mut self) {
        for (word, bits) in self.used.iter_mut().enumerate() {
            while *bits != 0 {
                let row = word * 64 + bits.trailing_zeros() as usize;
                self.terms.push((row as u16, self.amounts[row].clamp(-MAX_AMOUNT, MAX_AMOUNT)));
                *bits &= *bits - 1;
            }
        }
        self.ends.push(self.terms.len());
    }

    /// How much of a feature the position has.
    #[inline]
    pub fn amount(&self, network: &Network, feature: u64) -> f32 {
        self.amounts[usize::from(network.slots[slot_of(feature)])]
    }

    #[inline(always)]
    pub fn add_to_move(&mut self, network: &Network, feature: u64, amount: f32) {
        if let Some(row) = self.row(network, feature) {
            self.terms.push((row, amount));
        }
    }

    pub fn end_move(&mut self, market_card: Option<TypeId>) {
        self.market_cards.push(market_card);
        self.ends.push(self.terms.len());
    }

    /// Where the position's terms lie, then each move's.
    pub fn lists(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.ends.iter().map(move |&end| std::mem::replace(&mut start, end)..end)
    }
}

#[inline(always)]
fn slot_of(feature: u64) -> usize {
    (feature >> (64 - SLOT_BITS)) as usize
}
