//! The script functions that neither run a hook nor write to the log.

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::SeatSet;
use crate::base::value::{Bounds, Run, Value};
use crate::content::definition::Domain;
use crate::script::arguments::Args;
use crate::script::operation::{Halt, Op, Outcome, fail};

impl Context<'_> {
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

    /// The first card of a type in any zone, which in a zone of piles is the top of its pile.
    #[inline(never)]
    pub fn pile(&mut self, args: &Args) -> Outcome {
        let (zone, card_type) = (args.zone(0)?, self.card_type(args, 1)?);
        self.spend(self.state.zone(zone).len() / 4)?;
        let state = self.look();
        Ok(Value::card_or_none(
            state.zone(zone).iter().copied().find(|&card| state.card_type(card) == card_type),
        ))
    }

    pub fn pile_size(&mut self, args: &Args) -> Outcome {
        Ok(Value::count(if args.values[0] == Value::None { 0 } else { self.state.pile_size(args.card(0)?) }))
    }

    pub fn is_silenced(&mut self, args: &Args) -> Outcome {
        let card = args.card(0)?;
        Ok(self.look().is_silenced(card).into())
    }

    pub fn is_face_down(&mut self, args: &Args) -> Outcome {
        Ok(self.state.is_face_down(args.card(0)?).into())
    }

    pub fn track(&mut self, args: &Args) -> Outcome<()> {
        self.state.track(self.rules, args.text(0)?, args.int(1)?);
        Ok(())
    }

    #[inline(never)]
    pub fn random(&mut self, args: &Args) -> Outcome {
        if args.len == 1 {
            let options = self.options(args, 0)?;
            if options.is_empty() {
                return Ok(Value::None);
            }
            self.calls.secrets.note_pick(self.heap.items(options), self.rules.everyone);
            let index = self.roll(options.len() as u64, options) as usize;
            return Ok(self.heap.items(options)[index]);
        }
        let (low, high) = (args.int(0)?, args.int(1)?);
        if low > high {
            return fail(format!("`random` has no number from {low} up to {high}"));
        }
        self.calls.secrets.unknown_to = self.rules.everyone;
        Ok(Value::Int(low.wrapping_add_unsigned(self.roll(high.abs_diff(low).saturating_add(1), Run::EMPTY))))
    }

    fn roll(&mut self, count: u64, options: Run) -> u64 {
        self.state.roll(count, self.heap.items(options), &mut self.driver)
    }

    pub fn set_next_seat(&mut self, args: &Args) -> Outcome<()> {
        self.state.progress_mut().next_seat = args.seat(0)?;
        Ok(())
    }

    pub fn extra_turn(&mut self, args: &Args) -> Outcome<()> {
        self.state.add_extra_turn(args.seat(0)?);
        Ok(())
    }

    /// Unwinds the scripts as a question does. `run_step` then sees that the game was ended.
    pub fn end_game(&mut self, args: &Args) -> Outcome<()> {
        let winners = (args.len == 1).then(|| self.seats(args, 0)).transpose()?;
        let progress = self.state.progress_mut();
        progress.is_ended = true;
        progress.winners = winners.map(SeatSet::from_iter).or(progress.winners);
        self.calls.is_ending = true;
        Err(Halt::Wait)
    }

    #[inline(never)]
    pub fn params_of(&mut self, args: &Args) -> Outcome {
        let mut entries = Vec::new();
        for param in &self.rules.definition.types[self.card_type(args, 0)?].params {
            let value = match &param.domain {
                domain if domain.size() == 1 => domain.nth(0),
                Domain::List(values) => self.heap.list(values.iter().copied()),
                Domain::Range(low, high) => Value::InclusiveRange(
                    Bounds::new(*low, *high)
                        .ok_or_else(|| param.place.error("this range is too wide for a script"))?,
                ),
            };
            entries.extend([Value::Text(param.name), value]);
        }
        Ok(Value::Map(self.heap.push_all(entries)))
    }

    pub fn tags_of(&mut self, args: &Args) -> Outcome {
        Ok(self.rules.constants.tags[self.card_type(args, 0)?])
    }

    #[inline(never)]
    pub fn pending(&mut self, _: &Args) -> Outcome {
        self.spend(self.state.effect_count() / 8)?;
        Ok(self.heap.list(self.state.pending().map(|effect| Value::Effect(effect.id))))
    }
    /// The result of an operation that neither reads nor changes the state, and so may be asked for again.
    #[inline(always)]
    pub fn at_once(&self, op: Op, args: &Args) -> Outcome<Option<Value>> {
        if self.calls.is_judging {
            return self.for_predicate(args).map(Some);
        }
        self.rules.fixed(op, args)
    }

    /// The few operations that a predicate may ask for.
    pub fn for_predicate(&self, args: &Args) -> Outcome {
        match (args.op, args.values[0]) {
            (Op::Print, _) => Ok(Value::None),
            (Op::Misordered, one) => Err(self.misordered(one, args.values[1])),
            (Op::Option, _) => self.rules.option(args),
            (Op::First, Value::List(run)) => Ok(self.heap.items(run).first().copied().unwrap_or_default()),
            (Op::Last, Value::List(run)) => Ok(self.heap.items(run).last().copied().unwrap_or_default()),
            (Op::Get(name), target) => {
                let name = self.rules.definition.strings.get(name);
                Err(Diagnostic::error(format!("{} has no property `{name}`", target.kind_name())).into())
            }
            _ => Err(Diagnostic::error("a predicate can reach nothing but its cards' params and `option`")
                .hint("its cards are plain maps; check the rest of the game outside it")
                .into()),
        }
    }
}
