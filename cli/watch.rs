//! Notices when a file of some pack may have changed, so that nothing is read until one has.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::WalkDir;

/// From `content/` down to a card's file.
const DEPTH: usize = 3;

pub struct Watch {
    packs: Vec<PathBuf>,
    has_changed: Arc<AtomicBool>,
    /// `None` at first, and where the system will not watch. Everything then counts as changed.
    watcher: Option<RecommendedWatcher>,
}

impl Watch {
    pub fn new(packs: Vec<PathBuf>) -> Self {
        Self { packs, has_changed: Arc::default(), watcher: None }
    }

    /// Whether anything may have changed since the last call. Read the files after this, so that none is missed.
    pub fn take_change(&mut self) -> bool {
        let has_changed = self.has_changed.swap(false, SeqCst) || self.watcher.is_none();
        if has_changed {
            // The change may have been a new folder or link.
            self.watcher = self.start().ok();
        }
        has_changed
    }

    fn start(&self) -> notify::Result<RecommendedWatcher> {
        let has_changed = self.has_changed.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            has_changed.fetch_or(!event.is_ok_and(|event| event.kind.is_access()), SeqCst);
        })?;
        for pack in &self.packs {
            watcher.watch(pack, RecursiveMode::NonRecursive)?;
            let walks = ["content", "scripts"]
                .map(|root| WalkDir::new(pack.join(root)).follow_links(true).max_depth(DEPTH));
            for entry in walks.into_iter().flatten().flatten() {
                if entry.file_type().is_dir() {
                    watcher.watch(entry.path(), RecursiveMode::NonRecursive)?;
                } else if entry.path_is_symlink() {
                    // Editors save by replacing a file, which only its real folder is told of.
                    let real = entry.path().canonicalize()?;
                    watcher.watch(real.parent().unwrap_or(&real), RecursiveMode::NonRecursive)?;
                }
            }
        }
        Ok(watcher)
    }
}
