//! The secret that opens the server to its owner.

use std::fs;

use cardwright_core::base::encoding::decode;

use super::draft::{self, Access};
use super::folder::data_folder;
use super::metadata::fresh_token;

const OWNERS_FILE: &str = "owner.token";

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
