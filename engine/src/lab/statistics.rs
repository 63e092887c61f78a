//! Rates with their intervals. Tallies are integers, so that they add up alike in any order.

use serde::{Deserialize, Serialize};

const Z95: f64 = 1.959_963_984_540_054;

pub type Interval = [f64; 2];

pub fn ratio(part: f64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part / whole as f64 }
}

/// The Wilson score interval of a rate.
pub fn wilson(hits: u64, trials: u64) -> Interval {
    wilson_at(Z95, hits, trials)
}

/// Whether the best of several seats wins more than its share. The best of many fair seats strays
/// further than any one, so each is tested at 5% divided among them.
pub fn is_ahead(wins: u64, decided: u64, seats: usize) -> bool {
    let z = match seats {
        ..=2 => Z95,
        3..=4 => 2.241,
        5..=8 => 2.498,
        _ => 2.734,
    };
    wilson_at(z, wins, decided)[0] > 1.0 / seats as f64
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
        let count = self.count as f64 + 2.0;
        let (gained, lost) = ((self.gained as f64 + 1.0) / count, (self.lost as f64 + 1.0) / count);
        let centre = gained - lost;
        let reach = Z95 * ((gained + lost - centre * centre) / count).sqrt();
        [(centre - reach).max(-1.0).min(self.change()), (centre + reach).min(1.0).max(self.change())]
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
    use crate::base::chance::Chance;

    #[test]
    fn wilson_matches_a_worked_value() {
        let [low, high] = wilson(81, 263);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4, "{low} {high}");
    }

    #[test]
    fn a_fair_table_seldom_has_a_seat_ahead() {
        let mut chance = Chance::new(1);
        let has_a_leader = |_: &i32| {
            let mut wins = [0; 4];
            (0..400).for_each(|_| wins[chance.below(4)] += 1);
            wins.iter().any(|&wins| is_ahead(wins, 400, 4))
        };
        assert!((40..=130).contains(&(0..2000).filter(has_a_leader).count()));
    }

    #[test]
    fn paired_intervals_cover_a_known_change() {
        let mut chance = Chance::new(1);
        let covered = (0..2000).filter(|_| {
            let mut pairs = Pairs::default();
            for _ in 0..300 {
                let roll = chance.below(100);
                pairs.add(roll < 40, (5..55).contains(&roll));
            }
            let [low, high] = pairs.interval();
            (low..=high).contains(&0.1)
        });
        assert!((1860..=1940).contains(&covered.count()));
    }
}
