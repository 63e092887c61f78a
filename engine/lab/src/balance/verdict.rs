//! From impacts to verdicts.
//!
//! Each test has a Bonferroni correction for the number of cards.

use serde::Serialize;

use crate::statistics::{Estimate, critical};

/// The line between `fair` and `strong` or `weak` lies in a stretch that starts here, and is so long.
const LEAST_NOTABLE: f64 = 0.03;
const STRETCH: f64 = 0.04;
/// A card is `fair` only if its interval lies within this of zero.
const MOST_FAIR: f64 = 0.1;
/// The chance that any of the equal cards in one run is clear of zero. A report's seats get the other half of 5%.
const ALPHA: f64 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Strong,
    Weak,
    Fair,
    Unknown,
}

/// Any fixed line would part equal cards that happen to lie on it. So it is drawn where the cards leave the widest
/// gap, which for a lone card is the same as a line at 5 points.
pub fn verdicts(impacts: &[Option<Estimate>]) -> Vec<Verdict> {
    let errors = critical(ALPHA / (2 * impacts.iter().flatten().count().max(1)) as f64);
    // From 0 at the start of the stretch to 1 at its end. A card that is in doubt has its stretch further out.
    let place = |impact: &Estimate, sign: f64| {
        let start = LEAST_NOTABLE.max(errors * impact.error);
        ((sign * impact.mean - start) / STRETCH.max(2.0 * impact.error)).clamp(0.0, 1.0)
    };
    let [strong, weak] = [1.0, -1.0].map(|sign| {
        let mut places =
            Vec::from_iter(impacts.iter().flatten().map(|impact| place(impact, sign)).chain([0.0, 1.0]));
        places.sort_by(f64::total_cmp);
        let widest =
            places.windows(2).max_by(|one, other| (one[1] - one[0]).total_cmp(&(other[1] - other[0])));
        widest.map_or(1.0, |gap| gap[1])
    });
    let verdict = |impact: &Option<Estimate>| match impact {
        Some(impact) if place(impact, 1.0) >= strong => Verdict::Strong,
        Some(impact) if place(impact, -1.0) >= weak => Verdict::Weak,
        Some(impact) if impact.interval().iter().all(|end| end.abs() < MOST_FAIR) => Verdict::Fair,
        _ => Verdict::Unknown,
    };
    impacts.iter().map(verdict).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_share_a_verdict_wherever_they_lie() {
        for tenths in -120..120 {
            let mean = f64::from(tenths) / 1000.0;
            let twins = [mean - 0.004, mean + 0.004, 0.2].map(|mean| Some(Estimate { mean, error: 0.003 }));
            let found = verdicts(&twins);
            assert_eq!(found[0], found[1], "at {mean}");
            assert!(mean.abs() > 0.04 || found[0] == Verdict::Fair, "at {mean}");
            assert!(
                mean.abs() < 0.06 || found[0] == if mean > 0.0 { Verdict::Strong } else { Verdict::Weak }
            );
        }
    }
}
