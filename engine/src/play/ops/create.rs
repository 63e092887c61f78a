//! Operations that make and remake cards.

use smallvec::SmallVec;

use crate::base::diagnostic::{Cause, Diagnostic};
use crate::base::ids::{TypeId, ZoneId};
use crate::base::limits;
use crate::base::value::{Stored, Value};
use crate::base::wording::{grouped, plural};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

type Params = SmallVec<[Stored; 8]>;

impl Machine<'_> {
    pub(super) fn make_room(&mut self, cards: u64) -> Outcome<()> {
        if cards.saturating_add(self.state.card_count() as u64) > limits::CARDS as u64 {
            let fault =
                Diagnostic::limit(format!("a game may make at most {} cards", grouped(limits::CARDS as u64)));
            return Err(fault
                .hint(format!(
                    "this adds {} to {}",
                    plural(cards, "card"),
                    grouped(self.state.card_count() as u64)
                ))
                .into());
        }
        self.spend(cards as usize * (4 + self.rules.stride))
    }

    /// Logs the cards from `first` on, and lays them on their piles.
    fn settle_new_cards(&mut self, first: usize, zone: ZoneId) -> Outcome<()> {
        if first == self.state.card_count() {
            return Ok(());
        }
        self.log(|machine| {
            let cards = machine
                .state
                .card_ids()
                .skip(first)
                .map(|card| machine.shown(card))
                .collect::<Outcome<_>>()?;
            Ok(Event::Create { zone: machine.rules.zone_path(zone), cards })
        })?;
        if !self.rules.zones[zone].piles {
            return Ok(());
        }
        self.state.card_ids().skip(first).try_for_each(|card| self.stack(card))
    }

    #[inline(never)]
    pub fn fill(&mut self, args: &Args) -> Outcome<()> {
        let (rules, zone, first) = (self.rules, args.zone(0)?, self.state.card_count());
        let named = (args.len > 1).then(|| self.card_type(args, 1)).transpose()?;
        let named = named
            .filter(|&card_type| !rules.settings.without.contains(&rules.definition.types[card_type].id));
        for &type_id in if args.len > 1 { named.as_slice() } else { &rules.stock.types } {
            let copies = if args.len == 3 { args.count(2)? } else { rules.definition.types[type_id].copies };
            self.add_copies(type_id, copies, zone)?;
        }
        self.settle_new_cards(first, zone)
    }

    #[inline(never)]
    pub fn fill_deck(&mut self, args: &Args) -> Outcome<()> {
        let (rules, zone, first) = (self.rules, args.zone(0)?, self.state.card_count());
        let name = match rules.zones[zone].owner {
            _ if args.len == 2 => &*rules.definition.texts.get(args.text(1)?),
            Some(seat) => self.state.deck_of(rules, seat).ok_or_else(|| {
                Diagnostic::error(format!("{} has no deck", rules.seat_name(seat)))
                    .hint("give each seat one with `decks = [...]` in game.toml, or choose with --decks")
                    .note("`fill(zone)` needs no deck list, and adds every card as often as its `copies`")
            })?,
            None => {
                let fault = Diagnostic::error("this zone is shared, so no seat's deck belongs in it");
                return Err(fault.hint("name the deck: `fill_deck(zone, \"name\")`").into());
            }
        };
        for entry in &rules.definition.deck_named(name)?.entries {
            if !rules.settings.without.contains(&rules.definition.types[entry.card_type].id) {
                self.make_room(entry.count as u64)?;
                (0..entry.count)
                    .for_each(|_| self.state.add_listed(rules, entry.card_type, entry.face, zone));
            }
        }
        self.settle_new_cards(first, zone)
    }

    #[inline(never)]
    pub fn generate(&mut self, args: &Args) -> Outcome<()> {
        let (zone, count) = (args.zone(0)?, args.count(1)?);
        let (rules, stock, first) = (self.rules, &self.rules.stock, self.state.card_count());
        self.make_room(count as u64)?;
        let refusal = |reason: String, hint| {
            Diagnostic::error(format!("cannot generate {}: {reason}", plural(count, "card")))
                .hint(hint)
                .because(Cause::Refusal)
        };
        if count < stock.guaranteed.len() {
            let reason = format!("the card types need at least {} between them", stock.guaranteed.len());
            return Err(refusal(reason, "generate more, or give some types `at_least = 0`").into());
        }
        if count > stock.guaranteed.len() && stock.total_weight() == 0 {
            return Err(refusal(
                "no card type has any weight".to_owned(),
                "give some type a `weight` above 0",
            )
            .into());
        }
        self.state.generate(rules, zone, count);
        self.settle_new_cards(first, zone)
    }

    /// The params for a new card: those in the map at `index`, and `Stored::NONE` for the rest.
    fn params(&self, type_id: TypeId, args: &Args, index: usize) -> Outcome<Params> {
        let (card_type, texts) = (&self.rules.definition.types[type_id], &self.rules.definition.texts);
        let mut params = Params::from_elem(Stored::NONE, card_type.params.len());
        let given = if args.values[index] == Value::None { &[] } else { self.heap.items(args.map(index)?) };
        for entry in given.chunks(2) {
            let key = entry[0].as_key();
            let Some(slot) = card_type.slot(key).filter(|&slot| slot < params.len()) else {
                let fault =
                    Diagnostic::error(format!("card `{}` has no param `{}`", card_type.id, texts.get(key)));
                return Err(match card_type.slot(key) {
                    Some(_) => fault.hint("it is a value: assign it once the card is made"),
                    None => fault.suggest(&texts.get(key), &card_type.slot_names(texts)[..params.len()]),
                }
                .into());
            };
            params[slot] = card_type.admit(slot, entry[1], texts)?;
        }
        Ok(params)
    }

    #[inline(never)]
    pub fn create(&mut self, args: &Args) -> Outcome {
        let (card_type, zone) = (self.card_type(args, 0)?, args.zone(2)?);
        let params = self.params(card_type, args, 1)?;
        self.make_room(1)?;
        let card = self.state.create(self.rules, card_type, &params, zone);
        self.settle_new_cards(card.index(), zone).map(|()| Value::Card(card))
    }

    #[inline(never)]
    pub fn transform(&mut self, args: &Args) -> Outcome<()> {
        let (card, card_type) = (args.card(0)?, self.card_type(args, 1)?);
        let params = self.params(card_type, args, 2)?;
        self.unstack(card)?;
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.state.transform(self.rules, card, card_type, &params);
        self.forget_last_known(Value::Card(card), None);
        if let Some(before) = before {
            let before = before.for_seats(self.state.viewers(card));
            self.log(|machine| Ok(Event::Transform { card: before, into: machine.shown(card)? }))?;
        }
        self.stack(card)?;
        self.end_buffs_from(card)
    }

    #[inline(never)]
    pub fn reset(&mut self, args: &Args) -> Outcome<()> {
        for at in self.gather(args, 0)?.indices() {
            let card = self.heap.card(at);
            if self.state.reset(self.rules, card, &mut self.driver) {
                self.log(|machine| Ok(Event::Reset { card: machine.shown(card)? }))?;
            }
        }
        Ok(())
    }
}
