//! Events as lines for people: all of them for the log file, or only what one seat knows.

use indexmap::IndexMap;
use serde::Serialize;

use super::event::{BuffLine, Event, Mention, Shown};
use crate::base::ids::{Seat, SeatSet};
use crate::base::wording::{inert, plural, series};
use crate::observe::view::Item;
use crate::rules::Ruleset;

/// Longer lists of new cards are given as a count.
const MAX_LISTED: usize = 40;

/// Names the wording here. To change a line, raise this and keep the old wording for the snapshots that name it.
pub const LOG_FORMAT: u32 = 1;

/// What a line of a log tells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LineKind {
    /// The start of setup or of a turn.
    Heading,
    /// A play, or what happens before the first of a turn.
    Action,
    /// What follows a play.
    Detail,
    /// The scores after a turn.
    Scores,
    /// The cards in one zone after a turn.
    Zone,
    /// The end of the game.
    Result,
}

/// One line of a log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// What it tells.
    pub kind: LineKind,
    /// It has no control characters, but must be escaped for a page.
    pub text: String,
    /// For a zone's line, the seat whose zone it is, unless it is shared.
    pub owner: Option<String>,
}

impl Line {
    /// What goes before it in a log file.
    pub fn indent(&self) -> &'static str {
        match self.kind {
            LineKind::Heading | LineKind::Result => "",
            LineKind::Action | LineKind::Scores | LineKind::Zone => "  ",
            LineKind::Detail => "    ",
        }
    }
}

#[derive(Clone, Default)]
pub struct Narrator {
    /// The seat that reads, by number and name; `None` reads everything.
    reader: Option<(Seat, String)>,
    /// The zones that are left out of each turn's summary.
    unlogged: Vec<String>,
    /// The hands of others, whose order the reader cannot follow.
    blurred: Vec<String>,
    scores: IndexMap<String, i64>,
    has_begun: bool,
    /// Whether somebody has acted in this turn, so that what follows is its detail.
    has_action: bool,
    lines: Vec<Line>,
}

/// A whole log, as its file has it.
pub fn transcript(rules: &Ruleset, events: &[Event]) -> String {
    Narrator::new(rules, None).text(events)
}

impl Narrator {
    pub fn new(rules: &Ruleset, reader: Option<Seat>) -> Self {
        let unlogged =
            rules.zone_ids().filter(|&zone| !rules.zone_kind(zone).logged).map(|zone| rules.zone_path(zone));
        let blurred =
            rules.zone_ids().filter(|&zone| reader.is_some_and(|seat| rules.is_anothers_hand(zone, seat)));
        Self {
            reader: reader.map(|seat| (seat, rules.seat_name(seat).to_owned())),
            unlogged: unlogged.collect(),
            blurred: blurred.map(|zone| rules.zone_path(zone)).collect(),
            ..Self::default()
        }
    }

    pub fn text(&mut self, events: &[Event]) -> String {
        let mut is_at_top = !self.has_begun;
        let line = |line: Line| {
            let starts_paragraph = matches!(line.kind, LineKind::Heading | LineKind::Result);
            let gap = if !std::mem::take(&mut is_at_top) && starts_paragraph { "\n" } else { "" };
            format!("{gap}{}{}\n", line.indent(), line.text)
        };
        self.lines(events).into_iter().map(line).collect()
    }

    /// The lines for the next events of the game.
    pub fn lines(&mut self, events: &[Event]) -> Vec<Line> {
        // Even a line that is left out would part two moves that are otherwise told as one.
        let is_told = |event: &&Event| {
            self.reader.as_ref().is_none_or(|(seat, _)| !event.hidden_from().contains(*seat))
        };
        let told: Option<Vec<Event>> = (!events.iter().all(|event| is_told(&event)))
            .then(|| events.iter().filter(is_told).cloned().collect());
        let mut events = told.as_deref().unwrap_or(events);
        if !events.is_empty() && !std::mem::replace(&mut self.has_begun, true) {
            self.say(LineKind::Heading, "Setup".to_owned());
        }
        while !events.is_empty() {
            events = &events[self.tell(events)..];
        }
        std::mem::take(&mut self.lines)
    }

    fn say(&mut self, kind: LineKind, text: String) {
        self.lines.push(Line { kind, text: inert(&text).into_owned(), owner: None });
    }

    fn detail(&mut self, text: String) {
        self.say(if self.has_action { LineKind::Detail } else { LineKind::Action }, text);
    }

    fn knows(&self, known_by: SeatSet) -> bool {
        self.reader.as_ref().is_none_or(|(seat, _)| known_by.contains(*seat))
    }

    fn hears(&self, seat: &str) -> bool {
        self.reader.as_ref().is_none_or(|(_, name)| name == seat)
    }

