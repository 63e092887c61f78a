//! Operations that change the game: which is which, and those that make and remake cards.

use smallvec::SmallVec;

use crate::base::diagnostic::{Cause, Diagnostic};
use crate::base::limits;
use crate::base::value::{CardId, TypeId, Value, ZoneId};
use crate::base::wording::{grouped, plural};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::play::ops::arguments::Args;
use crate::script::operation::{Op, Outcome};
use crate::state::{Origin, stable_bits};

type Params = SmallVec<[Value; 8]>;

impl Machine<'_> {
    #[inline(always)]
    pub fn change(&mut self, op: Op, args: &Args) -> Outcome<Option<Value>> {
        match op {
            Op::Play => self.play(args.card(0)?, args.zone(1)?),
            Op::Move => {
                let (to, index) = (args.zone(1)?, (args.len == 3).then(|| args.count(2)).transpose()?);
                match args.values[0] {
                    Value::Card(card) => self.move_card(card, to, index, None).map(drop),
                    _ => self.gather(args, 0).and_then(|cards| self.move_all(cards, to, index)),
                }
            }
            Op::Deal => self.deal(args.zone(0)?, args.zone(1)?, args.int(2)?.max(0) as usize),
            Op::Shuffle => self.shuffle(args.zone(0)?),
            Op::Resolve => {
                self.count_play(args.card(0)?);
                self.resolve(args.card(0)?)
            }
            Op::Fill => self.fill(args),
            Op::Generate => self.generate(args.zone(0)?, args.count(1)?),
            Op::Create => return self.create(args).map(|card| Some(Value::Card(card))),
            Op::Transform => self.transform(args),
            Op::Reset => self.gather(args, 0)?.indices().try_for_each(|at| self.reset(self.gathered(at))),
            Op::Destroy => self.gather(args, 0)?.indices().try_for_each(|at| self.destroy(self.gathered(at))),
            Op::Emit => return self.emit(args).map(Some),
            Op::Cancel => self.cancel(args.event(0)?),
            Op::SetNextSeat => args.seat(0).map(|seat| self.state.progress.next_seat = seat),
            Op::Reveal => self.reveal(args),
            Op::Note => self.note(args),
            Op::Track => {
                self.state.note_stored(self.rules, args.values[0]);
                self.state.tracked.push((args.text(0)?, args.int(1)?));
                Ok(())
            }
            _ => Err(args.mismatch(0, "something else")),
        }
        .map(|()| None)
    }

    #[inline(never)]
    fn note(&mut self, args: &Args) -> Outcome<()> {
        let text = args.text(0)?;
        if self.state.observer.seat != 0 {
            self.state.observe(stable_bits(self.rules, Value::Text(text)));
        }
        self.log(|machine| Ok(Event::Note { text: machine.rules.definition.texts.string(text) }))
    }

    #[inline(never)]
    fn reveal(&mut self, args: &Args) -> Outcome<()> {
        let (rules, cards, seat) = (self.rules, self.gather(args, 0)?, args.seat(1)?);
        for at in cards.indices() {
            self.state.show(rules, self.gathered(at), 1 << seat);
        }
        if cards.len() == 0 {
            return Ok(());
        }
        self.log(|machine| {
            let cards =
                cards.indices().map(|at| machine.shown(machine.gathered(at))).collect::<Outcome<_>>()?;
            Ok(Event::Reveal { seat: rules.seat_name(seat).to_owned(), cards })
        })
    }

    fn make_room(&mut self, cards: u64) -> Outcome<()> {
        if cards.saturating_add(self.state.cards.len() as u64) > limits::CARDS as u64 {
            let fault =
                Diagnostic::limit(format!("a game may make at most {} cards", grouped(limits::CARDS as u64)));
            return Err(fault
                .hint(format!(
                    "this adds {} to {}",
                    plural(cards, "card"),
                    grouped(self.state.cards.len() as u64)
                ))
                .into());
        }
        self.spend(cards as usize * (4 + self.rules.stride))
    }

    fn log_new_cards(&mut self, first: CardId, zone: ZoneId) -> Outcome<()> {
        if first == self.state.cards.len() {
            return Ok(());
        }
        self.log(|machine| {
            let cards =
                (first..machine.state.cards.len()).map(|card| machine.shown(card)).collect::<Outcome<_>>()?;
            Ok(Event::Create { zone: machine.rules.zone_path(zone), cards })
        })
    }

    #[inline(never)]
    fn fill(&mut self, args: &Args) -> Outcome<()> {
        let (rules, zone, first) = (self.rules, args.zone(0)?, self.state.cards.len());
        let named = (args.len == 2).then(|| self.card_type(args, 1)).transpose()?;
        let named = named
            .filter(|&card_type| !rules.settings.without.contains(&rules.definition.types[card_type].id));
        for &type_id in if args.len == 2 { named.as_slice() } else { &rules.stock.types } {
            let card_type = &rules.definition.types[type_id];
            let total = card_type.faces().saturating_mul(card_type.copies as u64);
            self.make_room(total)?;
            let listed = rules.memo.listed_faces(type_id);
            for face in
                (0..card_type.faces().min(total)).flat_map(|face| std::iter::repeat_n(face, card_type.copies))
            {
                let known = listed.get(face as usize);
                let card = self.state.add_card(rules, type_id, zone, Origin::Fixed, |slots, _| match known {
                    Some((_, params)) => {
                        slots.iter_mut().zip(params).for_each(|(slot, param)| *slot = *param)
                    }
                    None => card_type.write_face(face, slots),
                });
                self.state.cards[card].face = known.and_then(|(id, _)| *id);
            }
        }
        self.log_new_cards(first, zone)
    }

    #[inline(never)]
    fn generate(&mut self, zone: ZoneId, count: usize) -> Outcome<()> {
        let (rules, stock, first) = (self.rules, &self.rules.stock, self.state.cards.len());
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
        let chance = &mut self.state.progress.chance;
        let mut types = SmallVec::<[TypeId; 32]>::from_elem(0, count);
        let (guaranteed, rolled) = types.split_at_mut(stock.guaranteed.len());
        guaranteed.copy_from_slice(&stock.guaranteed);
        rolled.fill_with(|| stock.roll(chance));
        // Shuffled before they are made, so that a card's id says nothing of its type.
        chance.shuffle(&mut types);
        self.state.progress.has_shuffled = true;
        for &card_type in &types {
            self.state.add_card(rules, card_type, zone, Origin::Generated, |slots, chance| {
                for (slot, param) in slots.iter_mut().zip(&rules.definition.types[card_type].params) {
                    *slot = param.domain.roll(chance);
                }
            });
        }
        self.log_new_cards(first, zone)
    }

    /// The params for a new card: those in the map at `index`, and the rest rolled.
    fn params(&mut self, type_id: TypeId, args: &Args, index: usize) -> Outcome<(Params, Origin)> {
        let (card_type, texts) = (&self.rules.definition.types[type_id], &self.rules.definition.texts);
        let mut params = Params::from_elem(Value::None, card_type.params.len());
        let given = if args.values[index] == Value::None { &[] } else { self.items(args.map(index)?) };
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
            card_type.slot_fault(slot, entry[1], texts).map_or(Ok(()), Err)?;
            params[slot] = entry[1];
        }
        let progress = &mut self.state.progress;
        let mut origin = if progress.has_secrets { Origin::Scripted } else { Origin::Fixed };
        for (value, param) in
            params.iter_mut().zip(&card_type.params).filter(|(value, _)| **value == Value::None)
        {
            *value = param.domain.roll(&mut progress.chance);
            if param.domain.size() > 1 && origin == Origin::Fixed {
                (origin, progress.has_shuffled) = (Origin::Rolled, true);
            }
        }
        Ok((params, origin))
    }

    #[inline(never)]
    fn create(&mut self, args: &Args) -> Outcome<CardId> {
        let (card_type, zone) = (self.card_type(args, 0)?, args.zone(2)?);
        let (params, origin) = self.params(card_type, args, 1)?;
        self.make_room(1)?;
        let card = self.state.add_card(self.rules, card_type, zone, origin, |slots, _| {
            slots[..params.len()].copy_from_slice(&params)
        });
        self.log_new_cards(card, zone).map(|()| card)
    }

    #[inline(never)]
    fn transform(&mut self, args: &Args) -> Outcome<()> {
        let (rules, card, card_type) = (self.rules, args.card(0)?, self.card_type(args, 1)?);
        let (params, origin) = self.params(card_type, args, 2)?;
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.state.recast(rules, card, card_type)[..params.len()].copy_from_slice(&params);
        self.state.changed(rules, card);
        let changed = &mut self.state.cards[card];
        (changed.seen_by, changed.origin) = (changed.known_by, origin);
        self.state.observer.is_stale = self.state.observer.seat != 0;
        let Some(before) = before else { return Ok(()) };
        self.log(|machine| {
            Ok(Event::Transform {
                card: before.for_seats(machine.state.cards[card].known_by),
                into: machine.shown(card)?,
            })
        })
    }

    #[inline(never)]
    fn reset(&mut self, card: CardId) -> Outcome<()> {
        let (rules, card_type) = (self.rules, self.state.cards[card].card_type);
        let values = rules.definition.types[card_type].params.len()..;
        let fresh = &rules.blank(card_type)[values.clone()];
        if self.state.slots_of(card)[values.clone()] == *fresh {
            return Ok(());
        }
        self.state.slots_mut(card)[values].copy_from_slice(fresh);
        self.state.changed(rules, card);
        self.log(|machine| Ok(Event::Reset { card: machine.shown(card)? }))
    }
}
