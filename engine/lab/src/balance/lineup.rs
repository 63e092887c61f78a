//! Tells from a few games how each type comes to a seat: held from the start, bought, or only made by scripts.

use std::rc::Rc;

use cardwright_bots::Player;
use cardwright_bots::random::AllRandom;
use cardwright_core::base::ids::{IdVec, SeatSet, TypeId, ZoneId};
use cardwright_core::base::rng::mix;
use cardwright_core::base::stack;
use cardwright_core::base::value::Value;
use cardwright_core::content::definition::{Goal, Visibility};
use cardwright_core::play::machine::Machine;
use cardwright_core::play::question::{Ask, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::{Phase, State};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::playout::{Intervention, Playout};

const STREAM: u64 = 0x11E0 << 48;
const STARTS: u64 = 200;
const GAMES: u64 = 64;
/// For the starts, and again for the games.
const MAX_WORK: u64 = 20_000_000;
/// Cards of one price are offered about equally often.
const DEARER: f64 = 0.93;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Swap,
    Market,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Dealt, drafted or in a deck.
    Held,
    /// In no deck yet, and so tried as if it were.
    Spare,
    Bought,
    /// Only scripts make it.
    Token,
    /// Left out, or in other decks than this run's.
    Absent,
}

pub struct Lineup {
    pub roles: IdVec<TypeId, Role>,
    /// Whether any script calls `play`.
    pub has_plays: bool,
    can_lose: bool,
    facts: IdVec<TypeId, Facts>,
}

#[derive(Clone, Default)]
struct Facts {
    /// At the start of a game: whether it lay in a shared zone, and whether anywhere that cards are drawn from.
    is_shared: bool,
    is_stocked: bool,
    /// The seats that had it then, whether any had it out of play, and in how many games it was there.
    owners: SeatSet,
    is_in_reserve: bool,
    starts: u64,
    is_made: bool,
    /// The questions that offered any ware while it lay in a shared zone, and those that offered it.
    probabilities: u64,
    offers: u64,
}

impl Role {
    pub fn method(self) -> Option<Method> {
        match self {
            Self::Held | Self::Spare => Some(Method::Swap),
            Self::Bought => Some(Method::Market),
            Self::Token | Self::Absent => None,
        }
    }
}

/// The type that an option would take from the table: a card in a shared zone, its ability, or a type's id.
pub fn market_card(rules: &Ruleset, state: &State, option: Value) -> Option<TypeId> {
    let card = match option {
        Value::Card(card) => card,
        Value::Ability(ability) => ability.card(),
        Value::Text(text) => return rules.types_by_id.get(&text).copied(),
        _ => return None,
    };
    is_shared(rules, state.zone_of(card)).then(|| state.omniscient().card_type(card))
}

pub fn is_shared(rules: &Ruleset, zone: ZoneId) -> bool {
    zone != rules.limbo && rules.zones[zone].owner.is_none()
}

/// The game between random players, at the end of the first step that leaves any cards.
pub fn start_of(rules: &Ruleset, seed: u64) -> Option<State> {
    let mut machine = Machine::new(rules, State::new(rules, seed), AllRandom { seed });
    while machine.cx.state.card_count() == 0 && machine.cx.state.progress().phase != Phase::Over {
        machine.step().ok()?;
    }
    Some(machine.cx.state)
}

impl Lineup {
    /// Where the players are quick it watches those, since random ones never afford the dearest cards.
    pub fn of(rules: &Rc<Ruleset>, players: &[Player]) -> Self {
        let definition = &rules.definition;
        let mut survey = Watcher { rules, facts: vec![Facts::default(); definition.types.len()].into() };
        let own_cards = stack::with_room(|| {
            survey.watch_games(players);
            survey.watch_starts()
        });
        let facts = survey.facts;
        let is_offered = |facts: &Facts| facts.offers > 0 && (facts.is_shared || facts.starts == 0);
        let has_prices = rules.has_piles
            || facts.iter().any(|facts| {
                is_offered(facts) && (facts.offers as f64) < DEARER * facts.probabilities as f64
            });
        // Where seats start with nothing and may take anything, it is a draft.
        let has_market =
            facts.iter().any(is_offered) && own_cards.is_some_and(|count| count > 0 || has_prices);
        let most_starts = facts.iter().map(|facts| facts.starts).max().unwrap_or(0);
        let is_generated = rules.program.uses("generate");
        let listed = |deck: usize| definition.decks[deck].entries.iter().map(|entry| entry.card_type);
        let in_this_run: Vec<TypeId> = rules.deck_pool.iter().copied().flat_map(listed).collect();
        let in_any_list: Vec<TypeId> = (0..definition.decks.len()).flat_map(listed).collect();
        let role = |(id, facts): (TypeId, &Facts)| {
            let card_type = &definition.types[id];
            let has_weight = card_type.weight + card_type.at_least > 0;
            // A card that one seat starts with, or that every seat always has in play, is a part of the rules.
            let is_dealt = facts.owners.len() >= rules.seats.min(2)
                && (facts.is_in_reserve || facts.starts < most_starts);
            if has_market && (facts.is_shared || is_offered(facts)) {
                Role::Bought
            } else if facts.starts == 0 && !rules.stock.types.contains(&id) {
                Role::Absent
            } else if facts.is_stocked || is_dealt || is_generated && has_weight || in_this_run.contains(&id)
            {
                Role::Held
            } else if facts.is_made || !has_weight || card_type.never_played {
                Role::Token
            } else if in_any_list.contains(&id) {
                Role::Absent
            } else if rules.program.mentions(&card_type.id) {
                Role::Token
            } else {
                Role::Spare
            }
        };
        Self {
            roles: facts.iter_enumerated().map(role).collect(),
            has_plays: rules.program.uses("play"),
            can_lose: rules.has_several_sides()
                || definition.goal == Goal::Win && rules.entries.winners.is_some(),
            facts,
        }
    }

