//! The VM, and all that it may ask of the game.

use super::lists::Collections;
use crate::base::text::{StringId, Strings};
use crate::base::value::Value;
use crate::play::context::Context;
use crate::script::arguments::Args;
use crate::script::operation::{Host, Op, Outcome};

pub trait VmHost<'a> {
    fn context(&mut self) -> &mut Context<'a>;

    /// Performs an operation that reads or changes the state.
    fn operate(&mut self, op: Op, args: &Args) -> Outcome;

    /// The same as `operate` for `Op::Set`, without packing its arguments.
    fn assign(&mut self, holder: Value, name: StringId, value: Value) -> Outcome<()>;

    /// Lends the running call to the interpreter, for a part of it.
    fn lend<T>(&mut self, interpret: impl FnOnce(&mut dyn Host) -> T) -> T;
}

pub struct Vm<'h, H> {
    pub(super) host: &'h mut H,
}

impl<'h, 'a, H: VmHost<'a>> Vm<'h, H> {
    #[inline(always)]
    pub fn new(host: &'h mut H) -> Self {
        Self { host }
    }

    #[inline(always)]
    pub(super) fn cx(&mut self) -> &mut Context<'a> {
        self.host.context()
    }

    #[inline(always)]
    pub(super) fn strings(&mut self) -> &'a Strings {
        &self.cx().rules.definition.strings
    }

    #[inline(always)]
    pub(super) fn collections<'s>(&'s mut self) -> Collections<'s>
    where
        'a: 's,
    {
        let cx = self.cx();
        Collections { heap: &mut cx.heap, usage: &mut cx.calls.usage }
    }

    /// Counts steps that Rhai would take.
    #[inline(always)]
    pub(super) fn tick(&mut self, steps: u64) {
        self.cx().calls.usage.work += steps;
    }
}
