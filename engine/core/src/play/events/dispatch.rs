//! Runs the `before_` and `after_` hooks of an event, in order.

use smallvec::SmallVec;

use super::table::Events;
use crate::base::ids::{CardId, EventId, FunctionId, Seat};
use crate::base::value::{Value, name};
use crate::content::definition::TriggerOrder;
use crate::play::call_stack::Frame;
use crate::play::context::listeners::Audience;
use crate::play::context::{Context, Hooks};
use crate::script::Listeners;
use crate::script::operation::Outcome;

/// What dispatching needs beside running hooks.
pub trait EventHost<'a>: Hooks<'a> {
    fn events(&mut self) -> &mut Events;

    /// Which of one seat's hooks runs next. `None` if they may all run as they stand.
    fn first_trigger(&mut self, event: EventId, seat: Seat, hooks: &[Frame]) -> Outcome<Option<usize>>;
}

pub struct Dispatcher<'h, H>(pub &'h mut H);

/// A card that hears an event from outside the active zones, and its arrival there. It hears only while it stays.
pub type Leaver = (CardId, u32);

#[derive(Clone, Copy)]
enum Listener {
    Rules(FunctionId),
    Card(CardId),
}

impl<'a, H: EventHost<'a>> Dispatcher<'_, H> {
    /// Gives false if the event was cancelled.
    pub fn run_before(&mut self, event: EventId) -> Outcome<bool> {
        self.run_phase(event, 0, &[])?;
        let heard = &mut self.0.events().all[event];
        heard.is_open = false;
        Ok(!heard.is_cancelled)
    }

    pub fn run_after(&mut self, event: EventId, leavers: &[Leaver]) -> Outcome<()> {
        self.run_phase(event, 1, leavers)
    }

    fn run_phase(&mut self, event: EventId, phase: usize, leavers: &[Leaver]) -> Outcome<()> {
        let (rules, name) = (self.0.cx().rules, self.0.events().name(event));
        let Some(listeners) = rules.program.hooks.events.get(&name).map(|phases| &phases[phase]) else {
            return Ok(());
        };
        if listeners.is_empty() {
            return Ok(());
        }
        let (mut audience, mover) = self.audience_of(event, listeners)?;
        let cx = self.0.cx();
        for &(card, _) in leavers {
            cx.spend(1 + audience.len() / 8)?;
            if cx.hook_of(listeners, card).is_some() && !audience.contains(&card) {
                cx.add_listener(&mut audience, card);
            }
        }
        if audience.is_empty() && listeners.rules.is_empty() {
            return Ok(());
        }
        let order = rules.definition.trigger_order;
        if order != TriggerOrder::Entry && audience.len() > 1 {
            audience.sort_by_cached_key(|&card| rank(cx, card));
        }
        let (first, last) = listeners.around_cards();
        let mut waiting = SmallVec::<[Listener; 8]>::new();
        first.iter().for_each(|&function| waiting.push(Listener::Rules(function)));
        audience.iter().for_each(|&card| waiting.push(Listener::Card(card)));
        last.iter().for_each(|&function| waiting.push(Listener::Rules(function)));
        // The listeners before `next` have done nothing so far. They are asked again if the event changes.
        let mut next = 0;
        let hook_of = |cx: &mut Context, listener| match listener {
            Listener::Rules(function) => Some(Frame::of_rules(function)),
            Listener::Card(card) => {
                let state = cx.look();
                let still_hears = rules.is_active(state.card_type(card), state.zone_of(card))
                    || mover.iter().chain(leavers).any(|&leaver| leaver == (card, state.arrival(card)));
                cx.hook_of(listeners, card).filter(|_| still_hears)
            }
        };
        // So many of the next listeners need no ordering.
        let mut in_order = 0;
        while next < waiting.len() && !self.0.events().all[event].is_cancelled {
            if order == TriggerOrder::Chosen {
                in_order =
                    if in_order == 0 { self.order(event, &mut waiting[next..], &hook_of)? } else { in_order }
                        - 1;
            }
            let (event_changes, cx) = (self.0.events().all[event].changes, self.0.cx());
            let (game_changes, hook) = (cx.calls.changes, hook_of(cx, waiting[next]));
            if let Some(hook) = hook {
                self.0.call(hook, &[Value::Event(event)])?;
            }
            if self.0.events().all[event].changes != event_changes {
                waiting.remove(std::mem::take(&mut next));
            } else if self.0.cx().calls.changes != game_changes {
                waiting.remove(next);
            } else {
                next += 1;
            }
        }
        Ok(())
    }

    /// Brings to the front the listener that its seat wants first. Gives how many are then in their final order.
    #[cold]
    fn order(
        &mut self,
        event: EventId,
        waiting: &mut [Listener],
        hook_of: &dyn Fn(&mut Context, Listener) -> Option<Frame>,
    ) -> Outcome<usize> {
        let cx = self.0.cx();
        let Listener::Card(first) = waiting[0] else { return Ok(1) };
        let (Some(seat), own) = (cx.state.controller(first), rank(cx, first)) else { return Ok(1) };
        let peers = waiting
            .iter()
            .take_while(|listener| matches!(listener, Listener::Card(card) if rank(cx, *card) == own))
            .count();
        let (places, hooks): (Vec<usize>, Vec<Frame>) =
            (0..peers).filter_map(|at| Some((at, hook_of(cx, waiting[at])?))).unzip();
        if hooks.len() < 2 {
            return Ok(peers);
        }
        let Some(chosen) = self.0.first_trigger(event, seat, &hooks)? else { return Ok(peers) };
        waiting[..=places[chosen]].rotate_right(1);
        Ok(1)
    }
    /// The cards that hear an event; and the one among them that hears its own move from outside, if any.
    #[inline(always)]
    fn audience_of(&mut self, event: EventId, listeners: &Listeners) -> Outcome<(Audience, Option<Leaver>)> {
        let mut audience = self.0.cx().audience(listeners)?;
        let heard = &self.0.events().all[event];
        let Some(Value::Card(subject)) = heard.field(name::CARD).filter(|_| !listeners.by_type.is_empty())
        else {
            return Ok((audience, None));
        };
        let (event_name, ends) = (heard.name, [heard.field(name::FROM), heard.field(name::TO)]);
        let cx = self.0.cx();
        let (rules, card_type) = (cx.rules, cx.look().card_type(subject));
        let is_active_in = |end| matches!(end, Some(Value::Zone(zone)) if rules.is_active(card_type, zone));
        if event_name == name::PLAY {
            audience.retain(|card| *card != subject);
        } else if event_name == name::MOVE
            && listeners.of_type(card_type).is_some()
            && !audience.contains(&subject)
            && ends.into_iter().any(is_active_in)
        {
            cx.add_listener(&mut audience, subject);
            return Ok((audience, Some((subject, cx.state.arrival(subject)))));
        }
        Ok((audience, None))
    }
}

/// By priority, then by seat from the one on turn. A card that no seat controls comes last.
fn rank(cx: &mut Context, card: CardId) -> (i64, usize) {
    let (rules, state) = (cx.rules, cx.look());
    let after_turn = |seat: Seat| (seat.index() + rules.seats - state.progress().seat.index()) % rules.seats;
    (
        rules.definition.types[state.card_type(card)].priority,
        state.controller(card).map_or(rules.seats, after_turn),
    )
}
