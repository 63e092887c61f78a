//! Moving or destroying several cards at once: every `before_` hook runs, then all go, then every `after_` hook.
//!
//! A card that goes with the others still hears what became of each, so no card's place in the row matters.

use smallvec::SmallVec;

use super::event::Leaver;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, EventId, ZoneId};
use crate::base::value::{Run, Text, Value, name};
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

struct Departure {
    card: CardId,
    arrived: u32,
    to: ZoneId,
    event: Option<EventId>,
}

impl Machine<'_> {
    #[inline(never)]
    pub fn move_together(&mut self, args: &Args) -> Outcome<()> {
        let cards = self.gather(args, 0)?;
        let heard = self.rules.hears_moves.then_some(name::MOVE);
        self.depart(cards, heard, |machine, card| machine.destination(args, card))
    }

    /// A zone, or the name of a kind of zone, which means that of the card's owner.
    fn destination(&self, args: &Args, card: CardId) -> Outcome<ZoneId> {
        let (rules, Value::Text(name)) = (self.rules, args.values[1]) else { return args.zone(1) };
        let owner = rules.zones[self.state.zone_of(card)].owner;
        let named = || rules.zone_ids().filter(|&zone| rules.zones[zone].name == name);
        named().find(|&zone| rules.zones[zone].owner.is_none_or(|seat| Some(seat) == owner)).ok_or_else(
            || {
                let name = rules.definition.texts.get(name);
                let known = rules.definition.zones.iter().map(|zone| &zone.name);
                match named().next() {
                    Some(_) => {
                        Diagnostic::error(format!("this card has no owner, and so no `{name}` of its own"))
                    }
                    None => Diagnostic::error(format!("there is no zone `{name}`")).suggest(&name, known),
                }
                .into()
            },
        )
    }

    #[inline(never)]
    pub fn destroy(&mut self, args: &Args) -> Outcome<()> {
        let (rules, cards) = (self.rules, self.gather(args, 0)?);
        self.depart(cards, rules.hears_destroys.then_some(name::DESTROY), |_, _| Ok(rules.limbo))
    }

    fn depart(
        &mut self,
        cards: Run,
        event_name: Option<Text>,
        destination: impl Fn(&Self, CardId) -> Outcome<ZoneId>,
    ) -> Outcome<()> {
        let (rules, clock) = (self.rules, self.state.clock());
        let mut departures = SmallVec::<[Departure; 8]>::new();
        for at in cards.indices() {
            let card = self.heap.card(at);
            let (from, arrived) = (self.state.zone_of(card), self.state.arrival(card));
            if from == rules.limbo || arrived > clock {
                continue;
            }
            if event_name.is_some() {
                self.spend((at - cards.start()) / 8)?;
                if self.heap[cards.start()..at].contains(&Value::Card(card)) {
                    continue;
                }
            }
            let to = destination(self, card)?;
            let fields = [
                (name::CARD, Value::Card(card)),
                (name::FROM, Value::Zone(from)),
                (name::TO, Value::Zone(to)),
            ];
            let fields = &fields[..if to == rules.limbo { 2 } else { 3 }];
            let event = event_name.map(|name| self.open(name, fields)).transpose()?;
            if event.map_or(Ok(true), |event| self.run_before(event))? {
                departures.push(Departure { card, arrived, to, event });
            }
        }
        let (mut leavers, mut events) =
            (SmallVec::<[(u32, Leaver); 8]>::new(), SmallVec::<[EventId; 8]>::new());
        for Departure { card, arrived, to, event } in departures {
            // A hook has moved it meanwhile, or it was named twice.
            if self.state.arrival(card) != arrived {
                continue;
            }
            let from = self.state.zone_of(card);
            match event.and_then(|event| self.events[event].field(name::TO)) {
                Some(Value::Zone(elsewhere)) => self.shift(card, elsewhere, None, None)?,
                _ if to == rules.limbo => self.destroy_card(card)?,
                _ => self.shift(card, to, None, None)?,
            }
            events.extend(event);
            if event.is_some() && rules.is_active(self.look().card_type(card), from) {
                leavers.push((arrived, (card, self.state.arrival(card))));
            }
        }
        leavers.sort_unstable();
        let leavers: SmallVec<[Leaver; 8]> = leavers.into_iter().map(|(_, leaver)| leaver).collect();
        events.into_iter().try_for_each(|event| self.run_after_with(event, &leavers))
    }

    fn destroy_card(&mut self, card: CardId) -> Outcome<()> {
        let (rules, from) = (self.rules, self.state.zone_of(card));
        self.watch_destruction(card);
        self.unstack(card)?;
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.spend(self.state.zone(from).len() / 8)?;
        self.state.relocate(rules, card, rules.limbo, None);
        if let Some(before) = before {
            let card = before.for_seats(self.state.viewers(card));
            self.log(|_| Ok(Event::Destroy { card, from: rules.zone_path(from) }))?;
        }
        self.state.end_buffs(|buff| buff.target == Value::Card(card));
        self.end_buffs_from(card)
    }
}
