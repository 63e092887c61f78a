//! The `Context`: the part of a running game that every other part borrows.
//!
//! A method of `Context` never runs a hook and never writes to the log. So whatever borrows only a `Context` knows
//! that no script changes the game behind its back. To run a hook it needs [`Hooks`], which the `Machine` implements.

mod arguments;
mod cards;
mod describe;
mod errors;
mod fields;
pub(super) mod listeners;
mod lists;
mod profile;
mod queries;
mod runaway;
mod secrets;

use std::sync::Arc;

use super::budget::Budget;
use super::call_stack::{CallStack, Frame, OPERATION_EFFORT};
use super::coverage::{Coverage, TypeFact};
use super::heap::Heap;
use super::question::SharedDriver;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, Seat, ZoneId};
use crate::base::limits;
use crate::base::value::Value;
use crate::base::wording::grouped;
use crate::rules::Ruleset;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Revealed, State};

pub struct Context<'a> {
    pub rules: &'a Ruleset,
    pub state: State,
    pub(super) budget: Budget,
    pub(super) heap: Heap,
    pub(super) calls: CallStack,
    pub(super) coverage: Option<Arc<Coverage>>,
    pub(super) is_profiling: bool,
    /// It answers the questions.
    pub(super) driver: SharedDriver<'a>,
}

/// Runs hooks. A hook can do anything that a script can, so each call borrows the whole game.
pub(super) trait Hooks<'a> {
    fn cx(&mut self) -> &mut Context<'a>;

    /// A card's hook gets the card before `args`, of which there are at most two.
    fn call(&mut self, hook: Frame, args: &[Value]) -> Outcome;

    /// Calls a hook that may only read.
    #[inline(always)]
    fn read(&mut self, hook: Frame, args: &[Value]) -> Outcome {
        let outer = self.cx().calls.reader.replace(hook.function);
        let result = self.call(hook, args);
        self.cx().calls.reader = outer;
        result
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(rules: &'a Ruleset, state: State, driver: SharedDriver<'a>) -> Self {
        Self {
            rules,
            state,
            budget: Budget::new(limits::STEP_WORK),
            heap: Heap::new(&rules.constants.items),
            calls: CallStack::default(),
            coverage: None,
            is_profiling: false,
            driver,
        }
    }
}

impl Context<'_> {
    #[inline]
    pub fn spend(&mut self, work: usize) -> Outcome<()> {
        self.budget.charge(work);
        if self.budget.is_exceeded() { Err(self.overworked().into()) } else { Ok(()) }
    }

    /// The one way for an operation to read what a card is.
    #[inline(always)]
    pub fn look(&mut self) -> Revealed<'_> {
        self.state.look(&mut self.driver)
    }

    /// Charges for an operation, and keeps its result.
    #[inline(always)]
    pub fn remember(&mut self, result: Value) {
        self.budget.charge(OPERATION_EFFORT);
        self.calls.results.push(result);
    }

    /// Charges for the items of an array or a map that a script is given. They stay in the heap until the call ends.
    #[inline]
    pub fn count_items(&mut self, count: usize) -> Outcome<()> {
        self.calls.items_given += count;
        if self.calls.items_given > limits::LIVE_ITEMS { Err(too_many_items()) } else { self.spend(count) }
    }

    /// Counts a play of the card, or a use of its ability.
    #[inline(always)]
    pub fn count_play(&mut self, card: CardId) {
        self.state.count_play(card);
        if let Some(coverage) = &self.coverage {
            coverage.note_type(self.state.omniscient().card_type(card), TypeFact::Played);
        }
    }

    /// The card whose hook is running, unless the hook is the rules'.
    pub fn running_card(&self) -> Option<CardId> {
        self.calls.frames.last()?.card.map(|(card, _)| card)
    }

    /// The card's controller, or else the seat on turn.
    #[inline(always)]
    pub fn actor(&self, card: CardId) -> Seat {
        self.controller(card).unwrap_or(self.state.progress().seat)
    }

    /// Who is credited with playing the card to `zone`. That is its controller, unless the seat on turn takes it from a
    /// shared zone, such as a market that another seat sold it to.
    #[inline(always)]
    pub fn player_of(&self, card: CardId, zone: ZoneId) -> Seat {
        let (zones, on_turn) = (&self.rules.zones, self.state.progress().seat);
        let is_taken = || zones[zone].owner == Some(on_turn);
        zones[self.state.zone_of(card)]
            .owner
            .unwrap_or_else(|| if is_taken() { on_turn } else { self.actor(card) })
    }
    /// The seat whose effect is running: the running card's controller, or else the seat on turn.
    pub fn acting_seat(&self) -> Seat {
        self.running_card().map_or(self.state.progress().seat, |card| self.actor(card))
    }
}
#[cold]
fn too_many_items() -> Halt {
    let limit = format!("the running hooks may be given {} items", grouped(limits::LIVE_ITEMS as u64));
    let error = Diagnostic::limit("this script asks for too many arrays of cards");
    error.hint("does a loop here never end?").note(limit).into()
}
