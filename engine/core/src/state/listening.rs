//! Finds the active cards that have a hook.

use super::audiences::KnownAudience;
use super::cards::Revealed;
use super::position::{Redraw, State};
use crate::base::ids::CardId;
use crate::rules::Ruleset;
use crate::script::Listeners;

impl State {
    /// Looks at the cards, and finds a hook's audience.
    #[inline(always)]
    pub fn find_audience(
        &mut self,
        rules: &Ruleset,
        listeners: &Listeners,
        redraw: &mut (impl Redraw + ?Sized),
    ) -> KnownAudience {
        self.look(redraw);
        if std::mem::replace(&mut self.audiences.clock, self.clock) != self.clock {
            self.audiences.forget();
        }
        let known = self.audiences.known.iter().find(|known| known.hook == listeners.key).copied();
        known.unwrap_or_else(|| self.scan_for_audience(rules, listeners))
    }

    /// The audience that was just found, in the order that it hears the hook, and the look that found it.
    #[inline(always)]
    pub fn audience(&self, known: KnownAudience) -> (&[CardId], Revealed<'_>) {
        (&self.audiences.cards[known.start as usize..known.end as usize], Revealed(self))
    }

    #[inline(never)]
    fn scan_for_audience(&mut self, rules: &Ruleset, listeners: &Listeners) -> KnownAudience {
        let (found, types) = (&mut self.audiences.cards, &rules.definition.types);
        let (start, mut scanned) = (found.len(), 0);
        for &kind in &listeners.heard_in {
            for zone in rules.zones_of_kind(kind) {
                scanned += self.zones[zone].len() as u32;
                for &card in &self.zones[zone] {
                    let card_type = self.cards[card].card_type;
                    if listeners.by_type[card_type].is_some() && types[card_type].active_in[kind] {
                        found.push(card);
                    }
                }
            }
        }
        found[start..].sort_unstable_by_key(|&card| {
            (types[self.cards[card].card_type].priority, self.cards[card].arrived)
        });
        let known =
            KnownAudience { hook: listeners.key, start: start as u32, end: found.len() as u32, scanned };
        self.audiences.known.push(known);
        known
    }
}