    /// None, in a game that nobody can lose.
    pub fn types(&self, method: Method) -> impl Iterator<Item = TypeId> {
        let own = self.roles.iter_enumerated().filter(move |(_, role)| role.method() == Some(method));
        own.map(|(id, _)| id).filter(|_| self.can_lose)
    }

    /// The share of a market's questions that offer it. The engine knows no prices, and this stands in for them.
    pub fn reach(&self, card_type: TypeId) -> f64 {
        let facts = &self.facts[card_type];
        facts.offers as f64 / facts.probabilities.max(1) as f64
    }

    pub fn is_dearer(&self, one: TypeId, other: TypeId) -> bool {
        self.reach(one) < DEARER * self.reach(other)
    }

    /// Whether it is offered by its id, with no card on the table.
    pub fn is_only_named(&self, card_type: TypeId) -> bool {
        !self.facts[card_type].is_shared
    }
}

struct Watcher<'a> {
    rules: &'a Rc<Ruleset>,
    facts: IdVec<TypeId, Facts>,
}

impl Watcher<'_> {
    /// Gives how many cards the seats start with, if those are always the same.
    fn watch_starts(&mut self) -> Option<usize> {
        let (rules, mut work) = (self.rules, 0);
        let (mut usual, mut is_fixed) = (None, true);
        for seed in (0..STARTS).map(|number| mix(STREAM, number)) {
            let Some(state) = start_of(rules, seed) else { break };
            let mut own = self.note_start(&state);
            own.sort_unstable();
            is_fixed &= *usual.get_or_insert_with(|| own.clone()) == own;
            work += state.progress().cost();
            if work > MAX_WORK {
                break;
            }
        }
        usual.filter(|_| is_fixed).map(|own| own.len())
    }

    /// Gives a hash of each card that a seat has.
    fn note_start(&mut self, state: &State) -> Vec<u64> {
        let (rules, all) = (self.rules, state.omniscient());
        let (mut own, mut present) = (Vec::new(), Vec::new());
        let shared = state.card_ids().filter(|&card| is_shared(rules, state.zone_of(card)));
        let shared: FxHashSet<TypeId> = shared.map(|card| all.card_type(card)).collect();
        for card in state.card_ids() {
            let (zone, facts) = (state.zone_of(card), &mut self.facts[all.card_type(card)]);
            present.push(all.card_type(card));
            facts.is_made = true;
            facts.is_shared |= is_shared(rules, zone);
            let Some(owner) = rules.zones[zone].owner else {
                facts.is_stocked = true;
                continue;
            };
            facts.is_stocked |= rules.zone_kind(zone).visible == Visibility::None;
            facts.is_in_reserve |= !rules.zone_kind(zone).active;
            facts.owners |= SeatSet::only(owner);
            // Params tell of a deal only where more of the type lie on the table. Else they were merely rolled.
            let id = all.card_type(card);
            own.push(mix(
                if shared.contains(&id) { all.hash(rules, card) } else { id.index() as u64 },
                owner.index() as u64,
            ));
        }
        present.sort_unstable();
        present.dedup();
        present.into_iter().for_each(|id| self.facts[id].starts += 1);
        own
    }

    fn watch_games(&mut self, players: &[Player]) {
        let rules = self.rules;
        let quick = |player: &Player| if player.is_quick() { player.clone() } else { Player::Random };
        let players: Vec<Player> = players.iter().map(quick).collect();
        let (mut table, mut work) = (Playout::new(rules, &players), 0);
        for seed in (0..GAMES).map(|number| mix(STREAM, number)) {
            // The run itself will come upon any error.
            let Ok((_, state)) = table.play_under(&State::new(rules, seed), seed, self) else { return };
            state.card_ids().for_each(|card| self.facts[state.omniscient().card_type(card)].is_made = true);
            work += state.progress().cost();
            if work > MAX_WORK {
                return;
            }
        }
    }
}

impl Intervention for Watcher<'_> {
    fn review(
        &mut self,
        state: &State,
        ask: &Ask,
        picks: Picks,
        _: &mut dyn FnMut(&Ask) -> Option<Picks>,
    ) -> Picks {
        let rules = self.rules;
        let mut market_cards: Vec<TypeId> =
            ask.options.iter().filter_map(|&option| market_card(rules, state, option)).collect();
        if market_cards.is_empty() || state.progress().turn == 0 {
            return picks;
        }
        let open = rules.zone_ids().filter(|&zone| is_shared(rules, zone) && rules.blind_to(zone).is_empty());
        let lying = open.flat_map(|zone| state.zone(zone)).map(|&card| state.omniscient().card_type(card));
        let mut there: Vec<TypeId> = lying.chain(market_cards.iter().copied()).collect();
        for types in [&mut market_cards, &mut there] {
            types.sort_unstable();
            types.dedup();
        }
        market_cards.into_iter().for_each(|id| self.facts[id].offers += 1);
        there.into_iter().for_each(|id| self.facts[id].probabilities += 1);
        picks
    }
}

/// The lower it is, the more a seat's zone is like a hand.
pub fn rank(rules: &Ruleset, zone: ZoneId) -> (bool, bool, bool) {
    let kind = rules.zone_kind(zone);
    (kind.visible != Visibility::Owner, kind.active, kind.visible == Visibility::None || kind.stacked)
}

pub fn hand_rank(rules: &Ruleset) -> Option<(bool, bool, bool)> {
    rules.zone_ids().filter(|&zone| rules.zones[zone].owner.is_some()).map(|zone| rank(rules, zone)).min()
}
