//! A current value is the stored one, after its buffs and then its `modify_` hooks.

mod evaluator;
mod modifiers;

pub use evaluator::{Dependencies, Evaluator, EvaluatorHost};
pub use modifiers::Modifiers;
