//! From a player's name to the player, for one game. Those that are trained share their training.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use cardwright_core::base::error::Error;
use cardwright_core::base::player::{BUILT_IN, PlayerName, TrainingPlan};
use cardwright_core::base::wording::suggestion;
use cardwright_core::observe::view::plain_item;
use cardwright_core::rules::Ruleset;

use crate::learn::training::{ModelStore, Training};
use crate::player::{AgentFactory, Player};

/// Raise it with any change to what is learnt or how, so that no stored model is taken for today's.
const LEARNER_REVISION: u32 = 1;

#[derive(Default)]
pub struct PlayerRegistry {
    pub store: Option<Arc<dyn ModelStore>>,
    /// Threads to train on. By default, one for each core.
    pub jobs: Option<usize>,
    /// Players that are neither built in nor the game's own. They hide a script of the same name.
    pub externals: Vec<(String, AgentFactory)>,
    pub pool: TrainingPool,
    /// Its own are kept for as long as it lasts.
    trainings: Mutex<Vec<Arc<Training>>>,
}

/// Lets several [`Rules`](crate::Rules) that need the same bot wait for one training. A clone is the same pool.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct TrainingPool(Arc<Mutex<HashMap<String, Weak<Training>>>>);

impl PlayerRegistry {
    /// Training, if the player needs any, starts now and goes on in the background.
    pub fn player(&self, rules: &Ruleset, name: &PlayerName) -> Result<Player, Error> {
        Ok(match name {
            PlayerName::Human => Player::Human,
            PlayerName::Random => Player::Random,
            PlayerName::Easy => Player::Easy,
            PlayerName::Search(iterations) => Player::Search(*iterations),
            PlayerName::Learned(plan) => Player::Learned(self.training(rules, *plan)),
            PlayerName::Strong(plan) => Player::Strong(self.training(rules, *plan)),
            PlayerName::Other(name) => self.other(rules, name)?,
        })
    }

    pub fn players(&self, rules: &Ruleset, names: &[PlayerName]) -> Result<Vec<Player>, Error> {
        names.iter().map(|name| self.player(rules, name)).collect()
    }

    fn other(&self, rules: &Ruleset, name: &str) -> Result<Player, Error> {
        let program = &rules.program;
        if let Some((_, make_agent)) = self.externals.iter().find(|(known, _)| known == name) {
            return Ok(Player::Outside(make_agent.clone()));
        } else if let Some(diagnostics) = program.invalid_players.get(name) {
            return Err(Error::Content(diagnostics.clone()));
        } else if program.hooks.players.contains_key(name) {
            return Ok(Player::Script(name.to_owned()));
        }
        let others = program.player_names().chain(self.externals.iter().map(|(name, _)| name.as_str()));
        Err(Error::Request(format!(
            "there is no player `{name}`; {}",
            suggestion(name, BUILT_IN.into_iter().chain(others))
        )))
    }

    fn training(&self, rules: &Ruleset, plan: TrainingPlan) -> Arc<Training> {
        let (key, mut pool) =
            (key_of(rules, plan), self.pool.0.lock().unwrap_or_else(PoisonError::into_inner));
        pool.retain(|_, training| training.strong_count() > 0);
        let training = pool.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let jobs =
                self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
            Training::start(rules, plan, &key, self.store.clone(), jobs)
        });
        pool.insert(key, Arc::downgrade(&training));
        let mut own = self.trainings.lock().unwrap_or_else(PoisonError::into_inner);
        if !own.iter().any(|known| Arc::ptr_eq(known, &training)) {
            own.push(training.clone());
        }
        training
    }
}

/// The game, its content's fingerprint, and a hash of all else that the model depends on.
fn key_of(rules: &Ruleset, plan: TrainingPlan) -> String {
    let options: Vec<String> =
        rules.options.iter().map(|&value| plain_item(rules, value).to_string()).collect();
    let versions = (env!("CARGO_PKG_VERSION"), LEARNER_REVISION);
    let table = (rules.seats, &rules.decks.raw, &rules.settings.without, &rules.settings.only);
    let cards = Vec::from_iter(rules.changed_cards().map(|(name, value)| (name, plain_item(rules, value))));
    let rest = serde_json::json!([versions, options, cards, table, rules.deck_pool, plan.games, plan.seed])
        .to_string();
    let (content, rest) = (rules.bundle.fingerprint_of_play(), blake3::hash(rest.as_bytes()).to_hex());
    format!("{}-{content}-{}", cardwright_core::content::names::as_id(&rules.definition.id), &rest[..16])
}
