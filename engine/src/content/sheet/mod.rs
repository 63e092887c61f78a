//! Card types from a spreadsheet.
//!
//! Each row becomes the tree that a card's TOML would have given, with every value placed at its cell. So the two
//! mean the same by construction, and one reader checks both.

mod grid;
mod header;
mod row;
pub mod xlsx;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grid::{Row, column_letters};
use header::Column;
pub use header::Renames;

use super::card_source::{CardSource, Defaults};
use super::definition::Definition;
use super::node::Data;
use crate::base::diagnostic::{Diagnostic, Place, Source};
use crate::base::limits;
use crate::base::wording::grouped;

/// The header is among so many rows, below any titles.
const TOP_ROWS: usize = 20;

pub struct Sheet {
    columns: Vec<Column>,
    rows: Vec<Row>,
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
        Some(Self { columns: renames.columns(&header, &body, faults), rows: body })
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

    /// A warning for each column of numbers with a few texts among them, such as a cost of `X`.
    pub fn lone_texts(&self) -> Vec<Diagnostic> {
        let mut texts = BTreeMap::<usize, (usize, Vec<(&Row, &Place, &str)>)>::new();
        for row in &self.rows {
            for (index, (cell, column)) in row.cells.iter().zip(&self.columns).enumerate() {
                if !cell.text.is_empty() && column.name.as_deref().is_some_and(|name| !header::is_key(name)) {
                    let (numbers, others) = texts.entry(index).or_default();
                    match row::scalar(&cell.text) {
                        Data::Int(_) => *numbers += 1,
                        _ => others.push((row, &cell.place, &cell.text)),
                    }
                }
            }
        }
        let lone = texts
            .into_iter()
            .filter(|(_, (numbers, others))| *numbers >= 2 && others.len() <= (numbers / 4).max(1));
        let warn = |(index, (_, others)): (usize, (usize, Vec<(&Row, &Place, &str)>))| {
            let &(row, place, text) = others.first()?;
            let fault = place
                .warning(format!("`{text}` is read as a text, and most of this column is whole numbers"));
            let more = if others.len() > 1 {
                format!("; the column has {} such cells", others.len())
            } else {
                String::new()
            };
            let mend = "write a whole number, or have the scripts test for it with `type_of`";
            Some(fault.hint(mend).note(self.cell_name(row, index) + &*more))
        };
        lone.filter_map(warn).collect()
    }
}
