//! Pending effects: deferring one, and then making it happen or dropping it.
//!
//! The engine keeps the list, shows it, and clears a target that has become a new card. Who may respond, and which
//! effect happens next, is for the rules to say.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::EffectId;
use crate::base::kind::Kind;
use crate::base::limits;
use crate::base::value::{Stored, StringId, Value, name};
use crate::base::wording::grouped;
use crate::content::properties;
use crate::observe::event::{Event, Shown};
use crate::play::call_stack::{Frame, LastKnown};
use crate::play::context::{Context, Hooks};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::{Op, Outcome, fail};
use crate::state::Effect;

impl Machine<'_> {
    #[inline(never)]
    pub fn defer(&mut self, args: &Args) -> Outcome {
        let (rules, card) = (self.cx.rules, args.card(0)?);
        let name = rules.definition.strings.intern(&rules.definition.strings.get(args.text(1)?));
        let hooks = &rules.program.hooks;
        let listeners = if name == name::PLAY { Some(&hooks.on_play) } else { hooks.effects.get(&name) };
        let hook = listeners.and_then(|listeners| self.cx.hook_of(listeners, card)).map(|hook| hook.function);
        // A card with no `on_play` can still be played.
        if hook.is_none() && name != name::PLAY {
            return Ok(Value::None);
        }
        self.cx.spend(16 + self.cx.state.effect_count() / 8)?;
        if self.cx.state.pending().count() >= limits::PENDING_EFFECTS {
            let error = Diagnostic::limit(format!(
                "at most {} effects may be pending",
                grouped(limits::PENDING_EFFECTS as u64)
            ));
            return Err(error.hint("do the rules ever `resolve` or `cancel` them?").into());
        }
        let (id, target) = (self.cx.state.next_effect_id(), self.cx.stored_target(args.values[2])?.get());
        let (card_type, controller) = (self.cx.look().card_type(card), self.cx.actor(card));
        self.cx.state.add_effect(
            rules,
            Effect { id, card, hook, card_type, name, controller, target, is_pending: true },
        );
        self.log(|machine| {
            Ok(Event::Defer {
                seat: rules.seat_name(controller).to_owned(),
                card: Shown { is_public: true, ..machine.shown(card)? },
                name: rules.definition.strings.string(name),
                target: (target != Value::None).then(|| machine.mention(target)).transpose()?,
            })
        })?;
        Ok(Value::Effect(id))
    }

    /// Takes the effect off the list. `None` if it was no longer on it.
    #[inline(never)]
    pub(super) fn take_effect(&mut self, args: &Args, id: EffectId) -> Outcome<Option<Effect>> {
        if args.len > if args.op == Op::Play { 2 } else { 1 } {
            return Err(Diagnostic::error("a pending effect has its own target")
                .hint("leave this one out, or assign `effect.target` first")
                .into());
        }
        let effect = *self.cx.state.effect(id);
        if args.op == Op::Play && effect.name != name::PLAY {
            let name = self.cx.rules.definition.strings.get(effect.name);
            return Err(Diagnostic::error(format!("this effect is a card's `{name}`, and not its play"))
                .hint("use `resolve(effect)`")
                .into());
        }
        Ok(self.cx.state.finish_effect(id).then_some(effect))
    }

    #[inline(never)]
    pub(super) fn resolve_effect(&mut self, args: &Args, id: EffectId) -> Outcome<()> {
        let Some(Effect { card, hook, card_type, controller, target, .. }) = self.take_effect(args, id)?
        else {
            return Ok(());
        };
        self.cx.count_play(card);
        let Some(function) = hook else { return Ok(()) };
        // A unit that was stolen and has died lies in its first owner's grave, but the effect is the thief's.
        let (outer, arrived) = (self.cx.calls.departed.len(), Some(self.cx.state.arrival(card)));
        self.cx.calls.departed.push(LastKnown {
            card,
            arrived,
            name: name::CONTROLLER,
            value: Value::Seat(controller),
        });
        let (target, takes_target) =
            (self.cx.for_script(target), self.cx.rules.program.functions[function].arity == 2);
        let secrets = self.cx.show_action(card);
        self.call(Frame { function, card: Some((card, card_type)) }, &[target][..usize::from(takes_target)])?;
        self.cx.calls.secrets = secrets;
        self.cx.calls.departed.truncate(outer);
        self.rest()
    }

    pub(super) fn cancel_effect(&mut self, id: EffectId) -> Outcome<()> {
        if !self.cx.state.finish_effect(id) {
            return Ok(());
        }
        let (card, by) = (self.cx.state.effect(id).card, self.cx.running_card());
        self.log(|machine| {
            Ok(Event::Cancel {
                what: "effect".to_owned(),
                card: Some(machine.shown(card)?),
                by: by.map(|card| machine.shown(card)).transpose()?,
            })
        })
    }

    pub(super) fn effect_property(&mut self, id: EffectId, property: StringId) -> Outcome {
        let (effect, strings) = (*self.cx.state.effect(id), &self.cx.rules.definition.strings);
        Ok(match property {
            name::CARD => Value::Card(effect.card),
            name::NAME => Value::Text(effect.name),
            name::CONTROLLER => Value::Seat(effect.controller),
            name::TARGET => effect.target,
            name::LABEL => {
                self.cx.look();
                self.cx.calls.named = Some(effect.card);
                Value::Text(strings.passing(&self.cx.effect_label(id, &|_| true)))
            }
            _ => {
                let error =
                    Diagnostic::error(format!("an effect has no property `{}`", strings.get(property)));
                return Err(error.suggest(&strings.get(property), properties::names_of(Kind::Effect)).into());
            }
        })
    }

    pub(super) fn set_on_effect(&mut self, id: EffectId, property: StringId, value: Value) -> Outcome<()> {
        let (rules, effect) = (self.cx.rules, *self.cx.state.effect(id));
        if property != name::TARGET {
            self.effect_property(id, property)?;
            return fail(format!(
                "`{}` of an effect cannot be changed",
                rules.definition.strings.get(property)
            ));
        }
        let value = self.cx.for_state(effect.target, value)?;
        let target = self.cx.stored_target(value)?;
        if !self.may_change(effect.target, target.get())? {
            return Ok(());
        }
        self.cx.state.aim_effect(rules, id, target);
        self.log(|machine| {
            Ok(Event::Aim {
                card: machine.shown(effect.card)?,
                name: rules.definition.strings.string(effect.name),
                target: machine.mention(target.get())?,
            })
        })
    }
}

impl Context<'_> {
    fn stored_target(&mut self, target: Value) -> Outcome<Stored> {
        let kept = if let Value::List(run) = target { self.keep_list(run)? } else { target };
        Stored::new(kept)
            .map_or_else(|| fail(format!("a pending effect cannot be aimed at {}", target.kind_name())), Ok)
    }
}
