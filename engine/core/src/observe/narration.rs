//! Events as lines for people, one by one, as the log file has them. A story joins and orders these further.

use indexmap::IndexMap;
use serde::Serialize;

use super::event::{BuffLine, Event, Mention, Shown};
use super::names::Names;
use super::view::Item;
use crate::base::ids::{Seat, SeatSet};
use crate::base::wording::{plural, sanitize, series};
use crate::content::phrase::second_person;
use crate::rules::Ruleset;

/// Longer lists of new cards are given as a count.
pub(super) const MAX_LISTED: usize = 40;

/// Names the wording of new snapshots: 1 has a line for each event, and 2 is the story. To change a line, raise this
/// and have `record::migrate` reword the snapshots that name the old one.
pub const LOG_FORMAT: u32 = 2;

/// What a line of a log tells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LineKind {
    /// The start of setup or of a turn.
    Heading,
    /// What a seat or the rules do.
    Action,
    /// What the card of the last action does.
    Detail,
    /// The scores after a turn.
    Scores,
    /// The cards in one zone after a turn.
    Zone,
    /// An undo that went back past cards that were newly seen.
    Undo,
    /// Why the game is over.
    Ending,
    /// Who won.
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
    /// Whether it tells of something that a short account leaves out: a shuffle, a reset, a deal, a draw or a buff's end.
    pub is_routine: bool,
    /// Whether it tells what a seat did, and not what came of that.
    pub is_move: bool,
}

impl Line {
    /// What goes before it in a log file.
    pub fn indent(&self) -> &'static str {
        match self.kind {
            LineKind::Heading | LineKind::Result => "",
            LineKind::Detail => "    ",
            _ => "  ",
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reader {
    /// Hidden cards too.
    #[default]
    All,
    Seat(Seat),
    /// A watcher, who sees what lies face up.
    Public,
}

impl Reader {
    pub fn seat(self) -> Option<Seat> {
        if let Self::Seat(seat) = self { Some(seat) } else { None }
    }
}

#[derive(Clone, Default)]
pub struct Narrator {
    reader: Reader,
    /// The reader's, if it has a seat.
    seat_name: Option<String>,
    pub(super) names: Names,
    everyone: SeatSet,
    /// The zones that are left out of each turn's summary.
    unlogged: Vec<String>,
    /// The hands of others, whose order the reader cannot follow.
    blurred: Vec<String>,
    scores: IndexMap<String, i64>,
    has_begun: bool,
    /// Whether somebody has acted in this turn, so that what follows is its detail.
    has_action: bool,
    pub(super) lines: Vec<Line>,
}

/// A whole log, as its file has it.
pub fn transcript(rules: &Ruleset, events: &[Event]) -> String {
    Narrator::new(rules, None).text(events)
}

/// Lines as a file has them, with a gap before each heading that is not at the top.
pub fn written(lines: Vec<Line>, mut is_at_top: bool) -> String {
    let line = |line: Line| {
        let starts_paragraph = matches!(line.kind, LineKind::Heading | LineKind::Result);
        let gap = if !std::mem::take(&mut is_at_top) && starts_paragraph { "\n" } else { "" };
        format!("{gap}{}{}\n", line.indent(), line.text)
    };
    lines.into_iter().map(line).collect()
}

/// "Bolt on Ox" for a card's play, and "Keg (dies) on rival" for any other effect.
pub fn effect_label(card: &str, name: &str, target: Option<String>) -> String {
    let name = if name == "play" { String::new() } else { format!(" ({})", name.replace('_', " ")) };
    format!("{card}{name}{}", target.map(|target| format!(" on {target}")).unwrap_or_default())
}
impl Narrator {
    pub fn new(rules: &Ruleset, seat: Option<Seat>) -> Self {
        Self::for_story(rules, seat.map_or(Reader::All, Reader::Seat))
    }

    pub fn for_story(rules: &Ruleset, reader: Reader) -> Self {
        let unlogged =
            rules.zone_ids().filter(|&zone| !rules.zone_kind(zone).logged).map(|zone| rules.zone_path(zone));
        let blurred = rules
            .zone_ids()
            .filter(|&zone| reader.seat().is_some_and(|seat| rules.is_anothers_hand(zone, seat)));
        Self {
            reader,
            seat_name: reader.seat().map(|seat| rules.seat_name(seat).to_owned()),
            everyone: rules.everyone,
            unlogged: unlogged.collect(),
            blurred: blurred.map(|zone| rules.zone_path(zone)).collect(),
            ..Self::default()
        }
    }

    pub fn text(&mut self, events: &[Event]) -> String {
        let is_at_top = !self.has_begun;
        written(self.lines(events), is_at_top)
    }

    /// The lines for the next events of the game.
    pub fn lines(&mut self, events: &[Event]) -> Vec<Line> {
        // Even a line that is left out would part two moves that are otherwise told as one.
        let told: Vec<&Event> = events.iter().filter(|event| !self.is_hidden(event)).collect();
        let mut events = told.as_slice();
        if !events.is_empty() {
            self.begin();
        }
        while !events.is_empty() {
            events = &events[self.tell(events)..];
        }
        std::mem::take(&mut self.lines)
    }

    pub(super) fn begin(&mut self) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.say(LineKind::Heading, "Setup".to_owned());
        }
    }

