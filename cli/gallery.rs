//! Gives a game's bitmaps addresses, so that a page fetches each once and not with every screen.
//!
//! An address cannot be guessed, so only somebody who has been shown a card can fetch its art.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use cardwright_core::content::asset::Asset;
use cardwright_core::content::bundle::Bundle;
use cardwright_engine::Pack;
use cardwright_render::picture;
use cardwright_table::messages::Gallery;

static SECRET: LazyLock<[u8; 32]> = LazyLock::new(rand::random);
static BY_KEY: Mutex<BTreeMap<String, Asset>> = Mutex::new(BTreeMap::new());

/// From today's packs, since a record has no bitmaps.
pub fn of(packs: &[Pack], game: &str) -> Gallery {
    let Ok(bundle) = Bundle::gather(packs, game) else { return Gallery::new() };
    let hung = bundle.pictures().0.into_iter().map(|(id, asset)| {
        // A picture that is saved anew gets a new address, since browsers keep the old.
        let saved_at = asset.location().and_then(|path| path.metadata().ok()?.modified().ok());
        let key = blake3::keyed_hash(&SECRET, format!("{} {saved_at:?}", asset.name()).as_bytes()).to_hex();
        BY_KEY.lock().unwrap_or_else(PoisonError::into_inner).insert(key.to_string(), asset.clone());
        (id, format!("/art/{key}"))
    });
    hung.collect()
}

/// A picture's media type and bytes, if it is within the limits.
pub fn fetch(key: &str) -> Option<(&'static str, Vec<u8>)> {
    let asset = BY_KEY.lock().unwrap_or_else(PoisonError::into_inner).get(key).cloned()?;
    let bytes = asset.bytes(picture::MAX_BYTES).ok()?;
    let (_, format) = picture::open_bitmap(&bytes).ok()?;
    Some((format.to_mime_type(), bytes))
}
