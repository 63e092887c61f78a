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

use smallvec::SmallVec;

use super::arguments::Args;
use super::calling::Recorder;
use super::machine::Machine;
use crate::limits;
use crate::operation::{MOST_ARGUMENTS, Op};
use crate::script::FunctionId;
use crate::script::compile::code::{Action, Code, Instruction, Register};
use crate::value::{Bounds, Run, Value};

/// Past this the interpreter finds where the limit is met. Code with no loop or call cannot use up the rest.
const MOST_WORK: u64 = limits::CALL_WORK / 4 * 3;
/// Well within what the interpreter allows.
const MOST_LEVELS: usize = limits::CALL_DEPTH / 2;

/// Why compiled code leaves a call to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GiveUp {
    /// An error, a question with no answer yet, or values that only Rhai knows what to do with.
    Unusual,
    Size,
    Work,
    Depth,
}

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
            Self::Unusual => "meets a decimal, a letter, a closure or another value that only Rhai knows".to_owned(),
            Self::Size => format!("has an array of over {} items, or copies very many", lists::MOST_ITEMS),
            Self::Work => "comes close to the limit on work".to_owned(),
            Self::Depth => format!("nests functions more than {MOST_LEVELS} deep"),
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
    #[inline]
    pub(super) fn run_compiled(&mut self, code: &Code, args: &[Value]) -> Attempt {
        let mut frame = SmallVec::<[Value; 32]>::from_slice(&code.frame);
        for (register, &arg) in frame.iter_mut().zip(args) {
            *register = arg;
        }
        self.usage.work = 1;
        let result = self.execute(code, &mut frame, 1)?;
        self.require_work_left().map(|()| result)
    }

    #[inline(always)]
    fn require_work_left(&self) -> Attempt<()> {
        if self.usage.work > MOST_WORK { Err(GiveUp::Work) } else { Ok(()) }
    }

    fn execute(&mut self, code: &Code, frame: &mut Frame, levels: usize) -> Attempt {
        if code.names_the_game && self.is_judging {
            return Err(GiveUp::Unusual);
        }
        let mut next = 0;
        loop {
            let Instruction { work, ref action } = code.instructions[next];
            next += 1;
            self.usage.work += u64::from(work);
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => {{
                    if $condition {
                        next = usize::from($target);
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

                Action::Jump { target } => next = target.into(),
                Action::Repeat { target } => {
                    self.require_work_left()?;
                    next = target.into();
                }
                Action::Branch { value, when, target } => {
                    jump_if!(at(frame, value).as_bool().ok_or(GiveUp::Unusual)? == when, target)
                }
                Action::Is { value, constant, when, target } => {
                    jump_if!(at(frame, value).is(at(frame, constant)) == when, target)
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
                Action::BeginSteps { state, args } => loops::begin_steps(frame, state, code.registers(args))?,
                Action::Next { item, state, target } => {
                    if let Some(value) = self.next_item(frame, state) {
                        self.require_work_left()?;
                        set!(item, value);
                        next = target.into();
                    }
                }

                Action::Add { to, left, right } => set!(to, self.add(code, frame, left, right)?),
                Action::AddTo { to, value } => self.add_to(code, frame, to, value)?,
                Action::Calculate { to, left, right, operator } => {
                    set!(to, operators::calculate(at(frame, left), at(frame, right), operator)?)
                }
                Action::MakeRange { to, start, end, is_inclusive } => {
                    let bounds = Bounds::new(int(at(frame, start))?, int(at(frame, end))?).ok_or(GiveUp::Size)?;
                    set!(to, if is_inclusive { Value::InclusiveRange(bounds) } else { Value::Range(bounds) })
                }
                Action::MakeList { to, items } => set!(to, Value::List(self.collect(frame, code.registers(items))?)),
                Action::MakeMap { to, items } => set!(to, self.make_map(frame, code.registers(items))?),
                Action::Show { to, from } => set!(to, self.show(code, at(frame, from))?),
                Action::Join { to, parts } => {
                    set!(to, self.join(code.registers(parts).iter().map(|&part| at(frame, part)))?)
                }
                Action::TypeOf { to, from } => set!(to, texts::type_of(at(frame, from))?),

                Action::Get { to, from, name } => set!(to, self.property(code, at(frame, from), name.text())?),
                Action::Set { object, name, value, is_update } => {
                    self.set_property(frame, object, name.text(), value, is_update)?
                }
                Action::Index { to, from, index } => set!(to, self.index(at(frame, from), at(frame, index))?),
                Action::SetIndex { object, index, value } => self.set_index(frame, object, at(frame, index), value)?,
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
                    set!(to, self.call_library(code, frame, &code.library_calls[usize::from(site)], code.registers(args))?)
                }

                Action::Zone { to, first, seat } => {
                    let Value::Seat(seat) = at(frame, seat) else { return Err(GiveUp::Unusual) };
                    set!(to, Value::Zone(usize::from(first) + seat))
                }
                Action::Operate { to, op, args } => {
                    set!(to, self.operate_on(frame, code.ops[usize::from(op)], code.registers(args))?)
                }
                Action::Call { to, function, args, levels: more } => {
                    let levels = levels + usize::from(more);
                    set!(to, self.call_function(function as FunctionId, frame, code.registers(args), levels)?)
                }
            }
        }
    }

    #[inline(never)]
    fn call_function(&mut self, function: FunctionId, caller: &mut Frame, args: &[Register], levels: usize) -> Attempt {
        self.require_work_left()?;
        if levels > MOST_LEVELS {
            return Err(GiveUp::Depth);
        }
        let Some(code) = self.rules.code_of(function) else { return self.call_interpreted(function, caller, args) };
        let mut frame = SmallVec::<[Value; 32]>::from_slice(&code.frame);
        for (register, &arg) in frame.iter_mut().zip(args) {
            *register = self.copy_of(caller, arg)?;
        }
        self.profiled(function, false, |machine| machine.execute(code, &mut frame, levels))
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
        let (mut work, start) = (self.usage.work, self.results.len());
        let result = ask(&mut work, &mut Recorder::new(self, start)).ok_or(GiveUp::Unusual)?;
        self.usage.work = work;
        self.require_work_left().map(|()| result)
    }

    #[inline(never)]
    fn operate_on(&mut self, frame: &mut Frame, op: Op, registers: &[Register]) -> Attempt {
        let mut args = Args { op, len: registers.len(), values: [Value::None; MOST_ARGUMENTS] };
        for (value, &register) in args.values.iter_mut().zip(registers) {
            *value = self.for_engine(frame, register)?;
        }
        self.operate(&args)
    }

    #[inline(always)]
    fn operate(&mut self, args: &Args) -> Attempt {
        let result = match self.at_once(args) {
            Ok(Some(result)) => result,
            Ok(None) => self.apply(args).map_err(|halt| self.keep_failure(args.op, halt))?,
            Err(_) => return Err(GiveUp::Unusual),
        };
        match result {
            Value::List(run) if run.len() > lists::MOST_ITEMS => Err(GiveUp::Size),
            _ => Ok(result),
        }
    }

    #[cold]
    fn keep_failure(&mut self, op: Op, halt: crate::operation::Halt) -> GiveUp {
        self.failure = Some((op, halt));
        GiveUp::Unusual
    }

    /// A value as the interpreter would hand it to the engine.
    #[inline(always)]
    fn for_engine(&mut self, frame: &mut Frame, register: Register) -> Attempt {
        match self.copy_of(frame, register)? {
            Value::Map(run) => self.with_sorted_keys(run).map(Value::Map),
            Value::Range(bounds) | Value::InclusiveRange(bounds) if bounds.start() < 0 => Err(GiveUp::Unusual),
            value => Ok(value),
        }
    }

    fn collect(&mut self, frame: &mut Frame, registers: &[Register]) -> Attempt<Run> {
        self.require_room(registers.len())?;
        let start = self.heap.len();
        for &register in registers {
            let item = self.copy_of(frame, register)?;
            self.heap.push(item);
        }
        Ok(self.run_from(start))
    }
}
