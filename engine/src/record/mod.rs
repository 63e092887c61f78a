//! A record: JSON Lines that carry a game's own files, so that it opens whatever happens to the content.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, Place, Source};
use crate::base::error::Error;
use crate::base::player::Player;
use crate::base::wording::inert;
use crate::content::bundle::Bundle;
use crate::observe::event::Event;
use crate::observe::view::Item;
use crate::play::session::{Session, plain_item};
use crate::rules::{Ruleset, Settings};

pub const FORMAT: u64 = 1;

/// The first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename = "start")]
pub struct Start {
    pub format: u64,
    pub game: String,
    pub seed: u64,
    pub options: IndexMap<String, Item>,
    pub seats: Vec<String>,
    pub players: Vec<String>,
    /// The options that were set, where the others took the game's defaults.
    #[serde(default)]
    pub set: Option<Vec<String>>,
    #[serde(default)]
    pub without: Vec<String>,
    /// For files of a later pack, `File::layers`, on which overriding depends.
    #[serde(default)]
    pub layers: BTreeMap<String, (usize, usize)>,
    pub files: BTreeMap<String, String>,
}

pub struct Record {
    pub name: String,
    pub start: Start,
    /// Each with its line in the file.
    events: Vec<(usize, serde_json::Value)>,
    /// Whether a last line that was cut short has been left out.
    pub was_cut: bool,
}

/// The first event at which a replay and its record part.
pub struct Divergence {
    pub line: usize,
    /// The number of the event, from 0.
    pub index: usize,
    pub stored: String,
    pub replayed: Option<String>,
}

impl Start {
    pub fn new(rules: &Ruleset, seed: u64, players: &[Player]) -> Self {
        let (bundle, options) = (&rules.bundle, rules.definition.options.iter().zip(&rules.options));
        let layers = bundle.files.iter().map(|(path, file)| (path.clone(), file.layers));
        Self {
            format: FORMAT,
            game: bundle.game.clone(),
            seed,
            options: options
                .map(|(option, &value)| (option.name.clone(), plain_item(rules, value)))
                .collect(),
            seats: rules.seat_names().to_vec(),
            players: players.iter().map(Player::to_string).collect(),
            set: Some(rules.settings.options.iter().map(|(name, _)| name.clone()).collect()),
            without: rules.settings.without.clone(),
            layers: layers.filter(|(_, layers)| *layers != (0, 0)).collect(),
            files: bundle.texts(),
        }
    }

    pub fn settings(&self) -> Settings {
        let set =
            self.options.iter().filter(|(name, _)| self.set.as_ref().is_none_or(|set| set.contains(name)));
        let options = set.map(|(name, value)| (name.clone(), value.to_string())).collect();
        Settings {
            options,
            without: self.without.clone(),
            seats: Some(self.seats.len()),
            ..Settings::default()
        }
    }

    /// The top of the text log.
    pub fn heading(&self) -> String {
        let seats: Vec<String> =
            self.seats.iter().zip(&self.players).map(|(seat, player)| format!("{seat} ({player})")).collect();
        let options: Vec<String> =
            self.options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let lines = [
            format!("{}, seed {}", self.game, self.seed),
            format!("seats: {}", seats.join(", ")),
            format!("options: {}", options.join(", ")),
        ];
        lines[..if options.is_empty() { 2 } else { 3 }]
            .iter()
            .map(|line| format!("{}\n", inert(line)))
            .collect::<String>()
            + "\n"
    }
}

fn fault_at(name: &str, line: usize, text: &str, message: String) -> Diagnostic {
    let excerpt = "\n".repeat(line - 1) + &text[..text.floor_char_boundary(80)];
    let span = line - 1..excerpt.len();
    Place::new(&Arc::new(Source { name: name.to_owned(), text: excerpt }), span).error(message)
}

