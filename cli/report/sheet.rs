//! `simulate --csv`: a row for each game, written as the games come in.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};
use std::path::Path;

use cardwright_core::base::player::PlayerName;
use cardwright_core::base::wording::{grouped, sanitize};
use cardwright_core::rules::Ruleset;
use cardwright_lab::simulate::GameResult;

use crate::failure::{Done, Failure};
use crate::storage::OutputFile;

/// Where scripts work out a figure's name, those of this many games get columns.
const GAMES_FOR_NAMES: usize = 200;

pub struct Sheet {
    file: OutputFile,
    /// Each one's name, player and deck, as cells.
    seats: Vec<[String; 3]>,
    figures: BTreeSet<String>,
    has_other_figures: bool,
    /// The games so far, until the header is written.
    held_back: Option<Vec<GameResult>>,
}

struct Rows {
    writer: csv::Writer<Vec<u8>>,
    cell: String,
}

/// A spreadsheet runs a cell that starts like a formula, unless it has an apostrophe first.
fn as_text(text: &str) -> String {
    let text = sanitize(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text.into_owned()
    }
}

/// A spreadsheet rounds a long number, and `1_769_345_996_540_807` is none to it. `--seed` and TOML both take that.
fn seed_as_text(seed: u64) -> String {
    grouped(seed).replace(',', "_")
}

impl Rows {
    fn put(&mut self, cell: impl Display) -> csv::Result<()> {
        self.cell.clear();
        let _never_fails = write!(self.cell, "{cell}");
        self.writer.write_field(&self.cell)
    }
}

impl Sheet {
    pub fn create(path: &Path, rules: &Ruleset, players: &[PlayerName]) -> Done<Self> {
        let seat = |(seat, player): (_, &PlayerName)| {
            let deck = rules.decks.get(seat).map_or("", String::as_str);
            [rules.seat_name(seat), &player.to_string(), deck].map(as_text)
        };
        let (figures, has_other_figures) = rules.program.texts_given_to("track", 0);
        let seats = rules.seat_ids().zip(players).map(seat).collect();
        Ok(Self {
            file: OutputFile::new(path)?,
            seats,
            figures,
            has_other_figures,
            held_back: Some(Vec::new()),
        })
    }

    pub fn add(&mut self, games: Vec<GameResult>) -> Done {
        let Some(held_back) = &mut self.held_back else { return self.write(&games, false) };
        held_back.extend(games);
        if self.has_other_figures && held_back.len() < GAMES_FOR_NAMES { Ok(()) } else { self.start() }
    }

    pub fn finish(mut self) -> Done {
        self.start()?;
        self.file.finish()
    }

    fn start(&mut self) -> Done {
        let Some(games) = self.held_back.take() else { return Ok(()) };
        self.figures.extend(games.iter().take(GAMES_FOR_NAMES).flat_map(|game| game.tracked.keys().cloned()));
        self.write(&games, true)
    }

    fn write(&mut self, games: &[GameResult], has_header: bool) -> Done {
        let text = || -> Result<String, Box<dyn std::error::Error>> {
            let mut rows = Rows { writer: csv::Writer::from_writer(Vec::new()), cell: String::new() };
            if has_header {
                rows.writer.write_record(self.header())?;
            }
            games.iter().try_for_each(|game| self.row(&mut rows, game))?;
            Ok(String::from_utf8(rows.writer.into_inner()?)?)
        };
        let text = text().map_err(|error| Failure::Usage(format!("cannot write the rows: {error}")))?;
        self.file.add(&text)
    }

    fn header(&self) -> Vec<String> {
        let mut header = Vec::from(["seed", "result", "winners", "turns"].map(str::to_owned));
        for [seat, ..] in &self.seats {
            header.extend(["player", "deck", "score"].map(|what| format!("{seat}_{what}")));
        }
        for figure in self.figures.iter().map(|figure| as_text(figure)) {
            let figure = if header.contains(&figure) { format!("tracked_{figure}") } else { figure };
            header.extend([figure.clone(), format!("{figure}_samples")]);
        }
        header.extend(self.has_other_figures.then(|| "other_figures".to_owned()));
        header
    }

    fn row(
        &self,
        rows: &mut Rows,
        GameResult { seed, ending, turns, tracked }: &GameResult,
    ) -> csv::Result<()> {
        rows.put(seed_as_text(*seed))?;
        rows.writer.write_field(match ending {
            _ if ending.is_cut_off => "unfinished",
            _ if ending.winners.is_empty() => "no winner",
            _ if ending.outright.is_empty() => "draw",
            _ => "win",
        })?;
        rows.cell.clear();
        for winner in ending.winners.iter() {
            rows.cell.extend([if rows.cell.is_empty() { "" } else { " " }, &self.seats[winner.index()][0]]);
        }
        rows.writer.write_field(&rows.cell)?;
        rows.put(turns)?;
        for ([_, player, deck], score) in self.seats.iter().zip(&ending.scores) {
            rows.writer.write_field(player)?;
            rows.writer.write_field(deck)?;
            if ending.is_cut_off { rows.put("") } else { rows.put(score) }?;
        }
        let mean = |&(sum, count): &(i128, u64)| {
            if count == 1 { sum.to_string() } else { (sum as f64 / count as f64).to_string() }
        };
        for samples in self.figures.iter().map(|figure| tracked.get(figure)) {
            rows.put(samples.map(mean).unwrap_or_default())?;
            rows.put(samples.map_or(0, |(_, count)| *count))?;
        }
        if self.has_other_figures {
            let others = tracked.iter().filter(|(figure, _)| !self.figures.contains(*figure));
            let others =
                Vec::from_iter(others.map(|(figure, samples)| format!("{figure}: {}", mean(samples))));
            rows.put(as_text(&others.join(", ")))?;
        }
        rows.writer.write_record(None::<&[u8]>)
    }
}
