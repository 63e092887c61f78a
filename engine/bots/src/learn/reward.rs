//! What an ending is worth to a seat, from about -1 to 1.

use cardwright_core::base::ids::{Seat, SeatSet};
use cardwright_core::content::definition::Goal;
use cardwright_core::play::ending::Ending;
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use serde::{Deserialize, Serialize};

/// The part of its fall from its best score that a game is forgiven, and the share of wins at which that has faded out.
const PEAK_WEIGHT: f32 = 0.7;
const COMMON_WINS: f32 = 0.3;

/// The scale of a game's scores, as self-play has found it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RewardNormaliser {
    /// Positive if winners tend to have the high score, negative if the low.
    direction: f32,
    /// Of margins. The mean is 0 where they are against rivals.
    mean: f32,
    spread: f32,
    /// How much of a reward is the margin, in a game that is played to win.
    pub margin_share: f32,
    /// The share of games that are won, where there are no rivals.
    wins: f32,
}

/// How far a game without rivals got. While wins are rare, every loss may end on the same score, which teaches
/// nothing. Then a loss is credited with part of the best score that it had on the way.
pub struct Peak {
    /// 0 where it is not needed.
    weight: f32,
    direction: i64,
    best: Option<i64>,
    turns: u32,
}

impl Peak {
    pub fn watch(&mut self, machine: &mut Machine) {
        if self.weight > 0.0 && machine.cx.state.progress().turn > self.turns {
            self.turns = machine.cx.state.progress().turn;
            let total = |ending: Ending| {
                ending.scores.iter().fold(0_i64, |sum, &score| sum.saturating_add(score))
                    / ending.scores.len() as i64
            };
            self.best = self
                .best
                .max(machine.ending_so_far().ok().map(|ending| total(ending).saturating_mul(self.direction)));
        }
    }

    pub fn credit(&self, mut ending: Ending) -> Ending {
        for score in &mut ending.scores {
            let own = score.saturating_mul(self.direction);
            let fall = self.best.map_or(0, |best| best.saturating_sub(own).max(0));
            *score = score.saturating_add(self.direction * (self.weight * fall as f32) as i64);
        }
        ending
    }
}

impl RewardNormaliser {
    pub fn new(rules: &Ruleset) -> Self {
        let direction = if rules.definition.lowest_wins { -1.0 } else { 1.0 };
        Self { direction, mean: 0.0, spread: 0.0, margin_share: 1.0, wins: 0.0 }
    }

    pub fn peak(&self, rules: &Ruleset) -> Peak {
        let is_wanted = rules.definition.goal == Goal::Win && !has_rivals(rules);
        let weight = if is_wanted { PEAK_WEIGHT * (1.0 - self.wins / COMMON_WINS).max(0.0) } else { 0.0 };
        Peak { weight, direction: self.direction.signum() as i64, best: None, turns: 0 }
    }

    /// Moves `rate` of the way to what these endings show.
    pub fn adjust(&mut self, rules: &Ruleset, endings: &[Ending], rate: f32) {
        if endings.is_empty() {
            return;
        }
        if rules.entries.winners.is_some() && rules.definition.goal == Goal::Win {
            let leads = endings.iter().flat_map(|ending| {
                let rivals = rules.everyone - ending.outright;
                let lead = mean_score(ending, ending.outright) - mean_score(ending, rivals);
                (!ending.outright.is_empty() && !rivals.is_empty() && lead != 0.0).then(|| lead.signum())
            });
            let (count, sum) = leads.fold((0.0, 0.0), |(count, sum), lead| (count + 1.0, sum + lead));
            if count > 0.0 {
                self.direction += rate * (sum / count - self.direction);
            }
        }
        let margins =
            endings.iter().flat_map(|ending| rules.seat_ids().map(|seat| self.margin(rules, ending, seat)));
        let margins: Vec<f32> = margins.collect();
        let mean = |of: &dyn Fn(f32) -> f32| {
            margins.iter().map(|&margin| of(margin)).sum::<f32>() / margins.len() as f32
        };
        if !has_rivals(rules) {
            let wins = endings.iter().filter(|ending| !ending.winners.is_empty()).count();
            self.wins += rate * (wins as f32 / endings.len() as f32 - self.wins);
            self.mean += rate * (mean(&|margin| margin) - self.mean);
        }
        self.spread += rate * (mean(&|margin| (margin - self.mean).abs()) - self.spread);
    }

    /// The team's lead over the best of the others, or its score where that is the goal.
    fn margin(&self, rules: &Ruleset, ending: &Ending, seat: Seat) -> f32 {
        let (team, sign) = (rules.teams[seat], self.direction.signum());
        if !has_rivals(rules) {
            return sign * mean_score(ending, team);
        }
        let best = |seats: SeatSet| {
            seats.iter().map(|seat| sign * ending.scores[seat.index()] as f32).fold(f32::MIN, f32::max)
        };
        best(team) - best(rules.everyone - team)
    }

    /// A game that was cut short has no winners, so only its margin counts.
    pub fn reward(&self, rules: &Ruleset, ending: &Ending, seat: Seat) -> f32 {
        let margin = (self.margin(rules, ending, seat) - self.mean) / self.spread.max(0.5);
        if rules.definition.goal == Goal::Score {
            return (margin / 2.0).clamp(-4.0, 4.0);
        }
        let sides = rules.sides().count() as f32;
        let result = match rules.sides().filter(|side| side.overlaps(ending.winners)).count() {
            0 if sides > 1.0 => 2.0 / sides - 1.0,
            0 => -1.0,
            winners => 2.0 * f32::from(ending.winners.contains(seat)) / winners as f32 - 1.0,
        };
        // Where the score says little of who wins, it is worth little.
        let share = self.margin_share * self.direction.abs();
        result + share * (1.5 * margin / (4.0 + margin * margin).sqrt() - result)
    }
}

pub fn has_rivals(rules: &Ruleset) -> bool {
    rules.definition.goal == Goal::Win && rules.has_several_sides()
}

fn mean_score(ending: &Ending, seats: SeatSet) -> f32 {
    seats.iter().map(|seat| ending.scores[seat.index()] as f32).sum::<f32>() / seats.len().max(1) as f32
}
