//! Finds the secrets of a step that a seat has been told, so that they can be *pinned*: kept as they really were.
//!
//! That any other value would have shown is not enough. After `note(a + b)` a change to either would show, and yet
//! the seat knows neither. So a secret must show in some detail that nothing else decides: one that stays the same
//! when all the other secrets and the hidden cards are drawn afresh. Once `a` is pinned by a note of its own, the sum
//! is such a detail for `b`.

use cardwright_core::base::rng::mix;
use rustc_hash::FxHashSet;

use crate::resample::Mode;
use crate::sampler::{PROBES, RolloutPolicy, Sampler};

/// How many redrawn determinizations a detail must survive.
const REDRAWS: u64 = 48;

impl<'a, G: RolloutPolicy + 'a> Sampler<'a, G> {
    /// Gives whether it pinned any.
    pub(super) fn pin_what_was_told(&mut self, work: u64, seed: u64) -> bool {
        self.work_left = work;
        let mut has_pinned = false;
        loop {
            let mut has_news = false;
            let count = self.driver.borrow().resampler.secrets.len();
            for index in 0..count {
                let is_pinned = self.driver.borrow().resampler.secrets[index].is_pinned;
                if !is_pinned && self.is_told(index, seed) {
                    (self.driver.borrow_mut().resampler.secrets[index].is_pinned, has_news) = (true, true);
                }
            }
            if !has_news {
                return has_pinned;
            }
            has_pinned = true;
        }
    }

    fn is_told(&mut self, index: usize, seed: u64) -> bool {
        let (count, real) = {
            let secret = &self.driver.borrow().resampler.secrets[index];
            (secret.alternatives, secret.picks.first().map_or(0, |&pick| pick as u64))
        };
        // There is no such secret, so nothing is varied.
        let mut own = self.details(Mode::Varied { secret: usize::MAX, alternative: 0 }, seed);
        for redraw in (0..REDRAWS).map(|redraw| mix(seed, redraw)) {
            if self.work_left == 0 {
                return false;
            }
            let details = self.details(Mode::Around { secret: index }, redraw);
            own.retain(|detail| details.contains(detail));
        }
        // Of a wide range: the neighbours, which a rounded or compared number hides among, and a sample.
        let others = (1..count.min(PROBES)).map(|step| match step {
            _ if count <= PROBES || step < 16 => real.wrapping_add(step) % count,
            16..32 => real.wrapping_sub(step - 15) % count,
            _ => mix(seed, step) % count,
        });
        others.filter(|&other| other != real).all(|alternative| {
            self.work_left > 0
                && !own.is_subset(&self.details(Mode::Varied { secret: index, alternative }, seed))
        })
    }

    /// All that the seat notices in that determinization, each piece with its place, and how many there are.
    fn details(&mut self, mode: Mode, determinization: u64) -> FxHashSet<u64> {
        self.visit(mode, determinization, None);
        let seat = self.real.ask().map(|ask| ask.seat).unwrap_or_default();
        let mut details = FxHashSet::default();
        for (list, pieces) in self.machine.cx.state.details(&self.real.rules, seat).into_iter().enumerate() {
            let all = [pieces.len() as u64].into_iter().chain(pieces);
            details.extend(all.enumerate().map(|(place, piece)| mix(piece, (2 * place + list) as u64)));
        }
        details
    }
}
