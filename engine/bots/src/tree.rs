//! The search tree, and the choices that are made from it.
//!
//! Selection is UCB1, as in UCT (Kocsis and Szepesvári, 2006). Beyond the tree, a playout mostly takes the action that
//! has done best for the same prompt anywhere, which is the move-average sampling technique (MAST; Finnsson and
//! Björnsson, 2008).
//!
//! It departs from those in three ways. A node is keyed by the question as the asked seat sees it, and not by the path to
//! it, so no seat in a playout acts on more than it knows. The exploration term is scaled by the spread of the node's
//! rewards. And an action's MAST value is also the prior for its edge.

use std::ops::Range;

use cardwright_core::base::ids::{Seat, SeatSet};
use cardwright_core::base::limits;
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::base::value::Value;
use cardwright_core::content::definition::Goal;
use cardwright_core::play::ending::Ending;
use cardwright_core::play::question::{Ask, Form, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::{State, stable_bits};
use rustc_hash::FxHashMap;

use crate::moves::{ENOUGH, move_key};
use crate::sampler::{Playout, PlayoutEnd, RolloutPolicy, delay};

const ROOT: u64 = 0;
const ACTION_SLOTS: usize = 2048;
const MAX_EDGES: usize = 2_000_000;
/// How much of a result is its margin: little, so that it only decides between equal chances.
const MARGIN_SHARE: f32 = 0.12;
/// Action values are learnt from few playouts, and a margin tells them more than a win does.
const MAST_MARGIN_SHARE: f32 = 0.7;
const EXPLORATION: f32 = 1.0;
/// An action's value counts for this many visits of an edge.
const MAST_VISITS: f32 = 8.0;
/// Out of 256 choices beyond the tree, how many take the action with the best value.
const GREEDY_IN_256: usize = 170;
/// By how many standard errors a move that seems to change nothing must be the best.
const NO_OP_MARGIN: f32 = 2.5;

#[derive(Clone, Copy, Default)]
struct Tally {
    count: f32,
    sum: f32,
}

impl Tally {
    fn add(&mut self, reward: f32) {
        (self.count, self.sum) = (self.count + 1.0, self.sum + reward);
    }

    /// The mean, with `weight` more samples at `prior`.
    fn mean(self, prior: f32, weight: f32) -> f32 {
        (self.sum + prior * weight) / (self.count + weight)
    }
}

struct Node {
    edges: Range<usize>,
    tally: Tally,
    squares: f32,
}

struct Edge {
    key: u64,
    tally: Tally,
    /// Whether some playout of it led to a new position. It is kept only at the root.
    leads_on: bool,
}

pub struct Tree<'a> {
    rules: &'a Ruleset,
    root: &'a Ask,
    root_keys: Vec<u64>,
    index: FxHashMap<u64, usize>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// By prompt and move: how much better than usual a seat did after making it.
    action_values: Vec<Tally>,
    usual: [Tally; limits::SEATS],
    margins: Tally,
    /// Positive where winners tend to have the high score, negative where the low.
    direction: i32,
    rng: Rng,
    is_final: bool,
    /// This playout's choices; and the seats that have left the tree in it.
    path: Vec<(Seat, usize, usize)>,
    moves: Vec<(Seat, usize)>,
    beyond: SeatSet,
    answers: [u32; limits::SEATS],
    keys: Vec<u64>,
    prompts: Vec<(Value, u64)>,
    work: u64,
}

impl RolloutPolicy for Tree<'_> {
    fn answer_at_root(&mut self, _: &State, _: &Ask) -> Picks {
        self.decide_at_root()
    }

    fn answer(&mut self, state: &State, ask: &Ask) -> Option<Picks> {
        Some(self.decide_later(state, ask))
    }

    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}

