//! A summary of playtests, for a terminal.

use cardwright_core::base::wording::{plural, series};

use super::Summary;
use super::playtest::Note;
use super::summary::{Picks, Version};
use crate::output::{self, BOLD, DIM, PLAIN, paint};

const MAX_PROMPTS: usize = 8;
const MAX_CARDS: usize = 30;
const MAX_FILES_NAMED: usize = 3;

pub fn text(summary: &Summary) -> String {
    let mut parts = Vec::from_iter(summary.versions.iter().flat_map(|own| version(own, &summary.bot)));
    let left_out =
        summary.left_out.iter().map(|own| paint(PLAIN, &format!("  {}: {}", own.file, own.reason)));
    parts.extend((!summary.left_out.is_empty()).then(|| section("Left out", left_out)));
    parts.join("\n\n")
}

fn section(heading: &str, lines: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter([paint(BOLD, heading)].into_iter().chain(lines)).join("\n")
}

fn version(own: &Version, bot: &str) -> Vec<String> {
    let files = match own.changed_files.as_deref() {
        None => "There is no such game here to compare its files with.".to_owned(),
        Some([]) => "Played with today's files.".to_owned(),
        Some(few) if few.len() <= MAX_FILES_NAMED => {
            format!("Not today's version: it differs in {}.", series(few, "and"))
        }
        Some(many) => format!("Not today's version: {} differ.", plural(many.len(), "file")),
    };
    let mut lines = vec![
        files,
        format!("{} finished, {} given up, {} unfinished.", own.finished, own.given_up, own.unfinished),
    ];
    lines.extend(own.turns.map(|[least, median, most]| {
        let spread =
            if least == most { String::new() } else { format!(" at the median, and from {least} to {most}") };
        format!("A finished game took {}{spread}.", plural(median as usize, "turn"))
    }));
    lines.extend(
        (own.with_undos > 0)
            .then(|| format!("In {}, an undo went back past new cards.", plural(own.with_undos, "game"))),
    );
    lines.extend(
        own.errors.iter().map(|(file, error)| format!("{file} stopped at a script's error: {error}")),
    );
    let title =
        [own.name.clone()].into_iter().chain(own.options.iter().cloned()).collect::<Vec<_>>().join(", ");
    let mut parts = vec![section(
        &format!("{title}: {}", plural(own.games, "game")),
        lines.iter().map(|line| paint(PLAIN, line)),
    )];
    let results = Vec::from_iter(own.seats.iter().map(|own| {
        let counts = [own.games, own.wins, own.draws].map(|count| count.to_string());
        [&[own.seat.clone(), own.others.clone()][..], &counts, &[format!("{:.1}", own.mean_score)]].concat()
    }));
    parts.extend((!results.is_empty()).then(|| {
        output::table(&["a person as", "with", ">games", ">wins", ">draws", ">mean score"], &results)
    }));
    let mut prompts = Vec::from_iter(own.picks.chunk_by(|one, other| one.prompt == other.prompt));
    prompts.sort_by_key(|picks| std::cmp::Reverse(picks.iter().map(|own| own.offered).sum::<usize>()));
    parts.extend(prompts.iter().take(MAX_PROMPTS).map(|own| picks(own, bot)));
    let is_cut = prompts.len() > MAX_PROMPTS || prompts.iter().any(|picks| picks.len() > MAX_CARDS);
    parts.extend(is_cut.then(|| paint(DIM, "The rarer questions and cards are in --json.")));
    parts.extend((!own.notes.is_empty()).then(|| section("Notes", own.notes.iter().map(note))));
    parts
}

fn picks(all: &[Picks], bot: &str) -> String {
    let row = |own: &Picks| {
        let share = |count: usize| format!("{count} ({:.0}%)", 100.0 * count as f64 / own.offered as f64);
        vec![
            own.card.clone(),
            own.offered.to_string(),
            share(own.by_people),
            own.by_bot.map_or("not asked".to_owned(), share),
        ]
    };
    let rows = Vec::from_iter(all.iter().take(MAX_CARDS).map(row));
    section(
        &all[0].prompt,
        [output::table(&["card", ">on offer", ">people picked", &format!(">{bot} would")], &rows)],
    )
}

/// Every line of its text is marked, so that none can pass for ours.
fn note(own: &Note) -> String {
    let when = if own.turn == 0 { "setup".to_owned() } else { format!("turn {}", own.turn) };
    let asked = own.question.as_ref().map(|prompt| format!(", asked \"{prompt}\"")).unwrap_or_default();
    let undone = if own.is_undone { ", in play that was then undone" } else { "" };
    let place = [format!("{}, {}, {when}{asked}{undone}", own.file, own.seat)].into_iter();
    let after = (!own.after.is_empty()).then(|| format!("after: {}", own.after.join("; ")));
    let text = own.text.lines().map(|line| paint(PLAIN, &format!("  > {line}")));
    Vec::from_iter(place.chain(after).map(|line| paint(DIM, &format!("  {line}"))).chain(text)).join("\n")
        + "\n"
}
