//! What every other layer is made of: ids, values, chance, limits and faults.

pub mod allocator;
pub mod chance;
pub mod diagnostic;
pub mod encoding;
pub mod error;
pub mod ids;
pub mod limits;
pub mod player;
pub mod stack;
pub mod text;
pub mod value;
pub mod wording;
