//! A model that is being trained in the background, or has been.

use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError, Weak};

use cardwright_core::base::player::TrainingPlan;
use cardwright_core::base::stack;
use cardwright_core::content::bundle::Bundle;
use cardwright_core::rules::{Ruleset, Settings};

use super::model::Model;
use super::train::train;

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
    key: String,
    training: Weak<Training>,
}

impl Training {
    /// Training stops if the last owner lets go of it.
    pub fn start(
        rules: &Ruleset,
        plan: TrainingPlan,
        key: &str,
        store: Option<Arc<dyn ModelStore>>,
        jobs: usize,
    ) -> Arc<Self> {
        let stored = store.as_ref().and_then(|store| Model::from_bytes(&store.load(key)?));
        let (model, share) = (stored.map_or_else(OnceLock::new, OnceLock::from), Mutex::new(Some(0.0)));
        let training = Arc::new(Self { model, share, news: Condvar::new(), store });
        if training.model.get().is_none() {
            // Compiled code gives the same games, so there is no reason to wait for the interpreter.
            let settings = Settings { is_interpreted: false, ..rules.settings.clone() };
            let (bundle, key) = (rules.bundle.clone(), key.to_owned());
            let order = Order { bundle, settings, plan, jobs, key, training: Arc::downgrade(&training) };
            let (order, thread) =
                (Arc::new(order), std::thread::Builder::new().stack_size(stack::THREAD_BYTES));
            let sent = order.clone();
            if thread.spawn(move || sent.carry_out()).is_err() {
                stack::with_room(|| order.carry_out());
            }
        }
        training
    }

    /// Waits for it, if need be.
    pub fn model(&self) -> &Model {
        if self.model.get().is_none() {
            let tell = |share| self.store.iter().for_each(|store| store.waiting(share));
            let mut share = self.share.lock().unwrap_or_else(PoisonError::into_inner);
            while let Some(done) = *share {
                tell(done.min(0.99));
                share = self.news.wait(share).unwrap_or_else(PoisonError::into_inner);
            }
            tell(1.0);
        }
        self.model.get().expect("training ends with a model while anybody waits for it")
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

impl Order {
    fn carry_out(&self) {
        let rules = Ruleset::load(self.bundle.clone(), self.settings.clone())
            .expect("these very files have loaded before");
        let report =
            |share| self.training.upgrade().inspect(|training| training.report(Some(share))).is_some();
        let model = train(&rules, self.jobs, self.plan, report);
        if let Some((model, training)) = model.zip(self.training.upgrade()) {
            training.store.iter().for_each(|store| store.save(&self.key, &model.to_bytes()));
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
