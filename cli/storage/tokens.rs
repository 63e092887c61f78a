//! The secrets that open the server, and its tables.

use std::fs;

use super::data_folder;
use super::draft::{self, Access};
use crate::text::decode;

const OWNERS_FILE: &str = "owner.token";

pub fn fresh_token() -> String {
    format!("{:032x}", rand::random::<u128>())
}

pub fn is_same_token(one: &str, other: &str) -> bool {
    // Hashes are compared in constant time.
    blake3::hash(one.as_bytes()) == blake3::hash(other.as_bytes())
}

/// It is kept, so that an open page goes on working after a restart. Where it cannot be, each run has its own.
pub fn owners_token() -> String {
    let (path, fresh) = (data_folder().map(|folder| folder.join(OWNERS_FILE)), fresh_token());
    let Ok(path) = path else { return fresh };
    let is_whole =
        |token: &String| token.len() == fresh.len() && token.bytes().all(|byte| byte.is_ascii_hexdigit());
    fs::read(&path).ok().and_then(|bytes| decode(OWNERS_FILE, &bytes).ok()).filter(is_whole).unwrap_or_else(
        || {
            let _best_effort = draft::write(&path, fresh.as_bytes(), Access::OwnerOnly);
            fresh
        },
    )
}
