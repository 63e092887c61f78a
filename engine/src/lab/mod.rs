//! A designer's instruments: scenarios, checks, simulation, balance and diff.

pub mod balance;
pub mod batch;
pub mod check;
pub mod diff;
mod expectation;
mod playout;
pub mod scenario;
pub mod simulate;
pub mod snapshot;
pub mod statistics;
