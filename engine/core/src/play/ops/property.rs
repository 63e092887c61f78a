//! Reading and assigning the properties of cards, seats, zones, events and the game.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, Seat, SeatSet};
use crate::base::value::{StringId, Value, name};
use crate::content::template::Reading;
use crate::observe::event::Event;
use crate::play::call_stack::{Frame, OPERATION_EFFORT};
use crate::play::context::Hooks;
use crate::play::current::Evaluator;
use crate::play::machine::Machine;
use crate::rules::read_only;
use crate::script::operation::Outcome;

impl<'a> Machine<'a> {
    #[inline]
    pub fn get(&mut self, target: Value, property: StringId) -> Outcome {
        let value = match target {
            _ if let Some(value) = self.cx.plain_property(target, property) => value,
            Value::Card(card) => self.card_property(card, property)?,
            Value::Event(event) => self.events.field(self.cx.rules, event, property)?,
            Value::Effect(effect) => self.effect_property(effect, property)?,
            Value::Ability(ability) => self.ability_property(ability, property)?,
            _ => self.cx.state.shared_value(self.cx.shared_value(target, property)?.0),
        };
        Ok(self.cx.for_script(value))
    }

    fn card_property(&mut self, card: CardId, property: StringId) -> Outcome {
        let rules = self.cx.rules;
        Ok(match property {
            name::LABEL => {
                let label = self.label(card)?;
                self.cx.calls.named = Some(card);
                // Only a very long label costs more, so that renaming a card changes no bot's budget.
                self.cx.spend(12 + label.len().saturating_sub(128))?;
                Value::Text(rules.definition.strings.passing(&label))
            }
            name::TAGS => self.tags(card)?,
            name::PARAMS => self.cx.params_map(card),
            _ => {
                let (_, slot) = self.cx.card_slot(card, property)?;
                self.cx.look().slot(card, slot)
            }
        })
    }

    /// Inside its own `label` hook, a card has the label of its TOML.
    pub fn label(&mut self, card: CardId) -> Outcome<String> {
        let hook = self.cx.hook_of_type(&self.cx.rules.program.hooks.label, card);
        let is_running = |hook: &Frame| self.cx.calls.frames.contains(hook);
        let Some(hook) = hook.filter(|hook| !is_running(hook)) else {
            return self.declared_label(card);
        };
        match self.read(hook, &[])? {
            Value::Text(label) => Ok(self.cx.rules.definition.strings.string(label)),
            other => Err(self.cx.wrong_result(hook.function, "a text", other)),
        }
    }

    fn declared_label(&mut self, card: CardId) -> Outcome<String> {
        let (rules, card_type) = (self.cx.rules, self.cx.look().card_type(card));
        let mut failure = Ok(());
        let label = rules.definition.types[card_type].label.fill_as_asked(|field, reading| {
            let name = rules.definition.strings.intern(field);
            let mut value = self.cx.stored(card, name).unwrap_or_default();
            if reading == Some(Reading::Current) {
                match Evaluator(self).lasting(Value::Card(card), name, value) {
                    Ok(current) => value = current,
                    Err(halt) => failure = Err(halt),
                }
            }
            self.cx.look().in_words(rules, value)
        });
        failure.map(|()| label)
    }

    /// It costs nothing unless the value is new, since Rhai also does this for links that were only read.
    pub fn write_back(&mut self, target: Value, property: StringId, value: Value) -> Outcome {
        let (fixed, budget) = (self.cx.rules.fixed_property(target, property)?, self.cx.budget);
        let old = fixed.map_or_else(|| self.get(target, property), Ok)?;
        self.cx.budget = budget;
        if self.cx.are_equal(old, value) {
            Ok(Value::None)
        } else if fixed.is_some() {
            Err(read_only(&self.cx.rules.definition.strings.get(property)).into())
        } else {
            self.cx.spend(OPERATION_EFFORT)?;
            self.set(target, property, value)
        }
    }

    #[inline(always)]
    pub fn set(&mut self, target: Value, property: StringId, value: Value) -> Outcome {
        match target {
            Value::Card(card) => self.set_on_card(card, property, value)?,
            Value::Event(event) => self.events.set_field(&mut self.cx, event, property, value)?,
            Value::Effect(effect) => self.set_on_effect(effect, property, value)?,
            _ => self.set_shared(target, property, value)?,
        }
        Ok(Value::None)
    }

    fn set_on_card(&mut self, card: CardId, property: StringId, value: Value) -> Outcome<()> {
        let (rules, (card_type, slot)) = (self.cx.rules, self.cx.card_slot(card, property)?);
        let strings = &rules.definition.strings;
        if slot < card_type.params.len() {
            let error = Diagnostic::error(format!(
                "`{}` is a param of card `{}`, and params never change",
                strings.get(property),
                card_type.id
            ));
            return Err(error.hint("declare it under [values] to change it, or use `transform`").into());
        }
        let old = self.cx.look().slot(card, slot);
        let value = self.cx.for_state(old, value)?;
        if !self.may_change(old, value)? {
            return Ok(());
        }
        let stored = card_type.admit(slot, value, strings)?;
        // The log names the card as it was, since its label may show this value.
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.cx.state.set_slot(rules, card, slot, stored);
        self.cx.forget_last_known(Value::Card(card), Some(property));
        self.log(|machine| {
            let card = before.map(|shown| shown.for_seats(machine.cx.state.viewers(card)));
            machine.change_event(card, None, property, old, value)
        })
    }

    fn set_shared(&mut self, target: Value, property: StringId, value: Value) -> Outcome<()> {
        let (index, field) = self.cx.shared_value(target, property)?;
        let old = self.cx.state.shared_value(index);
        let value = self.cx.for_state(old, value)?;
        if !self.may_change(old, value)? {
            return Ok(());
        }
        let Some(stored) = field.admit(value) else {
            let property = self.cx.rules.definition.strings.get(property);
            return crate::script::operation::fail(format!(
                "value `{property}` holds {}, not {}",
                field.kind_name(),
                value.kind_name()
            ));
        };
        self.cx.state.set_shared_value(self.cx.rules, index, stored);
        let seat = if let Value::Seat(seat) = target { Some(seat) } else { None };
        self.log(|machine| machine.change_event(None, seat, property, old, value))
    }

    #[inline(always)]
    pub(super) fn may_change(&mut self, old: Value, new: Value) -> Outcome<bool> {
        self.cx.calls.changes += u64::from(old != new);
        if old != new && self.cx.calls.reader.is_some() {
            Err(self.cx.only_reads("change a value"))
        } else {
            Ok(old != new)
        }
    }

    fn change_event(
        &mut self,
        card: Option<crate::observe::event::Shown>,
        seat: Option<Seat>,
        property: StringId,
        old: Value,
        new: Value,
    ) -> Outcome<Event> {
        Ok(Event::Change {
            card,
            seat: seat.map(|seat| self.cx.rules.seat_name(seat).to_owned()),
            name: self.cx.rules.definition.strings.string(property),
            hidden_from: seat.map_or(SeatSet::NONE, |seat| self.cx.kept_from(Value::Seat(seat), property)),
            from: self.mention(old)?,
            to: self.mention(new)?,
        })
    }
}
