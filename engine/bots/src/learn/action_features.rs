//! What each answer showed to everybody, as features for the belief model.
//!
//! They never depend on which card went where unseen, only on what all seats know before and after the answer.

use cardwright_core::base::ids::{Seat, ZoneId};
use cardwright_core::base::value::Value;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::{State, stable_bits};

use super::keys::{Face, Keys, bucket, join};

/// An answer that shows more cards than this has dealt them or turned them over, and says nothing by them.
const MOST_SHOWN: usize = 6;
const MOST_LANDMARKS: usize = 4;
/// For each seat, only the latest are kept.
const MOST_ACTIONS: usize = 96;

#[derive(Clone, Copy)]
enum Evidence {
    /// It showed this card.
    Shown(Face),
    /// It showed this card, or none, while that one lay on the table: it followed suit, say, or could not.
    Reply(Option<Face>, Face),
    /// A value or a note, which is all in the key.
    Said,
}

#[derive(Clone, Copy)]
struct ActionFeature {
    turn: u32,
    key: u64,
    evidence: Evidence,
}

/// Follows a game from question to question.
pub struct ActionTracker<'a> {
    pub rules: &'a Ruleset,
    pub keys: Keys,
    /// By seat. It is empty until the first state has been seen.
    action_features: Vec<Vec<ActionFeature>>,
    /// These are of the last state that it saw.
    asked: Option<Seat>,
    turn: u32,
    public: Vec<Face>,
    landmarks: Vec<(u64, Face)>,
    values: Vec<u64>,
    notes: [u64; 3],
}

impl<'a> ActionTracker<'a> {
    pub fn new(rules: &'a Ruleset) -> Self {
        let (action_features, public, landmarks, values) = Default::default();
        Self {
            rules,
            keys: Keys::new(rules),
            action_features,
            asked: None,
            turn: 0,
            public,
            landmarks,
            values,
            notes: [0; 3],
        }
    }

    /// Makes it ready for another game.
    pub fn forget(&mut self) {
        self.action_features.clear();
    }

    /// Call it at each question, with the seat that is asked, and between steps.
    pub fn watch(&mut self, state: &State, asked: Option<Seat>) {
        let (rules, all) = (self.rules, state.omniscient());
        let is_public = |card| state.viewers(card) == rules.everyone;
        let mut public: Vec<Face> = state
            .card_ids()
            .filter(|&card| is_public(card))
            .map(|card| self.keys.face(rules, all, card))
            .collect();
        public.sort_unstable();
        let values: Vec<u64> =
            (0..rules.kept_from.len()).map(|index| public_value(rules, state, index)).collect();
        self.turn = state.progress().turn;
        if self.action_features.is_empty() {
            self.action_features.resize(rules.seats, Vec::new());
        } else {
            let actor = self.asked.unwrap_or(state.progress().seat);
            self.note_cards(actor, &public);
            self.note_words(actor, state, &values);
        }
        (self.asked, self.public, self.values, self.notes) = (asked, public, values, state.recent_notes());
        let open = rules
            .zone_ids()
            .filter(|&zone| rules.zones[zone].owner.is_none() && rules.blind_to(zone).is_empty());
        let lying = open.filter_map(|zone| {
            let card = if rules.zone_kind(zone).stacked {
                state.zone(zone).last()
            } else {
                state.zone(zone).first()
            };
            Some((join(1, zone.index() as u64), *card?))
        });
        let held =
            (0..rules.definition.game_values.len()).filter_map(|index| match state.shared_value(index) {
                Value::Card(card) => Some((join(2, index as u64), card)),
                _ => None,
            });
        let landmarks = lying.chain(held).filter(|&(_, card)| is_public(card)).take(MOST_LANDMARKS);
        self.landmarks = landmarks.map(|(role, card)| (role, self.keys.face(rules, all, card))).collect();
    }

