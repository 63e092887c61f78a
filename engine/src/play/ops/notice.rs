//! Operations that tell something to a seat, to every seat, or to a report.

use crate::base::ids::SeatSet;
use crate::base::value::Value;
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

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
        for at in cards.indices() {
            self.state.show(rules, self.heap.card(at), SeatSet::only(seat));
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

    pub fn track(&mut self, args: &Args) -> Outcome<()> {
        self.state.track(self.rules, args.text(0)?, args.int(1)?);
        Ok(())
    }
}
