//! Playing: the machine that runs a step, and the session that pauses it at questions.

mod arguments;
mod asking;
mod calling;
mod changing;
mod events;
mod fixed;
mod groups;
mod journal;
pub mod machine;
mod moving;
mod performing;
mod predicate;
pub mod profiling;
mod properties;
pub mod question;
mod reading;
mod runaway;
pub mod session;
mod specimen;
mod viewing;
pub mod vm;
