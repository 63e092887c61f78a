//! What a run found, in words and tables, for the terminal and the page to lay out.

use cardwright_engine::internal::balance::{CardReport, Verdict, Worth};
use cardwright_engine::internal::diff::Changes;
use cardwright_engine::internal::simulate::Summary;
use cardwright_engine::internal::statistics::{Histogram, Interval, is_ahead, ratio};
use cardwright_engine::internal::{grouped, plural, series};

use super::data::{figure_changes, seat_changes};
use super::{Change, Conditions, Measured, Tally};

pub struct Report {
    pub title: String,
    /// The finding, in a sentence or two.
    pub lead: String,
    pub conditions: String,
    pub parts: Vec<Part>,
}

pub enum Part {
    /// Headings as `output::table` takes them, and rows.
    Table(&'static [&'static str], Vec<Vec<String>>),
    Remark(String),
    /// Two logs and the commands that play them.
    SideBySide {
        title: String,
        logs: [Vec<String>; 2],
        commands: [String; 2],
    },
    /// Charts are for the page alone.
    Intervals {
        title: String,
        rows: Vec<Estimate>,
        baseline: f64,
        is_change: bool,
    },
    Distributions {
        title: String,
        series: Vec<(String, Histogram)>,
    },
}

pub struct Estimate {
    pub name: String,
    pub value: f64,
    pub interval: Interval,
    pub verdict: Option<Verdict>,
}

pub fn percent(rate: f64) -> String {
    format!("{:.1}%", 100.0 * rate)
}

pub fn points(change: f64) -> String {
    format!("{:+.1}", 100.0 * change).replace("-0.0", "+0.0")
}

pub fn verdict_name(verdict: Verdict) -> String {
    format!("{verdict:?}").to_lowercase()
}

fn between([low, high]: Interval, show: fn(f64) -> String) -> String {
    format!("{} to {}", show(low), show(high))
}

impl Report {
    pub fn of(measured: &Measured) -> Self {
        let Measured { run, shard, tally, profile } = measured;
        let summary = tally.outcomes().summary(&run.seats);
        let mut conditions = format!(
            "{} of {}, {}, seed {}",
            plural(summary.games, "game"),
            run.game,
            run.players.join(" against "),
            run.seed
        );
        conditions.extend((!run.decks.is_empty()).then(|| format!(", decks {}", series(&run.decks, "and"))));
        conditions.extend(shard.map(|shard| format!(", shard {}/{}", shard.index, shard.count)));
        conditions.extend(
            measured.is_interrupted().then(|| format!("; interrupted, of {} planned", grouped(run.games))),
        );
        let (title, lead, parts) = match (tally, &run.change) {
            (Tally::Balance(findings), _) => {
                let cards = findings.cards();
                let lead = format!("{} {}", cards_finding(&cards), seats_finding(run, &summary));
                (
                    "Balance",
                    lead,
                    card_parts(&cards, &summary).into_iter().chain(seat_parts(run, &summary)).collect(),
                )
            }
            (Tally::Diff(changes), Some(change)) => {
                let (lead, parts) =
                    diff_parts(run, change, changes, &[summary, changes.after.summary(&run.seats)]);
                ("A change", lead, parts)
            }
            _ => {
                let mut parts = seat_parts(run, &summary);
                parts
                    .extend(profile.iter().flat_map(|profile| super::profile::parts(profile, summary.games)));
                ("Simulation", seats_finding(run, &summary), parts)
            }
        };
        Self { title: format!("{title}: {}", run.game), lead, conditions, parts }
    }
}

