//! The only place that names Rhai: parsing, checking, compiling and interpreting scripts.

pub mod arguments;
mod bindings;
mod by_name;
mod call;
pub mod compile;
mod constants;
mod convert;
mod essence;
mod explain;
mod function;
pub mod functions;
mod hooks;
mod interpret;
mod library;
mod link;
mod lint;
mod mapped;
mod meter;
mod moves;
mod names;
pub mod operation;
mod ordering;
mod parse;
mod players;
mod program;
mod relink;
mod sandbox;
mod usage;

pub use function::Function;
pub use hooks::{Hooks, Listeners, engines_event};
pub use interpret::LibraryCall;
pub use library::{clamped_index, clamped_span, exact_index, insertion_sort};
pub use meter::{SMALL_BLOCK, copying_work};
pub use program::Program;
