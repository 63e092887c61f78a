//! Adding files to a pack, under names that work on every system and over none that is there.

use std::path::{Path, PathBuf};

use cardwright_core::content::names::{as_id, is_id};

use crate::failure::{Done, Failure};
use crate::{editor, storage};

/// Each by its path in the pack.
pub type Files = Vec<(String, Vec<u8>)>;

pub fn require_id(id: &str, what: &str) -> Done {
    let reason = match id.as_bytes() {
        _ if !is_id(id) => format!("ids are lower case, with digits, `-` and `_`; try `{}`", as_id(id)),
        long if long.len() > 100 => "an id has at most 100 letters".to_owned(),
        b"con"
        | b"prn"
        | b"aux"
        | b"nul"
        | [b'c', b'o', b'm', b'0'..=b'9']
        | [b'l', b'p', b't', b'0'..=b'9'] => {
            format!("Windows reserves that name, and could not open its files; try `my_{id}`")
        }
        _ => return Ok(()),
    };
    Err(Failure::Usage(format!("`{id}` cannot name {what}: {reason}")))
}

/// Writes every file, or none if one is already there. Gives their paths.
pub fn write_new(pack: &Path, files: &Files) -> Done<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = files.iter().map(|(path, _)| pack.join(path)).collect();
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::Usage(format!("{} already exists, so nothing was written", path.display())));
    }
    paths.iter().try_for_each(|path| storage::require_in_pack(pack, path))?;
    editor::equip(pack)?;
    for (place, (path, contents)) in paths.iter().zip(files) {
        storage::save(place, editor::with_schema(path, contents))?;
    }
    Ok(paths)
}