fn seats_finding(run: &Conditions, summary: &Summary) -> String {
    let finished = summary.finished();
    let Some(best) = summary.seats.iter().max_by_key(|seat| seat.wins).filter(|_| finished > 0) else {
        return "No game was finished.".to_owned();
    };
    let decided = finished.saturating_sub(summary.draws).max(best.wins);
    let team = run.teams.iter().find(|team| team.contains(&best.name));
    let sides = if run.teams.is_empty() { summary.seats.len() } else { run.teams.len() };
    if sides == 1 && summary.seats.len() > 1 {
        format!("The team wins {} of games.", percent(best.win_rate))
    } else if summary.seats.len() == 1 {
        let won = if best.wins < summary.games {
            format!(" and wins {} of games", percent(best.win_rate))
        } else {
            String::new()
        };
        format!("Seat {} scores {:.2} on average{won}.", best.name, best.mean_score)
    } else if is_ahead(best.wins, decided, sides) {
        let leader = match team.filter(|team| team.len() > 1) {
            Some(team) => format!("The team of {}", series(team, "and")),
            None => format!("Seat {}", best.name),
        };
        format!("{leader} is ahead: it wins {} of decided games.", percent(ratio(best.wins as f64, decided)))
    } else {
        format!("No {} is clearly ahead.", if run.teams.is_empty() { "seat" } else { "team" })
    }
}

fn unfinished_part(summary: &Summary) -> Option<Part> {
    (summary.unfinished > 0).then(|| {
        Part::Remark(format!(
            "Unfinished: {} of {}. The bots stalled, so such a game was cut off, and nobody won it. \
             To end it by the rules, cap `game().turn` in `is_over`.",
            grouped(summary.unfinished),
            plural(summary.games, "game")
        ))
    })
}

fn seat_parts(run: &Conditions, summary: &Summary) -> Vec<Part> {
    if summary.finished() == 0 {
        return unfinished_part(summary).into_iter().collect();
    }
    let rows = summary.seats.iter().zip(&run.players).map(|(seat, player)| {
        vec![
            seat.name.clone(),
            player.clone(),
            percent(seat.win_rate),
            between(seat.ci95, percent),
            format!("{:.2}", seat.mean_score),
        ]
    });
    let (draws, decisions) = (
        percent(ratio(summary.draws as f64, summary.games)),
        ratio(summary.decisions as f64, summary.finished()),
    );
    let mut parts = vec![
        Part::Table(&["seat", "played by", ">wins", ">95% interval", ">mean score"], rows.collect()),
        Part::Remark(format!(
            "Draws: {draws}. A game takes {:.1} turns and {decisions:.2} decisions.",
            summary.mean_turns
        )),
        Part::Distributions {
            title: "Final scores".to_owned(),
            series: summary.seats.iter().map(|seat| (seat.name.clone(), seat.scores.clone())).collect(),
        },
    ];
    parts.splice(2..2, unfinished_part(summary));
    for (name, figure) in summary.tracked.iter().take(20) {
        let total = figure.counts.0.values().fold(0, |total: u64, &count| total.saturating_add(count));
        let shares = figure
            .counts
            .0
            .iter()
            .map(|(value, &count)| format!("{value} in {:.2}%", 100.0 * ratio(count as f64, total)));
        let shares = if figure.counts.0.len() <= 12 {
            format!(" ({})", shares.collect::<Vec<_>>().join(", "))
        } else {
            String::new()
        };
        parts.push(Part::Remark(format!("{name}: mean {:.2}{shares}", figure.mean)));
        parts.push(Part::Distributions {
            title: name.clone(),
            series: vec![(name.clone(), figure.counts.clone())],
        });
    }
    parts
}

fn cards_finding(cards: &[CardReport]) -> String {
    let judged = |verdict: Verdict| {
        let found = cards.iter().filter(|card| card.worth.verdict == verdict);
        let mut names: Vec<String> = found
            .map(|card| format!("{} ({})", card.card_type, points(card.worth.impact.unwrap_or(0.0))))
            .collect();
        if verdict == Verdict::Weak {
            names.reverse();
        }
        if names.len() > 4 {
            names[3] = format!("{} more", names.len() - 3);
            names.truncate(4);
        }
        (!names.is_empty()).then(|| format!("Too {}: {}.", verdict_name(verdict), series(&names, "and")))
    };
    let found: Vec<String> = [Verdict::Strong, Verdict::Weak].into_iter().filter_map(judged).collect();
    if cards.iter().all(|card| card.worth.impact.is_none()) {
        "The cards' impact is unknown: it needs seats that hold cards and can win or lose.".to_owned()
    } else if found.is_empty() {
        "No card type is clearly too strong or too weak.".to_owned()
    } else {
        found.join(" ")
    }
}

