//! Runs a group's predicate, which sees its cards' params and the options and nothing else.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, FunctionId};
use crate::base::value::{Texts, Value};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::{Op, Outcome};

impl Machine<'_> {
    /// Gives the predicate's refusal, which is `false` or a text, and the work that it took.
    pub fn consult(
        &mut self,
        predicate: FunctionId,
        cards: SmallVec<[CardId; 8]>,
    ) -> Outcome<(Option<Value>, u64)> {
        let (rules, state, heap) = (self.rules, self.state.look(&mut self.driver), self.heap.len());
        let definition = &rules.definition;
        let face = |card: CardId| (state.card_type(card), state.params(rules, card), card);
        let mut faces: SmallVec<[_; 8]> = cards.into_iter().map(face).collect();
        // One order for the same faces, so that a remembered verdict is the one that would be given.
        faces.sort_by(|(one_type, one, _), (other_type, other, _)| {
            let difference = one.iter().zip(*other).find(|(a, b)| a != b);
            one_type
                .cmp(other_type)
                .then_with(|| difference.map_or(Ordering::Equal, |(&a, &b)| compare(&definition.texts, a, b)))
        });
        let cards: SmallVec<[CardId; 8]> = faces.into_iter().map(|(.., card)| card).collect();
        let faces: SmallVec<[Value; 8]> = cards.into_iter().map(|card| self.params_map(card)).collect();
        let faces = self.heap.list(faces);
        self.calls.is_judging = true;
        let result = self.run(predicate, &[faces]);
        self.calls.is_judging = false;
        self.heap.truncate(heap);
        match result? {
            (Value::True, work) => Ok((None, work)),
            (refusal @ (Value::False | Value::Text(_)), work) => Ok((Some(refusal), work)),
            (other, _) => {
                let function = &rules.program.functions[predicate];
                let message = format!(
                    "predicate `{}` must give `true`, `false` or a reason, but gave {}",
                    function.name,
                    other.kind_name()
                );
                Err(function.place.error(message).into())
            }
        }
    }

    /// The few operations that a predicate may ask for.
    pub fn for_predicate(&self, args: &Args) -> Outcome {
        match (args.op, args.values[0]) {
            (Op::Print, _) => Ok(Value::None),
            (Op::Misordered, one) => Err(self.misordered(one, args.values[1])),
            (Op::Option, _) => self.rules.option(args),
            (Op::First, Value::List(run)) => Ok(self.heap.items(run).first().copied().unwrap_or_default()),
            (Op::Last, Value::List(run)) => Ok(self.heap.items(run).last().copied().unwrap_or_default()),
            (Op::Get(name), target) => {
                let name = self.rules.definition.texts.get(name);
                Err(Diagnostic::error(format!("{} has no property `{name}`", target.kind_name())).into())
            }
            _ => Err(Diagnostic::error("a predicate can reach nothing but its cards' params and `option`")
                .hint("its cards are plain maps; check the rest of the game outside it")
                .into()),
        }
    }
}

fn compare(texts: &Texts, one: Value, other: Value) -> Ordering {
    match (one, other) {
        (Value::Int(one), Value::Int(other)) => one.cmp(&other),
        (Value::Text(one), Value::Text(other)) => texts.compare(one, other),
        _ => (one.kind_name(), one.bits()).cmp(&(other.kind_name(), other.bits())),
    }
}
