//! Moving and playing cards.

use super::departure::{Manner, Play};
use crate::base::ids::{CardId, Seat, ZoneId};
use crate::base::value::{Run, Value, name};
use crate::observe::event::Event;
use crate::play::context::Hooks;
use crate::play::events::Dispatcher;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;
use crate::state::Duration;

impl Machine<'_> {
    #[inline(always)]
    pub fn move_cards(&mut self, args: &Args) -> Outcome<()> {
        let index = (args.len == 3).then(|| args.count(2)).transpose()?;
        match args.values {
            [Value::Card(card), Value::Zone(to), ..] => self.move_card(card, to, index, None).map(drop),
            _ => self.move_several(args, index),
        }
    }

    #[inline(never)]
    fn move_several(&mut self, args: &Args, index: Option<usize>) -> Outcome<()> {
        if !matches!(args.values[1], Value::Zone(_) | Value::Text(_)) {
            return Err(args.mismatch(1, "a zone"));
        }
        let (cards, mut is_heard) = (self.cx.gather(args, 0)?, false);
        if self.cx.rules.hears_moves {
            for at in cards.indices() {
                is_heard = is_heard || self.cx.could_hear_move(self.cx.heap.card(at))?;
            }
        }
        if let (false, Value::Zone(to)) = (is_heard, args.values[1])
            && to != self.cx.rules.limbo
        {
            return self.shift_all(cards, to, index);
        }
        let manner = Manner { event: is_heard.then_some(name::MOVE), index, play: None };
        self.depart(cards, manner, &|cx, card| cx.destination(args, card)).map(drop)
    }

    /// What `depart` comes to when no hook hears the move.
    fn shift_all(&mut self, cards: Run, to: ZoneId, mut index: Option<usize>) -> Outcome<()> {
        let clock = self.cx.state.clock();
        for at in cards.indices() {
            let card = self.cx.heap.card(at);
            // A card that is named twice moves once.
            if self.cx.state.zone_of(card) != self.cx.rules.limbo && self.cx.state.arrival(card) <= clock {
                self.shift(card, to, index, None)?;
                self.renew(card)?;
                index = index.map(|index| index.saturating_add(1));
            }
        }
        Ok(())
    }

    /// Gives true if the card went to `to`. With a `play`, the move is logged as one.
    #[inline(always)]
    fn move_card(
        &mut self,
        card: CardId,
        to: ZoneId,
        index: Option<usize>,
        play: Option<Play>,
    ) -> Outcome<bool> {
        if self.cx.state.zone_of(card) == self.cx.rules.limbo {
            Ok(false)
        } else if self.cx.rules.hears_moves && self.cx.could_hear_move(card)? {
            let cards = self.cx.heap.push_all([Value::Card(card)]);
            self.depart(cards, Manner { event: Some(name::MOVE), index, play }, &|_, _| Ok(to))
        } else {
            self.shift(card, to, index, play)?;
            self.renew(card).map(|()| true)
        }
    }

    pub(super) fn shift(
        &mut self,
        card: CardId,
        to: ZoneId,
        index: Option<usize>,
        player: Option<Play>,
    ) -> Outcome<()> {
        let (rules, from) = (self.cx.rules, self.cx.state.zone_of(card));
        self.cx.spend(4 + self.cx.state.zone(from).len() / 8 + self.cx.state.gap_count())?;
        self.renew(card)?;
        self.cx.unstack(card)?;
        self.cx.state.relocate(rules, card, to, index);
        if let (Some(&(seat, _)), None) = (player, rules.zones[to].owner) {
            self.cx.state.set_controller(card, Some(seat));
        }
        self.log(|machine| {
            let was_public = machine.cx.is_public_in(card, from);
            let (mut card, from, to) = (machine.shown(card)?, rules.zone_path(from), rules.zone_path(to));
            card.is_public |= was_public;
            let Some(&(seat, target)) = player else { return Ok(Event::Move { card, from, to }) };
            let target = (target != Value::None).then(|| machine.mention(target)).transpose()?;
            Ok(Event::Play { seat: rules.seat_name(seat).to_owned(), card, from, to, target })
        })?;
        self.cx.hide_place(card, to, index.is_some());
        self.stack(card)?;
        // A card that only changes sides has not left.
        let has_left = rules.zones[from].kind != rules.zones[to].kind;
        if has_left && rules.zones[from].resets {
            self.cx.calls.to_renew.push(card);
        }
        self.end_buffs(|buff| {
            has_left && buff.depends_on(card) || buff.duration == Duration::Event(name::MOVE)
        })
    }

    pub fn deal(&mut self, args: &Args) -> Outcome<()> {
        let (from, to, count) = (args.zone(0)?, args.zone(1)?, args.int(2)?.max(0) as usize);
        if self.cx.rules.zones[from].piles {
            return self.deal_from_piles(from, to, count);
        }
        let cards =
            self.cx.heap.push_all(self.cx.state.zone(from).iter().take(count).map(|&card| Value::Card(card)));
        let clock = self.cx.state.clock();
        for at in cards.indices() {
            let card = self.cx.heap.card(at);
            // One that a hook has moved meanwhile stays where it is.
            if self.cx.state.arrival(card) <= clock {
                self.move_card(card, to, None, None)?;
            }
        }
        Ok(())
    }

    /// The cards under a top one come to be only as it leaves.
    fn deal_from_piles(&mut self, from: ZoneId, to: ZoneId, count: usize) -> Outcome<()> {
        for _ in 0..count {
            let Some(&top) = self.cx.state.zone(from).first() else { break };
            self.move_card(top, to, None, None)?;
        }
        Ok(())
    }

    pub fn play(&mut self, args: &Args) -> Outcome<()> {
        let (card, zone, target, seat) = match args.values[0] {
            Value::Effect(effect) => {
                let zone = args.zone(1)?;
                let Some(effect) = self.take_effect(args, effect)? else { return Ok(()) };
                (effect.card, zone, self.cx.for_script(effect.target), effect.controller)
            }
            _ => {
                let (card, zone) = (args.card(0)?, args.zone(1)?);
                (card, zone, args.values[2], self.cx.player_of(card, zone))
            }
        };
        let given = self.cx.state.progress().buffs_given;
        if !self.move_card(card, zone, None, Some(&(seat, target)))? {
            return Ok(());
        }
        self.cx.count_play(card);
        let secrets = self.cx.show_action(card);
        if self.cx.rules.hears_plays {
            self.run_effect_with_event(card, seat, target)?;
        } else {
            self.run_effect(card, target)?;
        }
        self.cx.calls.secrets = secrets;
        self.end_buffs_at(name::PLAY, given)?;
        self.rest()
    }

    pub fn resolve(&mut self, args: &Args) -> Outcome<()> {
        if let Value::Effect(effect) = args.values[0] {
            return self.resolve_effect(args, effect);
        }
        let card = args.card(0)?;
        self.cx.count_play(card);
        self.run_effect(card, args.values[1])
    }

    #[inline(never)]
    fn run_effect_with_event(&mut self, card: CardId, seat: Seat, target: Value) -> Outcome<()> {
        let fields =
            [(name::CARD, Value::Card(card)), (name::SEAT, Value::Seat(seat)), (name::TARGET, target)];
        if matches!(target, Value::List(_) | Value::Map(_)) {
            self.cx.heap.hold();
        }
        let event = self.events.open(&mut self.cx, name::PLAY, &fields)?;
        if !Dispatcher(self).run_before(event)? {
            return Ok(());
        }
        self.run_effect(card, self.events.get(event, name::TARGET).unwrap_or_default())?;
        Dispatcher(self).run_after(event, &[])
    }

    #[inline]
    fn run_effect(&mut self, card: CardId, target: Value) -> Outcome<()> {
        let Some(hook) = self.cx.hook_of(&self.cx.rules.program.hooks.on_play, card) else { return Ok(()) };
        let takes_target = self.cx.rules.program.functions[hook.function].arity == 2;
        self.call(hook, &[target][..usize::from(takes_target)]).map(drop)
    }

    pub fn shuffle(&mut self, args: &Args) -> Outcome<()> {
        let (rules, zone) = (self.cx.rules, args.zone(0)?);
        self.cx.state.shuffle(rules, zone, &mut self.cx.driver);
        self.cx.spend(self.cx.state.zone(zone).len())?;
        self.log(|_| Ok(Event::Shuffle { zone: rules.zone_path(zone) }))
    }
}

impl Machine<'_> {
    /// After a card has arrived or changed, lays it on its pile, if its zone has those.
    #[inline(always)]
    pub(super) fn stack(&mut self, card: CardId) -> Outcome<()> {
        let zone = self.cx.state.zone_of(card);
        if self.cx.rules.has_piles && self.cx.rules.zones[zone].piles {
            self.cx.spend(self.cx.state.zone(zone).len())?;
            if let Some(covered) = self.cx.state.stack(self.cx.rules, card) {
                self.end_buffs_from(covered)?;
            }
        }
        Ok(())
    }
}
