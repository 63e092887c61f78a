//! Runs compiled scripts. `script::compile` has the rules that keep this the same as the interpreter.
//!
//! A value is two words and copies freely; an array or a map is a run of the machine's heap, which is cleared when
//! the hook returns. Whatever is not plain success ends in a [`GiveUp`], and the interpreter takes the call over.

mod access;
mod library;
mod lists;
mod loops;
mod operators;
mod texts;

use crate::base::ids::{FunctionId, ZoneId};
use crate::base::limits;
use crate::base::value::{Bounds, Run, Value};
use crate::play::call::Recorder;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::compile::code::{Action, Code, GiveUp, Instruction, Operands, Operation, Register};
use crate::script::operation::{MAX_ARGUMENTS, Op};

/// Past this the interpreter finds where the limit is met. Code with no loop or call cannot use up the rest.
const MAX_WORK: u64 = limits::CALL_WORK / 4 * 3;
/// Well within what the interpreter allows.
const MAX_LEVELS: usize = limits::CALL_DEPTH / 2;

type Attempt<T = Value> = Result<T, GiveUp>;

/// A call's registers.
type Frame = [Value];

/// What the running hook has used, in the interpreter's terms.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub work: u64,
    /// Items that the interpreter would have copied, here and in the hooks that wait for this one.
    pub copied: u64,
}

impl GiveUp {
    /// Goes on from "it", for a call that the interpreter then finished.
    pub fn reason(self) -> String {
        match self {
            Self::Unusual => {
                "meets a decimal, a letter, a closure or another value that only Rhai knows".to_owned()
            }
            Self::Size => format!("has an array of over {} items, or copies very many", lists::MAX_ITEMS),
            Self::Work => "comes close to the limit on work".to_owned(),
            Self::Depth => format!("nests functions more than {MAX_LEVELS} deep"),
        }
    }
}

#[inline(always)]
fn at(frame: &Frame, register: Register) -> Value {
    frame[usize::from(register)]
}

#[inline(always)]
fn int(value: Value) -> Attempt<i64> {
    if let Value::Int(number) = value { Ok(number) } else { Err(GiveUp::Unusual) }
}

