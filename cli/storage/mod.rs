//! Every file that the binary writes, and the data folder that holds games by default.
//!
//! No saved move is lost. A record has one writer at a time, a write that fails leaves it as it was, and an
//! unfinished game is copied before anything writes over it.

mod draft;
mod folder;
mod game_files;
mod inputs;
mod line_file;
mod models;
mod overwrite;
mod sitting;
mod tokens;

use std::fs::File;
use std::path::Path;

use cardwright_engine::Record;
pub use folder::{data_folder, discard, open_unfinished, records, standing, unfinished};
pub use game_files::{GameFiles, Lock};
pub use inputs::NamedFiles;
pub use line_file::is_stream;
pub use models::{load_model, save_model};
pub use overwrite::{OutputFile, prepare, require_in_pack, save, save_in_pack};
pub use sitting::{Sitting, Tokens, UndoRequest};
pub use tokens::{is_same_token, owners_token};

use crate::failure::{Done, Failure};

pub fn read_record(path: &Path) -> Done<Record<'static>> {
    let file = File::open(path).map_err(|error| Failure::file("read", path, &error))?;
    Ok(Record::read(&path.display().to_string(), file)?)
}
