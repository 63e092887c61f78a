//! Scenarios: a position, some answers, and what should come of them.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::expectation::Position;
use super::given::lay_out;
use super::selector::{Candidate, select};
use super::snapshot::Snapshot;
use super::target::KEYS;
use crate::base::diagnostic::{Diagnostic, Source};
use crate::base::error::Error;
use crate::base::ids::Seat;
use crate::base::limits;
use crate::base::player::PlayerName;
use crate::base::value::{Texts, Value};
use crate::base::wording::series;
use crate::bots::roster::Roster;
use crate::bots::{self, Player};
use crate::content::bundle::{self, Bundle, Role};
use crate::content::node::{self, Data, Node, Reader};
use crate::content::pack::Pack;
use crate::observe::narration::LOG_FORMAT;
use crate::observe::view::Item;
use crate::play::session::{Session, Status};
use crate::rules::Ruleset;
use crate::state::{Phase, State};

pub struct Scenario {
    pub name: String,
    /// How messages name its file.
    pub file: String,
    source: Result<Arc<Source>, Diagnostic>,
    /// The pinned log, if there is a file for one.
    snapshot: Option<Result<Snapshot, Diagnostic>>,
    /// Where the pinned log is or would be, unless the scenario is not on disk.
    pub snapshot_path: Option<PathBuf>,
}

#[derive(Default)]
pub struct Played {
    /// Missing if the game could not be started.
    pub log: Option<String>,
    /// The same in the format of its snapshot, if it has one.
    pub log_as_pinned: Option<String>,
    pub faults: Vec<Diagnostic>,
    pub has_expectations: bool,
    pub events: Vec<crate::observe::event::Event>,
    pub prints: Vec<String>,
}

/// The game's own scenarios, by name.
pub fn find(packs: &[Pack], game: &str) -> Vec<Scenario> {
    let scenario = |(path, layers): (String, Vec<usize>)| {
        let (_, name) = bundle::role_and_name(&path).filter(|(role, _)| *role == Role::Scenario)?;
        let (layer, snapshot) = (*layers.last()?, format!("content/{game}/tests/{name}.snap"));
        let read = |pack: &Pack| {
            pack.read_snapshot(&snapshot).map(|text| Snapshot::parse(&pack.shown(&snapshot), &text?))
        };
        // A later pack may pin its own log for a scenario that it leaves as it is.
        let holder = (layer..packs.len()).rfind(|&later| read(&packs[later]).is_some()).unwrap_or(layer);
        let writable = packs[holder].location(&snapshot);
        Some(Scenario {
            name: name.to_owned(),
            file: packs[layer].shown(&path),
            source: packs[layer].read(&path),
            snapshot: read(&packs[holder]),
            snapshot_path: writable,
        })
    };
    bundle::stack(packs, game, &mut Vec::new()).into_iter().filter_map(scenario).collect()
}

impl Scenario {
    /// `None` too if it cannot be read, which `play` reports.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()?.as_ref().ok()
    }

    pub fn text(&self) -> Option<&str> {
        self.source.as_ref().ok().map(|source| source.text.as_str())
    }

    /// `usual` is the game with no option set, which most scenarios can share.
    pub fn play(&self, usual: &Rc<Ruleset>, roster: &Roster) -> Played {
        let mut played = Played::default();
        match &self.source {
            Ok(source) => {
                let root = node::parse(source, &mut played.faults);
                if let Some(session) = root.and_then(|root| play(&root, usual, roster, &mut played)) {
                    played.log = Some(session.log_in(LOG_FORMAT));
                    played.log_as_pinned =
                        self.snapshot().map(|pinned| session.log_in(pinned.format.unwrap_or(1)));
                }
            }
            Err(fault) => played.faults.push(fault.clone()),
        }
        played.faults.extend(self.snapshot.clone().and_then(Result::err));
        played
    }
}

