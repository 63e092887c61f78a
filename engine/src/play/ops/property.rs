//! Reading and assigning the properties of cards, seats, zones, events and the game.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, Seat, SeatSet};
use crate::base::value::{Text, Value, name};
use crate::content::definition::{CardType, Field};
use crate::content::names;
use crate::content::template::Reading;
use crate::observe::event::Event;
use crate::play::call::{Frame, OPERATION_EFFORT};
use crate::play::machine::Machine;
use crate::rules::read_only;
use crate::script::operation::{Halt, Outcome};
use crate::state::State;

impl<'a> Machine<'a> {
    #[inline]
    pub fn get(&mut self, target: Value, property: Text) -> Outcome {
        let value = match target {
            _ if let Some(value) = self.plain_property(target, property) => value,
            Value::Card(card) => self.card_property(card, property)?,
            Value::Event(event) => self.event_field(event, property)?,
            Value::Ability(ability) => self.ability_property(ability, property)?,
            _ => self.state.shared_value(self.shared_value(target, property)?.0),
        };
        Ok(self.for_script(value))
    }

    /// The common properties: those that build nothing and run no hook.
    #[inline(always)]
    pub fn plain_property(&mut self, target: Value, property: Text) -> Option<Value> {
        let rules = self.rules;
        let shared = |fields: &[Field]| fields.iter().position(|field| field.name == property);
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
                    name::TAGS => self.tags(card),
                    _ if rules.definition.columns.contains(&property) => Value::None,
                    _ => return None,
                }
            }
            (Value::Zone(zone), name::LEN) => Value::count(self.state.zone(zone).len()),
            (Value::Zone(zone), name::IS_EMPTY) => self.state.zone(zone).is_empty().into(),
            (Value::Game, _) if let Some(index) = shared(&rules.definition.game_values) => {
                unless_list(self.state.shared_value(index))?
            }
            (Value::Game, name::TURN) => Value::Int(self.state.progress().turn.into()),
            (Value::Game, name::SEAT) => Value::Seat(self.state.progress().seat),
            (Value::Seat(seat), _) => {
                let index = State::values_start(rules, seat) + shared(&rules.definition.seat_values)?;
                self.calls.secrets.unknown_to |= rules.kept_from[index];
                unless_list(self.state.shared_value(index))?
            }
            _ => return None,
        })
    }

    #[inline(always)]
    pub(super) fn tags(&mut self, card: CardId) -> Value {
        let (constants, state) = (&self.rules.constants, self.look());
        let by_type = if state.is_silenced(card) { &constants.silenced_tags } else { &constants.tags };
        let tags = by_type[state.card_type(card)];
        self.last_known(Value::Card(card), name::TAGS).unwrap_or(tags)
    }

    fn card_property(&mut self, card: CardId, property: Text) -> Outcome {
        let rules = self.rules;
        Ok(match property {
            name::LABEL => {
                let label = self.label(card)?;
                self.spend(label.len())?;
                Value::Text(rules.definition.texts.passing(&label))
            }
            name::PARAMS => self.params_map(card),
            _ => {
                let (_, slot) = self.card_slot(card, property)?;
                self.look().slot(card, slot)
            }
        })
    }

    pub fn params_map(&mut self, card: CardId) -> Value {
        let (start, state) = (self.heap.len(), self.state.look(&mut self.driver));
        let names = &self.rules.definition.types[state.card_type(card)].slots;
        for (&name, &value) in names.iter().zip(state.params(self.rules, card)) {
            self.heap.push(Value::Text(name));
            self.heap.push(value);
        }
        Value::Map(self.heap.run_from(start))
    }

    #[inline(always)]
    fn card_slot(&mut self, card: CardId, property: Text) -> Outcome<(&'a CardType, usize)> {
        let definition = &self.rules.definition;
        let card_type = &definition.types[self.look().card_type(card)];
        let slot = card_type.slot(property).ok_or_else(|| match &*definition.texts.get(property) {
            built_in if names::CARD_PROPERTIES.contains(&built_in) => read_only(built_in),
            unknown => card_type.no_such_slot(unknown, &definition.texts),
        })?;
        Ok((card_type, slot))
    }

    /// Inside its own `label` hook, a card has the label of its TOML.
    pub fn label(&mut self, card: CardId) -> Outcome<String> {
        let hook = self.hook_of_type(&self.rules.program.hooks.label, card);
        let is_running = |hook: &Frame| self.calls.frames.contains(hook);
        let Some(hook) = hook.filter(|hook| !is_running(hook)) else {
            return self.declared_label(card);
        };
        match self.read(hook, &[])? {
            Value::Text(label) => Ok(self.rules.definition.texts.string(label)),
            other => Err(self.wrong_result(hook.function, "a text", other)),
        }
    }

    fn declared_label(&mut self, card: CardId) -> Outcome<String> {
        let (rules, card_type) = (self.rules, self.look().card_type(card));
        let mut failure = Ok(());
        let label = rules.definition.types[card_type].label.fill_as_asked(|field, reading| {
            let name = rules.definition.texts.intern(field);
            let mut value = self.stored(card, name).unwrap_or_default();
            if reading == Some(Reading::Current) {
                let current = self
                    .modifiers(name)
                    .and_then(|modifiers| self.modified(&modifiers, Value::Card(card), value));
                match current.and_then(|current| self.for_state(value, current)) {
                    Ok(current) => value = current,
                    Err(halt) => failure = Err(halt),
                }
            }
            self.look().in_words(rules, value)
        });
        failure.map(|()| label)
    }

    /// The seats that do not know this value, where it is a seat's secret.
    pub fn kept_from(&self, target: Value, property: Text) -> SeatSet {
        let Value::Seat(_) = target else { return SeatSet::NONE };
        self.shared_value(target, property).map_or(SeatSet::NONE, |(index, _)| self.rules.kept_from[index])
    }

    /// Where a seat's or the game's value is stored, and its declaration.
    #[inline]
    pub fn shared_value(&self, target: Value, property: Text) -> Outcome<(usize, &'a Field)> {
        let rules = self.rules;
        let (fields, start) = match target {
            Value::Seat(seat) => (rules.definition.seat_values.as_slice(), State::values_start(rules, seat)),
            Value::Game => (rules.definition.game_values.as_slice(), 0),
            _ => (&[][..], 0),
        };
        let index = fields.iter().position(|field| field.name == property);
        index
            .map(|index| (start + index, &fields[index]))
            .ok_or_else(|| self.no_such_property(target, property, fields))
    }

    #[cold]
    fn no_such_property(&self, target: Value, property: Text, fields: &[Field]) -> Halt {
        let property = self.rules.definition.texts.get(property);
        let (built_in, table) = match target {
            Value::Seat(_) => (names::SEAT_PROPERTIES, Some("seat")),
            Value::Game => (names::GAME_PROPERTIES, Some("game")),
            Value::Zone(_) => (names::ZONE_PROPERTIES, None),
            _ => (&[][..], None),
        };
        if built_in.contains(&&*property) {
            return read_only(&property).into();
        }
        let own = self.rules.definition.field_names(fields);
        let known = own.iter().map(String::as_str).chain(built_in.iter().copied());
        let zone = self.rules.definition.zones.iter().find(|zone| zone.name == *property);
        let fault = Diagnostic::error(format!("{} has no property `{property}`", target.kind_name()));
        match (target, table, zone) {
            (Value::None, ..) => {
                Diagnostic::error(format!("there is nothing here to take `{property}` from"))
                    .hint("the value before the dot is `()`, as from an empty zone or as a destroyed card's owner; check it with `!= ()`")
            }
            (_, _, Some(zone)) => fault.hint(format!(
                "a zone is a function: `{property}({})`",
                if zone.per_seat { "seat" } else { "" }
            )),
            (Value::Seat(_), ..) if &*property == "score" => {
                fault.hint("a score comes from the rules: `score(seat)`")
            }
            (_, Some(table), _) => fault
                .suggest(&property, known)
                .note(format!("values are declared under [values.{table}] in game.toml")),
            (Value::Zone(_), ..) => fault.suggest(&property, known),
            _ => fault,
        }
        .into()
    }

    /// It costs nothing unless the value is new, since Rhai also does this for links that were only read.
    pub fn write_back(&mut self, target: Value, property: Text, value: Value) -> Outcome {
        let (fixed, budget) = (self.rules.fixed_property(target, property)?, self.budget);
        let old = fixed.map_or_else(|| self.get(target, property), Ok)?;
        self.budget = budget;
        if self.are_equal(old, value) {
            Ok(Value::None)
        } else if fixed.is_some() {
            Err(read_only(&self.rules.definition.texts.get(property)).into())
        } else {
            self.spend(OPERATION_EFFORT)?;
            self.set(target, property, value)
        }
    }

    pub fn are_equal(&self, one: Value, other: Value) -> bool {
        match (one, other) {
            _ if one == other => true,
            (Value::List(one), Value::List(other)) => {
                one.len() == other.len()
                    && self
                        .heap
                        .items(one)
                        .iter()
                        .zip(self.heap.items(other))
                        .all(|(&a, &b)| self.are_equal(a, b))
            }
            (Value::Map(one), Value::Map(other)) => {
                // Maps that came from a script are sorted alike, so the search starts at the same place.
                let theirs = self.heap.items(other);
                let has = |at: usize, entry: &[Value]| {
                    let mut rest = theirs[at..].chunks(2).chain(theirs[..at].chunks(2));
                    rest.find(|twin| twin[0] == entry[0])
                        .is_some_and(|twin| self.are_equal(twin[1], entry[1]))
                };
                one.len() == other.len()
                    && self.heap.items(one).chunks(2).enumerate().all(|(at, entry)| has(2 * at, entry))
            }
            _ => false,
        }
    }

    #[inline]
    pub fn set(&mut self, target: Value, property: Text, value: Value) -> Outcome {
        match target {
            Value::Card(card) => self.set_on_card(card, property, value)?,
            Value::Event(event) => self.set_event_field(event, property, value)?,
            _ => self.set_shared(target, property, value)?,
        }
        Ok(Value::None)
    }

    fn set_on_card(&mut self, card: CardId, property: Text, value: Value) -> Outcome<()> {
        let (rules, (card_type, slot)) = (self.rules, self.card_slot(card, property)?);
        let texts = &rules.definition.texts;
        if slot < card_type.params.len() {
            let fault = Diagnostic::error(format!(
                "`{}` is a param of card `{}`, and params never change",
                texts.get(property),
                card_type.id
            ));
            return Err(fault.hint("declare it under [values] to change it, or use `transform`").into());
        }
        let old = self.look().slot(card, slot);
        let value = self.for_state(old, value)?;
        if !self.may_change(old, value)? {
            return Ok(());
        }
        let stored = card_type.admit(slot, value, texts)?;
        // The log names the card as it was, since its label may show this value.
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.state.set_slot(rules, card, slot, stored);
        self.forget_last_known(Value::Card(card), Some(property));
        self.log(|machine| {
            let card = before.map(|shown| shown.for_seats(machine.state.viewers(card)));
            machine.change_event(card, None, property, old, value)
        })
    }

    fn set_shared(&mut self, target: Value, property: Text, value: Value) -> Outcome<()> {
        let (index, field) = self.shared_value(target, property)?;
        let old = self.state.shared_value(index);
        let value = self.for_state(old, value)?;
        if !self.may_change(old, value)? {
            return Ok(());
        }
        let Some(stored) = field.admit(value) else {
            let property = self.rules.definition.texts.get(property);
            return crate::script::operation::fail(format!(
                "value `{property}` holds {}, not {}",
                field.kind_name(),
                value.kind_name()
            ));
        };
        self.state.set_shared_value(self.rules, index, stored);
        let seat = if let Value::Seat(seat) = target { Some(seat) } else { None };
        self.log(|machine| machine.change_event(None, seat, property, old, value))
    }

    #[inline(always)]
    fn may_change(&mut self, old: Value, new: Value) -> Outcome<bool> {
        self.calls.changes += u64::from(old != new);
        if old != new && self.calls.reader.is_some() {
            Err(self.only_reads("change a value"))
        } else {
            Ok(old != new)
        }
    }

    fn change_event(
        &mut self,
        card: Option<crate::observe::event::Shown>,
        seat: Option<Seat>,
        property: Text,
        old: Value,
        new: Value,
    ) -> Outcome<Event> {
        Ok(Event::Change {
            card,
            seat: seat.map(|seat| self.rules.seat_name(seat).to_owned()),
            name: self.rules.definition.texts.string(property),
            hidden_from: seat.map_or(SeatSet::NONE, |seat| self.kept_from(Value::Seat(seat), property)),
            from: self.mention(old)?,
            to: self.mention(new)?,
        })
    }
}
