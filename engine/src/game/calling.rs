//! Calls a script's function: along the trace cache where it can, in the interpreter where it must.

use super::arguments::Args;
use super::machine::{Frame, Machine};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::operation::{Halt, Host, MOST_ARGUMENTS, Op, Outcome, Site, Term};
use crate::script::FunctionId;
use crate::trace::{Action, Branches};
use crate::value::{CardId, Texts, Value};
use crate::wording::series;

/// The effort of an operation or a call, beside that of the cards that it goes through.
const OPERATION_EFFORT: usize = 8;

impl<'a> Machine<'a> {
    /// Calls a hook that may only read.
    #[inline]
    pub(super) fn read(&mut self, function: FunctionId, card: Option<CardId>, args: &[Value]) -> Outcome {
        let outer = self.reader.replace(function);
        let result = self.call(function, card, args);
        self.reader = outer;
        result
    }

    /// A card's hook gets the card before `args`, none of which may be an array.
    pub(super) fn call(&mut self, function: FunctionId, card: Option<CardId>, args: &[Value]) -> Outcome {
        if self.frames.len() >= limits::NESTED_HOOKS {
            return Err(self.hook_loop().into());
        }
        let frame = Frame { function, card: card.map(|card| (card, self.state.cards[card].card_type)) };
        let (base, heap) = (self.registers.len(), self.heap.len());
        self.frames.push(frame);
        if let Some(card) = card {
            self.registers.push(Value::Card(card));
        }
        for &arg in args {
            self.registers.push(arg);
        }
        let result = self.follow(function, base);
        self.frames.pop();
        self.registers.truncate(base);
        match result {
            Ok(Value::List(_) | Value::Map(_)) => {}
            Ok(_) => self.heap.truncate(heap.max(self.heap_floor)),
            Err(halt) => return Err(self.blame(halt, frame)),
        }
        result
    }

    #[inline(always)]
    fn follow(&mut self, function: FunctionId, base: usize) -> Outcome {
        let rules = self.rules;
        let (mut branches, mut seen) = (rules.traces.root(function), base);
        while let Ok(node) = branches.find(&self.registers[seen..]) {
            match &node.action {
                Action::Perform { op, args, site } => {
                    seen = self.registers.len();
                    self.apply(*op, args, base, *site)?;
                    branches = &node.next;
                }
                Action::Return { result, work } => return self.finish(function, result, *work, base),
            }
        }
        self.interpret(function, base, seen, branches)
    }

    /// Runs the function from its start. Operations that the walk already did only give their results again.
    #[cold]
    fn interpret(
        &mut self,
        function: FunctionId,
        base: usize,
        seen: usize,
        branches: &'a Branches,
    ) -> Outcome {
        let rules = self.rules;
        let mut cursor = base;
        let args: Vec<Term> =
            (0..rules.program.functions[function].arity).map(|_| self.term_at(&mut cursor, base)).collect();
        let mut host = Recorder {
            machine: self,
            function,
            base,
            cursor,
            seen,
            branches: Some(branches),
            is_rewound: false,
        };
        let (result, work) = rules.program.call(function, &args, &mut host)?;
        host.record(|| Action::Return { result: result.clone(), work });
        self.finish(function, &result, work, base)
    }

    #[inline(always)]
    fn finish(&mut self, function: FunctionId, result: &Term, work: u64, base: usize) -> Outcome {
        self.deadline = self.deadline.saturating_sub(work);
        let rules = self.rules;
        self.spend(OPERATION_EFFORT)
            .map_err(|halt| halt.at(|| rules.program.functions[function].place.clone()))?;
        Ok(self.value_of(result, base))
    }

    /// Performs an operation and writes its result to the registers.
    #[inline]
    fn apply(&mut self, op: Op, terms: &[Term], base: usize, site: Site) -> Outcome<()> {
        let heap = self.heap.len();
        let mut args = Args { op, len: terms.len(), values: [Value::None; MOST_ARGUMENTS] };
        for (value, term) in args.values.iter_mut().zip(terms) {
            *value = self.value_of(term, base);
        }
        let written = self.spend(OPERATION_EFFORT).and_then(|()| self.perform(&args)).and_then(|result| {
            if let Value::List(_) | Value::Map(_) = result {
                return self.write_out(result);
            }
            self.registers.push(result);
            self.heap.truncate(heap.max(self.heap_floor));
            Ok(())
        });
        written.map_err(|halt| halt.at(|| self.rules.program.place(site)))
    }