fn play(root: &Node, usual: &Rc<Ruleset>, roster: &Roster, played: &mut Played) -> Option<Session> {
    let (rules, players) = load(root, usual, roster, &mut played.faults)?;
    let reader = &mut Reader { faults: &mut played.faults, texts: &rules.definition.texts };
    reader.text(root.get("about"));
    let seed = reader.count(root.get("seed"), 0..=(crate::base::chance::SEED_LIMIT - 1) as usize).unwrap_or(0)
        as u64;
    let turns =
        reader.count(root.get("turns"), 0..=limits::TURNS as usize).map_or(u32::MAX, |turns| turns as u32);
    let next = reader.one_of(root.get("next"), "seat", rules.seat_names()).map(Seat::new);
    let answers = reader.list(root.get("answers")).unwrap_or_default();
    let mut state = State::new(&rules, seed);
    state.progress_mut().next_seat = next.unwrap_or_default();
    if let Some(given) = root.get("given") {
        let progress = state.progress_mut();
        (progress.phase, progress.seat) = (Phase::Given, progress.next_seat);
        lay_out(reader, &rules, given, &mut state);
    }
    if !reader.faults.is_empty() {
        return None;
    }
    let mut session = Session::from_state(rules.clone(), seed, state, true, 0);
    let mut answers = answers.iter();
    let mut is_answered = answer_all(&mut session, &players, &mut answers, reader);
    if let Some(seat) = next.filter(|_| matches!(session.status, Status::Paused)) {
        session.hand_turn_to(seat);
    }
    if is_answered {
        session.run_to(turns);
        is_answered = answer_all(&mut session, &players, &mut answers, reader);
    }
    if let Some(fault) = session.log_fault().or(session.fault()) {
        reader.faults.push(fault.clone());
    } else if let Some(unused) = answers.next().filter(|_| is_answered) {
        let reason = if matches!(session.status, Status::Over(_)) {
            "the game was over"
        } else {
            "the last of `turns` had ended"
        };
        reader.faults.push(
            unused
                .place
                .error("this answer was never used")
                .hint(format!("{reason} before a question needed it")),
        );
    }
    if let Some(expect) = root.get("expect").filter(|_| reader.faults.is_empty()) {
        Position { session: &session, reader }.check(expect);
    }
    played.has_expectations = root
        .get("expect")
        .is_some_and(|expect| !matches!(&expect.data, Data::Table(entries) if entries.is_empty()));
    (played.events, played.prints) = (session.events().to_vec(), session.take_prints());
    Some(session)
}

fn load(
    root: &Node,
    usual: &Rc<Ruleset>,
    roster: &Roster,
    faults: &mut Vec<Diagnostic>,
) -> Option<(Rc<Ruleset>, Vec<Player>)> {
    let (definition, texts) = (&usual.definition, Texts::default());
    let reader = &mut Reader { faults, texts: &texts };
    reader.allow_only(root, KEYS);
    let mut settings = usual.settings.clone();
    for entry in reader.entries(root.get("options")) {
        let Some(typed) = reader.scalar(&entry.node).map(|value| texts.show(value)) else { continue };
        match definition
            .options
            .iter()
            .find(|option| option.name == entry.key)
            .map(|option| option.parse(&typed, &definition.texts))
        {
            Some(Ok(_)) => settings.options.push((entry.key.clone(), typed)),
            Some(Err(reason)) => reader.faults.push(entry.node.place.error(reason)),
            None => reader.faults.push(definition.no_such_option(&entry.key).at(entry.place.clone())),
        }
    }
    if let Some(types) = reader.list(root.get("types")) {
        let ids = definition.type_ids();
        settings.only = Some(
            types
                .iter()
                .filter_map(|id| Some(ids[reader.one_of(Some(id), "card type", &ids)?].to_owned()))
                .collect(),
        );
    }
    for name in reader.list(root.get("decks")).unwrap_or_default() {
        let known: Vec<&str> = definition.decks.iter().map(|deck| deck.name.as_str()).collect();
        settings.decks.extend(reader.one_of(Some(name), "deck list", &known).map(|at| known[at].to_owned()));
    }
    let players = read_players(reader, root.get("players"));
    settings.seats = players
        .as_ref()
        .map(Vec::len)
        .or(settings.seats)
        .or((definition.players.len() < definition.seats.len()).then_some(definition.seats.len()));
    if !reader.faults.is_empty() {
        return None;
    }
    let load = |bundle: &Bundle| Ruleset::load(bundle.clone(), settings.clone()).map(Rc::new);
    let seat = |rules: Rc<Ruleset>| {
        let names = players.unwrap_or_else(|| vec![PlayerName::Human; rules.seats]);
        roster.players(&rules, &names).map(|players| (rules, players))
    };
    match if settings == usual.settings { Ok(usual.clone()) } else { load(&usual.bundle) }.and_then(seat) {
        Ok(seated) => Some(seated),
        Err(Error::Content(found)) => {
            reader.faults.extend(found);
            None
        }
        Err(other) => reader
            .reject(root.get("players").or(root.get("decks")).unwrap_or(root).place.error(other.to_string())),
    }
}

