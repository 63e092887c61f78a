//! Finds the best of several moves from as few playouts as it can.
//!
//! In each lap, every move is played in the same world with the same luck, so that only their differences are noisy.
//! The learned player's opinion is the prior: it counts for much while those differences scatter widely, and for
//! nothing where they never vary.

/// So many moves run, however costly a playout is.
const FEWEST_RUNNERS: usize = 3;
/// Keeps a few playouts that happen to agree from looking certain.
const LEAST_SCATTER: f32 = 1.0;
/// What a lead of 1 in the logits is taken to be worth, and how far out that usually is.
const LOGIT_WORTH: f32 = 0.02;
const PRIOR_ERROR: f32 = 0.06;
/// A move that is this many standard errors behind drops out.
const CLEAR: f32 = 1.7;
/// A smaller difference is not worth more playouts.
const TRIFLE: f32 = 0.004;
/// By how many standard errors a move that seems to change nothing must be the best.
const DOUBT: f32 = 2.5;

/// One move's playout in one lap.
pub struct Heat {
    pub reward: f32,
    pub went_nowhere: bool,
    /// Whether the budget has no room for another runner.
    pub is_spent: bool,
}

struct Runner {
    position: usize,
    logit: f32,
    rewards: Vec<f32>,
    leads_on: bool,
}

/// The moves that may yet be the best, the likeliest first.
pub struct Race(Vec<Runner>);

impl Race {
    pub fn new(logits: &[f32]) -> Self {
        let runner = |(position, &logit)| Runner { position, logit, rewards: Vec::new(), leads_on: false };
        let mut runners: Vec<Runner> = logits.iter().enumerate().map(runner).collect();
        runners.sort_by(|one, other| other.logit.total_cmp(&one.logit));
        Self(runners)
    }

    pub fn is_decided(&self) -> bool {
        self.0.len() == 1
    }

    /// The first lap also settles how many moves can be afforded.
    pub fn lap(&mut self, mut play: impl FnMut(usize) -> Heat) {
        for place in 0..self.0.len() {
            let runner = &mut self.0[place];
            let heat = play(runner.position);
            runner.rewards.push(heat.reward);
            runner.leads_on |= !heat.went_nowhere;
            if heat.is_spent && runner.rewards.len() == 1 && place + 1 >= FEWEST_RUNNERS {
                return self.0.truncate(place + 1);
            }
        }
    }

    /// Drops the moves that are clearly behind, and the last quarter in any case.
    pub fn thin_out(&mut self) {
        let leader = self.best();
        let gaps: Vec<(f32, f32)> = self.0.iter().map(|runner| leader.lead_over(runner)).collect();
        let mut behind: Vec<f32> = gaps.iter().map(|(lead, error)| lead / error).collect();
        behind.sort_by(f32::total_cmp);
        let (leader, last) = (leader.position, behind[(behind.len() * 3 / 4).max(2) - 1]);
        let mut gaps = gaps.into_iter();
        self.0.retain(|runner| {
            let is_close = gaps
                .next()
                .is_some_and(|(lead, error)| lead + TRIFLE < CLEAR * error && lead / error <= last);
            is_close || runner.position == leader
        });
    }

    /// Its position among the moves.
    pub fn leader(&self) -> usize {
        self.best().position
    }

    fn best(&self) -> &Runner {
        self.0
            .iter()
            .fold(&self.0[0], |best, runner| if runner.lead_over(best).0 > 0.0 { runner } else { best })
    }
}

impl Runner {
    /// How much better it probably is, and the standard error of that.
    fn lead_over(&self, other: &Self) -> (f32, f32) {
        let laps = self.rewards.len() as f32;
        let leads = || self.rewards.iter().zip(&other.rewards).map(|(own, others)| own - others);
        let sum: f32 = leads().sum();
        let mean = sum / laps.max(1.0);
        // One lap cannot tell a lead from luck, so the lead itself counts as scatter once.
        let squares: f32 = leads().map(|lead| (lead - mean) * (lead - mean)).sum();
        let variance = (squares + mean * mean + LEAST_SCATTER) / laps.max(1.0);
        // The prior is seldom far out, but a lead of over two standard errors shows that this time it is.
        let surprise = (mean * mean - 4.0 * variance / laps.max(1.0)).max(0.0);
        // The number of laps that the prior is worth.
        let weight = variance / (PRIOR_ERROR * PRIOR_ERROR + surprise);
        let lead = (sum + weight * LOGIT_WORTH * (self.logit - other.logit)) / (laps + weight);
        let error = (variance / (laps + weight)).sqrt();
        (lead + DOUBT * error * (f32::from(self.leads_on) - f32::from(other.leads_on)), error)
    }
}
