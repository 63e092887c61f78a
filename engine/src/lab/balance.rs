//! What each card type is worth, measured by swapping it into otherwise identical games.
//!
//! Each game is dealt at random until a seat holds cards. One of them is replaced, first by a random card of
//! that game and then by each type in turn, and every version is played to its end from the same seed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::batch::{BatchError, Study};
use super::playout::{Playout, ending_of};
use super::simulate::Outcomes;
use super::statistics::{Interval, Pairs, ratio};
use crate::base::chance::{Chance, mix};
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, Seat, TypeId, ZoneId};
use crate::base::value::Value;
use crate::bots::{self, Player};
use crate::content::definition::{Domain, Goal, Visibility};
use crate::observe::view::Item;
use crate::play::session::{Session, Status, plain_item};
use crate::rules::Ruleset;
use crate::state::State;
use crate::state::determinize::{copy_face, reroll};

/// A game with more types tries them in rotation.
pub const TYPES_A_GAME: usize = 16;
/// A card is `strong` or `weak` from this much impact on, if its interval also leaves out zero.
pub const NOTABLE_IMPACT: f64 = 0.05;
/// A wider range of a param is reported in this many bands.
const MAX_BANDS: u64 = 20;
const SWAP_STREAM: u64 = 0x5A4B << 48;

