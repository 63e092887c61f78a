//! Card types from a spreadsheet.
//!
//! Each row becomes the tree that a card's TOML would have given, with every value placed at its cell. So the two
//! mean the same by construction, and one reader checks both.

mod doubts;
mod grid;
mod header;
mod row;
pub mod xlsx;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use grid::{Row, column_letters};
use header::Column;
pub use header::Renames;

use super::card_source::{CardSource, Defaults};
use super::definition::Definition;
use crate::base::diagnostic::{Diagnostic, Source};
use crate::base::limits;
use crate::base::wording::grouped;

/// The header is among so many rows, below any titles.
const TOP_ROWS: usize = 20;

pub struct Sheet {
    columns: Vec<Column>,
    rows: Vec<Row>,
    /// How many cells the file gives the header, empty ones too.
    width: usize,
}

fn size_limits() -> String {
    let (rows, mebibytes) = (grouped(limits::SHEET_ROWS as u64), limits::SHEET_BYTES >> 20);
    format!("{rows} rows, {} columns or {mebibytes} MiB", limits::SHEET_COLUMNS)
}

impl Sheet {
    /// `None` if it has no header to go by.
    pub fn read(
        source: &Arc<Source>,
        renames: &Renames,
        defaults: &Defaults,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        // Files are often named for one delimiter and saved with another, so the best header decides.
        let header_with = |delimiter: u8| {
            let top = grid::read(source, delimiter, TOP_ROWS).0;
            let best =
                top.iter().enumerate().map(|(index, row)| (renames.likeness(row), Reverse(index))).max();
            (best, delimiter)
        };
        let (best, delimiter) =
            [b'\t', b';', b','].map(header_with).into_iter().max_by_key(|(best, _)| *best)?;
        let (_, Reverse(index)) =
            best.filter(|((names_cards, _), _)| *names_cards || defaults.label().is_some())?;
        let (mut rows, fault) = grid::read(source, delimiter, usize::MAX);
        faults.extend(fault);
        let (mut body, header) = (rows.split_off(index + 1), rows.pop()?);
        // Some lists repeat the header above each section.
        body.retain(|row| {
            !row.cells.iter().map(|cell| &cell.text).eq(header.cells.iter().map(|cell| &cell.text))
        });
        Some(Self { columns: renames.columns(&header, &body, faults), rows: body, width: header.width })
    }

    /// The names of its params.
    pub fn params(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.name.as_deref()).filter(|name| !header::is_key(name))
    }

    pub fn has_header(&self, folded: &str) -> bool {
        self.columns.iter().any(|column| header::folded(&column.header.text) == folded)
    }

    /// `fields` has the names that a text may have in braces.
    pub fn card_sources(
        &self,
        path: &str,
        game: &Definition,
        defaults: &Defaults,
        fields: &BTreeSet<String>,
    ) -> Vec<CardSource> {
        self.rows.iter().map(|row| row::card_source(self, row, path, game, defaults, fields)).collect()
    }

    fn cell_name(&self, row: &Row, column: usize) -> String {
        let header =
            self.columns.get(column).map(|column| format!(" ({})", column.header.text)).unwrap_or_default();
        format!("row {}, column {}{header}", row.number, column_letters(column))
    }
}
