//! Calls a script's function: compiled where it can, in the interpreter where it must.
//!
//! The result of every operation is kept until the call ends. So when compiled code gives up half-way, the
//! interpreter starts the call afresh, is given those results again, and goes on live from where they end.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, FunctionId, TypeId};
use crate::base::limits;
use crate::base::stack;
use crate::base::value::Value;
use crate::base::wording::series;
use crate::play::machine::Machine;
use crate::play::secrets::Secrets;
use crate::play::vm::Usage;
use crate::script::arguments::Args;
use crate::script::compile::code::GiveUp;
use crate::script::operation::{Halt, Host, Memory, Op, Outcome};
use crate::script::{Function, Listeners, copying_work};

/// The effort of an operation or a call, beside that of the cards that it goes through.
pub(super) const OPERATION_EFFORT: usize = 8;
/// So many compiled hooks inside each other fit in the stack that the innermost interpreted one leaves.
const UNCHECKED_HOOKS: usize = 4;
/// Less than the interpreter needs for an item, so that compiled code is never charged more.
const BYTES_PER_ITEM: u64 = 8;

/// A call of a hook.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: FunctionId,
    /// The card that has the hook, and its type when the call began.
    pub card: Option<(CardId, TypeId)>,
}

/// The hooks that are running, each set off by the one before.
#[derive(Default)]
pub struct CallStack {
    pub frames: Vec<Frame>,
    /// What their operations have given.
    pub results: Vec<Value>,
    /// The items in the arrays and maps among those.
    pub items_given: usize,
    /// The operation at which the innermost stopped, and why.
    pub failure: Option<(Op, Halt)>,
    pub usage: Usage,
    /// The hook that only reads, if one is running.
    pub reader: Option<FunctionId>,
    /// Counts the operations that change the game or ask a seat, to tell whether a hook did anything.
    pub changes: u64,
    pub secrets: Secrets,
    /// Whether a predicate is running.
    pub is_judging: bool,
}

impl Frame {
    #[inline(always)]
    pub fn of_rules(function: FunctionId) -> Self {
        Self { function, card: None }
    }
}

