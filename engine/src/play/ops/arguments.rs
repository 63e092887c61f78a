//! The arguments that take the game to read: cards, and card types.

use crate::base::ids::TypeId;
use crate::base::value::{Run, Value};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl Machine<'_> {
    /// Copies a CARDS argument to the heap, so that hooks may change a zone while it is gone through.
    #[inline(always)]
    pub fn gather(&mut self, args: &Args, index: usize) -> Outcome<Run> {
        let start = self.heap.len();
        match args.values[index] {
            Value::Zone(zone) => {
                self.heap.extend(self.state.zone(zone).iter().map(|&card| Value::Card(card)))
            }
            _ => self.gather_loose(args, index)?,
        }
        let run = self.heap.run_from(start);
        self.spend(run.len())?;
        Ok(run)
    }

    fn gather_loose(&mut self, args: &Args, index: usize) -> Outcome<()> {
        match args.values[index] {
            card @ Value::Card(_) => self.heap.push(card),
            Value::None => {}
            Value::List(run) => {
                for at in run.indices() {
                    match self.heap[at] {
                        card @ Value::Card(_) => self.heap.push(card),
                        Value::None => {}
                        other => {
                            return Err(args.unfit(
                                index,
                                "cards",
                                &format!("an array with {} in it", other.kind_name()),
                            ));
                        }
                    }
                }
            }
            _ => return Err(args.mismatch(index, "a card, an array of cards or a zone")),
        }
        Ok(())
    }

    pub fn card_type(&self, args: &Args, index: usize) -> Outcome<TypeId> {
        let definition = &self.rules.definition;
        let id = args.text(index)?;
        self.rules
            .types_by_id
            .get(&id)
            .copied()
            .ok_or_else(|| definition.no_such_type(&definition.texts.get(id)).into())
    }
}
