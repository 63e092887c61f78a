//! Today's content, loaded again once a file of it has changed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cardwright_engine::{Error, Options, Pack, Rules};

use super::messages::{Card, Fault, Game, Listing};
use crate::watch::Watch;

const MAX_CARDS_SHOWN: usize = 200;
const MAX_FAULTS_SHOWN: usize = 20;

pub struct Catalogue {
    pub packs: Vec<Pack>,
    watch: Watch,
    /// Every game, and what came of loading it if it has been asked for.
    games: BTreeMap<String, Option<Result<Rules, Error>>>,
}

pub fn faults_of(loaded: &Result<Rules, Error>) -> Vec<Fault> {
    let all = match loaded {
        Ok(rules) => rules.warnings(),
        Err(Error::Content(faults)) => faults,
        Err(_) => &[],
    };
    all.iter().take(MAX_FAULTS_SHOWN).map(|fault| Fault { diagnostic: fault.clone() }).collect()
}

impl Catalogue {
    /// `folders` are those of the packs that are on disk.
    pub fn new(packs: Vec<Pack>, folders: Vec<PathBuf>) -> Self {
        Self { packs, watch: Watch::new(folders), games: BTreeMap::new() }
    }

    fn refresh(&mut self) {
        if self.watch.take_change() {
            self.games = Rules::games(&self.packs).into_iter().map(|game| (game, None)).collect();
        }
    }

    pub fn load(&mut self, game: &str) -> Result<Rules, Error> {
        self.refresh();
        let load = || Rules::load(&self.packs, game, &Options::default());
        self.games.get_mut(game).map_or_else(load, |loaded| loaded.get_or_insert_with(load).clone())
    }

    pub fn games(&mut self) -> Vec<Listing> {
        self.refresh();
        let ids: Vec<String> = self.games.keys().cloned().collect();
        let listing = |id: String| {
            let loaded = self.load(&id);
            let rules = loaded.as_ref().ok();
            let version = rules.map(|rules| rules.fingerprint().to_owned());
            Listing {
                id,
                version,
                faults: faults_of(&loaded),
                game: rules.map(|rules| Game::of(rules.info())),
            }
        };
        ids.into_iter().map(listing).collect()
    }

    pub fn cards(&mut self, game: &str) -> Result<Vec<Card>, Error> {
        let rules = self.load(game)?;
        Ok(rules.samples(MAX_CARDS_SHOWN).iter().map(|card| Card::of(&rules, card)).collect())
    }
}
