//! One game in the browser. All that it sends is made from one seat's view and that seat's log.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::rc::Rc;

use cardwright_engine::internal::{Event, Line, Narrator, Player, Ruleset, Session, Start, choose, stat};
use cardwright_engine::{Error, Fields, Item, Question, ZoneView};
use serde_json::{Value as Json, json};

use super::catalogue::card_json;
use super::refusal::Refusal;
use crate::hints::Hints;
use crate::saved::{self, Saved};

const MAX_LINES_SENT: usize = 400;

pub struct Table {
    pub session: Session,
    pub players: Vec<Player>,
    seat: usize,
    saved: Saved,
    narrator: Narrator,
    lines: Vec<Line>,
    events_told: usize,
    hints: Hints,
}

fn person(players: &[Player]) -> Result<usize, Refusal> {
    match (0..players.len()).filter(|&seat| players[seat] == Player::Human).collect::<Vec<_>>()[..] {
        [seat] => Ok(seat),
        _ => Err(Refusal::unfit("a game in the browser has exactly one human")),
    }
}

impl Table {
    pub fn start(rules: Rc<Ruleset>, players: Vec<Player>, seed: u64) -> Result<Self, Refusal> {
        let (seat, session) = (person(&players)?, Session::start(rules, seed));
        if let Some(fault) = session.fault() {
            return Err(fault.clone().into());
        }
        let saved = Saved::create(&session, Start::new(&session.rules, seed, &players), None, None)?;
        Ok(Self::new(session, players, seat, saved))
    }

    pub fn reopen(path: PathBuf) -> Result<Self, Refusal> {
        let record = saved::read_record(&path)?;
        let players = record.players()?;
        let seat = person(&players)?;
        let (session, None) = record.replay(record.rules()?) else {
            return Err(Refusal::unfit("this game's record does not replay; `cardwright replay` says where"));
        };
        let saved = Saved::reopen(&session, record.start, path, None)?;
        Ok(Self::new(session, players, seat, saved))
    }

    fn new(session: Session, players: Vec<Player>, seat: usize, saved: Saved) -> Self {
        let narrator = Narrator::new(&session.rules, Some(seat.into()));
        let mut table = Self {
            session,
            players,
            seat,
            saved,
            narrator,
            lines: Vec::new(),
            events_told: 0,
            hints: Hints::default(),
        };
        table.narrate();
        table
    }

    pub fn id(&self) -> String {
        self.saved.record.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn was_changed_elsewhere(&self) -> bool {
        self.saved.was_changed_elsewhere()
    }

    fn narrate(&mut self) {
        self.lines.extend(self.narrator.lines(&self.session.events()[self.events_told..]));
        self.events_told = self.session.events().len();
        self.session.take_prints().iter().for_each(crate::output::aside);
        crate::output::faults(self.session.take_warning().as_slice());
    }

    fn is_waiting(&self) -> bool {
        self.session.ask().is_some_and(|ask| ask.seat.index() != self.seat)
    }

    /// Names this moment of the game, so that a move sent twice or from a stale tab can be refused.
    pub fn step(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.lines.iter().for_each(|line| line.text.hash(&mut hasher));
        self.is_waiting().hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    fn give(&mut self, positions: &[usize]) -> Result<Result<(), Error>, Refusal> {
        let answered = self.session.answer(positions);
        self.saved.update(&self.session)?;
        self.narrate();
        if answered.is_ok() {
            self.hints = Hints::default();
        }
        Ok(answered)
    }

    pub fn answer(&mut self, positions: &[usize]) -> Result<Json, Refusal> {
        if self.is_waiting() {
            return Err(Refusal::unfit("it is not your turn"));
        }
        match self.give(positions)? {
            Err(Error::Answer(reason)) => Ok(self.screen_with("refusal", json!(reason))),
            answered => Ok(answered.map(|()| self.screen())?),
        }
    }

    pub fn advance(&mut self) -> Result<Json, Refusal> {
        let told = self.lines.len();
        while self.lines.len() == told
            && let Some(ask) = self.session.ask().filter(|_| self.is_waiting())
        {
            self.give(&choose(&self.session, self.players[ask.seat.index()]).unwrap_or_default())??;
        }
        Ok(self.screen())
    }

    pub fn hint(&mut self) -> Result<Json, Refusal> {
        let question = self
            .session
            .view(self.seat)
            .question
            .ok_or_else(|| Refusal::unfit("you have no question to answer"))?;
        let advice = json!(self.hints.next(&self.session, &question));
        Ok(self.screen_with("hint", advice))
    }

    pub fn undo(&mut self) -> Result<Json, Refusal> {
        self.session = self
            .session
            .undone(&[self.seat.into()])
            .ok_or_else(|| Refusal::unfit("there is nothing to undo"))?;
        self.saved.rewrite(&self.session)?;
        (self.narrator, self.lines, self.events_told) =
            (Narrator::new(&self.session.rules, Some(self.seat.into())), Vec::new(), 0);
        self.hints = Hints::default();
        self.narrate();
        Ok(self.screen())
    }

    fn screen_with(&self, key: &str, value: Json) -> Json {
        let mut screen = self.screen();
        screen[key] = value;
        screen
    }

    pub fn screen(&self) -> Json {
        let (rules, view) = (&*self.session.rules, self.session.view(self.seat));
        let stats =
            |fields: &Fields| fields.iter().filter_map(|(name, value)| stat(name, value)).collect::<Vec<_>>();
        let seats = view.seats.iter().zip(&self.players).map(|(seat, player)| {
            json!({ "name": seat.name, "player": player.to_string(), "score": seat.score, "stats": stats(&seat.values) })
        });
        let is_own_answer = |event: &Event| matches!(event, Event::Choice { seat, .. } if *seat == view.seat);
        json!({
            "id": self.id(),
            "game": { "id": rules.definition.id, "name": rules.definition.name, "about": rules.definition.about, "help": rules.definition.help },
            "seed": self.session.seed,
            "step": self.step(),
            "seat": view.seat,
            "turn": view.turn,
            "on_turn": view.on_turn,
            "seats": seats.collect::<Vec<_>>(),
            "stats": stats(&view.values),
            "zones": view.zones.iter().map(|zone| zone_json(rules, zone)).collect::<Vec<_>>(),
            "question": view.question.as_ref().map(question_json),
            "is_waiting": self.is_waiting(),
            "can_undo": self.session.events().iter().any(is_own_answer),
            "winners": view.winners,
            "fault": self.session.fault(),
            "log": self.lines[self.lines.len().saturating_sub(MAX_LINES_SENT)..],
            "log_length": self.lines.len(),
        })
    }
}

fn zone_json(rules: &Ruleset, zone: &ZoneView) -> Json {
    let kind = rules.definition.zones.iter().find(|kind| kind.name == zone.name);
    json!({
        "name": zone.name,
        "owner": zone.owner,
        "visible": kind.map(|kind| kind.visible),
        "stacked": kind.is_some_and(|kind| kind.stacked),
        "keep_places": kind.is_some_and(|kind| kind.keep_places),
        "cards": zone.cards.iter().map(|card| card.as_ref().map(|card| card_json(rules, card))).collect::<Vec<_>>(),
    })
}

/// The accepted groups stay here: finding one is the game.
fn question_json(question: &Question) -> Json {
    let option = |option: &Item| json!({ "label": option.to_string(), "card": if let Item::Card(card) = option { Some(card.id) } else { None } });
    json!({ "prompt": question.prompt, "min": question.min, "max": question.max, "options": question.options.iter().map(option).collect::<Vec<_>>() })
}