impl Record {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = String::from_utf8_lossy(bytes);
        let lines = text.trim_start_matches('\u{feff}').lines().enumerate();
        let mut lines = lines
            .map(|(index, line)| (index + 1, line))
            .filter(|(_, line)| !line.trim().is_empty())
            .peekable();
        let (number, first) = lines.next().ok_or_else(|| Place::file(name).error("this record is empty"))?;
        let not_a_record = |error: serde_json::Error| {
            let fault = fault_at(name, number, first, format!("this is not the start of a record: {error}"));
            fault.hint("a record is the `.jsonl` file that `play` writes beside the text log")
        };
        let start: serde_json::Value = serde_json::from_str(first).map_err(not_a_record)?;
        if let Some(format) = start["format"].as_u64().filter(|&format| format != FORMAT) {
            let fault = fault_at(
                name,
                number,
                first,
                format!("this record has format {format}, and this version reads format {FORMAT}"),
            );
            return Err(fault.hint("a newer cardwright wrote it"));
        }
        let start: Start = serde_json::from_value(start).map_err(not_a_record)?;
        if start.players.len() != start.seats.len() {
            return Err(fault_at(
                name,
                number,
                first,
                "this record does not have one player for each seat".to_owned(),
            ));
        }
        let mut record = Self { name: name.to_owned(), start, events: Vec::new(), was_cut: false };
        while let Some((number, line)) = lines.next() {
            match serde_json::from_str(line) {
                Ok(event) => record.events.push((number, event)),
                Err(_) if lines.peek().is_none() => record.was_cut = true,
                Err(error) => {
                    return Err(fault_at(
                        name,
                        number,
                        line,
                        format!("this line of the record is damaged: {error}"),
                    ));
                }
            }
        }
        Ok(record)
    }

    pub fn is_finished(&self) -> bool {
        self.events.last().is_some_and(|(_, event)| event["event"] == "end")
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// The stored events that can be read as such.
    pub fn events(&self) -> Vec<Event> {
        self.events.iter().filter_map(|(_, event)| Event::deserialize(event).ok()).collect()
    }

    pub fn players(&self) -> Result<Vec<Player>, Diagnostic> {
        self.start
            .players
            .iter()
            .map(|player| player.parse().map_err(|reason| Place::file(&self.name).error(reason)))
            .collect()
    }

    /// The game as it was when the record was made.
    pub fn rules(&self) -> Result<Rc<Ruleset>, Error> {
        let bundle = Bundle::stored(&self.start.game, &self.start.files, &self.start.layers);
        bundle.and_then(|bundle| Ruleset::load(bundle, self.start.settings())).map(Rc::new).map_err(|error| {
            match error {
                Error::Content(faults) => Error::Content(
                    faults
                        .into_iter()
                        .map(|fault| fault.note(format!("this is the copy inside {}", self.name)))
                        .collect(),
                ),
                other => {
                    Place::file(&self.name).error(format!("this record cannot be loaded: {other}")).into()
                }
            }
        })
    }

    /// Gives the stored answers to a new game, and compares every event. Where an unfinished
    /// record stops short of the next question, the game has more events, which is no difference.
    pub fn replay(&self, rules: Rc<Ruleset>) -> (Session, Option<Divergence>) {
        let mut session = Session::start(rules, self.start.seed);
        for (index, (line, stored)) in self.events.iter().enumerate() {
            if index == session.events().len()
                && let Some(picks) = Event::deserialize(stored).ok().as_ref().and_then(Event::answer)
            {
                // An answer that does not fit leaves no event, which is found next.
                let _refused = session.answer(&picks);
            }
            let replayed = session.events().get(index);
            if replayed.and_then(|event| serde_json::to_value(event).ok()).as_ref() != Some(stored) {
                let divergence = Divergence {
                    line: *line,
                    index,
                    stored: stored.to_string(),
                    replayed: replayed.map(Event::to_json),
                };
                return (session, Some(divergence));
            }
        }
        session.take_prints();
        (session, None)
    }

    /// The game under other rules, if every stored answer still fits and picks the same. What came
    /// after the last answer may differ, as it does when the script that failed there is mended.
    pub fn carry_over(&self, rules: Rc<Ruleset>) -> Option<Session> {
        let (session, divergence) = self.replay(rules);
        let is_answer = |(_, event): &(usize, serde_json::Value)| {
            event["event"] == "choice" || event["event"] == "refused"
        };
        divergence
            .is_none_or(|divergence| !self.events[divergence.index..].iter().any(is_answer))
            .then_some(session)
    }
}
