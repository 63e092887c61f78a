//! Turns a workbook's tabs into CSV, so that all else, a record too, has only text to deal with.

use std::io::{self, Cursor, Read};
use std::rc::Rc;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use rustc_hash::FxHashMap;

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// Whether these bytes are a zip archive, as a workbook is. A record carries a workbook as its CSV.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub struct Tab {
    pub name: String,
    /// Each row of the tab is one of these, from the first.
    pub csv: String,
    /// Whether it passes a limit, and so was read only in part.
    pub is_cut: bool,
}

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The tabs that are `wanted`, by their name and whether they are visible.
pub fn read(name: &str, bytes: &[u8], wanted: impl Fn(&str, bool) -> bool) -> Result<Vec<Tab>, Diagnostic> {
    let damaged = |error: &dyn std::error::Error| {
        Place::file(name)
            .error(format!("this workbook cannot be read: {error}"))
            .hint("save it again as .xlsx or .csv")
    };
    if unpacked_bytes(bytes).map_err(|error| damaged(&error))? > limits::UNPACKED_BYTES {
        let limit = limits::UNPACKED_BYTES >> 20;
        return Err(Place::file(name)
            .error(format!("this workbook has more than the limit of {limit} MiB when it is unpacked")));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let is_uncalculated = awaits_calculation(bytes).unwrap_or(false);
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets = sheets.filter(|sheet| wanted(&sheet.name, sheet.visible == SheetVisible::Visible));
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    if names.len() > limits::SHEET_TABS {
        let diagnostic = Place::file(name)
            .error(format!("this workbook has more than the limit of {} tabs", limits::SHEET_TABS));
        return Err(diagnostic.hint("list the tabs to read in game.toml: `tabs = [\"Units\"]`"));
    }
    names
        .into_iter()
        .map(|tab| read_tab(&mut workbook, tab, is_uncalculated).map_err(|error| damaged(&error)))
        .collect()
}

fn read_tab(workbook: &mut Workbook, name: String, is_uncalculated: bool) -> Result<Tab, XlsxError> {
    let (merged, formats) = (workbook.merge_cells_by_sheet_name(&name)?, number_formats(workbook, &name)?);
    let mut cells = workbook.worksheet_cells_reader(&name)?;
    let (mut rows, mut size, mut is_cut) = (Vec::<Vec<String>>::new(), 0, false);
    while !is_cut && let Some(cell) = cells.next_cell_with_formula()? {
        let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
        let is_placeholder = is_uncalculated && cell.formula.is_some() && cell.value == DataRef::Float(0.0);
        // Checkboxes may be filled down to the very end of the sheet.
        let is_filler = row >= limits::SHEET_ROWS && cell.value == DataRef::Bool(false);
        let value = if is_placeholder { DataRef::Empty } else { cell.value };
        let text = text_of(value, cell.formula, formats.get(&cell.pos).map_or("", |format| format));
        if text.is_empty() || is_filler {
            continue;
        }
        size += text.len();
        is_cut = row >= limits::SHEET_ROWS || column >= limits::SHEET_COLUMNS || size > limits::SHEET_BYTES;
        if !is_cut {
            rows.resize(rows.len().max(row + 1), Vec::new());
            let width = rows[row].len().max(column + 1);
            rows[row].resize(width, String::new());
            let needs_quotes = text.contains([',', ';', '\t', '"', '\n', '\r']);
            rows[row][column] =
                if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
        }
    }
    for region in &merged {
        is_cut = is_cut || size > limits::SHEET_BYTES;
        size += if is_cut { 0 } else { fill_down(&mut rows, region) };
    }
    // Rows of one length, as a spreadsheet writes them.
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter_mut().filter(|row| !row.is_empty()).for_each(|row| row.resize(width, String::new()));
    let csv = rows.iter().map(|row| row.join(",") + "\n").collect();
    Ok(Tab { name, csv, is_cut: is_cut || size > limits::SHEET_BYTES })
}

/// The number format of each cell that has one, less its quoted and bracketed parts.
fn number_formats(workbook: &mut Workbook, tab: &str) -> Result<FxHashMap<(u32, u32), Rc<str>>, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(tab)?;
    let bare = |code: &str| {
        let unquoted: String = code
            .split('"')
            .enumerate()
            .filter(|(at, part)| at % 2 == 0 || *part == "+")
            .map(|(_, part)| part)
            .collect();
        Rc::from(unquoted.split(['[', ']']).step_by(2).collect::<String>())
    };
    let codes: Vec<Option<Rc<str>>> =
        cells.styles().iter().map(|style| Some(bare(&style.number_format.as_ref()?.format_code))).collect();
    let mut formats = FxHashMap::default();
    while let Some((row, column, style)) = cells.next_style_id()? {
        formats.extend(codes.get(style).cloned().flatten().map(|code| ((row, column), code)));
    }
    Ok(formats)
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
fn text_of(value: DataRef, formula: Option<String>, format: &str) -> String {
    match value {
        DataRef::Empty => formula.map(|formula| format!("={formula}")).unwrap_or_default(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => formatted(number, format),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            // That a date shows no year is the sign that it was typed as something like 1/2.
            match MONTHS
                .get(usize::from(month).wrapping_sub(1))
                .filter(|_| !format.is_empty() && !format.contains(['y', 'Y']))
            {
                Some(month) => format!("{day}-{month}"),
                None => format!("{year}-{month:02}-{day:02}"),
            }
        }
        DataRef::Error(error) => error.to_string(),
    }
}

/// A number with what its format adds that a card would show: a per cent sign, a plus sign or leading zeros.
fn formatted(number: f64, format: &str) -> String {
    let positive = format.split(';').next().unwrap_or_default();
    let (number, unit) = if positive.contains('%') { (number * 100.0, "%") } else { (number, "") };
    // A formula's 3 may be stored as 2.9999999999999996.
    if (number - number.round()).abs() >= 1e-9 {
        // The apostrophe keeps the point of 1.125 from being taken for a thousands separator.
        return format!("'{}{unit}", (number * 1e9).round() / 1e9);
    }
    let sign = if number > 0.0 && positive.contains('+') && !positive.contains('E') { "+" } else { "" };
    let digits = if positive.bytes().all(|byte| byte == b'0') { positive.len() } else { 0 };
    format!("{sign}{:0digits$}{unit}", number.round() + 0.0)
}
