//! Playing: the machine that runs a step, and the session that pauses it at questions.

mod call;
mod journal;
pub mod machine;
mod ops;
pub mod profile;
pub mod question;
mod runaway;
mod sample;
pub mod session;
mod view;
pub mod vm;
