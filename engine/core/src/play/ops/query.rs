//! Operations that work something out from the cards and change nothing.

use std::cmp::Ordering;

use crate::base::ids::CardId;
use crate::base::value::Value;
use crate::content::definition::Slot;
use crate::play::call_stack::Frame;
use crate::play::context::Hooks;
use crate::play::current::Evaluator;
use crate::play::machine::Machine;
use crate::script::Listeners;
use crate::script::arguments::Args;
use crate::script::operation::{Outcome, fail};

impl Machine<'_> {
    /// Visits the current number of each card that has the name.
    #[inline]
    fn each_number(&mut self, args: &Args, mut visit: impl FnMut(CardId, i64)) -> Outcome<()> {
        let (cards, name) = (self.cx.gather(args, 0)?, args.text(1)?);
        let modifiers = self.cx.modifiers(name)?;
        let (mut is_known, mut rest) = (cards.is_empty(), cards.indices());
        if self.cx.leaves_alone(&modifiers) {
            // No hook can run, so one look serves all the cards that have a number or lack the name.
            let (rules, state) = (self.cx.rules, self.cx.state.look(&mut self.cx.driver));
            let slot = rules.card_slots.get(&name).copied().unwrap_or(Slot::VARIES);
            for &card in self.cx.heap.items(cards) {
                let Value::Card(card) = card else { break };
                match state.field_at(rules, card, name, slot) {
                    Some(Value::Int(number)) => {
                        is_known = true;
                        visit(card, number);
                    }
                    Some(_) => break,
                    None => {}
                }
                rest.start += 1;
            }
        }
        for at in rest {
            let card = self.cx.heap.card(at);
            let Some(stored) = self.cx.stored(card, name) else { continue };
            is_known = true;
            match Evaluator(self).modified(&modifiers, Value::Card(card), stored)? {
                Value::Int(number) => visit(card, number),
                other => {
                    let name = self.cx.rules.definition.strings.get(name);
                    return fail(format!(
                        "`{}` needs integers, but `{name}` holds {}",
                        args.name(),
                        other.kind_name()
                    ));
                }
            }
        }
        if is_known { Ok(()) } else { self.cx.require_known(name) }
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
        let cards = self.cx.gather(args, 0)?;
        let hooks = &self.cx.rules.program.hooks.can_play;
        if hooks.is_empty() {
            return Ok(Value::List(cards));
        }
        self.cx.look();
        let mut kept = cards.start();
        for at in cards.indices() {
            if self.can_play(hooks, self.cx.heap.card(at))? {
                self.cx.heap[kept] = self.cx.heap[at];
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
        self.cx.hook_of(hooks, card).map_or(Ok(true), |hook| self.agrees(hook, &[]))
    }

    #[inline(always)]
    pub(super) fn agrees(&mut self, hook: Frame, args: &[Value]) -> Outcome<bool> {
        let verdict = self.read(hook, args)?;
        verdict.as_bool().ok_or_else(|| self.cx.wrong_result(hook.function, "`true` or `false`", verdict))
    }
}
