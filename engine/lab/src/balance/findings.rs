//! What a run has counted of each type, and the figures that come of it.

use cardwright_core::observe::view::Item;
use serde::{Deserialize, Serialize};

use super::lineup::{Method, Role};
use super::rows::{Heading, Rows};
use super::verdict::{Verdict, verdicts};
use crate::simulate::Outcomes;
use crate::statistics::{Estimate, Interval, Mean, add_up, ratio, wilson};

pub(super) const DRAWN: usize = 0;
pub(super) const PLAYED: usize = 1;
pub(super) const BOUGHT: usize = 2;
pub(super) const OFFERED: usize = 3;
/// A market's card that is offered in a smaller share of its games is out of reach.
const LEAST_REACH: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub outcomes: Outcomes,
    /// Only the whole has these, not the parts that it absorbs.
    headings: Vec<Heading>,
    pub(super) rows: Vec<Evidence>,
    /// By type and deed: how many seats did it, how many of those won, and the sum of the turns that they first did.
    pub(super) habits: Vec<[[u64; 3]; 4]>,
    /// Deals whose trials the rules failed in, and of those the lowest seed with its error.
    pub spoilt: u64,
    pub spoilt_by: Option<(u64, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Evidence {
    /// Each deal gives one estimate. Its trials share their luck, so they do not count one by one.
    pub impact: Mean,
    pub tries: u64,
    /// Cards offered and cards picked: from shared zones, then from the seat's own hand.
    pub offers: [[u64; 2]; 2],
}

#[derive(Debug, Serialize)]
pub struct Worth {
    pub pick_rate: Option<f64>,
    pub impact: Option<f64>,
    pub ci95: Option<Interval>,
    pub verdict: Verdict,
    /// How often it was tried.
    pub swaps: u64,
}

/// How the seats fared that did something with a type.
#[derive(Debug, Serialize)]
pub struct Habit {
    /// Counted once a game for each seat.
    pub seats: u64,
    pub win_rate: f64,
    pub ci95: Interval,
    /// The mean turn that they first did it in.
    pub first_turn: f64,
}

#[derive(Debug, Serialize)]
pub struct CardReport {
    #[serde(rename = "type")]
    pub card_type: String,
    pub role: Role,
    pub method: Option<Method>,
    #[serde(flatten)]
    pub worth: Worth,
    /// Whether it lay in the market and was hardly ever offered.
    pub out_of_reach: bool,
    pub drawn: Option<Habit>,
    pub played: Option<Habit>,
    pub bought: Option<Habit>,
    pub by_param: Vec<ParamReport>,
    #[serde(skip)]
    pub levers: Vec<(String, Vec<Item>)>,
}

#[derive(Debug, Serialize)]
pub struct ParamReport {
    pub param: String,
    pub value: Item,
    #[serde(flatten)]
    pub worth: Worth,
}

impl Evidence {
    fn estimate(&self) -> Option<Estimate> {
        (self.tries > 0).then(|| self.impact.estimate(self.tries))
    }

    fn worth(&self, verdict: Verdict, is_drafted: bool) -> Worth {
        let [offered, picked] = self.offers[usize::from(!is_drafted)];
        Worth {
            pick_rate: (offered > 0).then(|| ratio(picked as f64, offered)),
            impact: self.estimate().map(|impact| impact.mean),
            ci95: self.estimate().map(|impact| impact.interval()),
            verdict,
            swaps: self.tries,
        }
    }
}

impl Findings {
    pub(super) fn new(headings: Vec<Heading>) -> Self {
        Self { headings, ..Self::default() }
    }

    pub(super) fn blank(rows: &Rows) -> Self {
        let habits = vec![Default::default(); rows.types()];
        Self { rows: vec![Evidence::default(); rows.count], habits, ..Self::default() }
    }

    pub(super) fn spoil(&mut self, seed: u64, error: &str) {
        self.absorb(Self { spoilt: 1, spoilt_by: Some((seed, error.to_owned())), ..Self::default() });
    }

    pub fn absorb(&mut self, other: Self) {
        self.outcomes.absorb(other.outcomes);
        self.rows.resize(self.rows.len().max(other.rows.len()), Evidence::default());
        for (own, more) in self.rows.iter_mut().zip(other.rows) {
            own.impact.absorb(more.impact);
            own.tries = own.tries.saturating_add(more.tries);
            add_up(own.offers.as_flattened_mut(), more.offers.as_flattened());
        }
        self.habits.resize(self.habits.len().max(other.habits.len()), Default::default());
        add_up(self.habits.as_flattened_mut().as_flattened_mut(), other.habits.as_flattened().as_flattened());
        self.spoilt = self.spoilt.saturating_add(other.spoilt);
        self.spoilt_by = self.spoilt_by.take().into_iter().chain(other.spoilt_by).min();
    }

    /// Every type, the strongest first.
    pub fn cards(&self) -> Vec<CardReport> {
        // Where nobody ever wins, an impact of zero says nothing of the card.
        let is_telling =
            self.outcomes.has_a_winner() || self.rows.iter().any(|row| !row.impact.is_all_zero());
        let evidence = |row: usize| {
            let evidence = self.rows.get(row).copied().unwrap_or_default();
            Evidence { tries: if is_telling { evidence.tries } else { 0 }, ..evidence }
        };
        let habits = |heading: &Heading| self.habits.get(heading.places[0]).copied().unwrap_or_default();
        let bands = |heading: &Heading| {
            let first = heading.places[1].saturating_add(1);
            (first..first.saturating_add(heading.bands.len())).map(evidence)
        };
        let is_out_of_reach = |heading: &Heading| {
            let (games, offered) = (evidence(heading.places[1]).impact.count, habits(heading)[OFFERED][0]);
            heading.role == Role::Bought && (offered as f64) < LEAST_REACH * games as f64
        };
        // Where seats take cards, that says more than which of their own they play.
        let is_drafted = self.rows.iter().any(|evidence| evidence.offers[0][1] > 0);
        let impact =
            |heading: &Heading| evidence(heading.places[1]).estimate().filter(|_| !is_out_of_reach(heading));
        let of_types = verdicts(&Vec::from_iter(self.headings.iter().map(impact)));
        let all_bands = self.headings.iter().flat_map(bands);
        let mut of_bands = verdicts(&Vec::from_iter(all_bands.map(|band| band.estimate()))).into_iter();
        let report = |(heading, verdict): (&Heading, Verdict)| {
            let habit = |deed: usize| {
                let [seats, wins, turns] = habits(heading)[deed];
                (seats > 0).then(|| Habit {
                    seats,
                    win_rate: ratio(wins.min(seats) as f64, seats),
                    ci95: wilson(wins.min(seats), seats),
                    first_turn: ratio(turns as f64, seats),
                })
            };
            let split =
                |(((param, value), band), verdict): ((&(String, Item), Evidence), Verdict)| ParamReport {
                    param: param.clone(),
                    value: value.clone(),
                    worth: band.worth(verdict, is_drafted),
                };
            let worth = evidence(heading.places[1]).worth(verdict, is_drafted);
            CardReport {
                card_type: heading.id.clone(),
                role: heading.role,
                method: worth.impact.and(heading.role.method()),
                worth,
                out_of_reach: is_out_of_reach(heading),
                drawn: habit(DRAWN),
                played: habit(PLAYED),
                bought: habit(BOUGHT),
                by_param: heading.bands.iter().zip(bands(heading)).zip(&mut of_bands).map(split).collect(),
                levers: heading.levers.clone(),
            }
        };
        let mut cards: Vec<CardReport> = self.headings.iter().zip(of_types).map(report).collect();
        let key = |card: &CardReport| card.worth.impact.unwrap_or(-2.0);
        cards.sort_by(|one, other| key(other).total_cmp(&key(one)));
        cards
    }
}
