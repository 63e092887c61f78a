//! The current folder's pack as it was at a git revision.

use std::process::Command;

use cardwright_engine::Pack;

use crate::failure::{Done, Failure};

fn git(args: &[&str]) -> Done<Vec<u8>> {
    let output = Command::new("git")
        .args(args)
        .output()
        .map_err(|error| Failure::Usage(format!("cannot run git: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(Failure::Usage(format!(
        "git cannot read that revision here: {}",
        complaint.trim().trim_start_matches("fatal: ")
    )))
}

pub fn pack_at(revision: &str) -> Done<Pack> {
    if revision.starts_with('-') {
        return Err(Failure::Usage(format!("`{revision}` is not a git revision")));
    }
    // Each entry is "mode type id\tpath", with the path relative to the current folder.
    let listing = git(&["ls-tree", "-r", "-z", revision, "--", "content", "scripts"])?;
    let mut files = Vec::new();
    for entry in String::from_utf8_lossy(&listing).split('\0') {
        let Some((header, path)) = entry.split_once('\t') else { continue };
        if let [_, "blob", id] = header.split(' ').collect::<Vec<_>>()[..]
            && [".toml", ".rhai", ".svg"].iter().any(|ending| path.ends_with(ending))
            && !path.contains("/tests/")
        {
            files.push((path.to_owned(), git(&["cat-file", "blob", id])?));
        }
    }
    Ok(Pack::from_files(revision, files))
}
