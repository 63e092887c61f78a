//! A game's two files, kept up to date answer by answer, and the data folder that holds them by default.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use cardwright_engine::internal::{LOG_BYTES, Narrator, Record, Session, Start};

use crate::failure::{Done, Failure};
use crate::output;

/// Lists, a JSON pair to a line, each record and log that were not given default names.
const INDEX: &str = "elsewhere.txt";
const MAX_INDEXED: usize = 200;

pub struct Saved {
    pub record: PathBuf,
    pub log: PathBuf,
    pub start: Start,
    narrator: Narrator,
    events_written: usize,
    record_bytes: u64,
}

pub fn data_folder() -> Done<PathBuf> {
    let chosen = std::env::var_os("CARDWRIGHT_DATA").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::ProjectDirs::from("", "", "cardwright")?.data_local_dir().join("games"));
    chosen.or_else(usual).ok_or_else(|| {
        Failure::Usage("there is no home folder; set CARDWRIGHT_DATA, or give --log and --record".to_owned())
    })
}

/// Makes an empty file in the data folder, under a name that no other game has.
fn new_file(game: &str, ending: &str) -> Done<PathBuf> {
    let folder = data_folder()?;
    fs::create_dir_all(&folder).map_err(|error| Failure::file("make the data folder", &folder, &error))?;
    let mut stamp = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis());
    loop {
        let path = folder.join(format!("{game}-{stamp}.{ending}"));
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => stamp += 1,
            Err(error) => return Err(Failure::file("write", &path, &error)),
        }
    }
}

fn append(path: &Path, text: &str) -> Done {
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| Failure::file("write", path, &error))
}

/// Replaces a file in one move, so that a kill leaves the old text or the new.
fn replace(path: &Path, text: &str) -> Done {
    let swap = |real: PathBuf| {
        let mut file = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
        file.write_all(text.as_bytes())?;
        file.as_file().set_permissions(fs::metadata(&real)?.permissions())?;
        file.persist(&real).map(drop).map_err(io::Error::from)
    };
    let has_text = fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
    if has_text && fs::canonicalize(path).and_then(swap).is_ok() {
        return Ok(());
    }
    fs::write(path, text).map_err(|error| Failure::file("write", path, &error))
}

fn index() -> Vec<(PathBuf, PathBuf)> {
    let text =
        data_folder().ok().and_then(|folder| fs::read_to_string(folder.join(INDEX)).ok()).unwrap_or_default();
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// Lets a bare `resume` find this record, and its log. The game is safe without it.
fn add_to_index(record: &Path, log: &Path) -> Option<()> {
    let (folder, entry) =
        (data_folder().ok()?, (fs::canonicalize(record).ok()?, fs::canonicalize(log).ok()?));
    let mut entries = index();
    entries.retain(|(known, _)| *known != entry.0);
    entries.push(entry);
    let recent = entries[entries.len().saturating_sub(MAX_INDEXED)..].iter();
    let lines: String = recent.filter_map(|entry| Some(serde_json::to_string(entry).ok()? + "\n")).collect();
    fs::create_dir_all(&folder).ok()?;
    replace(&folder.join(INDEX), &lines).ok()
}

pub fn read_record(path: &Path) -> Done<Record> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(2 * LOG_BYTES as u64).read_to_end(&mut bytes));
    read.map_err(|error| Failure::file("read", path, &error))?;
    Ok(Record::parse(&path.display().to_string(), &bytes)?)
}

/// The unfinished games among the most recent records, the latest first.
pub fn unfinished() -> impl Iterator<Item = (PathBuf, Record)> {
    let listed = data_folder().ok().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let in_folder = listed
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    let paths = in_folder.chain(index().into_iter().map(|(record, _)| record)).filter(|path| path.is_file());
    let mut dated: Vec<_> =
        paths.filter_map(|path| Some((fs::metadata(&path).ok()?.modified().ok()?, path))).collect();
    dated.sort_by(|one, other| other.cmp(one));
    let read = |(_, path): (_, PathBuf)| {
        Some((read_record(&path).ok().filter(|record| !record.is_finished())?, path))
    };
    dated.into_iter().take(MAX_INDEXED).filter_map(read).map(|(record, path)| (path, record))
}

