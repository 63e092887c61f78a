//! Operations that tell or hide something: to a seat, to every seat, or to a report.

use crate::base::ids::{CardId, SeatSet};
use crate::base::value::Value;
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::{Outcome, fail};

impl Machine<'_> {
    #[inline(never)]
    pub fn note(&mut self, args: &Args) -> Outcome<()> {
        let text = args.text(0)?;
        self.cx.state.announce(self.cx.rules, Value::Text(text), self.cx.calls.named.take().is_some());
        self.log(|machine| Ok(Event::Note { text: machine.cx.rules.definition.strings.string(text) }))
    }

    #[inline(never)]
    pub fn reveal(&mut self, args: &Args) -> Outcome<()> {
        let (rules, cards, seat) = (self.cx.rules, self.cx.gather(args, 0)?, args.seat(1)?);
        let shown: Vec<CardId> = cards.indices().map(|at| self.cx.heap.card(at)).collect();
        for &card in &shown {
            self.cx.state.mistake_for_like(rules, card, SeatSet::only(seat), &shown);
            self.cx.state.show(rules, card, SeatSet::only(seat));
        }
        if cards.is_empty() {
            return Ok(());
        }
        self.log(|machine| {
            let cards =
                cards.indices().map(|at| machine.shown(machine.cx.heap.card(at))).collect::<Outcome<_>>()?;
            Ok(Event::Reveal { seat: rules.seat_name(seat).to_owned(), cards })
        })
    }

    #[inline(never)]
    pub fn face_down(&mut self, args: &Args) -> Outcome<()> {
        let viewers = if args.len == 2 { SeatSet::only(args.seat(1)?) } else { SeatSet::NONE };
        for at in self.cx.gather(args, 0)?.indices() {
            let card = self.cx.heap.card(at);
            if self.cx.rules.zones[self.cx.state.zone_of(card)].piles {
                return fail("a card in a zone of piles cannot be turned face down");
            }
            let was_face_up = !self.cx.state.is_face_down(card);
            self.cx.state.turn_face_down(self.cx.rules, card, viewers);
            self.log_flip(card, was_face_up)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub fn face_up(&mut self, args: &Args) -> Outcome<()> {
        for at in self.cx.gather(args, 0)?.indices() {
            let card = self.cx.heap.card(at);
            let was_face_down = self.cx.state.is_face_down(card);
            self.cx.state.turn_face_up(self.cx.rules, card);
            self.log_flip(card, was_face_down)?;
        }
        Ok(())
    }

    /// A turn shows only in an open zone. In a hand or a deck it just says how the card will be laid.
    fn log_flip(&mut self, card: CardId, has_turned: bool) -> Outcome<()> {
        if !has_turned || !self.cx.rules.blind_to(self.cx.state.zone_of(card)).is_empty() {
            return Ok(());
        }
        self.log(|machine| {
            Ok(Event::Flip { card: machine.shown(card)?, face_up: !machine.cx.state.is_face_down(card) })
        })
    }
}