    fn name<'a>(&self, shown: &'a Shown) -> &'a str {
        if self.knows(shown.known_by) { &shown.card.label } else { "a card" }
    }

    fn names<'a>(&self, cards: impl IntoIterator<Item = &'a Shown>) -> String {
        let (known, hidden): (Vec<&Shown>, Vec<&Shown>) =
            cards.into_iter().partition(|shown| self.knows(shown.known_by));
        let labels = known.iter().map(|shown| match shown.card.count {
            Some(count) if count > 1 => format!("{} ×{count}", shown.card.label),
            _ => shown.card.label.clone(),
        });
        labels
            .chain((!hidden.is_empty()).then(|| plural(hidden.len(), "hidden card")))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn value(&self, mention: &Mention) -> String {
        match &mention.item {
            Item::Card(_) if !self.knows(mention.known_by) => "a card".to_owned(),
            Item::List(items) if !self.knows(mention.known_by) => plural(items.len(), "item"),
            Item::Text(text) if text.is_empty() => "none".to_owned(),
            item => item.to_string(),
        }
    }

    /// Tells the first event, with any that belong in the same line. Gives how many it told.
    fn tell(&mut self, events: &[Event]) -> usize {
        match &events[0] {
            Event::Choice { seat, prompt, picked, .. } if self.hears(seat) => {
                return self.tell_choice(seat, prompt, picked, &events[1..]) + 1;
            }
            Event::Move { .. } => {
                let (cards, route) = same_moves(events);
                self.detail(format!("{route}: {}", self.names(cards.iter().copied())));
                return cards.len();
            }
            Event::Turn { turn, seat } => {
                self.has_action = false;
                self.say(LineKind::Heading, format!("Turn {turn}: {seat}"));
            }
            Event::Refused { seat, picked, reason, .. } if self.hears(seat) => {
                self.detail(format!("{seat} offers {}: {reason}", labels(picked)));
            }
            Event::Play { seat, card, target, .. } => {
                self.has_action = true;
                let target = target.as_ref().filter(|_| self.knows(card.known_by));
                let on = target.map(|target| format!(" on {}", self.value(target))).unwrap_or_default();
                self.say(LineKind::Action, format!("{seat} plays {}{on}", self.name(card)));
            }
            Event::Use { seat, card, ability } => {
                self.has_action = true;
                let what = if self.knows(card.known_by) { format!(": {ability}") } else { String::new() };
                self.say(LineKind::Action, format!("{seat} uses {}{what}", self.name(card)));
            }
            Event::Buff(line) => self.tell_buff(line, false),
            Event::Expire(line) => self.tell_buff(line, true),
            Event::Silence { card } if self.knows(card.known_by) => {
                self.detail(format!("{} is silenced", self.name(card)))
            }
            Event::Flip { card, face_up } => self.detail(format!(
                "{} is turned face {}",
                self.name(card),
                if *face_up { "up" } else { "down" }
            )),
            Event::Create { zone, cards } => {
                let listed =
                    if cards.len() > MAX_LISTED { plural(cards.len(), "card") } else { self.names(cards) };
                self.detail(format!("{} gets {listed}", place(zone)));
            }
            Event::Transform { card, into } if self.knows(into.known_by) => {
                self.detail(format!("{} becomes {}", self.name(card), self.name(into)))
            }
            Event::Destroy { card, from } => {
                self.detail(format!("{} is destroyed, from {}", self.name(card), place(from)))
            }
            Event::Reset { card } if self.knows(card.known_by) => {
                self.detail(format!("{} is reset", self.name(card)))
            }
            Event::Change { card, seat, name, from, to, .. }
                if card.as_ref().is_none_or(|card| self.knows(card.known_by)) =>
            {
                let holder = card
                    .as_ref()
                    .map(|card| self.name(card))
                    .or(seat.as_deref())
                    .map(|holder| format!("{holder}: "));
                self.detail(format!(
                    "{}{name} {} → {}",
                    holder.unwrap_or_default(),
                    self.value(from),
                    self.value(to)
                ));
            }
            Event::Shuffle { zone } => self.detail(format!("{} is shuffled", place(zone))),
            Event::Reveal { seat, cards } if self.hears(seat) => {
                self.detail(format!("{seat} is shown {}", self.names(cards)))
            }
            Event::Cancel { what, card, by }
                if card.as_ref().is_none_or(|card| self.knows(card.known_by)) =>
            {
                let of = card.as_ref().map(|card| format!(" of {}", self.name(card))).unwrap_or_default();
                let by = by
                    .as_ref()
                    .filter(|by| self.knows(by.known_by))
                    .map(|by| format!(" by {}", self.name(by)))
                    .unwrap_or_default();
                self.detail(format!("the {what}{of} is cancelled{by}"));
            }
            Event::Note { text } => self.detail(text.clone()),
            Event::State { scores, zones, .. } => self.tell_state(scores, zones),
            Event::End { scores, winners, team } => {
                self.say(LineKind::Result, format!("Game over: {}", outcome(scores, winners, *team)))
            }
            _ => {}
        }
        1
    }

    fn tell_buff(&mut self, line: &BuffLine, has_ended: bool) {
        if line.card.as_ref().is_some_and(|card| !self.knows(card.known_by)) {
            return;
        }
        let holder =
            line.card.as_ref().map(|card| self.name(card)).or(line.seat.as_deref()).unwrap_or_default();
        let change = match &line.amount {
            Item::Int(amount) => format!("{} {amount:+}", line.name),
            other => format!("{} {other}", line.name),
        };
        let source = line.source.as_ref().map(|source| self.name(source));
        let term = match (line.lasts.as_str(), source) {
            _ if has_ended => " ends".to_owned(),
            ("turn", _) => " this turn".to_owned(),
            ("source", Some(source)) => format!(" while {source} stays"),
            _ => String::new(),
        };
        self.detail(format!("{holder}: {change}{term}"));
    }

    /// Gives how many of the `following` events it told too.
    fn tell_choice(&mut self, seat: &str, prompt: &str, picked: &[Item], following: &[Event]) -> usize {
        let is_picked = |shown: &Shown| {
            picked.iter().any(|item| matches!(item, Item::Card(card) if card.id == shown.card.id))
        };
        // The line for a play says which card was picked. Its cost may be paid in between.
        let next = following.iter().find(|event| !matches!(event, Event::Change { .. }));
        if matches!(next, Some(Event::Play { seat: player, card, .. }) if player == seat && picked.len() == 1 && is_picked(card))
            || matches!((next, picked), (Some(Event::Use { ability, .. }), [Item::Text(label)]) if label.ends_with(ability))
        {
            self.has_action = false;
            return 0;
        }
        let (moved, route) = same_moves(following);
        if !picked.is_empty() && moved.len() == picked.len() && moved.iter().all(|shown| is_picked(shown)) {
            self.detail(format!("{seat} picks {} ({route})", labels(picked)));
            return moved.len();
        }
        self.detail(format!(
            "{seat} picks {} ({prompt})",
            if picked.is_empty() { "nothing".to_owned() } else { labels(picked) }
        ));
        0
    }

    fn tell_state(&mut self, scores: &IndexMap<String, i64>, zones: &IndexMap<String, Vec<Shown>>) {
        let score = |(seat, &score): (&String, &i64)| match self.scores.get(seat) {
            Some(&before) if before != score => {
                format!("{seat} {score} ({:+})", i128::from(score) - i128::from(before))
            }
            _ => format!("{seat} {score}"),
        };
        self.say(
            LineKind::Scores,
            format!("scores: {}", scores.iter().map(score).collect::<Vec<_>>().join(", ")),
        );
        self.scores.clone_from(scores);
        for (zone, cards) in zones {
            if !self.unlogged.contains(zone) {
                let mut cards = Vec::from_iter(cards);
                if self.blurred.contains(zone) {
                    cards.sort_by_key(|shown| &shown.card.label);
                }
                let listed = if cards.is_empty() { "empty".to_owned() } else { self.names(cards) };
                let text = inert(&format!("{}: {listed}", place(zone))).into_owned();
                let owner = zone.split_once('.').map(|(owner, _)| owner.to_owned());
                self.lines.push(Line { kind: LineKind::Zone, text, owner });
            }
        }
    }
}

/// The cards of the leading moves that all take one route, and that route.
fn same_moves(events: &[Event]) -> (Vec<&Shown>, String) {
    let Some(Event::Move { from: source, to: target, .. }) = events.first() else {
        return Default::default();
    };
    let cards = events.iter().map_while(|event| match event {
        Event::Move { card, from, to } if from == source && to == target => Some(card),
        _ => None,
    });
    (cards.collect(), format!("{} → {}", place(source), place(target)))
}

fn place(zone: &str) -> String {
    zone.replace('.', "'s ")
}

fn labels(items: &[Item]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// "rival wins (player 3, rival 9)".
fn outcome(scores: &IndexMap<String, i64>, winners: &[String], is_team: bool) -> String {
    let listed = scores.iter().map(|(seat, score)| format!("{seat} {score}")).collect::<Vec<_>>().join(", ");
    match (scores.first(), winners) {
        (Some((seat, score)), [_]) if scores.len() == 1 => format!("{seat} scores {score}"),
        (_, [winner]) => format!("{winner} wins ({listed})"),
        (_, []) => format!("nobody wins ({listed})"),
        _ if is_team => format!("{} win ({listed})", series(winners, "and")),
        _ => format!("a draw between {} ({listed})", series(winners, "and")),
    }
}
