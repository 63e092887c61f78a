//! Looking back on a finished game: each seat's chances at every stop, and where they swung most.
//!
//! A chance is the share of games that the learned bot wins from there, in every seat. Those take seconds in all, so each
//! request plays some more and the chart sharpens. The largest of many noisy swings is partly noise, so each candidate
//! is measured again with fresh games, and is named only if it holds.

use cardwright_bots::chances::Chances;
use cardwright_core::base::player::PlayerName;
use cardwright_core::content::definition::Goal;
use cardwright_core::observe::event::Event;
use cardwright_core::observe::narration::Reader;
use cardwright_engine::{Game, Item, LineKind, Moment};

use crate::error::Error;
use crate::messages::{Advice, Estimate, Review, Screen, Stop, Swing};
use crate::table::Table;

/// A longer game has only some of its stops.
const MAX_STOPS: usize = 240;
/// Each pass over the stops brings them up to so many games, unless its share of the work runs out.
const PASSES: [u64; 3] = [16, 96, 400];
const WORK_A_PASS: u64 = 200_000_000;
/// For measuring each end of a swing again.
const SECOND_LOOK: (u64, u64) = (1200, 16_000_000);
const WORK_A_REQUEST: u64 = 16_000_000;
/// Of the largest swings, and of the reader's worst moves.
const CANDIDATES: [usize; 2] = [4, 3];
const MAX_SWINGS: usize = 5;
const LEAST_SWING: f64 = 0.05;
const MAX_LINES: usize = 30;

pub struct Reviewer {
    reader: Option<usize>,
    moments: Vec<Moment>,
    chances: Vec<Chances>,
    review: Review,
    /// How many stops have been visited, over all passes.
    visited: usize,
    /// The stops whose swings are still to be measured again, once they are known.
    candidates: Option<Vec<usize>>,
}

impl Table {
    /// It has every hand in its figures, so it is only for a game whose seed is known.
    fn reviewer(&mut self, reader: Option<usize>) -> Result<Reviewer, Error> {
        if !self.is_over() {
            return Err(Error::Forbidden("a game can be reviewed once it is over"));
        }
        Ok(self.reviews.remove(&reader).unwrap_or_else(|| self.new_reviewer(reader)))
    }

    fn new_reviewer(&self, reader: Option<usize>) -> Reviewer {
        let (session, names) = (self.played.game().to_session(), self.names(reader));
        let own = reader.map_or(Reader::Public, |seat| Reader::Seat(seat.into()));
        let all = session.stops(own);
        let stride = all.len().div_ceil(MAX_STOPS);
        // The last two are always kept, since a concession lies between them.
        let kept = all.into_iter().rev().enumerate().filter(|(at, _)| *at == 1 || at % stride == 0);
        let mut moments = Vec::from_iter(kept.map(|(_, moment)| moment));
        moments.reverse();
        let mut story = cardwright_core::observe::story::Story::new(&session.rules, own, names.clone());
        session.tell(&mut story, 0..moments[0].events, false);
        let ends = moments.iter().skip(1).map(|next| next.events).chain([session.events().len()]);
        let stops = Vec::from_iter(moments.iter().zip(ends).map(|(moment, end)| {
            let before = session.events()[..moment.events].iter().rev();
            let turn = before
                .filter_map(|event| if let Event::Turn { turn, .. } = event { Some(*turn) } else { None })
                .next();
            let (prompt, answer) = match session.events().get(moment.events) {
                Some(Event::Choice { prompt, picked, .. }) if moment.is_settled => {
                    Some((names.in_text(prompt), names.in_text(&listed(picked.iter()))))
                }
                _ => None,
            }
            .unzip();
            let lines = session.tell(&mut story, moment.events..end, false).into_iter();
            let lines = lines
                .filter(|line| matches!(line.kind, LineKind::Action | LineKind::Detail) && !line.is_routine);
            Stop {
                turn: turn.unwrap_or(0),
                prompt,
                answer,
                lines: lines.take(MAX_LINES).map(|line| line.text).collect(),
                estimate: None,
            }
        }));
        let is_of_scores = session.rules.definition.goal == Goal::Score;
        Reviewer {
            reader,
            chances: vec![Chances::default(); moments.len()],
            moments,
            review: Review { stops, swings: Vec::new(), is_of_scores, progress: 0.0 },
            visited: 0,
            candidates: None,
        }
    }

