//! What training produces, and its stored form.

use serde::{Deserialize, Serialize};

use super::belief_model::BeliefModel;
use super::network::Network;
use super::reward::RewardNormaliser;

/// A trained bot: its policy network, and its model of what opponents hold.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub network: Network,
    pub belief_model: BeliefModel,
    pub normaliser: RewardNormaliser,
    /// Whether its observations include scores and aura-adjusted values. Off where those are too slow to compute.
    pub observes_derived_values: bool,
    /// The mean number of choices in a turn, summed over all seats.
    pub choices_a_turn: f32,
}

impl Model {
    pub fn fingerprint(&self) -> String {
        blake3::hash(&self.to_bytes()).to_hex()[..16].to_owned()
    }

    /// Its fields, then their hash.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_allocvec(self).expect("a model is plain data");
        bytes.extend(blake3::hash(&bytes).as_bytes());
        bytes
    }

    /// `None` if they are cut short or damaged.
    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (fields, hash) = bytes.split_last_chunk()?;
        let model: Self = postcard::from_bytes(fields).ok()?;
        (blake3::hash(fields) == *hash && model.network.is_whole() && model.belief_model.is_whole())
            .then_some(model)
    }
}
