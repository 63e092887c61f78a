//! The abilities that cards in play offer.

use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::value::{Ability, Text, Value, name};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl Machine<'_> {
    /// Those of the seat's active cards, and of those in shared zones, as the cards arrived.
    #[inline(never)]
    pub fn abilities(&mut self, args: &Args) -> Outcome {
        let (rules, seat) = (self.rules, args.seat(0)?);
        let mut offered = SmallVec::<[Ability; 8]>::new();
        for (index, hooks) in rules.program.hooks.abilities.iter().enumerate() {
            for card in self.audience(&hooks.effect)? {
                let is_own = rules.zones[self.state.zone_of(card)].owner.is_none_or(|owner| owner == seat);
                if is_own
                    && (!self.state.is_face_down(card) || self.state.knows(seat, card))
                    && self.hook_of(&hooks.effect, card).is_some()
                    && self.hook_of(&hooks.condition, card).map_or(Ok(true), |hook| self.agrees(hook, &[]))?
                {
                    offered.push(Ability::new(card, index));
                }
            }
        }
        offered.sort_by_key(|ability| self.state.arrival(ability.card()));
        Ok(self.heap.list(offered.into_iter().map(Value::Ability)))
    }

    #[inline(never)]
    pub fn activate(&mut self, args: &Args) -> Outcome<()> {
        let (rules, ability) = (self.rules, args.ability(0)?);
        let (card, hooks) = (ability.card(), &rules.program.hooks.abilities[ability.index()]);
        let Some(hook) = self.hook_of(&hooks.effect, card) else { return Ok(()) };
        self.state.count_play(rules, card);
        self.log(|machine| {
            let seat = rules.seat_name(machine.actor(card)).to_owned();
            Ok(Event::Use { seat, card: machine.shown(card)?, ability: hooks.name.replace('_', " ") })
        })?;
        let secrets = self.show_action(card);
        self.call(hook, &[])?;
        self.calls.secrets = secrets;
        self.rest()
    }

    pub fn ability_label(&self, ability: Ability, card_label: &str) -> String {
        format!(
            "{card_label}: {}",
            self.rules.program.hooks.abilities[ability.index()].name.replace('_', " ")
        )
    }

    pub fn ability_property(&mut self, ability: Ability, property: Text) -> Outcome {
        let (rules, texts) = (self.rules, &self.rules.definition.texts);
        match property {
            name::CARD => Ok(Value::Card(ability.card())),
            name::NAME => Ok(rules.text(&rules.program.hooks.abilities[ability.index()].name)),
            name::LABEL => {
                let card_label = self.label(ability.card())?;
                Ok(Value::Text(texts.passing(&self.ability_label(ability, &card_label))))
            }
            _ => {
                let fault =
                    Diagnostic::error(format!("an ability has no property `{}`", texts.get(property)));
                Err(fault.suggest(&texts.get(property), ["card", "name", "label"]).into())
            }
        }
    }
}
