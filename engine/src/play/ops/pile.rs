//! Operations on zones of piles.

use crate::base::ids::{CardId, TypeId, ZoneId};
use crate::base::value::Value;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl Machine<'_> {
    /// The first card of a type in any zone, which in a zone of piles is the top of its pile.
    #[inline(never)]
    pub fn pile(&mut self, args: &Args) -> Outcome {
        let (zone, card_type) = (args.zone(0)?, self.card_type(args, 1)?);
        self.spend(self.state.zone(zone).len() / 4)?;
        let state = self.look();
        Ok(Value::card_or_none(
            state.zone(zone).iter().copied().find(|&card| state.card_type(card) == card_type),
        ))
    }

    pub fn pile_size(&mut self, args: &Args) -> Outcome {
        Ok(Value::count(if args.values[0] == Value::None { 0 } else { self.state.pile_size(args.card(0)?) }))
    }

    /// Adds `copies` of each face of the type.
    pub(super) fn add_copies(&mut self, card_type: TypeId, copies: usize, zone: ZoneId) -> Outcome<()> {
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
    pub(super) fn unstack(&mut self, card: CardId) -> Outcome<()> {
        if self.rules.has_piles && self.state.pile_size(card) > 1 {
            self.make_room(1)?;
            self.state.unstack(self.rules, card);
        }
        Ok(())
    }

    /// After a card has arrived or changed, lays it on its pile, if its zone has those.
    #[inline(always)]
    pub(super) fn stack(&mut self, card: CardId) -> Outcome<()> {
        let zone = self.state.zone_of(card);
        if self.rules.has_piles && self.rules.zones[zone].piles {
            self.spend(self.state.zone(zone).len())?;
            if let Some(covered) = self.state.stack(self.rules, card) {
                self.end_buffs_from(covered)?;
            }
        }
        Ok(())
    }
}
