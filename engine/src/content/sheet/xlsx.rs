//! Turns a workbook's first visible sheet into CSV, so that all else, a record too, has only text to deal with.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetVisible, Xlsx};

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;

/// Whether these bytes are a zip archive, as a workbook is. A record carries a workbook as its CSV.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// Each row of the sheet is one of the CSV, from the first.
pub fn to_csv(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let damaged = |error: &dyn std::error::Error| {
        Place::file(name)
            .error(format!("this workbook cannot be read: {error}"))
            .hint("save it again as .xlsx or .csv")
    };
    let too_large =
        |what: String| Place::file(name).error(format!("this workbook has more than the limit of {what}"));
    if unpacked_bytes(bytes).map_err(|error| damaged(&error))? > limits::UNPACKED_BYTES {
        return Err(too_large(format!("{} MiB when it is unpacked", limits::UNPACKED_BYTES >> 20)));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let first = workbook.sheets_metadata().iter().find(|sheet| sheet.visible == SheetVisible::Visible);
    let first = first.map(|sheet| sheet.name.clone()).unwrap_or_default();
    let merged = workbook.merge_cells_by_sheet_name(&first).map_err(|error| damaged(&error))?;
    let is_uncalculated = awaits_calculation(bytes).unwrap_or(false);
    let mut cells = workbook.worksheet_cells_reader(&first).map_err(|error| damaged(&error))?;
    let (mut rows, mut size) = (Vec::<Vec<String>>::new(), 0);
    while let Some(cell) = cells.next_cell_with_formula().map_err(|error| damaged(&error))? {
        let is_placeholder = is_uncalculated && cell.formula.is_some() && cell.value == DataRef::Float(0.0);
        let value = if is_placeholder { DataRef::Empty } else { cell.value };
        let (text, row, column) = (text_of(value, cell.formula), cell.pos.0 as usize, cell.pos.1 as usize);
        if text.is_empty() {
            continue;
        }
        size += text.len();
        if row >= limits::SHEET_ROWS || column >= limits::SHEET_COLUMNS || size > limits::SHEET_BYTES {
            return Err(too_large(super::size_limits()));
        }
        rows.resize(rows.len().max(row + 1), Vec::new());
        let width = rows[row].len().max(column + 1);
        rows[row].resize(width, String::new());
        let needs_quotes = text.contains([',', ';', '\t', '"', '\n', '\r']);
        rows[row][column] = if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
    }
    for region in &merged {
        size += fill_down(&mut rows, region);
        if size > limits::SHEET_BYTES {
            return Err(too_large(super::size_limits()));
        }
    }
    // Rows of one length, as a spreadsheet writes them.
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter_mut().filter(|row| !row.is_empty()).for_each(|row| row.resize(width, String::new()));
    Ok(rows.iter().map(|row| row.join(",") + "\n").collect())
}

/// A cell that is merged over several rows belongs to each. Gives the bytes added, and stops past the limit.
fn fill_down(rows: &mut [Vec<String>], Dimensions { start, end }: &Dimensions) -> usize {
    let (top, column, mut size) = (start.0 as usize, start.1 as usize, 0);
    let Some(text) = rows.get(top).and_then(|row| row.get(column)).cloned() else { return 0 };
    for row in rows.iter_mut().take((end.0 as usize).saturating_add(1)).skip(top + 1) {
        size += text.len() + 1;
        if !row.is_empty() && size <= limits::SHEET_BYTES {
            row.resize(row.len().max(column + 1), String::new());
            row[column].clone_from(&text);
        }
    }
    size
}

/// A program that writes formulas and cannot work them out stores 0 for each, and asks for this.
fn awaits_calculation(bytes: &[u8]) -> io::Result<bool> {
    let (mut xml, flag) = (Vec::new(), b"fullCalcOnLoad=\"1\"");
    zip::ZipArchive::new(Cursor::new(bytes))?.by_name("xl/workbook.xml")?.read_to_end(&mut xml)?;
    Ok(xml.windows(flag.len()).any(|window| window == flag))
}

/// An archive's own word on its size cannot be trusted, so it is unpacked as far as the limit.
fn unpacked_bytes(bytes: &[u8]) -> io::Result<u64> {
    let (mut archive, mut total) = (zip::ZipArchive::new(Cursor::new(bytes))?, 0);
    for index in 0..archive.len() {
        total += io::copy(
            &mut archive.by_index(index)?.take(limits::UNPACKED_BYTES + 1 - total),
            &mut io::sink(),
        )?;
        if total > limits::UNPACKED_BYTES {
            break;
        }
    }
    Ok(total)
}

/// What a spreadsheet would write for the cell in a CSV file.
fn text_of(value: DataRef, formula: Option<String>) -> String {
    match value {
        DataRef::Empty => formula.map(|formula| format!("={formula}")).unwrap_or_default(),
        DataRef::Int(number) => number.to_string(),
        // A formula's 3 may be stored as 2.9999999999999996.
        DataRef::Float(number) if (number - number.round()).abs() < 1e-9 => {
            (number.round() + 0.0).to_string()
        }
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        DataRef::Error(error) => error.to_string(),
    }
}
