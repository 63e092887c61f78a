//! A card that leaves a zone which `resets` becomes a new card.
//!
//! It keeps its id, so a script's variable still means it. What changes is all that outlasts the script: its own values,
//! and the values and pending effects that pointed at it. That waits until the hooks have heard it leave, so that they
//! can still read both. If one of them moves it again, it is renewed just before that.

use crate::base::ids::CardId;
use crate::base::value::{StringId, Value, name};
use crate::play::context::Context;
use crate::play::machine::Machine;
use crate::script::operation::Outcome;

impl Machine<'_> {
    /// Does nothing unless the card has left such a zone, and has yet to be renewed.
    #[inline(always)]
    pub(super) fn renew(&mut self, card: CardId) -> Outcome<()> {
        if self.cx.calls.to_renew.is_empty() { Ok(()) } else { self.renew_if_due(card) }
    }

    #[inline(never)]
    fn renew_if_due(&mut self, card: CardId) -> Outcome<()> {
        let Some(place) = self.cx.calls.to_renew.iter().position(|&due| due == card) else { return Ok(()) };
        self.cx.calls.to_renew.swap_remove(place);
        self.cx.look();
        self.cx.state.renew(self.cx.rules, card);
        self.cx.spend(self.cx.state.card_count() / 4)?;
        for (holder, name, held) in self.cx.references_to(card) {
            let rest = self
                .cx
                .items_of(held)
                .map(|items| self.cx.heap.list(items.into_iter().filter(|&item| item != Value::Card(card))));
            self.set(holder, name, rest.unwrap_or_default())?;
        }
        Ok(())
    }
}

impl Context<'_> {
    /// Each value that holds the card, alone or in a list: its holder, its name and what it holds.
    pub fn references_to(&mut self, card: CardId) -> Vec<(Value, StringId, Value)> {
        let (rules, state, mut found) = (self.rules, self.look(), Vec::new());
        let holds_it = |value: Value| match value {
            Value::Kept(list) => state.list(list).contains(&Value::Card(card)),
            other => other == Value::Card(card),
        };
        for holder in state.card_ids().filter(|&holder| state.zone_of(holder) != rules.limbo) {
            for (slot, &value) in
                state.slots(holder).iter().enumerate().filter(|(_, value)| holds_it(**value))
            {
                found.push((
                    Value::Card(holder),
                    rules.definition.types[state.card_type(holder)].slots[slot],
                    value,
                ));
            }
        }
        let of_game = rules.definition.game_values.iter().map(|field| (Value::Game, field.name));
        let of_seats = rules.seat_ids().flat_map(|seat| {
            rules.definition.seat_values.iter().map(move |field| (Value::Seat(seat), field.name))
        });
        let shared = of_game
            .chain(of_seats)
            .enumerate()
            .map(|(index, (holder, name))| (holder, name, state.shared_value(index)));
        let aimed = state.pending().map(|effect| (Value::Effect(effect.id), name::TARGET, effect.target));
        found.extend(shared.chain(aimed).filter(|&(.., value)| holds_it(value)));
        found
    }
}
