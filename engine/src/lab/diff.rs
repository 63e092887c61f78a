//! The same seeds before and after a change.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::batch::{BatchError, Study};
use super::playout::{Playout, ending_of};
use super::simulate::Outcomes;
use super::statistics::Pairs;
use crate::bots::Player;
use crate::observe::event::Event;
use crate::observe::narration::{LineKind, Narrator};
use crate::play::session::Session;
use crate::rules::Ruleset;

pub struct Diff {
    /// For each version, since a bot that learnt one is no judge of the other.
    pub players: [Vec<Player>; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub before: Outcomes,
    pub after: Outcomes,
    pub changed_games: u64,
    /// Games whose first cards already differ, so that the two share little but a seed.
    pub redealt_games: u64,
    pub seats: Vec<Pairs>,
    pub first_difference: Option<Difference>,
}

/// The first turn at which the two logs of one game part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The game's number in the run.
    pub game: u64,
    pub seed: u64,
    pub turn: usize,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Changes {
    pub fn absorb(&mut self, other: Self) {
        self.before.absorb(other.before);
        self.after.absorb(other.after);
        self.changed_games = self.changed_games.saturating_add(other.changed_games);
        self.redealt_games = self.redealt_games.saturating_add(other.redealt_games);
        self.seats.resize(self.seats.len().max(other.seats.len()), Pairs::default());
        self.seats.iter_mut().zip(other.seats).for_each(|(pairs, more)| pairs.absorb(more));
        self.first_difference = self
            .first_difference
            .take()
            .into_iter()
            .chain(other.first_difference)
            .min_by_key(|found| found.game);
    }
}

/// The log of each turn, with setup first.
fn turns(session: &Session) -> Vec<Vec<String>> {
    let mut turns: Vec<Vec<String>> = Vec::new();
    for line in Narrator::new(&session.rules, None).lines(session.events()) {
        if line.kind == LineKind::Heading {
            turns.push(Vec::new());
        }
        if let Some(turn) = turns.last_mut() {
            turn.push(format!("{}{}", line.indent(), line.text));
        }
    }
    let texts = &session.rules.definition.texts;
    let tracked = session.now.tracked().iter().map(|&(name, value)| {
        format!("tracked: {} = {value}", crate::base::wording::inert(&texts.get(name)))
    });
    if let Some(last) = turns.last_mut() {
        last.extend(tracked);
    }
    turns
}

/// The types and params of the cards that setup made first.
fn first_cards(session: &Session) -> Option<Vec<(&str, &crate::observe::view::Fields)>> {
    session.events().iter().find_map(|event| match event {
        Event::Create { cards, .. } => {
            Some(cards.iter().map(|shown| (shown.card.card_type.as_str(), &shown.card.params)).collect())
        }
        _ => None,
    })
}

impl Study for Diff {
    type Tally = Changes;

    fn chunk(&self) -> u64 {
        super::simulate::chunk_for(&self.players[0]).min(16)
    }

    fn play(
        &self,
        rules: &[Rc<Ruleset>],
        games: &[(u64, u64)],
        changes: &mut Changes,
    ) -> Result<(), BatchError> {
        let mut tables = [0, 1].map(|subject| Playout::new(&rules[subject], &self.players[subject]));
        for &(game, seed) in games {
            let mut play = |subject: usize| {
                let session = tables[subject].logged(seed);
                ending_of(&session).map(|ending| (session, ending)).map_err(|fault| BatchError::Game {
                    seed,
                    subject,
                    fault,
                })
            };
            let ((before, old_ending), (after, new_ending)) = (play(0)?, play(1)?);
            changes.before.add(&rules[0], &old_ending, &before.now);
            changes.after.add(&rules[1], &new_ending, &after.now);
            changes.seats.resize(rules[0].seats, Pairs::default());
            for (seat, pairs) in rules[0].seat_ids().zip(&mut changes.seats) {
                pairs.add(old_ending.outright.contains(seat), new_ending.outright.contains(seat));
            }
            let (old_turns, new_turns) = (turns(&before), turns(&after));
            let Some(turn) = (0..old_turns.len().max(new_turns.len()))
                .find(|&turn| old_turns.get(turn) != new_turns.get(turn))
            else {
                continue;
            };
            changes.changed_games += 1;
            changes.redealt_games += u64::from(first_cards(&before) != first_cards(&after));
            if changes.first_difference.as_ref().is_none_or(|found| game < found.game) {
                let [before, after] =
                    [old_turns, new_turns].map(|turns| turns.into_iter().nth(turn).unwrap_or_default());
                changes.first_difference = Some(Difference { game, seed, turn, before, after });
            }
        }
        Ok(())
    }

    fn absorb(total: &mut Changes, part: Changes) {
        total.absorb(part);
    }
}
