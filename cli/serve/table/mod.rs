//! One match in the browser, and the people at it.
//!
//! Each person's screen stands at a moment of the game, which may lag behind it. All that a seat is sent is made from
//! its scene at that moment, so it cannot tell whether another seat was asked something on the way to the next.

mod pace;
mod screen;
mod undo;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use cardwright_engine::{Error, Match, Moment, Pack, Rules, Scene};
use serde::Deserialize;

use super::error::ApiError;
use super::guard::Caller;
use super::lobby::Plan;
use super::messages::{Invitation, Invitations, Reason, Screen};
use crate::args::Bots;
use crate::failure::unless_stopped;
use crate::gallery::Gallery;
use crate::storage::{GameFiles, Lock, Sitting, Tokens};
pub use pace::Shown;

/// Each is a line of the record.
const MAX_REFUSALS_IN_A_ROW: usize = 1000;
/// A longer gap between two ticks is a time when nobody looked.
const LONGEST_TICK: Duration = Duration::from_millis(2500);

#[derive(Deserialize)]
pub struct Inquiry {
    step: String,
    #[serde(flatten)]
    subject: Subject,
}

/// What is to be explained: a card by its id on the screen, or a seat's score.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Subject {
    Card(usize),
    Score(String),
}

pub enum Sequel {
    Started(String),
    Planned(Box<Plan>),
}

pub struct Table {
    /// The name of its record, less the ending.
    pub id: String,
    pub played: Match,
    pub gallery: Gallery,
    record: PathBuf,
    sitting: Sitting,
    /// The sitting as its file has it.
    saved: Sitting,
    /// The last scene of each seat, and with `None` of the watchers.
    scenes: BTreeMap<Option<usize>, (Moment, Scene)>,
    refusals: usize,
    last_tick: Option<Instant>,
}

impl Table {
    pub fn start(
        rules: &Rules,
        players: &[String],
        seed: u64,
        bots: &Bots,
        tokens: Tokens,
    ) -> Result<Self, ApiError> {
        let played = Match::start(rules, seed, bots.agents(rules, players)?)?;
        require_a_person(&played)?;
        if let Some(fault) = played.game().fault() {
            return Err(fault.into());
        }
        let files = GameFiles::create(&rules.info().id, None, None, Lock::WhileWriting)?;
        let mut table = Self::new(played, files.record().to_owned(), files);
        table.played.save()?;
        table.sitting.tokens = tokens;
        if table.is_shared() {
            table.sitting.tokens.mint(&table.played.people());
        }
        table.save_sitting()?;
        Ok(table)
    }

    /// It writes nothing until a move is made, since a terminal may be playing this game.
    pub fn reopen(path: PathBuf, bots: &Bots) -> Result<Self, ApiError> {
        let (files, players, replay) =
            GameFiles::open(path.clone(), Lock::WhileWriting, |record| Ok(record.rules()?))?;
        let agents = bots.agents(replay.game.rules(), &players)?;
        if replay.difference.is_some() {
            return Err(ApiError::unfit(
                "this game's record does not replay; `cardwright replay` says where",
            ));
        }
        let played = Match::resume(replay, agents)?;
        require_a_person(&played)?;
        // An earlier version's game goes on in a new record, and keeps its id and its links.
        let mut table = Self::new(played, path, files);
        if table.sitting.present != table.played.game().present() {
            table.skip_to_latest();
        }
        Ok(table)
    }

    fn new(mut played: Match, record: PathBuf, files: GameFiles) -> Self {
        let (id, sitting) =
            (record.file_stem().unwrap_or_default().display().to_string(), Sitting::beside(&record));
        played.set_store(files);
        let (saved, scenes) = (sitting.clone(), BTreeMap::new());
        Self {
            id,
            played,
            gallery: Gallery::default(),
            record,
            sitting,
            saved,
            scenes,
            refusals: 0,
            last_tick: None,
        }
    }

    pub fn with_art_from(self, packs: &[Pack]) -> Self {
        Self { gallery: Gallery::of(packs, &self.played.game().rules().info().id), ..self }
    }

    fn is_shared(&self) -> bool {
        self.played.people().len() > 1
    }

    fn is_over(&self) -> bool {
        self.played.game().seat_to_answer().is_none() && self.played.game().fault().is_none()
    }

    fn save_sitting(&mut self) -> Result<(), ApiError> {
        self.sitting.present = self.played.game().present();
        if self.sitting != self.saved {
            self.sitting.save_beside(&self.record)?;
            self.saved = self.sitting.clone();
        }
        Ok(())
    }

    /// For all but tokens, whose loss alone would cost more than a screen that skips ahead.
    fn try_to_save_sitting(&mut self) {
        let _best_effort = self.save_sitting();
    }

    /// `None` for a watcher.
    pub fn seat_of(&self, caller: &Caller) -> Result<Option<usize>, ApiError> {
        match (&caller.token, &self.played.people()[..]) {
            (Some(token), people) => {
                let holder = self.sitting.tokens.holder(token);
                holder
                    .filter(|seat| seat.is_none_or(|seat| people.contains(&seat)))
                    .ok_or_else(ApiError::uninvited)
            }
            (None, &[seat]) if caller.is_owner => Ok(Some(seat)),
            (None, _) => Err(ApiError::new(
                StatusCode::FORBIDDEN,
                "several people play this game; open your own seat's link, which the list of games has",
            )),
        }
    }

