//! Every file that the binary writes, and the data folder that holds games by default.
//!
//! No saved move is lost. A record has one writer at a time, a write that fails leaves it as it was, and an
//! unfinished game is copied before anything writes over it.

mod folder;
mod game_files;
mod line_file;
mod models;
mod overwrite;
mod sitting;

use std::fs::File;
use std::path::Path;

use cardwright_engine::Record;
pub use folder::{data_folder, discard, standing, unfinished};
pub use game_files::{GameFiles, Lock};
pub use models::{load_model, save_model};
pub use overwrite::{Stream, make_folder_for, require_writable, save};
pub use sitting::{Sitting, Tokens, UndoRequest};

use crate::failure::{Done, Failure};

pub fn read_record(path: &Path) -> Done<Record<'static>> {
    let file = File::open(path).map_err(|error| Failure::file("read", path, &error))?;
    Ok(Record::read(&path.display().to_string(), file)?)
}
