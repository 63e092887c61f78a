//! The features of one choice, as the rows of the network that they stand for.

use std::ops::Range;

use cardwright_core::base::ids::TypeId;

use super::network::{Network, SLOT_BITS};

/// No feature counts for more than this, however often it is added.
const MAX_AMOUNT: f32 = 4.0;

/// A row, and how much of it to add.
pub type Term = (u16, f32);

#[derive(Default)]
pub struct Inputs {
    /// The position's terms, then each move's.
    pub terms: Vec<Term>,
    /// For each move, the type of the card that it takes from a shared zone.
    pub market_cards: Vec<Option<TypeId>>,
    /// Where each of those lists ends.
    pub ends: Vec<usize>,
    /// The position's amounts by row, and a bit for each row that has one.
    amounts: Vec<f32>,
    used: Vec<u64>,
    /// Slots that came up and have no row, if somebody is collecting them.
    pub unseen_features: Option<Vec<u32>>,
}

impl Inputs {
    pub fn start(&mut self, network: &Network) {
        self.amounts.resize(network.rows.len(), 0.0);
        self.used.resize(network.rows.len().div_ceil(64), 0);
        self.terms.clear();
        self.market_cards.clear();
        self.ends.clear();
    }

    #[inline(always)]
    fn row(&mut self, network: &Network, slot: usize) -> Option<u16> {
        let row = network.row_of(slot);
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
        if let Some(row) = self.row(network, slot_of(feature) | 1).map(usize::from) {
            self.amounts[row] += amount;
            self.used[row / 64] |= 1 << (row % 64);
        }
    }

    /// Lists the terms by row, so that the order of hidden cards leaves no trace, not even in rounding.
    pub fn end_position(&mut self) {
        for (word, bits) in self.used.iter_mut().enumerate() {
            while *bits != 0 {
                let row = word * 64 + bits.trailing_zeros() as usize;
                self.terms.push((
                    row as u16,
                    std::mem::take(&mut self.amounts[row]).clamp(-MAX_AMOUNT, MAX_AMOUNT),
                ));
                *bits &= *bits - 1;
            }
        }
        self.ends.push(self.terms.len());
    }

    #[inline(always)]
    pub fn add_to_move(&mut self, network: &Network, feature: u64, amount: f32) {
        if let Some(row) = self.row(network, slot_of(feature) & !1) {
            self.terms.push((row, amount));
        }
    }

    pub fn end_move(&mut self, market_card: Option<TypeId>) {
        self.market_cards.push(market_card);
        self.ends.push(self.terms.len());
    }

    /// Where the position's terms lie, then each move's.
    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.ends.iter().map(move |&end| std::mem::replace(&mut start, end)..end)
    }
}

#[inline(always)]
fn slot_of(feature: u64) -> usize {
    (feature >> (64 - SLOT_BITS)) as usize
}
