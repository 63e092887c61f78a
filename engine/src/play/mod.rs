//! Playing: the machine that runs a step, and the session that pauses it at questions.

mod budget;
mod call;
mod explain;
mod glance;
mod heap;
mod journal;
pub mod machine;
pub mod moments;
pub mod opening;
mod ops;
mod player_script;
mod profile;
pub mod question;
mod runaway;
mod sample;
mod secrets;
pub mod session;
mod telling;
mod traps;
mod view;
mod vm;
