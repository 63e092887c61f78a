//! A sheet's text as rows of cells, each of which knows its place.

use std::sync::Arc;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::base::diagnostic::{Cause, Diagnostic, Place, Source};
use crate::base::limits;
use crate::base::wording::grouped;

#[derive(Clone)]
pub struct Cell {
    /// Without outer spaces.
    pub text: String,
    pub place: Place,
}

/// A row that is not empty, without its empty cells at the end.
pub struct Row {
    /// As a spreadsheet numbers it. A line break in a cell makes it less than the line.
    pub number: usize,
    pub cells: Vec<Cell>,
    /// How many cells the file gives it, empty ones too.
    pub width: usize,
    /// Where it ends in the file.
    pub end: usize,
}

impl Row {
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// Each cell that is not empty, with its column.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| cell.text.as_str()).enumerate().filter(|(_, text)| !text.is_empty())
    }
}

/// "A", "Z", "AA".
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}

/// The first `count` rows, and the error at which reading stopped, if it did.
pub fn read(source: &Arc<Source>, delimiter: u8, count: usize) -> (Vec<Row>, Option<Diagnostic>) {
    let (text, mut reader) = (source.text.as_bytes(), ReaderBuilder::new().delimiter(delimiter).build());
    let (mut rows, mut row, mut buffer) =
        (Vec::new(), Row { number: 1, cells: Vec::new(), width: 0, end: 0 }, vec![0; text.len() + 1]);
    let (mut at, mut start, mut filled, mut column) = (0, 0, 0, 0);
    while rows.len() < count {
        let (result, read, written) = reader.read_field(&text[at..], &mut buffer[filled..]);
        (at, filled) = (at + read, filled + written);
        let ends_row = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => break,
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
        };
        // The reader passes over empty lines, which are rows too.
        let empty_lines =
            if column == 0 { text[start..at].iter().take_while(|&&byte| byte == b'\n').count() } else { 0 };
        row.number += empty_lines;
        let place = Place::new(source, start + empty_lines..at - read.min(1));
        let raw = &text[place.span.clone()];
        let raw = std::str::from_utf8(raw).unwrap_or_default().trim_end();
        // The reader takes any quote to close a cell, and would so swallow the rows up to the next one.
        let is_misquoted = raw.strip_prefix('"').is_some_and(|open| {
            open.strip_suffix('"').is_none_or(|inside| inside.replace("\"\"", "").contains('"'))
        });
        if is_misquoted && (raw.contains('\n') || raw.as_bytes().contains(&delimiter)) {
            let error = place.error("the quote that opens this cell is never closed");
            let error = error.hint("end the cell with \", and write a quote inside it as \"\"");
            return (
                rows,
                Some(error.note(format!("row {}, column {}", row.number, column_letters(column)))),
            );
        }
        // Such a cell as `"Lucky" Jim` means its quotes.
        let unquoted = if is_misquoted { raw.into() } else { String::from_utf8_lossy(&buffer[..filled]) };
        row.end = place.span.end;
        let cell = Cell { text: unquoted.trim().to_owned(), place };
        // Checkboxes may be filled down to the very end of the sheet.
        let is_filler = row.number > limits::SHEET_ROWS && super::flag::flag(&cell.text) == Some(false);
        if !cell.text.is_empty() && !is_filler {
            if row.number > limits::SHEET_ROWS || column >= limits::SHEET_COLUMNS {
                let error = cell
                    .place
                    .error(format!("this sheet has more than the limit of {}", size_limits()))
                    .because(Cause::Limit);
                return (
                    rows,
                    Some(error.note(format!("row {}, column {}", row.number, column_letters(column)))),
                );
            }
            row.cells.resize(column, Cell { text: String::new(), place: cell.place.clone() });
            row.cells.push(cell);
        }
        row.width = column + 1;
        (start, filled, column) = (at, 0, if ends_row { 0 } else { column + 1 });
        if ends_row {
            let next = Row { number: row.number + 1, cells: Vec::new(), width: 0, end: 0 };
            rows.extend(Some(std::mem::replace(&mut row, next)).filter(|row| !row.cells.is_empty()));
        }
    }
    (rows, None)
}

pub(super) fn size_limits() -> String {
    let (rows, mebibytes) = (grouped(limits::SHEET_ROWS as u64), limits::SHEET_BYTES >> 20);
    format!("{rows} rows, {} columns or {mebibytes} MiB", limits::SHEET_COLUMNS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_knows_its_row_and_its_text_in_the_file() {
        let source = Source::new("sheet", "a,\"b\n\"\"c\"\"\",,\n\n,,\n, é ,f".to_owned());
        let (rows, error) = read(&source, b',', 9);
        let cells = rows.iter().flat_map(|row| {
            row.cells.iter().filter(|cell| !cell.text.is_empty()).map(move |cell| (row, cell))
        });
        let found: Vec<_> = cells
            .map(|(row, cell)| (row.number, &*cell.text, &source.text[cell.place.span.clone()]))
            .collect();
        assert_eq!(
            found,
            [(1, "a", "a"), (1, "b\n\"c\"", "\"b\n\"\"c\"\"\""), (4, "é", " é "), (4, "f", "f")]
        );
        assert_eq!((rows[1].cells.len(), error), (3, None));
    }
}
