//! Cards by themselves, outside any game: for a catalogue, or to print.

use crate::base::ids::TypeId;
use crate::base::value::{Stored, Value};
use crate::observe::view::{Card, Item};
use crate::play::machine::Machine;
use crate::play::question::{Ask, Driver, Picks};
use crate::rules::Ruleset;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Redraw, State};

struct Nobody;

impl Redraw for Nobody {}

impl Driver for Nobody {
    fn answer(&mut self, _: &mut State, _: &Ask) -> Outcome<Picks> {
        Err(Halt::Wait)
    }
}

impl Ruleset {
    /// A fresh card of each type, with params from the middle of their ranges.
    pub fn samples(&self) -> impl Iterator<Item = Card> {
        self.definition.types.iter_enumerated().filter_map(|(index, card_type)| {
            self.sample(
                index,
                card_type.params.iter().map(|param| param.domain.nth(param.domain.size() / 2)).collect(),
            )
        })
    }

    /// `card` with the values that the rules' `modify_` hooks give a fresh one.
    pub fn as_printed(&self, card: &Card) -> Card {
        let param = |(_, item): (_, &Item)| match item {
            Item::Int(number) => Value::Int(*number),
            Item::Bool(flag) => (*flag).into(),
            other => self.text(&other.to_string()),
        };
        let fresh = self
            .definition
            .type_named(&card.card_type)
            .and_then(|index| self.sample(index, card.params.iter().map(param).collect()));
        Card { values: fresh.map_or_else(|| card.values.clone(), |fresh| fresh.values), ..card.clone() }
    }

    fn sample(&self, card_type: TypeId, params: Vec<Value>) -> Option<Card> {
        let mut machine = Machine::new(self, State::new(self, 0), Nobody);
        let zone = self.zone_ids().find(|&zone| !self.is_active(card_type, zone)).unwrap_or_default();
        let params: Vec<Stored> = params.into_iter().map(Stored::new).collect::<Option<_>>()?;
        let card = machine.state.create(self, card_type, &params, zone);
        machine.state.show(self, card, self.everyone);
        machine.erased().lone_card_view(card)
    }
}
