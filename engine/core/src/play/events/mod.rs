//! The events that hooks hear, such as `play` and `move`: what each holds, and who is told of it.

mod dispatch;
mod table;

pub use dispatch::{Dispatcher, EventHost, Leaver};
pub use table::Events;
