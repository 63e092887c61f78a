//! The impact of buying a type, against doing without it.
//!
//! In each trial, lots bar a seat from a type or two, and send it to buy one of a type or two. A bar alone would find
//! the strong cards, but not the weak: nobody misses those.

use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::ids::{Seat, TypeId};
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::base::value::Value;
use cardwright_core::play::question::{Ask, Form, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::State;

use super::findings::Findings;
use super::lineup::{Lineup, is_shared, market_card, start_of};
use super::rows::Focus;
use super::study::{Balance, Deal, surprises};
use crate::playout::Intervention;

const STREAM: u64 = 0x3A2E << 48;

/// What the lots have told the seats in one trial.
struct Orders<'a> {
    rules: &'a Ruleset,
    lineup: &'a Lineup,
    barred: Vec<(Seat, TypeId)>,
    /// Until it has been bought.
    to_buy: Vec<(Seat, TypeId)>,
}

impl Balance {
    pub(super) fn give_orders(&self, deal: &mut Deal, findings: &mut Findings) -> Result<(), Diagnostic> {
        let (rules, mut rng) = (deal.rules, Rng::new(mix(deal.seed, STREAM)));
        let types = self.on_sale(rules, deal.seed);
        if types.is_empty() {
            return Ok(());
        }
        // One lot in so many bars a seat, and one sends it to buy.
        let odds = if self.focus == Focus::All { (2 * types.len() / 3).max(6) } else { 2 };
        let (fresh, mut winners, mut drawn) = (State::new(rules, deal.seed), Vec::new(), Vec::new());
        for trial in 0..self.trials(&self.bought) {
            let mut orders = Orders { rules, lineup: &self.lineup, barred: Vec::new(), to_buy: Vec::new() };
            // A lone type is given to one seat at a time, or every rival would be under orders too.
            let is_ordered = |seat: &Seat| {
                self.focus == Focus::All || seat.index() as u64 == deal.seed % rules.seats as u64
            };
            for (seat, id) in
                rules.seat_ids().filter(is_ordered).flat_map(|seat| types.iter().map(move |&id| (seat, id)))
            {
                let (list, sign) = match rng.below(odds) {
                    0 => (&mut orders.barred, -1.0),
                    1 => (&mut orders.to_buy, 1.0),
                    _ => continue,
                };
                list.push((seat, id));
                drawn.push((trial, seat, id, sign));
            }
            winners.push(deal.table.play_under(&fresh, deal.seed, &mut orders)?.0.outright);
        }
        let surprises: Vec<Vec<f64>> = rules.seat_ids().map(|seat| surprises(&winners, seat)).collect();
        let mut gains = vec![0.0; self.rows.types()];
        for (trial, seat, id, sign) in drawn {
            gains[id.index()] += sign * surprises[seat.index()][trial];
            findings.rows[self.rows.own(id)].tries += 1;
        }
        let seats = if self.focus == Focus::All { rules.seats } else { 1 };
        for id in types {
            findings.rows[self.rows.own(id)].impact.add(gains[id.index()] * odds as f64 / seats as f64);
        }
        Ok(())
    }

    /// A market may have other piles in each game.
    fn on_sale(&self, rules: &Ruleset, seed: u64) -> Vec<TypeId> {
        let mut types = self.bought.clone();
        types.retain(|&id| self.focus.covers(id));
        if let Some(start) = (!types.is_empty()).then(|| start_of(rules, seed)).flatten() {
            let mut is_there = vec![false; self.rows.types()];
            for card in start.card_ids().filter(|&card| is_shared(rules, start.zone_of(card))) {
                is_there[start.omniscient().card_type(card).index()] = true;
            }
            types.retain(|&id| is_there[id.index()] || self.lineup.is_only_named(id));
        }
        types
    }
}

impl Intervention for Orders<'_> {
    fn review(
        &mut self,
        state: &State,
        ask: &Ask,
        mut picks: Picks,
        ask_again: &mut dyn FnMut(&Ask) -> Option<Picks>,
    ) -> Picks {
        let market_cards: Vec<Option<TypeId>> =
            ask.options.iter().map(|&option| market_card(self.rules, state, option)).collect();
        if matches!(ask.form, Form::Group(_)) || market_cards.iter().all(Option::is_none) {
            return picks;
        }
        let is_barred = |position: &usize| {
            market_cards[*position].is_some_and(|id| self.barred.contains(&(ask.seat, id)))
        };
        if picks.iter().any(is_barred) {
            let allowed: Vec<usize> =
                (0..market_cards.len()).filter(|position| !is_barred(position)).collect();
            if allowed.len() >= ask.min {
                picks = self.second_choice(ask, &market_cards, allowed, picks.len(), ask_again);
            }
        }
        self.to_buy.retain(|&(seat, id)| {
            seat != ask.seat || picks.iter().all(|&pick| market_cards[pick] != Some(id))
        });
        // It waits for a moment when the seat would buy nothing dearer, and is not busy with its own cards.
        let is_due = |&(seat, id): &(Seat, TypeId)| {
            let yields = |&pick: &usize| match market_cards[pick] {
                Some(wanted) => !self.lineup.is_dearer(wanted, id),
                None => !matches!(ask.options[pick], Value::Card(_) | Value::Ability(_)),
            };
            seat == ask.seat && market_cards.contains(&Some(id)) && picks.last().is_none_or(yields)
        };
        if let Some(due) = self.to_buy.iter().position(is_due) {
            let (_, id) = self.to_buy.remove(due);
            picks.pop();
            picks.extend(market_cards.iter().position(|&market_card| market_card == Some(id)));
        }
        picks
    }
}

impl Orders<'_> {
    /// A player that cannot be asked again takes the dearest of the rest.
    fn second_choice(
        &self,
        ask: &Ask,
        market_cards: &[Option<TypeId>],
        mut allowed: Vec<usize>,
        count: usize,
        ask_again: &mut dyn FnMut(&Ask) -> Option<Picks>,
    ) -> Picks {
        let options = allowed.iter().map(|&position| ask.options[position]).collect();
        let narrower = Ask { options, max: ask.max.min(allowed.len()), ..ask.clone() };
        if let Some(picks) = (!allowed.is_empty()).then(|| ask_again(&narrower)).flatten() {
            return picks.iter().map(|&pick| allowed[pick]).collect();
        }
        let reach = |position: usize| market_cards[position].map_or(2.0, |id| self.lineup.reach(id));
        allowed.sort_by(|&one, &other| reach(one).total_cmp(&reach(other)));
        allowed.into_iter().take(count).collect()
    }
}
