//! The library's interface: a thin, stable face on the engine.

use std::rc::Rc;

use crate::base::error::Error;
use crate::base::player::Player;
use crate::bots;
use crate::content::bundle::Bundle;
use crate::content::pack::Pack;
use crate::observe::narration::transcript;
use crate::observe::view::{Question, View};
use crate::play::session::Session;
use crate::rules::{Ruleset, Settings};

/// Choices made before a game is loaded.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options(Settings);

impl Options {
    /// Sets one of the game's options, as `--set NAME=VALUE` does.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.0.options.push((name.to_owned(), value.to_string()));
        self
    }

    /// Seats this many, in a game that allows a choice.
    #[must_use]
    pub fn seats(mut self, count: usize) -> Self {
        self.0.seats = Some(count);
        self
    }

    /// Leaves a card type out of the decks, as `--without TYPE` does.
    #[must_use]
    pub fn without(mut self, card_type: &str) -> Self {
        self.0.without.push(card_type.to_owned());
        self
    }
}

/// A checked game, from which any number of games can be started.
///
/// It is cheap to clone and belongs to one thread. Another thread loads its own from the same packs.
#[derive(Clone)]
#[non_exhaustive]
pub struct Rules(Rc<Ruleset>);

impl Rules {
    /// Loads `game` from `packs`, of which a later one adds to and overrides the earlier.
    ///
    /// # Errors
    /// [`Error::Content`] with every fault found, or [`Error::Request`] for an unknown game or option.
    pub fn load(packs: &[Pack], game: &str, options: &Options) -> Result<Self, Error> {
        Ok(Self(Rc::new(Ruleset::load(Bundle::gather(packs, game)?, options.0.clone())?)))
    }

    /// The seats' names, in turn order. Elsewhere a seat is its position here.
    pub fn seats(&self) -> &[String] {
        self.0.seat_names()
    }

    /// Sets up a game and runs it to its first question. The same seed and answers give the same game.
    ///
    /// # Errors
    /// [`Error::Content`] if a script fails.
    pub fn start(&self, seed: u64) -> Result<Game, Error> {
        let session = Session::start(self.0.clone(), seed);
        session.fault().cloned().map_or(Ok(Game(session)), |fault| Err(fault.into()))
    }
}

/// Something that answers a seat's questions.
pub trait Bot {
    /// Positions in `question.options`, from 0: at least `question.min` and at most `question.max`.
    fn answer(&mut self, view: &View, question: &Question) -> Vec<usize>;
}

/// A game that is waiting at a question, or is over. A clone goes on by itself.
#[derive(Clone)]
#[non_exhaustive]
pub struct Game(Session);

impl Game {
    /// The seat that must answer now, or `None` once the game has stopped.
    pub fn seat_to_answer(&self) -> Option<usize> {
        self.0.ask().map(|ask| ask.seat.index())
    }

    /// What `seat` knows, with the open question if it is that seat's. `None` if there is no such seat.
    pub fn view(&self, seat: usize) -> Option<View> {
        (seat < self.0.rules.seats).then(|| self.0.view(seat))
    }

    /// Answers the open question with positions from 0, and runs on to the next.
    ///
    /// # Errors
    /// [`Error::Answer`] if the positions do not fit, and the question stands.
    /// [`Error::Content`] if a script fails, which stops the game.
    pub fn answer(&mut self, positions: &[usize]) -> Result<(), Error> {
        self.0.answer(positions)?;
        self.0.fault().cloned().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// Has `bot` answer the open question, from its seat's view and nothing else.
    ///
    /// # Errors
    /// As for [`Game::answer`].
    pub fn answer_with(&mut self, bot: &mut dyn Bot) -> Result<(), Error> {
        let view = self.seat_to_answer().map(|seat| self.0.view(seat));
        let positions = view.as_ref().and_then(|view| Some(bot.answer(view, view.question.as_ref()?)));
        self.answer(&positions.unwrap_or_default())
    }

    /// What a built-in bot would answer now: `random`, `easy`, `strong` or `search:ITERATIONS`.
    ///
    /// # Errors
    /// [`Error::Request`] for another name, or if no question is open.
    pub fn suggestion(&self, bot: &str) -> Result<Vec<usize>, Error> {
        let player = bot.parse().ok().filter(|&player| player != Player::Human);
        let player = player.ok_or_else(|| Error::Request(format!("there is no bot `{bot}`")))?;
        bots::choose(&self.0, player)
            .map(|picks| picks.to_vec())
            .ok_or_else(|| Error::Request("no question is open".to_owned()))
    }

    /// The text log so far. It holds everything, hidden cards too.
    pub fn log(&self) -> String {
        transcript(&self.0.rules, self.0.events())
    }
}