impl Machine<'_> {
    /// Runs a function that the engine calls.
    #[inline(always)]
    pub(super) fn run_compiled(&mut self, code: &Code, args: &[Value]) -> Attempt {
        let mut frame = code.take_frame();
        for (register, &arg) in frame.iter_mut().zip(args) {
            *register = arg;
        }
        self.calls.usage.work = 1;
        let result = self.execute(code, &mut frame, 1);
        code.spare_frame.set(Some(frame));
        self.require_work_left().and(result)
    }

    #[inline(always)]
    fn require_work_left(&self) -> Attempt<()> {
        if self.calls.usage.work > MAX_WORK { Err(GiveUp::Work) } else { Ok(()) }
    }

    fn execute(&mut self, code: &Code, frame: &mut Frame, levels: usize) -> Attempt {
        if code.names_the_game && self.calls.is_judging {
            return Err(GiveUp::Unusual);
        }
        let (instructions, mut next) = (code.instructions.as_slice(), code.instructions.iter());
        loop {
            let Some(Instruction { work, action }) = next.next() else { return Ok(Value::None) };
            self.calls.usage.work += u64::from(*work);
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => {{
                    if $condition {
                        next = instructions[usize::from($target)..].iter();
                    }
                }};
            }
            macro_rules! set {
                ($to:expr, $value:expr) => {{
                    let value = $value;
                    frame[usize::from($to)] = value;
                }};
            }
            match *action {
                Action::Nothing => {}
                Action::Load { to, from } => set!(to, self.copy_of(frame, from)?),
                Action::Return { from } => return self.copy_of(frame, from),
                Action::Throw => return Err(GiveUp::Unusual),

                Action::Jump { target } => jump_if!(true, target),
                Action::Repeat { target } => {
                    self.require_work_left()?;
                    jump_if!(true, target)
                }
                Action::Branch { value, when, target } => {
                    jump_if!(at(frame, value).as_bool().ok_or(GiveUp::Unusual)? == when, target)
                }
                Action::Is { value, constant, when, target } => {
                    jump_if!((at(frame, value) == at(frame, constant)) == when, target)
                }
                Action::Outside { value, low, high, target } => {
                    let range = int(at(frame, low))?..=int(at(frame, high))?;
                    jump_if!(!int(at(frame, value)).is_ok_and(|number| range.contains(&number)), target)
                }
                Action::Equal { left, right, when, target } => {
                    jump_if!(self.equal(code, at(frame, left), at(frame, right))? == when, target)
                }
                Action::Compare { left, right, comparison, when, target } => {
                    jump_if!(self.compare(at(frame, left), at(frame, right), comparison)? == when, target)
                }
                Action::GoesAfter { verdict, when, target } => {
                    jump_if!(operators::goes_after(at(frame, verdict))? == when, target)
                }

                Action::Begin { state, over } => self.begin(frame, state, over)?,
                Action::BeginArray { state, over } => loops::begin_array(frame, state, at(frame, over))?,
                Action::BeginSteps { state, args } => loops::begin_steps(code, frame, state, args)?,
                Action::Next { item, state, target } => {
                    if let Some(value) = self.next_item(frame, state) {
                        self.require_work_left()?;
                        set!(item, value);
                        jump_if!(true, target)
                    }
                }

                Action::Add { to, left, right } => set!(to, self.add(code, frame, left, right)?),
                Action::AddTo { to, value } => self.add_to(code, frame, to, value)?,
                Action::Calculate { to, left, right, operator } => {
                    set!(to, operators::calculate(at(frame, left), at(frame, right), operator)?)
                }
                Action::MakeRange { to, start, end, is_inclusive } => {
                    let (start, end) = (int(at(frame, start))?, int(at(frame, end))?);
                    // The engine refuses a range from below 0 even inside an array, so none is ever kept.
                    if start < 0 && !next.as_slice().first().is_some_and(|next| uses_up(&next.action, to)) {
                        return Err(GiveUp::Unusual);
                    }
                    let bounds = Bounds::new(start, end).ok_or(GiveUp::Size)?;
                    set!(to, if is_inclusive { Value::InclusiveRange(bounds) } else { Value::Range(bounds) })
                }
                Action::MakeList { to, items } => set!(to, Value::List(self.collect(code, frame, items)?)),
                Action::MakeMap { to, items } => set!(to, self.make_map(code, frame, items)?),
                Action::Show { to, from } => set!(to, self.show(code, at(frame, from))?),
                Action::Join { to, parts } => {
                    set!(to, self.join_registers(code, frame, parts)?)
                }
                Action::TypeOf { to, from } => set!(to, texts::type_of(at(frame, from))?),

                Action::Get { to, from, name } => {
                    set!(to, self.property(code, at(frame, from), name.text())?)
                }
                Action::Set { object, name, value, is_update } => {
                    self.set_property(frame, object, name.text(), value, is_update)?
                }
                Action::Index { to, from, index } => set!(to, self.index(at(frame, from), at(frame, index))?),
                Action::SetIndex { object, index, value } => {
                    self.set_index(frame, object, at(frame, index), value)?
                }
                Action::PutBack { object, key, value, is_index } => {
                    self.put_back(frame, object, at(frame, key), value, is_index)?
                }
                Action::Push { list, item } => {
                    let (item, Value::List(run)) = (self.copy_of(frame, item)?, at(frame, list)) else {
                        return Err(GiveUp::Unusual);
                    };
                    set!(list, Value::List(self.push(run, item)?))
                }
                Action::Contains { to, within, item } => {
                    set!(to, self.contains(code, at(frame, within), at(frame, item))?)
                }
                Action::Library { to, site, args } => {
                    set!(to, self.call_library(code, frame, site, args)?)
                }

                Action::Zone { to, first, seat } => {
                    let Value::Seat(seat) = at(frame, seat) else { return Err(GiveUp::Unusual) };
                    set!(to, Value::Zone(ZoneId::new(usize::from(first) + seat.index())))
                }
                Action::Operate { to, operation } => {
                    self.operate_on(frame, to, &code.operations[usize::from(operation)])?
                }
                Action::Call { to, function, args, levels: more } => {
                    let levels = levels + usize::from(more);
                    set!(
                        to,
                        self.call_function(code, frame, FunctionId::new(function as usize), args, levels)?
                    )
                }
            }
        }
    }

    #[inline(never)]
    fn call_function(
        &mut self,
        site: &Code,
        caller: &mut Frame,
        function: FunctionId,
        args: Operands,
        levels: usize,
    ) -> Attempt {
        let args = site.registers(args);
        self.require_work_left()?;
        if levels > MAX_LEVELS {
            return Err(GiveUp::Depth);
        }
        let Some(code) = self.rules.code_of(function) else {
            return self.call_interpreted(function, caller, args);
        };
        let mut frame = code.take_frame();
        for (register, &arg) in frame.iter_mut().zip(args) {
            *register = self.copy_of(caller, arg)?;
        }
        let result = self.profiled(function, false, |machine| machine.execute(code, &mut frame, levels));
        code.spare_frame.set(Some(frame));
        result
    }

    #[cold]
    fn call_interpreted(&mut self, function: FunctionId, frame: &mut Frame, args: &[Register]) -> Attempt {
        let args = args.iter().map(|&arg| self.copy_of(frame, arg)).collect::<Attempt<Vec<_>>>()?;
        let program = &self.rules.program;
        let result = self.profiled(function, true, |machine| {
            machine.ask_rhai(|work, host| program.call_helper(function, &args, work, host))
        })?;
        self.weigh(result).map(|()| result)
    }

    /// Lends the interpreter the running call, for a part of it.
    fn ask_rhai<T>(&mut self, ask: impl FnOnce(&mut u64, &mut Recorder) -> Option<T>) -> Attempt<T> {
        let (mut work, start) = (self.calls.usage.work, self.calls.results.len());
        let result = ask(&mut work, &mut Recorder::new(self, start)).ok_or(GiveUp::Unusual)?;
        self.calls.usage.work = work;
        self.require_work_left().map(|()| result)
    }

    /// The commonest operations each get a copy of the way to them, in which every test of the operation is settled.
    #[inline(always)]
    fn operate_on(&mut self, frame: &mut Frame, to: Register, operation: &Operation) -> Attempt<()> {
        macro_rules! each {
            ($($op:ident $len:literal),*) => {
                match (operation.op, operation.len) {
                    $((Op::$op, $len) => self.operate_as(frame, to, operation, |_| (Op::$op, $len)),)*
                    _ => self.operate_as(frame, to, operation, |operation| (operation.op, operation.len)),
                }
            };
        }
        each!(Cards 1, First 1, Last 1, Current 2, Sum 2, Playable 1, Move 2, Deal 3, Play 2, Choose 3)
    }

    #[inline(never)]
    fn operate_as(
        &mut self,
        frame: &mut Frame,
        to: Register,
        operation: &Operation,
        which: impl Fn(&Operation) -> (Op, usize),
    ) -> Attempt<()> {
        let (op, len) = which(operation);
        let mut args = Args { op, len, values: [Value::None; MAX_ARGUMENTS] };
        for (value, &register) in args.values.iter_mut().zip(&operation.args).take(len) {
            *value = self.for_engine(frame, register)?;
        }
        frame[usize::from(to)] = self.operate(op, &args)?;
        Ok(())
    }

    #[inline(always)]
    fn operate(&mut self, op: Op, args: &Args) -> Attempt {
        let result = match self.at_once(op, args) {
            Ok(Some(result)) => result,
            Ok(None) => self.apply(op, args).map_err(|halt| self.keep_failure(op, halt))?,
            Err(_) => return Err(GiveUp::Unusual),
        };
        match result {
            Value::List(run) if run.len() > lists::MAX_ITEMS => Err(GiveUp::Size),
            _ => Ok(result),
        }
    }

    /// `operate`, for the callers that are not worth a copy of it.
    #[inline(never)]
    fn operate_with(&mut self, op: Op, values: &[Value]) -> Attempt {
        self.operate(op, &Args::new(op, values))
    }

    #[cold]
    fn keep_failure(&mut self, op: Op, halt: crate::script::operation::Halt) -> GiveUp {
        self.calls.failure = Some((op, halt));
        GiveUp::Unusual
    }

    /// A value as the interpreter would hand it to the engine.
    #[inline(always)]
    fn for_engine(&mut self, frame: &mut Frame, register: Register) -> Attempt {
        let value = at(frame, register);
        if operators::is_simple(value) {
            Ok(value)
        } else {
            self.compound_for_engine(&mut frame[usize::from(register)])
        }
    }

    fn compound_for_engine(&mut self, value: &mut Value) -> Attempt {
        match value {
            Value::List(run) => {
                *run = run.shared();
                self.count_copied(run.len() as u64).map(|()| *value)
            }
            Value::Map(run) => {
                *run = run.shared();
                self.with_sorted_keys(*run).map(Value::Map)
            }
            _ => Ok(*value),
        }
    }

    #[inline(never)]
    fn collect(&mut self, code: &Code, frame: &mut Frame, items: Operands) -> Attempt<Run> {
        let registers = code.registers(items);
        self.require_room(registers.len())?;
        let start = self.heap.len();
        for &register in registers {
            let item = self.copy_of(frame, register)?;
            self.heap.push(item);
        }
        Ok(self.heap.run_from(start))
    }
}

/// Whether the action only loops over the range, or looks into it.
fn uses_up(action: &Action, range: Register) -> bool {
    matches!(*action, Action::Begin { over: used, .. } | Action::Contains { within: used, .. } if used == range)
}
