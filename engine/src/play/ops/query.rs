//! Operations that work something out from the cards and change nothing.

use std::cmp::Ordering;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::CardId;
use crate::base::value::{Text, Value};
use crate::content::definition::same_kind;
use crate::play::call::Frame;
use crate::play::machine::Machine;
use crate::play::ops::event::Audience;
use crate::script::Listeners;
use crate::script::arguments::Args;
use crate::script::operation::{Outcome, fail};

/// The `modify_` hooks of one value, and the cards that have them now.
pub type Modifiers<'a> = Option<(&'a Listeners, Audience)>;

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn cards(&mut self, args: &Args) -> Outcome {
        self.gather(args, 0).map(Value::List)
    }

    #[inline(always)]
    pub fn first(&self, args: &Args) -> Outcome {
        self.end_of(args, true)
    }

    #[inline(always)]
    pub fn last(&self, args: &Args) -> Outcome {
        self.end_of(args, false)
    }

    fn end_of(&self, args: &Args, is_first: bool) -> Outcome {
        Ok(match args.values[0] {
            Value::Zone(zone) => {
                let cards = self.state.zone(zone);
                Value::card_or_none(if is_first { cards.first() } else { cards.last() }.copied())
            }
            Value::List(run) => {
                let items = self.heap.items(run);
                if is_first { items.first() } else { items.last() }.copied().unwrap_or_default()
            }
            single @ (Value::Card(_) | Value::None) => single,
            _ => return Err(args.mismatch(0, "a zone or an array")),
        })
    }

    #[inline]
    pub fn zone_contains(&self, zone: Value, item: Value) -> bool {
        matches!(item, Value::Card(card) if Value::Zone(self.state.zone_of(card)) == zone)
    }

    #[inline(always)]
    pub fn modifiers(&mut self, name: Text) -> Outcome<Modifiers<'a>> {
        // Whether any card modifies the value is itself something that a script learns of the cards.
        self.look();
        match self.rules.program.hooks.modifiers.get(&name) {
            Some(listeners) if !self.calls.is_modifying => Ok(Some((listeners, self.audience(listeners)?))),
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
            value = self.modify(Frame::of_rules(function), target, value)?;
        }
        for &card in audience {
            if let Some(hook) = self.hook_of(listeners, card) {
                value = self.modify(hook, target, value)?;
            }
        }
        Ok(value)
    }

    #[inline(always)]
    fn modify(&mut self, hook: Frame, target: Value, value: Value) -> Outcome {
        self.calls.is_modifying = true;
        let result = self.read(hook, &[target, value]);
        self.calls.is_modifying = false;
        match result? {
            Value::None => Ok(value),
            new @ (Value::Card(_) | Value::Seat(_)) if value == Value::None => Ok(new),
            new if same_kind(new, value) => Ok(new),
            other => Err(self.wrong_result(hook.function, &format!("{} or `()`", value.kind_name()), other)),
        }
    }

    #[inline(always)]
    pub fn stored(&mut self, card: CardId, name: Text) -> Option<Value> {
        let rules = self.rules;
        self.look().field(rules, card, name)
    }

    /// A card may lack a name that others have, but a name that none has is a typo.
    #[cold]
    fn require_known(&self, name: Text) -> Outcome<()> {
        let definition = &self.rules.definition;
        if definition.columns.contains(&name)
            || definition.types.iter().any(|card_type| card_type.slot(name).is_some())
        {
            return Ok(());
        }
        let name = definition.texts.get(name);
        Err(Diagnostic::error(format!("no card has a param or value `{name}`"))
            .suggest(&name, definition.card_field_names())
            .into())
    }

    #[inline(never)]
    pub fn current(&mut self, args: &Args) -> Outcome {
        let (target, name) = (args.values[0], args.text(1)?);
        let modifiers = self.modifiers(name)?;
        let stored = match target {
            Value::Card(card) => self.stored(card, name),
            Value::Seat(_) => Some(self.state.shared_value(self.shared_value(target, name)?.0)),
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
            let card = self.heap.card(at);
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
    pub fn highest(&mut self, args: &Args) -> Outcome {
        self.extreme(args, Ordering::Greater)
    }

    #[inline(never)]
    pub fn lowest(&mut self, args: &Args) -> Outcome {
        self.extreme(args, Ordering::Less)
    }

    /// The first card whose number no other's is `beyond`.
    #[inline(always)]
    fn extreme(&mut self, args: &Args, beyond: Ordering) -> Outcome {
        let mut best: Option<(CardId, i64)> = None;
        self.each_number(args, |card, number| {
            if best.is_none_or(|(_, so_far)| number.cmp(&so_far) == beyond) {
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
        self.look();
        let mut kept = cards.start();
        for at in cards.indices() {
            if self.can_play(hooks, self.heap.card(at))? {
                self.heap[kept] = self.heap[at];
                kept += 1;
            }
        }
        Ok(Value::List(crate::base::value::Run::new(cards.start(), kept - cards.start())))
    }

    fn can_play(&mut self, hooks: &Listeners, card: CardId) -> Outcome<bool> {
        for &function in &hooks.rules {
            if !self.agrees(Frame::of_rules(function), &[Value::Card(card)])? {
                return Ok(false);
            }
        }
        self.hook_of(hooks, card).map_or(Ok(true), |hook| self.agrees(hook, &[]))
    }

    #[inline(always)]
    fn agrees(&mut self, hook: Frame, args: &[Value]) -> Outcome<bool> {
        let verdict = self.read(hook, args)?;
        verdict.as_bool().ok_or_else(|| self.wrong_result(hook.function, "`true` or `false`", verdict))
    }
}