    /// Does some more of the work, and gives the review so far.
    pub fn review(&mut self, reader: Option<usize>) -> Result<Review, Error> {
        let mut reviewer = self.reviewer(reader)?;
        let worked = reviewer.work(self.played.game());
        let review = self.reviews.entry(reader).or_insert(reviewer).review.clone();
        worked.map(|()| review)
    }

    /// The table at one stop of the review, as the reader saw it then, with their question and what they picked.
    pub fn review_screen(&mut self, reader: Option<usize>, at: usize) -> Result<Screen, Error> {
        let reviewer = self.reviewer(reader)?;
        let moment = self.reviews.entry(reader).or_insert(reviewer).moments.get(at).copied();
        let moment = moment.ok_or(Error::Invalid("the review has no such stop"))?;
        let game = self.played.game();
        let mut scene = game.scene_among(&self.people_names(), reader, moment);
        let picked = game
            .to_session()
            .events()
            .get(moment.events)
            .filter(|_| moment.is_settled)
            .and_then(Event::answer);
        if let Some(reader) = reader.filter(|_| picked.is_some()) {
            scene.view.question = game.still(moment).view(reader).and_then(|view| view.question);
        }
        Ok(Screen { picked, ..self.screen_of(reader, moment, scene) })
    }
}

fn listed<'a>(picked: impl Iterator<Item = &'a Item>) -> String {
    Some(Vec::from_iter(picked.map(Item::to_string)).join(", "))
        .filter(|text| !text.is_empty())
        .unwrap_or("nothing".to_owned())
}

impl Reviewer {
    fn work(&mut self, game: &Game) -> Result<(), Error> {
        let (count, mut work) = (self.moments.len(), 0);
        while self.visited < PASSES.len() * count && work < WORK_A_REQUEST {
            let (pass, at) = (self.visited / count, self.visited % count);
            let mut chances = std::mem::take(&mut self.chances[at]);
            let before = chances.work;
            self.play(game, &mut chances, (at, None), 0, (PASSES[pass], WORK_A_PASS / count as u64))?;
            (work, self.review.stops[at].estimate) = (work + chances.work - before, self.estimate(&chances));
            (self.chances[at], self.visited) = (chances, self.visited + 1);
        }
        let mut left = CANDIDATES.iter().sum();
        if work == 0 {
            let mut candidates = self.candidates.take().unwrap_or_else(|| self.largest_swings(game));
            let swing = candidates.pop().map(|at| self.second_look(game, at)).transpose()?.flatten();
            self.review.swings.extend(swing);
            self.review
                .swings
                .sort_by(|one, other| (other.to - other.from).abs().total_cmp(&(one.to - one.from).abs()));
            self.review.swings.truncate(MAX_SWINGS);
            left = self.candidates.insert(candidates).len();
        }
        self.review.progress = if left == 0 {
            1.0
        } else {
            0.7 * self.visited as f64 / (PASSES.len() * count) as f64 + 0.3 / (1 + left) as f64
        };
        Ok(())
    }

    fn play(
        &self,
        game: &Game,
        chances: &mut Chances,
        (at, first): (usize, Option<&[usize]>),
        seed: u64,
        budget: (u64, u64),
    ) -> Result<(), Error> {
        let position = game.still(self.moments[at]).to_session();
        chances.add(
            &position,
            &game.rules().player(&PlayerName::Learned(Default::default()))?,
            first,
            seed,
            budget,
        );
        Ok(())
    }

