//! Giving buffs, ending them, and silencing cards.

use crate::base::ids::CardId;
use crate::base::value::Value;
use crate::content::keys::scenario::DURATIONS;
use crate::observe::event::{BuffLine, Event};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;
use crate::state::{Buff, Duration};

impl Machine<'_> {
    #[inline(never)]
    pub fn buff(&mut self, args: &Args) -> Outcome<()> {
        let (name, amount) = (args.text(1)?, args.values[2]);
        let source = self.cx.running_card();
        let duration = if args.len == 4 { self.cx.duration(args, source)? } else { Duration::Forever };
        if duration == Duration::Source
            && source.is_some_and(|card| self.cx.state.zone_of(card) == self.cx.rules.limbo)
        {
            return Ok(());
        }
        let targets = match args.values[0] {
            seat @ Value::Seat(_) => self.cx.heap.push_all([seat]),
            _ => self.cx.gather(args, 0)?,
        };
        for at in targets.indices() {
            let target = self.cx.heap[at];
            let Some(stored) = self.cx.stored_on(target, name)? else { continue };
            if !matches!(amount, Value::Int(_) | Value::Text(_) | Value::True | Value::False) {
                return Err(args.mismatch(2, "an integer, a boolean or a text"));
            } else if stored.kind() != amount.kind() {
                return Err(args.mismatch(2, stored.kind_name()));
            }
            // Every read of a value goes through the buffs.
            self.cx.spend(8 + self.cx.state.buffs().len())?;
            let buff = Buff { target, name, amount, source, duration };
            let line = self.when_logging(|machine| machine.buff_line(&buff))?;
            self.cx.state.add_buff(self.cx.rules, buff);
            self.cx.forget_last_known(target, Some(name));
            if let Some(mut line) = line {
                if let (Some(shown), Value::Card(card)) = (&mut line.card, target) {
                    shown.known_by = self.cx.state.viewers(card);
                }
                self.log(|_| Ok(Event::Buff(line)))?;
            }
        }
        Ok(())
    }

    fn buff_line(&mut self, buff: &Buff) -> Outcome<BuffLine> {
        let (card, seat) = match buff.target {
            Value::Card(card) => (Some(self.shown(card)?), None),
            Value::Seat(seat) => (None, Some(self.cx.rules.seat_name(seat).to_owned())),
            _ => (None, None),
        };
        Ok(BuffLine {
            card,
            seat,
            name: self.cx.rules.definition.strings.string(buff.name),
            amount: self.item(buff.amount)?,
            source: buff.source.map(|source| self.shown(source)).transpose()?,
            lasts: DURATIONS[buff.duration as usize].to_owned(),
            hidden_from: self.cx.kept_from(buff.target, buff.name),
        })
    }

    #[inline(always)]
    pub fn end_buffs(&mut self, has_ended: impl Fn(&Buff) -> bool) -> Outcome<()> {
        if self.cx.state.buffs().is_empty() { Ok(()) } else { self.end_some_buffs(&has_ended) }
    }

    #[inline(never)]
    fn end_some_buffs(&mut self, has_ended: &dyn Fn(&Buff) -> bool) -> Outcome<()> {
        self.cx.budget.charge(self.cx.state.buffs().len() / 8);
        let ended = self.cx.state.end_buffs(has_ended);
        ended.iter().try_for_each(|buff| self.log(|machine| machine.buff_line(buff).map(Event::Expire)))
    }

    /// Ends the buffs that last as long as this card stays as and where it is.
    #[inline(always)]
    pub fn end_buffs_from(&mut self, source: CardId) -> Outcome<()> {
        self.end_buffs(|buff| buff.depends_on(source))
    }

    #[inline(never)]
    pub fn silence(&mut self, args: &Args) -> Outcome<()> {
        for at in self.cx.gather(args, 0)?.indices() {
            let card = self.cx.heap.card(at);
            self.cx.state.silence(self.cx.rules, card);
            self.log(|machine| Ok(Event::Silence { card: machine.shown(card)? }))?;
            self.end_buffs_from(card)?;
        }
        Ok(())
    }
}