impl Saved {
    /// Starts the files of a new game. Neither is touched unless both can be written.
    pub fn create(
        session: &Session,
        start: Start,
        record: Option<PathBuf>,
        log: Option<PathBuf>,
    ) -> Done<Self> {
        let is_named = record.is_some() || log.is_some();
        record.iter().chain(&log).try_for_each(|path| append(path, ""))?;
        let (record, log) = match (record, log) {
            (Some(record), Some(log)) => (record, log),
            (Some(record), None) => (record, new_file(&start.game, "log")?),
            (None, log) => new_file(&start.game, "jsonl")
                .map(|record| (record.clone(), log.unwrap_or_else(|| record.with_extension("log"))))?,
        };
        if record.is_file() && fs::canonicalize(&record).ok() == fs::canonicalize(&log).ok() {
            return Err(Failure::Usage("the log and the record must be two files".to_owned()));
        }
        if is_named && record.is_file() && read_record(&record).is_ok_and(|old| !old.is_finished()) {
            let kept = new_file("replaced", "jsonl").and_then(|kept| {
                fs::copy(&record, &kept).map(|_| kept).map_err(|error| Failure::file("copy", &record, &error))
            })?;
            output::aside(format!(
                "{} held an unfinished game, which is now in {}",
                record.display(),
                kept.display()
            ));
        }
        Self::write(session, start, record, log, is_named)
    }

    /// Takes over the files of a game that is being resumed.
    pub fn reopen(session: &Session, start: Start, record: PathBuf, log: Option<PathBuf>) -> Done<Self> {
        let real = fs::canonicalize(&record).map_err(|error| Failure::file("read", &record, &error))?;
        let indexed = index().into_iter().find(|(known, _)| *known == real).map(|(_, log)| log);
        let is_its_log = |path: &PathBuf| {
            path.is_file()
                && fs::read_to_string(path)
                    .is_ok_and(|text| text.lines().next() == start.heading().lines().next())
        };
        let beside = record.with_extension("log");
        let log = match log.or_else(|| indexed.into_iter().chain([beside.clone()]).find(is_its_log)) {
            Some(log) if fs::canonicalize(&log).is_ok_and(|log| log == real) => {
                return Err(Failure::Usage("the log and the record must be two files".to_owned()));
            }
            Some(log) => log,
            None => new_file(&start.game, "log")?,
        };
        let is_named = log != beside
            || data_folder().ok().and_then(|folder| fs::canonicalize(folder).ok()).as_deref()
                != real.parent();
        Self::write(session, start, record, log, is_named)
    }

    fn write(session: &Session, start: Start, record: PathBuf, log: PathBuf, is_named: bool) -> Done<Self> {
        let mut saved =
            Self { record, log, start, narrator: Narrator::default(), events_written: 0, record_bytes: 0 };
        saved.rewrite(session)?;
        if is_named {
            add_to_index(&saved.record, &saved.log);
        }
        Ok(saved)
    }

    /// Writes both files afresh, as after an undo.
    pub fn rewrite(&mut self, session: &Session) -> Done {
        (self.narrator, self.events_written) = (Narrator::new(&session.rules, None), 0);
        let (lines, text) = self.take_news(session);
        let lines = serde_json::to_string(&self.start).unwrap_or_default() + "\n" + &*lines;
        replace(&self.log, &(self.start.heading() + &*text))?;
        replace(&self.record, &lines)?;
        self.record_bytes = lines.len() as u64;
        Ok(())
    }

    /// Appends what has happened since the last call.
    pub fn update(&mut self, session: &Session) -> Done {
        if self.was_changed_elsewhere() {
            return Err(Failure::Usage(format!(
                "{} was changed by another program; go on with `cardwright resume`",
                self.record.display()
            )));
        }
        let (lines, text) = self.take_news(session);
        append(&self.record, &lines)?;
        self.record_bytes += lines.len() as u64;
        append(&self.log, &text)
    }

    pub fn was_changed_elsewhere(&self) -> bool {
        fs::metadata(&self.record).map_or(true, |file| file.is_file() && file.len() != self.record_bytes)
    }

    fn take_news(&mut self, session: &Session) -> (String, String) {
        let events = &session.events()[self.events_written..];
        self.events_written += events.len();
        (events.iter().map(|event| event.to_json() + "\n").collect(), self.narrator.text(events))
    }
}
