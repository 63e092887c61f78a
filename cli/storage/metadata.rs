//! The file beside a record in which a table keeps its own data.

use std::fs;
use std::path::{Path, PathBuf};

use cardwright_table::{Host, Metadata};

use super::draft::{self, Access};
use crate::failure::Failure;

pub const ENDING: &str = "table";

pub fn fresh_token() -> String {
    format!("{:032x}", rand::random::<u128>())
}

pub struct TableFile(PathBuf);

impl TableFile {
    pub fn beside(record: &Path) -> Self {
        Self(record.with_extension(ENDING))
    }

    pub fn read(&self) -> Metadata {
        serde_json::from_slice(&fs::read(&self.0).unwrap_or_default()).unwrap_or_default()
    }
}

impl Host for TableFile {
    /// It appears whole or not at all, and only its user can read it.
    fn save(&mut self, metadata: &Metadata) -> Result<(), String> {
        let write = || draft::write(&self.0, &serde_json::to_vec(metadata)?, Access::OwnerOnly);
        write().map_err(|error| Failure::file("write", &self.0, &error).to_string())
    }

    fn fresh_token(&mut self) -> String {
        fresh_token()
    }
}
