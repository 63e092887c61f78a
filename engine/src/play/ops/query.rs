//! Operations that work something out from the cards and change nothing.

use std::cmp::Ordering;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::CardId;
use crate::base::value::Value;
use crate::content::definition::{CardType, Domain, Param};
use crate::play::call::Frame;
use crate::play::machine::Machine;
use crate::script::Listeners;
use crate::script::arguments::Args;
use crate::script::operation::{Halt, Outcome, fail};

impl Machine<'_> {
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

    #[inline(never)]
    pub fn deck_of(&self, args: &Args) -> Outcome {
        Ok(self.state.deck_of(self.rules, args.seat(0)?).map_or(Value::None, |name| self.rules.text(name)))
    }

    #[inline]
    pub fn zone_contains(&self, zone: Value, item: Value) -> bool {
        matches!(item, Value::Card(card) if Value::Zone(self.state.zone_of(card)) == zone)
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

    /// The error for a string that is ordered against a number. It says which cards have that string.
    #[cold]
    pub(super) fn misordered(&self, one: Value, other: Value) -> Halt {
        const MAX_NAMED: usize = 3;
        let (definition, string) =
            (&self.rules.definition, if matches!(one, Value::Text(_)) { one } else { other });
        let [one, other] = [one, other].map(|value| match value {
            Value::Text(text) => format!("the text {:?}", definition.texts.get(text)),
            other => other.kind_name().to_owned(),
        });
        let fault = Diagnostic::error(format!("{one} and {other} cannot be put in order"))
            .hint("give the card a number, or test the value first: `type_of(card.cost) == \"i64\"`");
        let params =
            definition.types.iter().flat_map(|card| card.params.iter().map(move |param| (card, param)));
        let mut holders: Vec<_> = params
            .filter(|(_, param)| matches!(&param.domain, Domain::List(values) if values.contains(&string)))
            .collect();
        // The same string may stand in several columns. The one that is ordered has numbers too.
        let has_numbers = |name| {
            let mut params = definition.types.iter().flat_map(|card| &card.params);
            params.any(|param| param.name == name && matches!(param.domain.nth(0), Value::Int(_)))
        };
        holders.truncate(1000);
        holders.sort_by_cached_key(|(_, param)| !has_numbers(param.name));
        let note = |fault: Diagnostic, (card, param): &(&CardType, &Param)| {
            let cell = param.cell.as_ref().map(|cell| format!(", {cell}")).unwrap_or_default();
            let name = definition.texts.get(param.name);
            fault.note(format!("card `{}` has that as its `{name}`, at {}{cell}", card.id, param.place))
        };
        holders.iter().take(MAX_NAMED).fold(fault, note).into()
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
    pub(super) fn agrees(&mut self, hook: Frame, args: &[Value]) -> Outcome<bool> {
        let verdict = self.read(hook, args)?;
        verdict.as_bool().ok_or_else(|| self.wrong_result(hook.function, "`true` or `false`", verdict))
    }
}