    #[inline(always)]
    fn perform(&mut self, args: &Args) -> Outcome {
        let [first, second, ..] = args.values;
        match args.op {
            Op::Get(name) => self.get(first, name),
            Op::Set(name) => self.set(first, name, second),
            Op::WriteBack(name) => self.write_back(first, name, second),
            Op::Same => Ok((first == second).into()),
            Op::Contains => {
                Ok(matches!(second, Value::Card(card) if Value::Zone(self.state.cards[card].zone) == first)
                    .into())
            }
            Op::Show => self.get(first, crate::value::name::LABEL),
            Op::Print => self.print(first),
            Op::Cards => Ok(Value::List(self.gather(args, 0)?)),
            Op::First | Op::Last => self.end_of(args),
            Op::Current => self.current_of(args),
            Op::Sum => self.sum(args),
            Op::Highest | Op::Lowest => self.extreme(args),
            Op::Playable => self.playable(args),
            Op::Groups | Op::HasGroup => self.groups(args),
            Op::Zone(_) | Op::Seats | Op::Game | Op::Option | Op::Types => {
                Err(args.mismatch(0, "something else"))
            }
            _ if self.reader.is_some() => Err(self.only_reads(&format!("call `{}`", args.name()))),
            Op::Choose | Op::ChooseMany | Op::ChooseGroup => self.choose(args),
            Op::Random => self.random(args),
            _ => self.change(args).map(|result| result.unwrap_or(Value::None)),
        }
    }

    #[cold]
    pub(super) fn only_reads(&self, deed: &str) -> Halt {
        let hook = self.reader.map_or("this hook", |reader| &self.rules.program.functions[reader].name);
        Diagnostic::error(format!("`{hook}` only reads the game, so it cannot {deed}"))
            .hint("change the game in `on_play`, `turn` or a `before_` or `after_` hook")
            .into()
    }

    fn write_out(&mut self, value: Value) -> Outcome<()> {
        self.registers.push(value);
        if let Value::List(run) | Value::Map(run) = value {
            let items = &self.heap[run.indices()];
            if items.iter().any(|item| matches!(item, Value::List(_) | Value::Map(_))) {
                run.indices().try_for_each(|index| self.write_out(self.heap[index]))?;
            } else {
                self.registers.extend(items.iter().copied());
            }
            if self.registers.len() > limits::LIVE_ITEMS {
                return Err(Diagnostic::limit("this script asks for too many arrays of cards")
                    .hint("does a loop here never end?")
                    .into());
            }
            self.spend(run.len())?;
        }
        Ok(())
    }

    #[inline(always)]
    fn value_of(&mut self, term: &Term, base: usize) -> Value {
        match *term {
            Term::Plain(value) => value,
            Term::Card(register) | Term::Event(register) | Term::Register(register) => {
                self.registers[base + register]
            }
            _ => self.build(term, base),
        }
    }

    #[inline(never)]
    fn build(&mut self, term: &Term, base: usize) -> Value {
        let mut items = smallvec::SmallVec::<[Value; 8]>::new();
        match term {
            Term::List(terms) => items.extend(terms.iter().map(|term| self.value_of(term, base))),
            Term::Map(entries) => items.extend(
                entries.iter().flat_map(|(key, term)| [Value::Text(*key), self.value_of(term, base)]),
            ),
            _ => return self.value_of(term, base),
        }
        self.effort += items.len() as u64;
        match self.list(items) {
            Value::List(run) if matches!(term, Term::Map(_)) => Value::Map(run),
            list => list,
        }
    }