    pub(super) fn begin_turn(&mut self, heading: String) {
        self.has_action = false;
        self.say(LineKind::Heading, heading);
    }

    /// Whether the reader must not learn that it happened at all.
    fn is_hidden(&self, event: &Event) -> bool {
        match self.reader {
            Reader::All => false,
            Reader::Seat(seat) => event.hidden_from().contains(seat),
            Reader::Public => !event.hidden_from().is_empty(),
        }
    }

    /// Whether the reader learns anything of it.
    pub fn is_told(&self, event: &Event) -> bool {
        let is_seen = match event {
            Event::Choice { seat, .. } | Event::Refused { seat, .. } | Event::Reveal { seat, .. } => {
                self.hears(seat)
            }
            Event::Silence { card } | Event::Reset { card } | Event::Transform { into: card, .. } => {
                self.knows(card)
            }
            Event::Change { card, .. }
            | Event::Cancel { card, .. }
            | Event::Buff(BuffLine { card, .. })
            | Event::Expire(BuffLine { card, .. }) => card.as_ref().is_none_or(|card| self.knows(card)),
            _ => true,
        };
        is_seen && !self.is_hidden(event)
    }

    pub(super) fn say(&mut self, kind: LineKind, text: String) {
        self.lines.push(Line {
            kind,
            text: sanitize(&text).into_owned(),
            owner: None,
            is_routine: false,
            is_move: false,
        });
    }

    pub(super) fn mark_routine(&mut self, is_routine: bool) {
        self.lines.last_mut().into_iter().for_each(|line| line.is_routine = is_routine);
    }

    fn detail(&mut self, text: String) {
        self.say(if self.has_action { LineKind::Detail } else { LineKind::Action }, text);
    }

    fn sees(&self, known_by: SeatSet, is_public: bool) -> bool {
        match self.reader {
            Reader::All => true,
            Reader::Seat(seat) => known_by.contains(seat),
            Reader::Public => is_public && known_by == self.everyone,
        }
    }

    pub(super) fn knows(&self, shown: &Shown) -> bool {
        self.sees(shown.known_by, shown.is_public)
    }

    pub(super) fn hears(&self, seat: &str) -> bool {
        self.reader == Reader::All || self.seat_name.as_deref() == Some(seat)
    }

