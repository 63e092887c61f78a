//! The arguments that take the game to read: cards, options, card types and the like.

use smallvec::SmallVec;

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, FunctionId, Seat, TypeId, ZoneId};
use crate::base::value::{Run, Stored, Value, name};
use crate::script::arguments::Args;
use crate::script::operation::Outcome;
use crate::state::{Change, Duration};

impl Context<'_> {
    /// Copies a CARDS argument to the heap, so that hooks may change a zone while it is gone through.
    #[inline(always)]
    pub fn gather(&mut self, args: &Args, index: usize) -> Outcome<Run> {
        let start = self.heap.len();
        match args.values[index] {
            Value::Zone(zone) => {
                self.heap.extend(self.state.zone(zone).iter().map(|&card| Value::Card(card)))
            }
            _ => self.gather_loose(args, index)?,
        }
        let run = self.heap.run_from(start);
        self.spend(run.len())?;
        Ok(run)
    }

    fn gather_loose(&mut self, args: &Args, index: usize) -> Outcome<()> {
        match args.values[index] {
            card @ Value::Card(_) => self.heap.push(card),
            Value::None => {}
            Value::List(run) => {
                for at in run.indices() {
                    match self.heap[at] {
                        card @ Value::Card(_) => self.heap.push(card),
                        Value::None => {}
                        other => {
                            return Err(args.unfit(
                                index,
                                "cards",
                                &format!("an array with {} in it", other.kind_name()),
                            ));
                        }
                    }
                }
            }
            _ => return Err(args.mismatch(index, "a card, an array of cards or a zone")),
        }
        Ok(())
    }

    pub fn card_type(&self, args: &Args, index: usize) -> Outcome<TypeId> {
        let definition = &self.rules.definition;
        let id = args.text(index)?;
        self.rules
            .types_by_id
            .get(&id)
            .copied()
            .ok_or_else(|| definition.no_such_type(&definition.strings.get(id)).into())
    }

    /// The items of a zone, an array or a range.
    #[inline(always)]
    pub fn options(&mut self, args: &Args, index: usize) -> Outcome<Run> {
        match args.values[index] {
            Value::List(run) => Ok(run),
            Value::Zone(_) | Value::Card(_) | Value::None => self.gather(args, index),
            range if let Some(range) = range.as_range() => {
                self.spend((range.end - range.start).max(0) as usize * 8)?;
                let start = self.heap.len();
                self.heap.extend(range.map(Value::Int));
                Ok(self.heap.run_from(start))
            }
            _ => Err(args.mismatch(index, "a zone or an array")),
        }
    }

    pub fn predicate(&self, args: &Args, index: usize) -> Outcome<FunctionId> {
        let (program, name) = (&self.rules.program, args.text(index)?);
        match self.rules.predicates.get(&name) {
            Some(&predicate) => Ok(predicate),
            None => {
                Ok(program.hooks.predicate(&program.functions, &self.rules.definition.strings.get(name))?)
            }
        }
    }

    /// A zone, or the name of a kind of zone, which means that of the card's owner.
    pub fn destination(&self, args: &Args, card: CardId) -> Outcome<ZoneId> {
        let (rules, Value::Text(name)) = (self.rules, args.values[1]) else { return args.zone(1) };
        let owner = rules.zones[self.state.zone_of(card)].owner;
        let named = || rules.zone_ids().filter(|&zone| rules.zones[zone].name == name);
        if let Some(zone) =
            named().find(|&zone| rules.zones[zone].owner.is_none_or(|seat| Some(seat) == owner))
        {
            return Ok(zone);
        }
        let name = rules.definition.strings.get(name);
        let known = rules.definition.zones.iter().map(|zone| &zone.name);
        Err(match named().next() {
            Some(_) => Diagnostic::error(format!("this card has no owner, and so no `{name}` of its own")),
            None => Diagnostic::error(format!("there is no zone `{name}`")).suggest(&name, known),
        }
        .into())
    }

    /// The params for a new card: those in the map at `index`, and `Stored::NONE` for the rest.
    pub fn params(&self, type_id: TypeId, args: &Args, index: usize) -> Outcome<Params> {
        let (card_type, strings) = (&self.rules.definition.types[type_id], &self.rules.definition.strings);
        let mut params = Params::from_elem(Stored::NONE, card_type.params.len());
        let given = if args.values[index] == Value::None { &[] } else { self.heap.items(args.map(index)?) };
        for entry in given.chunks(2) {
            let key = entry[0].as_key();
            let Some(slot) = card_type.slot(key).filter(|&slot| slot < params.len()) else {
                let error =
                    Diagnostic::error(format!("card `{}` has no param `{}`", card_type.id, strings.get(key)));
                return Err(match card_type.slot(key) {
                    Some(_) => error.hint("it is a value: assign it once the card is made"),
                    None => error.suggest(&strings.get(key), &card_type.slot_names(strings)[..params.len()]),
                }
                .into());
            };
            params[slot] = card_type.admit(slot, entry[1], strings)?;
        }
        Ok(params)
    }

    /// The duration at `index`, which is "forever" if it is left out.
    pub fn duration(&self, args: &Args, index: usize) -> Outcome<Duration> {
        if args.len <= index {
            return Ok(Duration::Forever);
        }
        let strings = &self.rules.definition.strings;
        let word = strings.get(args.text(index)?);
        if let Some(error) = self.rules.program.hooks.duration_error(&word) {
            return Err(error.into());
        }
        match Duration::named(&word, self.acting_seat(), strings) {
            Duration::Source if self.running_card().is_none() => {
                Err(Diagnostic::error("this buff has no source to last as long as")
                    .hint("its source is the card whose hook is running, and this hook is the rules'")
                    .into())
            }
            duration => Ok(duration),
        }
    }

    /// A buff's amount: a plain one, `#{ set: n }` or `#{ base: n }`.
    pub fn change(&self, args: &Args, index: usize) -> Outcome<(Change, Value)> {
        let Value::Map(entries) = args.values[index] else { return Ok((Change::Add, args.values[index])) };
        match *self.heap.items(entries) {
            [Value::Text(name::SET), amount] => Ok((Change::Set, amount)),
            [Value::Text(name::BASE), amount] => Ok((Change::Base, amount)),
            _ => Err(args.unfit(index, "`#{ set: n }` or `#{ base: n }`", "another map")),
        }
    }

    /// The seats in an argument that is a seat or an array of them, in its order.
    pub fn seats(&self, args: &Args, index: usize) -> Outcome<Vec<Seat>> {
        let items = self.items_of(args.values[index]).unwrap_or_else(|| vec![args.values[index]]);
        let seat = |item: Value| {
            if let Value::Seat(seat) = item {
                Ok(seat)
            } else {
                Err(args.unfit(index, "seats", item.kind_name()))
            }
        };
        items.into_iter().map(seat).collect()
    }
}

pub type Params = SmallVec<[Stored; 8]>;
