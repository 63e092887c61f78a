//! The `learned` player: a small network, trained by self-play, that knows no game.
//!
//! Take one choice in Card-G. A seat holds Power+ 7 and Steal, leads by 3, and is asked to play a card.
//!
//! 1. `position_features` describes the position by hashing the game's own names: "my `hand` holds a `steal`", "my
//!    score is about 3 ahead". `move_features` describes each move: "play a `power_plus`", "its `amount` is about 7".
//! 2. `passes` adds up the weights of those features. It gives the position a value, say 0.2, and each move a
//!    logit. Say the logits come to 70% for Power+ and 30% for Steal.
//! 3. `policy` draws a move by those probabilities, say Steal, and the game goes on to its end. Say the seat wins.
//! 4. `tape` goes back over the game. The seat's later choices were valued at about 0.5, so Steal did 0.3 better than
//!    expected. That advantage raises the weights that favoured Steal, and the position's value moves up too.
//! 5. `learner` adds up the gradients of a round of such games, and `gradient` takes one step. There are thousands of
//!    rounds.
//!
//! Afterwards `belief_training` watches the network play itself, to learn what an answer says of a seat's hidden cards.

pub mod action_features;
pub mod answer;
mod audition;
mod batch;
pub mod belief_model;
mod belief_training;
mod census;
mod describer;
mod episode;
mod gradient;
mod inputs;
pub mod keys;
mod learner;
mod model;
pub mod model_key;
mod move_features;
mod neglect;
mod network;
mod passes;
pub mod policy;
mod position_features;
mod rarity;
pub mod reward;
mod rounds;
mod schedule;
mod sparring;
mod tape;
mod train;
pub mod training;
mod vector;

pub use model::Model;
