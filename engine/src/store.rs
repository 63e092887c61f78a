//! Keeping a match's record up to date, wherever that is.

use std::io;

use cardwright_core::observe::event::Event;
use cardwright_core::observe::narration::Narrator;
use cardwright_core::play::session::Session;
use cardwright_core::record::Start;

/// Where a [`Match`](crate::Match) keeps its record and its text log. Every line that it is given ends in `\n`.
///
/// A call that fails must leave the record with every line that it had. The match then takes the move back, and its
/// next call is `replace`.
pub trait Store: Send {
    /// Adds lines to the end of the record and of the log.
    ///
    /// # Errors
    /// Any; its text becomes the match's [`Error::Save`](crate::Error::Save).
    fn append(&mut self, record: &str, log: &str) -> io::Result<()>;

    /// Makes them hold just these lines. It is called for the first save, after an undo, and when an answer
    /// that waits for other seats' comes or goes.
    ///
    /// # Errors
    /// As for `append`.
    fn replace(&mut self, record: &mut dyn Iterator<Item = String>, log: &str) -> io::Result<()>;

    /// Whether somebody else has changed the record since this store last saw it.
    fn is_outdated(&mut self) -> bool {
        false
    }
}

/// A store, and how much of a game it holds.
pub struct Saver {
    pub store: Box<dyn Store>,
    /// The number of events that it holds and the narrator of its log, unless what it holds is not known.
    saved: Option<(usize, Narrator)>,
    /// How many held answers its first line has.
    held: usize,
}

impl Saver {
    pub fn new(store: Box<dyn Store>) -> Self {
        Self { store, saved: None, held: 0 }
    }

    /// For when the next game to be saved does not go on from the last.
    pub fn start_over(&mut self) {
        self.saved = None;
    }

    pub fn save(&mut self, session: &Session, start: impl FnOnce() -> Start) -> io::Result<()> {
        let events = session.events();
        let held = std::mem::replace(&mut self.held, session.held_answers().len());
        let narrator = match self.saved.take().filter(|_| held == 0 && self.held == 0) {
            Some((count, narrator)) if count == events.len() => narrator,
            Some((count, mut narrator)) => {
                let lines: String = events[count..].iter().map(|event| event.to_json() + "\n").collect();
                self.store.append(&lines, &narrator.text(&events[count..]))?;
                narrator
            }
            None => {
                let (start, mut narrator) = (start(), Narrator::new(&session.rules, None));
                let log = start.heading() + &*narrator.text(events);
                self.store.replace(&mut record_lines(&start, events), &log)?;
                narrator
            }
        };
        self.saved = Some((events.len(), narrator));
        Ok(())
    }
}

pub fn record_lines<'a>(start: &Start, events: &'a [Event]) -> impl Iterator<Item = String> + use<'a> {
    [start.to_json()].into_iter().chain(events.iter().map(Event::to_json)).map(|line| line + "\n")
}
