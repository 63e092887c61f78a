//! A session's open questions. There is one, except while `choose_each` asks several seats at once.
//!
//! Then each answer is only held: the game does not move, and no event is written. Once all are in, the machine is given
//! them in its own order. So neither the record nor anything that a seat sees depends on who was quickest.

use std::borrow::Cow;

use super::question::{Ask, Picks};
use super::session::{Session, Status};
use crate::base::error::Error;
use crate::base::ids::Seat;

impl<R> Session<R> {
    /// The answers that wait for other seats'.
    pub fn held_answers(&self) -> &[(Seat, Picks)] {
        &self.together.held
    }

    /// Puts back what `held_answers` gave at this very question.
    pub fn hold(&mut self, answers: Vec<(Seat, Picks)>) {
        self.together.held = answers;
    }

    /// The questions in the machine's order, those with a held answer too.
    fn questions(&self) -> impl Iterator<Item = &Ask> {
        let first = if let Status::Asking(ask) = &self.status { Some(&**ask) } else { None };
        first.into_iter().chain(&self.together.later)
    }

    fn held(&self, seat: Seat) -> Option<&Picks> {
        self.together.held.iter().find(|(own, _)| *own == seat).map(|(_, picks)| picks)
    }

    /// The open questions.
    pub fn asks(&self) -> impl Iterator<Item = &Ask> {
        self.questions().filter(|ask| self.held(ask.seat).is_none())
    }

    /// The first open question.
    pub fn ask(&self) -> Option<&Ask> {
        self.asks().next()
    }

    pub fn ask_of(&self, seat: Seat) -> Option<&Ask> {
        self.asks().find(|ask| ask.seat == seat)
    }
}

impl Session {
    /// Answers the first open question.
    pub fn answer(&mut self, picks: &[usize]) -> Result<(), Error> {
        self.answer_for(self.ask().map(|ask| ask.seat).unwrap_or_default(), picks)
    }

    /// Takes positions from 0. An error that the answer leads to is left in `status`.
    pub fn answer_for(&mut self, seat: Seat, picks: &[usize]) -> Result<(), Error> {
        let Some(ask) = self.ask_of(seat) else {
            let reason = if self.ask().is_some() { "it is not your turn" } else { "no question is open" };
            return Err(Error::Answer(reason.to_owned()));
        };
        if self.together.later.is_empty() {
            return self.answer_in_order(picks);
        }
        if let Some(reason) = ask.problem_with(picks, 1) {
            return Err(Error::Answer(reason));
        }
        let place = self.together.held.partition_point(|&(other, _)| other < seat);
        self.together.held.insert(place, (seat, picks.into()));
        if let Some(all) =
            self.questions().map(|ask| self.held(ask.seat).cloned()).collect::<Option<Vec<_>>>()
        {
            let first = self.answers.len() + 1;
            self.answers.extend(all);
            self.advance(first);
        }
        Ok(())
    }

    /// The game as a bot should take it when it answers for `seat`: with that seat's question as the only one. The seats
    /// before it are given answers that stand for none, so that it cannot learn their real ones.
    pub fn for_bot(&self, seat: Seat) -> Cow<'_, Self> {
        let Some(ask) = self.ask_of(seat).filter(|_| !self.together.later.is_empty()) else {
            return Cow::Borrowed(self);
        };
        let mut own =
            Self::unstarted(self.rules.clone(), self.seed, self.base.clone(), self.is_logged, self.last_turn);
        let earlier = self
            .questions()
            .take_while(|other| other.seat != seat)
            .map(|other| Picks::from_iter(0..other.min));
        own.answers = self.answers.iter().cloned().chain(earlier).collect();
        (own.status, own.now) = (Status::Asking(Box::new(ask.clone())), self.now.clone());
        (own.past, own.coverage) = (self.past.clone(), self.coverage.clone());
        Cow::Owned(own)
    }
}
