//! A current value is the stored one, after its `base` buffs, its `base_` hooks, its other buffs and its `modify_` hooks.
//!
//! A card's tags are a current value too. They start as its type's, and their buffs are grants and revocations.

mod evaluator;
mod modifiers;

pub use evaluator::{Dependencies, Evaluator, EvaluatorHost};
pub use modifiers::Modifiers;
