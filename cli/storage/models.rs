//! The files of trained bots. Each can be made again, so of those that took little time only the latest are kept.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cardwright_bots::learn::model_key::EXTENDED;

use super::draft::{self, Access};
use super::folder::data_folder;
use crate::failure::{Done, Failure};

const ENDING: &str = "model";
const KEPT: usize = 200;
/// Far more than the largest network takes.
const MAX_BYTES: u64 = 32 << 20;

fn path_of(key: &str) -> Done<PathBuf> {
    Ok(data_folder()?.join("learned").join(format!("{key}.{ENDING}")))
}

pub fn load_model(key: &str) -> Option<Vec<u8>> {
    let (file, mut bytes) = (File::open(path_of(key).ok().filter(|path| path.is_file())?).ok()?, Vec::new());
    let _best_effort = file.set_modified(SystemTime::now());
    file.take(MAX_BYTES).read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// It appears whole or not at all, so that runs side by side can share the folder.
pub fn save_model(key: &str, model: &[u8]) -> Done {
    let path = path_of(key)?;
    draft::write(&path, model, Access::Usual).map_err(|error| Failure::file("write", &path, &error))?;
    path.parent().into_iter().for_each(remove_oldest);
    Ok(())
}

pub fn remove_model(key: &str) -> Done {
    let path = path_of(key)?;
    if path.is_file() {
        fs::remove_file(&path).map_err(|error| Failure::file("remove", &path, &error))
    } else {
        Ok(())
    }
}

fn remove_oldest(folder: &Path) {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let models = paths.filter(|path| path.extension().is_some_and(|ending| ending == ENDING));
    let models =
        models.filter(|path| path.file_stem().is_some_and(|key| !key.to_string_lossy().ends_with(EXTENDED)));
    let mut dated: Vec<_> =
        models.filter_map(|path| Some((fs::metadata(&path).ok()?.modified().ok()?, path))).collect();
    dated.sort();
    for (_, path) in dated.iter().rev().skip(KEPT) {
        let _best_effort = fs::remove_file(path);
    }
}
