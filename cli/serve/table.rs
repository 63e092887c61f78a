//! One match in the browser. All that it sends is made from one seat's view and that seat's log.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use cardwright_engine::{Error, Item, Match, Question, Rules, Visibility, ZoneView};

use super::error::ApiError;
use super::messages::{self, Card, Choice, Fault, Line, Reason, Screen, Seat, Title, Zone};
use crate::args::Bots;
use crate::failure::unless_stopped;
use crate::output;
use crate::storage::{GameFiles, Lock};

const MAX_LINES_SENT: usize = 400;

/// What is to be explained: a card by its id on the screen, or a seat's score.
#[derive(serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Card(usize),
    Score(String),
}

pub struct Table {
    /// The name of its record, less the ending.
    pub id: String,
    pub played: Match,
    /// The person's.
    seat: usize,
}

impl Table {
    pub fn start(rules: &Rules, players: &[String], seed: u64, bots: &Bots) -> Result<Self, ApiError> {
        let played = Match::start(rules, seed, bots.agents(rules, players)?)?;
        let seat = person(&played)?;
        if let Some(fault) = played.game().fault() {
            return Err(fault.into());
        }
        let mut table =
            Self::new(played, seat, GameFiles::create(&rules.info().id, None, None, Lock::WhileWriting)?);
        table.played.save()?;
        Ok(table)
    }

    /// It writes nothing until a move is made, since a terminal may be playing this game.
    pub fn reopen(path: PathBuf, bots: &Bots) -> Result<Self, ApiError> {
        let (files, players, replay) =
            GameFiles::open(path, Lock::WhileWriting, |record| Ok(record.rules()?))?;
        let agents = bots.agents(replay.game.rules(), &players)?;
        if replay.difference.is_some() {
            return Err(ApiError::unfit(
                "this game's record does not replay; `cardwright replay` says where",
            ));
        }
        let played = Match::resume(replay, agents)?;
        let seat = person(&played)?;
        Ok(Self::new(played, seat, files))
    }

    fn new(mut played: Match, seat: usize, files: GameFiles) -> Self {
        let id = files.record().file_stem().unwrap_or_default().display().to_string();
        played.set_store(files);
        Self { id, played, seat }
    }

    fn is_waiting(&self) -> bool {
        self.played.game().seat_to_answer().is_some_and(|seat| seat != self.seat)
    }

    /// Names this moment of the game, so that a move sent twice or from a stale tab can be refused.
    pub fn step(&mut self) -> String {
        let mut hasher = DefaultHasher::new();
        self.played.log(Some(self.seat)).iter().for_each(|line| line.text.hash(&mut hasher));
        self.is_waiting().hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    pub fn answer(&mut self, positions: &[usize]) -> Result<Screen, ApiError> {
        if self.is_waiting() {
            return Err(ApiError::unfit("it is not your turn"));
        }
        match self.played.answer(self.seat, positions) {
            Err(Error::Answer(reason)) => Ok(Screen { refusal: Some(reason), ..self.screen()? }),
            answered => {
                unless_stopped(answered, &self.played)?;
                self.screen()
            }
        }
    }

    /// Lets the bots move until the person's log has something new.
    pub fn advance(&mut self) -> Result<Screen, ApiError> {
        let told = self.played.log(Some(self.seat)).len();
        while self.is_waiting() && self.played.log(Some(self.seat)).len() == told {
            unless_stopped(self.played.step().map(drop), &self.played)?;
        }
        self.screen()
    }

    pub fn hint(&mut self) -> Result<Screen, ApiError> {
        let hint =
            self.played.hint(self.seat).map_err(|_| ApiError::unfit("you have no question to answer"))?;
        Ok(Screen { hint: Some(hint), ..self.screen()? })
    }

    pub fn explain(&self, subject: Subject) -> Result<Reason, ApiError> {
        let game = self.played.game();
        let reason = match subject {
            Subject::Card(id) => game.explain_card(self.seat, id),
            Subject::Score(name) => game
                .rules()
                .seats()
                .iter()
                .position(|seat| *seat == name)
                .and_then(|of| game.explain_score(self.seat, of)),
        };
        reason.map(Reason::from).ok_or_else(|| ApiError::unfit("you can see no such card or seat"))
    }

    pub fn undo(&mut self) -> Result<Screen, ApiError> {
        if self.played.undo(&[self.seat])? {
            self.screen()
        } else {
            Err(ApiError::unfit("there is nothing to undo"))
        }
    }

    pub fn screen(&mut self) -> Result<Screen, ApiError> {
        self.played.take_prints().iter().for_each(output::aside);
        output::faults(self.played.take_warning().as_slice());
        let (step, log) = (self.step(), self.played.log(Some(self.seat)));
        let (log_length, recent) = (log.len(), &log[log.len().saturating_sub(MAX_LINES_SENT)..]);
        let log = recent.iter().map(|line| Line { kind: line.kind, text: line.text.clone() }).collect();
        let game = self.played.game();
        let view = game.view(self.seat).ok_or_else(|| ApiError::unfit("there is no such seat"))?;
        let seats = view.seats.into_iter().zip(self.played.players());
        Ok(Screen {
            id: self.id.clone(),
            game: Title::of(game.rules().info()),
            seed: game.seed(),
            step,
            seat: view.seat,
            turn: view.turn,
            on_turn: view.on_turn,
            seats: seats
                .map(|(seat, player)| Seat {
                    name: seat.name,
                    player,
                    score: seat.score,
                    stats: seat.values.stats(),
                })
                .collect(),
            stats: view.values.stats(),
            zones: view.zones.into_iter().map(|view| zone(game.rules(), view)).collect(),
            question: view.question.map(question),
            is_waiting: self.is_waiting(),
            can_undo: self.played.can_undo(&[self.seat]),
            winners: view.winners,
            is_draw: view.is_draw,
            fault: game.fault().map(|diagnostic| Fault { diagnostic }),
            log,
            log_length,
            refusal: None,
            hint: None,
        })
    }
}

fn person(played: &Match) -> Result<usize, ApiError> {
    match played.people()[..] {
        [seat] => Ok(seat),
        _ => Err(ApiError::unfit("a game in the browser has exactly one human")),
    }
}

fn zone(rules: &Rules, view: ZoneView) -> Zone {
    let kind = rules.info().zone(&view.name);
    Zone {
        visible: kind.map_or(Visibility::None, |kind| kind.visible),
        stacked: kind.is_some_and(|kind| kind.stacked),
        keep_places: kind.is_some_and(|kind| kind.keep_places),
        cards: view.cards.iter().map(|card| card.as_ref().map(|card| Card::of(rules, card))).collect(),
        name: view.name,
        owner: view.owner,
    }
}

/// The accepted groups stay here: finding one is the game.
fn question(question: Question) -> messages::Question {
    let choice = |option: &Item| Choice {
        label: option.to_string(),
        card: if let Item::Card(card) = option { Some(card.id) } else { None },
    };
    let options = question.options.iter().map(choice).collect();
    messages::Question { prompt: question.prompt, min: question.min, max: question.max, options }
}
