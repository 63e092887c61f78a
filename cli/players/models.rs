//! Keeps trained bots in the data folder, and shows how far one is while somebody waits for it.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};

use cardwright_engine::ModelStore;
use indicatif::{ProgressBar, ProgressStyle};

use crate::{output, storage};

const STEPS: u64 = 1000;

#[derive(Default)]
pub struct Models {
    bar: Mutex<Option<ProgressBar>>,
}

impl ModelStore for Models {
    fn load(&self, key: &str) -> Option<Vec<u8>> {
        storage::load_model(key)
    }

    fn save(&self, key: &str, model: &[u8]) {
        if let Err(failure) = storage::save_model(key, model) {
            output::warning(&format!("{failure}; the bot will be trained again next time"));
        }
    }

    fn waiting(&self, share: f32) {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        if share >= 1.0 {
            bar.take().inspect(|bar| bar.finish_and_clear());
        } else {
            bar.get_or_insert_with(start_bar).set_position((share * STEPS as f32) as u64);
        }
    }
}

fn start_bar() -> ProgressBar {
    if !std::io::stderr().is_terminal() {
        output::aside("The bot is learning this game, which it does only once.");
    }
    let style = ProgressStyle::with_template("{bar:30} the bot is learning this game, once; {eta} left");
    ProgressBar::new(STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
