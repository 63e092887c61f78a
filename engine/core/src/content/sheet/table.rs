//! One sheet: its header, and the rows below it.

use super::{grid, header};
use std::cmp::Reverse;
use std::sync::Arc;

use super::grid::{Row, column_letters};
use super::header::{Column, Naming, Renames};
use super::value::Notation;
use crate::base::diagnostic::{Cause, Diagnostic, Source};
use crate::content::defaults::Defaults;

/// The header is among so many rows, below any titles.
const TOP_ROWS: usize = 20;

pub struct Sheet {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Row>,
    /// How many cells the file gives the header, empty ones too.
    pub(super) width: usize,
    pub(super) delimiter: u8,
    /// For each column.
    pub(super) notations: Vec<Notation>,
    /// What only `check` says of it.
    pub lints: Vec<Diagnostic>,
}

/// The delimiter, the row that is most like a header, and the error that ended the search early, if one did.
/// Files are often named for one delimiter and saved with another, so the best header decides.
pub(super) fn find_header(
    source: &Arc<Source>,
    renames: &Renames,
) -> (u8, Option<(Naming, Row)>, Option<Diagnostic>) {
    let (mut best, mut stopped) = (None, None);
    for delimiter in [b'\t', b';', b','] {
        let (top, error) = grid::read(source, delimiter, TOP_ROWS);
        // With the wrong delimiter, any quoted cell looks as if it were never closed.
        stopped = stopped.or(error.filter(|error| error.0.cause == Cause::Limit));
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
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (delimiter, header) = match find_header(source, renames) {
            (delimiter, Some((naming, header)), _) if naming > Naming::None => (delimiter, header),
            (_, _, Some(error)) => {
                diagnostics.push(error);
                return None;
            }
            (delimiter, found, None) => (delimiter, found.filter(|_| defaults.label().is_some())?.1),
        };
        let (mut body, error) = grid::read(source, delimiter, usize::MAX);
        diagnostics.extend(error);
        // Some lists repeat the header above each section.
        body.retain(|row| row.number > header.number && !row.filled().eq(header.filled()));
        let (columns, width) = (renames.columns(&header, &body, defaults, diagnostics), header.width);
        let mut sheet =
            Self { columns, rows: body, width, delimiter, notations: Vec::new(), lints: Vec::new() };
        sheet.drop_filler();
        sheet.lints = sheet.drop_totals(diagnostics);
        sheet.notations =
            (0..sheet.columns.len()).map(|column| Notation::of(&sheet.rows, column, delimiter)).collect();
        Some(sheet)
    }

    pub(super) fn column_of(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name.as_deref() == Some(name))
    }

    pub(super) fn name_column(&self) -> Option<usize> {
        self.column_of("label").or(self.column_of("id"))
    }

    /// What its columns mean, empty ones too.
    pub fn meanings(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.meaning.as_deref())
    }

    /// The names of its params.
    pub fn params(&self) -> impl Iterator<Item = &str> {
        let named =
            self.columns.iter().filter(|column| !column.is_hook).filter_map(|column| column.name.as_deref());
        named.filter(|name| !header::is_key(name))
    }

    pub fn has_header(&self, folded: &str) -> bool {
        self.columns.iter().any(|column| header::folded(&column.header.text) == folded)
    }

    pub(super) fn cell_name(&self, row: &Row, column: usize) -> String {
        let header =
            self.columns.get(column).map(|column| format!(" ({})", column.header.text)).unwrap_or_default();
        format!("row {}, column {}{header}", row.number, column_letters(column))
    }
}
