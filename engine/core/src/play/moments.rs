//! The moments at which a game can be shown to somebody who is not being asked.
//!
//! That another seat is asked can itself be a secret: Crazy Eights asks "Play the card that you drew?" only if the card
//! fits. So a screen does not follow the questions. It moves on at what everybody sees happen: a turn begins, or a
//! card has been played. Between two of those, any number of questions look like none.

use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::question::{Ask, Picks};
use super::session::{GivenAnswers, Session};
use crate::base::ids::{Seat, SeatSet};
use crate::base::stack;
use crate::observe::event::Event;
use crate::observe::narration::{Narrator, Reader};
use crate::state::State;

/// A point in one game; by default its very start. It counts hidden events too, so do not send it to a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moment {
    pub events: usize,
    /// Whether the game has run on from the last of those, to its next question or its end.
    pub is_settled: bool,
}

impl Session {
    pub fn present(&self) -> Moment {
        Moment { events: self.events().len(), is_settled: true }
    }

    /// Whether it is no secret that a seat is asked this.
    pub fn is_public(&self, prompt: &str) -> bool {
        self.rules.definition.public_prompts.iter().any(|(public, _)| public == prompt)
    }

    /// `None` if the last answer of these seats is one that still waits for others'.
    pub fn before_last_answer(&self, seats: SeatSet) -> Option<Moment> {
        let is_held = self.held_answers().iter().any(|&(seat, _)| seats.contains(seat));
        self.last_answer_of(seats).filter(|_| !is_held).map(|events| Moment { events, is_settled: true })
    }

    /// Where a look back at the game stops: at each question of the reader's, at each other seat's turn, and at the end.
    /// A concession has a stop of its own, so that its loss is not put down to the move before.
    pub fn stops(&self, reader: Reader) -> Vec<Moment> {
        let own = reader.seat().map(|seat| self.rules.seat_name(seat));
        let stop = |(at, event): (usize, &Event)| match event {
            Event::Choice { seat, .. } if Some(&**seat) == own => {
                Some(Moment { events: at, is_settled: true })
            }
            Event::Turn { seat, .. } if Some(&**seat) != own => {
                // Buffs that end as the turn begins come before its rest.
                let rests = &self.journal.rests;
                Some(Moment {
                    events: *rests.get(rests.partition_point(|&rest| rest <= at))?,
                    is_settled: false,
                })
            }
            _ => None,
        };
        let given_up = self.conceded().map(|_| Moment { events: self.events().len() - 1, is_settled: true });
        let mut stops = Vec::from_iter(self.events().iter().enumerate().filter_map(stop));
        // Where everybody picks at once, another's turn opens with the reader's own question.
        let narrator = Narrator::for_story(&self.rules, reader);
        stops.dedup_by(|next, stop| {
            let between = self.events().get(stop.events..next.events).unwrap_or_default();
            let is_empty =
                !stop.is_settled && next.is_settled && !between.iter().any(|event| narrator.is_told(event));
            if is_empty {
                *stop = *next;
            }
            is_empty
        });
        stops.into_iter().chain(given_up).chain([self.present()]).collect()
    }

    /// The first moment after `after` that has news for `reader`, if the game has come to one.
    pub fn next_moment(&self, reader: Reader, after: Moment) -> Option<Moment> {
        let (rules, events) = (&*self.rules, self.events());
        let (narrator, own) =
            (Narrator::for_story(rules, reader), reader.seat().map(|seat| rules.seat_name(seat)));
        let is_public = |prompt: &str| self.is_public(prompt);
        let is_alone = rules.seats == 1 && own.is_some();
        let mut has_news = false;
        for (at, event) in events.iter().enumerate().skip(after.events).filter(|_| !is_alone) {
            match event {
                Event::Choice { seat, prompt, .. }
                    if has_news && Some(&**seat) != own && is_public(prompt) =>
                {
                    return Some(Moment { events: at, is_settled: true });
                }
                _ => has_news |= narrator.is_told(event),
            }
            let is_own_turn = matches!(event, Event::Turn { seat, .. } if Some(&**seat) == own);
            if has_news && !is_own_turn && self.journal.rests.binary_search(&(at + 1)).is_ok() {
                return Some(Moment { events: at + 1, is_settled: false });
            }
        }
        let is_shown = |ask: &Ask| {
            Some(ask.seat) == reader.seat()
                || has_news && is_public(&rules.definition.strings.show(ask.prompt))
        };
        // A seat that has answered, and waits for the others, has seen this moment.
        let has_answered = self.held_answers().iter().any(|&(seat, _)| Some(seat) == reader.seat());
        let is_open = self.ask().is_none() || has_answered || self.asks().any(is_shown);
        (is_open && self.present() > after).then(|| self.present())
    }

    /// The game as it stood then, to be looked at. It has the events of that step alone.
    pub fn at(&self, moment: Moment) -> Self {
        let events = &self.events()[..moment.events.min(self.events().len())];
        let is_state = |event: &Event| matches!(event, Event::State { .. });
        let (earlier, own) = events.split_at(events.iter().rposition(is_state).map_or(0, |last| last + 1));
        let (answers, start) = (accepted(earlier), self.past.0.clone());
        // The earlier steps are run with no log, which is far faster.
        let mut machine = Machine::new(&self.rules, start.clone(), GivenAnswers(answers.iter()));
        let _ran_before = stack::with_room(|| {
            earlier.iter().filter(|event| is_state(event)).try_for_each(|_| machine.step())
        });
        let mut then = Self::unstarted(self.rules.clone(), self.seed, machine.into_state(), true, u32::MAX);
        *then.past = (start, answers);
        if moment != Moment::default() {
            then.journal.stops_at = (!moment.is_settled).then_some(own.len());
            // All at once, since each answer by itself would run the step again.
            then.answers = accepted(own);
            then.advance(0);
        }
        then
    }

    /// How many cards `seat` has seen in this game that it did not know `then`, after `count` events.
    pub(super) fn newly_seen(&self, then: &State, count: usize, seat: Seat) -> usize {
        // A card that was drawn before, shuffled back and drawn again is news too, and only the events have that.
        let events = &self.events()[count..];
        let named = events.iter().filter_map(|event| match event {
            Event::Move { card, .. } | Event::Play { card, .. } | Event::Flip { card, .. } => Some(card),
            _ => None,
        });
        let named: Vec<usize> =
            named.filter(|shown| shown.known_by.contains(seat)).map(|shown| shown.card.id).collect();
        let now = &self.now;
        let is_news = |&card: &crate::base::ids::CardId| {
            if card.index() >= then.card_count() {
                // A card that was made without a roll could have been foreseen.
                return now.has_seen(seat, card) && now.has_rolled_since(then);
            }
            let is_first_sight = now.has_seen(seat, card) && !then.has_seen(seat, card);
            !then.knows(seat, card)
                && (is_first_sight || now.knows(seat, card) || named.contains(&card.index()))
        };
        now.card_ids().filter(is_news).count()
    }
}

fn accepted(events: &[Event]) -> Vec<Picks> {
    let choices = events.iter().filter(|event| matches!(event, Event::Choice { .. }));
    choices.filter_map(Event::answer).map(Picks::from).collect()
}
