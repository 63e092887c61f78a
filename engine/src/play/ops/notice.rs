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
        self.state.announce(self.rules, Value::Text(text));
        self.log(|machine| Ok(Event::Note { text: machine.rules.definition.texts.string(text) }))
    }

    #[inline(never)]
    pub fn reveal(&mut self, args: &Args) -> Outcome<()> {
        let (rules, cards, seat) = (self.rules, self.gather(args, 0)?, args.seat(1)?);
        let shown: Vec<CardId> = cards.indices().map(|at| self.heap.card(at)).collect();
        for &card in &shown {
            self.state.mistake_for_like(rules, card, SeatSet::only(seat), &shown);
            self.state.show(rules, card, SeatSet::only(seat));
        }
        if cards.len() == 0 {
            return Ok(());
        }
        self.log(|machine| {
            let cards =
                cards.indices().map(|at| machine.shown(machine.heap.card(at))).collect::<Outcome<_>>()?;
            Ok(Event::Reveal { seat: rules.seat_name(seat).to_owned(), cards })
        })
    }

    #[inline(never)]
    pub fn face_down(&mut self, args: &Args) -> Outcome<()> {
        let viewers = if args.len == 2 { SeatSet::only(args.seat(1)?) } else { SeatSet::NONE };
        for at in self.gather(args, 0)?.indices() {
            let card = self.heap.card(at);
            if self.rules.zones[self.state.zone_of(card)].piles {
                return fail("a card in a zone of piles cannot be turned face down");
            }
            let was_face_up = !self.state.is_face_down(card);
            self.state.turn_face_down(self.rules, card, viewers);
            self.log_flip(card, was_face_up)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub fn face_up(&mut self, args: &Args) -> Outcome<()> {
        for at in self.gather(args, 0)?.indices() {
            let card = self.heap.card(at);
            let was_face_down = self.state.is_face_down(card);
            self.state.turn_face_up(self.rules, card);
            self.log_flip(card, was_face_down)?;
        }
        Ok(())
    }

    /// A turn shows only in an open zone. In a hand or a deck it just says how the card will be laid.
    fn log_flip(&mut self, card: CardId, has_turned: bool) -> Outcome<()> {
        if !has_turned || !self.rules.blind_to(self.state.zone_of(card)).is_empty() {
            return Ok(());
        }
        self.log(|machine| {
            Ok(Event::Flip { card: machine.shown(card)?, face_up: !machine.state.is_face_down(card) })
        })
    }

    pub fn is_face_down(&mut self, args: &Args) -> Outcome {
        Ok(self.state.is_face_down(args.card(0)?).into())
    }

    pub fn track(&mut self, args: &Args) -> Outcome<()> {
        self.state.track(self.rules, args.text(0)?, args.int(1)?);
        Ok(())
    }
}
