//! The tree below `strong`'s move: where a seat meets a choice again, it may do better than the network did.
//!
//! Selection is PUCT as AlphaGo Zero has it (Silver and others, 2017), with the network's probabilities as priors. Here a
//! node is a choice as that seat sees it, so nobody in a playout acts on more than they know. A tenth of each prior is
//! spread evenly in place of Dirichlet noise, and an unvisited edge starts at its node's mean.

use std::ops::Range;

use cardwright_core::base::ids::Seat;
use cardwright_core::base::limits;
use rustc_hash::FxHashMap;

use crate::moves::Move;

/// The share of a node's prior that is spread evenly, so that no move is ruled out.
const OPENNESS: f32 = 0.1;
const EXPLORATION: f32 = 1.5;

struct Edge {
    key: u64,
    prior: f32,
    visits: f32,
    sum: f32,
}

#[derive(Default)]
pub struct Tree {
    nodes: FxHashMap<u64, Range<usize>>,
    edges: Vec<Edge>,
    /// The edges of this playout.
    path: Vec<(Seat, usize)>,
}

impl Tree {
    /// The position of the move to try, if the situation has come up before.
    pub fn select(&mut self, seat: Seat, situation: u64, moves: &[Move]) -> Option<usize> {
        let node = self.nodes.get(&situation)?.clone();
        let edges = &self.edges[node.clone()];
        let (visits, sum) =
            edges.iter().fold((0.0, 0.0), |(visits, sum), edge| (visits + edge.visits, sum + edge.sum));
        let (mean, boldness) = (sum / f32::max(visits, 1.0), EXPLORATION * f32::sqrt(visits));
        let promise = |edge: &Edge| (edge.sum + mean + boldness * edge.prior) / (edge.visits + 1.0);
        let best =
            node.max_by(|&one, &other| promise(&self.edges[one]).total_cmp(&promise(&self.edges[other])))?;
        let position = moves.iter().position(|candidate| candidate.key == self.edges[best].key)?;
        self.path.push((seat, best));
        Some(position)
    }

    pub fn expand(
        &mut self,
        seat: Seat,
        situation: u64,
        moves: &[Move],
        probabilities: &[f32],
        chosen: usize,
    ) {
        let (start, even) = (self.edges.len(), OPENNESS / moves.len() as f32);
        let edge = |(candidate, probability): (&Move, &f32)| Edge {
            key: candidate.key,
            prior: (1.0 - OPENNESS) * probability + even,
            visits: 0.0,
            sum: 0.0,
        };
        self.edges.extend(moves.iter().zip(probabilities).map(edge));
        self.nodes.insert(situation, start..self.edges.len());
        self.path.push((seat, start + chosen));
    }

    pub fn back_up(&mut self, rewards: &[f32; limits::SEATS]) {
        for (seat, edge) in self.path.drain(..) {
            self.edges[edge].visits += 1.0;
            self.edges[edge].sum += rewards[seat.index()];
        }
    }
}
