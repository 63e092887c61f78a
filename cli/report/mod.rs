//! The results of a run of many games, as a table, JSON or a page.

mod cards;
mod change;
mod charts;
mod conditions;
mod data;
mod decks;
mod layout;
mod page;
mod profile;
mod seats;
mod sheet;
mod sweep;
mod text;

use cardwright_engine::internal::balance::Findings;
use cardwright_engine::internal::batch::{Plan, Shard};
use cardwright_engine::internal::diff::Changes;
use cardwright_engine::internal::matchups::Meetings;
use cardwright_engine::internal::simulate::{FunctionWork, Outcomes, Summary};
use cardwright_engine::internal::{grouped, plural};
pub use conditions::{Change, Conditions, Varied, Version};
use data::joined;
use layout::{Part, Report};
use serde::{Deserialize, Serialize};
pub use sheet::Sheet;

use crate::args::Format;
use crate::failure::Done;
use crate::output;

/// The chance that a headline finds something where there is nothing.
const DOUBT: f64 = 0.05;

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

/// What the intervals leave out, where each version had its own bots.
fn practice(run: &Conditions) -> Option<Part> {
    let remark = "The bots learnt each version afresh. The intervals leave out that no two trainings play quite alike; \
                  to see by how much, run it again with other ones, such as `learned@1`.";
    run.models.iter().any(|model| *model != run.models[0]).then(|| Part::Remark(remark.to_owned()))
}

impl Measured {
    /// Of each version of the game.
    fn outcomes(&self) -> Vec<&Outcomes> {
        match &self.tally {
            Tally::Simulate(outcomes) => vec![outcomes],
            Tally::Balance(findings) => vec![&findings.outcomes],
            Tally::Diff(changes) => vec![&changes.before, &changes.after],
            Tally::Matchups(meetings) => vec![&meetings.outcomes],
            Tally::Sweep(versions) => versions.iter().map(|findings| &findings.outcomes).collect(),
        }
    }

    /// Where there are several versions, the first's.
    fn summary(&self) -> Summary {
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

    pub fn present(&self, format: &Format) -> Done {
        let report = self.report();
        if let Some(path) = &format.html {
            crate::storage::save(path, page::render(&report))?;
            output::aside(format!("wrote {}", path.display()));
        }
        if format.json { output::json(&data::json(self)) } else { output::say(text::render(&report)) }
    }

    fn report(&self) -> Report {
        let (run, summary) = (&self.run, self.summary());
        let each = if run.vary.is_some() { " for each value" } else { "" };
        let (games, players) = (plural(summary.games, "game"), run.players.join(" against "));
        let mut games = format!("{games} of {}{each}, {players}, seed {}", run.game, run.seed);
        games.extend(self.shard.map(|shard| format!(", shard {}/{}", shard.index, shard.count)));
        games.extend(self.is_interrupted().then_some("; interrupted"));
        games.extend(
            (self.is_interrupted() && run.games > 0).then(|| format!(", of {} planned", grouped(run.games))),
        );
        let title = match self.tally {
            Tally::Simulate(_) => "Simulation",
            Tally::Balance(_) => "Balance",
            Tally::Diff(_) => "A change",
            Tally::Matchups(_) => "Matchups",
            Tally::Sweep(_) => "A sweep",
        };
        let (lead, parts) = self.findings(summary);
        Report {
            title: format!("{title}: {}", run.game),
            lead,
            conditions: vec![games, run.settings()],
            parts,
        }
    }

    fn findings(&self, summary: Summary) -> (String, Vec<Part>) {
        let run = &self.run;
        let with_seats = |lead: String, mut parts: Vec<Part>| {
            parts.extend(seats::parts(run, &summary));
            (format!("{lead} {}", seats::finding(run, &summary, DOUBT / 2.0)), parts)
        };
        match (&self.tally, &run.change, &run.vary) {
            _ if summary.games == 0 => ("No game was finished.".to_owned(), Vec::new()),
            (Tally::Balance(findings), ..) => {
                let cards = findings.cards();
                let (lead, mut parts) = with_seats(cards::finding(&cards), cards::parts(&cards, findings));
                parts.extend(cards::next_step(run, &cards));
                (lead, parts)
            }
            (Tally::Matchups(meetings), ..) => {
                let (lead, parts) = decks::report(run, meetings);
                with_seats(lead, parts)
            }
            (Tally::Diff(changes), Some(change), _) => {
                change::report(run, change, changes, &[summary, changes.after.summary(&run.seats)])
            }
            (Tally::Sweep(versions), _, Some(varied)) if !run.seats.is_empty() => {
                sweep::report(run, varied, versions)
            }
            _ => {
                let mut parts = seats::parts(run, &summary);
                parts.extend(self.profile.iter().flat_map(|profile| profile::parts(profile, summary.games)));
                (seats::finding(run, &summary, DOUBT), parts)
            }
        }
    }
}
