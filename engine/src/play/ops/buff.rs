//! Giving buffs, ending them, and silencing cards.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::CardId;
use crate::base::value::Value;
use crate::content::definition::same_kind;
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
        let source = self.calls.frames.last().and_then(|frame| frame.card).map(|(card, _)| card);
        let duration = if args.len == 4 { self.duration(args, source)? } else { Duration::Forever };
        if duration == Duration::Source
            && source.is_some_and(|card| self.state.zone_of(card) == self.rules.limbo)
        {
            return Ok(());
        }
        let targets = match args.values[0] {
            seat @ Value::Seat(_) => self.heap.push_all([seat]),
            _ => self.gather(args, 0)?,
        };
        for at in targets.indices() {
            let target = self.heap[at];
            let Some(stored) = self.stored_on(target, name)? else { continue };
            if !matches!(amount, Value::Int(_) | Value::Text(_) | Value::True | Value::False) {
                return Err(args.mismatch(2, "an integer, a boolean or a text"));
            } else if !same_kind(stored, amount) {
                return Err(args.mismatch(2, stored.kind_name()));
            }
            // Every read of a value goes through the buffs.
            self.spend(8 + self.state.buffs().len())?;
            let buff = Buff { target, name, amount, source, duration };
            let line = self.when_logging(|machine| machine.buff_line(&buff))?;
            self.state.add_buff(self.rules, buff);
            self.forget_last_known(target, Some(name));
            if let Some(mut line) = line {
                if let (Some(shown), Value::Card(card)) = (&mut line.card, target) {
                    shown.known_by = self.state.viewers(card);
                }
                self.log(|_| Ok(Event::Buff(line)))?;
            }
        }
        Ok(())
    }

    fn duration(&self, args: &Args, source: Option<CardId>) -> Outcome<Duration> {
        let word = self.rules.definition.texts.get(args.text(3)?);
        let fault = match DURATIONS.iter().position(|name| **name == *word).map(|at| Duration::ALL[at]) {
            Some(Duration::Source) if source.is_none() => {
                Diagnostic::error("this buff has no source to last as long as")
                    .hint("its source is the card whose hook is running, and this hook is the rules'")
            }
            Some(duration) => return Ok(duration),
            None => Diagnostic::error(format!("there is no duration `{word}`")).suggest(&word, DURATIONS),
        };
        Err(fault.into())
    }

    fn buff_line(&mut self, buff: &Buff) -> Outcome<BuffLine> {
        let (card, seat) = match buff.target {
            Value::Card(card) => (Some(self.shown(card)?), None),
            Value::Seat(seat) => (None, Some(self.rules.seat_name(seat).to_owned())),
            _ => (None, None),
        };
        Ok(BuffLine {
            card,
            seat,
            name: self.rules.definition.texts.string(buff.name),
            amount: self.item(buff.amount)?,
            source: buff.source.map(|source| self.shown(source)).transpose()?,
            lasts: DURATIONS[buff.duration as usize].to_owned(),
            hidden_from: self.kept_from(buff.target, buff.name),
        })
    }

    #[inline(always)]
    pub fn end_buffs(&mut self, has_ended: impl Fn(&Buff) -> bool) -> Outcome<()> {
        if self.state.buffs().is_empty() { Ok(()) } else { self.end_some_buffs(&has_ended) }
    }

    #[inline(never)]
    fn end_some_buffs(&mut self, has_ended: &dyn Fn(&Buff) -> bool) -> Outcome<()> {
        self.budget.charge(self.state.buffs().len() / 8);
        let ended = self.state.end_buffs(has_ended);
        ended.iter().try_for_each(|buff| self.log(|machine| machine.buff_line(buff).map(Event::Expire)))
    }

    /// Ends the buffs that last as long as this card stays as and where it is.
    #[inline(always)]
    pub fn end_buffs_from(&mut self, source: CardId) -> Outcome<()> {
        self.end_buffs(|buff| buff.depends_on(source))
    }

    #[inline(never)]
    pub fn silence(&mut self, args: &Args) -> Outcome<()> {
        for at in self.gather(args, 0)?.indices() {
            let card = self.heap.card(at);
            self.state.silence(self.rules, card);
            self.log(|machine| Ok(Event::Silence { card: machine.shown(card)? }))?;
            self.end_buffs_from(card)?;
        }
        Ok(())
    }

    pub fn is_silenced(&mut self, args: &Args) -> Outcome {
        let card = args.card(0)?;
        Ok(self.look().is_silenced(card).into())
    }
}
