//! The function that is being compiled: its registers, variables, labels and count of work.

use indexmap::IndexSet;
use rhai::Expr;
use rhai::Position;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::{Action, Address, Code, Instruction, Name, Operands, Register};
use super::unit::{Body, Context, Lowered, Unit, decline};
use crate::base::value::Value;
use crate::script::operation::Memory;

const MAX_CONSTANTS: usize = 1 << 14;

/// Until the function is finished, a jump's target is one of these.
pub(super) type Label = Address;

/// Where the value of a statement goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sink {
    Discard,
    Into(Register),
    Return,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Writable,
    /// A constant that holds no card or seat.
    Literal,
    /// A `const` inside a function, which may hold anything.
    ReadOnly,
}

#[derive(Clone)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub register: Register,
    pub access: Access,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub next: Label,
    pub end: Label,
    pub sink: Sink,
}

/// What the body of a function, or of a closure inside it, can see and jump to.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub variables: Vec<Variable<'a>>,
    pub innermost_loop: Option<Loop>,
    /// Where a closure's `return` puts its value, and goes on.
    pub exit: Option<(Register, Label)>,
    pub closure_depth: u8,
}

pub(super) struct Builder<'a, 'm> {
    pub context: Context<'a>,
    pub unit: &'a Unit<'a>,
    pub memory: Memory<'m>,
    pub pooled: &'m mut Constants,
    pub scope: Scope<'a>,
    pub code: Code,
    /// The first register that is not in use.
    pub top: usize,
    frame_size: usize,
    first_constant: usize,
    first_variable: usize,
    constants: IndexSet<Value, FxBuildHasher>,
    labels: Vec<usize>,
    /// Steps that the next instruction will carry.
    pending_work: usize,
    /// Whether the last instruction always leads to the next one, and nothing else does.
    is_straight: bool,
}

impl<'a, 'm> Builder<'a, 'm> {
    /// Constants lie below the variables in a frame, so a first pass leaves them ample room and counts them.
    pub fn build(
        context: Context<'a>,
        unit: &'a Unit<'a>,
        body: &'a Body,
        memory: &mut Memory,
        pooled: &mut Constants,
    ) -> Lowered<Code> {
        let mut pass = |constants: usize, is_final: bool| {
            let memory = Memory { strings: memory.strings, heap: memory.heap };
            let mut builder = Builder::new(context, unit, memory, pooled, body.params.len(), constants);
            for (register, name) in (0..).zip(&body.params) {
                builder.declare(name, register, Access::Writable);
            }
            builder.block(&body.statements, Sink::Return)?;
            builder.require_room()?;
            let constants = builder.constants.len();
            Ok((if is_final { builder.finish() } else { builder.code }, constants))
        };
        let (_, constants) = pass(MAX_CONSTANTS, false)?;
        Ok(pass(constants, true)?.0)
    }

    fn new(
        context: Context<'a>,
        unit: &'a Unit<'a>,
        memory: Memory<'m>,
        pooled: &'m mut Constants,
        arity: usize,
        constants: usize,
    ) -> Self {
        let (instructions, frame, spare_frame, operands, operations, library_calls, scans) =
            Default::default();
        Self {
            code: Code {
                instructions,
                frame,
                spare_frame,
                operands,
                operations,
                library_calls,
                scans,
                names_the_game: false,
                file: unit.file,
            },
            context,
            unit,
            memory,
            pooled,
            scope: Scope::default(),
            top: arity + constants,
            frame_size: arity + constants,
            first_constant: arity,
            first_variable: arity + constants,
            constants: IndexSet::default(),
            labels: Vec::new(),
            pending_work: 0,
            is_straight: false,
        }
    }

    /// Registers and addresses have 16 bits. What overflowed on the way is never run.
    fn require_room(&self) -> Lowered {
        let sizes = [self.code.instructions.len(), self.code.operands.len(), self.labels.len()];
        let is_crowded = self.constants.len() > MAX_CONSTANTS;
        if is_crowded || sizes.into_iter().chain([self.frame_size]).any(|size| size >= usize::from(u16::MAX))
        {
            return decline("is very long", Position::NONE);
        }
        Ok(())
    }

    fn finish(mut self) -> Code {
        for target in
            self.code.instructions.iter_mut().filter_map(|instruction| instruction.action.target_mut())
        {
            *target = self.labels[usize::from(*target)] as Address;
        }
        self.code.frame = vec![Value::None; self.frame_size].into();
        for (register, value) in self.code.frame[self.first_constant..].iter_mut().zip(self.constants) {
            *register = value;
        }
        self.code
    }

    /// Counts steps that Rhai takes at this point.
    pub fn tick(&mut self, steps: usize) {
        self.pending_work += steps;
    }

