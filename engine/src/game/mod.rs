//! Playing: the machine that runs a step, and the session that pauses it at questions.

mod arguments;
mod asking;
mod calling;
mod changing;
mod constants;
mod events;
mod groups;
mod journal;
pub mod machine;
mod moving;
mod properties;
pub mod question;
mod reading;
pub mod session;
mod specimen;
mod viewing;
