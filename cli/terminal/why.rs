//! `why CARD` and `why score` at the prompt.

use cardwright_core::base::wording::{nearest, series};
use cardwright_engine::{Card, Game, Item, Reason, View};

use super::answer::{Menu, folded};
use super::screen::Screen;
use crate::output::{BOLD, DIM, PLAIN};

/// Of more cards with one name, only the first are explained.
const MAX_CARDS: usize = 6;

/// `subject` is "score", a seat, an option's key, or a card's label or a part of one.
pub fn explain(
    game: &Game,
    seat: usize,
    view: &View,
    menu: &Menu,
    subject: &str,
) -> Result<Vec<Reason>, String> {
    let named = |name: &str| view.seats.iter().position(|other| folded(&other.name) == name.trim());
    let of_seat =
        named(subject.trim_start_matches("score ").trim_end_matches(" score").trim_end_matches("'s"));
    let cards = cards_called(view, menu, subject);
    let seats = match of_seat {
        _ if subject == "score" || subject == "scores" => {
            (0..view.seats.len()).map(|step| (seat + step) % view.seats.len()).collect()
        }
        Some(other) if !cards.as_ref().is_ok_and(|cards| folded(&cards[0].label) == subject) => vec![other],
        _ => Vec::new(),
    };
    if !seats.is_empty() {
        return Ok(seats.into_iter().filter_map(|of| game.explain_score(seat, of)).collect());
    }
    let mut reasons =
        Vec::from_iter(cards?.iter().take(MAX_CARDS).filter_map(|card| game.explain_card(seat, card.id)));
    reasons.dedup();
    Ok(reasons)
}

/// Never empty. Those in play come first.
fn cards_called<'a>(view: &'a View, menu: &Menu, subject: &str) -> Result<Vec<&'a Card>, String> {
    if subject.is_empty() {
        return Err(
            "type `why score`, or `why` and a seat, a card's label or an option's position".to_owned()
        );
    }
    let mut known: Vec<&Card> = view.zones.iter().flat_map(|zone| zone.cards.iter().flatten()).collect();
    let mut offered = view.question.iter().flat_map(|question| question.options.iter().enumerate());
    if let Some((_, Item::Card(option))) = offered.find(|(position, _)| menu.key(*position) == subject) {
        return Ok(vec![option]);
    }
    let labels: Vec<String> = known.iter().map(|card| folded(&card.label)).collect();
    let is_exact = |card: &&Card| folded(&card.label) == subject || card.card_type == subject;
    if known.iter().any(is_exact) {
        known.retain(is_exact);
        return Ok(known);
    }
    known.retain(|card| folded(&card.label).contains(subject));
    let mut names: Vec<String> = known.iter().map(|card| format!("`{}`", card.label)).collect();
    names.sort();
    names.dedup();
    let shown: String = subject.chars().take(40).collect();
    match (names.len(), nearest(subject, labels.iter().map(String::as_str).chain(["score"]))) {
        (0, Some(near)) => Err(format!("you can see no card `{shown}`; did you mean `{near}`?")),
        (0, None) => {
            let seats = Vec::from_iter(view.seats.iter().map(|seat| seat.name.as_str()));
            Err(format!("you can see no card `{shown}`, and the seats are {}", series(&seats, "and")))
        }
        (1..=MAX_CARDS, _) => Ok(known),
        _ => Err(format!("`{shown}` could be {}, or others", series(&names[..MAX_CARDS], "or"))),
    }
}

pub fn lines(screen: &Screen, reason: &Reason, depth: usize) -> String {
    let own = screen.line(&"  ".repeat(depth), if depth == 0 { BOLD } else { PLAIN }, &reason.text);
    let own = match &reason.place {
        Some(place) => format!("{}  {}\n", own.trim_end(), screen.paint(DIM, &format!("({place})"))),
        None => own,
    };
    reason.details.iter().fold(own, |text, detail| text + &*lines(screen, detail, depth + 1))
}
