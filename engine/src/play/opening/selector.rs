//! How a scenario says which card it means: by its label, or as `{ label = "Imp", zone = "rival.board", nth = 2 }`.

use crate::base::ids::CardId;
use crate::base::value::Value;
use crate::base::wording::plural;
use crate::content::keys::scenario::SELECTOR;
use crate::content::node::{Node, Reader};
use crate::observe::view::Item;
use crate::play::session::Session;
use crate::rules::Ruleset;
use crate::state::State;

/// Something to pick: its label and, if it is a card, its zone's path.
pub struct Candidate {
    pub label: String,
    pub zone: Option<String>,
}

/// The position of the candidate that the table means.
pub fn select(reader: &mut Reader, rules: &Ruleset, table: &Node, candidates: &[Candidate]) -> Option<usize> {
    let faults = reader.faults.len();
    reader.allow_keys(table, SELECTOR);
    let paths: Vec<String> = rules.zone_ids().map(|zone| rules.zone_path(zone)).collect();
    let zone = reader.one_of(table.get("zone"), "zone", &paths).map(|at| &paths[at]);
    let (label, nth) = (reader.text(table.get("label")), reader.count(table.get("nth"), 1..=usize::MAX >> 1));
    if reader.faults.len() > faults {
        return None;
    }
    let fits = |candidate: &Candidate| {
        label.is_none_or(|label| label == candidate.label)
            && zone.is_none_or(|zone| candidate.zone.as_ref() == Some(zone))
    };
    let found: Vec<usize> = (0..candidates.len()).filter(|&at| fits(&candidates[at])).collect();
    found.get(nth.unwrap_or(1) - 1).copied().or_else(|| {
        let fault = table.place.error(match found.len() {
            0 => "nothing fits this".to_owned(),
            count => format!("`nth` is too high: this fits {}", plural(count, "card")),
        });
        let labels =
            candidates.iter().map(|candidate| &candidate.label).filter(|known| Some(known.as_str()) != label);
        reader.reject(fault.suggest_near(label.unwrap_or_default(), labels))
    })
}

/// The card on the table that a label or a table means.
pub fn select_card(reader: &mut Reader, rules: &Ruleset, node: &Node, state: &State) -> Option<CardId> {
    if !node.is_table() {
        let cards = Vec::from_iter(state.card_ids().filter(|&card| state.zone_of(card) != rules.limbo));
        let labels = Vec::from_iter(cards.iter().map(|&card| state.omniscient().plain_label(rules, card)));
        return reader.one_of(Some(node), "given card", &labels).map(|at| cards[at]);
    }
    let (cards, candidates) = cards_on_table(rules, state);
    select(reader, rules, node, &candidates).map(|at| cards[at])
}

pub fn cards_on_table(rules: &Ruleset, state: &State) -> (Vec<CardId>, Vec<Candidate>) {
    let candidate = |&card: &CardId| {
        let zone = Some(rules.zone_path(state.zone_of(card)));
        (card, Candidate { label: state.omniscient().plain_label(rules, card), zone })
    };
    rules.zone_ids().flat_map(|zone| state.zone(zone)).map(candidate).unzip()
}

/// The options of the open question, labelled as its seat sees them.
pub fn candidates(session: &Session) -> Vec<Candidate> {
    let Some(ask) = session.ask() else { return Vec::new() };
    let candidate = |(item, option): (Item, &Value)| {
        let card = match *option {
            Value::Card(card) => Some(card),
            Value::Ability(ability) => Some(ability.card()),
            _ => None,
        };
        let zone = card.map(|card| session.now.zone_of(card)).filter(|&zone| zone != session.rules.limbo);
        Candidate { label: item.to_string(), zone: zone.map(|zone| session.rules.zone_path(zone)) }
    };
    let seen = session.view(ask.seat).question.into_iter().flat_map(|question| question.options);
    seen.zip(&ask.options).map(candidate).collect()
}
