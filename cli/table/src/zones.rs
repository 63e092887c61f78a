//! A view's zones as the game's `[display]` has them shown, in the browser and in a terminal.

use std::cmp::Ordering;

use cardwright_core::content::definition::{Definition, Domain};
use cardwright_core::content::display::Display;
use cardwright_engine::{Card, Highlights, Item, Rules, View, Visibility, ZoneView};

use crate::gallery::Gallery;
use crate::messages::{self, Zone};

fn field<'a>(card: &'a Card, name: &str) -> Option<&'a Item> {
    card.params.get(name).or(card.values.get(name))
}

fn listed_place(game: &Definition, card: &Card, name: &str, text: &str) -> Option<usize> {
    let params = &game.types[game.type_named(&card.card_type)?].params;
    match &params.iter().find(|param| Some(param.name) == game.strings.find(name))?.domain {
        Domain::List(values) if values.len() > 1 => {
            values.iter().position(|&value| game.strings.show(value) == text)
        }
        _ => None,
    }
}

/// Its cards in the order of its `sort`, with the hidden ones last. Texts go as their param lists them, or else by name.
pub fn sorted<'a>(game: &Definition, zone: &'a ZoneView) -> Vec<Option<&'a Card>> {
    let mut cards = Vec::from_iter(zone.cards.iter().map(Option::as_ref));
    let Some(keys) = game.display.zones.get(&zone.name).map(|own| &own.sort).filter(|keys| !keys.is_empty())
    else {
        return cards;
    };
    let key = |card: &Card, name: &str| match field(card, name) {
        Some(&Item::Int(number)) => (number, String::new()),
        other => {
            let text = other.map(Item::to_string).unwrap_or_default();
            (listed_place(game, card, name, &text).map_or(i64::MAX, |place| place as i64), text)
        }
    };
    cards.sort_by(|one, other| match (one, other) {
        (Some(one), Some(other)) => keys
            .iter()
            .fold(Ordering::Equal, |order, name| order.then_with(|| key(one, name).cmp(&key(other, name)))),
        _ => other.is_some().cmp(&one.is_some()),
    });
    cards
}

/// "power 12", if the zone has a `total`. It ends in "+ ?" where some cards are hidden.
pub fn total(display: &Display, zone: &ZoneView) -> Option<String> {
    let name = display.zones.get(&zone.name)?.total.as_ref()?;
    let worth = |card: &Card| match field(card, name) {
        Some(&Item::Int(number)) => i128::from(number) * card.count.unwrap_or(1) as i128,
        other => i128::from(other == Some(&Item::Bool(true))),
    };
    let unknown = if zone.cards.contains(&None) { " + ?" } else { "" };
    let is_seen = zone.cards.is_empty() || zone.cards.iter().any(Option::is_some);
    is_seen.then(|| {
        format!(
            "{} {}{unknown}",
            display.value_label(name),
            zone.cards.iter().flatten().map(worth).sum::<i128>()
        )
    })
}

pub(crate) fn for_page(rules: &Rules, gallery: &Gallery, view: &View, highlights: &Highlights) -> Vec<Zone> {
    let ruleset = rules.ruleset();
    let display = &ruleset.definition.display;
    let zone = |(at, zone): (usize, &ZoneView)| {
        let kind = ruleset.definition.zones.iter().find(|kind| kind.name == zone.name);
        let (mut cards, mut empty_piles) = (sorted(&ruleset.definition, zone), Vec::new());
        if let Some(first) = highlights.first_piles.get(&at) {
            // A pile that ran out and came back has its old place.
            cards.sort_by_key(|card| {
                first
                    .iter()
                    .position(|label| card.is_some_and(|card| card.label == *label))
                    .unwrap_or(usize::MAX)
            });
            let is_gone = |label: &String| cards.iter().flatten().all(|card| card.label != *label);
            empty_piles.extend(first.iter().cloned().enumerate().filter(|(_, label)| is_gone(label)));
        }
        let is_new = |card: &Card| highlights.received.contains(&card.id);
        // In a hand that is all new, nothing stands out.
        let marks_new = kind.is_some_and(|kind| kind.visible == Visibility::Owner)
            && !cards.iter().flatten().all(|card| is_new(card));
        let card = |card: &Card| {
            let mut own =
                on_table(rules, display, gallery, card, highlights.attached_to.get(&card.id).copied());
            own.is_new = marks_new && is_new(card);
            own
        };
        Zone {
            name: zone.name.clone(),
            owner: zone.owner.clone(),
            label: display.zone_label(&zone.name),
            visible: kind.map_or(Visibility::None, |kind| kind.visible),
            stacked: kind.is_some_and(|kind| kind.stacked),
            keep_places: kind.is_some_and(|kind| kind.keep_places),
            is_active: kind.is_some_and(|kind| kind.active),
            row: display.zones.get(&zone.name).and_then(|own| own.row),
            total: total(display, zone),
            played_by: highlights.played_by.get(&at).cloned(),
            empty_piles: highlights.first_piles.contains_key(&at).then_some(empty_piles),
            cards: cards.into_iter().map(|own| own.map(card)).collect(),
        }
    };
    view.zones.iter().enumerate().map(zone).collect()
}

/// That it is turned or attached shows in how it lies, so its face does not say it too. A screen reader is still told.
fn on_table(
    rules: &Rules,
    display: &Display,
    gallery: &Gallery,
    card: &Card,
    host: Option<usize>,
) -> messages::Card {
    let (mut drawn, mut said, mut is_turned) = (card.clone(), Vec::new(), false);
    for (name, value) in drawn.values.0.iter_mut() {
        let Some(own) = display.values.get(name) else { continue };
        if own.turns && *value == Item::Bool(true) {
            (*value, is_turned) = (Item::Bool(false), true);
            said.push(display.value_label(name));
        } else if own.attaches && host.is_some() {
            said.push(format!("attached to {}", std::mem::replace(value, Item::None)));
        }
    }
    let mut own = gallery.card(rules, &drawn);
    said.extend((!own.details.is_empty()).then(|| own.details.clone()));
    (own.details, own.is_turned, own.host) = (said.join(". "), is_turned, host);
    own
}
