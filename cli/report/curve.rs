//! The learning curve of `train`. In the terminal, each row is shown as soon as it is measured.

use cardwright_bots::learn::Model;
use cardwright_core::base::wording::{grouped, plural};
use cardwright_core::content::definition::Goal;
use cardwright_core::rules::Ruleset;
use cardwright_lab::audition::Performance;
use serde::Serialize;

use super::layout::percent;
use crate::failure::Done;
use crate::output;

/// Every cell is padded to at least this, so that rows which are shown apart line up.
const CELL: usize = 14;

#[derive(Serialize)]
pub struct Checkpoint {
    /// Of training.
    pub games: u64,
    pub seconds: f64,
    /// Against each rival. A game of one side has one.
    pub results: Vec<Performance>,
}

#[derive(Serialize)]
pub struct Curve {
    game: String,
    player: String,
    /// "win rate" or "mean score".
    measure: &'static str,
    rivals: Vec<String>,
    /// How each rival does in the bot's place.
    equals: Vec<Performance>,
    checkpoints: Vec<Checkpoint>,
    #[serde(skip)]
    goal: Goal,
    #[serde(skip)]
    has_rivals: bool,
    #[serde(skip)]
    is_json: bool,
}

impl Curve {
    pub fn new(
        rules: &Ruleset,
        player: String,
        rivals: Vec<String>,
        equals: Vec<Performance>,
        is_json: bool,
    ) -> Done<Self> {
        let (game, goal, has_rivals) =
            (rules.definition.id.clone(), rules.definition.goal, rules.has_several_sides());
        let measure = if goal == Goal::Win { "win rate" } else { "mean score" };
        let curve = Self {
            game,
            player,
            measure,
            rivals,
            equals,
            checkpoints: Vec::new(),
            goal,
            has_rivals,
            is_json,
        };
        if !is_json {
            curve.show_heading(rules.definition.lowest_wins && goal == Goal::Score)?;
        }
        Ok(curve)
    }

    fn show_heading(&self, is_low_better: bool) -> Done {
        let (whom, low) = (
            if self.has_rivals { " against each player" } else { "" },
            if is_low_better { " Lower is better." } else { "" },
        );
        let Self { measure, player, game, .. } = self;
        let games = plural(self.equals[0].games, "game");
        output::say(
            output::wrapped(&format!(
                "The {measure} of `{player}` in {game}{whom}, in {games}, with its 95% interval.{low}"
            )) + "\n",
        )?;
        output::say(self.lines(["games of training".to_owned(), String::new()], &[])[0].as_str())?;
        if self.has_rivals {
            return self.show_row(["an equal player".to_owned(), String::new()], &self.equals);
        }
        self.rivals
            .iter()
            .zip(&self.equals)
            .try_for_each(|(name, &own)| self.show_row([name.clone(), String::new()], &[own]))
    }

    pub fn add(&mut self, checkpoint: Checkpoint) -> Done {
        let seconds = checkpoint.seconds as u64;
        if !self.is_json {
            self.show_row(
                [grouped(checkpoint.games), format!("{}:{:02}", seconds / 60, seconds % 60)],
                &checkpoint.results,
            )?;
        }
        self.checkpoints.push(checkpoint);
        Ok(())
    }

    fn show_row(&self, first: [String; 2], results: &[Performance]) -> Done {
        output::say(self.lines(first, results)[1].as_str())
    }

    /// The heading and the row.
    fn lines(&self, [name, time]: [String; 2], results: &[Performance]) -> Vec<String> {
        let columns = if self.has_rivals { self.rivals.clone() } else { vec![self.measure.to_owned()] };
        let headings = Vec::from_iter(columns.iter().map(|name| format!(">{:>CELL$}", output::plain(name))));
        let headings = Vec::from_iter(
            ["games of training", ">  time"].into_iter().chain(headings.iter().map(String::as_str)),
        );
        let cells = (0..columns.len())
            .map(|column| results.get(column).map_or_else(String::new, |&result| self.cell(result)));
        output::table(&headings, &[[name, time].into_iter().chain(cells).collect()])
            .lines()
            .map(str::to_owned)
            .collect()
    }

    fn cell(&self, Performance { games, value, ci95: [low, high] }: Performance) -> String {
        match self.goal {
            _ if games == 0 => "-".to_owned(),
            Goal::Win => format!("{} ±{:.1}", percent(value), 50.0 * (high - low)),
            Goal::Score => format!("{value:.2} ±{:.2}", (high - low) / 2.0),
        }
    }

    /// `arguments` are the game and its flags, as they would be typed again.
    pub fn finish(&self, model: &Model, arguments: &str) -> Done {
        if self.is_json {
            return output::json(self);
        }
        let mut words = Vec::from_iter(
            model
                .stand_in
                .iter()
                .map(|script| format!("It has not learnt to beat `{script}`, so that script plays for it.")),
        );
        words.push(if model.extensions > 0 {
            format!("Later runs use this bot, with its {} of training, until the game's rules or cards change. To go on:", plural(model.games, "game"))
        } else {
            "This is its usual training. To train it for longer:".to_owned()
        });
        output::say(format!(
            "\n{}\n  cardwright train {}",
            output::wrapped(&words.join(" ")),
            output::plain(arguments)
        ))
    }
}
