//! The engine's helpers for text, so that the binary words and decodes things as the library does.
//! They know nothing of a game.

pub use cardwright_engine::internal::{decode, inert, is_id, nearest, plural, series};
