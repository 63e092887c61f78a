//! The virtual machine that runs compiled scripts. `script::compile` has the rules that keep it the same as Rhai.
//!
//! It is a register machine, like Lua 5's. A value is two words and copies freely. An array or a map is a run of the
//! context's heap, which is cleared when the hook returns. Whatever is not plain success ends in a `GiveUp`, and the
//! interpreter takes the call over.

mod access;
mod execute;
mod frame;
mod host;
mod library;
mod lists;
mod loops;
mod methods;
mod operations;
mod operators;
mod scan;
mod strings;

pub use host::{Vm, VmHost};
