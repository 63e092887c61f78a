//! While `check` plays, finds two mistakes that raise no error: a card that listens for its own move and is destroyed,
//! which is no move; and a game that is over in mid-turn, and is not by the time that the engine asks.

use super::context::Hooks;
use super::coverage::FunctionFact;
use super::machine::Machine;
use crate::base::ids::CardId;
use crate::base::value::{Value, name};

impl Machine<'_> {
    /// Whether `check` is playing, the rules ask `is_over` themselves, and it is true now that `turn` has returned.
    #[inline]
    pub(super) fn is_watched_ending(&mut self) -> bool {
        self.cx.coverage.as_ref().is_some_and(|coverage| coverage.watches_traps)
            && self.cx.rules.asks_is_over
            && self.unmetered(Self::is_over).unwrap_or(false)
    }

    /// The `after_turn` hooks have run since `is_watched_ending` gave true.
    #[cold]
    pub(super) fn watch_ending(&mut self) {
        if let (Ok(false), Some(coverage)) = (self.unmetered(Self::is_over), &self.cx.coverage) {
            coverage.note_function(self.cx.rules.entries.is_over, FunctionFact::WasUndone);
        }
    }
    /// The card is about to be destroyed.
    #[inline]
    pub(super) fn watch_destruction(&mut self, card: CardId) {
        let rules = self.cx.rules;
        if !self.cx.coverage.as_ref().is_some_and(|coverage| coverage.watches_traps) {
            return;
        }
        let (card_type, from) = (self.cx.state.omniscient().card_type(card), self.cx.state.zone_of(card));
        let mut own = rules.program.hooks.events.get(&name::DESTROY).into_iter().flatten();
        if rules.is_active(card_type, from) && !own.any(|phase| phase.of_type(card_type).is_some()) {
            self.try_move_hook(card);
        }
    }

    /// Runs the card's `after_move` on the side, and notes it if it would have changed anything.
    #[cold]
    fn try_move_hook(&mut self, card: CardId) {
        let from = self.cx.state.zone_of(card);
        let Some([_, after]) = self.cx.rules.program.hooks.events.get(&name::MOVE) else { return };
        let fields = [
            (name::CARD, Value::Card(card)),
            (name::FROM, Value::Zone(from)),
            (name::TO, Value::Zone(self.cx.rules.limbo)),
        ];
        let changes = self.cx.calls.changes;
        // An error on the side is none of the game's.
        let _failed = self.unmetered(|machine| {
            let Some(hook) = machine.cx.hook_of(after, card) else { return Ok(()) };
            let event = machine.events.open(&mut machine.cx, name::MOVE, &fields)?;
            machine.cx.calls.has_refused_change = false;
            if machine.read(hook, &[Value::Event(event)]).is_err()
                && machine.cx.calls.has_refused_change
                && let Some(coverage) = &machine.cx.coverage
            {
                coverage.note_function(hook.function, FunctionFact::MissedDestruction);
            }
            Ok(())
        });
        self.cx.calls.changes = changes;
    }
}