impl<'a> Tree<'a> {
    pub fn new(rules: &'a Ruleset, state: &State, root: &'a Ask, seed: u64) -> Self {
        Self {
            rules,
            root,
            root_keys: root.options.iter().map(|&option| move_key(rules, state, root.seat, option)).collect(),
            index: FxHashMap::default(),
            nodes: Vec::new(),
            edges: Vec::new(),
            action_values: vec![Tally::default(); ACTION_SLOTS],
            usual: Default::default(),
            margins: Tally::default(),
            direction: -i32::from(rules.definition.lowest_wins),
            rng: Rng::new(seed),
            is_final: false,
            path: Vec::new(),
            moves: Vec::new(),
            beyond: SeatSet::NONE,
            answers: Default::default(),
            keys: Vec::new(),
            prompts: Vec::new(),
            work: 0,
        }
    }

    pub fn is_forced(&self) -> bool {
        match self.root.form {
            Form::One => self.root_keys.iter().all(|&key| key == self.root_keys[0]),
            Form::Many => self.root.options.len() == 1 && self.root.min == 1,
            Form::Group(_) => self.root.groups.len() == 1,
        }
    }

    pub fn best_answer(&mut self) -> Picks {
        self.is_final = true;
        self.decide_at_root()
    }

    fn decide_at_root(&mut self) -> Picks {
        self.keys.clone_from(&self.root_keys);
        self.decide(self.root, Some(ROOT))
    }

    fn decide_later(&mut self, state: &State, ask: &Ask) -> Picks {
        if ask.form == Form::One && ask.options.len() == 1 {
            return Picks::from_slice(&[0]);
        }
        self.keys.clear();
        self.keys.extend(ask.options.iter().map(|&option| move_key(self.rules, state, ask.seat, option)));
        let situation = (!self.beyond.contains(ask.seat)).then(|| {
            self.work += 200 + 4 * state.card_count() as u64;
            let prompt = self.prompt_key(ask);
            let offer = self.keys.iter().fold(prompt, |sum, &key| sum.wrapping_add(key));
            mix(
                state.omniscient().digest(self.rules, ask.seat, false) ^ ask.seat.index() as u64,
                offer ^ u64::from(state.progress().answered(ask.seat)),
            )
        });
        self.decide(ask, situation)
    }

    fn prompt_key(&mut self, ask: &Ask) -> u64 {
        if let Some(&(_, key)) = self.prompts.iter().find(|(prompt, _)| *prompt == ask.prompt) {
            return key;
        }
        let key = mix(stable_bits(self.rules, ask.prompt), 3);
        // The number of a string that a script built may come to mean another.
        if self.prompts.len() < 16 && !self.rules.definition.strings.is_passing(ask.prompt.as_key()) {
            self.prompts.push((ask.prompt, key));
        }
        key
    }

    /// `keys` holds the key of each option.
    fn decide(&mut self, ask: &Ask, situation: Option<u64>) -> Picks {
        let prompt = self.prompt_key(ask);
        self.answers[ask.seat.index()] += 1;
        match ask.form {
            Form::One => Picks::from_slice(&[self.select(ask.seat, prompt, situation)]),
            Form::Group(_) => {
                let key = |group: &[usize]| {
                    mix(group.iter().fold(0, |sum: u64, &position| sum.wrapping_add(self.keys[position])), 4)
                };
                self.keys = ask.groups.iter().map(key).collect();
                ask.groups.get(self.select(ask.seat, prompt, situation)).into()
            }
            Form::Many => self.decide_one_by_one(ask, prompt, situation),
        }
    }

    fn decide_one_by_one(&mut self, ask: &Ask, prompt: u64, mut situation: Option<u64>) -> Picks {
        let (mut picks, mut positions): (Picks, Vec<usize>) =
            (Picks::new(), (0..ask.options.len()).collect());
        while picks.len() < ask.max {
            if picks.len() == ask.min {
                self.keys.push(ENOUGH);
            }
            let chosen = self.select(ask.seat, prompt, situation.filter(|_| !self.beyond.contains(ask.seat)));
            if chosen == positions.len() {
                break;
            }
            picks.push(positions.remove(chosen));
            let key = self.keys.remove(chosen);
            for at in (0..positions.len()).rev().filter(|_| ask.pairing.is_some()) {
                if !ask.allows(&picks, positions[at]) {
                    positions.remove(at);
                    self.keys.remove(at);
                }
            }
            situation = situation.map(|before| before.wrapping_add(mix(key, 5)));
        }
        picks
    }

