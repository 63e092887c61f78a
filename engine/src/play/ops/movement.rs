//! Moving and playing cards.

use super::departure::Manner;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, Seat, ZoneId};
use crate::base::value::{Value, name};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

/// Who plays a card, and its target or `()`.
pub type Play<'p> = &'p (Seat, Value);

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
        let (cards, mut is_heard) = (self.gather(args, 0)?, false);
        if self.rules.hears_moves {
            for at in cards.indices() {
                is_heard = is_heard || self.could_hear_move(self.heap.card(at))?;
            }
        }
        let manner = Manner { event: is_heard.then_some(name::MOVE), index, play: None };
        self.depart(cards, manner, &|machine, card| machine.destination(args, card)).map(drop)
    }

    /// A zone, or the name of a kind of zone, which means that of the card's owner.
    fn destination(&self, args: &Args, card: CardId) -> Outcome<ZoneId> {
        let (rules, Value::Text(name)) = (self.rules, args.values[1]) else { return args.zone(1) };
        let owner = rules.zones[self.state.zone_of(card)].owner;
        let named = || rules.zone_ids().filter(|&zone| rules.zones[zone].name == name);
        if let Some(zone) =
            named().find(|&zone| rules.zones[zone].owner.is_none_or(|seat| Some(seat) == owner))
        {
            return Ok(zone);
        }
        let name = rules.definition.texts.get(name);
        let known = rules.definition.zones.iter().map(|zone| &zone.name);
        Err(match named().next() {
            Some(_) => Diagnostic::error(format!("this card has no owner, and so no `{name}` of its own")),
            None => Diagnostic::error(format!("there is no zone `{name}`")).suggest(&name, known),
        }
        .into())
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
        if self.state.zone_of(card) == self.rules.limbo {
            Ok(false)
        } else if self.rules.hears_moves && self.could_hear_move(card)? {
            let cards = self.heap.push_all([Value::Card(card)]);
            self.depart(cards, Manner { event: Some(name::MOVE), index, play }, &|_, _| Ok(to))
        } else {
            self.shift(card, to, index, play).map(|()| true)
        }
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
        self.hide_place(card, to, index.is_some());
        self.stack(card)?;
        // A card that only changes sides has not left.
        if rules.zones[from].kind == rules.zones[to].kind { Ok(()) } else { self.end_buffs_from(card) }
    }

    pub fn deal(&mut self, args: &Args) -> Outcome<()> {
        let (from, to, count) = (args.zone(0)?, args.zone(1)?, args.int(2)?.max(0) as usize);
        if self.rules.zones[from].piles {
            return self.deal_from_piles(from, to, count);
        }
        let cards =
            self.heap.push_all(self.state.zone(from).iter().take(count).map(|&card| Value::Card(card)));
        let clock = self.state.clock();
        for at in cards.indices() {
            let card = self.heap.card(at);
            // One that a hook has moved meanwhile stays where it is.
            if self.state.arrival(card) <= clock {
                self.move_card(card, to, None, None)?;
            }
        }
        Ok(())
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
        let secrets = self.show_action(card);
        if self.rules.hears_plays {
            self.run_effect_with_event(card, seat, target)?;
        } else {
            self.run_effect(card, target)?;
        }
        self.calls.secrets = secrets;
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
