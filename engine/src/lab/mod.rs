//! A designer's instruments: scenarios, checks, and runs of many games.

pub mod balance;
pub mod batch;
pub mod budget;
pub mod check;
pub mod diff;
mod expectation;
mod given;
mod leaks;
pub mod matchups;
pub mod omission;
mod playout;
pub mod scenario;
mod selector;
pub mod simulate;
pub mod snapshot;
mod stall;
pub mod statistics;
pub mod sweep;
mod target;
pub mod trial;
