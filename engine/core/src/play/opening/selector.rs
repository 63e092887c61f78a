//! How a scenario says which card it means: by its label, or as `{ label = "Imp", zone = "rival.board", nth = 2 }`.

use crate::base::ids::CardId;
use crate::base::wording::plural;
use crate::content::keys::scenario::SELECTOR;
use crate::content::node::{Node, Reader};
use crate::rules::Ruleset;
use crate::state::State;

/// Something to pick: its label and, if it is a card, its zone's path.
pub struct Candidate {
    pub label: String,
    pub zone: Option<String>,
    /// The same for two of which it makes no difference which is picked.
    pub likeness: u64,
}

/// The positions of the candidates that the table fits. With an `nth`, there is one.
pub fn select(
    reader: &mut Reader,
    rules: &Ruleset,
    table: &Node,
    candidates: &[Candidate],
) -> Option<Vec<usize>> {
    let diagnostics = reader.diagnostics.len();
    reader.allow_keys(table, SELECTOR);
    let paths: Vec<String> = rules.zone_ids().map(|zone| rules.zone_path(zone)).collect();
    let zone = reader.one_of(table.get("zone"), "zone", &paths).map(|at| &paths[at]);
    let (label, nth) = (reader.text(table.get("label")), reader.count(table.get("nth"), 1..=usize::MAX >> 1));
    if reader.diagnostics.len() > diagnostics {
        return None;
    }
    let fits = |candidate: &Candidate| {
        label.is_none_or(|label| label == candidate.label)
            && zone.is_none_or(|zone| candidate.zone.as_ref() == Some(zone))
    };
    let found: Vec<usize> = (0..candidates.len()).filter(|&at| fits(&candidates[at])).collect();
    let meant = nth.map_or(Some(&found[..]), |nth| found.get(nth - 1..nth)).filter(|meant| !meant.is_empty());
    meant.map(<[usize]>::to_vec).or_else(|| {
        let error = table.place.error(match found.len() {
            0 => "nothing fits this".to_owned(),
            count => format!("`nth` is too high: this fits {}", plural(count, "card")),
        });
        let labels =
            candidates.iter().map(|candidate| &candidate.label).filter(|known| Some(known.as_str()) != label);
        reader.reject(error.suggest_near(label.unwrap_or_default(), labels))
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
    select(reader, rules, node, &candidates).map(|found| cards[found[0]])
}

pub fn cards_on_table(rules: &Ruleset, state: &State) -> (Vec<CardId>, Vec<Candidate>) {
    let candidate = |&card: &CardId| {
        let zone = Some(rules.zone_path(state.zone_of(card)));
        (card, Candidate { label: state.omniscient().plain_label(rules, card), zone, likeness: 0 })
    };
    rules.zone_ids().flat_map(|zone| state.zone(zone)).map(candidate).unzip()
}
