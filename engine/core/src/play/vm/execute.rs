//! The loop that runs instructions, and calls of other functions.

use super::frame::{Attempt, Frame, at, int};
use super::host::{Vm, VmHost};
use super::{lists, loops, operators, strings};
use crate::base::ids::{FunctionId, ZoneId};
use crate::base::limits;
use crate::base::value::{Bounds, Value, name};
use crate::play::context::Context;
use crate::script::compile::code::{Action, Code, GiveUp, Instruction, Operands, Register};
use crate::script::operation::Host;

/// Past this the interpreter finds where the limit is met. Code with no loop or call cannot use up the rest.
const MAX_WORK: u64 = limits::CALL_WORK / 4 * 3;
/// Well within what the interpreter allows.
const MAX_LEVELS: usize = limits::CALL_DEPTH / 2;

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

impl<'a, H: VmHost<'a>> Vm<'_, H> {
    /// Runs a function that the engine calls.
    #[inline(always)]
    pub fn run(&mut self, code: &Code, args: &[Value]) -> Attempt {
        let mut frame = code.take_frame();
        // Nearly every hook takes one or two, and a loop costs more than the copies.
        match (&mut *frame, args) {
            (_, []) => {}
            ([first, ..], &[one]) => *first = one,
            ([first, second, ..], &[one, two]) => (*first, *second) = (one, two),
            (registers, _) => registers.iter_mut().zip(args).for_each(|(register, &arg)| *register = arg),
        }
        self.cx().calls.usage.work = 1;
        let result = self.execute(code, &mut frame, 1);
        code.spare_frame.set(Some(frame));
        self.require_work_left().and(result)
    }

    #[inline(always)]
    fn require_work_left(&mut self) -> Attempt<()> {
        if self.cx().calls.usage.work > MAX_WORK { Err(GiveUp::Work) } else { Ok(()) }
    }

    fn execute(&mut self, code: &Code, frame: &mut Frame, levels: usize) -> Attempt {
        if code.names_the_game && self.cx().calls.is_judging {
            return Err(GiveUp::Unusual);
        }
        let (instructions, mut next) = (code.instructions.as_slice(), code.instructions.iter());
        loop {
            let Some(Instruction { work, action }) = next.next() else { return Ok(Value::None) };
            self.tick(u64::from(*work));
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
                Action::Load { to, from } => set!(to, self.collections().copy_of(frame, from)?),
                Action::Return { from } => return self.collections().copy_of(frame, from),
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

                Action::Scan { item, state, target, scan } => {
                    if self.scan(frame, &code.scans[usize::from(scan)], item, state)? {
                        self.require_work_left()?;
                        jump_if!(true, target + 2)
                    } else if let Some(value) = self.next_item(frame, state) {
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
                Action::MakeList { to, items } => {
                    set!(to, Value::List(self.collections().collect(code, frame, items)?))
                }
                Action::MakeMap { to, items } => set!(to, self.collections().make_map(code, frame, items)?),
                Action::Show { to, from } => set!(to, self.show(code, at(frame, from))?),
                Action::Join { to, parts } => {
                    set!(to, self.join_registers(code, frame, parts)?)
                }
                Action::TypeOf { to, from } => set!(to, strings::type_of(at(frame, from))?),

                Action::Get { to, from, name } => {
                    set!(to, self.property(code, at(frame, from), name.text())?)
                }
                Action::GetCardField { to, from, name, slot } => {
                    let quickly = |cx: &mut Context, card| cx.card_field(card, name.text(), slot);
                    set!(to, self.get(code, at(frame, from), name.text(), quickly)?)
                }
                Action::GetGameValue { to, from, name, index } => {
                    let quickly = |cx: &mut Context, game| cx.game_value(game, index.into());
                    set!(to, self.get(code, at(frame, from), name.text(), quickly)?)
                }
                Action::GetSeatValue { to, from, name, index } => {
                    let quickly = |cx: &mut Context, seat| cx.seat_value(seat, index.into());
                    set!(to, self.get(code, at(frame, from), name.text(), quickly)?)
                }
                Action::GetOwner { to, from } => {
                    set!(to, self.get(code, at(frame, from), name::OWNER, |cx, card| cx.owner(card))?)
                }
                Action::GetSize { to, from, name } => {
                    set!(to, self.size(code, at(frame, from), name.text())?)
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
                    let (item, Value::List(run)) =
                        (self.collections().copy_of(frame, item)?, at(frame, list))
                    else {
                        return Err(GiveUp::Unusual);
                    };
                    set!(list, Value::List(self.collections().push(run, item)?))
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
        let Some(code) = self.cx().rules.code_of(function) else {
            return self.call_interpreted(function, caller, args);
        };
        let mut frame = code.take_frame();
        for (register, &arg) in frame.iter_mut().zip(args) {
            *register = self.collections().copy_of(caller, arg)?;
        }
        let result = self.profiled(function, false, |vm| vm.execute(code, &mut frame, levels));
        code.spare_frame.set(Some(frame));
        result
    }

    #[cold]
    fn call_interpreted(&mut self, function: FunctionId, frame: &mut Frame, args: &[Register]) -> Attempt {
        let args =
            args.iter().map(|&arg| self.collections().copy_of(frame, arg)).collect::<Attempt<Vec<_>>>()?;
        let program = &self.cx().rules.program;
        let result = self.profiled(function, true, |vm| {
            vm.ask_rhai(|work, host| program.call_helper(function, &args, work, host))
        })?;
        self.collections().weigh(result).map(|()| result)
    }

    /// Lends the interpreter the running call, for a part of it.
    pub(super) fn ask_rhai<T>(
        &mut self,
        ask: impl FnOnce(&mut u64, &mut dyn Host) -> Option<T>,
    ) -> Attempt<T> {
        let mut work = self.cx().calls.usage.work;
        let result = self.host.lend(|host| ask(&mut work, host)).ok_or(GiveUp::Unusual)?;
        self.cx().calls.usage.work = work;
        self.require_work_left().map(|()| result)
    }

    #[inline(always)]
    fn profiled<T>(
        &mut self,
        function: FunctionId,
        is_interpreted: bool,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !self.cx().is_profiling {
            return run(self);
        }
        let mark = self.cx().start_profile();
        let result = run(self);
        self.cx().stop_profile(mark, function, is_interpreted);
        result
    }
}

/// Whether the action only loops over the range, or looks into it.
fn uses_up(action: &Action, range: Register) -> bool {
    matches!(*action, Action::Begin { over: used, .. } | Action::Contains { within: used, .. } if used == range)
}
