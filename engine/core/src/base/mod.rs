//! What every other layer is made of: ids, values, chance, limits and errors.

pub mod allocator;
pub mod diagnostic;
pub mod encoding;
pub mod error;
pub mod ids;
pub mod kind;
pub mod limits;
pub mod player;
pub mod rng;
pub mod stack;
pub mod text;
pub mod value;
pub mod wording;
