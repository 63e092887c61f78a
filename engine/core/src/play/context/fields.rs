//! Reads the stored params and values of cards, seats and the game.

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, Seat, SeatSet, ZoneId};
use crate::base::kind::Kind;
use crate::base::value::{StringId, Value, name};
use crate::content::definition::{CardType, Field, Slot};
use crate::content::properties::{self, is_built_in};
use crate::play::call_stack::LastKnown;
use crate::rules::read_only;
use crate::script::operation::{Halt, Outcome};
use crate::state::State;

impl<'a> Context<'a> {
    /// The common properties: those that build nothing and run no hook.
    #[inline(always)]
    pub fn plain_property(&mut self, target: Value, property: StringId) -> Option<Value> {
        let rules = self.rules;
        let unless_list = |value: Value| (!matches!(value, Value::Kept(_))).then_some(value);
        Some(match (target, property) {
            (Value::Card(card), _) => {
                let state = self.look();
                if let Some(value) = state.field(rules, card, property) {
                    return unless_list(value);
                }
                let zone = state.zone_of(card);
                match property {
                    _ if rules.hides_properties && rules.definition.columns.contains(&property) => {
                        Value::None
                    }
                    name::TYPE => Value::Text(rules.definition.types[state.card_type(card)].name),
                    name::OWNER => rules.zones[zone].owner.map_or(Value::None, Value::Seat),
                    name::ZONE if zone == rules.limbo => Value::None,
                    name::ZONE => Value::Zone(zone),
                    name::TAGS
                        if !rules.modifies_tags
                            && state
                                .buffs()
                                .iter()
                                .all(|buff| (buff.name, buff.target) != (name::TAGS, target)) =>
                    {
                        let printed = self.printed_tags(card);
                        unless_list(self.last_known(target, name::TAGS).unwrap_or(printed))?
                    }
                    name::HOME => state.home(card).map_or(Value::None, Value::Seat),
                    name::CONTROLLER => self.controller(card).map_or(Value::None, Value::Seat),
                    _ if rules.definition.columns.contains(&property) => Value::None,
                    _ => return None,
                }
            }
            (Value::Zone(zone), name::LEN) => Value::count(self.state.zone(zone).len()),
            (Value::Zone(zone), name::IS_EMPTY) => self.state.zone(zone).is_empty().into(),
            (Value::Game, _) if let Some(index) = rules.game_value(property) => {
                unless_list(self.state.shared_value(index))?
            }
            (Value::Game, name::TURN) => Value::Int(self.state.progress().turn.into()),
            (Value::Game, name::SEAT) => Value::Seat(self.state.progress().seat),
            (Value::Seat(_), _) => unless_list(self.seat_value(target, rules.seat_value(property)?)?)?,
            _ => return None,
        })
    }

    /// This and the next three give `None` for a holder of another kind.
    #[inline(always)]
    pub fn card_field(&mut self, holder: Value, name: StringId, slot: Slot) -> Option<Value> {
        let (rules, Value::Card(card)) = (self.rules, holder) else { return None };
        self.look().field_at(rules, card, name, slot)
    }

    #[inline(always)]
    pub fn owner(&mut self, holder: Value) -> Option<Value> {
        let (rules, Value::Card(card)) = (self.rules, holder) else { return None };
        Some(rules.zones[self.look().zone_of(card)].owner.map_or(Value::None, Value::Seat))
    }

    #[inline(always)]
    pub fn game_value(&self, holder: Value, index: usize) -> Option<Value> {
        matches!(holder, Value::Game).then(|| self.state.shared_value(index))
    }

    #[inline(always)]
    pub fn seat_value(&mut self, holder: Value, index: usize) -> Option<Value> {
        let Value::Seat(seat) = holder else { return None };
        let index = State::values_start(self.rules, seat) + index;
        self.calls.secrets.unknown_to |= self.rules.kept_from[index];
        Some(self.state.shared_value(index))
    }

    /// Its type's tags, less the keywords if it is silenced.
    #[inline(always)]
    pub fn printed_tags(&mut self, card: CardId) -> Value {
        let (constants, state) = (&self.rules.constants, self.look());
        let by_type = if state.is_silenced(card) { &constants.silenced_tags } else { &constants.tags };
        by_type[state.card_type(card)]
    }

    /// While one of its pending effects happens, that is the effect's controller.
    pub fn controller(&self, card: CardId) -> Option<Seat> {
        match self.last_known(Value::Card(card), name::CONTROLLER) {
            Some(Value::Seat(seat)) => Some(seat),
            _ => self.state.controller(card),
        }
    }

    pub fn params_map(&mut self, card: CardId) -> Value {
        let (start, state) = (self.heap.len(), self.state.look(&mut self.driver));
        let names = &self.rules.definition.types[state.card_type(card)].slots;
        for (&name, &value) in names.iter().zip(state.params(self.rules, card)) {
            self.heap.extend([Value::Text(name), value]);
        }
        Value::Map(self.heap.run_from(start))
    }

    #[inline(always)]
    pub fn card_slot(&mut self, card: CardId, property: StringId) -> Outcome<(&'a CardType, usize)> {
        let definition = &self.rules.definition;
        let card_type = &definition.types[self.look().card_type(card)];
        let slot = card_type.slot(property).ok_or_else(|| match &*definition.strings.get(property) {
            built_in if is_built_in(Kind::Card, built_in) => read_only(built_in),
            unknown => card_type.no_such_slot(unknown, &definition.strings),
        })?;
        Ok((card_type, slot))
    }

