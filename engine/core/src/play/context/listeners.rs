//! Finds the cards that have a hook, in the order that they hear it.

use smallvec::SmallVec;

use super::Context;
use crate::base::ids::CardId;
use crate::base::value::{Run, StringId, name};
use crate::play::call_stack::Frame;
use crate::script::Listeners;
use crate::script::operation::Outcome;
use crate::state::Revealed;

pub type Audience = SmallVec<[CardId; 8]>;

impl Context<'_> {
    /// The card's own hook among `listeners`, if its type has one and it is not silenced.
    #[inline(always)]
    pub fn hook_of(&mut self, listeners: &Listeners, card: CardId) -> Option<Frame> {
        self.hook_of_type(listeners, card).filter(|_| !self.look().is_silenced(card))
    }

    #[inline(always)]
    pub fn hook_of_type(&mut self, listeners: &Listeners, card: CardId) -> Option<Frame> {
        let card_type = self.look().card_type(card);
        listeners.of_type(card_type).map(|function| Frame { function, card: Some((card, card_type)) })
    }

    /// The active cards that have this hook, in the order that they hear, and a look at the cards.
    #[inline(always)]
    pub fn see_audience(&mut self, listeners: &Listeners) -> Outcome<(&[CardId], Revealed<'_>)> {
        let known = self.state.find_audience(self.rules, listeners, &mut self.driver);
        self.spend(known.scanned as usize / 4)?;
        Ok(self.state.audience(known))
    }

    /// A copy of the audience, which lasts while hooks move cards.
    #[inline(always)]
    pub fn audience(&mut self, listeners: &Listeners) -> Outcome<Audience> {
        let mut audience = Audience::new();
        if !listeners.by_type.is_empty() {
            self.see_audience(listeners)?.0.iter().for_each(|&card| audience.push(card));
        }
        Ok(audience)
    }

    fn has_audience(&mut self, listeners: &Listeners) -> Outcome<bool> {
        Ok(!listeners.by_type.is_empty() && !self.see_audience(listeners)?.0.is_empty())
    }

    /// Adds a card after the others of its priority.
    pub fn add_listener(&mut self, audience: &mut Audience, newcomer: CardId) {
        let (rules, state) = (self.rules, self.look());
        let priority = |card: CardId| rules.definition.types[state.card_type(card)].priority;
        audience.insert(audience.partition_point(|&card| priority(card) <= priority(newcomer)), newcomer);
    }

    /// Whether any hook could hear this card's move, before or after. Most moves need no event at all.
    #[inline]
    pub fn could_hear_move(&mut self, card: CardId) -> Outcome<bool> {
        let Some(phases) = self.rules.program.hooks.events.get(&name::MOVE) else { return Ok(false) };
        for listeners in phases.iter().filter(|listeners| !listeners.is_empty()) {
            if !listeners.rules.is_empty()
                || self.has_audience(listeners)?
                || self.hook_of(listeners, card).is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether any `after_` hook could hear these cards go.
    pub fn could_hear_after(&mut self, event: StringId, cards: Run) -> Outcome<bool> {
        let Some([_, after]) = self.rules.program.hooks.events.get(&event) else { return Ok(false) };
        Ok(!after.rules.is_empty()
            || cards.indices().any(|at| self.hook_of(after, self.heap.card(at)).is_some())
            || self.has_audience(after)?)
    }
}
