//! Moving and playing cards.

use smallvec::SmallVec;

use crate::base::value::{CardId, Run, Seat, Value, ZoneId, name};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::operation::Outcome;

impl Machine<'_> {
    /// Moves gathered cards one by one. One that a hook has moved meanwhile stays where it is.
    pub fn move_all(&mut self, cards: Run, to: ZoneId, mut index: Option<usize>) -> Outcome<()> {
        let clock = self.state.progress.clock;
        for at in cards.indices() {
            let card = self.gathered(at);
            if self.state.cards[card].arrived <= clock && self.move_card(card, to, index, None)? {
                index = index.map(|index| index.saturating_add(1));
            }
        }
        Ok(())
    }

    /// Gives true if the card went to `to`. With a `player`, the move is logged as a play.
    #[inline(always)]
    pub fn move_card(
        &mut self,
        card: CardId,
        to: ZoneId,
        index: Option<usize>,
        player: Option<Seat>,
    ) -> Outcome<bool> {
        if self.state.cards[card].zone == self.rules.limbo {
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
        let (from, arrived) = (self.state.cards[card].zone, self.state.cards[card].arrived);
        let fields =
            [(name::CARD, Value::Card(card)), (name::FROM, Value::Zone(from)), (name::TO, Value::Zone(to))];
        let event = self.open(name::MOVE, &fields)?;
        if !self.run_before(event)? || self.state.cards[card].arrived != arrived {
            return Ok(false);
        }
        match self.events[event].field(name::TO) {
            Some(Value::Zone(elsewhere)) if elsewhere != to => self.shift(card, elsewhere, None, None)?,
            _ => self.shift(card, to, index, player)?,
        }
        let went_there = self.state.cards[card].zone == to;
        self.run_after(event).map(|()| went_there)
    }

    fn shift(&mut self, card: CardId, to: ZoneId, index: Option<usize>, player: Option<Seat>) -> Outcome<()> {
        let (rules, from) = (self.rules, self.state.cards[card].zone);
        self.spend(4 + self.state.zones[from].len() / 8 + self.state.gaps.len())?;
        self.state.relocate(rules, card, to, index);
        self.log(|machine| {
            let (card, from, to) = (machine.shown(card)?, rules.zone_path(from), rules.zone_path(to));
            Ok(match player {
                Some(seat) => Event::Play { seat: rules.seat_name(seat).to_owned(), card, from, to },
                None => Event::Move { card, from, to },
            })
        })
    }

    pub fn deal(&mut self, from: ZoneId, to: ZoneId, count: usize) -> Outcome<()> {
        let start = self.heap.len();
        self.heap.extend(self.state.zones[from].iter().take(count).map(|&card| Value::Card(card)));
        self.move_all(self.run_from(start), to, None)
    }

    pub fn play(&mut self, card: CardId, zone: ZoneId) -> Outcome<()> {
        let seat = self.rules.zones[self.state.cards[card].zone].owner.unwrap_or(self.state.progress.seat);
        if !self.move_card(card, zone, None, Some(seat))? {
            return Ok(());
        }
        self.count_play(card);
        if self.rules.hears_plays { self.resolve_with_event(card, seat) } else { self.resolve(card) }
    }

    #[inline(never)]
    fn resolve_with_event(&mut self, card: CardId, seat: Seat) -> Outcome<()> {
        let fields = [(name::CARD, Value::Card(card)), (name::SEAT, Value::Seat(seat))];
        self.announce(name::PLAY, &fields, |machine| machine.resolve(card))
    }

    #[inline]
    pub fn count_play(&mut self, card: CardId) {
        let played = &mut self.state.cards[card];
        played.plays = played.plays.saturating_add(1);
        self.rules.played[played.card_type].set(true);
    }

    #[inline]
    pub fn resolve(&mut self, card: CardId) -> Outcome<()> {
        self.before_reading_cards();
        match self.rules.program.hooks.on_play.of_type(self.state.cards[card].card_type) {
            Some(function) => self.call(function, Some(card), &[]).map(drop),
            None => Ok(()),
        }
    }

    pub fn shuffle(&mut self, zone: ZoneId) -> Outcome<()> {
        let (rules, state) = (self.rules, &mut self.state);
        let before: Option<SmallVec<[CardId; 32]>> =
            (state.observer.seat != 0).then(|| state.zones[zone].as_slice().into());
        state.gaps.retain(|gap| gap.0 != zone);
        state.progress.chance.shuffle(&mut state.zones[zone]);
        state.progress.has_shuffled = true;
        state.lose_track(zone, rules.everyone & !rules.zones[zone].viewers);
        if let Some(before) = before {
            self.driver.shuffled(state, zone, &before);
        }
        self.spend(self.state.zones[zone].len())?;
        self.log(|_| Ok(Event::Shuffle { zone: rules.zone_path(zone) }))
    }

    pub fn destroy(&mut self, card: CardId) -> Outcome<()> {
        let (rules, from) = (self.rules, self.state.cards[card].zone);
        if from == rules.limbo {
            return Ok(());
        }
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.spend(self.state.zones[from].len() / 8)?;
        self.state.relocate(rules, card, rules.limbo, None);
        let Some(before) = before else { return Ok(()) };
        self.log(|machine| {
            Ok(Event::Destroy {
                card: before.for_seats(machine.state.cards[card].known_by),
                from: rules.zone_path(from),
            })
        })
    }
}
