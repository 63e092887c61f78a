//! Examples for the help of a game that asks for a group of cards, such as a set.

use cardwright_core::observe::event::Event;
use cardwright_engine::{Card, Error, Game, Item};

pub struct Example {
    pub cards: Vec<Card>,
    /// Whether they go together, and if not, why.
    pub verdict: String,
}

/// A group that is accepted and one that is not, from the first question of another deal than this game's.
pub fn of(game: &Game) -> Vec<Example> {
    find(game).unwrap_or_default()
}

fn find(played: &Game) -> Option<Vec<Example>> {
    let mut game = played.rules().start(u64::from(played.seed() == 0)).ok()?;
    let question = game.view(game.seat_to_answer()?)?.question?;
    let groups = question.groups?;
    let accepted = groups.first()?;
    let example = |positions: &[usize], verdict: String| {
        let card = |&position: &usize| match &question.options[position] {
            Item::Card(card) => Some(Card::clone(card)),
            _ => None,
        };
        Example { cards: positions.iter().filter_map(card).collect(), verdict }
    };
    let (_, kept) = accepted.split_last()?;
    let near_miss = (0..question.options.len()).filter(|other| !accepted.contains(other)).find_map(|other| {
        let mut positions = [kept, &[other]].concat();
        positions.sort_unstable();
        (!groups.contains(&positions)).then_some(positions)
    });
    let refused = near_miss.and_then(|positions| match game.answer(&positions) {
        Err(Error::Answer(reason)) => Some(example(&positions, reason)),
        _ => None,
    });
    // The rules may say why a group counts, in a note before anything else happens.
    let first_news = game.present().events + 1;
    let note =
        game.answer(accepted).ok().and_then(|()| match game.to_session().events().get(first_news)? {
            Event::Note { text } => Some(format!(": {text}")),
            _ => None,
        });
    let mut group = example(accepted, format!("these go together{}", note.unwrap_or_default()));
    // They lie in the order in which the note names them, so that a pair is side by side.
    group.cards.sort_by_key(|card| group.verdict.find(&card.label));
    Some([group].into_iter().chain(refused).collect())
}
