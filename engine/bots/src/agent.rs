//! Whoever sits in a seat: a person, a built-in bot or another's.

use std::cell::OnceCell;

use cardwright_core::base::error::Error;
use cardwright_core::base::ids::Seat;
use cardwright_core::observe::narration::{Line, Reader};
use cardwright_core::observe::view::{Question, View};
use cardwright_core::play::question::Ask;
use cardwright_core::play::session::Session;

/// Whoever answers one seat's questions in a [`Match`](crate::Match).
///
/// [`Rules::agent`](crate::Rules::agent) gives a person or a built-in bot, and every [`Bot`] that can be sent to
/// another thread is an agent too.
pub trait Agent: Send {
    /// What the record and the log call it.
    fn player_name(&self) -> String;

    /// Positions in the question's options, from 0. `None` leaves the question open for
    /// [`Match::answer`](crate::Match::answer).
    ///
    /// # Errors
    /// Any error is handed to the match's caller, and the question stands.
    fn decide(&mut self, observation: &Observation) -> Result<Option<Vec<usize>>, Error>;

    /// Whether a front end should show this seat's view to somebody, and ask them.
    fn is_person(&self) -> bool {
        false
    }
}

/// Something that answers a seat's questions at once, from its view alone.
pub trait Bot {
    /// Positions in `question.options`, from 0: at least `question.min` and at most `question.max`.
    fn answer(&mut self, view: &View, question: &Question) -> Vec<usize>;
}

/// All that a seat knows when it is asked. Nothing is worked out until it is wanted.
#[non_exhaustive]
pub struct Observation<'a> {
    pub(crate) session: &'a Session,
    seat: Seat,
    view: OnceCell<View>,
}

impl<'a> Observation<'a> {
    /// `ask` is one of the session's open questions.
    pub fn of(session: &'a Session, ask: &Ask) -> Self {
        Self { session, seat: ask.seat, view: OnceCell::new() }
    }

    /// The seat that is asked.
    pub fn seat(&self) -> usize {
        self.seat.index()
    }

    /// The game as the seat sees it now.
    pub fn view(&self) -> &View {
        self.view.get_or_init(|| self.session.view(self.seat))
    }

    /// What it is asked.
    pub fn question(&self) -> &Question {
        self.view().question.as_ref().expect("an observation is made for the seat that is asked")
    }

    /// Whether these positions would be accepted.
    ///
    /// # Errors
    /// [`Error::Answer`] with the reason, which counts positions from 0.
    pub fn check(&self, positions: &[usize]) -> Result<(), Error> {
        let refusal = self.session.ask_of(self.seat).and_then(|ask| ask.refusal(positions));
        refusal.map_or(Ok(()), |reason| Err(Error::Answer(reason)))
    }

    /// The seat's log from the start of the game.
    pub fn log(&self) -> Vec<Line> {
        self.session.story(Reader::Seat(self.seat), self.session.events().len())
    }
}

impl<B: Bot + Send> Agent for B {
    fn player_name(&self) -> String {
        "bot".to_owned()
    }

    fn decide(&mut self, observation: &Observation) -> Result<Option<Vec<usize>>, Error> {
        Ok(Some(self.answer(observation.view(), observation.question())))
    }
}
