//! What a run measured, before it is put into words.

use cardwright_lab::balance::Findings;
use cardwright_lab::batch::{Plan, Shard};
use cardwright_lab::diff::Changes;
use cardwright_lab::matchups::Meetings;
use cardwright_lab::simulate::{FunctionWork, Outcomes, Summary};
use serde::{Deserialize, Serialize};

use super::conditions::Conditions;

/// Everything that a report is made from, and all that `merge` reads of a shard.
#[derive(Deserialize)]
pub struct Measured {
    pub run: Conditions,
    pub shard: Option<Shard>,
    pub tally: Tally,
    #[serde(skip)]
    pub profile: Option<Vec<FunctionWork>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tally {
    Simulate(Outcomes),
    Balance(Findings),
    Diff(Box<Changes>),
    Matchups(Meetings),
    /// By value.
    Sweep(Vec<Findings>),
}

#[expect(clippy::ptr_arg, reason = "it adds a tally to one of its own type, as the others do")]
pub fn absorb_versions(total: &mut Vec<Findings>, part: Vec<Findings>) {
    total.iter_mut().zip(part).for_each(|(total, part)| total.absorb(part));
}

impl Tally {
    /// Gives false if `other` is from another command.
    pub fn absorb(&mut self, other: Self) -> bool {
        match (self, other) {
            (Self::Simulate(own), Self::Simulate(other)) => own.absorb(other),
            (Self::Balance(own), Self::Balance(other)) => own.absorb(other),
            (Self::Diff(own), Self::Diff(other)) => own.absorb(*other),
            (Self::Matchups(own), Self::Matchups(other)) => own.absorb(other),
            (Self::Sweep(own), Self::Sweep(other)) => absorb_versions(own, other),
            _ => return false,
        }
        true
    }
}

impl Measured {
    /// Of each version of the game.
    pub(super) fn outcomes(&self) -> Vec<&Outcomes> {
        match &self.tally {
            Tally::Simulate(outcomes) => vec![outcomes],
            Tally::Balance(findings) => vec![&findings.outcomes],
            Tally::Diff(changes) => vec![&changes.before, &changes.after],
            Tally::Matchups(meetings) => vec![&meetings.outcomes],
            Tally::Sweep(versions) => versions.iter().map(|findings| &findings.outcomes).collect(),
        }
    }

    /// Where there are several versions, the first's.
    pub(super) fn summary(&self) -> Summary {
        self.outcomes().first().copied().unwrap_or(&Outcomes::default()).summary(&self.run.seats)
    }

    pub fn is_possible(&self) -> bool {
        let all = self.outcomes();
        all.iter().all(|outcomes| outcomes.is_possible() && outcomes.games == all[0].games)
            && self.run.vary.as_ref().is_none_or(|varied| varied.values.len() == all.len())
    }

    pub fn is_interrupted(&self) -> bool {
        let planned = Plan { seed: 0, games: self.run.games, shard: self.shard, jobs: 1 };
        self.run.games == 0 || self.summary().games != planned.own_games()
    }
}
