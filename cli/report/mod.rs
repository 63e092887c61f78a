//! The results of a run of many games, as a table, JSON or a page.

mod cards;
mod change;
mod charts;
mod conditions;
mod curve;
mod data;
mod decks;
mod layout;
mod measured;
mod page;
mod profile;
mod seats;
mod sheet;
mod sweep;
mod text;

use cardwright_core::base::wording::{grouped, plural};
use cardwright_lab::simulate::Summary;

use crate::args::Format;
use crate::failure::Done;
use crate::output;
use layout::{ALPHA, Part, Report};

pub use conditions::{Change, Conditions, Varied, Version};
pub use curve::{Checkpoint, Curve};
pub use measured::{Measured, Tally, absorb_versions};
pub use sheet::Sheet;

impl Measured {
    pub fn present(&self, format: &Format) -> Done {
        let report = self.report();
        if let Some(path) = &format.html {
            crate::storage::save(path, page::render(&report))?;
            output::remark(format!("wrote {}", path.display()));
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
            conditions: [games, run.settings()].into_iter().chain(run.training.iter().cloned()).collect(),
            parts,
        }
    }

    fn findings(&self, summary: Summary) -> (String, Vec<Part>) {
        let run = &self.run;
        let with_seats = |lead: String, mut parts: Vec<Part>| {
            parts.extend(seats::parts(run, &summary));
            (format!("{lead} {}", seats::finding(run, &summary, ALPHA / 2.0)), parts)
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
                (seats::finding(run, &summary, ALPHA), parts)
            }
        }
    }
}
