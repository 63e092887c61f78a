//! Which names content may use.
//!
//! These lists are frozen: a built-in added later must give way to content that already has its name.

use crate::base::diagnostic::{Diagnostic, Place};

pub const CARD_PROPERTIES: &[&str] = &["type", "label", "tags", "params", "zone", "owner"];
pub const SEAT_PROPERTIES: &[&str] = &["name", "index", "next", "previous", "others", "opponent"];
pub const GAME_PROPERTIES: &[&str] = &["turn", "seat"];
pub const ZONE_PROPERTIES: &[&str] = &["len", "is_empty", "name", "owner"];
pub const EVENT_PROPERTIES: &[&str] = &["card", "seat", "from", "to", "source", "cancelled", "target"];

const KEYWORDS: &str = "as async await break call case catch const continue curry debug default do else eval export \
    false fn for global go goto if import in is is_def_fn is_def_var is_shared let loop match module new nil null \
    package print private protected public return shared spawn static super switch sync this thread throw true try \
    type_of until use var void while with yield";

const ENGINE_FUNCTIONS: &str = "cards first last seats game option types current sum highest lowest playable groups \
    has_group fill generate create transform reset destroy move deal shuffle play resolve emit cancel set_next_seat \
    reveal note track choose choose_many choose_group random";

const LIBRARY_FUNCTIONS: &str = "abs all contains filter find index_of insert is_empty keys len map max min pop push \
    range reduce remove reverse some sort to_string values";

/// Whether `name` is among words with spaces between them.
pub fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub fn is_keyword(name: &str) -> bool {
    lists(KEYWORDS, name)
}

pub fn is_id(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

/// The id closest to `name`.
pub fn as_id(name: &str) -> String {
    let words = deunicode::deunicode(name).to_lowercase();
    let words = words.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    Some(words.collect::<Vec<_>>().join("_"))
        .filter(|id| !id.is_empty())
        .unwrap_or_else(|| "my_name".to_owned())
}

/// What is wrong with `name` as the id of a `what`, if anything.
pub fn id_fault(name: &str, what: &str, place: &Place) -> Option<Diagnostic> {
    (!is_id(name)).then(|| {
        let message = format!("`{name}` cannot name {what}: ids are lower case, with digits, `-` and `_`");
        place.error(message).hint(format!("try `{}`", as_id(name)))
    })
}

fn keyword_fault(name: &str, what: &str, place: &Place) -> Option<Diagnostic> {
    let message = || format!("`{name}` cannot name {what}: Rhai reserves that word");
    is_keyword(name).then(|| place.error(message()).hint("choose another name"))
}

/// The same for a param or a value, which must not hide one of `properties`.
pub fn field_fault(name: &str, what: &str, properties: &[&str], place: &Place) -> Option<Diagnostic> {
    let message = || format!("`{name}` cannot name {what}: it would hide the built-in property `.{name}`");
    id_fault(name, what, place)
        .or_else(|| keyword_fault(name, what, place))
        .or_else(|| properties.contains(&name).then(|| place.error(message()).hint("choose another name")))
}

/// The same for a zone or a helper, which scripts call.
pub fn function_fault(name: &str, what: &str, place: &Place) -> Option<Diagnostic> {
    let message = || format!("`{name}` cannot name {what}: it would hide the built-in function `{name}`");
    let is_taken = lists(ENGINE_FUNCTIONS, name) || lists(LIBRARY_FUNCTIONS, name);
    keyword_fault(name, what, place)
        .or_else(|| is_taken.then(|| place.error(message()).hint("choose another name")))
}