    fn note_cards(&mut self, actor: Seat, public: &[Face]) {
        let mut before = self.public.iter().peekable();
        let is_new = |face: &&Face| {
            while before.next_if(|known| known < face).is_some() {}
            before.next_if_eq(face).is_none()
        };
        let shown: Vec<Face> = public.iter().filter(is_new).copied().collect();
        if shown.len() > MOST_SHOWN || shown.is_empty() && self.asked.is_none() {
            return;
        }
        for &face in &shown {
            self.add(actor, join(3, self.landmarks.len() as u64), Evidence::Shown(face));
        }
        for (role, landmark) in self.landmarks.clone() {
            for reply in shown.iter().copied().map(Some).chain(shown.is_empty().then_some(None)) {
                self.add(
                    actor,
                    join(role, reply.map_or(u64::MAX, |face| face.against(landmark))),
                    Evidence::Reply(reply, landmark),
                );
            }
        }
    }

    fn note_words(&mut self, actor: Seat, state: &State, values: &[u64]) {
        let rules = self.rules;
        let (of_game, of_a_seat) = (rules.definition.game_values.len(), rules.definition.seat_values.len());
        for (index, &value) in values.iter().enumerate() {
            if value != self.values[index] {
                let (seat, field) = match index.checked_sub(of_game) {
                    Some(place) => (Seat::new(place / of_a_seat), of_game + place % of_a_seat),
                    None => (actor, index),
                };
                self.add(seat, join(join(4, field as u64), value), Evidence::Said);
            }
        }
        let notes = state.recent_notes();
        let news = (0..notes.len())
            .find(|&news| notes[news..] == self.notes[..notes.len() - news])
            .unwrap_or(notes.len());
        for &note in &notes[..news] {
            self.add(actor, join(5, note), Evidence::Said);
        }
    }

    fn add(&mut self, seat: Seat, key: u64, evidence: Evidence) {
        let action_features = &mut self.action_features[seat.index()];
        if action_features.len() == MOST_ACTIONS {
            action_features.remove(0);
        }
        action_features.push(ActionFeature { turn: self.turn, key, evidence });
    }

    /// Gives `add` the features of this face being hidden in this zone.
    pub fn features(&self, zone: ZoneId, face: Face, mut add: impl FnMut(u64)) {
        let rules = self.rules;
        let (kind, round) = (join(8, rules.zones[zone].kind.index() as u64), self.turn / rules.seats as u32);
        add(join(join(9, zone.index() as u64), face.key));
        add(join(kind, face.key));
        add(join(join(kind, bucket(round.into()) / 4), face.key));
        let action_features =
            rules.zones[zone].owner.and_then(|owner| self.action_features.get(owner.index()));
        for action in action_features.into_iter().flatten() {
            // In most games a hand changes, so an old action may count for less.
            let age = ((self.turn - action.turn) / rules.seats as u32 + 1).ilog2().min(3);
            let (key, aged) = (join(kind, action.key), join(join(kind, action.key), age.into()));
            match action.evidence {
                Evidence::Shown(shown) => {
                    add(join(aged, face.against(shown)));
                    add(join(join(aged, shown.key), face.key));
                }
                Evidence::Reply(reply, landmark) => {
                    add(join(key, face.against(landmark) >> 2));
                    add(join(
                        join(aged, face.against(landmark)),
                        reply.map_or(0, |reply| face.against(reply)),
                    ));
                }
                Evidence::Said => add(join(aged, face.key)),
            }
        }
    }
}

/// Cards and lists are left out: which card a value holds may be a secret.
fn public_value(rules: &Ruleset, state: &State, index: usize) -> u64 {
    match state.shared_value(index) {
        _ if !rules.kept_from[index].is_empty() => 0,
        Value::Int(number) => bucket(number),
        Value::Card(_) | Value::Kept(_) | Value::Ability(_) => 0,
        other => stable_bits(rules, other),
    }
}
