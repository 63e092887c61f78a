//! A designer's instruments: scenarios, checks, simulation, balance and diff.

pub mod balance;
pub mod batch;
pub mod check;
pub mod diff;
mod expectation;
mod given;
mod leaks;
mod playout;
pub mod scenario;
mod selector;
pub mod simulate;
pub mod snapshot;
mod stall;
pub mod statistics;
mod target;
