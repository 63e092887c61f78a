//! What a cell holds: an integer, a boolean or a text. The rest of its column settles what the cell alone does not.

use super::flag::flag;
use super::grid::{Cell, Row};
use super::number::{Amount, Number, may_be_negative};
use crate::base::diagnostic::Diagnostic;
use crate::content::names::lists;
use crate::content::node::Data;

const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez";
/// The errors that do not end in `!` or `?`.
const OTHER_ERRORS: &str = "#N/A #NV #N/D #N/B #Н/Д #GETTING_DATA";

/// What one column shows of how its cells are written.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    /// The decimal mark, if its numbers show just one.
    decimal_mark: Option<char>,
    /// The thousands separator to expect otherwise. Where the decimal mark is a comma, cells are parted by semicolons.
    usual_separator: Option<char>,
    has_numbers: bool,
    is_mostly_numbers: bool,
    /// Whether a cell that is no date starts with a digit, as `0/4` does among others that were turned into dates.
    has_figures: bool,
}

impl Notation {
    pub fn of(rows: &[Row], column: usize, delimiter: u8) -> Self {
        let cells = || rows.iter().map(|row| row.text(column)).filter(|text| !text.is_empty());
        let numbers: Vec<Number> = cells().filter_map(Number::parse).collect();
        let shows = |mark| numbers.iter().any(|number| number.decimal_mark() == Some(mark));
        let (decimal_mark, usual_separator) = match (shows('.'), shows(','), delimiter) {
            (true, false, _) => (Some('.'), None),
            (false, true, _) => (Some(','), None),
            (false, false, b',') => (None, Some(',')),
            (false, false, b';') => (None, Some('.')),
            _ => (None, None),
        };
        Self {
            decimal_mark,
            usual_separator,
            has_numbers: !numbers.is_empty(),
            is_mostly_numbers: 2 * numbers.len() >= cells().count(),
            has_figures: cells().any(|text| text.starts_with(|c: char| c.is_ascii_digit()) && !is_date(text)),
        }
    }

    pub fn read(self, cell: &Cell) -> Result<Data, Diagnostic> {
        let text = cell.text.as_str();
        let ambiguous = |message: String, advice: &str| {
            let hint = format!("{advice}; or, for just this text, put an apostrophe before it in the cell");
            Err(cell.place.error(message).hint(hint).or_literally(format!("\"'{text}\"")))
        };
        // As in a spreadsheet, an apostrophe keeps a text from being read as anything else.
        let is_special = |text| {
            Number::parse(text).is_some()
                || flag(text).is_some()
                || is_date(text)
                || is_day(text)
                || may_be_negative(text)
        };
        if let Some(literal) = text.strip_prefix('\'').filter(|rest| is_special(rest)) {
            return Ok(Data::Text(literal.to_owned()));
        } else if is_day(text) || self.has_figures && is_date(text) {
            let message =
                format!("`{text}` is a date, which a spreadsheet may have made of something like 1/2 or 3-4");
            return ambiguous(message, "format the column as text, and type the cell again");
        } else if self.has_numbers && may_be_negative(text) {
            return ambiguous(
                format!("`{text}` could be a negative number or a text"),
                "write a minus sign before the number",
            );
        }
        let Some(number) = Number::parse(text).filter(|number| self.is_mostly_numbers || !number.has_unit)
        else {
            return Ok(flag(text).map_or_else(|| Data::Text(text.to_owned()), Data::Bool));
        };
        let amount = number.amount().or(match (self.decimal_mark, self.usual_separator) {
            (Some('.'), _) => number.with_point,
            (Some(_), _) => number.with_comma,
            (None, Some(',')) if text.contains(',') => number.with_point,
            (None, Some('.')) if text.contains('.') => number.with_comma,
            _ => None,
        });
        match amount {
            Some(Amount::Whole(number)) => Ok(Data::Int(number)),
            Some(Amount::Decimal) => Ok(Data::Text(text.to_owned())),
            None => ambiguous(
                format!("`{text}` could have a thousands separator or a decimal mark"),
                "format the column as plain numbers, with no separator",
            ),
        }
    }
}

/// `#REF!` and its like, in any language. LibreOffice has `Err:502` too, and a narrow column can be saved as `####`.
pub fn is_error(text: &str) -> bool {
    let is_shouted = text.starts_with('#')
        && text.ends_with(['!', '?'])
        && text.contains(char::is_uppercase)
        && !text.contains(|c: char| c.is_lowercase() || c == ' ');
    is_shouted
        || lists(OTHER_ERRORS, text)
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
        || text.len() > 3 && text.bytes().all(|byte| byte == b'#')
}

/// A day, a month and a year, all in figures.
fn is_date(text: &str) -> bool {
    let lengths = text.split(['-', '/', '.']).map(|part| part.parse::<u16>().ok().map(|_| part.len()));
    matches!(
        lengths.collect::<Vec<_>>()[..],
        [Some(4), Some(1..=2), Some(1..=2)] | [Some(1..=2), Some(1..=2), Some(4)]
    )
}

/// `2-Jan` or `Jan-02`: how a spreadsheet shows a date that was typed with no year.
fn is_day(text: &str) -> bool {
    let Some((one, other)) = text.split_once(['-', '.']) else { return false };
    let fits =
        |day: &str, month: &str| day.parse::<u8>().is_ok() && lists(MONTHS, &month.trim().to_lowercase());
    fits(one, other) || fits(other, one)
}