pub struct Balance {
    pub players: Vec<Player>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub outcomes: Outcomes,
    types: BTreeMap<String, TypeFindings>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct TypeFindings {
    whole: Evidence,
    /// By param, then by the place of its value or band, which is named beside the evidence.
    by_param: BTreeMap<String, BTreeMap<u64, (Item, Evidence)>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Evidence {
    swaps: Pairs,
    /// Cards offered and cards picked: from outside the seat's own zones, then from inside.
    offers: [[u64; 2]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Strong,
    Weak,
    Fair,
    Unknown,
}

#[derive(Debug, Serialize)]
pub struct Worth {
    pub pick_rate: Option<f64>,
    pub impact: Option<f64>,
    pub ci95: Option<Interval>,
    pub verdict: Verdict,
    /// How many pairs of games the impact rests on.
    pub swaps: u64,
}

#[derive(Debug, Serialize)]
pub struct CardReport {
    #[serde(rename = "type")]
    pub card_type: String,
    #[serde(flatten)]
    pub worth: Worth,
    pub by_param: Vec<ParamReport>,
}

#[derive(Debug, Serialize)]
pub struct ParamReport {
    pub param: String,
    pub value: Item,
    #[serde(flatten)]
    pub worth: Worth,
}

impl Evidence {
    fn absorb(&mut self, other: Self) {
        self.swaps.absorb(other.swaps);
        for (count, more) in self.offers.as_flattened_mut().iter_mut().zip(other.offers.as_flattened()) {
            *count = count.saturating_add(*more);
        }
    }

    fn worth(&self, is_drafted: bool) -> Worth {
        let [offered, picked] = self.offers[usize::from(!is_drafted)];
        let (impact, [low, high]) = (self.swaps.change(), self.swaps.interval());
        let verdict = match impact {
            _ if self.swaps.count == 0 => Verdict::Unknown,
            _ if impact >= NOTABLE_IMPACT && low > 0.0 => Verdict::Strong,
            _ if impact <= -NOTABLE_IMPACT && high < 0.0 => Verdict::Weak,
            _ if low > -2.0 * NOTABLE_IMPACT && high < 2.0 * NOTABLE_IMPACT => Verdict::Fair,
            _ => Verdict::Unknown,
        };
        let is_measured = self.swaps.count > 0;
        Worth {
            pick_rate: (offered > 0).then(|| ratio(picked as f64, offered)),
            impact: is_measured.then_some(impact),
            ci95: is_measured.then_some([low, high]),
            verdict,
            swaps: self.swaps.count,
        }
    }
}

impl Findings {
    pub fn absorb(&mut self, other: Self) {
        self.outcomes.absorb(other.outcomes);
        for (id, findings) in other.types {
            let own = self.types.entry(id).or_default();
            own.whole.absorb(findings.whole);
            for (param, bands) in findings.by_param {
                for (band, (name, evidence)) in bands {
                    own.by_param
                        .entry(param.clone())
                        .or_default()
                        .entry(band)
                        .or_insert((name, Evidence::default()))
                        .1
                        .absorb(evidence);
                }
            }
        }
    }

    /// Every type, the strongest first.
    pub fn cards(&self) -> Vec<CardReport> {
        // Where seats take cards, that says more than which of their own they play.
        let is_drafted = self.types.values().any(|findings| findings.whole.offers[0][0] > 0);
        let report = |(id, findings): (&String, &TypeFindings)| {
            let by_param = findings.by_param.iter().flat_map(|(param, bands)| {
                bands.values().map(|(value, evidence)| ParamReport {
                    param: param.clone(),
                    value: value.clone(),
                    worth: evidence.worth(is_drafted),
                })
            });
            CardReport {
                card_type: id.clone(),
                worth: findings.whole.worth(is_drafted),
                by_param: by_param.collect(),
            }
        };
        let mut cards: Vec<CardReport> = self.types.iter().map(report).collect();
        cards.sort_by(|one, other| {
            other.worth.impact.unwrap_or(-2.0).total_cmp(&one.worth.impact.unwrap_or(-2.0))
        });
        cards
    }

    fn note(&mut self, rules: &Ruleset, card_type: TypeId, params: &[Value], evidence: Evidence) {
        let card_type = &rules.definition.types[card_type];
        let findings = self.types.entry(card_type.id.clone()).or_default();
        findings.whole.absorb(evidence);
        for (param, &value) in
            card_type.params.iter().zip(params).filter(|(param, _)| param.domain.size() > 1)
        {
            if let Some((band, name)) = band_of(rules, &param.domain, value) {
                let bands = findings.by_param.entry(rules.definition.texts.string(param.name)).or_default();
                bands.entry(band).or_insert((name, Evidence::default())).1.absorb(evidence);
            }
        }
    }
}

fn band_of(rules: &Ruleset, domain: &Domain, value: Value) -> Option<(u64, Item)> {
    match (domain, value) {
        (Domain::List(values), _) => {
            Some((values.iter().position(|&listed| listed == value)? as u64, plain_item(rules, value)))
        }
        (&Domain::Range(low, high), Value::Int(number)) if (low..=high).contains(&number) => {
            let width = domain.size().div_ceil(MAX_BANDS);
            let band = number.abs_diff(low) / width;
            let first = low.saturating_add_unsigned(band * width);
            let last = first.saturating_add_unsigned(width - 1).min(high);
            Some((
                band,
                if width == 1 { Item::Int(number) } else { Item::Text(format!("{first} to {last}")) },
            ))
        }
        _ => None,
    }
}

/// Which cards each seat was offered in one game, whether they were its own, and whether it took them.
type Offers = BTreeMap<(Seat, CardId, bool), (TypeId, Vec<Value>, bool)>;

fn note_offers(session: &Session, picks: &[usize], offers: &mut Offers) {
    let Some(ask) = session.ask().filter(|ask| ask.options.len() > ask.min) else { return };
    let (rules, state) = (&session.rules, session.now.omniscient());
    for (position, &option) in ask.options.iter().enumerate() {
        let Value::Card(card) = option else { continue };
        let owner = rules.zones[state.zone_of(card)].owner;
        // Picking another seat's card may be an attack on it, which says nothing of wanting it.
        if owner.is_none_or(|owner| owner == ask.seat) {
            let face = || (state.card_type(card), state.params(rules, card).to_vec(), false);
            offers.entry((ask.seat, card, owner.is_some())).or_insert_with(face).2 |=
                picks.contains(&position);
        }
    }
}

impl Balance {
    fn study_game(
        &self,
        rules: &Rc<Ruleset>,
        number: u64,
        seed: u64,
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let mut offers = Offers::new();
        let session = Playout::new(rules, &self.players).session(
            State::new(rules, seed),
            seed,
            false,
            |session, picks| note_offers(session, picks, &mut offers),
        );
        findings.outcomes.add(rules, &ending_of(&session)?, &session.now);
        for ((_, _, is_own), (card_type, params, was_picked)) in offers {
            let mut evidence = Evidence::default();
            evidence.offers[usize::from(is_own)] = [1, was_picked.into()];
            findings.note(rules, card_type, &params, evidence);
        }
        for &card_type in &rules.stock.types {
            findings.note(rules, card_type, &[], Evidence::default());
        }
        let seat = Seat::new((number % rules.seats as u64) as usize);
        first_hand(rules, seed, seat)
            .map_or(Ok(()), |fork| self.swap_in(rules, &fork, seat, (number, seed), findings))
    }

    fn swap_in(
        &self,
        rules: &Rc<Ruleset>,
        fork: &State,
        seat: Seat,
        (number, seed): (u64, u64),
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let mut chance = Chance::new(mix(seed, SWAP_STREAM));
        let held = held_cards(rules, fork, seat);
        let (card, average) = (held[chance.below(held.len())], CardId::new(chance.below(fork.card_count())));
        let mut table = Playout::new(rules, &self.players);
        let mut wins = |state: State| {
            let id = &rules.definition.types[state.omniscient().card_type(card)].id;
            let note = format!(
                "this came up after `balance` gave {} a card of type `{id}`, so the seed alone may not show it",
                rules.seat_name(seat)
            );
            table
                .play_from(&state, seed)
                .map(|(ending, _)| ending.outright.contains(seat))
                .map_err(|fault| fault.note(note))
        };
        let mut control = fork.clone();
        copy_face(rules, &mut control, card, average);
        let won_with_average = wins(control)?;
        // Types that only scripts make may need more than a place in a hand.
        let present: BTreeSet<TypeId> =
            fork.card_ids().map(|card| fork.omniscient().card_type(card)).collect();
        let is_dealt = |&id: &TypeId| {
            rules.definition.types[id].weight + rules.definition.types[id].at_least > 0
                || present.contains(&id)
        };
        let types: Vec<TypeId> = rules.stock.types.iter().copied().filter(is_dealt).collect();
        let first = (number / rules.seats as u64) as usize * TYPES_A_GAME;
        for turn in 0..types.len().min(TYPES_A_GAME) {
            let card_type = types[(first + turn) % types.len()];
            let mut swapped = fork.clone();
            // Every type rolls from the same words, so that twins get the same params.
            reroll(rules, &mut swapped, card, card_type, &mut chance.clone());
            let params = swapped.omniscient().params(rules, card).to_vec();
            let mut evidence = Evidence::default();
            evidence.swaps.add(won_with_average, wins(swapped)?);
            findings.note(rules, card_type, &params, evidence);
        }
        Ok(())
    }
}

/// The game, played at random until `seat` holds cards. Bots that drafted would already hold the
/// best cards, and a card that takes those away would be credited with their worth.
fn first_hand(rules: &Rc<Ruleset>, seed: u64, seat: Seat) -> Option<State> {
    if rules.sides().count() == 1 && (rules.definition.goal == Goal::Score || rules.entries.winners.is_none())
    {
        return None;
    }
    let mut session = Session::from_state(rules.clone(), seed, State::new(rules, seed), false, 0);
    loop {
        bots::play_on(&mut session, &vec![Player::Random; rules.seats]);
        if !matches!(session.status, Status::Paused) {
            return None;
        } else if !held_cards(rules, &session.base, seat).is_empty() {
            return Some(session.base);
        }
        session.run_to(session.base.progress().turn + 1);
    }
}

/// The seat's hand: its private zones if the game has any, else those of its zones that are not active.
fn held_cards(rules: &Ruleset, state: &State, seat: Seat) -> Vec<CardId> {
    let rank =
        |zone: ZoneId| (rules.zone_kind(zone).visible != Visibility::Owner, rules.zone_kind(zone).active);
    let own = || rules.zone_ids().filter(|&zone| rules.zones[zone].owner == Some(seat));
    let best = own().map(rank).min();
    own()
        .filter(|&zone| Some(rank(zone)) == best)
        .map(|zone| state.zone(zone).to_vec())
        .find(|cards| !cards.is_empty())
        .unwrap_or_default()
}

impl Study for Balance {
    type Tally = Findings;

    fn chunk(&self) -> u64 {
        1
    }

    fn play(
        &self,
        rules: &[Rc<Ruleset>],
        games: &[(u64, u64)],
        findings: &mut Findings,
    ) -> Result<(), BatchError> {
        let study = |&(number, seed): &(u64, u64)| {
            self.study_game(&rules[0], number, seed, findings).map_err(|fault| BatchError::Game {
                seed,
                subject: 0,
                fault,
            })
        };
        games.iter().try_for_each(study)
    }

    fn absorb(total: &mut Findings, part: Findings) {
        total.absorb(part);
    }
}
