//! A model that is being trained in the background, or has been.

use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError, Weak};

use cardwright_core::base::player::TrainingPlan;
use cardwright_core::base::stack;
use cardwright_core::content::bundle::Bundle;
use cardwright_core::rules::{Ruleset, Settings};

use super::model::Model;
use super::train::{ADAPTATION, Start, train};

/// Keeps trained players between runs, so that a game is learnt once. See [`Rules::keep_models_in`].
///
/// A model can always be trained again, so a store that fails need not say so.
///
/// [`Rules::keep_models_in`]: crate::Rules::keep_models_in
pub trait ModelStore: Send + Sync {
    /// What was last saved under this key. Damaged bytes are noticed, and the model is trained again.
    fn load(&self, key: &str) -> Option<Vec<u8>>;

    /// The key is fit for a file's name.
    fn save(&self, key: &str, model: &[u8]);

    /// Called again and again on a thread that has to wait for training, with the share that is done; last with 1.
    fn waiting(&self, _share: f32) {}
}

pub struct Training {
    /// Tells it from any other model.
    pub key: String,
    /// False if that is known without waiting for the model.
    pub may_have_stand_in: bool,

    model: OnceLock<Model>,
    /// The share that is done, until the trainer has gone.
    share: Mutex<Option<f32>>,
    news: Condvar,
    store: Option<Arc<dyn ModelStore>>,
}

/// What a thread needs to train a model.
struct Order {
    bundle: Bundle,
    settings: Settings,
    plan: TrainingPlan,
    jobs: usize,
    /// The training of the game before a card was changed, which this one starts from.
    parent: Option<Arc<Training>>,
    training: Weak<Training>,
}

impl Training {
    /// Training stops if the last owner lets go of it.
    pub fn start(
        rules: &Ruleset,
        plan: TrainingPlan,
        key: &str,
        parent: Option<Arc<Self>>,
        store: Option<Arc<dyn ModelStore>>,
        jobs: usize,
    ) -> Arc<Self> {
        let stored = store.as_ref().and_then(|store| Model::from_bytes(&store.load(key)?));
        let (model, share) = (stored.map_or_else(OnceLock::new, OnceLock::from), Mutex::new(Some(0.0)));
        let training = Arc::new(Self {
            key: key.to_owned(),
            may_have_stand_in: plan.from.is_some(),
            model,
            share,
            news: Condvar::new(),
            store,
        });
        if training.model.get().is_none() {
            // Compiled code gives the same games, so there is no reason to wait for the interpreter.
            let settings = Settings { is_interpreted: false, ..rules.settings.clone() };

            let order = Order {
                bundle: rules.bundle.clone(),
                settings,
                plan,
                jobs,
                parent,
                training: Arc::downgrade(&training),
            };
            let (order, thread) =
                (Arc::new(order), std::thread::Builder::new().stack_size(stack::THREAD_BYTES));
            let sent = order.clone();
            if thread.spawn(move || sent.carry_out()).is_err() {
                stack::with_room(|| order.carry_out());
            }
        }
        training
    }

    /// For a model that is at hand.
    pub fn finished(model: Model) -> Arc<Self> {
        let (key, may_have_stand_in) = (model.fingerprint(), model.stand_in.is_some());
        Arc::new(Self {
            key,
            may_have_stand_in,
            model: OnceLock::from(model),
            share: Mutex::new(None),
            news: Condvar::new(),
            store: None,
        })
    }

    /// Waits for it, if need be.
    pub fn model(&self) -> &Model {
        if self.model.get().is_none() {
            let tell = |share| self.store.iter().for_each(|store| store.waiting(share));
            self.wait(|share| {
                tell(share.min(0.99));
                true
            });

            tell(1.0);
        }
        self.model.get().expect("training ends with a model while anybody waits for it")
    }

    /// Gives `tell` the share that is done, until that is all or it gives false.
    fn wait(&self, mut tell: impl FnMut(f32) -> bool) -> Option<&Model> {
        let mut share = self.share.lock().unwrap_or_else(PoisonError::into_inner);
        while self.model.get().is_none() && share.is_some_and(&mut tell) {
            share = self.news.wait(share).unwrap_or_else(PoisonError::into_inner);
        }
        self.model.get()
    }

    /// The share that is done, while there is more to do.
    pub fn under_way(&self) -> Option<f32> {
        self.share.lock().unwrap_or_else(PoisonError::into_inner).filter(|_| self.model.get().is_none())
    }

    fn report(&self, share: Option<f32>) {
        *self.share.lock().unwrap_or_else(PoisonError::into_inner) = share;
        self.news.notify_all();
    }
}

/// The model after as much training again, unless `report` stops that by giving false.
pub fn extend(
    rules: &Ruleset,
    plan: &TrainingPlan,
    model: &Model,
    jobs: usize,
    report: impl FnMut(f32) -> bool,
) -> Option<Model> {
    stack::with_room(|| train(rules, jobs, plan, Start::Earlier(model), report))
}

impl Order {
    fn carry_out(&self) {
        let rules = Ruleset::load(self.bundle.clone(), self.settings.clone())
            .expect("these very files have loaded before");
        let report =
            |share| self.training.upgrade().inspect(|training| training.report(Some(share))).is_some();
        let (start, before) = match &self.parent {
            None => (Start::Nothing, 0.0),
            Some(parent) => {
                let before = parent.under_way().map_or(0.0, |_| 1.0 / (1.0 + ADAPTATION));
                let Some(model) = parent.wait(|share| report(before * share)) else { return };
                (Start::Related(model), before)
            }
        };
        let model =
            train(&rules, self.jobs, &self.plan, start, |share| report(before + (1.0 - before) * share));

        if let Some((model, training)) = model.zip(self.training.upgrade()) {
            training.store.iter().for_each(|store| store.save(&training.key, &model.to_bytes()));
            training.model.get_or_init(|| model);
        }
    }
}

impl Drop for Order {
    /// Wakes those who wait, even after a panic.
    fn drop(&mut self) {
        self.training.upgrade().inspect(|training| training.report(None));
    }
}
