//! Finds the best of several moves from as few playouts as it can.
//!
//! It is a racing algorithm (Maron and Moore, 1993): a move drops out once it is clearly behind the leader. It departs
//! from theirs in three ways. In each round every move is played in the same determinization with the same random
//! numbers, so only their differences are noisy. The bounds are normal ones, with the learned player's opinion as a
//! prior: that counts for much while the differences scatter widely, and for nothing where they never vary. And the last
//! quarter drops out in any case, much as in successive halving.

/// So many moves run, however costly a playout is.
const FEWEST_ARMS: usize = 3;
/// Keeps a few playouts that happen to agree from looking certain.
const LEAST_VARIANCE: f32 = 1.0;
/// What a lead of 1 in the logits is taken to be worth, and how far out that usually is.
const LOGIT_WORTH: f32 = 0.02;
const PRIOR_ERROR: f32 = 0.06;
/// A move that is this many standard errors behind drops out.
const CLEAR: f32 = 1.7;
/// A smaller difference is not worth more playouts.
const INDIFFERENCE: f32 = 0.004;
/// By how many standard errors a move that seems to change nothing must be the best.
const NO_OP_MARGIN: f32 = 2.5;

/// One move's playout in one round.
pub struct Sample {
    pub reward: f32,
    pub went_nowhere: bool,
    /// Whether the budget has no room for another arm.
    pub is_spent: bool,
}

struct Arm {
    position: usize,
    logit: f32,
    rewards: Vec<f32>,
    leads_on: bool,
}

/// The moves that may yet be the best, the likeliest first.
pub struct Race(Vec<Arm>);

impl Race {
    pub fn new(logits: &[f32]) -> Self {
        let arm = |(position, &logit)| Arm { position, logit, rewards: Vec::new(), leads_on: false };
        let mut arms: Vec<Arm> = logits.iter().enumerate().map(arm).collect();
        arms.sort_by(|one, other| other.logit.total_cmp(&one.logit));
        Self(arms)
    }

    pub fn is_decided(&self) -> bool {
        self.0.len() == 1
    }

    /// The first round also settles how many moves can be afforded.
    pub fn round(&mut self, mut play: impl FnMut(usize) -> Sample) {
        for place in 0..self.0.len() {
            let arm = &mut self.0[place];
            let sample = play(arm.position);
            arm.rewards.push(sample.reward);
            arm.leads_on |= !sample.went_nowhere;
            if sample.is_spent && arm.rewards.len() == 1 && place + 1 >= FEWEST_ARMS {
                return self.0.truncate(place + 1);
            }
        }
    }

    /// Drops the moves that are clearly behind, and the last quarter in any case.
    pub fn thin_out(&mut self) {
        let leader = self.best();
        let gaps: Vec<(f32, f32)> = self.0.iter().map(|arm| leader.lead_over(arm)).collect();
        let mut behind: Vec<f32> = gaps.iter().map(|(lead, error)| lead / error).collect();
        behind.sort_by(f32::total_cmp);
        let (leader, last) = (leader.position, behind[(behind.len() * 3 / 4).max(2) - 1]);
        let mut gaps = gaps.into_iter();
        self.0.retain(|arm| {
            let is_close = gaps
                .next()
                .is_some_and(|(lead, error)| lead + INDIFFERENCE < CLEAR * error && lead / error <= last);
            is_close || arm.position == leader
        });
    }

    /// Its position among the moves.
    pub fn leader(&self) -> usize {
        self.best().position
    }

    fn best(&self) -> &Arm {
        self.0.iter().fold(&self.0[0], |best, arm| if arm.lead_over(best).0 > 0.0 { arm } else { best })
    }
}

impl Arm {
    /// How much better it probably is, and the standard error of that.
    fn lead_over(&self, other: &Self) -> (f32, f32) {
        let rounds = self.rewards.len() as f32;
        let leads = || self.rewards.iter().zip(&other.rewards).map(|(own, others)| own - others);
        let sum: f32 = leads().sum();
        let mean = sum / rounds.max(1.0);
        // One round cannot tell a lead from luck, so the lead itself counts as scatter once.
        let squares: f32 = leads().map(|lead| (lead - mean) * (lead - mean)).sum();
        let variance = (squares + mean * mean + LEAST_VARIANCE) / rounds.max(1.0);
        // The prior is seldom far out, but a lead of over two standard errors shows that this time it is.
        let surprise = (mean * mean - 4.0 * variance / rounds.max(1.0)).max(0.0);
        // The number of rounds that the prior is worth.
        let weight = variance / (PRIOR_ERROR * PRIOR_ERROR + surprise);
        let lead = (sum + weight * LOGIT_WORTH * (self.logit - other.logit)) / (rounds + weight);
        let error = (variance / (rounds + weight)).sqrt();
        (lead + NO_OP_MARGIN * error * (f32::from(self.leads_on) - f32::from(other.leads_on)), error)
    }
}
