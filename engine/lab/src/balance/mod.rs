//! What each card type is worth, measured by experiment.
//!
//! Each game of a run is first played as it comes, which gives the seats' win rates and each type's [`usage`]. Then its
//! deal is played several times more, with cards changed at random: [`swap`] does that to cards that seats are dealt,
//! draft or bring, and [`market`] to those that they buy. Many types are tried in one game, so a type's impact is how
//! much more often the seats that had it won than those same seats did in the deal's other trials.

mod findings;
mod lineup;
mod market;
mod rows;
mod study;
mod swap;
mod usage;
mod verdict;

pub use findings::{CardReport, Findings, Habit, Worth};
pub(super) use lineup::start_of;
pub use lineup::{Lineup, Method, Role};
pub use rows::Focus;
pub use study::Balance;
pub use verdict::Verdict;
