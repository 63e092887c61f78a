//! Makes room for new cards, and takes cards off their piles.

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, TypeId, ZoneId};
use crate::base::limits;
use crate::base::wording::{grouped, plural};
use crate::script::operation::Outcome;

impl Context<'_> {
    pub fn make_room(&mut self, cards: u64) -> Outcome<()> {
        if cards.saturating_add(self.state.card_count() as u64) > limits::CARDS as u64 {
            let error =
                Diagnostic::limit(format!("a game may make at most {} cards", grouped(limits::CARDS as u64)));
            return Err(error
                .hint(format!(
                    "this adds {} to {}",
                    plural(cards, "card"),
                    grouped(self.state.card_count() as u64)
                ))
                .into());
        }
        self.spend(cards as usize * (4 + self.rules.stride))
    }

    /// Adds `copies` of each face of the type.
    pub fn add_copies(&mut self, card_type: TypeId, copies: usize, zone: ZoneId) -> Outcome<()> {
        let (rules, first) = (self.rules, self.state.card_count());
        let made = if rules.zones[zone].piles { copies.min(1) } else { copies };
        self.make_room(rules.definition.types[card_type].faces().saturating_mul(made as u64))?;
        self.state.fill(rules, card_type, made, zone);
        if made < copies {
            let size = u32::try_from(copies).unwrap_or(u32::MAX);
            self.state.card_ids().skip(first).for_each(|top| self.state.set_pile_size(top, size));
        }
        Ok(())
    }

    /// Before a card leaves its zone or changes, parts it from its pile, if it is on one.
    #[inline(always)]
    pub fn unstack(&mut self, card: CardId) -> Outcome<()> {
        if self.rules.has_piles && self.state.pile_size(card) > 1 {
            self.make_room(1)?;
            self.state.unstack(self.rules, card);
        }
        Ok(())
    }
}
