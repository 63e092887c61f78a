//! The impact of holding a type in place of an average card.
//!
//! The game is played at random until the seats hold cards, and some of those are picked. In each trial, every one of
//! them becomes a type that is drawn at random. So what a seat holds there owes nothing to its play or its luck.

use cardwright_bots::random::AllRandom;
use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::ids::{CardId, Seat, TypeId, ZoneId};
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::content::definition::Visibility;
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::determinize::reroll;
use cardwright_core::state::{Phase, State};

use super::findings::Findings;
use super::lineup::{Method, hand_rank, rank};
use super::rows::Focus;
use super::study::{Balance, Deal, surprises};

const STREAM: u64 = 0x5A4B << 48;

impl Balance {
    /// With many types, each game must try more of them. More than three would leave little of a hand.
    pub(super) fn swaps_a_seat(&self) -> usize {
        if self.focus == Focus::All { (self.held.len() / 8).clamp(1, 3) } else { 1 }
    }

    pub(super) fn swap_in(&self, deal: &mut Deal, findings: &mut Findings) -> Result<(), Diagnostic> {
        let (rules, mut rng) = (deal.rules, Rng::new(mix(deal.seed, STREAM)));
        let Some(fork) = (!self.held.is_empty()).then(|| self.first_hands(rules, deal.seed)).flatten() else {
            return Ok(());
        };
        let mut places = Vec::<(Seat, CardId)>::new();
        for seat in rules.seat_ids() {
            let (mut cards, is_hand) = self.cards_of(rules, &fork, seat);
            if is_hand {
                rng.shuffle(&mut cards);
            }
            places.extend(cards.into_iter().take(self.swaps_a_seat()).map(|card| (seat, card)));
        }
        let in_game = fork.card_ids().filter(|&card| fork.zone_of(card) != rules.limbo);
        let mut average: Vec<TypeId> = in_game.map(|card| fork.omniscient().card_type(card)).collect();
        average.retain(|&id| self.is_held(id));
        let lots = match self.focus {
            Focus::One(own) => [vec![own; average.len()], average.clone()].concat(),
            _ => self.held.clone(),
        };
        let (mut winners, mut drawn, mut state) = (Vec::new(), Vec::new(), fork.clone());
        for trial in 0..self.trials(&self.held) {
            state.copy_from(&fork);
            for &(seat, card) in &places {
                let id = lots[rng.below(lots.len())];
                reroll(rules, &mut state, card, id, &mut rng);
                drawn.push((
                    trial,
                    seat,
                    self.rows.of_card(rules, id, state.omniscient().params(rules, card)),
                ));
            }
            winners.push(deal.table.play_from(&state, deal.seed)?.0.outright);
        }
        let surprises: Vec<Vec<f64>> = rules.seat_ids().map(|seat| surprises(&winners, seat)).collect();
        let mut gains = vec![0.0; self.rows.count];
        for (trial, seat, rows) in drawn {
            for row in rows {
                gains[row] += surprises[seat.index()][trial] / places.len() as f64;
                findings.rows[row].tries += 1;
            }
        }
        self.note_gains(&gains, &lots, &average, findings);
        Ok(())
    }

    /// A row's gain, over its chance of being drawn, is on average its lead over a card of the `lots`.
    fn note_gains(&self, gains: &[f64], lots: &[TypeId], average: &[TypeId], findings: &mut Findings) {
        let mut odds = vec![0.0; self.rows.types()];
        lots.iter().for_each(|id| odds[id.index()] += 1.0 / lots.len() as f64);
        let lead = |id: &TypeId| gains[self.rows.own(*id)] / odds[id.index()];
        let averages_lead = average.iter().map(lead).sum::<f64>() / average.len() as f64;
        for &id in self.held.iter().filter(|&&id| self.focus.covers(id)) {
            for (row, share) in self.rows.of_type(id) {
                findings.rows[row].impact.add(gains[row] / (odds[id.index()] * share) - averages_lead);
            }
        }
    }

    fn is_held(&self, card_type: TypeId) -> bool {
        self.lineup.roles[card_type].method() == Some(Method::Swap)
    }

    /// Bots that drafted would already hold the best cards, and a card that takes those away would be credited with
    /// their worth. So it is random players who get there.
    fn first_hands(&self, rules: &Ruleset, seed: u64) -> Option<State> {
        let mut machine = Machine::new(rules, State::new(rules, seed), AllRandom { seed });
        let (mut best, mut first_turn) = (None::<(usize, State)>, None);
        loop {
            if machine.step().is_err() || machine.cx.state.progress().phase == Phase::Over {
                break;
            }
            let worth = |seat| match self.cards_of(rules, &machine.cx.state, seat) {
                (cards, _) if cards.is_empty() => 0,
                (_, is_hand) => 1 + usize::from(is_hand),
            };
            let (worth, turn) = (rules.seat_ids().map(worth).sum(), machine.cx.state.progress().turn);
            if worth > best.as_ref().map_or(0, |best| best.0) {
                best = Some((worth, machine.cx.state.clone()));
            }
            // The others get one round to take up theirs.
            if worth == 2 * rules.seats
                || worth > 0 && turn >= *first_turn.get_or_insert(turn) + rules.seats as u32
            {
                break;
            }
        }
        best.map(|(_, state)| state)
    }

    /// Those of the seat's hand, or failing that of its deck, and whether it is the hand.
    fn cards_of(&self, rules: &Ruleset, state: &State, seat: Seat) -> (Vec<CardId>, bool) {
        let hand = hand_rank(rules);
        let may_hold = |&zone: &ZoneId| {
            rules.zones[zone].owner == Some(seat)
                && (Some(rank(rules, zone)) == hand || rules.zone_kind(zone).visible == Visibility::None)
        };
        let mut zones: Vec<ZoneId> = rules.zone_ids().filter(may_hold).collect();
        zones.sort_by_key(|&zone| rank(rules, zone));
        let held = |zone: ZoneId| {
            let cards = state.zone(zone).iter().copied();
            let cards =
                Vec::from_iter(cards.filter(|&card| self.is_held(state.omniscient().card_type(card))));
            (!cards.is_empty()).then(|| (cards, Some(rank(rules, zone)) == hand))
        };
        zones.into_iter().find_map(held).unwrap_or_default()
    }
}
