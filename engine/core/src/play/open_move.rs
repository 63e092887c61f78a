//! A move of several questions, such as "play which?" and then "on what?", which its seat may cancel.
//!
//! Scripts do not say where a move ends, so that is read from the events. A move starts with an answer. It goes on while
//! nothing happens but the paying of costs and the start of the picked card's play, and until the question that started
//! it is asked again. It is also over if it has changed the picked cards without playing them, as declaring attackers does,
//! and a public question has shown that to everybody. Only the events that the seat is told count. Otherwise a Cancel button would show whether another
//! seat was asked something in secret.

use super::moments::Moment;
use super::session::Session;
use crate::base::ids::Seat;
use crate::observe::event::{BuffLine, Event, Shown};
use crate::observe::narration::{Narrator, Reader};
use crate::observe::view::Item;

#[derive(Default)]
pub(super) struct OpenMove {
    /// The place among the events of its first answer.
    pub start: usize,
    /// The real ids of the cards that it has picked or used, the acting one first.
    pub cards: Vec<usize>,
    has_changed_its_cards: bool,
    has_played: bool,
}

impl Session {
    pub(super) fn open_move(&self, seat: Seat) -> Option<OpenMove> {
        let ask = self.ask_of(seat).filter(|ask| ask.earlier_seats == 0 && self.together.later.is_empty())?;
        let (rules, events) = (&*self.rules, self.events());
        let (narrator, own) = (Narrator::for_story(rules, Reader::Seat(seat)), rules.seat_name(seat));
        let step =
            events.iter().rposition(|event| matches!(event, Event::State { .. })).map_or(0, |last| last + 1);
        let mut open = None::<(OpenMove, &str)>;
        let is_over_at = |(open, first): &(OpenMove, &str), prompt: &str| {
            *first == prompt || open.has_changed_its_cards && !open.has_played && self.is_public(prompt)
        };
        for (at, event) in events.iter().enumerate().skip(step) {
            let cause = self.journal.causes[at].as_ref().filter(|cause| cause.known_by.contains(seat));
            match (event, &mut open) {
                (Event::Choice { seat: asked, prompt, picked, .. }, _) if asked == own => {
                    open.take_if(|open| is_over_at(open, prompt));
                    let (open, _) =
                        open.get_or_insert((OpenMove { start: at, ..OpenMove::default() }, prompt));
                    open.cards.extend(
                        picked.iter().filter_map(|item| {
                            if let Item::Card(card) = item { Some(card.id) } else { None }
                        }),
                    );
                }
                (Event::Choice { prompt, .. }, _) if self.is_public(prompt) => open = None,
                (Event::Use { seat: user, card, .. }, Some((open, _))) if user == own => {
                    open.cards.push(card.card.id);
                    open.has_played = true;
                }
                (_, Some((own_move, _)))
                    if narrator.is_told(event) && !own_move.includes(event, cause, own) =>
                {
                    open = None
                }
                (Event::Play { .. } | Event::Defer { .. }, Some((open, _))) => open.has_played = true,
                (Event::Change { card: Some(card), .. }, Some((open, _))) if narrator.is_told(event) => {
                    open.has_changed_its_cards |= open.cards.contains(&card.card.id)
                }
                _ => {}
            }
            if self.journal.rests.binary_search(&(at + 1)).is_ok() {
                open = None;
            }
        }
        open.filter(|open| !is_over_at(open, &rules.definition.strings.show(ask.prompt)))
            .map(|(open, _)| open)
    }

    /// Where its seat's move started, unless it has since seen a card or a roll that it could not foresee.
    pub fn cancellable(&self, seat: Seat) -> Option<usize> {
        let start = self.open_move(seat)?.start;
        let earlier = self.at(Moment { events: start, is_settled: true });
        (!self.now.has_rolled_since(&earlier.now) && self.newly_seen(&earlier.now, start, seat) == 0)
            .then_some(start)
    }
}

impl OpenMove {
    fn includes(&self, event: &Event, cause: Option<&Shown>, seat: &str) -> bool {
        let is_own = |shown: &Shown| self.cards.contains(&shown.card.id);
        let is_a_cost = |holder: &Option<String>| holder.as_ref().is_none_or(|holder| holder == seat);
        cause.is_none_or(is_own)
            && match event {
                Event::Change { seat, .. } | Event::Buff(BuffLine { seat, .. }) => is_a_cost(seat),
                Event::Play { card, .. } | Event::Defer { card, .. } => is_own(card),
                Event::Move { card, .. } | Event::Reset { card } => is_own(card) && cause.is_some(),
                Event::Refused { .. } => true,
                _ => false,
            }
    }
}