impl Machine<'_> {
    /// The card's own hook among `listeners`, if its type has one and it is not silenced.
    #[inline(always)]
    pub(super) fn hook_of(&mut self, listeners: &Listeners, card: CardId) -> Option<Frame> {
        self.hook_of_type(listeners, card).filter(|_| !self.look().is_silenced(card))
    }

    #[inline(always)]
    pub(super) fn hook_of_type(&mut self, listeners: &Listeners, card: CardId) -> Option<Frame> {
        let card_type = self.look().card_type(card);
        listeners.of_type(card_type).map(|function| Frame { function, card: Some((card, card_type)) })
    }

    /// Calls a hook that may only read.
    #[inline(always)]
    pub(super) fn read(&mut self, hook: Frame, args: &[Value]) -> Outcome {
        let outer = self.calls.reader.replace(hook.function);
        let result = self.call(hook, args);
        self.calls.reader = outer;
        result
    }

    /// A card's hook gets the card before `args`, of which there are at most two.
    #[inline(always)]
    pub(super) fn call(&mut self, hook: Frame, args: &[Value]) -> Outcome {
        if self.calls.frames.len() >= limits::NESTED_HOOKS {
            return Err(self.hook_loop().into());
        }
        let given = |index: usize| args.get(index).copied().unwrap_or_default();
        let all = [Value::card_or_none(hook.card.map(|(card, _)| card)), given(0), given(1)];
        self.calls.frames.push(hook);
        self.run_frame(hook.function, &all[usize::from(hook.card.is_none())..=args.len()])
    }

    /// Calls a scripted player's `answer`, which may only read.
    pub(super) fn call_player(&mut self, function: FunctionId, args: [Value; 3]) -> Outcome {
        self.calls.reader = Some(function);
        self.calls.frames.push(Frame::of_rules(function));
        let result = self.run_frame(function, &args);
        self.calls.reader = None;
        result
    }

    /// Runs the innermost frame's function, then takes the frame off.
    fn run_frame(&mut self, function: FunctionId, args: &[Value]) -> Outcome {
        let (heap, secrets) = (self.heap.len(), self.calls.secrets);
        let result = if self.calls.frames.len() > UNCHECKED_HOOKS {
            self.run_deep(function, args)
        } else {
            self.run(function, args)
        };
        let result = result.map_err(|halt| self.blame(halt));
        self.calls.frames.pop();
        // Even that this hook ran may be a secret, so what it has read must not show in its caller.
        self.calls.secrets = secrets;
        let (value, work) = result?;
        if !matches!(value, Value::List(_) | Value::Map(_)) {
            self.heap.release(heap);
        }
        self.budget.charge_script(work);
        self.budget.charge(OPERATION_EFFORT);
        let place = || self.rules.program.functions[function].place.clone();
        if self.budget.is_exceeded() { Err(self.overworked().at(place()).into()) } else { Ok(value) }
    }

    #[inline(never)]
    fn run_deep(&mut self, function: FunctionId, args: &[Value]) -> Outcome<(Value, u64)> {
        stack::with_room(|| self.run(function, args))
    }

    /// Gives the function's result and its work, which the game has not been charged yet.
    #[inline(always)]
    pub(super) fn run(&mut self, function: FunctionId, args: &[Value]) -> Outcome<(Value, u64)> {
        let (rules, start, items_given, usage) =
            (self.rules, self.calls.results.len(), self.calls.items_given, self.calls.usage);
        let declared = &rules.program.functions[function];
        let attempt = match rules.code_of(function) {
            Some(code) if !rules.settings.is_profiled => Some(self.run_compiled(code, args)),
            Some(code) => {
                Some(self.profiled_hook(function, false, |machine| machine.run_compiled(code, args)))
            }
            None => None,
        };
        let result = match attempt {
            Some(Ok(value)) => {
                declared.note_result(value == Value::None, value == Value::False);
                let (work, copied) = (self.calls.usage.work, self.calls.usage.copied - usage.copied);
                Ok((
                    if declared.has_result { value } else { Value::None },
                    work + if copied > 0 { copying_work(copied * BYTES_PER_ITEM, work) } else { 0 },
                ))
            }
            Some(Err(reason)) => self.take_over(function, args, start, reason),
            None => self.interpret(function, args, start),
        };
        self.calls.results.truncate(start);
        (self.calls.items_given, self.calls.usage) = (items_given, usage);
        result
    }

    #[cold]
    fn take_over(
        &mut self,
        function: FunctionId,
        args: &[Value],
        start: usize,
        reason: GiveUp,
    ) -> Outcome<(Value, u64)> {
        // Running the call again would only find the place of an error that has none yet.
        let is_final =
            |(_, halt): &mut (Op, Halt)| !matches!(halt, Halt::Fault(fault) if fault.0.place.is_none());
        if let Some((_, halt)) = self.calls.failure.take_if(is_final) {
            return Err(halt);
        }
        // Rhai also writes back where nothing changed, and would take this failure for one of those.
        self.calls.failure.take_if(|(op, _)| matches!(op, Op::WriteBack(_)));
        let result = self.interpret(function, args, start)?;
        self.rules.coverage.gave_up[function].set(Some(reason));
        Ok(result)
    }

    #[cold]
    pub(super) fn interpret(
        &mut self,
        function: FunctionId,
        args: &[Value],
        start: usize,
    ) -> Outcome<(Value, u64)> {
        let program = &self.rules.program;
        program.functions[function].note(Function::HAS_RUN);
        let result = self.profiled_hook(function, true, |machine| {
            let result = program.interpret(function, args, &mut Recorder::new(machine, start));
            result.inspect(|&(_, work)| machine.calls.usage.work = work)
        });
        self.calls.failure = None;
        result
    }

    /// Names the card whose hook was running, where the fault lies in another file.
    #[cold]
    fn blame(&self, halt: Halt) -> Halt {
        let Some(frame) = self.calls.frames.last() else { return halt };
        let function = &self.rules.program.functions[frame.function];
        halt.amend(|mut fault| match frame.card {
            Some((_, card_type))
                if fault.file() != Some(&function.place.source.name) && !fault.0.names_its_card =>
            {
                let id = &self.rules.definition.types[card_type].id;
                fault.0.names_its_card = true;
                fault.note(format!("while running `{}` of card `{id}`, at {}", function.name, function.place))
            }
            _ => fault,
        })
    }

    #[cold]
    fn hook_loop(&self) -> Diagnostic {
        let mut links = Vec::new();
        for frame in &self.calls.frames[self.calls.frames.len() / 2..] {
            let function = &self.rules.program.functions[frame.function];
            let owner = frame.card.map_or("the rules".to_owned(), |(_, card_type)| {
                format!("card `{}`", self.rules.definition.types[card_type].id)
            });
            links.push((format!("`{}` of {owner}", function.name), function.place.to_string()));
        }
        links.sort();
        links.dedup();
        links.truncate(8);
        let names: Vec<&String> = links.iter().map(|(name, _)| name).collect();
        let verb = if names.len() == 1 { "sets itself off" } else { "set each other off" };
        let (who, most) = (series(&names, "and"), limits::NESTED_HOOKS);
        let fault = Diagnostic::error(format!("{who} {verb} more than {most} hooks deep")).hint(
            "if that would never end, a check of `event.source` often breaks the loop; if it would, `queue` in place of `emit` does not nest",
        );
        links
            .iter()
            .filter(|_| names.len() > 1)
            .fold(fault, |fault, (name, place)| fault.note(format!("{name} is at {place}")))
    }
}

