//! Moving and playing cards.

use crate::base::ids::{CardId, Seat, ZoneId};
use crate::base::value::{Run, Value, name};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl Machine<'_> {
    #[inline(always)]
    pub fn move_cards(&mut self, args: &Args) -> Outcome<()> {
        let (to, index) = (args.zone(1)?, (args.len == 3).then(|| args.count(2)).transpose()?);
        match args.values[0] {
            Value::Card(card) => self.move_card(card, to, index, None).map(drop),
            _ => self.gather(args, 0).and_then(|cards| self.move_all(cards, to, index)),
        }
    }

    /// Moves gathered cards one by one. One that a hook has moved meanwhile stays where it is.
    fn move_all(&mut self, cards: Run, to: ZoneId, mut index: Option<usize>) -> Outcome<()> {
        let clock = self.state.clock();
        for at in cards.indices() {
            let card = self.heap.card(at);
            if self.state.arrival(card) <= clock && self.move_card(card, to, index, None)? {
                index = index.map(|index| index.saturating_add(1));
            }
        }
        Ok(())
    }

    /// Gives true if the card went to `to`. With a `player`, the move is logged as a play.
    #[inline(always)]
    fn move_card(
        &mut self,
        card: CardId,
        to: ZoneId,
        index: Option<usize>,
        player: Option<Seat>,
    ) -> Outcome<bool> {
        if self.state.zone_of(card) == self.rules.limbo {
            Ok(false)
        } else if self.rules.hears_moves && self.could_hear_move(card)? {
            self.move_with_event(card, to, index, player)
        } else {
            self.shift(card, to, index, player).map(|()| true)
        }
    }

    fn move_with_event(
        &mut self,
        card: CardId,
        to: ZoneId,
        index: Option<usize>,
        player: Option<Seat>,
    ) -> Outcome<bool> {
        let (from, arrived) = (self.state.zone_of(card), self.state.arrival(card));
        let fields =
            [(name::CARD, Value::Card(card)), (name::FROM, Value::Zone(from)), (name::TO, Value::Zone(to))];
        let event = self.open(name::MOVE, &fields)?;
        if !self.run_before(event)? || self.state.arrival(card) != arrived {
            return Ok(false);
        }
        match self.events[event].field(name::TO) {
            Some(Value::Zone(elsewhere)) if elsewhere != to => self.shift(card, elsewhere, None, None)?,
            _ => self.shift(card, to, index, player)?,
        }
        let went_there = self.state.zone_of(card) == to;
        self.run_after(event).map(|()| went_there)
    }

    fn shift(&mut self, card: CardId, to: ZoneId, index: Option<usize>, player: Option<Seat>) -> Outcome<()> {
        let (rules, from) = (self.rules, self.state.zone_of(card));
        self.spend(4 + self.state.zone(from).len() / 8 + self.state.gap_count())?;
        self.state.relocate(rules, card, to, index);
        self.log(|machine| {
            let (card, from, to) = (machine.shown(card)?, rules.zone_path(from), rules.zone_path(to));
            Ok(match player {
                Some(seat) => Event::Play { seat: rules.seat_name(seat).to_owned(), card, from, to },
                None => Event::Move { card, from, to },
            })
        })
    }

    pub fn deal(&mut self, args: &Args) -> Outcome<()> {
        let (from, to, count) = (args.zone(0)?, args.zone(1)?, args.int(2)?.max(0) as usize);
        let cards =
            self.heap.push_all(self.state.zone(from).iter().take(count).map(|&card| Value::Card(card)));
        self.move_all(cards, to, None)
    }

    pub fn play(&mut self, args: &Args) -> Outcome<()> {
        let (card, zone) = (args.card(0)?, args.zone(1)?);
        let seat = self.rules.zones[self.state.zone_of(card)].owner.unwrap_or(self.state.progress().seat);
        if !self.move_card(card, zone, None, Some(seat))? {
            return Ok(());
        }
        self.state.count_play(self.rules, card);
        if self.rules.hears_plays { self.run_effect_with_event(card, seat) } else { self.run_effect(card) }
    }

    pub fn resolve(&mut self, args: &Args) -> Outcome<()> {
        let card = args.card(0)?;
        self.state.count_play(self.rules, card);
        self.run_effect(card)
    }

    #[inline(never)]
    fn run_effect_with_event(&mut self, card: CardId, seat: Seat) -> Outcome<()> {
        let fields = [(name::CARD, Value::Card(card)), (name::SEAT, Value::Seat(seat))];
        self.announce(name::PLAY, &fields, |machine| machine.run_effect(card))
    }

    #[inline]
    fn run_effect(&mut self, card: CardId) -> Outcome<()> {
        match self.hook_of(&self.rules.program.hooks.on_play, card) {
            Some(hook) => self
                .call(hook, &[Value::None][..self.rules.program.functions[hook.function].arity - 1])
                .map(drop),
            None => Ok(()),
        }
    }

    pub fn shuffle(&mut self, args: &Args) -> Outcome<()> {
        let (rules, zone) = (self.rules, args.zone(0)?);
        self.state.shuffle(rules, zone, &mut self.driver);
        self.spend(self.state.zone(zone).len())?;
        self.log(|_| Ok(Event::Shuffle { zone: rules.zone_path(zone) }))
    }

    pub fn destroy(&mut self, args: &Args) -> Outcome<()> {
        self.gather(args, 0)?.indices().try_for_each(|at| self.destroy_card(self.heap.card(at)))
    }

    fn destroy_card(&mut self, card: CardId) -> Outcome<()> {
        let (rules, from) = (self.rules, self.state.zone_of(card));
        if from == rules.limbo {
            return Ok(());
        }
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.spend(self.state.zone(from).len() / 8)?;
        self.state.relocate(rules, card, rules.limbo, None);
        let Some(before) = before else { return Ok(()) };
        self.log(|machine| {
            Ok(Event::Destroy {
                card: before.for_seats(machine.state.viewers(card)),
                from: rules.zone_path(from),
            })
        })
    }
}
