//! Card types from a spreadsheet.
//!
//! Each row becomes the tree that a card's TOML would have given, with every value placed at its cell. So the two
//! mean the same by construction, and one reader checks both.

mod doubts;
mod grid;
mod header;
mod number;
mod row;
pub mod tabs;
mod totals;
mod value;
pub mod xlsx;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use grid::{Row, column_letters};
pub use header::Renames;
use header::{Column, Naming};
use value::Notation;

use super::card_source::{CardSource, Defaults};
use super::definition::Definition;
use crate::base::diagnostic::{Cause, Diagnostic, Source};
use crate::base::limits;
use crate::base::wording::grouped;

/// The header is among so many rows, below any titles.
const TOP_ROWS: usize = 20;

pub struct Sheet {
    columns: Vec<Column>,
    rows: Vec<Row>,
    /// How many cells the file gives the header, empty ones too.
    width: usize,
    delimiter: u8,
    /// For each column.
    notations: Vec<Notation>,
    /// What only `check` says of it.
    pub lints: Vec<Diagnostic>,
}

fn size_limits() -> String {
    let (rows, mebibytes) = (grouped(limits::SHEET_ROWS as u64), limits::SHEET_BYTES >> 20);
    format!("{rows} rows, {} columns or {mebibytes} MiB", limits::SHEET_COLUMNS)
}

/// The delimiter, the row that is most like a header, and the fault that ended the search early, if one did.
/// Files are often named for one delimiter and saved with another, so the best header decides.
fn find_header(source: &Arc<Source>, renames: &Renames) -> (u8, Option<(Naming, Row)>, Option<Diagnostic>) {
    let (mut best, mut stopped) = (None, None);
    for delimiter in [b'\t', b';', b','] {
        let (top, fault) = grid::read(source, delimiter, TOP_ROWS);
        // With the wrong delimiter, any quoted cell looks as if it were never closed.
        stopped = stopped.or(fault.filter(|fault| fault.0.cause == Cause::Limit));
        for row in top {
            let rank = (renames.likeness(&row), Reverse(row.number));
            if best.as_ref().is_none_or(|(best, _, _)| rank >= *best) {
                best = Some((rank, delimiter, row));
            }
        }
    }
    match best {
        Some((((naming, _), _), delimiter, row)) => (delimiter, Some((naming, row)), stopped),
        None => (b',', None, stopped),
    }
}

impl Sheet {
    /// `None` if it has no header to go by.
    pub fn read(
        source: &Arc<Source>,
        renames: &Renames,
        defaults: &Defaults,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (delimiter, header) = match find_header(source, renames) {
            (delimiter, Some((naming, header)), _) if naming > Naming::None => (delimiter, header),
            (_, _, Some(fault)) => {
                faults.push(fault);
                return None;
            }
            (delimiter, found, None) => (delimiter, found.filter(|_| defaults.label().is_some())?.1),
        };
        let (mut body, fault) = grid::read(source, delimiter, usize::MAX);
        faults.extend(fault);
        // Some lists repeat the header above each section.
        body.retain(|row| row.number > header.number && !row.filled().eq(header.filled()));
        let (columns, width) = (renames.columns(&header, &body, defaults, faults), header.width);
        let mut sheet =
            Self { columns, rows: body, width, delimiter, notations: Vec::new(), lints: Vec::new() };
        sheet.drop_filler();
        sheet.lints = sheet.drop_totals(faults);
        sheet.notations =
            (0..sheet.columns.len()).map(|column| Notation::of(&sheet.rows, column, delimiter)).collect();
        Some(sheet)
    }

    fn column_of(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name.as_deref() == Some(name))
    }

    fn name_column(&self) -> Option<usize> {
        self.column_of("label").or(self.column_of("id"))
    }

    /// What its columns mean, empty ones too.
    pub fn meanings(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.meaning.as_deref())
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
