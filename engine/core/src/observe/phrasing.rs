//! Tells events in a game's own words, and those that it does not word in plain ones.
//!
//! A phrase is chosen by what the reader is told anyway, and its placeholders are filled by the narrator, which names
//! only the cards that the reader knows. So no wording can give a secret away.

use std::collections::HashSet;

use super::event::{BuffLine, Event, Shown};
use super::narration::LineKind;
use super::story::{Story, is_target, routes};
use super::view::Item;
use crate::base::wording::plural;
use crate::content::definition::Visibility;
use crate::content::display::Display;
use crate::content::phrase::{Occasion, Phrase};
use crate::rules::Ruleset;

pub struct Phrasing {
    display: Display,
    /// The kinds of zone that nobody sees.
    decks: HashSet<String>,
}

fn owner(path: &str) -> Option<&str> {
    path.split_once('.').map(|(owner, _)| owner)
}

fn kind(path: &str) -> &str {
    path.split_once('.').map_or(path, |(_, kind)| kind)
}

impl Phrasing {
    pub fn of(rules: &Ruleset) -> Self {
        let decks = rules.definition.zones.iter().filter(|zone| zone.visible == Visibility::None);
        Self {
            display: rules.definition.display.clone(),
            decks: decks.map(|zone| zone.name.clone()).collect(),
        }
    }

    fn find(&self, event: &Event, is_by_a_card: bool) -> Option<&Phrase> {
        let first = |on, facts: &[(&str, &str)]| {
            let facts = [facts, &[("by", if is_by_a_card { "card" } else { "rules" })]].concat();
            self.display.story.iter().find(|phrase| phrase.fits(on, &facts))
        };
        let name_of =
            |line: &BuffLine| if line.name == "tags" { line.amount.to_string() } else { line.name.clone() };
        match event {
            _ if self.display.story.is_empty() => None,
            Event::Move { from, to, .. } => first(Occasion::Move, &[("from", kind(from)), ("to", kind(to))]),
            Event::Create { zone, .. } => first(Occasion::Create, &[("zone", kind(zone))]),
            Event::Destroy { from, .. } => first(Occasion::Destroy, &[("zone", kind(from))]),
            Event::Shuffle { zone } => first(Occasion::Shuffle, &[("zone", kind(zone))]),
            Event::Play { to, .. } => first(Occasion::Play, &[("zone", kind(to))]),
            Event::Choice { prompt, .. } => first(Occasion::Answer, &[("prompt", prompt)]),
            Event::Turn { .. } => first(Occasion::Turn, &[]),
            Event::Change { name, from, to, .. } => {
                let on = match (&from.item, &to.item) {
                    (Item::Int(from), Item::Int(to)) if from < to => Occasion::Rise,
                    (Item::Int(_), Item::Int(_)) => Occasion::Fall,
                    _ => Occasion::Change,
                };
                // The label of a hidden card must not choose the phrase.
                let is_plain = !matches!(to.item, Item::Card(_) | Item::List(_));
                let becomes = if is_plain { to.item.to_string() } else { String::new() };
                first(on, &[("value", name), ("becomes", &becomes)])
            }
            Event::Buff(line) => {
                let on = match line.change.as_deref() {
                    Some("grant") => Occasion::Grant,
                    Some("revoke") => Occasion::Revoke,
                    _ => Occasion::Buff,
                };
                first(on, &[("value", &name_of(line))])
            }
            Event::Expire(line) => first(Occasion::Expire, &[("value", &name_of(line))]),
            _ => None,
        }
    }

    /// A change that the game does not word. `item` tells what kind of value it is.
    pub fn change(&self, name: &str, item: &Item, from: &str, to: &str) -> String {
        let label = self.display.value_label(name);
        match item {
            Item::Bool(true) => label,
            Item::Bool(false) => format!("no longer {label}"),
            Item::Int(_) => format!("{label} {from} → {to}"),
            _ => format!("{label} is now {to}"),
        }
    }
}

impl Story {
    pub(super) fn is_silenced(&self, event: &Event, is_by_a_card: bool) -> bool {
        self.phrasing.as_ref().is_some_and(|phrasing| {
            matches!(event, Event::Reset { .. })
                || phrasing.find(event, is_by_a_card).is_some_and(Phrase::is_silent)
        })
    }