    /// The position in `keys` of the move to make.
    fn select(&mut self, seat: Seat, prompt: u64, situation: Option<u64>) -> usize {
        self.work += 30 + 4 * self.keys.len() as u64;
        let chosen = situation
            .and_then(|situation| self.select_in_tree(seat, prompt, situation))
            .unwrap_or_else(|| {
                let count = self.keys.len();
                let start = self.rng.below(count);
                if !self.is_final && self.rng.below(256) >= GREEDY_IN_256 {
                    return start;
                }
                best((start..count).chain(0..start), |position| {
                    self.action_value(prompt, self.keys[position])
                })
            });
        self.moves.push((seat, action_slot(prompt, self.keys[chosen])));
        chosen
    }

    fn action_value(&self, prompt: u64, key: u64) -> f32 {
        self.action_values[action_slot(prompt, key)].mean(0.0, 2.0)
    }

    /// A seat adds one node a playout, and is beyond the tree from there on.
    fn select_in_tree(&mut self, seat: Seat, prompt: u64, situation: u64) -> Option<usize> {
        let node_index = match self.index.get(&situation) {
            Some(&known) => known,
            None => {
                self.beyond |= SeatSet::only(seat);
                self.add_node(situation)?
            }
        };
        let node = &self.nodes[node_index];
        let average = node.tally.mean(0.0, f32::EPSILON);
        let spread = (node.squares / node.tally.count.max(1.0) - average * average).max(0.0).sqrt();
        // Until a node has seen a few results, their spread says little.
        let spread = spread + 2.0 * self.usual_spread() / (2.0 + node.tally.count);
        // The float's own bits give a logarithm that is the same on every machine.
        let log =
            ((node.tally.count + 2.0).to_bits() as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2;
        let boldness = if self.is_final { -0.5 * spread } else { EXPLORATION * spread * log.sqrt() };
        let trust = (spread / self.usual_spread()).min(1.0);
        // While one move with a fixed result takes every visit, the spread shrinks, and the others would never be
        // tried again. So each has a least share, however it has done.
        let fair_visits = (node.tally.count / node.edges.len() as f32).sqrt().floor();
        let edge = best(node.edges.clone(), |edge| {
            let Edge { key, tally, leads_on } = self.edges[edge];
            let hoped = average + trust * self.action_value(prompt, key);
            if tally.count < fair_visits && !self.is_final {
                return f32::MAX;
            }
            let is_idle = self.is_final && situation == ROOT && tally.count > 0.0 && !leads_on;
            let warning = if is_idle { NO_OP_MARGIN * spread / fair_visits.max(1.0) } else { 0.0 };
            tally.mean(hoped, MAST_VISITS / (1.0 + tally.count / 32.0))
                + boldness / (tally.count + 0.5).sqrt()
                - warning
        });
        self.work += 8 * node.edges.len() as u64;
        let position = self.keys.iter().position(|&key| key == self.edges[edge].key)?;
        self.path.push((seat, node_index, edge));
        Some(position)
    }

    fn add_node(&mut self, situation: u64) -> Option<usize> {
        if self.edges.len() > MAX_EDGES || self.is_final {
            return None;
        }
        let (start, mut keys) = (self.edges.len(), smallvec::SmallVec::<[u64; 24]>::from_slice(&self.keys));
        keys.sort_unstable();
        keys.dedup();
        self.rng.shuffle(&mut keys);
        self.edges.extend(keys.into_iter().map(|key| Edge { key, tally: Tally::default(), leads_on: false }));
        self.nodes.push(Node { edges: start..self.edges.len(), tally: Tally::default(), squares: 0.0 });
        self.index.insert(situation, self.nodes.len() - 1);
        Some(self.nodes.len() - 1)
    }

    /// The scale of rewards.
    fn usual_spread(&self) -> f32 {
        if self.rules.definition.goal == Goal::Win { 0.5 } else { self.margins.mean(1.0, 1.0) }
    }

    /// Ends a playout. One that failed is bad for everybody.
    pub fn learn(&mut self, playout: &Playout) {
        let mut rewards = [(0.0, 0.0); limits::SEATS];
        if let PlayoutEnd::Ended(ending) = &playout.end {
            for (seat, (reward, advantage)) in rewards.iter_mut().enumerate().take(self.rules.seats) {
                let for_actions;
                (*reward, for_actions) = self.rewards(ending, Seat::new(seat));
                *reward -= delay(self.rules, self.answers[seat]);
                self.usual[seat].add(for_actions);
                *advantage = for_actions - self.usual[seat].mean(0.0, 0.0);
            }
        }
        if let Some(&(_, _, first)) = self.path.first() {
            self.edges[first].leads_on |= !playout.went_nowhere;
        }
        for (seat, node, edge) in self.path.drain(..) {
            let reward = rewards[seat.index()].0;
            self.edges[edge].tally.add(reward);
            self.nodes[node].tally.add(reward);
            self.nodes[node].squares += reward * reward;
        }
        for (seat, slot) in self.moves.drain(..) {
            self.action_values[slot].add(rewards[seat.index()].1);
        }
        (self.beyond, self.answers) = (SeatSet::NONE, Default::default());
    }

    /// What an ending is worth to a seat: for the tree, and for the actions' values.
    fn rewards(&mut self, ending: &Ending, seat: Seat) -> (f32, f32) {
        let (rules, team) = (self.rules, self.rules.teams[seat]);
        let scores = |seats: SeatSet| seats.iter().map(|seat| ending.scores[seat.index()] as f32);
        if rules.definition.goal == Goal::Score {
            let mean = scores(team).sum::<f32>() / team.len() as f32;
            let score = if rules.definition.lowest_wins { -mean } else { mean };
            self.margins.add((score - self.usual[seat.index()].mean(score, 1.0)).abs());
            return (score, score);
        }
        // A team does as well as its best seat.
        let best = if self.direction >= 0 { f32::max } else { f32::min };
        let (score, others) = (scores(team).reduce(best).unwrap_or(0.0), rules.everyone - team);
        let (highest, lowest) =
            (scores(others).reduce(f32::max).unwrap_or(0.0), scores(others).reduce(f32::min).unwrap_or(0.0));
        if ending.outright == team {
            self.direction += i32::from(score > highest) - i32::from(score < lowest);
        }
        let margin = if self.direction >= 0 { score - highest } else { lowest - score };
        self.margins.add(margin.abs());
        let margin = 0.5 + 0.5 * margin / (margin.abs() + self.margins.mean(1.0, 1.0));
        let result = match rules.sides().filter(|side| side.overlaps(ending.winners)).count() {
            0 => 0.5 * f32::from(!others.is_empty()),
            winners => f32::from(ending.winners.contains(seat)) / winners as f32,
        };
        (result + MARGIN_SHARE * (margin - result), result + MAST_MARGIN_SHARE * (margin - result))
    }
}

/// The low bits of a key are left out, since they hold the zone's owner: both seats learn from each other.
fn action_slot(prompt: u64, key: u64) -> usize {
    ((prompt ^ key) >> 20) as usize % ACTION_SLOTS
}

/// The first of the candidates with the highest value.
fn best(candidates: impl Iterator<Item = usize>, value: impl Fn(usize) -> f32) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    candidates
        .map(|candidate| (candidate, value(candidate)))
        .reduce(higher)
        .map_or(0, |(candidate, _)| candidate)
}
