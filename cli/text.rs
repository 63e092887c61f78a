//! The engine's helpers for text, so that the binary words and decodes things as the library does.
//! They know nothing of a game.

pub use cardwright_engine::internal::{
    as_id, decode, grouped, inert, is_id, is_pack_file, nearest, plural, series,
};
