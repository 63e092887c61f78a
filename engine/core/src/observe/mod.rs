//! What can be seen of a game: a seat's view, the events, and those as text for people.

pub mod appearance;
pub mod event;
pub mod narration;
pub mod reason;
pub mod story;
pub mod view;