    /// Its margin is two standard errors, for the seat where that is widest.
    fn estimate(&self, chances: &Chances) -> Option<Estimate> {
        let games = Some(chances.games as f64).filter(|&games| games > 0.0)?;
        let of_scores = chances
            .scores
            .iter()
            .map(|[sum, squares]| (sum / games, squares / games - (sum / games).powi(2)));
        // Even if every game went one way, the next might not.
        let of_wins = chances
            .wins
            .iter()
            .map(|wins| (wins / games, (wins + 1.0) * (games - wins + 1.0) / (games + 2.0).powi(2)));
        let (values, variances): (Vec<f64>, Vec<f64>) =
            if self.review.is_of_scores { of_scores.unzip() } else { of_wins.unzip() };
        let margin = if chances.is_certain {
            0.0
        } else {
            2.0 * (variances.into_iter().fold(0.0, f64::max) / games).sqrt()
        };
        Some(Estimate { values, margin, games: chances.games })
    }

    /// The reader's own seat, or for a watcher the one that gains most; and how much.
    fn change(&self, before: &Estimate, after: &Estimate) -> (usize, f64) {
        let changes =
            before.values.iter().zip(&after.values).map(|(before, after)| after - before).enumerate();
        let own = changes.filter(|&(seat, _)| self.reader.is_none_or(|reader| reader == seat));
        own.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default()
    }

    fn largest_swings(&self, game: &Game) -> Vec<usize> {
        let change = |(at, pair): (usize, &[Stop])| {
            Some((at, self.change(pair[0].estimate.as_ref()?, pair[1].estimate.as_ref()?).1))
        };
        let played = self.review.stops.len() - usize::from(game.conceded().is_some());
        let mut changes =
            Vec::from_iter(self.review.stops[..played].windows(2).enumerate().filter_map(change));
        changes.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
        let largest = changes.iter().take(CANDIDATES[0]);
        let worst = changes
            .iter()
            .skip(CANDIDATES[0])
            .filter(|&&(at, change)| change < 0.0 && self.review.stops[at].answer.is_some());
        largest.chain(worst.take(CANDIDATES[1])).map(|&(at, _)| at).collect()
    }

    fn second_look(&mut self, game: &Game, at: usize) -> Result<Option<Swing>, Error> {
        let measure = |place| {
            let mut chances = Chances::default();
            self.play(game, &mut chances, place, 1, SECOND_LOOK).map(|()| self.estimate(&chances))
        };
        let (Some(before), Some(after)) = (measure((at, None))?, measure((at + 1, None))?) else {
            return Ok(None);
        };
        let (seat, change) = self.change(&before, &after);
        if change.abs() < before.margin.hypot(after.margin).max(LEAST_SWING) {
            return Ok(None);
        }
        let mut advice = None;
        if let (Some(given), Some(reader)) = (&self.review.stops[at].answer, self.reader) {
            let then = game.still(self.moments[at]);
            let options = then
                .view(reader)
                .and_then(|view| view.question)
                .map(|question| question.options)
                .unwrap_or_default();
            let picks = then.suggestion("strong")?;
            let answer = listed(picks.iter().filter_map(|&pick| options.get(pick)));
            let played = game.to_session().events()[self.moments[at].events].answer().unwrap_or_default();
            let is_the_same = answer == *given
                || picks.len() == played.len() && picks.iter().all(|pick| played.contains(pick));
            let value = measure((at, Some(&picks)))?.map(|estimate| estimate.values[seat]);
            advice = Some(Advice { answer, is_the_same, value });
        }
        let swing = Swing { at, seat, from: before.values[seat], to: after.values[seat], advice };
        (self.review.stops[at].estimate, self.review.stops[at + 1].estimate) = (Some(before), Some(after));
        Ok(Some(swing))
    }
}