/// A list, or one text with commas as on the command line.
fn read_players(reader: &mut Reader, node: Option<&Node>) -> Option<Vec<PlayerName>> {
    let whole = node?;
    let names = match &whole.data {
        Data::Text(text) => text.split(',').map(|name| (name, &whole.place)).collect(),
        _ => reader.texts(node)?,
    };
    names
        .into_iter()
        .map(|(name, place)| name.parse().map_err(|reason| reader.faults.push(place.error(reason))).ok())
        .collect()
}

/// Plays until no question is open or no answer is left. Gives false if an answer did not fit.
fn answer_all(
    session: &mut Session,
    players: &[Player],
    answers: &mut std::slice::Iter<Node>,
    reader: &mut Reader,
) -> bool {
    loop {
        bots::play_on(session, players);
        let Some(question) = session.ask().and_then(|ask| session.view(ask.seat).question) else {
            return true;
        };
        let Some(answer) = answers.next() else { return true };
        let events = session.events().len();
        let fault = match picks(answer, &question.options, session).map(|picks| session.answer(&picks)) {
            // A refused group is logged, and the question stands.
            Ok(Err(Error::Answer(reason))) if session.events().len() == events => {
                answer.place.error(format!("this answer does not fit: {reason}"))
            }
            Ok(Err(Error::Content(mut faults))) if !faults.is_empty() => faults.remove(0),
            Ok(_) => continue,
            Err(fault) => fault,
        };
        let offered: Vec<String> =
            question.options.iter().take(30).map(|option| format!("\"{option}\"")).collect();
        reader.faults.push(fault.note(format!(
            "the question was \"{}\", with {}",
            question.prompt,
            series(&offered, "and")
        )));
        return false;
    }
}

fn picks(answer: &Node, options: &[Item], session: &Session) -> Result<Vec<usize>, Diagnostic> {
    let labels: Vec<String> = options.iter().map(Item::to_string).collect();
    let mut picks = Vec::new();
    for part in
        if let Data::List(parts) = &answer.data { parts.as_slice() } else { std::slice::from_ref(answer) }
    {
        let label = match &part.data {
            Data::Int(position) => {
                let index = usize::try_from(position.saturating_sub(1))
                    .map_err(|_| part.place.error("positions count from 1"))?;
                picks.push(index);
                continue;
            }
            Data::Text(label) => label.clone(),
            Data::Bool(flag) => flag.to_string(),
            Data::Table(_) => {
                picks.push(selected(part, &labels, session)?);
                continue;
            }
            _ => return Err(part.mismatch("a label or a position")),
        };
        let found =
            (0..labels.len()).find(|position| labels[*position] == label && !picks.contains(position));
        picks.push(found.ok_or_else(|| {
            part.place.error(format!("no option is labelled \"{label}\"")).suggest_near(&label, &labels)
        })?);
    }
    Ok(picks)
}

/// The position of the option that a table such as `{ label = "Imp", nth = 2 }` means.
fn selected(table: &Node, labels: &[String], session: &Session) -> Result<usize, Diagnostic> {
    let (rules, mut faults) = (&*session.rules, Vec::new());
    let candidate = |(label, option): (&String, &Value)| {
        let card = match *option {
            Value::Card(card) => Some(card),
            Value::Ability(ability) => Some(ability.card()),
            _ => None,
        };
        Candidate { label: label.clone(), zone: card.map(|card| rules.zone_path(session.now.zone_of(card))) }
    };
    let options = session.ask().into_iter().flat_map(|ask| &ask.options);
    let candidates: Vec<Candidate> = labels.iter().zip(options).map(candidate).collect();
    let found = select(
        &mut Reader { faults: &mut faults, texts: &rules.definition.texts },
        rules,
        table,
        &candidates,
    );
    found.ok_or_else(|| faults.remove(0))
}