fn card_parts(cards: &[CardReport], summary: &Summary) -> Vec<Part> {
    let row = |name: String, worth: &Worth| {
        let or_dash = |shown: Option<String>| shown.unwrap_or_else(|| "-".to_owned());
        let figures = [
            worth.pick_rate.map(percent),
            worth.impact.map(points),
            worth.ci95.map(|interval| between(interval, points)),
        ];
        [vec![name], figures.map(or_dash).into(), vec![verdict_name(worth.verdict)]].concat()
    };
    let estimate = |name: String, worth: &Worth, shift: f64| {
        Some(Estimate {
            name,
            value: worth.impact? + shift,
            interval: worth.ci95?.map(|end| end + shift),
            verdict: Some(worth.verdict),
        })
    };
    let mut rows = Vec::new();
    // A long table keeps only the ends of each param's range; the page and the JSON have them all.
    let is_long = cards.iter().map(|card| 1 + card.by_param.len()).sum::<usize>() > 30;
    for card in cards {
        rows.push(row(card.card_type.clone(), &card.worth));
        for values in card
            .by_param
            .chunk_by(|one, other| one.param == other.param)
            .filter(|_| card.worth.impact.is_some())
        {
            let shown =
                values.iter().enumerate().filter(|(at, _)| !is_long || *at == 0 || at + 1 == values.len());
            rows.extend(
                shown.map(|(_, split)| row(format!("  {} {}", split.param, split.value), &split.worth)),
            );
        }
    }
    let impacts: Vec<Estimate> =
        cards.iter().filter_map(|card| estimate(card.card_type.clone(), &card.worth, 0.0)).collect();
    let mut parts = vec![
        Part::Intervals {
            title: "Impact of holding each type, in points of win rate".to_owned(),
            rows: impacts,
            baseline: 0.0,
            is_change: true,
        },
        Part::Table(&["card", ">picked", ">impact", ">95% interval", "verdict"], rows),
        Part::Remark(
            "Impact: the points of win rate that a seat gains by holding this in place of an average card."
                .to_owned(),
        ),
    ];
    let usual =
        summary.seats.iter().map(|seat| seat.win_rate).sum::<f64>() / summary.seats.len().max(1) as f64;
    for card in cards {
        for values in card.by_param.chunk_by(|one, other| one.param == other.param) {
            let rows = values
                .iter()
                .filter_map(|split| estimate(split.value.to_string(), &split.worth, usual))
                .collect();
            let title = format!(
                "Win rate with {}, by {} (the average seat's, plus the impact)",
                card.card_type, values[0].param
            );
            parts.push(Part::Intervals { title, rows, baseline: usual, is_change: false });
        }
    }
    parts
}

