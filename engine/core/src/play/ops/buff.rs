//! Giving buffs, ending them, and silencing cards.

use crate::base::ids::CardId;
use crate::base::text::StringId;
use crate::base::value::{Value, name};
use crate::observe::event::{BuffLine, Event};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;
use crate::state::{Buff, Change, Duration};

impl Machine<'_> {
    #[inline(never)]
    pub fn buff(&mut self, args: &Args) -> Outcome<()> {
        let (name, (change, amount), duration) =
            (args.text(1)?, self.cx.change(args, 2)?, self.cx.duration(args, 3)?);
        let targets = match args.values[0] {
            seat @ Value::Seat(_) => self.cx.heap.push_all([seat]),
            _ => self.cx.gather(args, 0)?,
        };
        for at in targets.indices() {
            let target = self.cx.heap[at];
            let Some(stored) = self.cx.stored_on(target, name)? else { continue };
            if !matches!(amount, Value::Int(_) | Value::Text(_) | Value::True | Value::False) {
                return Err(args.unfit(2, "an integer, a boolean or a text", amount.kind_name()));
            } else if stored.kind() != amount.kind() {
                return Err(args.unfit(2, stored.kind_name(), amount.kind_name()));
            }
            self.give(Buff {
                target,
                name,
                change,
                amount,
                source: self.cx.running_card(),
                duration,
                number: 0,
            })?;
        }
        Ok(())
    }

    pub fn grant(&mut self, args: &Args) -> Outcome<()> {
        self.change_tags(args, Change::Grant)
    }

    pub fn revoke(&mut self, args: &Args) -> Outcome<()> {
        self.change_tags(args, Change::Revoke)
    }

    #[inline(never)]
    fn change_tags(&mut self, args: &Args, change: Change) -> Outcome<()> {
        let (amount, duration, source) =
            (Value::Text(args.text(1)?), self.cx.duration(args, 2)?, self.cx.running_card());
        for at in self.cx.gather(args, 0)?.indices() {
            self.give(Buff {
                target: self.cx.heap[at],
                name: name::TAGS,
                change,
                amount,
                source,
                duration,
                number: 0,
            })?;
        }
        Ok(())
    }

    fn give(&mut self, buff: Buff) -> Outcome<()> {
        if buff
            .source
            .is_some_and(|card| buff.depends_on(card) && self.cx.state.zone_of(card) == self.cx.rules.limbo)
        {
            return Ok(());
        }
        // Every read of a value goes through the buffs.
        self.cx.spend(8 + self.cx.state.buffs().len())?;
        let line = self.when_logging(|machine| machine.buff_line(&buff))?;
        self.cx.state.add_buff(self.cx.rules, buff);
        self.cx.forget_last_known(buff.target, Some(buff.name));
        let Some(mut line) = line else { return Ok(()) };
        if let (Some(shown), Value::Card(card)) = (&mut line.card, buff.target) {
            shown.known_by = self.cx.state.viewers(card);
        }
        self.log(|_| Ok(Event::Buff(line)))
    }

    pub(super) fn buff_line(&mut self, buff: &Buff) -> Outcome<BuffLine> {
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
            change: (buff.change != Change::Add).then(|| buff.change.key().to_owned()),
            lasts: buff.duration.name(&self.cx.rules.definition.strings).to_string(),
            until: if let Duration::NextTurn(seat) = buff.duration {
                Some(self.cx.rules.seat_name(seat).to_owned())
            } else {
                None
            },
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

    /// Ends the buffs that last until this event. It began when so many had been `given`, and the later ones stay.
    #[inline(always)]
    pub fn end_buffs_at(&mut self, event: StringId, given: u32) -> Outcome<()> {
        self.end_buffs(|buff| buff.duration == Duration::Event(event) && buff.number < given)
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
