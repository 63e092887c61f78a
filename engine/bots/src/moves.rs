//! Any question as a series of single choices between distinct moves.
//!
//! Like cards are one move. A group is one move. Several picks are made one at a time, until "enough".

use cardwright_core::base::ids::Seat;
use cardwright_core::base::rng::mix;
use cardwright_core::base::value::Value;
use cardwright_core::play::question::{Ask, Form, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::{State, stable_bits};

/// The key of the move that ends a `choose_many` early.
pub const ENOUGH: u64 = 1;
/// Of more moves than this, an even spread is weighed.
const MAX_MOVES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// A position among the options.
    Pick(usize),
    /// A position among the accepted groups.
    Group(usize),
    Enough,
}

#[derive(Clone, Copy)]
pub struct Move {
    /// The same for the same move in any determinization that the seat cannot tell from this one.
    pub key: u64,
    pub action: Action,
}

/// One choice on the way to an answer. It has at least two moves.
pub struct Choice<'a> {
    pub state: &'a State,
    pub ask: &'a Ask,
    /// What has been picked so far, of several.
    pub picks: &'a [usize],
    pub moves: &'a [Move],
}

/// Working memory, kept between questions.
#[derive(Default)]
pub struct Moves {
    keys: Vec<u64>,
    moves: Vec<Move>,
}

impl Choice<'_> {
    /// The place of a move that leads on to this answer, or to one with like cards.
    pub fn move_towards(&self, rules: &Ruleset, answer: &[usize]) -> Option<usize> {
        let key = |&position: &usize| move_key(rules, self.state, self.ask.seat, self.ask.options[position]);
        let count =
            |among: &[usize], wanted: u64| among.iter().filter(|position| key(position) == wanted).count();

        let sum = |group: &[usize]| group.iter().map(key).fold(0, u64::wrapping_add);
        let missing =
            answer.iter().find(|position| count(self.picks, key(position)) < count(answer, key(position)));
        self.moves.iter().position(|candidate| match candidate.action {
            Action::Pick(position) => missing.is_some_and(|missing| key(missing) == key(&position)),
            Action::Group(group) => sum(self.ask.groups.get(group)) == sum(answer),
            Action::Enough => missing.is_none(),
        })
    }
}

impl Moves {
    /// The answer that comes of letting `choose` give a position in each choice's moves.
    pub fn answer(
        &mut self,
        rules: &Ruleset,
        state: &State,
        ask: &Ask,
        mut choose: impl FnMut(&Choice) -> usize,
    ) -> Picks {
        self.keys.clear();
        self.keys.extend(ask.options.iter().map(|&option| move_key(rules, state, ask.seat, option)));
        let mut picks = Picks::new();
        loop {
            self.list(ask, &picks);
            let choice = Choice { state, ask, picks: &picks, moves: &self.moves };
            let chosen = if self.moves.len() == 1 { 0 } else { choose(&choice) };
            match self.moves[chosen].action {
                Action::Pick(position) => picks.push(position),
                Action::Group(group) => return ask.groups.get(group).into(),
                Action::Enough => return picks,
            }
            if picks.len() == ask.max {
                return picks;
            }
        }
    }

    fn list(&mut self, ask: &Ask, picks: &[usize]) {
        let Self { keys, moves } = self;
        moves.clear();
        let mut add = |key, action| {
            if moves.iter().all(|known: &Move| known.key != key) {
                moves.push(Move { key, action });
            }
        };
        if let Form::Group(_) = ask.form {
            for group in spread(ask.groups.len()) {
                let members = ask.groups.get(group).iter().map(|&position| keys[position]);
                add(mix(members.fold(0, u64::wrapping_add), 4), Action::Group(group));
            }
            return;
        }
        if picks.is_empty() {
            spread(keys.len()).for_each(|position| add(keys[position], Action::Pick(position)));
        } else {
            let mut is_picked = vec![false; keys.len()];
            picks.iter().for_each(|&position| is_picked[position] = true);
            let left: Vec<usize> = (0..keys.len())
                .filter(|&position| !is_picked[position] && ask.allows(picks, position))
                .collect();
            // Of two like attackers, one may have a blocker already.
            let shared = |position| {
                ask.pairing.as_ref().map_or(0, |pairing| pairing.sharing(picks, position, 1) as u64)
            };
            spread(left.len()).for_each(|at| {
                add(keys[left[at]].wrapping_add(shared(left[at]) << 40), Action::Pick(left[at]))
            });
        }
        if picks.len() >= ask.min {
            add(ENOUGH, Action::Enough);
        }
    }
}

/// The numbers below `count`, or `MAX_MOVES` of them from the first to the last.
fn spread(count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(MAX_MOVES))
        .map(move |at| if count <= MAX_MOVES { at } else { at * (count - 1) / (MAX_MOVES - 1) })
}

/// Cards that are alike and in one zone are one move. A face-down card is known only by its place.
#[inline]
pub fn move_key(rules: &Ruleset, state: &State, seat: Seat, option: Value) -> u64 {
    match option {
        Value::Card(card) if state.knows(seat, card) => {
            let zone = &rules.zones[state.zone_of(card)];
            state
                .omniscient()
                .hash(rules, card)
                .wrapping_add((zone.kind.index() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
                ^ zone.owner.map_or(0, Seat::index) as u64
        }
        other => other_move_key(rules, state, seat, other),
    }
}

#[inline(never)]
fn other_move_key(rules: &Ruleset, state: &State, seat: Seat, option: Value) -> u64 {
    match option {
        Value::Card(card) => {
            let zone = state.zone_of(card);
            mix(zone.index() as u64, state.zone(zone).iter().take_while(|&&held| held != card).count() as u64)
        }
        Value::Ability(ability) => {
            mix(move_key(rules, state, seat, Value::Card(ability.card())), stable_bits(rules, option))
        }
        Value::Effect(_) => state.omniscient().seen_hash(rules, seat, option),
        Value::Kept(group) => {
            state.list(group).iter().fold(6, |key, &item| mix(key, move_key(rules, state, seat, item)))
        }
        other => mix(stable_bits(rules, other), 2),
    }
}