    pub fn player_of(&self, caller: &Caller) -> Result<usize, ApiError> {
        self.seat_of(caller)?.ok_or_else(|| ApiError::new(StatusCode::FORBIDDEN, "a watcher can only watch"))
    }

    pub fn token_of(&self, seat: usize) -> Option<String> {
        self.sitting.tokens.seats.get(&seat).cloned()
    }

    pub fn invitations(&mut self, address: Option<String>) -> Result<Invitations, ApiError> {
        self.sitting.tokens.mint(&self.played.people());
        self.save_sitting()?;
        let (Tokens { seats, watcher }, names) =
            (self.sitting.tokens.clone(), self.played.game().rules().seats());
        let seats =
            seats.into_iter().filter_map(|(seat, token)| Some((Some(names.get(seat)?.clone()), token)));
        let links =
            seats.chain(watcher.map(|token| (None, token))).map(|(seat, token)| Invitation { seat, token });
        Ok(Invitations { address, links: links.collect() })
    }

    /// Refuses a move that was sent twice, or from a stale tab.
    pub fn require_step(&mut self, seat: usize, step: &str) -> Result<(), ApiError> {
        if step == self.step(Some(seat)) {
            return Ok(());
        }
        Err(ApiError::new(StatusCode::CONFLICT, "the game has moved on since this page was drawn"))
    }

    pub fn answer(&mut self, seat: usize, positions: &[usize]) -> Result<Shown, ApiError> {
        if self.is_waiting(Some(seat)) {
            return Err(ApiError::unfit("it is not your turn"));
        } else if self.refusals >= MAX_REFUSALS_IN_A_ROW {
            let reason = "too many answers were refused; restart the server";
            return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, reason));
        }
        let asked_at = self.played.game().present();
        match self.played.answer(seat, positions) {
            Err(Error::Answer(reason)) => {
                self.refusals += usize::from(self.played.game().present() != asked_at);
                Ok(Screen { refusal: Some(reason), ..self.show_next(seat, asked_at) }.into())
            }
            answered => {
                unless_stopped(answered, &self.played)?;
                self.refusals = 0;
                self.sitting.undo.take_if(|request| request.by == seat);
                Ok(self.show_outcome(seat, asked_at))
            }
        }
    }

    pub fn hint(&mut self, seat: usize) -> Result<Screen, ApiError> {
        if self.is_shared() {
            return Err(ApiError::unfit("there are no hints between people"));
        }
        let hint = (!self.is_waiting(Some(seat))).then(|| self.played.hint(seat).ok()).flatten();
        let hint = hint.ok_or_else(|| ApiError::unfit("you have no question to answer"))?;
        Ok(Screen { hint: Some(hint), ..self.screen(Some(seat)) })
    }

    pub fn explain(&mut self, seat: usize, Inquiry { step, subject }: Inquiry) -> Result<Reason, ApiError> {
        self.require_step(seat, &step)?;
        let (game, moment) = (self.played.game(), self.moment_of(Some(seat)));
        let reason = match subject {
            Subject::Card(id) => game.explain_card_at(moment, seat, id),
            Subject::Score(name) => {
                let of = game.rules().seats().iter().position(|seat| *seat == name);
                of.and_then(|of| game.explain_score_at(moment, seat, of))
            }
        };
        reason.map(Reason::from).ok_or_else(|| ApiError::unfit("you can see no such card or seat"))
    }

    /// Runs the clock while some page is in sight, however many are. Gives its milliseconds.
    pub fn tick(&mut self) -> u64 {
        let since = self.last_tick.replace(Instant::now()).map(|last| last.elapsed());
        let game = self.played.game();
        if game.rules().seats().len() == 1 && game.seat_to_answer().is_some() {
            self.sitting.millis +=
                since.filter(|&since| since <= LONGEST_TICK).unwrap_or_default().as_millis() as u64;
            self.try_to_save_sitting();
        }
        self.sitting.millis
    }

    /// The game that follows this one. All at a shared table go on to the same.
    pub fn sequel(
        &mut self,
        seat: usize,
        step: &str,
        is_owner: bool,
        is_restart: bool,
    ) -> Result<Sequel, ApiError> {
        let is_free = is_owner && (is_restart || !self.is_shared());
        if let Some(next) = self.sitting.next.clone().filter(|_| !is_free) {
            return Ok(Sequel::Started(next));
        }
        self.require_step(seat, step)?;
        if !is_free && !self.is_over() {
            return Err(ApiError::unfit("this game is not over yet"));
        }
        let (game, rules) = (self.played.game(), self.played.game().rules());
        Ok(Sequel::Planned(Box::new(Plan {
            game: rules.info().id.clone(),
            options: rules.options().clone(),
            players: self.played.players(),
            // People have seen part of this deal, and will be told its seed.
            seed: (is_restart && !self.is_shared()).then(|| game.seed()),
            tokens: self.sitting.tokens.clone(),
        })))
    }

    /// Gives the game that all go on to: where two asked at once, the first's.
    pub fn lead_to(&mut self, next: String) -> String {
        if self.sitting.tokens.watcher.is_none() {
            return next;
        }
        let first = self.sitting.next.take().filter(|_| self.is_shared() && self.is_over());
        let next = self.sitting.next.insert(first.unwrap_or(next)).clone();
        self.try_to_save_sitting();
        next
    }
}

fn require_a_person(played: &Match) -> Result<(), ApiError> {
    if played.people().is_empty() {
        Err(ApiError::unfit("a game in the browser needs a human"))
    } else {
        Ok(())
    }
}