    /// The seats that do not know this value, where it is a seat's secret.
    pub fn kept_from(&self, target: Value, property: StringId) -> SeatSet {
        let Value::Seat(_) = target else { return SeatSet::NONE };
        self.shared_value(target, property).map_or(SeatSet::NONE, |(index, _)| self.rules.kept_from[index])
    }

    /// Where a seat's or the game's value is stored, and its declaration.
    #[inline(always)]
    pub fn shared_value(&self, target: Value, property: StringId) -> Outcome<(usize, &'a Field)> {
        let (rules, definition) = (self.rules, &self.rules.definition);
        let (fields, start, index) = match target {
            Value::Seat(seat) => (
                definition.seat_values.as_slice(),
                State::values_start(rules, seat),
                rules.seat_value(property),
            ),
            Value::Game => (definition.game_values.as_slice(), 0, rules.game_value(property)),
            _ => (&[][..], 0, None),
        };
        index
            .map(|index| (start + index, &fields[index]))
            .ok_or_else(|| self.no_such_property(target, property, fields))
    }

    #[cold]
    fn no_such_property(&self, target: Value, property: StringId, fields: &[Field]) -> Halt {
        let property = self.rules.definition.strings.get(property);
        let table = match target {
            Value::Seat(_) => Some("seat"),
            Value::Game => Some("game"),
            _ => None,
        };
        if is_built_in(target.kind(), &property) {
            return read_only(&property).into();
        }
        let own = self.rules.definition.field_names(fields);
        let known = own.iter().cloned().chain(properties::names_of(target.kind()).map(str::to_owned));
        let zone = self.rules.definition.zones.iter().find(|zone| zone.name == *property);
        let error = Diagnostic::error(format!("{} has no property `{property}`", target.kind_name()));
        match (target, table, zone) {
            (Value::None, ..) => {
                let error = Diagnostic::error(format!("there is nothing here to take `{property}` from"))
                    .hint("the value before the dot is `()`, as from an empty zone or as a destroyed card's owner; check it with `!= ()`");
                match self.running_card().map(|card| self.state.zone_of(card)) {
                    Some(zone) if zone != self.rules.limbo && self.rules.zones[zone].owner.is_none() => error.note(
                        "this card is in a shared zone, so it has no owner; the seat that played it is `card.controller`",
                    ),
                    _ => error,
                }
            }
            (_, _, Some(zone)) => error.hint(format!(
                "a zone is a function: `{property}({})`",
                if zone.per_seat { "seat" } else { "" }
            )),
            (Value::Seat(_), ..) if &*property == "score" => {
                error.hint("a score comes from the rules: `score(seat)`")
            }
            (_, Some(table), _) => error
                .suggest(&property, known)
                .note(format!("values are declared under [values.{table}] in game.toml")),
            (Value::Zone(_), ..) => error.suggest(&property, known),
            _ => error,
        }
        .into()
    }

    #[inline(always)]
    pub fn stored(&mut self, card: CardId, name: StringId) -> Option<Value> {
        let rules = self.rules;
        self.look().field(rules, card, name)
    }

    /// A card's or a seat's stored value. `None` for a card that lacks it.
    #[inline(always)]
    pub fn stored_on(&mut self, target: Value, name: StringId) -> Outcome<Option<Value>> {
        match target {
            Value::Card(card) if let Some(stored) = self.stored(card, name) => Ok(Some(stored)),
            Value::Card(_) => self.require_known(name).map(|()| None),
            _ => {
                let index = self.shared_value(target, name)?.0;
                self.calls.secrets.unknown_to |= self.rules.kept_from[index];
                Ok(Some(self.state.shared_value(index)))
            }
        }
    }

    /// A card may lack a name that others have, but a name that none has is a typo.
    #[cold]
    pub fn require_known(&self, name: StringId) -> Outcome<()> {
        let definition = &self.rules.definition;
        if definition.columns.contains(&name)
            || definition.types.iter().any(|card_type| card_type.slot(name).is_some())
        {
            return Ok(());
        }
        let name = definition.strings.get(name);
        Err(Diagnostic::error(format!("no card has a param or value `{name}`"))
            .suggest(&name, definition.card_field_names())
            .into())
    }

    #[inline(always)]
    pub fn last_known(&self, target: Value, name: StringId) -> Option<Value> {
        if self.calls.departed.is_empty() {
            return None;
        }
        let holds = |known: &&LastKnown| {
            (Value::Card(known.card), known.name) == (target, name)
                && known.arrived == Some(self.state.arrival(known.card))
        };
        self.calls.departed.iter().rfind(holds).map(|known| known.value)
    }

    /// A hook that changes a value itself expects to read the new one. With no name, all have changed.
    #[inline(always)]
    pub fn forget_last_known(&mut self, target: Value, name: Option<StringId>) {
        for known in &mut self.calls.departed {
            if Value::Card(known.card) == target && name.is_none_or(|name| name == known.name) {
                known.arrived = None;
            }
        }
    }

    pub fn leaves_play(&mut self, card: CardId, to: ZoneId) -> bool {
        let (rules, state) = (self.rules, self.look());
        let (card_type, from) = (state.card_type(card), state.zone_of(card));
        let is_in_play = |zone| zone != rules.limbo && rules.zone_kind(zone).active;
        !is_in_play(to)
            && (is_in_play(from) || rules.is_active(card_type, from) && !rules.is_active(card_type, to))
    }
}
