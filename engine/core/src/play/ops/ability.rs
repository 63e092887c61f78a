//! The abilities that cards in play offer.

use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::kind::Kind;
use crate::base::value::{Ability, StringId, Value, name};
use crate::content::properties;
use crate::observe::event::Event;
use crate::play::context::Hooks;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl Machine<'_> {
    /// Those of the seat's active cards, and of those in shared zones, as the cards arrived.
    #[inline(never)]
    pub fn abilities(&mut self, args: &Args) -> Outcome {
        let (rules, seat) = (self.cx.rules, args.seat(0)?);
        let mut offered = SmallVec::<[Ability; 8]>::new();
        for (index, hooks) in rules.program.hooks.abilities.iter().enumerate() {
            for card in self.cx.audience(&hooks.effect)? {
                let is_own = rules.zones[self.cx.state.zone_of(card)].owner.is_none_or(|owner| owner == seat);
                if is_own
                    && (!self.cx.state.is_face_down(card) || self.cx.state.knows(seat, card))
                    && self.cx.hook_of(&hooks.effect, card).is_some()
                    && self
                        .cx
                        .hook_of(&hooks.condition, card)
                        .map_or(Ok(true), |hook| self.agrees(hook, &[]))?
                {
                    offered.push(Ability::new(card, index));
                }
            }
        }
        offered.sort_by_key(|ability| self.cx.state.arrival(ability.card()));
        Ok(self.cx.heap.list(offered.into_iter().map(Value::Ability)))
    }

    #[inline(never)]
    pub fn activate(&mut self, args: &Args) -> Outcome<()> {
        let (rules, ability) = (self.cx.rules, args.ability(0)?);
        let (card, hooks) = (ability.card(), &rules.program.hooks.abilities[ability.index()]);
        let Some(hook) = self.cx.hook_of(&hooks.effect, card) else { return Ok(()) };
        self.cx.count_play(card);
        self.log(|machine| {
            // Any seat may use a card in a shared zone.
            let owner = rules.zones[machine.cx.state.zone_of(card)].owner;
            let seat = rules.seat_name(owner.unwrap_or(machine.cx.state.progress().seat)).to_owned();
            Ok(Event::Use { seat, card: machine.shown(card)?, ability: hooks.name.replace('_', " ") })
        })?;
        let secrets = self.cx.show_action(card);
        self.call(hook, &[])?;
        self.cx.calls.secrets = secrets;
        self.rest()
    }

    pub fn ability_property(&mut self, ability: Ability, property: StringId) -> Outcome {
        let (rules, strings) = (self.cx.rules, &self.cx.rules.definition.strings);
        match property {
            name::CARD => Ok(Value::Card(ability.card())),
            name::NAME => Ok(rules.text(&rules.program.hooks.abilities[ability.index()].name)),
            name::LABEL => {
                let card_label = self.label(ability.card())?;
                self.cx.calls.named = Some(ability.card());
                Ok(Value::Text(strings.passing(&self.cx.ability_label(ability, &card_label))))
            }
            _ => {
                let error =
                    Diagnostic::error(format!("an ability has no property `{}`", strings.get(property)));
                Err(error.suggest(&strings.get(property), properties::names_of(Kind::Ability)).into())
            }
        }
    }
}
