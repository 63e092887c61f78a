//! Groups of cards that a predicate accepts, such as sets and melds.

mod predicate;
mod search;

pub use predicate::{PredicateHost, consult};
pub use search::{Scratch, find_groups};
