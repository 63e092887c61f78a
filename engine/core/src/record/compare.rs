//! Compares a stored event with the one that a replay gave.
//!
//! The stored event must have every field that the replayed one has. It may have more, which a later version wrote.
//! That does not go for the tables whose keys are the game's own names, such as a card's `params`: a key more there is
//! a different game.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

/// The fields that hold such tables.
const TABLES_OF_NAMES: [&str; 4] = ["params", "values", "zones", "scores"];
const MAX_UNKNOWN_FIELDS: usize = 10;

/// Whether the two lines agree. Stored fields that this version does not write are added to `unknown`.
pub fn agrees(stored: &[u8], replayed: &str, unknown: &mut BTreeSet<String>) -> bool {
    // Taking a line apart costs memory, which a line far longer than it should be is not worth.
    let is_in_proportion = stored.len() <= 4 * replayed.len() + (1 << 20);
    stored == replayed.as_bytes()
        || is_in_proportion
            && str::from_utf8(stored).is_ok_and(|stored| same(stored, replayed, false, unknown))
}

fn both<'a, T: Deserialize<'a>>(stored: &'a str, replayed: &'a str) -> Option<(T, T)> {
    let replayed = serde_json::from_str(replayed).ok()?;
    Some((serde_json::from_str(stored).ok()?, replayed))
}

/// It takes JSON apart one level at a time, and only where the texts differ.
fn same(stored: &str, replayed: &str, has_names: bool, unknown: &mut BTreeSet<String>) -> bool {
    if stored == replayed {
        return true;
    }
    if let Some((stored, replayed)) = both::<Vec<&RawValue>>(stored, replayed) {
        return stored.len() == replayed.len()
            && stored.iter().zip(replayed).all(|(one, other)| same(one.get(), other.get(), false, unknown));
    }
    let Some((stored, replayed)) = both::<BTreeMap<String, &RawValue>>(stored, replayed) else {
        return both::<Json>(stored, replayed).is_some_and(|(stored, replayed)| stored == replayed);
    };
    if has_names && stored.len() != replayed.len() || !replayed.keys().all(|key| stored.contains_key(key)) {
        return false;
    }
    for (key, value) in stored {
        let holds_names = !has_names && TABLES_OF_NAMES.contains(&key.as_str());
        match replayed.get(&key) {
            // Version 0.2.0 wrote no name for a zone that was a target.
            Some(_) if key == "target" && !has_names && value.get() == "null" => {}
            Some(other) if !same(value.get(), other.get(), holds_names, unknown) => return false,
            None if unknown.len() < MAX_UNKNOWN_FIELDS => _ = unknown.insert(key),
            _ => {}
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPLAYED: &str = r#"{"event":"play","seat":"é","card":{"id":1,"params":{"n":2,"values":3}}}"#;

    fn verdict(stored: &str) -> (bool, Vec<String>) {
        let mut unknown = BTreeSet::new();
        (agrees(stored.as_bytes(), REPLAYED, &mut unknown), Vec::from_iter(unknown))
    }

    #[test]
    fn spelling_and_fields_that_a_later_version_wrote_are_no_difference() {
        let respelt =
            r#"{ "card": {"params": {"values": 3, "n": 2}, "id": 1}, "seat": "\u00e9", "event": "play" }"#;
        assert_eq!(verdict(respelt), (true, vec![]));
        assert_eq!(
            verdict(&REPLAYED.replace("\"id\"", "\"face\":1,\"id\"")),
            (true, vec!["face".to_owned()])
        );
    }

    #[test]
    fn another_value_or_name_and_a_missing_field_are_each_one() {
        for (old, new) in [
            ("play", "move"),
            (":1", ":\"1\""),
            (":2", ":[2]"),
            ("\"n\":2,", ""),
            (":3", ":3,\"m\":4"),
            ("\"id\":1,", ""),
        ] {
            assert!(!verdict(&REPLAYED.replace(old, new)).0, "{old} to {new}");
        }
    }
}