/// Stands between the interpreter and the machine for one call.
pub(super) struct Recorder<'m, 'a> {
    machine: &'m mut Machine<'a>,
    /// Where the call's results start.
    start: usize,
    /// The next result that the script has not been given.
    cursor: usize,
    is_frozen: bool,
}

impl<'m, 'a> Recorder<'m, 'a> {
    pub fn new(machine: &'m mut Machine<'a>, start: usize) -> Self {
        Self { machine, start, cursor: start, is_frozen: false }
    }

    fn result_of(&mut self, args: &Args) -> Outcome {
        let machine = &mut *self.machine;
        if let Some(result) = machine.at_once(args.op, args)? {
            return Ok(result);
        }
        let known = machine.calls.results.get(self.cursor).copied();
        let failure = machine.calls.failure.as_ref().filter(|_| known.is_none());
        if let Some((_, halt)) = failure.filter(|(failed, _)| *failed == args.op) {
            return Err(halt.clone());
        }
        // It has no result to keep, and compiled code leaves out those that can change nothing.
        if matches!(args.op, Op::WriteBack(_)) && (known.is_some() || failure.is_some() || self.is_frozen) {
            return Ok(Value::None);
        }
        if let Some(result) = known {
            self.cursor += 1;
            return Ok(result);
        }
        if self.is_frozen {
            return Err(Halt::Wait);
        }
        let result = if machine.ledger.is_some() {
            machine.apply_with_ledger(args)
        } else {
            machine.apply(args.op, args)
        };
        let result = result.inspect_err(|halt| machine.calls.failure = Some((args.op, halt.clone())));
        self.cursor = machine.calls.results.len();
        result
    }
}

impl Host for Recorder<'_, '_> {
    fn memory(&mut self) -> Memory<'_> {
        Memory { texts: &self.machine.rules.definition.texts, heap: &mut self.machine.heap }
    }

    fn perform(&mut self, op: Op, args: &[Value], heap_mark: usize) -> Outcome {
        let result = self.result_of(&Args::new(op, args))?;
        if !matches!(result, Value::List(_) | Value::Map(_)) {
            self.machine.heap.release(heap_mark);
        }
        Ok(result)
    }

    fn rewind(&mut self) {
        self.cursor = self.start;
    }

    fn freeze(&mut self) -> bool {
        self.is_frozen = true;
        self.machine.driver.reads_faults()
    }
}
