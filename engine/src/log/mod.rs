//! What happened in a game: as events, and as text for people.

pub mod event;
pub mod text;