    /// Tells the leading events, unless they read as in a snapshot, and gives how many it told.
    pub(super) fn tell_phrased(&mut self, events: &[&Event], is_by_a_card: bool) -> Option<usize> {
        let phrasing = self.phrasing.clone()?;
        let phrase = phrasing.find(events[0], is_by_a_card);
        let (count, text) = match (events[0], phrase) {
            (Event::Move { .. }, _) => return Some(self.phrase_moves(&phrasing, events, is_by_a_card)),
            (Event::Turn { turn, seat }, Some(phrase)) => {
                let heading = self.fill(phrase, 1, seat, &[("turn", turn.to_string())]);
                self.narrator.begin_turn(heading);
                return Some(1);
            }
            (Event::Choice { seat, prompt, picked, .. }, None) => {
                return self.phrase_choice(&phrasing, (seat, prompt, picked), &events[1..], is_by_a_card);
            }
            (Event::Choice { seat, picked, .. }, Some(phrase)) => {
                let listed =
                    if picked.is_empty() { "nothing".to_owned() } else { self.narrator.labels(picked) };
                (1, self.fill(phrase, picked.len(), seat, &[("picked", listed)]))
            }
            (Event::Play { seat, card, to, target, .. }, _) if phrase.is_some() || target.is_some() => {
                let target =
                    target.as_ref().filter(|target| self.narrator.knows(card) && target.item != Item::None);
                let on =
                    target.map(|target| format!(" on {}", self.narrator.value(target))).unwrap_or_default();
                let plain = || format!("{} {}", self.narrator.does(seat, "plays"), self.narrator.name(card));
                (
                    1,
                    phrase.map_or_else(plain, |phrase| self.about_cards(phrase, Some(seat), to, &[card]))
                        + &*on,
                )
            }
            (Event::Create { zone, .. } | Event::Destroy { from: zone, .. }, Some(phrase)) => {
                let is_alike =
                    |event: &Event| std::mem::discriminant(event) == std::mem::discriminant(events[0]);
                let lots = Vec::from_iter(events.iter().map_while(|event| match event {
                    Event::Create { zone: own, cards } if own == zone && is_alike(event) => Some(&cards[..]),
                    Event::Destroy { from, card } if from == zone && is_alike(event) => {
                        Some(std::slice::from_ref(card))
                    }
                    _ => None,
                }));
                (
                    lots.len(),
                    self.about_cards(phrase, owner(zone), zone, &Vec::from_iter(lots.into_iter().flatten())),
                )
            }
            (Event::Shuffle { zone }, Some(phrase)) => (1, self.about_cards(phrase, owner(zone), zone, &[])),
            (Event::Change { card, seat, from, to, .. }, Some(phrase)) => {
                let amount = if let (Item::Int(from), Item::Int(to)) = (&from.item, &to.item) {
                    from.abs_diff(*to)
                } else {
                    1
                };
                let words = [
                    ("holder", self.narrator.holder(card.as_ref(), seat.as_deref()).to_owned()),
                    ("amount", amount.to_string()),
                    ("old", self.narrator.value(from)),
                    ("new", self.narrator.value(to)),
                ];
                (1, self.fill(phrase, amount as usize, "", &words))
            }
            (Event::Buff(line) | Event::Expire(line), Some(phrase)) => {
                let holder = self.narrator.holder(line.card.as_ref(), line.seat.as_deref()).to_owned();
                let words = [
                    ("holder", holder),
                    ("amount", line.amount.to_string()),
                    ("tag", line.amount.to_string()),
                ];
                (1, self.fill(phrase, if line.amount == Item::Int(1) { 1 } else { 2 }, "", &words))
            }
            (Event::Expire(line), None) => {
                let (holder, tag) =
                    (self.narrator.holder(line.card.as_ref(), line.seat.as_deref()), &line.amount);
                match line.change.as_deref() {
                    Some("grant") => (1, format!("{holder}: no longer {tag}")),
                    Some("revoke") => (1, format!("{holder}: {tag} again")),
                    _ => {
                        self.narrator.tell(events);
                        self.narrator.mark_routine(true);
                        return Some(1);
                    }
                }
            }
            _ => return None,
        };
        self.narrator.say(LineKind::Action, text);
        self.narrator.mark_routine(matches!(events[0], Event::Shuffle { .. } | Event::Expire(_)));
        Some(count)
    }

