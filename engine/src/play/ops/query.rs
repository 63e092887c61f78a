//! Operations that work something out from the cards and change nothing.

use crate::base::diagnostic::Diagnostic;
use crate::base::value::{CardId, Text, Value};
use crate::content::definition::same_kind;
use crate::play::machine::Machine;
use crate::play::ops::arguments::Args;
use crate::play::ops::event::Audience;
use crate::script::operation::{Op, Outcome, fail};
use crate::script::{FunctionId, Listeners};

/// The `modify_` hooks of one value, and the cards that have them now.
pub type Modifiers<'a> = Option<(&'a Listeners, Audience)>;

impl<'a> Machine<'a> {
    pub fn end_of(&mut self, args: &Args) -> Outcome {
        let is_first = args.op == Op::First;
        Ok(match args.values[0] {
            Value::Zone(zone) => {
                let cards = &self.state.zones[zone];
                Value::card_or_none(if is_first { cards.first() } else { cards.last() }.copied())
            }
            Value::List(run) => *if is_first { self.items(run).first() } else { self.items(run).last() }
                .unwrap_or(&Value::None),
            single @ (Value::Card(_) | Value::None) => single,
            _ => return Err(args.mismatch(0, "a zone or an array")),
        })
    }

    #[inline(always)]
    pub fn modifiers(&mut self, name: Text) -> Outcome<Modifiers<'a>> {
        self.before_reading_cards();
        match self.rules.program.hooks.modifiers.get(&name) {
            Some(listeners) if !self.is_modifying => Ok(Some((listeners, self.audience(listeners)?))),
            _ => Ok(None),
        }
    }

    /// `stored` after every `modify_` hook.
    #[inline(always)]
    pub fn modified(&mut self, modifiers: &Modifiers, target: Value, stored: Value) -> Outcome {
        match modifiers {
            Some((listeners, audience)) => self.run_modifiers(listeners, audience, target, stored),
            None => Ok(stored),
        }
    }

    fn run_modifiers(
        &mut self,
        listeners: &Listeners,
        audience: &[CardId],
        target: Value,
        mut value: Value,
    ) -> Outcome {
        for &function in &listeners.rules {
            value = self.modify(function, None, target, value)?;
        }
        for &card in audience {
            if let Some(function) = listeners.of_type(self.state.cards[card].card_type) {
                value = self.modify(function, Some(card), target, value)?;
            }
        }
        Ok(value)
    }

    #[inline(always)]
    fn modify(&mut self, function: FunctionId, card: Option<CardId>, target: Value, value: Value) -> Outcome {
        self.is_modifying = true;
        let result = self.read(function, card, &[target, value]);
        self.is_modifying = false;
        match result? {
            Value::None => Ok(value),
            new @ (Value::Card(_) | Value::Seat(_)) if value == Value::None => Ok(new),
            new if same_kind(new, value) => Ok(new),
            other => Err(self.wrong_result(function, &format!("{} or `()`", value.kind_name()), other)),
        }
    }

    #[inline(always)]
    pub fn stored(&self, card: CardId, name: Text) -> Option<Value> {
        self.rules.definition.types[self.state.cards[card].card_type]
            .slot(name)
            .map(|slot| self.state.slot(card, slot))
    }

    /// A card may lack a name that others have, but a name that none has is a typo.
    #[cold]
    fn require_known(&self, name: Text) -> Outcome<()> {
        let definition = &self.rules.definition;
        if definition.types.iter().any(|card_type| card_type.slot(name).is_some()) {
            return Ok(());
        }
        let name = definition.texts.get(name);
        Err(Diagnostic::error(format!("no card has a param or value `{name}`"))
            .suggest(&name, definition.card_field_names())
            .into())
    }

    #[inline(never)]
    pub fn current_of(&mut self, args: &Args) -> Outcome {
        let (target, name) = (args.values[0], args.text(1)?);
        let modifiers = self.modifiers(name)?;
        let stored = match target {
            Value::Card(card) => self.stored(card, name),
            Value::Seat(_) => Some(self.state.values[self.shared_value(target, name)?.0]),
            Value::Game => return self.get(target, name),
            Value::None => return Ok(Value::None),
            _ => return Err(args.mismatch(0, "a card or a seat")),
        };
        match stored {
            Some(stored) => self.modified(&modifiers, target, stored),
            None => self.require_known(name).map(|()| Value::None),
        }
    }

    /// Visits the current number of each card that has the name.
    #[inline]
    fn each_number(&mut self, args: &Args, mut visit: impl FnMut(CardId, i64)) -> Outcome<()> {
        let (cards, name) = (self.gather(args, 0)?, args.text(1)?);
        let modifiers = self.modifiers(name)?;
        let mut is_known = cards.len() == 0;
        for at in cards.indices() {
            let card = self.gathered(at);
            let Some(stored) = self.stored(card, name) else { continue };
            is_known = true;
            match self.modified(&modifiers, Value::Card(card), stored)? {
                Value::Int(number) => visit(card, number),
                other => {
                    let name = self.rules.definition.texts.get(name);
                    return fail(format!(
                        "`{}` needs integers, but `{name}` holds {}",
                        args.name(),
                        other.kind_name()
                    ));
                }
            }
        }
        if is_known { Ok(()) } else { self.require_known(name) }
    }

    #[inline(never)]
    pub fn sum(&mut self, args: &Args) -> Outcome {
        let mut sum = 0_i128;
        self.each_number(args, |_, number| sum += i128::from(number))?;
        i64::try_from(sum).map(Value::Int).or_else(|_| fail("this sum is too large for an integer"))
    }

    #[inline(never)]
    pub fn extreme(&mut self, args: &Args) -> Outcome {
        let mut best: Option<(CardId, i64)> = None;
        self.each_number(args, |card, number| {
            if best.is_none_or(
                |(_, record)| if args.op == Op::Highest { number > record } else { number < record },
            ) {
                best = Some((card, number));
            }
        })?;
        Ok(Value::card_or_none(best.map(|(card, _)| card)))
    }

    #[inline(never)]
    pub fn playable(&mut self, args: &Args) -> Outcome {
        let cards = self.gather(args, 0)?;
        let hooks = &self.rules.program.hooks.can_play;
        if hooks.is_empty() {
            return Ok(Value::List(cards));
        }
        self.before_reading_cards();
        let mut kept = cards.start();
        for at in cards.indices() {
            if self.can_play(hooks, self.gathered(at))? {
                self.heap[kept] = self.heap[at];
                kept += 1;
            }
        }
        Ok(Value::List(crate::base::value::Run::new(cards.start(), kept - cards.start())))
    }

    fn can_play(&mut self, hooks: &Listeners, card: CardId) -> Outcome<bool> {
        for function in hooks
            .rules
            .iter()
            .copied()
            .map(|rule| (rule, None))
            .chain(hooks.of_type(self.state.cards[card].card_type).map(|own| (own, Some(card))))
        {
            let (function, owner) = function;
            let args = [Value::Card(card)];
            match self.read(function, owner, &args[usize::from(owner.is_some())..])? {
                Value::True => {}
                Value::False => return Ok(false),
                other => return Err(self.wrong_result(function, "`true` or `false`", other)),
            }
        }
        Ok(true)
    }
}