    /// Reads back the value that `write_out` left at `cursor`.
    fn term_at(&self, cursor: &mut usize, base: usize) -> Term {
        let register = *cursor;
        *cursor += 1;
        match self.registers[register] {
            Value::Card(_) => Term::Card(register - base),
            Value::Event(_) => Term::Event(register - base),
            Value::List(run) => Term::List(run.indices().map(|_| self.term_at(cursor, base)).collect()),
            Value::Map(run) => {
                let entry = |_| match (self.term_at(cursor, base), self.term_at(cursor, base)) {
                    (Term::Plain(Value::Text(key)), value) => Some((key, value)),
                    _ => None,
                };
                Term::Map((0..run.len() / 2).filter_map(entry).collect())
            }
            plain => Term::Plain(plain),
        }
    }

    /// An array that is handed back as it was given need not be built again.
    fn shorten(&self, term: &mut Term, base: usize) {
        if let Term::List(items) = term
            && let Some(&Term::Card(first @ 1..)) = items.first()
            && matches!(self.registers[base + first - 1], Value::List(run) if run.len() == items.len())
            && items.iter().enumerate().all(|(offset, item)| *item == Term::Card(first + offset))
        {
            *term = Term::Register(first - 1);
        }
    }

    /// Names the card whose hook was running, where the fault lies in another file.
    #[cold]
    fn blame(&self, halt: Halt, frame: Frame) -> Halt {
        const LEAD: &str = "while running";
        let function = &self.rules.program.functions[frame.function];
        halt.amend(|fault| match frame.card {
            Some((_, card_type))
                if fault.file() != Some(&function.place.source.name)
                    && !fault.0.notes.iter().any(|note| note.starts_with(LEAD)) =>
            {
                let id = &self.rules.definition.types[card_type].id;
                fault.note(format!("{LEAD} `{}` of card `{id}`, at {}", function.name, function.place))
            }
            _ => fault,
        })
    }

    #[cold]
    fn hook_loop(&self) -> Diagnostic {
        let mut links = Vec::new();
        for frame in &self.frames[self.frames.len() / 2..] {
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
        let fault = Diagnostic::error(format!("{} {verb} without end", series(&names, "and"))).hint(format!(
            "hooks may nest {} deep; a check of `event.source` often breaks such a loop",
            limits::NESTED_HOOKS
        ));
        links
            .iter()
            .filter(|_| names.len() > 1)
            .fold(fault, |fault, (name, place)| fault.note(format!("{name} is at {place}")))
    }
}

/// Stands between the interpreter and the machine for one call, and adds what it sees to the cache.
struct Recorder<'m, 'a> {
    machine: &'m mut Machine<'a>,
    function: FunctionId,
    base: usize,
    /// The next result that the script has not been given.
    cursor: usize,
    /// Where the latest result starts.
    seen: usize,
    branches: Option<&'a Branches>,
    is_rewound: bool,
}

impl Recorder<'_, '_> {
    fn record(&mut self, action: impl FnOnce() -> Action) {
        let (traces, seen) = (&self.machine.rules.traces, &self.machine.registers[self.seen..]);
        self.branches = self.branches.and_then(|branches| traces.grow(self.function, branches, seen, action));
    }
}

impl Host for Recorder<'_, '_> {
    fn texts(&self) -> &Texts {
        &self.machine.rules.definition.texts
    }

    fn perform(&mut self, op: Op, mut args: Vec<Term>, site: Site) -> Outcome<Term> {
        if let Some(result) = self.machine.rules.constant(op, &args)? {
            return Ok(result);
        }
        if self.cursor == self.machine.registers.len() {
            if self.is_rewound {
                return Err(Halt::Wait);
            }
            args.iter_mut().for_each(|arg| self.machine.shorten(arg, self.base));
            self.record(|| Action::Perform { op, args: args.as_slice().into(), site });
            self.seen = self.cursor;
            self.machine.apply(op, &args, self.base, site)?;
        }
        Ok(self.machine.term_at(&mut self.cursor, self.base))
    }

    fn rewind(&mut self) -> bool {
        self.cursor = self.base + self.machine.rules.program.functions[self.function].arity;
        self.is_rewound = true;
        self.machine.driver.reads_faults()
    }
}