    fn phrase_moves(&mut self, phrasing: &Phrasing, events: &[&Event], is_by_a_card: bool) -> usize {
        let (count, groups) = routes(events);
        for ((from, to), cards) in groups {
            let sample = Event::Move { card: cards[0].clone(), from: from.clone(), to: to.clone() };
            let ([source, target], listed) =
                ([from, to].map(|zone| self.narrator.names.of(zone)), self.listed(&cards));
            let text = match phrasing.find(&sample, is_by_a_card) {
                Some(phrase) => {
                    let seat = owner(to).or(owner(from)).unwrap_or(&self.on_turn);
                    self.fill(
                        phrase,
                        cards.len(),
                        seat,
                        &[("cards", listed), ("from", source), ("to", target)],
                    )
                }
                None => format!(
                    "{listed} {} from {source} to {target}",
                    if cards.len() > 1 { "go" } else { "goes" }
                ),
            };
            self.narrator.say(LineKind::Action, text);
            // A death is no routine, though the card stays with its seat.
            let has_deck = phrasing.decks.contains(kind(from)) || phrasing.decks.contains(kind(to));
            let is_a_deal = phrasing.decks.contains(from) && owner(to).is_some() && cards.len() > 1;
            self.narrator.mark_routine((has_deck && owner(from) == owner(to) || is_a_deal) && !is_by_a_card);
        }
        count
    }

    fn phrase_choice(
        &mut self,
        phrasing: &Phrasing,
        (seat, prompt, picked): (&str, &str, &[Item]),
        following: &[&Event],
        is_by_a_card: bool,
    ) -> Option<usize> {
        let is_picked = |shown: &&Shown| {
            picked.iter().any(|item| matches!(item, Item::Card(card) if card.id == shown.card.id))
        };
        let moved = self.narrator.same_moves(following).0;
        let moves_them = !picked.is_empty() && moved.len() == picked.len() && moved.iter().all(is_picked);
        match following.first() {
            Some(&next @ Event::Move { to, .. }) if moves_them => {
                // The game's words for the move say what was picked.
                if phrasing.find(next, is_by_a_card).is_some() {
                    return Some(1);
                }
                let (picks, place) = (self.narrator.does(seat, "picks"), self.narrator.names.of(to));
                self.narrator
                    .say(LineKind::Action, format!("{picks} {}, for {place}", self.narrator.labels(picked)));
                Some(1 + moved.len())
            }
            next if is_target(picked, next) => Some(1),
            _ => Some(
                1 + self.narrator.tell_choice(seat, &self.narrator.names.in_text(prompt), picked, following),
            ),
        }
    }

    /// "Bit ×3, Mark", or "2 cards" where the reader knows none of them.
    fn listed(&self, cards: &[&Shown]) -> String {
        match cards {
            [card] => self.narrator.name(card).to_owned(),
            _ if cards.iter().any(|card| self.narrator.knows(card)) => self.tally(cards),
            _ => plural(cards.len(), "card"),
        }
    }

    fn about_cards(&self, phrase: &Phrase, seat: Option<&str>, zone: &str, cards: &[&Shown]) -> String {
        let words = [("cards", self.listed(cards)), ("zone", self.narrator.names.of(zone))];
        self.fill(phrase, cards.len(), seat.unwrap_or(&self.on_turn), &words)
    }

    fn fill(&self, phrase: &Phrase, count: usize, seat: &str, words: &[(&str, String)]) -> String {
        phrase.say[usize::from(count != 1)].fill(|name| match name {
            "seat" => self.narrator.names.seat(seat).to_owned(),
            "count" => count.to_string(),
            _ => words.iter().find(|(own, _)| *own == name).map(|(_, word)| word.clone()).unwrap_or_default(),
        })
    }
}
