//! A game as one seat, or a watcher, may be shown it while others move.

use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::ids::Seat;
use cardwright_core::observe::narration::{Line, Reader};
use cardwright_core::observe::reason::Reason;
use cardwright_core::observe::view::View;
use cardwright_core::play::moments::Moment;

use crate::game::Game;

/// What a seat or a watcher knew at one moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The table. A watcher's has an empty `seat`, and only the cards that lie face up for all to see.
    pub view: View,
    /// The log up to then.
    pub log: Vec<Line>,
    /// The script's error that had stopped the game, if one had.
    pub fault: Option<Diagnostic>,
}

/// In all of these, a `seat` of `None`, or one that does not exist, is a watcher.
impl Game {
    /// Where the game stands.
    pub fn present(&self) -> Moment {
        self.session().present()
    }

    /// The next moment to show `seat`, if the game has come to one: another's turn begins, a card has been played,
    /// another is asked one of the game's `public_prompts`, the seat is asked, or the game stops.
    ///
    /// A screen that moves on only at these does not give away whether another seat was asked something in between.
    pub fn next_moment(&self, seat: Option<usize>, after: Moment) -> Option<Moment> {
        self.session().next_moment(self.reader(seat), after)
    }

    /// What `seat` knew at `moment`.
    pub fn scene(&self, seat: Option<usize>, moment: Moment) -> Scene {
        let (reader, session) = (self.reader(seat), self.session());
        let moment = moment.min(session.present());
        let earlier = (moment < session.present()).then(|| session.at(moment));
        let then = earlier.as_ref().unwrap_or(&session);
        let mut view = then.view_of(reader.seat());
        view.question.take_if(|_| earlier.is_some());
        Scene { view, log: session.story(reader, moment.events), fault: then.error().cloned() }
    }

    /// As [`Game::explain_card`], for a card of the scene at `moment`.
    pub fn explain_card_at(&self, moment: Moment, seat: usize, id: usize) -> Option<Reason> {
        self.still(moment).explain_card(seat, id)
    }

    /// As [`Game::explain_score`], for the scene at `moment`.
    pub fn explain_score_at(&self, moment: Moment, seat: usize, of: usize) -> Option<Reason> {
        self.still(moment).explain_score(seat, of)
    }

    fn still(&self, moment: Moment) -> Self {
        let session = self.session();
        Self::from_session(
            self.rules(),
            if moment < session.present() { session.at(moment) } else { session.clone() },
        )
    }

    fn reader(&self, seat: Option<usize>) -> Reader {
        seat.filter(|&seat| seat < self.rules().seats().len())
            .map_or(Reader::Public, |seat| Reader::Seat(Seat::new(seat)))
    }
}
