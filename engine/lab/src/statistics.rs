//! Rates with their intervals. Tallies are integers, so that they add up alike in any order.
//!
//! One rate has Wilson's score interval (1927). The difference of two rates on the same seeds has the adjusted Wald
//! interval of Bonett and Price (2012). `Estimate` borrows their extra win and extra loss for a mean of differences,
//! which their paper does not cover.

use serde::{Deserialize, Serialize};

pub const Z95: f64 = 1.959_963_984_540_054;

pub type Interval = [f64; 2];

pub fn ratio(part: f64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part / whole as f64 }
}

pub fn add_up(counts: &mut [u64], more: &[u64]) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count = count.saturating_add(*more));
}

/// The Wilson score interval of a rate.
pub fn wilson(hits: u64, trials: u64) -> Interval {
    wilson_at(Z95, hits, trials)
}

/// How many standard errors a result must lie above the truth for that to have only this chance.
pub fn critical(probability: f64) -> f64 {
    let (mut low, mut high) = (0.0, 10.0);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        let beyond = libm::erfc(middle / std::f64::consts::SQRT_2) / 2.0;
        *(if beyond > probability { &mut low } else { &mut high }) = middle;
    }
    high
}

/// Whether a rate is clearly above `share`, with only `alpha` as the chance that one which is not would seem so.
/// The best of many fair seats strays further than any one, so callers divide their alpha among them.
pub fn is_above(hits: u64, trials: u64, share: f64, alpha: f64) -> bool {
    wilson_at(critical(alpha), hits, trials)[0] > share
}

fn wilson_at(z: f64, hits: u64, trials: u64) -> Interval {
    if trials == 0 {
        return [0.0, 1.0];
    }
    let (rate, trials) = (ratio(hits as f64, trials), trials as f64);
    let shift = z * z / trials;
    let centre = (rate + shift / 2.0) / (1.0 + shift);
    let reach = z * (rate * (1.0 - rate) / trials + shift / (4.0 * trials)).sqrt() / (1.0 + shift);
    [(centre - reach).clamp(0.0, rate), (centre + reach).clamp(rate, 1.0)]
}

/// Pairs of games, counted by whether a seat won the second and not the first, or the reverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pairs {
    pub count: u64,
    pub gained: u64,
    pub lost: u64,
}

impl Pairs {
    pub fn add(&mut self, won_before: bool, won_after: bool) {
        self.absorb(Self {
            count: 1,
            gained: (won_after && !won_before).into(),
            lost: (won_before && !won_after).into(),
        });
    }

    pub fn absorb(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.gained = self.gained.saturating_add(other.gained);
        self.lost = self.lost.saturating_add(other.lost);
    }

    /// The change in win rate.
    pub fn change(self) -> f64 {
        ratio(self.gained as f64 - self.lost as f64, self.count)
    }

    /// The Bonett-Price interval for paired rates, which holds up where few pairs differ.
    pub fn interval(self) -> Interval {
        self.interval_at(Z95)
    }

    /// Whether the rate has clearly moved, with `alpha` as the chance that it would seem so either way if it has not.
    pub fn has_moved(self, alpha: f64) -> bool {
        let [low, high] = self.interval_at(critical(alpha / 2.0));
        low > 0.0 || high < 0.0
    }

    fn interval_at(self, z: f64) -> Interval {
        let count = self.count as f64 + 2.0;
        let (gained, lost) = ((self.gained as f64 + 1.0) / count, (self.lost as f64 + 1.0) / count);
        let centre = gained - lost;
        let reach = z * ((gained + lost - centre * centre) / count).sqrt();
        [(centre - reach).max(-1.0).min(self.change()), (centre + reach).min(1.0).max(self.change())]
    }
}

/// Estimates of a change in win rate, added up in fixed point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    pub count: u64,
    sum: i64,
    squares: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    /// The standard error.
    pub error: f64,
}

impl Mean {
    const UNIT: f64 = 4096.0;

    pub fn add(&mut self, value: f64) {
        let units = (value * Self::UNIT).round() as i64;
        self.absorb(Self { count: 1, sum: units, squares: units.saturating_mul(units) });
    }

    pub fn absorb(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.sum = self.sum.saturating_add(other.sum);
        self.squares = self.squares.saturating_add(other.squares);
    }

    pub fn is_all_zero(self) -> bool {
        self.squares == 0
    }

    /// `tries` is how many wins or losses lie behind it. As in Bonett and Price's interval, one more of each is
    /// allowed for, so that a few that happen to agree do not look certain.
    pub fn estimate(self, tries: u64) -> Estimate {
        let (count, mean) = (self.count as f64, ratio(self.sum as f64 / Self::UNIT, self.count));
        if self.count < 2 {
            return Estimate { mean: mean.clamp(-1.0, 1.0), error: 1.0 };
        }
        let scatter = (self.squares as f64 / (Self::UNIT * Self::UNIT) - count * mean * mean).max(0.0);
        let (variance, unseen) = (scatter / (count * (count - 1.0)), 1.0 / (tries as f64 + 2.0));
        // About what Student's t adds where the scatter itself rests on few deals.
        let error = (variance + 2.0 * unseen * unseen).sqrt() * (1.0 + 2.0 / (count - 1.0));
        Estimate { mean: mean.clamp(-1.0, 1.0), error }
    }
}

impl Estimate {
    pub fn interval(&self) -> Interval {
        [-Z95, Z95].map(|z| (self.mean + z * self.error).clamp(-1.0, 1.0))
    }
}

/// How often each value came up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Histogram(pub std::collections::BTreeMap<i64, u64>);

impl Histogram {
    pub fn add(&mut self, value: i64, times: u64) {
        let count = self.0.entry(value).or_default();
        *count = count.saturating_add(times);
    }

    pub fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|(&value, &times)| self.add(value, times));
    }

    pub fn mean(&self) -> f64 {
        let sum = self.0.iter().map(|(&value, &times)| value as f64 * times as f64).sum();
        ratio(sum, self.0.values().fold(0, |total, &times| total.saturating_add(times)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cardwright_core::base::rng::Rng;

    #[test]
    fn wilson_matches_a_worked_value() {
        let [low, high] = wilson(81, 263);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4, "{low} {high}");
    }

    #[test]
    fn critical_values_match_the_tables() {
        assert!((critical(0.025) - Z95).abs() < 1e-9 && (critical(0.001) - 3.0902).abs() < 1e-4);
    }

    #[test]
    fn a_fair_table_seldom_has_a_seat_ahead() {
        let mut probability = Rng::new(1);
        let has_a_leader = |_: &i32| {
            let mut wins = [0; 4];
            (0..400).for_each(|_| wins[probability.below(4)] += 1);
            wins.iter().any(|&wins| is_above(wins, 400, 0.25, 0.05 / 4.0))
        };
        assert!((40..=130).contains(&(0..2000).filter(has_a_leader).count()));
    }

    #[test]
    fn paired_intervals_cover_a_known_change() {
        let mut probability = Rng::new(1);
        let covered = (0..2000).filter(|_| {
            let mut pairs = Pairs::default();
            for _ in 0..300 {
                let roll = probability.below(100);
                pairs.add(roll < 40, (5..55).contains(&roll));
            }
            let [low, high] = pairs.interval();
            (low..=high).contains(&0.1)
        });
        assert!((1860..=1940).contains(&covered.count()));
    }
}
