//! Rows that are no cards: those that add up the others, and those that only hold what was filled down.

use super::flag::flag;
use super::grid::Row;
use super::number::Number;
use super::table::Sheet;
use super::value::is_error;
use crate::base::diagnostic::Diagnostic;
use crate::content::names::lists;

const WORDS: &str = "total totals subtotal sum sums average avg mean count summe gesamt gesamtsumme zwischensumme \
    insgesamt mittelwert durchschnitt somme moyenne suma promedio totale somma totaal gemiddelde soma média razem \
    summa итого всего 合計 合计";

/// Sums over some cards, for one column.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    sum: f64,
    /// The same with each card counted as often as its copies.
    copies: f64,
    weighted: f64,
}

impl Sums {
    fn add(&mut self, value: f64, copies: f64) {
        (self.count, self.sum) = (self.count + 1.0, self.sum + value);
        (self.copies, self.weighted) = (self.copies + copies, self.weighted + value * copies);
    }

    fn add_up_to(self, value: f64) -> bool {
        self.count > 0.0 && [self.sum, self.weighted].iter().any(|sum| (sum - value).abs() < 1e-6)
    }

    /// A mean is shown rounded.
    fn summarise_as(self, value: f64) -> bool {
        let is_mean = [self.sum / self.count, self.weighted / self.copies]
            .iter()
            .any(|mean| (mean - value).abs() <= 0.5);
        self.add_up_to(value) || is_mean || self.count == value
    }
}

fn number(text: &str) -> Option<f64> {
    use super::number::Amount::Whole;
    match Number::parse(text).map(|number| (number.with_point, number.with_comma))? {
        (Some(Whole(one)), Some(Whole(other))) => {
            Some(if one.unsigned_abs() > other.unsigned_abs() { one } else { other } as f64)
        }
        (Some(Whole(whole)), _) | (_, Some(Whole(whole))) => Some(whole as f64),
        _ => text.replace(',', ".").parse().ok(),
    }
}

impl Sheet {
    /// Checkboxes and formulas are often filled down far past the last card.
    pub(super) fn drop_filler(&mut self) {
        let (columns, name) = (&self.columns, self.name_column());
        self.rows.retain(|row| {
            let is_filler = |(index, text): (usize, &str)| {
                flag(text) == Some(false) && Some(index) != name
                    || columns.get(index).is_some_and(|column| column.name.is_none())
                    || name.is_some_and(|name| name != index) && (number(text) == Some(0.0) || is_error(text))
            };
            !row.filled().all(is_filler)
        });
    }

    /// Leaves out each row that is surely a total. Gives a lint for each of those, and warns of one that may be.
    pub(super) fn drop_totals(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
        let (name_column, copies_column) = (self.name_column(), self.column_of("copies"));
        let fresh = vec![Sums::default(); self.columns.len()];
        // A subtotal is over the cards since the last total, and a grand total is over all.
        let (mut all, mut section, mut lints) = (fresh.clone(), fresh.clone(), Vec::new());
        let rows = std::mem::take(&mut self.rows);
        let last = rows.last().map(|row| row.number);
        for row in rows {
            let numbers: Vec<(usize, f64)> = row
                .filled()
                .filter(|&(index, _)| index < all.len())
                .filter_map(|(index, text)| Some((index, number(text)?)))
                .collect();
            let fits = |test: fn(Sums, f64) -> bool| {
                let is_over =
                    |sums: &Vec<Sums>| numbers.iter().all(|&(index, value)| test(sums[index], value));
                !numbers.is_empty() && (is_over(&all) || is_over(&section))
            };
            let words: Vec<(usize, &str)> = row.filled().filter(|(_, text)| number(text).is_none()).collect();
            let (column, title) = words.first().copied().or(row.filled().next()).unwrap_or_default();
            let lower = title.to_lowercase();
            let is_word = |word: &str| lists(WORDS, word.trim_matches(|c: char| !c.is_alphabetic()));
            let is_nameless = name_column.is_some_and(|name| row.text(name).is_empty());
            // "Count" and "Mean Dog" could be cards, so a name alone is not enough. A card also has other words.
            let is_total = words.len() <= 1
                && if is_word(lower.trim_start_matches("grand ")) || is_nameless {
                    fits(Sums::summarise_as)
                } else {
                    lower.split_whitespace().any(is_word)
                        && fits(Sums::add_up_to)
                        && all.iter().any(|sums| sums.count > 1.0)
                };
            let warning = |row: &Row, message: String| {
                row.cells[column].place.warning(message).note(self.cell_name(row, column))
            };
            if is_total {
                lints.push(warning(&row, format!("`{title}` is left out, since this row adds up the others")).hint(
                    "to be rid of this warning, move the row to another sheet; if it is a card, fill in its text",
                ));
                section.clone_from(&fresh);
                continue;
            }
            let has_sums = numbers.iter().any(|&(index, value)| all[index].count > 1.0 && value != 0.0);
            let looks_summed =
                Some(row.number) == last && numbers.len() > 1 && has_sums && fits(Sums::add_up_to);
            if words.len() <= 1 && (looks_summed || lower.starts_with("total") && is_word(&lower)) {
                let diagnostic =
                    warning(&row, format!("`{title}` is read as a card, but looks like a total"));
                diagnostics.push(diagnostic.hint("if this row adds up the others, move it to another sheet"));
            }
            let copies = copies_column.and_then(|index| number(row.text(index))).unwrap_or(1.0);
            // An empty cell among the copies means one.
            let implied = copies_column.filter(|&index| row.text(index).is_empty()).map(|index| (index, 1.0));
            for &(index, value) in numbers.iter().chain(&implied) {
                all[index].add(value, copies);
                section[index].add(value, copies);
            }
            self.rows.push(row);
        }
        lints
    }
}
