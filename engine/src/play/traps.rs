//! While `check` plays, finds the hooks that get another result than their author would expect.
//!
//! Each time, it tries on the side what was not done, and keeps a warning only if that would have made a difference.

use crate::base::ids::{CardId, ZoneId};
use crate::base::value::{Run, Text, Value, name};
use crate::play::call::Frame;
use crate::play::machine::Machine;
use crate::rules::coverage::Trap;
use crate::script::operation::Outcome;

impl Machine<'_> {
    /// The card is about to be destroyed, which is no move.
    #[inline]
    pub(super) fn watch_destruction(&mut self, card: CardId) {
        let rules = self.rules;
        if !rules.coverage.watches_for_traps.get() {
            return;
        }
        let (card_type, from) = (self.state.omniscient().card_type(card), self.state.zone_of(card));
        let mut own = rules.program.hooks.events.get(&name::DESTROY).into_iter().flatten();
        if rules.is_active(card_type, from) && !own.any(|phase| phase.of_type(card_type).is_some()) {
            self.try_move_hook(card, card, rules.limbo, Trap::UnheardDestruction);
        }
    }

    /// The cards are about to move one by one, so one that leaves play early will not hear the later ones go.
    #[inline]
    pub(super) fn watch_wipe(&mut self, cards: Run, to: ZoneId) {
        let rules = self.rules;
        if !rules.hears_moves || !rules.coverage.watches_for_traps.get() {
            return;
        }
        for at in cards.indices() {
            let card = self.heap.card(at);
            let is_active = |zone| rules.is_active(self.state.omniscient().card_type(card), zone);
            if is_active(self.state.zone_of(card)) && !is_active(to) {
                for later in at + 1..cards.indices().end {
                    self.try_move_hook(card, self.heap.card(later), to, Trap::MissedWipe);
                }
            }
        }
    }

    /// Notes the trap if the listener's `after_move` would change anything on hearing this move.
    #[cold]
    fn try_move_hook(&mut self, listener: CardId, card: CardId, to: ZoneId, trap: Trap) {
        let (coverage, from) = (&self.rules.coverage, self.state.zone_of(card));
        let Some([_, after]) = self.rules.program.hooks.events.get(&name::MOVE) else { return };
        self.on_the_side(|machine| {
            let Some(hook) = machine.hook_of(after, listener) else { return Ok(()) };
            if coverage.traps[hook.function].get().is_none() {
                let fields = [
                    (name::CARD, Value::Card(card)),
                    (name::FROM, Value::Zone(from)),
                    (name::TO, Value::Zone(to)),
                ];
                let event = machine.open(name::MOVE, &fields)?;
                coverage.refused_a_change.set(false);
                if machine.read(hook, &[Value::Event(event)]).is_err() && coverage.refused_a_change.get() {
                    coverage.traps[hook.function].set(Some(trap));
                }
            }
            Ok(())
        });
    }

    /// A `modify_` hook has been given `value` for a current one, with no hook run on it.
    #[inline]
    pub(super) fn watch_stored_read(&mut self, target: Value, name: Text, stored: Value, value: Value) {
        if self.rules.coverage.watches_for_traps.get()
            && let Some(&hook) = self.calls.frames.last()
        {
            self.try_current(hook, target, name, stored, value);
        }
    }

    #[cold]
    fn try_current(&mut self, hook: Frame, target: Value, name: Text, stored: Value, value: Value) {
        let trap = &self.rules.coverage.traps[hook.function];
        if trap.get().is_some() || self.reads_current(hook).is_some() {
            return;
        }
        self.calls.sees_stored = false;
        self.on_the_side(|machine| {
            machine.calls.frames.push(hook);
            let modifiers = machine.modifiers(name)?;
            let current = machine.modified(&modifiers, target, stored)?;
            if !matches!(value, Value::Kept(_)) && current != value {
                trap.set(Some(Trap::StoredRead));
            }
            Ok(())
        });
        self.calls.sees_stored = true;
    }

    /// A fault on the side is none of the game's.
    fn on_the_side(&mut self, attempt: impl FnOnce(&mut Self) -> Outcome<()>) {
        self.rules.coverage.watches_for_traps.set(false);
        let _failed = self.aside(attempt);
        self.rules.coverage.watches_for_traps.set(true);
    }
}
