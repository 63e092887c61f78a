//! Writing over a file that a flag names. What could not be made again is first copied to the data folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::folder::{is_finished, new_file};
use super::line_file::{LineFile, is_stream};
use super::read_record;
use crate::failure::{Done, Failure};
use crate::output;

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Record,
    /// A log, a report or a snapshot. Writing over an earlier one is what a script that runs again wants.
    Other,
}

/// A file that is no record, and is written bit by bit.
pub struct Stream {
    path: PathBuf,
    file: LineFile,
}

impl Stream {
    pub fn create(path: &Path) -> Done<Self> {
        make_folder_for(path)?;
        Ok(Self { path: path.to_owned(), file: emptied(path, Contents::Other)? })
    }

    pub fn add(&mut self, contents: impl AsRef<[u8]>) -> Done {
        self.file.append([contents]).map_err(|error| Failure::file("write", &self.path, &error))
    }
}

/// Writes a file that is no record.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Done {
    Stream::create(path)?.add(contents)
}

pub fn make_folder_for(path: &Path) -> Done {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| Failure::file("write", path, &error))
}

/// Fails now if writing the file would fail later. Opening a pipe only to try it would end its reader's input.
pub fn require_writable(path: &Path) -> Done {
    if is_stream(path) {
        return Ok(());
    }
    LineFile::lock(path).map(drop).map_err(|error| Failure::file("write", path, &error))
}

/// The file, locked and empty, ready for its new contents.
pub fn emptied(path: &Path, new: Contents) -> Done<LineFile> {
    let failed = |error| Failure::file("write", path, &error);
    let mut file = LineFile::lock(path).map_err(failed)?;
    if file.len().map_err(failed)? > 0 {
        match (is_record(path), is_finished(path), new) {
            (true, false, _) => keep_copy(path, "an unfinished game", "jsonl")?,
            (true, true, Contents::Other) => keep_copy(path, "a game's record", "jsonl")?,
            (false, _, Contents::Record) => keep_copy(path, "something else", "bak")?,
            (true, true, Contents::Record) | (false, _, Contents::Other) => {}
        }
    }
    file.truncate(0).map_err(failed)?;
    Ok(file)
}

/// One of a later format, or with a damaged first line, is as much worth keeping.
fn is_record(path: &Path) -> bool {
    let mut start = *br#"{"event":"start""#;
    let wanted = start;
    read_record(path).is_ok()
        || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == wanted
}

pub fn keep_copy(path: &Path, what: &str, ending: &str) -> Done {
    let kept = new_file("replaced", ending)?;
    if let Err(error) = fs::copy(path, &kept) {
        // Half a record would pass for an unfinished game.
        let _best_effort = fs::remove_file(&kept);
        return Err(Failure::file("keep a copy of", path, &error));
    }
    output::aside(format!("{} held {what}, which is now in {}", path.display(), kept.display()));
    Ok(())
}
