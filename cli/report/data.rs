//! A run's results as JSON.

use cardwright_lab::balance::Method;
use cardwright_lab::diff::Changes;
use cardwright_lab::simulate::Summary;
use cardwright_lab::statistics::{Interval, ratio};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::layout::joined;
use super::measured::{Measured, Tally};
use super::{decks, sweep};

#[derive(Serialize)]
pub struct SeatChange {
    pub name: String,
    pub before: f64,
    pub after: f64,
    pub change: f64,
    pub ci95: Interval,
}

/// The mean of something other than a win, before and after.
#[derive(Serialize)]
pub struct FigureChange {
    pub name: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

pub fn seat_changes(changes: &Changes, [before, after]: &[Summary; 2]) -> Vec<SeatChange> {
    let seats = before.seats.iter().zip(&after.seats).zip(&changes.seats);
    let change = seats.map(|((before, after), pairs)| SeatChange {
        name: before.name.clone(),
        before: before.win_rate,
        after: after.win_rate,
        change: pairs.change(),
        // With every game the same there is no change to be unsure of.
        ci95: if changes.changed_games == 0 { [0.0; 2] } else { pairs.interval() },
    });
    change.collect()
}

pub fn figure_changes(summaries: &[Summary; 2]) -> Vec<FigureChange> {
    let figure = |name: String, read: &dyn Fn(&Summary) -> Option<f64>| FigureChange {
        name,
        before: read(&summaries[0]),
        after: read(&summaries[1]),
    };
    let mut figures = vec![
        figure("draws in 100 games".to_owned(), &|summary| {
            Some(ratio(100.0 * summary.draws as f64, summary.games))
        }),
        figure("turns".to_owned(), &|summary| Some(summary.mean_turns)),
        figure("decisions".to_owned(), &|summary| Some(ratio(summary.decisions as f64, summary.finished()))),
    ];
    if summaries.iter().any(|summary| summary.unfinished > 0) {
        figures.push(figure("unfinished in 100 games".to_owned(), &|summary| {
            Some(ratio(100.0 * summary.unfinished as f64, summary.games))
        }));
    }
    let seats = summaries[0].seats.iter().enumerate();
    figures.extend(seats.map(|(index, seat)| {
        figure(format!("{}'s score", seat.name), &|summary| Some(summary.seats[index].mean_score))
    }));
    let tracked: std::collections::BTreeSet<&String> =
        summaries.iter().flat_map(|summary| summary.tracked.keys()).collect();
    figures.extend(
        tracked
            .into_iter()
            .map(|name| figure(name.clone(), &|summary| Some(summary.tracked.get(name)?.mean))),
    );
    figures
}

pub fn json(measured: &Measured) -> Json {
    let Measured { run, shard, tally, profile } = measured;
    let summary = measured.summary();
    let results = match tally {
        Tally::Simulate(_) => {
            vec![json!(summary), json!(profile.as_ref().map(|profile| json!({ "profile": profile })))]
        }
        Tally::Balance(findings) => {
            let cards = findings.cards();
            let methods = cards.iter().filter_map(|card| card.method);
            let method = methods.max_by_key(|&method| method == Method::Market);
            vec![json!(summary), json!({ "method": method, "spoilt_deals": findings.spoilt, "cards": cards })]
        }
        Tally::Matchups(meetings) => vec![json!(summary), decks::json(run, meetings)],
        Tally::Sweep(versions) => {
            Vec::from_iter(run.vary.iter().map(|varied| sweep::json(run, varied, versions)))
        }
        Tally::Diff(changes) => {
            let summaries = [summary, changes.after.summary(&run.seats)];
            let first_difference = changes.first_difference.as_ref().zip(run.change.as_ref()).map(|(found, change)| {
                let [before, after] = change.commands(found.seed, found.is_random);
                json!({ "seed": found.seed, "turn": found.turn, "before": found.before, "after": found.after, "replay_before": before, "replay_after": after })
            });
            let files = run
                .change
                .iter()
                .flat_map(|change| &change.files)
                .map(|(path, change)| json!({ "path": path, "change": change }));
            vec![json!({
                "games": summaries[0].games,
                "changed_games": changes.changed_games,
                "redealt_games": changes.redealt_games,
                "changed_files": files.collect::<Vec<_>>(),
                "seats": seat_changes(changes, &summaries),
                "figures": figure_changes(&summaries),
                "first_difference": first_difference,
                "before": summaries[0],
                "after": summaries[1],
            })]
        }
    };
    let team = |seats: &Vec<String>| {
        let first = measured.summary().seats.into_iter().find(|seat| seats.contains(&seat.name))?;
        Some(json!({ "seats": seats, "wins": first.wins, "win_rate": first.win_rate, "ci95": first.ci95 }))
    };
    let has_teams = !run.teams.is_empty() && run.change.is_none() && run.vary.is_none();
    let teams = has_teams.then(|| json!({ "teams": run.teams.iter().filter_map(team).collect::<Vec<_>>() }));
    let heading = json!({ "game": run.game, "seed": run.seed, "interrupted": measured.is_interrupted() });
    let for_merge = shard.map(|shard| json!({ "shard": shard, "tally": tally }));
    joined([heading].into_iter().chain(results).chain(teams).chain([json!({ "run": run })]).chain(for_merge))
}
