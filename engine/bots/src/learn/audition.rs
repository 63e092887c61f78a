//! Tests whether a bot that started from a script has become the better player.

use std::cell::RefCell;
use std::rc::Rc;

use cardwright_core::base::ids::SeatSet;
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::State;

use super::episode::{Actor, SelfPlay, play_until};
use super::model::Model;
use super::sparring::{Cast, Partners};

const MOST_DEALS: u64 = 4000;
/// With fewer, the standard error is itself too uncertain.
const FEWEST_DEALS: u64 = 100;
/// A lead of so many standard errors is clear.
const CLEAR: f64 = 1.64;

pub struct Audition<'a> {
    pub rules: &'a Ruleset,
    pub model: &'a Model,
    pub cast: Cast<'a>,
    pub last_turn: u32,
    /// For each opponent.
    pub work: u64,
    pub seed: u64,
}

impl Audition<'_> {
    /// It must do clearly better than the script does in its place against the script, and not clearly worse against
    /// the rival.
    pub fn is_passed(&self) -> bool {
        let (lead, error) = self.lead(false);
        lead > CLEAR * error
            && self
                .cast
                .rival
                .is_none_or(|_| matches!(self.lead(true), (lead, error) if lead >= -CLEAR * error))
    }

    /// The sum of its leads over the script on the same deals, and the standard error of that.
    fn lead(&self, is_against_rival: bool) -> (f64, f64) {
        let Self { rules, model, .. } = *self;
        let (mut actor, mut normaliser) = (Actor::new(rules), model.normaliser);
        normaliser.margin_share = 0.0;
        let players = SelfPlay {
            temperature: model.temperature(rules),
            partners: Some(Partners::new(rules, self.cast, false)),
            ..SelfPlay::new(rules, model, &mut actor, Rng::new(0))
        };
        let driver = Rc::new(RefCell::new(players));
        let mut machine = Machine::sharing(rules, State::new(rules, 0), driver.clone());
        let (mut leads, mut work) = (Vec::new(), 0);
        for (deal, side) in (0..MOST_DEALS).zip(Vec::from_iter(rules.sides()).into_iter().cycle()) {
            let (seed, others) = (mix(!self.seed, deal), rules.everyone - side);
            let rivals_seats = if is_against_rival { others } else { SeatSet::NONE };
            let [own, scripts] = [others, rules.everyone].map(|seats| {
                machine.cx.state = State::new(rules, seed);
                machine.cx.state.draw_decks(rules, seed);
                driver.borrow_mut().start_game(seed);
                if let Some(partners) = &mut driver.borrow_mut().partners {
                    (partners.scripts_seats, partners.rivals_seats) = (seats - rivals_seats, rivals_seats);
                }
                let ending = play_until(&mut machine, self.last_turn, |_| ());
                work += machine.cx.state.progress().cost() + driver.borrow_mut().take_work();
                work += ending.as_ref().err().map_or(0, |halt| halt.wasted_work());
                Some(normaliser.reward(rules, &ending.ok()?, side.iter().next()?))
            });
            leads.extend(own.zip(scripts).map(|(own, scripts)| f64::from(own - scripts)));
            if work > self.work && deal >= FEWEST_DEALS {
                break;
            }
        }
        let (count, sum) = (leads.len() as f64, leads.iter().sum::<f64>());
        (sum, leads.iter().map(|lead| (lead - sum / count) * (lead - sum / count)).sum::<f64>().sqrt())
    }
}