    pub(super) fn name<'a>(&self, shown: &'a Shown) -> &'a str {
        if self.knows(shown) { &shown.card.label } else { "a card" }
    }

    /// "rival plays", or "you play".
    pub(super) fn does(&self, seat: &str, verb: &str) -> String {
        match self.names.seat(seat) {
            "you" => format!("you {}", second_person(verb)),
            name => format!("{name} {verb}"),
        }
    }

    pub(super) fn names<'a>(&self, cards: impl IntoIterator<Item = &'a Shown>) -> String {
        let (known, hidden): (Vec<&Shown>, Vec<&Shown>) =
            cards.into_iter().partition(|shown| self.knows(shown));
        let labels = known.iter().map(|shown| match shown.card.count {
            Some(count) if count > 1 => format!("{} ×{count}", shown.card.label),
            _ => shown.card.label.clone(),
        });
        labels
            .chain((!hidden.is_empty()).then(|| plural(hidden.len(), "hidden card")))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(super) fn value(&self, mention: &Mention) -> String {
        let is_known = self.sees(mention.known_by, mention.is_public);
        match &mention.item {
            Item::Card(_) if !is_known => "a card".to_owned(),
            Item::List(items) if !is_known => plural(items.len(), "item"),
            Item::Text(text) if text.is_empty() => "none".to_owned(),
            item => self.label(item),
        }
    }

    fn label(&self, item: &Item) -> String {
        if let Item::Text(text) = item { self.names.in_text(text) } else { item.to_string() }
    }

    pub(super) fn labels(&self, items: &[Item]) -> String {
        items.iter().map(|item| self.label(item)).collect::<Vec<_>>().join(", ")
    }

    /// The card or the seat whose value it is. Empty for the game's.
    pub(super) fn holder<'a>(&'a self, card: Option<&'a Shown>, seat: Option<&'a str>) -> &'a str {
        card.map(|card| self.name(card)).or(seat.map(|seat| self.names.seat(seat))).unwrap_or_default()
    }

    /// Tells the first event, with any that belong in the same line. Gives how many it told.
    pub(super) fn tell(&mut self, events: &[&Event]) -> usize {
        match events[0] {
            event if !self.is_told(event) => {}
            Event::Choice { seat, prompt, picked, .. } => {
                return self.tell_choice(seat, prompt, picked, &events[1..]) + 1;
            }
            Event::Move { .. } => {
                let (cards, route) = self.same_moves(events);
                self.detail(format!("{route}: {}", self.names(cards.iter().copied())));
                return cards.len();
            }
            Event::Turn { turn, seat } => self.begin_turn(format!("Turn {turn}: {}", self.names.seat(seat))),
            Event::Refused { seat, picked, reason, .. } => {
                self.detail(format!("{} {}: {reason}", self.does(seat, "offers"), self.labels(picked)));
            }
            Event::Play { seat, card, target, .. } => {
                self.has_action = true;
                let target = target.as_ref().filter(|_| self.knows(card));
                let on = target.map(|target| format!(" on {}", self.value(target))).unwrap_or_default();
                self.say(LineKind::Action, format!("{} {}{on}", self.does(seat, "plays"), self.name(card)));
            }
            Event::Use { seat, card, ability } => {
                self.has_action = true;
                let what = if self.knows(card) { format!(": {ability}") } else { String::new() };
                self.say(LineKind::Action, format!("{} {}{what}", self.does(seat, "uses"), self.name(card)));
            }
            Event::Defer { seat, card, name, target } => {
                self.has_action = true;
                let label =
                    effect_label(self.name(card), name, target.as_ref().map(|target| self.value(target)));
                self.say(LineKind::Action, format!("{} {label}", self.does(seat, "announces")));
            }
            Event::Aim { card, name, target } => {
                let label = effect_label(self.name(card), name, None);
                self.detail(match target.item {
                    Item::None => format!("{label} loses its target"),
                    _ => format!("{label} is aimed at {}", self.value(target)),
                });
            }
            Event::Buff(line) => self.tell_buff(line, false),
            Event::Expire(line) => self.tell_buff(line, true),
            Event::Silence { card } => self.detail(format!("{} is silenced", self.name(card))),
            Event::Flip { card, face_up } => self.detail(format!(
                "{} is turned face {}",
                self.name(card),
                if *face_up { "up" } else { "down" }
            )),
            Event::Create { zone, cards } => {
                let listed =
                    if cards.len() > MAX_LISTED { plural(cards.len(), "card") } else { self.names(cards) };
                self.detail(format!("{} gets {listed}", self.names.of(zone)));
            }
            Event::Transform { card, into } => {
                self.detail(format!("{} becomes {}", self.name(card), self.name(into)))
            }
            Event::Destroy { card, from } => {
                self.detail(format!("{} is destroyed, from {}", self.name(card), self.names.of(from)))
            }
            Event::Reset { card } => self.detail(format!("{} is reset", self.name(card))),
            Event::Change { card, seat, name, from, to, .. } => {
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
            Event::Shuffle { zone } => {
                self.detail(format!("{} is shuffled", self.names.of(zone)));
                self.mark_routine(true);
            }
            Event::Reveal { seat, cards } => {
                self.detail(format!("{} shown {}", self.does(seat, "is"), self.names(cards)))
            }
            Event::Cancel { what, card, by } => {
                let of = card.as_ref().map(|card| format!(" of {}", self.name(card))).unwrap_or_default();
                let by = by
                    .as_ref()
                    .filter(|by| self.knows(by))
                    .map(|by| format!(" by {}", self.name(by)))
                    .unwrap_or_default();
                self.detail(format!("the {what}{of} is cancelled{by}"));
            }
            Event::Note { text } => self.detail(text.clone()),
            Event::State { scores, zones, .. } => self.tell_state(scores, zones),
            Event::End { scores, winners, conceded: Some(seat), .. } if winners.is_empty() => self.say(
                LineKind::Result,
                format!("Game over: {} ({})", self.does(seat, "concedes"), self.listed(scores)),
            ),
            Event::End { scores, winners, team, .. } => {
                self.say(LineKind::Result, format!("Game over: {}", self.outcome(scores, winners, *team)))
            }
        }
        1
    }

    fn tell_buff(&mut self, line: &BuffLine, has_ended: bool) {
        let holder = self.holder(line.card.as_ref(), line.seat.as_deref());
        let change = match (line.change.as_deref(), &line.amount) {
            (Some("grant"), tag) => format!("gains {tag}"),
            (Some("revoke"), tag) => format!("loses {tag}"),
            (Some("base"), amount) => format!("base {} {amount}", line.name),
            (Some(_), amount) => format!("{} set to {amount}", line.name),
            (None, Item::Int(amount)) => format!("{} {amount:+}", line.name),
            (None, other) => format!("{} {other}", line.name),
        };
        let source = line.source.as_ref().map(|source| self.name(source));
        let term = match (line.lasts.as_str(), source) {
            _ if has_ended && line.name == "tags" => " no longer".to_owned(),
            _ if has_ended => " ends".to_owned(),
            ("turn", _) => " this turn".to_owned(),
            ("source", Some(source)) => format!(" while {source} stays"),
            _ if let Some(seat) = &line.until => {
                format!(" until {}", self.names.of(&format!("{seat}.next turn")))
            }
            ("forever" | "source", _) => String::new(),
            (event, _) => format!(" until the next {}", event.replace('_', " ")),
        };
        self.detail(format!("{holder}: {change}{term}"));
    }

    /// Gives how many of the `following` events it told too.
    pub(super) fn tell_choice(
        &mut self,
        seat: &str,
        prompt: &str,
        picked: &[Item],
        following: &[&Event],
    ) -> usize {
        let is_picked = |shown: &Shown| {
            picked.iter().any(|item| matches!(item, Item::Card(card) if card.id == shown.card.id))
        };
        // The line for a play says which card was picked. Its cost may be paid in between.
        let next = following.iter().copied().find(|event| !matches!(event, Event::Change { .. }));
        if matches!(next, Some(Event::Play { seat: player, card, .. } | Event::Defer { seat: player, card, .. }) if player == seat && picked.len() == 1 && is_picked(card))
            || matches!((next, picked), (Some(Event::Use { ability, .. }), [Item::Text(label)]) if label.ends_with(ability))
        {
            self.has_action = false;
            return 0;
        }
        let (moved, route) = self.same_moves(following);
        if !picked.is_empty() && moved.len() == picked.len() && moved.iter().all(|shown| is_picked(shown)) {
            self.detail(format!("{} {} ({route})", self.does(seat, "picks"), self.labels(picked)));
            return moved.len();
        }
        self.detail(format!(
            "{} {} ({prompt})",
            self.does(seat, "picks"),
            if picked.is_empty() { "nothing".to_owned() } else { self.labels(picked) }
        ));
        0
    }

    fn tell_state(&mut self, scores: &IndexMap<String, i64>, zones: &IndexMap<String, Vec<Shown>>) {
        let score = |(seat, &score): (&String, &i64)| match self.scores.get(seat) {
            Some(&before) if before != score => {
                format!("{} {score} ({:+})", self.names.seat(seat), i128::from(score) - i128::from(before))
            }
            _ => format!("{} {score}", self.names.seat(seat)),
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
                let text = sanitize(&format!("{}: {listed}", self.names.of(zone))).into_owned();
                let owner = zone.split_once('.').map(|(owner, _)| owner.to_owned());
                self.lines.push(Line {
                    kind: LineKind::Zone,
                    text,
                    owner,
                    is_routine: false,
                    is_move: false,
                });
            }
        }
    }

    /// The cards of the leading moves that all take one route, and that route.
    pub(super) fn same_moves<'a>(&self, events: &[&'a Event]) -> (Vec<&'a Shown>, String) {
        let Some(Event::Move { from: source, to: target, .. }) = events.first() else {
            return Default::default();
        };
        let cards = events.iter().map_while(|event| match event {
            Event::Move { card, from, to } if from == source && to == target => Some(card),
            _ => None,
        });
        (cards.collect(), format!("{} → {}", self.names.of(source), self.names.of(target)))
    }

    fn listed(&self, scores: &IndexMap<String, i64>) -> String {
        Vec::from_iter(scores.iter().map(|(seat, score)| format!("{} {score}", self.names.seat(seat))))
            .join(", ")
    }

    /// "rival wins (player 3, rival 9)".
    fn outcome(&self, scores: &IndexMap<String, i64>, winners: &[String], is_team: bool) -> String {
        let (listed, names) =
            (self.listed(scores), Vec::from_iter(winners.iter().map(|seat| self.names.seat(seat))));
        match (scores.first(), winners) {
            (Some((seat, score)), [_]) if scores.len() == 1 => {
                format!("{} {score}", self.does(seat, "scores"))
            }
            (_, [winner]) => format!("{} ({listed})", self.does(winner, "wins")),
            (_, []) => format!("nobody wins ({listed})"),
            _ if is_team => format!("{} win ({listed})", series(&names, "and")),
            _ => format!("a draw between {} ({listed})", series(&names, "and")),
        }
    }
}
