//! Today's content, read again whenever it is asked for and loaded again whenever it has changed.

use std::collections::HashMap;
use std::rc::Rc;

use cardwright_engine::internal::{self, Bundle, Ruleset, Settings};
use cardwright_engine::{Card, Diagnostic, Error, Pack};
use serde_json::{Value as Json, json};

use crate::art::svg;
use crate::workspace::describe_game;

const MAX_CARDS_SHOWN: usize = 200;

/// A game's fingerprint, and what was wrong with its files.
type Read = (String, Vec<Diagnostic>);

pub struct Catalogue {
    pub packs: Vec<Pack>,
    /// For each game, what was last read and what came of loading it.
    loaded: HashMap<String, (Read, Result<Rc<Ruleset>, Error>)>,
}

pub fn card_json(rules: &Ruleset, card: &Card) -> Json {
    let face = rules.definition.appearance(card);
    let details = face
        .stats
        .iter()
        .chain([&face.about])
        .filter(|text| !text.is_empty())
        .cloned()
        .collect::<Vec<_>>()
        .join(". ");
    json!({ "id": card.id, "label": card.label, "details": details, "svg": svg::card(&face, &card.label) })
}

pub fn faults_of(loaded: &Result<Rc<Ruleset>, Error>) -> &[Diagnostic] {
    let all = match loaded {
        Ok(rules) => rules.warnings.as_slice(),
        Err(Error::Content(faults)) => faults,
        Err(_) => &[],
    };
    &all[..all.len().min(20)]
}

impl Catalogue {
    pub fn new(packs: Vec<Pack>) -> Self {
        Self { packs, loaded: HashMap::new() }
    }

    pub fn load(&mut self, game: &str) -> Result<Rc<Ruleset>, Error> {
        let bundle = Bundle::gather(&self.packs, game)?;
        let read = (bundle.fingerprint(), bundle.faults.clone());
        if self.loaded.get(game).is_none_or(|(before, _)| *before != read) {
            self.loaded
                .insert(game.to_owned(), (read, Ruleset::load(bundle, Settings::default()).map(Rc::new)));
        }
        self.loaded[game].1.clone()
    }

    pub fn games(&mut self) -> Json {
        let games = internal::games(&self.packs);
        let describe = |game: String| {
            let loaded = self.load(&game);
            let version = loaded.as_ref().ok().map(|rules| rules.bundle.fingerprint());
            json!({ "id": game, "version": version, "faults": faults_of(&loaded), "game": loaded.as_ref().ok().map(|rules| describe_game(rules)) })
        };
        Json::Array(games.into_iter().map(describe).collect())
    }

    pub fn cards(&mut self, game: &str) -> Result<Json, Error> {
        let rules = self.load(game)?;
        Ok(Json::Array(rules.samples().take(MAX_CARDS_SHOWN).map(|card| card_json(&rules, &card)).collect()))
    }
}
