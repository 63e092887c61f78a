//! While `check` plays, finds the cards that listen for their own move and are destroyed, which is no move.

use crate::base::ids::CardId;
use crate::base::value::{Value, name};
use crate::play::machine::Machine;

impl Machine<'_> {
    /// The card is about to be destroyed.
    #[inline]
    pub(super) fn watch_destruction(&mut self, card: CardId) {
        let rules = self.rules;
        if !rules.coverage.watches_destructions.get() {
            return;
        }
        let (card_type, from) = (self.state.omniscient().card_type(card), self.state.zone_of(card));
        let mut own = rules.program.hooks.events.get(&name::DESTROY).into_iter().flatten();
        if rules.is_active(card_type, from) && !own.any(|phase| phase.of_type(card_type).is_some()) {
            self.try_move_hook(card);
        }
    }

    /// Runs the card's `after_move` on the side, and notes it if it would have changed anything.
    #[cold]
    fn try_move_hook(&mut self, card: CardId) {
        let (coverage, from) = (&self.rules.coverage, self.state.zone_of(card));
        let Some([_, after]) = self.rules.program.hooks.events.get(&name::MOVE) else { return };
        let fields = [
            (name::CARD, Value::Card(card)),
            (name::FROM, Value::Zone(from)),
            (name::TO, Value::Zone(self.rules.limbo)),
        ];
        let changes = self.calls.changes;
        // A fault on the side is none of the game's.
        let _failed = self.aside(|machine| {
            let Some(hook) = machine.hook_of(after, card) else { return Ok(()) };
            let event = machine.open(name::MOVE, &fields)?;
            coverage.refused_a_change.set(false);
            if machine.read(hook, &[Value::Event(event)]).is_err() && coverage.refused_a_change.get() {
                coverage.missed_destruction[hook.function].set(true);
            }
            Ok(())
        });
        self.calls.changes = changes;
    }
}
