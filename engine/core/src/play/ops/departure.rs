//! Moving or destroying cards at once: every `before_` hook runs, then all go, then every `after_` hook.
//!
//! A card that goes with the others still hears what became of each, so no card's place in the row matters.

use smallvec::SmallVec;

use crate::base::ids::{CardId, EventId, Seat, ZoneId};
use crate::base::value::{Run, StringId, Value, name};
use crate::observe::event::Event;
use crate::play::context::Context;
use crate::play::events::{Dispatcher, Leaver};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;
use crate::state::Duration;

struct Departure {
    card: CardId,
    arrived: u32,
    to: ZoneId,
    /// Whether a hook has sent it somewhere else.
    is_redirected: bool,
    event: Option<EventId>,
}

/// How cards go, apart from where to.
#[derive(Clone, Copy, Default)]
pub struct Manner<'p> {
    /// The event that hooks hear, unless none listens.
    pub event: Option<StringId>,
    /// The place of the first card.
    pub index: Option<usize>,
    pub play: Option<Play<'p>>,
}

impl Machine<'_> {
    #[inline(never)]
    pub fn destroy(&mut self, args: &Args) -> Outcome<()> {
        let (rules, cards) = (self.cx.rules, self.cx.gather(args, 0)?);
        let manner = Manner { event: rules.hears_destroys.then_some(name::DESTROY), ..Manner::default() };
        self.depart(cards, manner, &|_, _| Ok(rules.limbo)).map(drop)
    }

    /// Gives true if some card went where it was sent.
    pub(super) fn depart(
        &mut self,
        cards: Run,
        manner: Manner,
        destination: &dyn Fn(&Context, CardId) -> Outcome<ZoneId>,
    ) -> Outcome<bool> {
        let (rules, departures) =
            (self.cx.rules, self.announce_departures(cards, manner.event, destination)?);
        let mut known = Vec::new();
        if let Some(event) = manner.event
            && self.cx.could_hear_after(event, cards)?
        {
            for &Departure { card, to, .. } in &departures {
                if self.cx.leaves_play(card, to) {
                    self.read_last_known(card, &mut known)?;
                }
            }
        }

        let (mut leavers, mut index) = (SmallVec::<[(u32, Leaver); 8]>::new(), manner.index);
        for &Departure { card, arrived, to, is_redirected, event } in &departures {
            let from = self.cx.state.zone_of(card);
            // It was named twice.
            if self.cx.state.arrival(card) != arrived {
                continue;
            } else if to == rules.limbo {
                self.destroy_card(card)?;
            } else if is_redirected {
                self.shift(card, to, None, None)?;
            } else {
                self.shift(card, to, index, manner.play)?;
                index = index.map(|index| index.saturating_add(1));
            }
            if event.is_some() && rules.is_active(self.cx.look().card_type(card), from) {
                leavers.push((arrived, (card, self.cx.state.arrival(card))));
            }
        }

        leavers.sort_unstable();
        let leavers: SmallVec<[Leaver; 8]> = leavers.into_iter().map(|(_, leaver)| leaver).collect();
        let outer = self.cx.calls.departed.len();
        known.iter_mut().for_each(|known| known.arrived = Some(self.cx.state.arrival(known.card)));
        self.cx.calls.departed.append(&mut known);
        for event in departures.iter().filter_map(|departure| departure.event) {
            Dispatcher(self).run_after(event, &leavers)?;
        }
        self.cx.calls.departed.truncate(outer);
        departures.iter().try_for_each(|departure| self.renew(departure.card))?;
        Ok(departures.iter().any(|departure| !departure.is_redirected))
    }

    /// Runs the `before_` hooks, and gives the cards that still go.
    fn announce_departures(
        &mut self,
        cards: Run,
        event_name: Option<StringId>,
        destination: &dyn Fn(&Context, CardId) -> Outcome<ZoneId>,
    ) -> Outcome<SmallVec<[Departure; 8]>> {
        let (rules, clock) = (self.cx.rules, self.cx.state.clock());
        let mut departures = SmallVec::<[Departure; 8]>::new();
        for at in cards.indices() {
            let card = self.cx.heap.card(at);
            let (from, arrived) = (self.cx.state.zone_of(card), self.cx.state.arrival(card));
            if from == rules.limbo || arrived > clock {
                continue;
            }
            let to = destination(&self.cx, card)?;
            let mut departure = Departure { card, arrived, to, is_redirected: false, event: None };
            if let Some(event_name) = event_name {
                self.cx.spend((at - cards.start()) / 8)?;
                if self.cx.heap[cards.start()..at].contains(&Value::Card(card)) {
                    continue;
                }
                let fields = [
                    (name::CARD, Value::Card(card)),
                    (name::FROM, Value::Zone(from)),
                    (name::TO, Value::Zone(to)),
                ];
                let event = self.events.open(
                    &mut self.cx,
                    event_name,
                    &fields[..if to == rules.limbo { 2 } else { 3 }],
                )?;
                if !Dispatcher(self).run_before(event)? {
                    continue;
                }
                if let Some(Value::Zone(now)) = self.events.get(event, name::TO) {
                    (departure.to, departure.is_redirected) = (now, now != to);
                }
                departure.event = Some(event);
            }
            departures.push(departure);
        }
        // A move lapses if a hook has moved its card meanwhile.
        departures.retain(|departure| self.cx.state.arrival(departure.card) == departure.arrived);
        Ok(departures)
    }

    fn destroy_card(&mut self, card: CardId) -> Outcome<()> {
        let (rules, from) = (self.cx.rules, self.cx.state.zone_of(card));
        self.watch_destruction(card);
        self.renew(card)?;
        self.cx.unstack(card)?;
        if rules.zones[from].resets {
            self.cx.calls.to_renew.push(card);
        }
        let before = self.when_logging(|machine| machine.shown(card))?;
        self.cx.spend(self.cx.state.zone(from).len() / 8)?;
        self.cx.state.relocate(rules, card, rules.limbo, None);
        if let Some(before) = before {
            let card = before.for_seats(self.cx.state.viewers(card));
            self.log(|_| Ok(Event::Destroy { card, from: rules.zone_path(from) }))?;
        }
        self.cx.state.end_buffs(|buff| buff.target == Value::Card(card));
        self.end_buffs(|buff| buff.depends_on(card) || buff.duration == Duration::Event(name::DESTROY))
    }
}

/// Who plays a card, and its target or `()`.
pub type Play<'p> = &'p (Seat, Value);