fn diff_parts(
    run: &Conditions,
    change: &Change,
    changes: &Changes,
    summaries: &[Summary; 2],
) -> (String, Vec<Part>) {
    let options = change.after.options.iter().filter_map(|(name, value)| {
        run.version
            .options
            .get(name)
            .filter(|old| *old != value)
            .map(|old| vec!["option".to_owned(), format!("{name}: {old} → {value}")])
    });
    let edits: Vec<Vec<String>> =
        change.files.iter().map(|(path, change)| vec![change.clone(), path.clone()]).chain(options).collect();
    let (games, has_edits) = (summaries[0].games, !edits.is_empty());
    let mut parts: Vec<Part> =
        has_edits.then_some(Part::Table(&["change", "what"], edits)).into_iter().collect();
    let Some(found) = &changes.first_difference else {
        let cause = if has_edits { "" } else { " No file or option differs." };
        return (format!("No game changed.{cause}"), parts);
    };
    let seats = seat_changes(changes, summaries);
    let clear = seats
        .iter()
        .filter(|seat| seat.ci95[0] > 0.0 || seat.ci95[1] < 0.0)
        .map(|seat| format!("{} {}", seat.name, points(seat.change)));
    let effect = match clear.collect::<Vec<_>>() {
        clear if clear.is_empty() => "No win rate clearly moved.".to_owned(),
        clear => format!("Win rates moved, in points: {}.", series(&clear, "and")),
    };
    if changes.redealt_games * 2 > games {
        let cause = if change.new_types.is_empty() {
            "The change alters".to_owned()
        } else {
            format!("A new card type ({}) changes", change.new_types.join(", "))
        };
        let share = if changes.redealt_games == games {
            "every deck".to_owned()
        } else {
            format!("{} of the decks", percent(ratio(changes.redealt_games as f64, games)))
        };
        let effect = "and the pairing with it: the same seed is no longer the same deal. The win rates and intervals still hold, but one game says little.";
        parts.push(Part::Remark(format!("{cause} {share}, {effect}")));
    }
    let estimates = seats.iter().map(|seat| Estimate {
        name: seat.name.clone(),
        value: seat.change,
        interval: seat.ci95,
        verdict: None,
    });
    parts.push(Part::Intervals {
        title: "Change in win rate, in points".to_owned(),
        rows: estimates.collect(),
        baseline: 0.0,
        is_change: true,
    });
    let rows = seats.iter().map(|seat| {
        vec![
            seat.name.clone(),
            percent(seat.before),
            percent(seat.after),
            points(seat.change),
            between(seat.ci95, points),
        ]
    });
    parts.push(Part::Table(&["wins", ">before", ">after", ">change", ">95% interval"], rows.collect()));
    let mean = |mean: Option<f64>| mean.map_or_else(|| "-".to_owned(), |mean| format!("{mean:.2}"));
    let rows = figure_changes(summaries).into_iter().map(|figure| {
        let change = figure
            .before
            .zip(figure.after)
            .map_or_else(|| "-".to_owned(), |(before, after)| format!("{:+.2}", after - before));
        vec![figure.name, mean(figure.before), mean(figure.after), change]
    });
    parts.push(Part::Table(&["mean", ">before", ">after", ">change"], rows.collect()));
    for (before, after) in summaries[0].seats.iter().zip(&summaries[1].seats) {
        let series =
            vec![("before".to_owned(), before.scores.clone()), ("after".to_owned(), after.scores.clone())];
        parts.push(Part::Distributions { title: format!("Final score of {}", before.name), series });
    }
    let when = if found.turn == 0 { "setup".to_owned() } else { format!("turn {}", found.turn) };
    parts.push(Part::SideBySide {
        title: format!("First difference: seed {}, {when}", found.seed),
        logs: [found.before.clone(), found.after.clone()],
        commands: change.commands.each_ref().map(|command| format!("{command} --seed {}", found.seed)),
    });
    (format!("{} of {} changed. {effect}", grouped(changes.changed_games), plural(games, "game")), parts)
}

/// The lines of two logs in pairs, each with whether it differs.
pub fn aligned(logs: &[Vec<String>; 2]) -> Vec<([&str; 2], bool)> {
    let mut rows = Vec::new();
    for op in similar::capture_diff_slices(similar::Algorithm::Myers, &logs[0], &logs[1]) {
        let (tag, old, new) = op.as_tag_tuple();
        let sides = [&logs[0][old], &logs[1][new]];
        let pairs = (0..sides[0].len().max(sides[1].len()))
            .map(|row| sides.map(|lines| lines.get(row).map_or("", String::as_str)));
        rows.extend(pairs.map(|pair| (pair, tag != similar::DiffTag::Equal)));
    }
    rows
}
