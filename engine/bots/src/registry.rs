//! From a player's name to the player, for one game. Those that are trained share their training.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use cardwright_core::base::error::Error;
use cardwright_core::base::player::{BUILT_IN, PlayerName, TrainingPlan};
use cardwright_core::base::stack;
use cardwright_core::base::wording::suggestion;
use cardwright_core::rules::Ruleset;

use crate::learn::Model;
use crate::learn::model_key::{extended_key_of, key_of};
use crate::learn::training::{ModelStore, Training};
use crate::player::{AgentFactory, Player};

#[derive(Default)]
pub struct PlayerRegistry {
    pub store: Option<Arc<dyn ModelStore>>,
    /// Threads to train on. By default, one for each core.
    pub jobs: Option<usize>,
    /// Players that are neither built in nor the game's own. They hide a script of the same name.
    pub externals: Vec<(String, AgentFactory)>,
    pub pool: TrainingPool,
    /// Whether every bot has the usual training, even if the store has one that was extended.
    pub ignores_extended: bool,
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
            PlayerName::Learned(plan) => Player::Learned(self.training(rules, plan)?),
            PlayerName::Strong(plan) => Player::Strong(self.training(rules, plan)?),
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
        } else if program.player_names().any(|known| known == name) {
            return require_script(rules, name).map(|()| Player::Script(name.to_owned()));
        }
        let others = program.player_names().chain(self.externals.iter().map(|(name, _)| name.as_str()));
        Err(Error::Request(format!(
            "there is no player `{name}`; {}",
            suggestion(name, BUILT_IN.into_iter().chain(others))
        )))
    }

    /// Whether this player would have a model that was extended, or start from one.
    pub fn has_extended(&self, rules: &Ruleset, name: &PlayerName) -> bool {
        let Some(plan) = name.plan() else { return false };
        self.extended(rules, plan).is_some()
            || unchanged(rules, plan).is_some_and(|rules| self.has_extended(&rules, name))
    }

    /// Stores a model for later runs, in place of the one that the plan would give.
    pub fn keep_extended(&self, rules: &Ruleset, plan: &TrainingPlan, model: &Model) {
        self.store.iter().for_each(|store| store.save(&extended_key_of(rules, plan), &model.to_bytes()));
    }

    fn extended(&self, rules: &Ruleset, plan: &TrainingPlan) -> Option<Model> {
        let store = self.store.as_ref().filter(|_| !self.ignores_extended)?;
        Model::from_bytes(&store.load(&extended_key_of(rules, plan))?)
    }

    fn training(&self, rules: &Ruleset, plan: &TrainingPlan) -> Result<Arc<Training>, Error> {
        if let Some(script) = &plan.from {
            require_script(rules, script)?;
        }
        if let Some(model) = self.extended(rules, plan) {
            return Ok(Training::finished(model));
        }
        let parent = unchanged(rules, plan).map(|rules| self.training(&rules, plan)).transpose()?;
        let key = key_of(rules, plan, parent.as_ref().map(|parent| parent.key.as_str()));
        let mut pool = self.pool.0.lock().unwrap_or_else(PoisonError::into_inner);
        pool.retain(|_, training| training.strong_count() > 0);
        let training = pool.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let jobs =
                self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
            Training::start(rules, plan.clone(), &key, parent, self.store.clone(), jobs)
        });
        pool.insert(key, Arc::downgrade(&training));
        let mut own = self.trainings.lock().unwrap_or_else(PoisonError::into_inner);
        if !own.iter().any(|known| Arc::ptr_eq(known, &training)) {
            own.push(training.clone());
        }
        Ok(training)
    }
}

fn require_script(rules: &Ruleset, name: &str) -> Result<(), Error> {
    let program = &rules.program;
    if let Some(diagnostics) = program.invalid_players.get(name) {
        return Err(Error::Content(diagnostics.clone()));
    } else if program.hooks.players.contains_key(name) {
        return Ok(());
    }
    let hint = match program.player_names().next() {
        Some(_) => suggestion(name, program.player_names()),
        None => format!("write one as scripts/{}/players/{name}.rhai", rules.definition.id),
    };
    Err(Error::Request(format!("there is no scripted player `{name}` to start from; {hint}")))
}

/// The game as its files have it, if the run changes a card and the bot has the usual budget.
fn unchanged(rules: &Ruleset, plan: &TrainingPlan) -> Option<Ruleset> {
    if rules.card_changes.is_empty() || plan.games.is_some() {
        return None;
    }
    let mut settings = rules.settings.clone();
    settings.options.retain(|(name, _)| !matches!(rules.setting(name), Some((Some(_), _))));
    stack::with_room(|| Ruleset::load(rules.bundle.clone(), settings).ok())
}
