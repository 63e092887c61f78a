//! Moving and playing cards.

use crate::base::ids::{CardId, Seat, ZoneId};
use crate::base::value::{Run, Value, name};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

/// Who plays a card, and its target or `()`.
type Play<'p> = &'p (Seat, Value);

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
        self.watch_wipe(cards, to);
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
        player: Option<Play>,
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
        player: Option<Play>,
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

    pub(super) fn shift(
        &mut self,
        card: CardId,
        to: ZoneId,
        index: Option<usize>,
        player: Option<Play>,
    ) -> Outcome<()> {
        let (rules, from) = (self.rules, self.state.zone_of(card));
        self.spend(4 + self.state.zone(from).len() / 8 + self.state.gap_count())?;
        self.unstack(card)?;
        self.state.relocate(rules, card, to, index);
        self.log(|machine| {
            let was_public = machine.is_public_in(card, from);
            let (mut card, from, to) = (machine.shown(card)?, rules.zone_path(from), rules.zone_path(to));
            card.is_public |= was_public;
            let Some(&(seat, target)) = player else { return Ok(Event::Move { card, from, to }) };
            let target = (target != Value::None).then(|| machine.mention(target)).transpose()?;
            Ok(Event::Play { seat: rules.seat_name(seat).to_owned(), card, from, to, target })
        })?;
        self.stack(card)?;
        if from == to { Ok(()) } else { self.end_buffs_from(card) }
    }

    pub fn deal(&mut self, args: &Args) -> Outcome<()> {
        let (from, to, count) = (args.zone(0)?, args.zone(1)?, args.int(2)?.max(0) as usize);
        if self.rules.zones[from].piles {
            return self.deal_from_piles(from, to, count);
        }
        let cards =
            self.heap.push_all(self.state.zone(from).iter().take(count).map(|&card| Value::Card(card)));
        self.move_all(cards, to, None)
    }

    /// The cards under a top one come to be only as it leaves.
    fn deal_from_piles(&mut self, from: ZoneId, to: ZoneId, count: usize) -> Outcome<()> {
        for _ in 0..count {
            let Some(&top) = self.state.zone(from).first() else { break };
            self.move_card(top, to, None, None)?;
        }
        Ok(())
    }

    /// Who plays or uses a card: its owner, or else the seat on turn.
    #[inline(always)]
    pub fn actor(&self, card: CardId) -> Seat {
        self.rules.zones[self.state.zone_of(card)].owner.unwrap_or(self.state.progress().seat)
    }

    pub fn play(&mut self, args: &Args) -> Outcome<()> {
        let (card, zone, target) = (args.card(0)?, args.zone(1)?, args.values[2]);
        let seat = self.actor(card);
        if !self.move_card(card, zone, None, Some(&(seat, target)))? {
            return Ok(());
        }
        self.state.count_play(self.rules, card);
        if self.rules.hears_plays {
            self.run_effect_with_event(card, seat, target)?;
        } else {
            self.run_effect(card, target)?;
        }
        self.rest()
    }

    pub fn resolve(&mut self, args: &Args) -> Outcome<()> {
        let card = args.card(0)?;
        self.state.count_play(self.rules, card);
        self.run_effect(card, args.values[1])
    }

    #[inline(never)]
    fn run_effect_with_event(&mut self, card: CardId, seat: Seat, target: Value) -> Outcome<()> {
        let fields =
            [(name::CARD, Value::Card(card)), (name::SEAT, Value::Seat(seat)), (name::TARGET, target)];
        if matches!(target, Value::List(_) | Value::Map(_)) {
            self.heap.hold();
        }
        let event = self.open(name::PLAY, &fields)?;
        if !self.run_before(event)? {
            return Ok(());
        }
        self.run_effect(card, self.events[event].field(name::TARGET).unwrap_or_default())?;
        self.run_after(event)
    }

    #[inline]
    fn run_effect(&mut self, card: CardId, target: Value) -> Outcome<()> {
        let Some(hook) = self.hook_of(&self.rules.program.hooks.on_play, card) else { return Ok(()) };
        let takes_target = self.rules.program.functions[hook.function].arity == 2;
        self.call(hook, &[target][..usize::from(takes_target)]).map(drop)
    }

    pub fn shuffle(&mut self, args: &Args) -> Outcome<()> {
        let (rules, zone) = (self.rules, args.zone(0)?);
        self.state.shuffle(rules, zone, &mut self.driver);
        self.spend(self.state.zone(zone).len())?;
        self.log(|_| Ok(Event::Shuffle { zone: rules.zone_path(zone) }))
    }
}