    pub fn emit(&mut self, mut action: Action) {
        while self.pending_work > usize::from(u16::MAX) {
            self.code.instructions.push(Instruction { work: u16::MAX, action: Action::Nothing });
            self.pending_work -= usize::from(u16::MAX);
        }
        self.is_straight =
            action.target_mut().is_none() && !matches!(action, Action::Return { .. } | Action::Throw);
        self.code
            .instructions
            .push(Instruction { work: std::mem::take(&mut self.pending_work) as u16, action });
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        (self.labels.len() - 1) as Label
    }

    /// Those who jump here have not done the work that is pending, so it is counted before.
    pub fn place(&mut self, label: Label) {
        if self.pending_work > 0 {
            let last = self.code.instructions.last_mut().filter(|_| self.is_straight);
            match last.and_then(|last| {
                Some((u16::try_from(usize::from(last.work) + self.pending_work).ok()?, last))
            }) {
                Some((work, last)) => (last.work, self.pending_work) = (work, 0),
                None => self.emit(Action::Nothing),
            }
        }
        self.labels[usize::from(label)] = self.code.instructions.len();
        self.is_straight = false;
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Action::Jump { target });
    }

    /// The first of `count` registers, which are free again after this statement.
    pub fn temporaries(&mut self, count: usize) -> Register {
        self.top += count;
        self.frame_size = self.frame_size.max(self.top);
        (self.top - count) as Register
    }

    pub fn temporary(&mut self) -> Register {
        self.temporaries(1)
    }

    pub fn or_temporary(&mut self, register: Option<Register>) -> Register {
        register.unwrap_or_else(|| self.temporary())
    }

    /// A register that holds `value`, and is never written.
    pub fn constant(&mut self, value: Value) -> Register {
        (self.first_constant + self.constants.insert_full(value).0) as Register
    }

    pub fn is_constant(&self, register: Register) -> bool {
        (self.first_constant..self.first_variable).contains(&register.into())
    }

    /// The value in a constant's register, if it is an integer, a boolean or a string.
    pub fn plain_constant(&self, register: Register) -> Option<Value> {
        let index =
            usize::from(register).checked_sub(self.first_constant).filter(|_| self.is_constant(register))?;
        let value = *self.constants.get_index(index)?;
        matches!(value, Value::Int(_) | Value::True | Value::False | Value::Text(_)).then_some(value)
    }

    pub fn text(&mut self, string: &str) -> Register {
        self.constant(Value::Text(self.memory.strings.intern(string)))
    }

    pub fn name(&self, string: &str) -> Name {
        Name(self.memory.strings.intern(string).0 as u32)
    }

    pub fn operands(&mut self, registers: &[Register]) -> Operands {
        let start = self.code.operands.len() as u16;
        self.code.operands.extend(registers);
        Operands { start, len: registers.len() as u16 }
    }

    pub fn load(&mut self, to: Register, from: Register) {
        if to != from {
            self.emit(Action::Load { to, from });
        }
    }

    pub fn load_constant(&mut self, to: Register, value: Value) {
        let from = self.constant(value);
        self.emit(Action::Load { to, from });
    }

    pub fn copy(&mut self, from: Register) -> Register {
        let to = self.temporary();
        self.emit(Action::Load { to, from });
        to
    }

    pub fn jump_if_is(&mut self, value: Register, constant: Value, when: bool, target: Label) {
        let constant = self.constant(constant);
        self.emit(Action::Is { value, constant, when, target });
    }

    pub fn deliver(&mut self, sink: Sink, from: Register) {
        match sink {
            Sink::Discard => {}
            Sink::Into(to) => self.load(to, from),
            Sink::Return => self.emit(Action::Return { from }),
        }
    }

    pub fn deliver_none(&mut self, sink: Sink) {
        if sink != Sink::Discard {
            let none = self.constant(Value::None);
            self.deliver(sink, none);
        }
    }

    pub fn declare(&mut self, name: &'a str, register: Register, access: Access) {
        self.scope.variables.push(Variable { name, register, access });
    }

    /// Whether the name is a variable's, and not that of a file's constant, which acts as a literal.
    pub fn is_local(&self, name: &str) -> bool {
        let variable = self.scope.variables.iter().rfind(|variable| variable.name == name);
        variable.is_some_and(|variable| !self.is_constant(variable.register))
    }

    /// A variable in scope, or else a constant of the file.
    pub fn variable(&mut self, name: &'a str, position: Position) -> Lowered<Variable<'a>> {
        if let Some(variable) = self.scope.variables.iter().rfind(|variable| variable.name == name) {
            return Ok(variable.clone());
        }
        let value = self.file_constant(name, position)?;
        Ok(Variable { name, register: self.constant(value), access: Access::Literal })
    }
}

/// The constants that are in the pool already, so that each is added once.
#[derive(Default)]
pub(super) struct Constants {
    /// By file and name.
    pub named: FxHashMap<(usize, String), Option<Value>>,
    /// By their place in the syntax tree.
    pub written: FxHashMap<*const Expr, Option<Value>>,
}

/// The first argument of a built-in, which some of them change.
#[derive(Clone, Copy)]
pub(super) struct Object {
    pub register: Register,
    pub is_read_only: bool,
}
