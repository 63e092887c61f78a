//! The `learned` player: a small network, taught by self-play, that knows no game.

pub mod clues;
mod crew;
mod episode;
mod features;
mod gradient;
pub mod keys;
mod move_features;
mod network;
pub mod policy;
mod rarity;
pub mod reward;
mod schedule;
pub mod tells;
mod train;
pub mod training;

use serde::{Deserialize, Serialize};

use network::Network;
use reward::Yardstick;
use tells::Tells;

/// All that training leaves.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub network: Network,
    pub tells: Tells,
    pub yardstick: Yardstick,
    /// Whether it is told the scores and the current values.
    pub glances: bool,
    /// Of all seats together.
    pub choices_a_turn: f32,
}

impl Model {
    pub fn fingerprint(&self) -> String {
        blake3::hash(&self.to_bytes()).to_hex()[..16].to_owned()
    }

    /// Its fields, then their hash.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_allocvec(self).expect("a model is plain data");
        bytes.extend(blake3::hash(&bytes).as_bytes());
        bytes
    }

    /// `None` if they are cut short or damaged.
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (fields, hash) = bytes.split_last_chunk()?;
        let model: Self = postcard::from_bytes(fields).ok()?;
        (blake3::hash(fields) == *hash && model.network.is_whole() && model.tells.is_whole()).then_some(model)
    }
}
