//! Why a value or a score is what it is, in no more than one reader knows.
//!
//! The hooks are run in a determinization that is drawn from the seat's view, and those of hidden cards are left out. So all
//! that the real game adds is the result, which the view has anyway. Where the two differ, something unseen did it.

mod attribution;
mod score;
mod value;

use std::collections::BTreeMap;

use super::ledger::{Ledger, Read};
use super::machine::Machine;
use super::opening;
use super::session::{GivenAnswers, Session, Status};
use crate::base::diagnostic::Place;
use crate::base::ids::{CardId, Seat};
use crate::base::rng::Rng;
use crate::base::stack;
use crate::base::value::{Stored, Value};
use crate::observe::names::Names;
use crate::observe::narration::Reader;
use crate::observe::reason::Reason;
use crate::rules::{Ruleset, Settings};
use crate::state::State;
use crate::state::determinize::Determinizer;

const UNSEEN: &str = "something that you cannot see";

pub struct Explainer<'m, 'a> {
    rules: &'a Ruleset,
    real: &'m mut Machine<'a>,
    redrawn: &'m mut Machine<'a>,
    ledger: Ledger,
    /// Whose view has the ids of the cards. `None` for a watcher's.
    seat: Option<Seat>,
    names: Names,
}

impl Session {
    /// Plays the game again to keep its ledger, and lends out what can explain it to `seat`, or to a watcher.
    ///
    /// A finished game has no secrets from a seat, since its seed is then told.
    pub fn explain<T>(
        &self,
        seat: Option<Seat>,
        people: &BTreeMap<usize, String>,
        ask: impl FnOnce(&mut Explainer) -> Option<T>,
    ) -> Option<T> {
        let own = seat.map_or(Reader::Public, Reader::Seat);
        let reader = if matches!(self.status, Status::Over(_)) && seat.is_some() { Reader::All } else { own };
        let settings = Settings { is_interpreted: true, ..self.rules.settings.clone() };
        let rules = Ruleset::load(self.rules.bundle.clone(), settings).ok()?;
        let answers = [self.past.1.as_slice(), &self.answers].concat();
        let mut real =
            Machine::new(&rules, opening::state(&rules, self.seed).ok()?, GivenAnswers(answers.iter()));
        real.ledger = Some(Box::new(Ledger { reader, ..Ledger::default() }));
        stack::with_room(|| {
            while !self.is_at_base(&real.cx.state) {
                real.step().ok()?;
            }
            if self.ask().is_some() || self.journal.has_stopped || self.conceded().is_some() {
                // Events are counted to find where a step that was stopped part-way did so.
                (real.journal.is_on, real.journal.stops_at) =
                    (self.journal.has_stopped, self.journal.stops_at);
                let _waits = real.step();
                real.journal.is_on = false;
            }
            let mut redrawn = Machine::new(&rules, real.cx.state.clone(), GivenAnswers([].iter()));
            match reader {
                Reader::Seat(seat) => {
                    Determinizer::default().determinize(
                        &rules,
                        &mut redrawn.cx.state,
                        seat,
                        &mut Rng::new(0),
                    );
                }
                _ => redrawn.remove_secrets(reader),
            }
            let (ledger, names) = (*real.ledger.take()?, Names::new(&rules, own, people));
            ask(&mut Explainer { rules: &rules, real: &mut real, redrawn: &mut redrawn, ledger, seat, names })
        })
    }
}

impl Machine<'_> {
    /// Takes out of the game every card that `reader` does not know, and puts each secret value back to its start.
    fn remove_secrets(&mut self, reader: Reader) {
        let rules = self.cx.rules;
        let cards = rules.zone_ids().flat_map(|zone| self.cx.state.zone(zone).iter().rev().copied());
        for card in Vec::from_iter(cards.filter(|&card| !self.cx.is_known_to(reader, card))) {
            self.cx.state.relocate(rules, card, rules.limbo, None);
        }
        for (seat, (index, field)) in rules
            .seat_ids()
            .flat_map(|seat| std::iter::repeat(seat).zip(rules.definition.seat_values.iter().enumerate()))
        {
            if let Some(start) =
                Stored::new(field.start).filter(|_| !self.cx.is_known(reader, Value::Seat(seat), field.name))
            {
                self.cx.state.set_shared_value(rules, State::values_start(rules, seat) + index, start);
            }
        }
    }
}

fn reason(text: String, place: Option<&Place>, details: Vec<Reason>) -> Reason {
    Reason { text, amount: None, place: place.map(ToString::to_string), details }
}

/// "+2 by Ox".
fn part(amount: i64, text: &str, place: Option<&Place>) -> Reason {
    Reason { amount: Some(amount), ..reason(format!("{amount:+} {text}"), place, Vec::new()) }
}

impl Explainer<'_, '_> {
    /// `id` is the card's in the reader's view.
    pub fn card(&mut self, id: usize) -> Option<Reason> {
        let card = self.real.ids_in_view(self.seat).position(|&own| own == id && id > 0)?;
        let (rules, cards) = (self.rules, self.real.cx.state.omniscient());
        let card_type = &rules.definition.types[cards.card_type(card)];
        let mut details = Vec::from_iter(
            cards.is_silenced(card).then(|| reason("it is silenced".to_owned(), None, Vec::new())),
        );
        let mut told = Vec::from_iter(
            card_type.values.iter().filter(|field| field.is_bookkeeping).map(|field| field.name),
        );
        for terms in card_type.look.entries().filter_map(|(_, template)| template.as_sum()) {
            let names = Vec::from_iter(
                terms
                    .iter()
                    .filter_map(|(name, is_taken)| Some((rules.definition.strings.find(name)?, *is_taken))),
            );
            if names.first().is_some_and(|(first, _)| !told.contains(first))
                && let Some(sum) = self.sum(card, &names)
            {
                details.push(sum);
                told.extend(names.iter().map(|&(name, _)| name));
            }
        }
        for (slot, &name) in card_type.slots.iter().enumerate().filter(|(_, name)| !told.contains(name)) {
            let Some((value, found)) = self.value(Read::Current(Value::Card(card), name)) else { continue };
            let is_figure =
                matches!(value, Value::Int(number) if number != 0 || slot < card_type.params.len());
            // A flag that has gone on and off again says nothing about the card as it is.
            let is_as_it_began = !matches!(value, Value::Int(_)) && value == card_type.first_in(slot);
            if is_figure || !found.details.is_empty() && !is_as_it_began {
                details.push(found);
            }
        }
        if details.is_empty() {
            details.push(reason("nothing has changed it".to_owned(), None, Vec::new()));
        }
        Some(reason(self.name_of(card), None, details))
    }

    fn label_of(&mut self, card: CardId) -> String {
        self.real.unmetered(|machine| machine.label(card)).unwrap_or_else(|_| self.real.cx.plain_label(card))
    }

    fn name_of(&mut self, card: CardId) -> String {
        match self.real.cx.state.zone_of(card) {
            zone if zone == self.rules.limbo => self.label_of(card),
            zone => format!("{} in {}", self.label_of(card), self.names.of(&self.rules.zone_path(zone))),
        }
    }
}
