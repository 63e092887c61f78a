//! The belief model: what a seat's [earlier actions](super::action_features) say of its hidden cards.
//!
//! It is log-linear. Each face has a weight in each hidden zone, which is the sum of its features' weights, and a deal is as
//! likely as e to the power of its cards' weights.

use cardwright_core::base::ids::ZoneId;
use serde::{Deserialize, Serialize};

use super::action_features::ActionTracker;
use super::keys::Face;

const SLOT_BITS: u32 = 16;

/// The weight of each feature, by its hash.
#[derive(Clone, Serialize, Deserialize)]
pub struct BeliefModel(pub(super) Vec<f32>);

impl Default for BeliefModel {
    fn default() -> Self {
        Self(vec![0.0; 1 << SLOT_BITS])
    }
}

impl BeliefModel {
    pub fn is_whole(&self) -> bool {
        self.0.len() == 1 << SLOT_BITS
    }

    pub fn weight(&self, tracker: &ActionTracker, zone: ZoneId, face: Face) -> f32 {
        let mut weight = 0.0;
        tracker.features(zone, face, |feature| weight += self.0[slot_of(feature)]);
        weight
    }
}

pub(super) fn slot_of(feature: u64) -> usize {
    (feature >> (64 - SLOT_BITS)) as usize
}
